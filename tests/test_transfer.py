"""Export, import, clean, forget and history: rows on their way out and in."""

import json
import os
import resource
import shutil
import threading

import pytest

from astrpathcompass.operations.history import Conversation
from astrpathcompass.support import limits
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    READ,
    SHELL,
    Bot,
    json_lines,
    locked,
    paths_in,
)


@pytest.fixture
def full(bot):
    """One row of every kind."""
    a, gone, edited = bot.file("app/报告 1.md"), bot.file("app/gone.py"), bot.file("app/edited.py")
    bot.read(a, a, gone, edited, bot.home / "app", plugin_name="devkit")
    bot.read(a, chat=GROUP, by_member=True)
    bot.read("/workspace/a.py", sandboxed=True)
    bot.say(f'/pathnote "{a}" the <b>report</b>')
    bot.say(f"/pathnote {bot.file('.venv/pyvenv.cfg')} noise, but wanted")
    bot.say("/pathnote /workspace/a.py boxed", sandbox="qq:FriendMessage:1")
    os.unlink(gone)
    bot.file("app/edited.py", "more")
    bot.say("/pathsweep")
    return bot


def whole(bot):
    return {path: row._replace(id=0) for path, row in bot.rows().items()}


def import_bytes(bot, content, options=""):
    (bot.root / "in.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return bot.say(f"/pathimport {bot.root}/in.txt {options}")


def test_an_export_line(full):
    assert "Exported 4 rows" in full.say(f"/pathexport sub/app.jsonl {full.home}/app")
    line = json_lines((full.data / "exports/sub/app.jsonl").read_text("utf-8"))[0]
    row = full.rows()[line["path"]]
    assert line["first_hit"].endswith("+00:00") and line["last_hit"] >= line["first_hit"]
    assert line == line | {
        "path": f"{full.home}/app/报告 1.md",
        "role": "misc",
        "hit_count": 3,
        "alive": True,
        "changed": False,
        "size": 1,
        "mtime": row.mtime,
        "note": "the <b>report</b>",
        "plugin_name": "",
        "pinned": True,
        "sandbox": None,
    }
    assert [(chat["members"], chat["hit_count"]) for chat in line["chats"]] == [
        (0, 2),
        (0, 1),
        (1, 1),
    ]


def test_export_then_import_gives_the_same_rows(full, tmp_path):
    assert full.store.export_jsonl(tmp_path / "all.jsonl") == 6
    (tmp_path / "other").mkdir()
    other = Bot(tmp_path / "other")
    assert other.say(f"/pathimport {tmp_path}/all.jsonl").endswith("added 6, merged 0, skipped 0")
    assert whole(other) == whole(full)
    assert other.say(f"/pathimport {tmp_path}/all.jsonl").endswith("added 0, merged 6, skipped 0")
    assert whole(other) == whole(full)
    other.compass.close()


def test_an_export_replaces_only_with_force_and_never_our_own_data(full):
    mine = full.file("mine.txt", "precious")
    assert "add --force" in full.say(f"/pathexport {mine}")
    assert (full.home / "mine.txt").read_text() == "precious"
    assert "Exported 6" in full.say(f"/pathexport {mine} --force")
    os.symlink(full.store.file, full.home / "link")
    for name in (full.store.file, full.sheet, "../pathcompass.db", full.home / "link", "."):
        assert "plugin's own files" in full.say(f"/pathexport {name} --force")
    assert "must stay inside" in full.say("/pathexport ../../../x.jsonl")
    assert "not a plain file" in full.say("/pathexport /dev/null --force")
    assert "no folder" in full.say(f"/pathexport {full.home}/no/x.jsonl")
    assert len(full.rows()) == 6


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "gbk"])
@pytest.mark.parametrize("names", [("文档/计划 b.txt", "c.md"), ("目录/a.md", "c.md")])
def test_lists_as_people_save_them(bot, encoding, newline, names):
    a, b = map(bot.file, names)
    lines = ["# mine", f'"{a}"', "", f"  {b}\t", json.dumps({"path": "/x/gone.md"}), " "]
    reply = import_bytes(bot, newline.join(lines).encode(encoding))
    assert reply.endswith("added 3, merged 0, skipped 0")
    assert {path: row.alive for path, row in bot.rows().items()} == {a: 1, b: 1, "/x/gone.md": 0}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("cafés.md", "cp1252"), ("報告計畫書.md", "big5"), ("レポート.md", "shift_jis")],
)
def test_other_encodings_are_refused_not_misread(bot, name, encoding):
    reply = import_bytes(bot, f"/x/ok.md\n/x/{name}\n".encode(encoding))
    assert "line 2: not UTF-8, UTF-16 or GBK" in reply
    assert list(bot.rows()) == ["/x/ok.md"]


