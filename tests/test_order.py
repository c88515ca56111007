"""The index against the documented order, worked out the slow way from the list of hits."""

import math
import os
import random
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache

import pytest

from astrpathcompass.search import (
    step1_exact_matches,
    step3_parse,
    step4_candidates_by_attribute,
    step4_candidates_by_word,
    step6_rank,
)
from astrpathcompass.store import index_tokens, search_index
from astrpathcompass.store.heat import DECAY_SECONDS
from astrpathcompass.support.file_types import role_of
from astrpathcompass.support.records import (
    OPERATOR,
    READ,
    WRITTEN,
    Hit,
    Place,
    Query,
    Sight,
    Stat,
    Viewer,
)
from helpers import DAY

PARTS = ["a", "ab", "auth", "Models", "model", "src", "报告", "报", "x y", "data", "report", "数据"]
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
of_name, of_text = cache(index_tokens.of_name), cache(index_tokens.of_text)


class Model:
    def __init__(self):
        self.hits, self.alive, self.notes = defaultdict(list), {}, {}

    def search(self, viewer, query):
        visible = [Row(self, path, viewer) for path in self.hits]
        visible = [row for row in visible if row.seen and (row.here or not query.here)]
        rows = [row for row in visible if row.passes(query)]
        keys = {row: (0, row.tier(query.words)) for row in rows if row.holds(query.words)}
        if not keys:
            query = query._replace(words=tuple(" ".join(query.words).split()))
            keys = {row: (0, row.tier(query.words)) for row in rows if row.holds(query.words)}
        words = [*{word.lower(): word for word in query.words}.values()]
        asked = step3_parse.parse(query.words, NOW, None)
        by_heat = sorted(
            (row for row in visible if row.here or row.alive),
            key=lambda row: (not row.here, -row.heat),
        )

        def loose(weight, row):
            if row.alive and (place := 0 if row.note else by_heat.index(row)) < 256:
                weight += 0.3 * math.log(257 / (1 + place))
            return 1, -round(weight, 7)

        def in_order(keys):
            return sorted(
                keys, key=lambda r: (not r.alive, keys[r], not r.note, not r.here, -r.heat)
            )

        is_whole = not (len(words) == 1 and keys and not asked.is_everyday)
        if query.words and is_whole:
            weights, shown, fits = weigh(rows, asked, has_exact=bool(keys))
            fitting = [row for row in rows if fits[row]]
            if asked.is_everyday and fitting:
                shown[True].update(fitting)
            elif shown[True] or keys:
                shown[True].update(row for row in rows if fits[row] > 1)
            else:
                filters = (query.role, query.under, query.here, query.since, query.written)
                fitting = fitting or (rows if any(filters) else [])
                guesses = {row: loose(weights[row], row) for row in fitting if row.alive}
                shown[True].update(in_order(guesses)[:3])
            keys = {row: loose(weights[row], row) for row in shown[True] | shown[False]} | keys
        order = in_order(keys)
        if not is_whole:  # its other forms may follow the living rows of one word
            order = [row for row in order if row.alive]
        return [(row.path, len(row.seen)) for row in order[: query.limit]], is_whole


class Row:
    """A path as one viewer knows it."""

    def __init__(self, model, path, viewer):
        member, hits = viewer.sight is Sight.MEMBER, model.hits[path]
        self.path, self.alive, self.name = path, model.alive[path], os.path.basename(path)
        self.folded = path.lower().replace("\\", "/")
        self.here = [h for h in hits if h.chat == viewer.chat and (h.by_member or not member)]
        self.seen = hits if viewer.sees_all else self.here
        self.note = model.notes.get(path, "") if viewer.sees_all else ""
        self.heat = sum(math.exp((h.at - NOW) / DECAY_SECONDS) for h in self.here or self.seen)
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
        if len(set(words)) > 1 and " ".join(words) in (name, os.path.splitext(name)[0]):
            return 0
        if exact or any("*" in word for word in words) or (len(words) > 1 and all(whole)):
            return 1
        return 2 if any(whole) else 3 if any(named) else 4

    def place(self, forms, only_names=frozenset()):
        """Where it has all the tokens of any form."""
        named = of_name(self.name) | of_text(self.note)
        anywhere = named | (of_text(os.path.dirname(self.path)) - only_names)
        if any(map(named.issuperset, forms)):
            return "name"
        return "folder" if any(map(anywhere.issuperset, forms)) else None

    def place_inside(self, word):
        return "name" if word in self.name.lower() else "folder" if word in self.folded else None


