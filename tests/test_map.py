from datetime import datetime, timedelta, timezone

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from astrpathcompass.formats import cheat_sheet
from astrpathcompass.frontends.arguments import Arguments
from astrpathcompass.frontends.replies import map_for_model
from astrpathcompass.frontends.request import Request
from astrpathcompass.frontends.text.formatting import Voice
from astrpathcompass.operations.pathmap import branches
from astrpathcompass.support import paths
from astrpathcompass.support.records import OPERATOR, Hit, Place, Stat
from helpers import MEMBER, write_sheet


def as_yaml(bot, under=None, days=None, viewer=OPERATOR):
    request = Request(bot.compass, viewer, Voice("en"))
    return "\n".join(map_for_model.reply(request, under, days))


load = yaml.safe_load


def test_pins_then_the_busiest_folders_under_one_root(bot):
    bot.seed("/home/bot/app/main.py", hits=5)
    bot.seed("/home/bot/app/app.yaml", hits=2)
    bot.seed("/home/bot/app/gone.py", hits=99, alive=False)
    bot.seed("/home/bot/app/sub/a.py")
    bot.seed("/srv/b.log", hits=3)
    write_sheet(bot, "- `/home/bot/old.md` a: [b]")
    reply = as_yaml(bot)
    assert reply.count("/home/bot") == 1
    assert load(reply) == {
        "root": "/home/bot",
        "pins": [{"path": "old.md", "note": "a: [b]", "missing": True}],
        "folders": [
            {
                "dir": "app",
                "files": 2,
                "roles": {"code": 1, "config": 1},
                "hot": ["main.py", "app.yaml"],
            },
            {"dir": "/srv", "files": 1, "roles": {"log": 1}, "hot": ["b.log"]},
            {"dir": "app/sub", "files": 1, "roles": {"code": 1}, "hot": ["a.py"]},
        ],
    }
    assert [folder["dir"] for folder in load(as_yaml(bot, "/srv"))["folders"]] == ["/srv"]
    assert load(as_yaml(bot, viewer=MEMBER)) == {"folders": []}


def test_the_map_fits_its_budget_however_large_the_index(bot):
    with bot.store.writing() as writer:
        for n in range(3_000):
            writer.hit(
                Hit(Place(f"/p{n % 7}/folder{n % 300}/file-{n}.py"), 2e9 - n * 500, Stat(True))
            )
    bot.seed("/x/" + "long" * 900, hits=100)
    write_sheet(bot, "".join(f"- /pins/{n}.md {'note ' * 50}\n" for n in range(100)))
    for command in ("/pathmap", "/pathmap --days 30"):
        assert 1_200 < len(reply := bot.say(command)) <= 1_500 and "and more" in reply
    for days, key in ((None, "folders"), (30, "days")):
        reply = as_yaml(bot, days=days)
        assert 1_200 < len(reply) <= 1_500
        assert load(reply)["pins"] and load(reply)[key] and load(reply)["more"]


@given(
    st.text(min_size=1, max_size=30).filter(
        lambda name: "/" not in name and paths.is_storable(name)
    )
)
@example("\ufffe\ufeff: #'\"\\{a}, [b]")
@example("yes")
@pytest.mark.slow
@pytest.mark.portable
def test_the_map_is_yaml_for_any_name(bot, name):
    bot.store.clean_by_prefix("/", count_only=False)
    bot.seed(f"/d{name}/{name}x")
    write_sheet(
        bot, cheat_sheet.to_line(cheat_sheet.Entry(Place("/x/a"), cheat_sheet.bounded(f"a{name}b")))
    )
    found = load(as_yaml(bot))
    assert (found["folders"][0]["dir"], found["folders"][0]["hot"]) == (f"/d{name}", [f"{name}x"])
    assert found["pins"][0]["note"] == cheat_sheet.bounded(f"a{name}b")


def test_days_follow_astrbots_time_zone(bot):
    zone = timezone(timedelta(hours=8))
    now = datetime(2026, 3, 10, 0, 30, tzinfo=zone).timestamp()
    bot.clock = lambda: now
    with bot.store.writing() as writer:
        for name, hours in (("today", 0.25), ("yesterday", 1), ("old", 25)):
            writer.hit(Hit(Place(f"/x/{name}"), now - hours * 3_600, Stat(True)))
    request = Request(bot.compass, OPERATOR, Voice("en", zone))
    days = load("\n".join(map_for_model.run(request, Arguments([], {"days": ["2"]}))))["days"]
    assert [(day["day"], day["folders"][0]["hot"]) for day in days] == [
        ("2026-03-10", ["today"]),
        ("2026-03-09", ["yesterday"]),
    ]


def test_branches_skip_to_the_first_fork(bot):
    def tree(under=None):
        top, found = branches(bot.compass, OPERATOR, under)
        return top, [tuple(branch) for branch in found]

    assert tree() == ("", [])
    bot.seed("/h/u/app/a.py", hits=3)
    assert tree() == ("/h/u/app", [("/h/u/app/a.py", False, 1, 3, "code")])
    bot.seed("/h/u/app/x/b.log")
    bot.seed("/h/u/app")
    bot.seed("/h/u/app-2.md")
    assert tree() == (
        "/h/u",
        [("/h/u/app", True, 3, 5, "code"), ("/h/u/app-2.md", False, 1, 1, "misc")],
    )
    assert [branch[0] for branch in tree("/h/u/app")[1]] == ["/h/u/app/a.py", "/h/u/app/x"]
    bot.seed(r"C:\Bot\a.py", hits=9)
    assert tree() == ("", [("C:\\", True, 1, 9, "code"), ("/", True, 4, 6, "code")])
