"""From a request to its files: several at once, folders, misses, and what a pick teaches."""

import json
import os
import re
import time

import pytest

from astrpathcompass.frontends.chat import dispatch, picks
from astrpathcompass.frontends.commands import COMMANDS, SUBCOMMANDS
from astrpathcompass.frontends.request import Request
from astrpathcompass.frontends.text.formatting import Voice
from astrpathcompass.operations.pathget.send import Arrival
from astrpathcompass.operations.pathget.wording import file_asked_for
from astrpathcompass.support import limits
from helpers import (
    ADMIN,
    ADMIN_IN_GROUP,
    CONSOLE,
    DAY,
    GROUP,
    MEMBER,
    SEND,
    listed,
    paths_in,
    sql,
    turn,
)

pytestmark = pytest.mark.any_system


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        *((typed, [2]) for typed in ("2", "２", "2️⃣", "第 2 个", "第二張", "2号", "把第二个发我")),
        *(
            (typed, [1, 3])
            for typed in ("1 3", "1，3", "1、3", "1和3", "第一个和第三个", "1 and 3")
        ),
        *((typed, [1, 2, 3]) for typed in ("1-3", "1 - 3", "1～3", "1到3", "3-1", "前三张")),
        ("1-2 4", [1, 2, 4]),
        *((typed, [2]) for typed in ("就第二个", "第二张图", "是第二个文件", "第二个就行")),
        *((typed, [2]) for typed in ("the second one", "number 2", "2 --original")),
        ("1和3都发我", [1, 3]),
    ],
)
def test_picks_as_people_type_them(typed, numbers):
    assert list(picks.choice(typed).numbers) == numbers


@pytest.mark.parametrize(
    "typed",
    [
        *("", "吧", "2024", "007", "1.5", "2:30", "3个", "两张", "2点", "2 改成横版", "-1", "1%"),
        *("第二章", "好的", "全部删掉", "选2然后翻译", "1+1=?", "1+1", "十一月", "2块", "2?"),
    ],
)
def test_what_is_no_pick(typed):
    assert picks.choice(typed) is None


def files(bot, *names, **context):
    bot.read(*(found := [bot.file(name) for name in reversed(names)]), **context)
    return found[::-1]


@pytest.mark.parametrize(
    "typed",
    ["全部", "“全部”", "都要", "全部都发给我", "都发过来", "三个都要", "all of them", "1 2 3 3"],
)
def test_several_are_sent_and_a_failure_stops_none(bot, get, file_sender, typed):
    _, second, _ = files(bot, "a1.pdf", "a2.pdf", "a3.pdf")
    get("pdf")
    os.unlink(second)
    head, *lines = get(typed).splitlines()
    assert file_sender.names == ["a1.pdf", "a3.pdf"] and head.endswith("did not go: 2")
    assert [line[:10] for line in lines] == ["1. Sent a1", "2. a2.pdf ", "3. Sent a3"]


def test_both_of_three_is_none(bot, get, file_sender):
    files(bot, "a1.pdf", "a2.pdf", "a3.pdf")
    get("pdf")
    assert "has 3 rows" in get("两个都要") and not file_sender.sent


def test_a_list_says_if_it_is_cut_and_what_one_pick_takes(bot, get, file_sender):
    files(bot, *(f"{n}x.jpg" for n in range(14)))
    file_sender.most_files = 4
    reply = get("今天的十四张图")
    assert len(listed(reply)) == 10 and "and more" in reply and "up to 4 at a time" in reply


def test_past_the_limit_none_is_sent(bot, get, file_sender):
    bot.restart(search_limit=20)
    files(bot, *(f"{n}x.pdf" for n in range(limits.SEND_FILES + 1)))
    bot.say("/pathsearch pdf")
    assert "At most 10" in get("全部") and not file_sender.sent
    get("1-10")
    assert len(file_sender.sent) == 10


def test_all_in_a_group_leaves_out_what_is_not_the_groups(bot, get, file_sender):
    files(bot, "ours.pdf", chat=GROUP)
    files(bot, "secret.pdf")
    get("pdf --all", ADMIN_IN_GROUP)
    assert "--all" in get("全部", ADMIN_IN_GROUP) and file_sender.names == ["ours.pdf"]


