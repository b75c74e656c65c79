"""The picture of a page: how it leans, how large its letters are, and where its rules run."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from pdfmill.model import Box
from pdfmill.model.facts import Rule, Rules

Picture = np.ndarray[Any, Any]
"""Grey pixels, row by row."""

ORNAMENT = re.compile(r"(?:[-=_*大★] ?){13,}")
"""What OCR makes of a row of stars or dashes. It is no text, and reads alike either way up."""
_MOST_SKEW = 15
"""Degrees."""
_COARSE, _FINE = 0.25, 0.05
"""Degrees from one angle that is tried to the next."""
CLEARLY = 1.15
"""How much better the lines must pile up at an angle than square for the page to be skewed."""
_NARROW, _WIDE = np.ones(5) / 5, np.ones(41) / 41
"""Means over about a third of a letter's height, and over a few lines."""
_WINDOW, _CONTRAST = 41, 25
"""Ink is so many grey levels darker than the mean of a window of so many pixels."""
_LETTER = 7, 100
"""Pixels on a letter's longer side, at least and at most."""
FEWEST_LETTERS = 20
_USUAL_LETTER = 30
"""Pixels, on a page with too few letters to measure."""
_LONG_LINE = 15
"""A line of prose is so many times as long as it is tall, at least."""
_FEWEST_FLUSH, _MOST_BEYOND = 8, 3
"""So many lines end at a margin, and only so many notes stand beyond it."""
_NOISE = 0.5
"""What is read with less confidence is left out."""
_TONE = 9
"""Grey levels that count as one tone."""
RULE_LENGTH, _RULE_WIDTH = 3, 0.35
"""In letters' heights: a rule's length at least, and its width at most."""


class Phrase(NamedTuple):
    """What OCR read in one box of pixels, and how sure it is, from 0 to 1."""

    text: str
    box: Box
    confidence: float
    doubted: bool = False
    """Whether it is likely to be misread in part."""
    unknown: str | None = None
    """The script of its words that no installed model reads. It is empty if that cannot be told."""
    slope: float = 0
    """How far the line falls for each pixel to the right."""
    turns: int = 0
    """The quarter turns anticlockwise that set it upright, if it runs down or up the page."""

    @property
    def is_legible(self) -> bool:
        return self.confidence >= _NOISE and bool(self.text.strip())

    @property
    def length(self) -> float:
        """The length of its box, in the box's heights."""
        left, top, right, bottom = self.box
        return max(1, (right - left) / max(1, bottom - top))


class Lettering(NamedTuple):
    height: float
    """Of a typical letter, in pixels."""
    skew: float
    """Degrees clockwise from the nearest quarter turn."""
    sideways: bool
    """Whether the lines seem to run down the page."""


Read = Callable[[Picture, Lettering], tuple[int, list[Phrase]]]
"""OCR. It gives the quarter turns that set a picture upright, and what it then says."""


def ink(picture: Picture) -> Picture:
    """255 wherever the page is darker than its surroundings."""
    mean, dark = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    return np.asarray(cv2.adaptiveThreshold(picture, 255, mean, dark, _WINDOW, _CONTRAST))


def dark_part(picture: Picture) -> Picture:
    """Return 1 for each pixel of the darker of its two tones, by Otsu's method."""
    return np.asarray(cv2.threshold(picture, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1])


def dark_on_light(line: Picture) -> Picture:
    """Return the picture of a line, inverted if its letters are lighter than their ground."""
    return 255 - line if is_light_on_dark(line) else line


def is_light_on_dark(line: Picture) -> bool:
    return bool(np.median(line) < line.mean())


def blobs_in(inked: Picture) -> Picture:
    """Return the left, top, width, height and area of each piece of ink."""
    return np.asarray(cv2.connectedComponentsWithStats(inked)[2][1:])


def letters_in(inked: Picture) -> Picture:
    """Return the x and y of the centre, the width and the height of each mark like a letter."""
    _, _, blobs, centres = cv2.connectedComponentsWithStats(inked)
    sizes = blobs[:, 2:4].max(axis=1)
    letters = (sizes >= _LETTER[0]) & (sizes < _LETTER[1]) & (blobs[:, 4] > 2 * _LETTER[0])
    return np.hstack([centres[letters], blobs[letters, 2:4]])


def lettering(letters: Picture) -> Lettering:
    """Letters stand in lines, so their centres pile up when seen along the right direction."""
    if len(letters) < FEWEST_LETTERS:
        return Lettering(_USUAL_LETTER, 0, sideways=False)
    height = float(np.median(letters[:, 2:].max(axis=1)))
    x, y = letters[:, :2].T / height

    def pile_at(degrees: float) -> float:
        angle = np.radians(degrees)
        return pile(y * np.cos(angle) - x * np.sin(angle))

    coarse = np.arange(-_MOST_SKEW, _MOST_SKEW + _FINE, _COARSE)
    best = max([*coarse, *(coarse + 90)], key=pile_at)
    best = max(best + np.arange(-_COARSE, _COARSE + _FINE / 2, _FINE), key=pile_at)
    square = 90 * round(best / 90)
    clear = pile_at(best) > CLEARLY * pile_at(square)
    return Lettering(height, float(best - square) if clear else 0, sideways=square == 90)


