"""What lies on a page and is no part of what it says: watermarks, and the numbers of its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric, level, usual_size
from pdfmill.converter.text.scripts import has_word
from pdfmill.model.facts import WHITE, Look, Rules, lightness
from pdfmill.model.places import Places

_PALE = 0.6
"""The lightness, from 0 to 1, of the darkest watermark that is known by its colour."""
_LARGE = 2.5
"""Ems of the body. Pale words so large are a watermark if they cross other text."""
_HUGE = 5
"""Ems of the body. Words so large are one if they are slanted, or pale capitals."""
_BODY = 10
"""Points. On a slide the body is larger, but a slanted watermark is not."""
_TILES = 4
"""Words that stand this often on a page may be a watermark."""
_SHORTEST_TILE = 4, 13
"""Characters, if it is level and if it is slanted, as the labels of a chart's axis are too."""

_FEWEST_NUMBERS = 5
"""Numbers in a column."""
_RAGGED = 0.6
"""Ems between the centres of two numbers in one column, as of 9 and 10."""
_PROSE = 12
"""Ems. A line this long is prose, where a table's cell would be shorter."""
_CARRIED_ON = 0.25
"""The share of the lines that begin in mid-sentence, at least."""
_STOP = re.compile(r"[.?!](?: |$)")
_STEPS = {1}, {5}, {10}


def slanted_watermarks(spans: Sequence[Span], body: Sequence[Span]) -> list[Span]:
    """Return the slanted spans that are no stamp, which is smaller and darker."""
    counts = Counter(span.text.strip() for span in spans if len(span.text) >= _SHORTEST_TILE[1])
    huge = _HUGE * min(usual_size(body), _BODY)
    return [
        span
        for span in spans
        if span.size >= huge
        or counts[span.text.strip()] >= _TILES
        or (span.look and (span.look.artifact or _is_pale(span.look)))
    ]


def _is_pale(look: Look) -> bool:
    """White words stand on a badge or a band of their own."""
    return look.colour != WHITE and lightness(look.colour) > _PALE


def level_watermarks(spans: Sequence[Span]) -> list[Span]:
    looks = {span.look for span in spans}
    named = {look for look in looks if look and look.artifact == "Watermark"}
    greys = {x for x in looks if x and _is_pale(x)}
    if not (named or greys):
        return []
    places, em = Places(spans), usual_size(spans)
    grey = [span for span in spans if span.look in greys]
    marks = [span for span in spans if span.look in named]
    marks += [span for span in grey if _lies_across(span, em, places)]
    repeats: dict[str, list[Span]] = defaultdict(list)
    for span in grey:
        repeats[span.text.strip()].append(span)
    for text, tiles in repeats.items():
        if len(text) >= _SHORTEST_TILE[0] and len(tiles) >= _TILES and _is_tiling(tiles, spans):
            # A tile at the page's edge may be cut short.
            marks += [s for s in grey if _is_like(s, tiles[0]) and s.text.strip() in text]
    return marks


def _lies_across(span: Span, em: float, places: Places[Span]) -> bool:
    if span.size <= _LARGE * em:
        return False
    is_below_text = places.meeting((-inf, -inf, inf, span.top))  # Or it is the page's title.
    if span.size > _HUGE * em and span.text.isupper() and is_below_text:
        return True
    return any(other.size < span.size / 2 for other in places.meeting(bounds([span])))


def _is_tiling(tiles: list[Span], spans: Sequence[Span]) -> bool:
    """Grey words that repeat down a table's column neither cross other text nor run on below it."""
    body = [span for span in spans if not _is_like(span, tiles[0])]
    places = Places(body)
    if any(places.meeting(bounds([tile])) for tile in tiles):
        return True
    left, top, right, bottom = bounds(tiles)
    return right - left > 2 * tiles[0].width and top < bounds(body)[3] < bottom


def _is_like(a: Span, b: Span) -> bool:
    return bool(a.look and b.look and (a.size, a.look.colour) == (b.size, b.look.colour))


def line_numbers(spans: list[Span], rules: Rules) -> list[Span]:
    """Return the numbers that rise evenly down a margin, beside sentences that run past them."""
    numbers = [span for span in spans if span.text.strip().isdecimal() and len(span.text) < 6]
    columns: list[list[Span]] = []
    last = -inf
    for number in sorted(numbers, key=lambda span: span.centre):
        if number.centre - last > _RAGGED * number.size:
            columns.append([])
        columns[-1].append(number)
        last = number.centre
    return [
        number
        for column in columns
        if len(column) >= _FEWEST_NUMBERS
        and _counts_lines(sorted(column, key=lambda span: span.top), spans, rules)
        for number in column
    ]


def _counts_lines(column: list[Span], spans: list[Span], rules: Rules) -> bool:
    steps = {int(b.text) - int(a.text) for a, b in pairwise(column)}
    if steps not in _STEPS:
        return False
    own, (_, top, _, bottom) = set(column), bounds(column)
    others = [span for span in spans if top < span.middle < bottom and span not in own]
    if not _is_in_margin(column, others, rules):
        return False
    beside = ([span for span in others if level(span, number)] for number in column)
    lines = [sorted(line, key=lambda span: span.left) for line in beside if line]
    if steps != {1}:  # Every fifth line has one, wherever its sentence has got to.
        beginnings = sum(not line[-1].text[0].islower() for line in lines)
        return beginnings < len(column) / 2 < sum(_is_prose([span]) for span in others)
    is_typed = all(span.mono for line in lines for span in line)
    if is_typed and any(s.text.rstrip().endswith((":", "{", ";", ")")) for r in lines for s in r):
        return True
    # A list's items may begin in lower case, but then they have a heading or no full stops.
    if _has_heading(column[0], spans) or not any(_STOP.search(s.text) for s in others):
        return False
    # The numbers of a list stand beside beginnings. These stand in mid-sentence too.
    return sum(_carries_on(*pair) for pair in pairwise(lines)) >= max(2, _CARRIED_ON * len(lines))


def _has_heading(first: Span, spans: list[Span]) -> bool:
    """Tell whether a short word stands over the numbers, as over a table's column."""
    above = first.left, first.top - 2 * first.size, first.right, first.top
    return any(
        s.width < _PROSE * s.size / 2 and has_word(s.text) for s in Places(spans).meeting(above)
    )


def _is_in_margin(column: list[Span], others: list[Span], rules: Rules) -> bool:
    """Tell whether no text or rule runs through the column, and few numbers stand beside it."""
    left, top, right, bottom = bounds(column)
    x = column[0].centre
    return (
        sum(top < rule.at < bottom and rule.start < x < rule.end for rule in rules.horizontal) < 2
        and not any(span.left < right and left < span.right for span in others)
        and sum(is_numeric(span) and span.text.strip("- ") != "" for span in others)
        <= len(column) / 2
    )


def _carries_on(above: Row, line: Row) -> bool:
    has_ended = above[-1].text.rstrip().endswith((".", ";"))
    return _is_prose(above) and not has_ended and line[0].text[0].islower()


def _is_prose(line: Row) -> bool:
    return line[-1].right - line[0].left > _PROSE * line[0].size
