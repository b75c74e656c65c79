"""Finding the narrow gutters of a scan, across which the detector joins some lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pdfmill.model import Box

_LONG = 10
"""Times its height. A shorter line may be the cell of a table."""
_NARROW = 1.5
"""Of a line's height. No two lines are joined across a wider gutter."""
_FEWEST_PAIRS = 5
"""Of lines that face each other across one gutter."""
_REACH = 3
"""Lines by which a gutter may go on above the first such pair, and below the last."""


class Gutter(NamedTuple):
    x: float
    top: float
    bottom: float


def gutters_between(lines: Sequence[Box]) -> list[Gutter]:
    """Return the places where several long lines end just before others begin."""
    long = [box for box in lines if box[2] - box[0] > _LONG * (box[3] - box[1])]
    if len(long) < 2 * _FEWEST_PAIRS:
        return []
    left, top, right, bottom = np.array(long).T
    height = float(np.median(bottom - top))
    face = (abs(left - right[:, None]) < _NARROW * height) & (abs(top - top[:, None]) < height)
    before, after = np.nonzero(face)
    xs = (right[before] + left[after]) / 2
    order = xs.argsort()
    reach = _REACH * height
    return [
        Gutter(
            float(np.median(xs[own])),
            top[after[own]].min() - reach,
            bottom[after[own]].max() + reach,
        )
        for own in np.split(order, np.flatnonzero(np.diff(xs[order]) > height) + 1)
        if len(own) >= _FEWEST_PAIRS
    ]
