"""Things on either side of a gutter, whose lines need not be level: a table and a note, say."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from pdfmill.converter.layout.alignment import (
    LARGER,
    NEW_GAP,
    ROW_GAP,
    WIDE,
    Flow,
    abreast,
    are_labels,
    is_label_of,
    is_next_heading,
    mostly,
)
from pdfmill.converter.layout.drawing import MOST_DRAWN
from pdfmill.converter.layout.markers import is_marker, marker_of
from pdfmill.converter.layout.painting import painted_apart
from pdfmill.converter.layout.propose.halves import halves
from pdfmill.converter.layout.region import LIKELY, WEAK, Area, Evidence, Region
from pdfmill.converter.page.spans import (
    LEFT,
    TOP,
    Row,
    Span,
    bounds,
    rows_of,
    sides_of,
    slabs,
    usual_size,
)
from pdfmill.converter.text.scripts import has_word

_GUTTER = 0.9
"""Ems between two things that stand side by side, at least."""
_FAR_BELOW = 4.0
"""Ems of white space that one block may hold, if the order of painting shows that it goes on."""
_WIDEST_SPACE = 3.5
"""Ems between two words of a justified line, at most."""
_WIDEST_MARKER = 2.0
"""Ems."""
_FARTHEST_VALUE = 8.0
"""Ems from a label that has no colon."""
_MOST_GUTTERS = 8
"""Tried in one band of the page. More are those of a table."""


@dataclass
class _Band:
    """A slab of the area, in two sides."""

    left: list[Span]
    right: list[Span]
    top: float
    bottom: float

    @property
    def has_both(self) -> bool:
        return bool(self.left and self.right)

    @cached_property
    def neighbours(self) -> list[tuple[Row, Row]]:
        """The two sides of each printed row that has a common baseline across the gutter."""
        left = set(self.left)
        pairs = []
        for row in rows_of(self.left + self.right):
            before, after = [s for s in row if s in left], [s for s in row if s not in left]
            if before and after and _are_level(before[-1], after[0]):
                pairs.append((before, after))
        return pairs


def propose(area: Area) -> Iterator[Region]:
    if len(area.spans) > MOST_DRAWN:
        return  # So many are the cells of a table, or the labels of a map.
    if len(area.rows) == len(area.spans) and not _has_neighbours(area.rows):
        return
    em = area.page.em
    bands = slabs(area.spans, 0)
    gaps = [_gaps(band) for band in bands]
    seen: set[tuple[int, int, int]] = set()
    for at, own in enumerate(gaps):
        if len(own) < 3:
            continue
        has_solid = any(span.block for span in bands[at])
        inner = [gap for gap in own[1:-1] if gap[1] - gap[0] > _GUTTER * em * (not has_solid)]
        for gap in sorted(inner, key=lambda gap: gap[0] - gap[1])[:_MOST_GUTTERS]:
            if (at, *map(round, gap)) not in seen:
                first, last, x = _gutter(gaps, at, gap, min(_GUTTER * em, gap[1] - gap[0]))
                seen.update(
                    (n, round(a), round(b))
                    for n in range(first, last)
                    for a, b in gaps[n]
                    if -inf < a <= x <= b < inf
                )
                spans = [span for band in bands[first:last] for span in band]
                if any(s.left > x and (s.block or has_word(s.text)) for s in spans):
                    yield from halves(spans, x, area.page)
                    yield from _along(spans, x, area.page)


def _has_neighbours(rows: list[Row]) -> bool:
    """Tell whether any two of these lone spans overlap in height."""
    bottom = -inf
    for span in sorted([row[0] for row in rows], key=TOP):
        if span.top + span.size / 4 < bottom:
            return True
        bottom = max(bottom, span.bottom)
    return False


def _gaps(band: list[Span]) -> list[tuple[float, float]]:
    """Return the stretches that no span of the band covers, the two margins included."""
    gaps, edge = [], -inf
    for span in sorted(band, key=LEFT) if len(band) > 1 else band:
        if span.left > edge:
            gaps.append((edge, span.left))
        if span.right > edge:
            edge = span.right
    return [*gaps, (edge, inf)]


def _gutter(
    gaps: list[list[tuple[float, float]]], at: int, gap: tuple[float, float], narrowest: float
) -> tuple[int, int, float]:
    """Follow a gap up and down. Return the range of bands that it parts, and a place within it."""
    (start, end), reach = gap, []
    for step in (1, -1):
        n = at + step
        while 0 <= n < len(gaps):
            parts = [(max(start, a), min(end, b)) for a, b in gaps[n] if a <= end and start <= b]
            if not (wide := [(a, b) for a, b in parts if b - a >= narrowest]):
                break
            start, end = max(wide, key=lambda part: part[1] - part[0]) if wide[1:] else wide[0]
            n += step
        reach.append(n)
    return reach[1] + 1, reach[0], (start + end) / 2


def _along(spans: list[Span], x: float, page: Evidence) -> Iterator[Region]:
    """Propose each stretch of the gutter across which no row reads."""
    bands = []
    for slab in slabs(spans, NEW_GAP * page.em):
        _, top, _, bottom = bounds(slab)
        bands.append(_Band(*sides_of(slab, x), top, bottom))
    at = done = 0
    while at < len(bands):
        if not bands[at].has_both or _reads_across(bands[at]):
            at += 1
            continue
        shorter = whole = bands[at]
        first, end = at, at + 1
        while end < len(bands) and (grown := _joined(whole, bands[end], x, page)):
            shorter, whole, end = whole, grown, end + 1
        last = bands[end - 1]
        if not last.right and is_next_heading(last.left, shorter.left):
            whole, end = shorter, end - 1  # It heads what follows both sides.
        while first > done and not bands[first - 1].has_both:
            if not (grown := _joined(bands[first - 1], whole, x, page)):
                break
            whole, first = grown, first - 1
        around = [(bands[n], bands[n + 1]) for n in (first - 1, end - 1) if 0 <= n < len(bands) - 1]
        is_a_row = any(_are_rows(above, below, page.em) for above, below in around)
        if score := _score(whole, page.flow, is_a_row=is_a_row):
            yield Region.of_parts("beside", score, [whole.left, whole.right])
        at = done = end


def _joined(above: _Band, below: _Band, x: float, page: Evidence) -> _Band | None:
    """Return the two as one, if each side of the lower carries on that of the upper."""
    gap = (below.top - above.bottom) / page.em
    both = _Band(above.left + below.left, above.right + below.right, above.top, below.bottom)
    if gap > _FAR_BELOW or (below.has_both and _reads_across(below)):
        return None
    if page.drawing.across((x, above.bottom, x, below.top)):
        return None
    if not below.right and any(page.drawing.is_banner(span, x) for span in below.left):
        return None
    if all(band.has_both and _opens_with_level_regions(band) for band in (above, below)):
        return None
    if painted_apart(both.left, both.right):
        return both
    paired = [band for band in (above, below) if band.has_both]
    is_afresh = len(paired) == 2 and below.left[0].bold and below.right[0].bold
    if is_afresh and any(painted_apart(band.left, band.right) for band in paired):
        return None
    return both if gap < ROW_GAP else None


def _opens_with_level_regions(band: _Band) -> bool:
    """Tell whether each side begins with a settled region, such as a card, at one height."""
    left, right = band.left[0], band.right[0]
    return bool(left.block and right.block) and abs(left.top - right.top) < 2 * left.size


def _are_rows(above: _Band, below: _Band, em: float) -> bool:
    """Tell whether the two may be rows of one table."""
    return above.has_both and below.has_both and below.top - above.bottom < ROW_GAP * em


def _are_level(a: Span, b: Span) -> bool:
    """A small label may be set against the top of its larger value."""
    return abreast(a, b) or (a.size < b.size and b.top - 1 < a.top and a.bottom < b.bottom)


def _reads_across(band: _Band) -> bool:
    """Tell whether the right side holds the values of the labels on the left."""
    if are_labels(band.left, band.right):
        return True
    tied = sum(is_label_of(*pair) or _is_bold_label(*pair) for pair in band.neighbours)
    return tied > 0 and 2 * tied >= len(rows_of([span for span in band.right if not span.block]))


def _is_bold_label(before: Row, after: Row) -> bool:
    label, value = before[-1], after[0]
    is_near = value.left - label.right < _FARTHEST_VALUE * label.size
    return is_near and label.bold and not value.bold and label.width < 2 * WIDE * label.size


def _may_be_marker(span: Span) -> bool:
    return span.width < _WIDEST_MARKER * span.size or is_marker(span.text)


def _score(band: _Band, flow: Flow, *, is_a_row: bool) -> float:
    left, right = band.left, band.right
    if len(band.neighbours) == len(left) and all(_may_be_marker(s) and not s.block for s in left):
        return 0  # Each is the number of its own line, though a table may stand among the lines.
    if any(span.block for span in left + right):
        return LIKELY + 0.09 if len(band.neighbours) < 2 else WEAK
    if all((marker := marker_of(span.text)) and marker["tick"] for span in left):
        return 0
    lines = len(rows_of(left)), len(rows_of(right))
    sizes = usual_size(left), usual_size(right)
    if max(lines) == 1 and left[-1].text.rstrip().endswith(":") and not band.neighbours:
        return WEAK  # A label that stands a little lower than its value still comes first.
    # Bullets and numbers belong to what stands beside them.
    if max(lines) == 1 or mostly(map(_may_be_marker, left)):
        return 0
    is_unlike = max(sizes) > LARGER * min(sizes)
    is_loose = 2 * len(band.neighbours) < min(lines) + 1
    is_apart = painted_apart(left, right)
    is_near = bounds(right)[0] - bounds(left)[2] < _WIDEST_SPACE * max(sizes)
    if is_near and not (is_unlike or is_loose or (is_apart and len(band.neighbours) > 1)):
        return 0  # The spaces of a few justified lines may well stand under one another.
    if is_apart and not is_a_row and min(lines) > 1:
        return LIKELY + 0.03 if is_loose or is_unlike else LIKELY - 0.1
    if is_unlike and is_loose:
        return LIKELY - 0.05
    has_prose = any(sum(span in flow for span in side) > 1 for side in (left, right))
    has_body = all(sum(s.width > WIDE * s.size for s in side) > 1 for side in (left, right))
    return WEAK if is_apart or is_loose or has_body or has_prose else 0
