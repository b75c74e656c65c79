"""Where a page has a chart, as its axes and bars show."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from pdfmill.converter.layout.alignment import LARGER, in_line, mostly
from pdfmill.converter.layout.drawing import NEAR
from pdfmill.converter.layout.region import Evidence
from pdfmill.converter.page.spans import Span, bounds, is_numeric, rows_of, usual_size
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE
from pdfmill.model.geometry import around, grown

_LOWEST = 40
"""Points. The tallest bar of a chart is higher."""
_FEWEST_TICKS = 4
_FEWEST_BARS = 3
_OUT_OF_SCALE = 0.1
"""The share by which a bar's length may differ from what its rounded number asks for."""
_NAME_REACH = 10
"""Ems from a bar to the end of its name, at most."""
_MOST_COMPARED = 40
_TICK = re.compile(r"[$€£]? ?([-−–]?\d[\d,]*(?:\.\d+)?) ?[%kKMB]?-?")
"""OCR may read the mark beside a number as a dash."""


def axes(page: Evidence) -> Iterator[Box]:
    """Find numbers that fall by equal steps at equal distances, with no row beside most of them."""
    stacks: dict[int, list[tuple[Span, float]]] = defaultdict(list)
    for span in page.phrases:
        if len(span.text) < 12 and (value := _number(span)) is not None:
            for edge in {round(span.right / 3), -round(span.left / 3)}:
                stacks[edge].append((span, value))
    for stack in stacks.values():
        for ticks in _even_runs(stack) if len(stack) >= _FEWEST_TICKS else ():
            if plot := _plot_beside(ticks, page):
                yield plot


def _even_runs(stack: list[tuple[Span, float]]) -> Iterator[list[Span]]:
    run: list[Span] = []
    fall = step = 0.0
    for (above, high), (below, low) in pairwise(sorted(stack, key=lambda tick: tick[0].top)):
        down = below.middle - above.middle
        if run and abs(high - low - fall) < fall / 50 and abs(down - step) < step / 8:
            run.append(below)
            continue
        if len(run) >= _FEWEST_TICKS:
            yield run
        fall, step = high - low, down
        run = [above, below] if fall > 0 else []
    if len(run) >= _FEWEST_TICKS:
        yield run


def _plot_beside(ticks: list[Span], page: Evidence) -> Box | None:
    """Return the plot that the numbers measure. Those of a table, such as years, have cells."""
    left, top, right, bottom = box = bounds(ticks)
    em = ticks[0].size
    rules = [
        rule
        for rule in page.drawing.across((left - 3 * em, top - em, right + 3 * em, bottom + em))
        if rule.start > right - NEAR or rule.end < left + NEAR
    ]
    plot = around([box, *((r.start, r.at, r.end, r.at) for r in rules)])
    start, end = (plot[0], plot[2]) if rules else (left - 15 * em, right + 15 * em)
    in_rows = sum(
        any(
            other is not tick and abs(other.baseline - tick.baseline) < em / 10
            for other in page.places.meeting((start, tick.top, end, tick.bottom))
            if other.text.strip() != tick.text.strip()
        )
        for tick in ticks
    )
    if in_rows > len(ticks) / 2:
        return None
    return plot if rules else around([plot, *_level_axis(box, em, page)])


def _level_axis(ticks: Box, em: float, page: Evidence) -> list[Box]:
    """Return the numbers that run to the right from the foot of an upright axis, at even steps."""
    _, _, right, bottom = ticks
    below = page.places.meeting((right, bottom - em, page.drawing.width, bottom + 4 * em))
    for row in rows_of(filter(is_numeric, below)):
        steps = [b.centre - a.centre for a, b in pairwise(row)]
        uneven = (at for at, step in enumerate(steps) if abs(step - steps[0]) > em)
        if (count := next(uneven, len(steps)) + 1) >= _FEWEST_TICKS:
            return [bounds(row[:count])]
    return []


