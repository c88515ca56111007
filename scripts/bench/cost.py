"""What finding a file costs a model, with the plugin and without it. Needs ``astrbot``."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import project
from host import Host, Player
from model import Json

from . import home

_MOST_CALLS = 10  # for one request; then it counts as not found
_SEND = "send_message_to_user"
# Without it, a model with no plugin spends its first calls on the empty workspace.
_WHERE = "\nThe user's files, and those that you have made, are under ~."


class Lookup(NamedTuple):
    """One conversation. Sizes are in characters."""

    is_found: bool
    calls: int
    arguments: int
    results: int
    prompt: int  # its first request, which every later one repeats


def main(player: Player, arms: Sequence[str], sample: Path) -> None:
    played = {arm: _play_arm(arm, player, sample) for arm in arms}
    print("| arm | found | calls | arguments and results | results, median | first request |")
    print("|---|---|---|---|---|---|")
    for arm, lookups in played.items():
        cells = (
            arm,
            f"{sum(lookup.is_found for lookup in lookups)} of {len(lookups)}",
            f"{mean(lookup.calls for lookup in lookups):.2f}",
            f"{mean(lookup.arguments + lookup.results for lookup in lookups):,.0f}",
            f"{median(lookup.results for lookup in lookups):,.0f}",
            f"{mean(lookup.prompt for lookup in lookups):,.0f}",
        )
        print("|", " | ".join(cells), "|")


def _play_arm(arm: str, player: Player, sample: Path) -> list[Lookup]:
    files, requests = home.read_files(sample), home.read_requests(sample)
    plugin = None if arm == "none" else project.ROOT
    # Every request is to reach the model.
    settings = {"llm_tool_enabled": arm == "tool", "plain_requests": False} if plugin else None
    # Not under .cache: a model that hunts leaves out every path with a hidden folder in it.
    scratch = tempfile.TemporaryDirectory(prefix="astrbot-", dir=Path.home())
    with scratch as root, Host(plugin, settings, root) as host:
        # With any skill present the host adds its rules for skills, which are not ours to count.
        (other := host.root / "data/skills/weather/SKILL.md").parent.mkdir(parents=True)
        other.write_text("---\ndescription: Tell the weather.\n---\n")
        home.furnish(host.home, files)
        if plugin:
            (rows := host.root / "rows.jsonl").write_text(home.export_lines(host.home, files))
            host.say(f'/pathimport "{rows}"')
            rows.unlink()
        lookups = []
        for words, wanted in requests.items():
            host.say("/new")
            conversation = _Conversation(player)
            host.converse(words, conversation.turn)
            named = home.first_named(conversation.answer, files)
            lookups.append(conversation.scored(is_found=named == wanted))
        return lookups


class _Conversation:
    """Stands between the host and the player, and keeps count."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._requests: list[Json] = []
        self._arguments: list[str] = []
        self.answer = ""

    def turn(self, request: Json) -> Json:
        request["messages"][0]["content"] += _WHERE
        self._requests.append(request)
        message = self._player(request)
        calls = [call["function"] for call in message.get("tool_calls", ())]
        arguments = [_unescaped(call["arguments"]) for call in calls]
        if calls and calls[0]["name"] == _SEND:  # the lookup is over, in any arm
            self.answer = arguments[0]
        elif not calls:
            self.answer = message.get("content") or ""
        elif len(self._arguments) < _MOST_CALLS:
            self._arguments += arguments
            return message
        return {"content": "done"}

    def scored(self, is_found: bool) -> Lookup:
        results = (m["content"] for m in self._requests[-1]["messages"] if m["role"] == "tool")
        return Lookup(
            is_found,
            len(self._arguments),
            sum(map(len, self._arguments)),
            sum(len(result) for result in results),
            len(json.dumps(self._requests[0], ensure_ascii=False)),
        )


def _unescaped(arguments: str) -> str:
    """A Chinese character counts as one, however the player's JSON spells it."""
    try:
        return json.dumps(json.loads(arguments), ensure_ascii=False)
    except ValueError:  # the host tells the model so, and the call counts like any other
        return arguments
