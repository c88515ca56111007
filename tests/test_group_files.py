"""Which files a group gets at once, which on a pick, and which only with --all."""

import json
import os
import shutil
import time
from functools import partial

import pytest

from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support.file_times import TICK
from helpers import (
    ADMIN_IN_GROUP,
    GROUP,
    MEMBER,
    PRIVATE,
    READ,
    SEND,
    SHELL,
    WRITE,
    Bot,
    FileSender,
    json_lines,
    listed,
    locked,
    not_under_wine,
    shell_call,
    symlink,
    written,
)

OTHER = ADMIN_IN_GROUP._replace(chat="qq:GroupMessage:7")
EDIT, PYTHON = "astrbot_file_edit_tool", "astrbot_execute_python"
AT_ONCE, ON_A_PICK, WITH_ALL, NEVER = "at once", "on a pick", "with --all", "never"
posix = not_under_wine("These are POSIX commands")
keeps_birth = not_under_wine("Wine gives a file's mtime as its time of creation")


def steps(bot, words, viewer=ADMIN_IN_GROUP):
    """What it takes for the file to arrive."""
    file_sender = FileSender()
    for step, typed in ((AT_ONCE, words), (ON_A_PICK, "1"), (WITH_ALL, "1 --all")):
        if "Nothing found" in bot.say(f"/pathget {typed}", viewer, file_sender=file_sender):
            break  # what it offers instead is another file
        if file_sender.sent:
            return step
    return NEVER


def write(bot, name, text="ours", chat=GROUP):
    bot.call(WRITE, {"path": name, "content": text}, lambda: bot.file(name, text), chat=chat)
    time.sleep(2 * TICK)
    return bot.path(name)


def saves(bot, name, printed=""):
    def does():
        bot.file(name)
        return printed

    return does


@pytest.fixture
def documents(bot):
    """A folder outside the workspace."""
    bot.file(bot.root / "Documents/in.csv")
    return bot.root / "Documents"


@pytest.mark.parametrize(
    ("tool", "text", "printed"),
    [
        (SHELL, "python plot.py -o {}", ""),
        (SHELL, "python plot.py {}", ""),
        (SHELL, "python plot.py", "Saved {}"),
        (PYTHON, "plt.savefig(r'{}')", ""),
    ],
)
@pytest.mark.parametrize("folder", ["home", "Documents"])
def test_a_groups_own_chart_takes_one_step(bot, documents, folder, tool, text, printed):
    path = str(bot.root / folder / "chart.png")
    args = dict.fromkeys(("command", "code"), text.format(path))
    bot.call(tool, args, saves(bot, path, printed.format(path)), chat=GROUP)
    assert steps(bot, "chart") == steps(bot, "chart") == AT_ONCE
    assert steps(bot, "chart", OTHER) == NEVER


@pytest.mark.parametrize("was_anothers", [False, True])
def test_so_does_one_that_the_agents_script_names(bot, was_anothers):
    if was_anothers:
        write(bot, "chart.png", "theirs", PRIVATE)
    write(bot, "plot.py", "plt.savefig('chart.png')")
    shell_call(bot, "python plot.py", saves(bot, "chart.png"), chat=GROUP)
    assert steps(bot, "chart") == AT_ONCE


def test_so_does_one_that_was_named_while_outputs_are_not_looked_for(bot):
    bot.restart(capture_outputs=False)
    shell_call(bot, "make > chart.txt", saves(bot, "chart.txt"), chat=GROUP)
    assert steps(bot, "chart") == AT_ONCE


def test_what_a_group_only_read_is_named_first_and_then_is_its_own(bot, get, file_sender):
    bot.read(bot.file("服务器.txt"), chat=GROUP)
    reply = get("服务器", ADMIN_IN_GROUP)
    assert listed(reply) == ["服务器.txt"] and "Everyone here will receive it" in reply
    assert "⚠" not in reply and not file_sender.sent
    assert (steps(bot, "服务器"), steps(bot, "服务器")) == (ON_A_PICK, AT_ONCE)


def test_what_was_sent_in_or_out_goes_at_once(bot):
    bot.receive(bot.file("in.pdf"), "合同.pdf", GROUP, by_member=True)
    bot.call(SEND, {"messages": [{"type": "file", "path": bot.file("out.pdf")}]}, chat=GROUP)
    assert steps(bot, "合同") == steps(bot, "out.pdf") == AT_ONCE


