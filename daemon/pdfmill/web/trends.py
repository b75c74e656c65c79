"""What the page plots: pages converted, and memory against its limit."""

import time
from collections.abc import Callable
from typing import Any

from pdfmill.model import Memory
from pdfmill.store import Queue
from pdfmill.store.history import History

SPANS = {"hour": (60, 60), "day": (1800, 48)}
"""The seconds in a bar, and the number of bars."""

_SAMPLE_EVERY = 5.0
_MINUTES_KEPT = 24 * 60


class Trends:
    """A loop of its own samples the memory. Requests read the samples from their threads."""

    def __init__(self, memory: Callable[[], Memory | None], mem_high: float) -> None:
        self._memory = memory
        self._mem_high = mem_high
        self._peaks: dict[int, int] = {}
        """The most memory seen in each minute, by its Unix time. It is not kept between runs."""

    def step(self, _: float) -> float:
        if memory := self._memory():
            minute = int(time.time()) // 60 * 60
            self._peaks[minute] = max(memory.used, self._peaks.get(minute, 0))
            if len(self._peaks) > _MINUTES_KEPT:
                del self._peaks[next(iter(self._peaks))]
        return _SAMPLE_EVERY

    def over(self, queue: Queue, span: str, now: float) -> dict[str, Any]:
        width, count = SPANS[span]
        start = (int(now) // width - count + 1) * width
        peaks: list[int | None] = [None] * count
        for minute, used in self._peaks.copy().items():
            if 0 <= (index := (minute - start) // width) < count:
                peaks[index] = max(used, peaks[index] or 0)
        pages = History(queue.database).pages_converted(start, width, now)
        if memory := self._memory():
            peaks[-1] = max(memory.used, peaks[-1] or 0)
        return {
            "start": start,
            "width": width,
            "pages": [round(each, 1) for each in pages],
            "memory": peaks,
            "memory_limit": memory and memory.limit,
            "mem_high": self._mem_high,
        }
