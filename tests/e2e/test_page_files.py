"""The files behind the page's rows, in real Chromium: viewer, grid, download, and who may not."""

import os
import random
import re
from pathlib import Path

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from astrpathcompass.support import limits
from browser import API
from helpers import SHELL, WRITE

pytestmark = pytest.mark.slow

_UPRIGHT = 0x0112, 6  # EXIF: the phone was held upright
_PHONE = {"width": 390, "locale": "zh-CN"}


def photo(path):
    """Twelve megapixels and some megabytes, stored on its side."""
    noise = Image.frombytes("RGB", (1_008, 756), random.Random(1).randbytes(1_008 * 756 * 3))
    exif = Image.Exif()
    exif[_UPRIGHT[0]] = _UPRIGHT[1]
    noise.resize((4_032, 3_024), Image.Resampling.NEAREST).save(path, exif=exif)
    return path


def index(host, file, *paths):
    host.say(f"/pathimport {file('list.txt', chr(10).join(paths))}")


def id_of(host, words):
    return host.api("GET", f"{API}/search", params={"q": words})["rows"][0]["id"]


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("it => document.activeElement.matches(it)", selector):
            return
        page.page.keyboard.press("Tab")
    raise AssertionError(f"the keyboard does not reach {selector}")


def fits(page):
    return page.evaluate(
        """() => [document.documentElement, ...document.querySelectorAll("dialog[open]")]
        .every((it) => it.scrollWidth <= it.clientWidth)"""
    )


@pytest.mark.portable
def test_a_photo_is_found_seen_and_saved_on_a_phone_by_keyboard_alone(host, file, visit):
    index(host, file, path := photo(file("发票 (1).jpg")), file("notes.md"))
    assert os.path.getsize(path) > 3_000_000
    page = visit(**_PHONE)
    keys = page.page.keyboard
    page.focus("#sweep")
    tab_to(page, "#pictures")
    keys.press("Enter")
    thumbnail = page.locator(".thumb img")
    expect(thumbnail).to_have_js_property("naturalHeight", 320)
    expect(thumbnail).to_have_js_property("naturalWidth", 240)
    expect(page.locator(".thumb b")).to_have_text(["发票 (1).jpg"])
    assert fits(page)
    tab_to(page, ".thumb")
    keys.press("Enter")
    expect(page.locator("#viewer img")).to_have_js_property("naturalHeight", 4_032)
    assert fits(page)
    tab_to(page, "#viewer-download")
    with page.page.expect_download() as saved:
        keys.press("Enter")
    assert saved.value.suggested_filename == "发票 (1).jpg"
    assert Path(saved.value.path()).read_bytes() == Path(path).read_bytes()
    keys.press("Escape")
    expect(page.locator(".thumb")).to_be_focused()
    expect(page.locator("#viewer img")).to_have_count(0)
    page.press("#pictures", "Enter")
    expect(page.locator(".row")).to_have_count(2)
    assert fits(page)


def test_thumbnails_load_as_they_scroll_into_view_and_within_the_limit(host, file, visit):
    paths = [file(f"{n}.png") for n in range(22)]
    for path in paths:
        Image.new("RGB", (640, 480), "teal").save(path)
    os.truncate(huge := file("huge.png"), limits.PREVIEW_PICTURE_BYTES + 1)
    index(host, file, *paths, huge, file("broken.jpg"), file("logo.svg"))
    page, asked = visit(**_PHONE), []
    page.page.on("request", lambda it: "/contents" in it.url and asked.append(it.url))
    page.click("#pictures")
    expect(page.locator(".thumb")).to_have_count(25)
    expect(page.locator(".thumb img").first).to_be_visible()
    page.wait_for_timeout(1_000)
    assert len(asked) <= 8
    for frame in page.locator(".frame").all():
        frame.scroll_into_view_if_needed()
        expect(frame.locator("img").or_(frame.filter(has_text=re.compile(".")))).to_have_count(1)
    expect(page.locator(".thumb img")).to_have_count(22)
    for name, cause in (("huge", "16 MB"), ("broken", "无法显示"), ("logo", "没有缩略图")):
        expect(page.locator(".thumb", has_text=name)).to_contain_text(cause)
    assert len(asked) == len(set(asked)) == 24


