"""Cutting at white space what is neither columns of prose nor a table: cards, addresses, labels."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from pdfmill.converter.page.spans import Span, bounds, rows_of, slabs, usual_size

WIDE = 6.0
"""Ems. A narrower phrase may be a number or a label, and says nothing of columns."""
_GUTTER = 1.2
"""Ems between two things that stand side by side, at least."""
_BAND_GAP = 0.7
"""Ems between two things of which one stands above the other, at least."""
_CELLS = 4
"""Phrases to a row, from which on they are best left as rows."""


def pieces(spans: list[Span]) -> Iterator[list[Span]]:
    wide = [s for s in spans if s.right - s.left > WIDE * s.size]
    if not _may_stand_apart(wide):
        yield spans
        return
    em = usual_size(spans)
    parts = _side_by_side(spans, em) if len(spans) < _CELLS * len(rows_of(spans)) else []
    if not parts:
        bands = slabs(spans, _BAND_GAP * em)
        gaps = [bounds(below)[1] - bounds(above)[3] for above, below in pairwise(bands)]
        parts = slabs(spans, max(_BAND_GAP * em, max(gaps) - 1)) if gaps else []
    if not parts:
        yield spans
    for part in parts:
        yield from pieces(part)


def beside_tables(spans: list[Span]) -> Iterator[list[Span]]:
    """A finished table that has something at its side is read before it or after it, whole."""
    for table in [span for span in spans if span.block]:
        beside = [s for s in spans if s.top < table.bottom and table.top < s.bottom]
        x = table.left if any(s.right <= table.left for s in beside) else table.right
        if len({s.centre < x for s in beside}) < 2:
            continue
        walls = [s for s in spans if s.left < x - 1 and x + 1 < s.right]
        top = max((s.middle for s in walls if s.middle < table.middle), default=-inf)
        bottom = min((s.middle for s in walls if s.middle >= table.middle), default=inf)
        free = [s for s in spans if top < s.middle < bottom]
        band = next((b for b in slabs(free, _BAND_GAP * usual_size(spans)) if table in b), [])
        sides = [s for s in band if s.centre < x], [s for s in band if s.centre >= x]
        if all(sides) and set(beside) <= set(band):
            taken = set(band)
            above = [s for s in spans if s not in taken and s.middle < table.middle]
            below = [s for s in spans if s not in taken and s.middle >= table.middle]
            for part in filter(None, (above, *sides, below)):
                yield from beside_tables(part)
            return
    yield spans


def _may_stand_apart(wide: list[Span]) -> bool:
    """Whether two of them end before two others begin. A table counts as two."""
    wide = wide + [span for span in wide if span.block]
    return (
        len(wide) > 3 and sorted([s.right for s in wide])[1] <= sorted([s.left for s in wide])[-2]
    )


def _side_by_side(spans: list[Span], em: float) -> list[list[Span]]:
    ordered = sorted(spans, key=lambda s: s.left)
    edge = ordered[0].right
    for at, span in enumerate(ordered):
        if span.left - edge > (0 if span.block else _GUTTER * em):
            sides = [ordered[:at], ordered[at:]]
            if all(map(_has_body, sides)) and _share_a_line(*sides):
                return sides
        edge = max(edge, span.right)
    return []


def _has_body(side: list[Span]) -> bool:
    return sum((s.width > WIDE * s.size) + bool(s.block) for s in side) > 1


def _share_a_line(left: list[Span], right: list[Span]) -> bool:
    return len(slabs(left + right, 0)) < len(slabs(left, 0)) + len(slabs(right, 0))
