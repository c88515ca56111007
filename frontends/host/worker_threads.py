"""Getting blocking work off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def off_loop(work: Callable[[], T]) -> asyncio.Future[T]:
    """Run ``work`` on a thread of its own.

    The loop's shared pool has a handful of threads, which the host also needs, and Python waits
    for them at exit. Waiting on a lock or a slow disk must cost the host neither.
    """
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:  # noqa: BLE001 - raised again where it is awaited
                future.set_exception(error)

    threading.Thread(target=run, name="pathcompass-work", daemon=True).start()
    return asyncio.wrap_future(future)