@pytest.mark.parametrize(
    "name", ["café.md", "Größe.md", "отчёт.md", "報告.md", "«été».md", "«план».md", "20°С.txt"]
)
def test_utf8_is_not_taken_for_gbk(bot, name):
    import_bytes(bot, f"/x/{name}\n")
    assert list(bot.rows()) == [f"/x/{name}"]


def test_skipped_lines_are_counted_and_the_first_few_explained(bot):
    lines = [
        "relative.md",
        '{"path": "/x/a"',
        '{"path": "/x/b", "hit_count": "many"}',
        "/x/good.md",
    ]
    lines += [
        "/x/" + "n" * limits.IMPORT_LINE_CHARS * 2,
        "/x/.git/HEAD",
        '{"note": "x"}',
        "/x/a\tb",
    ]
    assert import_bytes(bot, "\n".join(lines)).splitlines() == [
        "[Compass] Import done: added 1, merged 0, skipped 7",
        "line 1: not an absolute path.",
        "line 2: not a whole JSON object on one line.",
        "line 3: its hit_count cannot be read.",
        "line 5: the line is too long.",
        "line 6: such paths are never filed (caches, devices, one-level paths).",
    ]


@pytest.mark.parametrize("on_disk", ["caf\u00e9.md", "cafe\u0301.md"])
def test_accents_find_the_file_however_the_list_encodes_them(bot, on_disk):
    path = bot.file(on_disk)
    listing = bot.file("list.txt", f"{bot.home}/caf\u00e9.md\n{bot.home}/cafe\u0301.md\n")
    bot.say(f"/pathimport {listing}")
    assert {row.path: row.alive for row in bot.rows().values()} == {path: True}


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("\n", "The file holds no rows."),
        ('[{"path": "/x/a"}]', "line 1: not a whole JSON object on one line."),
        ('[\n{"path": "/x/a"},\n]', "line 1: not a whole JSON object on one line."),
    ],
)
def test_an_import_that_takes_nothing_says_why(bot, text, reply):
    assert reply in bot.say(f"/pathimport {bot.file('rows.json', text)}")


def test_an_oversized_file_is_refused_unread(bot):
    with open(bot.root / "huge.txt", "wb") as file:
        file.truncate(limits.IMPORT_BYTES + 1)
    assert "2048 MB at most" in bot.say(f"/pathimport {bot.root}/huge.txt")


def test_the_original_plugins_export(bot):
    path = bot.file("a.py")
    bot.restart(min_importance=1.0)
    line = {"id": 7, "path": path, "plugin_name": "kit", "role": "code", "keywords": "a py"}
    line |= {"note": "", "hit_count": 12, "alive": 1, "size": 0, "mtime": 0, "changed": 0}
    line |= {"first_hit": "2026-01-01T00:00:00Z", "last_hit": "2026-01-02T08:00:00.12+0800"}
    import_bytes(bot, json.dumps(line))
    bot.say("/pathsweep")
    assert bot.rows()[path][3:9] == ("kit", 12, 1767225600, 1767312000, True, False)


def test_hits_become_the_larger_count_and_a_note_is_not_overwritten(bot):
    bot.seed("/x/a.md", hits=5)
    bot.seed("/x/b.md", hits=5)
    bot.say("/pathnote /x/a.md mine")
    rows = [
        {"path": "/x/a.md", "hit_count": 3, "note": "theirs"},
        {"path": "/x/b.md", "hit_count": 9},
    ]
    import_bytes(bot, "\n".join(map(json.dumps, rows)))
    assert (bot.hits(), bot.rows()["/x/a.md"].note) == ({"/x/a.md": 5, "/x/b.md": 9}, "mine")


def test_map_moves_a_prefix_even_from_windows(bot):
    a, b = bot.file("new/src/a.py"), bot.file("new/b.py")
    lines = [
        json.dumps({"path": r"D:\Old\src\a.py", "size": 9, "mtime": 1}),
        "/old/b.py",
        "/old2/c.py",
    ]
    import_bytes(bot, "\n".join(lines), f"--map d:/old={bot.home}/new --map /old={bot.home}/new")
    assert "changed 0" in bot.say("/pathsweep")
    assert {path: row.alive for path, row in bot.rows().items()} == {a: 1, b: 1, "/old2/c.py": 0}


