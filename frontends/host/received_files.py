"""The files that people send to the agent, as calls that can be recorded."""

import re
import time
from collections.abc import Iterator
from typing import Any

from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import File, Image

from ...capture import Call
from ...formats.cheat_sheet import one_line
from ...readers import tool_table
from ...support import limits, paths
from . import astrbot_api

_NAME_CHARS = 255
# How the host tells the model where it has saved a video, or the original of a picture.
_SAVED = re.compile(
    r"\[(?:Video Attachment[ a-z]*: name .+?,|Image [ \w]+: original) path (.+?)(?:; .*)?\]"
)


def files(event: AstrMessageEvent, saved: list[str]) -> Iterator[Call]:
    """A call for each file that the host has fetched, in the message's parts or ``saved``."""
    parts = astrbot_api.parts_of(event)
    sent = [(part.file_, part.name) for part in parts if isinstance(part, File)]
    if event.is_admin():  # a group's stickers would flood the index
        # The request's own pictures are previews, which the host soon deletes.
        pictures = [part.path for part in parts if isinstance(part, Image)]
        sent += [(path, "") for path in dict.fromkeys([*pictures, *saved])]
    for path, name in sent:
        if isinstance(path, str) and 0 < len(path) <= limits.PATH_CHARS:
            yield Call(
                tool_table.RECEIVING,
                {"path": [path]},
                time.time(),
                event.unified_msg_origin,
                by_member=not event.is_admin(),
                scope=astrbot_api.scope(event),
                person=astrbot_api.person(event),
                sent_as="" if name == paths.name(path) else one_line(name or "")[:_NAME_CHARS],
            )


def saved_for(request: Any) -> list[str]:
    """The paths where the host has saved videos and quoted pictures, which no part gives."""
    texts = (getattr(part, "text", "") for part in request.extra_user_content_parts or ())
    found = (_SAVED.fullmatch(text) for text in texts if len(text) <= limits.PATH_CHARS)
    return [saved[1] for saved in found if saved]
