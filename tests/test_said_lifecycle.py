"""What was said through a clean and its undo, a forget, a move, an export and the setting."""

import json
import os
import shutil

import pytest

from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.support import limits
from astrpathcompass.support.language import fingerprints
from helpers import (
    ADMIN,
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    Bot,
    json_lines,
    paths_in,
    shell_call,
    sql,
    turn,
)

TABLES = ("said", "word_sets", "word_index")


@pytest.fixture
def photo(bot):
    turn(bot, "这是离婚协议 xylophone", f"received {(path := bot.file('in/a91f.jpg'))}")
    turn(bot, "野餐", f"read {path}", chat=GROUP, by_member=True)
    return path


def by(bot, words, viewer=ADMIN):
    return paths_in(bot.say(f"/pathsearch {words}", viewer))


def exported(bot):
    bot.say("/pathexport all.jsonl --force")
    file = bot.data / "exports/all.jsonl"
    rows = json_lines(file.read_text("utf-8"))
    file.unlink()
    return rows


def holding(bot, token):
    """A function that names the files of the data folder with the fingerprint of that token."""
    [(salt,)] = sql(bot.store.file, "SELECT salt FROM salts")
    raw = fingerprints.packed([fingerprints.of(token, salt)])

    def has(file):
        return file.is_file() and any(it in file.read_bytes() for it in (raw, raw.hex().encode()))

    return lambda: sorted(file.name[:8] for file in filter(has, bot.data.rglob("*")))


def stored(bot):
    return [sql(bot.store.file, f"SELECT count(*) FROM {table}")[0][0] for table in TABLES]


def test_no_file_and_no_log_has_the_text(bot, photo):
    bot.say("/pathexport all.jsonl")
    bot.store.take_snapshot()
    bot.say(f"/pathclean {photo} --yes")
    for text in ("离婚", "协议", "xylophone", "\\u79bb"):
        assert bot.files_holding(text) == [] and not bot.log


def test_clean_and_undo(bot, photo):
    before = exported(bot)
    undo = bot.say(f"/pathclean {photo} --yes").splitlines()[-1]
    assert stored(bot) == [0, 0, 0]
    bot.read(photo)
    assert by(bot, "离婚协议") == []
    bot.say(undo)
    assert exported(bot)[0]["said"] == before[0]["said"] and by(bot, "离婚协议") == [photo]
    assert (by(bot, "野餐", MEMBER), by(bot, "离婚协议", MEMBER)) == ([photo], [])


def test_a_clean_leaves_the_words_of_a_turns_other_files(bot):
    turn(bot, "婚礼请柬", f"written {bot.file('a/1.png')}, written {(kept := bot.file('b/2.png'))}")
    bot.say(f"/pathclean {bot.home / 'a'} --yes")
    assert by(bot, "婚礼请柬") == [kept]


@pytest.mark.parametrize("cleaned", ["in", "scripts", "nothing"])
def test_a_forget_erases_the_turns_words_from_its_other_files_too(bot, photo, cleaned):
    turn(bot, "这是离婚协议 xylophone", f"written {(script := bot.file('scripts/run.py'))}")
    turn(bot, "婚礼请柬", f"read {script}")
    files = holding(bot, "xylophone")
    bot.store.take_snapshot()
    undo = bot.say(f"/pathclean {bot.home / cleaned} --yes").splitlines()[-1]
    assert "snapshot" in files()
    bot.say(f"/pathforget {photo} --yes")
    assert files() == []
    if cleaned == "scripts":
        bot.say(undo)
    assert (by(bot, "离婚协议"), by(bot, "婚礼请柬")) == ([], [script])


def test_but_not_from_another_turn_nor_from_one_that_only_read_it(bot):
    old, new, out = map(bot.file, ("1.jpg", "2.jpg", "out.pdf"))
    turn(bot, "这是发票", f"received {old}", ago=DAY)
    turn(bot, "这是发票", f"received {new}")
    turn(bot, "婚礼请柬", f"read {old}, written {out}")
    bot.say(f"/pathforget {old} --yes")
    assert (by(bot, "发票"), by(bot, "婚礼请柬")) == ([new], [out])


