"""Words that lie across a page, and are no part of what it says."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf

from pdfmill.converter.page.spans import Span, bounds, usual_size
from pdfmill.model.facts import WHITE, lightness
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


def slanted_watermarks(spans: Sequence[Span], body: Sequence[Span]) -> list[Span]:
    """A stamp is smaller and darker."""
    counts = Counter(span.text.strip() for span in spans if len(span.text) >= _SHORTEST_TILE[1])
    huge = _HUGE * min(usual_size(body), _BODY)
    return [
        span
        for span in spans
        if span.size >= huge
        or counts[span.text.strip()] >= _TILES
        or (span.look and (span.look.artifact or lightness(span.look.colour) > _PALE))
    ]


def level_watermarks(spans: Sequence[Span]) -> list[Span]:
    looks = {span.look for span in spans}
    named = {look for look in looks if look and look.artifact == "Watermark"}
    greys = {x for x in looks if x and x.colour != WHITE and lightness(x.colour) > _PALE}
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
