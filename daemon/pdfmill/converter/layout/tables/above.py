"""Finding the head that stands above a table's rows, or above its frame."""

from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    INDENT,
    LARGER,
    WRAP_GAP,
    gap_between,
    is_amount,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, under
from pdfmill.converter.layout.tables.header import DEEPEST, is_head, is_nil, is_period, past_notes
from pdfmill.converter.page.spans import Row
from pdfmill.converter.text.sentences import CAPTION

_MOST_TITLES = 3
"""Lines between a head and the first row."""
_FAR = 4.5
"""Ems of white space below a head, at most."""
_TITLE_GAP = 0.4
"""Ems of white space that part a title from a head, whose own lines are closer."""


def head_above(rows: list[Row], first: Row, columns: list[Column], drawing: Drawing) -> range:
    """Return which of the rows above a table's first row are its head, if any are.

    The titles of sections may stand between the two.
    """
    if len(columns) < 2:
        return range(0)
    end, below = len(rows), first
    while end and len(rows) - end <= _MOST_TITLES and gap_between(rows[end - 1], below) < _FAR:
        start = _head_start(rows, end, columns, drawing)
        heads = [span for row in rows[start:end] for span in row]
        headed = {c for span in heads for c in under(span, columns)}
        widest = max(map(len, rows[start:end]), default=0)
        is_wide = widest > 2 and (len(headed) > len(columns) / 2 or widest == len(columns))
        is_wide |= any(_heads_each_amount(row, first, columns) for row in rows[start:end])
        is_title = len(rows[end - 1]) == 1 and _is_title(rows, end - 1, columns, drawing)
        if is_wide and not is_title and not any(": " in span.text.strip() for span in heads):
            return range(start, end)
        if len(below := rows[end - 1]) > 1 or below[0].block:
            break
        end -= 1
    return range(0)


def _heads_each_amount(row: Row, first: Row, columns: list[Column]) -> bool:
    """Tell whether it has one heading for each column but the labels', over it or just before."""
    headings = [span for span in row if span.left > first[0].right]
    if not all(is_amount(span) or is_nil(span) for span in first[1:]):
        return False
    return len(headings) == len(columns) - 1 > 1 and all(
        before[1] < span.centre < column[1]
        for span, (before, column) in zip(headings, pairwise(columns), strict=True)
    )


def _is_title(rows: list[Row], at: int, columns: list[Column], drawing: Drawing) -> bool:
    """Tell whether a lone line under a head is a section's title, or begins the first row."""
    span, above = rows[at][0], rows[at - 1]
    if not at or span.text.startswith(("(", "[")):
        return False
    if len(above) == 1 and span.left < columns[0][1] and _is_title(rows, at - 1, columns, drawing):
        return True
    if span.right < columns[1][0] and all(map(is_period, above)):
        return True
    if _is_bold(above) > span.bold or drawing.shade(span) != drawing.shade(above[0]):
        return True
    is_apart = gap_between(above, [span]) > _TITLE_GAP or bool(drawing.between(above, [span]))
    return is_apart and (span.left < columns[0][1] or len(above) > 2)


def _head_start(rows: list[Row], end: int, columns: list[Column], drawing: Drawing) -> int:
    """Go up from the head's last line, while the lines are close and stand over columns."""
    start = end
    while start and end - start <= DEEPEST and is_head(row := rows[start - 1]):
        is_title = len(row) == 1 and row[0].left < columns[0][1] and len(under(row[0], columns)) > 1
        if is_title or (start < end and _is_centred_title(row, rows[start], columns)):
            break
        if CAPTION.match(row[0].text):
            break
        if start < end and _is_parted(row, rows[start], columns, drawing):
            break
        if start < end and _is_bold(row) and _is_plain_row(rows[start], row):
            return end  # The lines below this head are rows that happen to have no amount.
        start -= 1
    return past_notes(rows, start, end)


def _is_centred_title(row: Row, below: Row, columns: list[Column]) -> bool:
    """Tell whether a lone line stands in from the labels' edge, and before all that is below it."""
    span = row[0]
    is_set_in = span.left > columns[0][0] + INDENT * span.size
    return len(row) == 1 and is_set_in and span.right < min(below[0].left, columns[1][0])


def _is_parted(row: Row, below: Row, columns: list[Column], drawing: Drawing) -> bool:
    left, right = sum(columns[0]) / 2, sum(columns[-1]) / 2
    rules = drawing.between(row, below)
    # Headings that recur need those above them, whatever rule lies between.
    is_needed = 1 < len(row) <= len(below) - len({span.text.strip() for span in below})
    if not is_needed and any(rule.start < left and rule.end > right for rule in rules):
        return True
    if rules and row[0].left > columns[0][1]:
        return gap_between(row, below) > 2 * WRAP_GAP  # An upper level, with its short rules.
    if len(row) == 1 and row[0].left < columns[0][1] and len(below) >= min(3, len(columns) - 1):
        is_title = row[0].width > 2 * below[0].width and len(row[0].text.split()[-1]) > 3
        return is_title or row[0].bold != below[0].bold or gap_between(row, below) > _TITLE_GAP
    return gap_between(row, below) > WRAP_GAP or row[0].size > LARGER * below[0].size


def _is_plain_row(row: Row, head: Row) -> bool:
    """A head's units may be in plain type too, but have nothing in the first column."""
    return len(head) >= len(row) > 1 and row[0].left < head[0].right and not _is_bold(row)


def _is_bold(row: Row) -> bool:
    return all(span.bold for span in row)
