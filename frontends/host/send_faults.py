"""Telling how a send went, from what an adapter raises or only logs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from . import astrbot_api

_WARNING = 30  # the log's level
_RETRY = re.compile(r"\bretrying\b|(?<!请)(?<!稍后)重试", re.IGNORECASE)  # 请稍后重试 is a refusal
_LINE_REPLY = "[LINE] reply message "  # if that fails it pushes, which has an error of its own
_TIMEOUT = re.compile(r"time[d ]*out|超时", re.IGNORECASE)
_NEVER_LEFT = re.compile(r"(Connect|Connection|Pool)Timeout(Error)?:")
_NAMES_A_FILE = re.compile(r"\S*[/\\]\S*")

_heard: ContextVar[list[str] | None] = ContextVar("heard", default=None)
_tapped: list[Any] = []  # each log, once for each send that is under way


@contextmanager
def complaints() -> Iterator[list[str]]:
    """The warnings and errors that are logged for this task, and for those that it starts.

    Several adapters tell of a failed send in no other way. Use it only on the event loop.
    """
    heard: list[str] = []
    token, logs = _heard.set(heard), astrbot_api.loggers()
    for log in logs:
        log.addFilter(_listen)
        log.isEnabledFor = partial(_is_wanted, log)  # the log's level may be above a warning
    _tapped.extend(logs)
    try:
        yield heard
    finally:
        _heard.reset(token)
        for log in logs:
            _tapped.remove(log)
            if log not in _tapped:
                log.removeFilter(_listen)
                del log.isEnabledFor


def _is_written(log: Any, level: int) -> bool:
    return bool(type(log).isEnabledFor(log, level))


def _is_wanted(log: Any, level: int) -> bool:
    return _is_written(log, level) or (level >= _WARNING and _heard.get() is not None)


def _listen(record: Any) -> bool:
    heard = _heard.get()
    if heard is None or record.levelno < _WARNING:
        return True
    text = record.getMessage()
    is_retry = record.levelno == _WARNING and _RETRY.search(text)
    if not (is_retry or text.startswith(_LINE_REPLY)):  # the next try may work
        heard.append(text)
    return any(log.name == record.name and _is_written(log, record.levelno) for log in _tapped)


def described(error: BaseException) -> list[str]:
    """An error's type and text, and those of the errors behind it."""
    behind = error.__cause__ or error.__context__
    return [f"{type(error).__name__}: {error}", *(described(behind) if behind else ())]


def is_timeout(faults: list[str], name: str) -> bool:
    """Whether the platform only failed to answer in time. A file may be called timeout.log."""
    texts = (_NAMES_A_FILE.sub("", fault.replace(name, "")) for fault in faults)
    return any(map(_TIMEOUT.search, texts)) and not any(map(_NEVER_LEFT.match, faults))