@pytest.mark.parametrize(
    "words", ["昨天的三张图", "昨天那几张图", "昨天的所有图片", "the three pictures from yesterday"]
)
def test_a_request_for_several_lists_them_for_one_pick(bot, get, file_sender, words):
    wanted = ["a91f.jpg", "b7c2.jpg", "c003.png"]
    for name in [*wanted, "notes.md"]:
        bot.seed(bot.file(name), ago=DAY)
    for name in ("old.jpg", "图3.png"):
        bot.seed(bot.file(name), hits=5, ago=9 * DAY)
    assert sorted(listed(reply := get(words))) == wanted and '"all"' in reply
    get("全部")
    assert sorted(file_sender.names) == wanted


def test_such_words_may_be_a_name(bot, get, file_sender):
    files(bot, "三张表.xlsx", "利润表.xlsx", "logo原图.png", "logo.png")
    get("三张表")
    get("logo原图")
    assert file_sender.names == ["三张表.xlsx", "logo原图.png"]
    files(bot, "草图.png", "房屋所有权证.pdf", "股权证.pdf")
    get("草原图片"), get("上次那张草原图")
    assert listed(get("上次那个所有权证"))[0] == "房屋所有权证.pdf" and len(file_sender.sent) == 2


def test_a_folder_lists_its_files(bot, get, file_sender):
    names = [f"{n}.pdf" for n in range(100, 112)]
    files(bot, *(f"报销/{name}" for name in names), "报销/.env", "other.pdf")
    files(bot, "报销/ours.pdf", chat=GROUP)
    for words in ("报销", "那个报销文件夹", "报销里的文件", bot.path("报销")):
        reply = get(words)
        assert len(listed(reply)) == 10 and "and more" in reply and "other" not in reply, words
    assert listed(get("报销文件夹", ADMIN_IN_GROUP)) == ["ours.pdf"]
    bot.read(bot.home / "报销")
    assert paths_in(bot.say("/pathsearch 报销"))[0] == bot.path("报销")
    assert len(shown := listed(get("1"))) == 10 and not file_sender.sent
    get("2")
    assert file_sender.names == [shown[1]]


def test_a_search_tells_an_admin_once_what_each_number_gets(bot, get, file_sender):
    files(bot, "a1.pdf", "a2.pdf", chat=GROUP, by_member=True)
    plain = bot.say("/pathsearch pdf")
    reply = bot.say("/pathsearch pdf", file_sender=file_sender)
    assert reply == f"{plain}\nAnswer a number to get that file: 1. a1.pdf · 2. a2.pdf"
    files(bot, "x/same.md", "y/same.md")
    assert re.search(r"1\. same.md \(~.x\)", bot.say("/pathsearch same", file_sender=file_sender))
    assert "number" not in bot.say("/pathsearch pdf", MEMBER, file_sender=file_sender)


def test_a_miss_says_what_was_understood_and_offers_recent_files(bot, get, file_sender):
    files(bot, "a.xlsx", "b.pdf", "run.py", chat=GROUP)
    files(bot, "secret.xlsx")
    reply = get("昨天斑马的表格 --all", ADMIN_IN_GROUP)
    assert "Nothing found" in reply and "斑马, in a name" in reply
    assert "kind: sheets · time: 昨天" in reply
    assert listed(reply) == ["a.xlsx"] and "secret" not in reply
    assert sorted(listed(get("斑马的视频", ADMIN_IN_GROUP))) == ["a.xlsx", "b.pdf"]
    assert listed(bot.say("/pathsearch zebra", MEMBER, file_sender=file_sender)) == []
    assert listed(bot.say("/pathsearch zebra", file_sender=file_sender)) == ["secret.xlsx"]
    assert listed(get("zebra pdf")) == ["b.pdf"]
    get("1")
    assert file_sender.names == ["b.pdf"]


def sent_in(bot, name, said, **context):
    bot.hear(
        said, has_files=True, later=400 * len(bot.rows()), chat=context.get("chat", ADMIN.chat)
    )
    bot.receive(bot.file(bot.root / "data/temp" / name), "", person="1", **context)


