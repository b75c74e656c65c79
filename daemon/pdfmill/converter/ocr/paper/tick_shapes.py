"""The squares, rings and solid shapes in a scan's ink, which may be there to be ticked.

Distances are in pixels, on a page whose lines run across.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import Picture, opened, patch, spread
from pdfmill.model import Box
from pdfmill.model.geometry import area, grown, moved, overlap

LARGE = 1.7
"""In letters' heights. No letter of the text is so wide."""
_OBLONG = 1.3
"""One side of a box against the other, at most."""
_HOLLOW = 0.55
"""The share of a box that its lines leave free, at least. A bold letter leaves less."""
_DRAWN = 0.9
"""The share of each side that is inked, at least."""
_CORNER = 0.17
"""Of a side. A box has ink so near each corner, which a D or an O has not."""
CLEAR, _APART = 0.25, 0.9
"""Of a side: the paper on both sides of a box, and on one side of a ring, which an O is like."""
_CONTRAST = 40
"""Grey levels between a box and the paper around it, at least."""
_TRACE = 0.3
"""Of a box's own depth of ink. What is fainter beside it is still paper."""
_MARKED, _SOLID = 0.06, 0.92
"""The share of its inside that a tick covers, and that a box which is filled in has inked."""
ALIKE = 0.13
"""Of a side: how much the boxes of one question may differ in size and be out of line."""
_OVERSHOOT = 2.5
"""Sides: the size of a box together with its tick, at most."""


class Tick(NamedTuple):
    box: Box
    is_ticked: bool
    is_round: bool = False


class Ink(NamedTuple):
    grey: Picture
    pixels: Picture
    letter: float


