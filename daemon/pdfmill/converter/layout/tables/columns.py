"""The columns that rows of phrases stand in."""

import re
from bisect import bisect_left, bisect_right, insort
from itertools import pairwise
from operator import itemgetter

from pdfmill.converter.layout.alignment import FLUSH, abreast, mostly, staggered
from pdfmill.converter.page.spans import Row, Span, is_numeric

MATHS = re.compile(r"[=∈∀∃→⇒⇔↦∑∫∂∩∪⊂⊆⊗√{}₀-ₜ]")
YEAR = re.compile(r"\W*(?:19|20)\d\d(?:[-–—/]\d\d(?:\d\d)?)?\W*")
_SUM = re.compile(r"\W{0,2}\d")

Column = list[float]
"""Its left and right."""

_LEFT, _RIGHT = itemgetter(0), itemgetter(1)


def columns_of(rows: list[Row]) -> list[Column]:
    """The fullest rows say where the columns are, and the rest widen them."""
    columns: list[Column] = []
    full = [row for row in rows if len(row) > 1]
    full += [[*a, *b] for a, b in pairwise(rows) if len(a) == len(b) == 1 and staggered(a, b)]
    full += [[*a, *b] for a, b in pairwise(rows) if _lies_between(a, b) or _lies_between(b, a)]
    for row in sorted(full, key=lambda row: (-len(row), sum([s.width for s in row]))):
        for span in row:
            hit = under(span, columns)
            if not hit:
                insort(columns, [span.left, span.right])
            elif len(hit) == 1:
                column = columns[hit[0]]
                if span.left < column[0]:
                    column[0] = span.left
                if span.right > column[1]:
                    column[1] = span.right
    return _without_halves(columns, rows)


def _lies_between(lone: Row, row: Row) -> bool:
    """Whether it is a line of a taller cell, between two that are centred beside it."""
    if len(lone) > 1 or len(row) < 2:
        return False
    span, em = lone[0], lone[0].size
    is_beside = min(span.bottom - row[0].top, row[0].bottom - span.top) > FLUSH * em
    gaps = ((a.right + em, b.left - em) for a, b in pairwise(row))
    return is_beside and any(left < span.left and span.right < right for left, right in gaps)


def _without_halves(columns: list[Column], rows: list[Row]) -> list[Column]:
    """A heading set left over numbers set right makes two columns that never share a row.

    So do debits and credits, but those both hold numbers, and no number reaches into both.
    """
    fullest = (under(span, columns) for span in max(rows, key=len, default=[]))
    if len({hit[0] for hit in fullest if hit}) == len(columns):
        return columns
    hits = [[(span, under(span, columns)) for span in row] for row in rows]
    used = [{hit[0] for _, hit in row if hit} for row in hits]
    overlaps = [a[0].bottom - b[0].top > FLUSH * a[0].size for a, b in pairwise(rows[1:])]
    used += [
        a | b for (a, b), is_shared in zip(pairwise(used[1:]), overlaps, strict=True) if is_shared
    ]
    head, *body = ([(s, hit) for s, hit in row if hit and is_numeric(s)] for row in hits)
    numbers = [hit for row in body for _, hit in row]
    # A table's later page may have no header, and then begins with numbers over numbers.
    if any(hit in numbers and not YEAR.fullmatch(span.text) for span, hit in head):
        numbers += [hit for _, hit in head]
    sums = {hit[0] for hit in numbers if len(hit) == 1}
    bridged = {hit[-1] for hit in numbers if len(hit) > 1}
    for c in range(len(columns) - 1, 0, -1):
        is_shared = any(c in row and c - 1 in row for row in used)
        if not is_shared and (c in bridged or not {c - 1, c} <= sums):
            columns[c - 1][1] = columns.pop(c)[1]
            used = [{k - (k >= c) for k in row} for row in used]
            sums = {k - (k >= c) for k in sums}
    return columns


def under(span: Span, columns: list[Column]) -> range:
    """The columns that it reaches into."""
    first = bisect_right(columns, span.left, key=_RIGHT)
    return range(first, bisect_left(columns, span.right, first, key=_LEFT))


def column_of(span: Span, columns: list[Column]) -> int:
    """The first that it reaches into, or else the nearest. A sum that is set right grows left."""
    hit = under(span, columns)
    if len(hit) > 1 and hit.start and _SUM.match(span.text):
        left, right = columns[hit.start][0], columns[hit[-1]][1]
        if abs(span.right - right) < span.size / 4 < abs(span.left - left):
            return hit[-1]
    if hit:
        return hit.start
    beside = range(max(0, hit.start - 1), min(len(columns), hit.start + 1))
    return min(beside, key=lambda c: abs(sum(columns[c]) / 2 - span.centre))


def offset(span: Span, column: Column) -> float:
    """Return how far it is from being set left, right or in the centre of the column."""
    left, right = span.left - column[0], span.right - column[1]
    return min(abs(left), abs(right), abs(left + right) / 2)


def in_step(rows: list[Row], columns: list[Column]) -> bool:
    """Whether cells share their baselines and keep to their columns, as chart labels do not."""
    full = [row for row in rows if len(row) > 1]
    if not full:
        return True
    body = [[under(span, columns) for span in row] for row in full[len(full) // 3 :]]
    return (
        mostly(abreast(a, b) for row in full for a, b in pairwise(row))
        and mostly(len(set(row)) == len(row) for row in body)
        and mostly(len(hit) < 2 for row in body for hit in row[len(row) > 2 :])
    )
