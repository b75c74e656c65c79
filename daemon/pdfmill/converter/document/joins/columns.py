"""Keeping the later pages of a table under its heads, where they have no header of their own.

A page is laid out alone, so it knows nothing of a column that is empty on it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from pdfmill.converter.document.joins.tables import is_cut, numbers_in
from pdfmill.model import Block, Page
from pdfmill.model.runs import (
    EMPTY_CELL,
)

_FLUSH = 1.5
"""Points by which the edges of one column may differ from page to page."""

_Column = tuple[float, float]


class _Place(NamedTuple):
    """Where a column of the later page stands among those of the table."""

    under: range
    flush: list[int]
    """Those of them with which it shares an edge or its centre."""


def with_columns_matched(pages: Sequence[Page]) -> tuple[list[Page], list[int]]:
    """The pages with their tables' empty columns put back, and those on which that failed."""
    pages, doubtful = list(pages), []
    table = None  # The piece that has the header, if the page ends in its table.
    for at, page in enumerate(pages):
        before, goes_on = pages[at - 1], False
        if table and page.blocks and _has_no_header(piece := page.blocks[0]):
            places = _places(piece.columns, table.columns) if is_cut(before, page) else []
            goes_on = 2 * _count_flush(places) > len(places)
            if goes_on and (whole := _spread(piece, places, table)):
                pages[at] = replace(page, blocks=(whole, *page.blocks[1:]))
            elif goes_on and len(places) > 2:  # Two may be labels and sums, set to the margins.
                doubtful.append(page.number)
        if not (goes_on and len(page.blocks) == 1):
            table = next((b for b in page.blocks[-1:] if b.columns and b.header_rows), None)
    return pages, doubtful


def _has_no_header(block: Block) -> bool:
    return bool(block.columns) and (not block.header_rows or bool(numbers_in(block.grid()[0])))


def _places(own: Sequence[_Column], columns: Sequence[_Column]) -> list[_Place]:
    """Facing pages may have different margins, so the table is tried flush with either side too."""
    shifts = 0, columns[0][0] - own[0][0], columns[-1][1] - own[-1][1]
    tries = ([_place(left + x, right + x, columns) for left, right in own] for x in shifts)
    return max(tries, key=_count_flush)


def _place(left: float, right: float, columns: Sequence[_Column]) -> _Place:
    first = bisect_right(columns, left, key=itemgetter(1))
    under = range(first, bisect_left(columns, right, first, key=itemgetter(0)))
    offsets = {c: (columns[c][0] - left, columns[c][1] - right) for c in under}
    flush = [c for c, (a, b) in offsets.items() if min(abs(a), abs(b), abs(a + b) / 2) < _FLUSH]
    return _Place(under, flush)


def _count_flush(places: Sequence[_Place]) -> int:
    return sum(bool(place.flush) for place in places)


def _spread(piece: Block, places: Sequence[_Place], table: Block) -> Block | None:
    """None if two of its columns stand under one head, or one may hold the cells of two."""
    homes = {
        (place.flush or place.under)[0]: own for own, place in enumerate(places) if place.under
    }
    if len(homes) < len(places) or any(c not in homes for place in places for c in place.under):
        return None
    rows = tuple(
        tuple(row[homes[c]] if c in homes else EMPTY_CELL for c in range(len(table.columns)))
        for row in piece.grid()
    )
    return replace(piece, rows=rows, columns=table.columns)
