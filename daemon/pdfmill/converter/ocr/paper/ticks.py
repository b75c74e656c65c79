"""Boxes and rings to tick on a scan. They are wiped off before OCR, which takes them for letters.

Distances are in pixels, on a page whose lines run across.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import structs

from pdfmill.converter.ocr.paper.flatten import Flat
from pdfmill.converter.ocr.picture import Picture, closed, opened, patch, spread
from pdfmill.converter.page.spans import Span
from pdfmill.converter.text.ticks import TICKED, UNTICKED
from pdfmill.model import Box
from pdfmill.model.geometry import Matrix, area, centre, grown, holds_centre, moved, overlap

_SIDE = 0.8, 4.5
"""In letters' heights, at least and at most."""
_SMALLEST_RING = 1.05
"""In letters' heights. An o is smaller."""
_LARGE = 1.7
"""In letters' heights. No letter of the text is so wide."""
_SMALLEST = 13
_OBLONG = 1.3
"""One side of a box against the other, at most."""
_HOLLOW = 0.55
"""The share of a box that its lines leave free, at least. A bold letter leaves less."""
_DRAWN = 0.9
"""The share of each side that is inked, at least."""
_CORNER = 0.17
"""Of a side. A box has ink so near each corner, which a D or an O has not."""
_CLEAR, _APART = 0.25, 0.9
"""Of a side: the paper on both sides of a box, and on one side of a ring, which an O is like."""
_CONTRAST = 40
"""Grey levels between a box and the paper around it, at least."""
_TRACE = 0.3
"""Of a box's own depth of ink. What is fainter beside it is still paper."""
_MARKED, _SOLID = 0.06, 0.92
"""The share of its inside that a tick covers, and that a box which is filled in has inked."""
_ALIKE = 0.13
"""Of a side: how much the boxes of one question may differ in size and be out of line."""
_OVERSHOOT = 2.5
"""Sides: the size of a box together with its tick, at most."""
_MOST_EMPTY = 30
"""So many empty boxes look for ticked ones, which bounds a page's time."""
_REACH = 3
"""Sides from a box to the label that follows it, at most."""


class Tick(NamedTuple):
    box: Box
    is_ticked: bool
    is_round: bool = False


class _Ink(NamedTuple):
    grey: Picture
    pixels: Picture
    letter: float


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
    page = _Ink(grey, inked, letter)
    least, most = max(_SMALLEST, _SIDE[0] * letter), _SIDE[1] * letter
    squares = _among_labels(dict(_squares(page, least, most)), letter)
    squares = [t for t in squares if not t.is_ticked or _is_surely_ticked(t, squares, inked)]
    # One square with writing close beside it is a Chinese character in a title.
    squares = [
        tick
        for tick in squares
        if tick.is_ticked
        or sum(_is_as_large(tick, other) for other in squares) > 1
        or all(_clear_sides(tick.box, page, _CLEAR))
    ]
    rings, solids = _rings_and_solids(page, max(least, _SMALLEST_RING * letter), most)
    solids = [solid for solid in solids if not _is_within(solid, squares + rings)]
    rings = [ring for ring in rings if not _is_within(ring, squares)]
    # Small letters between two rules would pass for a small box that is scribbled over.
    large = [tick for tick in squares if _is_large(tick, letter)]
    for empty in [tick for tick in rings + large if not tick.is_ticked][:_MOST_EMPTY]:
        for twin in _struck_twins(empty, page):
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
            patch(mask, near)[_own_ink(box, near, page)] = 1
        patch(mask, box)[:] = 1
    return found, spread(mask, 2) if found else mask


def with_ticks(spans: list[Span], ticks: list[Tick], to_sheet: Matrix) -> list[Span]:
    """Put each box before the label that follows it, or else by itself in its line."""
    spans = list(spans)
    for box, is_ticked, _ in ticks:
        left, top, right, bottom = moved(box, to_sheet)
        sign, side = TICKED if is_ticked else UNTICKED, right - left
        line = [s for s in spans if top - side / 4 < s.middle < bottom + side / 4]
        if not line:
            continue
        nearest = min(line, key=lambda span: max(span.left - right, left - span.right))
        if left < nearest.left < right + _REACH * side and nearest.text[0] != "[":
            labelled = structs.replace(nearest, text=f"{sign} {nearest.text}", left=left, runs=())
            spans[spans.index(nearest)] = labelled
        elif len(ticks) > 1 or 0 < left - nearest.right < _REACH * side:
            spans.append(Span(sign, left, nearest.top, right, nearest.bottom, nearest.size))
    return spans


