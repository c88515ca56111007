"""Every door into the index gives the same answer."""

import pytest

from astrpathcompass.operations.maintenance.start_up import start_up
from helpers import READ, conversation, symlink, write_sheet

DOORS = {
    "capture": lambda bot, path: bot.read(path),
    "note": lambda bot, path: bot.say(f"/pathnote {path} x"),
    "script": lambda bot, path: bot.script("note", path),
    "import": lambda bot, path: bot.say(f"/pathimport {bot.file('list.txt', path)}"),
    "sheet": lambda bot, path: write_sheet(bot, f"- `{path}` x\n"),
    "history": lambda bot, path: bot.say(
        "/pathimport --history", conversations=lambda: [conversation((READ, {"path": path}, ""))]
    ),
}


def ignore(bot, pattern):
    bot.restart(ignore_patterns=[pattern])
    (bot.root / "data/config").mkdir()
    settings = f'{{"ignore_patterns": ["{pattern}"]}}'
    (bot.root / "data/config/astrpathcompass_config.json").write_text(settings, "utf-8")


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("rule", ["ban", "secrets", "*.pem", "*.key, secrets", "a；*.pem"])
def test_a_rule_covers_the_spelling_too(bot, door, rule):
    bot.file("v1/secrets/key.pem")
    bot.file("v2/key.pem")
    symlink("v1", current := bot.home / "current")
    if rule == "ban":
        bot.say(f"/pathforget {current}/secrets --yes")
    else:
        ignore(bot, rule)
    current.unlink()
    (bot.home / "v3").mkdir()
    symlink("v3", current)
    symlink("../v2", current / "secrets")
    DOORS[door](bot, f"{current}/secrets/key.pem")
    assert bot.rows() == {}
    DOORS[door](bot, allowed := bot.file("v2/open.md"))
    assert list(bot.rows()) == [allowed]


def test_status_names_a_refused_line_until_it_is_allowed(bot):
    bot.restart(ignore_patterns=["*.key"])
    write_sheet(bot, f"# Keys\n- `{(key := bot.file('a.key'))}` mine\n")
    assert "line 2 was not read: The path is covered by" in bot.say("/pathstatus")
    bot.restart()
    start_up(bot.compass)
    assert bot.rows()[key].note == "mine" and "⚠" not in bot.say("/pathstatus")


def test_a_row_does_not_follow_a_move_through_an_ignored_link(bot):
    bot.restart(ignore_patterns=["secrets"])
    bot.read(old := bot.file("a.md"))
    (bot.home / "vault").mkdir()
    symlink("vault", bot.home / "secrets")
    bot.run("mv a.md secrets/")
    assert list(bot.rows()) == [old]
