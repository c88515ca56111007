"""The index against the documented order, worked out the slow way from the list of hits."""

import math
import os
import random
import re
from collections import defaultdict
from fnmatch import fnmatchcase

import pytest

from astrpathcompass.support.records import READ, WRITTEN, Hit, Place, Query, Sight, Stat, Viewer
from astrpathcompass.support.roles import role_of
from astrpathcompass.support.search import cues, evidence, literal, wording
from astrpathcompass.support.store import ranking, tokens
from helpers import DAY

PARTS = ["a", "ab", "auth", "Models", "model", "src", "报告", "报", "x y", "data"]
WORDS = [
    *PARTS,
    "py",
    "a.py",
    "ode",
    "a*.py",
    "models",
    "*b*",
    "配置",
    "昨天",
    "改过的",
    "的报告",
    "the",
]
CHATS = ["one", "two", "three"]
NOW = 1.7e9 + 30 * DAY


class Model:
    def __init__(self):
        self.hits, self.alive, self.notes = defaultdict(list), {}, {}

    def search(self, viewer, query):
        visible = [Row(self, path, viewer) for path in self.hits]
        visible = [row for row in visible if row.seen and (row.here or not query.here)]
        rows = [row for row in visible if row.passes(query)]
        keys = {row: (0, row.tier(query.words)) for row in rows if row.holds(query.words)}
        asked = wording.read(query.words, NOW, None)
        if len(query.words) > 1 or (query.words and (not keys or asked.is_everyday)):
            by_heat = sorted(
                (row for row in visible if row.here or row.alive),
                key=lambda row: (not row.here, -row.heat),
            )
            for row, weight in weigh(rows, asked).items():
                if row.alive and (place := 0 if row.note else by_heat.index(row)) < 256:
                    weight += 0.3 * math.log(257 / (1 + place))
                keys.setdefault(row, (1, -round(weight, 9)))
        order = sorted(keys, key=lambda r: (not r.alive, keys[r], not r.note, not r.here, -r.heat))
        return [(row.path, len(row.seen)) for row in order[: query.limit]]


class Row:
    """A path as one viewer knows it."""

    def __init__(self, model, path, viewer):
        member, hits = viewer.sight is Sight.MEMBER, model.hits[path]
        self.path, self.alive, self.name = path, model.alive[path], os.path.basename(path)
        self.folded = path.lower().replace("\\", "/")
        self.here = [h for h in hits if h.chat == viewer.chat and (h.by_member or not member)]
        self.seen = hits if viewer.sees_all else self.here
        self.note = model.notes.get(path, "") if viewer.sees_all else ""
        self.heat = sum(
            math.exp((h.at - NOW) / ranking.DECAY_SECONDS) for h in self.here or self.seen
        )
        self.last_write = max((int(h.at) for h in self.seen if h.action == WRITTEN), default=0)

    def passes(self, query):
        return (
            query.role in (None, role_of(self.path))
            and (not query.under or self.path.startswith(query.under + os.sep))
            and (not query.since or int(max(hit.at for hit in self.seen)) >= query.since)
            and (not query.written or self.last_write >= (query.since or 1))
        )

    def holds(self, words):
        return all(
            word in self.folded
            or word in self.note
            or (fnmatchcase(self.name.lower(), word) and "*" in word)
            for word in map(str.lower, words)
        )

    def tier(self, typed):
        name, words = self.name.lower(), [word.lower() for word in typed]
        runs = re.findall("[A-Za-z]+", self.name)
        humps = [part for run in runs for part in re.findall("[A-Z]?[a-z]+", run)]
        whole_words = {word.lower() for word in runs + humps}
        named = [word in name or word in self.note for word in words]
        whole = [
            word in whole_words or word in self.note if re.fullmatch("[a-z]+", word) else is_named
            for word, is_named in zip(words, named, strict=True)
        ]
        exact = [word for word in typed if word.lower() in (name, os.path.splitext(name)[0])]
        if any(word in self.name and (word != word.lower() or "." in word) for word in exact):
            return 0
        if exact or any("*" in word for word in words) or (len(words) > 1 and all(whole)):
            return 1
        return 2 if any(whole) else 3 if any(named) else 4

    def share(self, token):
        if token in tokens.of_name(self.name) | tokens.of_text(self.note):
            return 1
        return 0.6 * (token in tokens.of_text(os.path.dirname(self.path)))

    def share_inside(self, word):
        return 1 if word in self.name.lower() else 0.6 * (word in self.folded)


