"""Keeps the Python names of releases 1.0.0 and 1.1.0 working. No live code needs any of them.

This file lists them. Their code is in released.py, which is loaded when one is first used.
"""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old module, and where it is now.
_MOVED = {
    "frontends.console": "frontends.page.console",
    "frontends.fields": "frontends.page.fields",
    "frontends.help": "frontends.text.help",
    "frontends.jobs": "frontends.page.jobs",
    "frontends.list_map": "frontends.text.list_map",
    "frontends.map_size": "frontends.text.map_size",
    "frontends.messages": "frontends.text.messages",
    "frontends.platforms": "frontends.text.platforms",
    "frontends.released": "compat.released",
    "frontends.views": "frontends.page.views",
    "frontends.voice": "frontends.text.voice",
    "frontends.yaml_map": "frontends.text.yaml_map",
    "operations.filing": "operations.intake.batch",
    "operations.moves": "operations.intake.moves",
    "operations.outputs": "operations.intake.outputs",
    "operations.recording": "operations.intake.recorder",
    "operations.settling": "operations.intake.call_changes",
    "operations.typed": "operations.typed_paths",
    "operations.watching": "operations.intake.output_watcher",
    "support.bans": "support.formats.bans",
    "support.candidates": "support.search.candidates",
    "support.exchange": "support.formats.exchange",
    "support.index": "support.store.index",
    "support.legacy": "support.store.legacy",
    "support.mentions": "support.formats.mentions",
    "support.query": "support.search.search",
    "support.ranking": "support.store.ranking",
    "support.schema": "support.store.schema",
    "support.search.holders": "support.search.lookup",
    "support.search.query": "support.search.search",
    "support.selection": "support.store.selection",
    "support.sheet": "support.formats.sheet",
    "support.summaries": "support.store.summaries",
    "support.textfile": "support.formats.textfile",
    "support.typos": "support.search.typos",
    "support.writer": "support.store.writer",
}
# Today's module, or module:class, and the names that it used to have. After = stands a
# name's spelling in released.py, where two modules had the same.
_DROPPED = {
    "capture:Extractor": "is_ignored",
    "db:PathStore": "count",
    "frontends.chat": "Command FILTERS MARKDOWN_PLATFORMS SEARCH messages",
    "frontends.commands": "days find headline health period query since words_of",
    "frontends.page.views": "note=save_note",
    "frontends.text.help": "HELP help_for",
    "operations.cheatsheet:CheatSheet": "follow",
    "operations.cleaning": "TRASH Trashed cleaned_at list_trash tend_trash trash_files",
    "operations.intake.batch": "file_steps",
    "operations.intake.call_changes": "Settlement",
    "operations.intake.output_watcher": "Watcher",
    "operations.notes": "named",
    "operations.search": "count=count_matches",
    "support.limits": "BAN_ENTRIES",
    "support.search.evidence": "Weighed weigh",
    "support.search.lookup": "count matches",
    "support.search.lookup:Lookup": "dated guess",
    "support.search.periods": "first_in",
    "support.search.search:Search": "best",
    "support.store.ranking:Rank": "level",
    "support.store.writer:Writer": (
        "bury children chunks clamp_times delete dequeue_notes drop_spellings erase_mentions"
        " find flag is_known_to_members log merge move moved_to name_as_sent pin queue_note"
        " record rederive respell restore rows_at settle settle_at take_back_read trim_journal"
    ),
}
_PLUGIN = __name__.removesuffix("compat")


def add_released_names(name: str) -> None:
    """Give a module its dropped names. One that has not moved calls this on its last line."""
    module, key = sys.modules[name], name.removeprefix(_PLUGIN)

    def missing(attribute: str) -> Any:
        listed = (entry.split("=") for entry in _DROPPED.get(key, "").split())
        dropped = {spellings[0]: spellings[-1] for spellings in listed}
        if attribute == "__all__":  # for "import *"
            return [*(live for live in vars(module) if not live.startswith("_")), *dropped]
        if attribute not in dropped:
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return getattr(_released(), dropped[attribute])

    vars(module)["__getattr__"] = missing
    for place, members in _DROPPED.items():
        if place.startswith(f"{key}:"):
            owner = place.removeprefix(f"{key}:")
            for member in members.split():
                setattr(getattr(module, owner), member, _Member(owner, member))


def _released() -> ModuleType:
    return importlib.import_module(f"{__name__}.released")


class _Member:
    """Stands in a live class for the method or property of its namesake in released.py."""

    def __init__(self, owner: str, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        member = vars(getattr(_released(), self._owner))[self._name]
        return member.__get__(instance, owner)


class _OldPaths:
    """Python asks this last, so it costs nothing until an old path is imported."""

    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        is_old = name.startswith(_PLUGIN) and name.removeprefix(_PLUGIN) in _MOVED
        return ModuleSpec(name, self) if is_old else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The default will do, since it is replaced at once."""

    def exec_module(self, module: ModuleType) -> None:
        new = _PLUGIN + _MOVED[module.__name__.removeprefix(_PLUGIN)]
        sys.modules[module.__name__] = importlib.import_module(new)
        add_released_names(new)


# Each reload of the plugin runs this again, and must not leave a finder behind.
sys.meta_path[:] = [f for f in sys.meta_path if not type(f).__module__.startswith(_PLUGIN)]
sys.meta_path.append(_OldPaths())
