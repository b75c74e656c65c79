"""Code: which lines make one listing, and its text with the indents and blank lines as printed."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from pdfmill.converter.layout.prose.typeface import is_code
from pdfmill.converter.page.spans import Row, Span, joined
from pdfmill.converter.text.lines import without_controls

_OFF_GRID = 0.15
"""Of a letter's width or a line's height. Within a listing, text stands on a grid of these."""
_SHORT = 4
"""A line that goes so many times into the longest does not show its letters' width."""
_NARROWEST = 0.4
"""Ems: the least width of a letter."""
_WIDEST_GAP = 40
"""Letters, as before a comment."""
_BLANK_LINES = 2
"""In a row, at most."""
_USUAL_HEIGHT = 1.2
"""Ems from line to line, where a listing does not show its own."""
_LOOSEST = 2.2
"""Ems from line to line. A longer step has a blank line in it."""


def with_code_joined(row: Row) -> Row:
    """A line of code as one phrase, whatever its gaps, lest its comments become a column."""
    if not all(map(is_code, row)):
        return row
    pitch = _pitch(row)
    for before, span in pairwise(row):
        if span.left - before.right > _WIDEST_GAP * pitch or span.size != before.size:
            return row
        if not _is_whole((span.left - before.right) / pitch):
            return row
    return [joined(row)]


def line_height(lines: Sequence[Span]) -> float:
    """Of the code among these lines. Browsers round each line's place, so this is a mean."""
    steps = [
        below.middle - above.middle
        for above, below in pairwise(lines)
        if above.mono and below.mono and 1 <= (below.middle - above.middle) / below.size < _LOOSEST
    ]
    if not steps:
        return _USUAL_HEIGHT * next((line.size for line in lines if line.mono), 1)
    widest = min(steps) * (1 + _OFF_GRID)
    return fmean(step for step in steps if step < widest)


def goes_on(last: Span, line: Span, height: float) -> bool:
    """Whether the line is the next of a listing, or follows after blank lines."""
    lines = (line.middle - last.middle) / height
    # A word processor may give a blank line the height of the body's type.
    is_tall_blank = 2 < lines < 2 + 2 * _OFF_GRID
    return is_tall_blank or (_is_whole(lines) and round(lines) <= 1 + _BLANK_LINES) or lines < 1


def text_of(listing: Sequence[Span]) -> str:
    left, pitch = min(line.left for line in listing), _pitch(listing)
    height = line_height(listing)
    text = _spaced(listing[0], left, pitch)
    for above, line in pairwise(listing):
        text += "\n" * max(1, round((line.middle - above.middle) / height))
        text += _spaced(line, left, pitch)
    return without_controls(text)


def _spaced(line: Span, left: float, pitch: float) -> str:
    has_gaps = round(line.width / pitch) > len(line.text.strip())
    text, right = "", left
    for word in line.words() if has_gaps and line.words else [line]:
        text += " " * max(bool(text), round((word.left - right) / pitch)) + word.text.strip()
        right = word.right
    return text


def _pitch(spans: Sequence[Span]) -> float:
    """A letter's width. A line whose spaces were run together only seems to have wider ones."""
    lines = [(span.width, len(span.text.strip())) for span in spans]
    longest = max(letters for _, letters in lines)
    # A short line may end where its last letter's ink does.
    pitches = [width / letters for width, letters in lines if letters * _SHORT > longest]
    return max(min(pitches, default=0), _NARROWEST * spans[0].size)


def _is_whole(number: float) -> bool:
    return abs(number - round(number)) < _OFF_GRID
