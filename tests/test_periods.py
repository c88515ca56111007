"""Times in words, as a search, a filter and the journal read them."""

import math
from datetime import date, datetime, timedelta, timezone

import pytest

from astrpathcompass.search import step3_parse
from astrpathcompass.search.vocabulary import periods, time_phrases
from astrpathcompass.support.records import WRITTEN, Hit, Place, Stat
from helpers import DAY, fill, names, paths_in

ZONE = timezone(timedelta(hours=8))
NOW = datetime(2026, 3, 11, 0, 30, tzinfo=ZONE).timestamp()  # a Wednesday


def days(first, count):
    start = periods.midnight(date.fromisoformat(first), ZONE)
    return start, start + count * DAY


@pytest.mark.parametrize(
    ("forms", "first", "count"),
    [
        ("昨天的 | Yesterday | 昨天刚", "2026-03-10", 1),
        ("last week | 上週", "2026-03-02", 7),
        ("上个月的 | 二月份 | 2月 | in February | 2026年2月", "2026-02-01", 28),
        ("周一 | 这周一 | last monday", "2026-03-09", 1),
        ("wednesday", "2026-03-11", 1),
        ("last wednesday | 上周三", "2026-03-04", 1),
        ("on Thursday", "2026-03-05", 1),
        ("十天前 | 10 days ago | 1号 | 这个月1号", "2026-03-01", 1),
        ("12月3号 | 十二月三日 | １２月３号的 | Dec 3 | 3rd of December", "2025-12-03", 1),
        ("去年12月3日 | 2025年12月3日 | 2025-12-03 | 12月 3号", "2025-12-03", 1),
        ("十月份的 | 10月 | 去年十月 | october", "2025-10-01", 31),
        ("月初的 | 3月初 | 三月上旬 | 这个月初 | early March", "2026-03-01", 10),
        ("月底 | 上个月底 | 上月末 | 上个月月底 | late feb", "2026-02-21", 8),
        ("last march", "2025-03-01", 31),
        ("28号", "2026-02-28", 1),
        ("上周末的 | 周末 | last weekend", "2026-03-07", 2),
        ("2025年 | 去年", "2025-01-01", 365),
        (
            "上一季度 | 上个季度的 | last quarter | 第四季度 | Q4 | 2025Q4 | Q4 last year",
            "2025-10-01",
            92,
        ),
        ("本季度 | 一季度 | 今年Q1 | this quarter | first quarter of 2026", "2026-01-01", 90),
        ("下半年 | 去年下半年 | H2 2025 | second half of last year", "2025-07-01", 184),
        ("1月到2月 | from January to February | 2026-01-01至2026-02-28", "2026-01-01", 59),
    ],
)
def test_a_request_and_a_filter_read_the_same_days_of_astrbots_zone(forms, first, count):
    for form in forms.split(" | "):
        assert time_phrases.named(form, NOW, ZONE) == days(first, count), form
        assert step3_parse.parse([form, "那个表格"], NOW, ZONE).period == days(first, count), form


@pytest.mark.parametrize(
    ("forms", "count"),
    [("过去一周的 | 近7天 | 一周内 | the past week", 7), ("最近三天 | last 3 days", 3)],
)
def test_the_past_days_reach_to_the_present(forms, count):
    for form in forms.split(" | "):
        assert time_phrases.named(form, NOW, ZONE) == (NOW - count * DAY, days("2026-03-11", 1)[1])


@pytest.mark.parametrize(
    ("form", "exact", "rough"),
    [
        ("two weeks ago", ("2026-02-25", 7), ("2026-02-16", 21)),
        ("一个月前", ("2026-02-11", 28), ("2026-01-01", 90)),
        ("1 year ago", ("2025-03-11", 365), ("2024-01-01", 1096)),
    ],
)
def test_a_filter_is_exact_about_how_long_ago_where_a_request_is_rough(form, exact, rough):
    assert time_phrases.named(form, NOW, ZONE) == days(*exact)
    assert step3_parse.parse([form], NOW, ZONE).period == days(*rough)


