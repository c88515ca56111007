"""The messages that are ours though the host takes them for no command.

They are an alias with no space after it, a number after our list, and a sentence that asks for a
file. When in doubt a message is not ours, and goes on to the model.
"""

import re

from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import At, Plain, Reply

from ...operations.pathget import wording
from ...operations.shared.numbered_lists import Shortlist
from ..chat import picks
from ..commands import COMMANDS
from .astrbot_api import Host

# 发文件给张三, 找文件夹里的重复照片 and 发文件失败了怎么办 are for the model.
_GOES_ON = re.compile(
    "夹|给(?!我|.*的.)|[到至][群邮我他她你]|的(?!士)|时[，,]|并|然后|功能|失败|太.{1,3}了"
    "|.*(?:怎么|怎样|如何|为什么|为啥|有什么)"
)
_WITH_ALL = re.compile(r"\s*(?:[-–—－]{2}|[–—])all\b", re.IGNORECASE)


def joined_command(event: AstrMessageEvent, host: Host) -> tuple[str, str] | None:
    """The command in /找文件利润表, and the message as it would be with a space."""
    text = event.message_str.strip()
    # In private any sentence wakes the bot, and may start with those words.
    has_prefix = event.is_at_or_wake_command and text != event.message_obj.message_str.strip()
    for name, command in COMMANDS.items() if has_prefix else ():
        rest = text.removeprefix(command.alias)
        if rest != text and not _GOES_ON.match(rest) and host.would_run(event, name, command.alias):
            return name, f"{command.alias} {rest.lstrip('：:，,')}"
    return None


def looks_like_a_pick(event: AstrMessageEvent) -> bool:
    return event.is_admin() and _choice(event) is not None


def is_pick(event: AstrMessageEvent, shortlist: Shortlist) -> bool:
    """Whether the message picks from ``shortlist``, which is the sender's and on the screen."""
    choice = _choice(event)
    is_to_us = event.is_at_or_wake_command or event.is_private_chat()
    if not (choice and is_to_us and _is_only_text(event)):
        return False
    numbers = choice.among(shortlist)
    if not numbers or not all(1 <= nth <= len(shortlist.rows) for nth in numbers):
        return False
    names_rows = choice.numbers or choice.is_all  # 原图 alone follows a picture, and needs no list
    if names_rows and not shortlist.is_offered:
        return False
    return all(_is_among(quote, shortlist) for quote in _quotes(event))


def file_asked_for(event: AstrMessageEvent, may_be_an_answer: bool) -> str | None:
    """The words for the file that a plain sentence asks for, if it does."""
    if not (event.is_at_or_wake_command and _is_only_text(event)) or _quotes(event):
        return None
    return wording.file_asked_for(event.message_str, may_be_an_answer)


def _choice(event: AstrMessageEvent) -> picks.Choice | None:
    return picks.choice(_WITH_ALL.sub("", event.message_str))


def _is_only_text(event: AstrMessageEvent) -> bool:
    """Whether it has no attachment, and mentions nobody but the bot."""
    parts = event.get_messages()
    mentioned = {str(part.qq) for part in parts if isinstance(part, At)}
    is_text = all(isinstance(part, Plain | At | Reply) for part in parts)
    return is_text and mentioned <= {str(event.get_self_id())}


def _quotes(event: AstrMessageEvent) -> list[str]:
    quotes = (part for part in event.get_messages() if isinstance(part, Reply))
    return [_letters(quote.message_str or "") for quote in quotes]


def _is_among(quote: str, shortlist: Shortlist) -> bool:
    """Whether the quote is of this list or of a reply to it, and not of an older message."""
    ours = re.fullmatch("(?:罗盘续?|Compass(?:continued)?)(.+)", quote)
    return ours is not None and ours[1] in _letters("".join(shortlist.replies))


def _letters(text: str) -> str:
    """The text without what a platform may have changed: spaces, marks and Markdown."""
    return re.sub(r"[\W_]", "", text)
