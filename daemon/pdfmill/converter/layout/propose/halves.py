"""Two tables or lists side by side, each with labels and values of its own."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import MOST, ROW_GAP, abreast, is_amount, mostly
from pdfmill.converter.layout.painting import painted_apart
from pdfmill.converter.layout.region import SURE, Evidence, Region
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of, sides_of, slabs
from pdfmill.converter.text.scripts import has_word

_FEWEST_ROWS = 3
_ALIKE = 0.55
"""The width of the narrower half against that of the wider, at least."""


def halves(spans: list[Span], x: float, page: Evidence) -> Iterator[Region]:
    """`spans` are all that lie along a gutter at `x`. A wider gutter scores a little more."""
    for slab in slabs(spans, ROW_GAP * page.em) if len(spans) >= 4 * _FEWEST_ROWS else ():
        sides = sides_of(slab, x)
        if min(map(len, sides)) >= 2 * _FEWEST_ROWS and _are_halves(sides, x, page):
            is_wide = bounds(sides[1])[0] - bounds(sides[0])[2] > ROW_GAP * page.em
            yield Region.of_parts("halves", SURE - (0.01 if is_wide else 0.02), sides)


def _are_halves(sides: tuple[list[Span], list[Span]], x: float, page: Evidence) -> bool:
    if all(_has_own_rules(side, x, page) for side in sides):
        return True
    narrow, wide = sorted(right - left for left, _, right, _ in map(bounds, sides))
    if narrow < _ALIKE * wide or not all(_are_entries(rows_of(side)) for side in sides):
        return False
    rows = [[row for row in rows_of(side) if len(row) > 1] for side in sides]
    top, bottom = max(own[0][0].bottom for own in rows), min(own[-1][0].top for own in rows)
    if bottom - top < page.em or len(page.drawing.across((x - 1, top, x + 1, bottom))) > 1:
        return False
    start, end = bounds(sides[0])[2], bounds(sides[1])[0]
    walls = (r for r in page.drawing.verticals if start < r.at < end)
    if any(r.start < top and bottom < r.end for r in walls) and _has_labels(rows[1]):
        return True
    return painted_apart(*sides) or _are_out_of_step(*rows)


def _has_own_rules(side: list[Span], x: float, page: Evidence) -> bool:
    """Tell whether rules run along its labelled rows from end to end, and stop at the gutter."""
    left, top, right, bottom = bounds(side)
    rules = page.drawing.across((left, top - page.em, right, bottom))
    long = [r for r in rules if r.start < left + page.em and r.end > (left + right) / 2]
    if not mostly(r.end > right - page.em and not r.start < x < r.end for r in long):
        return False
    lines = rows_of(side)
    rows = [row for row in lines if len(row) > 1]
    if len(rows) < max(_FEWEST_ROWS, len(lines) / 2):
        return False
    return mostly(has_word(row[0].text) and not is_amount(row[0]) for row in rows[1:])


def _are_entries(lines: list[Row]) -> bool:
    """Tell whether most lines have cells with words, and many of them end in an amount."""
    rows = [row for row in lines if len(row) > 1]
    if len(rows) < max(_FEWEST_ROWS, len(lines) / 2):
        return False
    is_worded = mostly(any(has_word(s.text) and not is_amount(s) for s in row[:2]) for row in rows)
    return is_worded and 2.2 * sum(is_amount(row[-1]) for row in rows) >= len(rows)


def _are_out_of_step(left: list[Row], right: list[Row]) -> bool:
    """Tell whether the right half has labels of its own, and many rows that the left lacks."""
    level = sum(any(abreast(a[-1], b[0]) for a in left) for b in right)
    return _has_labels(right) and level < MOST * min(len(left), len(right))


def _has_labels(rows: list[Row]) -> bool:
    return len(rows) > _FEWEST_ROWS and not any(is_amount(row[0]) for row in rows[1:])
