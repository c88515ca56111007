"""Draw logo.png, and photograph WebChat and the page for the docs. Needs .venv and Chromium."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, FloatRect, Page

from browser import API, chromium, console, open_chat, open_page, send_in_chat
from demo import admit_login
from host import Host
from project import ROOT

_LOGO = """
<body style="margin: 0">
<svg viewBox="0 0 256 256" width="256" height="256" style="display: block">
  <rect width="256" height="256" rx="56" fill="#17476f"/>
  <path d="M34 64a16 16 0 0 1 16-16h48l20 20h88a16 16 0 0 1 16 16v112a16 16 0 0 1-16 16H50
           a16 16 0 0 1-16-16z" fill="#3b8ae0"/>
  <circle cx="128" cy="140" r="54" fill="#17476f" stroke="#fff" stroke-width="7"/>
  <g transform="rotate(35 128 140)">
    <path d="M128 97l15 43h-30z" fill="#ffb84d"/><path d="M128 183l15-43h-30z" fill="#fff"/>
  </g>
  <circle cx="128" cy="140" r="5" fill="#17476f"/>
</svg>
"""
_RECEIPT = """
<body style="margin: 0; zoom: 0.6; height: 300px; display: grid; place-items: center;
             background: #8a7560">
<div style="width: 210px; padding: 14px 20px; rotate: -3deg; background: #fdfaf1; color: #333;
            font: 19px/2 serif; box-shadow: 3px 5px 0 #0003">
  <center style="font-size: 26px; border-bottom: 3px double #b33; color: #b33">{}</center>{}
</div>
"""
# For each picture of WebChat: its locale, the photo's text, and what is said with it and later.
_CHATS = {
    "chat-zh": (
        "zh-CN",
        ("收　据", "今收到　三月房租<br>人民币　叁仟贰佰元整<br>￥3,200.00"),
        ("这是房租收据", "好的，收到了。", "我发你的那张房租收据"),
    ),
    "chat": (
        "en-US",
        ("RECEIPT", "Received with thanks<br>Rent for March<br>$ 820.00"),
        ("this is the rent receipt", "Got it.", "send me that rent receipt"),
    ),
}
# Made-up files and their hits.
_FILES = {
    "weather/config.yaml": 31,
    "weather/tool.py": 24,
    "weather/providers/config.py": 12,
    "weather/tests/test_config.py": 7,
    "weather/old_config.toml": 3,
    "blog/_config.yml": 9,
    "blog/posts/杭州游记.md": 14,
    "文档/差旅费报销单_202611.xlsx": 18,
    "文档/差旅费报销单_202610.xlsx": 6,
    "文档/报销制度.pdf": 3,
    "Downloads/报销凭证.zip": 1,
    "文档/服务器 config 备忘.md": 5,
    "deploy/nginx/site.conf": 21,
    "deploy/configure.sh": 4,
    "shop/config/prices.json": 6,
    "skills/report/config.json": 2,
    "logs/bot.log": 27,
    "shop/orders.db": 16,
    "skills/report/SKILL.md": 11,
}


def main() -> None:
    root = Path(tempfile.gettempdir(), "demo")  # it shows in the pictures
    root.mkdir()
    with contextlib.ExitStack() as stack:
        stack.callback(shutil.rmtree, root)
        host, browser = stack.enter_context(Host(root=root)), stack.enter_context(chromium())
        tab = browser.new_page(viewport={"width": 256, "height": 256})
        tab.set_content(_LOGO)
        tab.screenshot(path=ROOT / "logo.png", omit_background=True)
        _fill(host)
        for name, locale, dark, words in (
            ("console", "en-US", False, "the weather config we changed"),
            ("console-zh", "zh-CN", True, "上次那个报销表"),
        ):
            host.api("POST", f"{API}/remember", json={})
            tab = console(browser, host, dark, locale)
            page = open_page(tab, host)
            page.fill("#query", words)
            page.wait_for_selector("mark")
            _save(tab, name)
        admit_login(host)
        for name, chat in _CHATS.items():
            _save(_chat(browser, host, *chat), name, {"x": 0, "y": 42, "width": 640, "height": 735})


def _save(tab: Page, name: str, clip: FloatRect | None = None) -> None:
    tab.wait_for_timeout(1_000)  # for the console's own animation
    shot = Image.open(io.BytesIO(tab.screenshot(clip=clip))).convert("RGB")
    few_colours = shot.quantize(256, Image.Quantize.MEDIANCUT)  # half the size
    few_colours.save(ROOT / "docs" / f"{name}.png", optimize=True)


def _chat(
    browser: Browser, host: Host, locale: str, printed: tuple[str, str], said: tuple[str, ...]
) -> Page:
    """A photo is sent in, and later asked for."""
    caption, answer, request = said
    host.set_plugin_config({"reply_language": locale[:2]})
    host.say("/pathclean / --yes")
    camera = browser.new_page(viewport={"width": 180, "height": 180})
    camera.set_content(_RECEIPT.format(*printed))
    camera.screenshot(path=(photo := host.root / "a91f03c2.jpg"))
    open_chat(tab := console(browser, host, locale=locale), host)
    tab.set_viewport_size({"width": 640, "height": 960})
    tab.locator("input[type=file]").first.set_input_files(photo)
    tab.wait_for_timeout(1_000)
    for _ in range(2):  # one is for the session's title
        host.will_say(answer)
    send_in_chat(tab, caption)
    tab.wait_for_timeout(3_000)
    send_in_chat(tab, request)
    tab.get_by_text(re.compile("已发送|Sent")).wait_for()
    return tab


def _fill(host: Host) -> None:
    lines = []
    for age, (name, hits) in enumerate(_FILES.items()):
        (file := host.home / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        row = {"path": str(file), "hit_count": hits, "last_hit": time.time() - 900 * 1.7**age}
        if name.endswith((".yaml", ".xlsx", ".zip")):
            row["last_write"] = row["last_hit"]
        lines.append(json.dumps(row))
    (host.root / "rows.jsonl").write_text("\n".join(lines))
    host.say(f"/pathimport {host.root}/rows.jsonl")
    host.say("/pathnote ~/weather/config.yaml cities and units 城市与单位")
    os.unlink(host.home / "weather/old_config.toml")
    (host.home / "blog/_config.yml").write_text("edited")
    host.say("/pathsweep")
    host.say("/pathclean ~/shop/config --yes")


if __name__ == "__main__":
    main()
