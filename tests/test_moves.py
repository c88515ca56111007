import os
import sys
import time
from contextlib import contextmanager

import pytest

import shell
from astrpathcompass.capture import Call
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support.records import Hit, Place, Stat
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    PRIVATE,
    READ,
    SHELL,
    WINDOWS,
    WRITE,
    locked,
    not_under_wine,
    write_sheet,
)

NEEDS_ECHO = not_under_wine("the stand-in for PowerShell has no echo")
LOOP = 'cd p/p; for f in *.md; do mv "$f" "../../there/$f"; done'
UNTAKEN = "if false; then mv draft.md final.md; else rm draft.md; fi"
if WINDOWS:
    LOOP = "Get-ChildItem p/p | Move-Item -Destination there"
    UNTAKEN = "if ($false) { mv draft.md final.md } else { rm draft.md }"
    shell.SAME_AS |= {LOOP: "mv p/p/* there", UNTAKEN: "rm draft.md"}


def python(code):
    return f'{sys.executable} -c "import os, shutil; from pathlib import Path; {code}"'


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("command", "new", "hits"),
    [
        ("mv p/p/a.md b.md", "b.md", 3),
        ("mv p/p/a.md there", "there/a.md", 3),
        ("mv p/p/a.md b.md && false", "b.md", 3),
        ("mv p q", "q/p/a.md", 2),
        ("mv p there", "there/p/p/a.md", 2),
        ("mv p/p/a.md t && mv t b.md", "b.md", 3),
        ("mv p/p/a.md t.md && mv t.md there/", "there/t.md", 3),
        ("mv p/p/*.md there/", "there/a.md", 2),
        ("cd p && mv * ../there", "there/p/a.md", 2),
        (LOOP, "there/a.md", 2),
        (python("p = Path('p/p/a.md'); p.rename(p.with_name('b.md'))"), "p/p/b.md", 3),
        (python("p = Path('p/p/a.md'); p.rename(p.with_suffix('.txt'))"), "p/p/a.txt", 3),
        (
            python("[shutil.move(Path('p/p', f), 'there') for f in os.listdir('p/p')]"),
            "there/a.md",
            2,
        ),
    ],
)
def test_hits_and_notes_follow_a_move_but_visibility_does_not(bot, command, new, hits, late):
    old = bot.file("p/p/a.md")
    os.mkdir(bot.home / "there")
    bot.read(old, old, chat=GROUP, by_member=True)
    bot.say(f"/pathnote {old} the plan")
    bot.run(command, late=late, outcome=Outcome.UNSURE if "false" in command else Outcome.WORKED)
    rows = bot.rows()
    moved = rows[bot.path(new)]
    assert (moved.hit_count, moved.note, moved.alive, moved.changed) == (hits, "the plan", 1, 0)
    assert old not in rows
    assert bot.sheet.read_text("utf-8") == f"- `{bot.home / new}` the plan\n"
    assert bot.hits(MEMBER) == bot.hits(ADMIN_IN_GROUP) == {}


def test_a_move_that_did_not_happen_moves_nothing(bot):
    a, b = bot.file("a.md"), bot.file("b.md")
    bot.read(a, a)
    bot.call(SHELL, {"command": "mv a.md b.md"}, outcome=Outcome.UNSURE)
    assert bot.hits() == {a: 3, b: 1}


def test_a_sandbox_move_is_believed_if_the_call_worked(bot):
    bot.read("/workspace/a.py", sandboxed=True)
    bot.call(SHELL, {"command": "mv /workspace/a.py /workspace/b.py"}, sandboxed=True)
    assert bot.hits() == {"/workspace/b.py": 2}


def test_a_glob_carries_only_what_it_moved(bot):
    moved, stayed, removed = (bot.file(f"p/{name}") for name in ("a.md", "a.md-2/x", "b.md"))
    bot.read(moved, stayed, removed)
    os.unlink(removed)
    os.utime(bot.file("q/b.md"), (1, 1))  # another file of that name
    bot.run("mv p/*.md q")
    files = {row.path for row in bot.rows().values() if not row.is_dir}
    assert files == {bot.path("q/a.md"), stayed, removed} and bot.path("q") in bot.rows()


