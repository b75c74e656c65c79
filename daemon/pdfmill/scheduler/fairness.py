"""Which chunk gets an engine's free slot.

Documents go in order of arrival. The exceptions keep one document from holding up the rest:

- A slow document keeps half of the slots. The others go to whichever has had the least time.
- A chunk that timed out is retried behind all other work, and leaves a slot free for arrivals.
- A chunk that is suspected of crashing the engine goes last, and runs alone.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pdfmill.model import Chunk
from pdfmill.scheduler.attempt import Attempt
from pdfmill.scheduler.document_run import DocumentRun
from pdfmill.scheduler.engine_slots import EngineSlots
from pdfmill.scheduler.planner import is_suspect

Choice = tuple[DocumentRun, Chunk]


@dataclass(frozen=True)
class FreeSlot:
    """One decision of the dispatcher, with all that it rests on."""

    slots: EngineSlots
    busy: Sequence[Attempt]
    """What runs in the engine's other slots."""
    runs: Sequence[DocumentRun]
    expects_more: Callable[[], bool]
    """Whether new documents are about to bring this engine more chunks."""
    now: float

    def choose(self) -> Choice | None:
        """None leaves the slot empty for now."""
        if any(is_suspect(attempt.chunk) for attempt in self.busy):
            return None
        if first := next(self._candidates(self._is_ordinary), None):
            return self._least_served(first[0]) if self._has_had_its_share(first[0]) else first
        return self._retry_after_timeout() or self._suspect()

    def _has_had_its_share(self, run: DocumentRun) -> bool:
        if not run.is_slow:
            return False
        if self.slots.slots == 1:  # One slot is shared by time instead.
            return self.now < run.yields_until
        held = sum(attempt.document.id == run.document.id for attempt in self.busy)
        return held >= self.slots.slots // 2

    def _least_served(self, first: DocumentRun) -> Choice | None:
        peers = (
            choice
            for choice in self._candidates(self._is_ordinary)
            if choice[0].document.priority == first.document.priority
        )
        run, chunk = min(peers, key=lambda choice: choice[0].slot_secs if choice[0].is_slow else 0)
        return None if run.is_slow and self.expects_more() else (run, chunk)

    def _retry_after_timeout(self) -> Choice | None:
        if sum(attempt.follows_timeout for attempt in self.busy) >= max(1, self.slots.slots - 1):
            return None
        retry = next(self._candidates(lambda _, chunk: not is_suspect(chunk)), None)
        return retry if retry and not self.expects_more() else None

    def _suspect(self) -> Choice | None:
        suspect = next(self._candidates(lambda _, chunk: is_suspect(chunk)), None)
        return suspect if suspect and not self.busy and not self.expects_more() else None

    def _is_ordinary(self, run: DocumentRun, chunk: Chunk) -> bool:
        return not is_suspect(chunk) and not run.is_deferred(chunk, self.now)

    def _candidates(self, fits: Callable[[DocumentRun, Chunk], bool]) -> Iterator[Choice]:
        """Each document's first chunk that fits and is due, in the documents' order."""
        for run in self.runs:
            if run.is_awaited(self.now):
                return
            for chunk in run.waiting:
                is_due = chunk.step.engine == self.slots.name and chunk.not_before <= self.now
                if is_due and run.engines[self.slots.name].ready and fits(run, chunk):
                    yield run, chunk
                    break