def squares_in(page: Ink, least: float, most: float) -> Iterator[tuple[Tick, bool]]:
    """Find the squares that straight strokes close in, and tell whether each stands free.

    A tick's strokes slant, and drop out.
    """
    inked, length = page.pixels, 0.7 * least
    strokes = spread(opened(inked, length, 1), 3, 0) | spread(opened(inked, 1, length), 0, 3)
    outlines, links = cv2.findContours(strokes, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, outline in enumerate(outlines):
        x, y, width, height = cv2.boundingRect(outline)
        short, long = sorted((width, height))
        if links[0, at, 3] < 0 or short < least or long > min(most, _OBLONG * short):
            continue
        box = _outer(hole := (x, y, x + width, y + height), inked)
        is_thin = area(hole) > _HOLLOW * area(box)
        if not (is_thin and _is_square(patch(inked, box) > 0)):
            continue
        if _is_no_cell(box, inked):
            inset = -max(3, short / 6)
            is_ticked = bool(np.mean(patch(inked, grown(hole, inset, inset)) > 0) > _MARKED)
            yield Tick(box, is_ticked), _stands_free(box, page, is_ticked=is_ticked)
        elif short > 1.5 * least and has_large_cross(within := grown(hole, -3, -3), inked):
            # A form's rules make the box.
            yield Tick(within, True), True


def has_large_cross(box: Box, inked: Picture) -> bool:
    """The letter X in a square of its own leaves more room around it."""
    x, y, width, height = cv2.boundingRect(own := patch(inked, box))
    is_large = width * height > _HOLLOW * own.size
    return is_large and _is_crossed((x, y, x + width, y + height), own)


def _is_crossed(box: Box, inked: Picture) -> bool:
    own = patch(inked, box)
    near = cv2.resize(spread(own, 2), (len(own), len(own))) > 0
    is_drawn = all(np.diagonal(view).mean() > _DRAWN for view in (near, near[::-1]))
    third = len(own) // 3
    sides = (np.rot90(own, turns)[1 : third // 2 + 1, third + 1 : -third - 1] for turns in range(4))
    return is_drawn and all(side.size and not side[-1].any() for side in sides)


def _outer(hole: Box, inked: Picture) -> Box:
    """Grow the box by the width of the stroke on each side."""
    reach = round(hole[2] - hole[0]) // 4
    around = patch(inked, grown(hole, reach, reach)) > 0
    widths = []
    for turns in (3, 0, 1, 2):
        outwards = np.rot90(around, turns)[reach - 1 :: -1, reach:-reach]
        widths.append(int(np.cumprod(outwards.mean(axis=1) > 1 / 2).sum()) if outwards.size else 0)
    return hole[0] - widths[0], hole[1] - widths[1], hole[2] + widths[2], hole[3] + widths[3]


def _is_square(own: Picture) -> bool:
    corner = round(_CORNER * len(own))
    tip = np.tri(corner, dtype=bool)[::-1]
    return all(
        view[:3, corner:-corner].any(axis=0).mean() > _DRAWN and view[:corner, :corner][tip].any()
        for view in (np.rot90(own, turns) for turns in range(4))
    )


def rings_and_solids(page: Ink, least: float, most: float) -> tuple[list[Tick], list[Tick]]:
    rings, solids = [], []
    outlines, links = cv2.findContours(page.pixels, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, (x, y, wide, tall) in enumerate(map(cv2.boundingRect, outlines)):
        if not least <= wide < most or abs(wide - tall) > ALIKE * wide or links[0, at, 3] >= 0:
            continue
        box = x, y, x + wide, y + tall
        # Most letters are ruled out by this quick look at their neighbours.
        line, reach = page.pixels[y + tall // 4 : y + tall - tall // 4], round(_APART * wide)
        if line[:, :x][:, -reach:].any() and line[:, x + wide :][:, :reach].any():
            continue
        own = patch(page.pixels, box) > 0
        down, across = np.ogrid[-1 : 1 : tall * 1j, -1 : 1 : wide * 1j]
        radius = np.hypot(across, down)
        rim = spread(own, 1)[np.abs(radius - 0.92) < 0.08]
        is_round = bool(rim.mean() > (1 + _DRAWN) / 2 and not own[radius > 1.15].any())
        if own[radius < 0.9].mean() > _SOLID and (is_round or own.mean() > _SOLID):
            solids.append(Tick(box, True, is_round))
        elif is_round:
            is_dotted = own[radius < 0.5].mean() > 2 * _MARKED
            rings.append(Tick(box, is_dotted, is_round))
    return [t for t in rings if _is_apart(t.box, page)], [
        t for t in solids if _is_apart(t.box, page)
    ]


def struck_twins(empty: Tick, page: Ink) -> Iterator[Tick]:
    """Find its like in its row and column whose outline a cross or a tick has broken."""
    left, top, right, bottom = empty.box
    ring, side = np.sign(patch(page.pixels, empty.box)), round(right - left)
    for strip in (
        (left - 3, 0, right + 3, len(page.grey)),
        (0, top - 3, len(page.grey.T), bottom + 3),
    ):
        near = np.sign(spread(patch(page.pixels, strip), 1))
        fits = cv2.matchTemplate(near, ring, cv2.TM_CCORR) > (1 + _DRAWN) / 2 * ring.sum()
        for x, y in cv2.connectedComponentsWithStats(fits.view(np.uint8))[3][1:] + np.maximum(
            0, strip[:2]
        ):
            box = round(x), round(y), round(x) + side, round(y) + len(ring)
            is_marked = (
                np.mean(patch(page.pixels, grown(box, -side / 4, -side / 4)) > 0) > 2 * _MARKED
            )
            is_free = _is_apart if empty.is_round else _stands_free
            if is_marked and is_free(box, page, is_ticked=True):
                yield Tick(box, True, empty.is_round)


def _stands_free(box: Box, page: Ink, *, is_ticked: bool) -> bool:
    """A box that is too large to be a letter may have its label close beside it."""
    sides = clear_sides(box, page, CLEAR, is_ticked=is_ticked)
    return any(sides) if box[2] - box[0] > LARGE * page.letter else all(sides)


def _is_apart(box: Box, page: Ink, *, is_ticked: bool = False) -> bool:
    near, far = (clear_sides(box, page, reach, is_ticked=is_ticked) for reach in (CLEAR, _APART))
    return all(near) and any(far)


def own_ink(box: Box, part: Box, page: Ink) -> Picture:
    """Return where in the part the box's ink is, with that of a tick that overshoots it."""
    side = box[2] - box[0]
    left, top, *_ = near = overlap(grown(box, 2 * side, 2 * side), (0, 0, math.inf, math.inf))
    _, labels, blobs, _ = cv2.connectedComponentsWithStats(patch(page.pixels, near))
    shift = 1, 0, 0, 1, -left, -top
    own = np.unique(patch(labels, moved(box, shift)))
    is_small = blobs[own, 2:4].max(axis=1) < _OVERSHOOT * side
    return np.isin(patch(labels, moved(part, shift)), own[is_small & (own > 0)])


def clear_sides(box: Box, page: Ink, reach: float, *, is_ticked: bool = False) -> list[bool]:
    """Tell for its left and its right whether there is only paper for so many of its sides."""
    left, top, right, bottom = box
    side = right - left
    darkest = int(patch(page.grey, box).min())
    paper = float(np.median(patch(page.grey, grown(box, side, side))))
    if paper - darkest < _CONTRAST:  # It is the dark ground between light letters.
        return [False]
    sides = []
    for start, end in ((left - reach * side - 1, left - 2), (right + 2, right + reach * side + 1)):
        strip = round(start), round(top + side / 5), round(end), round(bottom - side / 5)
        is_ink = patch(page.grey, strip) < paper - _TRACE * (paper - darkest)
        if is_ticked and is_ink.size:
            is_ink &= spread(own_ink(box, strip, page), 2) == 0
        sides.append(not is_ink.any())
    return sides


def _is_no_cell(box: Box, inked: Picture) -> bool:
    """The sides of a table's cell, or of a square for one letter, run on beyond its corners."""
    side = round(box[2] - box[0]) // 2
    around = patch(inked, grown(box, side, side)) > 0
    views = [np.rot90(each, turns) for each in (around, around.T) for turns in range(4)]
    return sum(bool(view[side - 1 : side + 3, :side].any(axis=0).all()) for view in views) < 2
