"""Requests as people word them."""

import os
import time
from datetime import date, datetime, timedelta, timezone

import pytest

from astrpathcompass.support import hanzi
from astrpathcompass.support.records import WRITTEN, Hit, Place, Stat
from astrpathcompass.support.search import periods, wording
from helpers import DAY, GROUP, MEMBER, paths_in


@pytest.fixture(params=["alone", "among others"])
def index(bot, request):
    """With the sweep off, so that rows need no files."""
    bot.restart(sweep_enabled=False)
    with bot.store.writing() as writer:
        for n in range(300 if request.param == "among others" else 0):
            writer.hit(Hit(Place(f"/h/w{n % 9}/item{n}.dat"), time.time() - n * 600, Stat(True)))
    return bot


def fill(bot, rows):
    """A row is a name, its hits, and then w if it was written and the days since its use."""
    with bot.store.writing() as writer:
        for row in rows.split(", "):
            name, hits, *more = row.split()
            at = time.time() - DAY * int(next(filter(str.isdigit, more), 0))
            hit = Hit(Place(f"/h/{name}"), at, Stat(True))
            for _ in range(int(hits)):
                writer.hit(hit._replace(action=WRITTEN) if "w" in more else hit)


def names(bot, words, *viewer):
    return [path.removeprefix("/h/") for path in paths_in(bot.say(f"/pathsearch {words}", *viewer))]


@pytest.mark.parametrize(
    ("rows", "requests"),
    [
        (
            "差旅费报销单_202611.xlsx 1, 值班表.xlsx 9, 会议.docx 9",
            "上次那个报销表发我 | 十一月的报销 | 报销，合同 | 报销表 | 2026年11月 报销",
        ),
        ("报销单_202611.xlsx 1, 报销单_202610.xlsx 3", "十一月的报销 | November 报销 | 11月报销单"),
        ("方案_v2.docx 1, 方案_v3.docx 2", "第二版方案 | second 方案"),
        ("数据库备份脚本.sh 1, app.db 9", "备份数据库"),
        ("nginx/nginx.conf 9, nginx/conf.d/pan.conf 2 w", "nginx配置"),
        (
            "nginx/conf.d/pan.conf 2 w, nginx/nginx.conf 9",
            "the nginx config we changed | 改过的nginx配置",
        ),
        (
            "config.yaml 1, other/history/profile.txt 9",
            "where is the config file | Where's my config?",
        ),
        (
            "trend.png 1 w 1, cat.png 40 3, old.jpg 40 w 4, a.md 9 w 1",
            "昨天画的那张图 | the chart from yesterday",
        ),
        ("a.pdf 1 3, b.pdf 9", "三天前的pdf | the pdf from 3 days ago"),
        ("销售汇总.xlsx 1, 销售.md 9", "excel | 表格 | --kind sheet"),
        ("发票汇总.xlsx 1, 发言.md 9", "fapiao | fphz | 發票 | fapiaohuizong"),
        ("發票.xlsx 1", "发票 | fapiao"),
        ("银行流水.csv 1", "yinhang | yhls"),
        ("baoxiao.py 1", "报销脚本"),
        ("order_export_job.py 1, order.py 9", "OrderExportJob | exportjob | order-export-job"),
        ("policy.py 1", "policies"),
        ("boxes/movies.txt 1", "the movie box"),
        ("résumé.pdf 1", "resume"),
        ("İzin.docx 1", "izin"),
        (
            "shop/cart.py 1, shop/total.py 9, 118.py 9",
            'cart.py:118 | File "/app/shop/cart.py", line 118, in total | cart.py(118,5)',
        ),
        ("report_may.csv 1, report.md 9, a_report.csv 9", "report*.csv | h/rep*_???.csv"),
        ("a*b.txt 1", "a*b"),
        ("error_log.txt 2, catalog.py 6", "log"),
        ("ErrorLog.txt 2, catalog.py 6", "log"),
        ("api/user_service.py 20, service/user.py 1", "user service"),
        ("billing/invoice.pdf 1, billing/rates.csv 9", "billing invoise"),
        ("Config.php 1, config.php 3", "Config.php | Config"),
        ("config.php 1, Config.php 3", "config.php"),
        ("budget.ods 1", " ".join([*(f"word{n}" for n in range(80)), "budget"])),
    ],
    ids=lambda value: value.split()[0],
)
def test_the_first_row(index, rows, requests):
    fill(index, rows)
    for words in requests.split(" | "):
        assert names(index, words)[:1] == [rows.split()[0]], words


def test_a_time_word_also_fits_the_date_in_a_name(index):
    index.clock = lambda: datetime(2031, 3, 10, 12).timestamp()
    wanted = {
        "上个月的订单": "订单_203102.csv",
        "last month's orders": "2031/orders_feb.csv",
        "去年的订单": "订单_2030.csv",
        "昨天的日志": "app-2031-03-09.log",
    }
    fill(index, ", ".join(f"{name} 1" for name in wanted.values()))
    fill(index, "订单_203101.csv 9, 订单_202902.csv 9, 2031/orders_jan.csv 9, app-2031-03-08.log 9")
    assert {words: names(index, words)[0] for words in wanted} == wanted


def test_written_then_beats_written_once_and_read_then(index):
    fill(index, "thesis/method.md 1 w 1, thesis/review.md 1 w 30, thesis/review.md 9 1")
    assert names(index, "the thesis file you edited yesterday")[0] == "thesis/method.md"


