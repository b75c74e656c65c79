"""Text that is cut off by a clip or by the page's edge, or is too small to read."""

from functools import partial

from pdfmill.model import Box
from pdfmill.model.facts import ASCENT, Facts, Word
from pdfmill.model.geometry import area, overlap

_SMALLEST = 1.0
"""Points. Smaller type is a speck."""
_WHOLE = 0.98
"""The share of a word that is as good as all of it."""
_LEGIBLE = 0.5, 0.33
"""The shares of a glyph's width and height that are enough to read it by."""


def within_clips(facts: Facts) -> tuple[list[Word], list[Word]]:
    """The words inside the page and their clips, and those outside."""
    shown: list[Word] = []
    hidden: list[Word] = []
    page = 0, 0, facts.width, facts.height
    look = None
    for word in facts.words:
        if word.look is not look:
            look = word.look
            left, top, right, bottom = clip = overlap(look.clip, page) if look.clip else page
            highest = top + ASCENT * look.size
        is_inside = left <= word.left and word.right <= right and highest < word.baseline < bottom
        if look.size < _SMALLEST:
            hidden.append(word)
        elif is_inside and not look.angle:
            shown.append(word)
        else:
            for part in facts.cut(word, partial(is_cut, facts, clip)):
                (shown if _is_legible(facts.box_of(part), clip) else hidden).append(part)
    return shown, hidden


def is_cut(facts: Facts, box: Box, word: Word) -> bool:
    """Whether the edge of the box passes through the word."""
    own = facts.box_of(word)
    return 0 < area(overlap(box, own)) < _WHOLE * area(own)


def _is_legible(glyph: Box, clip: Box) -> bool:
    left, top, right, bottom = overlap(clip, glyph)
    is_wide = right - left >= _LEGIBLE[0] * (glyph[2] - glyph[0])
    return is_wide and bottom - top >= _LEGIBLE[1] * (glyph[3] - glyph[1])
