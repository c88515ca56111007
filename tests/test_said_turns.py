"""Which words go with which files, through the real queue, and from stored conversations."""

import json
import os
from functools import partial

import pytest

from astrpathcompass.operations.pathimport_history import Conversation
from astrpathcompass.readers.tool_table import Outcome
from helpers import (
    ADMIN,
    ADMIN_IN_GROUP,
    GROUP,
    MEMBER,
    PRIVATE,
    READ,
    SEND,
    WRITE,
    paths_in,
    shell_call,
    sql,
    whole,
)


def by(bot, words, viewer=ADMIN):
    """The files of which all those words were said, in any order."""
    reply = bot.say(f"/pathsearch {words}", viewer)
    assert "lacks" not in reply
    return sorted(map(os.path.basename, paths_in(reply)))


def send(bot, name, caption="", chat=PRIVATE, person="1", **more):
    bot.hear(caption, chat, person, has_files=True, **more)
    bot.receive(bot.file(f"temp/{name}"), "", chat, person=person)


def write(bot, name, **context):
    args = {"path": bot.path(name), "content": "mango"}
    bot.call(WRITE, args, lambda: bot.file(name) and "papaya", person="1", **context)


def test_a_caption_and_then_the_file_in_hand(bot, get, file_sender):
    send(bot, "a91f03c2.jpg", "这是三月房租的收据")
    send(bot, "b82d5f10.jpg", "这是发票")
    bot.restart()
    get("我发你的那张发票")
    get("房租收据")
    assert [name for _, name in file_sender.sent] == ["b82d5f10.jpg", "a91f03c2.jpg"]


def test_a_file_that_has_changed_since_is_listed_and_not_sent(bot, get, file_sender):
    send(bot, "a.jpg", "这是发票")
    bot.file("temp/a.jpg", "another picture")
    assert "Not sure" in get("发票") and not file_sender.sent


def test_files_in_a_row_get_the_words_before_and_after_them(bot):
    bot.hear("下面是体检报告")
    for name in ("1.pdf", "2.pdf", "3.pdf"):
        send(bot, name)
    bot.hear("协和医院出的")
    bot.hear("今天天气怎么样")
    assert by(bot, "体检报告") == by(bot, "协和医院") == ["1.pdf", "2.pdf", "3.pdf"]
    assert by(bot, "天气") == [] and set(bot.hits().values()) == {1}


@pytest.mark.parametrize("words_first", [False, True])
def test_files_and_sentences_in_turns(bot, words_first):
    for n, what in enumerate(("发票", "合同", "简历")):
        steps = [partial(send, bot, f"{n}.pdf"), partial(bot.hear, f"这是{what}")]
        for step in steps[::-1] if words_first else steps:
            step()
    firsts = [paths_in(bot.say(f"/pathsearch {what}"))[0] for what in ("发票", "合同", "简历")]
    assert firsts == [bot.path(f"temp/{n}.pdf") for n in range(3)]
    assert "guess" in bot.say("/pathsearch 合同")


@pytest.mark.parametrize(
    ("text", "is_sent"),
    [
        ("这是合同", True),
        ("这是合同，翻译好发我", False),
        ("老板发给我的合同", False),
        ("写个合同", False),
        ("还有合同", False),
    ],
)
def test_a_sentence_after_a_file_is_sure_only_if_it_presents_it(
    bot, get, file_sender, text, is_sent
):
    send(bot, "1.pdf")
    bot.hear(text, later=10)
    get("合同")
    assert by(bot, "合同") == ["1.pdf"] and bool(file_sender.sent) == is_sent


@pytest.mark.parametrize("has_caption", [False, True])
def test_a_correction(bot, get, file_sender, has_caption):
    send(bot, "1.jpg", "这是发票" * has_caption)
    if not has_caption:
        bot.hear("这是发票")
    bot.hear("说错了，是收据", later=10)
    get("发票")
    assert by(bot, "收据") == ["1.jpg"] and not file_sender.sent