def test_markup_is_shown_as_text_and_a_refusal_names_its_cause(host, file, visit):
    markup = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(2)</script>'
    texts = [file("drawing.svg", markup), file("report.html", markup)]
    index(host, file, *texts, file("id_rsa"), file("big.log", "长" * 100_000), file("sheet.xlsx"))
    page = visit()

    def row(name):
        return page.locator(".row", has_text=name)

    for name in ("drawing", "report"):
        row(name).locator(".do-view").click()
        expect(page.locator("#viewer pre")).to_have_text(markup)
        assert page.locator("#viewer :is(svg, img, script)").count() == 0
        page.click("#viewer [data-close]")
    row("big").locator(".do-view").click()
    expect(page.locator("#viewer-remark")).to_contain_text("first 256 KB")
    assert page.text_content("#viewer pre") == "长" * (limits.PREVIEW_TEXT_BYTES // 3)
    page.click("#viewer [data-close]")
    Path(texts[0]).write_bytes("报销单".encode("gbk"))
    row("drawing").locator(".do-view").click()
    expect(page.locator("#viewer .error")).to_contain_text("GBK")
    page.select_option("#viewer-encoding", label="GBK")
    expect(page.locator("#viewer pre")).to_have_text("报销单")
    expect(page.locator("#viewer .error")).to_be_hidden()
    page.click("#viewer [data-close]")
    row("id_rsa").locator(".do-view").click()
    expect(page.locator("#viewer .error")).to_contain_text("credential")
    page.click("#viewer [data-close]")
    expect(row("sheet").locator(".do-view")).to_have_count(0)
    with page.page.expect_download() as saved:
        row("sheet").locator(".do-download").click()
    assert saved.value.suggested_filename == "sheet.xlsx"
    os.unlink(sheet := file("sheet.xlsx"))
    os.symlink(file("private.txt"), sheet)
    row("sheet").locator(".do-download").click()
    expect(page.locator("#notice")).to_contain_text("is now a link")


@pytest.mark.portable
def test_activity_shows_a_write_and_its_move_but_no_import(host, file, visit):
    Image.new("RGB", (64, 48)).save(file("made.png"))
    folder = file.folder
    calls = [
        (WRITE, {"path": f"{folder}/draft.md", "content": "x"}),
        (SHELL, {"command": f"mv {folder}/draft.md {folder}/final.md"}),
        (SHELL, {"command": f"cd {folder} && cp made.png raw.png"}),
        (SHELL, {"command": f"mv {folder}/raw.png {folder}/chart.png"}),
    ]
    host.agent(calls, parallel=True)
    index(host, file, *(file(f"old/{n}.png") for n in range(320)))
    page = visit()
    page.click("#tab-activity")
    for name in ("final.md", "chart.png"):
        expect(page.locator("#days .row", has_text=name).locator(".tag")).to_have_text(
            ["Written", "Moved"]
        )
    expect(page.locator("#days")).not_to_contain_text("old/")
    page.click("#pictures")
    expect(page.locator("#days .thumb b")).to_have_text(["chart.png", "made.png"])
    expect(page.locator("#days .thumb img")).to_have_count(2)


@pytest.mark.portable
def test_a_forget_that_deletes_a_kept_file_does_not_say_that_files_are_untouched(host, visit):
    data = {"url": host.offer_download(b"%PDF"), "file_name": "lease.pdf", "file": "lease.pdf"}
    host.say("看看", attach=[{"type": "file", "data": data}])
    host.say("/pathnote lease.pdf my lease")
    page = visit()
    page.click(".do-remove")
    page.click("#show-preview")
    expect(page.locator("#preview")).to_contain_text("not touched")
    page.check("[name=kind][value=forget]")
    page.click("#show-preview")
    expect(page.locator("#preview")).to_contain_text("deletes 1 file")
    expect(page.locator("#preview")).not_to_contain_text("not touched")


@pytest.mark.portable
def test_an_api_key_reads_no_file_even_one_that_it_has_imported(host, file):
    made = host.api("POST", "/api/v1/api-keys", json={"name": "astrbot", "scopes": ["plugin"]})
    key, path = made["api_key"], file("diary.md", "dear diary")
    with httpx.Client(base_url=host.url, trust_env=False) as client:

        def with_key(method, url, **fields):
            return client.request(method, url, headers={"X-API-Key": key}, **fields).json()["data"]

        sent = with_key("POST", f"{API}/upload", files={"file": ("list.txt", path.encode())})
        with_key("POST", f"{API}/start", json={"kind": "import", **sent})
        [row] = host.wait(lambda: with_key("GET", f"{API}/search")["rows"], "the import")
        # The host also gives a key a signed token for the page's own files.
        entry = with_key("GET", f"/api/v1/plugins/{host.name}/pages/compass")
        [token] = set(re.findall(r"eyJ[\w-]+\.[\w-]+\.[\w-]+", str(entry)))
        ways = [f"ApiKey {key}", f"Bearer {key}", f"Bearer {token}"]
        for route in ("file", "contents", "download"):
            for url in (f"{API}/{route}", f"/api/plug/{host.name}/{route}"):
                for way in ways:
                    answer = client.get(
                        url, params={"id": row["id"]}, headers={"Authorization": way}
                    )
                    assert answer.status_code in (401, 403) and "dear" not in answer.text
            answer = client.get(f"{API}/{route}", params={"id": row["id"], "api_key": key})
            assert answer.status_code == 403 and "API" in answer.json()["message"]
    assert host.http.get(f"{API}/download", params={"id": row["id"]}).text == "dear diary"


def test_a_file_is_named_only_by_its_row_and_never_served_as_a_page(host, file):
    index(host, file, path := file("页面.html", "<script>1</script>"))
    for given in ({"path": path}, {"id": path}, {"id": "-1"}, {"id": "99999999"}):
        assert host.http.get(f"{API}/download", params=given).status_code == 400
    headers = host.http.get(f"{API}/download", params={"id": id_of(host, "页面")}).headers
    assert (headers["content-type"], headers["cache-control"]) == (
        "application/octet-stream",
        "no-store",
    )
    assert headers["content-disposition"].startswith("attachment")
