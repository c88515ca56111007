"""The plugin's settings, made safe to use whatever the file holds."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from .errors import CompassError

LANGUAGES = ("zh", "en")
_RANGES = {"min_importance": (0.05, 1.0), "search_limit": (1, 20)}
_FORMS: dict[object, str] = {
    bool: "forms_switch",
    int: "forms_whole_number",
    float: "forms_number",
    tuple: "forms_list",
    "sweep_cron": "forms_cron",
    "reply_language": "forms_language",
}
_CRON_RANGES = ((0, 59), (0, 23), (1, 31), (1, 12), (0, 7))
_CRON_TERM = re.compile(r"(?:\*|last|(\d+|[a-z]{3})(?:-(\d+|[a-z]{3}))?)(?:/0*[1-9]\d*)?", re.ASCII)


class Settings(NamedTuple):
    capture_enabled: bool = True
    min_importance: float = 0.40
    search_limit: int = 8
    sweep_enabled: bool = True
    sweep_cron: str = "17 * * * *"
    resolve_relative: bool = True
    ignore_patterns: tuple[str, ...] = ()
    llm_tool_enabled: bool = False
    reply_language: str = "zh"
    capture_outputs: bool = True
    highlight: bool = True
    remember_words: bool = True
    plain_requests: bool = True
    problems: tuple[CompassError, ...] = ()  # with the saved values, for status to show

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> Settings:
        settings = cls()
        for key in KEYS:
            if saved.get(key) is None:
                continue
            value = _usable(key, saved[key], getattr(DEFAULTS, key))
            if value is None:
                settings = settings.with_default(key, saved[key])
                continue
            if key in _RANGES and not _RANGES[key][0] <= value <= _RANGES[key][1]:
                (low, high), given = _RANGES[key], value
                value = min(max(value, low), high)
                settings = settings.with_problem(
                    CompassError(
                        "setting_clamped", setting=key, given=given, low=low, high=high, value=value
                    )
                )
            settings = settings._replace(**{key: value})
        return settings

    def with_default(self, key: str, given: object = None) -> Settings:
        """These settings with ``key`` back at its default, and a problem that says so."""
        given = getattr(self, key) if given is None else given
        forms = CompassError(_FORMS.get(key) or _FORMS[type(getattr(DEFAULTS, key))])
        problem = CompassError("setting_unusable", setting=key, given=str(given), forms=forms)
        return self.with_problem(problem)._replace(**{key: getattr(DEFAULTS, key)})

    def with_problem(self, problem: CompassError) -> Settings:
        return self._replace(problems=(*self.problems, problem))


DEFAULTS = Settings()
KEYS = tuple(key for key in Settings._fields if key != "problems")


def _usable(key: str, value: Any, default: object) -> Any:
    """``value`` in the type of ``default``, or None."""
    if isinstance(default, bool):
        return value if isinstance(value, bool) else None
    if isinstance(default, int | float):
        if type(value) is int:
            return value
        if type(value) is not float or not math.isfinite(value):
            return None
        return type(default)(value) if type(default)(value) == value else None
    if isinstance(default, tuple):
        listed = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return tuple(item.strip() for item in value if item.strip()) if listed else None
    if not isinstance(value, str):
        return None
    value = " ".join(value.lower().split())
    return value if (_is_cron(value) if key == "sweep_cron" else value in LANGUAGES) else None


def _is_cron(text: str) -> bool:
    """Whether five cron fields have a valid shape and range. The host has the last word."""
    columns = text.split()
    return len(columns) == len(_CRON_RANGES) and all(
        (found := _CRON_TERM.fullmatch(term))
        and all(low <= float(n) <= high for n in found.groups() if n and n.isdigit())
        for column, (low, high) in zip(columns, _CRON_RANGES, strict=True)
        for term in column.split(",")
    )
