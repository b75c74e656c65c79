"""Finding the tables that are held together by alignment, with few rules or none."""

from collections.abc import Sequence
from itertools import pairwise

from pdfmill.reading.facts import Rule
from pdfmill.reading.layout.cells import tabulate
from pdfmill.reading.layout.prose import CAPTION
from pdfmill.reading.layout.spans import Row, Span, bounds, is_figure


def with_tables(rows: list[Row], rules: Sequence[Rule]) -> list[Span]:
    """The rows' phrases, with those that form a table replaced by it."""
    spans: list[Span] = []
    at = done = 0
    while at < len(rows):
        if not _has_cells(rows[at]):
            at += 1
            continue
        end = _last_row(rows, at) + 1
        start = at
        while start > max(done, at - 2) and _heads(rows[start - 1], rows[start:end]):
            start -= 1
        if end - at > 1 and (table := tabulate(rows[start:end], rules)):
            spans += [*(s for row in rows[done:start] for s in row), table]
            done = end
        at = end
    return spans + [s for row in rows[done:] for s in row]


def _has_cells(row: Row) -> bool:
    """Whether the row's gaps are more than those of a loosely justified line."""
    return (
        len(row) > 1
        and not CAPTION.match(row[0].text)
        and any(b.left - a.right > 1.3 * b.size or is_figure(b) for a, b in pairwise(row))
    )


def _last_row(rows: list[Row], first: int) -> int:
    last = first
    left, _, right, bottom = bounds(rows[first])
    second_column = rows[first][1].left
    for at in range(first + 1, len(rows)):
        row, em = rows[at], rows[at][0].size
        gap = min(s.top for s in row) - bottom
        if gap > 2.6 * em or row[0].block or CAPTION.match(row[0].text):
            break
        if _has_cells(row):
            if gap > 1.5 * em and last - first > 1 and not _lines_up(row, rows[first : last + 1]):
                break
            if _starts_afresh(row, rows[last], gap / em, left, right):
                break
            last, second_column = at, row[1].left
            left, right = min(left, row[0].left), max(right, row[-1].right)
        elif row[0].text[:1] in "•◦▪‣" and row[0].left < left + 3 * em:
            break  # A list under a line with a date at its right.
        elif em > 1.15 * max(s.size for s in rows[last]) and row[0].left < left - em:
            break  # The heading of what follows.
        elif row[0].left < second_column - em and row[-1].right > max(
            second_column, left + 0.6 * (right - left)
        ):
            break  # Prose, or a note under the table.
        elif last == at - 1 and gap < 0.7 * em and _is_overflow(row[0], left):
            last = at
        elif at - last > 3:
            break
        bottom = max(s.bottom for s in row)
    return last


def _starts_afresh(row: Row, above: Row, gap: float, left: float, right: float) -> bool:
    """Whether the row is the page's footer, or the header of a table under some addresses."""
    if max(s.size for s in row) < 0.85 * min(s.size for s in above):
        return row[0].left < left - 3 and row[-1].right > right + 3
    heads = gap > 0.9 and len(row) > len(above) and not any(s.bold for s in above)
    return heads and all(s.bold and not is_figure(s) for s in row)


def _is_overflow(span: Span, left: float) -> bool:
    return span.left > left + 3 * span.size or span.text[:1].islower()


def _lines_up(row: Row, above: list[Row]) -> bool:
    fullest = max(above, key=len)
    hits = [sum(s.left < cell.right and cell.left < s.right for cell in fullest) for s in row]
    return hits.count(1) >= 0.7 * len(row)


def _heads(row: Row, table: list[Row]) -> bool:
    """Whether this lone phrase is a heading over some of the columns."""
    fullest, span = max(table, key=len), row[0]
    return (
        not span.block
        and span.left > fullest[0].right
        and span.size < 1.15 * fullest[0].size
        and row[-1].right < fullest[-1].right + 2 * span.size
        and table[0][0].top - span.bottom < span.size
        and not CAPTION.match(span.text)
    )