@pytest.mark.parametrize("command", ["/pathget", "/pathsearch"])
def test_a_weak_guess_adds_what_was_sent_in_and_never_described(bot, get, file_sender, command):
    photo, other = (f"media_image_20261231210314429_{tag}.jpg" for tag in ("cd7f", "c610"))
    sent_in(bot, photo, "")
    sent_in(bot, other, "这是朵朵幼儿园小猫")
    sent_in(bot, "CHY-1203.pdf", "房东发来的，改了啥")
    sent_in(bot, "体检报告.pdf", "")
    sent_in(bot, "scan0042.pdf", "", chat=GROUP)
    files(bot, "施工合同.docx", "那张水电合同.docx")

    def others(words, viewer=ADMIN):
        reply = bot.say(f"{command} {words}", viewer, file_sender=file_sender)
        return listed(reply.partition("whose names do not tell")[2])

    photo, other = "media_imag…_cd7f.jpg", "media_imag…_c610.jpg"
    assert others("买房那个合同") == ["CHY-1203.pdf", photo, other]
    assert others("施工合同") == others("仓库 合同 --kind document") == []
    assert (
        "scan0042.pdf" in (reply := get("仓库 合同 --all", ADMIN_IN_GROUP)) and "CHY" not in reply
    )
    assert others("我拍的保险 合同") == [photo, other, "CHY-1203.pdf"]
    get("最后一个")
    assert file_sender.names[-1] == "CHY-1203.pdf"


def test_several_that_are_not_all_found_are_a_guess_and_their_batch_is_added(bot, get):
    for name, hours in (("11", 9), ("21", 5), ("22", 5), ("23", 5), ("31", 2), ("32", 2)):
        turn(bot, "", f"received {bot.file(f'IMG_00{name}.jpg')}", ago=3_600 * hours)
    files(bot, "祠堂报告.docx", "祠堂报价.pdf")
    reply = get("祠堂拍的那三张")
    assert "Not sure" in reply and '"all"' not in reply
    others = listed(reply.partition("do not tell")[2])
    assert sorted(others[:3]) == ["IMG_0021.jpg", "IMG_0022.jpg", "IMG_0023.jpg"]
    assert "IMG" not in get("全部")


def test_a_guess_adds_what_was_made_from_its_rows(bot, get):
    plan, slides, script, theirs = map(bot.file, ("爬山虎_教案.docx", "out.pptx", "a.py", "x.pdf"))
    turn(bot, "再配个演示", f"read {plan}, written {script}, written {slides}")
    turn(bot, "排一下版", f"read {plan}, written {theirs}", chat=GROUP)
    assert listed(get("爬山虎的课件")) == ["爬山虎_教案.docx", "out.pptx"]
    assert listed(get("爬山虎的课件", ADMIN_IN_GROUP)) == ["爬山虎_教案.docx", "x.pdf"]


def test_a_picture_and_then_its_original(bot, get, file_sender):
    files(bot, "发票.jpg", "x1.jpg", "x2.jpg")
    assert '"original"' in get("发票") and not file_sender.originals
    for typed in ("原图", "发票原图", "发票的原图", "发票 --original"):
        assert '"original"' not in get(typed)
    assert file_sender.originals == ["发票.jpg"] * 4
    get("x --original")
    get("1")
    get("x")
    assert "number too" in get("原图")
    get("2 原图")
    assert file_sender.originals[4:] == ["x1.jpg", "x2.jpg"]


@pytest.mark.parametrize("arrival", [Arrival.UNTOLD, Arrival.TIMED_OUT])
def test_a_send_that_nobody_confirmed_is_recorded_as_that(bot, get, file_sender, arrival):
    [path, _] = files(bot, "a.xlsx", "b.xlsx")
    file_sender.arrival = arrival
    assert "Sent" not in get("a.xlsx")
    bot.run("mv a.xlsx c.xlsx")
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert "sent but unconfirmed]" in bot.say("/pathlog 今天发出了什么")
    assert paths_in(bot.say("/pathsearch 你发给我的表格"))[0] == bot.path("c.xlsx")
    assert "unconfirmed" not in bot.say("/pathlog", ADMIN_IN_GROUP)
    bot.say(f"/pathforget {os.path.dirname(path)} --yes")
    assert sql(bot.store.file, "SELECT * FROM journal") == []


def test_so_is_the_agents_and_its_words_still_count(bot):
    bot.hear("做一份价目表")
    message = {"messages": [{"type": "file", "path": (path := bot.file("out.pdf"))}]}
    bot.call(SEND, message, person="1", is_confirmed=False)
    assert "[sent but unconfirmed]" in bot.say("/pathlog")
    assert "sent to you" in (reply := bot.say("/pathsearch 价目表")) and paths_in(reply) == [path]


# What a pick teaches


def pick(get, words, name, viewer=ADMIN):
    return get(str(listed(get(words, viewer)).index(name) + 1), viewer)


