"""Parting a page into what can be laid out in one piece: its directions, and the pages on it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from pdfmill.model import Box
from pdfmill.reading.facts import Facts, Rule, Rules, holds, lightness
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import (
    Row,
    Span,
    bounds,
    is_figure,
    joined,
    phrases,
    rows_of,
    usual_size,
)

_PALE = 0.6
"""The lightness, from 0 to 1, of the darkest watermark that lies level."""
_LARGE = 2.5
"""A watermark's size against the body's."""
_TILES = 4
"""Pale words that stand this often on a page, far apart, are a watermark."""
_LONGEST_HEAD = 40
_GUTTER = 0.02
"""The clear share of the sheet on each side of the fold between two pages."""
_SHRUNK = 7.5
"""Points. Four pages to a sheet have smaller type."""
_FOLIO = re.compile(r"(?:\w+ |[-–] ?)?(\d{1,4})(?: ?[-–]| (?:of|/) \d+)?")


def main_turns(facts: Facts) -> int:
    """How many quarter turns clockwise most of the page's text is written at."""
    lengths: Counter[int] = Counter()
    for word in facts.words:
        if word.look.angle:
            lengths[word.look.angle] += len(word.text)
    if not lengths:
        return 0
    lengths[0] = sum(len(word.text) for word in facts.words) - lengths.total()
    return max(range(4), key=lambda turns: lengths[90 * turns])


def watermarks(spans: Sequence[Span], others: Sequence[Span], *, diagonal: bool) -> list[Span]:
    """Those of the spans that lie across the page, and are no part of what it says."""
    pale = [s for s in spans if s.look and (lightness(s.look.colour) > _PALE or s.look.artifact)]
    if not pale and not diagonal:
        return []
    body = usual_size(others)
    if diagonal:
        counts = Counter(span.text.strip() for span in spans if len(span.text) > 12)
        large = 2 * _LARGE * min(body, 10)  # A stamp is smaller, and darker.
        return [
            s for s in spans if s.size >= large or s in pale or counts[s.text.strip()] >= _TILES
        ]
    repeats: dict[str, list[Span]] = defaultdict(list)
    marks: list[Span] = []
    for span in pale:
        assert span.look
        is_grey = _PALE < lightness(span.look.colour) < 0.98
        if is_grey and len(span.text.strip()) > 3:
            repeats[span.text.strip()].append(span)
        is_large = is_grey and span.size > _LARGE * body
        if span.look.artifact == "Watermark" or (is_large and _lies_across(span, others)):
            marks.append(span)
    for text, tiles in repeats.items():
        if _is_tiling(tiles, others):
            # A tile at the page's edge may be cut short.
            marks += [s for s in pale if _is_like(s, tiles[0]) and s.text.strip() in text]
    return marks


def _lies_across(span: Span, others: Sequence[Span]) -> bool:
    is_huge = span.size > 2 * _LARGE * usual_size(others) and span.text.isupper()
    return is_huge or any(_meet(span, other) for other in others if other.size < span.size / 2)


def _is_like(a: Span, b: Span) -> bool:
    return bool(a.look and b.look and (a.size, a.look.colour) == (b.size, b.look.colour))


def _meet(a: Span, b: Span) -> bool:
    return a.left < b.right and b.left < a.right and a.top < b.middle < a.bottom


def _is_tiling(tiles: list[Span], others: Sequence[Span]) -> bool:
    """Grey words that repeat down a table's column neither spread so wide nor cross other text."""
    if len(tiles) < _TILES:
        return False
    left, top, right, bottom = bounds(tiles)
    dark = [other for other in others if not _is_like(other, tiles[0])]
    crosses = any(_meet(tile, other) for tile in tiles[:40] for other in dark)
    outer = bounds(dark) if dark else (left, top, right, bottom)
    return crosses or (right - left > 2 * tiles[0].width and bottom > outer[3] and top < outer[3])


def column_heads(turned: Sequence[Span], upright: Sequence[Span], rules: Rules) -> list[Span]:
    """Those of the sideways spans that stand in a table. Each is placed at its lower end."""
    return [
        s for s in turned if _is_in_cell(s, upright, rules) or _heads_a_column(s, turned, upright)
    ]


def _is_in_cell(span: Span, upright: Sequence[Span], rules: Rules) -> bool:
    """Rules stand close on both sides of it, and run on beside upright text."""
    near = [
        r
        for r in rules.vertical
        if r.start < span.middle < r.end and abs(r.at - span.centre) < 4 * span.size
    ]
    if len({r.at < span.centre for r in near}) < 2:
        return False
    reach = 8 * span.size
    return any(
        span.top - reach < s.middle < span.bottom + reach and abs(s.centre - span.centre) < reach
        for s in upright
    ) and any(r.start < span.centre < r.end for r in rules.horizontal)


