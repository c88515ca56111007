"""The fields of a request from the console page, each checked for its type."""

import re
from collections.abc import Mapping
from typing import Any

from ...support.errors import CompassError

Json = dict[str, Any]
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell one, and SQLite cannot take it


class Fields:
    """A request's fields. Reading one of the wrong type raises an error that names it."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = given

    def text(self, name: str) -> str:
        value = self._given.get(name, "")
        if not isinstance(value, str) or _SURROGATE.search(value):
            raise CompassError("bad_request", field=name)
        return value

    def optional_text(self, name: str) -> str | None:
        return None if self._given.get(name) is None else self.text(name)

    def flag(self, name: str) -> bool:
        value = self._given.get(name, False)
        if not isinstance(value, bool):
            raise CompassError("bad_request", field=name)
        return value

    def count(self, name: str) -> int | None:
        value = self._given.get(name)
        if value is not None and type(value) is not int:
            raise CompassError("bad_request", field=name)
        return value

    def choice(self, name: str, *choices: str) -> str:
        if self.text(name) not in choices:
            raise CompassError("bad_request", field=name)
        return self.text(name)

    def options(self, *names: str) -> dict[str, list[str]]:
        return {name: [self.text(name)] for name in names if self.text(name)}
