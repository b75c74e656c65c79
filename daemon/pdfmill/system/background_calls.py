"""Slow calls, run on threads of their own, whose results come back to one loop."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

T = TypeVar("T")


class BackgroundCalls:
    """Lets a loop wait for many things at once, and yet keep its state to its own thread."""

    def __init__(self, name: str, wake: threading.Event) -> None:
        self._name = name
        self._wake = wake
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
            self._wake.set()

        # A daemon thread, since no call to a dead mount or server may keep us from stopping.
        threading.Thread(target=run, name=self._name, daemon=True).start()

    def collect(self, now: float) -> None:
        """A result whose handler raises is kept, so a full disk only puts it off."""
        while self._returned:
            self._returned[0](now)
            self._returned.popleft()