def test_a_number_in_a_shared_folder_does_not_blunt_the_one_in_a_name(bot):
    bot.restart(sweep_enabled=False)
    fill(bot, ", ".join(f"disk8/{month}月对账单.xlsx {month * month}" for month in range(1, 13)))
    assert names(bot, "八月份的对账单")[0] == "disk8/8月对账单.xlsx"


def test_a_glob_finds_all_that_fit(index):
    fill(index, "a.yaml 1, b/b.yaml 1, c.yaml 1, d.yaml 1, e.yaml 1, a.yaml.bak 9, yaml/a.py 9")
    assert sorted(names(index, "*.yaml")) == ["a.yaml", "b/b.yaml", "c.yaml", "d.yaml", "e.yaml"]


def test_a_folders_note_counts_for_what_is_in_it(index):
    api, log = (index.file(f"astrbot_plugin_weather/{name}") for name in ("api.py", "error.log"))
    index.read(api, api, log, other := index.file("other.log"), other, chat=GROUP, by_member=True)
    index.say(f"/pathnote {os.path.dirname(api)} 天气插件")
    assert names(index, "天气插件的日志")[0] == log
    assert "天气插件" in index.say("/pathsearch 天气插件的日志").partition("→")[2].splitlines()[0]
    assert names(index, "天气插件的日志", MEMBER) == []
    assert names(index, "weather --kind folder") == [os.path.dirname(api)]


def test_an_everyday_word_hides_no_row_and_only_a_flag_filters(index):
    fill(index, "报销单.pdf 1 30, excel_tips.md 1, 名单.xlsx 1")
    assert names(index, "昨天改的报销表格")[0] == "报销单.pdf"
    assert names(index, "excel") == ["excel_tips.md", "名单.xlsx"]
    assert names(index, "报销 --kind sheet") == []
    assert "choose from sheet document" in index.say("/pathsearch --kind nope")


def test_a_reply_says_when_it_does_not_rest_on_the_words_as_typed(index):
    fill(index, "报销单_202610.xlsx 1, 发票汇总.pdf 1")
    assert index.say("/pathsearch 报销单_202612").splitlines() == [
        "[Compass] No exact match; 1 approximate (报销单_202612 → 报销单 2026):",
        "✓ [misc] [lacks 202612] ✕1 /h/⟪报销单⟫_⟪2026⟫10.xlsx",
    ]
    assert index.say("/pathsearch fapiao").splitlines() == [
        "[Compass] No exact match; 1 approximate (fapiao → 发票):",
        "✓ [misc] ✕1 /h/⟪发票⟫汇总.pdf",
    ]
    assert "No name matches; 1 by kind or time" in index.say("/pathsearch 表格")
    assert index.say("/pathsearch 发票").startswith("[Compass] 1 found")


@pytest.mark.parametrize(
    "words", ["202612", "护照的照片", "my passport photo", "上次那个保单", "b.xlsx"]
)
def test_what_is_not_there_is_not_found(index, words):
    fill(index, "报销单_202610.xlsx 1, cat.jpg 1")
    assert names(index, words) == []


def test_a_dead_row_that_matches_best_takes_the_last_line(bot):
    bot.restart(search_limit=3)
    gone, *living = (bot.file(name) for name in ("plan.md", "plans1.md", "plans2.md", "plans3.md"))
    bot.read(gone, *living)
    os.unlink(gone)
    for _ in ("found dead", "known dead"):
        assert names(bot, "plan") == [living[2], living[1], gone]
    assert names(bot, "pla") == living[::-1]


def test_a_members_order_does_not_depend_on_other_rows(index):
    for name in ("alpha_one.md", "beta_two.md", "beta_three.md"):
        index.seed(f"/h/{name}", chat=GROUP, member=True)
    asked = ["alpha beta", "gamma", "alphx", "fapiao", "alpha 改过的", "表格"]
    before = [index.say(f"/pathsearch {words}", MEMBER) for words in asked]
    fill(
        index, ", ".join([*(f"alpha{n}.md 1" for n in range(30)), "gamma 1, alphx 1, 发票.xlsx 1"])
    )
    fill(index, "beta_two.md 9 w")
    assert [index.say(f"/pathsearch {words}", MEMBER) for words in asked] == before


@pytest.mark.parametrize(
    ("words", "first", "days"),
    [
        ("昨天的", date(2026, 3, 10), 1),
        ("last week", date(2026, 3, 2), 7),
        ("上个月的", date(2026, 2, 1), 28),
        ("周一那个", date(2026, 3, 9), 1),
        ("上周五", date(2026, 3, 6), 1),
        ("on Thursday", date(2026, 3, 5), 1),
        ("十天前", date(2026, 3, 1), 1),
        ("two weeks ago", date(2026, 2, 16), 21),
    ],
)
def test_times_are_days_of_astrbots_zone(words, first, days):
    zone = timezone(timedelta(hours=8))
    now = datetime(2026, 3, 11, 0, 30, tzinfo=zone).timestamp()
    start = periods.midnight(first, zone)
    assert wording.read(words.split(), now, zone).period == (start, start + days * DAY)


def test_simplifying_twice_changes_nothing():
    every = "".join(map(chr, range(0x3400, 0xA000)))
    simple = hanzi.simplified(every)
    assert simple != every and len(simple) == len(every) and hanzi.simplified(simple) == simple


def test_the_script_loads_the_tables_only_when_it_needs_them(bot):
    bot.read(bot.file("report.md"))
    loaded = bot.script(
        "search", "report.md", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    assert "search.literal" in loaded and "search.everyday" not in loaded
