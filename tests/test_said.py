"""Finding a file by what was said: what is kept, the order, what is sure, and who may know."""

import json
import random
import time
from datetime import datetime

import pytest

from astrpathcompass.operations.search import counts, search
from astrpathcompass.search.said.messages import Speech
from astrpathcompass.support import limits
from astrpathcompass.support.language import fingerprints
from astrpathcompass.support.records import OPERATOR, Query, Sight, Viewer
from helpers import ADMIN, ADMIN_IN_GROUP, DAY, GROUP, MEMBER, names, sql, turn

PHOTO = "a91f03c2.jpg"


@pytest.fixture
def bot(bot):
    bot.restart(sweep_enabled=False)
    return bot


def found(bot, words, viewer=ADMIN):
    return search(bot.compass, viewer, Query(tuple(words.split())))


def kept(text):
    return set().union(*Speech(text, time.time()).cut()[:2])


# What is kept


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("这是三月房租的收据", "房租收据"),
        ("这是三月房租的收据", "收据"),
        ("这是三月房租的收据", "房租收據"),
        ("這是三月房租的收據", "房租收据"),
        ("这是三月房租的收据", "the rent receipt"),
        ("Here are the scanned invoices", "invoice"),
        ("Here are the scanned invoices", "发票"),
        ("this is the policy I am signing", "signed policies"),
        ("恒泰的巴斯克蛋糕", "巴斯克"),
        ("@小助手(123456) [图片] ＷｉＦｉ路由器背面", "wifi"),
        ("this is from Okonkwo", "okonkwo"),
    ],
)
def test_a_word_is_found_in_any_form(bot, said, asked):
    turn(bot, said, f"received {PHOTO}")
    turn(bot, "今天的晚饭", "received b.jpg")
    assert names(bot, asked) == [PHOTO]


@pytest.mark.parametrize(
    ("said", "secrets"),
    [
        ("wifi密码是sunshine，做个二维码", "sunshine"),
        ("密碼：芝麻开门，做个二维码", "芝麻 开门"),
        ("做个二维码，密码\nsunshine", "sunshine"),
        ("sunshine 是路由器密码，做个二维码", "sunshine"),
        (
            "做个二维码\nthe password is correct horse battery staple",
            "correct horse battery staple",
        ),
        ("做个二维码，解压密码“sunshine”", "sunshine"),
        ("做个二维码，密码我改了，现在是芝麻开门", "芝麻 开门"),
        ("做个二维码，门锁密码一二三四", "一二 三四"),
        ("做个二维码, use sunshine as the password", "sunshine"),
        ("做个二维码 138 - 0013 - 8000 ABCDE-FGHIJ-KLMNO Summer_2024", "138 8000 fghij summer"),
        ("做个二维码 Hunter22 p@ssword qwe123", "hunter 22 ssword qwe 123"),
        ("做个二维码 sk-proj-Ab3dEfGh1jKlMn0pQrStUv", "proj ab ef"),
        (f"做个二维码 ghp_{'abcdef' * 6}", "abcdef" * 6),
        ("做个二维码 13800138000", "13800138000"),
        ("做个二维码 138 0013 8000", "138 13 8000"),
        ("做个二维码 6222-0212-3456-7890", "6222 212 3456 7890"),
        (
            "做个二维码 １１０１０１１９９００３０７８５１Ｘ",
            "110101199003078510 11010119900307851 x",
        ),
        ("做个二维码 幺三八零零幺三八零零零", "三八 零零 八零"),
        ("做个二维码，验证码 4821", "4821"),
        ("做个二维码 zhang.san@example.com https://example.com/?t=opal", "zhang san example opal"),
        ("做个二维码 /home/bot/divorce/plan.md C:\\Users\\wang", "divorce plan wang"),
    ],
)
def test_secrets_long_numbers_addresses_and_paths_are_left_out(said, secrets):
    assert "二维" in kept(said) and kept(said).isdisjoint(secrets.split())


def test_ordinary_numbers_and_words_stay():
    said = "key findings (rent): 302室 500ml Python3 MySQL G1234 macOS 2023-2024学年 [报销] 密码学"
    assert kept(said) >= {*"key rent 302 500 python mysql 1234 2023 报销 密码".split()}