def test_a_lone_word_may_be_a_password(bot):
    bot.hear("解压一下")
    bot.hear("sunshine")
    write(bot, "x.txt")
    assert (by(bot, "sunshine"), by(bot, "解压")) == ([], ["x.txt"])


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("这是发票", {"later": 240}),
        ("这是发票", {"person": "2"}),
        ("这是发票", {"chat": GROUP}),
        ("发票发我", {}),
        ("where is my invoice", {}),
    ],
)
def test_words_that_are_not_about_the_file_beside_them(bot, text, how):
    send(bot, "1.jpg")
    bot.hear(text, **how)
    send(bot, "2.jpg", later=2 * how.get("later", 0))
    assert by(bot, "发票") == []


def test_a_caption_that_gives_only_a_time_adds_it_to_the_sentence_before(bot):
    bot.hear("下面是水电账单")
    send(bot, "1.jpg", "2024年3月的")
    bot.hear("下面是水电账单", later=600)
    send(bot, "2.jpg", "2024年4月的", later=600)
    assert paths_in(bot.say("/pathsearch 2024年3月的水电账单"))[0] == bot.path("temp/1.jpg")


def test_a_caption_is_about_its_own_file(bot):
    send(bot, "1.jpg")
    send(bot, "2.jpg", "这是发票")
    send(bot, "3.jpg", "这是合同")
    assert (by(bot, "发票"), by(bot, "合同")) == (["2.jpg"], ["3.jpg"])


@pytest.mark.parametrize("answer", ["好的，就这样", "ok, go ahead", "中式的", "嗯嗯 可以"])
def test_a_short_answer_leans_on_the_turn_before(bot, answer):
    bot.hear("帮我设计婚礼请柬")
    bot.hear(answer, later=600)
    write(bot, "out.png")
    assert by(bot, "婚礼请柬") == ["out.png"]


def test_a_new_task_does_not_nor_does_an_answer_hours_later(bot):
    bot.hear("今天天气怎么样")
    bot.hear("画只猫")
    write(bot, "1.png")
    bot.hear("画只狗")
    write(bot, "2.png")
    bot.hear("好的", later=7_200)
    write(bot, "3.txt")
    assert (by(bot, "cat"), by(bot, "dog")) == (["1.png"], ["2.png"]) and by(bot, "天气") == []


def test_what_is_said_while_the_agent_works_joins_its_turn(bot):
    bot.hear("做一份报价单")
    send(bot, "logo.png", "这是商标", interrupts=True)
    bot.hear("客户是恒泰科技", interrupts=True)
    write(bot, "out.pdf")
    assert by(bot, "报价单") == by(bot, "恒泰") == ["out.pdf"] and "logo.png" in by(bot, "商标")


def test_only_the_persons_words_count(bot):
    bot.hear("写个请假条")
    write(bot, "out.docx")
    bot.call(READ, {"path": bot.file("by_schedule.md")})
    bot.call(READ, {"path": bot.file("by_another.md")}, person="2")
    bot.call(READ, {"path": str(bot.home)}, person="1")
    assert by(bot, "请假条") == ["out.docx"] and by(bot, "mango") == by(bot, "papaya") == []


def test_a_scripts_output_leads_its_script_and_its_input(bot):
    bot.hear("把这几份体检报告合成一个")
    bot.read(bot.file("1.pdf"), person="1")
    write(bot, "join.py")
    shell_call(bot, "python join.py", lambda: bot.file("merged.pdf"), person="1")
    bot.call(SEND, {"messages": [{"path": bot.path("merged.pdf")}]}, person="1")
    assert paths_in(bot.say("/pathsearch 体检报告"))[0] == bot.path("merged.pdf")


def test_a_copy_of_what_was_sent_keeps_its_words(bot):
    send(bot, "a.jpg", "这是房租收据")
    bot.hear("放进归档目录", later=3_600)
    shell_call(bot, "cp temp/a.jpg keep/march.jpg", lambda: bot.file("keep/march.jpg"), person="1")
    assert by(bot, "房租收据") == ["a.jpg", "march.jpg"]


