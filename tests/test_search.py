import os
import sqlite3
import time
import unicodedata
from contextlib import nullcontext

import pytest

from astrpathcompass.operations.search import search
from astrpathcompass.support.records import OPERATOR, Hit, Place, Query, Stat
from helpers import ADMIN_IN_GROUP, DAY, GROUP, MEMBER, PRIVATE, locked, paths_in


@pytest.fixture
def index(bot):
    """With the sweep off, so that rows need no files."""
    bot.restart(sweep_enabled=False)
    return bot


@pytest.mark.parametrize(
    ("words", "first", "second"),
    [
        ("books", ("/x/Books", {}), ("/x/Audiobooks", {"hits": 50})),
        ("tool.py", ("/x/mytool.py", {}), ("/x/tool.py", {"hits": 51, "alive": False})),
        ("auth models", ("/x/auth/models.py", {}), ("/x/a/models.py", {"hits": 9})),
        ("aa bb cc", ("/x/aa/bb/y", {}), ("/x/cc", {"hits": 9})),
        ("plan", ("/x/plan.md", {}), ("/x/plans.md", {"hits": 9})),
        ("plan", ("/x/plans.md", {}), ("/x/plan/a.md", {"hits": 9})),
        ("x/plan", ("/x/plan", {}), ("/x/plan/a.md", {"hits": 9})),
        ("a.md", ("/x/a.md", {"chat": PRIVATE, "ago": DAY}), ("/y/a.md", {"hits": 9})),
        ("a.md", ("/x/a.md", {"hits": 5, "ago": DAY / 2}), ("/y/a.md", {})),
        ("a.md", ("/x/a.md", {}), ("/y/a.md", {"hits": 50, "ago": 60 * DAY})),
        ("", ("/x/b.md", {"hits": 2}), ("/y/a.md", {})),
    ],
)
def test_order(index, words, first, second):
    for path, how in (first, second):
        index.seed(path, **how)
    assert paths_in(index.say(f"/pathsearch {words}")) == [first[0], second[0]]


def test_a_daily_habit_beats_one_read_yesterday(index):
    for day in range(2, 32):
        index.seed("/x/a.md", ago=day * DAY)
    index.seed("/y/a.md", ago=DAY)
    assert paths_in(index.say("/pathsearch a")) == ["/x/a.md", "/y/a.md"]


def test_pins_come_after_the_name_and_before_the_chat(index):
    pinned, vague = index.file("p/plan.md"), index.file("p/plans.md")
    index.seed("/x/plan.md", hits=9, chat=PRIVATE)
    index.say(f"/pathnote {pinned} one")
    index.say(f"/pathnote {vague} two")
    assert paths_in(index.say("/pathsearch plan.md plans.m"))[:2] == [pinned, "/x/plan.md"]


@pytest.mark.parametrize(
    ("name", "words", "marked"),
    [
        ("astrpathcompass.py", "COMPASS", "astrpath⟪compass⟫.py"),
        ("新用户身份表.md", "身份", "新用户⟪身份⟫表.md"),
        ("新用户身份表.md", "表", "新用户身份⟪表⟫.md"),
        ("a.qz", "qz", "a.⟪qz⟫"),
        ("cafe\u0301.txt", "caf\u00e9", "⟪cafe\u0301⟫.txt"),
        ("CAF\u00c9.txt", "cafe\u0301", "⟪CAF\u00c9⟫.txt"),
        (unicodedata.normalize("NFD", "한글"), "한글", f"⟪{unicodedata.normalize('NFD', '한글')}⟫"),
        ("ＲＥＡＤＭＥ.md", "readme", "⟪ＲＥＡＤＭＥ⟫.md"),
        ("Straße.md", "ｓｔｒａｓｓｅ", "⟪Straße⟫.md"),
        ("007.txt", "007", "⟪007⟫.txt"),
        ("a b.txt", '"a b"', "⟪a b⟫.txt"),
        ("NOT-OR.txt", "NOT OR", "⟪NOT⟫-⟪OR⟫.txt"),
        ('q"u*o:(t^e', 'q"u*o:(t^', '⟪q"u*o:(t^⟫e'),
        ("50%_off", "%_", "50⟪%_⟫off"),
        ("it's.md", "it's", "⟪it's⟫.md"),
        ("😀.png", "😀", "⟪😀⟫.png"),
    ],
)
def test_matching(index, name, words, marked):
    index.seed(f"/x/{name}")
    index.seed("/x/decoy")
    [row] = [line for line in index.say(f"/pathsearch {words}").splitlines() if line[0] == "✓"]
    assert row.endswith(f" /x/{marked}")


