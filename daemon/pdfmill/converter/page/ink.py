"""Whether a page with little text shows anything else to read, or is blank."""

from collections.abc import Iterator

from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import Facts
from pdfmill.model.geometry import grown, overlap

_LONG_SIDE = 700
"""Pixels of the picture in which ink is looked for."""
_SHARP = 28
"""Grey levels, of 255, across an edge."""
_SPECKS = 60
"""Up to this many pixels of sharp edge are dust. One short word has more."""
_PAPER = 200
"""The darkest grey that is paper."""
_MOSTLY = 0.8
"""The share of a page of writing that is paper, at least."""
_RULE = 12
"""Points. A longer straight stroke is no part of a letter."""
_HALO = 5
"""Points around a word or a rule, within which ink is its own."""


def has_unread_ink(view: View, facts: Facts, *, on_paper: bool) -> bool:
    """Whether the page shows sharp marks, away from its text layer and its edges.

    With `on_paper`, a page that is largely photograph does not count.
    """
    if not facts.shapes and facts.words:
        return False
    from PIL import ImageChops

    image = view.render(_LONG_SIDE / max(view.width, view.height))
    if on_paper and sum(image.histogram()[_PAPER:]) < _MOSTLY * image.width * image.height:
        return False
    # Only what is sharp both across and down counts, which leaves out rules and page edges.
    across = ImageChops.difference(image, ImageChops.offset(image, 2, 0))
    down = ImageChops.difference(image, ImageChops.offset(image, 0, 2))
    edges = ImageChops.darker(across, down)
    scale = image.width / view.width
    for box in _known(facts):
        left, top, right, bottom = overlap(grown(box, _HALO, _HALO), view.box)
        if left < right and top < bottom:
            x1, y1, x2, y2 = (round(at * scale) for at in (left, top, right, bottom))
            edges.paste(0, (x1, y1, x2, y2))
    return sum(edges.histogram()[_SHARP:]) > _SPECKS


def _known(facts: Facts) -> Iterator[Box]:
    """Words, and rules, which are sharp both ways where they cross."""
    yield from map(facts.box_of, facts.words)
    yield from ((a, y, b, y) for y, a, b in facts.rules.horizontal if b - a > _RULE)
    yield from ((x, a, x, b) for x, a, b in facts.rules.vertical if b - a > _RULE)
