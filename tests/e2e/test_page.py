"""The console page in real Chromium, inside the real console, installed from the zip."""

import json
import os
import time

import httpx
import pytest
from playwright.sync_api import expect

import project
from browser import API, leave, open_page
from helpers import READ, SHELL, WRITE, json_lines, locked, paths_in
from host import Host

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    with Host(project.build_zip(tmp_path_factory.mktemp("zip"))) as host:
        yield host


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
    page.fill("#query", "where is tool yaml")
    expect(page.locator("#remark")).to_contain_text("The first row is the one.")
    page.fill("#query", "工具 劳动")
    expect(page.locator("#remark")).to_contain_text("only a guess. 工具 → tool")
    expect(page.locator("#rows li").first).to_contain_text("Lacks 劳动")
    page.fill("#query", "onerorr")
    expect(page.locator("#remark")).to_contain_text("approximate")
    expect(shown).to_have_text([evil])
    expect(page.locator("#rows .note")).to_have_text("<script>alert(2)</script>")
    assert page.locator("img, #rows script").count() == 0
    page.press("#rows .do-copy", "Enter")
    page.fill("#query", "")
    page.press("#query", "ControlOrMeta+V")
    expect(page.locator("#query")).to_have_value(evil)


@pytest.mark.portable
def test_a_row_found_by_what_was_said_tells_why(host, visit):
    data = {"url": host.offer_download(b"x"), "file_name": "1.pdf", "file": "1.pdf"}
    host.say("这是房租收据", attach=[{"type": "file", "data": data}])
    page = visit()
    page.fill("#query", "rent receipt")
    expect(page.locator("#rows .recalled")).to_have_text(["file received today · rent receipt"])


@pytest.mark.portable
def test_paging_and_the_treemap(host, file, visit):
    many = [file(f"big/{n}.py") for n in range(28)]
    small = [file(f"small/{n}.log") for n in range(4)]
    host.say(f"/pathimport {file('list.txt', chr(10).join([*many, *small]))}")
    page = visit()
    expect(page.locator(".row")).to_have_count(25)
    page.click("#next")
    expect(page.locator(".row")).to_have_count(7)
    expect(page.locator("#remark")).to_have_text("32 rows.")
    expect(page.locator("#next")).to_be_disabled()
    big, small = (page.locator(f".tile.{role}").bounding_box() for role in ("code", "log"))
    assert big["width"] * big["height"] / (small["width"] * small["height"]) == pytest.approx(
        7, rel=0.05
    )
    page.press(".tile.log", "Enter")
    expect(page.locator("#rows .path")).to_have_count(4)
    expect(page.locator("#trail button").last).to_have_text("small")
    page.click("#clear")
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
    expect(page.locator("#notice")).to_contain_text("Removed 1 row.")
    expect(page.locator(".row")).to_have_count(2)

    row(secret).locator(".do-remove").click()
    page.check("[value=forget]")
    page.click("#show-preview")
    page.click("#confirm")
    expect(page.locator("#notice")).to_contain_text("Erased 1 row")
    expect(page.locator("#rows .path")).to_have_text([keep])
    assert list((host.data_dir / "exports").iterdir()) == []


def import_rows(host, file, *rows):
    lines = (json.dumps(row if isinstance(row, dict) else {"path": row}) for row in rows)
    host.say(f"/pathimport {file('rows.jsonl', chr(10).join(lines))}")


def remove(page, row):
    row.locator(".do-remove").click()
    page.click("#show-preview")
    page.click("#confirm")
    expect(page.locator("#undo")).to_be_enabled()