def weigh(rows, asked):
    weights, shown = defaultdict(float), set()
    in_path = {row: tokens.of_text(row.path) | tokens.of_name(row.name) for row in rows}
    sizes = {term: sum(term.token in in_path[row] for row in rows) for term in asked.wanted}
    room, taken = max(evidence._ROWS_READ, len(rows) // 8), 0
    for term in sorted(asked.wanted, key=lambda term: (not term.telling, sizes[term])):
        if sizes[term] > room and taken >= 2:
            continue
        room -= sizes[term]
        shares, certainty = {row: row.share(term.token) for row in rows}, 1
        if not any(shares.values()) and term.telling and re.fullmatch("[A-Za-z]{3,}", term.typed):
            shares, certainty = {row: row.share_inside(term.typed.lower()) for row in rows}, 0.6
        holders = [row for row in rows if shares[row]]
        taken += bool(holders)
        for row in holders:
            rarity = math.log(1 + len(rows) / len(holders))
            weights[row] += term.share * certainty * rarity * shares[row]
        if term.telling or not asked.names_something:
            shown.update(holders)
    for row in rows:
        start, end = asked.period or (0, 0)
        fits = [
            cues._KIND * any(role_of(row.path) in kinds for kinds in asked.kinds),
            cues._TIME * any(start <= hit.at < end for hit in row.seen),
            cues._ACTION * (asked.action == WRITTEN and row.last_write > 0),
        ]
        weights[row] += sum(fits) + cues._ACTION_THEN * (fits[2] and start <= row.last_write < end)
        if sum(map(bool, fits)) > asked.names_something:
            shown.add(row)
    return {row: weights[row] for row in shown}


@pytest.mark.parametrize("few", [None, 6])
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.portable
def test_the_index_agrees_with_brute_force(bot, monkeypatch, seed, few):
    # Small budgets make a few hundred rows take every turn that a large index would.
    if few:
        monkeypatch.setattr(literal, "_FEW", few)
        monkeypatch.setattr(evidence, "_ROWS_READ", 60)
        monkeypatch.setattr(evidence, "_FEW", 0)
    bot.clock = lambda: NOW + 1
    pick, model, store = random.Random(seed), Model(), bot.store

    def some_path():
        name = "".join(pick.sample(PARTS, pick.randint(1, 2))) + pick.choice([".py", ".yaml", ".x"])
        return os.path.join(*[str(bot.home), *pick.choices(PARTS[:5], k=pick.randint(0, 2)), name])

    for _ in range(6):
        with store.writing() as writer:
            for _ in range(150):
                path = (
                    pick.choice([*model.hits])
                    if model.hits and pick.random() < 0.4
                    else some_path()
                )
                at, chat, by = (
                    1.7e9 + pick.uniform(0, 30 * DAY),
                    pick.choice(CHATS),
                    pick.random() < 0.5,
                )
                bot.file(path)
                action = pick.choice([READ, READ, WRITTEN])
                writer.hit(hit := Hit(Place(path), at, Stat(True), chat, by, action=action))
                model.hits[path].append(hit)
                model.alive[path] = True
        for path in pick.sample([*model.hits], 3):
            model.notes[path] = pick.choice(["auth notes", "报告"])
            bot.say(f'/pathnote "{path}" {model.notes[path]}')
        for path in pick.sample([*model.hits], 25):
            if os.path.exists(path):
                os.unlink(path)
                model.alive[path] = False
        bot.say("/pathsweep")
        prefix = os.path.join(*[str(bot.home), *pick.choices(PARTS[:5], k=2)])
        bot.say(f"/pathclean {prefix} --yes")
        for path in [path for path in model.hits if path.startswith(prefix + os.sep)]:
            del model.hits[path]
            model.notes.pop(path, None)
        for _ in range(60):
            viewer = Viewer(pick.choice([*Sight, Sight.EVERYTHING]), pick.choice([*CHATS, "new"]))
            query = Query(
                words=tuple(pick.sample(WORDS, pick.choice([0, 1, 1, 2, 3, 7]))),
                role=pick.choice([None, None, None, "config"]),
                under=pick.choice([None, None, None, bot.path("a")]),
                here=pick.random() < 0.2,
                since=pick.choice([None, None, None, 1.7e9 + 25 * DAY]),
                limit=pick.choice([1, 3, 8, 500]),
                written=pick.random() < 0.1,
                now=NOW,
            )
            found = store.search(viewer, query)
            rows = [(row.path, row.hit_count) for row in found.records]
            assert rows == model.search(viewer, query), (viewer, query)
    store.verify()
