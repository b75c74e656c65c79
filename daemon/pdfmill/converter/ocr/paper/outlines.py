"""The outlines of the paper in a picture: a page on a desk, or receipts on a scanner's glass."""

from itertools import combinations

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    Picture,
    closed,
    ink,
    large_blobs,
    letters_in,
    opened,
    patch,
    plain_share,
    shrunk,
    spread,
)
from pdfmill.model.geometry import grown

_TIMES = 4
"""Edges are looked for in a picture so many times smaller."""
_STROKE = 7
"""Its pixels. What is thinner is writing, and no edge."""
_STEP = 7
"""Grey levels across the paper's edge, at least."""
_FRAME = 60
"""Its pixels each way, of a drawn frame or a piece of paper, at least."""
_SMALLEST = 0.04
"""The share of the picture that a piece of paper covers, at least."""
_WHOLE = 0.96
"""The share of the paper that its four corners take in. A crumpled one gets a rectangle."""
_FILLED = 0.8
"""The share of its four-sided outline that it fills, at least."""
_SQUARE = 1.5
"""Degrees. A single sheet with no side further from square than this lies as scanned."""
_FEWEST_LETTERS = 12
"""On a piece of paper."""
_WRITTEN, _PLAIN = 40, 0.4
"""A word spans so many grey levels, and so much around it is of one tone, at least."""
_WORD = 4
"""So many marks of one height in a row are writing, and not the grain of a desk."""


def outlines_in(colours: Picture, grey: Picture, inked: Picture, letters: Picture) -> list[Picture]:
    """Return each piece's corners, clockwise from the top left, in reading order.

    There are none unless they hold all of the writing, and there is something to gain by them.
    """
    for areas in (_closed_areas(grey, inked), _light_areas(colours)):
        found = [c for c in _four_sided(areas) if inside(c, letters).sum() >= _FEWEST_LETTERS]
        found = [a for a in found if not any(a is not b and inside(b, a).all() for b in found)]
        if (
            (len(found) > 1 or not all(map(_is_square, found)))
            and not any(_touch(a, b) for a, b in combinations(found, 2))
            and not _has_words(letters, found, grey)
            and not _has_words(letters_in(ink(255 - grey)), found, 255 - grey)
        ):
            return _in_order(found)
    return []


def _in_order(found: list[Picture]) -> list[Picture]:
    found.sort(key=lambda corners: corners[:, 1].min())
    rows: list[list[Picture]] = []
    for corners in found:
        if not rows or corners[:, 1].min() > rows[-1][0][:, 1].mean():
            rows.append([])
        rows[-1].append(corners)
    return [corners for row in rows for corners in sorted(row, key=lambda own: own[:, 0].min())]


def _closed_areas(grey: Picture, inked: Picture) -> Picture:
    """Find what a sharp edge, or a drawn line, runs around."""
    ground = cv2.medianBlur(closed(shrunk(grey, _TIMES), _STROKE), 5)
    edges = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _STEP
    return 1 - spread(edges | large_blobs(shrunk(inked, _TIMES), _FRAME), 1)


def _light_areas(colours: Picture) -> Picture:
    """Creased paper has edges all over. But it is light in all three primaries, unlike a desk."""
    red, green, blue = (np.ascontiguousarray(colours[::_TIMES, ::_TIMES, at]) for at in range(3))
    ground = closed(cv2.min(cv2.min(red, green), blue), _STROKE)
    light = cv2.threshold(ground, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    return opened(light, _FRAME / 3, _FRAME / 3)


def _four_sided(plain: Picture) -> list[Picture]:
    outlines, links = cv2.findContours(plain, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for at, outline in enumerate(outlines):
        x, y, width, height = cv2.boundingRect(outline)
        borders = (x == 0) + (y == 0) + (x + width == len(plain.T)) + (y + height == len(plain))
        area = cv2.contourArea(outline)
        is_hole = links[0, at, 3] >= 0
        if is_hole or borders > 2 or area < _SMALLEST * plain.size or min(width, height) < _FRAME:
            continue
        hull = cv2.convexHull(outline)
        corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True)[:, 0]
        is_whole = cv2.contourArea(corners) > _WHOLE * cv2.contourArea(hull)
        if len(corners) != 4 or borders or not is_whole:
            corners = cv2.boxPoints(cv2.minAreaRect(hull))
        if area > _FILLED * cv2.contourArea(corners):
            found.append(_clockwise(corners.astype(np.float32) + 0.5) * _TIMES)
    return found


def _clockwise(corners: Picture) -> Picture:
    x, y = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(y, x))]
    sides = np.roll(corners, -1, axis=0) - corners
    return np.roll(corners, -np.argmax(sides[:, 0] / np.hypot(*sides.T)), axis=0)


def inside(corners: Picture, points: Picture) -> Picture:
    sides = np.roll(corners, -1, axis=0) - corners
    offsets = points[:, None, :2] - corners
    return np.asarray((sides[:, 0] * offsets[..., 1] >= sides[:, 1] * offsets[..., 0]).all(axis=1))


def _is_square(corners: Picture) -> bool:
    sides = np.abs(np.roll(corners, -1, axis=0) - corners)
    return bool((sides.min(axis=1) / sides.max(axis=1)).max() < np.radians(_SQUARE))


def _touch(a: Picture, b: Picture) -> bool:
    """Those that only a line parts are the cells of a table."""
    grown = a + np.sign(a - a.mean(axis=0)) * _STROKE * _TIMES
    return bool(cv2.intersectConvexConvex(grown, b)[0] > 0)


def _has_words(letters: Picture, outlines: list[Picture], grey: Picture) -> bool:
    """Tell whether some of the letters make a word outside all of these outlines."""
    outside = letters[~np.any([inside(corners, letters) for corners in outlines], axis=0)]
    x, y, width, height = outside[outside[:, 2] < 2 * outside[:, 3]].T
    for at in range(0, len(x), 1 + len(x) // 500):
        is_near = (np.abs(x - x[at]) < 3 * height[at]) & (np.abs(y - y[at]) < height[at] / 3)
        is_alike = (np.abs(height / height[at] - 1) < 1 / 3) & (width < 2 * height[at])
        if np.count_nonzero(is_near & is_alike) >= _WORD:
            word = patch(grey, grown((x[at], y[at], x[at], y[at]), 3 * height[at], height[at]))
            if np.ptp(word) > _WRITTEN and plain_share(word) > _PLAIN:
                return True
    return False