@pytest.mark.portable
def test_undo_outlasts_a_copy_and_the_trash_restores(host, file, visit):
    import_rows(host, file, *(file(f"{n}.md") for n in range(26)))
    page = visit()
    page.click("#next")
    expect(page.locator(".row")).to_have_count(1)
    remove(page, page.locator(".row"))
    expect(page.locator(".row")).to_have_count(25)
    page.locator(".do-copy").first.click()
    page.click("#undo")
    expect(page.locator("#remark")).to_have_text("26 rows.")
    remove(page, page.locator(".row").first)
    expect(page.locator("#remark")).to_have_text("25 rows.")
    page.locator(".do-restore").first.click()
    expect(page.locator("#remark")).to_have_text("26 rows.")
    notice, pager = (page.locator(name).bounding_box() for name in ("#notice", "#pager"))
    assert notice["y"] + notice["height"] < pager["y"]


def test_import_by_upload_and_an_export_that_says_what_it_holds(host, file, visit):
    fill(host, file("other/b.md"))
    path, page = file("系统/a.md"), visit()
    page.click("#import")
    expect(page.locator("#history-too")).to_be_visible()
    listing = {"name": "a.txt", "mimeType": "text/plain", "buffer": "/old/系统/a.md".encode("gbk")}
    page.set_input_files("#file", listing)
    page.fill("#encoding", "gbk")
    page.fill("#mapping", "/old")
    page.click("#upload")
    expect(page.locator("#import-dialog .error")).to_contain_text("OLD=NEW")
    page.fill("#mapping", f"/old={file.folder}")
    page.click("#upload")
    expect(page.locator(".row.alive", has_text=path)).to_be_visible()
    assert list(host.data_dir.glob(".pathcompass-*")) == []

    page.click(".tile:has-text('系统')")
    for button, name, rows, said in (
        ("#export-part", "pathcompass-part.jsonl", 1, "not a full backup"),
        ("#export", "pathcompass.jsonl", 2, "whole index: 2 rows"),
    ):
        with page.page.expect_download() as download:
            page.click(button)
        assert download.value.suggested_filename == name
        assert len(json_lines(download.value.path().read_text("utf-8"))) == rows
        expect(page.locator("#notice")).to_contain_text(said)


@pytest.mark.portable
def test_forget_warns_and_asks_again_and_its_ban_can_be_lifted(host, file, visit):
    fill(host, first := file("secret/a.md"))
    host.say(f"/pathnote {first} a note")
    page, folder = visit(), os.path.dirname(first)
    page.click(".do-note")
    expect(page.locator("#unpin")).to_have_text("Delete the note and unpin")
    page.press("#note-text", "Escape")
    page.click("#tidy")
    page.fill("#prefix", folder)
    page.check("[value=forget]")
    page.click("#show-preview")
    expect(page.locator("#preview")).to_contain_text("Mentions in other notes go too")
    fill(host, file("secret/b.md"))
    page.click("#confirm")
    expect(page.locator("#tidy-dialog .error")).to_contain_text("now there are 2")
    assert len(paths_in(host.say("/pathsearch secret"))) == 2
    page.click("#confirm:has-text('Forget 2 rows')")
    expect(page.locator("#notice")).to_contain_text("Erased 2 rows")
    bans = host.api("GET", f"{API}/bans")["count"]
    expect(page.locator("#bans-title")).to_contain_text(f"{bans} ban")
    page.fill("#ban", folder)
    page.press("#ban", "Enter")
    expect(page.locator("#notice")).to_contain_text("The ban is lifted")
    assert host.api("GET", f"{API}/bans")["count"] == bans - 1


@pytest.mark.portable
def test_activity_kinds_and_counts_that_follow_a_check(host, file, visit):
    fill(host, gone := file("gone.md"), file("photo.png"))
    host.agent([(WRITE, {"path": f"{file.folder}/sheet.csv", "content": "x"})])
    page = visit()
    expect(page.locator(".row", has_text="sheet.csv").locator(".tag")).to_have_text("Written")
    page.select_option("#kind", "image")
    expect(page.locator("#rows .path")).to_have_text([f"{file.folder}/photo.png"])
    os.unlink(gone)
    page.select_option("#kind", "")
    expect(page.locator("#totals .dead b")).to_have_text("1")
    page.click("#tab-activity")
    expect(page.locator("#days h3")).to_have_count(1)
    expect(page.locator("#days .tag")).to_have_text(["Written", "Read", "Read"])
    page.click("#tidy")
    page.check("#dead")
    page.click("#show-preview")
    page.click("#confirm:has-text('Clean 1 row')")
    expect(page.locator("#days .tag")).to_have_text(["Written", "Read"])


