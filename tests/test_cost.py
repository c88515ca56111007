"""Work that must grow no faster than its input, counted rather than timed."""

import sqlite3
import tracemalloc

from astrpathcompass.support import paths
from astrpathcompass.support.records import Place
from helpers import MEMBER, write_sheet


def test_a_long_message_takes_little_memory(bot):
    tracemalloc.start()
    try:
        assert "characters at most" in bot.say("/pathsearch " + "😀 " * 9_900, MEMBER)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10_000_000


def test_lines_without_backticks_share_a_connection(bot, monkeypatch):
    write_sheet(bot, "".join(f"- /gone/{n}.md a note of some words\n" for n in range(50)))
    connect, opened = sqlite3.connect, []
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: opened.append(a) or connect(*a, **k))
    assert len(bot.rows()) == 50
    assert len(opened) < 20


def test_a_move_looks_only_at_the_lines_below_it(bot, monkeypatch):
    write_sheet(bot, "".join(f"- `/old/{n}.md` note\n" for n in range(200)))
    draft, is_under, asked = bot.compass.sheet.read(), paths.is_under, []
    monkeypatch.setattr(paths, "is_under", lambda *pair: asked.append(pair) or is_under(*pair))
    for n in range(200):
        draft.move(Place(f"/old/{n}.md"), Place(f"/new/{n}.md"), lambda path: False)
    assert list(draft.notes) == [Place(f"/new/{n}.md") for n in range(200)]
    assert len(asked) <= 400
