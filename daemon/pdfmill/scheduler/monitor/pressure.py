"""From readings of memory to how much work may run."""

import math
import threading
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from pdfmill.events import log
from pdfmill.model import Memory

_RELEASE = 0.9
"""The throttle lifts at this share of the mark, so that it does not flap around it."""
_BLIND_SECS = 30
"""How long the throttle holds without a reading: long enough to bridge a restart."""
_MOST_HALVINGS = 3
_REGAIN_SECS = 600
_LIVELY_SECS, _CALM_SECS = 1.0, 4.0
_CALM_CHANGE = 0.002
"""Memory that moves by less than this share of its limit is at rest, and is read less often."""


class Reading(NamedTuple):
    memory: Memory | None
    killed: bool = False
    """Whether a process was killed for want of memory since the last reading."""


class Source(Protocol):
    """Where memory is read: this host, or the server's containers."""

    def read(self) -> Reading: ...

    def close(self) -> None: ...


def fullest(memories: Iterable[Memory | None]) -> Memory | None:
    return max(filter(None, memories), key=lambda one: one.used / one.limit, default=None)


class MemoryGate:
    """One chunk at a time above the mark, and never none: a leak stays above it even when idle.

    `step` runs in the monitor's loop. All else answers any thread at once, from the last sample.
    """

    def __init__(self, source: Source, high: float) -> None:
        self._source = source
        self._high = high
        self._memory: Memory | None = None
        self._sampled = False
        self._throttled = False
        self._known_at = -math.inf
        self._halvings = 0
        self._regain_at = math.inf
        self._lock = threading.Lock()
        self._peaks: deque[tuple[float, int]] = deque(maxlen=4096)
        """The samples that no later one has topped, with their times: so, the highest first."""

    def step(self, now: float) -> float:
        memory, killed = self._source.read()
        before, self._memory = self._memory, memory
        if memory:
            self._known_at = now
            self._remember(now, memory.used)
        self._throttle(memory, now)
        if killed:
            self._halvings = min(self._halvings + 1, _MOST_HALVINGS)
            self._regain_at = now + _REGAIN_SECS
        elif self._halvings and now >= self._regain_at:
            self._halvings -= 1
            self._regain_at = now + _REGAIN_SECS
        self._sampled = True
        if memory and (not before or abs(memory.used - before.used) > _CALM_CHANGE * memory.limit):
            return _LIVELY_SECS
        return _CALM_SECS

    def slots(self, most: int) -> int:
        """How many chunks may run at once: from 1 to `most`."""
        return 1 if self._throttled or not self._sampled else self._halved(most)

    def chunk_pages(self, most: int) -> int:
        """How large a new chunk may be: from 1 to `most`."""
        return self._halved(most)

    def memory(self) -> Memory | None:
        return self._memory

    def peak_since(self, start: float) -> int | None:
        """A chunk that came and went between two samples gets the last one."""
        latest = self._memory
        with self._lock:
            since = (used for at, used in self._peaks if at >= start)
            return next(since, latest.used if latest else None)

    def close(self) -> None:
        self._source.close()

    def _halved(self, most: int) -> int:
        return max(1, math.ceil(most / (1 << self._halvings)))

    def _remember(self, now: float, used: int) -> None:
        with self._lock:
            while self._peaks and self._peaks[-1][1] <= used:
                self._peaks.pop()
            self._peaks.append((now, used))

    def _throttle(self, memory: Memory | None, now: float) -> None:
        if memory:
            mark = self._high * (_RELEASE if self._throttled else 1)
            throttled = memory.used >= mark * memory.limit
        else:
            throttled = self._throttled and now - self._known_at < _BLIND_SECS
        if throttled != self._throttled:
            self._throttled = throttled
            log.info(
                "THROTTLE",
                state="on" if throttled else "off",
                mem_used=memory and memory.used,
                mem_limit=memory and memory.limit,
            )
