"""An import and a clean go in steps: others write between them, and a stop loses nothing."""

import json
import os
import random
import shutil
import threading
import time

import pytest

from astrpathcompass import db
from astrpathcompass.formats import export_lines
from astrpathcompass.operations import pathclean, pathforget, pathimport
from astrpathcompass.operations.shared import import_lines, trash
from astrpathcompass.store import said as said_tables
from astrpathcompass.store.writer import new_rows
from astrpathcompass.support.errors import StorageError
from astrpathcompass.support.records import ACTIONS, Event, Record, Said, Sighting, Tally
from helpers import (
    DAY,
    GROUP,
    PRIVATE,
    READ,
    WRITE,
    Bot,
    conversation,
    json_lines,
    names,
    paths_in,
    sql,
    symlink,
    turn,
    whole,
)


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(db, "_CLEAN_STEP", 3)
    monkeypatch.setattr(import_lines, "_BATCH", 3)


def exported(bot):
    bot.store.export_jsonl(bot.root / "now.jsonl")
    return {row["path"]: row for row in json_lines((bot.root / "now.jsonl").read_text("utf-8"))}


def twelve_rows(bot):
    found = [bot.file(f"old/{n}.md") for n in range(12)]
    turn(bot, "房租收据", ", ".join(f"written {path}" for path in found))
    bot.read(*found)
    bot.say(f"/pathnote {found[0]} first")
    return found


def test_capture_and_a_note_go_on_during_a_clean_and_their_rows_stay(bot, small_steps):
    found = twelve_rows(bot)
    new, seen = bot.file("old/new.md"), []

    def meanwhile(done):
        if not seen:
            bot.read(found[-1], new)
            seen.append(bot.say(f"/pathnote {found[-2]} still wanted"))

    done = pathclean.clean(bot.compass, bot.path("old"), progress=meanwhile)
    assert (done.rows, done.problem) == (10, None) and "Noted" in seen[0]
    assert set(bot.rows()) == {*found[-2:], new}
    assert bot.sheet.read_text("utf-8").strip() == f"- `{found[-2]}` still wanted"
    bot.say(f'/pathimport "{done.trash}"')
    assert len(bot.rows()) == 13 and bot.rows()[found[0]].note == "first"
    bot.store.verify()


@pytest.mark.parametrize("steps", [1, 4, 5])
def test_a_clean_that_is_stopped_half_way_is_undone_whole(bot, small_steps, steps):
    twelve_rows(bot)
    before, calls = exported(bot), []

    def stop(done):
        calls.append(done)
        if len(calls) == steps:
            bot.store.closing.set()

    done = pathclean.clean(bot.compass, bot.path("old"), progress=stop)
    assert (done.rows, done.problem.key) == (calls[-1], "stopped")
    bot.restart()
    bot.say(f'/pathimport "{done.trash}"')
    assert exported(bot) == before


def test_a_forget_and_a_restore_wait_for_a_clean(bot, small_steps):
    found = twelve_rows(bot)
    others = []

    def meanwhile(done):
        if not others:
            [file] = trash.trash_files(bot.compass)
            for command in (f"/pathforget {found[1]} --yes", f'/pathimport "{file}"'):
                others.append(threading.Thread(target=bot.say, args=[command]))
                others[-1].start()
            time.sleep(0.2)

    assert pathclean.clean(bot.compass, bot.path("old"), progress=meanwhile).rows == 12
    for thread in others:
        thread.join()
    assert set(bot.rows()) == set(found) - {found[1]}
    assert bot.files_holding(json.dumps(found[1])[1:-1]) == []


def test_a_sweep_during_a_clean_spares_no_row(bot, small_steps):
    twelve_rows(bot)
    shutil.rmtree(bot.path("old"))
    pathclean.clean(bot.compass, bot.path("old"), progress=lambda _: bot.say("/pathsweep"))
    assert bot.rows() == {}


