"""A real AstrBot, booted once for all the modules that do not bring their own."""

import itertools

import pytest
from playwright.sync_api import expect

from browser import API, chromium, console, find_chromium, leave, open_page
from helpers import unavailable
from host import Host

_folders = itertools.count()
expect.set_options(timeout=20_000)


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


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        unavailable("no Chromium on PATH or in $CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def spare_tabs():
    """Tabs with the console loaded, which takes four times as long as to open the page in it."""
    return []


@pytest.fixture
def visit(browser, host, spare_tabs):
    """Opens the page, and afterwards checks that it raised nothing and fetched nothing foreign.

    The page is loaded anew each time, and its sandbox lets it keep nothing in the tab.
    """
    tabs, troubles = [], []
    for route in ("remember", "seen"):
        host.api("POST", f"{API}/{route}", json={})
    listeners = {
        "pageerror": lambda error: troubles.append(error) if "compass" in error.stack else None,
        "dialog": lambda dialog: troubles.append(dialog.message),
        "request": lambda r: (
            troubles.append(r.url)
            if r.frame.parent_frame and not r.url.startswith((host.url, "data:"))
            else None
        ),
    }

    def visit(**options):
        tab = spare_tabs.pop() if spare_tabs and not options else console(browser, host, **options)
        tabs.append((tab, options))
        for event, listener in listeners.items():
            tab.on(event, listener)
        return open_page(tab, host)

    yield visit
    for tab, options in tabs:
        if options or spare_tabs or "/auth/login" in tab.url:
            tab.context.close()
            continue
        tab.context.set_offline(False)
        leave(tab, host)
        tab.unroute_all()
        for event, listener in listeners.items():
            tab.remove_listener(event, listener)
        spare_tabs.append(tab)
    assert troubles == []
