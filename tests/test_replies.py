"""What a person reads in chat."""

import os
import time
from datetime import datetime

import pytest

from astrpathcompass.frontends import arguments
from astrpathcompass.frontends.commands import COMMANDS
from astrpathcompass.support import limits
from helpers import ADMIN_IN_GROUP, DAY, GROUP, MEMBER, WRITE, native, paths_in


def test_tags_tell_look_alikes_apart(bot):
    bot.restart(reply_language="zh", highlight=False)
    read, made, sent, old, older = (bot.file(f"{n}/表.csv") for n in "abcde")
    bot.read(read, folder := bot.home / "a")
    bot.call(WRITE, {"path": made})
    bot.receive(sent, "报名表.csv")
    bot.seed(old, ago=DAY)
    bot.seed(older, ago=3 * DAY)
    assert set(bot.say("/pathsearch home").splitlines()[1:-1]) == {
        f"✓ [misc] ✕1 {read}",
        f"✓ [misc] [目录] ✕1 {folder}",
        f"✓ [misc] [写入] ✕1 {made}",
        f"✓ [misc] [收到] ✕1 {sent}",
        "  ← 报名表.csv",
        f"✓ [misc] [昨天] ✕1 {old}",
        f"✓ [misc] [3天前] ✕1 {older}",
    }


def test_a_members_tags_come_from_members_calls(bot):
    bot.seed(path := bot.file("a.md"), ago=2 * DAY, chat=GROUP, member=True)
    bot.call(WRITE, {"path": path}, chat=GROUP)
    assert bot.say("/pathsearch", MEMBER).splitlines()[1] == f"✓ [misc] [2d ago] ✕1 {path}"


def test_the_last_line_says_how_many_match(bot, monkeypatch):
    bot.restart(sweep_enabled=False)
    for n in range(30):
        bot.seed(f"/x/report{n}.md", chat=GROUP, member=n < 10)
    assert (
        bot.say("/pathsearch report")
        .splitlines()[-1]
        .startswith("30 rows match; these are the first 8")
    )
    last = bot.say("/pathsearch the reports", MEMBER).splitlines()[-1]
    assert last.startswith("Exact matches: 0. Approximate: 10.")
    assert "match" not in bot.say("/pathsearch report29")
    monkeypatch.setattr(limits, "RESULT_ROWS", 20)
    assert bot.say("/pathsearch", ADMIN_IN_GROUP).splitlines()[-1].startswith("20+ rows match")


def test_a_miss_says_what_to_try_and_tells_a_member_nothing(bot):
    when_empty = bot.say("/pathsearch secret", MEMBER)
    bot.read(bot.file("secret.md"))
    assert bot.say("/pathsearch secret", MEMBER) == when_empty
    _, hint = when_empty.splitlines()
    assert hint.startswith("Try other words") and "Only files that members have used" in hint
    assert bot.say("/pathsearch zzz").splitlines()[1:] == [hint.partition(" Only")[0]]
    assert bot.say("/pathsearch secret --kind pdf").endswith("without the filters.")


@pytest.mark.parametrize(("language", "heading"), [("zh", "例如："), ("en", "For example:")])
@pytest.mark.parametrize("name", COMMANDS)
def test_help_gives_examples_that_parse_and_does_nothing_else(bot, name, language, heading):
    bot.restart(reply_language=language)
    bot.read(path := bot.file("a.md"))
    lines = bot.say(f"/{name} / —help --yes").splitlines()
    examples = lines[lines.index(heading) + 1 :]
    assert examples and bot.hits() == {path: 1}
    for example in examples:
        command, *tokens = arguments.split(example)
        assert command.text == f"/{name}" and arguments.parse(tokens, COMMANDS[name].syntax)


def test_help_inside_a_note_or_quotes_is_text(bot):
    assert "Noted" in bot.say("/pathnote /x/tool.py run it with --help")
    assert paths_in(bot.say('/pathsearch "--help"')) == [native("/x/tool.py")]


@pytest.mark.parametrize("since", ["昨天", "yesterday", "date"])
def test_since_a_day(bot, since):
    for name, days in (("today", 0), ("yesterday", 1), ("before", 2)):
        bot.seed(bot.file(name), ago=days * DAY)
    since = since.replace("date", f"{datetime.fromtimestamp(time.time() - DAY):%Y-%m-%d}")
    found = paths_in(bot.say(f"/pathsearch --since {since}"))
    assert found == [bot.path("today"), bot.path("yesterday")]


def test_an_error_gives_the_value_and_the_accepted_forms(bot):
    assert "cannot be soon: that is no time. Give 90m" in bot.say("/pathsearch --since soon")
    bot.restart(reply_language="zh", search_limit="many", min_importance=7)
    status = bot.say("/pathstatus")
    assert "“每次搜索的条数”（search_limit）不能是 many，应为整数" in status
    assert "“收录阈值”（min_importance）的值 7 不在 0.05 到 1.0 之间" in status


def test_a_note_by_name(bot):
    only, first, second = bot.file("a/报销.xlsx"), bot.file("a/f.md"), bot.file("b/f.md")
    bot.read(only, first, second, bot.file("a/旧报销.xlsx"))
    assert bot.say("/pathnote 报销.xlsx 十一月").endswith(only)
    assert "2 rows are named f.md" in (reply := bot.say("/pathnote f.md x"))
    assert [line[-1] for line in reply.splitlines()[1:]] == ["b", "a"] and "[misc]" not in reply
    assert bot.say("/pathnote b/f.md x").endswith(second)
    assert "Removed the note" in bot.say("/pathnote 报销.xlsx --remove")
    for viewer, name in ((ADMIN_IN_GROUP, "f.md"), (ADMIN_IN_GROUP, "报销.xlsx")):
        assert "nor the name of a row" in bot.say(f"/pathnote {name} x", viewer)
    assert [row.path for row in bot.rows().values() if row.pinned] == [second]


def test_the_map_is_a_list_without_empty_folders(bot):
    bot.read(bot.file("app/main.py"), bot.file("app/app.yaml"), bot.home)
    bot.say("/pathnote /x/gone.md old plan")
    assert bot.say("/pathmap").splitlines() == [
        "[Compass] Map:",
        "Pinned:",
        f"✗ {native('/x/gone.md')}",
        "  ↳ old plan",
        "Folders:",
        f"▸ ~{os.sep}app",
        "  2 files (code 1, config 1): app.yaml, main.py",
    ]
    assert f"\n{datetime.now():%Y-%m-%d}:\n" in bot.say("/pathmap --days 1")
    assert bot.say("/pathmap", MEMBER) == "[Compass] No rows to show."


def test_forget_gives_the_whole_command_that_lifts_its_ban(bot):
    undo = bot.say('/pathforget "/x/a b" --yes').partition("send ")[2]
    assert undo.endswith('/x/a b" --undo') and "lifted" in bot.say(undo)
