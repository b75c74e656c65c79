"""Wiping a table's rules off the picture. OCR takes a rule for a 1, or a letter for a part of one.

Distances are in pixels.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    RULE_LENGTH,
    Picture,
    is_light_on_dark,
    opened,
    patch,
    spread,
)
from pdfmill.model import Box
from pdfmill.model.geometry import grown

_SHORTEST = 1.5
"""In letters' heights: the rule between two cells of a single row."""
_THICKEST = 0.6
"""In letters' heights."""
_FRINGE = 2
"""The grey edge on each side of a rule."""
_CONTRAST = 25
"""Grey levels by which the paper on both sides of a rule is lighter, at least."""


def without_rules(picture: Picture, inked: Picture, letter: float, lines: Sequence[Box]) -> Picture:
    """Return a copy with no rules. A long stroke that lies within one of the `lines` is writing."""
    clean, boxes = picture.copy(), np.array(lines).reshape(-1, 4)
    level = np.zeros_like(inked)
    for box, own in _strokes(inked, RULE_LENGTH * letter, letter):
        if not _is_within(box, boxes) and _wipe(picture, clean, box, own, letter):
            patch(level, box)[own] = 1
    # The upright rules lie level once the page is transposed.
    boxes = boxes[:, [1, 0, 3, 2]]
    for box, own in _strokes(cv2.transpose(inked), _SHORTEST * letter, letter):
        left, top, right, bottom = box
        ends = (left, top, left + letter / 2, bottom), (right - letter / 2, top, right, bottom)
        is_long = right - left > RULE_LENGTH * letter + 2 * _FRINGE and not _is_within(box, boxes)
        if is_long or all(patch(level.T, end).any() for end in ends):
            _wipe(picture.T, clean.T, box, own, letter)
    for line in lines:
        # Between light letters, their dark ground passes for rules.
        if (written := patch(picture, line)).size and is_light_on_dark(written[::2, ::2]):
            patch(clean, line)[:] = written
    return clean


def _strokes(inked: Picture, length: float, letter: float) -> Iterator[tuple[Box, Picture]]:
    """Find the thin level strokes of at least this length. Each has its box, and its mask in it."""
    long = opened(inked, length, 1)
    long -= opened(long, 1, _THICKEST * letter)
    # A rule that slopes a little is a flight of shorter ones, which the fringe joins.
    fringed = spread(long, _FRINGE)
    for outline in cv2.findContours(fringed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        box = x, y - _FRINGE, x + width, y + height + _FRINGE
        yield box, patch(fringed, box) > 0


def _is_within(box: Box, lines: Picture) -> bool:
    inner = grown(box, -_FRINGE, -2 * _FRINGE)
    return bool(((lines[:, :2] <= inner[:2]) & (inner[2:] <= lines[:, 2:])).all(axis=1).any())


def _wipe(picture: Picture, clean: Picture, box: Box, own: Picture, letter: float) -> bool:
    """Paint a level rule out of the `clean` copy, and tell whether it was one.

    The dark ground above or below light letters is not.
    """
    left, top, right, bottom = box
    sides = (left, top - letter / 2, right, top), (left, bottom, right, bottom + letter / 2)
    tones = [np.median(side) for side in (patch(picture, side) for side in sides) if side.size]
    paper, part = int(min(tones, default=0)), patch(clean, box)
    block = np.ones((1, int(min(2 * letter, (right - left) / 2)) | 1), np.uint8)
    rule = cv2.morphologyEx(np.ascontiguousarray(patch(picture, box)), cv2.MORPH_CLOSE, block)
    if (tone := np.median(rule.min(axis=0))) > paper - _CONTRAST:
        return False
    lightened = np.minimum(paper, part + np.maximum(0, paper - rule.astype(np.int16)))
    # What is left is the rule's ragged edge, unless it belongs to a letter that touches the rule.
    is_dark = np.where(own, lightened, part) < (paper + tone) / 2
    labels = cv2.connectedComponents(is_dark.astype(np.uint8))[1]
    is_letter = spread(np.isin(labels, labels[is_dark & ~own]), 1) > 0
    part[own] = np.where(is_letter, lightened, paper)[own]
    return True