def test_a_pick_leads_those_words_to_that_file_and_never_surely(bot, get, file_sender):
    files(bot, "a91f.jpg", "b7c2.jpg")
    pick(get, "物业费收据", "b7c2.jpg")
    for _ in range(3):
        assert (
            listed(reply := get("物业费收据")) == ["b7c2.jpg", "a91f.jpg"]
            and "picked today" in reply
        )
        get("1")
    assert listed(get("那张物业费的单子"))[0] == "b7c2.jpg" and len(file_sender.sent) == 4
    assert bot.files_holding("物业") == []


def test_it_goes_before_hotter_namesakes_until_a_newer_comes(bot, get):
    hot, *_ = files(bot, "周报A.docx", "周报B.docx", "周报C.docx")
    bot.seed(hot, hits=20, chat=ADMIN.chat)
    pick(get, "周报", "周报C.docx")
    assert (
        listed(get("周报"))[0] == "周报C.docx" and listed(get("周报", CONSOLE))[0] == "周报A.docx"
    )
    pick(get, "周报", "周报B.docx")
    assert listed(get("周报"))[:2] == ["周报B.docx", "周报A.docx"]
    bot.seed(bot.file("周报D.docx"), hits=40, ago=-5, chat=ADMIN.chat)
    assert listed(get("周报"))[0] == "周报D.docx"


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (("a/profit.xlsx", "b/profit.xlsx"), "利润表"),
        (("合同.pdf", "租房.pdf"), "租房合同"),
        (("发票.pdf", "x.pdf"), "三月的电费发票"),
    ],
)
def test_a_wrong_pick_makes_nothing_sure(bot, get, file_sender, names, words):
    files(bot, *names)
    for _ in range(2):
        assert listed(get(words))
        get("1")
    assert len(file_sender.sent) == 2


@pytest.mark.parametrize(
    "words", ["今天的报价单", "刚才那个报价单", "你发我的报价单", "今天的表格"]
)
@pytest.mark.parametrize("remembers", [True, False])
def test_nor_by_making_a_time_or_a_send_true(bot, get, file_sender, words, remembers):
    bot.restart(remember_words=remembers)
    for folder, days in (("客户A", 9), ("客户B", 2)):
        bot.seed(bot.file(f"{folder}/报价单.xlsx"), ago=days * DAY)
    get(words)
    get("2")
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert listed(get(words)) and len(file_sender.sent) == 1
    assert "picked" not in bot.say("/pathlog")


def test_nor_does_it_renew_what_was_said_of_the_file_as_it_was(bot, get, file_sender):
    path = bot.file("output.png")
    os.utime(path, (time.time() - DAY,) * 2)
    turn(bot, "房租收据", f"written {path}", ago=DAY)
    turn(bot, "猫的头像", f"written {path}", ago=60)
    pick(get, "房租收据", "output.png")
    assert listed(get("房租收据")) == ["output.png"] and len(file_sender.sent) == 1


def test_what_was_sure_stays_so(bot, get, file_sender):
    files(bot, "profit.xlsx", chat=GROUP)
    pick(get, "利润表", "profit.xlsx", ADMIN_IN_GROUP)
    assert "Sent" in get("利润表", ADMIN_IN_GROUP) and "Sent" in get("利润表")


def test_a_picks_words_obey_the_rules_for_words(bot, get):
    [path] = files(bot, "a91f.jpg", chat=GROUP, by_member=True)

    def found(words, viewer=ADMIN):
        return paths_in(bot.say(f"/pathsearch {words}", viewer))

    pick(get, "离婚协议", "a91f.jpg")
    pick(get, "羽毛球赛程", "a91f.jpg", ADMIN_IN_GROUP)
    assert found("离婚协议") == found("羽毛球", ADMIN_IN_GROUP) == [path]
    assert found("离婚协议", ADMIN_IN_GROUP) == found("羽毛球", MEMBER) == []
    bot.run("mv a91f.jpg b.jpg")
    undo = bot.say("/pathclean / --yes").splitlines()[-1]
    assert found("离婚协议") == []
    bot.say(undo)
    assert found("离婚协议") == [bot.path("b.jpg")]
    bot.say("/pathexport all.jsonl")
    line = json.loads((bot.data / "exports/all.jsonl").read_text("utf-8"))
    assert [said["actions"] for said in line["said"]] == [["picked"]] * 2
    bot.say(f"/pathforget {bot.path('b.jpg')} --yes")
    assert sql(bot.store.file, "SELECT * FROM word_sets") == []


