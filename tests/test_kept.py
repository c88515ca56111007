"""A note keeps a received file, which AstrBot would clear away with its temp folder."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest

from astrpathcompass.support.file_times import TICK
from helpers import (
    ADMIN_IN_GROUP,
    GROUP,
    MEMBER,
    listed,
    not_under_wine,
    paths_in,
    symlink,
    write_sheet,
)

NAME = "fileseg_scan_9f3a1c2e.pdf"


@pytest.fixture
def received(bot):
    path = bot.file(bot.root / "data/temp" / NAME, "rent")
    bot.hear("这是房租收据", chat=GROUP, has_files=True)
    bot.receive(path, "扫描 1.pdf", chat=GROUP, person="1")
    return path


@pytest.fixture
def kept(bot, received):
    reply = bot.say(f"/pathnote {received} 押金")
    path = str(bot.data / "kept" / NAME)
    assert path in reply and "will not clear" in reply
    return path


def test_it_moves_with_its_row_note_words_and_rights(bot, received, kept, get, file_sender):
    assert not os.path.exists(received) and Path(kept).read_text() == "rent"
    shutil.rmtree(bot.root / "data/temp")
    bot.say("/pathsweep")
    [row] = bot.rows().values()
    assert (row.path, row.note, row.alive, row.changed) == (kept, "押金", True, False)
    assert kept in bot.sheet.read_text("utf-8") and "temp" not in bot.sheet.read_text("utf-8")
    assert "Sent 扫描 1.pdf (received files" in get("房租收据", ADMIN_IN_GROUP)
    assert file_sender.sent == [(kept, "扫描 1.pdf")] and bot.rows(MEMBER) == {}
    bot.read(kept)
    assert bot.hits() == {kept: 3}


@not_under_wine("Windows' ctime is the time of creation, and tells of no change")
def test_a_change_from_elsewhere_is_not_washed_out(bot, received, get):
    was = os.stat(received)
    time.sleep(2 * TICK)
    bot.file(received, "fake")
    os.utime(received, ns=(was.st_atime_ns, was.st_mtime_ns))
    bot.say(f"/pathnote {received} 押金")
    assert "changed elsewhere" in get("扫描", ADMIN_IN_GROUP)


@pytest.mark.parametrize("by", ["its path", "its old path", "the temp folder", "after a clean"])
def test_forget_deletes_the_copy_and_its_preview_says_so(bot, received, kept, by):
    prefix = {"its old path": received, "the temp folder": os.path.dirname(received)}.get(by, kept)
    if by == "after a clean":
        bot.say(f"/pathclean {kept} --yes")
    assert "delete 1 file that a note has kept" in bot.say(f"/pathforget {prefix}")
    assert os.path.exists(kept)
    assert "Also deleted: 1" in bot.say(f"/pathforget {prefix} --yes")
    assert not os.path.exists(kept) and bot.rows() == {} and bot.files_holding("9f3a1c2e") == []
    bot.say(f"/pathforget {prefix} --undo")
    assert not bot.compass.bans.matcher()(kept)


def test_another_forget_leaves_it(bot, kept):
    assert "kept" not in bot.say(f"/pathforget {bot.home}") + bot.say(
        f"/pathforget {bot.home} --yes"
    )
    assert os.path.exists(kept)


def test_clean_undo_export_and_a_removed_note_leave_the_file(bot, kept):
    bot.say("/pathexport all.jsonl")
    undo = bot.say("/pathclean / --yes").splitlines()[-1]
    for command in (undo, "/pathclean / --yes", "/pathimport all.jsonl"):
        bot.say(command)
    assert paths_in(bot.say("/pathsearch 押金")) == [kept]
    bot.say(f"/pathnote {kept} --remove")
    assert os.path.exists(kept) and bot.rows()[kept].alive


def test_a_note_written_by_hand_keeps_it_at_the_next_sweep(bot, received):
    write_sheet(bot, f"- `{received}` 押金\n")
    bot.say("/pathsweep")
    assert paths_in(bot.say("/pathsearch 押金")) == [str(bot.data / "kept" / NAME)]


def test_a_name_that_is_used_again_replaces_nothing(bot, received, kept):
    bot.receive(bot.file(received, "other"), "b.pdf")
    bot.say(f"/pathnote {received} 另一份")
    assert sorted(Path(path).read_text() for path in bot.rows()) == ["other", "rent"]
    bot.say(f"/pathforget {received} --yes")
    assert [(Path(path).read_text(), row.note) for path, row in bot.rows().items()] == [
        ("rent", "押金")
    ]


def test_a_forget_of_a_later_file_at_its_old_path_leaves_it(bot, received, kept):
    bot.receive(bot.file(received, "other"), "b.pdf")
    for _ in range(2):
        bot.say(f"/pathforget {received} --yes")
    assert [*bot.rows()] == [kept] and os.path.exists(kept)


def test_its_old_path_and_its_number_still_lead_to_it(bot, received, get, file_sender):
    told = []
    get("pdf")
    bot.say("/pathnote 1 押金", tell_model=lambda *exchange: told.append(exchange))
    assert "Sent" in get("1") and "The note was: 押金" in bot.say(f"/pathnote {received} 房租")
    [(kept, row)] = bot.rows().items()
    assert row.note == "房租" and file_sender.sent[0][0] == kept and not row.spellings
    assert [json.dumps(kept) in answer for _, answer in told] == [True]


def test_only_what_was_sent_in_to_the_temp_folder_moves(bot):
    made, own = bot.file(bot.root / "data/temp/tts.wav"), bot.file("mine.pdf")
    bot.read(made)
    bot.receive(own, "mine.pdf")
    for path in (made, own):
        assert bot.say(f"/pathnote {path} x").endswith(path) and os.path.exists(path)
    symlink(own, link := bot.root / "data/temp" / NAME)
    bot.say(f"/pathnote {link} y")
    assert os.path.exists(own) and not (bot.data / "kept").exists()


def test_if_it_cannot_move_the_note_stays_and_says_so(bot, received):
    (bot.data / "kept").write_text("in the way")
    assert "note is saved, but" in bot.say(f"/pathnote {received} 押金")
    assert bot.rows()[received].note == "押金" and Path(received).read_text() == "rent"
    (bot.data / "kept").unlink()
    bot.say("/pathsweep")
    assert not os.path.exists(received) and bot.rows()[str(bot.data / "kept" / NAME)].alive


def test_a_file_that_the_host_has_cleared_is_reported_as_that(bot, received, get):
    removed = bot.file(bot.root / "data/temp/b.pdf")
    bot.receive(removed, "b.pdf")
    bot.run(f"rm {removed}")
    os.unlink(received)
    assert "AstrBot has cleared 扫描 1.pdf away" in get("扫描 1.pdf")
    assert "is gone" in get("b.pdf")
    for reply in (get("pdf"), bot.say("/pathlog")):
        assert reply.count("cleared away by AstrBot") == reply.count("· gone") == 1
    assert listed(get("pdf")) and "which AstrBot clears" in bot.say(f"/pathnote {received} x")
