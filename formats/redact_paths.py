"""Finding a path, and whatever lies below it, in running text."""

import os
import re
from collections.abc import Iterable, Iterator

from ..support import paths

# Chinese has no spaces, so its punctuation must end a path too.
_STOPS = r"""\s`'"，。；、：！？（）“”‘’「」"""
_BEFORE = re.compile(rf"[^{_STOPS}(=:]{{0,300}}$")
_LONGER_NAME = r"(?![A-Za-z0-9_-]|\.[A-Za-z0-9])"


def forms_of(prefix: str) -> list[str]:
    """A path in full and, inside the home folder, from ~."""
    home = os.path.realpath(os.path.expanduser("~"))
    if paths.parts(home) and paths.is_under(prefix, home) and prefix[len(home) :]:
        return [prefix, "~" + prefix[len(home) :]]
    return [prefix]


class Mentions:
    """Finds ``prefixes`` in notes and prose, also spelled from ~."""

    def __init__(self, prefixes: Iterable[str]) -> None:
        forms = []
        for prefix in prefixes:
            for text in forms_of(prefix):
                if paths.is_windows(prefix):
                    forms.append("(?i:" + r"[/\\]".join(map(re.escape, text.split("\\"))) + ")")
                else:
                    forms.append(re.escape(text))
        below = rf"(?P<below>[/\\][^{_STOPS}]*)"
        self._pattern = re.compile(rf"(?:{'|'.join(forms)})(?:{below}|{_LONGER_NAME})")

    def redact(self, text: str, unclear_too: bool = False) -> str:
        """The text without the certain mentions or, with ``unclear_too``, without any."""
        for match, certain in reversed(list(self._find(text))):
            if certain or unclear_too:
                text = f"{text[: match.start()]}…{text[match.end() :]}"
        return text

    def may_occur(self, text: str) -> bool:
        return any(self._find(text))

    def _find(self, text: str) -> Iterator[tuple[re.Match[str], bool]]:
        for match in self._pattern.finditer(text):
            run = _BEFORE.search(text, max(0, match.start() - 300), match.start())
            before = run[0].rstrip("/") if run else ""
            if re.search(r"[A-Za-z0-9]$", before) and before.isascii():
                continue  # /mnt/data/logs is not /data/logs
            # In /h/私人 and /h/私里有 nothing tells a longer name from the next word.
            runs_on = text[match.end() : match.end() + 1].isalnum()
            ends = match["below"] or not runs_on or paths.extension(match[0])
            yield match, bool(ends) and not re.search(r"[/\\]", before)
