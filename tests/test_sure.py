"""An answer is sure, or says that it is a guess."""

import os
import random
from datetime import datetime

import pytest

from astrpathcompass.operations.search import search
from astrpathcompass.support.records import (
    OPERATOR,
    RECEIVED,
    WRITTEN,
    Hit,
    Place,
    Query,
    Sight,
    Stat,
    Viewer,
)
from helpers import GROUP, MEMBER, fill, json_lines, listed, locked, names, paths_in


def found(bot, words, **options):
    return search(bot.compass, OPERATOR, Query(tuple(words.split()), **options))


@pytest.mark.parametrize(
    ("rows", "sure", "guessed"),
    [
        (
            "租房合同.pdf 1",
            "租房合同 | 那个租房的合同发我 | rent contract",
            "劳动合同 | 租房合同的表格",
        ),
        ("租房合同.pdf 9, 劳动合同.pdf 1", "劳动合同 | 找下劳动合同", "合同 | 那个合同"),
        ("a/config.yaml 9, b/config.yaml 1", "b/config.yaml", "config.yaml | 配置"),
        ("a.yaml 1, a.yaml.bak 9", "a.yaml | a.yaml.bak", "yaml"),
        ("tool.py 1, my_tool.py 9", "tool.py", "py | *.py"),
        ("parent.md 1, 2017.md 1, astrpathcompass.py 1", "parent | 2017", "rent | 17 | compass"),
        ("config.yaml 1, 合同.pdf 1", "hetong", "confgi | ht | 合童"),
        ("报销单.xlsx 1 30", "报销单的表格 | 30天前的报销单", "昨天的报销单 | 报销单_202612"),
        ("a.png 1 w 1, b.png 9 5", "昨天画的图", "那张图 | 昨天的海报 | 上次那个"),
        ("合同_草稿.pdf 1", "合同草稿 | contract draft", "合同 | 合同 不要草稿"),
        ("合同.pdf 1, 报价.pdf 1", "那个合同", "没签字的合同 | 不锈钢报价 | 合同定稿"),
        (
            "v_v1.md 8, v_v2.md 1, 报价_v1.md 8, 报价_v2.md 1",
            "最新的报价 | 第二版报价",
            "第三版报价",
        ),
        ("config.yaml 1", "那个config", "那个old_config"),
        ("方案v2.1.md 1", "方案2.1", "方案1.2"),
        ("蓝底照片.jpg 1, 课本上册.pdf 1", "蓝底的照片", "红底的照片 | 课本下册"),
        ("文章.md 1, 王小明.md 1", "article | 王小明", "seal | 王明"),
        ("周报_a.docx 1 1, 周报_b.docx 1", "昨天的周报a", "今天说的昨天的周报a"),
        ("合同_签字.pdf 1", "签字的合同", "没签字的合同 | 未签字的合同 | 合同 -签字"),
        ("合同_未签字.pdf 1", "没签字的合同 | 未签字的合同", "签字 | 签字的合同 | signed contract"),
        ("unverified.csv 1, no_logo.png 1", "unverified | png without logo", "verified | logo"),
        ("3月工资表.xlsx 1", "三月的工资表", "4月工资表 | april payroll"),
        ("工资表_200510.xlsx 1", "2005年10月工资表", "2006年10月工资表 | 今年的工资表"),
        ("十一月工资.xlsx 1, 第二十课.pdf 1", "十一月工资 | 第20课", "一月工资 | 第二课"),
        (
            "合同_草稿.pdf 1, 报价_v2.md 1, 报价_v3.md 1",
            "最早的报价",
            "最早的合同 | 合同定稿 | 新版合同 | 第一版报价",
        ),
        (
            "方案v2.1.md 1, 计划v1.2.3.md 1",
            "方案 v2.1 | 1.2.3版的计划",
            "方案v1 | 方案 v2 | 计划2.3",
        ),
        ("2号楼3单元.pdf 1", "2号楼3单元的pdf", "3号楼2单元"),
        ("otter/电工证.pdf 1", "电工证 | the pdf in the otter folder", "电工证，老王的"),
        ("维生素D.pdf 1", "那个维生素D", "维生素A"),
        (
            "user1/报价_v2.md 1, week3/notes.md 1, v4/方案.md 1, no5210/发票.pdf 1",
            "报价 user1 | 第三周的笔记 | 第四版方案 | 5210 发票",
            "第一版报价 | 报价 1 | 报价v1",
        ),
        (
            "a_v1.md 1, a_v2.md 1, 图1.png 1 9, 图2.png 1 5, 图3.png 1",
            "最早的图",
            "旧的图 | 最新的",
        ),
        ("3月4月对比.xlsx 1, 电影.srt 1", "3月4月对比 | 电影的字幕", "4月对比"),
        ("will.pdf 1", "will", "find my will"),
    ],
    ids=lambda value: value.split()[0],
)
@pytest.mark.any_system
def test_sure_or_a_guess(seeded, rows, sure, guessed):
    fill(seeded, rows)
    for words in sure.split(" | "):
        assert found(seeded, words).sure, words
        assert "guess" not in seeded.say(f"/pathsearch {words}"), words
    for words in guessed.split(" | "):
        assert found(seeded, words).records and not found(seeded, words).sure, words
        assert "only a guess" in seeded.say(f"/pathsearch {words}").lower(), words