def test_a_members_refused_call_keeps_no_words_and_nor_does_a_chat_that_is_off(bot):
    bot.read(path := bot.file("a.md"), chat=GROUP)
    bot.hear("报价单", GROUP, "2")
    bot.read(path, chat=GROUP, by_member=True, person="2", outcome=Outcome.REFUSED)
    bot.switched_off.add(PRIVATE)
    send(bot, "a.jpg")
    bot.hear("这是发票")
    bot.read(path, person="1")
    assert sql(bot.store.file, "SELECT * FROM word_sets") == []


def stored(chat, *turns):
    """Each turn is a message's parts, and the paths that the agent then wrote."""
    messages = []
    for parts, written in turns:
        messages.append({"role": "user", "content": [{"type": "text", "text": t} for t in parts]})
        for path in written:
            function = {"name": WRITE, "arguments": json.dumps({"path": path, "content": "mango"})}
            messages.append(
                {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]}
            )
            messages.append({"role": "tool", "tool_call_id": "1", "content": "papaya"})
        messages.append({"role": "assistant", "content": "guava"})
    return Conversation(json.dumps(messages), 1_000, 2_000, None, chat=chat)


def test_history_gives_words_to_new_rows_and_to_those_that_exist(bot, get, file_sender):
    bot.receive(scan := bot.file("temp/scan.pdf"), "")
    bot.read(known := bot.file("known.pdf"), chat=GROUP, by_member=True)
    unknown, reminder = bot.file("temp/x.pdf"), "<system_reminder>lychee</system_reminder>"
    private = stored(
        PRIVATE,
        (["Our previous history conversation summary: lychee"], [bot.file("0.pdf")]),
        (["<attachment>", f"[File Attachment: name scan.pdf, path {scan}]", reminder], []),
        (["这是水电收据", reminder], []),
        (["这是合同", f"[File Attachment: name x.pdf, path {unknown}]"], []),
        (["写个请假条", "<Quoted Message>\nlychee\n</Quoted Message>"], []),
        (["[Image from tool 'x', path='/lychee']"], []),
        (["好的"], [bot.file("new.pdf"), known]),
    )
    group = stored(GROUP, (["婚礼请柬"], []), (["好"], [known]), (["排班表"], [known]))
    states = []
    for _ in range(2):
        reply = bot.say("/pathimport --history", conversations=lambda: [private, group])
        assert "3 files can now be found by what was said" in reply
        states.append((whole(bot), sql(bot.store.file, "SELECT * FROM said")))
    assert states[0] == states[1] and unknown not in bot.rows()
    assert (by(bot, "水电收据"), by(bot, "请假条")) == (["scan.pdf"], ["known.pdf", "new.pdf"])
    assert [by(bot, word) for word in ("mango", "papaya", "guava", "lychee", "请柬")] == [[]] * 5
    assert by(bot, "排班表", ADMIN_IN_GROUP) == ["known.pdf"]
    assert by(bot, "请假条", ADMIN_IN_GROUP) == by(bot, "排班表", MEMBER) == []
    get("水电收据")  # nothing tells who said it
    assert not file_sender.sent


def test_history_does_not_bring_back_what_a_forget_has_erased(bot):
    past = stored(PRIVATE, (["写一份离婚协议"], [bot.file("a.docx"), bot.file("b.py")]))
    bot.say(f"/pathforget {bot.path('a.docx')} --yes")
    bot.say("/pathimport --history", conversations=lambda: [past])
    assert by(bot, "离婚协议") == [] and list(bot.rows()) == [bot.path("b.py")]


def test_history_adds_nothing_to_a_turn_that_was_heard(bot):
    bot.hear("写个请假条")
    write(bot, "out.docx")
    before = sql(bot.store.file, "SELECT * FROM said")
    past = stored(PRIVATE, (["写个请假条"], [bot.path("out.docx")]))
    bot.say("/pathimport --history", conversations=lambda: [past])
    assert sql(bot.store.file, "SELECT * FROM said") == before != []