def _squares(page: _Ink, least: float, most: float) -> Iterator[tuple[Tick, bool]]:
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
        elif short > 1.5 * least and _has_large_cross(within := grown(hole, -3, -3), inked):
            # A form's rules make the box.
            yield Tick(within, True), True


def _among_labels(squares: dict[Tick, bool], letter: float) -> list[Tick]:
    """Keep those that stand free, and the twins of large ones, which labels may hem in."""
    large = [
        t for t, is_free in squares.items() if is_free and not t.is_ticked and _is_large(t, letter)
    ]
    return [
        t for t, is_free in squares.items() if is_free or any(_is_as_large(t, o) for o in large)
    ]


def _is_large(tick: Tick, letter: float) -> bool:
    return tick.box[2] - tick.box[0] > _LARGE * letter


def _has_large_cross(box: Box, inked: Picture) -> bool:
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


def _is_surely_ticked(tick: Tick, squares: list[Tick], inked: Picture) -> bool:
    """A Chinese character may be a box with strokes in it. It has no cross, and no empty twin."""
    has_twin = any(not other.is_ticked and _is_as_large(tick, other) for other in squares)
    inset = -max(3, (tick.box[2] - tick.box[0]) // 8)
    return has_twin or _has_large_cross(grown(tick.box, inset, inset), inked)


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


def _rings_and_solids(page: _Ink, least: float, most: float) -> tuple[list[Tick], list[Tick]]:
    rings, solids = [], []
    outlines, links = cv2.findContours(page.pixels, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, (x, y, wide, tall) in enumerate(map(cv2.boundingRect, outlines)):
        if not least <= wide < most or abs(wide - tall) > _ALIKE * wide or links[0, at, 3] >= 0:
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


def _struck_twins(empty: Tick, page: _Ink) -> Iterator[Tick]:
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


def _stands_free(box: Box, page: _Ink, *, is_ticked: bool) -> bool:
    """A box that is too large to be a letter may have its label close beside it."""
    sides = _clear_sides(box, page, _CLEAR, is_ticked=is_ticked)
    return any(sides) if box[2] - box[0] > _LARGE * page.letter else all(sides)


def _is_apart(box: Box, page: _Ink, *, is_ticked: bool = False) -> bool:
    near, far = (_clear_sides(box, page, reach, is_ticked=is_ticked) for reach in (_CLEAR, _APART))
    return all(near) and any(far)


def _own_ink(box: Box, part: Box, page: _Ink) -> Picture:
    """Return where in the part the box's ink is, with that of a tick that overshoots it."""
    side = box[2] - box[0]
    left, top, *_ = near = overlap(grown(box, 2 * side, 2 * side), (0, 0, math.inf, math.inf))
    _, labels, blobs, _ = cv2.connectedComponentsWithStats(patch(page.pixels, near))
    shift = 1, 0, 0, 1, -left, -top
    own = np.unique(patch(labels, moved(box, shift)))
    is_small = blobs[own, 2:4].max(axis=1) < _OVERSHOOT * side
    return np.isin(patch(labels, moved(part, shift)), own[is_small & (own > 0)])


def _clear_sides(box: Box, page: _Ink, reach: float, *, is_ticked: bool = False) -> list[bool]:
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
            is_ink &= spread(_own_ink(box, strip, page), 2) == 0
        sides.append(not is_ink.any())
    return sides


def _is_no_cell(box: Box, inked: Picture) -> bool:
    """The sides of a table's cell, or of a square for one letter, run on beyond its corners."""
    side = round(box[2] - box[0]) // 2
    around = patch(inked, grown(box, side, side)) > 0
    views = [np.rot90(each, turns) for each in (around, around.T) for turns in range(4)]
    return sum(bool(view[side - 1 : side + 3, :side].any(axis=0).all()) for view in views) < 2


def _is_within(tick: Tick, others: list[Tick]) -> bool:
    return any(holds_centre(other.box, tick.box) for other in others)


def _is_beside(a: Tick, b: Tick) -> bool:
    return a.box[1] < centre(b.box)[1] < a.box[3]


def _is_as_large(a: Tick, b: Tick) -> bool:
    return math.isclose(math.sqrt(area(a.box)), math.sqrt(area(b.box)), rel_tol=_ALIKE)


def _has_opposite(tick: Tick, others: list[Tick]) -> bool:
    """Tell whether a twin in its row or column is ticked if this one is not."""
    x, y = centre(tick.box)
    leeway = 2 * _ALIKE * (tick.box[2] - tick.box[0])
    return any(
        min(abs(centre(other.box)[0] - x), abs(centre(other.box)[1] - y)) < leeway
        for other in others
        if other.is_ticked != tick.is_ticked
        if other.is_round == tick.is_round and _is_as_large(tick, other)
    )
