"""Commands that outlast their call, and calls of several chats at once."""

import json
import os
import time

import pytest

from astrpathcompass.capture import Call
from astrpathcompass.readers import tool_table
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support.file_times import TICK
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    PRIVATE,
    READ,
    SHELL,
    WRITE,
    json_lines,
    not_under_wine,
    paths_in,
    shell_call,
    written,
)

keeps_birth = not_under_wine("Wine gives a file's mtime as its time of creation")
posix = not_under_wine("These are POSIX commands")


def answer(code=None, printed=""):
    return json.dumps({"session_id": "sh_1", "pid": 1, "stdout": printed, "exit_code": code})


def start(bot, command, does=lambda: None, **who):
    shell_call(bot, command, lambda: (does(), answer())[1], outcome=Outcome.UNSURE, **who)
    time.sleep(3 * TICK)


def session(bot, action, result, **who):
    args = {"action": action, "session_id": "sh_1"}
    bot.call("astrbot_shell_session", args, lambda: result, tool_table.outcome(result), **who)


def exits(bot, chat=PRIVATE, has_worked=True):
    bot.recorder.exited(chat, "sh_1", has_worked)


def actions(bot, name):
    row = bot.rows()[bot.path(name)]
    return row.hit_count, [(event.action, event.times) for event in row.journal]


@pytest.mark.parametrize("was_there", [False, True])
@pytest.mark.parametrize("how", ["session", pytest.param("nohup", marks=posix)])
def test_a_named_output_is_a_write_by_the_next_search(bot, how, was_there):
    bot.file("in.mov")
    if was_there:
        bot.file("out.mp4")
    command = f"ffmpeg -y -i in.mov {bot.path('out.mp4')}"
    if how == "session":
        start(bot, command)
    else:
        shell_call(bot, f"nohup {command} >/dev/null 2>&1 &", lambda: None)
    for size in (1, 2, 3):
        time.sleep(2 * TICK)
        bot.file("out.mp4", "frames" * size)
        assert paths_in(reply := bot.say("/pathsearch out.mp4 --written")) == [bot.path("out.mp4")]
        assert "[changed]" not in reply
    assert actions(bot, "out.mp4") == (1, [("written", 1)])


def test_a_file_written_before_is_written_again_though_a_read_sees_it_first(bot):
    args = {"path": (path := bot.file("out.mp4"))}
    bot.recorder.end(bot.recorder.begin(Call.of(WRITE, args, time.time() - DAY)), Outcome.WORKED)
    start(bot, "ffmpeg -y -i in.mov out.mp4")
    bot.file("out.mp4", "again")
    bot.begin(READ, args)
    assert bot.rows()[path].last_write > time.time() - 60


def test_status_counts_a_cut_once_however_often_it_is_polled(bot):
    start(bot, "python render.py")
    for n in range(51):
        bot.file(f"{n}.png")
    exits(bot)
    session(bot, "poll", answer(0))
    assert "Only part was read of 1 call " in bot.say("/pathstatus")


def test_another_process_sees_it_without_a_search_in_the_bot(bot):
    start(bot, "python train.py model.bin")
    bot.file("model.bin")
    deadline = time.monotonic() + 30
    while not json_lines(bot.script("search", "--written", "--json").stdout):
        assert time.monotonic() < deadline
    assert written(bot) == ["model.bin"]


def test_a_short_job_is_searched_when_it_exits_and_again_for_what_it_printed(bot):
    bot.file("far/away/old.txt")
    start(bot, "python render.py")
    bot.file("film.mp4")
    bot.file("far/away/film.srt")
    exits(bot)
    assert written(bot) == ["film.mp4"]
    session(bot, "poll", answer(0, "wrote far/away/film.srt"))
    assert written(bot) == ["far/away/film.srt", "film.mp4"]
    assert actions(bot, "film.mp4") == (1, [("written", 1)])


@pytest.mark.parametrize("member", [False, True])
def test_a_polled_download_is_indexed_when_it_ends(bot, member):
    (bot.home / "dl").mkdir()
    who = {"chat": GROUP, "by_member": member}
    start(bot, "yt-dlp -P dl/ https://x.example/v", lambda: bot.file("dl/film.mp4.part"), **who)
    session(bot, "poll", answer(), **who)
    assert written(bot) == []
    os.rename(bot.home / "dl/film.mp4.part", bot.home / "dl/film.mp4")
    session(bot, "poll", answer(0), **who)
    assert written(bot) == ["dl/film.mp4"]


def test_the_end_of_a_long_result_is_read_when_it_is_polled(bot):
    bot.file("far/away/old.txt")
    shell_call(bot, "python noisy.py", lambda: (bot.file("far/away/a.csv"), answer(0, "…"))[1])
    session(bot, "poll", answer(0, "wrote far/away/a.csv"))
    assert written(bot) == ["far/away/a.csv"]


@pytest.mark.parametrize("host_tells", [True, False])
def test_what_is_saved_after_the_command_has_ended_is_not_its_output(bot, host_tells):
    start(bot, "python job.py", chat=GROUP)
    if host_tells:
        exits(bot, GROUP)
        time.sleep(3 * TICK)
    bot.file("工资.xlsx")
    session(bot, "poll", answer(0), chat=GROUP)
    assert bot.rows() == {}


