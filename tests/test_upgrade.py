import json
import os
import shutil
from pathlib import Path

import pytest

import legacy_db
from astrpathcompass import db
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.store import metadata, migrations, search_index
from helpers import (
    GROUP,
    MEMBER,
    as_far_as,
    json_lines,
    not_under_wine,
    paths_in,
    sql,
    symlink,
    turn,
    write_sheet,
)

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize("later_columns", [False, True])
def test_the_original_plugins_database(bot, later_columns):
    path = bot.file("报告.md")
    symlink(path, bot.home / "link.md")
    command, body = "/opt/tool --all | grep x", "/* hunter2\n */"
    rows = [(path, 5, "first"), (f"{bot.home}/link.md", 2, "second"), ("/gone/dir/", 3, "")]
    rows += [("/gone/dir", 1, None), (command, 4, ""), (body, 9, ""), ("/tmp", 6, "")]
    legacy_db.create(bot.store.file, rows, later_columns)
    sql(bot.store.file, "UPDATE records SET last_hit = 'yesterday' WHERE hit_count = 4")

    start_up(bot.compass)
    found = bot.rows()
    assert bot.hits() == {path: 7, "/gone/dir": 4, command: 4, os.path.realpath("/tmp"): 6}
    assert found[path][3:9] == ("devkit", 7, 1767225600, 1767312000, True, False)
    assert set(found[path].note.split("; ")) == {"first", "second"}
    assert f"`{path}`" in bot.sheet.read_text("utf-8")
    assert paths_in(bot.say("/pathsearch 报告")) == [path] and bot.hits(MEMBER) == {}
    [copy] = bot.data.glob("before-upgrade-*.db")
    assert len(sql(copy, "SELECT * FROM records")) == len(rows)
    assert bot.files_holding("hunter2") == [copy.name]
    assert str(copy) in (status := bot.say("/pathstatus")) and "file bodies" in status

    bot.restart()
    start_up(bot.compass)
    assert bot.rows() == found and list(bot.data.glob("before-upgrade-*")) == [copy]
    bot.store.verify()
    copy.unlink()
    assert "⚠" not in bot.say("/pathstatus")


def test_an_old_row_that_is_no_path_can_be_cleaned_restored_and_forgotten(bot):
    legacy_db.create(bot.store.file, [(command := "curl -H token:SEKRET x", 2, "")])
    bot.say(bot.say(f'/pathclean "{command}" --yes').splitlines()[-1])
    assert bot.hits() == {command: 2}
    assert "Erased 1 row" in bot.say(f'/pathforget "{command}" --yes')
    assert [name[:14] for name in bot.files_holding("SEKRET")] == ["before-upgrade"]


def test_the_original_plugins_rows_obey_the_bans(bot):
    shutil.copy(FIXTURES / "bans.txt", bot.data)
    legacy_db.create(bot.store.file, [("/home/bot/secret/a.md", 1, ""), ("/x/a.md", 2, "")])
    assert bot.hits() == {"/x/a.md": 2}


def test_the_script_upgrades_too(bot):
    legacy_db.create(bot.store.file, [(f"/x/{n}.py", n + 1, "") for n in range(3)])
    assert paths_in(bot.script("search", "py").stdout) == ["/x/2.py", "/x/1.py", "/x/0.py"]


def test_every_format_has_a_fixture():
    assert {file.name for file in FIXTURES.glob("*.db")} == {
        f"format-{n}.db" for n in range(1, metadata.VERSION + 1)
    }


@pytest.mark.parametrize("version", range(1, metadata.VERSION + 1))
def test_every_released_format_opens_whole(bot, version):
    """Never regenerate these files: they stand for what is on users' disks."""
    shutil.copy(FIXTURES / f"format-{version}.db", bot.store.file)
    shutil.copy(FIXTURES / "bans.txt", bot.data)
    bot.sheet.parent.mkdir()
    shutil.copy(FIXTURES / "paths.md", bot.sheet)
    bot.restart(sweep_enabled=False)
    bot.say("/pathexport now.jsonl")
    expected = json_lines((FIXTURES / f"format-{version}.jsonl").read_text("utf-8"))
    found = json_lines((bot.data / "exports/now.jsonl").read_text("utf-8"))
    assert as_far_as(expected, found) == expected
    assert paths_in(bot.say("/pathsearch 报告")) == ["/home/bot/文档/报告.md"]
    for asked in ("体检总结", "nurse", "三月的体检"):  # stored fingerprints cannot be made again
        assert bool(paths_in(bot.say(f"/pathsearch {asked}"))) == (version >= 3)
    turn(bot, "这是房租收据", "received /home/bot/app/main.py")
    assert paths_in(bot.say("/pathsearch 收据")) == ["/home/bot/app/main.py"]
    assert "banned" in bot.say(f"/pathimport {bot.file('list.txt', '/home/bot/secret/a.md')}")
    bot.say("/pathclean /home/bot/app --yes")
    bot.store.verify()