def pile(places: Picture) -> float:
    """Measure how much these places, in letters' heights, gather at a few values."""
    counts = np.bincount(((places - places.min()) * 12).astype(int))
    piles, even = np.convolve(counts, _NARROW), np.convolve(counts, _WIDE)
    return float(piles @ piles - even @ even)


def paper_tone(picture: Picture) -> int:
    return int(np.median(picture[::8, ::8]))


def shrunk(picture: Picture, times: int) -> Picture:
    """Return it so many times smaller. What is left over at the right and the bottom is cut off."""
    height, width = (max(1, side // times) for side in picture.shape[:2])
    whole = picture[: height * times, : width * times]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA))


def spread(mask: Picture, across: float, down: float | None = None) -> Picture:
    """Grow what is set in the mask by so many pixels on each side."""
    size = 2 * round(across if down is None else down) + 1, 2 * round(across) + 1
    return np.asarray(cv2.dilate(mask.astype(np.uint8, copy=False), np.ones(size, np.uint8)))


def opened(mask: Picture, across: float, down: float) -> Picture:
    """Keep the parts of the mask that can hold a solid block of this size."""
    block = np.ones((int(down) | 1, int(across) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_OPEN, block))


def closed(picture: Picture, side: float) -> Picture:
    """Paint out whatever is dark and thinner than so many pixels."""
    block = np.ones((int(side) | 1,) * 2, np.uint8)
    return np.asarray(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, block))


def ground(picture: Picture, stroke: float) -> Picture:
    """Return the paper's own tone at each place, under ink that is at most so many pixels thick."""
    coarse = closed(shrunk(picture, 4), stroke / 4 + 1)
    return np.asarray(cv2.resize(coarse, picture.shape[::-1]))


def large_blobs(mask: Picture, side: float) -> Picture:
    """Keep the pieces that are longer than this."""
    _, labels, blobs, _ = cv2.connectedComponentsWithStats(mask)
    is_large = blobs[:, 2:4].max(axis=1) > side
    is_large[0] = False
    return np.asarray(is_large.view(np.uint8).take(labels))


def cut_level(picture: Picture, outline: Picture, margin: float = 0) -> Picture:
    """Return the smallest rectangle around these points, turned to lie on its long side."""
    centre, (width, height), angle = cv2.minAreaRect(outline)
    if width < height:
        width, height, angle = height, width, angle + 90
    size = np.array([width + 2 * margin + 1, height + 2 * margin + 1]).astype(int)
    turn = cv2.getRotationMatrix2D(centre, (angle + 90) % 180 - 90, 1)
    turn[:, 2] += size / 2 - centre
    return np.asarray(cv2.warpAffine(picture, turn, size.tolist(), borderMode=cv2.BORDER_REPLICATE))


def straightened(picture: Picture, skew: float) -> tuple[Picture, Picture]:
    """Return it turned back by so many degrees, and the matrix that turned it."""
    height, width = picture.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    size = (np.abs(turn[:, :2]) @ (width, height)).astype(int)
    turn[:, 2] += (size - (width, height)) / 2
    paper = paper_tone(picture)
    return cv2.warpAffine(picture, turn, size, flags=cv2.INTER_CUBIC, borderValue=paper), turn


def turned(picture: Picture, turns: int) -> Picture:
    """Anticlockwise, by quarters."""
    return np.ascontiguousarray(np.rot90(picture, turns))


def patch(picture: Picture, box: Box) -> Picture:
    """Return the part in the box. Writing to it changes the picture."""
    left, top, right, bottom = (max(0, round(edge)) for edge in box)
    return picture[top:bottom, left:right]


def plain_share(picture: Picture) -> float:
    """Return the share of the pixels that are of its commonest tone."""
    counts = np.bincount(picture.ravel(), minlength=256)
    return float(np.convolve(counts, np.ones(_TONE)).max() / picture.size)


def right_margin(lines: Sequence[Box]) -> float:
    """Return where the lines of justified text end. It is infinite if the text is not so set."""
    ends = np.array([box[2] for box in lines if box[2] - box[0] > _LONG_LINE * (box[3] - box[1])])
    if len(ends) < _FEWEST_FLUSH:
        return math.inf
    margin, height = float(np.median(ends)), np.median([box[3] - box[1] for box in lines])
    is_flush = np.sum(np.abs(ends - margin) < height / 2) >= _FEWEST_FLUSH
    beyond = sum(box[2] > margin + height for box in lines)
    return margin if is_flush and beyond <= _MOST_BEYOND else math.inf


def rules(inked: Picture, letter: float, scale: float) -> Rules:
    """The straight lines that are much longer than a letter, in points."""
    return Rules(*(level_rules(each, letter, scale) for each in (inked, cv2.transpose(inked))))


def level_rules(inked: Picture, letter: float, scale: float) -> list[Rule]:
    length = int(RULE_LENGTH * max(letter, _LETTER[0]))
    thick = cv2.dilate(inked, np.ones((2, 1), np.uint8))
    lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))
    if not lines.any():
        return []
    boxes = blobs_in(lines)
    thin = boxes[boxes[:, 4] / boxes[:, 2] < _RULE_WIDTH * letter] / scale
    return [Rule(y + h / 2, x, x + w) for x, y, w, h, _ in thin.tolist()]
