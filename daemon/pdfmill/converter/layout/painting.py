"""What the order of painting says of things that stand side by side.

Columns of prose are painted one after the other, and a table or a grid of cards row by row.
"""

from collections.abc import Container, Iterator
from itertools import pairwise
from operator import attrgetter

from pdfmill.converter.layout.alignment import LARGER, ROW_GAP, in_line, mostly
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.page.spans import Span, bounds
from pdfmill.model import Box

_TALLEST_CELL = 20
"""Lines. More are a column of the page."""

_ORDER = attrgetter("order", "left")

_Cell = list[Span]


def painted_tables(spans: list[Span], carried_on: Container[Span], drawing: Drawing) -> list[Box]:
    """Where rows of cells follow closely on one another, each with a fresh start in every cell."""
    painted = sorted(spans, key=_ORDER)
    if painted[0].order == painted[-1].order:
        return []
    tables: list[list[list[_Cell]]] = []
    for row in _rows(painted):
        if not tables or not _follows(tables[-1][-1], row, drawing):
            tables.append([])
        tables[-1].append(row)
    boxes = []
    for rows in (rows for rows in tables if len(rows) > 1):
        left, top, right, bottom = box = bounds(s for row in rows for cell in row for s in cell)
        head = rows[0][1][0]
        is_marked = head.bold or drawing.across((left, top - head.size, right, bottom + head.size))
        is_fresh = mostly(not any(cell[0] in carried_on for cell in row) for row in rows)
        if is_fresh and mostly(map(_is_level, rows)) and (is_marked or len(rows) > 2):
            boxes.append(box)
    return boxes


def _rows(painted: list[Span]) -> Iterator[list[_Cell]]:
    """Each run of cells that were painted from left to right, each cell from top to bottom."""
    row = [painted[:1]]
    for last, span in pairwise(painted):
        # Beside a cell of several lines, the next may begin lower than the last ended.
        if span.left > last.right and span.top < last.bottom + span.size * ROW_GAP * _is_tall(row):
            if len(row) == 1:
                row = [_beside(row[0], span)]
            row.append([span])
        elif span.top > last.top and (len(row) == 1 or span.left > row[-2][0].right):
            row[-1].append(span)
        else:
            if len(row) > 1:
                yield row
            row = [[span]]
    if len(row) > 1:
        yield row


def _is_level(row: list[_Cell]) -> bool:
    """Whether its first two cells begin at one height, or are centred on one."""
    (_, top, _, bottom), (_, high, _, low) = bounds(row[0]), bounds(row[1])
    return min(abs(top - high), abs(top + bottom - high - low) / 2) < row[0][0].size / 2


def painted_apart(one: list[Span], other: list[Span]) -> bool:
    """Whether either was painted whole before the other was begun."""
    orders = [[span.order for span in side] for side in (one, other)]
    return min(map(max, orders)) < max(map(min, orders))


def overfull(spans: list[Span], x: float, em: float) -> set[Span]:
    """The lines that reach over the gutter, though they were painted amid the left column's."""
    beyond = [s for s in spans if 0 <= s.left - x < em]
    if not beyond:
        return set()
    begun = min(s.order for s in beyond)
    top, bottom = min(s.top for s in beyond), max(s.bottom for s in beyond)
    found, last = set(), None
    for span in sorted([s for s in spans if s.order < begun], key=_ORDER):
        if span.left < x < span.right:
            if not (
                last and top < span.top < bottom and 0 < span.top - last.top < 2 * ROW_GAP * em
            ):
                last = None
                continue
            found.add(span)
        last = span
    return found


def _is_tall(row: list[_Cell]) -> bool:
    return len(row) > 1 and any(len(cell) > 1 for cell in row)


def _beside(lines: _Cell, span: Span) -> _Cell:
    """The first cell of a row, without the text that was painted before it."""
    first = len(lines) - 1
    while first and (above := lines[first - 1]).right < span.left:
        if lines[first].top - above.bottom > above.size:
            break
        first -= 1
    return lines[first:]


def _follows(above: list[_Cell], row: list[_Cell], drawing: Drawing) -> bool:
    cells = [*above, *row]
    sizes = [cell[end].size for cell in cells for end in (0, -1)]
    if max(map(len, cells)) > _TALLEST_CELL or max(sizes) > LARGER * min(sizes):
        return False
    top, bottom = max([cell[-1].bottom for cell in above]), min([cell[0].top for cell in row])
    rules = drawing.across((row[0][0].right, top, row[1][0].left, bottom))
    return abs(bottom - top) < ROW_GAP * sizes[0] * (1 + (len(rules) > 1)) and any(
        in_line(a[0], b[0]) or a[0].bold for a in above[1:] for b in row[1:]
    )
