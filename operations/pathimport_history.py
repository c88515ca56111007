"""Filling the index from the tool calls in AstrBot's stored conversations."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..capture import Call, Candidate, Verdict
from ..readers import tool_table
from ..support.records import Place, Record
from .compass import Compass, Progress, operation
from .intake.batch import extractor_of
from .intake.past_words import PastTurns, PastWords
from .pathimport import ImportReport

_BATCH = 2_000
_SANDBOX_TOOLS = ("astrbot_execute_ipython", "astrbot_download_file")
_BETWEEN = re.compile(r"[\s,\[]*")


class Conversation(NamedTuple):
    """A stored conversation. The host keeps no time or runtime for each of its messages."""

    messages: str  # a JSON list
    started: float
    updated: float
    workspace: str | None
    sandboxed: bool = False
    chat: str = ""


class HistoryReport(NamedTuple):
    conversations: int
    rows: ImportReport
    with_words: int  # the rows of which something was said


@operation
def import_history(
    compass: Compass, conversations: Callable[[], Iterable[Conversation]], progress: Progress
) -> HistoryReport:
    """Index the paths of past calls, and keep the words of their turns.

    New rows belong to no chat, since nothing says who made the calls: only admins see them.
    """
    extractor = extractor_of(compass)
    report, done = ImportReport(), 0
    # Counted in full before merging: the merge takes the larger count, not the sum.
    found: dict[Place, Record] = {}
    words = PastWords(compass)
    for conversation in conversations():
        compass.store.stop_if_closing()
        try:
            calls = _calls(conversation, compass.settings.remember_words)
            readings = [extractor.read(call) for call in calls]
        except (ValueError, RecursionError):
            report.skipped += 1
            readings = []
        readings = [reading for reading in readings if not reading.sandbox]
        for reading, candidates in zip(readings, extractor.candidates(readings), strict=True):
            words.note(reading.call, [candidate.place for candidate in candidates])
            if not reading.call.name:  # no tool's call: a received file gets words, but no row
                continue
            for candidate in candidates:
                _count(found, candidate, int(conversation.started), int(reading.call.at))
        progress(done := done + 1)
    _merge(compass, list(found.values()), report)
    return HistoryReport(done, report, words.store())


def _count(found: dict[Place, Record], candidate: Candidate, first: int, last: int) -> None:
    place, stat = candidate.place, candidate.stat
    if (candidate.verdict is Verdict.FILED or place in found) and stat and stat.exists:
        seen = found.get(place) or Record(place.path, hit_count=0, first_hit=first)
        found[place] = seen._replace(
            hit_count=seen.hit_count + 1,
            first_hit=min(seen.first_hit, first),
            last_hit=max(seen.last_hit, last),
            is_dir=stat.is_dir,
            size=stat.size,
            mtime=stat.mtime,
        )


def _merge(compass: Compass, records: list[Record], report: ImportReport) -> None:
    for start in range(0, len(records), _BATCH):
        with compass.store.writing() as writer:
            gate = compass.gate()
            for record in records[start : start + _BATCH]:
                if gate.refuses(record.path):
                    continue
                known = writer.rows.record(record.place)
                if known and known.last_hit:  # its own times beat a guess
                    record = record._replace(first_hit=known.first_hit, last_hit=0)
                report.count(writer.hits.merge(record))


def _calls(conversation: Conversation, with_words: bool) -> list[Call]:
    """The calls that were not refused. Those before the last turn get the conversation's start."""
    calls: list[Call | None] = []
    last_turn = 0
    turns = PastTurns(conversation.chat, conversation.started)
    open_calls: dict[str, int] = {}  # some providers use an id again in a later turn
    for message in _messages(conversation.messages):
        if message.get("role") == "user":
            last_turn = len(calls)
            if with_words:
                calls += turns.hear(message.get("content"))
        elif message.get("role") == "tool":
            at = open_calls.pop(str(message.get("tool_call_id")), None)
            result = message.get("content")
            if isinstance(result, list):
                result = "".join(str(part.get("text")) for part in result if isinstance(part, dict))
            if at is not None and tool_table.outcome(str(result)) is tool_table.Outcome.REFUSED:
                calls[at] = None
        elif message.get("role") == "assistant" and isinstance(message.get("tool_calls"), list):
            for request in message["tool_calls"]:
                if call := _call(request, conversation):
                    turns.stamp(call)
                    open_calls[str(request.get("id"))] = len(calls)
                    calls.append(call)
    for call in filter(None, calls[:last_turn]):
        call.at = conversation.started
    return [call for call in calls if call]


def _call(request: Any, conversation: Conversation) -> Call | None:
    """Read one stored tool call. A malformed one gives None, since the host never ran it."""
    try:
        name, args = request["function"]["name"], request["function"]["arguments"]
        args = json.loads(args) if isinstance(args, str) else args
    except (KeyError, TypeError, ValueError):
        return None
    if not isinstance(name, str) or not isinstance(args, dict):
        return None
    sandboxed = conversation.sandboxed or name in _SANDBOX_TOOLS
    where = {"chat": "history", "sandboxed": sandboxed, "workspace": conversation.workspace}
    return Call.of(name, args, conversation.updated, **where)


def _messages(text: str) -> Iterator[dict[str, Any]]:
    """Parse a history one message at a time, since all in one go would stall the event loop."""
    decoder, at = json.JSONDecoder(), 0
    while (gap := _BETWEEN.match(text, at)) and text[gap.end() : gap.end() + 1] not in ("]", ""):
        message, at = decoder.raw_decode(text, gap.end())
        if isinstance(message, dict):
            yield message