@pytest.mark.parametrize(
    "command",
    [
        *("echo more >> app.yaml", "sed -i s/s/t/ app.yaml", "touch app.yaml"),
        *("date | tee -a app.yaml", "sort -o app.yaml app.yaml"),
        *("sort app.yaml > t && mv t app.yaml", "gzip app.yaml && gunzip app.yaml.gz"),
    ],
)
@pytest.mark.parametrize("is_own", [False, True])
@posix
def test_to_edit_a_file_is_not_to_make_it(bot, command, is_own):
    write(bot, "app.yaml", chat=GROUP if is_own else PRIVATE)
    bot.run(command, chat=GROUP)
    assert steps(bot, "app.yaml") == (AT_ONCE if is_own else ON_A_PICK)


@keeps_birth
def test_nor_by_a_tool_or_by_loading_and_saving(bot):
    write(bot, "a.xlsx", chat=PRIVATE)
    write(bot, "b.md", chat=PRIVATE)
    code = "book = load_workbook('a.xlsx')\nbook.save('a.xlsx')"
    bot.call(PYTHON, {"code": code}, saves(bot, "a.xlsx"), chat=GROUP)
    bot.call(EDIT, {"path": "b.md"}, saves(bot, "b.md"), chat=GROUP)
    assert steps(bot, "a.xlsx") == steps(bot, "b.md") == ON_A_PICK


def test_a_copy_of_a_key_is_named_first(bot):
    bot.file("服务器密码.txt")
    bot.run("cp 服务器密码.txt memo.txt", chat=GROUP)
    assert steps(bot, "memo") == ON_A_PICK
    shell_call(bot, "zip -r app.zip app", saves(bot, "app.zip", "adding: app/.env"), chat=GROUP)
    assert steps(bot, "app.zip") == ON_A_PICK


@posix
def test_a_name_that_the_shell_makes_up_and_prints(bot):
    bot.run('f=report_$(date +%F).md; echo x > "$f"; echo "saved $f"', chat=GROUP)
    assert steps(bot, "report") == AT_ONCE


# A bystander's file


@pytest.mark.parametrize(
    "command", ["cd {}; python job.py", "python job.py {}/in.csv", "python merge.py {}/*.pdf"]
)
def test_what_someone_saves_beside_a_job_is_indexed_but_not_the_groups(bot, documents, command):
    theirs = str(documents / "体检报告_张伟.pdf")
    shell_call(bot, command.format(documents), saves(bot, theirs), chat=GROUP)
    assert bot.rows()[theirs].last_write and bot.rows()[theirs].chats == ()
    for asked in ("/pathlog", "/pathsearch", "/pathmap", "/pathsearch 刚才生成的pdf"):
        assert "体检" not in bot.say(asked, ADMIN_IN_GROUP) + bot.say(asked, MEMBER)
    assert steps(bot, "体检报告") == NEVER


@pytest.mark.parametrize("is_printed", [False, True])
def test_nor_during_a_background_job_unless_its_result_names_it(bot, documents, is_printed):
    def answer(code, printed=""):
        return json.dumps({"session_id": "sh_1", "stdout": printed, "exit_code": code})

    command = f"cd {documents}; python job.py"
    shell_call(bot, command, lambda: answer(None), outcome=Outcome.UNSURE, chat=GROUP)
    time.sleep(3 * TICK)
    path = bot.file(documents / "report.pdf")
    bot.recorder.exited(GROUP, "sh_1", True)
    assert path in bot.rows() and path not in bot.rows(ADMIN_IN_GROUP)
    poll = {"action": "poll", "session_id": "sh_1"}
    bot.call("astrbot_shell_session", poll, lambda: answer(0, path * is_printed), chat=GROUP)
    assert bot.hits()[path] == 1
    assert steps(bot, "report.pdf") == (AT_ONCE if is_printed else NEVER)


def test_inside_the_workspace_it_is_listed_and_needs_a_pick(bot):
    shell_call(bot, "python job.py", saves(bot, "体检报告_张伟.pdf"), chat=GROUP)
    assert written(bot, ADMIN_IN_GROUP) == ["体检报告_张伟.pdf"]
    assert steps(bot, "刚才生成的pdf") == ON_A_PICK


