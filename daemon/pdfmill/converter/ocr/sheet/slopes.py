"""Rows that still slope in one part of a page, as beside a fold or on a receipt that lies askew.

An amount far from its label then stands level with the wrong one. The lines nearby show the slope.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from msgspec import structs

from pdfmill.converter.ocr.picture import Phrase, Picture
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, bounds, rows_of, usual_size
from pdfmill.model.facts import Rules
from pdfmill.model.geometry import centre, moved

_LONG, _FEWEST = 5, 5
"""So many lines must be so many times as long as they are tall, to show a slope."""
_STEP = 3
"""Ems between the places at which the slope is worked out."""
_REACH = 8, 5
"""Ems across and down, within which a line has a full say."""
_LEVEL = 0.15
"""Ems by which the baselines of two cells in a level row differ, at most."""
_LEAST_DRIFT = 0.6
"""Ems. Rows that stray less from level read as well as they are."""


def with_level_rows(sheet: Sheet, phrases: Sequence[Phrase], scale: float) -> Sheet:
    """Move the spans and rules up or down. `scale` is the phrases' pixels to a point."""
    lines = [p for p in phrases if p.box[2] - p.box[0] > _LONG * (p.box[3] - p.box[1])]
    if len(lines) < _FEWEST or not sheet.spans:
        return sheet
    em, (left, top, right, bottom) = usual_size(sheet.spans), bounds(sheet.spans)
    xs, ys = (np.arange(a, b + _STEP * em, _STEP * em) for a, b in ((left, right), (top, bottom)))
    slopes = np.array([_slopes_along(xs, y, lines, em, scale) for y in ys])
    drifts = (slopes.cumsum(axis=1) - slopes / 2) * _STEP * em
    drifts -= drifts.mean(axis=1, keepdims=True)
    if np.ptp(drifts, axis=1).max() < _LEAST_DRIFT * em:
        return sheet

    def drift(x: float, y: float) -> float:
        return float(np.interp(y, ys, [np.interp(x, xs, row) for row in drifts]))

    spans = [
        structs.replace(span, top=span.top - by, bottom=span.bottom - by)
        for span in sheet.spans
        for by in [drift(span.centre, span.middle)]
    ]
    if _level_neighbours(spans) < _level_neighbours(sheet.spans):
        return sheet  # A table has few long lines, so a note in handwriting may have outvoted it.
    across = [
        rule._replace(at=rule.at - drift((rule.start + rule.end) / 2, rule.at))
        for rule in sheet.rules.horizontal
    ]
    down = [
        rule._replace(
            start=rule.start - drift(rule.at, rule.start), end=rule.end - drift(rule.at, rule.end)
        )
        for rule in sheet.rules.vertical
    ]
    shapes = [s.at(moved(s.box, (1, 0, 0, 1, 0, -drift(*centre(s.box))))) for s in sheet.shapes]
    return replace(sheet, spans=spans, rules=Rules(sorted(across), down), shapes=shapes)


def _level_neighbours(spans: list[Span]) -> int:
    pairs = (pair for row in rows_of(spans) for pair in pairwise(row))
    return sum(abs(a.baseline - b.baseline) < _LEVEL * a.size for a, b in pairs)


def _slopes_along(xs: Picture, y: float, lines: list[Phrase], em: float, scale: float) -> Picture:
    """Take a weighted median, so that a signature or a stamp does not tilt the print around it."""
    lines = sorted(lines, key=lambda line: line.slope)
    left, top, right, bottom = np.array([line.box for line in lines]).T / scale
    across = np.maximum(0, np.maximum(left - xs[:, None], xs[:, None] - right)) / (_REACH[0] * em)
    down = ((top + bottom) / 2 - y) / (_REACH[1] * em)
    says = ((right - left) / (1 + across**2 + down**2) ** 3).cumsum(axis=1)
    return np.array([lines[at].slope for at in (says > says[:, -1:] / 2).argmax(axis=1)])
