"""Slow calls, made on other threads.

Those are daemon threads, unlike an executor's: no call to a dead mount or server may keep us from
stopping.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

T = TypeVar("T")

_LINGER_SECS = 0.1
"""How long a thread waits for another call. In a backlog, that saves starting one for each."""


def in_background(name: str, call: Callable[[], T]) -> Future[T]:
    """One call, on a thread of its own."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()  # So that cancelling it cannot make `set_result` fail.

    def run() -> None:
        try:
            future.set_result(call())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future


class BackgroundCalls:
    """Lets a loop wait for many things at once, and yet keep its state to its own thread."""

    def __init__(self, name: str, wake: threading.Event) -> None:
        self._name = name
        self._wake = wake
        self._asked: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._idle_threads = threading.Semaphore(0)
        self._returned: deque[Callable[[float], None]] = deque()

    def start(self, call: Callable[[], T], then: Callable[[T | Exception, float], None]) -> None:
        """`then` is given what `call` returned or raised, and the time, in a later `collect`."""

        def run() -> None:
            result: T | Exception
            try:
                result = call()
            except Exception as error:
                result = error
            self._returned.append(partial(then, result))

        self._asked.put(run)
        if not self._idle_threads.acquire(blocking=False):
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()

    def collect(self, now: float) -> None:
        """A result whose handler raises is kept, so a full disk only puts it off."""
        while self._returned:
            self._returned[0](now)
            self._returned.popleft()

    def _serve(self) -> None:
        while True:
            try:
                run = self._asked.get(timeout=_LINGER_SECS)
            except Empty:
                if self._idle_threads.acquire(blocking=False):  # If not, a call has just come.
                    return
            else:
                run()
                self._idle_threads.release()
                self._wake.set()
