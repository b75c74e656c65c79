"""Boxes and rings to tick on a scan. They are wiped off before OCR, which takes them for letters.

Distances are in pixels, on a page whose lines run across.
"""

import math

import cv2
import numpy as np

from pdfmill.converter.ocr.paper.flatten import Flat
from pdfmill.converter.ocr.paper.tick_shapes import (
    ALIKE,
    CLEAR,
    LARGE,
    Ink,
    Tick,
    clear_sides,
    has_large_cross,
    own_ink,
    rings_and_solids,
    squares_in,
    struck_twins,
)
from pdfmill.converter.ocr.picture import Picture, closed, patch, spread
from pdfmill.model.geometry import area, centre, grown, holds_centre

_SIDE = 0.8, 4.5
"""In letters' heights, at least and at most."""
_SMALLEST_RING = 1.05
"""In letters' heights. An o is smaller."""
_SMALLEST = 13
_MOST_EMPTY = 30
"""So many empty boxes look for ticked ones, which bounds a page's time."""


def without_ticks(page: Flat) -> tuple[Flat, list[Tick]]:
    sideways = page.letters.sideways
    grey, inked = (cv2.transpose(each) if sideways else each for each in (page.picture, page.inked))
    ticks, mask = _ticks_in(grey, inked, page.letters.height)
    if not ticks:
        return page, []
    if sideways:
        ticks, mask = [Tick((t, x, b, r), is_on) for (x, t, r, b), is_on, _ in ticks], mask.T
    picture = np.where(mask, closed(page.picture, _SIDE[1] * page.letters.height), page.picture)
    return page._replace(picture=picture, inked=np.where(mask, 0, page.inked)), ticks


def _ticks_in(grey: Picture, inked: Picture, letter: float) -> tuple[list[Tick], Picture]:
    """Return the boxes, and a mask of their ink with that of their ticks."""
    page = Ink(grey, inked, letter)
    least, most = max(_SMALLEST, _SIDE[0] * letter), _SIDE[1] * letter
    squares = _among_labels(dict(squares_in(page, least, most)), letter)
    squares = [t for t in squares if not t.is_ticked or _is_surely_ticked(t, squares, inked)]
    # One square with writing close beside it is a Chinese character in a title.
    squares = [
        tick
        for tick in squares
        if tick.is_ticked
        or sum(_is_as_large(tick, other) for other in squares) > 1
        or all(clear_sides(tick.box, page, CLEAR))
    ]
    rings, solids = rings_and_solids(page, max(least, _SMALLEST_RING * letter), most)
    solids = [solid for solid in solids if not _is_within(solid, squares + rings)]
    rings = [ring for ring in rings if not _is_within(ring, squares)]
    # Small letters between two rules would pass for a small box that is scribbled over.
    large = [tick for tick in squares if _is_large(tick, letter)]
    for empty in [tick for tick in rings + large if not tick.is_ticked][:_MOST_EMPTY]:
        for twin in struck_twins(empty, page):
            if not _is_within(twin, squares + rings + solids):
                (rings if twin.is_round else squares).append(twin)
    # Discs and rings under one another are the bullets of a list.
    solids = [s for s in solids if not s.is_round or any(_is_beside(s, ring) for ring in rings)]
    # Rings and solid shapes are bullets too, unless they are the choices of one question.
    found = squares + [tick for tick in solids if _has_opposite(tick, squares + rings)]
    found += [ring for ring in rings if _has_opposite(ring, rings + solids)]
    mask = np.zeros_like(inked)
    for box, is_ticked, _ in found:
        side = box[2] - box[0]
        near = grown(box, side, side)
        if is_ticked:  # What touches an empty box is the first letter of its label.
            patch(mask, near)[own_ink(box, near, page)] = 1
        patch(mask, box)[:] = 1
    return found, spread(mask, 2) if found else mask


def _among_labels(squares: dict[Tick, bool], letter: float) -> list[Tick]:
    """Keep those that stand free, and the twins of large ones, which labels may hem in."""
    large = [
        t for t, is_free in squares.items() if is_free and not t.is_ticked and _is_large(t, letter)
    ]
    return [
        t for t, is_free in squares.items() if is_free or any(_is_as_large(t, o) for o in large)
    ]


def _is_large(tick: Tick, letter: float) -> bool:
    return tick.box[2] - tick.box[0] > LARGE * letter


def _is_surely_ticked(tick: Tick, squares: list[Tick], inked: Picture) -> bool:
    """A Chinese character may be a box with strokes in it. It has no cross, and no empty twin."""
    has_twin = any(not other.is_ticked and _is_as_large(tick, other) for other in squares)
    inset = -max(3, (tick.box[2] - tick.box[0]) // 8)
    return has_twin or has_large_cross(grown(tick.box, inset, inset), inked)


def _is_within(tick: Tick, others: list[Tick]) -> bool:
    return any(holds_centre(other.box, tick.box) for other in others)


def _is_beside(a: Tick, b: Tick) -> bool:
    return a.box[1] < centre(b.box)[1] < a.box[3]


def _is_as_large(a: Tick, b: Tick) -> bool:
    return math.isclose(math.sqrt(area(a.box)), math.sqrt(area(b.box)), rel_tol=ALIKE)


def _has_opposite(tick: Tick, others: list[Tick]) -> bool:
    """Tell whether a twin in its row or column is ticked if this one is not."""
    x, y = centre(tick.box)
    leeway = 2 * ALIKE * (tick.box[2] - tick.box[0])
    return any(
        min(abs(centre(other.box)[0] - x), abs(centre(other.box)[1] - y)) < leeway
        for other in others
        if other.is_ticked != tick.is_ticked
        if other.is_round == tick.is_round and _is_as_large(tick, other)
    )
