"""The one rule for whether a path may be indexed, whichever door it comes in by."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from . import paths
from .errors import CompassError
from .noise import Noise


class Gate(NamedTuple):
    """Make one for each transaction, so that ``banned`` knows the latest bans."""

    noise: Noise
    banned: Callable[[str], bool]

    def refusal(self, real: str, spelled: str = "", wanted: bool = False) -> CompassError | None:
        """Why not, if not. A path that someone ``wanted`` by name may be a cache or the like.

        Both spellings count: .venv/bin/python and /dev/stdin are links to elsewhere.
        """
        names = {real, paths.normalise(spelled or real)}
        if not paths.is_storable(real):
            return CompassError("line_bad_path")
        if any(map(self.banned, names)):
            return CompassError("path_banned")
        if any(map(self.noise.is_listed, names)):
            return CompassError("path_ignored")
        if not wanted and (self.noise.is_builtin(real) or any(map(self.noise.is_in_noise, names))):
            return CompassError("line_noise")
        return None

    def refuses(self, real: str, spelled: str = "", wanted: bool = False) -> bool:
        return self.refusal(real, spelled, wanted) is not None
