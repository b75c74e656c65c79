"""What OCR does not read, measured from the ink: each line's size and weight, and its bullet."""

import unicodedata
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.reading.facts import ASCENT, DESCENT
from pdfmill.reading.layout.spans import Span
from pdfmill.reading.ocr.picture import Phrase, Picture

_TALL, _SHORT, _IDEOGRAPH = 0.73, 0.52, 0.9
"""Ems: the height of a capital or an ascender, of an x, and of a Chinese character."""
_SAME_SIZE = 0.1
"""The share by which the measures of lines of one size may differ."""
_BOX = 1.25
"""Ems: the height of the box that OCR puts around a line."""
_CONTRAST = 64
"""Grey levels between ink and paper, at least."""
_BOLD = 1.22
"""The width of a bold stroke against the body's, at least."""
_BULLET = 0.15, 0.6
"""Ems across, at least and at most."""
_BULLET_REACH = 2.5
"""Ems from a bullet to its text, at most."""

_TALL_LETTERS = frozenset("bdfhkl")
_READ_BULLETS = frozenset("oO0。°·.•●○")
"""What OCR may make of a bullet."""


class _Measure(NamedTuple):
    """In pixels."""

    left: float
    right: float
    baseline: float
    size: float
    stroke: float


def spans_of(phrases: list[Phrase], picture: Picture, scale: float) -> dict[Phrase, Span]:
    """`scale` is the picture's pixels to a point."""
    if not phrases:
        return {}
    measures = {phrase: _measure(phrase, picture) for phrase in phrases}
    body = median(m.size for phrase, m in measures.items() for _ in phrase.text)
    stroke = median(m.stroke for phrase, m in measures.items() for _ in phrase.text)
    sizes = _evened([m.size for phrase, m in measures.items() if len(phrase.text) > 3], body)
    spans, bullets = {}, []
    for phrase, measure in measures.items():
        size = sizes.get(measure.size) or min(
            [body, *sizes.values()], key=lambda s: abs(s - measure.size)
        )
        text, left = phrase.text.strip(), measure.left
        if bullet := _bullet_before(text, measure, size, picture):
            text, left = f"• {text}", bullet
            bullets.append((bullet, measure.baseline - size / 3))
        box = (
            left,
            measure.baseline - ASCENT * size,
            measure.right,
            measure.baseline + DESCENT * size,
        )
        bold = measure.stroke > _BOLD * stroke and size >= body
        left, top, right, bottom = (at / scale for at in box)
        spans[phrase] = Span(text, left, top, right, bottom, round(size / scale, 1), bold)
    for phrase in [p for p in phrases if p.text.strip() in _READ_BULLETS]:
        left, top, right, bottom = phrase.box
        if any(left <= x + 1 <= right and top < y < bottom for x, y in bullets):
            del spans[phrase]
    return spans


def ems(character: str) -> float:
    """About how wide it is."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.28 if character in " .,:;'!|()-Iijlft" else 0.68 if character.isupper() else 0.52


def _blobs(patch: Picture) -> tuple[Picture, Picture]:
    """The patch's ink, and the left, top, width, height and area of each piece of it."""
    _, inked = cv2.threshold(patch, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    return inked, cv2.connectedComponentsWithStats(inked)[2][1:]


def _measure(phrase: Phrase, picture: Picture) -> _Measure:
    left, top, right, bottom = (max(0, round(at)) for at in phrase.box)
    patch, height = picture[top:bottom, left:right], bottom - top
    by_box = _Measure(
        left, right, bottom - height / 4, max(1, min(height, 2 * (right - left))) / _BOX, 0
    )
    if not patch.size:
        return by_box
    inked, blobs = _blobs(patch)
    # What does not cross the middle is a dot, a rule or a part of the next line.
    x, y, _, tall, _ = blobs[
        (blobs[:, 1] < height / 2) & (blobs[:, 1] + blobs[:, 3] > height / 2)
    ].T
    if not len(x) or not any(map(str.isalnum, phrase.text)):
        return by_box
    baseline = float(np.median(y + tall))
    rises = np.sort(baseline - y)[::-1]
    count = sum(c in _TALL_LETTERS or c.isupper() or c.isdigit() for c in phrase.text)
    if ems(phrase.text[len(phrase.text) // 2]) == 1:
        size = float((y + tall).max() - y.min()) / _IDEOGRAPH
    else:
        size = float(np.mean(rises[: max(1, count * 3 // 4)])) / (_TALL if count else _SHORT)
    outline = (inked[1:] != inked[:-1]).sum() + (inked[:, 1:] != inked[:, :-1]).sum()
    stroke = float(2 * inked.sum() / max(outline, 1))
    first, last = left + int(blobs[:, 0].min()), left + int((blobs[:, 0] + blobs[:, 2]).max())
    return _Measure(first, last, top + baseline, max(size, 1), stroke)


def _evened(sizes: list[float], body: float) -> dict[float, float]:
    """Each size as the middle one of those that it cannot be told from."""
    evened = {size: body for size in sizes if abs(size / body - 1) < _SAME_SIZE}
    rest = sorted(size for size in sizes if size not in evened)
    while rest:
        alike = [size for size in rest if size < rest[0] * (1 + _SAME_SIZE)]
        evened |= dict.fromkeys(alike, median(alike))
        del rest[: len(alike)]
    return evened


def _bullet_before(text: str, line: _Measure, em: float, picture: Picture) -> float | None:
    """Where the dot, ring or square begins that stands alone before the line."""
    if len(text) < 2 or not (text[0].isalpha() or text[0] in '(["“'):
        return None
    left, top = (
        max(0, round(at)) for at in (line.left - (_BULLET_REACH + 1) * em, line.baseline - em)
    )
    patch = picture[top : round(line.baseline + DESCENT * em), left : round(line.left)]
    if not patch.size or int(patch.max()) - int(patch.min()) < _CONTRAST:
        return None
    blobs = [blob for blob in _blobs(patch)[1].tolist() if max(blob[2:4]) > _BULLET[0] * em]
    if not blobs:
        return None
    *others, (x, y, width, height, _) = sorted(blobs)
    is_round = max(width, height) < min(_BULLET[1] * em, 1.5 * min(width, height))
    is_level = _BULLET[0] < (line.baseline - top - y - height / 2) / em < _BULLET[1]
    is_alone = x > em and all(x - other[0] - other[2] > em for other in others)
    return left + x if is_round and is_level and is_alone else None
