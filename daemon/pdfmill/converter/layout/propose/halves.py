"""Two tables or lists side by side, each with labels and values of its own."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import MOST, abreast, is_amount, mostly
from pdfmill.converter.layout.painting import painted_apart
from pdfmill.converter.layout.region import SURE, Evidence, Region
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of
from pdfmill.converter.text.scripts import has_word

_FEWEST_ROWS = 3
_ALIKE = 0.55
"""The width of the narrower half against that of the wider, at least."""


def halves(spans: list[Span], x: float, page: Evidence) -> Iterator[Region]:
    """`spans` are all that lie along a gutter at `x`."""
    sides = [s for s in spans if s.centre < x], [s for s in spans if s.centre >= x]
    if min(map(len, sides)) < 2 * _FEWEST_ROWS:
        return
    boxes = [bounds(side) for side in sides]
    narrow, wide = sorted(right - left for left, _, right, _ in boxes)
    rows = [[row for row in rows_of(side) if len(row) > 1] for side in sides]
    if narrow < _ALIKE * wide or not all(map(_are_entries, rows)):
        return
    top, bottom = max(own[0][0].bottom for own in rows), min(own[-1][0].top for own in rows)
    if bottom - top < page.em or len(page.drawing.across((x - 1, top, x + 1, bottom))) > 1:
        return
    if painted_apart(*sides) or _are_out_of_step(*rows):
        yield Region.of_parts("halves", SURE - 0.01, sides)


def _are_out_of_step(left: list[Row], right: list[Row]) -> bool:
    """Tell whether the right half has labels of its own, and many rows that the left lacks."""
    level = sum(any(abreast(a[-1], b[0]) for a in left) for b in right)
    is_labelled = not any(is_amount(row[0]) for row in right[1:])
    return is_labelled and len(right) > _FEWEST_ROWS and level < MOST * min(len(left), len(right))


def _are_entries(rows: list[Row]) -> bool:
    """Tell whether the rows have words, and most of them end in an amount."""
    if len(rows) < _FEWEST_ROWS:
        return False
    is_worded = mostly(any(has_word(s.text) and not is_amount(s) for s in row[:2]) for row in rows)
    return is_worded and 2 * sum(is_amount(row[-1]) for row in rows) >= len(rows)
