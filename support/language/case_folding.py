"""One spelling for text that a person would call the same, and the way back to the original."""

import unicodedata
from collections.abc import Iterable

from .. import paths
from . import hanzi


def fold(text: str) -> str:
    """Drop the differences of case, width, accent encoding, slash direction and Chinese script."""
    return hanzi.simplified(_caseless(text))


def is_through_link(spelled: str, real: str) -> bool:
    """Whether a path's real spelling differs by more than case and the encoding of accents."""
    return spelled != real and _caseless(paths.normalise(spelled)) != _caseless(real)


def _caseless(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return text.lower().replace("\\", "/")


def split_matches(text: str, words: Iterable[str]) -> list[str]:
    """Cut ``text`` so that every second piece, from the second on, matches a folded word."""
    clusters = _clusters(text)
    owner = [n for n, cluster in enumerate(clusters) for _ in fold(cluster)]
    folded = "".join(map(fold, clusters))
    marked: set[int] = set()
    for word in words:
        at = folded.find(word)
        while at >= 0:
            marked.update(owner[at : at + len(word)])
            at = folded.find(word, at + len(word))
    pieces = [""]
    for n, cluster in enumerate(clusters):
        if (n in marked) != (len(pieces) % 2 == 0):
            pieces.append("")
        pieces[-1] += cluster
    return pieces


def _clusters(text: str) -> list[str]:
    """Runs of characters that fold together, such as a letter and its accent."""
    clusters: list[str] = []
    for char in text:
        last = clusters[-1] if clusters and not char.isascii() else ""
        if last and (unicodedata.combining(char) or fold(last + char) != fold(last) + fold(char)):
            clusters[-1] += char
        else:
            clusters.append(char)
    return clusters
