"""Mending a scanned table's cells: heads that OCR fused or split, and rules that are none."""

from bisect import bisect
from collections.abc import Iterable
from itertools import chain, pairwise
from math import inf

from msgspec import structs

from pdfmill.converter.ocr.picture import Phrase, Picture
from pdfmill.converter.ocr.sheet.words import word_ends
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric, rows_of
from pdfmill.converter.text.scripts import is_rtl
from pdfmill.model import Box
from pdfmill.model.facts import Rule, Rules
from pdfmill.model.geometry import centre, merged
from pdfmill.model.places import Places

_REACH = 4
"""Rows from a head to the first row of numbers, at most."""
_OFF_LINE = 0.9
"""Ems by which a head may end before or after the numbers under it."""
_GAP = 0.55
"""Ems between two heads, at least. A space is narrower."""
_MOST_SIDEWAYS = 3
"""Lines of one sideways head. More that touch are the heads of narrow columns."""
_FEWEST_ROWS = 3
_ON_EDGE = 2
"""Points from a shaded cell's edge to its rule, at most."""


def with_heads_parted(spans: list[Span], inked: Picture, scale: float) -> list[Span]:
    """Cut each line whose words end where the columns of numbers under it do."""
    rows = rows_of(spans)
    numbers = [[span for span in row if is_numeric(span)] for row in rows]
    parts: dict[Span, Row] = {}
    for at, row in enumerate(rows):
        below = max(numbers[at + 1 : at + 1 + _REACH], key=len, default=[])
        for span in row if len(below) > 1 else ():
            under = [cell for cell in below if span.left < cell.centre < span.right]
            if 1 < len(under) <= len(span.text.split()) and not is_rtl(span.text):
                parts[span] = _parted(span, under, inked, scale)
    return [part for span in spans for part in parts.get(span, [span])]


def _parted(line: Span, cells: Row, inked: Picture, scale: float) -> Row:
    words = line.text.split()
    ends = list(map(float, word_ends(line, words, inked, scale)))
    lefts, rights = ends[::2], ends[1::2]
    lasts = [min(range(len(words)), key=lambda at: abs(rights[at] - c.right)) for c in cells]
    cuts = [0, *(last + 1 for last in lasts)]
    is_level = all(
        abs(rights[last] - cell.right) < _OFF_LINE * line.size
        for last, cell in zip(lasts, cells, strict=True)
    )
    if not is_level or cuts[-1] < len(words) or len(set(cuts)) < len(cuts):
        return [line]
    if any(lefts[cut] - rights[cut - 1] < _GAP * line.size for cut in cuts[1:-1]):
        return [line]
    return [
        structs.replace(
            line, text=" ".join(words[a:b]), left=lefts[a], right=rights[b - 1], runs=(), mono=False
        )
        for a, b in pairwise(cuts)
    ]


def with_sideways_heads_joined(spans: list[Span], found: dict[Phrase, Span]) -> list[Span]:
    """Make one span of the touching lines of each head that is set sideways over numbers."""
    present, numbers = set(spans), Places([span for span in spans if is_numeric(span)])
    sideways = [(p.box, [p]) for p, span in found.items() if p.turns % 2 and span in present]
    whole: dict[Span, Row] = {}
    for _, lines in merged(sideways, lambda parts: list(chain(*parts))):
        if not 1 < len(lines) <= _MOST_SIDEWAYS:
            continue
        # A head that runs down the page has its first line on the right.
        runs_down = max(lines, key=lambda line: len(line.text)).turns == 1
        own = [found[line] for line in sorted(lines, key=lambda line: line.box, reverse=runs_down)]
        left, _, right, bottom = bounds(own)
        is_abreast = all(abs(a.centre - b.centre) > a.width / 2 for a, b in pairwise(own))
        if not (is_abreast and len(numbers.meeting((left, bottom, right, inf))) > 1):
            continue
        text, longest = " ".join(s.text for s in own), max(own, key=lambda span: len(span.text))
        whole |= {span: [] for span in own}
        whole[longest] = [structs.replace(longest, text=text, left=left, right=right, runs=())]
    return [part for span in spans for part in whole.get(span, [span])]


def without_smears(rules: Rules, spans: list[Span]) -> Rules:
    """Heavy letters run together into a stroke, which would cut their row of a grid in two."""
    places = Places(spans)

    def is_smear(rule: Rule) -> bool:
        return any(
            span.left - span.size < rule.start and rule.end < span.right + span.size
            for span in places.meeting((rule.start, rule.at - 1, rule.end, rule.at + 1))
            if span.top < rule.at < span.baseline
        )

    return rules._replace(horizontal=[rule for rule in rules.horizontal if not is_smear(rule)])


def is_shaded_cell(box: Box, rules: Rules) -> bool:
    """Tell whether a grainy patch lies in a grid, whose upright rules go on below it."""
    left, top, right, bottom = box
    walls = [r.at for r in rules.vertical if r.start < bottom and r.end > bottom + 2 * _ON_EDGE]
    floors = (r for r in rules.horizontal if r.at > top and r.start < right and r.end > left)
    heights = sorted(rule.at for rule in floors)
    has_rows_below = len(heights) - bisect(heights, bottom + _ON_EDGE) > 1
    return has_rows_below and _is_among(left, walls) and _is_among(right, walls)


def is_in_grid(box: Box, rules: Rules) -> bool:
    """Tell whether a patch has a rule on each side, and rows between those rules under it."""
    (x, y), bottom = centre(box), box[3]
    floors = [r.at for r in rules.horizontal if r.at > bottom and r.start < x < r.end]
    if len(floors) < _FEWEST_ROWS:
        return False
    walls = [
        r.at for r in rules.vertical if r.start < y and r.end > sorted(floors)[_FEWEST_ROWS - 1]
    ]
    return bool(walls) and min(walls) < x < max(walls)


def _is_among(x: float, walls: Iterable[float]) -> bool:
    return any(abs(x - wall) < 2 * _ON_EDGE for wall in walls)
