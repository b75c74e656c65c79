"""Slow calls, run on threads of their own, whose results come back to one thread."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

T = TypeVar("T")


class Errands:
    def __init__(self, wake: threading.Event) -> None:
        self._wake = wake
        self._returned: deque[Callable[[float], None]] = deque()

    def send(self, call: Callable[[], T], then: Callable[[T | Exception, float], None]) -> None:
        """`then` is given what `call` returned or raised, and the time, in a later `collect`."""

        def run() -> None:
            result: T | Exception
            try:
                result = call()
            except Exception as error:
                result = error
            self._returned.append(partial(then, result))
            self._wake.set()

        # A daemon thread, since no call to a dead mount or server may keep us from stopping.
        threading.Thread(target=run, name="errand", daemon=True).start()

    def collect(self, now: float) -> None:
        """A result whose handler raises is kept, so a full disk only puts it off."""
        while self._returned:
            self._returned[0](now)
            self._returned.popleft()
