"""The console page in real Chromium, inside the real console, installed from the zip."""

import json
import os

import httpx
import pytest
from playwright.sync_api import expect

import project
from browser import chromium, console, find_chromium, open_page
from helpers import READ, json_lines, paths_in, unavailable
from host import Host

pytestmark = pytest.mark.slow

API = f"/api/v1/plugins/extensions/{project.NAME}"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    with Host(project.build_zip(tmp_path_factory.mktemp("zip"))) as host:
        yield host


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        unavailable("no Chromium on PATH or in $CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, host):
    """Opens the page, and afterwards checks that it raised nothing and fetched nothing foreign."""
    tabs, troubles = [], []

    def visit(**options):
        tabs.append(tab := console(browser, host, **options))
        tab.on(
            "pageerror", lambda error: troubles.append(error) if "compass" in error.stack else None
        )
        tab.on("dialog", lambda dialog: troubles.append(dialog.message))
        tab.on(
            "request",
            lambda r: (
                troubles.append(r.url) if r.frame.parent_frame and host.url not in r.url else None
            ),
        )
        return open_page(tab, host)

    yield visit
    for tab in tabs:
        tab.context.close()
    assert troubles == []


def fill(host, *paths):
    host.agent([(READ, {"path": path}) for path in paths], parallel=True)


def test_search_as_you_type_by_keyboard_with_names_as_text(host, file, visit):
    evil = file("<img src=x onerror=alert(1)>.py")
    fill(host, file("a/tool.py"), file("my_tool.py"), file("tool.yaml"), evil)
    host.say(f'/pathnote "{evil}" <script>alert(2)</script>')
    page = visit()
    shown = page.locator("#rows .path")
    expect(shown).to_have_count(4)
    page.press("#sweep", "/")
    page.page.keyboard.type("tool")
    expect(shown).to_have_text(paths_in(host.say("/pathsearch tool")))
    expect(page.locator("#rows mark")).to_have_text(["tool"] * 3)
    page.select_option("#role", "config")
    expect(shown).to_have_text([f"{file.folder}/tool.yaml"])
    page.select_option("#role", "")
    page.fill("#query", f"tool --under {file.folder}/a")
    expect(shown).to_have_text([f"{file.folder}/a/tool.py"])
    page.fill("#query", "onerorr")
    expect(page.locator("#remark")).to_contain_text("approximate")
    expect(shown).to_have_text([evil])
    expect(page.locator("#rows .note")).to_have_text("<script>alert(2)</script>")
    assert page.locator("img, #rows script").count() == 0
    page.press("#rows .do-copy", "Enter")
    page.fill("#query", "")
    page.press("#query", "ControlOrMeta+V")
    expect(page.locator("#query")).to_have_value(evil)


def test_paging_and_the_treemap(host, file, visit):
    many = [file(f"big/{n}.py") for n in range(30)]
    host.say(f"/pathimport {file('list.txt', chr(10).join([*many, file('small/a.log')]))}")
    page = visit()
    expect(page.locator(".row")).to_have_count(25)
    page.click("#next")
    expect(page.locator(".row")).to_have_count(6)
    expect(page.locator("#next")).to_be_disabled()
    big, small = (page.locator(f".tile.{role}").bounding_box() for role in ("code", "log"))
    assert big["width"] * big["height"] / (small["width"] * small["height"]) == pytest.approx(
        30, rel=0.05
    )
    page.press(".tile.log", "Enter")
    expect(page.locator("#rows .path")).to_have_text([f"{file.folder}/small/a.log"])
    expect(page.locator("#trail button").last).to_have_text("small")
    page.click("#under button")
    expect(page.locator(".row")).to_have_count(25)


def test_tending(host, file, visit):
    keep, gone, secret = file("keep.md"), file("gone.md"), file("secret.md")
    fill(host, keep, gone, secret)
    page = visit()

    def row(path):
        return page.locator(".row", has_text=path)

    row(keep).locator(".do-note").click()
    page.fill("#note-text", "季度 plan")
    page.press("#note-text", "Enter")
    expect(row(keep).locator(".note")).to_have_text("季度 plan")
    assert paths_in(host.say("/pathsearch 季度")) == [keep]

    os.unlink(gone)
    page.click("#sweep")
    expect(page.locator("#notice")).to_contain_text("checked 3, dead 1")
    with page.page.expect_download() as download:
        page.click("#export")
    assert len(json_lines(download.value.path().read_text("utf-8"))) == 3

    page.click("#tidy")
    page.fill("#prefix", "relative")
    page.click("#show-preview")
    expect(page.locator("#tidy-dialog .error")).to_contain_text("not an absolute path")
    page.fill("#prefix", str(file.folder))
    page.click("#show-preview")
    expect(page.locator("#confirm")).to_have_text("Clean 3 rows")
    page.check("#dead")
    expect(page.locator("#confirm")).to_be_hidden()
    page.click("#show-preview")
    expect(page.locator("#preview")).to_contain_text(gone)
    page.click("#confirm")
    expect(page.locator("#notice")).to_contain_text("/pathimport")
    expect(page.locator(".row")).to_have_count(2)

    row(secret).locator(".do-remove").click()
    page.check("[value=forget]")
    page.click("#show-preview")
    page.click("#confirm")
    expect(page.locator("#notice")).to_contain_text("Erased 1 row")
    expect(page.locator("#rows .path")).to_have_text([keep])
    assert list((host.data_dir / "exports").iterdir()) == []


def test_an_empty_index_in_dark_chinese_on_a_phone(host, file, visit):
    fill(host, path := file(f"{'很长的目录名' * 10}/past.md"))
    host.say("/pathclean / --yes")
    host.set_plugin_config({"search_limit": 99})
    page = visit(dark=True, locale="zh-CN", width=390)
    expect(page.locator("#empty")).to_contain_text("索引还是空的")
    expect(page.locator("#warnings")).to_contain_text("search_limit 超出范围")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.click("#history")
    expect(page.locator(".row", has_text=path)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("route", "given"),
    [
        ("search", {"page": "0"}),
        ("search", {"role": "x"}),
        ("search", {"q": "a " * 99}),
        ("search", {"lang": "fr"}),
        ("tree", {"under": "relative"}),
        ("note", {"path": 5}),
        ("note", {"path": "/x/a", "sandbox": "no\nchat"}),
        ("note", {"path": "/x/a", "sandbox": "\ud800"}),
        ("note", ["list"]),
        ("preview", {"prefix": "/", "dead": "no"}),
        ("start", {"kind": "clean"}),
        ("start", {"kind": "drop"}),
    ],
    ids=repr,
)
def test_routes_check_their_input(host, route, given):
    if route in ("search", "tree"):
        response = host.http.get(f"{API}/{route}", params=given)
    else:
        response = host.http.post(f"{API}/{route}", content=json.dumps(given))
    assert (response.status_code, response.json()["status"]) == (400, "error")


def test_routes_need_the_login_and_an_enabled_plugin(host):
    routes = [("GET", name) for name in ("search", "tree", "health", "export", "job")]
    routes += [("POST", name) for name in ("note", "preview", "start")]
    with httpx.Client(base_url=host.url, trust_env=False) as stranger:
        assert {stranger.request(m, f"{API}/{name}").status_code for m, name in routes} == {401}
    host.set_enabled(False)
    refusals = {host.http.request(m, f"{API}/{name}", json={}).status_code for m, name in routes}
    host.set_enabled(True)
    assert refusals == {503}
    assert host.api("GET", f"{API}/search")["rows"] == []
