"""Export, import and history: rows on their way out and in."""

import gzip
import io
import json
import os
import random
import time
import zipfile

import pytest

import project
from astrpathcompass.formats import export_lines
from astrpathcompass.frontends import arguments
from astrpathcompass.operations.pathimport_history import Conversation
from astrpathcompass.support import limits
from astrpathcompass.support.records import Hit, Place, Stat
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    READ,
    SHELL,
    Bot,
    conversation,
    json_lines,
    sql,
    symlink,
    whole,
)


def import_bytes(bot, content, options=""):
    (bot.root / "in.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    return bot.say(f"/pathimport {bot.root}/in.txt {options}")


def test_an_export_line(full):
    assert "Exported 4 rows" in full.say(f"/pathexport sub/app.jsonl {full.home}/app")
    line = json_lines((full.data / "exports/sub/app.jsonl").read_text("utf-8"))[0]
    row = full.rows()[line["path"]]
    assert line["first_hit"].endswith("+00:00") and line["last_hit"] >= line["first_hit"]
    assert line == line | {
        "path": full.path("app/报告 1.md"),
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
    assert "added 6, merged 0, skipped 0" in other.say(f"/pathimport {tmp_path}/all.jsonl")
    assert whole(other) == whole(full)
    assert "added 0, merged 6, skipped 0" in other.say(f"/pathimport {tmp_path}/all.jsonl")
    assert whole(other) == whole(full)
    other.compass.close()


def test_an_export_replaces_only_with_force_and_never_our_own_data(full):
    mine = full.file("mine.txt", "precious")
    assert "add --force" in full.say(f"/pathexport {mine}")
    assert (full.home / "mine.txt").read_text("utf-8") == "precious"
    assert "Exported 6" in full.say(f"/pathexport {mine} --force")
    symlink(full.store.file, full.home / "link")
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
    options = "--encoding gbk" if encoding == "gbk" else ""
    reply = import_bytes(bot, newline.join(lines).encode(encoding), options)
    assert reply.splitlines()[0].endswith("added 3, merged 0, skipped 0")
    assert {path: row.alive for path, row in bot.rows().items()} == {a: 1, b: 1, "/x/gone.md": 0}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("报告", "gbk"), ("cafés", "cp1252"), ("報告計畫書", "big5"), ("レポート", "shift_jis")],
)
def test_another_encoding_is_refused_whole_until_it_is_named(bot, name, encoding):
    """In GBK, the first line is valid UTF-8 too, and would be misread."""
    paths = ["/x/目录.md" if encoding == "gbk" else "/x/ok.md", f"/x/{name}.md"]
    content = "\n".join(paths).encode(encoding)
    reply = import_bytes(bot, content)
    assert "Line 2 is not UTF-8, so nothing was imported" in reply and "--encoding" in reply
    assert bot.rows() == {} and (bot.root / "in.txt").read_bytes() == content
    import_bytes(bot, content, f"--encoding {encoding}")
    assert sorted(bot.rows()) == sorted(paths)


