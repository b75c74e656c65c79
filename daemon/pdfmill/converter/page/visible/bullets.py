"""Bullets that are no bullet characters: drawn dots, and a letter o."""

from dataclasses import replace
from itertools import pairwise

from pdfmill.converter.page.visible.signs import REACH, fits, sign, small_squares
from pdfmill.model.facts import TIGHT_GAP, Facts, Shape, Word
from pdfmill.model.places import Places

_SIDE = 0.15, 0.55
"""Ems of its line, at least and at most."""
_NEAREST = 0.5
"""Ems from its left edge to its line."""
_CLEARING = 3, 8
"""Its own widths: before it, where no text may be, and after it, where its line begins."""


def with_bullets(facts: Facts) -> Facts:
    """Browsers draw their bullets, and Word's second is an o in typewriter type."""
    for word, following in pairwise(facts.words):
        is_o = word.text == "o" and word.look.mono and not following.look.mono
        if is_o and _stands_before_line(word, facts.places):
            word.text, word.look = "•", replace(word.look, mono=False)
    bullets = {
        first: sign("•", dot.box, first)
        for dot in small_squares(facts)
        if (first := _line_after(dot, facts.places))
    }
    return facts.with_words([*facts.words, *bullets.values()])


def _stands_before_line(word: Word, places: Places[Word]) -> bool:
    em, reach = word.look.size, REACH * word.look.size
    near = places.meeting(
        (word.left - reach, word.baseline - em, word.right + reach, word.baseline)
    )
    gaps = [other.left - word.right for other in near if other is not word]
    return min(gaps, default=0) > TIGHT_GAP * em


def _line_after(dot: Shape, places: Places[Word]) -> Word | None:
    """The first word of the line that the dot is the bullet of."""
    (left, top, right, bottom), side = dot.box, dot.width
    before, after = left - _CLEARING[0] * side, right + _CLEARING[1] * side
    near = places.meeting((before, top - side / 2, after, bottom + side / 2))
    first = min(near, key=lambda word: word.left, default=None)
    if first and fits(side, first, _SIDE) and fits(first.left - left, first, (_NEAREST, REACH)):
        return first
    return None
