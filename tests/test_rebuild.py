"""A database that was filled before a table of kinds, roles or characters was edited."""

import pytest

import project
from astrpathcompass import db
from astrpathcompass.operations import compass
from astrpathcompass.operations.maintenance import recovery
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.store import search_index
from astrpathcompass.support import file_types
from astrpathcompass.support.errors import DamageError
from helpers import GROUP, MEMBER, locked, native, paths_in, sql, whole


@pytest.mark.parametrize(
    ("file", "old", "new", "search"),
    [
        ("file_types.py", '"xlsx ', '"zzq xlsx ', ["--kind", "sheet"]),
        ("file_types.py", '"xlsx ', '"zzq xlsx ', ["表格"]),
        ("file_types.py", '"db db3 ', '"zzq db db3 ', ["--role", "db"]),
        ("language/case_folding.py", "text.lower()", 'text.lower().replace("q", "k")', ["zzk"]),
        ("language/hanzi.txt", "\nzuo ", "\nzuo 账", ["zuoben"]),
    ],
)
@pytest.mark.portable
def test_after_an_edit_the_next_search_finds_the_file(bot, file, old, new, search):
    plugin = project.copy_plugin(bot.root / "plugin")

    def script(*args):
        return bot.script(*args, script=plugin / "skills/pathsearch/scripts/pathsearch.py")

    bot.read(path := bot.file("账本.zzq"), bot.file("other.md"))
    assert paths_in(script("search", *search).stdout) == []
    text = (edited := plugin / "support" / file).read_text("utf-8")
    assert text.count(old) == 1
    edited.write_text(text.replace(old, new), "utf-8")

    assert "are sound" in script("check").stdout
    assert paths_in(script("search", *search).stdout) == [path]
    script("sweep")  # which finishes the index
    assert paths_in(script("search", *search).stdout) == [path]
    assert "are sound" in script("check").stdout and "⚠" not in script("status").stdout


@pytest.fixture
def sheets(bot, monkeypatch):
    """Five rows that have just become sheets, and steps of two rows."""
    bot.restart(sweep_enabled=False)
    paths = [native(f"/x/report{n}.zzq") for n in range(5)]
    for path in paths:
        bot.seed(path, chat=GROUP, member=True)
    bot.say(f"/pathnote {paths[3]} the plan")
    monkeypatch.setitem(file_types._KIND_BY_EXTENSION, "zzq", "sheet")
    monkeypatch.setattr(search_index, "VERSION", search_index.VERSION + 1)
    monkeypatch.setattr(db, "_INDEX_STEP", 2)
    return paths


def stored_kinds(bot):
    return [kind for (kind,) in sql(bot.store.file, "SELECT kind FROM paths ORDER BY id")]


def test_each_write_takes_a_step_and_a_restart_goes_on_from_there(bot, sheets):
    bot.seed(native("/x/new.zzq"))
    assert stored_kinds(bot) == ["sheet", "sheet", "", "", "", "sheet"]
    bot.store.verify()
    bot.restart(sweep_enabled=False)
    start_up(bot.compass)
    assert stored_kinds(bot) == ["sheet"] * 6
    assert (bot.store.state("derived_upto"), bot.store.state("indexed_upto")) == (None, 6)
    bot.store.verify()


def test_a_rebuild_changes_nothing_else(bot, sheets, monkeypatch):
    monkeypatch.setattr(compass, "_REFRESH_SECONDS", 0)
    before = whole(bot), bot.hits(MEMBER)
    assert stored_kinds(bot) == [""] * 5
    bot.store.prepare()
    assert stored_kinds(bot) == ["sheet"] * 5 and (whole(bot), bot.hits(MEMBER)) == before
    assert paths_in(bot.say("/pathsearch plan")) == [sheets[3]]
    assert paths_in(bot.say("/pathsearch plan", MEMBER)) == []


def test_clean_undo_and_forget_in_the_middle_of_it(bot, sheets, monkeypatch):
    monkeypatch.setattr(compass, "_REFRESH_SECONDS", 0)
    bot.store.scrub()  # it empties the index, which must not pass for a rebuild
    bot.say(bot.say(f"/pathclean {sheets[0]} --yes").splitlines()[-1])
    bot.say(f"/pathforget {sheets[4]} --yes")
    assert bot.files_holding("report4") == []
    bot.store.prepare()
    assert sorted(paths_in(bot.say("/pathsearch --kind sheet", MEMBER))) == sheets[:4]
    bot.store.verify()


def test_under_a_lock_a_search_answers_from_the_old_columns(bot, sheets, monkeypatch):
    monkeypatch.setattr(compass, "_REFRESH_SECONDS", 0.05)
    with locked(bot.store.file):
        assert sorted(paths_in(bot.say("/pathsearch report"))) == sheets
    assert any("up to date" in line for line in bot.log)


def test_a_path_edited_by_hand_is_still_reported_afterwards(bot, sheets):
    sql(bot.store.file, "UPDATE paths SET path = ? WHERE path = ?", sheets[1], sheets[0])
    bot.store.prepare()
    with pytest.raises(DamageError, match="edited by hand"):
        recovery.check(bot.store, bot.log, repair=False)
    assert recovery.check(bot.store, bot.log, repair=True) == "reindexed"
    assert bot.hits()[sheets[1]] == 2


def test_a_path_edited_by_hand_is_reported_before_the_rebuild_too(bot, sheets):
    sql(bot.store.file, "UPDATE paths SET path = ? WHERE path = ?", native("/x/b.md"), sheets[0])
    with pytest.raises(DamageError, match="edited by hand"):
        recovery.check(bot.store, bot.log, repair=False)


def test_a_process_gives_way_when_one_with_other_rules_starts_over(bot, sheets, monkeypatch):
    """The script has an edit at once, and the bot only after a reload."""
    steps = []

    def the_other_writes(seconds):
        steps.append(seconds)
        assert len(steps) < 20, "the two would undo each other's work for ever"
        sql(bot.store.file, "UPDATE state SET value = '7' WHERE key = 'index_version'")

    with monkeypatch.context() as patch:
        patch.setattr(db.time, "sleep", the_other_writes)
        bot.store.prepare()
    assert sorted(paths_in(bot.say("/pathsearch --kind sheet"))) == sheets
    bot.store.verify()