@pytest.mark.parametrize("name", ["café.md", "отчёт.md", "報告.md", "«план».md", "Ŀ¼.md"])
def test_utf8_is_read_as_it_is(bot, name):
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
        "/x/" + "n" * limits.IMPORT_LINE_CHARS,
        "/x/.git/HEAD",
        '{"note": "x"}',
        "/x/a\tb",
    ]
    assert import_bytes(bot, "\n".join(lines)).splitlines()[:-1] == [
        "[Compass] Import done: added 1, merged 0, skipped 7",
        "line 1: not an absolute path.",
        "line 2: not a whole JSON object on one line.",
        "line 3: its hit_count cannot be read.",
        "line 5: the line is too long.",
        "line 6: such paths are never indexed (caches, devices, one-level paths).",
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


def test_being_on_a_list_is_no_new_use(bot):
    bot.seed(path := bot.file("old.md"), ago=30 * DAY)
    bot.read(bot.file("new.md"))
    before = list(bot.rows().values())
    bot.say(f"/pathimport {bot.file('list.txt', path)} --map ~/x=~/y")
    assert list(bot.rows().values()) == before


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


def test_history_does_not_take_a_hello_for_a_use_of_earlier_files(bot):
    known, new = bot.file("known.md"), bot.file("new.md")
    bot.seed(known, ago=30 * DAY)
    before = bot.rows()[known]
    stored = conversation((READ, {"path": known}, ""), (READ, {"path": new}, ""))
    messages = [*json.loads(stored.messages), {"role": "user", "content": "hello"}]
    stored = stored._replace(messages=json.dumps(messages), updated=time.time())
    bot.say("/pathimport --history", conversations=lambda: [stored])
    assert (bot.rows()[known], bot.rows()[new].last_hit) == (before, stored.started)


def test_bytes_that_are_valid_in_two_encodings_are_exposed_and_settled_by_the_option(bot):
    path = bot.file("系统/a.md")
    missing = import_bytes(bot, path.encode("gbk")).splitlines()[-1]
    assert missing.startswith("1 path not on this disk") and "ϵͳ" in missing
    assert "--encoding" in missing and "--map" in missing
    assert import_bytes(bot, path.encode("gbk"), "--encoding GBK").endswith("skipped 0")
    assert bot.rows()[path].alive


@pytest.mark.parametrize(
    ("content", "encoding", "reply"),
    [
        ("/x/報告.md\r\n".encode("big5"), "big5", "the first is /x/報告.md"),
        ("/x/a.md".encode("utf-8-sig"), "utf-8", "the first is /x/a.md"),
        ("/x/報告.md".encode("big5"), "utf-8", "line 1: not in the given --encoding"),
        (b"/x/" + b"n" * 3_000_000 + b"\n/x/a", "ascii", "added 1, merged 0, skipped 1"),
        ("/x/报告.md".encode("utf-8-sig"), "gbk", "the first is /x/报告.md"),
        ("/x/报告.md".encode("utf-16"), "gbk", "the first is /x/报告.md"),
        (b"/x/a.md ", "utf-16", "cannot be read as utf-16"),
        (b"/x/a.md", "nope", "cannot be read as nope"),
        (b"/x/a.md", "hex", "cannot be read as hex"),
    ],
    ids=range(9),
)
def test_an_encoding_that_is_given(bot, content, encoding, reply):
    assert reply in import_bytes(bot, content, f"--encoding {encoding}")


def test_an_import_in_a_group_counts_missing_paths_but_names_none(bot):
    listed = bot.file("list.txt", bot.path("private/plan.md"))
    reply = bot.say(f"/pathimport {listed}", ADMIN_IN_GROUP)
    assert "1 path not on this disk" in reply and "plan.md" not in reply


def test_an_undo_reports_only_the_paths_that_have_gone_since_the_clean(bot):
    bot.read(gone := bot.file("gone.md"), bot.path("never.md"))
    undo = bot.say("/pathclean / --yes").splitlines()[-1]
    os.unlink(gone)
    assert f"1 path not on this disk, kept as ✗; the first is {gone}." in bot.say(undo)


def test_a_bare_path_reads_as_a_row_with_no_other_field():
    assert export_lines.from_path("/w/a.md") == export_lines.from_fields({"path": "/w/a.md"}, 1.7e9)


def there_and_back(bot, way):
    bot.say("/pathexport all.jsonl")
    undo = bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1]
    assert bot.rows() == {}
    return bot.say(undo if way == "undo" else "/pathimport all.jsonl")


@pytest.mark.parametrize("way", ["undo", "export"])
def test_a_file_used_every_quarter_of_an_hour_for_months_is_read_back(bot, way):
    path, now = bot.file("status.json"), time.time()
    with bot.store.writing() as writer:
        for n in range(80 * 96):
            for action in ("read", "written"):
                writer.hit(Hit(Place(path), now - 900 * n, Stat(True), GROUP, action=action))
    bot.say(f"/pathnote {path} the bot's state")
    bot.say("/pathsweep")
    bot.read(path)
    before = whole(bot)
    assert there_and_back(bot, way).endswith("added 1, merged 0, skipped 0")
    assert whole(bot) == before


def test_a_line_has_room_for_the_whole_journal(bot):
    bot.seed(path := "/x/a.md", chat=f"wecom_ai_bot:GroupMessage:{'9' * 300}")
    row = bot.rows()[path]
    line = export_lines.to_line(row._replace(journal=row.journal * limits.JOURNAL_ENTRIES))
    assert len(line) < limits.IMPORT_LINE_CHARS


@pytest.mark.parametrize("way", ["undo", "export"])
@pytest.mark.parametrize("name", ["Ŀ¼/a.md", "\ufffd\ufffd.md", "отчёт.md", "报告.md"])
def test_a_name_that_is_garbled_on_disk_is_read_back_as_it_is(bot, way, name):
    bot.read(bot.file(name))
    before = whole(bot)
    there_and_back(bot, way)
    assert whole(bot) == before


def zipped(method):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        archive.writestr("list.txt", "/x/a.md\n/x/b.md\n/x/c.md\n")
    return content.getvalue()


NOT_TEXT = {
    "png": (project.ROOT / "docs/console.png").read_bytes(),
    "photo": b"\xff\xd8\xff\xe1\x23\xfeExif\0\0MM\0*" + random.Random(1).randbytes(4_000_000),
    "zip": zipped(zipfile.ZIP_DEFLATED),
    "stored zip": zipped(zipfile.ZIP_STORED),
    "gzip": gzip.compress(b"/x/a.md\n"),
    "pdf": b"%PDF-1.4\n1 0 obj\n<<\n/Type /Catalog\n/Pages 2 0 R\n>>\nendobj\n",
    "database": (project.ROOT / "tests/fixtures/format-2.db").read_bytes(),
}