def test_words_follow_a_move_but_who_may_see_the_file_does_not(bot, photo):
    new = bot.path("kept.jpg")
    shell_call(bot, f"mv {photo} {new}", lambda: os.rename(photo, new))
    assert by(bot, "离婚协议") == by(bot, "野餐") == [new] and stored(bot)[:2] == [2, 2]
    assert by(bot, "野餐", MEMBER) == by(bot, "野餐", ADMIN_IN_GROUP) == []


def test_an_export_brings_them_to_a_machine_that_has_words_of_its_own(bot, photo, tmp_path_factory):
    bot.say("/pathexport all.jsonl")
    new = Bot(tmp_path_factory.mktemp("new"))
    try:
        shutil.copytree(bot.home, new.home, dirs_exist_ok=True)
        turn(new, "离婚律师的名片", f"received {(own := new.file('card.jpg'))}")
        states = []
        for _ in range(2):
            new.say(f'/pathimport "{bot.data}/exports/all.jsonl" --map "{bot.home}={new.home}"')
            states.append(exported(new))
        there = str(new.home / "in/a91f.jpg")
        assert by(new, "离婚协议") == [there, own] and states[0] == states[1]
        assert (by(new, "野餐", MEMBER), by(new, "离婚协议", MEMBER)) == ([there], [])
    finally:
        new.compass.close()


@pytest.mark.parametrize(
    "change",
    [
        {"salt": "00"},
        {"salt": None},
        {"telling": "zz"},
        {"telling": "0000"},
        {"telling": "", "lesser": ""},
        {"lesser": "00" * fingerprints.BYTES * limits.SAID_WORDS},
        {"actions": ["eaten"]},
        {"at": None},
    ],
)
def test_a_line_with_damaged_words_is_skipped_by_number(bot, photo, change):
    [row] = exported(bot)
    row["said"][0] |= change
    reply = bot.say(f"/pathimport {bot.file('rows.jsonl', json.dumps(row))}")
    assert "its said cannot be read" in reply


def test_the_salts_are_bounded(bot, photo):
    [row] = exported(bot)
    others = ({"salt": f"{n:032x}", "telling": f"{n:010x}"} for n in range(limits.SAID_SALTS))
    salted = ([row["said"][0] | other] for other in others)
    rows = [{**row, "path": f"{photo}{n}", "said": said} for n, said in enumerate(salted)]
    lines = "\n".join(map(json.dumps, rows))
    assert f"than the {limits.SAID_SALTS}" in bot.say(f"/pathimport {bot.file('r.jsonl', lines)}")
    assert len(bot.rows()) == limits.SAID_SALTS


def test_off_none_are_taken_and_those_kept_are_erased(bot, photo):
    assert "Words: on" in bot.say("/pathstatus") and "test for a word" in bot.say("/pathstatus")
    [row] = exported(bot)
    turn(bot, "xylophone", f"read {(cleaned := bot.file('b.md'))}")
    undo = bot.say(f"/pathclean {cleaned} --yes").splitlines()[-1]
    bot.store.take_snapshot()
    files = holding(bot, "xylophone")
    assert files() == ["clean-" + files()[0][6:], "pathcomp", "snapshot"]

    bot.restart(remember_words=False)
    assert by(bot, "离婚协议") == exported(bot)[0]["said"] == []
    assert "not erased yet" in bot.say("/pathstatus")
    start_up(bot.compass)
    assert (
        files() == [] and "⚠" not in (status := bot.say("/pathstatus")) and "Words: off" in status
    )
    bot.hear("这是发票", has_files=True)
    bot.receive(photo, "", person="1")
    turn(bot, "发票", f"read {photo}")
    bot.say(f"/pathimport {bot.file('rows.jsonl', json.dumps(row))}")
    bot.say(undo)
    assert stored(bot) == [0, 0, 0] and {*bot.rows()} == {photo, cleaned}

    bot.restart()
    assert by(bot, "离婚协议") == by(bot, "发票") == []


def test_off_erases_the_trash_even_if_the_database_has_been_deleted(bot, photo):
    files = holding(bot, "xylophone")
    bot.say(f"/pathclean {photo} --yes")
    bot.store.file.unlink()
    bot.restart(remember_words=False)
    start_up(bot.compass)
    assert files() == []


def test_a_repair_keeps_them(bot, photo):
    sql(bot.store.file, "UPDATE paths SET path = ?", new := bot.file("edited.jpg"))
    bot.store.rebuild_index()
    assert by(bot, "离婚协议") == [new]
