"""Time, and waiting that can be cut short."""

import threading
import time
from collections.abc import Callable

from pdfmill.errors import CancelledError

_LOOK_EVERY = 0.2


class Clock:
    """Every wait here ends when its job is cancelled or the engine is closed. Tests skip time."""

    def __init__(self) -> None:
        self.closed = threading.Event()

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, secs: float, cancel: threading.Event) -> None:
        until = time.monotonic() + secs
        while (left := until - time.monotonic()) > 0:
            self.check(cancel)
            cancel.wait(min(left, _LOOK_EVERY))
        self.check(cancel)

    def wait(self, done: Callable[[float], bool], cancel: threading.Event) -> None:
        """Call `done`, which may block for the seconds that it is given, until it is true."""
        self.check(cancel)
        while not done(_LOOK_EVERY):
            self.check(cancel)

    def check(self, cancel: threading.Event) -> None:
        if cancel.is_set() or self.closed.is_set():
            raise CancelledError