def test_the_tokens_cannot_be_chained_back_into_a_sentence():
    """Nor does any order of the words show in what is stored."""
    sentence = "小刘昨晚偷偷把合同和体检报告藏进柜子甲乙丙丁戊己庚辛壬癸"
    pairs = [sentence[at : at + 2] in kept(sentence) for at in range(len(sentence) - 1)]
    assert max(map(len, "".join("01"[it] for it in pairs).split("0"))) <= 3


def test_the_same_words_in_any_order_are_one_set(bot):
    turn(bot, "rent receipt landlord", "received a.jpg")
    turn(bot, "landlord receipt rent", "received b.jpg")
    assert sql(bot.store.file, "SELECT count(*) FROM word_sets") == [(1,)]


def test_the_rule_of_a_fingerprint_is_part_of_the_format():
    assert fingerprints.of("收据", bytes(range(16))) == bytes.fromhex("456b2ed085")


def test_each_database_has_its_own_salt(bot):
    stored = []
    for _ in range(2):
        turn(bot, "房租收据", f"received {PHOTO}")
        stored.append({*sql(bot.store.file, "SELECT fingerprint FROM word_index")})
        bot.store.file.unlink()
    assert stored[0] and stored[0].isdisjoint(stored[1])


def test_words_are_bounded_for_each_file_and_the_first_turn_stays(bot):
    turn(bot, "房租收据", f"received {PHOTO}", ago=DAY)
    pick = random.Random(1)
    for n in range(3 * limits.SAID_TURNS):
        chatter = "".join(chr(pick.randrange(0x6000, 0x6800)) for _ in range(5_000))
        turn(bot, f"{'xylophone' * (n == 3 * limits.SAID_TURNS - 1)} {chatter}", f"read {PHOTO}")
    [(entries,)] = sql(bot.store.file, "SELECT count(*) FROM word_index")
    assert entries <= limits.SAID_TURNS * limits.SAID_WORDS
    assert names(bot, "房租收据") == names(bot, "xylophone") == [PHOTO]


def test_any_text_can_be_said():
    pick = random.Random(2)
    parts = ["\0", "\n", "\ud800", *"的 不 不要 密码 是 1960年 13月 3.5 第零章 之前".split()]
    parts += "İ ß ﷺ 😀 ' [ ] @ - to é".split()
    for _ in range(300):
        text = "".join(pick.choices([*parts, " ", "收据", "Word"], k=pick.randrange(12)))
        telling, lesser = Speech(text, time.time()).cut()[:2]
        assert len({*telling, *lesser}) == len(telling) + len(lesser) <= limits.SAID_WORDS


# The order


def test_a_name_that_matches_leads(bot):
    turn(bot, "", "read 发票.pdf", ago=30 * DAY)
    turn(bot, "这是发票", f"received {PHOTO}")
    assert names(bot, "发票") == names(bot, "那张发票") == ["发票.pdf", PHOTO]
    assert names(bot, "我发你的那张发票")[0] == PHOTO


def test_the_files_of_one_turn(bot):
    files = "received in.pdf, read font.ttf, written run.py, written out.pdf, sent out.pdf"
    turn(bot, "把这几份体检报告合成一个", f"{files}, written notes.txt")
    assert names(bot, "体检报告")[:3] == ["out.pdf", "notes.txt", "in.pdf"]
    assert names(bot, "我发你的体检报告")[0] == "in.pdf"
    assert names(bot, "体检报告的脚本")[0] == "run.py"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("written menu.png", "written menu_v2.png"),
        ("written 方案.docx", "written 方案_最终版.docx"),
        ("written output.png", "written output (1).png"),
        ("written plan.docx", "written plan.pdf"),
        (f"received {PHOTO}", f"read {PHOTO}, written out/compressed.jpg"),
    ],
)
def test_a_later_version_takes_over_the_words_and_comes_first(bot, first, later):
    turn(bot, "蛋糕店的价目表", first, ago=DAY)
    turn(bot, "字太小了", later, ago=600)
    for _ in range(5):  # the old one is the hotter
        turn(bot, "", f"read {first.partition(' ')[2]}")
    assert names(bot, "蛋糕价目表") == [later.rpartition("written ")[2], first.partition(" ")[2]]
    assert not found(bot, "蛋糕店的价目表").sure


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("report_202610.xlsx", "report_202611.xlsx"),
        ("image_1.png", "image_2.png"),
        ("output.xlsx", "output.png"),
        ("a/menu.png", "b/menu_v2.png"),
        ("menu.png", "menubar.png"),
    ],
)
def test_another_file_takes_over_nothing(bot, first, later):
    turn(bot, "蛋糕价目表", f"written {first}", ago=DAY)
    turn(bot, "画一只猫", f"written {later}")
    assert names(bot, "蛋糕") == [first]