def test_a_prefix_is_a_whole_folder_or_file(bot):
    kept = ["/h/app2/a", "/h/app-x", "/h/APP/a", "/h/app.py", "/h/aXp/a"]
    for path in ["/h/app", "/h/app/a", "/h/app/b/c", "/h/a_p/a", "/h/a%/a", *kept]:
        bot.seed(path)
    assert [bot.store.clean_by_prefix(p) for p in ("/h/app/", "/h/a_p", "/h/a%", "/")] == [
        3,
        1,
        1,
        10,
    ]
    assert bot.store.clean_by_prefix("/h/app", count_only=False) == 3
    assert set(bot.rows()) == {"/h/a_p/a", "/h/a%/a", *kept}


def test_clean_previews_and_its_last_line_undoes_it(full):
    before = whole(full)
    preview = full.say(f"/pathclean {full.home}/app")
    assert "4 rows under" in preview and len(paths_in(preview)) == 4
    assert whole(full) == before
    undo = full.say("/pathclean / --yes").splitlines()[-1]
    assert (full.rows(), full.sheet.read_text()) == ({}, "")
    assert (full.home / "app/edited.py").exists()
    assert full.say(undo).endswith("added 6, merged 0, skipped 0")
    assert whole(full) == before


def test_clean_dead_leaves_the_living_and_their_notes(full):
    full.say(f"/pathnote {full.home}/app/gone.py dead one")
    assert "Removed 1 row" in full.say("/pathclean / --dead --yes")
    assert len(full.rows()) == 5 and len(full.sheet.read_text().splitlines()) == 3
    assert "No such rows" in full.say("/pathclean / --dead --yes")


def test_the_trash_keeps_the_last_ten(bot):
    for n in range(12):
        bot.seed(f"/x/{n}")
        bot.say("/pathclean /x --yes")
    kept = [json.loads(file.read_text())["path"] for file in sorted((bot.data / "trash").iterdir())]
    assert kept == [f"/x/{n}" for n in range(2, 12)]