def upright_bars(page: Evidence) -> Iterator[Box]:
    """Find bars of one width that rise from one line to different heights.

    Two are enough if they are to scale, since a very low third one is taken for a rule.
    """
    groups: dict[tuple[int, int], set[Box]] = defaultdict(set)
    for shape in page.drawing.fills:
        if shape.segments <= RECTANGLE and NEAR < shape.width < 8 * page.em:
            groups[round(shape.box[3]), round(shape.width)].add(shape.box)
    for boxes in groups.values():
        count = min(len({round(box[1]) for box in boxes}), len({box[0] for box in boxes}))
        if count >= _FEWEST_BARS or (count == len(boxes) == 2 and _are_to_scale(boxes, page)):
            _, top, _, bottom = box = around(boxes)
            if bottom - top > _LOWEST:
                yield box


def _are_to_scale(bars: set[Box], page: Evidence) -> bool:
    """Tell whether the heights of upright bars are in proportion to the numbers above them."""
    scales = []
    for left, top, right, bottom in bars:
        above = page.places.meeting((left, top - 1.5 * page.em, right, top))
        if len(above) != 1 or not (value := _number(above[0])):
            return False
        scales.append((bottom - top) / value)
    return max(scales) - min(scales) < _OUT_OF_SCALE * max(scales)


def level_bars(page: Evidence) -> Iterator[Box]:
    """Find bars that run right from one line. Highlighted lines look alike, but hold words."""
    for bars in _level_groups(page):
        if len({round(box[2]) for box in bars}) > 4 and not any(map(page.places.within, bars)):
            yield around(bars)


def measured_bars(page: Evidence) -> Iterator[Box]:
    """Find level bars whose lengths are in proportion to the numbers in or after them."""
    for bars in _level_groups(page):
        values = {bar: value for bar in bars if (value := _value_of(bar, page))}
        if len(set(values.values())) >= _FEWEST_BARS:
            scales = [(bar[2] - bar[0]) / value for bar, value in values.items()]
            usual = median(scales)
            if mostly(abs(scale - usual) < _OUT_OF_SCALE * usual for scale in scales):
                yield _with_names(around(bars), page)


def _level_groups(page: Evidence) -> Iterator[set[Box]]:
    """Group the low rectangles that begin at one line, and end at several."""
    groups: dict[tuple[int, int], set[Box]] = defaultdict(set)
    for shape in page.drawing.fills:
        if shape.segments <= RECTANGLE and NEAR < shape.height < 3 * page.em:
            groups[round(shape.box[0]), round(shape.height)].add(shape.box)
    return (bars for bars in groups.values() if len({round(b[2]) for b in bars}) >= _FEWEST_BARS)


def _value_of(bar: Box, page: Evidence) -> float | None:
    left, top, right, bottom = bar
    near = page.places.within(bar) or page.places.meeting((left, top, right + page.em, bottom))
    return _number(near[0]) if len(near) == 1 else None


def _number(span: Span) -> float | None:
    tick = _TICK.fullmatch(span.text.strip())
    return float(re.sub("[−–]", "-", tick[1]).replace(",", "")) if tick else None


def series(page: Evidence) -> Iterator[Box]:
    """Find the bars that office programs draw as one path, by the numbers that they carry.

    The stripes of a table may be one path too, but they hold words, or numbers that are in line.
    """
    for shape in page.drawing.fills:
        if shape.segments <= RECTANGLE or shape.segments % RECTANGLE:
            continue
        if min(shape.width, shape.height) > page.em and max(shape.width, shape.height) > _LOWEST:
            values = page.places.within(shape.box)
            if mostly(map(is_numeric, values)) and _are_scattered(values):
                yield _with_names(shape.box, page)


def _are_scattered(values: list[Span]) -> bool:
    """Tell whether many are in line with none of the others, as no table's numbers are."""
    some = values[:_MOST_COMPARED]
    alone = sum(not any(in_line(a, b) for b in some if b is not a) for a in some)
    return 3 * alone >= len(some) and len(rows_of(some)) > 1


def _with_names(bars: Box, page: Evidence) -> Box:
    """Add the names that stand to the left of level bars, if there is one beside most numbers."""
    left, top, right, bottom = bars
    rows = rows_of(page.places.meeting((left - _NAME_REACH * page.em, top, right, bottom)))
    lefts = [[span for span in row if span.right < left + NEAR] for row in rows]
    largest = LARGER * usual_size(page.places.meeting(grown(bars, page.em, 0)))
    names = [own[-1] for own in lefts if own and own[-1].size < largest]
    names = [name for name in names if name not in page.body_text]
    return around([bars, bounds(names)]) if 2 * len(names) > len(rows) else bars