def test_a_variant_is_found_by_the_words_of_both_turns(bot):
    turn(bot, "招租海报", "written poster.png", ago=DAY)
    turn(bot, "再来一版横的", "written poster_h.png")
    assert names(bot, "招租") == ["poster.png", "poster_h.png"]
    assert names(bot, "招租 横的")[0] == "poster_h.png"


def test_a_turn_with_a_hundred_files_says_little_of_each(bot):
    turn(bot, "婚礼的请柬", "read card.png", ago=30 * DAY)
    turn(bot, "整理婚礼请柬", ", ".join(f"written {n}.png" for n in range(100)))
    assert names(bot, "婚礼请柬")[0] == "card.png"


def test_a_time_that_was_said_counts_as_a_date_in_a_name_does(bot):
    year = datetime.now().year - 2
    turn(bot, f"{year}年3月的房租收据", "received a.jpg", ago=DAY)
    turn(bot, f"{year}年4月的房租收据", "received b.jpg")
    assert names(bot, f"{year}年三月房租收据")[0] == "a.jpg"
    assert found(bot, f"{year}年三月房租收据").sure
    assert not found(bot, "房租收据").sure


# What is sure


@pytest.mark.parametrize(
    ("said", "files", "asked"),
    [
        ("这是三月房租的收据", f"received {PHOTO}", "房租收据"),
        ("这是三月房租的收据，帮我记一下", f"received {PHOTO}", "the rent receipt"),
        ("这是发票", f"received {PHOTO}, written 账本.xlsx", "我发你的那张发票"),
        ("蛋糕订好了，这是付款记录", f"received {PHOTO}", "蛋糕的付款记录发我"),
        (
            "写个请假条",
            "written run.py, written output.docx, sent output.docx",
            "请假条发我 老板要",
        ),
        ("写个请假条", "read venv2/bin/python3.12, read py.exe, written out.docx", "请假条"),
        ("简历，投宁德的实习", "written resume.pdf", "宁德那份简历"),
    ],
)
def test_sure_by_words(bot, said, files, asked):
    turn(bot, said, files)
    assert found(bot, asked).sure


@pytest.mark.parametrize(
    ("said", "files", "asked"),
    [
        ("这是副主任的简历", f"received {PHOTO}", "主任的简历"),
        ("这是租房合同的补充协议", f"received {PHOTO}", "租房合同"),
        ("发票丢了，写个情况说明", "written output.docx", "发票"),
        ("蛋糕订好了，这是付款记录", f"received {PHOTO}", "蛋糕"),
        ("这是合同，已经作废", f"received {PHOTO}", "合同"),
        ("这是合同，还没签字", f"received {PHOTO}", "签字的合同"),
        ("这是合同", f"received {PHOTO}", "签字的合同"),
        ("这是协议", f"received {PHOTO}", "合同"),
        ("这是2019年3月的收据", f"received {PHOTO}", "这个月的收据"),
        ("这是张三给李四的借条", f"received {PHOTO}", "李四给张三的借条"),
        ("这是第3章第2节", f"received {PHOTO}", "第2章第3节"),
        ("这是发票", "received a.jpg, received b.jpg", "发票"),
        ("看看这份合同", "received a.pdf, written out.docx, sent out.docx", "合同"),
        ("房租收据发我", "read a.jpg, sent a.jpg", "房租收据"),
        ("做个二维码，密码是sunshine", "written out.png", "二维码"),
        ("这是北京飞上海的机票", f"received {PHOTO}", "上海飞北京的机票"),
        ("北京飞上海的", "received 机票.pdf", "上海飞北京的机票"),
        ("this is the London-Paris ticket", f"received {PHOTO}", "Paris-London ticket"),
        ("合同 补充协议", f"received {PHOTO}", "合同"),
        ("这是合同，第二页", f"received {PHOTO}", "合同"),
        ("这是发票吗？", f"received {PHOTO}", "发票"),
        ("这是他的简历", f"received {PHOTO}", "我的简历"),
        ("写个请假条", f"received {PHOTO}", "请假条"),
        ("请假条发我", "written copy.jpg", "请假条"),
        ("做一份报价单", "written run.py", "报价单"),
        ("这是合同", f"received 作废/{PHOTO}", "合同"),
    ],
)
def test_only_a_guess_by_words(bot, said, files, asked):
    turn(bot, said, files)
    assert found(bot, asked).records and not found(bot, asked).sure


