"""Reading order: cutting a page into the columns that are read one after another."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from pdfmill.converter.layout.alignment import (
    BLANK_LINE,
    INDENT,
    LARGER,
    MOST,
    WIDE,
    Flow,
    abreast,
    ends_in_colon,
    mostly,
)
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.painting import overfull, painted_apart
from pdfmill.converter.layout.propose.margins import (
    LIST_LINES,
    PARAGRAPH_GAP,
    are_terms,
    interleaved,
    is_menu,
    is_sidebar,
)
from pdfmill.converter.layout.region import SURE, Area, Evidence, Region
from pdfmill.converter.page.spans import LEFT, Span, bounds, is_numeric, rows_of, sides_of, slabs
from pdfmill.converter.text.scripts import has_word

_STORY_GAP = 1.8
"""Ems of white space across all the columns, at which another article may begin."""
_PROSE = 0.3
"""The share of a column's text that runs on from line to line, at least."""
_NEARBY = 2.0
"""Ems within which a rule or a heading counts as being at a gutter, or above some text."""
_FEWEST_PHRASES = 4
"""In two columns together."""
_NUMBER = re.compile(r"\d{1,3}(?=[.)]? )")
_GUTTERS = 6
"""How many places are tried for each cut."""


def propose(area: Area) -> Iterator[Region]:
    """Find the longest gutter between columns of prose, but never one between those of a table."""
    page, best = area.page, None
    for x in _gutters(area.spans, page):
        for stretch, boxed in _clear_stretches(area.spans, x, page):
            if not best or len(stretch) > len(best.spans):
                found = _parts(_trimmed(stretch, x, page), x, page, boxed)
                if found and (not best or len(found.spans) > len(best.spans)):
                    best = found
    if best:
        yield best