@pytest.mark.parametrize("end", ["after hours", "interrupt", "terminate", "killed"])
@keeps_birth
def test_a_server_makes_only_what_it_was_given_to_write(bot, end):
    bot.file("server.py")
    time.sleep(2 * TICK)
    began = time.time() - 3 * 3_600 * (end == "after hours")
    for path in (bot.home, bot.home / "server.py"):
        os.utime(path, (began - 9, began - 9))
    ticket = bot.recorder.begin(
        Call.of(SHELL, {"command": "python -m http.server > server.log"}, began, chat=GROUP)
    )
    bot.recorder.end(ticket, Outcome.UNSURE, answer())
    ticket.ended = began + TICK
    time.sleep(3 * TICK)
    bot.file("server.log")
    bot.file("工资.xlsx")
    bot.file("server.py", "edited")
    session(bot, "write_line", '{"session_id": "sh_1", "status": "running"}', chat=GROUP)
    session(bot, "list", '{"sessions": [{"session_id": "sh_1", "exit_code": 0}]}', chat=GROUP)
    stopping = bot.begin("astrbot_shell_session", {"action": end, "session_id": "sh_1"}, GROUP)
    exits(bot, GROUP, has_worked=end != "killed")
    bot.recorder.end(stopping, Outcome.WORKED, answer(0))
    assert list(bot.rows()) == [bot.path("server.log")]


@posix
def test_a_detached_program_is_not_credited_with_edits_of_its_inputs(bot):
    inputs = [bot.file("server.py"), bot.file("conf.yaml")]
    shell_call(bot, "nohup python server.py conf.yaml &", lambda: None, chat=GROUP)
    time.sleep(3 * TICK)
    os.replace(bot.file("conf.yaml~", "as an editor saves"), inputs[1])
    bot.file("server.py", "edited")
    bot.file("工资.xlsx")
    assert (written(bot), set(bot.rows())) == ([], set(inputs))


@pytest.mark.parametrize("has_worked", [True, False])
def test_a_members_command_counts_once_it_has_worked(bot, has_worked):
    start(bot, f"python a.py a.mp4 {bot.root / 'outside.mp4'}", chat=GROUP, by_member=True)
    bot.file("a.mp4")
    bot.file("../outside.mp4")
    assert bot.rows() == {}
    exits(bot, GROUP, has_worked)
    assert written(bot) == written(bot, MEMBER) == ["a.mp4"] * has_worked


@pytest.mark.parametrize("how", ["clean", "forget", "switch off"])
def test_a_late_write_does_not_undo_what_the_operator_did(bot, how):
    start(bot, "python a.py a.mp4", lambda: how == "clean" and bot.file("a.mp4"))
    if how == "switch off":
        bot.switched_off.add(PRIVATE)
    else:
        bot.say(f"/path{how} {bot.path('a.mp4')} --yes")
    bot.file("a.mp4", "more")
    assert bot.rows() == {}


@pytest.mark.parametrize("first_to_end", ["private", "group"])
@pytest.mark.parametrize(
    ("tool", "args"),
    [
        (SHELL, {"command": "mkdir 离婚协议"}),
        (SHELL, {"command": "unzip a.zip"}),
        (WRITE, {"path": "离婚协议/a.md"}),
    ],
)
@pytest.mark.parametrize("is_on", [True, False])
def test_a_folder_that_a_private_chat_makes_meanwhile_is_that_chats(
    bot, tool, args, first_to_end, is_on
):
    bot.switched_off.update([] if is_on else [PRIVATE])
    time.sleep(2 * TICK)
    tickets = {"group": bot.begin(SHELL, {"command": "python plot.py; ls"}, GROUP)}
    tickets["private"] = bot.begin(tool, args)
    for name in ("a.md", "b.md"):
        bot.file(f"离婚协议/{name}")
    bot.file("chart.png")
    for chat in sorted(tickets, key=lambda chat: chat != first_to_end):
        bot.recorder.end(tickets[chat], Outcome.WORKED, "saved chart.png" * (chat == "group"))
        assert bot.recorder.flush(30)
    assert "离婚" not in bot.say("/pathlog", ADMIN_IN_GROUP)
    if "unzip" not in str(args) or first_to_end == "group":
        assert written(bot, ADMIN_IN_GROUP) == ["chart.png"]
    theirs = [row for path, row in bot.rows().items() if "离婚" in path]
    assert {tally.chat for row in theirs for tally in row.chats} == ({PRIVATE} if is_on else set())


def test_nothing_is_recorded_where_the_plugin_is_switched_off(bot):
    bot.read(known := bot.file("known.md"))
    bot.switched_off.add(GROUP)
    bot.read(known, bot.file("new.md"), chat=GROUP)
    shell_call(bot, "make", lambda: bot.file("made.md"), chat=GROUP)
    bot.receive(bot.file("9f3a"), "工资表.xlsx", GROUP)
    assert bot.hits() == {known: 1}
    bot.switched_off.clear()
    bot.read(known, chat=GROUP)
    assert bot.hits(ADMIN_IN_GROUP) == {known: 1}