def test_what_was_denied_is_not_found(bot):
    turn(bot, "不是发票，是收据", f"received {PHOTO}")
    turn(bot, "this isn't the invoice", "received b.jpg")
    assert (names(bot, "发票"), names(bot, "收据")) == ([], [PHOTO])


@pytest.mark.parametrize(
    ("then", "first"), [("日期错了，改成周五", "output2.docx"), ("周五那天", "output.docx")]
)
def test_what_the_next_turn_makes_may_be_the_same_thing_again(bot, then, first):
    turn(bot, "写个请假条", "written output.docx, sent output.docx", ago=300)
    turn(bot, then, "written output2.docx, sent output2.docx")
    assert names(bot, "请假条")[0] == first and len(names(bot, "请假条")) == 2
    assert not found(bot, "请假条").sure


def test_words_are_sure_only_in_their_own_chat_and_of_the_file_as_it_was(bot):
    turn(bot, "写个请假条", "written output.docx", ago=300, chat=GROUP)
    sure = [found(bot, "请假条", viewer).sure for viewer in (ADMIN_IN_GROUP, OPERATOR, ADMIN)]
    assert sure == [True, True, False]
    turn(bot, "写一份离婚协议", "written output.docx")
    assert not found(bot, "请假条", ADMIN_IN_GROUP).sure


@pytest.mark.parametrize("then", ["画一只狗", ""])
def test_a_name_that_is_written_again_is_no_longer_sure_by_its_old_words(bot, then):
    turn(bot, "画一只猫", "written output.png", ago=DAY)
    assert found(bot, "一只猫").sure
    turn(bot, then, "written output.png")
    assert not found(bot, "一只猫").sure


def test_a_file_that_was_called_so_is_a_rival_to_a_name(bot):
    turn(bot, "", "read 房租收据_2019.pdf", ago=300 * DAY)
    turn(bot, "看看房租收据", "read 房租收据_2019.pdf, written run.py", ago=DAY)
    assert found(bot, "房租收据").sure and found(bot, "那张房租收据").sure
    turn(bot, "这是房租收据", f"received {PHOTO}")
    assert not found(bot, "房租收据").sure and not found(bot, "那张房租收据").sure


def test_a_strangers_words_make_nothing_sure_for_an_admin(bot):
    turn(bot, "这是报价单", "received a.xlsx", chat=GROUP, by_member=True)
    assert found(bot, "报价单", MEMBER).sure
    for viewer in (ADMIN, ADMIN_IN_GROUP):
        assert found(bot, "报价单", viewer).records and not found(bot, "报价单", viewer).sure


@pytest.mark.parametrize("reason", ["客人要", "我妈想看看", "用完了", "我再打一张", "找不到了"])
def test_a_closing_reason_is_no_part_of_the_request(bot, reason):
    turn(bot, "", "read 价目表.xlsx")
    assert found(bot, f"价目表发我 {reason}").sure


@pytest.mark.parametrize("more", ["客人要英文的", "要英文版", "英文版要用", "摘要", "会议纪要"])
def test_but_a_closing_description_is(bot, more):
    turn(bot, "", "read 价目表.xlsx")
    assert not found(bot, f"价目表发我 {more}").sure


# Who may know


