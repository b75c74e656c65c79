"""Finding the tables that are held together by alignment, with few rules or none."""

from itertools import pairwise
from math import inf

from pdfmill.converter.layout.alignment import (
    NEW_GAP,
    ROW_GAP,
    WRAP_GAP,
    abreast,
    gap_between,
    mostly,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.cells import are_formulas, tabulate
from pdfmill.converter.layout.tables.columns import columns_of
from pdfmill.converter.layout.tables.extent import first_row, has_cells, last_row
from pdfmill.converter.layout.tables.panels import panels
from pdfmill.converter.layout.tables.touching import parted_by_figures, with_cells_parted
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import (
    Row,
    Span,
    bounds,
    has_word,
    is_figure,
    joined,
    placed,
    rows_of,
)
from pdfmill.model import Block


def with_tables(rows: list[Row], drawing: Drawing, reach: float = ROW_GAP) -> list[list[Span]]:
    """The rows' phrases, with those that form a table replaced by it.

    They come in several parts if things stand side by side, which are read one after the other.
    `reach` is the most white space between two rows, in ems.
    """
    rows = with_cells_parted(rows)
    parts: list[list[Span]] = [[]]
    at = done = 0
    while at < len(rows):
        if not has_cells(rows, at):
            at += 1
            continue
        end = last_row(rows, at, drawing, reach) + 1
        start = first_row(rows, done, at, end, drawing)
        at = end
        if end - start < 2 or are_formulas(rows[start:end], drawing):
            continue
        own = parted_by_figures(rows[start:end])
        columns = columns_of(own)
        if sides := panels(own, columns, drawing):
            start, at = _with_tails(rows, start, end, done, sides)
            parts[-1] += _spans(rows[done:start])
            parts += [part for side in sides for part in with_tables(rows_of(side), drawing, inf)]
            parts.append([])
        elif table := tabulate(own, drawing, columns):
            parts[-1] += [*_spans(rows[done:start]), table]
        elif reach > NEW_GAP and any(gap_between(*pair) > NEW_GAP for pair in pairwise(own)):
            first, *rest = with_tables(rows[start:end], drawing, NEW_GAP)
            parts[-1] += [*_spans(rows[done:start]), *first]
            parts += rest
        elif _are_figures(own):
            parts[-1] += [*_spans(rows[done:start]), *map(_unresolved, own)]
        else:
            continue
        done = at
    parts[-1] += _spans(rows[done:])
    return [part for part in parts if part]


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
        if gap > WRAP_GAP or len(met) != 1 or row[0].block:
            return False
        met[0] += row
        return True

    while start > done and take(rows[start - 1], gap_between(rows[start - 1], rows[start])):
        start -= 1
    while end < len(rows) and take(rows[end], gap_between(rows[end - 1], rows[end])):
        end += 1
    return start, end


def _are_figures(rows: list[Row]) -> bool:
    """Whether these are rows of figures, and not the scattered labels of a chart."""
    full = [row for row in rows if sum(map(is_figure, row[1:])) > 1]
    labelled = [row for row in full if any(has_word(span.text) for span in row)]
    return (
        len(labelled) > 2
        and len(full) >= len(rows) / 2
        and mostly(all(abreast(a, b) for a, b in pairwise(row)) for row in full)
    )


def _unresolved(row: Row) -> Span:
    line, box = joined(row), bounds(row)
    span = placed(
        Block("paragraph", *inline([line]), box=box, font_size=line.size, unresolved=True), box
    )
    span.order = line.order
    return span
