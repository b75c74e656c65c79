"""Hands chunks to workers in document order, and decides what each failure means."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pdfmill.errors import (
    AttemptError,
    CancelledError,
    ConfigError,
    DocumentError,
    EngineCrashError,
    PdfmillError,
    StorageError,
    UnavailableError,
)
from pdfmill.events import log
from pdfmill.model import Chunk, EngineInfo
from pdfmill.scheduler.active_documents import Window
from pdfmill.scheduler.attempt import Attempt, Worker
from pdfmill.scheduler.background_calls import Errands
from pdfmill.scheduler.document_run import Active
from pdfmill.scheduler.engine_slots import Lane, Lanes
from pdfmill.scheduler.outcome import Sink
from pdfmill.scheduler.planner import Verdict, after_failure, is_suspect
from pdfmill.scheduler.prepare import Opener, Preparer
from pdfmill.scheduler.surveyor import Surveyor
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.system.pauses import Pauses

_TICK = 1.0
"""How soon a change that another process made to the queue is seen."""
_BUSY_TICK = 0.25
_ORDER_PATIENCE = 10
"""How long a document that is slow to prepare may hold up those behind it."""


class Dispatcher:
    """All its state belongs to the thread that calls `step`."""

    def __init__(
        self,
        settings: Settings,
        queue: Queue,
        lanes: Lanes,
        pauses: Pauses,
        open_source: Opener,
        sink: Sink,
    ) -> None:
        self.wake = threading.Event()
        self.running: tuple[Attempt, ...] = ()
        """Replaced, never changed, so any thread may read it."""
        self._settings = settings
        self._lanes = lanes
        self._facts = queue.facts
        self._errands = Errands(self.wake)
        self._preparer = Preparer(settings, open_source)
        self._worker = Worker(settings, queue, lanes, pauses, Surveyor(self._preparer.children))
        self._probing: set[Lane] = set()
        self.window = Window(settings, queue, lanes, pauses, self._preparer, self._errands, sink)

    def step(self, now: float) -> float:
        self._errands.collect(now)
        self.window.review()
        for lane in self._lanes.values():
            if not lane.ready:
                self._probe(lane, now)
            self._fill(lane, now)
        self.window.admit(now)
        return _BUSY_TICK if self.window.documents else _TICK

    def record_fingerprint(self) -> None:
        """For `redo --outdated`, which cannot know the flags that this run was given."""
        is_known = all(lane.info for lane in self._lanes.values())
        with contextlib.suppress(StorageError):
            self._facts.set("fingerprint", self._lanes.describe().fingerprint if is_known else None)

    def close(self) -> None:
        self.window.close()
        self._preparer.children.close()

    def _probe(self, lane: Lane, now: float) -> None:
        def heard(answer: EngineInfo | Exception, now: float) -> None:
            self._probing.discard(lane)
            if isinstance(answer, CancelledError):
                return
            if isinstance(answer, PdfmillError):
                lane.go_away(answer, now)
            elif isinstance(answer, Exception):
                raise answer
            else:
                lane.come_back(answer, now)
                self.record_fingerprint()
                for active in self.window.documents:
                    active.stale = True

        if now >= lane.probe_at and lane not in self._probing:
            self._probing.add(lane)
            self._errands.send(lane.engine.identify, heard)

    def _fill(self, lane: Lane, now: float) -> None:
        """Start what fits. A suspect starts only when nothing else can, and then runs alone."""
        while len(busy := [each for each in self.running if each.lane is lane]) < lane.slots:
            if any(is_suspect(attempt.chunk) for attempt in busy):
                return
            choice = next(self._startable(lane, now, suspects=False), None)
            if not choice and not busy and not self.window.expects_more():
                choice = next(self._startable(lane, now, suspects=True), None)
            if not choice:
                return
            self._start(lane, *choice, now)

    def _startable(
        self, lane: Lane, now: float, *, suspects: bool
    ) -> Iterator[tuple[Active, Chunk]]:
        for active in self.window.documents:
            if active.is_coming and now < active.taken_at + _ORDER_PATIENCE:
                return
            for chunk in active.waiting:
                if chunk.step.engine != lane.name or chunk.not_before > now:
                    continue
                if is_suspect(chunk) == suspects:
                    yield active, chunk

    def _start(self, lane: Lane, active: Active, chunk: Chunk, now: float) -> None:
        assert active.prepared
        if not chunk.fingerprint and len(chunk.pages) > active.chunk_pages(chunk.step):
            active.plan()  # The gate has lowered the size since this was planned.
            return
        active.waiting.remove(chunk)
        key = self._lanes.key(chunk.step)
        token = chunk.token if chunk.fingerprint == key else None
        chunk = active.running[chunk.number] = replace(chunk, fingerprint=key, token=token)
        attempt = Attempt(
            document=active.document,
            prepared=active.prepared,
            chunk=chunk,
            chunks=active.last_number,
            lane=lane,
            cancel=active.cancel,
            started=now,
            after=lane.last_announced,
        )
        lane.last_announced = attempt.announced
        self.running += (attempt,)
        self._errands.send(partial(self._worker.run, attempt), partial(self._end, active, attempt))

    def _end(
        self, active: Active, attempt: Attempt, result: dict[int, Verdict] | Exception, now: float
    ) -> None:
        if active.cancel.is_set() or isinstance(result, CancelledError):
            pass
        elif isinstance(result, Exception):
            active.replace(attempt.chunk, self._successors(active, attempt, result, now))
        else:
            attempt.lane.worked()
            active.succeeded(attempt.chunk, result)
        self.running = tuple(each for each in self.running if each is not attempt)

    def _successors(
        self, active: Active, attempt: Attempt, error: Exception, now: float
    ) -> list[Chunk]:
        """The one place where the kinds of failure are told apart."""
        chunk, lane = attempt.chunk, attempt.lane
        match error:
            case StorageError():
                return [replace(chunk, not_before=now + _TICK)]
            case EngineCrashError():
                attempt.report_setback(str(error))
                if attempt.started >= lane.back_at:  # If not, this is news of an outage now over.
                    lane.go_away(error, now)
                return [replace(chunk, crashes=chunk.crashes + 1, token=None)]
            case UnavailableError() | ConfigError():
                lane.go_away(error, now)
                return [chunk]
            case DocumentError():
                lane.worked()
                lane.ready = False  # Ask again: the task that was given up may be its last worker.
                attempt.report_setback(error.reason)
                return [replace(chunk, code=error.code, detail=error.detail)]
            case AttemptError():
                failure = error
            case _:
                log.error("INTERNAL_ERROR", part="engine", doc=active.document.name, exc_info=error)
                failure = AttemptError("engine_error", type(error).__name__)
        lane.worked()
        attempt.report_setback(failure.reason)
        return after_failure(chunk, failure, self._settings.retries, now, active.spare_number())
