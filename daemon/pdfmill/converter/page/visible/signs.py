"""What the shapes that are read as words share: redaction bars, boxes to tick, and bullets."""

from collections.abc import Callable

from pdfmill.model import Box
from pdfmill.model.facts import Facts, Look, Shape, Word
from pdfmill.model.geometry import grown

TICKED, UNTICKED = "[x]", "[ ]"

REACH = 2.5
"""Ems from a box or a bullet to its words."""
_LARGEST = 30
"""Points across a box or a bullet."""
_OBLONG = 0.15
"""The share by which a square's height may differ from its width."""
_MOST_SHAPES = 400
"""On a page with more, a dot or a square is likelier a chart's."""

Greys = Callable[[Box], tuple[int, int]]
"""The darkest and the lightest grey that the page shows in a box."""


def sign(text: str, box: Box, beside: Word) -> Word:
    """A word in a shape's place, on the line of another."""
    look = Look(beside.look.size, tag=beside.look.tag)
    return Word(text, box[0], box[2], beside.baseline, look, beside.order, " ")


def fits(length: float, word: Word, ems: tuple[float, float]) -> bool:
    return ems[0] < length / word.look.size < ems[1]


def inner(box: Box) -> Box:
    """Without its frame."""
    margin = min(box[2] - box[0], box[3] - box[1]) / 4
    return grown(box, -margin, -margin)


def small_squares(facts: Facts) -> list[Shape]:
    """Round ones too."""
    if len(facts.shapes) > _MOST_SHAPES:
        return []
    return [
        shape
        for shape in facts.shapes
        if (side := shape.width) < _LARGEST
        and abs(side - shape.height) < _OBLONG * side
        and not shape.picture
    ]
