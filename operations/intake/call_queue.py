"""The queue between the hooks and the database, and its one worker."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from queue import Empty, SimpleQueue

from ...capture import Call
from ...readers import free_text
from ...readers.tool_table import Outcome
from ...support import limits
from ...support.errors import StorageError
from ..compass import Compass
from ..maintenance import recovery
from .batch import Step, Ticket, copies_left_by, extractor_of, store_steps
from .turn_words import Message, TurnWords
from .written_file_watcher import Exit, OutputWatcher

_BATCH_STEPS = 400
_BATCH_PATHS = 2_000
_RETRY_SECONDS = 1.0
_READ_WAIT = 1.0
_LOOK_WAIT = 0.5
_STOP_WAIT = 5.0
_TIDY_SECONDS = 60.0
# An event is set once background commands have been looked at. None stops the worker.
_Item = Step | Exit | Message | threading.Event | None


class Recorder:
    """Queues the steps of tool calls, and stores them on a thread of its own.

    ``hear``, ``begin``, ``pair``, ``end`` and ``exited`` are for the hooks: they never wait, and
    never touch the disk.

    ``workspace`` finds a chat's working folder, and ``is_on`` tells whether the plugin is switched
    on there. They may be slow, so the worker calls them.
    """

    def __init__(
        self,
        compass: Compass,
        workspace: Callable[[str], str | None],
        is_on: Callable[[str], bool] = lambda chat: True,
    ) -> None:
        self._compass = compass
        self._workspace = workspace
        self._is_on = cache(is_on)  # for the length of a batch
        self._extractor = extractor_of(compass)
        self._watcher = OutputWatcher(compass)
        self._words = TurnWords()
        compass.on_forget.append(lambda prefixes: self._words.clear())
        self._queue: SimpleQueue[_Item] = SimpleQueue()
        # Each counter has one writer, the hooks or the worker, so the hooks need no lock.
        self._steps_in = self._steps_out = self._chars_in = self._chars_out = 0
        self._progress = threading.Condition()
        self._retry_now = threading.Event()
        self._stopped_at = math.inf
        self.dropped = self.cut = self.failures = 0
        self.last_failure = ""
        self.blocked_by: StorageError | None = None
        self._thread = threading.Thread(target=self._work, name="pathcompass-recorder", daemon=True)
        self._thread.start()

    @property
    def backlog(self) -> int:
        return self._steps_in - self._steps_out

    def hear(self, message: Message) -> None:
        """Queue what a person has said, for the calls of their turn."""
        if self._compass.settings.remember_words and self.backlog < 2 * limits.QUEUE_CALLS:
            self._steps_in += 1
            self._queue.put(message._replace(text=message.text[: limits.SAID_CHARS]))

    def begin(self, call: Call) -> Ticket:
        """Queue a call. A member's is queued only when it ends, since the host may refuse it."""
        ticket = Ticket(call, owner=self)
        if not call.by_member:
            self._admit(Step(ticket, None))
        return ticket

    def must_look_first(self, ticket: Ticket) -> bool:
        """Whether a call that has begun could change files before the worker has seen them."""
        if ticket.admitted and ticket.needs_look:
            return True
        has_earlier_steps = self.backlog > ticket.admitted
        return has_earlier_steps and ticket.may_move_files

    def await_look(self) -> None:
        """Block until the worker has caught up, but only briefly."""
        if not self.blocked_by:
            self.flush(_LOOK_WAIT)

    def end(self, ticket: Ticket, outcome: Outcome, result: str = "") -> None:
        """Queue a call's end. ``result`` is searched for the paths of outputs, then dropped."""
        call, step = ticket.call, Step(ticket, outcome)
        ticket.ended = time.time()
        may_have_made = self._extractor.looks_for_outputs(call)
        if call.tool.sent_if not in result:
            call.tool = call.tool._replace(effect="reads")
        if may_have_made or call.tool.sent_if:
            ticket.result = free_text.bounded(result)
        if ticket.admitted:
            self._put(step)
        elif call.by_member and outcome is not Outcome.WORKED:
            if may_have_made and outcome is Outcome.UNSURE:  # it may be running still
                self._admit(step, always=True)
        elif call.by_member or ticket.resumed or (may_have_made and not call.size):
            self._admit(step, always=may_have_made)

    def exited(self, chat: str, session: str, has_worked: bool) -> None:
        """Queue the end of a command that has outlasted its call."""
        self._steps_in += 1
        self._queue.put(Exit(chat, session, time.time(), has_worked))

    def pair(self, begun: Ticket | None, name: str, call: Callable[[], Call]) -> Ticket:
        """Return the ticket to ``end`` when the tool ``name`` responds.

        ``begun`` is the ticket from the latest first hook, if any. ``call`` describes the call,
        and is used only where the first hook's copy will not do.
        """
        if begun is None or begun.call.name != name:  # no first hook, so this one is the hit
            return self.begin(call())
        if begun.owner is not self:  # reloaded meanwhile: the old recorder has the hit
            again = replace(call(), at=begun.call.at)
            return Ticket(again, owner=self, resumed=True, stored=begun.stored)
        return begun

    def _fail(self, error: Exception) -> None:
        """Count and log the error being handled. Status gets its type, not its text."""
        self.failures += 1
        self.last_failure = type(error).__name__
        self._compass.log.exception("Path Compass could not record a tool call")

    def flush(self, wait: float = _READ_WAIT) -> bool:
        """Wait until the calls made so far are written, but no longer than ``wait``."""
        target = self._steps_in
        if self._watcher.is_watching and self._thread.is_alive():
            self._queue.put(looked := threading.Event())  # asks for a look at background commands
            self._retry_now.set()
            return looked.wait(wait)
        if self._steps_out >= target:
            return True
        self._retry_now.set()
        with self._progress:
            return self._progress.wait_for(lambda: self._steps_out >= target, wait)

    def stop(self) -> None:
        """Write the backlog, however long that takes, unless storage keeps failing."""
        self._stopped_at = time.monotonic()
        self._queue.put(None)
        self._retry_now.set()
        self._thread.join()
        if self.backlog:
            self._compass.log.warning(f"Path Compass stopped with {self.backlog} hits unwritten")

    def _admit(self, step: Step, always: bool = False) -> None:
        """Queue a call's first step if there is room. One without text is queued if ``always``."""
        size = step.ticket.call.size
        if not (size or always):
            return
        chars = self._chars_in - self._chars_out
        if self.backlog >= 2 * limits.QUEUE_CALLS or chars >= limits.QUEUE_CHARS:
            self.dropped += 1
            return
        step.ticket.admitted = True
        self._chars_in += size
        self._put(step)

    def _put(self, step: Step) -> None:
        self._steps_in += 1
        if step.outcome:
            self._chars_in += len(step.ticket.result)
        self._queue.put(step)

    def _work(self) -> None:
        running = True
        while running or not self._queue.empty():  # hooks go on firing while it stops
            self._is_on.cache_clear()
            self._words.drop_old(time.time())
            batch, described = self._next_batch()
            running = running and None not in batch
            waiting = [item for item in batch if isinstance(item, threading.Event)]
            steps = [item for item in batch if isinstance(item, Step) and item.ticket.reading]
            steps += described + self._late_steps(at_once=bool(waiting) or not running)
            if not self._write([step for step in steps if self._is_wanted(step.ticket.call)]):
                return
            with self._progress:
                self._steps_out += sum(isinstance(item, Step | Exit | Message) for item in batch)
                self._progress.notify_all()
            for looked in waiting:
                looked.set()

    def _next_batch(self) -> tuple[list[_Item], list[Step]]:
        """Take and read a batch of queued items; none if a background command is due a look.

        With it come the steps that give later words to files.
        """
        batch: list[_Item] = []
        described: list[Step] = []
        found = 0
        while len(batch) < _BATCH_STEPS and found < _BATCH_PATHS:
            try:
                item = self._queue.get(block=not batch, timeout=self._next_wake())
            except Empty:
                break
            batch.append(item)
            if isinstance(item, Exit):
                with self.surviving():
                    self._watcher.exited(item)
            elif isinstance(item, Message):
                described += self._hear(item)
            elif isinstance(item, Step):
                found += self._read(item.ticket)
                if item.outcome:
                    self._find_outputs(item)
        return batch, described

    def _next_wake(self) -> float | None:
        """In how many seconds a background command is due a look, or old words are to go."""
        look = self._watcher.next_look_in
        return _TIDY_SECONDS if look is None and self._words else look

    def _hear(self, message: Message) -> list[Step]:
        with self.surviving():
            calls = self._words.hear(message)
            tickets = [Ticket(call, reading=self._extractor.read(call)) for call in calls]
            return [Step(ticket, Outcome.WORKED) for ticket in tickets]
        return []

    def _late_steps(self, at_once: bool) -> list[Step]:
        with self.surviving():
            late = self._watcher.late(at_once)
            for ticket, outputs in late:
                self._note_cut(ticket, outputs.cut)
            return [Step(it, Outcome.WORKED, (*made.items(),)) for it, (made, _) in late if made]
        return []

    def _note_cut(self, ticket: Ticket, is_cut: bool) -> None:
        self.cut += is_cut and not ticket.is_cut
        ticket.is_cut |= is_cut

    def _is_wanted(self, call: Call) -> bool:
        with self.surviving():
            return self._is_on(call.chat)
        return False

    @contextmanager
    def surviving(self) -> Iterator[None]:
        """Catch any error in the block, log it and count it for /pathstatus."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - one odd call must not end capture
            self._fail(error)

    def _read(self, ticket: Ticket) -> int:
        """Find a call's paths once, let go of its text, and return how many there are."""
        call = ticket.call
        if not ticket.is_read:
            ticket.is_read = True
            with self.surviving():
                if call.tool.base == "workspace" or call.tool.effect == "makes":
                    call.workspace = self._workspace(call.chat)
                reading = ticket.reading = self._extractor.read(call)
                self._words.stamp(call, has_files=bool(reading.sources))
                self._note_cut(ticket, reading.cut)
                if self._compass.settings.capture_outputs:
                    self._watcher.begin(ticket, reading)
                reading.effects.bodies.clear()
                if ticket.needs_look and not reading.sandbox:
                    named = [spelling.path for spelling in reading.spellings]
                    hinted = ticket.leads.hinted if ticket.leads else ()
                    looks = self._compass.disk.look([*named, *hinted], _LOOK_WAIT)
                    ticket.at_start = {it.path: it.stat for it in looks if it.stat and it.exists}
            self._chars_out += call.size
            call.args = {}
        return len(ticket.reading.sources) if ticket.reading else 0

    def _find_outputs(self, step: Step) -> None:
        ticket = step.ticket
        if ticket.reading and self._extractor.looks_for_outputs(ticket.call):
            with self.surviving():  # what the call named is still indexed
                ticket.outputs, cut = self._watcher.outputs(step, ticket.reading)
                self._note_cut(ticket, cut)
                if ticket.outputs:
                    self._words.note_files(ticket.call)
        if step.outcome is Outcome.WORKED:
            with self.surviving():
                ticket.copies = copies_left_by(self._compass, ticket)
        self._watcher.end(ticket)
        self._chars_out += len(ticket.result)
        ticket.result = ""

    def _write(self, steps: list[Step]) -> bool:
        """Retry until the steps are stored, and return False if the plugin stops first."""
        compass, since = self._compass, time.monotonic()
        while steps:
            self._retry_now.clear()
            try:
                work = partial(store_steps, compass, self._extractor, steps)
                recovery.recovering(compass.store, compass.log, work)
                break
            except StorageError as error:
                if str(error) != str(self.blocked_by):
                    compass.log.warning(f"Path Compass is holding hits back: {error}")
                self.blocked_by = error
                if time.monotonic() > max(self._stopped_at, since) + _STOP_WAIT:
                    return False
                self._retry_now.wait(_RETRY_SECONDS)
            except Exception as error:  # noqa: BLE001 - one odd call must not cost others a hit
                if len(steps) > 1:
                    return all(self._write([step]) for step in steps)
                self._fail(error)
                break
        self.blocked_by = None
        return True
