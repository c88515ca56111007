import os
import time

from astrpathcompass.support import files
from helpers import symlink


def test_a_sweep_flips_flags_and_deletes_nothing(bot):
    same, gone, edited, link, folder = (bot.file(f"{n}/f.md") for n in "abcde")
    folder = os.path.dirname(folder)
    bot.read(same, gone, gone, edited, link, folder)
    os.unlink(gone)
    os.utime(edited, (1, 1))
    os.unlink(link)
    symlink("nowhere", link)
    bot.file("e/more.md")
    assert bot.say("/pathsweep").endswith("checked 5, dead 2, revived 0, changed 1, errors 0")
    assert bot.say("/pathsweep").endswith("checked 5, dead 0, revived 0, changed 0, errors 0")
    assert "Rows 5: alive 3, dead 2, changed 1" in bot.say("/pathstatus")
    assert bot.rows()[gone].hit_count == 2


def test_changed_lasts_until_the_agent_touches_the_file(bot):
    path = bot.file("a.md")
    bot.read(path)
    before = os.stat(path)
    os.utime(path, (1, 1))
    bot.say("/pathsweep")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    bot.say("/pathsweep")
    assert bot.rows()[path].changed
    bot.read(path)
    assert not bot.rows()[path].changed


def test_an_unplugged_drive_comes_back_with_its_hits(bot):
    path = bot.file("drive/a.md")
    bot.read(path, path)
    (away := bot.root / "unmounted/drive").parent.mkdir()
    os.rename(bot.home / "drive", away)
    assert "dead 1" in bot.say("/pathsweep")
    os.rename(away, bot.home / "drive")
    assert "revived 1, changed 0" in bot.say("/pathsweep")
    assert f"✓ [misc] ✕2 {path}" in bot.say("/pathsearch")


def test_a_slow_search_still_checks_its_page(bot, monkeypatch):
    bot.read(path := bot.file("a.md"))
    os.unlink(path)
    search = bot.store.search
    monkeypatch.setattr(bot.store, "search", lambda *args: time.sleep(0.2) or search(*args))
    assert "✗" in bot.say("/pathsearch a.md")


def test_two_sweeps_never_overlap(bot):
    with files.locked(bot.data, "sweep", wait=0):
        assert bot.say("/pathsweep") == "[Compass] A sweep is already running."
        assert bot.script("sweep").returncode == 1


def test_with_the_sweep_off_nothing_is_checked(bot):
    bot.restart(sweep_enabled=False)
    bot.read(path := bot.file("a.md"))
    os.unlink(path)
    assert bot.say("/pathsweep").startswith("[Compass] The sweep is off; see the setting")
    assert "✓" in bot.say("/pathsearch a.md")


def test_a_check_does_not_overrule_a_later_hit(bot):
    bot.read(path := bot.file("a.md"))
    stale = bot.rows()[path]
    bot.read(bot.file("a.md", "rewritten by the agent"))
    with bot.store.writing() as writer:
        writer.flags.flag([(stale, stale._replace(changed=True))])
    assert not bot.rows()[path].changed


def test_a_folder_that_outlasts_a_deadline_is_not_taken_for_hung(bot):
    path, disk = bot.file("a.md"), bot.compass.disk

    def answers_afterwards():
        assert disk.times([path] * 200_000, within=0.01)[-1] is None
        return not disk.hung_folders()

    # On a busy machine a lookup can really stall.
    assert sum(answers_afterwards() for _ in range(10)) > 5