def _heads_a_column(span: Span, turned: Sequence[Span], upright: Sequence[Span]) -> bool:
    size = span.size
    level = sum(abs(other.bottom - span.bottom) < size / 2 for other in turned)
    if level < 2 or len(span.text) > _LONGEST_HEAD:
        return False
    below = [s for s in upright if 0 < s.middle - span.bottom < 4.5 * size and s.width < 8 * size]
    return sum(s.left - size < span.centre < s.right + size for s in below) > 1


def pages_on(sheet: Sheet) -> list[tuple[Sheet, list[Span]]]:
    """The pages of a spread or a handout in order, each with its running head or foot."""
    is_small = usual_size(sheet.spans) < _SHRUNK
    grids = [(2, 2)] * is_small + [(2, 1)] * (sheet.width > 1.15 * sheet.height)
    for across, down in grids:
        width, height = sheet.width / across, sheet.height / down
        corners = [(x * width, y * height) for y, x in product(range(down), range(across))]
        boxes = [(x, y, x + width, y + height) for x, y in corners]
        parts = [[s for s in sheet.spans if holds(box, s.centre, s.middle)] for box in boxes]
        if sum(map(bool, parts)) < len(parts) // 2 + 1 or not _is_folded(sheet, down):
            continue
        folios = [_folio(part) for part in parts if part]
        numbers = [number for number, _ in folios]
        is_numbered = all(b - a == 1 for a, b in pairwise(sorted(numbers)))
        pages = [(box, part) for box, part in zip(boxes, parts, strict=True) if part]
        if is_numbered:
            ordered = sorted(zip(folios, pages, strict=True), key=lambda pair: pair[0][0])
            return [
                (_page(sheet, box, part, edge), [joined(edge)])
                for (_, edge), (box, part) in ordered
            ]
        if not _read_across(parts[0], parts[1]):
            return [(_page(sheet, box, part, []), []) for box, part in pages]
    return [(sheet, [])]


def _is_folded(sheet: Sheet, down: int) -> bool:
    """Whether the middle is clear of text, and of every rule but a frame."""
    x, y = sheet.width / 2, sheet.height / 2
    across, along = _GUTTER * sheet.width, _GUTTER * sheet.height
    if any(s.left < x + across and s.right > x - across for s in sheet.spans):
        return False
    if sum(r.start < x - across and r.end > x + across for r in sheet.rules.horizontal) > down + 1:
        return False
    return down == 1 or not any(s.top < y + along and s.bottom > y - along for s in sheet.spans)


def _folio(spans: list[Span]) -> tuple[int, Row]:
    """The number at either end of the first or last line, and that line. Zero if it has none."""
    rows = [phrases(row) for row in rows_of(spans)]
    for row, inner in ((rows[-1], rows[-2:][0]), (rows[0], rows[:2][-1])):
        if len(row) < 4 and abs(row[0].middle - inner[0].middle) > 1.7 * inner[0].size:
            for end in (row[0], row[-1]):
                if number := _FOLIO.fullmatch(end.text.strip()):
                    return int(number[1]), [s for s in spans if end.top < s.middle < end.bottom]
    return 0, []


def _read_across(left: list[Span], right: list[Span]) -> bool:
    """Whether the two halves are one table: most lines of one have their cells in the other."""
    rows = [phrases(row) for row in rows_of([*left, *right])]
    own = min((s.left for s in right), default=0)
    both = [row for row in rows if row[0].left < own <= row[-1].left]
    short = [row for row in both if any(is_figure(s) or s.width < 10 * s.size for s in row)]
    return len(short) > 0.6 * min(len(rows_of(left)), len(rows_of(right)))


def _page(sheet: Sheet, box: Box, spans: list[Span], margin: Row) -> Sheet:
    left, top, right, bottom = box

    def inside(
        rules: Sequence[Rule], low: float, high: float, start: float, end: float
    ) -> list[Rule]:
        # The frame that a printer draws around each page is nearly as long as its side.
        return [
            r
            for r in rules
            if low <= r.at <= high
            and start < (r.start + r.end) / 2 < end
            and r.end - r.start < 0.88 * (end - start)
        ]

    rules = Rules(
        inside(sheet.rules.horizontal, top, bottom, left, right),
        inside(sheet.rules.vertical, left, right, top, bottom),
    )
    return replace(sheet, spans=[span for span in spans if span not in margin], rules=rules)
