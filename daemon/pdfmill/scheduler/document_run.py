"""A document from when it leaves the queue until its last page is final."""

import threading
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain

from pdfmill.errors import DocumentError
from pdfmill.model import Chunk, Step, name_pages
from pdfmill.scheduler.attempt import judge
from pdfmill.scheduler.engine_slots import Lanes
from pdfmill.scheduler.outcome import Converted
from pdfmill.scheduler.planner import Verdict, after_crashes, free_numbers, plan
from pdfmill.scheduler.prepare import Prepared
from pdfmill.store import Queue
from pdfmill.store.document import Document


@dataclass(eq=False)
class Active:
    """Only the dispatcher's thread touches this, but for `cancel`."""

    document: Document
    lanes: Lanes
    queue: Queue
    taken_at: float
    cancel: threading.Event = field(default_factory=threading.Event)
    prepare_at: float | None = 0.0
    """When to prepare it; None once that is under way."""
    held_up: bool = False
    prepared: Prepared | None = None
    stale: bool = True
    """Whether it has to be planned again."""
    waiting: deque[Chunk] = field(default_factory=deque)
    running: dict[int, Chunk] = field(default_factory=dict)
    lost: list[Chunk] = field(default_factory=list)
    pages_done: int = 0
    pages_recorded: int = 0
    last_number: int = 0
    _keys: dict[Step, str | None] = field(default_factory=dict)
    _verdicts: dict[Step, dict[int, Verdict]] = field(default_factory=dict)

    @property
    def is_coming(self) -> bool:
        """Being prepared, and not held up by a full disk."""
        return not self.prepared and not self.held_up

    def plan(self) -> None:
        assert self.prepared
        route, count = self.lanes.route, self.prepared.info.pages
        self._load_verdicts()
        begun = {chunk.number: chunk for chunk in self._begun()} | self.running
        sizes = {step: self.chunk_pages(step) for step in route.steps}
        chunks = plan(route, count, self._verdicts, begun.values(), sizes)
        self.lost = [chunk for chunk in chunks if chunk.code]
        self.waiting = deque(c for c in chunks if not c.code and c.number not in self.running)
        self.pages_done = self._count_final(range(1, count + 1))
        self.last_number = max([self.last_number, *(chunk.number for chunk in chunks)])
        self.stale = False

    def stand_by(self) -> None:
        """Start nothing more, and read the stored pages anew when next planned."""
        self.waiting.clear()
        self._keys.clear()
        self.stale = True

    def chunk_pages(self, step: Step) -> int:
        assert self.prepared
        most = self.lanes.chunk_pages(step) or self.prepared.info.pages
        return self.lanes[step.engine].gate.chunk_pages(most)

    def succeeded(self, chunk: Chunk, verdicts: dict[int, Verdict]) -> None:
        del self.running[chunk.number]
        if chunk.fingerprint != self._keys.get(chunk.step):  # An upgrade, or it stands by.
            self.stale = True
            return
        self._verdicts[chunk.step].update(verdicts)
        self.pages_done += self._count_final(chunk.pages)
        # Planning costs a pass over all pages, so it waits for the last chunk of each step.
        self.stale |= all(c.step != chunk.step for c in chain(self.running.values(), self.waiting))

    def replace(self, chunk: Chunk, successors: list[Chunk]) -> None:
        """An attempt has ended without pages, and these take its chunk's place."""
        self.queue.chunks.save(self.document.seq, *successors)
        del self.running[chunk.number]
        self.waiting.extend(successors)
        self.stale = True

    def spare_number(self) -> int:
        taken = [*self.waiting, *self.running.values(), *self.lost]
        return next(free_numbers(self._verdicts, taken))

    def outcome(self, allow_partial: bool) -> Converted | DocumentError | None:
        """None while there is more to do. A repair that fails leaves the first reading in place."""
        assert self.prepared
        route, info = self.lanes.route, self.prepared.info
        lost = {
            page: chunk for chunk in self.lost if chunk.step != route.repair for page in chunk.pages
        }
        if lost and (not allow_partial or len(lost) == info.pages):
            return _error_of(lost[min(lost)])
        if self.waiting or self.running:
            return None
        trails = {p: route.trail(p, self._verdicts) for p in range(1, info.pages + 1)}
        return Converted(
            document=self.document,
            info=info,
            engine=self.lanes.describe(),
            chunks=len({verdict.chunk for verdict in self._verdicts[route.first].values()}),
            trails={page: trail for page, trail in trails.items() if page not in lost},
            keys={step: key for step, key in self._keys.items() if key},
            lost={page: _error_of(chunk) for page, chunk in lost.items()},
        )

    def release(self) -> None:
        self.cancel.set()
        if self.prepared:
            self.prepared.copy.unlink(missing_ok=True)

    def _begun(self) -> list[Chunk]:
        """The chunks that have a past. The others are planned anew each time."""
        stored = self.queue.chunks.of(self.document.seq)
        backoffs = {chunk.number: chunk for chunk in self.waiting if chunk.not_before}
        begun = [backoffs.get(chunk.number, chunk) for chunk in stored]
        for chunk in list(begun):
            if chunk.number in self.running:
                continue
            successors = after_crashes(chunk, next(free_numbers(self._verdicts, begun)))
            if successors != [chunk]:
                self.queue.chunks.save(self.document.seq, *successors)
                begun.remove(chunk)
                begun += successors
        return begun

    def _load_verdicts(self) -> None:
        assert self.prepared
        for step in self.lanes.route.steps:
            key = self.lanes.key(step)
            if step not in self._keys or self._keys[step] != key:
                stored = self.queue.pages.load(self.prepared.sha256, key) if key else ()
                self._verdicts[step] = {
                    page.number: judge(page, chunk, self.lanes) for page, chunk in stored
                }
                self._keys[step] = key

    def _count_final(self, pages: Iterable[int]) -> int:
        return sum(self.lanes.route.next_step(page, self._verdicts) is None for page in pages)


def _error_of(chunk: Chunk) -> DocumentError:
    assert chunk.code
    where = name_pages(chunk.pages)
    return DocumentError(chunk.code, f"{where} ({chunk.detail})" if chunk.detail else where)