def test_the_pick_of_a_long_request_comes_back_with_an_undo(bot, get):
    [path, _] = files(bot, "a91f.jpg", "b7c2.jpg")
    words = "幼儿园春季运动会拔河比赛颁奖典礼家长合影留念班级群通知物业费收据装修合同"
    pick(get, words, "a91f.jpg")
    assert "skipped 0" in bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert paths_in(bot.say(f"/pathsearch {words}"))[0] == path


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        ("收据", {"remember_words": False}),
        ("收据", {"capture_enabled": False}),
        ("密码是 swordfish", {}),
        ("昨天的图", {}),
    ],
)
def test_what_a_pick_does_not_teach(bot, get, words, settings):
    files(bot, "a91f.jpg", "b.jpg")
    bot.restart(**settings)
    assert "Sent" in pick(get, words, "a91f.jpg")
    assert sql(bot.store.file, "SELECT * FROM said") == []


# Plain sentences


@pytest.fixture
def ask(bot, file_sender):
    turn(bot, "这是发票", f"received {bot.file('a91f03c2.jpg')}")
    files(bot, "利润表.xlsx", "天气.png", "周报.docx", "周报.pdf", ".env", "resume.pdf")

    def ask(sentence, may_be_an_answer=False, viewer=ADMIN):
        request = Request(bot.compass, viewer, Voice("en"), person="1", file_sender=file_sender)
        words = file_asked_for(sentence, may_be_an_answer)
        return dispatch.answer_if_sure(sentence, words, request) if words else []

    return ask


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("我发你的那张发票", "a91f03c2.jpg"),
        ("把我发你的那张发票发我一下", "a91f03c2.jpg"),
        ("把上次那个利润表发给我，谢谢", "利润表.xlsx"),
        ("發我一下之前的利潤表", "利润表.xlsx"),
        ("周报.pdf发我", "周报.pdf"),
        ("Please send me that resume again.", "resume.pdf"),
    ],
)
def test_a_plain_request_that_is_sure_needs_no_command(ask, file_sender, sentence, name):
    assert ask(sentence) and file_sender.names == [name]


@pytest.mark.parametrize(
    "sentence",
    [
        *("把天气发我", "上次那个周报发我", "把上次那个利润表改一下发我", "把那个.env发我"),
        *("把上次那个利润表的内容发我", "上次那个利润表的路径发我", "把那个周报转成pdf发我"),
        *("我发你的那张发票多少钱", "我发你的那张发票删了吧", "别把上次那个利润表发我"),
        *("明天把上次那个利润表发我", "不用把那个利润表发我", "把那个利润表发给张三"),
        *("把那个利润表更新下发我", "send me the path of that resume", "那个利润表你发我的吗"),
        *("把那个利润表晚上发我", "把那个利润表今天发我", "send me that resume today"),
        *("我发你的那张发票呢", "把那个利润表截图发我", "send me that resume rewritten"),
    ],
)
def test_any_other_sentence_is_the_models(ask, file_sender, sentence):
    assert ask(sentence) == [] and not file_sender.sent


def test_nor_is_an_answer_taken_or_a_file_that_a_group_must_confirm(bot, ask, file_sender):
    bot.read(bot.path("利润表.xlsx"), chat=GROUP)
    assert ask("我发你的那张发票", may_be_an_answer=True) == []
    for viewer in (ADMIN_IN_GROUP, MEMBER):
        assert ask("把上次那个利润表发我", viewer=viewer) == []
    assert not file_sender.sent


# The reader's language


def test_chinese_replies_have_no_english_but_what_is_typed(bot, get, file_sender):
    bot.restart(reply_language="zh")
    files(bot, "甲/表.xlsx", "乙/表.xlsx")
    bot.read(bot.path("甲/表.xlsx"))
    asked = [f"/{name} {wrong}" for name in COMMANDS for wrong in ("--help", "--nope")]
    asked += ["/pathget 表", "/pathget --kind 无", "/pathget --role 无", "/pathnote 表.xlsx 备"]
    for message in (*asked, "/pathlog", "/pathmap"):
        reply = bot.say(message, file_sender=file_sender)
        said = "\n".join(line for line in reply.splitlines() if not line.startswith("/"))
        words = re.findall(r"(?<![-/.\w])[A-Za-z]{3,}", said, re.ASCII)
        assert set(words) <= {"PDF", "JSON", "Lines", "exports"} and "✕" not in reply, message
    assert "[读取 2 次]" in bot.say("/pathlog")
    assert listed(get("--role 其他 --kind 表格")) == ["表.xlsx"] * 2
    for command in SUBCOMMANDS.values():
        assert command.usage("x", Voice("zh")).count("--") == command.syntax.usage.count("--")