@pytest.mark.parametrize(("source", "new"), [("p/a.md", "q"), ("p", "q/a.md")])
def test_a_sweep_in_the_middle_of_the_call_does_not_strand_the_row(bot, source, new):
    bot.read(bot.file("p/a.md"))

    def does():
        os.rename(bot.home / source, bot.home / "q")
        bot.say("/pathsweep")

    bot.call(SHELL, {"command": f"mv {source} q && make"}, does)
    assert [row.path for row in bot.rows().values() if not row.alive] == []
    assert bot.path(new) in bot.rows()


def test_a_move_is_followed_from_behind_a_backlog(bot):
    bot.store.prepare()
    old, new = bot.file("a.md"), bot.path("b.md")
    with locked(bot.store.file):
        at = time.time()
        os.rename(old, new)
        for tool, args in ((READ, {"path": old}), (SHELL, {"command": "mv a.md b.md"})):
            ticket = bot.recorder.begin(Call.of(tool, args, at, chat=PRIVATE))
            bot.recorder.end(ticket, Outcome.WORKED)
    assert bot.recorder.flush(30)
    assert [(row.path, row.hit_count, row.alive) for row in bot.rows().values()] == [(new, 2, True)]


def test_a_row_that_may_not_follow_stays_with_its_note(bot):
    bot.say(f"/pathnote {(log := bot.file('p/x.log'))} noisy")
    bot.restart(ignore_patterns=["*.log"])
    bot.run("mv p q")
    assert (bot.rows()[log].note, bot.rows()[log].alive) == ("noisy", False)


def test_a_hand_written_line_follows_too(bot):
    bot.file("My Docs/a.md")
    write_sheet(bot, f"- {bot.home}/My Docs tax papers\n")
    bot.rows()
    bot.run("mv 'My Docs' Papers")
    assert bot.sheet.read_text("utf-8") == f"- `{bot.path('Papers')}` tax papers\n"


def test_moving_onto_a_noted_file_keeps_both_notes(bot):
    for name in "ab":
        bot.say(f"/pathnote {bot.file(f'{name}.md')} about {name}")
    bot.run("mv a.md b.md")
    assert bot.sheet.read_text("utf-8") == f"- `{bot.path('b.md')}` about a; about b\n"


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize("command", [UNTAKEN, "rm draft.md; mv draft.md final.md; ls"])
def test_a_move_needs_evidence_on_disk(bot, command, late):
    draft, final = bot.file("draft.md"), bot.file("final.md")
    os.utime(final, (1, 1))
    bot.say(f"/pathnote {draft} the draft")
    bot.run(command, late=late)
    assert (bot.rows()[draft].note, bot.rows()[final].note) == ("the draft", "")


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    "command", ["cat {0} > {0}.tmp && mv {0}.tmp {0}", "cp {0} {0}.t; rm {0}.t"]
)
def test_a_file_that_came_and_went_leaves_no_row(bot, command, late):
    path = bot.file("a.md")
    for _ in range(4):
        bot.run(command.format(path), late=late)
    assert bot.hits() == {path: 4}


@pytest.mark.parametrize("late", [False, True])
@not_under_wine("Wine's os.symlink makes no link")
def test_a_link_left_in_place_of_a_moved_folder(bot, late):
    bot.say(f"/pathnote {bot.file('data/a.md')} noted")
    (bot.home / "big").mkdir()
    bot.run("mv data big/data && ln -s big/data data", late=late)
    files = {row.path: row.note for row in bot.rows().values() if not row.is_dir}
    assert files == {bot.path("big/data/a.md"): "noted"}


def test_a_note_comes_back_from_a_backup_that_is_removed(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} noted")
    for command in ("mv a.md a.bak", "cp a.bak a.md", "rm a.bak"):
        bot.run(command)
        bot.restart()
    assert [(row.path, row.note, row.alive) for row in bot.rows().values()] == [(path, "noted", 1)]


