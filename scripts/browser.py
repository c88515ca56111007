"""The real console in Chromium, for the page's tests and its screenshots."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Frame, Page, expect, sync_playwright

from host import Host
from model import LOOPBACK
from project import NAME

API = f"/api/v1/plugins/extensions/{NAME}"
_CHAT_BOX = "textarea:visible, [contenteditable=true]:visible, .chat-text-input"


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    # The console asks the internet for fonts and news; here no name resolves.
    offline = [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}", "--disable-quic"]
    args = [*offline, "--disable-gpu"]  # to emulate one costs more than to draw without
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=args)
        try:
            yield browser
        finally:
            browser.close()


def console(
    browser: Browser, host: Host, dark: bool = False, locale: str = "en-US", width: int = 1_440
) -> Page:
    """A tab that is logged in, and past the console's welcome."""
    stored = {
        "token": host.http.headers["Authorization"].removeprefix("Bearer "),
        "user": "astrbot",
        "astrbot-locale": locale,
        "themeMode": "dark" if dark else "light",
        "uiTheme": "PurpleThemeDark" if dark else "PurpleTheme",
        "astrbot:first_notice_seen:v1": "1",
    }
    context = browser.new_context(viewport={"width": width, "height": 900})
    context.add_init_script(
        f"if (window === top) Object.assign(localStorage, {json.dumps(stored)})"
    )
    return context.new_page()


def open_page(tab: Page, host: Host) -> Frame:
    tab.goto(f"{host.url}/#/plugin-page/{host.name}/compass")
    element = tab.wait_for_selector("iframe")
    frame = element.content_frame() if element else None
    assert frame is not None
    frame.wait_for_selector("#facts li")
    return frame


def leave(tab: Page, host: Host) -> None:
    tab.goto(f"{host.url}/#/about")
    expect(tab.locator("iframe[src*=compass]")).to_have_count(0)


def open_chat(tab: Page, host: Host) -> None:
    """A new session of WebChat."""
    tab.goto(f"{host.url}/#/chat")
    expect(tab.locator(_CHAT_BOX).first).to_be_visible(timeout=30_000)


def send_in_chat(tab: Page, text: str) -> None:
    tab.locator(_CHAT_BOX).first.fill(text)
    # Once the chat has loaded its commands, Enter on a bare one only accepts the suggestion.
    tab.locator(".send-btn:visible").click()
