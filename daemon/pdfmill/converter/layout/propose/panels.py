"""Rows that line up as a table's do, but belong to separate things, such as two addresses."""

import re
from itertools import chain, pairwise

from pdfmill.converter.layout.alignment import LARGER, abreast, are_labels, mostly
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.painting import painted_apart
from pdfmill.converter.layout.tables.columns import Column, column_of
from pdfmill.converter.layout.tables.header import are_labelled, are_pairs, stands_out
from pdfmill.converter.layout.tables.table import Grid
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric
from pdfmill.converter.text.scripts import has_word

_HEADLINE = 1.5
"""The size of a headline number against that of its caption, at least."""
_MOST_COLUMNS = 12
"""In all the panels together. Each gutter costs a pass over the cells."""
_LONGEST_BLOCK = 10
"""Lines in an address, or in the labels and values beside it."""


def panels(rows: list[Row], columns: list[Column], drawing: Drawing) -> list[list[Span]]:
    """The parts in reading order, or none if the rows read across."""
    if not 1 < len(columns) <= _MOST_COLUMNS:
        return []
    grid: Grid = [[[] for _ in columns] for _ in rows]
    for cells, row in zip(grid, rows, strict=True):
        for span in row:
            cells[column_of(span, columns)].append(span)
    if headlines := _headline_numbers(rows, grid):
        return headlines
    gutters = {c: columns[c][0] - columns[c - 1][1] for c in range(1, len(columns))}
    ends = [bounds(chain(*column))[2] for column in zip(*grid, strict=True)]
    for c in sorted(gutters, key=gutters.__getitem__, reverse=True):
        if max(ends[:c]) > columns[c][0]:
            continue
        if mostly(is_numeric(row[c][0]) for row in grid if row[c]):
            continue  # Numbers belong to what stands at their left.
        left, right = [row[:c] for row in grid], [row[c:] for row in grid]
        sides = [_spans(left), _spans(right)]
        if not all(sides) or (len(columns) == 2 and are_labels(*sides)):
            continue
        is_widest = all(gutters[c] > gap for other, gap in gutters.items() if other != c)
        if (
            _are_lists(left, right)
            or _are_sections(left, right, drawing)
            or (painted_apart(*sides) and _share_no_rows(grid, c, drawing))
            or _are_blocks(grid, c, is_widest, drawing)
        ):
            return sides
    return []


def _spans(grid: Grid) -> list[Span]:
    return [span for row in grid for cell in row for span in cell]


def _headline_numbers(rows: list[Row], grid: Grid) -> list[list[Span]]:
    """Find large numbers in a row, each with its caption above or below."""
    sizes = [[span.size for span in row] for row in rows]
    least = max(_HEADLINE * min(map(max, sizes)), max(map(min, sizes)) / LARGER)
    large = [at for at, own in enumerate(sizes) if len(own) > 1 and min(own) >= least]
    if not large or large[0] > 1 or not all(grid[large[0]]):
        return []
    if not mostly(any(map(str.isdigit, span.text)) for at in large for span in rows[at]):
        return []
    starts = [at - large[0] for at in large]
    return [
        panel
        for first, last in pairwise([*starts, len(grid)])
        for c in range(len(grid[0]))
        if (panel := [span for row in grid[first:last] for span in row[c]])
    ]


def _are_lists(left: Grid, right: Grid) -> bool:
    """Tell whether both sides are lists. Boxes to tick in a row answer one question."""

    def items(side: Grid) -> int:
        markers = [marker_of(row[0][0].text) for row in side if row[0]]
        return sum(not marker["tick"] for marker in markers if marker)

    return len(left[0]) == 1 and items(left) > 1 and items(right) > 1


def _are_sections(left: Grid, right: Grid, drawing: Drawing) -> bool:
    """Whether each side has its own labels and numbers, and its own rules or its own length."""
    for side in (left, right):
        labels, sums = ([row[c][0] for row in side[1:] if row[c]] for c in (0, -1))
        if not (mostly(has_word(s.text) for s in labels) and mostly(map(is_numeric, sums))):
            return False
    (start, top, before, _), (after, _, end, bottom) = bounds(_spans(left)), bounds(_spans(right))
    rules = drawing.across((start, top, end, bottom))
    if rules and not any(rule.start < before and rule.end > after for rule in rules):
        return any(rule.start <= start and rule.end >= before for rule in rules)
    # The left one ends early, though its total may stand level with the other's.
    filled = "".join("x" if any(row) else " " for row in left)
    return len(left[0]) == len(right[0]) and bool(re.fullmatch("xx+ +x?", filled))


def _share_no_rows(grid: Grid, c: int, drawing: Drawing) -> bool:
    """Of the sides of column `c`, one of which was painted whole before the other."""
    sides = [[row[:c] for row in grid], [row[c:] for row in grid]]
    if min(sum(map(any, side)) for side in sides) < 2:
        return False
    level = [(a, b) for a, b in ((_spans([row[:c]]), _spans([row[c:]])) for row in grid) if a and b]
    in_step = len(level) == len(grid) and all(abreast(a[-1], b[0]) for a, b in level)
    if len(grid[0]) == 2:
        is_labelled = not any(map(str.isdigit, "".join(span.text for span in _spans(sides[0]))))
        return not (in_step and is_labelled and are_pairs(grid) and not stands_out(grid, drawing))
    return not (in_step and stands_out(grid, drawing))


def _are_blocks(grid: Grid, c: int, is_widest: bool, drawing: Drawing) -> bool:
    """Whether labels and values stand beside more of the kind, or beside an address."""
    width = len(grid[0])
    if len(grid) > _LONGEST_BLOCK or width < 3:
        return False
    firsts = range(0, width, 2) if c % 2 == width % 2 == 0 else [c % 2]
    blocks = [[row[first : first + 2] for row in grid] for first in firsts]
    if not all(map(are_pairs, blocks)) or stands_out(grid, drawing):
        return False
    is_labelled = all(map(are_labelled, blocks))
    # A plain header has no digits, and a column of sums belongs to all that is left of it.
    has_value = any(map(str.isdigit, "".join(span.text for span in _spans(grid[:1]))))
    if len(blocks) > 1:
        return is_labelled or has_value
    is_sums = mostly(is_numeric(row[1][0]) for row in blocks[0] if row[1])
    beside = [span.text for row in grid for span in row[2 * (c == 2)]]
    is_address = 0 < sum(any(map(str.isdigit, line)) for line in beside) < len(beside)
    return width == 3 and (is_labelled or (is_widest and has_value and (is_address or not is_sums)))