def test_a_forget_during_an_undo_is_not_undone(bot, small_steps):
    found = twelve_rows(bot)
    bot.say(f"/pathnote {found[-1]} copy of {(secret := bot.file('secret/plan.md'))}")
    file = str(pathclean.clean(bot.compass, bot.path("old")).trash)
    forget = threading.Thread(target=bot.say, args=[f"/pathforget {secret} --yes"])

    def meanwhile(line):
        if line == 3:
            forget.start()
            time.sleep(0.3)

    pathimport.import_file(bot.compass, file, progress=meanwhile)
    forget.join()
    assert len(bot.rows()) == 12 and bot.files_holding("plan.md") == []


def test_a_waiting_writer_goes_before_the_next_step(bot):
    order = []

    def other():
        with bot.store.writing():
            order.append("other")

    with bot.store.writing():
        (waiting := threading.Thread(target=other)).start()
        time.sleep(0.5)  # by now SQLite tries only ten times a second
    with bot.store.writing():
        order.append("next step")
    waiting.join()
    assert order == ["other", "next step"]


def test_an_import_heeds_a_forget_that_comes_after_its_lines_were_read(bot, small_steps):
    listing = bot.file("list.txt", "\n".join(f"/h/{n // 3}/{n}.md" for n in range(9)))

    def meanwhile(line):
        if line == 3:
            time.sleep(0.2)
            pathforget.forget(bot.compass, "/h/1")

    report = pathimport.import_file(bot.compass, listing, progress=meanwhile)
    assert (report.added, report.skipped) == (6, 3)
    assert not any(path.startswith("/h/1/") for path in bot.rows())


def test_an_import_that_is_stopped_is_finished_by_the_next(bot, small_steps):
    twelve_rows(bot)
    before = exported(bot)
    file = str((bot.root / "now.jsonl").rename(bot.root / "all.jsonl"))
    bot.say(f"/pathclean {bot.home} --yes")
    with pytest.raises(StorageError, match="stopped"):
        pathimport.import_file(bot.compass, file, progress=lambda _: bot.store.closing.set())
    bot.restart()
    assert len(bot.rows()) == 3
    pathimport.import_file(bot.compass, file)
    assert exported(bot) == before


def odd_record(pick, now):
    """Few values, so that paths, chats, entries and words repeat within a row and across rows."""

    def chat():
        return pick.choice([PRIVATE, GROUP]), pick.random() < 0.3

    def some(make, most):
        return tuple(make() for _ in range(pick.randrange(most)))

    def at():
        return int(now) - pick.choice([0, 5, DAY])

    def tally():
        seen = pick.choice([None, Sighting(3, 1.25, None, True)])
        return Tally(*chat(), pick.randint(1, 5), 9, at(), None, None, pick.choice([None, 9]), seen)

    def said():
        words = bytes([pick.randrange(12)] * 5)
        when = int(now) - pick.randrange(9 * DAY)
        return Said(bytes(16), words, b"\0lead", *chat(), when, (pick.choice(["read", "sent"]),))

    return Record(
        f"/h/{pick.randrange(150)}.{pick.choice(['py', 'jpg'])}",
        hit_count=pick.randint(1, 9),
        first_hit=9,
        last_hit=at(),
        chats=some(tally, 3),
        journal=some(lambda: Event(pick.choice(ACTIONS), at(), pick.randint(1, 3), *chat()), 4),
        said=some(said, pick.choice([2, 3, 30])),
        sent_as=pick.choice(["", "发票.jpg"]),
        last_received=pick.choice([None, at()]),
        spellings=some(lambda: f"/link/{pick.randrange(5)}", pick.choice([1, 6])),
        earlier_notes=pick.choice([(), (), (), ("old",)]),
    )


@pytest.mark.parametrize("seed", range(3))
def test_rows_stored_in_bulk_are_those_that_a_merge_gives(bot, seed, tmp_path_factory):
    pick, now = random.Random(seed), time.time()
    records = [odd_record(pick, now)._replace(alive=False) for _ in range(200)]
    assert 40 < sum(new_rows.NewRow.of(record).is_whole for record in records) < 160
    export_lines.write(records, bot.root / "odd.jsonl")
    pathimport.import_file(bot.compass, str(bot.root / "odd.jsonl"))
    other = Bot(tmp_path_factory.mktemp("other"))
    with other.store.writing() as writer:
        for record in records:
            writer.hits.merge(record)
    other.compass.close()
    other.restart()
    assert exported(bot) == exported(other)
    entries = "SELECT count(*) FROM word_index"
    assert sql(bot.store.file, entries) == sql(other.store.file, entries)
    other.compass.close()
    bot.store.verify()


