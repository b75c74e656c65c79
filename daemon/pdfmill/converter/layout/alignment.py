"""How phrases and rows stand to one another."""

from collections.abc import Iterable, Iterator
from math import inf

from pdfmill.converter.page.spans import TOP, Row, Span
from pdfmill.converter.text.numerals import AMOUNT
from pdfmill.model.places import Places

MOST = 0.7
"""The share that counts as most."""
FLUSH = 0.1
"""Ems by which edges may differ and still be in line."""
ROW_GAP = 2.6
"""Ems of white space between two rows, at most."""
WRAP_GAP = 0.7
"""Ems of white space between the lines of a cell, at most."""
NEW_GAP = 0.9
"""Ems of white space above a row, from which on it may begin another table."""
LARGER = 1.15
"""The ratio of sizes from which type is meant to be larger."""
WIDE = 6.0
"""Ems. A narrower phrase may be a number or a label, and says nothing of columns."""
BLANK_LINE = 1.1
"""Ems of white space at which a paragraph has ended for certain."""
INDENT = 3.0
"""Ems by which a line may be set in from the one above."""
_PROSE_LINE = 9.0
"""Ems. A shorter line is not taken to run on."""
_LOOK_AHEAD = 16
"""Phrases among which to seek the line below."""
_RUNNING_LINES = 4
"""Lines that run on, at least, in a stack that is prose and no long label."""
_FEWEST_LABELS = 4
_OFF_LINE = 0.3
"""Ems by which the baselines of a row's cells may differ."""


Flow = dict[Span, Span]
"""For each line of prose that runs on, the line below that carries on its sentence."""


def mostly(facts: Iterable[object]) -> bool:
    """Whether there are any, and most are true."""
    found = list(map(bool, facts))
    return bool(found) and sum(found) >= MOST * len(found)


def gap_between(above: Row, below: Row) -> float:
    """In ems."""
    top, bottom = inf, -inf
    for span in below:  # Three times as quick as `min` and `max`.
        if span.top < top:
            top = span.top
    for span in above:
        if span.bottom > bottom:
            bottom = span.bottom
    return (top - bottom) / below[0].size


def staggered(above: Row, below: Row) -> bool:
    """Whether the two overlap in height, as a cell does that is centred beside a taller one."""
    a, b = above[0], below[0]
    is_beside = a.left > below[-1].right + a.size or b.left > above[-1].right + a.size
    return a.bottom - b.top > FLUSH * a.size and is_beside and not (a.block or b.block)


def in_line(a: Span, b: Span) -> bool:
    """Whether the two share their left edge, their right edge or their centre."""
    off = FLUSH * a.size
    return (
        abs(a.left - b.left) < off or abs(a.right - b.right) < off or abs(a.centre - b.centre) < off
    )


def abreast(a: Span, b: Span) -> bool:
    """OCR takes a cell with a tall sign, such as $, for larger type about the same middle."""
    if a.bottom == b.bottom and a.size == b.size:
        return True
    em = min(a.size, b.size)
    return abs(a.baseline - b.baseline) < _OFF_LINE * em or abs(a.middle - b.middle) < FLUSH * em


def flow_of(phrases: list[Span]) -> Flow:
    flow = {}
    ordered = sorted(phrases, key=TOP)
    for at, line in enumerate(ordered):
        if line.right - line.left < _PROSE_LINE * line.size or line.block:
            continue
        for below in ordered[at + 1 : at + _LOOK_AHEAD]:
            if below.top > line.bottom + BLANK_LINE * line.size:
                break
            if abs(below.left - line.left) < INDENT * line.size and below.top > line.middle:
                first = below.text[:1]
                if first.isalpha() and not first.isupper():
                    flow[line] = below
                break
    return flow


def paragraph_lines(starts: list[Span], flow: Flow, places: Places[Span]) -> set[Span]:
    """Return the stacks of like lines around the `starts` in which several sentences run on."""
    found: set[Span] = set()
    seen: set[Span] = set()
    for start in starts:
        if start not in seen:
            stack = {start, *_stacked(start, -1, places), *_stacked(start, 1, places)}
            seen |= stack
            if sum(line in flow for line in stack) >= _RUNNING_LINES:
                found |= stack
    return found


def _stacked(line: Span, step: int, places: Places[Span]) -> Iterator[Span]:
    """Yield the lines of its size that begin flush with it, going up or down."""
    while True:
        top, bottom = sorted(line.middle + step * ems * line.size for ems in (0.5, 2 + BLANK_LINE))
        for other in places.meeting((line.left, top, line.left + line.size, bottom))[::step]:
            if other.size == line.size > 0 and abs(other.left - line.left) < line.size / 2:
                yield (line := other)
                break
        else:
            return


def is_label_of(before: Row, after: Row) -> bool:
    """Tell whether the first of two stretches of a row ends in the label of the second's value."""
    value = after[0].text.strip()
    if value.startswith(":") or AMOUNT.fullmatch(value.strip("[]")):
        return True
    is_next_label = ": " in f"{value} " or any(span.text.startswith(":") for span in after[1:2])
    return ends_in_colon(before[-1]) and not is_next_label


def is_next_heading(lines: list[Span], above: list[Span]) -> bool:
    """Tell whether the lines are one bold title, larger than the text that it stands below."""
    title = lines[0]
    if len(lines) > 1 or not title.bold or is_amount(title):
        return False
    is_larger = all(title.size > LARGER * span.size for span in above)
    return is_larger and gap_between(above, lines) > WRAP_GAP


def is_amount(span: Span) -> bool:
    """Tell whether it is a number, alone or with its currency or unit."""
    return bool(AMOUNT.fullmatch(span.text.strip()))


def ends_in_colon(span: Span) -> bool:
    """Tell whether the phrase ends in a colon, which marks it as the label of a value."""
    return span.text.rstrip().endswith((":", "："))


def are_labels(lines: list[Span], values: list[Span]) -> bool:
    """Tell whether these are several lines without a digit, each level with one of the values."""
    plain = [line for line in lines if not line.bold]
    if len(plain) < _FEWEST_LABELS or any(c.isdigit() for line in plain for c in line.text):
        return False
    is_level = all(any(abreast(line, value) for value in values) for line in plain)
    return is_level and sum(line.text[:1].isupper() for line in plain) == len(plain)
