"""A document from when it leaves the queue until its last page is final."""

import threading
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from pdfmill.errors import DocumentError
from pdfmill.model import Chunk, Step, name_pages
from pdfmill.scheduler.assembly import StoredPages
from pdfmill.scheduler.attempt import Attempt, judge
from pdfmill.scheduler.engine_slots import Engines
from pdfmill.scheduler.outcome import Converted
from pdfmill.scheduler.planner import Verdict, after_crashes, free_numbers, plan
from pdfmill.scheduler.prepare import Prepared
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.pauses import Cause

SLOW_SECS = 2
"""A document is slow once its chunks have taken this long. It then shares the slots."""
_LONGEST_DEFERRAL = 900
"""How long a retry after a timeout gives way to other work, if that never ends."""
_PREPARE_PATIENCE = 10
"""How long a document that is slow to prepare may hold up those behind it."""


@dataclass(eq=False)
class DocumentRun:
    """A document in hand, and its plan. Only the dispatcher's thread changes it.

    The queue owns the stored pages and each chunk's past, and the dispatcher what is running. The
    plan is worked out from those, and kept only because that takes a pass over all pages.
    """

    document: Document
    engines: Engines
    queue: Queue
    taken_at: float
    cancel: threading.Event = field(default_factory=threading.Event)
    prepare_at: float = 0.0
    """When to prepare it. Infinite once that is under way."""
    paused_by: Cause | None = None
    """What last kept it from being prepared."""
    prepared: Prepared | None = None
    stale: bool = True
    """Whether it has to be planned again."""
    waiting: deque[Chunk] = field(default_factory=deque)
    """The plan: the chunks that are yet to start."""
    last_number: int = 0
    slot_secs: float = 0.0
    yields_until: float = 0.0
    """Until when others may have an only slot: for as long as its own last chunk took."""
    timed_out: dict[int, float] = field(default_factory=dict)
    """When each page was last in a chunk that timed out."""
    _keys: dict[Step, str | None] = field(default_factory=dict)
    _verdicts: dict[Step, dict[int, Verdict]] = field(default_factory=dict)

    @property
    def pages_done(self) -> int:
        return self.document.pages_done

    @property
    def is_coming(self) -> bool:
        """Being prepared, and not held up by a full disk."""
        return not self.prepared and not self.paused_by

    @property
    def is_slow(self) -> bool:
        return self.slot_secs >= SLOW_SECS or bool(self.timed_out)

    def is_awaited(self, now: float) -> bool:
        """Whether later documents still wait for it to be prepared, so as to start in order."""
        return self.is_coming and now < self.taken_at + _PREPARE_PATIENCE

    def is_deferred(self, chunk: Chunk, now: float) -> bool:
        since = self.timed_out.get(chunk.pages[0])
        return since is not None and now < since + _LONGEST_DEFERRAL

    def gives_way_to(self, priority: int) -> bool:
        """Whether a later document of this priority may start beside it."""
        return bool(self.timed_out) or (self.is_slow and self.document.priority == priority)

    def running(self, attempts: Iterable[Attempt]) -> list[Chunk]:
        """Its own chunks among these attempts."""
        return [attempt.chunk for attempt in attempts if attempt.prepared is self.prepared]

    def advance(self, attempts: Sequence[Attempt]) -> Converted | DocumentError | None:
        """Plan it if need be. None while there is more to do."""
        assert self.prepared
        if not self.stale:
            return None
        if self.prepared.cuts is not None:
            return self._batch()
        lost = self._lost_pages(self.plan(attempts))
        if error := _failure(lost, self.prepared.info.pages, self.engines.settings.allow_partial):
            return error
        if not self.waiting and not self.running(attempts):
            # A redo renews a searchable copy that is there, whatever its formats.
            may_copy = "pdf" in self.engines.settings.formats or self.document.redo
            files = self.prepared if may_copy else None
            return Converted(self.document, self._stored_pages(lost), self.engines.settings, files)
        self._record_progress(self._count_final(range(1, self.prepared.pages + 1)))
        self.stale = False
        return None

    def plan(self, attempts: Sequence[Attempt]) -> list[Chunk]:
        """Work out `waiting` anew. Returns the chunks that have been given up."""
        assert self.prepared
        route, count = self.engines.route, self.prepared.pages
        self._load_verdicts()
        running = {chunk.number: chunk for chunk in self.running(attempts)}
        if not running and self._count_final(range(1, count + 1)) == count:
            self.waiting.clear()
            return []
        begun = {chunk.number: chunk for chunk in self._begun(running)} | running
        sizes = {step: self.chunk_pages(step) for step in route.steps}
        chunks = plan(route, count, self._verdicts, begun.values(), sizes, self.prepared.starts)
        self.waiting = deque(c for c in chunks if not c.code and c.number not in running)
        self.last_number = max([self.last_number, *(chunk.number for chunk in chunks)])
        return [chunk for chunk in chunks if chunk.code]

    def stand_by(self) -> None:
        """Start nothing more, and read the stored pages anew when next planned."""
        self.waiting.clear()
        self._keys.clear()
        self.stale = True

    def chunk_pages(self, step: Step) -> int:
        assert self.prepared
        most = self.engines.chunk_pages(step) or self.prepared.pages
        return self.engines[step.engine].gate.chunk_pages(most)

    def begin(self, chunk: Chunk) -> Chunk:
        """The chunk as it is to run. A server's task is picked up only if nothing has changed."""
        self.waiting.remove(chunk)
        key = self._key(chunk.step)
        token = chunk.token if chunk.fingerprint == key else None
        return replace(chunk, fingerprint=key, token=token)

    def charge(self, secs: float, now: float) -> None:
        """One of its attempts has ended, having held a slot for so long."""
        self.slot_secs += secs
        self.yields_until = now + secs

    def succeeded(
        self, chunk: Chunk, verdicts: dict[int, Verdict], others: Sequence[Attempt]
    ) -> None:
        if chunk.fingerprint != self._keys.get(chunk.step):  # An upgrade, or it stands by.
            self.stale = True
            return
        self._verdicts[chunk.step].update(verdicts)
        if any(each.step == chunk.step for each in chain(self.running(others), self.waiting)):
            self._record_progress(self.pages_done + self._count_final(chunk.pages))
        else:  # Only the last chunk of a step can change the plan.
            self.stale = True

    def failed(self, successors: list[Chunk]) -> None:
        """An attempt has ended without pages, and these take its chunk's place."""
        self.queue.chunks.save(self.document.seq, *successors)
        self.waiting.extend(successors)
        self.stale = True

    def spare_number(self, attempts: Sequence[Attempt]) -> int:
        taken = [*self.waiting, *self.running(attempts), *self.queue.chunks.of(self.document.seq)]
        return next(free_numbers(self._verdicts, taken))

    def release(self) -> None:
        self.cancel.set()
        if self.prepared:
            self.prepared.discard()

    def _batch(self) -> Converted:
        """No engine reads a batch: its parts are converted as documents of their own."""
        assert self.prepared
        stored = StoredPages(self.prepared.info, self.engines.describe(), 0, {}, {}, {})
        return Converted(self.document, stored, self.engines.settings, self.prepared)

    def _record_progress(self, pages_done: int) -> None:
        self.document = self.queue.documents.advance(self.document, pages_done)

    def _lost_pages(self, given_up: Iterable[Chunk]) -> dict[int, DocumentError]:
        """A repair that fails loses nothing: the first reading stays."""
        chunks = (chunk for chunk in given_up if chunk.step != self.engines.route.repair)
        errors = ((chunk.pages, _error_of(chunk)) for chunk in chunks)
        return {page: error for pages, error in errors for page in pages}

    def _stored_pages(self, lost: dict[int, DocumentError]) -> StoredPages:
        assert self.prepared
        route = self.engines.route
        pages = (page for page in range(1, self.prepared.pages + 1) if page not in lost)
        return StoredPages(
            info=self.prepared.info,
            engine=self.engines.describe(),
            chunks=len({verdict.chunk for verdict in self._verdicts[route.first].values()}),
            steps={page: route.steps_of(page, self._verdicts) for page in pages},
            keys={step: key for step, key in self._keys.items() if key},
            lost=lost,
        )

    def _begun(self, running: Collection[int]) -> list[Chunk]:
        """The chunks that have a past. The others are planned anew each time."""
        stored = self.queue.chunks.of(self.document.seq)
        backoffs = {chunk.number: chunk for chunk in self.waiting if chunk.not_before}
        begun = [backoffs.get(chunk.number, chunk) for chunk in stored]
        for chunk in list(begun):
            if chunk.number in running:
                continue
            successors = after_crashes(chunk, next(free_numbers(self._verdicts, begun)))
            if successors != [chunk]:
                self.queue.chunks.save(self.document.seq, *successors)
                begun.remove(chunk)
                begun += successors
        return begun

    def _key(self, step: Step) -> str | None:
        assert self.prepared
        key = self.engines.key(step)
        return key and key + self.prepared.variant

    def _load_verdicts(self) -> None:
        assert self.prepared
        keys = {step: self._key(step) for step in self.engines.route.steps}
        if keys == self._keys:
            return
        sha256 = self.prepared.sha256
        cached = self.queue.pages.fingerprints(sha256)
        for step, key in keys.items():
            if step not in self._keys or self._keys[step] != key:
                stored = self.queue.pages.load(sha256, key) if key in cached else ()
                self._verdicts[step] = {
                    page.number: judge(page, chunk, self.engines) for page, chunk in stored
                }
                self._keys[step] = key

    def _count_final(self, pages: Iterable[int]) -> int:
        return sum(self.engines.route.next_step(page, self._verdicts) is None for page in pages)


def _failure(
    lost: dict[int, DocumentError], own_pages: int, allow_partial: bool
) -> DocumentError | None:
    """An attachment's pages, which follow the document's own, never fail it."""
    own = [page for page in lost if page <= own_pages]
    return lost[min(own)] if own and (not allow_partial or len(own) == own_pages) else None


def _error_of(chunk: Chunk) -> DocumentError:
    assert chunk.code
    where = name_pages(chunk.pages)
    return DocumentError(chunk.code, f"{where} ({chunk.detail})" if chunk.detail else where)
