"""A few small lines in a ruled corner beside a form's title, such as `For office use only`."""

from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.layout.alignment import WRAP_GAP, in_line
from pdfmill.converter.layout.region import SURE, Area, Region
from pdfmill.converter.page.spans import Row, Span, slabs

_TOP_ROWS = 8
_TITLE = 2.5
"""Times the size of the small lines, at least."""


def propose(area: Area) -> Iterator[Region]:
    rows, walls = area.rows[:_TOP_ROWS], area.page.drawing.verticals
    for title, line in (pair for row in rows for pair in pairwise(row)):
        if title.size < _TITLE * line.size or len(stack := _stack(line, rows)) < 2:
            continue
        if any(title.right < x < line.left and top < line.middle < end for x, top, end in walls):
            yield Region.of_parts("corner", SURE, [stack])


def _stack(line: Span, rows: list[Row]) -> list[Span]:
    alike = (s for row in rows for s in row if s.size == line.size and in_line(s, line))
    return next(own for own in slabs(alike, WRAP_GAP * line.size) if line in own)
