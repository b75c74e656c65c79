"""Finding the tables that are held together by alignment, with few rules or none."""

from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    BLANK_LINE,
    FLUSH,
    NEW_GAP,
    ROW_GAP,
    gap_between,
    is_next_heading,
)
from pdfmill.converter.layout.propose.panels import panels
from pdfmill.converter.layout.region import LIKELY, Area, Region
from pdfmill.converter.layout.tables.breaks import first_break
from pdfmill.converter.layout.tables.cells import are_formulas, tabulate
from pdfmill.converter.layout.tables.columns import columns_of
from pdfmill.converter.layout.tables.extent import first_row, has_cells, last_row
from pdfmill.converter.layout.tables.touching import parted_by_numbers
from pdfmill.converter.page.spans import (
    Row,
    Span,
    bounds,
)

_LONGEST_RIVER = 3
"""Lines of a paragraph whose wide spaces may stand under one another."""


def propose(area: Area) -> Iterator[Region]:
    return _regions(area, range(len(area.rows)), ROW_GAP)


def _regions(area: Area, among: range, reach: float) -> Iterator[Region]:
    """`reach` is the most white space between two rows, in ems."""
    rows, drawing = area.cells[: among.stop], area.page.drawing
    at = done = among.start
    while at < len(rows):
        if not has_cells(rows, at):
            at += 1
            continue
        end = last_row(rows, at, drawing, reach) + 1
        start, at = first_row(rows, done, at, end, drawing), end
        if end - start < 2 or are_formulas(rows[start:end], drawing):
            continue
        if _are_amid_paragraph(area, start, end):
            continue
        own = parted_by_numbers(rows[start:end])
        columns = columns_of(own)
        if sides := panels(own, columns, drawing):
            start, at = _with_tails(rows, start, end, done, sides)
            yield Region("parts", "panels", LIKELY + 0.02, _spans(area.rows[start:at]), sides)
        elif cut := first_break(own, drawing):
            yield from _regions(area, range(start, start + cut), reach)
            at = start + cut
        elif table := tabulate(own, drawing, columns):
            yield Region.of_table("aligned", LIKELY, _spans(area.rows[start:end]), table)
        elif reach > NEW_GAP and any(gap_between(*pair) > NEW_GAP for pair in pairwise(own)):
            yield from _regions(area, range(start, end), NEW_GAP)
        else:
            continue
        done = at


def _are_amid_paragraph(area: Area, start: int, end: int) -> bool:
    """Tell whether these are only lines of a paragraph, whose wide spaces happen to line up."""
    if not start or end - start > _LONGEST_RIVER:
        return False
    above, *rows = area.rows[start - 1 : end]
    return (
        above[-1] in area.page.flow
        and len(above) == 1
        and all(
            row[0].text[:1].islower()
            and abs(row[-1].right - above[0].right) < FLUSH * row[-1].size
            and row[0] in area.page.body_text
            for row in rows
        )
    )


def _spans(rows: list[Row]) -> list[Span]:
    return [span for row in rows for span in row]


def _with_tails(
    rows: list[Row], start: int, end: int, done: int, sides: list[list[Span]]
) -> tuple[int, int]:
    """Add to each side the lines that it has above and below the others. Gives the new extent."""
    boxes = [bounds(side) for side in sides]

    def take(row: Row, gap: float) -> bool:
        left, _, right, _ = bounds(row)
        met = [
            side for side, box in zip(sides, boxes, strict=True) if left < box[2] and box[0] < right
        ]
        if gap > BLANK_LINE or len(met) != 1 or row[0].block:
            return False
        met[0] += row
        return True

    while start > done and take(rows[start - 1], gap_between(rows[start - 1], rows[start])):
        start -= 1
    while (
        end < len(rows)
        and not is_next_heading(rows[end], rows[end - 1])
        and take(rows[end], gap_between(rows[end - 1], rows[end]))
    ):
        end += 1
    return start, end