def test_notes_that_format_1_had_yet_to_save_reach_the_cheat_sheet(bot):
    shutil.copy(FIXTURES / "format-1.db", bot.store.file)
    unsaved = json.dumps({(path := "/home/bot/app/main.py"): "入口"})
    sql(bot.store.file, "INSERT OR REPLACE INTO state VALUES ('unsaved_notes', ?)", unsaved)
    start_up(bot.compass)
    assert f"- `{path}` 入口" in bot.sheet.read_text("utf-8")
    assert bot.rows()[path].note == "入口" and bot.store.state("unsaved_notes") is None


def test_what_a_group_had_seen_in_format_2(bot):
    """None goes at once, since that format credited a group with other people's files."""
    shutil.copy(FIXTURES / "format-2.db", bot.store.file)
    [(scope,)] = sql(bot.store.file, "SELECT id FROM scopes WHERE chat = ? AND NOT members", GROUP)
    touched = "SELECT path_id, last_hit FROM touches WHERE scope = ? ORDER BY path_id"
    (id_, used), *_ = sql(bot.store.file, touched, scope)
    cases = {
        "hit_count = 1, mtime = {0} + 9": True,  # no other chat has used it
        "hit_count = 5, mtime = {0} - 9": True,
        "hit_count = 5, mtime = {0} + 9": False,
        "hit_count = 5, mtime = {0} - 9, moved_from = '/home/bot/mine.md'": False,
    }
    for change, is_seen in cases.items():
        shutil.copy(FIXTURES / "format-2.db", bot.store.file)
        sql(bot.store.file, f"UPDATE paths SET {change.format(used)} WHERE id = ?", id_)
        seen = bot.store.sightings(GROUP, [id_])[id_]
        assert (seen is not None, bool(seen and seen.is_own)) == (is_seen, False), change


def with_own_files(bot, version, sheet, words=b""):
    shutil.copy(FIXTURES / f"format-{version}.db", bot.store.file)
    write_sheet(bot, sheet)
    bot.store.own_words.write_bytes(words)
    bot.restart(sweep_enabled=False)


@pytest.mark.parametrize("version", [1, 2])
def test_the_upgrade_converts_gbk_files_once_and_keeps_copies(bot, version):
    sheet, words = "# 我的\r\n- `/x/a.md` 目录\r\n- `/x/私人/b.md` 报销单", "小蓝 报销单\r\n"
    with_own_files(bot, version, sheet.encode("gbk"), words.encode("gbk"))
    assert paths_in(bot.say("/pathsearch 小蓝")) == ["/x/私人/b.md"]
    assert bot.rows()["/x/a.md"].note == "目录"
    for file, text in ((bot.sheet, sheet), (bot.store.own_words, words)):
        copy = Path(f"{file}.before-upgrade")
        assert (file.read_bytes(), copy.read_bytes()) == (text.encode(), text.encode("gbk"))
        assert f"kept the original as {copy}" in bot.say("/pathstatus")
    write_sheet(bot, sheet.encode("gbk"))
    bot.restart()
    start_up(bot.compass)
    assert "is not UTF-8" in bot.say("/pathstatus")


@not_under_wine("the made-up path has no drive")
def test_a_forget_names_the_copy_of_a_converted_sheet(bot):
    with_own_files(bot, 2, "- `/x/私人/b.md` 报销单\n".encode("gbk"))
    assert f"{bot.sheet}.before-upgrade" in bot.say("/pathforget /x/私人 --yes").splitlines()
    assert "私人" not in bot.sheet.read_text("utf-8")


