import os

import pytest
from hypothesis import HealthCheck, settings

import project

project.load()

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def bot(tmp_path, monkeypatch):
    from helpers import Bot

    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    bot = Bot(tmp_path)
    yield bot
    bot.compass.close()


@pytest.fixture
def full(bot):
    """One row of every kind."""
    from helpers import GROUP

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
