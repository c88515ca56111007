"""Taking out of a message what must not be kept even as a fingerprint, which can be guessed."""

import re

from ...support.credentials import SECRET, TOPIC
from ..vocabulary import turn_phrases

_NAME = re.compile(
    rf"{SECRET}|(?:验证|校验|安全|解压|激活|提取|取[件款])码|令牌|暗号|verification code"
    r"|(?<![a-z])(?:pw|psw|pin|otp|cvv)(?![a-z])"
    # These have everyday meanings too, so they count only where a value is given.
    r"|(?<![a-z])(?:(?:pass|token|secret|key|login|code) ?[:=是]|(?:token|key) is )"
)
_CLAUSE = re.compile(r"[^,;!?。\n]+")
_DIGIT = r"[\d零〇一么二三四五六七八九]"  # 幺 has become 么 by now
_LONG_NUMBER = re.compile(rf"{_DIGIT}(?:[-./ ]{{0,3}}{_DIGIT}){{4,}}[Xx]?")
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(rf"{_YEAR}(?:([-./]?)(?:1[0-2]|0?[1-9])(?:\1[0-3]?\d)?|-{_YEAR})")
_UNSPACED = re.compile(r"[!-~]+")
_PARTING = re.compile(r"""[-_./,;:'"+&()\[\]<>`!?]""")
# A word as people capitalise it, or a short code: macOS, Python3, Q3, G1234, FY2024, 500ml.
_PLAIN_PART = re.compile(
    r"(?:[A-Z]{0,8}[a-z]{0,19}[A-Z]{0,4}|(?:[A-Za-z][a-z]{0,11})(?:[A-Z][a-z]{1,11}){1,3})\d?"
    rf"|[A-Za-z]{{1,3}}\d\d|[A-Z]{{1,3}}\d{{3,4}}|{_YEAR}[QH]\d|\d{{1,3}}[A-Za-z]{{1,2}}|\d+%?"
)
# A path, an address, a licence key, or Summer_2024.
_NOT_PLAIN = re.compile(r"^\W*[~.]?/\w|:[/\\]|[A-Z\d]{4,}(?:-[A-Z\d]{4,}){2}|[a-z][-_.]\d{3,}$")
_LONGEST_RUN, _LONGEST_PART = 40, 20
_GAP = " ; "


def names_a_secret(text: str) -> bool:
    """Whether a simplified text speaks of a password or a key, and not of the subject."""
    return _NAME.search(TOPIC.sub(" ", text.lower())) is not None


def without_secrets(text: str) -> str:
    """The text without long numbers, paths, addresses, and what may be a password or a key."""
    if names_a_secret(text):
        text = _only_the_task(text)
    text = _UNSPACED.sub(lambda run: run[0] if _is_plain(run[0]) else _GAP, text)
    return _LONG_NUMBER.sub(lambda run: run[0] if _DATE.fullmatch(run[0]) else _GAP, text)


def _only_the_task(text: str) -> str:
    """The clauses that order a file. The secret may be any word, and stand in any other clause."""
    clauses = (clause for clause in _CLAUSE.findall(text) if not names_a_secret(clause))
    task = _GAP.join(it for it in clauses if re.search(turn_phrases.ORDERS_ONE, it.lower()))
    return re.sub(r"\d+" if task.isascii() else "[!-~]+", _GAP, task)


def _is_plain(run: str) -> bool:
    """Whether characters with no space between are ordinary words and numbers."""
    if len(run) > _LONGEST_RUN or _NOT_PLAIN.search(run):
        return False
    parts = _PARTING.split(run.strip("*~"))
    return all(len(part) <= _LONGEST_PART and _PLAIN_PART.fullmatch(part) for part in parts)
