"""Sorting spans into rows, and into slabs of rows."""

from collections.abc import Iterable
from operator import attrgetter

from pdfmill.converter.page.spans.span import Row, Span
from pdfmill.model.facts import TOUCH

_GIANT = 2.5
"""Times its neighbour's size, from which a span stands beside several lines."""
LEFT, TOP = attrgetter("left"), attrgetter("top")
"""Keys to sort spans by."""


def rows_of(spans: Iterable[Span]) -> list[Row]:
    ordered = list(spans)
    if len(ordered) < 2:
        return [ordered] if ordered else []
    ordered.sort(key=lambda s: s.top + s.bottom)
    widest = ordered[0]
    rows = [row := [widest]]
    for span in ordered[1:]:
        if span.top < widest.bottom and level(span, widest):
            row.append(span)
            # The row is known by its widest span, but never by a giant that is lines tall.
            wider = span.right - span.left > widest.right - widest.left
            if widest.size > _GIANT * span.size or (wider and span.size < _GIANT * widest.size):
                widest = span
        elif span.size < widest.size and _hangs_from(row, span):
            row.append(span)
        else:
            rows.append(row := [widest := span])
    for row in rows:
        if len(row) > 1:
            row.sort(key=LEFT)
    return rows


def _hangs_from(row: Row, span: Span) -> bool:
    """A subscript may lie below the row's widest span, if that is in another column."""
    reach = 2 * TOUCH * span.size
    for host in row:
        if -reach < span.left - host.right < reach and span.size < host.size and level(span, host):
            return True
    return False


def level(a: Span, b: Span) -> bool:
    """Whether the two stand on the same line: the middle of one is within the other's height."""
    return (
        a.top < (b.top + b.bottom) / 2 < a.bottom or b.top < (a.top + a.bottom) / 2 < b.bottom
    ) and not (a.block or b.block)


def slabs(spans: Iterable[Span], gap: float) -> list[list[Span]]:
    """The spans, parted wherever white space of this height runs right across them."""
    parts: list[list[Span]] = []
    bottom = float("-inf")
    for span in sorted(spans, key=TOP):
        if span.top - bottom >= gap:
            parts.append([])
        parts[-1].append(span)
        if span.bottom > bottom:
            bottom = span.bottom
    return parts


def sides_of(spans: Iterable[Span], x: float) -> tuple[list[Span], list[Span]]:
    """The spans whose centres lie left of `x`, and the others."""
    sides: tuple[list[Span], list[Span]] = [], []
    for span in spans:
        sides[span.left + span.right >= 2 * x].append(span)
    return sides
