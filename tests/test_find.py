import os
import re
import time
from datetime import date, datetime, timedelta

import pytest

from astrpathcompass.frontends.replies import search_for_model
from astrpathcompass.frontends.request import Request
from astrpathcompass.frontends.text.formatting import Voice
from astrpathcompass.support.errors import CompassError
from astrpathcompass.support.records import RECEIVED, SENT, WRITTEN, Hit, Place, Query, Stat
from helpers import ADMIN, ADMIN_IN_GROUP, DAY, GROUP, MEMBER, SEND, SHELL, fill, found_in

SURE, GUESS = "Sure it is this one:", "Only a guess; the likeliest:"
NEXT = "If none fits, try other name words or search the disk. If in doubt, ask the user."


def find(bot, words, viewer=ADMIN, **filters):
    """The reply's lines, with the hours left out."""
    request = Request(bot.compass, viewer, Voice("en"), takes_options=False)
    lines = search_for_model.reply(request, Query(tuple(words.split()), **filters))
    return [re.sub(r" \d\d:\d\d", "", line) for line in lines]


def names(bot, words):
    return [path.removeprefix("/h/") for path in found_in("\n".join(find(bot, words)))]


def send(bot, path, **context):
    bot.call(SEND, {"messages": [{"type": "file", "path": path}]}, **context)


@pytest.fixture
def unchecked(bot):
    """For rows of files that are not there."""
    bot.restart(sweep_enabled=False)
    return bot


def test_a_sure_answer_says_so_and_is_one_row(bot):
    wanted = bot.file("reports/profit_analysis.xlsx", "x" * 48_000)
    bot.read(wanted, bot.file("reports/profit_chart.png"), bot.file("reports/costs.xlsx"))
    done = bot.script("find", "上次那个利润表 + profit income statement")
    assert re.sub(r" \d\d:\d\d", "", done.stdout).splitlines() == [
        f"[Compass] {SURE}",
        f"{wanted} | 47 KB | last used today",
    ]


def test_a_guess_is_five_whole_paths_and_what_to_try_next(bot):
    paths = [bot.file(f"a long folder that they share/budget_{n}.md") for n in "abcdefg"]
    bot.read(*paths)
    head, *rows, last = find(bot, "budget")
    assert head == "Only a guess, and there may be more; the likeliest:"
    assert (len(rows), last) == (5, NEXT)
    assert set(found_in("\n".join(rows))) < set(paths)
    assert len(found_in("\n".join(find(bot, "budget", limit=2)))) == 2


def test_the_models_own_words_order_the_rows_but_make_none_sure(unchecked):
    fill(unchecked, "光路.md 9, convex_lens_rays.png 1, holiday.png 5")
    assert "convex_lens_rays.png" not in names(unchecked, "蔡司的那张")
    assert find(unchecked, "convex lens rays")[0] == SURE
    for words in ("蔡司的那张 + convex lens", "+ convex lens"):
        assert find(unchecked, words)[0] == GUESS
        assert names(unchecked, words)[0] == "convex_lens_rays.png"


@pytest.mark.parametrize("plus", [" + ", " ＋ ", " +", "+ ", "+"])
def test_the_plus_as_models_write_it(unchecked, plus):
    fill(unchecked, "蔡司.md 1, convex_lens.md 1, 徕卡_2024.md 1, 徕卡_2025.md 1")
    assert find(unchecked, f"蔡司{plus}convex lens") == [SURE, "/h/蔡司.md | last used today"]
    assert find(unchecked, f"徕卡{plus}2024")[0] == GUESS


@pytest.mark.parametrize("name", ["c++.md", "+86.md", "a+b.md", "Tom + Jerry.md", "销售+成本.md"])
def test_a_plus_in_a_name_leads_to_no_other_file(unchecked, name):
    fill(unchecked, "c.md 9, a.md 9, Tom.md 9, 销售.md 9")
    unchecked.seed(f"/h/{name}")
    for words in (name, f"/h/{name}", f"{name} + notes"):
        assert names(unchecked, words)[0] == name


def test_a_quoted_phrase_stays_one(bot):
    there, back = bot.file("Beijing to Shanghai.pdf"), bot.file("Shanghai to Beijing.pdf")
    bot.read(there, back, back)
    assert found_in(bot.script("find", "Beijing to Shanghai", "+", "北京 上海").stdout)[0] == there


