"""Numbers, dates, sizes and names, however people write them."""

import zipfile
from datetime import datetime

import pytest

from astrpathcompass.support.language import hanzi, numerals
from astrpathcompass.support.language.mangled_names import unzipped
from astrpathcompass.support.records import READ, WRITTEN, Hit, Place, Stat
from helpers import GROUP, MEMBER, fill, listed, names, paths_in

NOW = datetime(2026, 11, 19, 16)  # a Thursday
MB = 2**20


@pytest.fixture
def put(seeded):
    """Adds rows in November 2026. Each is hotter than the one before."""
    seeded.clock, hits = NOW.timestamp, iter(range(1, 99))

    def put(name, at="11-19 09", size=None, action=READ):
        when = datetime.fromisoformat(f"2026-{at}").timestamp()
        with seeded.store.writing() as writer:
            for _ in range(next(hits)):
                writer.hit(Hit(Place(f"/h/{name}"), when, Stat(True, size=size), action=action))

    return put


@pytest.mark.parametrize(
    ("rows", "requests"),
    [
        ("图7.png 图17.png", "图 7.png | 图7 | 图七 | 图 07"),
        ("图07.png 图17.png", "图 7.png | 图7.png"),
        ("ORD-00073.pdf ORD-00730.pdf", "ORD-0073 | ord73 | ORD 73 | 0073"),
        ("1月工资.xlsx 十一月工资.xlsx", "一月工资"),
        (
            "第105章.txt 第15章.txt 第150章.txt",
            "第一百零五章 | 第一〇五章 | chapter one hundred and five",
        ),
        ("第一百五十章.txt 第一百零五章.txt", "第150章 | 第一百五章 | chapter 150"),
        ("week23.md week20.md week3.md", "week twenty-three | the 23rd week | 第二十三周"),
        ("act_IV.pdf act_VI.pdf", "act 4 | the fourth act | 第四幕"),
        ("memoir_part_one.md memoir_part_two.md", "memoir part 1"),
        ("借条50000.pdf 借条5000.pdf", "五万的借条 | 5万借条 | 借条 50,000"),
        ("4年1班.xlsx 1年4班.xlsx", "四年一班"),
        (
            "山海小厨.S02E03.mp4 山海小厨.S03E02.mp4",
            "山海小厨第二季第三集 | 山海小厨第3集 | 山海小厨 season 2 episode 3 | 山海小厨 2x03"
            " | the third episode of the second season | 山海小厨 s2e3",
        ),
        ("小厨第二季第三集.mp4 小厨第三季第二集.mp4", "小厨 S02E03"),
        (
            "排班_20261012.xlsx 排班_20261118.xlsx",
            "11月之前的排班表 | 排班 before November | 截至10月的排班表 | 9月到10月的排班表",
        ),
        (
            "排班_20261118.xlsx 排班_20261012.xlsx",
            "10月以后的排班表 | 11月以后的排班表 | 排班 after October | 排班 since 2026-11-01",
        ),
        ("tax_2024.pdf tax_2025.pdf", "tax before 2025 | 2025年以前的tax"),
        (
            "销售_2026Q3.xlsx 销售_2026Q1.xlsx 销售_2026Q4.xlsx 销售_2025Q3.xlsx 销售_202608.xlsx",
            "上一季度的销售 | last quarter's sales | 今年第三季度的销售 | sales Q3",
        ),
        ("销售_第三季度.xlsx 销售_第一季度.xlsx", "上季度的销售 | Q3 sales"),
        ("巡检_20260908.pdf 巡检_20260317.pdf", "下半年的巡检"),
        (
            "方案v2.docx 方案v3.docx 方案v1.docx",
            "上一版方案 | 方案的上一个版本 | 倒数第二版方案 | 方案 second to last",
        ),
        ("方案v1.docx 方案v2.docx 方案v3.docx", "上上版方案 | 方案 two versions ago"),
        ("plan_v9.md plan_v10.md plan_v8.md", "the previous version of the plan"),
        ("nda_v3.md nda_final.md nda_v2.md", "the nda before the latest one | 定稿之前的nda"),
        ("第12章.txt 第2章.txt", "找一下 第??章.txt"),
        ("x1.csv x12.csv x.csv", "x?.csv | x？.csv | 把x?.csv发我 | do you have x?.csv?"),
        ("照片_018.jpg 照片_18.jpg", "照片_???.jpg | 把照片_???.jpg发我"),
    ],
    ids=lambda value: value.split()[0],
)
@pytest.mark.any_system
def test_the_first_row(seeded, put, rows, requests):
    for name in rows.split():
        put(name)
    for words in requests.split(" | "):
        assert names(seeded, words)[:1] == rows.split()[:1], words


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("tmux_title.ts 1, pane.ts 9", "pane, pane and again pane with a tmux title"),
        ("租房合同.pdf 1, 发票.pdf 9", "发票发票发票和租房合同"),
    ],
)
def test_a_word_that_is_said_again_counts_once(seeded, rows, words):
    fill(seeded, rows)
    assert names(seeded, words)[0] == rows.split()[0]


