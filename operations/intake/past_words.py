"""What people said in AstrBot's stored conversations, and of which files."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ...capture import Call
from ...readers import tool_table
from ...support import limits
from ...support.records import READ, SENT, WRITTEN, Hit, Place, is_one_to_one
from ..compass import Compass
from .turn_words import Message, TurnWords

_BATCH = 200
# How the host tells the model where it has saved what came with a message.
_ATTACHED = re.compile(r"\[(?:File|Video|Image) [^\n]*?path ([^\n]+?)(?:; .*)?\]")
# What the host adds to a person's message. A quote there may be of the agent's own reply.
_NOT_TYPED = re.compile(r"<(system_reminder|attachment|Quoted Message|image_caption)>.*", re.DOTALL)
# And the messages that it writes in their name.
_FROM_THE_HOST = ("[Image from tool", "[SYSTEM NOTICE", "Our previous history", "Output your last")
_ACTIONS = {"writes": WRITTEN, "sends": SENT}


class PastTurns:
    """Gives the calls of one conversation their words. Its messages have no times or senders."""

    def __init__(self, chat: str, at: float) -> None:
        self._chat, self._at = chat, at
        self._turns = TurnWords()

    def hear(self, content: Any) -> list[Call]:
        """Take a user's message. Returns the calls that give its words to received files."""
        first, *others = _texts(content) or [""]
        if first.startswith(_FROM_THE_HOST):
            return []
        text = _NOT_TYPED.sub("", first)
        attached = [found[1] for it in others if (found := _ATTACHED.fullmatch(it))]
        if not is_one_to_one(self._chat):  # in a group, the last one may be someone else's
            self._turns.clear()
        said = Message(self._chat, "", text[: limits.SAID_CHARS], self._at, bool(attached))
        calls = self._turns.hear(said)
        for path in attached:
            calls.append(Call(tool_table.RECEIVING, {"path": [path]}, self._at))
            self.stamp(calls[-1])
        return calls

    def stamp(self, call: Call) -> None:
        call.scope = self._chat
        self._turns.stamp(call, has_files=True)


class PastWords:
    """Gathers what was said of each path, to be stored once the rows are there."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._hits: dict[tuple[Place, str], dict[str, list[Hit]]] = defaultdict(dict)
        self._is_banned = compass.bans.matcher()
        self._forgotten: set[tuple[str, str]] = set()  # the turns that a forget has erased

    def note(self, call: Call, places: Iterable[Place]) -> None:
        action = call.said_as or _ACTIONS.get(call.tool.effect, READ)
        for place in places if call.said else ():
            if self._is_banned(place.path):
                self._forgotten.add((call.scope, call.said))
            turns = self._hits[place, call.scope]
            hit = Hit(place, call.at, chat=call.scope, action=action, said=call.said)
            if hit not in turns.setdefault(call.said, []):
                turns[call.said].append(hit)
            if len(turns) > limits.SAID_TURNS:  # the first stays, as it does in the index
                del turns[list(turns)[1]]

    def store(self) -> int:
        """Store the words of the paths that have rows, and return how many those are."""
        hits = [
            hit for turns in self._hits.values() for of_turn in turns.values() for hit in of_turn
        ]
        hits = [hit for hit in hits if (hit.chat, hit.said) not in self._forgotten]
        rows = set()
        for start in range(0, len(hits), _BATCH):
            with self._compass.store.writing() as writer:
                for hit in hits[start : start + _BATCH]:
                    if (id_ := writer.rows.find(hit.place)) is not None:
                        writer.said.add(id_, hit, is_from_history=True)
                        rows.add(id_)
        return len(rows)


def _texts(content: Any) -> list[str]:
    if not isinstance(content, list):
        return [content] if isinstance(content, str) else []
    texts = (part.get("text") for part in content if isinstance(part, dict))
    return [text for text in texts if isinstance(text, str)]
