"""Looking up which of a viewer's rows have a term: in a name, in a note or in a folder."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from ..store import index_tokens, search_index
from ..store.index_tokens import IN_ALIAS, IN_FOLDER, IN_NAME
from ..store.visible_rows import PINS
from .filtered_index import FilteredIndex
from .vocabulary.glossary import Form

_NEARLY_ALL, _SOME_ROWS = 0.9, 20


class Holders:
    """The ids of rows with a term in their name or note, and of rows with it only in a folder."""

    def __init__(
        self, by_name: Collection[int] = (), by_folder: Collection[int] = (), certainty: float = 1
    ) -> None:
        self.by_name, self.by_folder, self.certainty = by_name, by_folder, certainty

    def __len__(self) -> int:
        return len(self.by_name) + len(self.by_folder)


class TermLookup:
    """Finds the holders of terms. Make one for each search."""

    def __init__(self, index: FilteredIndex) -> None:
        self.index, self._rows = index, index.rows
        self._ids_by_token: dict[str, Collection[int]] = {}
        self._holders: dict[str, Holders] = {}

    @cached_property
    def rows(self) -> int:
        """How many rows the viewer may see that pass the filters."""
        if self.index.allowed is not None:
            return len(self.index.allowed)
        if self.index.is_indexed:
            return search_index.size(self._rows.db)
        return int(self._rows.db.execute("SELECT count(*) FROM paths").fetchone()[0])

    @cached_property
    def pinned(self) -> set[int]:
        return {id_ for id_, _, _, _, _ in self._pins}

    @cached_property
    def folders(self) -> set[int]:
        return set(self.index.where("is_dir", "paths p INDEXED BY paths_folders"))

    def visible(self, ids: Collection[int]) -> Collection[int]:
        allowed = self.index.allowed
        return ids if allowed is None else allowed.intersection(ids)

    def sizes(self, wanted: list[str], incidental: Collection[str]) -> dict[str, int]:
        """How many of the rows have each token in their path.

        A folder above nearly all of them holds an ``incidental`` token by chance. From here on,
        only names count for that one.
        """
        placed = [at + token for token in wanted for at in (IN_NAME, IN_FOLDER)]
        if self.index.allowed is None:
            found = self.index.how_many(placed)
        else:
            found = {token: len(self.visible(self._ids(token))) for token in placed}
        most = max(_NEARLY_ALL * self.rows, _SOME_ROWS)
        for token in wanted:
            if token in incidental and found[IN_NAME + token] + found[IN_FOLDER + token] > most:
                found[IN_FOLDER + token] = 0
        self._ids_by_token |= {token: () for token in found if not found[token]}
        return {token: found[IN_NAME + token] + found[IN_FOLDER + token] for token in wanted}

    def _ids(self, placed: str) -> Collection[int]:
        if placed not in self._ids_by_token:
            self._ids_by_token[placed] = self.index.having(placed)
        return self._ids_by_token[placed]

    def term(self, token: str) -> Holders:
        if token not in self._holders:
            by_name, by_folder = self._ids(IN_NAME + token), self._ids(IN_FOLDER + token)
            if others := self._by_alias(token) | self._by_note(token):
                by_name, by_folder = others.union(by_name), set(by_folder) - others
            self._holders[token] = Holders(self.visible(by_name), self.visible(by_folder))
        return self._holders[token]

    def is_known(self, token: str) -> bool:
        """Whether any row has the token. For a common one, this is far quicker than ``term``."""
        probe = self.index.probe_terms(IN_NAME + token, IN_FOLDER + token)
        if self.index.allowed is None and self.index.is_indexed:
            return bool(self._rows.db.execute(f"{probe} LIMIT 1", self._rows.values).fetchall())
        return bool(self.term(token))

    def any_of(self, forms: Iterable[Form]) -> Holders:
        found = list(filter(None, map(self.all_of, forms)))
        if len(found) == 1:
            return found[0]
        by_name = set[int]().union(*(holders.by_name for holders in found))
        by_folder = set[int]().union(*(holders.by_folder for holders in found))
        return Holders(by_name, by_folder - by_name)

    def all_of(self, form: Sequence[str]) -> Holders:
        found = self.term(form[0])
        for token in form[1:]:
            if not found:
                break
            also = self.term(token)
            by_name = set(found.by_name).intersection(also.by_name)
            so_far = {*found.by_name, *found.by_folder}
            anywhere = so_far.intersection(also.by_name) | so_far.intersection(also.by_folder)
            found = Holders(by_name, anywhere - by_name)
        return found

    def _by_alias(self, token: str) -> set[int]:
        if not self._has_aliases:
            return set()
        ids = self.index.having(IN_ALIAS + token)
        if self._rows.viewer.sees_all or not ids:
            return set(ids)
        # Others know only the names of the files that they saw sent.
        seen = self._rows.with_ids(self.visible(ids))
        return {row.id for row in seen if token in index_tokens.of_name(row.sent_as)}

    @cached_property
    def _has_aliases(self) -> bool:
        sql = "SELECT 1 FROM paths WHERE sent_as != '' OR spellings != '' LIMIT 1"
        return bool(self._rows.db.execute(sql).fetchall())

    def _by_note(self, token: str) -> set[int]:
        """The rows whose note has the token. A folder's note counts for what is in it."""
        found = set()
        for (id_, _, key, sandbox, is_dir), note in zip(self._pins, self._notes, strict=True):
            if token in note:
                found.add(id_)
                if is_dir:
                    key, sandbox = map(self._rows.bind, (key, sandbox))
                    below = f"key > {key} || '/' AND key < {key} || '0' AND sandbox = {sandbox}"
                    found.update(self.index.ids(f"SELECT id FROM paths WHERE {below}"))
        return found

    @cached_property
    def _notes(self) -> list[frozenset[str]]:
        return [index_tokens.of_text(note) for _, note, _, _, _ in self._pins]

    @cached_property
    def _pins(self) -> list[tuple[int, str, str, str, bool]]:
        """Every pin, even one that a filter leaves out: the files in a pinned folder may pass."""
        sql = f"SELECT id, note, key, sandbox, is_dir FROM {PINS} WHERE pinned"
        return self._rows.db.execute(sql).fetchall() if self._rows.viewer.sees_all else []
