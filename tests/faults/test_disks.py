import os
import subprocess
import sys
import threading
from contextlib import ExitStack

import pytest

import machine
from astrpathcompass.support import error_causes
from helpers import READ, SCRIPT, not_under_wine, paths_in, sql, unavailable


@pytest.mark.parametrize(
    ("fault", "cause"), [(machine.full, "The disk is full"), (machine.read_only, "read-only")]
)
@pytest.mark.slow
def test_a_disk_that_takes_no_writes(bot, fault, cause):
    old, new = bot.file("old.md"), bot.file("new.md")
    with machine.small_disk(bot.data):
        bot.read(old)
        bot.say("/pathexport kept.jsonl")
        before = (bot.data / "exports/kept.jsonl").read_bytes()
        with fault(bot.data):
            bot.begin(READ, {"path": new})
            assert paths_in(bot.say("/pathsearch md")) == [old]
            status = bot.say("/pathstatus")
            assert cause in status and "Rows 1:" in status and "WAL" not in status
            for command in ("/pathexport kept.jsonl --force", "/pathclean / --yes", "/pathsweep"):
                assert cause in bot.say(command)
            assert [file.read_bytes() for file in (bot.data / "exports").iterdir()] == [before]
        assert bot.recorder.flush(30)
        assert bot.hits() == {old: 1, new: 1}
        assert "⚠" not in bot.say("/pathstatus")


@pytest.mark.parametrize("fault", [machine.full, machine.read_only])
def test_a_disk_that_recovers_just_after_a_failure_keeps_wal(bot, fault, monkeypatch):
    obstacle = error_causes.obstacle
    with machine.small_disk(bot.data), ExitStack() as lasting:
        bot.read(path := bot.file("a.md"))
        lasting.enter_context(fault(bot.data))

        def recover_and_look(file):
            lasting.close()
            return obstacle(file)

        monkeypatch.setattr(error_causes, "obstacle", recover_and_look)
        assert paths_in(bot.say("/pathsearch md")) == [path]
        assert obstacle(bot.store.file) is None
        assert sql(bot.store.file, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.slow
def test_a_hung_mount_holds_nothing_up(bot):
    stuck = [bot.file(f"nas/{a}/{b}/f.md") for a in "abc" for b in "xy"]
    healthy = bot.file("f.md")
    bot.read(*stuck, healthy)
    before = bot.rows()
    # Were anything to wait for the mount, this block would never end.
    with machine.hung_mount(bot.home / "nas"):
        # The script goes first: FUSE lets no process exit that queues behind another's lookup.
        assert "errors 6" in bot.script("sweep").stdout
        assert len(paths_in(bot.say("/pathsearch f.md"))) == 7
        assert bot.say("/pathsweep").endswith("checked 7, dead 0, revived 0, changed 0, errors 6")
        assert bot.rows() == before
        bot.call("read_multiple_files", {"paths": [stuck[0], f"{bot.home}/nas/new.md", healthy]})
        assert bot.hits() == {path: 1 + (path in (stuck[0], healthy)) for path in before}
        assert f"{bot.home}/nas does not answer" in bot.say("/pathstatus")
        assert sum(thread.name == "pathcompass-disk" for thread in threading.enumerate()) <= 3
        bot.restart()
    assert bot.say("/pathsweep").endswith("errors 0")


@not_under_wine("Wine does not enforce access rights")
def test_an_unreadable_folder_leaves_rows_unchanged(bot):
    bot.read(path := bot.file("locked/a.md"))
    (bot.home / "locked").chmod(0)
    # Root reads everything, unless it gives up that right.
    as_mortal = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    command = [*as_mortal, sys.executable, SCRIPT, "--data-dir", bot.data, "sweep"]
    try:
        subprocess.run(command, check=True, capture_output=True)
    finally:
        (bot.home / "locked").chmod(0o700)
    assert bot.rows()[path].alive
    assert "could not check 1 path" in bot.say("/pathstatus")


def test_one_row_for_a_file_on_a_disk_that_ignores_case(bot):
    (disk := bot.home / "disk").mkdir()
    with machine.caseless_mount(disk):
        bot.read(disk / "docs/report.md", disk / "DOCS/REPORT.MD", disk / "Docs/Report.md")
        assert bot.hits() == {f"{disk}/Docs/Report.md": 3}
        assert "1 row under" in bot.say(f"/pathclean {disk}/dOCS")


def test_two_rows_for_two_files_on_a_disk_that_tells_case_apart(bot):
    lower, upper = bot.file("a.md"), bot.file("A.MD")
    if os.path.samefile(lower, upper):
        pytest.skip("this disk ignores case")
    bot.read(lower, upper)
    assert bot.hits() == {lower: 1, upper: 1}


# SQLite's own file layer for disks without shared memory or POSIX locks, made the default.
NO_WAL = """
import _sqlite3, ctypes, runpy, sys
library = ctypes.CDLL(getattr(_sqlite3, "__file__", None))
library.sqlite3_vfs_find.restype = ctypes.c_void_p
library.sqlite3_vfs_register(ctypes.c_void_p(library.sqlite3_vfs_find(b"unix-dotfile")), 1)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.mark.parametrize("made_elsewhere", [False, True])
@not_under_wine("Windows' SQLite has no file layer without WAL to switch to")
def test_a_disk_on_which_sqlite_refuses_wal(bot, made_elsewhere):
    def script(*args):
        command = [sys.executable, "-c", NO_WAL, SCRIPT, "--data-dir", bot.data, *args]
        return subprocess.check_output(command, encoding="utf-8")

    path = bot.file("report.md")
    if made_elsewhere:
        bot.read(path)
    script("note", path)
    script("sweep")
    assert paths_in(script("search", "report")) == [path]
    assert "WAL" in script("status")
    bot.say("/pathsweep")  # back on a disk that allows it
    assert sql(bot.store.file, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize(
    ("variable", "lacks"), [("SQLITE_NO_TRIGRAM", "trigram"), ("SQLITE_NO_FTS5", "FTS5")]
)
@pytest.mark.parametrize("made_by_newer", [False, True])
def test_an_old_sqlite_works_and_shares_the_file(bot, variable, lacks, made_by_newer):
    if not os.environ.get(variable):
        unavailable(f"${variable} names no old libsqlite3; .ci/run shows how to get one")
    # The system's library follows, for the few newer symbols that Python only links to.
    with open("/proc/self/maps") as maps:
        system = next(line.split()[-1] for line in maps if "libsqlite3" in line)
    env = {**os.environ, "LD_PRELOAD": f"{os.environ[variable]} {system}"}
    a, b = bot.file("报告 one.md"), bot.file("报告 two.md")
    if made_by_newer:
        bot.read(a)
    else:
        bot.script("note", a, env=env)
    bot.script("note", b, "pinned", env=env)
    assert paths_in(bot.script("search", "报告", env=env).stdout) == [b, a]
    assert lacks in bot.script("status", env=env).stdout
    for command in ("map", "sweep", "check"):
        assert bot.script(command, env=env).stderr == ""
    assert paths_in(bot.say("/pathsearch two.md")) == [b]
    bot.say("/pathsweep")
    assert "⚠" not in bot.say("/pathstatus")
    assert bot.script("check", "--repair", env=env).stderr == ""
    bot.read(a)
    bot.store.verify()
    assert paths_in(bot.say("/pathsearch one.md")) == [a]