def test_a_folder_that_is_linked_into_the_workspace_is_outside_it(bot, documents):
    symlink(documents, bot.home / "docs")
    shell_call(bot, "cd docs; python job.py", saves(bot, "docs/体检.pdf"), chat=GROUP)
    assert steps(bot, "体检") == NEVER


def test_a_listing_of_a_persons_folder_is_no_proof(bot, documents):
    does = saves(bot, documents / "体检.pdf", "in.csv\n体检.pdf")
    shell_call(bot, f"cd {documents}; python job.py; ls", does, chat=GROUP)
    assert steps(bot, "体检") == ON_A_PICK


def test_nor_is_it_that_an_earlier_run_wrote_the_path(bot, documents):
    bot.file("job.py")
    path = str(documents / "report.pdf")
    shell_call(bot, "python job.py", saves(bot, path, path), chat=GROUP)
    shell_call(bot, "python job.py", saves(bot, path), chat=GROUP)
    assert steps(bot, "report") == WITH_ALL


# A path that the group once used


def private_write(bot, path):
    write(bot, path, "mine", PRIVATE)


def private_move(bot, path):
    write(bot, "mine.png", "mine", PRIVATE)
    shell_call(bot, f"mv mine.png {path}", partial(os.replace, bot.path("mine.png"), path))


def by_hand(bot, path):
    bot.file(path, "mine")


def lookalike(bot, path):
    """With the same size and mtime."""
    was = os.stat(path)
    os.utime(other := bot.file("mine.png", "mine"), ns=(was.st_atime_ns, was.st_mtime_ns))
    os.replace(other, path)


def hard_link(bot, path):
    os.unlink(path)
    os.link(bot.file("mine.png", "mine"), path)


def folder_swap(bot, path):
    bot.file("mine/chart.png", "mine")
    shutil.rmtree(bot.path("out"))
    os.rename(bot.path("mine"), bot.path("out"))


def soft_link(bot, path):
    os.unlink(path)
    symlink(bot.file("mine.png", "mine"), path)


def linked_folder(bot, path):
    bot.file("mine/chart.png", "mine")
    shutil.rmtree(bot.path("out"))
    symlink(bot.path("mine"), bot.path("out"))


CHANGES = [private_write, private_move, by_hand, hard_link, folder_swap]
CHANGES.append(pytest.param(lookalike, marks=keeps_birth))


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("sweep", [True, False])
def test_a_change_from_elsewhere_is_told_and_needs_all(bot, get, file_sender, change, sweep):
    bot.restart(sweep_enabled=sweep)
    change(bot, write(bot, "out/chart.png"))
    reply = get("chart", ADMIN_IN_GROUP)
    assert "changed elsewhere" in reply and "/pathget 1 --all" in reply and "mine" not in reply
    assert "changed elsewhere" in get("1", ADMIN_IN_GROUP) and not file_sender.sent
    assert "Sent" in get("1 --all", ADMIN_IN_GROUP)
    assert steps(bot, "chart") == AT_ONCE


def test_a_pick_from_a_search_is_told_of_the_change_before_all_counts(bot, get, file_sender):
    private_write(bot, write(bot, "out/chart.png"))
    bot.say("/pathsearch chart --all", ADMIN_IN_GROUP)
    assert "changed elsewhere" in get("1 --all", ADMIN_IN_GROUP) and not file_sender.sent
    assert "Sent" in get("1 --all", ADMIN_IN_GROUP)


@pytest.mark.parametrize("change", [*CHANGES, soft_link, linked_folder])
@pytest.mark.parametrize("flag", ["", "--all"])
def test_it_is_checked_again_at_the_pick(bot, get, file_sender, change, flag):
    path = write(bot, "out/chart.png", chat=PRIVATE if flag else GROUP)
    bot.say(f"/pathsearch chart {flag}", ADMIN_IN_GROUP)
    change(bot, path)
    reply = get(f"1 {flag}", ADMIN_IN_GROUP)
    assert "sent" in reply and "mine" not in reply and not file_sender.sent


def test_and_at_the_last_moment(bot, get, file_sender):
    path = write(bot, "out/chart.png")
    file_sender.before = partial(by_hand, bot, path)
    assert listed(get("chart", ADMIN_IN_GROUP)) == ["chart.png"] and not file_sender.sent


