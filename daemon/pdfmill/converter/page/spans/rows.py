"""Sorting spans into rows, and into slabs of rows."""

from collections.abc import Iterable
from operator import attrgetter

from pdfmill.converter.page.spans.span import Row, Span

_GIANT = 2.5
"""Times its neighbour's size, from which a span stands beside several lines."""
_LEFT, _TOP = attrgetter("left"), attrgetter("top")


def rows_of(spans: Iterable[Span]) -> list[Row]:
    rows: list[Row] = []
    widest = None
    for span in sorted(spans, key=lambda s: s.top + s.bottom):
        if widest and span.top < widest.bottom and level(span, widest):
            rows[-1].append(span)
            # The row is known by its widest span, but never by a giant that is lines tall.
            wider = span.right - span.left > widest.right - widest.left
            if widest.size > _GIANT * span.size or (wider and span.size < _GIANT * widest.size):
                widest = span
        else:
            rows.append([span])
            widest = span
    for row in rows:
        if len(row) > 1:
            row.sort(key=_LEFT)
    return rows


def level(a: Span, b: Span) -> bool:
    """Whether the two stand on the same line: the middle of one is within the other's height."""
    return (
        a.top < (b.top + b.bottom) / 2 < a.bottom or b.top < (a.top + a.bottom) / 2 < b.bottom
    ) and not (a.block or b.block)


def slabs(spans: Iterable[Span], gap: float) -> list[list[Span]]:
    """The spans, parted wherever white space of this height runs right across them."""
    parts: list[list[Span]] = []
    bottom = float("-inf")
    for span in sorted(spans, key=_TOP):
        if span.top - bottom >= gap:
            parts.append([])
        parts[-1].append(span)
        if span.bottom > bottom:
            bottom = span.bottom
    return parts