# A request, the only similar file, and the file that would have been right.
NEAR_MISSES = """
    广州到成都 | 成都到广州.pdf | 广州到成都.pdf
    md to html | html_to_md.py | md_to_html.py
    pdf转word的脚本 | word转pdf.py | pdf转word.py
    那个会议视频 | 视频会议.mp4 | 会议视频.mp4
    v1 to v2 diff | v2_to_v1_diff.txt | v1_to_v2_diff.txt
    妈妈的朋友 | 朋友的妈妈.jpg | 朋友_妈妈.jpg
    刘洋的简历 | 刘洋洋_简历.pdf | 简历_刘洋.pdf
    刘洋的简历 | 刘洋洋/简历.pdf | 刘洋/简历.pdf
    主任名单 | 副主任名单.xlsx | 主任名单_2026.xlsx
    president list | vice_president_list.csv | PresidentList.csv
    C#面试题 | C++面试题.pdf | C#_面试题.pdf
    C面试题 | C++面试题.pdf | C_面试题.pdf
    那个C++的笔记 | C笔记.md | C++笔记.md
    B组方案 | A组方案.docx | B组_方案.docx
    the IT budget | budget.xlsx | it_budget.xlsx
    send me plan a | plan.md | plan_a.md
    ≥60岁名单 | ≤60岁名单.xlsx | ≥60岁_名单.xlsx
    那个lease | Revoked/lease.pdf | flat/lease.pdf
    去年的体检报告 | 2024/体检报告.pdf | 2025/体检报告.pdf
    -20度曲线 | 20度曲线.png | -20度_曲线.png
    盖章的协议 | 协议_未盖章.pdf | 协议_盖章.pdf
    没盖章的协议 | 协议.pdf | 协议_未盖章.pdf
    map without labels | map_with_labels.png | map_no_labels.png
    map without labels | map_labels.png | map_without_labels.png
    报价单 | 报价单_作废.xlsx | 报价单_v3.xlsx
    报价单 | 作废/报价单.xlsx | 客户/报价单.xlsx
    the lease | lease_template.docx | lease_final.docx
    期末试卷 | 期末试卷答案.pdf | 期末试卷 (1).pdf
    config.yaml | config.yaml.bak | config.yaml
    旧版合同 | 合同.pdf | 合同_旧版.pdf
    下个月的值班表 | 值班表_11月.xlsx | 值班表_12月.xlsx
    下个月的值班表 | 值班表.xlsx | 值班表_202612.xlsx
    6月2日纪要 | 纪要_2月6日.docx | 纪要_20260602.docx
    今年的预算 | 2025/预算.xlsx | 2026/预算.xlsx
    上一季度的销售 | 销售_202608.xlsx | 销售_2026Q3.xlsx
    11月之前的排班表 | 排班_20261118.xlsx | 排班_20261012.xlsx
    设计v3 | 设计v3.1.psd | 设计_第三版.psd
    利率1.5 | 利率1.05.xlsx | 利率_1.5.xlsx
    四年一班 | 一年四班.xlsx | 4年1班.xlsx
    part 2 | part_1 (2).pdf | part_2 (1).pdf
    part 2 | part (2).pdf | part_II.pdf
    流浪地球 | 流浪地球2.mp4 | 流浪地球_2019.mp4
    index.js | index.json | index.js
    那个index.js | js/index.json | index.js
    说明.doc | 说明.docx | 说明.doc
    report.pdf please | report.pdf.zip | report.pdf
    名单的excel | 名单.csv | 名单.xlsx
    会议录音 | 会议录音.txt | 会议录音.m4a
    Dockerfile | Dockerfile.dev | Dockerfile
    that dockerfile | Dockerfile.dev | Dockerfile
    装修之前的照片 | 装修.jpg | 装修之前.jpg
    photo before the renovation | renovation.jpg | before_renovation.jpg
    last chapter | chapter.docx | last_chapter.docx
    今天的日报 | 日报_1118.docx | 日报_1119.docx
    A-成绩 | A成绩.pdf | A-_成绩.pdf
    星际穿越 | 星际穿越.srt | 星际穿越.mkv
    那份合同 | 协议.pdf | contract.pdf
"""


