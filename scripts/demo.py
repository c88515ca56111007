"""A real AstrBot, a scripted model and real files: what the plugin does, as a chat."""

from __future__ import annotations

import contextlib
import sys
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


def main() -> None:
    language = "zh" if "--zh" in sys.argv else "en"
    print("Starting AstrBot on loopback…", flush=True)
    with Host(plugin_config={"reply_language": language}) as host:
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


def _play(host: Host, sheet: str, config: str, scan: str, changes: str) -> None:
    home = host.home
    for name, text in _FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")

    def show(text: str) -> None:
        print(text.replace(str(home), "~").replace(str(host.root), "…"), flush=True)

    def chat(text: str, who: str = "admin", group: int | None = None) -> None:
        show(f"\n{who}> {text}\n{host.say(text, who, group)}")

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
    chat("/pathget pdf")
    chat("2")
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