@pytest.mark.parametrize("asked", ["蔡司", "蔡司的资质"])
def test_wrong_likely_words_do_not_hide_the_best_rows_for_the_users_own(unchecked, asked):
    others = ", ".join(f"zebra_otter_walrus_lemur_{n}.md 9" for n in "abcdef")
    fill(unchecked, f"蔡司甲.md 1, 蔡司乙.md 1, {others}")
    assert {"蔡司甲.md", "蔡司乙.md"} < set(names(unchecked, f"{asked} + zebra otter walrus lemur"))


def test_rows_far_behind_the_best_are_left_out(unchecked):
    fill(unchecked, "otter_walrus_lemur_a.md 1, otter_walrus_lemur_b.md 1, otter.md 9")
    assert sorted(names(unchecked, "otter walrus lemur zebra")) == [
        "otter_walrus_lemur_a.md",
        "otter_walrus_lemur_b.md",
    ]


def test_a_file_that_is_gone_is_said_to_be_and_hides_no_other(bot):
    gone, other = bot.file("otter_walrus_lemur.md"), bot.file("otter.md")
    bot.read(gone, other)
    os.unlink(gone)
    assert find(bot, "otter walrus lemur") == [
        GUESS,
        f"{other} | 1 B | last used today",
        f"{gone} | gone | last used today",
        NEXT,
    ]
    assert find(bot, "otter_walrus_lemur.md") == [
        SURE,
        f"{gone} | gone | last used today",
        "It may have been moved or renamed; search the disk.",
    ]


def test_each_time_is_named_for_what_happened_then(unchecked):
    noon = datetime.combine(date.today(), datetime.min.time()) + timedelta(hours=12)
    with unchecked.store.writing() as writer:
        for action, days in ((RECEIVED, 40), (WRITTEN, 30), (SENT, 14), ("read", 1)):
            at = (noon - timedelta(days)).timestamp()
            writer.hit(Hit(Place("/h/a.md"), at, Stat(True), action=action))
    received, written, sent = (date.today() - timedelta(days) for days in (40, 30, 14))
    [_, row] = search_for_model.reply(
        Request(unchecked.compass, ADMIN, Voice("en")), Query(("a.md",))
    )
    assert row.split(" | ")[1:] == [
        "last used yesterday 12:00",
        f"written {written}",
        f"received {received}",
        f"sent {sent}",
    ]


def test_a_changed_file_has_its_present_size_or_none(bot):
    bot.read(path := bot.file("a.md"))
    bot.file("a.md", "x" * 3_000)
    assert find(bot, "a.md")[1] == f"{path} | changed since last used | 2.9 KB | last used today"
    bot.restart(sweep_enabled=False)
    assert find(bot, "a.md")[1] == f"{path} | changed since last used | last used today"


@pytest.mark.parametrize(
    ("size", "shown"),
    [(0, "0 B"), (999, "999 B"), (1_023, "1.0 KB"), (10_230, "10 KB"), (4_613_734, "4.4 MB")],
)
def test_sizes(unchecked, size, shown):
    with unchecked.store.writing() as writer:
        writer.hit(Hit(Place("/h/a.jpg"), time.time(), Stat(True, False, size, 1.0)))
    assert find(unchecked, "a.jpg")[1].split(" | ")[1] == shown


def test_a_folder_a_sandbox_row_and_a_senders_name(bot):
    bot.read(folder := os.path.dirname(bot.file("otters/a.md")))
    bot.read("/workspace/walrus.md", sandboxed=True)
    bot.receive(received := bot.file("fileseg_1a2b3c4d.pdf"), "租房合同.pdf")
    assert find(bot, "otters")[1] == f"{folder} | folder | last used today"
    assert find(bot, "walrus")[1].split(" | ")[1] == "in the sandbox, unchecked"
    assert find(bot, "租房合同")[1] == (
        f"{received} | 1 B | last used today | received today | also named 租房合同.pdf"
    )


def test_a_note_is_whole_in_an_answer_and_short_among_guesses(bot):
    note = "word " * 90 + "end"
    for name in ("otter_a.md", "otter_b.md"):
        bot.say(f"/pathnote {bot.file(name)} {note}")
    assert find(bot, "otter_a.md")[1].endswith(f"| note: {note}")
    assert all(row.endswith(f"| note: {note[:80]}…") for row in find(bot, "otter")[1:3])