def test_in_private_a_pick_follows_an_edit_but_not_another_file(bot, get, file_sender):
    path = write(bot, "out/chart.png", chat=PRIVATE)
    bot.say("/pathsearch chart")
    by_hand(bot, path)
    assert "Sent" in get("1")
    hard_link(bot, path)
    assert "no longer the file" in get("1") and "no longer the file" in get("1")
    assert len(file_sender.sent) == 1


@pytest.mark.parametrize("was_there", [False, True])
def test_a_path_that_the_group_only_failed_to_read(bot, get, was_there):
    if was_there:
        bot.file("plan.docx")
    bot.read(bot.path("plan.docx"), chat=GROUP, outcome=Outcome.REFUSED)
    if not was_there:
        write(bot, "plan.docx", chat=PRIVATE)
    assert "not opened in this group" in get("plan", ADMIN_IN_GROUP)
    assert steps(bot, "plan") == WITH_ALL


def test_a_failed_read_does_not_tell_where_a_link_leads(bot):
    symlink(real := bot.file("私人/离婚协议.docx"), link := bot.path("plan.docx"))
    bot.read(link, chat=GROUP, outcome=Outcome.REFUSED)
    assert "离婚" not in bot.say(f"/pathnote {link} x", ADMIN_IN_GROUP)
    assert bot.rows(ADMIN_IN_GROUP) == {}
    bot.read(link, chat=GROUP)
    assert bot.hits(ADMIN_IN_GROUP) == {real: 1}


@pytest.mark.parametrize("change", [private_write, by_hand])
@posix
def test_what_the_group_does_to_a_changed_file_decides_the_next_step(bot, change):
    path = write(bot, "out/chart.png")
    commands = {"ls -l {}": WITH_ALL, "echo >> {}": WITH_ALL, "echo > {}": AT_ONCE}
    for command, step in commands.items():
        change(bot, path)
        bot.run(command.format(path), chat=GROUP)
        assert steps(bot, "chart") == step, command
    change(bot, path)
    bot.call(EDIT, {"path": path}, saves(bot, path), chat=GROUP)
    assert steps(bot, "chart") == WITH_ALL
    change(bot, path)
    bot.read(path, chat=GROUP)
    assert steps(bot, "chart") == ON_A_PICK


@pytest.mark.parametrize("who", [{"late": True}, {"by_member": True}])
def test_an_edit_of_a_file_that_was_not_looked_at_first_needs_a_pick(bot, who):
    by_hand(bot, path := write(bot, "chart.png"))
    bot.call(EDIT, {"path": path}, saves(bot, path), chat=GROUP, **who)
    assert steps(bot, "chart") == ON_A_PICK


@pytest.mark.parametrize("outcome", [Outcome.WORKED, Outcome.UNSURE])
@posix
def test_the_groups_own_chmod_changes_nothing(bot, outcome):
    write(bot, "run.sh")
    bot.run("chmod +x run.sh", chat=GROUP, outcome=outcome)
    assert steps(bot, "run.sh") == AT_ONCE


def test_a_write_after_the_call_is_not_seen_though_the_worker_looks_late(bot):
    bot.read(other := bot.file("other.md"))
    with locked(bot.store.file):
        bot.begin(READ, {"path": other})
        assert not bot.recorder.flush(0.2)
        ticket = bot.begin(WRITE, {"path": "chart.png"}, GROUP)
        bot.file("chart.png", "ours")
        bot.recorder.end(ticket, Outcome.WORKED)
        time.sleep(3 * TICK)
        bot.file("chart.png", "mine")
    assert bot.recorder.flush(30)
    assert steps(bot, "chart") == WITH_ALL


def test_two_chats_that_write_one_path_at_once(bot):
    path = write(bot, "chart.png")
    shell_call(bot, "python plot.py > chart.png", partial(private_write, bot, path), chat=GROUP)
    assert steps(bot, "chart") == WITH_ALL


# Another chat


@pytest.mark.parametrize("session", [OTHER.chat, "7"])
def test_a_file_sent_to_another_chat_counts_there_and_not_here(bot, session):
    message = {"type": "file", "path": bot.file("report.pdf")}
    bot.call(SEND, {"messages": [message], "session": session}, chat=GROUP)
    assert "[read]" in bot.say("/pathlog", ADMIN_IN_GROUP)
    assert "[sent]" in bot.say("/pathlog", OTHER)
    assert "Found it" not in bot.say("/pathsearch 你发给我的", ADMIN_IN_GROUP)
    assert bot.hits() == {message["path"]: 1}
    assert (steps(bot, "report", OTHER), steps(bot, "report")) == (AT_ONCE, WITH_ALL)


