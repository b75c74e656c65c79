"""Telling `--on-failed` of a long pause and of its end, so that the box cannot stall unnoticed."""

import json
import threading
import time

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.model import shown, timestamp
from pdfmill.service.hooks.targets import RefusedError, Send
from pdfmill.store import Queue
from pdfmill.system.pauses import Cause, Pauses

LONG = 60
"""Seconds of pause before anyone is told: more than a server takes to restart."""
CALM = 15
"""Seconds without it before it counts as over, since a failing server comes and goes."""

_EVERY = 1.0
_RETRY = 30.0
_FACT = "announced pauses"


class Alarm:
    """Stepped by the report loop. At the end of a single run, the main thread concludes it."""

    def __init__(self, queue: Queue, pauses: Pauses, send: Send, now: float) -> None:
        self._queue = queue
        self._pauses = pauses
        self._send = send
        self._lock = threading.Lock()
        self._announced: dict[Cause, float] = queue.facts.get(_FACT) or {}
        """When each began, in Unix time. Stored, since the fix often includes a restart."""
        self._over_at = dict.fromkeys(self._announced, now + LONG)

    def step(self, now: float) -> float:
        with self._lock:
            try:
                self._look(now)
            except RefusedError as error:
                fields = {"doc": None, "attempt": 1, "retry_in": _RETRY, "reason": str(error)}
                log.warning("HOOK_FAILED", hook="on-failed", **fields)
                return _RETRY
        return _EVERY

    def conclude(self, now: float) -> None:
        """A run has got through all its work, so what is not pausing it now is over."""
        with self._lock:
            self._over_at = dict.fromkeys(self._over_at, now)
        self.step(now)

    def _look(self, now: float) -> None:
        for pause in self._pauses.current():
            self._over_at[pause.cause] = now + CALM
            if pause.cause not in self._announced and (secs := now - pause.since) >= LONG:
                name = "DISK_LOW" if pause.cause == "disk_low" else "PAUSED"
                event = _event("warning", name, pause.cause, secs) | {"reason": shown(pause.error)}
                self._tell(event, {**self._announced, pause.cause: time.time() - secs})
        for cause, began in self._announced.items():
            if now >= self._over_at[cause]:
                name = "DISK_OK" if cause == "disk_low" else "RESUMED"
                others = {each: at for each, at in self._announced.items() if each != cause}
                self._tell(_event("info", name, cause, max(0, time.time() - began)), others)

    def _tell(self, event: dict[str, object], announced: dict[Cause, float]) -> None:
        try:
            with self._queue.database.transaction():
                self._queue.outbox.post("failed", event)
                self._queue.facts.set(_FACT, announced)
        except StorageError:  # A full disk is the very thing to tell of, so go round the outbox.
            self._send(json.dumps(event))
        self._announced = announced


def _event(level: str, name: str, cause: Cause, secs: float) -> dict[str, object]:
    head = {"timestamp": timestamp(time.time()), "level": level, "event": name}
    return {**head, "cause": cause, "secs": round(secs)}
