"""The Python names that the docs show."""

from astrpathcompass.capture import Call, Extractor, Verdict
from astrpathcompass.db import PathStore, score
from astrpathcompass.support.records import OPERATOR, Hit, Query
from astrpathcompass.support.settings import Settings
from astrpathcompass.sweeper import AliveSweeper
from helpers import READ, Log


def test_the_documented_api(bot):
    path = bot.file("report.md")
    store = PathStore(bot.root / "own/pathcompass.db")
    extractor = Extractor(store, Settings(), str(bot.root))
    [[found]] = extractor.candidates([extractor.read(Call.of(READ, {"path": path}, 1_000))])
    assert (found.verdict, found.score) == (Verdict.FILED, score(path, "exact", str(bot.root)))
    with store.writing() as writer:
        writer.hit(Hit(found.place, 1_000, found.stat))
    assert [row.path for row in store.search(OPERATOR, Query(("report",))).records] == [path]
    assert AliveSweeper(store, Log()).sweep().checked == 1
    assert store.export_jsonl(bot.root / "all.jsonl") == store.clean_by_prefix(str(bot.home)) == 1
