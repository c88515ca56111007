"""The commands that models write on Windows. These rules follow a path's shape, on any system."""

import pytest

from astrpathcompass.readers import dispatch
from astrpathcompass.readers.found_paths import ExhaustedError, Found
from astrpathcompass.readers.windows import cmd, powershell
from astrpathcompass.support import limits, paths


@pytest.fixture(autouse=True)
def usual_folders(monkeypatch):
    for name in ("APPDATA", "LOCALAPPDATA", "TEMP"):
        monkeypatch.delenv(name, raising=False)


def read(command):
    found = Found(r"C:\u", windows=True)
    found.queue("powershell", command, r"C:\w")
    dispatch.read_waiting(found)
    return found


def short(spelling):
    return paths.normalise(spelling.path).removeprefix("C:\\w\\")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (r'cmd /c type "C:\w\报销 2026.csv"', "报销 2026.csv"),
        (r"cmd /c dir /s /b /a:-d C:\w\d", "d"),
        (
            r'cmd /c "cd /d C:\w\my dir && python a.py > out.txt 2>nul"',
            r"my dir|my dir\a.py|my dir\out.txt",
        ),
        (r'cmd.exe /d /C "type %USERPROFILE%\a.txt & echo b.txt & type %NOPE%\c"', r"C:\u\a.txt"),
        (r'cmd /c "if not exist out mkdir out"', "out"),
        (r"cmd /c 'set D=C:\w\d& pushd %D% & del /q a^&b & popd & type c'", r"d|d\a&b|c"),
        (r'cmd /c "D: && type a.txt"', ""),
        (
            r"cat $env:APPDATA\a, ${env:LocalAppData}\b",
            r"C:\u\AppData\Roaming\a|C:\u\AppData\Local\b",
        ),
        (r'"x" > "$env:TEMP\a"; cat $env:SECRET\b', r"C:\u\AppData\Local\Temp\a"),
        (r'cat "$($env:USERPROFILE)\a"; cat $($HOME)\b', r"C:\u\a|C:\u\b"),
        (r'$d = [Environment]::GetFolderPath("Desktop"); cat "$d\a"', r"C:\u\Desktop\a"),
        (r"cat (Join-Path ([Environment]::GetFolderPath('MyDocuments')) a)", r"C:\u\Documents\a"),
        (r"[string]$d = 'C:\w\d'; cat ($d + '\a'); $b=$d+'\b'; cat $b", r"d\a|d\b"),
        (r"""foreach ($n in 'a','b') { cat "d\$n.md" }""", r"d\a.md|d\b.md"),
        ("$all = @(\n'a'\n'b'\n); $all | ForEach-Object { cat $_ }; cat $_", "a|b"),
        (
            r"Start-Process python -ArgumentList 'a.py', '--in b.csv' -WorkingDirectory C:\w\d",
            r"d|d\a.py|d\b.csv",
        ),
        ("Start-Process notepad; start 预算.xlsx", "预算.xlsx"),
        ("New-Item -Path d -Name a.md -ItemType File; ni -Name b.md", r"d\a.md|b.md"),
        (r"Get-ChildItem -Name C:\w\src", "src"),
        (r'$env:Path = "C:\w\bin;" + $env:Path; "C:\w\a" -replace "a","b"', ""),
        (
            r'findstr /i /n "C:\w\x" a.log; findstr /c:"x y" b.log; netstat | findstr 80',
            "a.log|b.log",
        ),
        (r"[IO.File]::WriteAllText('a', 'C:\w\text'); $app.Workbooks.Open('C:\w\b')", "a|b"),
        (r"robocopy a b /E /XD c /LOG:C:\w\d.log", "a|b|d.log"),
        (
            r'powershell -NoProfile -Command "cat a"; pwsh -ExecutionPolicy Bypass -File b.ps1',
            "a|b.ps1",
        ),
        (r"$p = 'C:\w\a'; $p += 'b'; cat $p", ""),
    ],
)
def test_paths(command, expected):
    assert set(map(short, read(command).spellings)) == set(filter(None, expected.split("|")))


@pytest.mark.parametrize(
    ("command", "source", "dest", "is_partial"),
    [
        ("cmd /c move /Y a.md d", "a.md", "d", False),
        (r"cmd /c ren d\a.md b.md", r"d\a.md", r"d\b.md", False),
        ("Get-Item a.md | Move-Item -Destination d", "a.md", "d", False),
        ("Get-ChildItem a.md | Move-Item -Destination d", "a.md", "d", False),
        ("gci p -Filter *.md | where Length -gt 0 |\n Move-Item -Destination d", "p", "d", True),
        (r"gci p\*.md | % { Move-Item $_.FullName d }", "p", "d", True),
        ("gi a.md | Rename-Item -NewName b.md", "a.md", "b.md", False),
    ],
)
def test_moves(command, source, dest, is_partial):
    moves = [
        (short(move.source), short(move.dest), move.is_partial) for move in read(command).moves
    ]
    assert (source, dest, is_partial) in moves


@pytest.mark.parametrize("reader", [powershell, cmd])
def test_the_word_limit(reader):
    found = Found(None, windows=True)
    with pytest.raises(ExhaustedError):
        reader.read(f"type a\necho {'x ' * limits.CALL_WORDS}\ntype b", r"C:\w", found)
    assert list(map(short, found.spellings)) == ["a"]