def test_the_previous_version_alone_is_that_of_the_last_file_that_has_one(seeded):
    fill(
        seeded,
        "notes.md 9, 方案v3.docx 5, 方案v2.docx 1, 方案v1.docx 3, 图v1.png 9 9, 图v2.png 9 8",
    )
    for words in ("the previous version", "上一版"):
        reply = seeded.say(f"/pathsearch {words}")
        assert paths_in(reply)[0] == "/h/方案v2.docx" and "Only a guess" in reply, words


def test_a_number_is_still_found_inside_a_longer_one(seeded):
    fill(seeded, "ORD-00073.pdf 1, ORD-00730.pdf 9, 2017.md 1")
    head, first, second = seeded.say("/pathsearch ORD-0073").splitlines()
    assert "Found it" in head and "00073" in first and "[lacks 0073]" in second
    assert names(seeded, "0073") == ["ORD-00073.pdf", "ORD-00730.pdf"]
    assert "2017.md" in names(seeded, "201")


@pytest.mark.parametrize(
    "pair",
    "十二=12 一百一十=110 三千零五=3005 一万二=12000 二〇二六=2026 廿三=23 贰拾=20".split(),
)
def test_the_value_of_a_numeral(pair):
    numeral, value = pair.split("=")
    assert numerals.value_of(numeral) == int(value)


def test_before_and_after_go_by_the_time_of_use_too(seeded, put):
    put("排班_甲.xlsx", "10-12 09")
    put("排班_乙.xlsx", "11-18 09")
    put("排班_丙.xlsx", "11-02 09")
    for words in ("11月之前用过的排班表", "排班 before November"):
        assert names(seeded, words)[0] == "排班_甲.xlsx", words
    for words in ("上周以后的排班表", "排班 since monday"):
        assert names(seeded, words)[0] == "排班_乙.xlsx", words


def test_a_time_of_day(seeded, put):
    asked = {
        "昨天上午画的图 | the chart you drew yesterday morning | 昨天九点的图": "11-18 09",
        "昨天下午画的图 | the picture from 3pm yesterday": "11-18 15",
        "昨晚画的图 | the chart from last night": "11-18 21",
        "今天早上画的图 | 上午的图 | the chart from this morning": "11-19 08",
    }
    for name, at in zip("abcd", asked.values(), strict=True):
        put(f"{name}.png", at, action=WRITTEN)
    for name, requests in zip("abcd", asked, strict=True):
        for words in requests.split(" | "):
            reply = seeded.say(f"/pathsearch {words}")
            assert paths_in(reply)[0] == f"/h/{name}.png" and "Found it" in reply, words
    assert "Only a guess" in seeded.say("/pathsearch 昨天凌晨画的图")


def test_sizes(seeded, put):
    for name, size in {
        "a.mp4": 80 * MB,
        "b.mp4": 2 * MB,
        "c.mp4": 20 * MB,
        "d.iso": 900 * MB,
    }.items():
        put(name, size=size)
    asked = {
        "a.mp4": "最大的视频 | 超过50M的视频 | 五十兆以上的视频 | the biggest video"
        " | video over 50 MB | 视频 >50mb | 比30M大的视频",
        "b.mp4": "最小的视频 | 不到10M的视频 | 5M以内的视频 | smallest video | video under 0.01 GB",
        "c.mp4": "20M左右的视频 | 10到30M的视频 | the 20 MB video | video between 10 and 30 MB",
        "d.iso": "最大的文件 | the largest file | 超过半个G的文件",
    }
    for name, requests in asked.items():
        for words in requests.split(" | "):
            reply = seeded.say(f"/pathsearch {words}")
            assert paths_in(reply)[0] == f"/h/{name}" and "Found it" in reply, words
    assert "[lacks 超过1G]" in seeded.say("/pathsearch 超过1G的视频")


def test_what_only_looks_like_a_size_or_an_order_is_part_of_a_name(seeded):
    fill(seeded, "5G方案.pdf 1, 4G方案.pdf 9, 最大公约数.md 1, 公约数.md 9")
    assert names(seeded, "那个5G的方案")[0] == "5G方案.pdf"
    assert names(seeded, "那个最大公约数")[0] == "最大公约数.md"


