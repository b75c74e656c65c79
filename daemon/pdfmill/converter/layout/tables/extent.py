"""Where a table that has no frame begins and ends, among the rows of a column."""

from dataclasses import dataclass
from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    FLUSH,
    LARGER,
    NEW_GAP,
    ROW_GAP,
    WIDE,
    WRAP_GAP,
    gap_between,
    in_line,
    mostly,
    staggered,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.tables.cells import MARGIN
from pdfmill.converter.layout.tables.header import is_head, is_rest_of_row, past_notes
from pdfmill.converter.page.spans import Row, Span, is_numeric
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import CAPTION, ends_sentence
from pdfmill.model.facts import PHRASE_GAP

_CELL_GAP = 1.3
"""Ems. A gap as wide parts two cells, even if no other row agrees."""
_MOST_LONE = 3
"""Lines in a row that have one phrase each and carry on no cell."""


def has_cells(rows: list[Row], at: int) -> bool:
    """Whether the row's gaps are more than those of a loosely justified line."""
    row = rows[at]
    if len(row) == 1:
        below = rows[at + 1] if at + 1 < len(rows) else None
        return bool(below and below[0].top < row[0].bottom and staggered(row, below))
    gaps = [(b.left - a.right) / b.size for a, b in pairwise(row)]
    is_even = len(gaps) > 1 and max(gaps) - min(gaps) < FLUSH
    if CAPTION.match(row[0].text) or (is_even and mostly(map(_is_word, row))):
        return False
    # Phrases that nearly touch were parted on other evidence.
    if any(not PHRASE_GAP < gap < _CELL_GAP for gap in gaps) or any(map(is_numeric, row[1:])):
        return True
    near = [*rows[max(0, at - 1) : at], *rows[at + 1 : at + 2]]
    cells = [span for other in near for span in other if span.left > row[0].right]
    return any(
        _begins_with(span, cell) if span.text[:1].islower() else in_line(span, cell)
        for span in row[1:]
        for cell in cells
    )


def _is_word(span: Span) -> bool:
    return span.text.islower() and " " not in span.text.strip()


def _begins_with(span: Span, other: Span) -> bool:
    return abs(span.left - other.left) < FLUSH * span.size


@dataclass(slots=True)
class _Table:
    """What is known of a table while its rows are taken in."""

    head: Row
    fullest: Row
    left: float
    right: float
    second_column: float
    has_bold_head: bool
    widest_gap: float = 0
    painted: int = 0
    """The latest place in the order of painting."""

    def take(self, row: Row, gap: float) -> None:
        self.fullest = max(self.fullest, row, key=len)
        self.left, self.right = min(self.left, row[0].left), max(self.right, row[-1].right)
        self.second_column = row[1].left if len(row) > 1 else self.second_column
        self.widest_gap = max(self.widest_gap, gap + WRAP_GAP / 2)


def last_row(rows: list[Row], first: int, drawing: Drawing, reach: float) -> int:
    """`reach` is the most white space between two rows, in ems."""
    last, row = first, rows[first]
    table = _Table(row, row, row[0].left, row[-1].right, row[:2][-1].left, all(s.bold for s in row))
    for at in range(first + 1, len(rows)):
        above, row = rows[at - 1], rows[at]
        table.painted = max(table.painted, *[span.order for span in above])
        gap = gap_between(above, row)
        if gap > reach and last == at - 1 and _is_far_row(row, above, gap / reach):
            last = at
            continue
        if gap > reach or row[0].block or CAPTION.match(row[0].text):
            break
        if at == first + 1 and _is_running_head(above, row, drawing):
            break
        if at == first + 1 and _is_under_frame(row, above, drawing):
            break
        if has_cells(rows, at) or staggered(above, row):
            is_apart = gap > max(NEW_GAP, table.widest_gap)
            is_second = at == first + 1 or (last == first and _is_under_head(row, table))
            if is_apart and _starts_afresh(row, rows[last], table, is_second=is_second):
                break
            if _is_footer(row, rows[last], table, drawing):
                break
            table.take(row, gap)
            last = at
        elif _follows_table(row, gap, rows[last], table) or at - last > _MOST_LONE:
            break
        elif last == at - 1 and (
            _is_overflow(above, row, table, drawing) or _is_sparse_row(rows, at, table, drawing)
        ):
            last = at
    return last


