"""What only Windows does. ``dev.py test --windows`` runs these under Wine."""

import locale
import os
import subprocess
import sys

import pytest

from astrpathcompass.db import score
from helpers import SCRIPT, SHELL, WINDOWS, paths_in

on_windows = pytest.mark.skipif(not WINDOWS, reason="needs Windows")


@on_windows
def test_wine_runs_in_code_page_936():
    assert locale.getpreferredencoding() == "cp936" or "WINEPREFIX" not in os.environ


def test_a_users_temp_folder_is_a_system_folder():
    assert score(r"C:\Users\li\AppData\Local\Temp\x.txt", "shell") == 0.50
    assert score(r"C:\Users\li\AppData\Local\Tempo\x.txt", "shell") == 0.75


def test_a_drive_without_its_slash(bot):
    bot.seed(r"D:\a\b.md", alive=False)
    assert paths_in(bot.say("/pathsearch --under d:")) == [r"D:\a\b.md"]
    assert "No rows" in bot.say("/pathmap d:") and bot.say("/pathlog d:").endswith(r"D:\a")
    assert "Removed 1 row" in bot.say("/pathclean D: --yes")


def test_a_closed_stdout_ends_the_script_quietly(bot):
    bot.read(bot.file("a.md"))
    command = [sys.executable, SCRIPT, "--data-dir", bot.data, "search"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as script:
        script.stdout.close()
        assert (script.stderr.read(), script.wait()) == (b"", 0)


@on_windows
@pytest.mark.parametrize(
    "form", ["rootless", "git bash", "%USERPROFILE%\\a.yaml", "$env:USERPROFILE/a.yaml"]
)
def test_a_typed_path_is_the_one_that_was_meant(bot, form):
    path = bot.file("a.yaml")
    rootless = path[2:].replace("\\", "/")
    typed = {"rootless": rootless, "git bash": f"/{path[0].lower()}{rootless}"}.get(form, form)
    assert bot.script("note", typed, "x", cwd=bot.home).returncode == 0
    assert "Noted" in bot.say(f"/pathnote {typed} y")
    assert [(row.path, row.alive, row.note) for row in bot.rows().values()] == [(path, 1, "y")]


@on_windows
@pytest.mark.parametrize(
    "command",
    [
        "Get-Item a.md | Move-Item -Destination d",
        "Get-ChildItem a.md | Move-Item -Destination d",
        "Get-ChildItem -Filter *.md | Move-Item -Destination d",
        "cmd /c move /Y a.md d",
    ],
)
def test_a_note_follows(bot, command):
    bot.say(f"/pathnote {(old := bot.file('a.md'))} noted")
    (bot.home / "d").mkdir()
    bot.call(SHELL, {"command": command}, lambda: os.rename(old, bot.path("d/a.md")))
    assert bot.rows()[bot.path("d/a.md")].note == "noted" and old not in bot.rows()


@on_windows
def test_what_cmd_really_makes(bot):
    command = 'cmd /c "echo x > "报销 2026.csv" && mkdir out && copy *.csv out"'
    bot.call(
        SHELL, {"command": "cmd /c make.bat"}, lambda: subprocess.check_call(command, cwd=bot.home)
    )
    made = {row.path for row in bot.rows().values() if row.last_write}
    assert made == {bot.path("报销 2026.csv"), bot.path("out/报销 2026.csv")}


@pytest.mark.parametrize(("old", "new", "file"), [("a.md", "A.md", ""), ("docs", "Docs", "/a.md")])
def test_a_rename_of_the_case_alone(bot, old, new, file):
    bot.say(f"/pathnote {bot.file(old + file)} noted")

    def rename():
        """In two steps, since Wine takes the one for a rename to the same name."""
        os.rename(bot.path(old), bot.path("between"))
        os.rename(bot.path("between"), bot.path(new))

    bot.call(SHELL, {"command": f"mv {old} {new}"}, rename)
    files = {row.path: row.note for row in bot.rows().values() if not row.is_dir}
    assert files == {bot.path(new + file): "noted"}
    bot.store.verify()


@on_windows
def test_forget_says_what_remains_while_the_snapshot_is_open(bot):
    bot.read(secret := bot.file("zqsecret.md"))
    bot.say("/pathsweep")
    with bot.store.snapshot.open("rb"):
        reply = bot.say(f"/pathforget {secret} --yes")
    assert "Erased 1 row" in reply and f"{bot.store.snapshot} is in use" in reply
    assert bot.files_holding("zqsecret") == ["snapshot.db"]
    assert "in use" not in bot.say(f"/pathforget {secret} --yes")
    assert bot.files_holding("zqsecret") == []


@on_windows
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("/pathnote ~/a.md {}", "_ref/paths.md"),
        ("/pathexport all.jsonl --force", "exports/all.jsonl"),
    ],
)
def test_a_file_that_is_open_elsewhere_is_in_use(bot, command, name):
    bot.say(command.format("first"))
    with (bot.data / name).open("rb"):
        assert f"{bot.data / name} is in use" in bot.say(command.format("second"))