def test_words_match_where_they_were_said_or_for_one_who_sees_every_row(bot):
    other = Viewer(Sight.GROUP, "qq:GroupMessage:7")
    turn(bot, "divorce", "read a.pdf")
    turn(bot, "budget", "read a.pdf", chat=GROUP)
    turn(bot, "picnic", "read a.pdf", chat=GROUP, by_member=True)
    turn(bot, "", "read a.pdf", chat=other.chat)
    words = ("divorce", "budget", "picnic")
    known = {
        viewer: [word for word in words if found(bot, word, viewer).records]
        for viewer in (OPERATOR, ADMIN, ADMIN_IN_GROUP, MEMBER, other)
    }
    assert list(known.values()) == [[*words], [*words], ["budget", "picnic"], ["picnic"], []]
    assert names(bot, "divorce --all", ADMIN_IN_GROUP) == ["a.pdf"]


def test_private_words_change_nothing_that_a_group_is_told(bot):
    pick = random.Random(3)
    words = "发票 合同 收据 房租 体检 报告 离婚 工资 budget budgte poster".split()
    files = [f"{stem}{version}.png" for stem in ("a", "b", "menu") for version in ("", "_v2")]

    def talk(**where):
        for _ in range(25):
            did = (f"{pick.choice(['read', 'written'])} {it}" for it in pick.sample(files, 2))
            turn(bot, " ".join(pick.sample(words, 2)), ", ".join(did), ago=DAY, **where)

    def told():
        asked = [(v, w) for v in (MEMBER, ADMIN_IN_GROUP) for w in (*words, "房租收据", "那张发票")]
        replies = [bot.say(f"/pathsearch {words}", viewer) for viewer, words in asked]
        return replies, [counts(bot.compass, viewer, Query((words,))) for viewer, words in asked]

    everything, words = words, words[:6]
    talk(chat=GROUP, by_member=True)
    talk(chat=GROUP)
    words = everything
    before = told()
    talk()
    assert told() == before and "※" in "".join(before[0])


def test_a_version_made_in_a_group_takes_over_no_private_words(bot):
    turn(bot, "离婚协议", "written plan.docx")
    turn(bot, "改一下字体", "written plan_v2.docx", chat=GROUP)
    assert names(bot, "离婚协议", ADMIN_IN_GROUP) == []


# Showing it


def test_a_row_says_which_words_matched_and_how_the_file_came(bot, get):
    bot.clock = datetime(2026, 3, 20, 12).timestamp
    turn(bot, "这是三月房租的收据，地址在翠苑", f"received {PHOTO}", ago=18 * DAY)
    turn(bot, "房租收据做成表", "written out.xlsx, sent out.xlsx", ago=DAY)
    turn(bot, "房租", "written old.pdf", ago=100 * DAY, chat=GROUP)
    lines = [
        "sheet sent to you yesterday · 房租 收据",
        "picture you sent on 2 Mar · 房租 收据",
        "file made on 10 Dec 2025 · 房租",
    ]
    for reply, rows in ((bot.say("/pathsearch 房租收据"), 3), (get("房租收据"), 2)):
        shown = {line[4:] for line in reply.splitlines() if line.startswith("  ※ ")}
        assert shown == {*lines[:rows]}
        assert "翠苑" not in reply
    bot.restart(sweep_enabled=False, reply_language="zh")
    assert "  ※ 3月2日你发来的图片 · 房租 收据" in bot.say("/pathsearch 房租收据")
    assert "※" not in bot.say("/pathsearch a91f")


def test_the_script_shows_it_too_and_prints_no_fingerprint(bot):
    photo = bot.file(PHOTO)
    turn(bot, "这是房租收据", f"received {photo}")
    how = "picture received today · 房租 收据"
    assert f"  ※ {how}" in bot.script("search", "房租收据").stdout
    head, row = bot.script("find", "我发你的房租收据", "+", "rent").stdout.splitlines()
    assert "Sure" in head and row.startswith(photo) and row.endswith(f" | {how}")
    printed = json.loads(bot.script("search", "房租收据", "--json").stdout)
    assert (printed["recalled"], printed["sure"], printed["said"]) == (how, True, [])