@pytest.mark.parametrize(
    "typo", ["confgi", "ocnfig", "cnfig", "conffig", "conxig", "xonfig", "confix"]
)
def test_one_typo_is_forgiven_and_said(index, typo):
    index.seed("/x/config.yaml")
    assert index.say(f"/pathsearch {typo}").splitlines() == [
        f"[Compass] Only a guess; 1 approximate ({typo} → config):",
        "✓ [config] ✕1 /x/⟪config⟫.yaml",
    ]


def test_typos_are_for_long_words_one_slip_and_no_other_match(index):
    index.seed("/x/config.yaml")
    index.seed("/x/confgi.txt")
    assert paths_in(index.say("/pathsearch confgi")) == ["/x/confgi.txt"]
    assert index.say("/pathsearch ymal").startswith("[Compass] Nothing found (ymal).\n")
    assert index.say("/pathsearch cnofgx").startswith("[Compass] Nothing found (cnofgx).\n")


@pytest.mark.parametrize("viewer", [MEMBER, ADMIN_IN_GROUP])
@pytest.mark.parametrize("typed", ["dismisal", "dismisal-plan"])
def test_no_word_of_a_note_is_offered_to_those_who_cannot_read_it(index, viewer, typed):
    index.read(path := index.file("plan.md"), chat=GROUP, by_member=True)
    before = search(index.compass, viewer, Query((typed,)))
    index.say(f"/pathnote {path} dismissal-plan")
    assert "dismissal" in index.say(f"/pathsearch {typed}").splitlines()[0]
    assert search(index.compass, viewer, Query((typed,))) == before
    assert "dismissal" not in index.say(f"/pathsearch {typed}", viewer)


def test_a_typo_is_found_among_many_lookalikes(index):
    for n in range(100):
        index.seed(f"/x/rep-{n}-t-re-rt-ort-r-epo.md")
    index.seed("/x/report.md")
    assert paths_in(index.say("/pathsearch repxrt")) == ["/x/report.md"]


def test_filters(index):
    index.seed("/h/app/a.py", chat=PRIVATE, ago=5 * DAY)
    index.seed("/h/app/a.yaml")
    index.seed("/h/app2/a.py", ago=2 * DAY)
    for options, expected in {
        "--role config": ["/h/app/a.yaml"],
        "--under /h/app/": ["/h/app/a.py", "/h/app/a.yaml"],
        "--here": ["/h/app/a.py"],
        "--since 3d": ["/h/app/a.yaml", "/h/app2/a.py"],
        "--since=3d --role=code": ["/h/app2/a.py"],
    }.items():
        assert paths_in(index.say(f"/pathsearch a {options}")) == expected


@pytest.mark.parametrize("lock", [locked, nullcontext])
def test_living_rows_take_the_place_of_those_found_dead(bot, lock):
    bot.restart(search_limit=2)
    a, b, c = (bot.file(f"{name}/f.md") for name in "abc")
    bot.read(a, a, a, b, b, c)
    os.unlink(a)
    bot.file("b/f.md", "longer")
    with lock(bot.store.file):
        assert bot.say("/pathsearch f.md").splitlines()[1:3] == [
            f"✓ [misc] [changed] ✕2 {bot.path('b/⟪f.md⟫')}",
            f"✓ [misc] ✕1 {bot.path('c/⟪f.md⟫')}",
        ]


