"""Text that runs another way than its page's: a table's heads, a turned table, a label."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from msgspec import structs

from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, bounds, is_numeric, phrases, rows_of
from pdfmill.model import Block, Box
from pdfmill.model.facts import Facts, Rules
from pdfmill.model.geometry import centre, grown, meet, merged
from pdfmill.model.places import Places, among

_SIDE_MARGIN = 0.08
"""Of the page's width."""
_CLEAR = 18
"""Points between the page's text and a running head at its side, at least."""
_LABEL_REACH = 24
"""Points from a side label to the lines that it names, at most."""
_STRIP_LINES = 5
"""Turned text with more lines may be a table."""
_APART = 0.75, 0.15
"""Ems along and across a label's lines that are its own."""
_END_MARGIN = 0.15
"""Of its height. A running head stays upright on a page that is turned."""
_SENTENCE = 25
"""Characters. A phrase this long is prose."""
_LONGEST_HEAD = 40
"""Characters."""
_WIDEST_CELL = 8
"""Ems across a cell that has a turned head."""
_FIRST_CELLS = 4.5
"""Ems below a head, within which two cells of its column stand."""


def main_turns(facts: Facts) -> int:
    """Return how many quarter turns clockwise most of the page's text is written at.

    A table that is turned among upright sentences does not turn its page, however large it is.
    """
    if not any(word for word in facts.words if word.look.angle):
        return 0
    lengths: Counter[int] = Counter()
    prose: Counter[int] = Counter()
    margin = _END_MARGIN * facts.height
    for word in facts.words:
        lengths[word.look.angle] += len(word.text)
        in_body = word.look.angle or margin < word.baseline < facts.height - margin
        if in_body and len(word.text) >= _SENTENCE:
            prose[word.look.angle] += len(word.text)
    turns = max(range(4), key=lambda turns: lengths[90 * turns])
    return 0 if prose[0] > prose[90 * turns] else turns


def column_heads(
    turned: Sequence[Span], move: Callable[[Box], Box], upright: Sequence[Span], rules: Rules
) -> dict[Span, Span]:
    """Return the sideways spans that stand in a table, each with an upright one to take its place.

    `move` takes their boxes to the upright page.
    """
    feet = {span: _foot(span, move) for span in turned}
    places, bottoms = Places(upright), sorted(foot.bottom for foot in feet.values())
    return {
        span: foot
        for span, foot in feet.items()
        if _is_in_cell(foot, places, rules) or _heads_a_column(foot, bottoms, places)
    }


def stretches(turned: Sheet) -> list[Sheet]:
    """Part a strip of side labels, which only happen to be in line, so that each is read alone."""
    rows = [phrases(row) for row in rows_of(turned.spans)]
    if len(rows) > _STRIP_LINES or any(is_numeric(span) for row in rows for span in row):
        return [turned]
    lines = [
        (grown(bounds([s]), _APART[0] * s.size, _APART[1] * s.size), [s]) for s in chain(*rows)
    ]
    labels = merged(lines, lambda parts: list(chain(*parts)))
    return [replace(turned, spans=spans) for _, spans in labels]


def with_labels(blocks: list[Block], turned: list[Block], sheet: Sheet) -> list[Block]:
    """Put turned prose among the page's blocks. A side label goes before the lines beside it."""
    if not turned:
        return blocks
    before: dict[int, list[Block]] = defaultdict(list)
    others = []
    for label in (_as_label(block, sheet) for block in turned):
        if (at := _first_beside(label, blocks)) is None:
            others.append(label)
        else:
            before[at].append(label)
    placed = [own for at, block in enumerate(blocks) for own in (*_downwards(before[at]), block)]
    return among(placed, others)


def _downwards(labels: list[Block]) -> list[Block]:
    """Sort them by their middles, which the lines of one label share to within a few points."""
    return sorted(labels, key=lambda label: centre(label.box)[1] // _CLEAR if label.box else 0)


def _first_beside(label: Block, blocks: list[Block]) -> int | None:
    """Return the place of the first block that the label stands just to the left of."""
    if label.kind != "caption" or not label.box:
        return None
    _, top, right, bottom = label.box
    beside = right, top, right + _LABEL_REACH, bottom
    return next((at for at, b in enumerate(blocks) if b.box and meet(b.box, beside)), None)


def _as_label(block: Block, sheet: Sheet) -> Block:
    """Turned prose is a label or a stamp, unless it runs along the page's side, clear of it."""
    if block.kind not in ("heading", "paragraph") or not block.box:
        return block
    near = grown(block.box, _CLEAR, 0)
    in_body = _SIDE_MARGIN < centre(block.box)[0] / sheet.width < 1 - _SIDE_MARGIN
    if in_body or sum(meet(near, bounds([span])) for span in sheet.spans) > 1:
        return replace(block, kind="caption", level=0)
    return replace(block, kind="header", level=0, box=None)


def _foot(span: Span, move: Callable[[Box], Box]) -> Span:
    """Return the turned span as a narrow upright one, at its lower end."""
    ends = (
        move((x, span.top, x + span.size, span.bottom)) for x in (span.left, span.right - span.size)
    )
    end = max(ends, key=lambda end: end[3])
    x, bottom = centre(end)[0], end[3]
    return structs.replace(
        span, left=x - 1, top=bottom - span.size, right=x + 1, bottom=bottom, words=None
    )


def _is_in_cell(foot: Span, upright: Places[Span], rules: Rules) -> bool:
    """Tell whether rules stand close on both sides of it, and run on beside upright text."""
    x, y, reach = foot.centre, foot.middle, _WIDEST_CELL * foot.size
    sides = {r.at < x for r in rules.vertical if r.start < y < r.end and abs(r.at - x) < reach / 2}
    return (
        len(sides) == 2
        and bool(upright.within(grown(bounds([foot]), reach, reach)))
        and any(r.start < x < r.end for r in rules.horizontal)
    )


def _heads_a_column(foot: Span, bottoms: list[float], upright: Places[Span]) -> bool:
    """Tell whether it stands level with another, over short cells."""
    x, y, em = foot.centre, foot.bottom, foot.size
    level = bisect(bottoms, y + em / 2) - bisect(bottoms, y - em / 2)
    if level < 2 or len(foot.text) > _LONGEST_HEAD:
        return False
    below = upright.meeting((x - em, y, x + em, y + _FIRST_CELLS * em))
    return sum(cell.width < _WIDEST_CELL * em for cell in below) > 1
