"""What is holding work up just now. Each cause is announced once, and so is its end."""

import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from pdfmill.errors import PdfmillError
from pdfmill.events import log

Cause = Literal["engine", "input", "output", "move", "state", "disk_low", "s3_input", "s3_output"]


@dataclass(frozen=True, slots=True)
class Pause:
    """Something that waits, and why."""

    cause: Cause
    error: PdfmillError
    since: float
    """By `time.monotonic()`."""
    blocks: bool
    """False if it holds up only its holder, or, as a low disk, nothing yet."""


class Pauses:
    """Several holders (documents, threads) can share a cause. It lasts until all let go."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[Cause, dict[Hashable, Pause]] = {}

    def begin(
        self,
        cause: Cause,
        error: PdfmillError,
        holder: Hashable = None,
        since: float | None = None,
        *,
        blocks: bool = True,
    ) -> None:
        is_low = cause == "disk_low"
        with self._lock:
            holders = self._held.setdefault(cause, {})
            earlier = holders.get(holder)
            news = not holders or (earlier and type(earlier.error) is not type(error))
            if since is None:
                since = earlier.since if earlier else time.monotonic()
            holders[holder] = Pause(cause, error, since, blocks and not is_low)
        if news:
            log.warning("DISK_LOW" if is_low else "PAUSED", cause=cause, reason=str(error))

    def end(self, cause: Cause, holder: Hashable = None) -> None:
        with self._lock:
            pause = self._held.get(cause, {}).pop(holder, None)
            if not pause or self._held[cause]:
                return
        secs = round(time.monotonic() - pause.since, 1)
        is_low = cause == "disk_low"
        log.info("DISK_OK" if is_low else "RESUMED", cause=cause, secs=secs)

    def current(self) -> list[Pause]:
        """One pause of each cause: the oldest that blocks, or else the oldest."""
        with self._lock:
            held = (holders.values() for holders in self._held.values() if holders)
            return [max(pauses, key=lambda pause: pause.blocks) for pauses in held]