def test_words_are_found_and_removed_in_every_block(bot):
    turn(bot, "房租收据", "received a.jpg", ago=DAY)
    far = 2 * said_tables.BLOCK_SETS
    sql(bot.store.file, "INSERT INTO word_sets VALUES (?, '', 0, 1, x'', x'', 0)", far)
    turn(bot, "电费收据", "received b.jpg")
    assert sql(bot.store.file, "SELECT DISTINCT block FROM word_index") == [(0,), (2,)]
    assert names(bot, "收据") == ["b.jpg", "a.jpg"]
    bot.say("/pathclean /h --yes")
    assert sql(bot.store.file, "SELECT * FROM word_index") == []


def test_an_import_is_no_use_of_a_file(bot):
    bot.call(WRITE, {"path": bot.path("today.md")}, lambda: bot.file("today.md"))
    listed = [bot.file(f"old/{n}.md") for n in range(30)]
    import_list(bot, *listed)
    for _ in range(2):
        log = bot.say("/pathlog 99999d")
        assert "today.md" in log and "7.md" not in log and "30 files" not in log
        assert paths_in(bot.say("/pathsearch --since 99999d")) == [bot.path("today.md")]
        assert paths_in(bot.say("/pathsearch md"))[0] == bot.path("today.md")
        replies = [bot.say(it) for it in ("/pathsearch 7.md", "/pathmap", "/pathlog 7.md")]
        assert not any("1970" in reply or "days ago" in reply for reply in replies)
        before = whole(bot)
        bot.say(bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1])
        assert whole(bot) == before
    bot.read(listed[0])
    row = bot.rows()[listed[0]]
    assert row.first_hit == row.last_hit > time.time() - 60


def import_list(bot, *listed):
    bot.say(f"/pathimport {bot.file('list.txt', chr(10).join(listed))}")


def test_past_chats_give_a_listed_row_its_times(bot):
    import_list(bot, path := bot.file("a.md"))
    bot.say(
        "/pathimport --history", conversations=lambda: [conversation((READ, {"path": path}, "x"))]
    )
    assert (bot.rows()[path].first_hit, bot.rows()[path].last_hit) == (1_000, 2_000)


def test_a_note_follows_a_rename_to_a_name_that_a_list_has_brought(bot):
    bot.say(f"/pathnote {(old := bot.file('docs/a.md'))} mine")
    os.rename(old, new := bot.path("docs/b.md"))
    import_list(bot, new)
    bot.say("/pathsweep")
    assert {path: row.note for path, row in bot.rows().items()} == {new: "mine"}


def test_a_pick_gives_way_to_a_newer_file_from_a_list(bot, get, file_sender):
    bot.read(bot.file("报价单_甲.xlsx"), bot.file("报价单_乙.xlsx"))
    get("报价单")
    get("1")
    os.utime(newer := bot.file("报价单.xlsx"), (time.time() + 5,) * 2)
    import_list(bot, newer)
    get("报价单")
    assert file_sender.names[1:] == ["报价单.xlsx"]


def test_a_link_after_a_folder_that_is_not_there_is_resolved(bot):
    bot.file("private/diary.md")
    symlink(bot.path("private"), bot.path("link"))
    bot.say("/pathforget ~/private --yes")
    import_list(bot, bot.path("nope/../link/diary.md"))
    assert bot.rows() == {}


def test_a_key_that_someone_has_added_to_an_export_line_counts_in_any_case(bot):
    import_list(bot, json.dumps({"path": (path := bot.file("a.md")), "chats": [], "Note": "mine"}))
    assert bot.rows()[path].note == "mine"
