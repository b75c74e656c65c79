"""Starts an attempt in each free slot, and decides what each failure means."""

import contextlib
import math
import threading
from dataclasses import replace
from functools import partial

from pdfmill.engines.protocol import Request
from pdfmill.errors import (
    AttemptError,
    CancelledError,
    ConfigError,
    DocumentError,
    EngineCrashError,
    PdfmillError,
    StorageError,
    UnavailableError,
    WorkerLostError,
)
from pdfmill.events import log
from pdfmill.model import Chunk, EngineInfo
from pdfmill.scheduler.active_documents import ActiveDocuments
from pdfmill.scheduler.attempt import Attempt, AttemptRunner, CopyGoneError
from pdfmill.scheduler.document_run import DocumentRun
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.engine_slots import EngineSlots
from pdfmill.scheduler.fairness import FreeSlot
from pdfmill.scheduler.monitor import MemoryGate
from pdfmill.scheduler.outcome import Sink
from pdfmill.scheduler.planner import Verdict, after_failure
from pdfmill.scheduler.prepare import Preparer
from pdfmill.scheduler.surveyor import Surveyor
from pdfmill.store import Queue
from pdfmill.system.background_calls import BackgroundCalls
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_TICK = 1.0
"""How soon a change that another process made to the queue is seen."""
_BUSY_TICK = 0.25