@pytest.mark.parametrize(
    ("forms", "first", "last"),
    [
        ("昨天上午 | 昨天早上的 | 周二上午 | yesterday morning", 4, 12),
        ("昨天下午 | 下午 | yesterday afternoon | Tuesday afternoon", 12, 18),
        ("昨晚 | 昨天晚上 | 晚上 | last night | yesterday evening", 18, 29),
        ("昨天下午三点左右 | 昨天3点 | yesterday at 3pm | 3 pm yesterday | 昨天15:00", 14.5, 16),
        ("昨天中午 | lunchtime yesterday", 11, 14),
        ("昨晚十点半 | 10:30pm yesterday", 22, 23),
        ("昨晚12点 | 昨天半夜十二点 | last night at 12:00", 23.5, 25),
    ],
)
def test_a_time_of_day_is_exact_to_the_hour_and_still_ranks_by_its_day(forms, first, last):
    midnight, next_midnight = days("2026-03-10", 1)
    for form in forms.split(" | "):
        hours = (midnight + first * 3_600, midnight + last * 3_600)
        assert time_phrases.named(form, NOW, ZONE) == hours, form
        wide = step3_parse.parse([form, "那个表格"], NOW, ZONE).period
        assert wide == (midnight, max(next_midnight, hours[1])), form


@pytest.mark.parametrize(
    ("forms", "start", "end"),
    [
        (
            "2月之前 | 二月以前的 | 早于2026年2月 | before February | before 2026-02-01",
            None,
            "2026-02-01",
        ),
        ("截至1月 | 1月及以前 | until January", None, "2026-02-01"),
        ("2026年以前 | before 2026 | pre-2026", None, "2026-01-01"),
        ("1月以后 | 1月31日之后 | after January | 2月以来 | since Feb 1", "2026-02-01", None),
        ("3月以后 | from March onwards", "2026-03-01", None),
    ],
)
def test_before_and_after(forms, start, end):
    period = (days(start, 1)[0] if start else periods.EVER, days(end, 1)[0] if end else math.inf)
    for form in forms.split(" | "):
        assert time_phrases.named(form, NOW, ZONE) == period, form


def test_the_journal_takes_before_and_since_refuses_it(bot):
    fill(bot, "a.xlsx 1 9, b.xlsx 1")
    reply = bot.say("/pathlog 昨天之前")
    assert "a.xlsx" in reply and "b.xlsx" not in reply
    assert "--since" in (reply := bot.say("/pathsearch --since 昨天之前")) and not paths_in(reply)


@pytest.mark.parametrize("text", ["昨天晚会", "昨天前端", "昨天后台"])
def test_a_word_that_only_starts_like_a_part_of_the_day_or_a_bound_leaves_the_day(text):
    assert step3_parse.parse([text], NOW, ZONE).time.exact == days("2026-03-10", 1)


@pytest.mark.parametrize(
    "text",
    [
        "三点建议",
        "morning routine",
        "budget 2025",
        "3号楼",
        "may I have it",
        "report_may.csv",
        "13月",
        "2月30号",
        "999年前",
        "周一下",
    ],
)
def test_what_only_looks_like_a_time_is_none(text):
    assert time_phrases.named(text, NOW, ZONE) is None
    assert step3_parse.parse([text], NOW, ZONE).period is None


def test_each_time_finds_its_sheet_in_search_filter_and_journal(seeded):
    now = datetime(2026, 12, 26, 12)
    seeded.clock = now.timestamp
    used = {"十月份的": 60, "12月3号的": 23, "月初的": 18, "上周末的": 6, "最近三天": 2}
    with seeded.store.writing() as writer:
        for name, ago in enumerate(used.values()):
            at = (now - timedelta(ago)).timestamp()
            writer.hit(Hit(Place(f"/h/s{chr(97 + name)}.xlsx"), at, Stat(True), action=WRITTEN))
    sheets = ["sa.xlsx", "sb.xlsx", "sc.xlsx", "sd.xlsx", "se.xlsx"]
    for n, when in enumerate(used):
        assert names(seeded, f"{when}表格")[0] == sheets[n], when
        assert sheets[n] in seeded.say(f"/pathlog {when} --written"), when
        oldest = "sb.xlsx" if when == "月初的" else sheets[n]
        assert names(seeded, f"--kind sheet --since {when}")[-1] == oldest, when
    assert names(seeded, "过去一周的表格")[:2] == ["se.xlsx", "sd.xlsx"]
    since = seeded.say('/pathsearch --kind sheet --since "2 weeks ago"')
    assert paths_in(since) == ["/h/se.xlsx", "/h/sd.xlsx"]


@pytest.mark.parametrize(
    ("words", "minutes"),
    [
        ("最近一小时", 60),
        ("半小时内", 30),
        ("过去两个钟头", 120),
        ("10分钟以内", 10),
        ("last hour", 60),
        ("the past 3 hours", 180),
        ("24小时营业", None),
    ],
)
def test_the_past_hours(words, minutes):
    found = time_phrases.named(words, 1_800_000_000, None)
    assert (found and (1_800_000_000 - found.start) / 60) == minutes