def test_sizes_dates_globs_and_copies_tell_a_member_nothing_of_other_rows(bot):
    bot.read(
        *map(bot.file, ("x1_20260105.mp4", "课表.xlsx", "ORD-00730.pdf")),
        chat=GROUP,
        by_member=True,
    )
    asked = (
        "最大的文件",
        "超过1字节的视频",
        "2027年之前的视频",
        "把x?_*.mp4发我",
        "课表.xlsx",
        "ORD-0073",
    )
    before = [bot.say(f"/pathsearch {words}", MEMBER) for words in asked]
    assert all(map(paths_in, before))
    bot.read(
        *(bot.file(it, "more") for it in ("x2_20260106.mp4", "课表 (1).xlsx", "ORD-00073.pdf"))
    )
    assert [bot.say(f"/pathsearch {words}", MEMBER) for words in asked] == before


LITTER = (
    "__MACOSX/材料/._投标书.docx",
    "材料/._投标书.docx",
    "材料/~$投标书.docx",
    "材料/.~lock.投标书.docx#",
)


def test_twins_and_locks_are_not_indexed(bot):
    bot.read(wanted := bot.file("材料/投标书.docx"), *map(bot.file, (*LITTER, "材料/.DS_Store")))
    assert list(bot.rows()) == [wanted]


def test_those_that_an_earlier_release_indexed_are_found_only_by_their_mark(seeded):
    fill(seeded, ", ".join(["材料/投标书.docx 1", *(f"{name} 9" for name in LITTER)]))
    for words in ("上次那个投标书", "投标书", "*.docx", "今天的word", "投标 --kind document"):
        assert [name for name in names(seeded, words) if "投标" in name] == ["材料/投标书.docx"], (
            words
        )
    assert "Found it" in seeded.say("/pathsearch 上次那个投标书")
    assert names(seeded, "~$投标书.docx") == ["材料/~$投标书.docx"]
    assert len([path for path in seeded.rows() if "投标" in path]) == 5


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_name_from_a_zip_file_is_found_listed_and_sent_as_it_was_meant(
    bot, get, file_sender, encoding
):
    meant = ["人事/员工手册.pdf", "人事/密码.txt"]
    with zipfile.ZipFile(archive := bot.home / "a.zip", "w") as zipped:
        for n, name in enumerate(meant):
            zipped.writestr(str(n) * len(name.encode(encoding)), "x")
    packed = archive.read_bytes()  # zipfile itself would mark the names as UTF-8
    for n, name in enumerate(meant):
        packed = packed.replace(b"%d" % n * len(name.encode(encoding)), name.encode(encoding))
    archive.write_bytes(packed)
    with zipfile.ZipFile(archive) as zipped:
        manual, secret = (zipped.extract(entry, bot.home) for entry in zipped.infolist())
    assert "员工" not in manual
    bot.read(manual, secret)
    reply = bot.say("/pathsearch 员工手册")
    assert paths_in(reply) == [manual] and reply.endswith(bot.path("人事/⟪员工手册⟫.pdf"))
    assert listed(get("手册")) == ["员工手册.pdf"]
    assert "Sent" in get("人事的员工手册") and file_sender.sent == [(manual, "员工手册.pdf")]
    assert "never sent" in get("密码") and len(file_sender.sent) == 1


@pytest.mark.parametrize("name", ["5µm.csv", "Φ±0.1.dwg", "a──b.txt", "Größe_Σ.txt", "│目录│.md"])
def test_other_names_with_such_signs_stay(name):
    assert unzipped(name) == name


@pytest.mark.parametrize(
    "pair",
    ["分类 分類", "头发 頭髮", "发展 發展", "干货 乾貨", "钟表 鍾錶", "余额 馀額", "𬉼气 熰氣"],
)
def test_either_script_finds_both(seeded, pair):
    fill(seeded, ", ".join(f"{name}汇总.xlsx 1" for name in pair.split()))
    for name, other in (pair.split(), pair.split()[::-1]):
        for words in (name, f"{name}*.xlsx", f"那个{name}"):
            assert len(names(seeded, words)) == 2, words
        assert names(seeded, f"{name}汇总.xlsx") == [f"{name}汇总.xlsx", f"{other}汇总.xlsx"]


@pytest.mark.portable
def test_simplifying_twice_changes_nothing():
    every = "".join(map(chr, (*range(0x3400, 0xA000), *range(0x20000, 0x32400))))
    simple = hanzi.simplified(every)
    assert simple != every and len(simple) == len(every) and hanzi.simplified(simple) == simple
