"""The rules and shading of a page, as evidence of its columns and tables."""

from bisect import bisect, bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Row, Span
from pdfmill.model import Box
from pdfmill.model.facts import WHITE, Colour, Rule, Shape
from pdfmill.model.geometry import holds

NEAR = 3.0
"""Points. Rules this close are one rule, or touch."""
MOST_DRAWN = 1000
"""Rules or fills. More are a map or a chart."""
FRAME_SEGMENTS = 20
"""In a frame with rounded corners, at most."""

_BANNER = 2.5
"""Ems. A taller fill holds more than a title."""

_AT, _START = attrgetter("at"), attrgetter("start")


@dataclass(frozen=True, slots=True)
class Drawing:
    height: float
    """Of the page."""
    rules: Sequence[Rule] = ()
    """The horizontal ones, from the top."""
    verticals: Sequence[Rule] = ()
    fills: Sequence[Shape] = ()
    shapes: Sequence[Shape] = ()
    bars: Sequence[Rule] = ()
    """The horizontal rules as they were drawn, short ones too."""
    width: float = 0

    @classmethod
    def of(cls, sheet: Sheet) -> "Drawing":
        fills = [shape for shape in sheet.shapes if shape.fill and shape.fill != WHITE]
        rules, verticals = map(whole_rules, sheet.rules)
        fills = fills if len(fills) <= MOST_DRAWN else []
        return cls(
            sheet.height,
            rules,
            verticals,
            fills,
            sheet.shapes,
            sheet.rules.horizontal,
            sheet.width,
        )

    def across(self, box: Box) -> list[Rule]:
        """The rules that pass through the box."""
        left, top, right, bottom = box
        first, last = bisect(self.rules, top, key=_AT), bisect(self.rules, bottom, key=_AT)
        return [rule for rule in self.rules[first:last] if rule.start < right and rule.end > left]

    def is_banner(self, span: Span, x: float) -> bool:
        """Tell whether it stands on a low band that runs on well past `x`."""
        reach = 2 * span.size
        return any(
            holds(fill.box, span.centre, span.middle)
            for fill in self.fills
            if fill.height < _BANNER * span.size and fill.box[0] + reach < x < fill.box[2] - reach
        )

    def touching(self, upright: Rule) -> set[Rule]:
        """The horizontal rules that meet this vertical one."""
        x, top, bottom = upright
        first = bisect_left(self.rules, top - NEAR, key=_AT)
        level = self.rules[first : bisect(self.rules, bottom + NEAR, key=_AT)]
        return {rule for rule in level if rule.start - NEAR <= x <= rule.end + NEAR}

    def between(self, above: Row, below: Row) -> list[Rule]:
        """The rules that part two printed rows. An underline does not."""
        if not self.rules:
            return []
        left, right = min(above[0].left, below[0].left), max(above[-1].right, below[-1].right)
        return [
            rule
            for rule in self.across((left, above[0].middle, right, below[0].middle))
            if not any(s.left - NEAR < rule.start and rule.end < s.right + NEAR for s in above)
        ]

    def shade(self, span: Span) -> Colour | None:
        """The colour of its cell. A highlight, which ends with the text, is none."""
        if not self.fills:
            return None
        x, y = span.centre, span.middle
        for fill in reversed(self.fills):
            left, top, right, bottom = fill.box
            if (
                left < x < right
                and top < y < bottom
                and max(right - left - span.width, bottom - top - span.size) > span.size
            ):
                return fill.fill
        return None


def whole_rules(rules: Iterable[Rule]) -> list[Rule]:
    """Join the pieces and doubled strokes that rules are drawn in."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules):
        if not tracks or rule.at - tracks[-1][0].at > NEAR:
            tracks.append([])
        tracks[-1].append(rule)
    whole: list[Rule] = []
    for track in tracks:
        if len(track) == 1:
            whole += track
            continue
        at = track[0].at
        track.sort(key=_START)
        _, start, end = track[0]
        for rule in track:
            if rule.start > end + NEAR:
                whole.append(Rule(at, start, end))
                start = rule.start
            if rule.end > end:
                end = rule.end
        whole.append(Rule(at, start, end))
    return [rule for rule in whole if rule.end - rule.start > 2 * NEAR]
