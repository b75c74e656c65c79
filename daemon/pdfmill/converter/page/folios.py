"""Page numbers that stand so near to a sentence that they would be read as a part of it."""

from itertools import pairwise
from math import inf

from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, level
from pdfmill.model.places import Places

_MARGIN = 0.1
"""The share of the page's height that its head or its foot takes up."""
_PROSE = 12
"""Ems. A line this long is prose, where a table's cell would be shorter."""
_NEAR = 3
"""Ems from a line's end to a number that would be read with it, at most."""
_FEWEST_LINES = 4
"""So many lines that end in one place show the edge of the text."""


def stray_folios(sheet: Sheet) -> list[Span]:
    numbers = [s for s in sheet.spans if len(s.text) < 5 and s.text.strip().isdecimal()]
    if not numbers or len(numbers) > len(sheet.spans) / _FEWEST_LINES:
        return []
    found = [number for number in numbers if _is_beside_text(number, sheet)]
    for pair in pairwise(numbers):
        found += pair if _is_old_page_break(*pair, sheet.spans) else ()
    return found


def _is_beside_text(number: Span, sheet: Sheet) -> bool:
    """Tell whether it has the right margin to itself, beside the first or last lines of prose."""
    if _MARGIN < number.middle / sheet.height < 1 - _MARGIN:
        return False
    if any(span.right > number.left for span in sheet.spans if span is not number):
        return False
    em = number.size
    lines = [s for s in sheet.spans if s.width > _PROSE * em and number.left - s.right < _NEAR * em]
    return len(lines) >= _FEWEST_LINES and any(
        level(line, number) and line.look is not number.look and number.left - line.right > em
        for line in lines
    )


def _is_old_page_break(foot: Span, head: Span, spans: list[Span]) -> bool:
    """A filing that was set anew keeps its old pages' numbers: one centred, the next under it."""
    em = foot.size
    if not (em / 2 < head.middle - foot.middle < 2 * em and foot.left - head.right > _PROSE * em):
        return False
    if int(head.text) != int(foot.text) + 1:
        return False
    near = Places(spans).meeting((-inf, foot.top - em, inf, head.middle))
    return len(near) == 2