def _is_under_head(row: Row, table: _Table) -> bool:
    """Tell whether a row of amounts has one cell for each head, but perhaps for its label."""
    cells = len(row) - _is_corner(row[0], table)
    return cells == len(table.head) and is_head(table.head) and not is_head(row)


def _is_corner(label: Span, table: _Table) -> bool:
    """Tell whether the label stands under an empty corner, to the left of all the heads."""
    return label.right < table.head[0].left and is_head(table.head)


def _is_far_row(row: Row, above: Row, reaches: float) -> bool:
    """Tell whether a row far below is another like the last, or a total at the frame's foot."""
    is_alike = len(row) == len(above) > 1 and all(map(in_line, row, above))
    return is_alike and reaches < (3 if row[0].bold else 2) and is_numeric(row[-1])


def _is_running_head(row: Row, below: Row, drawing: Drawing) -> bool:
    is_in_margin = row[0].bottom < MARGIN * drawing.height
    is_ruled_off = len(row) < min(4, len(below)) and drawing.between(row, below)
    if gap_between(row, below) <= NEW_GAP and not is_ruled_off:
        return False
    return is_in_margin and not any(in_line(row[-1], span) for span in below[1:])


def _is_under_frame(row: Row, labels: Row, drawing: Drawing) -> bool:
    """Tell whether several phrases stand below a row of closed boxes, all under the first box."""
    if len(row) < 2 or len(labels) < 2 or row[-1].right > labels[1].left:
        return False
    return bool(has_word(labels[0].text) and drawing.between(labels, row)) and any(
        max(labels[0].right, row[-1].right) < x < labels[1].left
        and top < labels[0].middle < bottom < row[0].middle
        for x, top, bottom in drawing.verticals
    )


def _is_footer(row: Row, above: Row, table: _Table, drawing: Drawing) -> bool:
    if row[0].top < (1 - MARGIN) * drawing.height:
        return False
    own, theirs = max(s.size for s in row), min(s.size for s in above)
    if own < theirs - 0.5 and row[0].left < table.left - own and not any(map(is_numeric, row)):
        return True
    return LARGER * own < theirs and row[0].left < table.left and row[-1].right > table.right


def _starts_afresh(row: Row, above: Row, table: _Table, *, is_second: bool) -> bool:
    """Whether the row, which has space above it, begins another table."""
    is_heading = len(row) > 1 and all(s.bold and not is_numeric(s) for s in row)
    if (
        is_heading
        and not all(s.bold for s in above)
        and (len(row) != len(above) or not table.has_bold_head)
    ):
        return True
    fullest = table.fullest
    if is_second or len(row) < 2:
        return False
    if mostly(any(in_line(span, cell) for cell in (*fullest, *above)) for span in row):
        return False
    if is_rest_of_row(fullest) and all(any(_begins_with(s, c) for s in row) for c in fullest):
        return False
    hits = [sum(s.left < cell.right and cell.left < s.right for cell in fullest) for s in row]
    return not mostly(hit == 1 for hit in hits) or len(row) > len(fullest)


