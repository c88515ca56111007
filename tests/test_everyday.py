"""Requests as people word them."""

import os
from datetime import datetime

import pytest

from helpers import GROUP, MEMBER, WRITE, fill, names, paths_in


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
        ("安全报告.md 1, 报价.md 9", "aqbg"),
        ("main.py 1, mint.py 9", "mian.py"),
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
        ("报价单_v3.docx 1, 报价单_v1.docx 8, 报价单_v2.docx 1", "最新的报价单 | latest quote"),
        (
            "报价单_v1.docx 1, 报价单_v3.docx 8, 报价单_v2.docx 1",
            "最早的报价单 | 报价单 不要最新的",
        ),
        ("plan_v10.md 1 9, plan_v9.md 5, plan_draft.md 9", "the newest plan"),
        ("方案_定稿.docx 1 9, 方案_v2.docx 5", "最新的方案 | 方案最终版"),
        ("cost_v4.xlsx 1 3, cost_v1.xlsx 9", "费用表最后一版"),
        ("a.xlsx 1 1, b.xlsx 9 w 1", "昨天我发你的表格"),
        ("客户007合同.pdf 1 2, 客户012合同.pdf 9 20", "最新的合同"),
        (
            "合同_签字.pdf 1, 合同_草稿.pdf 9",
            "合同 不要草稿 | 不要草稿的合同 | 合同，草稿不要了 | the contract, not the draft"
            " | 合同不要草稿可以吗 | 合同 不需要草稿 | 合同，草稿不要 | 合同 -草稿",
        ),
        ("合同_未签字.pdf 1, 合同_签字.pdf 9", "没签字的合同"),
        ("不锈钢报价.pdf 1, 报价.pdf 9", "那个不锈钢的报价"),
        ("合同.pdf 1", "合同还在不 | 有合同没"),
        ("合同.pdf 1, 草稿.pdf 9", "没有找到合同 | 你不是有合同吗 | I can not find the contract"),
        ("名单.xlsx 1, 名单.pdf 9", "名单 不要pdf"),
        ("菜单.pdf 1, 菜单.heic 9", "菜单 不要图片"),
        ("日报_1203.docx 1 400, 日报_1204.docx 9 400", "12月3号的日报"),
        ("bloodpressure.csv 1, 体重.csv 9", "血压"),
        ("方案v1.2.docx 1, 方案v2.1.docx 5", "方案1.2 | 1.2版的方案"),
        ("world_20261225.tar.gz 1 w 1, 手机备份 9 40, 手机备份/a.jpg 9 40", "昨天的存档备份"),
        ("a.tar.gz 1 w 1, 手机备份 9 40", "昨天的存档备份"),
        (
            "nginx.conf 1 w, config.yaml 9, what.md 9 3, change.py 9 w 9",
            "which config did we change | what did you write today | 你给我调的那个配置",
        ),
        ("国家奖学金申请表.docx 1, 请假申请表.docx 9, 国画奖.jpg 1", "国奖申请表"),
        ("个人课程表.xlsx 1, 值班表.xlsx 9", "课表"),
        ("山水画册页.pdf 1, 页山.pdf 9", "山页"),
        (
            "events/建筑大赛/统计.xlsx 1, events/建筑大赛 9, events/建筑大赛/a.md 9, b.xlsx 9",
            "建筑大赛那边的表格 | 建筑大赛文件夹里的表 | 建筑大赛的表格",
        ),
        ("demo/audio.mp3 1, demo/video.mp4 9", "视频里的音频 | the audio of the video"),
        ("%E6%8B%9B%E7%94%9F.pdf 1", "招生 | zhaosheng | admissions"),
        ("週報.docx 1", "周报"),
        ("帳號.txt 1", "账号 | 帐号"),
        ("会议纪要.md 1, 会员.md 9", "huiyijy | hyjiyao | hui yi ji yao | 会议记要"),
        ("旅游攻略.md 1", "gonglue | gonglve | lvyougonglue"),
        ("AI课程.md 1, 数学课程.md 9", "aikecheng"),
        ("报销单.md 1", "bao xiao | bao xiao dan"),
        ("职称申报.docx 1, 项目申报.docx 9", "只称申报"),
        ("电工证.pdf 1, 报价.pdf 9", "电工证，物业要看"),
        ("酒吧.jpg 1, 酒店.jpg 9", "酒吧的照片"),
        ("keep.py 1", "keep tool"),
        ("will.pdf 1, notes.txt 9", "find my will"),
        ("help.md 1, list.txt 9", "the help file"),
        ("位置.txt 1", "那个位置"),
        (
            "座位表.xlsx 1 9, 家长电话.xlsx 9 9",
            "今天真是累死了，家长还打电话来说孩子看不清黑板，你先把那个座位表发我吧",
        ),
        ("budget.ods 1", " ".join([*(f"word{n}" for n in range(80)), "budget"])),
    ],
    ids=lambda value: value.split()[0],
)
@pytest.mark.any_system
def test_the_first_row(seeded, rows, requests):
    fill(seeded, rows)
    for words in requests.split(" | "):
        assert names(seeded, words)[:1] == [rows.split()[0]], words


def test_a_time_word_also_fits_the_date_in_a_name(seeded):
    seeded.clock = lambda: datetime(2031, 3, 10, 12).timestamp()
    wanted = {
        "上个月的订单": "订单_203102.csv",
        "last month's orders": "2031/orders_feb.csv",
        "去年的订单": "订单_2030.csv",
        "昨天的日志": "app-2031-03-09.log",
    }
    fill(seeded, ", ".join(f"{name} 1" for name in wanted.values()))
    fill(
        seeded, "订单_203101.csv 9, 订单_202902.csv 9, 2031/orders_jan.csv 9, app-2031-03-08.log 9"
    )
    assert {words: names(seeded, words)[0] for words in wanted} == wanted


