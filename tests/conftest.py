import os
import re
import time

import pytest
from hypothesis import HealthCheck, settings
from xdist.scheduler import LoadFileScheduling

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

_ON_ONE_HOST = re.compile(
    r"e2e/test_(by_words|commands|groups|made_and_sent|mcp|page_files|sandbox|sending|ways_in|webchat)\.py"
)


class ByHost(LoadFileScheduling):
    """A file's tests stay together, and so do the files that can share one AstrBot."""

    def _split_scope(self, nodeid):
        file = super()._split_scope(nodeid)
        return "one host" if _ON_ONE_HOST.search(file) else file


def pytest_xdist_make_scheduler(config, log):
    return ByHost(config, log) if config.getvalue("dist") == "loadfile" else None


@pytest.fixture
def bot(tmp_path, monkeypatch):
    from helpers import Bot

    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    bot = Bot(tmp_path)
    yield bot
    bot.compass.close()


@pytest.fixture
def file_sender():
    from helpers import FileSender

    return FileSender()


@pytest.fixture
def get(bot, file_sender):
    from helpers import ADMIN

    def get(words, viewer=ADMIN, **extra):
        reply = bot.say(f"/pathget {words}", viewer, file_sender=file_sender, **extra)
        return reply.replace("\\", "/")

    return get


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


@pytest.fixture(params=["alone", pytest.param("among others", marks=pytest.mark.portable)])
def seeded(bot, request):
    """For ``helpers.fill``: with the sweep off, so that rows need no files."""
    from astrpathcompass.support.records import Hit, Place, Stat

    bot.restart(sweep_enabled=False)
    with bot.store.writing() as writer:
        for n in range(300 if request.param == "among others" else 0):
            writer.hit(Hit(Place(f"/h/w{n % 9}/item{n}.dat"), time.time() - n * 600, Stat(True)))
    return bot
