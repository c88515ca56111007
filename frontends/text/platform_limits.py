"""What each chat platform does to a message and to a file, and cutting a reply to suit."""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .formatting import Voice

_ANY = sys.maxsize
_RESERVE = 100  # bytes, for a heading, or the line that says that a reply was cut


class Platform(NamedTuple):
    markdown: bool = False  # it renders Markdown, with no way to turn that off
    message_bytes: int = 4_000  # in UTF-8, which is safe too where the limit is in characters
    messages: int = _ANY  # that one answer may take
    progress_lines: int = _ANY


# For platforms where a second message replaces the first.
_ONE_MESSAGE = Platform(message_bytes=_ANY, messages=1, progress_lines=0)
# QQ allows about five replies to a message.
_QQ_OFFICIAL = Platform(messages=4, progress_lines=1)
PLATFORMS = {
    **dict.fromkeys("telegram lark kook mattermost".split(), Platform(markdown=True)),
    "discord": Platform(markdown=True, message_bytes=1_900),
    **dict.fromkeys("misskey slack".split(), Platform(markdown=True, message_bytes=2_900)),
    "wecom": Platform(message_bytes=2_000),
    "webchat": _ONE_MESSAGE._replace(markdown=True),
    "wecom_ai_bot": _ONE_MESSAGE._replace(markdown=True, message_bytes=20_000),
    "weixin_official_account": _ONE_MESSAGE,  # the host splits a long one itself
    "qq_official": _QQ_OFFICIAL,
    "qq_official_webhook": _QQ_OFFICIAL,
}

# What a chat must have before anything but text can be sent to it.
CALLBACK, WEBHOOK, UPLOADS, ACTIVE_MODE = "callback", "webhook", "uploads", "active mode"
_MB = 2**20


class Files(NamedTuple):
    """How the host's adapter sends a file. One that we do not know is not trusted to confirm."""

    confirms: bool = False  # a failed send raises, and is not just logged
    needs: str = ""
    most_bytes: int = _ANY
    most_files: int = _ANY  # in answer to one message
    takes_files: bool = True  # otherwise only pictures
    takes_pictures: bool = True  # otherwise one goes as a file, or it would be dropped or misnamed
    recompresses: bool = True  # a picture, unless it goes as a file
    takes_name: bool = True  # otherwise it uses the name on the disk
    takes_bytes: bool = False  # it is given a path, but takes the contents if it cannot reach that
    deletes_temp: bool = False  # a file in data/temp is removed once it is uploaded

    @property
    def goes_elsewhere(self) -> bool:
        """Whether it goes by a webhook, which posts to its own group whichever chat asked."""
        return self.needs == WEBHOOK


_QQ_OFFICIAL_FILES = Files(most_files=_QQ_OFFICIAL.messages)  # 4.27 only logs a failed upload
FILES = {
    "aiocqhttp": Files(confirms=True, takes_bytes=True),
    "dingtalk": Files(most_bytes=20 * _MB),
    "discord": Files(most_bytes=10 * _MB, takes_pictures=False),
    "kook": Files(takes_name=False),
    "lark": Files(most_bytes=30 * _MB, takes_name=False),
    "line": Files(needs=CALLBACK, takes_files=False),
    "mattermost": Files(confirms=True, takes_pictures=False),
    "misskey": Files(needs=UPLOADS, takes_pictures=False, deletes_temp=True),
    "qq_official": _QQ_OFFICIAL_FILES,
    "qq_official_webhook": _QQ_OFFICIAL_FILES,
    "slack": Files(recompresses=False),
    "telegram": Files(confirms=True, most_bytes=50 * _MB),
    "webchat": Files(confirms=True, recompresses=False),
    "wecom": Files(most_bytes=20 * _MB, takes_name=False),
    "wecom_ai_bot": Files(
        confirms=True, needs=WEBHOOK, most_bytes=20 * _MB, takes_pictures=False, takes_name=False
    ),
    "weixin_oc": Files(confirms=True),
    "weixin_official_account": Files(needs=ACTIVE_MODE, most_files=1, takes_files=False),
}


def named(platform: str) -> Platform:
    return PLATFORMS.get(platform, Platform())


def files_on(platform: str) -> Files:
    return FILES.get(platform, Files())


def messages(lines: Sequence[str], voice: Voice, platform: str) -> Iterator[str]:
    """Sign a reply and cut it between lines, before the platform cuts it inside a path.

    If it is longer than the platform takes at all, its end is left out: the best rows come first.
    """
    most, left = named(platform).message_bytes, named(platform).messages
    newline = "  \n" if voice.markdown else "\n"  # Markdown joins lines that end in nothing
    again = voice.signed([voice.say("continued")])[0]
    text, *rest = (p for line in voice.signed(lines) for p in _pieces(line, most - 2 * _RESERVE))
    for n, line in enumerate(rest):
        if len(f"{text}{newline}{line}".encode()) > most - _RESERVE:
            left -= 1
            if not left:
                text += newline + voice.say("reply_cut", count=len(rest) - n)
                break
            yield text
            text = again
        text += newline + line
    yield text


def _pieces(line: str, most: int) -> Iterator[str]:
    """The line itself or, if no message could hold it, pieces of at most ``most`` bytes."""
    while len(line.encode()) > most:
        head = line.encode()[:most].decode(errors="ignore")
        yield head
        line = line[len(head) :]
    yield line
