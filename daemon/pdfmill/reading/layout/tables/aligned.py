"""Finding the tables that are held together by alignment, with few rules or none."""

from itertools import pairwise
from math import inf

from pdfmill.model import Block
from pdfmill.reading.facts import PHRASE_GAP
from pdfmill.reading.layout.markers import marker_of
from pdfmill.reading.layout.spans import (
    Row,
    Span,
    bounds,
    has_word,
    is_figure,
    joined,
    placed,
    rows_of,
)
from pdfmill.reading.layout.tables.alignment import (
    FLUSH,
    LARGER,
    ROW_GAP,
    abreast,
    columns_of,
    gap_between,
    in_line,
    mostly,
    staggered,
)
from pdfmill.reading.layout.tables.cells import MARGIN, are_formulas, tabulate
from pdfmill.reading.layout.tables.drawing import Drawing
from pdfmill.reading.layout.tables.panels import panels
from pdfmill.reading.layout.tables.rows import WRAP_GAP
from pdfmill.reading.layout.tables.touching import parted_by_figures, with_cells_parted
from pdfmill.reading.layout.titles import CAPTION
from pdfmill.reading.layout.wrapping import inline

_CELL_GAP = 1.3
"""Ems. A loosely justified line has no wider gaps."""
_NEW_GAP = 0.9
"""Ems of white space above a row, from which on it may begin another table."""
_MOST_LONE = 3
"""Lines in a row that have one phrase each and carry on no cell."""


def with_tables(rows: list[Row], drawing: Drawing, reach: float = ROW_GAP) -> list[list[Span]]:
    """The rows' phrases, with those that form a table replaced by it.

    They come in several parts if things stand side by side, which are read one after the other.
    `reach` is the most white space between two rows, in ems.
    """
    rows = with_cells_parted(rows)
    parts: list[list[Span]] = [[]]
    at = done = 0
    while at < len(rows):
        if not _has_cells(rows, at):
            at += 1
            continue
        end = _last_row(rows, at, drawing, reach) + 1
        start = at
        while start > done and _leads(rows[start - 1], rows[start:end], at - start, drawing):
            start -= 1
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
        elif reach > _NEW_GAP and any(gap_between(*pair) > _NEW_GAP for pair in pairwise(own)):
            first, *rest = with_tables(rows[start:end], drawing, _NEW_GAP)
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


def _has_cells(rows: list[Row], at: int) -> bool:
    """Whether the row's gaps are more than those of a loosely justified line."""
    row = rows[at]
    if len(row) == 1:
        below = rows[at + 1] if at + 1 < len(rows) else None
        return bool(below and below[0].top < row[0].bottom and staggered(row, below))
    if CAPTION.match(row[0].text) and not row[0].text.strip().isalpha():
        return False
    gaps = [b.left - a.right for a, b in pairwise(row)]
    if len(gaps) > 1 and max(gaps) - min(gaps) < 1 and mostly(map(_is_word, row)):
        return False
    # Phrases that nearly touch were parted on other evidence.
    if any(
        not PHRASE_GAP < gap / b.size < _CELL_GAP or is_figure(b)
        for gap, b in zip(gaps, row[1:], strict=True)
    ):
        return True
    near = [*rows[max(0, at - 1) : at], *rows[at + 1 : at + 2]]
    lefts = [span.left for other in near for span in other if span.left > row[0].right]
    return any(abs(span.left - left) < 1 for span in row[1:] for left in lefts)


def _is_word(span: Span) -> bool:
    return span.text.islower() and " " not in span.text.strip()


