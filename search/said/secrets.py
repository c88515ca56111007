"""Taking out of a message what must not be kept even as a fingerprint, which can be guessed."""

import re

from ...support.credentials import SECRET

_NAME = (
    rf"(?:{SECRET}|验证码|校验码|令牌|暗号|卡号|安全码|取[件款]码|提取码|verification code"
    r"|(?<![a-z])(?:pw|pin|otp|cvv)(?![a-z]))"
)
# These have everyday meanings too, so they count only where a value is given.
_WEAK_NAME = r"(?<![a-z])(?:pass|token|secret|key|login|code)"
_GIVES = r"[^,;。!?\n]{0,16}?(?:[:=]|是|为|改成|换成|设成|\bis\b|\bto\b)\s*"
# In letters a secret may have many words, as a seed phrase does.
_VALUE = r"(?:[ -~]+|[^\s,;。!?]+)"
_WITH_ITS_NAME = re.compile(
    rf"{_NAME}{_GIVES}{_VALUE}|{_WEAK_NAME}s? ?(?:[:=]|是|is )\s*{_VALUE}"
    rf"|{_NAME}(?:(?:\s+[a-z]+){{11,}}|\s*[!-~]+)"
    rf"|[^\s,;。!?]{{1,40}} ?(?:(?<![这那个张份])是|(?<!this )is (?:the|my) )"
    rf"[^\s,;。!?]{{0,8}} ?{_NAME}",
    re.IGNORECASE,
)
_DIGIT = r"[\d零〇一么二三四五六七八九]"  # 幺 has become 么 by now
_DATE = re.compile(r"(?:19|20)\d\d([-./]?)(?:1[0-2]|0?[1-9])(?:\1[0-3]?\d)?")
_LONG_NUMBER = re.compile(rf"{_DIGIT}(?:[-. ]?{_DIGIT}){{4,}}[Xx]?")
_UNSPACED = re.compile(r"[!-~]+")
# A word, or several with a short number or an extension: Q3, menu_v2.png, don't, 10kg.
_PLAIN_WORD = r"(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,8}|(?:[A-Z]?[a-z]{3,12}){2,4})"
_PLAIN_PART = re.compile(
    rf"{_PLAIN_WORD}|[A-Z]?[a-z][A-Z][a-z]+|[A-Za-z]{{1,3}}\d\d?|\d{{1,3}}[A-Za-z]{{1,2}}|\d+%?"
)
_PARTING = re.compile(r"[-_./,;:'+]")
_AROUND = "\"'`()[]{}<>,.;:!?*~"
_LONGEST = 40
_GAP = " ; "


def names_a_secret(text: str) -> bool:
    return re.search(_NAME, text, re.IGNORECASE) is not None


def without_secrets(text: str) -> str:
    """The text without long numbers, paths, addresses, and what may be a password or a key."""
    names_one = names_a_secret(text)
    text = _WITH_ITS_NAME.sub(_GAP, text)
    text = _UNSPACED.sub(lambda run: run[0] if _is_plain(run[0]) else _GAP, text)
    text = _LONG_NUMBER.sub(lambda run: run[0] if _DATE.fullmatch(run[0]) else _GAP, text)
    return re.sub(r"\d{3,}", _GAP, text) if names_one else text


def _is_plain(run: str) -> bool:
    """Whether characters with no space between are ordinary words and numbers."""
    if re.search(r"^\W*[~.]?/\w|:[/\\]", run) or len(run) > _LONGEST:
        return False
    parts = filter(None, _PARTING.split(run.strip(_AROUND)))
    return all(len(part) <= 20 and _PLAIN_PART.fullmatch(part) for part in parts)
