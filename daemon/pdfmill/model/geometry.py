"""Boxes, and the matrices that turn and move them."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from pdfmill.model import Box

FAR = 1e6
"""Points. Nothing that a page shows lies further off, but a damaged file may say so."""

_Value = TypeVar("_Value")

Matrix = tuple[float, float, float, float, float, float]
"""As in PDF: x becomes `a x + c y + e`, and y becomes `b x + d y + f`."""


@lru_cache(maxsize=64)
def frame(angle: int, width: float, height: float) -> Matrix:
    """What turns a page so that text at this angle is upright."""
    cos, sin = (round(f(math.radians(angle)), 9) for f in (math.cos, math.sin))
    left, top, _, _ = moved((0, 0, width, height), (cos, -sin, sin, cos, 0, 0))
    return cos, -sin, sin, cos, -left, -top


def then(first: Matrix, second: Matrix) -> Matrix:
    (a, b, c, d, e, f), (g, h, i, j, k, m) = first, second
    return (
        a * g + b * i,
        a * h + b * j,
        c * g + d * i,
        c * h + d * j,
        e * g + f * i + k,
        e * h + f * j + m,
    )


def inverse(turn: Matrix) -> Matrix:
    """Return what undoes the matrix, which may turn and shift, but not scale."""
    a, b, c, d, e, f = turn
    return a, c, b, d, -e * a - f * b, -e * c - f * d


def moved_point(point: tuple[float, float], matrix: Matrix) -> tuple[float, float]:
    (x, y), (a, b, c, d, e, f) = point, matrix
    return a * x + c * y + e, b * x + d * y + f


def moved(box: Sequence[float], matrix: Matrix) -> Box:
    """The upright box around a box that has been moved."""
    (x1, y1, x2, y2), (a, b, c, d, e, f) = box, matrix
    if not (b or c):
        x1, y1, x2, y2 = a * x1 + e, d * y1 + f, a * x2 + e, d * y2 + f
    elif not (a or d):
        x1, y1, x2, y2 = c * y1 + e, b * x1 + f, c * y2 + e, b * x2 + f
    else:
        xs = [a * x + c * y + e for x in (x1, x2) for y in (y1, y2)]
        ys = [b * x + d * y + f for x in (x1, x2) for y in (y1, y2)]
        return min(xs), min(ys), max(xs), max(ys)
    if x1 > x2:
        x1, x2 = x2, x1
    return (x1, y1, x2, y2) if y1 < y2 else (x1, y2, x2, y1)


def scaled(box: Sequence[float], factor: float) -> Box:
    return moved(box, (factor, 0, 0, factor, 0, 0))


def overlap(a: Box, b: Box) -> Box:
    """Return the box that they share. It is inside out if they do not meet."""
    (left, top, right, bottom), (x1, y1, x2, y2) = a, b
    return (  # Four times as quick as `min` and `max`.
        left if left > x1 else x1,
        top if top > y1 else y1,
        right if right < x2 else x2,
        bottom if bottom < y2 else y2,
    )


def meet(a: Box, b: Box) -> bool:
    """Tell whether the two have any area in common."""
    (left, top, right, bottom), (x1, y1, x2, y2) = a, b
    are_near = left < x2 and x1 < right and top < y2 and y1 < bottom
    return are_near and left < right and top < bottom and x1 < x2 and y1 < y2


def encloses(outer: Box, inner: Box) -> bool:
    (left, top, right, bottom), (x1, y1, x2, y2) = outer, inner
    return left <= x1 and top <= y1 and x2 <= right and y2 <= bottom


def around(boxes: Iterable[Box]) -> Box:
    """Return the smallest box that holds them all."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def merged(
    boxes: Iterable[tuple[Box, _Value]], combine: Callable[[list[_Value]], _Value], reach: float = 0
) -> list[tuple[Box, _Value]]:
    """Merge the boxes that lie within `reach` of each other, and `combine` their values."""
    done: list[tuple[Box, _Value]] = []
    for box, value in boxes:
        while met := [other for other in done if meet(grown(box, reach, reach), other[0])]:
            done = [other for other in done if other not in met]
            box = around([box, *(own for own, _ in met)])
            value = combine([value, *(own for _, own in met)])
        done.append((box, value))
    return done


def area(box: Box) -> float:
    left, top, right, bottom = box
    return (right - left) * (bottom - top) if right > left and bottom > top else 0


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def holds_centre(outer: Box, inner: Box) -> bool:
    return holds(outer, *centre(inner))


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def grown(box: Box, across: float, down: float) -> Box:
    """Return the box grown by so much on each side. A negative distance shrinks it."""
    return box[0] - across, box[1] - down, box[2] + across, box[3] + down


def within_reach(box: Box) -> Box:
    """Return the box with no edge that is infinite, NaN, or too far off to count pixels to."""
    left, top, right, bottom = box
    if -FAR < left <= right < FAR and -FAR < top <= bottom < FAR:
        return box
    left, top, right, bottom = (min(FAR, max(-FAR, edge)) for edge in box)
    return left, top, max(left, right), max(top, bottom)