def test_a_near_miss_is_listed_first_but_is_not_sure(bot):
    bot.restart(sweep_enabled=False)
    bot.clock = datetime(2026, 11, 19, 16).timestamp
    for n, line in enumerate(NEAR_MISSES.strip().splitlines()):
        words, *files = map(str.strip, line.split(" | "))
        for name, is_right in zip(files, (False, True), strict=True):
            chat = f"qq:GroupMessage:{n}{is_right}"  # where it is the only row
            with bot.store.writing() as writer:
                writer.hit(Hit(Place(f"/h/{name}"), bot.clock(), Stat(True), chat))
            answer = search(bot.compass, Viewer(Sight.GROUP, chat), Query(tuple(words.split())))
            assert [row.path for row in answer.records] == [f"/h/{name}"], line
            assert answer.sure is is_right, (words, name)


@pytest.mark.parametrize(
    "copy", ["课表 (1).xlsx", "新/课表（2）.xlsx", "课表 - 副本.xlsx", "课表 2.xlsx"]
)
def test_an_exact_name_is_sure_unless_a_numbered_copy_is_newer(bot, get, file_sender, copy):
    original, copied = bot.file("课表.xlsx"), bot.file(copy)
    others = bot.file("课表_v2.xlsx"), bot.file("课表 (1).pdf")
    os.utime(original, (2_000_000, 2_000_000))
    bot.read(original, copied, *others)
    for words in ("课表.xlsx", "课表"):
        assert listed(get(words))[:2] == ["课表.xlsx", os.path.basename(copy)], words
    assert not file_sender.sent
    assert "Sent" in get(original) and "Sent" in get(os.path.basename(copy))
    os.utime(copied, (1_000_000, 1_000_000))
    bot.read(copied)
    assert "Sent 课表.xlsx" in get("课表.xlsx") and "Sent 课表.xlsx" in get("课表")


@pytest.mark.parametrize("sent_as", ["notes (1).pdf", "notes.pdf"])
def test_so_does_a_newer_file_that_was_sent_under_such_a_name(bot, sent_as):
    os.utime(original := bot.file("notes.pdf"), (2_000_000, 2_000_000))
    bot.read(original, chat=GROUP, by_member=True)
    bot.receive(received := bot.file("a91f03c2.pdf"), sent_as)
    for words in ("notes.pdf", "send me notes.pdf"):
        answer = found(bot, words)
        assert not answer.sure and {row.path for row in answer.records} == {original, received}
    bot.read(received, chat=GROUP, by_member=True)  # which tells the group nothing of that name
    assert search(bot.compass, MEMBER, Query(("notes.pdf",))).sure
    os.unlink(received)
    bot.say("/pathsweep")
    assert found(bot, "notes.pdf").sure


def test_an_exact_name_with_spaces_is_sure_beside_names_that_have_its_words(seeded):
    for hits, name in enumerate(("annual report", "report annual", "annual report 2025"), 1):
        seeded.seed(f"/h/{name}.pdf", hits)
    for words in ("annual report.pdf", "Annual Report"):
        assert found(seeded, words).sure and names(seeded, words)[0] == "annual report.pdf", words


def test_a_note_or_a_senders_name_passes_the_same_test(bot):
    bot.read(scan := bot.file("scan_0042.pdf"))
    bot.say(f"/pathnote {scan} 租房合同")
    bot.receive(bot.file("a91f03c2.pdf"), "副主任名单.pdf")
    asked = ("那个租房合同", "合同", "副主任名单", "主任名单", "scan_0042")
    assert [found(bot, words).sure for words in asked] == [True, False, True, False, True]
    bot.receive(wanted := bot.file("b2.pdf"), "主任名单.pdf")
    answer = found(bot, "主任名单.pdf")
    assert answer.sure and answer.records[0].path == wanted
    bot.say(f"/pathnote {scan} 已作废")
    assert not found(bot, "那个scan_0042").sure and found(bot, "scan_0042.pdf").sure


