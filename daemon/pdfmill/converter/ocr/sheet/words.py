"""Where each word of a line is printed, for the searchable copy. OCR places only whole lines."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from pdfmill.converter.ocr.picture import Picture, patch
from pdfmill.converter.ocr.sheet.measures import ems
from pdfmill.converter.page.spans import Span
from pdfmill.converter.text.scripts import leftmost_first
from pdfmill.model import Box, PrintedLine, PrintedWord
from pdfmill.model.geometry import scaled

_BODY = 0.7
"""Ems above the baseline in which letters are looked for."""
_SPACE = 0.3
"""Ems. A wider gap is no surer a space, and counts as this when the letters are shared out."""
_ASTRAY = 0.12
"""What each em from its expected place takes off a gap's width."""
_REACH = 2
"""Ems from its expected place, within which a space is looked for."""


def printed_lines(
    spans: Iterable[Span], inked: Picture, scale: float, to_page: Callable[[Picture], Picture]
) -> tuple[PrintedLine, ...]:
    """`inked` has `scale` pixels to each point of the sheet, and `to_page` leads from the sheet."""
    lines = [(span, words) for span in spans if (words := leftmost_first(span.text))]
    points = []
    for span, words in lines:
        points += [(span.left, span.baseline), (span.left, span.baseline - span.size)]
        points += [(x, span.baseline) for x in word_ends(span, words, inked, scale)]
    if not points:
        return ()
    placed = ((round(x, 1), round(y, 1)) for x, y in to_page(np.array(points)).tolist())
    return tuple(
        PrintedLine(
            round(float(np.hypot(*np.subtract(next(placed), next(placed)))), 1),
            tuple(PrintedWord(word, next(placed), next(placed)) for word in words),
        )
        for _, words in lines
    )


def spread_over(box: Box, text: str) -> PrintedLine:
    """Return a level line through the middle of a box, for a stamp whose words have no places."""
    left, top, right, bottom = box
    words = leftmost_first(text)
    pitch = (right - left) / max(1, len(" ".join(words)))
    size, placed = min(2 * pitch, bottom - top), []
    baseline = (top + bottom + _BODY * size) / 2
    for word in words:
        placed.append(PrintedWord(word, (left, baseline), (left + pitch * len(word), baseline)))
        left += pitch * (len(word) + 1)
    return PrintedLine(size, tuple(placed))


def word_ends(span: Span, words: list[str], inked: Picture, scale: float) -> Iterator[float]:
    """Yield where each word starts and ends: at the widest gap near where its letters run out."""
    box = span.left, span.baseline - _BODY * span.size, span.right, span.baseline
    columns = np.flatnonzero(patch(inked, scaled(box, scale)).any(axis=0)) / scale
    if len(columns) < 2 * len(words):
        columns = np.linspace(0, span.width, 20 * len(words))
    gaps = np.diff(columns) / span.size
    along = np.concatenate([[0], np.minimum(gaps, _SPACE).cumsum()])
    widths = [sum(map(ems, word)) for word in words]
    first = 0
    for number, width in enumerate(widths):
        last, later = len(gaps), len(words) - number - 1
        if later and first < last:
            rest = sum(widths[number:]) + _SPACE * later
            expected = along[first] + (along[-1] - along[first]) * width / rest
            astray = np.abs(along[first:-1] - expected)
            scores = np.minimum(gaps[first:], 2 * _SPACE) - _ASTRAY * astray - (astray > _REACH)
            last = first + int(scores.argmax())
        yield span.left + columns[first]
        yield span.left + columns[last] + 1 / scale
        first = min(last + 1, len(gaps))