def test_written_then_beats_written_once_and_read_then(seeded):
    fill(seeded, "thesis/method.md 1 w 1, thesis/review.md 1 w 30, thesis/review.md 9 1")
    assert names(seeded, "the thesis file you edited yesterday")[0] == "thesis/method.md"


def test_a_number_in_a_shared_folder_does_not_blunt_the_one_in_a_name(bot):
    bot.restart(sweep_enabled=False)
    fill(bot, ", ".join(f"disk8/{month}月对账单.xlsx {month * month}" for month in range(1, 13)))
    assert names(bot, "八月份的对账单")[0] == "disk8/8月对账单.xlsx"


def test_a_typo_is_mended_past_many_names_that_start_alike(seeded):
    fill(seeded, ", ".join([*(f"reply{n}.txt 1" for n in range(60)), "report.md 1"]))
    assert names(seeded, "reprot") == ["report.md"]


def test_a_file_used_yesterday_and_again_today_is_yesterdays_too(seeded):
    fill(seeded, "a.xlsx 1 9, a.xlsx 1 1, a.xlsx 1, b.xlsx 9")
    assert names(seeded, "昨天的表格")[0] == "a.xlsx"


def test_a_glob_finds_all_that_fit(seeded):
    fill(seeded, "a.yaml 1, b/b.yaml 1, c.yaml 1, d.yaml 1, e.yaml 1, a.yaml.bak 9, yaml/a.py 9")
    assert sorted(names(seeded, "*.yaml")) == ["a.yaml", "b/b.yaml", "c.yaml", "d.yaml", "e.yaml"]


def test_a_folders_note_counts_for_what_is_in_it(seeded):
    api, log = (seeded.file(f"astrbot_plugin_weather/{name}") for name in ("api.py", "error.log"))
    seeded.read(api, api, log, other := seeded.file("other.log"), other, chat=GROUP, by_member=True)
    seeded.say(f"/pathnote {os.path.dirname(api)} 天气插件")
    assert names(seeded, "天气插件的日志")[0] == log
    seeded.say(f"/pathnote {os.path.dirname(api)} 小蓝")
    assert names(seeded, "小蓝的日志")[0] == log
    assert seeded.say("/pathsearch 小蓝的日志", MEMBER).count("[lacks 小蓝]") == 2
    assert names(seeded, "weather --kind folder") == [os.path.dirname(api)]


def test_an_everyday_word_hides_no_row_and_only_a_flag_filters(seeded):
    fill(seeded, "报销单.pdf 1 30, excel_tips.md 1, 名单.xlsx 1")
    assert names(seeded, "昨天改的报销表格")[0] == "报销单.pdf"
    assert names(seeded, "excel") == ["excel_tips.md", "名单.xlsx"]
    assert names(seeded, "报销 --kind sheet") == ["名单.xlsx"]
    assert "choose from sheet document" in seeded.say("/pathsearch --kind nope")


def test_what_the_agent_used_comes_before_an_imported_list(bot):
    bot.call(WRITE, {"path": (made := bot.file("expense_report.xlsx"))})
    listed = [bot.file(f"旧/报销表_{n}.xlsx") for n in range(40)]
    bot.say(f"/pathimport {bot.file('list.txt', os.linesep.join(listed))}")
    assert len(bot.rows()) == 41
    reply = bot.say("/pathsearch 上次那个报销表")
    assert paths_in(reply)[0] == made and "Only a guess" in reply
    assert paths_in(bot.say("/pathsearch 上次那个"))[0] == made


def test_a_dead_row_does_not_hide_the_living_forms_of_its_word(bot):
    gone, living = bot.file("invoices.zip"), bot.file("invoice_03.pdf")
    bot.read(gone, living, bot.file("voices.mp3"))
    os.unlink(gone)
    for _ in ("found dead", "known dead"):
        assert names(bot, "invoices") == [living, gone]


def test_a_dead_row_that_matches_best_takes_the_last_line(bot):
    bot.restart(search_limit=3)
    gone, *living = (bot.file(name) for name in ("plan.md", "plans1.md", "plans2.md", "plans3.md"))
    bot.read(gone, *living)
    os.unlink(gone)
    for _ in ("found dead", "known dead"):
        assert names(bot, "plan") == [living[2], living[1], gone]
    assert names(bot, "pla") == living[::-1]


def test_a_members_order_does_not_depend_on_other_rows(seeded):
    for name in ("alpha_one.md", "beta_two.md", "beta_three.md"):
        seeded.seed(f"/h/{name}", chat=GROUP, member=True)
    asked = [
        "alpha beta",
        "gamma",
        "alphx",
        "fapiao",
        "alpha 改过的",
        "表格",
        "利润 beta",
        "最新的beta",
        "上次那个",
        "国奖",
        "lirun",
    ]
    before = [seeded.say(f"/pathsearch {words}", MEMBER) for words in asked]
    fill(
        seeded, ", ".join([*(f"alpha{n}.md 1" for n in range(30)), "gamma 1, alphx 1, 发票.xlsx 1"])
    )
    fill(seeded, "beta_two.md 9 w, profit.md 1, 国家奖学金.md 1")
    assert [seeded.say(f"/pathsearch {words}", MEMBER) for words in asked] == before


def test_the_script_loads_the_tables_only_when_it_needs_them(bot):
    bot.read(bot.file("report.md"))
    loaded = bot.script(
        "search", "report.md", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    ).stderr
    assert "step1_exact_matches" in loaded and "search.vocabulary" not in loaded
