"""A picture that is too tall to be drawn or read at once, such as a screenshot of a whole chat."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np

from pdfmill.converter.ocr.picture import Lettering, Phrase, Picture, Read, ink
from pdfmill.converter.pdf.view import MOST_PIXELS, View
from pdfmill.model import Box
from pdfmill.model.geometry import area, frame, inverse, moved, then

_TALL = 2
"""A picture that is so many times as tall as it is wide is no ordinary page."""
_BAND, _LEEWAY = 2000, 400
"""Pixels: a band's height, and how far a cut may move to pass between two lines."""
_LINE_GAP = 15
"""Pixels."""
_MOST_PIXELS = 3 * MOST_PIXELS


def drawn(view: View, scale: float, part: Box | None) -> Picture:
    """Return the page or its part in red, green and blue, at so many pixels to the point."""
    left, top, right, bottom = box = part or view.box
    if bottom - top <= _TALL * (right - left):
        return np.asarray(view.render(scale, part, grey=False))
    scale = min(scale, math.sqrt(_MOST_PIXELS / max(1, area(box))))
    step = (_BAND + 0.01) / scale
    cuts = np.arange(top, bottom - 1 / scale, _BAND / scale).tolist() or [top]
    parts = [(left, at, right, min(bottom, at + step)) for at in cuts]
    return np.vstack([np.asarray(view.render(scale, part, grey=False)) for part in parts])


def read_in_bands(picture: Picture, letters: Lettering, read: Read) -> tuple[int, list[Phrase]]:
    height, width = picture.shape
    if height <= max(_TALL * width, _BAND + 2 * _LEEWAY):
        return read(picture, letters)
    cuts = [0]
    while height - cuts[-1] > _BAND + 2 * _LEEWAY:
        start = cuts[-1] + _BAND - _LEEWAY
        inked = ink(picture[start : start + 2 * _LEEWAY]) > 0
        strokes = np.convolve(np.diff(inked).sum(axis=1), np.ones(_LINE_GAP), "valid")
        cuts.append(start + int(strokes.argmin()) + _LINE_GAP // 2)
    votes, found = Counter[int](), []
    for top, bottom in pairwise([*cuts, height]):
        turns, phrases = read(picture[top:bottom], letters)
        votes[turns] += sum(len(phrase.text) for phrase in phrases)
        back = then(inverse(frame(90 * turns, width, bottom - top)), (1, 0, 0, 1, 0, top))
        found += [phrase._replace(box=moved(phrase.box, back)) for phrase in phrases]
    [(turns, _)] = votes.most_common(1)
    upright = frame(90 * turns, width, height)
    return turns, [phrase._replace(box=moved(phrase.box, upright)) for phrase in found]
