"""Black bars that stand for words which were taken out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pdfmill.converter.page.visible.signs import Greys, fits, inner, sign
from pdfmill.model import Box
from pdfmill.model.facts import Facts, Shape, Word, lightness
from pdfmill.model.geometry import grown
from pdfmill.model.places import Places

_REDACTED = " [redacted]"

_DARK = 0.13
"""The lightness, from 0 to 1, of the palest bar."""
_SMALLEST = 6, 4
"""Points across and down."""
_HEIGHT = 0.6, 2.2
"""Ems of the text beside it, at least and at most."""
_SHORTEST = 1.3
"""Its own heights. A shorter one that hides nothing is a chart's key."""
_REACH = 1.5
"""Its own heights, from a bar to the words beside it."""
_FEWEST_IN_CHART = 3
"""Bars that begin at one axis."""


def redactions(facts: Facts, hidden: list[Word], greys_in: Greys) -> list[Word]:
    """A word for each bar that hides words, or stands in a line of them."""
    if not (boxes := [shape.box for shape in facts.shapes if _may_be_bar(shape)]):
        return []
    return [
        sign(_REDACTED, box, line)
        for box, line in _in_lines(boxes, facts.places, Places(hidden))
        if greys_in(inner(box))[1] < 255 * _DARK
    ]


def _may_be_bar(shape: Shape) -> bool:
    is_dark = shape.picture or (shape.fill is not None and lightness(shape.fill) < _DARK)
    return is_dark and shape.height > _SMALLEST[1] and shape.width > _SMALLEST[0]


def _in_lines(
    boxes: list[Box], shown: Places[Word], hidden: Places[Word]
) -> Iterator[tuple[Box, Word]]:
    """Each bar that belongs to a line of text, with a word on that line."""
    lefts = Counter(round(box[0]) for box in boxes)
    last: tuple[Box, Word] | None = None
    for box in sorted(set(boxes), key=lambda box: box[1]):
        if shown.within(box):
            continue
        height = box[3] - box[1]
        beside = shown.meeting(grown(box, _REACH * height, 0))
        if under := hidden.meeting(box):
            yield (last := (box, under[0]))
        elif beside and box[2] - box[0] > _SHORTEST * height and fits(height, beside[0], _HEIGHT):
            if lefts[round(box[0])] < _FEWEST_IN_CHART or not _has_label(box, beside):
                yield (last := (box, beside[0]))
        elif last and _is_next_line(box, *last):
            yield (last := (box, replace(last[1], baseline=last[1].baseline + box[1] - last[0][1])))


def _has_label(bar: Box, beside: list[Word]) -> bool:
    """As in a chart. The label of a form's field ends with a colon."""
    return any(word.centre < bar[0] for word in beside) and not beside[0].text.endswith(":")


def _is_next_line(bar: Box, above: Box, word: Word) -> bool:
    """Whether it is a whole line of a longer passage."""
    height = bar[3] - bar[1]
    return -height / 2 < bar[1] - above[3] < height and fits(height, word, _HEIGHT)
