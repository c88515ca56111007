"""Which of a viewer's rows have a term: in a name, a note or a folder, or spelled another way."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from ...compat import add_released_names
from .. import hanzi, terms
from ..folding import fold
from ..store import index, tokens
from ..store.tokens import IN_ALIAS, IN_FOLDER, IN_NAME
from .candidates import BY_ID, Candidates

# How sure a guess at an unknown word is, where the word itself would be 1.
_INSIDE, _CORRECTED = 0.6, 0.8
_MOST_GUESSES, _MOST_CORRECTIONS, _MOST_READINGS = 16, 2, 4
_SHORTEST_PART, _LONGEST_SYLLABLE, _LONGEST_GUESS = 3, 6, 40


class Holders:
    """The ids of rows with a term in their name or note, and of rows with it only in a folder."""

    def __init__(
        self, by_name: Collection[int] = (), by_folder: Collection[int] = (), certainty: float = 1
    ) -> None:
        self.by_name, self.by_folder, self.certainty = by_name, by_folder, certainty

    def __len__(self) -> int:
        return len(self.by_name) + len(self.by_folder)


class Lookup:
    """Finds the holders of terms, and remembers what matched. Make one for each search."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, self._rows = candidates, candidates.rows
        self._guesses = self._corrections = 0
        self._ids_by_token: dict[str, Collection[int]] = {}
        self.matched: set[str] = set()
        self.inside: set[str] = set()

    @cached_property
    def rows(self) -> int:
        """How many rows the viewer may see that pass the filters."""
        if self._candidates.allowed is not None:
            return len(self._candidates.allowed)
        return int(self._rows.db.execute("SELECT count(*) FROM paths").fetchone()[0])

    @cached_property
    def pinned(self) -> set[int]:
        return {id_ for id_, _, _, _, _ in self._pins}

    def visible(self, ids: Collection[int]) -> Collection[int]:
        allowed = self._candidates.allowed
        return ids if allowed is None else allowed.intersection(ids)

    def sizes(self, wanted: list[str]) -> dict[str, int]:
        """How many of the rows have each token in their path."""
        if self._candidates.allowed is not None:
            return {
                token: sum(len(self.visible(ids)) for ids in self._in_path(token))
                for token in wanted
            }
        found = self._candidates.how_many([at + t for t in wanted for at in (IN_NAME, IN_FOLDER)])
        self._ids_by_token |= {token: () for token in found if not found[token]}
        return {token: found[IN_NAME + token] + found[IN_FOLDER + token] for token in wanted}

    def _in_path(self, token: str) -> tuple[Collection[int], Collection[int]]:
        for placed in (IN_NAME + token, IN_FOLDER + token):
            if placed not in self._ids_by_token:
                self._ids_by_token[placed] = self._candidates.having(placed)
        return self._ids_by_token[IN_NAME + token], self._ids_by_token[IN_FOLDER + token]

    def term(self, token: str) -> Holders:
        by_name, by_folder = self._in_path(token)
        if others := self._by_alias(token) | self._by_note(token):
            by_name, by_folder = others.union(by_name), set(by_folder) - others
        found = Holders(self.visible(by_name), self.visible(by_folder))
        if found:
            self.matched.add(token)
        return found

    def is_known(self, token: str) -> bool:
        """Whether any row has the token. For a common one, this is far quicker than ``term``."""
        probe = self._candidates.probe_terms(IN_NAME + token, IN_FOLDER + token)
        if self._candidates.allowed is None and self._candidates.is_indexed:
            return bool(self._rows.db.execute(f"{probe} LIMIT 1", self._rows.values).fetchall())
        return bool(self.term(token))

    def guess(self, typed: str) -> Holders:
        """The holders of an unknown word, taken as pinyin, a part, two words in one or a typo."""
        word = fold(typed)
        if not word.isascii():
            spelled = (self.term(terms.stem(a + b)) for a, b in terms.sounds(word))
            return next(filter(None, spelled), Holders())
        self._guesses += 1
        is_letters = word.isalpha() and len(word) <= _LONGEST_GUESS
        if not is_letters or self._guesses > _MOST_GUESSES:
            return Holders()
        for syllables in itertools.islice(_syllables(word), _MOST_READINGS):
            if found := self._all_of(
                [tokens.pinyin(*pair) for pair in itertools.pairwise(syllables)]
            ):
                return found
        initials = [tokens.initials(*pair) for pair in itertools.pairwise(word)]
        return (
            self._inside([word], _INSIDE)
            or self._all_of(initials)
            or self._run_together(word)
            or self._corrected(word)
        )

    def dated(self, date: Sequence[str]) -> Collection[int]:
        """The rows whose name has the last number of a date, and whose path has the others."""
        if not date or not (in_name := self.term(date[-1]).by_name):
            return ()
        found = self._all_of(list(date))
        return {*found.by_name, *found.by_folder}.intersection(in_name)

    def _run_together(self, word: str) -> Holders:
        """The holders of both halves of a word such as worldbackup."""
        cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
        halves = ([terms.stem(word[:cut]), terms.stem(word[cut:])] for cut in cuts)
        known = (
            pair for pair in halves if all(map(self.is_known, sorted(pair, key=len, reverse=True)))
        )
        return next(filter(None, map(self._all_of, known)), Holders())

    def _all_of(self, wanted: list[str]) -> Holders:
        by_name: set[int] = set()
        anywhere: set[int] = set()
        before = set(self.matched)
        for n, token in enumerate(wanted):
            found = self.term(token)
            here = {*found.by_name, *found.by_folder}
            if n == 0:
                by_name, anywhere = set(found.by_name), here
            else:
                by_name, anywhere = by_name.intersection(found.by_name), anywhere & here
            if not anywhere:
                self.matched = before
                break
        return Holders(by_name, anywhere - by_name)

    def _inside(self, words: list[str], certainty: float) -> Holders:
        words = [word for word in words if len(word) >= _SHORTEST_PART]
        if not words:
            return Holders()
        rows = self._rows
        in_name, in_path = (
            " OR ".join(f"instr(p.{column}, {rows.bind(word)})" for word in words)
            for column in ("folded_name", "folded_path")
        )
        probe = self._candidates.probe(index.any_of(map(index.in_path, words)))
        found = rows.select(
            f"p.id, {in_name}", f"p.id IN ({probe}) AND ({in_path})", "", BY_ID
        ).fetchall()
        if found:
            self.inside.update(words)
        by_name = [id_ for id_, is_in_name in found if is_in_name]
        return Holders(by_name, [id_ for id_, is_in_name in found if not is_in_name], certainty)

    def _corrected(self, word: str) -> Holders:
        from .typos import corrections, is_correctable

        if is_correctable(word):
            self._corrections += 1
        if self._corrections > _MOST_CORRECTIONS:
            return Holders()
        return self._inside(corrections(self._candidates, word), _CORRECTED)

    def _by_alias(self, token: str) -> set[int]:
        if not self._has_aliases:
            return set()
        ids = self._candidates.having(IN_ALIAS + token)
        if self._rows.viewer.sees_all or not ids:
            return set(ids)
        # Others know only the names of the files that they saw sent.
        seen = self._rows.records(
            f"p.id IN ({','.join(map(str, self.visible(ids)))})", source=BY_ID
        )
        return {row.id for row in seen if token in tokens.of_name(row.sent_as)}

    @cached_property
    def _has_aliases(self) -> bool:
        sql = "SELECT 1 FROM paths WHERE sent_as != '' OR spellings != '' LIMIT 1"
        return bool(self._rows.db.execute(sql).fetchall())

    def _by_note(self, token: str) -> set[int]:
        """A folder's note counts for what is in it."""
        found = set()
        for (id_, _, key, sandbox, is_dir), note in zip(self._pins, self._notes, strict=True):
            if token in note:
                found.add(id_)
                if is_dir:
                    key, sandbox = map(self._rows.bind, (key, sandbox))
                    below = f"key > {key} || '/' AND key < {key} || '0' AND sandbox = {sandbox}"
                    found.update(self._candidates.ids(f"SELECT id FROM paths WHERE {below}"))
        return found

    @cached_property
    def _notes(self) -> list[frozenset[str]]:
        return [tokens.of_text(note) for _, note, _, _, _ in self._pins]

    @cached_property
    def _pins(self) -> list[tuple[int, str, str, str, bool]]:
        """Every pin, even one that a filter leaves out: the files in a pinned folder may pass."""
        sql = (
            "SELECT id, note, key, sandbox, is_dir FROM paths INDEXED BY paths_pinned WHERE pinned"
        )
        return self._rows.db.execute(sql).fetchall() if self._rows.viewer.sees_all else []


def _syllables(word: str) -> Iterator[list[str]]:
    """The ways to cut a word into pinyin syllables, those with the longest first."""
    ways: dict[int, list[list[str]]] = {len(word): [[]]}
    for start in reversed(range(len(word))):
        ends = range(min(len(word), start + _LONGEST_SYLLABLE), start, -1)
        ways[start] = [
            [word[start:end], *rest]
            for end in ends
            if word[start:end] in hanzi.syllables()
            for rest in ways[end]
        ][:_MOST_READINGS]
    return iter(ways[0])


add_released_names(__name__)
