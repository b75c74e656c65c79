"""A table whose sections are framed one by one, under a single head."""

from itertools import pairwise

from pdfmill.converter.layout.alignment import is_amount, mostly
from pdfmill.converter.layout.drawing import NEAR
from pdfmill.converter.layout.region import Evidence
from pdfmill.converter.layout.tables.lattice import Lattice
from pdfmill.converter.page.spans import Row, bounds, rows_of
from pdfmill.model.facts import Rule

_WIDEST_GAP = 4
"""Ems of white space between two sections."""
_FEWEST_EDGES = 5
"""Two grids with fewer may have the same columns by chance."""


def with_sections_joined(grids: list[Lattice], page: Evidence) -> list[Lattice]:
    """Join each grid that has no head to the one above it, if that has the same columns."""
    whole: list[Lattice] = []
    for grid in grids:
        if (
            whole
            and _has_same_columns(whole[-1], grid)
            and (both := _joined(whole[-1], grid, page))
        ):
            whole[-1] = both
        else:
            whole.append(grid)
    return whole


def _has_same_columns(above: Lattice, below: Lattice) -> bool:
    """A head may leave out the column of the rows' labels."""
    is_alike = len(above.xs) >= _FEWEST_EDGES and len(below.xs) - len(above.xs) in (0, 1)
    return is_alike and above.xs == below.xs[-len(above.xs) :] and above.ys[-1] < below.ys[0]


def _joined(above: Lattice, below: Lattice, page: Evidence) -> Lattice | None:
    left, top, right, _ = below.box
    first = page.places.within((below.xs[1], top, right, below.ys[1]))
    if not _are_amounts(first):
        return None
    gap = left, above.ys[-1], right, top
    between = page.places.meeting(gap)
    rows = rows_of(page.places.within(gap))
    if not all(_is_title(row, below) or _are_amounts(row[1:]) for row in rows):
        return None
    if any(span in page.flow for span in between) or not _is_close(rows, above, below, page.em):
        return None
    ys = [above.ys[-1], *((a[0].middle + b[0].middle) / 2 for a, b in pairwise(rows)), top]
    horizontal = [Rule(y, left, right) for y in ys]
    vertical = [Rule(x, above.ys[0], top) for x in (left, right)]
    for row, band in zip(rows, pairwise(ys), strict=False):
        vertical += [Rule(x, *band) for x in below.xs[1:-1] if len(row) > 1]
    horizontal += above.horizontal + below.horizontal
    return Lattice(sorted(horizontal), above.vertical + vertical + below.vertical)


def _are_amounts(row: Row) -> bool:
    """A row of years is a head."""
    is_head = all(len(text := span.text.strip()) == 4 and text.isdecimal() for span in row)
    return mostly(map(is_amount, row)) and not is_head


def _is_title(row: Row, grid: Lattice) -> bool:
    return len(row) == 1 and row[0].left < grid.xs[0] + row[0].size + NEAR


def _is_close(rows: list[Row], above: Lattice, below: Lattice, em: float) -> bool:
    boxes = [above.box, *map(bounds, rows), below.box]
    return all(b[1] - a[3] < _WIDEST_GAP * em for a, b in pairwise(boxes))
