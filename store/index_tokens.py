"""The tokens under which the term index lists a row. A prefix tells where or what each is."""

import zlib
from functools import lru_cache

from ..support import paths
from ..support.file_types import LITTER, is_litter, kind_of, original_of
from ..support.language import hanzi, terms
from ..support.language.case_folding import fold
from ..support.language.mangled_names import readable

# In the name; else in the sender's name or a spelling, which not everyone may see; or in a folder.
IN_NAME, IN_ALIAS, IN_FOLDER = "n", "a", "f"


# No term of a text starts as these do, so they cannot be mistaken for one.
def kind(name: str) -> str:
    """The token of a kind or a role."""
    return f"0k{name}"


def whole_name(name: str) -> str:
    return f"0w{zlib.crc32(fold(name).encode('utf-8', 'replace')):x}"


def copy_of(name: str) -> str:
    """The token of the numbered copies of a name."""
    return f"0c{whole_name(name)}"


def syllable(letters: str) -> str:
    """A pinyin syllable as the table of readings spells it; empty if the letters are none."""
    spelled = {"lue": "lve", "nue": "nve"}.get(letters, letters)
    return spelled if spelled in hanzi.syllables() else ""


def pinyin(first: str, second: str) -> str:
    return f"0p{first}{second}"


def initials(first: str, second: str) -> str:
    return f"0i{first[0]}{second[0]}"


def of_term(term: str) -> list[str]:
    """The tokens of a term: itself and, for a pair of Chinese characters, how it sounds."""
    if term.isascii():
        return [term]
    return [term, *(spell(*sound) for sound in terms.sounds(term) for spell in (pinyin, initials))]


@lru_cache(maxsize=4_096)
def of_text(text: str) -> frozenset[str]:
    """The tokens of a file's name, a folder's name or a note."""
    found = frozenset([term.text for term in terms.terms(readable(text))])
    return found.union(*(of_term(term) for term in found if not term.isascii()))


@lru_cache(maxsize=4_096)
def of_name(name: str) -> frozenset[str]:
    if not name:
        return frozenset()
    copied = map(copy_of, filter(None, [original_of(fold(name))]))
    return of_text(name).union([whole_name(name), kind(kind_of(name))], copied)


@lru_cache(maxsize=64)
def _of_folders(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset().union(*map(of_text, names))


def of_row(path: str, role: str, sent_as: str, spellings: str) -> list[str]:
    *folders, name = paths.parts(path) or [""]
    in_name = of_name(name) | {kind(role)}
    if is_litter(path):
        in_name |= {kind(LITTER)}
    in_folders = _of_folders(tuple(folders))
    tokens = [IN_NAME + token for token in in_name]
    if sent_as or spellings:
        in_aliases = (of_name(sent_as) | (of_text(spellings) - in_folders)) - in_name
        tokens += [IN_ALIAS + token for token in in_aliases]
    return tokens + [IN_FOLDER + token for token in in_folders - in_name]
