"""What the daemon tells systemd while it runs: that it is alive, and what it is doing."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pdfmill.service.publish.announce import Tally
from pdfmill.service.report import systemd
from pdfmill.service.report.live import LiveStatus
from pdfmill.system.loops import Loops, LoopStep

_LINE_SECS, _IDLE_LINE_SECS = 1.0, 60.0
_REST_PER_LINE = 100
"""However long the queue, the line takes no more than a hundredth of a core."""


@contextlib.contextmanager
def supervised(loops: Loops, live: LiveStatus, tally: Tally) -> Iterator[list[LoopStep]]:
    """Yields the steps for the report loop: none, unless systemd started us."""
    if not systemd.is_supervised():
        yield []
        return
    systemd.notify("READY=1")
    if patience := systemd.watchdog_secs():  # On a thread that never waits for a disk.
        loops.start("watchdog", partial(feed_watchdog, loops, patience))
    try:
        yield [StatusLine(live, tally).step]
    finally:
        systemd.notify("STOPPING=1")


def feed_watchdog(loops: Loops, patience: float, now: float) -> float:
    if not loops.stuck(now):
        systemd.notify("WATCHDOG=1")
    return patience / 4


class StatusLine:
    """The line in `systemctl status`. While nothing moves, the history is left unread."""

    def __init__(self, live: LiveStatus, tally: Tally) -> None:
        self._live = live
        self._tally = tally
        self._shown: object = None
        self._stale_at = 0.0

    def step(self, now: float) -> float:
        started, idle = time.thread_time(), self._live.idle_state(now)
        state = idle, replace(self._tally)
        if idle is None or state != self._shown or now >= self._stale_at:
            self._shown, self._stale_at = state, now + _IDLE_LINE_SECS
            systemd.notify(f"STATUS={systemd.status_line(self._live.snapshot())}")
        return max(_LINE_SECS, (time.thread_time() - started) * _REST_PER_LINE)
