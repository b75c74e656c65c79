"""How long each file has gone unchanged, by our own clock: a share's clock may be anything."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from pdfmill.model import Stamp

SETTLING = "it changed a moment ago"


@dataclass(slots=True)
class Arrival:
    """A file that has been seen and is not yet queued. Times are by `time.monotonic()`."""

    stamp: Stamp
    first_seen: float
    quiet_since: float
    due: float
    """When to consider it next."""
    why: str = SETTLING


class Settling:
    """The files that wait to be queued. Only the scan uses it, under the intake's lock."""

    def __init__(self, settle: float) -> None:
        self._settle = settle
        self.arrivals: dict[str, Arrival] = {}

    def observe(self, files: Mapping[str, Stamp], now: float) -> list[str]:
        """Note the files that are not yet queued. Returns those that are due, oldest first."""
        arrivals = {}
        for path, stamp in files.items():
            arrival = self.arrivals.get(path)
            if not arrival or arrival.stamp != stamp:
                first_seen = arrival.first_seen if arrival else now
                arrival = Arrival(stamp, first_seen, now, now + self._settle)
            arrivals[path] = arrival
        self.arrivals = arrivals
        due = [path for path, arrival in arrivals.items() if arrival.due <= now]
        # By ctime, since a copy can keep an old mtime.
        return sorted(due, key=lambda path: (files[path].ctime_ns, path))

    def next_due(self) -> float:
        return min((arrival.due for arrival in self.arrivals.values()), default=math.inf)
