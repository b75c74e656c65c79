"""A picture of paper as a scanner would have seen it: square on, level and flat.

Each step also says how to go back, so that a word can be found again in the picture as it came.
"""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.paper.bends import Bend, bend_of
from pdfmill.converter.ocr.paper.outlines import outlines_in
from pdfmill.converter.ocr.picture import (
    FEWEST_LETTERS,
    Lettering,
    Picture,
    ink,
    lettering,
    letters_in,
    paper_tone,
    patch,
    straightened,
    turned,
)
from pdfmill.model import Box
from pdfmill.model.geometry import around, frame, inverse

Move = Callable[[Picture], Picture]
"""From rows of x and y to the same points in another picture."""

_LEAST_SKEW = 0.2
"""Degrees. Turning the picture by less would only blur it."""
_MESH = 8
"""Pixels between the points at which a bend is worked out."""
_TALLEST_BENT = 8000
"""Pixels. A larger picture is no photograph of a page."""


class Flat(NamedTuple):
    picture: Picture
    inked: Picture
    marks: Picture
    """Those that are like letters, before it was set level."""
    letters: Lettering
    steps: tuple[Move, ...] = ()
    """Each undoes one change, from the first change on."""
    outlines: tuple[Picture, ...] = ()
    """The corners of each piece of paper, in the picture as it came."""

    def back(self, points: Picture) -> Picture:
        """Return where these points lie in the picture as it came."""
        for step in reversed(self.steps):
            points = step(points)
        return points

    def then(self, picture: Picture, back: Move) -> "Flat":
        return self._replace(picture=picture, inked=ink(picture), steps=(*self.steps, back))

    def turned(self, turns: int) -> "Flat":
        """Turn it anticlockwise, by quarters."""
        if not turns:
            return self
        height, width = self.picture.shape
        back = np.reshape(inverse(frame(90 * turns, width, height)), (3, 2)).T
        return self.then(turned(self.picture, turns), _by(back))


def as_it_lies(picture: Picture) -> Flat:
    marks = letters_in(inked := ink(picture))
    return Flat(picture, inked, marks, lettering(marks))


def flattened(page: Flat, colours: Picture) -> Flat:
    if outlines := outlines_in(colours, page.picture, page.inked, page.marks):
        picture, back = _square_on(page.picture, outlines)
        page = as_it_lies(picture)._replace(steps=(back,), outlines=tuple(outlines))
    picture, _, marks, letters, *_ = page
    if len(marks) >= FEWEST_LETTERS and max(picture.shape) < _TALLEST_BENT:
        turn = cv2.getRotationMatrix2D((0, 0), letters.skew + 90 * letters.sideways, 1)[:, :2]
        centres = marks[:, :2] @ turn.T / letters.height
        if bend := bend_of(centres, marks[:, 2 if letters.sideways else 3]):
            return page.then(*_unbent(picture, bend, turn, letters))
    return levelled(page)


def levelled(page: Flat) -> Flat:
    if abs(skew := page.letters.skew) < _LEAST_SKEW:
        return page
    level, turn = straightened(page.picture, skew)
    return page.then(level, _by(cv2.invertAffineTransform(turn)))


def _by(matrix: Picture) -> Move:
    return lambda points: np.asarray(points @ matrix[:, :2].T + matrix[:, 2])


def _square_on(picture: Picture, outlines: list[Picture]) -> tuple[Picture, Move]:
    """Draw each piece of paper as a rectangle, one below the other, and leave out the desk."""
    pieces, boxes, warps, top = [], list[Box](), [], 0
    for corners in outlines:
        sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
        width, height = int(sides[::2].max()), int(sides[1::2].max())
        square = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        warp = cv2.getPerspectiveTransform(corners, square)
        pieces.append(cv2.warpPerspective(picture, warp, (width, height), flags=cv2.INTER_CUBIC))
        square[:, 1] += top
        warps.append(cv2.getPerspectiveTransform(square, corners))
        boxes.append((0, top, width, top := top + height))
    whole = np.full((top, int(around(boxes)[2])), paper_tone(pieces[0]), np.uint8)
    for piece, box in zip(pieces, boxes, strict=True):
        patch(whole, box)[:] = piece

    def back(points: Picture) -> Picture:
        own = np.searchsorted([box[3] for box in boxes[:-1]], points[:, 1])
        moved = np.einsum("nij,nj->ni", np.array(warps)[own], np.insert(points, 2, 1, axis=1))
        return np.asarray(moved[:, :2] / moved[:, 2:])

    return whole, back


def _unbent(
    picture: Picture, bend: Bend, turn: Picture, letters: Lettering
) -> tuple[Picture, Move]:
    """`turn` takes the picture's points to the level page on which the bend was measured."""
    height, width = picture.shape
    rim = np.array([(x, y) for x in np.linspace(0, width, 9) for y in np.linspace(0, height, 9)])
    rim = rim @ turn.T / letters.height
    rim[:, 1] += bend.rise(rim)
    rim[:, 0] -= bend.drift(rim)
    quarter = np.array([[0, 1], [-1, 0]]) if letters.sideways else np.eye(2)
    rim = rim @ quarter * letters.height
    corner, (across, down) = rim.min(axis=0), (np.ptp(rim, axis=0) // _MESH + 1).astype(int)

    def back(points: Picture) -> Picture:
        level = (points + corner) @ quarter.T / letters.height
        return np.asarray(bend.back(level) * letters.height @ turn)

    mesh = (np.dstack(np.meshgrid(range(across), range(down))) + 0.5) * _MESH
    sources = back(mesh.reshape(-1, 2)).reshape(mesh.shape).astype(np.float32)
    x, y = cv2.split(cv2.resize(sources, None, fx=_MESH, fy=_MESH))
    return cv2.remap(picture, x, y, cv2.INTER_CUBIC, borderValue=paper_tone(picture)), back
