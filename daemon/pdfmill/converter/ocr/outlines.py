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
    shrunk,
    spread,
)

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
_FILLED = 0.9
"""The share of its four-sided outline that it fills, at least."""
_SQUARE = 1.5
"""Degrees. A single sheet with no side further from square than this lies as scanned."""
_FEWEST_LETTERS = 12
"""On a piece of paper."""
_WORD = 4
"""So many marks of one height in a row are writing, and not the grain of a desk."""


def outlines_in(picture: Picture, inked: Picture, letters: Picture) -> list[Picture]:
    """Return each piece's corners, clockwise from the top left, in reading order.

    There are none unless they hold all of the writing, and there is something to gain by them.
    """
    found = [c for c in _four_sided(picture, inked) if inside(c, letters).sum() >= _FEWEST_LETTERS]
    found = [a for a in found if not any(a is not b and inside(b, a).all() for b in found)]
    if not found or (len(found) == 1 and _is_square(found[0])):
        return []
    if any(_touch(a, b) for a, b in combinations(found, 2)):
        return []
    if _has_words(letters, found) or _has_words(letters_in(ink(255 - picture)), found):
        return []
    found.sort(key=lambda corners: corners[:, 1].min())
    rows: list[list[Picture]] = []
    for corners in found:
        if not rows or corners[:, 1].min() > rows[-1][0][:, 1].mean():
            rows.append([])
        rows[-1].append(corners)
    return [corners for row in rows for corners in sorted(row, key=lambda own: own[:, 0].min())]


def _four_sided(picture: Picture, inked: Picture) -> list[Picture]:
    """Find the large areas that an edge or a drawn line closes in."""
    ground = cv2.medianBlur(closed(shrunk(picture, _TIMES), _STROKE), 5)
    edges = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _STEP
    plain = 1 - spread(edges | large_blobs(shrunk(inked, _TIMES), _FRAME), 1)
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
        if len(corners) != 4 or borders:
            corners = cv2.boxPoints(cv2.minAreaRect(hull))
        if _FILLED < area / cv2.contourArea(corners) < 1 / _FILLED:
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


def _has_words(letters: Picture, outlines: list[Picture]) -> bool:
    """Tell whether some of the letters make a word outside all of these outlines."""
    outside = letters[~np.any([inside(corners, letters) for corners in outlines], axis=0)]
    x, y, width, height = outside[outside[:, 2] < 2 * outside[:, 3]].T
    for at in range(0, len(x), 1 + len(x) // 500):
        is_near = (np.abs(x - x[at]) < 3 * height[at]) & (np.abs(y - y[at]) < height[at] / 3)
        is_alike = (np.abs(height / height[at] - 1) < 1 / 3) & (width < 2 * height[at])
        if np.count_nonzero(is_near & is_alike) >= _WORD:
            return True
    return False