def test_paging_shows_each_row_once_when_the_hottest_have_gone(bot):
    files = [bot.file(f"{n}.md") for n in range(60)]
    bot.read(*files)
    for path in files[-10:]:
        os.unlink(path)
    pages = [search(bot.compass, OPERATOR, Query(limit=25), offset) for offset in (0, 25, 50)]
    shown = [row.path for page in pages for row in page.records]
    assert shown == files[49::-1] + files[:49:-1]


def test_who_sees_what(bot):
    secret, shared, admins = bot.file("secret.md"), bot.file("shared.md"), bot.file("admins.md")
    bot.read(secret, shared, shared)
    bot.read(admins, shared, chat=GROUP)
    bot.read(shared, chat=GROUP, by_member=True)
    bot.read(secret, chat="qq:GroupMessage:7", by_member=True)
    bot.say(f"/pathnote {shared} salaries")
    assert bot.hits() == {secret: 2, shared: 4, admins: 1}
    assert bot.hits(ADMIN_IN_GROUP) == {shared: 2, admins: 1}
    assert bot.say("/pathsearch", MEMBER).splitlines()[1:] == [f"✓ [misc] ✕1 {shared}"]
    miss = bot.say("/pathsearch zzz", MEMBER)
    assert miss.startswith("[Compass] Nothing found (zzz).")
    for words in ("secret.md", "secrte.md", "salaries", "salareis", "admins.md"):
        assert bot.say(f"/pathsearch {words}", MEMBER) == miss.replace("zzz", words)
    for command in ("/pathsearch", "/pathmap", "/pathstatus", f"/pathclean {bot.home}"):
        reply = bot.say(command, ADMIN_IN_GROUP)
        assert "secret.md" not in reply and "salaries" not in reply
    assert "--all" in bot.say("/pathsearch secret.md", ADMIN_IN_GROUP)
    assert secret in paths_in(bot.say("/pathsearch --all", ADMIN_IN_GROUP))
    assert "admins.md" not in bot.say("/pathmap", MEMBER)
    for command in ("/pathsearch --all", "/pathmap --all", "/pathstatus", "/pathclean / --yes"):
        assert bot.say(command, MEMBER) == "[Compass] Only admins may do that."


def test_the_order_does_not_depend_on_when_it_is_asked(index):
    index.seed("/x/a.md", hits=5, ago=DAY)
    index.seed("/y/a.md")
    assert paths_in(index.say("/pathsearch a --since 2d")) == ["/x/a.md", "/y/a.md"]
    index.clock = lambda: time.time() + 400 * DAY
    assert paths_in(index.say("/pathsearch a --since 2d")) == []
    assert paths_in(index.say("/pathsearch a --since 402d")) == ["/x/a.md", "/y/a.md"]


def test_a_search_reads_few_rows_of_a_large_index(index, monkeypatch):
    with index.store.writing() as writer:
        writer.hit(Hit(Place("/x/报销/needle.md"), 0, Stat(True)))
        for n in range(6_000):
            writer.hit(Hit(Place(f"/x/dir{n % 50}/file{n}.py"), 1_000 + n, Stat(True)))
    index.store.prepare()
    connect, read = sqlite3.connect, set()

    def instr(text, part):
        read.add(text)
        return text.find(part) + 1

    def watched(*args, **options):
        """Each row that is compared with a word passes through SQL's instr."""
        db = connect(*args, **options)
        db.create_function("instr", 2, instr)
        return db

    monkeypatch.setattr(sqlite3, "connect", watched)
    for words in ("needle", "needle.md", "报销", "eed", "needel", "py", "dir3 file"):
        read.clear()
        assert search(index.compass, OPERATOR, Query(tuple(words.split()))).records, words
        assert 0 < sum(text.startswith("/x/") for text in read) < 1_000, words


def test_the_home_folder_may_be_a_tilde(bot):
    bot.read(bot.file("文档/会议纪要.md"))
    assert bot.say("/pathsearch ~/文档").startswith("[Compass] 1 found")
