"""A real AstrBot, booted once for all the modules that do not bring their own."""

import itertools

import pytest

from host import Host

_folders = itertools.count()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "e2e":
            item.add_marker(pytest.mark.host)


@pytest.fixture(scope="module")
def astrbot_root(tmp_path_factory):
    """Importing AstrBot makes a data folder, and sending a message reports it to its makers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASTRBOT_ROOT", str(tmp_path_factory.mktemp("astrbot")))
        patch.setenv("ASTRBOT_DISABLE_METRICS", "1")
        yield


@pytest.fixture(scope="session")
def booted():
    with Host() as host:
        yield host


@pytest.fixture
def host(booted):
    """The shared host with an empty index and a new private chat; its settings are put back."""
    url = f"/api/v1/plugins/{booted.name}/config"
    defaults = booted.api("GET", url)["config"]
    for root in ("/", "D:"):
        booted.say(f"/pathclean {root} --yes")
    booted.say("/new")  # each step of the agent takes the longer, the more has been said
    yield booted
    if booted.api("GET", url)["config"] != defaults:
        booted.set_plugin_config(defaults)


@pytest.fixture
def file(booted):
    """Makes files, in a folder that no other test has used."""
    folder = booted.home / f"t{next(_folders)}"

    def make(name, text="x"):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return str(path)

    make.folder = folder
    return make