@pytest.mark.parametrize(
    ("lines", "pinned"),
    [
        ([("报告 café", "utf-8"), ("café", "utf-8"), ("报销单", "gbk")], ""),  # appended to by cmd
        ([("目录", "gbk")], "目录"),  # valid UTF-8 too
    ],
)
def test_the_upgrade_reads_each_line_as_the_release_did(bot, lines, pinned):
    encoded = (f"- `/x/{n}.md` {note}\n".encode(how) for n, (note, how) in enumerate(lines))
    with_own_files(bot, 2, b"".join(encoded))
    sql(bot.store.file, "UPDATE paths SET note = ? WHERE pinned", pinned)
    rows = bot.rows()
    assert [rows[f"/x/{n}.md"].note for n in range(len(lines))] == [note for note, _ in lines]


@pytest.mark.parametrize(
    ("note", "encoding"),
    [
        ("报告", "utf-8"),
        ("报告", "utf-8-sig"),
        ("报告", "utf-16"),
        ("отчёт café", "utf-8"),
        ("報告計畫書", "big5"),
        ("cafés", "cp1252"),
    ],
)
def test_the_upgrade_leaves_a_sheet_in_any_other_encoding_as_it_is(bot, note, encoding):
    with_own_files(bot, 2, content := f"- `/x/a.md` {note}\n".encode(encoding))
    assert ("is not UTF-8" in bot.say("/pathstatus")) != encoding.startswith("utf")
    assert bot.sheet.read_bytes() == content
    assert sorted(os.listdir(bot.sheet.parent)) == ["paths.md", "words.txt"]


def test_a_later_step_runs_once_after_a_copy_is_kept(bot, monkeypatch):
    def an_example(db):
        migrations.run_script(
            db,
            """
            ALTER TABLE paths ADD COLUMN example;
            CREATE TRIGGER counted AFTER UPDATE OF example ON paths BEGIN
                INSERT INTO state VALUES ('example', '"a; b"');
            END;
            """,
        )
        for id_, path in db.execute("SELECT id, path FROM paths").fetchall():
            db.execute("UPDATE paths SET example = ? WHERE id = ?", (os.path.basename(path), id_))

    bot.read(path := bot.file("a.md"))
    monkeypatch.setattr(metadata, "MIGRATIONS", (*metadata.MIGRATIONS, an_example))
    monkeypatch.setattr(metadata, "VERSION", metadata.VERSION + 1)
    assert bot.hits() == bot.hits() == {path: 1}
    assert sql(bot.store.file, "SELECT name FROM migrations")[-1] == ("an_example",)
    assert sql(bot.store.file, "SELECT example FROM paths") == [("a.md",)]
    assert bot.store.state("example") == "a; b"
    [copy] = bot.data.glob("before-upgrade-*.db")
    assert str(copy) in (status := bot.say("/pathstatus")) and "file bodies" not in status


def test_an_index_of_another_version_is_rebuilt_in_steps(bot, monkeypatch):
    bot.restart(sweep_enabled=False)
    for n in range(5):
        bot.seed(f"/x/report{n}.md")
    monkeypatch.setattr(search_index, "VERSION", search_index.VERSION + 1)
    monkeypatch.setattr(db, "_INDEX_STEP", 2)
    assert "still being built" in bot.say("/pathstatus")
    bot.seed("/x/report0.md")
    assert bot.store.state("indexed_upto") == 2
    assert len(paths_in(bot.say("/pathsearch report"))) == 5
    start_up(bot.compass)
    assert (bot.store.state("indexed_upto"), bot.store.state("index_version")) == (
        5,
        search_index.VERSION,
    )
    bot.store.verify()


def test_a_format_1_export_and_trash_import_whole(bot):
    """The trash of that release has the lines of its export."""
    old = json_lines((FIXTURES / "format-1.jsonl").read_text("utf-8"))
    (bot.data / "trash").mkdir()
    shutil.copy(
        FIXTURES / "format-1.jsonl", trash := bot.data / "trash/clean-20260921-000000-001.jsonl"
    )
    done, missing = bot.say(f"/pathimport {trash}").splitlines()
    assert done.endswith(f"added {len(old)}, merged 0, skipped 0")
    assert "not on this disk" in missing  # they were there when they were cleaned
    bot.say("/pathexport now.jsonl")
    found = as_far_as(old, json_lines((bot.data / "exports/now.jsonl").read_text("utf-8")))
    assert found == [{**row, "alive": row["alive"] and False} for row in old]  # not on this disk
