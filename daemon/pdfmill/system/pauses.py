"""What is holding work up just now. Each cause is announced once, and so is its end."""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from pdfmill.errors import PdfmillError
from pdfmill.events import log

Cause = Literal["engine", "input", "output", "move", "state", "disk_low"]


@dataclass(frozen=True, slots=True)
class Pause:
    cause: Cause
    error: PdfmillError
    since: float
    """By `time.monotonic()`."""

    @property
    def blocks(self) -> bool:
        """A low disk is only a warning of what is to come."""
        return self.cause != "disk_low"


class Pauses:
    """Several holders (documents, threads) can share a cause. It lasts until all let go."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[Cause, dict[Hashable, Pause]] = {}

    def begin(
        self, cause: Cause, error: PdfmillError, holder: Hashable = None, since: float | None = None
    ) -> None:
        with self._lock:
            holders = self._held.setdefault(cause, {})
            earlier = holders.get(holder)
            news = not holders or (earlier and type(earlier.error) is not type(error))
            if since is None:
                since = earlier.since if earlier else time.monotonic()
            pause = holders[holder] = Pause(cause, error, since)
        if news:
            log.warning("PAUSED" if pause.blocks else "DISK_LOW", cause=cause, reason=str(error))

    def end(self, cause: Cause, holder: Hashable = None) -> None:
        with self._lock:
            pause = self._held.get(cause, {}).pop(holder, None)
            if not pause or self._held[cause]:
                return
        secs = round(time.monotonic() - pause.since, 1)
        log.info("RESUMED" if pause.blocks else "DISK_OK", cause=cause, secs=secs)

    def current(self) -> list[Pause]:
        """The oldest pause of each cause."""
        with self._lock:
            return [next(iter(holders.values())) for holders in self._held.values() if holders]