def test_a_guess_names_what_each_row_lacks(seeded):
    fill(seeded, "租房合同.pdf 1, 发货清单.xlsx 1, 报销单_202610.xlsx 1")
    assert seeded.say("/pathsearch 劳动合同").splitlines() == [
        "[Compass] Only a guess; 1 approximate (劳动合同):",
        "✓ [misc] [lacks 劳动] ✕1 /h/租房⟪合同⟫.pdf",
    ]
    assert seeded.say("/pathsearch 补货清单").splitlines()[:2] == [
        "[Compass] Only a guess; 1 approximate (补货清单):",
        "✓ [misc] [lacks 补货] ✕1 /h/发⟪货清单⟫.xlsx",
    ]
    assert "[lacks 202612] ✕1 /h/⟪报销单⟫" in seeded.say("/pathsearch 报销单_202612")


def test_a_date_in_the_name_counts_for_more_than_the_time_of_use(seeded):
    seeded.clock = datetime(2026, 12, 26, 13).timestamp  # a Saturday
    with seeded.store.writing() as writer:
        for name in ("11月工资表.xlsx", "周一课表.xlsx", "日报_20261225.md", "2025/年报.pdf"):
            writer.hit(Hit(Place(f"/h/{name}"), seeded.clock(), Stat(True)))
    for words in ("12月工资表", "周六课表", "12月26号的日报", "2026年的年报"):
        answer = found(seeded, words)
        assert not answer.sure and answer.lacking[answer.records[0].id], words
    assert found(seeded, "昨天的日报").sure


def test_a_row_shows_the_name_that_its_escapes_stand_for(bot):
    bot.read(bot.file("%E6%8B%9B%E7%94%9F.pdf"))
    assert bot.say("/pathsearch 招生").endswith(f"← {bot.path('⟪招生⟫.pdf')}")


def test_when_no_row_shares_a_word_three_of_the_kind_time_or_filter_are_guessed(seeded):
    fill(seeded, ", ".join(f"p/{n}.jpg {n} {40 * (n > 1)}" for n in range(1, 7)) + ", q/a.md 1 400")
    best = ["p/1.jpg", "p/6.jpg", "p/5.jpg"]
    for words in ("护照的照片", "my passport photo", "护照 --kind image", "护照 --under /h/p"):
        assert names(seeded, words) == best, words
        assert seeded.say(f"/pathsearch {words}").count("[lacks ") == 3
    assert names(seeded, "400天前的护照") == ["q/a.md"]
    for words in ("护照", "上次那个保单", "202612", "b.md", "护照的视频"):
        assert names(seeded, words) == [], words


def test_a_members_guesses_and_certainty_come_from_their_own_rows(bot):
    bot.read(own := bot.file("a/profit.csv"), chat=GROUP, by_member=True)
    asked = ("利润表", "护照的表格", "护照 --kind sheet", "护照的照片", "profit")
    before = [bot.say(f"/pathsearch {words}", MEMBER) for words in asked]
    assert "Found it" in before[0] and paths_in(before[1]) == [own]
    bot.read(*map(bot.file, ("b/profit.csv", "护照.csv", "cat.jpg")))
    assert [bot.say(f"/pathsearch {words}", MEMBER) for words in asked] == before


def test_counts_tell_exact_rows_from_loose_ones(seeded):
    fill(seeded, ", ".join(f"客户{n:03}/合同{v}.pdf 1" for n in range(10) for v in "abc"))
    head, *rows, guess, last = seeded.say("/pathsearch 客户007 合同").splitlines()
    assert head == "[Compass] 3 found, and 5 approximate (客户007 合同):"
    assert ["[lacks 007]" in row for row in rows] == [False] * 3 + [True] * 5
    assert last.startswith("Exact matches: 3. Approximate: 27. These are the first 8.")
    assert seeded.say('/pathsearch "客户007 合同"').splitlines() == [head, *rows, guess, last]


def test_only_the_first_json_line_can_be_sure_and_it_imports_all_the_same(bot):
    bot.read(bot.file("profit_analysis.xlsx"), bot.file("cost_analysis.xlsx"))
    lines = bot.script("search", "--json", "利润分析").stdout
    assert [row["sure"] for row in json_lines(lines)] == [True, False]
    for limit in ("1", "8"):
        rows = json_lines(bot.script("search", "--json", "--limit", limit, "分析").stdout)
        assert {row["sure"] for row in rows} == {False}
    assert "skipped 0" in bot.say(f"/pathimport {bot.file('rows.jsonl', lines)}")
    bot.store.export_jsonl(export := bot.home / "export.jsonl")
    assert "sure" not in json_lines(export.read_text("utf-8"))[0]