def conversation(*calls, workspace=None, **more):
    messages = [{"role": "user", "content": "hi"}, {"role": "_checkpoint"}]
    for tool, args, result in calls:
        function = {"name": tool, "arguments": args and json.dumps(args)}
        messages.append({"role": "assistant", "tool_calls": [{"id": "same", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": "same", "content": result})
    return Conversation(json.dumps(messages), 1_000, 2_000, workspace, **more)


def test_forget_leaves_no_trace_and_the_ban_outlasts_the_database(bot):
    secret, other = bot.file("zq绝密账/payroll.xlsx"), bot.file("zq绝密/other.md")
    folder = os.path.dirname(secret)
    bot.read(secret, other)
    bot.say(f"/pathnote {secret} payroll-note")
    bot.say(f"/pathnote {other} see {secret} too")
    bot.say(bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1])
    for n in range(300):
        bot.seed(f"{folder}/{n}.txt")
    with bot.sheet.open("a", encoding="utf-8") as sheet:
        sheet.write(f"Prose about {folder}.\n")
    bot.say("/pathsweep")
    bot.say("/pathexport copy.jsonl")
    assert "301 rows under" in bot.say(f"/pathforget {folder}")
    assert secret in bot.rows()

    reply = bot.say(f"/pathforget {folder} --yes")
    assert reply.splitlines()[-1] == str(bot.data / "exports/copy.jsonl")
    for trace in ("绝密账", "密账/", "payroll", "ｐａｙ"):
        assert set(bot.files_holding(trace)) <= {"copy.jsonl"}, trace
    assert bot.rows()[other].note == "see … too"
    assert bot.store.snapshot.exists()
    bot.store.verify()

    bot.store.file.unlink()
    bot.read(secret)
    bot.say("/pathimport copy.jsonl")
    bot.say(
        "/pathimport --history", conversations=lambda: [conversation((READ, {"path": secret}, ""))]
    )
    assert "banned" in bot.say(f"/pathnote {secret} again")
    assert list(bot.rows()) == [other]
    bot.say(f"/pathforget {folder} --undo")
    bot.read(secret)
    assert secret in bot.rows()


@pytest.mark.parametrize(
    ("prefix", "note", "left", "named"),
    [
        ("/h/app", "see /h/app2/a and /h/app.bak", None, False),
        ("/data/logs", "in /mnt/nas/data/logs/a.tar", None, False),
        ("/h/私", "见/h/私/a.py，每月更新", "见…，每月更新", False),
        ("/h/a.txt", "在/h/a.txt里", "在…里", False),
        ("~/私", "参见 ~/私/工资.xlsx", "参见 …", False),
        (r"C:\Users\me", "was c:/users/ME/x.txt", "was …", False),
        ("/h/私", "参见/h/私人/别.txt", None, True),
        ("/h/私", "参见/备份/h/私/a", None, True),
    ],
)
def test_forget_redacts_sure_mentions_and_names_the_sheet_if_unsure(bot, prefix, note, left, named):
    bot.say(f"/pathnote /other/a.md {note}")
    assert (str(bot.sheet) in bot.say(f"/pathforget {prefix} --yes")) == named
    assert bot.rows()["/other/a.md"].note == (left or note)


def test_forget_finds_a_copy_of_the_database_and_a_line_through_a_link(bot):
    bot.read(secret := bot.file("zqsecret/a.md"))
    os.symlink(bot.file("public.md"), link := bot.home / "zqsecret/link.md")
    bot.sheet.parent.mkdir()
    bot.sheet.write_text(f"- `{link}` kept\n")
    copy = shutil.copy(bot.store.file, bot.data / "pathcompass.db.bak")
    assert bot.say(f"/pathforget {os.path.dirname(secret)} --yes").endswith(f":\n{copy}")
    assert bot.files_holding("zqsecret") == [copy.name]


def test_the_undo_restores_rows_that_are_ignored_by_now(full):
    before = set(full.rows())
    full.restart(ignore_patterns=["app"])
    full.say(full.say("/pathclean / --yes").splitlines()[-1])
    assert set(full.rows()) == before


def test_a_clean_saves_a_hand_edit_that_no_query_could_take_in(bot):
    bot.read(path := bot.file("a.md"))
    bot.sheet.parent.mkdir()
    bot.sheet.write_text(f"- `{path}` by hand\n")
    with locked(bot.store.file) as holder:
        threading.Timer(0.8, holder.stdin.close).start()
        undo = bot.say(f"/pathclean {path} --yes").splitlines()[-1]
    bot.say(undo)
    assert bot.rows()[path].note == "by hand"


def test_a_clean_gives_its_undo_even_if_the_sheet_cannot_be_written(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} noted")
    bot.sheet.write_text("prose\n" * 200_000 + bot.sheet.read_text())
    bot.rows()
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limit[1]))
    try:
        reply = bot.say(f"/pathclean {path} --yes")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert "could not be updated" in reply and reply.splitlines()[-1].startswith("/pathimport")


def test_dead_rows_of_every_drive_are_cleaned_without_a_prefix(bot):
    bot.read(kept := bot.file("a.md"))
    for path in ("/x/gone", r"C:\x\gone"):
        bot.seed(path, alive=False)
    assert "Only paths used in this group" in bot.say("/pathclean --dead", ADMIN_IN_GROUP)
    assert "Removed 2 rows" in bot.say("/pathclean --dead --yes")
    assert list(bot.rows()) == [kept]


def test_being_on_a_list_is_no_new_use(bot):
    bot.seed(path := bot.file("old.md"), ago=30 * DAY)
    bot.read(bot.file("new.md"))
    before = list(bot.rows().values())
    bot.say(f"/pathimport {bot.file('list.txt', path)} --map ~/x=~/y")
    assert list(bot.rows().values()) == before


def test_a_damaged_ban_list_stops_filing_instead_of_lifting_the_bans(bot):
    bot.say(f"/pathforget {(secret := bot.file('secret.md'))} --yes")
    (bot.data / "bans.txt").write_text("oops")
    bot.begin(READ, {"path": secret})
    assert "ban list" in bot.say("/pathstatus")
    (bot.data / "bans.txt").unlink()
    assert bot.hits() == {secret: 1}


def test_history(bot):
    a, b, denied = bot.file("a.md"), bot.file("b.md"), bot.file("denied.md")
    stored = [
        conversation(
            (READ, {"path": denied}, "Error: Read access is restricted"),
            (READ, {"path": a}, "text"),
            (READ, None, "error: no arguments"),
            (SHELL, {"command": "grep x a.md b.md gone.md"}, "Command completed with exit code 1"),
            (READ, {"path": f"{bot.home}/gone.md"}, "text"),
            workspace=str(bot.home),
        ),
        conversation((READ, {"path": a}, [{"type": "text", "text": "ok"}])),
        conversation((READ, {"path": denied}, "text"), sandboxed=True),
        Conversation("[{broken", 0, 0, None),
    ]
    assert "--history" in bot.say("/pathsearch a")
    assert "--history" not in bot.say("/pathsearch a", MEMBER)
    done = []
    for counts in ("added 2, merged 0", "added 0, merged 2"):
        reply = bot.say("/pathimport --history", conversations=lambda: stored, progress=done.append)
        assert reply == f"[Compass] Read 4 conversations: {counts}, unreadable conversations 1"
        assert bot.hits() == {a: 3, b: 1}
    assert done == [1, 2, 3, 4] * 2
    assert bot.rows()[a][5:7] == (1_000, 2_000)
    assert bot.hits(MEMBER) == bot.hits(ADMIN_IN_GROUP) == {}