class Dispatcher:
    """Takes documents from the queue, and gives `sink` each one once it is converted or has failed.

    All its state belongs to the thread that calls `step`. Other threads may read `runs`, `running`,
    `bars` and `chunk_counts`, and set `wake`.
    """

    def __init__(
        self,
        queue: Queue,
        engines: EnginePool,
        pauses: Pauses,
        loops: Loops,
        preparer: Preparer,
        sink: Sink,
        wake: threading.Event,
    ) -> None:
        self.wake = wake
        self.running: tuple[Attempt, ...] = ()
        """The one record of what is in the slots. Replaced, never changed."""
        self._monitored: set[MemoryGate] = set()
        self._queue = queue
        self._engines = engines
        self._loops = loops
        self._children = preparer.children
        self._calls = BackgroundCalls("worker", wake)
        self._runner = AttemptRunner(queue, pauses, Surveyor(preparer.children))
        self._active = ActiveDocuments(queue, engines, pauses, loops, self._calls, preparer, sink)

    @property
    def runs(self) -> tuple[DocumentRun, ...]:
        """The documents in hand, in their order."""
        return self._active.runs

    def bars(self) -> list[tuple[str, int, int]]:
        """For each running document: its name, the pages done, and its pages."""
        return [
            (run.document.name, run.pages_done, run.prepared.pages)
            for run in self.runs
            if run.prepared and run.running(self.running)
        ]

    def chunk_counts(self, document_id: str) -> tuple[int, int, int] | None:
        """In all, done and running. None unless the document is in hand, and planned."""
        for run in self.runs:
            if run.document.id == document_id and (total := run.last_number):
                running = len(run.running(self.running))
                lost = sum(bool(chunk.code) for chunk in self._queue.chunks.of(run.document.seq))
                return total, max(0, total - running - len(run.waiting) - lost), running
        return None

    def start(self) -> None:
        def monitor_and_step(now: float) -> float:
            for gate in {slots.gate for slots in self._engines.slots} - self._monitored:
                self._loops.start(f"monitor-{len(self._monitored)}", gate.step)
                self._monitored.add(gate)
            return self.step(now)

        self._loops.start("dispatcher", monitor_and_step, self.wake)

    def step(self, now: float) -> float:
        self._calls.collect(now)
        self._active.review(self.running)
        self._engines.close_unused(
            [run.engines for run in self.runs] + [each.engines for each in self.running]
        )
        for slots in self._engines.slots:
            if slots.machines is not None and not slots.engine.slots:
                slots.ready = False  # Its last worker has gone, and asking it gives the reason.
            if not slots.ready and now >= slots.probe_at:
                slots.probe_at = math.inf
                self._calls.start(slots.engine.identify, partial(self._probed, slots))
            self._fill(slots, now)
            if expect := getattr(slots.engine, "expect", None):
                expect(self._next_request(slots, now))
        self._active.admit(now)
        return _BUSY_TICK if self.runs else _TICK

    def record_fingerprint(self) -> None:
        """For `redo --outdated`, which cannot know the flags that this run was given."""
        with contextlib.suppress(StorageError):
            self._queue.facts.set("fingerprints", self._engines.fingerprints())

    def close(self) -> None:
        """Once the loops have stopped. Unless one of them died, no chunk is blamed."""
        for run in self.runs:
            run.release()
        self._children.close()
        if not self._loops.broken:
            with contextlib.suppress(StorageError):
                self._queue.chunks.interrupt(crashed=False)

    def _probed(self, slots: EngineSlots, answer: EngineInfo | Exception, now: float) -> None:
        slots.probe_at = now
        match answer:
            case CancelledError():
                pass
            case PdfmillError():
                slots.mark_down(answer, now)
            case Exception():
                raise answer
            case _:
                slots.mark_up(answer, now)
                self.record_fingerprint()
                for run in self.runs:
                    run.stale = True

    def _fill(self, slots: EngineSlots, now: float) -> None:
        expects_more = partial(self._active.expects_more, slots, now)
        while len(busy := self._busy(slots)) < slots.slots:
            if not (choice := FreeSlot(slots, busy, self.runs, expects_more, now).choose()):
                return
            self._start(*choice, busy[-1] if busy else None, now)

    def _busy(self, slots: EngineSlots) -> list[Attempt]:
        """An engine that is open with several sets of settings has its slots only once."""
        return [each for each in self.running if each.slots.name == slots.name]

    def _next_request(self, slots: EngineSlots, now: float) -> Request | None:
        """What the next slot to come free will probably get."""
        busy = self._busy(slots)[1:]
        if not slots.ready or not (
            choice := FreeSlot(slots, busy, self.runs, lambda: False, now).choose()
        ):
            return None
        run, chunk = choice
        assert run.prepared
        member = run.prepared.member_with(chunk.pages[0])
        if member.is_read or chunk.token or run.engines[slots.name] is not slots:
            return None
        return self._runner.request(member, chunk, run.engines)

    def _start(self, run: DocumentRun, chunk: Chunk, after: Attempt | None, now: float) -> None:
        assert run.prepared
        if not chunk.fingerprint and len(chunk.pages) > run.chunk_pages(chunk.step):
            run.plan(self.running)  # The gate has lowered the size since this was planned.
            return
        attempt = Attempt(
            document=run.document,
            prepared=run.prepared,
            chunk=run.begin(chunk),
            chunks=run.last_number,
            engines=run.engines,
            slots=run.engines[chunk.step.engine],
            cancel=run.cancel,
            started=now,
            follows_timeout=chunk.pages[0] in run.timed_out,
            after=after.announced if after else None,
        )
        self.running += (attempt,)
        self._calls.start(partial(self._runner.run, attempt), partial(self._end, run, attempt))

    def _end(
        self, run: DocumentRun, attempt: Attempt, result: dict[int, Verdict] | Exception, now: float
    ) -> None:
        others = tuple(each for each in self.running if each is not attempt)
        if run.cancel.is_set() or isinstance(result, CancelledError):
            pass
        elif isinstance(result, CopyGoneError):
            self._active.start_over(run)
        elif isinstance(result, Exception):
            run.failed(self._successors(run, attempt, result, now))
        else:
            if attempt.uses_engine:
                attempt.slots.worked()
            run.succeeded(attempt.chunk, result, others)
        run.charge(now - attempt.started, now)
        self.running = others

    def _successors(
        self, run: DocumentRun, attempt: Attempt, error: Exception, now: float
    ) -> list[Chunk]:
        """The chunks that take a failed one's place. Only here are kinds of failure told apart."""
        chunk, slots = attempt.chunk, attempt.slots
        match error:
            case StorageError():
                return [replace(chunk, not_before=now + _TICK)]
            case EngineCrashError():
                attempt.report_failure(str(error))
                if attempt.started >= slots.up_since:  # If not, this is news of an outage now over.
                    slots.mark_down(error, now)
                return [replace(chunk, crashes=chunk.crashes + 1, token=None)]
            case WorkerLostError():
                attempt.report_failure(str(error))
                return [chunk]
            case UnavailableError() | ConfigError():
                slots.mark_down(error, now)
                return [chunk]
            case DocumentError():
                slots.worked()
                slots.ready = False  # Ask again: the task that was given up may be its last worker.
                attempt.report_failure(error.reason)
                return [replace(chunk, code=error.code, detail=error.detail)]
            case AttemptError():
                failure = error
            case _:
                log.error("INTERNAL_ERROR", part="engine", doc=run.document.name, exc_info=error)
                failure = AttemptError("engine_error", type(error).__name__)
        slots.worked()
        attempt.report_failure(failure.reason)
        if failure.code == "timed_out":
            run.timed_out.update(dict.fromkeys(chunk.pages, now))
        retries = run.engines.settings.retries
        return after_failure(chunk, failure, retries, now, run.spare_number(self.running))
