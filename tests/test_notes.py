import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from astrpathcompass.formats import cheat_sheet
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.support import paths
from astrpathcompass.support.errors import StorageError
from astrpathcompass.support.records import Place
from helpers import MEMBER, SCRIPT, native, not_under_wine, paths_in, write_sheet

NO_SUCH_MOMENT = not_under_wine("Windows cannot hold the old file open while it is replaced")


def notes(bot):
    return {path: row.note for path, row in bot.rows().items() if row.pinned}


def test_note_search_replace_remove(bot):
    path = bot.file("My Docs/q3.xlsx")
    bot.say(f'/pathnote "{path}" the "expense"   sheet\nof 2026 --remove')
    assert bot.sheet.read_text("utf-8") == f'- `{path}` the "expense" sheet of 2026 --remove\n'
    bot.say(f'/pathnote "{path}" "报销 单"')
    assert bot.say("/pathsearch 报销").splitlines()[1:3] == [
        f"✓ [misc] [pinned] ✕1 {path}",
        "  ↳ ⟪报销⟫ 单",
    ]
    bot.say(f'/pathnote "{path}" --remove')
    assert (bot.sheet.read_text("utf-8"), notes(bot), bot.hits()) == ("", {}, {path: 1})


def test_a_hand_edit_is_seen_by_the_next_query(bot):
    a, b, c = bot.file("a.md"), bot.file("My Docs/b c"), bot.file("c.md")
    write_sheet(
        bot,
        f"# Mine\n\nSome prose.\n- a plain item\n* {a} - first\n  - {b} second one\n"
        f'1. "~/c.md": third\n+ /gone/x y.txt fourth\n- “/gone/z”\n',
    )
    assert paths_in(bot.say("/pathsearch second")) == [b]
    assert notes(bot) == {
        a: "first",
        b: "second one",
        c: "third",
        "/gone/x y.txt": "fourth",
        "/gone/z": "",
    }
    write_sheet(bot, f"* {a} FIRST\n")
    assert notes(bot) == {a: "FIRST"}
    bot.sheet.unlink()
    assert notes(bot) == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("utf-8", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff"), ("utf-16-be", "")],
)
def test_commands_rewrite_only_their_own_line(bot, encoding, mark, newline):
    a, b = bot.file("文档/报告.md"), bot.file("b.md")
    rest = ["# 我的路径  ", "", "*  /x/y.md   不用动", "prose without an end"]
    write_sheet(bot, (mark + newline.join([f"* {a} 旧的", *rest])).encode(encoding))
    assert notes(bot) == {a: "旧的", "/x/y.md": "不用动"}
    bot.say(f"/pathnote {a} 新的")
    bot.say(f"/pathnote {b} 另一个")
    expected = [f"- `{a}` 新的", *rest, f"- `{b}` 另一个", ""]
    assert bot.sheet.read_bytes() == (mark + newline.join(expected)).encode(encoding)


def test_lines_that_cannot_be_read_are_kept_and_named(bot):
    content = b"- `src/a.py` x\n/x/b.md no bullet\n- /x/ok.md fine\n"
    write_sheet(bot, content)
    status = bot.say("/pathstatus")
    assert "line 1 was not read: not an absolute path" in status
    assert "line 2 was not read: it should start" in status
    bot.say("/pathnote /x/new.md z")
    assert bot.sheet.read_bytes().startswith(content)
    assert notes(bot) == {"/x/ok.md": "fine", native("/x/new.md"): "z"}


@given(
    st.text().map("/x/{}y".format).filter(paths.is_storable),
    st.text(),
    st.sampled_from(["", "q:1"]),
)
def test_any_entry_survives_its_line(path, note, sandbox):
    entry = cheat_sheet.Entry(Place(path, sandbox), cheat_sheet.bounded(note))
    line = cheat_sheet.to_line(entry)
    assert len(line.splitlines()) == 1
    assert cheat_sheet.readings(line) == [entry]


@pytest.mark.parametrize(
    "note", ["<img src=x> ![a](b)", "- dash", "(sandbox `a`) b", r"\<a \- C:\_x", r"\-x"]
)
def test_a_note_stays_text(note):
    line = cheat_sheet.to_line(cheat_sheet.Entry(Place("/x/a"), note))
    assert " <img" not in line and "[a](b)" not in line
    assert cheat_sheet.readings(line) == [(Place("/x/a"), note)]


def test_a_sandbox_note_stays_with_its_chat(bot):
    bot.say("/pathnote /workspace/a.py mine", sandbox="qq:FriendMessage:1")
    assert "? [code] [sandbox] [pinned] ✕1 /workspace/a.py" in bot.say("/pathsearch mine")
    assert len(bot.rows()) == 1


