"""The few documents being worked on: taken from the queue, prepared, and handed on when final."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from msgspec import structs

from pdfmill.errors import (
    CancelledError,
    ConfigError,
    DocumentError,
    NoRoomError,
    ShareError,
    StorageError,
    UnavailableError,
)
from pdfmill.events import log
from pdfmill.scheduler.attempt import Attempt
from pdfmill.scheduler.document_run import DocumentRun
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.engine_slots import EngineSlots
from pdfmill.scheduler.outcome import Converted, Failed, Sink
from pdfmill.scheduler.planner import is_suspect
from pdfmill.scheduler.prepare import ChangedError, Prepared, Preparer
from pdfmill.settings.applied import applied
from pdfmill.store import Queue
from pdfmill.store.document import Document, Rank
from pdfmill.system.background_calls import BackgroundCalls
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Cause, Pauses

_MOST_DOCUMENTS = 200
"""Reached only when documents wait on a slow or absent hard engine, each with its private copy."""
_MOST_SLOW, _MOST_SLOW_BYTES = 32, 2**30
"""Slow documents let later ones in, until so many are in hand, or their copies take this much."""
_PREPARERS = 2
_RETRY = 3


@dataclass
class ActiveDocuments:
    """Part of the dispatcher, and on its thread."""

    queue: Queue
    engines: EnginePool
    pauses: Pauses
    loops: Loops
    calls: BackgroundCalls
    preparer: Preparer
    sink: Sink
    runs: tuple[DocumentRun, ...] = ()
    """By priority, then arrival. Replaced, never changed, so any thread may read it."""
    _preparing: int = 0

    def review(self, attempts: Sequence[Attempt]) -> None:
        """Let go of what was withdrawn, plan what needs it, and hand on what is final."""
        if not self.runs:
            return
        priorities = self.queue.documents.converting()
        unfinished: set[str] = set()
        begun = {
            run.prepared.sha256: run for run in self.runs if run.prepared and run.running(attempts)
        }
        for run in self.runs:
            if (priority := priorities.get(run.document.seq)) is None:
                self._release(run)
                continue
            if priority != run.document.priority:
                run.document = structs.replace(run.document, priority=priority)
                self._keep(*self.runs)
            if not run.prepared:
                continue
            # A second copy of the same content waits for the first, and then finds it cached.
            sha256 = run.prepared.sha256
            if sha256 in unfinished or begun.get(sha256, run) is not run:
                run.stand_by()
            elif outcome := run.advance(attempts):
                self._hand_on(run, outcome)
                continue
            unfinished.add(sha256)

    def admit(self, now: float) -> None:
        """Take documents while the engine could run dry, and any that outranks one in hand."""
        while self.sink.has_room() and (wanted := self._next_wanted()):
            if document := self.queue.documents.take(wanted.seq):
                self._begin(document, now)
        for run in self.runs:
            if run.prepare_at <= now and self._preparing < _PREPARERS:
                self._preparing += 1
                run.prepare_at = math.inf
                self.calls.start(partial(self._prepare, run), partial(self._prepared, run))

    def expects_more(self, slots: EngineSlots, now: float) -> bool:
        """Whether new documents are about to bring this engine chunks."""
        if slots.name != self.engines.usual.route.first.engine:
            return False
        return any(run.is_awaited(now) for run in self.runs) or bool(self._next_wanted())

    def start_over(self, run: DocumentRun) -> None:
        """Back to its place in the queue, with its stored pages, to be copied anew."""
        self.queue.documents.requeue(run.document)
        self._release(run)

    def _begin(self, document: Document, now: float) -> None:
        settings = document.own_settings(self.engines.usual.settings)
        with contextlib.suppress(StorageError):  # It is taken, so it must go on without the note.
            document = self.queue.documents.note_settings(
                document, applied(settings, document.path)
            )
        try:
            engines = self.engines.under(settings)
        except ConfigError as error:  # A redo's flags must not hold the other documents up.
            self.sink.deliver(Failed(document, DocumentError("engine_error", str(error))))
        else:
            self._keep(*self.runs, DocumentRun(document, engines, self.queue, now))

    def _next_wanted(self) -> Rank | None:
        rank = self.queue.documents.next_rank()
        return rank if rank and self._wants(rank) else None

    def _wants(self, rank: Rank) -> bool:
        """Whether the documents ahead of it have too few chunks to keep the slots filled."""
        ahead = [run for run in self.runs if run.document.rank < rank]
        if len(ahead) >= _MOST_DOCUMENTS:
            return False
        slow = [run for run in ahead if run.is_slow]
        if len(slow) < _MOST_SLOW and sum(run.document.size for run in slow[1:]) < _MOST_SLOW_BYTES:
            ahead = [run for run in ahead if not run.gives_way_to(rank.priority)]
        slots = self.engines.usual[self.engines.usual.route.first.engine]
        enough = 2 * max(1, slots.engine.slots)
        chunks = 0
        for run in ahead:
            if run.prepared and not run.stale:
                ours = (c for c in run.waiting if c.step.engine == slots.name and not is_suspect(c))
                chunks += len(list(islice(ours, enough)))
            elif run.is_coming:
                chunks += 1
        return chunks < enough

    def _prepare(self, run: DocumentRun) -> Prepared:
        with self.loops.watching("prepare"):  # A share can hang in the middle of a file.
            return self.preparer.prepare(run.document, run.engines.settings, run.cancel)

    def _prepared(self, run: DocumentRun, result: Prepared | Exception, now: float) -> None:
        document = run.document
        match result:
            case Prepared():
                run.prepared = result
                if run.cancel.is_set():
                    run.release()
                elif known := self._describe(document, result):
                    self._resume(run)
                    run.document = known
            case _ if run.cancel.is_set() or isinstance(result, CancelledError):
                pass
            case ChangedError():
                self._withdraw(run)
            case UnavailableError() | ConfigError():
                self._resume(run, but=(cause := _cause_of(result)))
                self.pauses.begin(cause, result, run, blocks=not isinstance(result, NoRoomError))
                run.prepare_at, run.paused_by = now + _RETRY, cause
            case DocumentError():
                self._hand_on(run, result)
            case _:
                log.error("INTERNAL_ERROR", part="prepare", doc=document.name, exc_info=result)
                self._hand_on(run, DocumentError("internal_error", type(result).__name__))
        self._preparing -= 1

    def _describe(self, document: Document, prepared: Prepared) -> Document | None:
        with self.queue.database.transaction():
            self.queue.pages.touch(prepared.sha256)
            return self.queue.documents.describe(document, prepared.sha256, prepared.pages)

    def _withdraw(self, run: DocumentRun) -> None:
        document = run.document
        if document.redo:
            self._hand_on(run, DocumentError("unreadable", "it has left the completed folder"))
            return
        if self.queue.documents.withdraw(document.seq, "converting"):
            log.info("DOC_WITHDRAWN", doc=document.name, reason="it changed or left")
        self._release(run)

    def _hand_on(self, run: DocumentRun, outcome: Converted | DocumentError) -> None:
        if isinstance(outcome, Converted) and outcome.files:
            run.prepared = None
        self._release(run)
        self.sink.deliver(
            Failed(run.document, outcome) if isinstance(outcome, DocumentError) else outcome
        )

    def _release(self, run: DocumentRun) -> None:
        run.release()
        self._resume(run)
        self._keep(*(each for each in self.runs if each is not run))

    def _resume(self, run: DocumentRun, but: Cause | None = None) -> None:
        if run.paused_by and run.paused_by != but:
            self.pauses.end(run.paused_by, run)

    def _keep(self, *runs: DocumentRun) -> None:
        self.runs = tuple(sorted(runs, key=lambda run: run.document.rank))


def _cause_of(error: UnavailableError | ConfigError) -> Cause:
    if isinstance(error, ShareError):
        return "input"
    return "state" if isinstance(error, StorageError) else "engine"