def test_an_input_method_and_a_search_that_survives_leaving_the_page(host, file, visit):
    fill(host, path := file("差旅费报销单.xlsx"), file("other.md"))
    page, asked = visit(), []
    tab = page.page
    expect(page.locator(".row")).to_have_count(2)
    tab.on("request", lambda request: asked.append(request.url) if "q=bao" in request.url else None)
    page.click("#query")
    keyboard = tab.context.new_cdp_session(tab)
    keyboard.send(
        "Input.imeSetComposition", {"text": "bao'xiao", "selectionStart": 8, "selectionEnd": 8}
    )
    expect(page.locator("#query")).to_have_value("bao'xiao")
    tab.wait_for_timeout(400)  # longer than the page waits after a key
    with tab.expect_response(lambda response: "remember" in response.url):
        keyboard.send("Input.insertText", {"text": "报销表"})
    expect(page.locator("#rows .path")).to_have_text([path])
    assert asked == []
    page = come_back(page, host)
    expect(page.locator("#query")).to_have_value("报销表")
    expect(page.locator("#rows .path")).to_have_text([path])


@pytest.mark.portable
def test_one_sandbox_row_and_a_name_with_odd_spaces(host, file, visit):
    odd, plain = file("a\u00a0 b.md "), file("a\u00a0 b.md")
    boxed = [{"path": "/workspace/a.py", "sandbox": f"qq:GroupMessage:{n}"} for n in (1, 2)]
    import_rows(host, file, {"path": odd, "hit_count": 9}, {"path": plain}, *boxed)
    page = visit()
    page.locator(".do-copy").first.click()
    page.press("#query", "ControlOrMeta+V")
    assert page.input_value("#query") == odd
    page.fill("#query", "")
    expect(page.locator(".row")).to_have_count(4)
    remove(page, page.locator(".row", has_text="Sandbox of qq:GroupMessage:1"))
    expect(page.locator(".row")).to_have_count(3)
    remove(page, page.locator(".row").first)
    expect(page.locator(".row")).to_have_count(2)
    left = {(row["path"], row["sandbox"]) for row in host.api("GET", f"{API}/search")["rows"]}
    assert left == {(plain, ""), ("/workspace/a.py", "qq:GroupMessage:2")}


