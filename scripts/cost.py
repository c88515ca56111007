"""What a lookup costs the model, through a real AstrBot on a made-up home. Needs ``astrbot``."""

from __future__ import annotations

import json
import re
import sys
from datetime import datetime, timedelta, timezone
from statistics import median
from typing import Any

from host import Call, Host

# Model-written. Each request, with the file that it means.
_REQUESTS = {
    "上次那个报销表": "文档/财务/差旅费报销单_202611.xlsx",
    "租房合同在哪": "文档/个人/租房合同_2026.pdf",
    "昨天画的那张图": "charts/sales_trend.png",
    "备份数据库的脚本": "scripts/数据库备份.sh",
    "天气插件的配置": "bot/plugins/weather/天气配置.yaml",
    "十月的周报": "文档/周报/周报_20261016.docx",
    "会议纪要发我": "文档/会议/产品会议纪要.docx",
    "jianli": "文档/个人/简历.docx",
    "the nginx config": "server/nginx/nginx.conf",
    "where is the deploy script": "scripts/deploy.sh",
    "the user service": "projects/shop/api/user_service.py",
    "that slide deck on the roadmap": "Documents/roadmap_q4.pptx",
    "docker-compose.yml": "server/docker-compose.yml",
    "the error log": "projects/shop/logs/error.log",
    "invoice from Acme": "Downloads/acme_invoice_1042.pdf",
}
_LOOK_ALIKES = [
    *(f"文档/财务/差旅费报销单_2026{month:02}.xlsx" for month in range(1, 11)),
    *(f"文档/周报/周报_2026{month:02}16.docx" for month in range(1, 10)),
    *(f"Pictures/IMG_{number}.jpg" for number in range(4_000, 4_030)),
    *(f"server/nginx/conf.d/{site}.conf" for site in ("blog", "shop", "api")),
    *(
        f"projects/{project}/{name}"
        for project in ("shop", "blog", "crawler", "notes")
        for name in "main.py config.yaml README.md api/order_service.py logs/app.log run.sh".split()
    ),
]


def main() -> None:
    with Host(plugin=None) as host:
        bare = _request_size(host, 1)
    with Host() as host:
        _furnish(host)
        with_skill = _request_size(host, 1)
        by_skill = [_by_skill(host, words) for words in _REQUESTS]
        host.set_plugin_config({"llm_tool_enabled": True})
        with_tool = _request_size(host, 2)
        by_tool = [_lookup(host, ("pathsearch", {"query": words})) for words in _REQUESTS]
    print("| lookup | calls | results (most) | arguments | file first | added to each request |")
    print("|---|---|---|---|---|---|")
    _report("By skill", by_skill, with_skill - bare)
    _report("By tool", by_tool, with_tool - with_skill)


def _furnish(host: Host) -> None:
    """The wanted files were written yesterday; the others were read over the past two months."""
    now, lines = datetime.now(timezone.utc), []
    for number, name in enumerate([*_LOOK_ALIKES, *_REQUESTS.values()]):
        (file := host.home / name).parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        is_wanted = name in _REQUESTS.values()
        at = (now - timedelta(days=1 if is_wanted else 2 + number % 60)).isoformat()
        row = {"path": str(file), "last_hit": at, "last_write": at if is_wanted else None}
        lines.append(json.dumps(row))
    (listing := host.root / "rows.jsonl").write_text("\n".join(lines))
    host.say(f"/pathimport {listing}")


def _request_size(host: Host, group: int) -> int:
    """Of the first request in a new conversation."""
    # With any skill present the host adds its rules for skills, which are not ours to count.
    (host.root / "data/skills/other").mkdir(parents=True, exist_ok=True)
    (host.root / "data/skills/other/SKILL.md").write_text("---\ndescription: Other\n---\n")
    host.agent([], group=group)
    return _size(host.llm_requests[-1])


def _by_skill(host: Host, words: str) -> list[tuple[Call, str]]:
    card = host.root / "data/plugins" / host.name / "skills/pathsearch/SKILL.md"
    [read] = _lookup(host, ("astrbot_execute_shell", {"command": f"cat {card}"}))
    command = re.findall(r"`python (.* search .*)`", read[1])[0]
    command = command.replace("DIR", str(card.parent)).replace("WORDS", words)
    run = ("astrbot_execute_shell", {"command": f"{sys.executable} {command}"})
    [(_, result)] = _lookup(host, run)
    return [read, ((run[0], {"command": f"python {command}"}), result)]


def _lookup(host: Host, call: Call) -> list[tuple[Call, str]]:
    return [(call, host.agent([call])[0])]


def _report(name: str, lookups: list[list[tuple[Call, str]]], added: int) -> None:
    results = [sum(len(result) for _, result in calls) for calls in lookups]
    arguments = [sum(_size(args) for (_, args), _ in calls) for calls in lookups]
    first = 0
    for calls, wanted in zip(lookups, _REQUESTS.values(), strict=True):
        rows = re.findall("^✓ .*", calls[-1][1], re.MULTILINE)
        first += any(row.endswith(wanted.rpartition("/")[2]) for row in rows[:1])
    cells = (
        name,
        median(map(len, lookups)),
        f"{median(results):,} ({max(results):,})",
        median(arguments),
        f"{first} of {len(lookups)}",
        added,
    )
    print("|", " | ".join(map(str, cells)), "|")


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


if __name__ == "__main__":
    main()
