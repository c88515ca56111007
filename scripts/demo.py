"""A real AstrBot, a scripted model and real files: what the plugin does, as a chat."""

from __future__ import annotations

import contextlib
import sys
from functools import partial
from pathlib import Path

from host import USERS, Host
from model import Call

_FILES = {
    "weather/tool.py": "def forecast(city): ...\n",
    "weather/my_tool.py": "UNITS = 'metric'\n",
    "weather/config.yaml": "city: Hangzhou\n",
    "weather/logs/app.log": "started\n",
    "old_probe/tool.py": "print('probe')\n",
    "文档/报销制度.pdf": "%PDF".ljust(317_000),
    "文档/scan_0042.pdf": "%PDF".ljust(2_200_000),
    "shop/profit_analysis.xlsx": "PK".ljust(48_000),
    "bin/expenses.py": "open('差旅费报销单_202611.xlsx', 'w').close()\n",
}
# Ways to ask for the expense sheet, the config, the scan and the day's changes.
_REQUESTS = {
    "zh": ("上次那个报销表", "改过的那个配置", "租房合同", "今天改了什么"),
    "en": (
        "上次那个报销表",
        "the weather config we changed",
        "rental contract",
        "what changed today",
    ),
}
# Files whose names say nothing, with what is said as each is sent in. Then a request that fits
# one of them, and one that fits both.
_SENT_IN = {
    "zh": (
        {"a91f03c2.pdf": "这是打车发票", "merged.pdf": "酒店的发票，先帮我存着"},
        "我发你的那张打车发票",
        "/发文件 发票",
    ),
    "en": (
        {
            "a91f03c2.pdf": "this is the taxi invoice",
            "merged.pdf": "keep this hotel invoice for me",
        },
        "send me that taxi invoice",
        "/pathget invoice",
    ),
}


def main() -> None:
    language = "zh" if "--zh" in sys.argv else "en"
    print("Starting AstrBot on loopback…", flush=True)
    with Host(plugin_config={"reply_language": language}) as host:
        _find_by_words(host, *_SENT_IN[language])
        _play(host, *_REQUESTS[language])
        if "--serve" in sys.argv:
            admit_login(host)
            print(f"\nConsole: {host.url}\nLogin:   astrbot / {host.password}")
            print(f"Page:    {host.url}/#/plugin-page/{host.name}/compass")
            print("Ctrl-C stops it and removes its folder.", flush=True)
            with contextlib.suppress(KeyboardInterrupt):
                host.process.wait()


def admit_login(host: Host) -> None:
    """In WebChat, the sender's id is the login's name."""
    host.configure({"admins_id": [str(USERS["admin"]), "astrbot"]})


def _show(host: Host, text: str) -> None:
    print(text.replace(str(host.home), "~").replace(str(host.root), "…"), flush=True)


def _chat(host: Host, text: str, who: str = "admin", group: int | None = None) -> None:
    _show(host, f"\n{who}> {text}\n{host.say(text, who, group)}")


def _find_by_words(host: Host, captions: dict[str, str], for_one: str, for_both: str) -> None:
    print("\nFiles come in whose names say nothing. Only what is said with them can find them:")
    for name, caption in captions.items():
        address = host.offer_download(b"%PDF".ljust(86_000))
        file = {"type": "file", "data": {"url": address, "file_name": name, "file": name}}
        host.will_say("OK.")
        print(f"\nadmin> [file {name}] {caption}\n{host.say(caption, attach=[file])}")
    for text in (for_one, for_both, "2"):
        _chat(host, text)


def _play(host: Host, sheet: str, config: str, scan: str, changes: str) -> None:
    home = host.home
    for name, text in _FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")

    show, chat = partial(_show, host), partial(_chat, host)

    def work(*calls: Call) -> list[str]:
        for tool, args in calls:
            show(f"  {tool}: {next(iter(args.values()))}")
        return host.agent(calls)

    show("\nThe agent works. No call names the sheet that the script writes:")
    work(
        _read(home / "文档/报销制度.pdf"),
        _shell("wc -c ~/shop/profit_analysis.xlsx"),
        _shell("cd ~/文档 && python3 ~/bin/expenses.py"),
        _shell("cd ~/weather && grep -n forecast tool.py my_tool.py && tail logs/app.log"),
        _shell("echo 'days: 3' >> ~/weather/config.yaml"),
        _shell("wc -c ~/weather/tool.py ~/old_probe/tool.py ~/文档/scan_0042.pdf"),
    )
    chat(f"/pathsearch {sheet}")
    chat("/pathsearch 利润表")
    chat("/pathget 上次那个利润表")
    chat(f"/pathsearch {config}")
    chat(f"/pathnote scan_0042.pdf {scan}")
    chat(f"/pathsearch {scan}")
    chat(f"/pathlog {changes}")
    chat("/pathlog config.yaml")
    show("\nSomeone deletes old_probe/tool.py and edits weather/my_tool.py.")
    (home / "old_probe/tool.py").unlink()
    (home / "weather/my_tool.py").write_text("UNITS = 'imperial'\n", "utf-8")
    chat("/pathsearch tool.py")
    chat("/pathmap")
    chat("/pathmap weather")
    chat("/pathsearch tool.py", who="member", group=42)
    show("\nThe model searches, as its skill tells it to:")
    script = host.root / "data/plugins" / host.name / "skills/pathsearch/scripts/pathsearch.py"
    [result] = work(_shell(f'python3 "{script}" find "上次那个利润表" + "profit income"'))
    show(result.partition("Output:\n")[2].rstrip())
    chat("/pathstatus")


def _read(file: Path) -> Call:
    return "astrbot_file_read_tool", {"path": str(file)}


def _shell(command: str) -> Call:
    return "astrbot_execute_shell", {"command": command}


if __name__ == "__main__":
    main()
