import shlex
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from astrpathcompass.capture import Call, Extractor
from astrpathcompass.readers.file_effects import MAY_WRITE, READS, REPLACES, WRITES
from astrpathcompass.support import limits, paths
from helpers import SHELL

PYTHON = "astrbot_execute_python"


@pytest.fixture
def read(bot, monkeypatch):
    """What the text says, before the disk is asked."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "/h")
    extractor = Extractor(bot.store, bot.compass.settings, None)

    def read(tool, text, cwd="/w"):
        return extractor.read(Call.of(tool, {"command": text, "code": text}, 0, workspace=cwd))

    return read


def spelled(reading):
    return {paths.normalise(spelling.path) for spelling in reading.sources if not spelling.doubtful}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd /x/proj && cat 'My Docs/计划 b.txt'", ["/x/proj", "/x/proj/My Docs/计划 b.txt"]),
        ("cat /home/a/文档/报告.md", ["/home/a/文档/报告.md"]),
        (r'cat a\ b "c\"d" e"f"' + "'g' $'h\\'i'", ["/w/a b", '/w/c"d', "/w/efg", "/w/h'i"]),
        ("cat a \\\n  b", ["/w/a", "/w/b"]),
        ("sort <in >out 2>>err 2>&1 | tee -a log", ["/w/in", "/w/out", "/w/err", "/w/log"]),
        ("(cd sub; cat a); cat b", ["/w/sub", "/w/sub/a", "/w/b"]),
        ("cd sub | cat; cat b", ["/w/sub", "/w/b"]),
        ("cd a; cd ../b; cd -; cat c", ["/w/a", "/w/b", "/w/a/c"]),
        ("pushd /p/q; cat a; popd; cat b", ["/p/q", "/p/q/a", "/w/b"]),
        ("cd a || exit 1; cat b", ["/w/a", "/w/a/b"]),
        ("cd /p/a || cd /p/b; cat c", ["/p/a", "/p/b"]),
        ("cd $WHERE && cat a /x/b", ["/x/b"]),
        ("cd; cat a", ["/h", "/h/a"]),
        ("cat ~/a $HOME/b ${HOME}/c '~/d' ~bob/e", ["/h/a", "/h/b", "/h/c", "/w/~/d"]),
        ('D=/x; export F="$D/a b"; cat "$F" $D/c $NO/d', ["/x/a b", "/x/c"]),
        ("(D=/x); cat $D/a", []),
        ("F='a b'; cat $F", ["/w/a", "/w/b"]),
        ('for f in a b; do wc "$f.txt"; done', ["/w/a.txt", "/w/b.txt"]),
        ("cp conf.{yaml,bak}", ["/w/conf.yaml", "/w/conf.bak"]),
        ("if [ -f a ]; then cat b; fi", ["/w/a", "/w/b"]),
        ("tool --config=/x/c.yaml --out=~/o.txt --level=3", ["/x/c.yaml", "/h/o.txt"]),
        ("bash -lc 'cd /x/y && cat a'", ["/x/y", "/x/y/a"]),
        ("sudo -u bot env A=1 timeout 5 cat a", ["/w/a"]),
        ("python3.12 -c \"open('a.txt')\"", ["/w/a.txt"]),
        ("python -W ignore -m pytest t/a.py::T::x -k b.py", ["/w/t/a.py"]),
        ("uv run python run.py", ["/w/run.py"]),
        ("vim a.py:12 b.py:3:4", ["/w/a.py", "/w/b.py"]),
        ("./run.sh && /opt/x/tool", ["/w/run.sh", "/opt/x/tool"]),
        ("echo $(cat a) `cat b`; diff <(cat c) d", ["/w/a", "/w/b", "/w/c", "/w/d"]),
        ('cat "$(pwd)/a"', ["/w/a"]),
        ("git -C /x/r add a.py; git commit -am b.py", ["/x/r", "/x/r/a.py"]),
        ("tar czf out.tgz src", ["/w/out.tgz", "/w/src"]),
        ("find src -name a.py -exec grep -l b.py {} +", ["/w/src"]),
        ("ls -la", ["/w"]),
        ("cat -- -odd", ["/w/-odd"]),
        ("head -n 20 a; chmod 755 b", ["/w/a", "/w/b"]),
        ("cat file:///x/a%20b.txt", ["/x/a b.txt"]),
        # Options
        (
            "tar -czf o.tgz -C src conf -C in x",
            ["/w/o.tgz", "/w/src", "/w/src/conf", "/w/src/in", "/w/src/in/x"],
        ),
        ("tar -C /x/d -xf o.tgz", ["/x/d", "/w/o.tgz"]),
        ("docker compose -f c.yml logs -f web; docker rm -f db; kubectl logs -f p", ["/w/c.yml"]),
        (
            "docker exec app tail -f /x/a; docker build -f D .; kubectl apply -f k",
            ["/w/D", "/w", "/w/k"],
        ),
        (
            "docker cp app:/x/a b; docker compose cp c db:d; kubectl cp n/p:e f",
            ["/w/b", "/w/c", "/w/f"],
        ),
        ("git diff -b a; git status -sb b; git log -m --pretty c", ["/w/a", "/w/b", "/w/c"]),
        ("git checkout -b topic; git grep --text p a; pnpm -r build", ["/w/a"]),
        ("grep --text p a; diff --text b c; curl --include -o d", ["/w/a", "/w/b", "/w/c", "/w/d"]),
        ("chmod -x a; chmod -R -rw b; chmod -R 755 c", ["/w/a", "/w/b", "/w/c"]),
        ("uv run --with rich --directory d x.py", ["/w/d", "/w/d/x.py"]),
        ("uv --directory d run cat x; conda run -n env python y.py", ["/w/d", "/w/d/x", "/w/y.py"]),
        ("su bot -c 'cat a ~/b'; su -c 'cat c' bot", ["/w/a", "/w/c"]),
        ("su - bot -c 'cat a /x/b'; su -c 'cat c' -l bot; sudo -i cat d", ["/x/b"]),
        (
            "7z x a.7z -o/x/d -psecret -y; 7za a -t7z -mx9 b.7z c",
            ["/w/a.7z", "/x/d", "/w/b.7z", "/w/c"],
        ),
        (
            "unrar x -p- a.rar d/; unzip -O gbk b.zip in/x -d e",
            ["/w/a.rar", "/w/d", "/w/b.zip", "/w/e"],
        ),
        (
            "uv run -n a.py; uv -n run -w rich b.py; conda run -n e c.py",
            ["/w/a.py", "/w/b.py", "/w/c.py"],
        ),
        ("curl --output-dir D -o f https://x.example/a", ["/w/D", "/w/D/f"]),
        ("curl -sSLo f https://x.example/a --output-dir /x/d", ["/x/d", "/x/d/f"]),
        ("aria2c -x 8 -o f -d D https://x.example/a", ["/w/D", "/w/D/f"]),
        ("docker build -t a/b:1 --build-arg X=y.z app; docker compose build web", ["/w/app"]),
        (
            "docker run --name n -v /x/a:/in:ro -v ./b:/b -v vol:/c -v /anon -e K=v"
            " --mount type=bind,source=/x/d,target=/d img grep -v /x/no:1 /in/f",
            ["/x/a", "/w/b", "/x/d"],
        ),
        ('docker container run -v "$PWD":/app -w /app img', ["/w"]),
        ("docker load -i a.tar; docker image save -o b.tar img", ["/w/a.tar", "/w/b.tar"]),
        ("rg -E gbk PAT f; rg --color never --max-filesize 1M PAT g", ["/w/f", "/w/g"]),
        ("fd --max-depth 2 PAT; fd -S +1m --changed-within 1d PAT d", ["/w/d"]),
        ("cp -t d a; install -m 644 -o root b c", ["/w/d", "/w/a", "/w/b", "/w/c"]),
        # Branches, loops and functions
        ("if x; then cd s; cat a; else cat b; fi; cat c", ["/w/s", "/w/s/a", "/w/b"]),
        ("if x; then cd s; else cd s; fi; cat a", ["/w/s", "/w/s/a"]),
        ("if cd s; then cat a; fi", ["/w/s", "/w/s/a"]),
        ("D=a; if x; then D=b; fi; cat $D/c d", ["/w/d"]),
        ("[ -n '' ] && cd s && cat a; cat b", ["/w/s", "/w/s/a"]),
        ("x || { y; cd s; }; cat a", ["/w/s"]),
        ("case $1 in a|b/c) cd s;; *) cat a;; esac; cat b", ["/w/s", "/w/a"]),
        ("while x; do cd s; done; cat b", ["/w/s"]),
        ("f() { cd s; cat a; }; function g { cd t; }; cat b", ["/w/b"]),
        ("f()\n{\ncd s; f\n}\ncd t; f; cat a", ["/w/t", "/w/t/s", "/w/t/s/a"]),
        ("for d in a b; do (cd $d && cat x); done", ["/w/a", "/w/a/x", "/w/b", "/w/b/x"]),
        ("for d in a b; do cat $d/$d.c; done", ["/w/a/a.c", "/w/b/b.c"]),
        ("{ cd s; } | cat; cat a", ["/w/s", "/w/a"]),
        # Not paths
        ("sed -i 's/a/b/' f; sed -e /x/d -n g", ["/w/f", "/w/g"]),
        ("grep -rnA3 /api/v1/users /x/conf --include a.py", ["/x/conf"]),
        ("rg -g a.py -e /x/y src; awk -F/ /x/y f", ["/w/src", "/w/f"]),
        ("echo /x/a.txt > b; printf /x/c", ["/w/b"]),
        ("rm /x/*.py a?.txt [ab].c", []),
        ("cat a # and /x/b", ["/w/a"]),
        ("PATH=/x/bin:$PATH PYTHONPATH=/x/lib run /a/b:/c/d", []),
        ("scp a host:/x/b u@host:c; ssh host cat /x/d", ["/w/a"]),
        ("docker exec app cat /x/a; curl https://x.example/a/b", []),
        ("pip install requests; make test; npm run build", []),
        ("cat > a <<'EOF'\ncat /x/b\nEOF\ncat c", ["/w/a", "/w/c"]),
        ("cat <<-EOF >a\n\t/x/b $(cat /x/c)\n\tEOF\ncat d", ["/w/a", "/w/d"]),
        ("echo $((1 << 2)); cat a", ["/w/a"]),
        ("python /d/skills/pathsearch/scripts/pathsearch.py note /x/a", []),
        # Here-documents that are programs
        ("python - <<EOF\nopen('$HOME/a.txt')\nEOF", ["/h/a.txt"]),
        ("cat <<'EOF' | sh\ncat a\nEOF", ["/w/a"]),
        ("python run.py <<EOF\nopen('a.txt')\nEOF", ["/w/run.py"]),
        # Broken syntax
        ("cat /x/a 'never closed /x/b", ["/x/a"]),
        ("cat /x/a )) | | $(cat /x/b", ["/x/a", "/x/b"]),
        ("cat /x/a `(` /x/b", ["/x/a", "/x/b"]),
        ("cat /x/a " + "$(" * 500, ["/x/a"]),
    ],
)
def test_shell(read, command, expected):
    assert spelled(read(SHELL, command)) == set(expected)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open('/x/a.txt', 'w').write('/x/body.txt')", ["/x/a.txt"]),
        ("open('Makefile', encoding='utf-8')", ["/w/Makefile"]),
        ("(Path('/x') / 'a' / 'b.txt').read_text()", ["/x/a/b.txt"]),
        ("base = '/x/p'\nopen(os.path.join(base, 'a.txt'))", ["/x/p/a.txt"]),
        ("d = '/x'\npd.read_csv(f'{d}/a.csv'); load(d + '/b.csv')", ["/x/a.csv", "/x/b.csv"]),
        ("p = '/x/a.txt'", ["/x/a.txt"]),
        ("os.chdir('/x/p'); open('a.txt')", ["/x/p", "/x/p/a.txt"]),
        ("a, b = 'sub', 'x.txt'\nopen(os.path.join(a, b))", ["/w/sub/x.txt"]),
        ("a, b = 'x', 'sub'\na, b = b, a\nopen(f'{a}/{b}')", ["/w/sub/x"]),
        ("if x: os.chdir('s')\nelse: open('a')\nopen('b')", ["/w/s", "/w/a"]),
        ("def f(): os.chdir('s')\nopen('a')\nf()\nopen('b')", ["/w/s", "/w/a", "/w/s/b"]),
        ("if __name__ == '__main__': os.chdir('s')\nopen('a')", ["/w/s", "/w/s/a"]),
        ("os.chdir(where); open('a.txt')", []),
        ("for f in ['a.py', 'b.py']:\n    open(f)", ["/w/a.py", "/w/b.py"]),
        ("[open(f'{n}.py') for n in ('a', 'b')]", ["/w/a.py", "/w/b.py"]),
        ("(Path.home() / 'a').exists(); open(os.path.expanduser('~/b'))", ["/h/a", "/h/b"]),
        ("open(f'/x/{name}.txt')", []),
        ("d = '/x'\ndef f(d): open(d + '/a.txt')", []),
        ("print('/x/a.txt', open('b.txt').read())", ["/w/b.txt"]),
        ('"""/x/doc.txt"""\nsys.path.insert(0, "/x/lib")  # /x/c.txt', []),
        ("re.sub('/x/a', '/x/b', s); s.replace('/x/c', ''); s == '/x/d'", []),
        ("os.environ['PYTHONPATH'] = '/x/lib'; glob.glob('/x/*.py')", []),
        ("subprocess.run(['grep', 'a.py', 'b.py'], cwd='/x/p')", ["/x/p", "/x/p/b.py"]),
        ("subprocess.run([sys.executable, 'a.py']); os.system('cat b')", ["/w/a.py", "/w/b"]),
        ("!cat a.txt\nopen('b.txt')", ["/w/a.txt", "/w/b.txt"]),
        (
            "open('/x/a.txt'\nprint('/x/b.txt')\n# '/x/c.txt'\nload(\"d.csv\"",
            ["/x/a.txt", "/w/d.csv"],
        ),
        ("x = " + "1+" * 10_000 + "1\nopen('/x/a.txt')", ["/x/a.txt"]),
    ],
    ids=lambda value: str(value)[:50],
)
def test_python(read, code, expected):
    assert spelled(read(PYTHON, code)) == set(expected)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (r"Get-Content C:\a\b.txt -Tail 5", [r"C:\a\b.txt"]),
        (r"type c:/a/b.txt; gc \\nas\share\计划.md", [r"C:\a\b.txt", r"\\nas\share\计划.md"]),
        (r"cd 'D:\My Docs'; cat '.\it''s.txt'", [r"D:\My Docs", r"D:\My Docs\it's.txt"]),
        (r'$d = "C:\a"; Get-Item "$d\b.txt"', [r"C:\a\b.txt"]),
        (r"$f=Join-Path C:\a b.txt; gc $f; gc (Join-Path $PWD c)", [r"C:\a\b.txt", r"C:\w\c"]),
        (r"Remove-Item -Force -LiteralPath a.txt, b.txt", [r"C:\w\a.txt", r"C:\w\b.txt"]),
        (r"Set-Content a.txt -Value C:\x\body.txt", [r"C:\w\a.txt"]),
        (r"Select-String C:\x\pattern a.txt", [r"C:\w\a.txt"]),
        (r"Write-Host C:\x\a.txt > out.txt 2>&1 # C:\x\b", [r"C:\w\out.txt"]),
        (r"gci C:\a -Filter b.py | % { gc $_.FullName }; ri C:\a\*.tmp", [r"C:\a"]),
        (r"& 'C:\Py 3\python.exe' .\run.py", [r"C:\Py 3\python.exe", r"C:\w\run.py"]),
        ("@'\nopen(r'C:\\a\\b.txt')\n'@ | python -", [r"C:\a\b.txt"]),
        ("@'\nC:\\x\\body.txt\n'@ | Out-File a.txt", [r"C:\w\a.txt"]),
        (r"Get-Item Env:PATH; Get-Item HKLM:\Software\X; gc D:a.txt", []),
        (r"cmd /c type C:\a\b.txt", [r"C:\a\b.txt"]),
        (r"gc C:\a\b.txt, 'C:\open", [r"C:\a\b.txt"]),
    ],
)
def test_powershell(read, command, expected):
    assert spelled(read(SHELL, command, cwd=r"C:\w")) == set(expected)


@pytest.mark.parametrize(
    ("tool", "text", "cwd", "source", "dest"),
    [
        (SHELL, "git mv -f a b", "/w", "/w/a", "/w/b"),
        (SHELL, "mv -t d a", "/w", "/w/a", "/w/d"),
        (PYTHON, "shutil.move('a', '/x/b')", "/w", "/w/a", "/x/b"),
        (PYTHON, "Path('a').rename('b')", "/w", "/w/a", "/w/b"),
        (SHELL, r"Move-Item a -Destination D:\b", r"C:\w", r"C:\w\a", r"D:\b"),
        (SHELL, r"Rename-Item D:\x\a.txt b.txt", r"C:\w", r"D:\x\a.txt", r"D:\x\b.txt"),
    ],
)
def test_moves(read, tool, text, cwd, source, dest):
    [move] = read(tool, text, cwd).moves
    assert (move.source.path, move.dest.path) == (source, dest)


@pytest.mark.parametrize(
    ("tool", "text", "access", "is_open_ended"),
    [
        (SHELL, "tail -f a | grep -o x", READS, False),
        (SHELL, "cd /w && sudo wc -l < a", READS, False),
        (SHELL, "sed -n 1p a; sort a; git diff a; cp a b", READS, False),
        (SHELL, "cat a | python -m json.tool", READS, True),
        (SHELL, "sh -c 'tail a'", READS, True),
        (SHELL, "awk '{print}' a", READS, True),
        (SHELL, "python gen.py && cat a", MAY_WRITE, True),
        (SHELL, "./cat a", MAY_WRITE, True),
        (SHELL, "echo hi >> a", WRITES, False),
        (SHELL, "echo hi 1> a", REPLACES, False),
        (SHELL, "sort a > b; cp b a", WRITES, False),
        (SHELL, "sed -Ei s/x/y/ a", WRITES, False),
        (SHELL, "sort b -o a", REPLACES, False),
        (SHELL, "date | tee -a a", WRITES, False),
        (SHELL, "cp b a", REPLACES, False),
        (SHELL, 'cat a; cp b "$(mktemp)"', READS, True),
        (SHELL, "ls | xargs touch a", WRITES, True),
        (SHELL, "perl -pi -e s/x/y/ a", WRITES, True),
        (SHELL, "ffmpeg -y -i b -c:v libx264 a", REPLACES, True),
        (SHELL, "python train.py --output a", REPLACES, True),
        (PYTHON, "print(open('a', encoding='utf-8').read())", READS, True),
        (PYTHON, "Path('a').read_text(); pd.read_csv('./a')", READS, True),
        (PYTHON, "os.system('make'); open('a')", MAY_WRITE, True),
        (PYTHON, "open('a', mode='a')", WRITES, True),
        (PYTHON, "Path('a').open('w')", REPLACES, True),
    ],
)
def test_what_a_call_can_write(read, tool, text, access, is_open_ended):
    effects = read(tool, text).effects
    assert (effects.access["/w/a"], effects.is_open_ended) == (access, is_open_ended)


@pytest.mark.parametrize(
    ("command", "access", "is_open_ended", "is_detached"),
    [
        ("Get-Content a -Tail 5 | Select-String x; findstr x a", READS, False, False),
        ("cmd /c type a", READS, True, False),
        ("'hi' >> a", WRITES, False, False),
        ("Add-Content a hi", WRITES, False, False),
        ("'hi' > a", REPLACES, False, False),
        ("'hi' | Out-File a", REPLACES, False, False),
        ("'hi' | Out-File a -Append", WRITES, False, False),
        ("Expand-Archive b.zip a", MAY_WRITE, True, False),
        ("$book.SaveAs('a')", MAY_WRITE, True, False),
        ("Start-Process ffmpeg -ArgumentList '-i b a'", REPLACES, True, True),
    ],
)
def test_what_a_call_can_write_on_windows(read, command, access, is_open_ended, is_detached):
    effects = read(SHELL, command, r"C:\w").effects
    assert effects.access[r"C:\w\a"] == access
    assert (effects.is_open_ended, effects.is_detached) == (is_open_ended, is_detached)


PIECES = [*"'\"`$(){}[]<>|&;#\\\n =~*,@-/:!", "<<", "EOF", "$(", "cd ", "mv ", "for ", "sh -c "]
PIECES += ["python -c ", "a", "C:\\", "\0", "\udc80", "Path(", "open(", "$x", "x="]
PIECES += ["-Path ", "ren "]


@settings(max_examples=1_500)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=25).map("".join)))
def test_readers_never_raise_and_yield_only_absolute_paths(read, text):
    for tool, cwd in ((SHELL, "/w"), (SHELL, r"C:\w"), (PYTHON, "/w"), (SHELL, None)):
        assert all(paths.is_absolute(found.path) for found in read(tool, text, cwd).sources)


@settings(max_examples=500)
@given(st.text(st.one_of(st.sampled_from("'\"$`\\ *?#~:;&(){}=1"), st.characters()), min_size=1))
@example("a.py:12")
@example("a::b")
@example("PATHSEARCH.PY")
def test_a_quoted_path_comes_back_whole(read, name):
    path = f"/x/{name}"
    found = [s.path for s in read(SHELL, f"cat {shlex.quote(path)}").sources]
    is_own_script = name.lower() == "pathsearch.py"  # a search is no use of a file
    assert path in found if paths.is_storable(path) and not is_own_script else not found


def calls_made(work):
    """Function calls as a measure of work that, unlike time, is the same on every machine."""
    count = 0

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("cwd", ["/w", r"C:\w"])
@pytest.mark.parametrize(
    "unit", ["cat a; ", "(", "'", "$a", "a=$a$a;", "<<E\n", "sudo ", "-x ", "@'\n"]
)
def test_work_grows_linearly(read, unit, cwd):
    small, large = (calls_made(lambda n=n: read(SHELL, unit * n, cwd)) for n in (500, 2_000))
    assert large < 4.5 * small


def test_a_huge_here_document_is_read_past(read):
    reading = read(SHELL, "cat > a <<'E'\n" + "some text\n" * 100_000 + "E\ncat b")
    assert (spelled(reading), reading.cut) == ({"/w/a", "/w/b"}, False)


def test_too_many_paths_cut_a_call(read):
    reading = read(SHELL, "cat " + " ".join(f"/x/{n}.txt" for n in range(10_000)))
    assert (len(reading.sources), reading.cut) == (limits.CALL_PATHS, True)


WORDY = "true; " * limits.CALL_WORDS
SHORT_ONES = ("echo $(" + "true; " * 100 + "); ") * (limits.CALL_WORDS // 100)
TOO_MUCH = {
    "long": (" " * (limits.CALL_CHARS - 12) + "/x/cut-short", "a"),
    "wordy": (f"; {WORDY}cat /x/b", "a"),
    "doubling": ("; a=xx; " + "a=$a$a; " * 100, "a"),
    "one long substitution": (f"; echo $(cat /x/b; {WORDY}); cat /x/c", "ab"),
    "many short ones": (f"; echo $(cat /x/b); {SHORT_ONES}; cat /x/c", "ab"),
    "deep ones": (f"; echo $(cat /x/b; {'echo $(' * 100}{')' * 101}; cat /x/c", "ab"),
}


@pytest.mark.parametrize(("rest", "kept"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_limits_cut_a_call_and_keep_its_start(read, rest, kept):
    reading = read(SHELL, f"cat /x/a{rest}")
    assert (spelled(reading), reading.cut) == ({f"/x/{name}" for name in kept}, True)
