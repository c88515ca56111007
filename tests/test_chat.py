import pkgutil

import pytest

from astrpathcompass.frontends import arguments, commands
from astrpathcompass.frontends.text import platform_limits
from astrpathcompass.frontends.text.formatting import Voice
from astrpathcompass.support.records import Record
from astrpathcompass.support.settings import DEFAULTS, KEYS, Settings
from helpers import WINDOWS


@pytest.mark.parametrize(
    ("typed", "operands", "options"),
    [
        ('"/a b" --yes', ["/a b"], ["yes"]),
        ("“/a b”\u3000—yes", ["/a b"], ["yes"]),
        ("”/a b“ ——Yes", ["/a b"], ["yes"]),
        ("－－ｙｅｓ ‘/a b’ –dead", ["/a b"], ["yes", "dead"]),
        ("/a/⟪b⟫.py", ["/a/b.py"], []),
        ("`/a/__init__.py`", ["/a/__init__.py"], []),
        ('"C:\\My Docs\\"', ["C:\\My Docs\\"], []),
        ("～/文档", ["~/文档"], []),
        ("“/a b”—yes", ["/a b"], ["yes"]),
        ("/a/it's", ["/a/it's"], []),
        ("'--yes'", ["--yes"], []),
        ("-- --yes", ["--yes"], []),
    ],
)
def test_arguments_as_keyboards_type_them(typed, operands, options):
    found = arguments.parse(arguments.split(typed), commands.COMMANDS["pathclean"].syntax)
    assert (found.operands, list(found.options)) == (operands, options)


def test_every_command_names_a_handler_that_exists():
    for command in (*commands.COMMANDS.values(), *commands.SUBCOMMANDS.values()):
        assert callable(pkgutil.resolve_name(f"astrpathcompass.frontends.{command.handler}"))


@pytest.mark.parametrize("text", ["/a", "/a b", '/a" b', "/a\" b' c"])
def test_a_quoted_argument_comes_back(text):
    assert [token.text for token in arguments.split(arguments.quote(text))] == [text]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("/pathclean", "An argument is missing. Usage: /pathclean <prefix>"),
        ("/pathclean /a b --yes", "quote a path"),
        ('/pathclean "/a b --yes', "A quote is not closed. Usage:"),
        ('/pathclean "" --yes', "The path is empty"),
        ("/pathclean home --yes", "home is not an absolute path"),
        ("/pathclean / --yse", "There is no option --yse. Usage:"),
        ("/pathclean / --yes=no", "--yes cannot be no"),
        ("/pathsearch a --role", "--role needs a value"),
        ("/pathsearch --role nope", "choose from code config"),
        ("/pathsearch --since soon", "--since cannot be soon"),
        ("/pathsearch a\0b", "control characters"),
        ("/pathsearch " + "a" * 1_001, "1000 characters"),
        ("/pathsearch " + "a" * 100_000, "characters at most"),
        ("/pathmap --days 昨天", "--days cannot be 昨天:"),
        ("/pathmap --days 0", "--days cannot be 0"),
        ("/pathmap /" + "a" * 5_000, "4096 characters"),
        ("/pathnote /a/b", "An argument is missing"),
        ("/pathnote /a/b " + "n" * 501, "500 characters"),
        ("/pathnote /a/b -remove", "There is no option -remove"),
        ("/pathclean --yes", "An argument is missing"),
        ("/pathforget /a/b --yes --undo", "does not go with"),
        ("/pathnote /a/b --remove", "has no note"),
        ("/pathimport", "An argument is missing"),
        ("/pathimport nope.jsonl", "There is no file"),
        ("/pathimport ~", "not a plain file"),
        ("/pathimport /dev/zero", "There is no file" if WINDOWS else "not a plain file"),
        ("/pathimport a --history", "does not go with"),
        ("/pathimport a --map /a", "--map cannot be /a"),
        ("/pathforget /a/b --undo", "no such ban"),
        ("/pathsweep now", "Too many arguments"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_call_gets_one_line_and_loses_nothing(bot, message, cause):
    bot.read(path := bot.file("a.md"))
    [line] = bot.say(message).splitlines()
    assert line.startswith("[Compass] ") and cause in line and len(line) < 300
    assert bot.hits() == {path: 1}


def test_the_chinese_reply_lines(bot):
    bot.restart(reply_language="zh")
    bot.read(path := bot.file("my_tool.py"), path)
    bot.read("/workspace/tool.py", sandboxed=True)
    bot.file("my_tool.py", "edited")
    assert bot.say("/pathsearch tool.py").splitlines() == [
        "[罗盘] 命中 2 条（tool.py）:",
        "? [code] [沙箱] ✕1 /workspace/⟪tool.py⟫",
        f"✓ [code] [变更] ✕2 {bot.path('my_⟪tool.py⟫')}",
    ]


def test_markdown_platforms_get_paths_and_notes_as_code():
    record = Record("/a/__init__.py", role="code", note="see `x` [a](b)")
    assert Voice("en", markdown=True).rows([record]) == [
        "✓ [code] ✕1 `/a/__init__.py`",
        "  ↳ `` see `x` [a](b) ``",
    ]


@pytest.mark.parametrize(
    ("platform", "most"), [("discord", 2_000), ("wecom", 2_048), ("misskey", 3_000)]
)
def test_long_replies_are_cut_between_rows(platform, most):
    rows = [f"✓ /文档/{n}/" + "长" * 100 for n in range(20)]
    sent = list(platform_limits.messages(["head", *rows], Voice("zh"), platform))
    assert len(sent) > 1
    assert all(text.startswith("[罗盘]") and len(text.encode()) <= most for text in sent)
    assert [line for text in sent for line in text.splitlines()[1:]] == rows


@pytest.mark.parametrize(
    ("platform", "messages", "most"),
    [("wecom_ai_bot", 1, 20_480), ("qq_official", 4, 4_000), ("qq_official_webhook", 4, 4_000)],
)
def test_a_reply_that_a_platform_cannot_take_keeps_its_best_rows(platform, messages, most):
    rows = [f"✓ /文档/{n}/" + "长" * 500 for n in range(20)]
    sent = list(platform_limits.messages(["head", *rows], Voice("en"), platform))
    assert len(sent) == messages and all(len(text.encode()) <= most for text in sent)
    *shown, last = [line for text in sent for line in text.splitlines()[1:]]
    assert shown == rows[: len(shown)] and f"{20 - len(shown)} more lines" in last


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("value", ["nonsense", {"a": 1}, [1], float("nan")])
def test_an_unusable_setting_takes_its_default_and_is_named(bot, key, value):
    bot.restart(**{key: value})
    assert getattr(bot.compass.settings, key) == getattr(DEFAULTS, key)
    assert key in bot.say("/pathstatus")


@pytest.mark.parametrize(
    ("key", "given", "used", "noted"),
    [
        ("search_limit", 99, 20, True),
        ("search_limit", 5.0, 5, False),
        ("search_limit", True, 8, True),
        ("min_importance", 0, 0.05, True),
        ("min_importance", 1, 1.0, False),
        ("sweep_cron", "*/5 1-3,9 * jan mon-fri", "*/5 1-3,9 * jan mon-fri", False),
        ("sweep_cron", "@hourly", "17 * * * *", True),
        ("sweep_cron", "61 * * * *", "17 * * * *", True),
    ],
)
def test_settings(key, given, used, noted):
    settings = Settings.read({key: given})
    assert (getattr(settings, key), bool(settings.problems)) == (used, noted)
