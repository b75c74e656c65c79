"""Boxes that are drawn as shapes of their own.

A tick may be drawn in any way, so a picture tells which of them have one.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pdfmill.converter.page.visible.signs import (
    REACH,
    Greys,
    fits,
    inner,
    sign,
    small_squares,
)
from pdfmill.converter.text.ticks import TICK_MARKS, TICKED, UNTICKED
from pdfmill.model.changes import Reason
from pdfmill.model.facts import RECTANGLE, Facts, Shape, Word, lightness
from pdfmill.model.geometry import area, grown, holds_centre, meet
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
_WIDEST_ICON = 80
"""Points."""
_ICON_PART, _FEWEST_PARTS = 4, 3
"""A square is part of an icon if so many shapes overlap it, of up to so many times its size."""
_INTRICATE = 50
"""Segments. A tick has fewer and an icon more. A box has fewer than half as many."""
_KEY = "a chart's key"


class _Box(NamedTuple):
    square: Shape
    label: Word
    ticks: list[Word]
    """The marks that are typed into it."""


def with_drawn_boxes(facts: Facts, greys_in: Greys) -> Facts:
    """Give an upright page a word for each drawn box, in place of its tick."""
    if not (squares := small_squares(facts)):
        return facts
    read = [(box, _state(box, facts.shapes, greys_in)) for box in _labelled(squares, facts)]
    boxes = [
        (box, state)
        for box, state in read
        if _is_choice(box.square, state, read) and not _marks_a_curve(box.square, squares, facts)
    ]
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
    """Rule out a box in line with a chart's keys, and the rings that are markers or icons.

    Rings to choose among come two or more in line, and one of them is empty.
    """
    in_line = [own for box, own in read if own and _is_in_line(square, box.square)]
    is_marker = square.segments >= 2 * RECTANGLE and (len(in_line) == 1 or UNTICKED not in in_line)
    return bool(state) and _KEY not in in_line and not is_marker


def _marks_a_curve(square: Shape, squares: list[Shape], facts: Facts) -> bool:
    """Tell whether it is one of a line chart's markers, which stand at even steps on its points."""
    for curve in facts.shapes:
        is_curve = curve.stroked and not curve.fill and curve.segments > RECTANGLE
        if is_curve and meet(curve.box, square.box):
            alike = (s for s in squares if abs(s.width - square.width) < _TOUCH / 10)
            lefts = sorted({round(s.box[0]) for s in alike if meet(curve.box, s.box)})
            steps = [b - a for a, b in pairwise(lefts)]
            if len(lefts) == curve.segments and max(steps) - min(steps) <= 2 * _TOUCH:
                return True
    return False


def _word(box: _Box, state: str) -> Word:
    word = sign(state, box.square.box, box.label, Reason.TICK_BOX)
    for tick in box.ticks:
        tick.drop(Reason.TICK_BOX)
    if box.label.left < word.left:  # The label may be another cell's.
        word.look.tag = None
    return word


def _labelled(squares: list[Shape], facts: Facts) -> Iterator[_Box]:
    """Yield the squares that stand by themselves beside words, and hold no text but a tick."""
    places = facts.places
    found: list[Shape] = []
    for square in sorted(squares, key=lambda square: -area(square.box)):
        if not RECTANGLE <= square.segments < _INTRICATE / 2 or any(
            _is_in(square, outer) for outer in found
        ):
            continue
        inside = [w for w in places.within(square.box) if not _passes_through(w, square)]
        label = _label(square, squares, places)
        begun = [w for w in places.meeting(inner(square.box)) if w.left > square.box[0]]
        is_bare = all(w.text in TICK_MARKS for w in inside) and all(
            w.text[0] in TICK_MARKS or _passes_through(w, square) for w in begun
        )
        if label and is_bare and _is_alone(square, squares, facts):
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
    """Rule out a form's own field, a row of squares for letters, and a part of an icon."""
    others = [
        *(each.box for each in facts.fields),
        *(other.box for other in squares if not _is_in(other, square)),
    ]
    others += [
        s.box
        for s in facts.shapes
        if s.segments > _INTRICATE and not _is_in(s, square) and s.width < _WIDEST_ICON
    ]
    wider = grown(square.box, _TOUCH, -_TOUCH)
    if any(meet(wider, other) for other in others):
        return False
    small = (s for s in facts.shapes if max(s.width, s.height) < _ICON_PART * square.width)
    return sum(meet(square.box, s.box) and not _is_in(s, square) for s in small) < _FEWEST_PARTS


def _state(box: _Box, shapes: Sequence[Shape], greys_in: Greys) -> str:
    """Return the box's text, which is empty if this is no box to tick."""
    if box.ticks:
        return TICKED
    square = box.square
    darkest, lightest = greys_in(inner(square.box))
    parts = [shape for shape in shapes if _is_in(shape, square) and shape.width < 2 * square.width]
    if any(s.picture for s in parts) and not any(s.stroked for s in parts):
        return ""  # An icon on a tile.
    is_clear = darkest > 255 - _CONTRAST and not any(s.fill for s in parts)  # On tinted paper.
    if darkest > 255 * _PAPER or is_clear:
        has_outline = any(s.stroked or (s.fill and lightness(s.fill) < _PAPER) for s in parts)
        return UNTICKED if has_outline else ""
    # A box may be painted twice, as a fill and as an outline. A mark is smaller, or another shape.
    marks = [s for s in parts if area(s.box) < area(square.box) / 2]
    if lightest - darkest > _CONTRAST:
        is_marked = marks or any(s.segments != square.segments for s in parts)
        return TICKED if is_marked or _is_framed_mark(square, greys_in) else ""
    is_blotted = marks or (darkest < _CONTRAST and any(s.fill is None for s in parts))
    return TICKED if is_blotted and darkest < 255 - _CONTRAST else _KEY


def _is_framed_mark(square: Shape, greys_in: Greys) -> bool:
    """Tell whether one path draws both a box and its tick. A star in a chart has no frame."""
    if not RECTANGLE < square.segments < 2 * RECTANGLE:
        return square.segments > RECTANGLE
    left, top, _, _ = square.box
    part = square.width / 8
    darkest, _ = greys_in((left + 2 * part, top, left + 3 * part, top + part))
    return darkest < 255 - _CONTRAST


def _passes_through(word: Word, square: Shape) -> bool:
    """Tell whether the word is too large to be in the box, as a watermark is."""
    return word.look.size > square.width and word.right - word.left > 2 * square.width


def _is_in(shape: Shape, square: Shape) -> bool:
    return holds_centre(square.box, shape.box)


def _is_in_line(a: Shape, b: Shape) -> bool:
    """Tell whether they are of one size, and in one row or one column."""
    across, down = abs(a.box[0] - b.box[0]), abs(a.box[1] - b.box[1])
    return abs(a.width - b.width) < _TOUCH and min(across, down) < _TOUCH