def test_a_search_by_another_process_in_the_middle_of_a_move_leaves_no_ghost(bot, monkeypatch):
    bot.say(f"/pathnote {bot.file('a.md')} noted")
    writing = bot.store.writing

    @contextmanager
    def then_search(*args):
        with writing(*args) as writer:
            yield writer
        bot.script("search", "md")

    monkeypatch.setattr(bot.store, "writing", then_search)
    bot.run("mv a.md b.md")
    assert {row.path: row.note for row in bot.rows().values()} == {bot.path("b.md"): "noted"}


@pytest.mark.portable
def test_a_glob_is_followed_from_a_folder_of_any_size(bot):
    listing = "\n".join(bot.file(f"p/{n}.txt") for n in range(2_100))
    bot.say(f"/pathimport {bot.file('list.txt', listing)}")
    bot.say(f"/pathnote {bot.file('p/z.md')} noted")
    (bot.home / "q").mkdir()
    bot.run("mv p/*.md q/")
    assert bot.rows()[bot.path("q/z.md")].note == "noted"


def test_where_a_file_came_from_is_private_and_can_be_forgotten(bot):
    bot.read(bot.file("zqsecret/a.md"))
    bot.run("mv zqsecret/a.md b.md")
    bot.read(new := bot.path("b.md"), chat=GROUP, by_member=True)
    assert bot.rows(MEMBER)[new].moved_from == ""
    bot.say(bot.say(f"/pathclean {new} --yes").splitlines()[-1])
    assert bot.rows()[new].moved_from == bot.path("zqsecret/a.md")
    bot.say(f"/pathforget {bot.home}/zqsecret --yes")
    assert bot.files_holding("zqsecret") == [] and new in bot.rows()


@pytest.mark.parametrize(
    ("tool", "command", "is_known", "did"),
    [
        (WRITE, "", False, {"written"}),
        (WRITE, "", True, {"read", "written"}),
        pytest.param(SHELL, "echo more >> a.md", True, {"read", "written"}, marks=NEEDS_ECHO),
        (SHELL, "cat a.md", True, {"read"}),
        (READ, "", True, {"read"}),
    ],
)
def test_a_file_that_the_next_call_moves_was_not_removed(bot, tool, command, is_known, did):
    """The worker looks at the first call's file only after the second call has moved it."""
    if is_known:
        bot.read(bot.file("a.md"))
    time.sleep(0.05)
    ticket = bot.begin(tool, {"command": command} if command else {"path": bot.path("a.md")})
    if command:
        shell.run(command, bot.home)
    elif tool == WRITE:
        bot.file("a.md", "new")
    time.sleep(0.05)
    move = Call.of(SHELL, {"command": "mv a.md b.md"}, time.time(), chat=PRIVATE)
    os.rename(bot.path("a.md"), bot.path("b.md"))
    bot.recorder.end(ticket, Outcome.WORKED)
    bot.recorder.end(bot.recorder.begin(move), Outcome.WORKED)
    assert bot.recorder.flush(30)
    [row] = bot.rows().values()
    assert (row.path, row.alive, bool(row.last_write)) == (bot.path("b.md"), True, "written" in did)
    assert {event.action for event in row.journal} == {*did, "moved"}


def test_a_call_that_may_move_files_waits_only_for_earlier_ones(bot):
    bot.read(path := bot.file("a.md"))
    with locked(bot.store.file):
        assert not bot.recorder.must_look_first(bot.begin(SHELL, {"command": "cat a.md"}))
        assert not bot.recorder.must_look_first(bot.begin(READ, {"path": path}))
        assert bot.recorder.must_look_first(bot.begin(SHELL, {"command": "mv a.md b.md"}))


@NEEDS_ECHO
def test_an_old_removal_stands_when_the_name_is_used_again_and_moved(bot):
    with bot.store.writing() as writer:
        gone = Hit(Place(bot.path("a.md")), time.time() - 2 * DAY, Stat(False), action="removed")
        writer.hit(gone)
    bot.run("echo two > a.md; mv a.md b.md")
    assert "removed" in {event.action for row in bot.rows().values() for event in row.journal}
