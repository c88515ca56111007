"""How much a turn's words say of each of its files, by what was done to it."""

import math
from collections.abc import Sequence

from ...store.said import Link
from ...support.records import PICKED, RECEIVED, SENT, WRITTEN
from ..step3_parse import ParsedRequest

# What came of the turn; what else it wrote; what it was given; what it read or wrote to run.
_RESULT, _WRITTEN, _INPUT, _SERVED = 1.0, 0.9, 0.8, 0.6
_EARLIER_VERSION = 0.9  # of its strength
_FEW_FILES = 3  # a turn with more says less of each
_CODE = {"script", "code", ".py", ".sh", ".js"}


def strengths(links: Sequence[Link], request: ParsedRequest) -> dict[Link, float]:
    """The strength, from 0 to 1, of each link of one set of words."""
    own = [link for link in links if not link.generation]
    spread = math.sqrt(_FEW_FILES / max(len(own), _FEW_FILES))
    has_output = any(link.did(WRITTEN) and not link.is_script for link in own)
    newest = max((link.generation for link in links if link.did(WRITTEN)), default=0)
    found = {}
    for link in links:
        strength = _standing(link, has_output)
        if _is_asked_for(link, request):
            strength = _RESULT
        elif link.generation < newest:
            strength *= _EARLIER_VERSION
        found[link] = round(strength * spread, 2)
    return found


def _is_asked_for(link: Link, request: ParsedRequest) -> bool:
    """Whether the request says that it means the input or the script, and not the result."""
    if request.action == RECEIVED:
        return link.did(RECEIVED)
    return link.is_script and bool(request.kinds and _CODE.intersection(request.kinds[0]))


def _standing(link: Link, has_output: bool) -> float:
    if link.did(SENT) or link.did(PICKED):
        return _RESULT
    if link.did(RECEIVED):
        return _INPUT if has_output else _RESULT
    if link.did(WRITTEN) and not link.is_script:
        return _RESULT if link.generation else _WRITTEN
    return _SERVED
