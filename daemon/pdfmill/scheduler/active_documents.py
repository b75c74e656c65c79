"""The few documents being worked on: taken from the queue, prepared, and handed on when final."""

from functools import partial
from itertools import islice

from pdfmill.errors import CancelledError, ConfigError, DocumentError, ShareError, UnavailableError
from pdfmill.events import log
from pdfmill.scheduler.background_calls import Errands
from pdfmill.scheduler.document_run import Active
from pdfmill.scheduler.engine_slots import Lanes
from pdfmill.scheduler.outcome import Converted, Failed, Sink
from pdfmill.scheduler.planner import is_suspect
from pdfmill.scheduler.prepare import ChangedError, Prepared, Preparer
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.pauses import Pauses

_MOST_DOCUMENTS = 200
"""Reached only when documents wait on a slow or absent hard engine, each with its private copy."""
_PREPARERS = 2
_RETRY = 3


class Window:
    def __init__(
        self,
        settings: Settings,
        queue: Queue,
        lanes: Lanes,
        pauses: Pauses,
        preparer: Preparer,
        errands: Errands,
        sink: Sink,
    ) -> None:
        self.documents: tuple[Active, ...] = ()
        """In the order of their turn. Replaced, never changed, so any thread may read it."""
        self._settings = settings
        self._queue = queue
        self._lanes = lanes
        self._pauses = pauses
        self._preparer = preparer
        self._errands = errands
        self._sink = sink
        self._preparing = 0

    def review(self) -> None:
        """Let go of what was withdrawn, plan what needs it, and hand on what is final."""
        if not self.documents:
            return
        priorities = self._queue.documents.converting()
        unfinished: set[str] = set()
        begun = {a.prepared.sha256: a for a in self.documents if a.prepared and a.running}
        for active in self.documents:
            if active.document.seq not in priorities:
                self._release(active)
                continue
            if priorities[active.document.seq] != active.document.priority:
                active.document = self._queue.documents.get(active.document.id) or active.document
                self._keep(*self.documents)
            if not active.prepared:
                continue
            # A second copy of the same content waits for the first, and then finds it cached.
            sha256 = active.prepared.sha256
            if sha256 in unfinished or begun.get(sha256, active) is not active:
                active.stand_by()
            else:
                self._advance(active)
            if not active.cancel.is_set():
                unfinished.add(sha256)

    def admit(self, now: float) -> None:
        """Take documents while the engine could run dry, and any that outranks one in hand."""
        while self._sink.has_room() and (
            queued := self._queue.documents.in_state("queued", limit=1)
        ):
            if not self._wants(queued[0]):
                break
            if document := self._queue.documents.take(queued[0]):
                self._keep(*self.documents, Active(document, self._lanes, self._queue, now))
        for active in self.documents:
            due = active.prepare_at is not None and active.prepare_at <= now
            if due and self._preparing < _PREPARERS:
                self._preparing += 1
                active.prepare_at = None
                prepare = partial(self._preparer.prepare, active.document, active.cancel)
                self._errands.send(prepare, partial(self._prepared, active))

    def expects_more(self) -> bool:
        """Whether more chunks are on their way."""
        if any(active.is_coming for active in self.documents):
            return True
        queued = self._queue.documents.in_state("queued", limit=1)
        return bool(queued) and self._sink.has_room() and self._wants(queued[0])

    def close(self) -> None:
        for active in self.documents:
            active.release()

    def _wants(self, document: Document) -> bool:
        ahead = [active for active in self.documents if active.document.rank < document.rank]
        if len(ahead) >= _MOST_DOCUMENTS:
            return False
        lane = self._lanes[self._lanes.route.first.engine]
        enough = 2 * max(1, lane.engine.slots)
        in_store = 0
        for active in ahead:
            if active.prepared and not active.stale:
                ours = (
                    c for c in active.waiting if c.step.engine == lane.name and not is_suspect(c)
                )
                in_store += len(list(islice(ours, enough)))
            elif active.is_coming:
                in_store += 1
        return in_store < enough

    def _prepared(self, active: Active, result: Prepared | Exception, now: float) -> None:
        document = active.document
        match result:
            case Prepared():
                active.prepared = result
                if active.cancel.is_set():
                    active.release()
                elif known := self._queue.documents.describe(
                    document, result.sha256, result.info.pages
                ):
                    self._queue.pages.touch(result.sha256)
                    self._resume(active)
                    active.document = known
            case _ if active.cancel.is_set() or isinstance(result, CancelledError):
                pass
            case ChangedError():
                self._withdraw(active)
            case UnavailableError() | ConfigError():
                self._pauses.begin(
                    "input" if isinstance(result, ShareError) else "state", result, active
                )
                active.prepare_at, active.held_up = now + _RETRY, True
            case DocumentError():
                self._hand_on(active, result)
            case _:
                log.error("INTERNAL_ERROR", part="prepare", doc=document.name, exc_info=result)
                self._hand_on(active, DocumentError("internal_error", type(result).__name__))
        self._preparing -= 1

    def _advance(self, active: Active) -> None:
        if active.stale:
            active.plan()
            if outcome := active.outcome(self._settings.allow_partial):
                self._hand_on(active, outcome)
                return
        if active.pages_done != active.pages_recorded:
            self._queue.documents.advance(active.document, active.pages_done)
            active.pages_recorded = active.pages_done

    def _withdraw(self, active: Active) -> None:
        document = active.document
        if document.redo:
            self._hand_on(active, DocumentError("unreadable", "it has left the completed folder"))
            return
        if self._queue.documents.withdraw(document.seq, "converting"):
            log.info("DOC_WITHDRAWN", doc=document.name, reason="it changed or left")
        self._release(active)

    def _hand_on(self, active: Active, outcome: Converted | DocumentError) -> None:
        self._release(active)
        self._sink.deliver(
            Failed(active.document, outcome) if isinstance(outcome, DocumentError) else outcome
        )

    def _release(self, active: Active) -> None:
        active.release()
        self._resume(active)
        self._keep(*(each for each in self.documents if each is not active))

    def _resume(self, active: Active) -> None:
        self._pauses.end("state", active)
        self._pauses.end("input", active)

    def _keep(self, *documents: Active) -> None:
        self.documents = tuple(sorted(documents, key=lambda active: active.document.rank))