def _gutters(spans: list[Span], page: Evidence) -> list[float]:
    """Return places just before several lines begin, or just after several lines of prose end."""
    wide = [span for span in spans if span.right - span.left > WIDE * span.size]
    if len(wide) < 2:
        return []
    em, lefts = page.em, [span.left for span in spans]
    edge, last = min(lefts) + INDENT * em, max(lefts)
    starts = Counter([span.left // 2 for span in wide if span.left > edge])
    gutters = [2 * at - em / 2 for at, count in starts.most_common(_GUTTERS) if count > 1]
    ends = [s.right for s in wide if s.right < last - em and s in page.flow]
    if len(ends) >= LIST_LINES and not any(0 < x - max(ends) < INDENT * em for x in gutters):
        gutters.append(max(ends) + em / 2)
    return sorted(gutters)


def _clear_stretches(
    spans: list[Span], x: float, page: Evidence
) -> Iterator[tuple[list[Span], bool]]:
    """The runs of the page in which nothing crosses `x`, and whether each is under a rule."""
    em = page.em
    crossing = {s for s in spans if s.left < x < s.right and not _hangs_over(s, x)}
    if 0 < 2 * len(crossing) < len(spans) - len(crossing):
        crossing -= overfull(spans, x, em)
    walls = [(s.top, s.bottom) for s in crossing]
    walls += [(top, bottom) for left, top, right, bottom in page.painted_tables if left < x < right]
    across = {
        r.at for r in page.drawing.rules if r.start < x - _NEARBY * em and r.end > x + _NEARBY * em
    }
    free = sorted([s for s in spans if s not in crossing], key=lambda s: s.top + s.bottom)
    middles = [(s.top + s.bottom) / 2 for s in free]
    top = -inf
    for (_, above), (bottom, _) in pairwise(
        [(-inf, -inf), *sorted(walls + [(at, at) for at in across]), (inf, inf)]
    ):
        top = max(top, above)
        if bottom > top:
            stretch = free[bisect(middles, top) : bisect(middles, bottom)]
            for story in _stories(stretch, x, em) if len(stretch) >= _FEWEST_PHRASES else ():
                if len(story) >= _FEWEST_PHRASES:
                    yield story, top in across and story[0].top - top < _NEARBY * em


def _hangs_over(line: Span, x: float) -> bool:
    """Tell whether only its bullet lies left of `x`."""
    if x - line.left > INDENT * line.size or not (line.words and marker_of(line.text)):
        return False
    return all(word.left >= x for word in line.words()[1:])


def _stories(stretch: list[Span], x: float, em: float) -> list[list[Span]]:
    """Part the stretch where space runs right across, and all above it was painted first."""
    first, *rest = slabs(stretch, _STORY_GAP * em)
    stories = [first]
    for at, slab in enumerate(rest):
        below = [span for other in rest[at:] for span in other if span.left < x]
        right = [span.order for span in stories[-1] if span.left >= x]
        left = [span.order for span in stories[-1] if span.left < x]
        is_titled = below and (below[0].bold or below[0].size > LARGER * em)
        if is_titled and left and len(right) > 1:
            beside = [span for other in rest[at:] for span in other if span.left >= x]
            is_painted_first = len(right) > 2 and _is_painted_first(right, left, below)
            if is_painted_first or _begin_under_title(below, beside):
                stories.append([])
        stories[-1] += slab
    return stories


def _begin_under_title(left: list[Span], right: list[Span]) -> bool:
    """Tell whether both columns begin level, below a title that has nothing beside it."""
    if not right or right[0].bold:
        return False
    title = [span for span in left if span.bottom < right[0].middle]
    is_title = all(span.bold or span.size > LARGER * right[0].size for span in title)
    return bool(title) and is_title and any(abreast(span, right[0]) for span in left)


def _is_painted_first(right: list[int], left: list[int], below: list[Span]) -> bool:
    """Tell whether the right column was not painted after the rest of the left one."""
    first, last = min(span.order for span in below), max(span.order for span in below)
    return max(right) < first or last < min(left)


def _trimmed(stretch: list[Span], x: float, page: Evidence) -> list[Span]:
    """Without the page header, footer or table that happens to leave the gutter clear."""
    em = page.em

    def is_stray(slab: list[Span]) -> bool:
        if not page.flow.keys().isdisjoint(slab):
            return False
        rows = rows_of(slab)
        if mostly(len(row) > 2 and row[0].left < x <= row[-1].left for row in rows):
            return True
        # A heading, table or picture at the head of the second column is part of it.
        heads = any(
            0 < s.left - x < _NEARBY * em and (s.bold or s.size > LARGER * em) for s in slab
        )
        brief = len(rows) == 1 or (len(rows) == 2 and all(s.size < em for s in slab))
        return brief and not heads and not any(s.block for s in slab)

    def is_letterhead(slab: list[Span]) -> bool:
        """Tell whether it stands above both columns, and is in line with neither."""
        edge = min(span.left for span in stretch if span.left >= x)
        return all(s.left > edge + INDENT * em and s not in page.flow and not s.block for s in slab)

    parts = slabs(stretch, BLANK_LINE * em)
    if len(parts) > 1 and parts[0][0].left >= x and is_letterhead(parts[0]):
        parts.pop(0)
    for end in (0, -1):
        while parts and is_stray(parts[end]):
            parts.pop(end)
    return _without_byline([span for part in parts for span in part], x)


def _without_byline(spans: list[Span], x: float) -> list[Span]:
    """Leave out a first line that was painted right across, and is flush with neither column."""
    if len(spans) < _FEWEST_PHRASES:
        return spans
    (one, other), rest = sorted(spans[:2], key=LEFT), spans[2:]
    if not (one.right < x < other.left and abreast(one, other)) or one.block or other.block:
        return spans
    for own, side in zip((one, other), sides_of(rest, x), strict=True):
        if not side or own.left < bounds(side)[0] + own.size:
            return spans
    return rest if all(one.order <= other.order < span.order for span in rest) else spans


def _parts(spans: list[Span], x: float, page: Evidence, boxed: bool) -> Region | None:
    """Return the spans on either side of `x` in reading order, unless they read across it."""
    left = [s for s in spans if s.right <= x or (s.left < x and not _hangs_over(s, x))]
    right = [s for s in spans if s.left >= x or (s.right > x and _hangs_over(s, x))]
    if not left or not right:
        return None
    if found := _titled_cells(spans, x, page.em):
        return Region.of_parts("titled cells", SURE, found)
    if boxed and _start_level([s for s in right if s not in page.carried_on], left, page):
        return None
    begun = _row_above(right[0], page)
    if (boxed or begun) and _is_row_of_table(begun + spans):
        return None
    if is_sidebar(left, right, page.flow):
        if is_menu(left, right, page):
            return Region.of_parts("sidebar", SURE, [left, right])
        return Region.of_parts("sidebar", SURE, interleaved(left, right, page))
    is_numbers = any(mostly(map(is_numeric, side)) for side in (left, right))
    if is_numbers or mostly(map(ends_in_colon, left)) or not _are_columns(left, right, page):
        return None
    if are_terms(slabs(left, PARAGRAPH_GAP * page.em), right, page.em):
        return Region.of_parts("terms", SURE, interleaved(left, right, page))
    return Region("parts", "columns", SURE, left + right, [left, right], runs_on=True)


def _titled_cells(spans: list[Span], x: float, em: float) -> list[list[Span]]:
    """Find rows of two cells, each a title over its text. Numbered ones are read by number."""
    if sum(span.size > LARGER * em for span in spans) < 4:
        return []
    rows = rows_of(s for s in spans if s.size > LARGER * em and has_word(s.text))
    heads = [row for row in rows if len(row) == 2 and row[0].left < x <= row[1].left]
    if len(heads) < 2 or len(heads) < len(rows):
        return []
    tops = [-inf, *(left.top for left, _ in heads[1:]), inf]
    found = [
        [s for s in spans if top < s.middle <= bottom and (s.left < x) == is_left]
        for top, bottom in pairwise(tops)
        for is_left in (True, False)
    ]
    numbers = [int(number[0]) for pair in heads for s in pair if (number := _NUMBER.match(s.text))]
    if len(set(numbers)) == len(found):
        return [cell for _, cell in sorted(zip(numbers, found, strict=True))]
    return found if heads[0][1].order < heads[1][0].order else []


def _are_columns(left: list[Span], right: list[Span], page: Evidence) -> bool:
    flow = page.flow
    if _is_prose(left, flow) and _is_prose(right, flow):
        return True
    if painted_apart(left, right) and all(any(s in flow for s in side) for side in (left, right)):
        return True
    for prose, other in ((left, right), (right, left)):
        running = [s for s in prose if s in flow]
        sentences_end = sum(flow[s] not in flow for s in running)
        if len(running) >= 2 * max(2, sentences_end) and _is_prose(prose, flow):
            entries = [slab[0] for slab in slabs(other, PARAGRAPH_GAP * other[0].size)]
            return not _start_level(entries, prose, page)
    return _is_half(left, right, page.em) and _is_half(right, left, page.em)


def _is_prose(side: list[Span], flow: Flow) -> bool:
    running = [len(s.text) for s in side if s in flow]
    return len(running) > 1 and sum(running) > _PROSE * sum([len(s.text) for s in side])


def _start_level(entries: list[Span], other: list[Span], page: Evidence) -> bool:
    """Whether most of the entries begin level with one on the other side, as in a table."""
    starts = sorted(s.middle for s in other if s not in page.carried_on and not s.block)
    beside = [bisect(starts, entry.top) < bisect(starts, entry.bottom) for entry in entries]
    return sum(beside) > 1 and mostly(beside)


def _row_above(first: Span, page: Evidence) -> list[Span]:
    """Return the row in which the sentence of a column's first line has begun, if any."""
    if first not in page.carried_on:
        return []
    line = next(line for line, rest in page.flow.items() if rest is first)
    return page.places.meeting((-inf, line.middle, inf, line.middle))


def _is_row_of_table(spans: list[Span]) -> bool:
    """Tell whether a short cell stands between the first lines, with nothing under it."""
    first, *rest = rows_of(spans)
    below = [span for row in rest for span in row]
    return any(
        not (cell.block or any(s.left < cell.right and cell.left < s.right for s in below))
        for cell in first[1:-1]
    )


def _is_half(side: list[Span], other: list[Span], em: float) -> bool:
    """Whether this is one of two like columns of short entries, as in an index."""
    (left, _, right, _), (other_left, _, other_right, _) = bounds(side), bounds(other)
    if right - left < max(2 * WIDE * em, MOST * (other_right - other_left)):
        return False
    rows = rows_of(side)
    return len(rows) >= LIST_LINES and mostly(
        len(row) == 1 and not is_numeric(row[0]) for row in rows
    )
