"""Drawn boxes to tick. A tick may be drawn in any way, so a picture tells which have one."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfmill.converter.page.visible.signs import (
    REACH,
    TICKED,
    UNTICKED,
    Greys,
    fits,
    inner,
    sign,
    small_squares,
)
from pdfmill.model.facts import RECTANGLE, Facts, Shape, Word, lightness
from pdfmill.model.geometry import area, centre, grown, holds, overlap
from pdfmill.model.places import Places

_SIDE = 0.6, 2.0
"""Ems of its label, at least and at most."""
_TOUCH = 1.0
"""Points. Squares this close stand side by side, and edges this close are in line."""
_FEWEST_IN_LINE = 3
"""So many boxes in a row or a column need no label close by."""
_PAPER = 0.9
"""The lightness, from 0 to 1, of the darkest fill that is still an empty box."""
_CONTRAST = 80
"""Grey levels, of 255, between a tick and its box."""
_LABEL = re.compile(r"[^\W\d_]{2}")
_TICKS = "✓✔✗✘×✕✖xX√•●"
_KEY = "a chart's key"


class _Box(NamedTuple):
    square: Shape
    label: Word
    ticks: list[Word]
    """Typed into it."""


def with_boxes(facts: Facts, greys_in: Greys) -> Facts:
    """The facts of an upright page, with a word for each box, in place of its tick."""
    if not (squares := small_squares(facts)):
        return facts
    read = [(box, _state(box, facts.shapes, greys_in)) for box in _labelled(squares, facts)]
    boxes = [(box, state) for box, state in read if _is_choice(box.square, state, read)]
    if not boxes:
        return facts
    ticks = {tick for box, _ in boxes for tick in box.ticks}
    words = [word for word in facts.words if word not in ticks]
    marks = {
        s
        for s in squares
        for box, _ in boxes
        if area(s.box) < area(box.square.box) / 2 and _is_in(s, box.square)
    }
    shapes = [shape for shape in facts.shapes if shape not in marks]
    return replace(facts, words=words + [_word(*box) for box in boxes], shapes=shapes)


def _is_choice(square: Shape, state: str, read: list[tuple[_Box, str]]) -> bool:
    """Not if it is in line with a chart's keys. An empty ring by itself is a chart's marker."""
    in_line = [own for box, own in read if own and _is_in_line(square, box.square)]
    is_marker = state == UNTICKED and square.segments > 2 * RECTANGLE and len(in_line) == 1
    return bool(state) and _KEY not in in_line and not is_marker


def _word(box: _Box, state: str) -> Word:
    word = sign(state, box.square.box, box.label)
    if box.label.left < word.left:  # The label may be another cell's.
        word.look.tag = None
    return word


def _labelled(squares: list[Shape], facts: Facts) -> Iterator[_Box]:
    """The squares that stand by themselves beside words, and hold no text but a tick."""
    places = facts.places
    found: list[Shape] = []
    for square in sorted(squares, key=lambda square: -area(square.box)):
        if square.segments < RECTANGLE or any(_is_in(square, outer) for outer in found):
            continue
        inside = [w for w in places.within(square.box) if not _passes_through(w, square)]
        label = _label(square, squares, places)
        if label and all(w.text in _TICKS for w in inside) and _is_alone(square, squares, facts):
            found.append(square)
            yield _Box(square, label, inside)


def _label(square: Shape, squares: list[Shape], places: Places[Word]) -> Word | None:
    left, top, right, bottom = square.box
    line = places.meeting((-math.inf, top, right + REACH * square.width, bottom))
    words = [w for w in line if fits(square.width, w, _SIDE) and _LABEL.search(w.text)]
    if not (label := max(words, key=lambda word: word.left, default=None)):
        return None
    if left - label.right < REACH * square.width:
        return label
    rows = {round(other.box[1]) for other in squares if abs(other.box[0] - left) < _TOUCH}
    is_square = square.segments == RECTANGLE
    columns = {round(o.box[0]) for o in squares if is_square and abs(o.box[1] - top) < _TOUCH}
    return label if max(len(rows), len(columns)) >= _FEWEST_IN_LINE else None


def _is_alone(square: Shape, squares: list[Shape], facts: Facts) -> bool:
    """A form's own field says whether it is ticked, and a row of squares is there for letters."""
    others = [*facts.fields, *(other.box for other in squares if not _is_in(other, square))]
    wider = grown(square.box, _TOUCH, -_TOUCH)
    return not any(area(overlap(wider, other)) for other in others)


def _state(box: _Box, shapes: Sequence[Shape], greys_in: Greys) -> str:
    """Empty if this is no box to tick."""
    if box.ticks:
        return TICKED
    square = box.square
    darkest, lightest = greys_in(inner(square.box))
    parts = [shape for shape in shapes if _is_in(shape, square) and shape.width < 2 * square.width]
    is_clear = darkest > 255 - _CONTRAST and not any(s.fill for s in parts)  # On tinted paper.
    if darkest > 255 * _PAPER or is_clear:
        has_outline = any(s.stroked or (s.fill and lightness(s.fill) < _PAPER) for s in parts)
        return UNTICKED if has_outline else ""
    # A box may be painted twice, as a fill and as an outline. A mark is smaller, or another shape.
    marks = [s for s in parts if area(s.box) < area(square.box) / 2]
    if lightest - darkest > _CONTRAST:
        is_marked = marks or any(s.segments != square.segments for s in parts)
        return TICKED if is_marked or square.segments > RECTANGLE else ""
    is_blotted = marks or (darkest < _CONTRAST and any(s.fill is None for s in parts))
    return TICKED if is_blotted and darkest < 255 - _CONTRAST else _KEY


def _passes_through(word: Word, square: Shape) -> bool:
    """As a watermark may."""
    return word.look.size > square.width and word.right - word.left > 2 * square.width


def _is_in(shape: Shape, square: Shape) -> bool:
    return holds(square.box, *centre(shape.box))


def _is_in_line(a: Shape, b: Shape) -> bool:
    """Whether they are of one size, and in one row or one column."""
    across, down = abs(a.box[0] - b.box[0]), abs(a.box[1] - b.box[1])
    return abs(a.width - b.width) < _TOUCH and min(across, down) < _TOUCH
