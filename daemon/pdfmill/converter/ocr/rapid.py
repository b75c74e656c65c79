"""OCR by RapidOCR's models: find the lines, tell which way is up, and read each line."""

from collections.abc import Iterator

import cv2
import numpy as np

from pdfmill.converter.ocr.models import GRID, find_lines, read_line
from pdfmill.converter.ocr.picture import Lettering, Phrase, Picture, ink, turned
from pdfmill.model import Box

_LETTER = 9
"""Finding lines costs by the pixel, and needs letters only this many pixels high."""
_SMALLEST_PAGE = 1440
"""Pixels on the long side. A page of large letters may have small print too."""
_LARGEST_PART = 2560
"""Pixels on the long side of the part that has ink."""
_MARGIN = 64
"""Pixels of paper that are kept around the ink."""
_SAMPLES, _SAMPLE_LENGTH = 5, 10
"""How many lines are read to tell which end is up, and how many times their height of each."""
_SURE, _SURER = 0.97, 0.05
"""The confidence that settles it, and by how much the other way up must otherwise beat it."""
_TALL = 1.5
"""A line that is so many times as tall as it is wide runs down the page."""


def read(picture: Picture, letters: Lettering) -> tuple[int, list[Phrase]]:
    """The quarter turns anticlockwise that set the picture upright, and what it then says."""
    boxes = _find(picture, letters)
    sideways = _run_down(boxes)
    boxes.sort(key=lambda box: -np.ptp(box[:, int(sideways)]))
    longest, turns = boxes[:_SAMPLES], int(sideways)
    # Most pages are upright, and show it by their longest lines, which have to be read anyway.
    phrases = [] if sideways else list(_until_unsure(picture, longest))
    if sideways or any(phrase.confidence < _SURE for phrase in phrases):
        turns += 2 * _are_upside_down([_crop(picture, box) for box in longest])
    if turns:
        picture = turned(picture, turns)
        boxes, phrases = _find(picture, letters), []
    phrases += [_phrase(picture, box) for box in boxes[len(phrases) :]]
    return turns, sorted(phrases, key=lambda phrase: phrase.box[1])


def _find(picture: Picture, letters: Lettering) -> list[Picture]:
    """The four corners of each line of text, clockwise from its top left."""
    x, y, width, height = cv2.boundingRect(ink(picture))
    if not width:
        return []
    corner = np.maximum(0, (x - _MARGIN, y - _MARGIN))
    written = picture[corner[1] : y + height + _MARGIN, corner[0] : x + width + _MARGIN]
    full = np.array(written.shape[::-1])
    needed = max(_LETTER / letters.height, _SMALLEST_PAGE / max(picture.shape))
    scale = min(needed, 1, _LARGEST_PART / full.max())
    size = np.maximum(1, np.round(full * scale / GRID).astype(int)) * GRID
    small = cv2.resize(written, size, interpolation=cv2.INTER_AREA)
    return [box * (full / size) + corner for box in find_lines(small)]


def _run_down(boxes: list[Picture]) -> bool:
    """Whether most lines do, by their length."""
    extents = [np.ptp(box, axis=0) for box in boxes]
    down = sum(height for width, height in extents if height > 2 * width)
    return bool(down > sum(width for width, height in extents if width > 2 * height))


def _until_unsure(picture: Picture, boxes: list[Picture]) -> Iterator[Phrase]:
    for box in boxes:
        yield (phrase := _phrase(picture, box))
        if phrase.confidence < _SURE:
            return


def _are_upside_down(crops: list[Picture]) -> bool:
    samples = [crop[:, : _SAMPLE_LENGTH * len(crop)] for crop in crops]
    as_is = sum(read_line(sample).confidence for sample in samples)
    if as_is >= _SURE * len(samples):
        return False
    flipped = sum(read_line(turned(sample, 2)).confidence for sample in samples)
    return flipped > as_is + _SURER * len(samples)


def _phrase(picture: Picture, corners: Picture) -> Phrase:
    text, confidence = read_line(_crop(picture, corners))
    return Phrase(text, _level_box(corners), confidence)


def _crop(picture: Picture, corners: Picture) -> Picture:
    """The line set level. One that runs down the page is turned anticlockwise."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = int(max(top, bottom, 1)), int(max(left, right, 1))
    level = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), level)
    crop = cv2.warpPerspective(
        picture, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return turned(crop, int(height >= _TALL * width))


def _level_box(corners: Picture) -> Box:
    """A box of the line's own height, however it slopes."""
    xs, ys = corners.T.tolist()
    return min(xs), (ys[0] + ys[1]) / 2, max(xs), (ys[2] + ys[3]) / 2
