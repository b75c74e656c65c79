"""Which chunks a document needs next: splitting, routing, repair, retries and halving. Pure."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import count, groupby
from typing import NamedTuple

from pdfmill.errors import AttemptError
from pdfmill.model import Chunk, Step
from pdfmill.system.backoff import backoff

SUSPECT_AFTER = 3
"""Crashes in a row before a chunk goes last and runs alone."""
GUILTY_AFTER = 6
"""Crashes before a single page, run alone each time after a good sample, is given up."""
_LONGEST_BACKOFF = 30


class Verdict(NamedTuple):
    """All that planning needs to know of a stored page."""

    chunk: int
    hard: bool = False
    scanned: bool = False
    doubtful: bool = False


Verdicts = Mapping[Step, Mapping[int, Verdict]]


@dataclass(frozen=True)
class Route:
    """The steps that a page may go through, in this order."""

    first: Step
    hard: Step | None = None
    scan: Step | None = None
    """For a page that needs OCR, in place of `hard`."""
    repair: Step | None = None

    @cached_property
    def steps(self) -> list[Step]:
        return list(dict.fromkeys(filter(None, (self.first, self.hard, self.scan, self.repair))))

    def steps_of(self, page: int, verdicts: Verdicts) -> tuple[Step, Step | None]:
        """The step that this page's text is to come from, and the one to repair it, if any.

        Each is known only once the one before it has been done.
        """
        step = self.first
        verdict = verdicts[step].get(page)
        if verdict and verdict.scanned and self.scan:
            step = self.scan
        elif verdict and verdict.hard and self.hard:
            step = self.hard
        verdict = verdicts[step].get(page)
        return step, self.repair if verdict and verdict.doubtful else None

    def next_step(self, page: int, verdicts: Verdicts) -> Step | None:
        """None once the page is final."""
        steps = filter(None, self.steps_of(page, verdicts))
        return next((step for step in steps if page not in verdicts[step]), None)


def plan(
    route: Route,
    page_count: int,
    verdicts: Verdicts,
    begun: Collection[Chunk],
    sizes: Mapping[Step, int],
    starts: Collection[int] = (),
) -> list[Chunk]:
    """Every chunk that is outstanding: those `begun` that still apply, and new ones for the rest.

    Later steps wait until the first has covered the document, so that their batches are full.
    No chunk runs on into a page of `starts`, with which another member of the document begins.
    """
    wanted: dict[Step, dict[int, None]] = {step: {} for step in route.steps}
    for page in range(1, page_count + 1):
        if step := route.next_step(page, verdicts):
            wanted[step][page] = None

    kept = [c for c in begun if all(page in wanted.get(c.step, ()) for page in c.pages)]
    for chunk in kept:
        for page in chunk.pages:
            wanted[chunk.step].pop(page, None)
    first_is_open = wanted[route.first] or any(c.step == route.first and not c.code for c in kept)

    numbers = free_numbers(verdicts, kept)
    fresh = [
        Chunk(step, pages, next(numbers))
        for step in ([route.first] if first_is_open else route.steps)
        for _, member in groupby(wanted[step], partial(bisect_right, sorted(starts)))
        for pages in _batches(list(member), sizes[step])
    ]
    return sorted(kept + fresh, key=lambda chunk: chunk.pages)


def free_numbers(verdicts: Verdicts, chunks: Collection[Chunk]) -> Iterator[int]:
    """The lowest first, so that a chunk planned again after a restart gets its old number."""
    used = {verdict.chunk for pages in verdicts.values() for verdict in pages.values()}
    used.update(chunk.number for chunk in chunks)
    return (number for number in count(1) if number not in used)


def after_failure(
    chunk: Chunk, error: AttemptError, retries: int, now: float, spare_number: int
) -> list[Chunk]:
    """Retry a chunk that timed out or failed. Past `retries`, halve it, or give a page up."""
    chunk = replace(chunk, attempts=chunk.attempts + 1, token=None)
    if chunk.attempts <= retries:
        return [replace(chunk, not_before=now + backoff(chunk.attempts, longest=_LONGEST_BACKOFF))]
    if len(chunk.pages) == 1:
        return [replace(chunk, code=error.code, detail=error.detail)]
    # The fault has shown itself to be lasting, so a half gets one try and a last page two.
    return [
        replace(half, attempts=max(0, retries - (len(half.pages) == 1)))
        for half in _halves(chunk, spare_number)
    ]


def after_crashes(chunk: Chunk, spare_number: int) -> list[Chunk]:
    """The same, for a chunk whose count of crashes has just risen."""
    if chunk.crashes <= SUSPECT_AFTER or chunk.code:
        return [chunk]
    if len(chunk.pages) > 1:
        return [replace(h, crashes=SUSPECT_AFTER) for h in _halves(chunk, spare_number)]
    return [replace(chunk, code="crashed_service") if chunk.crashes >= GUILTY_AFTER else chunk]


def is_suspect(chunk: Chunk) -> bool:
    return chunk.crashes >= SUSPECT_AFTER


def _halves(chunk: Chunk, spare_number: int) -> tuple[Chunk, Chunk]:
    middle = (len(chunk.pages) + 1) // 2
    return (
        replace(chunk, pages=chunk.pages[:middle], token=None),
        replace(chunk, pages=chunk.pages[middle:], token=None, number=spare_number),
    )


def _batches(pages: Sequence[int], size: int) -> list[tuple[int, ...]]:
    return [tuple(pages[at : at + size]) for at in range(0, len(pages), size)]
