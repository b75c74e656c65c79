"""Telling handwriting from print, since the model is often fairly sure of a word that it misreads.

Printed letters share their tops and their feet with their neighbours, and written ones seldom do.
Distances are in pixels of a line that is `LINE_HEIGHT` tall.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import Picture, blobs_in, spread
from pdfmill.converter.ocr.recognition.letters import LINE_HEIGHT, OcrWord, ink_of
from pdfmill.converter.text.scripts import UNSPACED

_SURE = 0.9
"""A word that is read so surely is right, however it is written."""
_SHORTEST, _NARROWEST = 12, 4
_RULE = 60
"""A level stroke so long is the line that a form gives to write on."""
_NEIGHBOURS = 6
_UNEVEN, _FEWEST = 0.6, 3
"""In handwriting, so large a share of so many letters is level with no neighbour."""


def has_unsure_handwriting(line: Picture, words: Sequence[OcrWord]) -> bool:
    unsure = [w for w in words if w.confidence < _SURE and sum(map(str.isalnum, w.text)) >= _FEWEST]
    # The strokes of an ideograph are level with nothing.
    if not unsure or any(UNSPACED.search(word.text) for word in words):
        return False
    middles, is_uneven = _letters(line)
    near = [(w.start - LINE_HEIGHT < middles) & (middles < w.end + LINE_HEIGHT) for w in unsure]
    return any(own.sum() >= _FEWEST and is_uneven[own].mean() >= _UNEVEN for own in near)


def _letters(line: Picture) -> tuple[Picture, Picture]:
    """Return where each letter is, and whether it is level with none of its neighbours."""
    inked = ink_of(line)
    rules = cv2.morphologyEx(inked, cv2.MORPH_OPEN, np.ones((1, _RULE), np.uint8))
    inked[spread(rules, 0, 1) > 0] = 0
    blobs = blobs_in(inked)
    blobs = blobs[(blobs[:, 3] >= _SHORTEST) & (blobs[:, 2] >= _NARROWEST)]
    left, top, width, height, _ = blobs[blobs[:, 0].argsort()].T
    tops, feet, apart = (
        np.abs(np.subtract.outer(each, each)) for each in (top, top + height, np.arange(len(top)))
    )
    is_level = (tops <= 1) & (feet <= 1) & (apart > 0) & (apart <= _NEIGHBOURS)
    return left + width / 2, np.asarray(~is_level.any(axis=1))