def _follows_table(row: Row, gap: float, last: Row, table: _Table) -> bool:
    """Whether a row with no cells is a list's item, a heading, prose or a note."""
    span, em = row[0], row[0].size
    if marker_of(span.text) and span.left < min(table.second_column, table.left + ROW_GAP * em):
        return True
    is_larger = em > LARGER * max(s.size for s in last)
    if is_larger and (span.left < table.left - em or not table.has_bold_head):
        return True
    introduces = span.text.rstrip().endswith(":") and gap > table.widest_gap
    if introduces and len(table.fullest) == 2 and not table.has_bold_head:
        return not _is_corner(span, table)
    middle = max(table.second_column, (table.left + table.right) / 2)
    is_across = span.left < table.second_column - em and row[-1].right > middle
    # Under a centred head, a long cell begins further left than its heading does.
    return is_across and not (last is table.head and span.left > last[0].right + em)


def _is_overflow(above: Row, row: Row, table: _Table, drawing: Drawing) -> bool:
    """Whether a lone phrase under a row is a further line of one of its cells."""
    span, gap = row[0], gap_between(above, row)
    if gap >= WRAP_GAP:
        return span.order < table.painted and gap < _CELL_GAP
    is_inside = span.left > min(table.second_column - span.size, table.left + ROW_GAP * span.size)
    runs_on = span.text[:1].islower() and not drawing.between(above, row)
    return span.order < table.painted or is_inside or runs_on or _wraps(above, span, table, drawing)


def _wraps(above: Row, span: Span, table: _Table, drawing: Drawing) -> bool:
    """Whether it is nearer to the label above than rows are to each other, or shares its cell."""
    label, gap = above[0], gap_between(above, [span])
    is_alike = (label.size, label.bold) == (span.size, span.bold) and _begins_with(span, label)
    if not is_alike or " " not in label.text.strip() or drawing.between(above, [span]):
        return False
    shade = drawing.shade(span)
    below = drawing.across((span.left, span.middle, span.right, span.bottom + span.size))
    is_boxed = bool(below) or (shade is not None and shade == drawing.shade(label))
    is_full = label.width > span.width and label.width > WIDE * span.size
    return gap + WRAP_GAP - FLUSH < table.widest_gap or (is_boxed and is_full)


def _is_sparse_row(rows: list[Row], at: int, table: _Table, drawing: Drawing) -> bool:
    """Whether a lone phrase is a row with one cell filled: in its column, at the rows' own step."""
    above, span, fullest = rows[at - 1], rows[at][0], table.fullest
    if not any(in_line(span, cell) and span.size == cell.size for cell in (*fullest, *above)):
        return False
    if is_numeric(span):
        return gap_between(above, [span]) < _CELL_GAP
    step = span.top - above[0].top
    is_in_step = at > 1 and abs(above[0].top - rows[at - 2][0].top - step) < FLUSH * span.size
    is_sparse = len(above) < len(fullest) and len(fullest) > 2
    below = span.left, span.middle, span.right, span.middle + step
    is_inside = not drawing.between(above, [span]) or bool(drawing.across(below))
    return (
        is_in_step
        and is_sparse
        and is_inside
        and not ends_sentence(span.text.rstrip(), or_colon=True)
    )


def first_row(rows: list[Row], earliest: int, first: int, end: int, drawing: Drawing) -> int:
    """Lone phrases above may head some of the columns, or begin a cell of the first row."""
    fullest, start = max(rows[first:end], key=len), first
    begun = min(span.order for span in rows[first])
    while start > earliest and _may_lead(rows[start - 1], rows[start], fullest, drawing):
        span = rows[start - 1][0]
        is_cell = span.order > begun or any(_begins_with(span, cell) for cell in fullest[1:])
        if first - start > 1 and not is_cell:
            break
        start -= 1
    return past_notes(rows, start, first)


def _may_lead(row: Row, below: Row, fullest: Row, drawing: Drawing) -> bool:
    span, label = row[0], fullest[0]
    return (
        label.right < span.left
        and row[-1].right < fullest[-1].right + ROW_GAP * span.size
        and span.size < LARGER * max(cell.size for cell in fullest)
        and gap_between(row, below) < NEW_GAP
        and not (span.block or CAPTION.match(span.text))
        and not any(rule.start < label.right for rule in drawing.between(row, below))
    )