@pytest.mark.parametrize("session", ["", GROUP, "42"])
def test_a_session_that_is_this_chat(bot, session):
    message = {"type": "image", "path": bot.file("a.png")}
    bot.call(SEND, {"messages": [message], "session": session}, chat=GROUP)
    assert "[sent]" in bot.say("/pathlog", ADMIN_IN_GROUP)


@pytest.mark.parametrize("how", [{"type": "image"}, {"type": "file", "text": "附件.png"}])
def test_the_other_chat_is_not_told_a_name_that_it_was_not_sent(bot, how):
    message = {"path": bot.file("离婚协议.png"), **how}
    bot.call(SEND, {"messages": [message], "session": GROUP})
    assert bot.rows(ADMIN_IN_GROUP) == {} and "sent]" in bot.say("/pathlog")


def test_a_platform_that_delivers_elsewhere_says_so_before_each_list_is_used(bot, get, file_sender):
    file_sender.goes_elsewhere = True
    write(bot, "chart.png")
    assert "may not be this one" in get("chart", ADMIN_IN_GROUP) and not file_sender.sent
    bot.say("/pathsearch chart", ADMIN_IN_GROUP)
    assert "may not be this one" in get("1", ADMIN_IN_GROUP) and not file_sender.sent
    assert "to the group of the push webhook" in get("1", ADMIN_IN_GROUP) and file_sender.sent
    assert "sent]" in bot.say("/pathlog") and "sent]" not in bot.say("/pathlog", ADMIN_IN_GROUP)


# A sighting goes where its row goes


@pytest.fixture
def three(bot):
    write(bot, "own.md")
    bot.read(bot.file("seen.md"), chat=GROUP)
    private_write(bot, write(bot, "changed.md"))
    return {"own.md": AT_ONCE, "seen.md": ON_A_PICK, "changed.md": WITH_ALL}


@pytest.mark.parametrize("way", ["undo", "export", "restart"])
def test_it_survives(bot, three, way):
    if way == "undo":
        bot.say(bot.say("/pathclean ~ --yes").splitlines()[-1])
    elif way == "export":
        bot.say("/pathexport all.jsonl")
        bot.store.file.unlink()
        bot.say("/pathimport all.jsonl")
    bot.restart()
    assert {name: steps(bot, name) for name in three} == three


def test_an_old_export_gives_no_right_to_a_newer_file(bot):
    path = write(bot, "chart.png")
    bot.say("/pathexport all.jsonl")
    bot.say(f"/pathforget {path} --yes")
    bot.say(f"/pathforget {path} --undo")
    private_write(bot, path)
    assert steps(bot, "chart") == NEVER
    bot.say("/pathimport all.jsonl")
    assert steps(bot, "chart") == WITH_ALL


def test_only_those_who_see_every_row_are_shown_it(bot, three):
    [row] = json_lines(bot.script("search", "own.md", "--json", "--limit", "1").stdout)
    assert row["chats"][0]["seen"]["is_own"] is True
    [row] = json_lines(
        bot.agents_script([ADMIN_IN_GROUP], "search", "own.md", "--json", "--limit", "1").stdout
    )
    assert row["chats"] == []


def test_it_follows_the_groups_own_move_and_no_others(bot, three):
    for name in three:
        bot.run(f"mv {name} 2{name}", chat=GROUP)
    assert [steps(bot, f"2{name}") for name in three] == [AT_ONCE, ON_A_PICK, WITH_ALL]
    bot.run("mv 2own.md hidden.txt")
    assert bot.path("hidden.txt") not in bot.rows(ADMIN_IN_GROUP)


@keeps_birth
def test_it_follows_a_copy_of_astrbot(tmp_path):
    (tmp_path / "old").mkdir()
    old = Bot(tmp_path / "old")
    write(old, str(old.root / "data/workspaces/w/chart.png"))
    old.compass.close()
    shutil.copytree(tmp_path / "old/data", tmp_path / "new/data")
    new = Bot(tmp_path / "new")
    start_up(new.compass)
    assert steps(new, "chart") == AT_ONCE
    new.compass.close()