def test_the_bot_and_the_script_write_at_once_without_losing_a_line(bot):
    command = [sys.executable, SCRIPT, "--data-dir", bot.data, "note"]
    scripts = [subprocess.Popen([*command, f"/script/{n}.md", "s"]) for n in range(8)]
    written = 0
    while any(script.poll() is None for script in scripts):
        assert "Noted" in bot.say(f"/pathnote /bot/{written}.md b")
        written += 1
    assert [script.returncode for script in scripts] == [0] * 8
    assert len(notes(bot)) == len(bot.sheet.read_text("utf-8").splitlines()) == written + 8


@pytest.mark.parametrize("name", ["报销 2026.csv", "周报\u3000第1周.md", "a b c.md"])
def test_a_pasted_path_with_spaces_needs_no_quotes(bot, name):
    path = bot.file(name)
    bot.say(f"/pathnote {path} 十二月 的")
    for rest in ("", " --remove"):
        assert "quote a path" in bot.say(f"/pathnote {path}{rest}")
    assert {row.path: row.note for row in bot.rows().values()} == {path: "十二月 的"}


def test_bold_paths_count_and_slash_commands_in_prose_do_not(bot):
    write_sheet(bot, "- /pathsearch 用来搜索\n- **`/x/a.md`** bold\n")
    assert {row.path: row.note for row in bot.rows().values()} == {"/x/a.md": "bold"}


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_a_sheet_that_does_not_decode_is_named_and_never_written_over(bot, encoding):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} 合同")
    text = bot.sheet.read_text("utf-8") + "- `/x/b.md` 名片\n"
    write_sheet(bot, content := f"# Mine\n{text}".encode(encoding))
    cause = "_ref/paths.md is not UTF-8 at line 2, so it was neither read nor changed. Save it as"
    for command in ("status", "note /x/c.md new", f"clean {path} --yes", f"forget {path} --yes"):
        assert cause in bot.say(f"/path{command}"), command
    assert cause in bot.say("/pathsearch 名片") and "paths.md" not in bot.say(
        "/pathsearch 名片", MEMBER
    )
    start_up(bot.compass)
    assert bot.sheet.read_bytes() == content and notes(bot) == {path: "合同"}
    write_sheet(bot, text)
    assert notes(bot) == {path: "合同", "/x/b.md": "名片"}


def test_a_save_in_another_encoding_while_a_command_runs_is_not_written_over(bot):
    content = "- `/x/a.md` 报销单\n".encode("gbk")
    with pytest.raises(StorageError, match="not_utf8"), bot.compass.sheet.editing() as draft:
        draft.put(Place("/x/b.md"), "b")
        write_sheet(bot, content)
    assert bot.sheet.read_bytes() == content


@pytest.mark.parametrize("moment", ["editing", pytest.param("saving", marks=NO_SUCH_MOMENT)])
def test_a_line_appended_while_a_command_runs_is_kept(bot, monkeypatch, moment):
    write_sheet(bot, "- `/x/a.md` old\n")
    replace = os.replace

    def append():
        with bot.sheet.open("a") as file:
            file.write("- `/x/b.md` by hand\n")

    def append_and_replace(scratch, target):
        if moment == "saving" and target.name == "paths.md":
            append()
        replace(scratch, target)

    monkeypatch.setattr(os, "replace", append_and_replace)
    with bot.compass.sheet.editing() as draft:
        draft.put(Place("/x/a.md"), "new")
        draft.put(Place("/x/c.md"), "added")
        if moment == "editing":
            append()
    assert notes(bot) == {"/x/a.md": "new", "/x/b.md": "by hand", "/x/c.md": "added"}


def test_an_editors_save_while_a_command_runs_is_kept(bot):
    write_sheet(bot, "- `/x/a.md` a\n- `/x/b.md` b\n- `/x/c.md` c\n")
    with bot.compass.sheet.editing() as draft:
        draft.remove(lambda place: place.path == "/x/c.md")
        draft.put(Place("/x/d.md"), "d")
        write_sheet(bot, "# Mine\n- `/x/b.md` edited\n- `/x/c.md` c\nno line end")
    assert notes(bot) == {"/x/b.md": "edited", "/x/d.md": "d"}


def test_a_note_that_is_replaced_or_removed_is_shown_a_last_time(bot):
    path = bot.file("a.md")
    assert len(bot.say(f"/pathnote {path} 旧的").splitlines()) == 1
    assert len(bot.say(f"/pathnote {path} 旧的").splitlines()) == 1
    assert bot.say(f"/pathnote {path} 新的").endswith("\nThe note was: 旧的")
    write_sheet(bot, f"- `{path}` by hand\n")
    assert bot.script("note", path, "the model's").stdout.endswith("\nThe note was: by hand\n")
    assert bot.say(f"/pathnote {path} --remove").endswith("\nThe note was: the model's")


def test_a_note_over_the_limit_is_refused_with_its_length(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} kept")
    assert "500 characters at most; this has 523" in bot.say(f"/pathnote {path} {'字' * 523}")
    assert notes(bot) == {path: "kept"}