def test_no_words_and_no_rows(bot):
    assert "The index is empty" in find(bot, "otter")[-1]
    bot.read(path := bot.file("a.md"))
    assert find(bot, "")[:2] == ["1 recently used:", f"{path} | 1 B | last used today"]
    assert find(bot, "otter + 水獭") == [
        "Nothing found.",
        "Only files used before are known. Try other name words, or search the disk.",
    ]
    assert find(bot, "a.md", kind="image") == ["Nothing found.", "Try again without the filters."]


def test_too_many_words_are_refused(bot):
    with pytest.raises(CompassError, match="query_too_long"):
        find(bot, "otter + " + "walrus " * 200)


def test_the_script_takes_filters_and_prefers_its_own_chat(bot):
    ours, theirs = bot.file("a/otter.md"), bot.file("b/otter.md")
    bot.read(ours, chat=GROUP)
    bot.read(theirs, theirs)
    (workspace := bot.root / "data/workspaces/qq_GroupMessage_42").mkdir(parents=True)
    assert found_in(bot.script("find", "otter", cwd=workspace).stdout) == [ours, theirs]
    assert found_in(bot.script("find", "otter", "--under", "b", cwd=bot.home).stdout) == [theirs]


def test_a_group_learns_nothing_of_other_chats(bot):
    shared, secret = bot.file("otter.md"), bot.file("otter_secret.md")
    bot.seed(shared, ago=9 * DAY, chat=GROUP, member=True)
    bot.run("cat otter_secret.md > otter.md")
    bot.receive(shared, "private name.md")
    bot.read(secret)
    send(bot, shared)
    bot.say(f"/pathnote {shared} private note")
    used = date.fromtimestamp(time.time() - 9 * DAY)
    row = f"{shared} | {os.path.getsize(shared)} B | last used {used}"
    for viewer in (MEMBER, ADMIN_IN_GROUP):
        assert find(bot, "otter + secret", viewer) == [SURE, row]
        assert find(bot, "walrus + secret private", viewer)[0] == "Nothing found."
    assert "members have used in this chat" in find(bot, "secret", MEMBER)[1]
    send(bot, shared, chat=GROUP)
    assert "sent today" in find(bot, "otter", ADMIN_IN_GROUP)[1]
    assert "sent" not in find(bot, "otter", MEMBER)[1].partition(" | ")[2]


def test_a_row_follows_move_clean_undo_export_and_forget(bot):
    send(bot, bot.file("old/otter.md"))
    bot.run("mv old/otter.md otter.md")
    answer = [SURE, f"{bot.path('otter.md')} | 1 B | last used today | sent today"]
    assert find(bot, "otter") == answer
    bot.say("/pathexport all.jsonl")
    undo = bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1]
    assert find(bot, "otter")[0] == "Nothing found."
    bot.say(undo)
    assert find(bot, "otter") == answer
    bot.say(f"/pathclean {bot.home} --yes")
    bot.say(f"/pathimport {bot.data / 'exports/all.jsonl'}")
    assert find(bot, "otter") == answer
    bot.say(f"/pathforget {bot.home} --yes")
    assert find(bot, "otter")[0] == "Nothing found."


@pytest.mark.parametrize(
    "command",
    [
        'cat "{0}/SKILL.md"; python3 "{0}/scripts/pathsearch.py" find "{1}"',
        'D="{0}"; cat "$D/SKILL.md"; python3 "$D/scripts/pathsearch.py" find "{1}"',
        'cd "{0}" && cat SKILL.md; python3 scripts/pathsearch.py find "{1}"',
    ],
)
def test_a_lookup_is_no_use_of_what_it_names_or_prints(bot, command):
    skill = os.path.dirname(bot.file("skills/pathsearch/SKILL.md"))
    bot.file("skills/pathsearch/scripts/pathsearch.py")
    bot.read(path := bot.file("otter.md"))
    reply = "\n".join(find(bot, "otter"))
    bot.call(SHELL, {"command": command.format(skill, path)}, lambda: reply)
    assert bot.hits() == {path: 1}
