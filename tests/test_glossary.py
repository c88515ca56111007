"""Finding a file whose name is in other words, and the operator's own words."""

import os
import re

import pytest

import project
from astrpathcompass.search.vocabulary.glossary import Glossary
from astrpathcompass.search.vocabulary.word_keys import key_of
from astrpathcompass.support import limits
from astrpathcompass.support.language import hanzi
from helpers import GROUP, MEMBER, fill, names, paths_in


@pytest.mark.parametrize(
    ("rows", "requests"),
    [
        ("profit_analysis.xlsx 1, 值班表.xlsx 9", "上次那个利润表 | 利润表 | 利潤分析 | lirun"),
        ("whitelist.json 1, blacklist.json 9", "白名单"),
        ("WhiteList.json 1", "白名单"),
        ("blood_pressure.csv 1, blood_test.csv 9", "血压"),
        ("banned-players.json 1, players.json 9", "封禁的玩家"),
        ("denoised.wav 1, a.wav 9", "降过噪的音频"),
        ("发票汇总.xlsx 1, 发言.md 9", "invoices | the invoice summary"),
        ("合并.pdf 1", "merging"),
        ("个人履历.pdf 1", "简历 | cv"),
        ("resume.pdf 1", "my CV"),
        ("contracts/a.pdf 1, b.pdf 9", "合同那个pdf"),
        # No character counts twice, so one long word as typed does not bury three in translation.
        ("employee_salary_budget.xlsx 1, 员工工资.xlsx 9", "员工工资预算"),
    ],
    ids=lambda value: value.split()[0],
)
@pytest.mark.any_system
def test_the_first_row(seeded, rows, requests):
    fill(seeded, rows)
    for words in requests.split(" | "):
        assert names(seeded, words)[:1] == [rows.split()[0]], words


@pytest.mark.parametrize(
    "pair",
    "销售合同/采购合同 sales_contract/采购合同 收款码/付款码 春游/秋游 春招/秋招 借入/借出".split(),
)
def test_a_word_is_not_sure_of_its_opposite(seeded, pair):
    asked, name = pair.split("/")
    fill(seeded, f"{name}_华东.pdf 1")
    assert "Found it" not in seeded.say(f"/pathsearch {asked.replace('_', ' ')}")


def test_the_reply_shows_the_bridge(seeded):
    fill(seeded, "profit_analysis.xlsx 1")
    assert seeded.say("/pathsearch 上次那个利润表").splitlines() == [
        "[Compass] Found it (上次那个利润表; 利润 → profit):",
        "✓ [misc] ✕1 /h/⟪profit⟫_analysis.xlsx",
    ]


def test_rows_with_the_one_word_as_typed_lead_its_translations(seeded):
    fill(seeded, "发票汇总.pdf 1 30, invoice.pdf 9, 发言.md 9")
    assert names(seeded, "发票") == ["发票汇总.pdf", "invoice.pdf"]
    assert sorted(names(seeded, "上次那个发票")) == ["invoice.pdf", "发票汇总.pdf"]
    for words in ("发票", "上次那个发票"):
        assert "guess" in seeded.say(f"/pathsearch {words}")
    assert "1 found, and 1 approximate (发票 → invoice)" in seeded.say("/pathsearch 发票")


def test_a_rare_translation_is_not_sure_beside_many_rows_with_the_word_itself(seeded):
    fill(seeded, ", ".join(["invoice.pdf 1", *(f"发票{n}.pdf 1" for n in range(10, 40))]))
    assert "Only a guess" in seeded.say("/pathsearch 上次那个发票")


def test_a_note_is_translated_only_for_those_who_may_read_it(bot):
    bot.read(path := bot.file("a.bin"), chat=GROUP, by_member=True)
    before = bot.say("/pathsearch 工资", MEMBER)
    bot.say(f"/pathnote {path} salaries")
    assert paths_in(bot.say("/pathsearch 工资")) == [path]
    assert bot.say("/pathsearch 工资", MEMBER) == before


@pytest.mark.parametrize("others", [30, 2_100])
@pytest.mark.portable
def test_a_folder_above_everything_neither_translates_a_word_nor_hides_a_number(bot, others):
    bot.restart(sweep_enabled=False)
    rows = [f"x{n + 10}.dat 1" for n in range(others)]
    rows += ["manual.pdf 1", "user_list.txt 1", "lesson_1.md 1", "lesson_2.md 9"]
    fill(bot, ", ".join(f"disk1/Users/{row}" for row in rows))
    assert names(bot, "用户") == ["disk1/Users/user_list.txt"]
    head, first, *_ = bot.say("/pathsearch 那个用户的手册 pdf").splitlines()
    assert "Only a guess" in head and "manual" in first
    head, first, second = bot.say("/pathsearch the first lesson").splitlines()
    assert "Found it" in head and "⟪lesson_1⟫.md" in first and "[lacks first]" in second
    assert names(bot, "Users 的手册")[0] == "disk1/Users/manual.pdf"


@pytest.mark.parametrize("words", ["second", "the second one", "second lesson", "那个 2"])
def test_a_small_number_in_a_folder_is_no_reason_to_show_a_row(seeded, words):
    fill(seeded, "volume2/budget.md 9, course/lesson_2.md 1")
    found = names(seeded, words)
    assert "course/lesson_2.md" in found and "volume2/budget.md" not in found


def test_a_small_number_in_a_folder_still_tells_rows_apart(seeded):
    fill(seeded, "week1/notes.md 9, week2/notes.md 1")
    assert names(seeded, "notes of the second week")[0] == "week2/notes.md"


