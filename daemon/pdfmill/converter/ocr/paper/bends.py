"""How the lines of a page bend or fan out, as near a book's spine or in a photograph.

Two letters of one height that stand side by side are on one line. A smooth surface is fitted that
brings such pairs level: first neighbours, and then letters that are ever further apart.
Distances are in letters' heights, on a page that is already about level.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander2d

from pdfmill.converter.ocr.picture import CLEARLY, Picture, pile

_DEGREES = 7, 2
"""Of the surface, across and down."""
_STEPS = (3, 0.7), (3, 0.5), (8, 0.35), (20, 0.3), (50, 0.3)
"""How far apart the two letters of a pair may be in each step, across and down."""
_SAMPLES = 400
"""So many letters look for their partners."""
_SAME_HEIGHT = 0.15
_FEWEST_PAIRS = 60
_SCATTER = 0.06
"""How far from level two letters of a straight line usually are."""
_STIFFNESS = 0.002
"""What keeps the surface plain where no letters hold it."""
_CHANCE = 40
"""Even on a flat page, the surface fits about so many more pairs, by chance."""
_LEAST_REACH, _MOST_STRETCH = 15, 0.5
"""Squashing the lines would also bring their letters level. These two rule that out."""
_LEAST_BEND = 0.6
"""A page whose lines stray less from straight reads as well as it is."""
_COLUMN_GAP = 2.5
_LEANS = np.linspace(-0.2, 0.2, 41)
"""The slopes that are tried for the columns at the text's left and right."""


class Bend(NamedTuple):
    middle: Picture
    reach: Picture
    """From the middle of the text to its sides, across and down."""
    weights: Picture
    leans: tuple[float, float] = 0, 0
    """Of the columns at the text's left and right."""

    def rise(self, points: Picture) -> Picture:
        """Return how far each point must move down for its line to be straight."""
        return np.asarray(self.terms(points) @ self.weights)

    def terms(self, points: Picture) -> Picture:
        x, y = np.clip((points - self.middle) / self.reach, -1, 1).T
        # The terms with no x in them would only move whole lines.
        return np.asarray(chebvander2d(x, y, _DEGREES))[:, _DEGREES[1] + 1 :]

    def drift(self, points: Picture) -> Picture:
        """Return how far each point has strayed to the right with its column."""
        x, y = (points - self.middle).T
        return np.asarray(np.interp(x, (-self.reach[0], self.reach[0]), self.leans) * y)

    def back(self, points: Picture) -> Picture:
        """Return where points of the flat page lie on the bent one."""
        bent = points.copy()
        for _ in range(4):
            bent[:, 0] = points[:, 0] + self.drift(np.column_stack([bent[:, 0], points[:, 1]]))
        for _ in range(6):
            bent[:, 1] = points[:, 1] - self.rise(bent)
        return bent


def bend_of(centres: Picture, heights: Picture) -> Bend | None:
    """Return None if the lines of these letters are straight and parallel."""
    low, high = centres.min(axis=0) - 1, centres.max(axis=0) + 1
    bend = Bend((low + high) / 2, np.maximum(_LEAST_REACH, (high - low) / 2), np.zeros(0))
    terms, (x, y) = bend.terms(centres), centres.T
    level = y
    for across, down in _STEPS:
        first, second = _pairs(x, level, heights, across, down)
        if len(first) < _FEWEST_PAIRS:
            return None
        rises = y[first] - y[second]
        weights = _fitted(terms[second] - terms[first], rises, level[first] - level[second])
        level = y + terms @ weights
        is_closer = _misfit(rises) > (1 + _CHANCE / len(first)) * _misfit(
            level[first] - level[second]
        )
        if not is_closer or np.ptp(level - y) < _LEAST_BEND:
            return None
    if pile(level) < CLEARLY * pile(y):
        return None
    bend = bend._replace(weights=weights)
    if np.abs(bend.rise(centres + np.array([0, 1])) - bend.rise(centres)).max() > _MOST_STRETCH:
        return None
    return _with_leans(bend, np.column_stack([x, level]))


def _pairs(x: Picture, y: Picture, heights: Picture, across: float, down: float) -> Picture:
    """Return the numbers of the first and of the second letters."""
    order = np.argsort(y)
    some = order[:: 1 + len(x) // _SAMPLES]
    starts, ends = np.searchsorted(y[order], (y[some] - down, y[some] + down))
    first = np.repeat(some, ends - starts)
    second = np.concatenate([order[start:end] for start, end in zip(starts, ends, strict=True)])
    apart = np.abs(x[first] - x[second])
    is_alike = np.abs(heights[first] / heights[second] - 1) < _SAME_HEIGHT
    return np.array([first, second])[:, is_alike & (apart > 1 / 2) & (apart < across)]


def _fitted(terms: Picture, rises: Picture, misses: Picture) -> Picture:
    """Fit by least squares, again and again, with ever less trust in the pairs that miss."""
    across, down = np.divmod(np.arange(terms.shape[1]), _DEGREES[1] + 1)
    stiffness = np.diag(_STIFFNESS * (1 + across) ** 2 * (1 + 3 * down) ** 2 / 10)
    for _ in range(6):
        trusted = terms.T / (1 + (misses / _SCATTER) ** 2)
        weights = np.linalg.solve(trusted @ terms + stiffness, trusted @ rises)
        misses = terms @ weights - rises
    return np.asarray(weights)


def _misfit(misses: Picture) -> float:
    return float(np.log1p((misses / _SCATTER) ** 2).mean())


def _with_leans(bend: Bend, centres: Picture) -> Bend:
    """Find the leans at which the starts and ends of the lines and cells stand in columns."""
    by_height = centres[np.argsort(centres[:, 1])]
    starts, ends = [], []
    for row in np.split(by_height, np.flatnonzero(np.diff(by_height[:, 1]) > 1 / 2) + 1):
        along = row[np.argsort(row[:, 0])]
        for cell in np.split(along, np.flatnonzero(np.diff(along[:, 0]) > _COLUMN_GAP) + 1):
            starts.append(cell[0])
            ends.append(cell[-1])
    sides = np.array(starts), np.array(ends)

    def in_columns(leaning: Bend) -> float:
        return sum(pile((side[:, 0] - leaning.drift(side)) / 2) for side in sides)

    tried = sorted(product(_LEANS, _LEANS), key=lambda leans: abs(leans[0]) + abs(leans[1]))
    best = max((bend._replace(leans=leans) for leans in tried), key=in_columns)
    return best if in_columns(best) > CLEARLY * in_columns(bend) else bend