def test_a_dead_rival_counts_only_if_it_matches_better(bot):
    old, new, best = (bot.file(name) for name in ("a/plan.md", "b/plan.md", "plan_b.md"))
    bot.read(old, new, best)
    os.unlink(old)
    with locked(bot.store.file):
        assert not found(bot, "plan.md").sure
    assert found(bot, "plan.md").sure
    os.unlink(new)
    assert paths_in(bot.say("/pathsearch plan"))[0] == best and not found(bot, "plan").sure


@pytest.mark.portable
def test_any_text_gets_an_answer_that_does_not_depend_on_the_limit(seeded):
    parts = (
        "利润 profit 合同 不要 最新 的 了 表 图 昨天 12月 3号 上次 那边 里面 not the find today é İ"
        " 1.2 v 2026 0 . , ~ / \\ _ - % %E6 * ' \" 😀 ｖ ß ㍿ ² ٣ ー 한 bao xiao ｡ 你 过 单 may"
        " 之前 以后 到 before Q3 下午 3点 pm 超过 50M 最大 上一版 第 一百 万 one IV S02"
        " ? (1) # + 9999年 %00 .pdf"
    ).split()
    pick = random.Random(1)

    def text(most):
        return "".join(pick.choice(parts) + pick.choice(["", "", " "]) for _ in range(most))

    for n in range(60):
        seeded.seed(f"/h/{n % 4}/x{text(3)}{pick.choice(['.xlsx', '.png'])}", ago=n * 20_000)
    for _ in range(150):
        words = text(pick.choice([1, 2, 3, 6, 30]))
        few, many = (found(seeded, words, limit=limit) for limit in (2, 40))
        assert (few.records, few.sure) == (many.records[:2], many.sure), words
        assert not (many.sure and many.lacking.get(many.records[0].id)), words


def test_text_that_unfolds_past_the_limit_is_refused(bot):
    assert "1000 characters" in bot.say("/pathsearch " + "\ufdfa" * 1_000).replace(",", "")


def test_just_now_is_the_last_few_minutes_before_the_rest_of_today(seeded):
    seeded.clock = datetime(2026, 12, 26, 13).timestamp

    def hit(name, minutes_ago, action):
        with seeded.store.writing() as writer:
            at = seeded.clock() - 60 * minutes_ago
            writer.hit(Hit(Place(f"/h/{name}"), at, Stat(True), action=action))

    for minutes_ago in range(100, 109):
        hit("随手发.pdf", minutes_ago, RECEIVED)
        hit("chart.png", minutes_ago, WRITTEN)
    hit("scan.jpg", 3, RECEIVED)
    hit("plot.png", 2, WRITTEN)
    for words in ("我刚发的文件", "我刚才发的", "我刚发你的文件", "the file I sent just now"):
        assert names(seeded, words)[0] == "scan.jpg" and found(seeded, words).sure, words
    assert names(seeded, "刚画的图")[0] == "plot.png"
    assert not found(seeded, "我今天发的文件").sure
    hit("scan2.jpg", 3, RECEIVED)
    assert not found(seeded, "我刚发的文件").sure


def test_a_received_file_is_not_surely_one_that_was_made_nor_the_reverse(bot):
    bot.receive(bot.file("IMG_1.jpg"), f"IMG_{datetime.now():%Y%m%d}_0931.jpg")
    bot.receive(bot.file("报价单.pdf"), "报价单.pdf")
    fill(bot, "合同.docx 1 w")
    for words in ("今天画的图", "你做的报价单", "我发你的合同"):
        assert found(bot, words).records and not found(bot, words).sure, words
    for words in ("今天发你的图", "我发你的报价单", "报价单"):
        assert found(bot, words).sure, words


def test_the_newest_that_is_left_is_not_surely_the_newest(bot):
    first, second, third = (bot.file(f"报价单_v{n}.docx") for n in (1, 2, 3))
    bot.read(first, second, third)
    os.unlink(first)
    assert found(bot, "最新的报价单").sure and not found(bot, "最早的报价单").sure
    os.unlink(third)
    answer = found(bot, "最新的报价单")
    assert answer.records[0].path == second and not answer.sure
    assert third in [row.path for row in answer.records]