@pytest.mark.portable
def test_the_map_on_a_phone_and_where_paging_stops(host, file, visit):
    small = [f"/many/d{n % 40}/{n}.md" for n in range(1_001)]
    import_rows(
        host,
        file,
        {"path": "/many/big/a.py", "hit_count": 9_000},
        *small,
        {"path": "D:\\a\\b", "hit_count": 5_000},
    )
    page = visit(width=390)
    expect(page.locator("#remark")).to_have_text("More than 1,000 rows.")
    expect(page.locator(".tile b")).to_have_text(["/", "D:\\"])
    top = page.locator("#tiles").bounding_box()["y"]
    assert top < 500
    page.locator(".tile").first.click()
    expect(page.locator(".tile.more")).to_be_visible()
    assert page.locator("#tiles").bounding_box()["y"] == top
    boxes = [tile.bounding_box() for tile in page.locator(".tile").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 23.5
    page.click(".tile.more")
    page.locator("#small button").last.click()
    expect(page.locator("#remark")).to_have_text("25 rows.")

    host.wait(lambda: "/many/d" in host.api("GET", f"{API}/view")["view"]["under"], "the view")
    host.api("POST", f"{API}/remember", json={"tab": "paths", "page": "40"})
    page = visit(width=390)
    expect(page.locator("#page")).to_contain_text("Paging stops at 1,000 rows")
    expect(page.locator("#next")).to_be_disabled()


def test_an_empty_index_in_dark_chinese_on_a_phone(host, file, visit):
    fill(host, path := file(f"{'很长的目录名' * 10}/past.md"))
    host.say("/pathclean / --yes")
    host.set_plugin_config({"search_limit": 99})
    page = visit(dark=True, locale="zh-CN", width=390)
    expect(page.locator("#empty")).to_contain_text("索引还是空的")
    expect(page.locator("#warnings")).to_contain_text("（search_limit）的值 99 不在")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.click("#history")
    expect(page.locator(".row", has_text=path)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def come_back(page, host):
    """To the page, from another of the console's."""
    leave(page.page, host)
    return open_page(page.page, host)


def held(tab, route):
    """The next request to that route waits until the function that is returned is called."""
    waiting = []
    tab.route(f"**{API}/{route}*", lambda request: waiting.append(request), times=1)

    def release():
        while not waiting:
            tab.wait_for_timeout(20)
        waiting[0].continue_()

    return release


def posted(tab, route, text):
    """A block that ends when a post with that text has been answered."""
    return tab.expect_response(lambda r: r.url.endswith(route) and text in r.request.post_data)


def scratch_files(host):
    return list(host.data_dir.rglob(".pathcompass-*"))


def note_of(host, path):
    return next(r["note"] for r in host.api("GET", f"{API}/search")["rows"] if r["path"] == path)


@pytest.mark.portable
def test_a_note_that_has_changed_elsewhere_is_never_erased_unseen(host, file, visit):
    host.say(f"/pathnote {(path := file('a.md'))} first")
    page = visit()
    expect(page.locator(".row .note")).to_have_text("first")
    host.say(f"/pathnote {path} second")
    page.click(".do-note")
    expect(page.locator("#note-text")).to_have_value("second")
    page.fill("#note-text", "mine")
    for button, theirs in (("#unpin", "third"), ("#note-dialog .primary", "<b>fourth</b>")):
        host.say(f"/pathnote {path} {theirs}")
        page.click(button)
        expect(page.locator("#note-stored")).to_contain_text(theirs)
        expect(page.locator("#note-dialog .error")).to_contain_text("changed elsewhere")
        assert (page.input_value("#note-text"), note_of(host, path)) == ("mine", theirs)
    page.click("#note-dialog .primary")
    expect(page.locator(".row .note")).to_have_text("mine")


def test_a_draft_outlasts_the_limit_escape_and_a_lapsed_login(host, file, visit):
    fill(host, path := file("a.md"))
    page = visit()
    tab, text = page.page, page.locator("#note-text")
    page.click(".do-note")
    expect(text).to_be_focused()
    tab.keyboard.insert_text(long := "字" * 523)
    expect(page.locator("#note-length")).to_have_text("523 / 500")
    tab.keyboard.press("Enter")
    expect(page.locator("#note-dialog .error")).to_contain_text("500 characters at most")
    with posted(tab, "draft", '"open":false'):
        tab.keyboard.press("Escape")
    page.click(".do-note")
    expect(text).to_have_value(long)
    expect(page.locator("#note-stored")).to_contain_text("not saved")

    with posted(tab, "draft", "plan"):
        text.fill("季度 plan")
    tab.evaluate("localStorage.token = 'lapsed'")
    text.press("Enter", no_wait_after=True)
    tab.wait_for_url("**/auth/login*")
    page = visit()
    expect(page.locator("#note-text")).to_have_value("季度 plan")
    with posted(page.page, "draft", '"text":null'):
        page.click("#note-cancel")
    assert host.api("GET", f"{API}/noted", params={"path": path})["draft"] is None


@pytest.mark.portable
def test_a_forget_in_chat_takes_drafts_and_replies_that_name_the_path(host, file):
    secret, other = file("zqsecret/a.md"), file("other.md")
    for path, text in ((other, f"see {secret} too"), (secret, "mine")):
        host.api("POST", f"{API}/draft", json={"path": path, "text": text, "open": path == secret})
    sent = host.api("POST", f"{API}/upload", files={"file": ("a.txt", f"{secret}.gone")})
    host.api("POST", f"{API}/start", json={"kind": "import", **sent})
    assert "zqsecret" in str(host.wait(lambda: host.api("GET", f"{API}/job")["job"]["lines"]))
    host.say(f"/pathforget {file.folder}/zqsecret --yes")
    host.api("POST", f"{API}/draft", json={"path": secret, "text": "late", "open": True})
    host.api("POST", f"{API}/remember", json={"tab": "paths", "folder": os.path.dirname(secret)})
    assert "zqsecret" not in str([host.api("GET", f"{API}/{name}") for name in ("view", "job")])
    assert host.api("GET", f"{API}/noted", params={"path": other})["draft"] == "see … too"


@pytest.mark.portable
def test_the_trash_names_its_cleans_marks_a_restore_and_counts_in_a_forget(host, file, visit):
    fill(host, file("店铺/2026/a.md"), file("店铺/2026/b.md"), file("other.md"))
    host.say(f"/pathclean {(folder := f'{file.folder}/店铺')} --yes")
    page = visit()
    entry = page.locator("#trash li").first
    expect(entry.locator(".path")).to_have_text(folder)
    entry.locator(".do-restore").click()
    expect(page.locator("#notice")).to_contain_text("Restored from the trash: added 2")
    expect(entry.locator(".restored")).to_have_text("Restored")
    expect(entry.locator("button")).to_have_count(0)
    host.say(f"/pathclean {folder} --yes")
    page.click("#tidy")
    page.fill("#prefix", folder)
    page.check("[value=forget]")
    page.click("#show-preview")
    expect(page.locator("#preview")).to_contain_text("2 rows in the trash")
    page.click("#confirm:has-text('Forget 2 rows')")
    expect(page.locator("#notice")).to_contain_text("Also erased: 2 in the trash")
    expect(page.locator("#trash")).not_to_contain_text(folder)


@pytest.mark.parametrize("marked_by", ["/pathsweep", "/pathsearch", "the agent"])
@pytest.mark.portable
def test_paging_shows_each_row_once_while_shown_rows_die(host, file, visit, marked_by):
    every = [file(f"{n}.md") for n in range(60)]
    import_rows(host, file, *every)
    page, shown = visit(), []
    for number in (1, 2, 3):
        expect(page.locator("#page")).to_have_text(f"Page {number}")
        shown += (here := page.locator("#rows .path").all_text_contents())
        for path in here[:4]:
            os.unlink(path)
        fill(host, *here[:4]) if marked_by == "the agent" else host.say(marked_by)
        if number < 3:
            with posted(page.page, "remember", f'"page":"{number + 1}"'):
                page.click("#next")
            page = come_back(page, host) if marked_by == "/pathsweep" else page
    assert sorted(shown) == sorted(every)
    expect(page.locator("#next")).to_be_disabled()


@pytest.mark.portable
def test_a_double_click_turns_no_page_that_is_not_there(host, file, visit):
    import_rows(host, file, *(file(f"{n}.md") for n in range(30)))
    page = visit()
    for button, rows, number in (("#next", 5, 2), ("#previous", 25, 1)):
        release = held(page.page, "search")
        page.dblclick(button)
        release()
        expect(page.locator(".row")).to_have_count(rows)
        expect(page.locator("#page")).to_have_text(f"Page {number}")


@pytest.mark.parametrize(
    ("name", "count"), [("/big/d{}/a.md", 150), ("/big/{}.md", 300), ("/big/{}.md", 700)]
)
@pytest.mark.portable
def test_the_map_counts_and_reaches_every_entry_of_a_large_folder(host, file, visit, name, count):
    import_rows(host, file, *map(name.format, range(count)))
    page = visit()
    more = page.locator(".tile.more")
    expect(more).to_be_visible()
    tiles = page.locator(".tile:not(.more) b").all_text_contents()
    assert len(tiles) > 30 and more.get_attribute("title") == f"{count - len(tiles)} more"
    more.click()
    if count > 560:
        page.click(f".do-more:has-text('{count - 560} more')")
    listed = page.locator("#small .role button")
    expect(listed).to_have_count(count - len(tiles))
    assert len({*tiles, *listed.all_text_contents()}) == count
    listed.last.click()
    expect(page.locator("#remark")).to_have_text("1 row.")


@pytest.mark.parametrize("where", ["on the page", "in chat"])
@pytest.mark.portable
def test_the_name_of_a_forgotten_folder_leaves_the_page(host, file, visit, where):
    fill(host, file("zqsecret/a.md"), file("zqsecret/b.md"), kept := file("other/a.md"))
    page = visit()
    page.click(".tile:has-text('zqsecret')")
    expect(page.locator("#trail")).to_contain_text("zqsecret")
    if where == "in chat":
        host.say(f"/pathforget {file.folder}/zqsecret --yes")
        page.click("#sweep")
    else:
        page.click("#tidy")
        page.check("[value=forget]")
        page.click("#show-preview")
        page.click("#confirm")
        expect(page.locator("#notice")).to_contain_text("Erased 2 rows")
        expect(page.locator("#notice")).not_to_contain_text("--undo")
    expect(page.locator("#rows .path")).to_have_text([kept])
    expect(page.locator("body")).not_to_contain_text("zqsecret")
    assert "zqsecret" not in page.content() + page.input_value("#prefix")
    assert "zqsecret" not in come_back(page, host).content()


@pytest.mark.portable
def test_so_does_that_of_a_file_that_the_list_keeps_to(host, file, visit):
    fill(host, secret := file("zqsecret.md"), kept := file("other.md"))
    page = visit()
    page.click(".tile:has-text('zqsecret')")
    expect(page.locator("#under")).to_contain_text(secret)
    host.say(f"/pathforget {secret} --yes")
    page.click("#sweep")
    expect(page.locator("#rows .path")).to_have_text([kept])
    expect(page.locator("body")).not_to_contain_text("zqsecret")


@pytest.mark.portable
def test_a_draft_that_the_server_never_got_is_kept_too(host, file, visit):
    fill(host, file("a.md"))
    page = visit()
    page.page.route("**/draft", lambda request: request.abort())
    page.click(".do-note")
    page.fill("#note-text", "typed offline")
    page.press("#note-text", "Escape")
    page.click(".do-note")
    expect(page.locator("#note-stored")).to_be_visible()
    expect(page.locator("#note-text")).to_have_value("typed offline")


@pytest.mark.portable
def test_a_job_that_has_been_sent_cannot_seem_cancelled_or_failed(host, file, visit):
    fill(host, file("a.md"))
    page, sent = visit(), []
    page.page.route("**/start", lambda request: sent.append(request), times=1)
    page.click(".do-remove")
    page.click("#show-preview")
    with page.page.expect_request("**/start"):
        page.click("#confirm")
    expect(page.locator("#tidy-dialog [data-close]")).to_be_disabled()
    sent[0].fetch()
    sent[0].abort()  # it has arrived, and its answer is lost
    expect(page.locator("#notice p")).to_have_text("Removed 1 row.")
    expect(page.locator("#undo")).to_be_enabled()


def choose_upload(page, content):
    page.click("#import")
    page.set_input_files("#file", {"name": "a", "mimeType": "text/plain", "buffer": content})


@pytest.mark.portable
def test_an_import_says_what_went_wrong_in_the_pages_own_words(host, file, visit, tmp_path):
    path, page = file("my new/a.md"), visit()
    choose_upload(page, (project.ROOT / "logo.png").read_bytes())
    page.click("#upload")
    expect(page.locator("#notice[data-kind=failed]")).to_contain_text("not a text file")
    choose_upload(page, b"/old/a.md")
    page.click("#upload")
    expect(page.locator("#notice")).to_contain_text('fill in "Encoding"')
    expect(page.locator("#notice")).not_to_contain_text("--")
    choose_upload(page, b"/old/a.md")
    page.fill("#mapping", f'/old = "{os.path.dirname(path)}"')
    page.click("#upload")
    expect(page.locator("#rows .path")).to_have_text([path])
    with open(large := tmp_path / "large.jsonl", "wb") as binary:
        binary.truncate(128 * 2**20)
    page.click("#import")
    page.set_input_files("#file", large)
    page.click("#upload")
    expect(page.locator("#import-dialog .error")).to_contain_text("under 128 MB")


@pytest.mark.parametrize("how", ["Cancel", "Escape"])
def test_an_upload_that_is_cancelled_is_not_imported_and_does_not_stay(host, file, visit, how):
    page = visit()
    choose_upload(page, file("a.md").encode())
    release = held(page.page, "upload")
    page.click("#upload")
    page.click("#import-dialog [data-close]") if how == "Cancel" else page.press("#file", how)
    with page.page.expect_response(lambda r: r.url.endswith(("/discard", "/start"))):
        release()
    assert (host.api("GET", f"{API}/search")["rows"], scratch_files(host)) == ([], [])


@pytest.mark.portable
def test_an_abandoned_upload_or_export_does_not_stay(host):
    def abandon():
        host.api("POST", f"{API}/upload", files={"file": ("a.txt", b"/x/a.md")})
        host.api("POST", f"{API}/pack", json={})
        assert len(scratch_files(host)) == 2

    abandon()
    host.reload_plugin()
    assert scratch_files(host) == []

    limits = host.root / f"data/plugins/{host.name}/support/limits.py"
    limits.write_text((text := limits.read_text()).replace("L_MINUTES = 5", "L_MINUTES = 0.05"))
    host.reload_plugin()
    limits.write_text(text)
    abandon()
    host.wait(lambda: not scratch_files(host), "the files to go")
    host.reload_plugin()

    (crashed := host.data_dir / ".pathcompass-0123456789ab.partial").touch()
    os.utime(crashed, (time.time() - 7_200,) * 2)
    host.say("/pathsweep")
    assert scratch_files(host) == []


def test_a_job_carries_on_through_a_second_offline(host, file, visit):
    fill(host, file("a.md"), gone := file("gone.md"))
    page = visit()
    expect(page.locator(".row")).to_have_count(2)
    tab = page.page
    os.unlink(gone)
    with locked(host.data_dir / "pathcompass.db"):  # the sweep waits for it
        with tab.expect_response(lambda response: response.url.endswith("/start")):
            page.click("#sweep")
        tab.context.set_offline(True)
        tab.wait_for_timeout(1_000)
    tab.context.set_offline(False)
    expect(page.locator("#notice[data-kind=done]")).to_contain_text("checked 2, dead 1")
    expect(page.locator("#totals .dead b")).to_have_text("1")


@pytest.mark.portable
def test_the_result_of_a_job_waits_until_a_page_has_shown_it(host, file, visit):
    fill(host, path := file("a.md"))
    host.api("POST", f"{API}/start", json={"kind": "clean", "prefix": path, "lang": "en"})
    host.wait(lambda: host.api("GET", f"{API}/job")["job"]["lines"], "the clean")
    page = visit()
    expect(page.locator("#notice p")).to_have_text("Removed 1 row.")
    page.click("#undo")
    expect(page.locator("#rows .path")).to_have_text([path])
    host.wait(lambda: host.api("GET", f"{API}/job")["job"]["seen"], "the page to say so")
    page = come_back(page, host)
    expect(page.locator(".row")).to_have_count(1)
    expect(page.locator("#notice")).to_be_hidden()


def test_an_export_names_what_it_lacks_and_why_it_failed(host, file, visit):
    fill(host, file("a.md"))
    page = visit()
    with page.page.expect_download():
        page.click("#export")
    expect(page.locator("#notice")).to_contain_text("Bans are not in an export")
    host.set_enabled(False)
    page.click("#export")
    try:
        expect(page.locator("#notice")).to_contain_text("The plugin is disabled or reloading")
    finally:
        host.set_enabled(True)


@pytest.mark.portable
def test_activity_rows_have_copy_and_note_and_roles_are_in_chinese(host, file, visit):
    fill(host, old := file("a.py"))
    host.agent([(SHELL, {"command": f"mv {old} {(new := f'{file.folder}/b.py')}"})])
    page = visit(locale="zh-CN")
    expect(page.locator("#rows .role")).to_have_text("代码")
    expect(page.locator("#legend li")).to_have_text(
        names := "代码 配置 日志 数据库 技能 其他".split()
    )
    expect(page.locator("#role option")).to_have_text(["所有类别", *names])
    expect(page.locator("#facts li", has_text="类别")).to_have_text("类别：代码 1")
    page.click("#tab-activity")
    expect(page.locator("#days .hint")).to_have_text(f"从 {old} 移来")
    page.click("#days .do-copy")
    page.click("#days .do-note")
    expect(page.locator("#note-text")).to_be_focused()
    page.press("#note-text", "ControlOrMeta+V")
    page.press("#note-text", "Enter")
    expect(page.locator("#days .note")).to_have_text(new)


@pytest.mark.parametrize(
    ("route", "given"),
    [
        ("search", {"page": "0"}),
        ("search", {"role": "x"}),
        ("search", {"q": "a" * 1_001}),
        ("search", {"lang": "fr"}),
        ("tree", {"under": "relative"}),
        ("note", {"path": 5}),
        ("note", {"path": "/x/a", "sandbox": "no\nchat"}),
        ("note", {"path": "/x/a", "sandbox": "\ud800"}),
        ("note", ["list"]),
        ("preview", {"prefix": "/", "dead": "no"}),
        ("start", {"kind": "clean"}),
        ("start", {"kind": "drop"}),
        ("start", {"kind": "restore", "name": "../pathcompass.db"}),
        ("start", {"kind": "import", "upload": "../x"}),
        ("start", {"kind": "forget", "prefix": "/x", "previewed": "1"}),
        ("lift", {"prefix": "/never/banned"}),
        ("upload", {}),
        ("note", {"path": "/x/a", "text": "a", "seen": 1}),
        ("draft", {"path": "relative", "text": "a"}),
        ("draft", {"path": "/x/a", "text": "a" * 20_001}),
        ("tree", {"skip": "-1"}),
        ("export", {"parcel": "../pathcompass.db"}),
        ("start", {"kind": "import", "upload": "0" * 12}),
    ],
    ids=lambda value: repr(value)[:60],
)
def test_routes_check_their_input(host, route, given):
    if route in ("search", "tree", "export"):
        response = host.http.get(f"{API}/{route}", params=given)
    else:
        response = host.http.post(f"{API}/{route}", content=json.dumps(given))
    assert (response.status_code, response.json()["status"]) == (400, "error")


def test_routes_need_the_login_and_an_enabled_plugin(host):
    routes = [("GET", name) for name in ("search", "tree", "health", "export", "job")]
    routes += [("GET", name) for name in ("log", "trash", "bans", "view", "noted")]
    routes += [("GET", name) for name in ("file", "contents", "download")]
    routes += [("POST", name) for name in ("draft", "pack", "discard", "seen")]
    routes += [
        ("POST", name) for name in ("note", "preview", "start", "lift", "upload", "remember")
    ]
    with httpx.Client(base_url=host.url, trust_env=False) as stranger:
        assert {stranger.request(m, f"{API}/{name}").status_code for m, name in routes} == {401}
    host.set_enabled(False)
    refusals = {host.http.request(m, f"{API}/{name}", json={}).status_code for m, name in routes}
    host.set_enabled(True)
    assert refusals == {503}
    assert host.api("GET", f"{API}/search")["rows"] == []
