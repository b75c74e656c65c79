"""Sorting spans into rows, and into slabs of rows."""

from collections.abc import Iterable
from operator import attrgetter

from pdfmill.converter.page.spans.span import Row, Span
from pdfmill.model.facts import TOUCH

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
        elif widest and span.size < widest.size and _hangs_from(rows[-1], span):
            rows[-1].append(span)
        else:
            rows.append([span])
            widest = span
    for row in rows:
        if len(row) > 1:
            row.sort(key=_LEFT)
    return rows


def _hangs_from(row: Row, span: Span) -> bool:
    """A subscript may lie below the row's widest span, if that is in another column."""
    reach = 2 * TOUCH * span.size
    return any(
        abs(span.left - host.right) < reach and span.size < host.size and level(span, host)
        for host in row
    )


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