def terms_read(rows, asked, has_exact):
    """The rarest, each with the rows that have it and its certainty, and its size as typed."""
    in_path = [of_text(row.path) | of_name(row.name) for row in rows]
    by_chance = {
        token
        for token in step4_candidates_by_word._incidental(asked)
        if sum(token in has for has in in_path) > max(0.9 * len(rows), 20)
    }
    in_path = [(of_text(row.path) - by_chance) | of_name(row.name) for row in rows]

    def size(term):
        counts = ([sum(token in has for has in in_path) for token in form] for form in term.forms)
        return sum(sum(form) for form in counts if form[0])

    room, owed = (
        (step4_candidates_by_word._ROWS_READ, 0)
        if has_exact
        else (max(step4_candidates_by_word._ROWS_READ, len(rows) // 16), 2)
    )
    read = 0
    for term in sorted(asked.terms, key=lambda term: (not term.telling, size(term))):
        if size(term) > max(room, 0) and not (owed > 0 and term.telling and not term.span & read):
            continue
        room -= size(term)
        places, certainty = {row: row.place(term.forms, by_chance) for row in rows}, 1
        if (
            not any(places.values())
            and term.telling
            and re.fullmatch("[A-Za-z]{3,}", term.typed)
            and term.is_word
        ):
            places, certainty = {row: row.place_inside(term.typed.lower()) for row in rows}, 0.6
        if places := {row: place for row, place in places.items() if place}:
            owed, read = owed - 1, read | term.span
            words = [t for t in asked.terms if t.is_word and not t.span & ~term.span]
            yield term, places, certainty, min(map(size, words), default=0) * bool(term.others)


def weigh(rows, asked, has_exact):
    """Each row's weight; those with a word, by whether it is telling; each row's fitting cues."""
    best, shown = defaultdict(dict), {True: set(), False: set()}
    found = list(terms_read(rows, asked, has_exact))
    for term, places, certainty, as_typed in found:
        counts = {"name": [*places.values()].count("name"), "folder": len(places)}
        for row, place in places.items():
            rarity = min(math.log(1 + max(len(rows), 200) / (counts[place] + as_typed)), 6)
            weight = term.share * certainty * rarity * (1 if place == "name" else 0.75)
            for at in (at for at in range(len(asked.text)) if term.span >> at & 1):
                best[row][at] = max(best[row].get(at, 0), weight * asked.weights[at])
        if term.telling or term.is_word or not asked.names_something:
            named = (row for row in places if places[row] == "name")
            shown[term.telling].update(named if term.is_small_number else places)
    weights, fits = {}, {}
    for row in rows:
        start, end = asked.period or (0, 0)
        fit = [
            step4_candidates_by_attribute._KIND
            * any(role_of(row.path) in kinds for kinds in asked.kinds),
            step4_candidates_by_attribute._TIME * any(start <= hit.at < end for hit in row.seen),
            step4_candidates_by_attribute._ACTION
            * (asked.action == WRITTEN and row.last_write > 0),
            step4_candidates_by_attribute._GLOB
            * bool(asked.glob and fnmatchcase(row.name.lower(), "a*.py")),
        ]
        weights[row] = sum(best[row].values()) + sum(fit)
        weights[row] += step4_candidates_by_attribute._ACTION_THEN * (
            fit[2] and start <= row.last_write < end
        )
        fits[row] = sum(map(bool, fit))
    return weights, shown, fits


@pytest.mark.parametrize("few", [None, 6])
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
@pytest.mark.portable
def test_the_index_agrees_with_brute_force(bot, monkeypatch, seed, few):
    # Small budgets make a few hundred rows take every turn that a large index would.
    if few:
        monkeypatch.setattr(step1_exact_matches, "_FEW", few)
        monkeypatch.setattr(step4_candidates_by_word, "_ROWS_READ", 60)
        monkeypatch.setattr(step6_rank, "_FEW", 0)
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
            expected, is_whole = model.search(viewer, query)
            assert (rows if is_whole else rows[: len(expected)]) == expected, (viewer, query)
    store.verify()
    with store.selecting(OPERATOR) as rows:
        assert search_index.size(rows.db) == len(model.hits)
