"""What only a picture of the page can tell."""

from functools import reduce
from typing import TYPE_CHECKING, cast

from pdfmill.converter.pdf.page import Reading
from pdfmill.model import Box
from pdfmill.model.facts import Word
from pdfmill.model.geometry import around, grown, meet, overlap

if TYPE_CHECKING:
    from PIL.Image import Image

_FAINTEST = 10
"""The least difference between two pictures, of 255, that a reader would notice."""
_INK = 60
"""The least difference between grey levels that is writing, and not blank paper."""
_EDGE = 0.15, 0.3
"""Ems at a word's sides, where its neighbours reach in, and at its top and bottom, where a tail
may stick out from under a bar."""
_SCALE = 1.5, 4.0
"""Pixels to the point, at least and at most."""
_EM = 12
"""Pixels, within those bounds."""


def greys_in(box: Box, reading: Reading, *, with_text: bool) -> tuple[int, int]:
    """Return the darkest and the lightest grey, from 0 to 255, that the page shows in a box."""
    facts = reading.facts
    text = () if with_text else [w for w in facts.words if meet(facts.box_of(w), box)]
    with reading.without(text):
        return cast(tuple[int, int], reading.view.render(_SCALE[0], box).getextrema())


def on_blank_paper(words: list[Word], reading: Reading, *, annotated: bool = True) -> list[Word]:
    """Return the words in whose place the page shows no writing."""
    scale, part = _framing(words, reading)
    picture = reading.view.render(scale, part, annotated=annotated)
    ranges = (_range(picture, part, reading.facts.box_of(word)) for word in words)
    return [word for word, (low, high) in zip(words, ranges, strict=True) if high - low < _INK]


def without_effect(words: list[Word], reading: Reading) -> list[Word]:
    """Return the words in whose place the page looks the same without them.

    It is drawn in colour, since two colours may make one grey.
    """
    from PIL import ImageChops

    scale, part = _framing(words, reading)
    shown = reading.view.render(scale, part, grey=False)
    with reading.without(words):
        bare = reading.view.render(scale, part, grey=False)
    change = reduce(ImageChops.lighter, ImageChops.difference(shown, bare).split())
    cores = ((word, _core(word, reading.facts.box_of(word))) for word in words)
    return [word for word, core in cores if _range(change, part, core)[1] < _FAINTEST]


def _framing(words: list[Word], reading: Reading) -> tuple[float, Box]:
    """Return the scale to draw these words at, and the part of the page that holds them."""
    part = overlap(around(map(reading.facts.box_of, words)), reading.view.box)
    return min(max(_SCALE[0], _EM / min(word.look.size for word in words)), _SCALE[1]), part


def _core(word: Word, box: Box) -> Box:
    """Return the box without its edges, unless a dot or a dash may have all its ink there."""
    if word.look.angle or not any(map(str.isalnum, word.text)):
        return box
    side = min(_EDGE[0] * word.look.size, (word.right - word.left) / 4)
    return grown(box, -side, -_EDGE[1] * word.look.size)


def _range(picture: "Image", part: Box, box: Box) -> tuple[int, int]:
    """Return the darkest and lightest pixel in a box. `part` is what the picture shows."""
    scale = picture.width / max(part[2] - part[0], 1)
    left, top, right, bottom = (round((at - part[i % 2]) * scale) for i, at in enumerate(box))
    left, top = min(max(left, 0), picture.width - 1), min(max(top, 0), picture.height - 1)
    size = max(left + 1, min(right, picture.width)), max(top + 1, min(bottom, picture.height))
    return cast(tuple[int, int], picture.crop((left, top, *size)).getextrema())