@pytest.mark.portable
def test_every_word_of_the_glossary_is_well_formed_and_found():
    lines = (project.ROOT / "search/vocabulary/glossary.txt").read_text("utf-8").splitlines()
    ideas, glossary = [line.split(" ") for line in lines if not line.startswith("#")], Glossary()
    assert all(len(idea) == len(set(idea)) > 1 for idea in ideas)
    for word in {word for idea in ideas for word in idea}:
        assert re.fullmatch("[a-z0-9_\u3400-\u9fff]+", word) and hanzi.simplified(word) == word
        assert key_of(word) in glossary, word


def save_words(bot, content):
    bot.store.own_words.parent.mkdir(exist_ok=True)
    bot.store.own_words.write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    "content",
    [
        "小蓝 zorg_two\n",
        "\ufeff# 我们群的叫法\r\n\r\n小蓝，ZorgTwo\r\n",
        "小蓝 = zorg two",
        "小蓝：Zorg Two、阿蓝  # 备注",
        "- 小藍 → zorg-two",
        "1. 小蓝　“zorg two”",
        "小蓝\tｚｏｒｇ two\n",
        "| 小蓝 | zorg two |",
        "小蓝；zorg two。",
        "1.小蓝 zorg_two#项目",
        "小蓝 就是 zorg two",
        "小蓝 zorg_two\r\n".encode("utf-16"),
    ],
)
def test_own_words_as_people_type_and_save_them(bot, content):
    bot.read(path := bot.file("zorg_two.bin"), bot.file("two.bin"))
    save_words(bot, content)
    reply = bot.say("/pathsearch 小蓝那个文件")
    assert paths_in(reply) == [path] and "Found it (小蓝那个文件; 小蓝 → zorg two)" in reply
    assert "words.txt" not in bot.say("/pathstatus")


def test_the_next_search_sees_an_edit_in_chat_and_script(bot):
    bot.read(first := bot.file("zorg.bin"), second := bot.file("blix.bin"))
    assert paths_in(bot.say("/pathsearch 小蓝")) == []
    save_words(bot, "小蓝 zorg")
    assert paths_in(bot.say("/pathsearch 小蓝")) == [first]
    stamp = bot.store.own_words.stat()
    save_words(bot, "小蓝 blix")
    os.utime(bot.store.own_words, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert paths_in(bot.say("/pathsearch 小蓝")) == [second]
    assert paths_in(bot.script("search", "小蓝").stdout) == [second]
    bot.store.own_words.unlink()
    assert paths_in(bot.say("/pathsearch 小蓝")) == []


def test_own_words_may_be_everyday_ones_and_mix_letters_digits_and_characters(bot):
    bot.read(*(paths := [bot.file(name) for name in ("zorg.bin", "3班A组.bin", "blix.bin")]))
    save_words(bot, "那份东西 zorg\n尖子 3班A组\nK3 blix\n玩意 zorg")
    for words, path in zip(("那份东西", "尖子", "k3", "玩意"), [*paths, paths[0]], strict=True):
        assert paths_in(bot.say(f"/pathsearch {words}")) == [path], words


def test_own_words_show_a_member_no_row_or_word_of_others(bot):
    bot.read(bot.file("zorg.bin"))
    bot.read(own := bot.file("blix.bin"), chat=GROUP, by_member=True)
    save_words(bot, "小蓝 zorg blix\nalone")
    reply = bot.say("/pathsearch 小蓝", MEMBER)
    assert paths_in(reply) == [own] and "zorg" not in reply and "words.txt" not in reply


def test_what_is_not_read_of_own_words_is_named_and_searches_go_on(bot):
    bot.read(path := bot.file("zorg.bin"), profit := bot.file("profit.bin"))
    save_words(bot, "小蓝 zorg\n小红blix\n")
    for command in ("/pathstatus", "/pathsearch 小红"):
        assert "words.txt, line 2 was not read: it has one word" in bot.say(command)
    assert paths_in(bot.say("/pathsearch 小蓝")) == [path]
    save_words(bot, "小蓝 zorg\n".encode("gbk"))
    for command in ("/pathstatus", "/pathsearch 小蓝"):
        assert "words.txt is not UTF-8 at line 1" in bot.say(command)
    save_words(bot, large := b"a b\n" * (limits.WORDS_BYTES // 4 + 1))
    assert "256 KB at most" in bot.say("/pathstatus")
    assert bot.store.own_words.read_bytes() == large
    bot.store.own_words.unlink()
    bot.store.own_words.mkdir()
    reply = bot.say("/pathsearch 利润")
    assert paths_in(reply) == [profit] and "words.txt could not be read" in reply


def test_translations_follow_a_move_a_clean_its_undo_and_a_forget(bot):
    bot.read(bot.file("a/profit.csv"))
    bot.run("mv a b")
    save_words(bot, words := f"小蓝 {bot.path('b/profit.csv')}")
    assert paths_in(bot.say("/pathsearch 利润")) == [bot.path("b/profit.csv")]
    undo = bot.say(f"/pathclean {bot.path('b')} --yes").splitlines()[-1]
    assert paths_in(bot.say("/pathsearch 利润")) == []
    bot.say(undo)
    assert paths_in(bot.say("/pathsearch 利润")) == [bot.path("b/profit.csv")]
    assert "words.txt" in bot.say(f"/pathforget {bot.path('b')} --yes")
    assert "profit" not in bot.say("/pathsearch 利润")
    assert bot.store.own_words.read_text("utf-8") == words