@pytest.mark.parametrize("kind", NOT_TEXT)
@pytest.mark.parametrize("options", ["", "--encoding gbk"])
def test_a_file_that_is_no_text_is_refused_with_that_one_cause(bot, kind, options):
    [reply] = import_bytes(bot, NOT_TEXT[kind], options).splitlines()
    assert "not a text file" in reply and "UTF-8" not in reply
    assert bot.rows() == {}


def test_an_import_of_nothing_is_not_done(bot):
    assert import_bytes(bot, "name,size\na.md,1\n").startswith("[Compass] Nothing was imported")
    (bot.root / "in.txt").write_bytes(NOT_TEXT["png"])
    assert bot.script("import", bot.root / "in.txt").returncode == 1


def test_an_export_that_a_crash_has_padded_with_zeros_gives_its_rows(bot):
    assert "added 1, merged 0, skipped 1" in import_bytes(bot, b'{"path": "/x/a"}\n' + bytes(999))


def test_an_import_again_with_map_merges_the_rows_that_the_first_has_left(bot):
    a, b, gone = bot.file("old/a.md"), bot.file("old/b.md"), bot.path("old/gone.md")
    bot.read(a, a, b, chat=GROUP, by_member=True)
    bot.read(gone)
    for path in (a, b):
        bot.say(f"/pathnote {path} as exported")
    bot.say("/pathexport all.jsonl")
    bot.say("/pathclean ~ --yes")
    os.rename(bot.home / "old", bot.home / "new")
    assert "--map" in bot.say("/pathimport all.jsonl")
    bot.say(f"/pathnote {b} edited since")
    for _ in range(2):
        assert "added 0, merged 3" in bot.say("/pathimport all.jsonl --map ~/old=~/new")
        assert {path: (r.hit_count, r.alive, r.note) for path, r in bot.rows().items()} == {
            bot.path("new/a.md"): (2, True, "as exported"),
            bot.path("new/b.md"): (1, True, "edited since"),
            bot.path("new/gone.md"): (1, False, ""),
        }
        assert len(bot.sheet.read_text("utf-8").splitlines()) == 2
    assert bot.hits(MEMBER) == {bot.path("new/a.md"): 2, bot.path("new/b.md"): 1}
    assert sql(bot.store.file, "SELECT sum(times) FROM journal") == [(3,)]
    bot.store.verify()


def test_a_slip_in_map_carries_no_row_or_note_off(bot):
    bot.say(f"/pathnote {(old := bot.path('old/a.md'))} mine")
    new = bot.file("new/a.md")
    import_bytes(bot, old, "--map ~/old=~/typo")
    assert bot.rows()[old].note == "mine"
    import_bytes(bot, old, "--map ~/old=~/new")
    assert bot.rows()[new].note == "mine" and old not in bot.rows()


def test_map_leaves_the_row_of_a_file_that_is_still_there(bot):
    bot.read(old := bot.file("old/a.md"))
    new = bot.file("new/a.md")
    import_bytes(bot, old, "--map ~/old=~/new")
    assert set(bot.rows()) == {old, new}


@pytest.mark.parametrize(
    ("old", "new", "typed"),
    [
        *(
            ("old", "new", typed)
            for typed in ("{} = {}", "{}= {}", "{} ={}", "{}\u3000＝\u3000{}", '"{}"="{}"')
        ),
        *(
            ("my old", "a=b  c", typed)
            for typed in (
                '"{}"="{}"',
                '"{}" = "{}"',
                '"{}={}"',
                '"{} = {}"',
                "'{}'='{}'",
                "“{}”=“{}”",
                "「{}」＝「{}」",
            )
        ),
        ("my old", "new", '"{}"={}'),
        ("old", "my new", '{}="{}"'),
    ],
)
def test_map_as_people_type_it(bot, old, new, typed):
    path, other = bot.file(f"{new}/a.md"), bot.file("other/b.md")
    pair = typed.format(f"/{old}", bot.path(new))
    import_bytes(bot, f"/{old}/a.md\n/x y/b.md", f'--map {pair} --map "/x y"="~/other"')
    assert set(bot.rows()) == {path, other}
    assert arguments.mappings([pair]) == [(f"/{old}", bot.path(new))]  # a line on the page


def test_map_as_a_shell_splits_it(bot):
    path, listing = bot.file("new/a.md"), bot.file("list.txt", "/old/a.md")
    bot.script("import", "--map", "/old", "=", bot.path("new"), listing)
    assert list(bot.rows()) == [path]


def test_an_export_says_that_bans_are_not_in_it(bot):
    assert "Bans are not in an export" in bot.say("/pathexport a.jsonl")
    assert len(bot.script("export", "b.jsonl").stdout.splitlines()) == 1
    bot.say("/pathforget ~/私人 --yes")
    assert "Bans are not in an export" in bot.script("export", "c.jsonl").stdout