def _last_row(rows: list[Row], first: int, drawing: Drawing, reach: float) -> int:
    last, fullest, widest_gap = first, rows[first], 0.0
    left, _, right, _ = bounds(rows[first])
    second_column = rows[first][min(1, len(rows[first]) - 1)].left
    painted = max(span.order for span in rows[first])
    for at in range(first + 1, len(rows)):
        above, row = rows[at - 1], rows[at]
        span, gap = row[0], gap_between(above, row)
        if gap > reach or span.block or CAPTION.match(span.text):
            break
        is_running_head = at == first + 1 and above[0].bottom < MARGIN * drawing.height
        if is_running_head and gap > _CELL_GAP and not any(in_line(above[-1], s) for s in row[1:]):
            break
        if _has_cells(rows, at) or staggered(above, row):
            if gap > max(_NEW_GAP, widest_gap) and _starts_afresh(
                row, rows[last], fullest, at - first
            ):
                break
            if span.top > (1 - MARGIN) * drawing.height and _is_footer(
                row, rows[last], left, right
            ):
                break
            last, fullest = at, max(fullest, row, key=len)
            widest_gap = max(widest_gap, gap + WRAP_GAP / 2)
            left, right = min(left, span.left), max(right, row[-1].right)
            second_column = next(
                (s.left for s in row if s.left > left + s.size and s is not span), second_column
            )
        elif marker_of(span.text) and span.left < min(second_column, left + ROW_GAP * span.size):
            break  # A list under a line with a date at its right.
        elif span.size > LARGER * max(s.size for s in rows[last]) and span.left < left - span.size:
            break  # The heading of what follows.
        elif span.left < second_column - span.size and row[-1].right > max(
            second_column, (left + right) / 2
        ):
            break  # Prose, or a note under the table.
        elif last == at - 1 and (
            _is_overflow(span, gap, left, painted, drawing.between(above, row))
            or _is_sparse_row(rows, at, fullest, drawing)
        ):
            last = at
        elif at - last > _MOST_LONE:
            break
        painted = max(painted, row[-1].order)
    return last


def _starts_afresh(row: Row, above: Row, fullest: Row, count: int) -> bool:
    """Whether the row, which has space above it, begins another table."""
    is_heading = len(row) > 1 and all(s.bold and not is_figure(s) for s in row)
    if is_heading and not all(s.bold for s in above) and len(row) != len(above):
        return True
    if count < 2 or len(row) < 2:
        return False
    hits = [sum(s.left < cell.right and cell.left < s.right for cell in fullest) for s in row]
    is_flush = mostly(any(in_line(s, cell) for cell in (*fullest, *above)) for s in row)
    return not is_flush and (not mostly(hit == 1 for hit in hits) or len(row) > len(fullest))


def _is_footer(row: Row, above: Row, left: float, right: float) -> bool:
    em = row[0].size
    is_smaller = LARGER * max(s.size for s in row) < min(s.size for s in above)
    return is_smaller and row[0].left < left - em and row[-1].right > right + em


def _is_overflow(span: Span, gap: float, left: float, painted: int, rules: object) -> bool:
    """Whether a lone phrase under a row is a further line of one of its cells."""
    if span.order < painted and gap < _CELL_GAP:
        return True
    is_inside = span.left > left + 2 * span.size
    return gap < WRAP_GAP and (is_inside or (span.text[:1].islower() and not rules))


def _is_sparse_row(rows: list[Row], at: int, fullest: Row, drawing: Drawing) -> bool:
    """Whether a lone phrase is a row with one cell filled: in its column, at the rows' own step."""
    above, [span] = rows[at - 1], rows[at][:1]
    if not any(in_line(span, cell) and span.size == cell.size for cell in (*fullest, *above)):
        return False
    if is_figure(span):
        return gap_between(above, [span]) < _CELL_GAP
    step = span.top - above[0].top
    is_in_step = at > 1 and abs(above[0].top - rows[at - 2][0].top - step) < FLUSH * span.size
    is_last = at + 1 == len(rows) or rows[at + 1][0].top - span.top > step + FLUSH * span.size
    is_sparse = len(above) < len(fullest) and len(fullest) > 2
    return is_in_step and is_last and is_sparse and not drawing.between(above, [span])


def _leads(row: Row, table: list[Row], taken: int, drawing: Drawing) -> bool:
    """Whether this lone phrase heads some of the columns, or begins a cell of the first row."""
    fullest, span = max(table, key=len), row[0]
    if span.block or gap_between(row, table[0]) > 1 or CAPTION.match(span.text):
        return False
    if (
        span.size > LARGER * fullest[0].size
        or row[-1].right > fullest[-1].right + ROW_GAP * span.size
    ):
        return False
    if any(rule.start < fullest[0].right for rule in drawing.between(row, table[0])):
        return False
    is_rest = any(abs(span.left - cell.left) < 1 for cell in fullest[1:])
    is_painted_within = span.order > min(s.order for own in table[: taken + 1] for s in own)
    return span.left > fullest[0].right and (taken < 2 or is_painted_within or is_rest)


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
        and 2 * len(full) >= len(rows)
        and mostly(all(abreast(a, b) for a, b in pairwise(row)) for row in full)
    )


def _unresolved(row: Row) -> Span:
    line, box = joined(row), bounds(row)
    span = placed(
        Block("paragraph", inline([line]), box=box, font_size=line.size, unresolved=True), box
    )
    span.order = line.order
    return span
