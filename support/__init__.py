"""Rules and values that every layer uses, and the old import paths of modules that have moved."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# Release 1.0.0 had these directly in this package.
_MOVED = {
    "store": ("index", "legacy", "ranking", "schema", "selection", "summaries", "writer"),
    "search": ("candidates", "query", "typos"),
    "formats": ("bans", "exchange", "mentions", "sheet", "textfile"),
}
_NEW_PATHS = {
    f"{__name__}.{name}": f"{__name__}.{room}.{name}" for room in _MOVED for name in _MOVED[room]
}


class _OldPaths:
    """Python asks this last, so it costs nothing until an old path is imported."""

    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _NEW_PATHS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The default will do, since it is replaced at once."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_NEW_PATHS[module.__name__])


# Each reload of the plugin runs this again, and must not leave a finder behind.
sys.meta_path[:] = [finder for finder in sys.meta_path if type(finder).__module__ != __name__]
sys.meta_path.append(_OldPaths())
