"""The picture of a page: how it leans, how large its letters are, and where its rules run."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np

from pdfmill.model import Box
from pdfmill.model.facts import Rule, Rules

Picture = np.ndarray[Any, Any]
"""Grey pixels, row by row."""

_MOST_SKEW = 15
"""Degrees."""
_LEAST_SKEW = 0.2
"""Degrees. Turning the picture by less would only blur it."""
_COARSE, _FINE = 0.25, 0.05
"""Degrees from one angle that is tried to the next."""
_CLEARLY = 1.15
"""How much better the lines must pile up at an angle than square for the page to be skewed."""
_WINDOW, _CONTRAST = 41, 25
"""Ink is so many grey levels darker than the mean of a window of so many pixels."""
_LETTER = 7, 100
"""Pixels on a letter's longer side, at least and at most."""
_FEWEST_LETTERS = 20
_USUAL_LETTER = 30
"""Pixels, on a page with too few letters to measure."""
_LONG_LINE = 15
"""A line of prose is so many times as long as it is tall, at least."""
_FEWEST_FLUSH, _MOST_BEYOND = 8, 3
"""So many lines end at a margin, and only so many notes stand beyond it."""
_TONE = 9
"""Grey levels that count as one tone."""
_RULE_LENGTH, _RULE_WIDTH = 3, 0.35
"""In letters' heights: a rule's length at least, and its width at most."""


class Phrase(NamedTuple):
    """What OCR read in one box of pixels, and how sure it is, from 0 to 1."""

    text: str
    box: Box
    confidence: float
    doubted: bool = False
    """Whether it is likely to be misread in part."""


class Lettering(NamedTuple):
    height: float
    """Of a typical letter, in pixels."""
    skew: float
    """Degrees clockwise from the nearest quarter turn."""
    sideways: bool
    """Whether the lines seem to run down the page."""


def ink(picture: Picture) -> Picture:
    """255 wherever the page is darker than its surroundings."""
    mean, dark = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    return np.asarray(cv2.adaptiveThreshold(picture, 255, mean, dark, _WINDOW, _CONTRAST))


def lettering(picture: Picture) -> Lettering:
    """Letters stand in lines, so their centres pile up when seen along the right direction."""
    _, _, blobs, centres = cv2.connectedComponentsWithStats(ink(picture))
    sizes = blobs[:, 2:4].max(axis=1)
    letters = (sizes >= _LETTER[0]) & (sizes < _LETTER[1]) & (blobs[:, 4] > 2 * _LETTER[0])
    if letters.sum() < _FEWEST_LETTERS:
        return Lettering(_USUAL_LETTER, 0, sideways=False)
    height = float(np.median(sizes[letters]))
    x, y = (centres[letters] / (height / 3)).T

    def pile(degrees: float) -> float:
        angle = np.radians(degrees)
        across = y * np.cos(angle) - x * np.sin(angle)
        counts = np.bincount(((across - across.min()) * 4).astype(int))
        piles, ground = (np.convolve(counts, np.ones(n) / n) for n in (5, 41))
        return float((piles**2).sum() - (ground**2).sum())

    coarse = np.arange(-_MOST_SKEW, _MOST_SKEW + _FINE, _COARSE)
    best = max([*coarse, *(coarse + 90)], key=pile)
    best = max(best + np.arange(-_COARSE, _COARSE + _FINE / 2, _FINE), key=pile)
    square = 90 * round(best / 90)
    clear = pile(best) > _CLEARLY * pile(square)
    return Lettering(height, float(best - square) if clear else 0, sideways=square == 90)


def straightened(picture: Picture, skew: float) -> Picture:
    if abs(skew) < _LEAST_SKEW:
        return picture
    height, width = picture.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    size = (np.abs(turn[:, :2]) @ (width, height)).astype(int)
    turn[:, 2] += (size - (width, height)) / 2
    paper = int(np.median(picture[::8, ::8]))
    return np.asarray(cv2.warpAffine(picture, turn, size, flags=cv2.INTER_CUBIC, borderValue=paper))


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
    length = int(_RULE_LENGTH * max(letter, _LETTER[0]))
    thick = cv2.dilate(inked, np.ones((2, 1), np.uint8))
    lines = cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones((1, length), np.uint8))
    if not lines.any():
        return []
    boxes = cv2.connectedComponentsWithStats(lines)[2][1:]
    thin = boxes[boxes[:, 4] / boxes[:, 2] < _RULE_WIDTH * letter] / scale
    return [Rule(y + h / 2, x, x + w) for x, y, w, h, _ in thin.tolist()]
