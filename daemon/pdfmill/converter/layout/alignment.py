"""How phrases and rows stand to one another."""

from collections.abc import Iterable
from math import inf

from pdfmill.converter.page.spans import Row, Span

MOST = 0.7
"""The share that counts as most."""
FLUSH = 0.1
"""Ems by which edges may differ and still be in line."""
ROW_GAP = 2.6
"""Ems of white space between two rows, at most."""
WRAP_GAP = 0.7
"""Ems of white space between the lines of a cell, at most."""
NEW_GAP = 0.9
"""Ems of white space above a row, from which on it may begin another table."""
LARGER = 1.15
"""The ratio of sizes from which type is meant to be larger."""
_OFF_LINE = 0.3
"""Ems by which the baselines of a row's cells may differ."""


def mostly(facts: Iterable[object]) -> bool:
    """Whether there are any, and most are true."""
    found = list(map(bool, facts))
    return bool(found) and sum(found) >= MOST * len(found)


def gap_between(above: Row, below: Row) -> float:
    """In ems."""
    top, bottom = inf, -inf
    for span in below:  # Three times as quick as `min` and `max`.
        if span.top < top:
            top = span.top
    for span in above:
        if span.bottom > bottom:
            bottom = span.bottom
    return (top - bottom) / below[0].size


def staggered(above: Row, below: Row) -> bool:
    """Whether the two overlap in height, as a cell does that is centred beside a taller one."""
    a, b = above[0], below[0]
    is_beside = a.left > below[-1].right + a.size or b.left > above[-1].right + a.size
    return a.bottom - b.top > FLUSH * a.size and is_beside and not (a.block or b.block)


def in_line(a: Span, b: Span) -> bool:
    """Whether the two share their left edge, their right edge or their centre."""
    off = FLUSH * a.size
    return (
        abs(a.left - b.left) < off or abs(a.right - b.right) < off or abs(a.centre - b.centre) < off
    )


def abreast(a: Span, b: Span) -> bool:
    """OCR takes a cell with a tall sign, such as $, for larger type about the same middle."""
    if a.bottom == b.bottom and a.size == b.size:
        return True
    em = min(a.size, b.size)
    return abs(a.baseline - b.baseline) < _OFF_LINE * em or abs(a.middle - b.middle) < FLUSH * em
