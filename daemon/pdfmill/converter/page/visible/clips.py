"""Text that lies outside the page or its clip, or is too small to see."""

from functools import partial
from itertools import takewhile

from pdfmill.model import Box
from pdfmill.model.facts import ASCENT, Facts, Word, text_of
from pdfmill.model.geometry import area, overlap

_SMALLEST = 1.0
"""Points. Smaller type is a speck."""
_WHOLE = 0.98
"""The share of a word that is as good as all of it."""
_LEGIBLE = 0.5, 0.33
"""The shares of a glyph's width and height that are enough to read it by."""


def within_clips(facts: Facts) -> tuple[list[Word], list[Word]]:
    """Return the words inside the page and their clips, and those outside."""
    shown: list[Word] = []
    hidden: list[Word] = []
    ends: dict[Word, list[Word]] = {}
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
            is_crossed, is_legible = partial(is_cut, facts, clip), partial(_is_legible, facts, clip)
            for single in facts.cut(word, partial(_is_cut_phrase, facts, clip)):
                letters = facts.cut(single, is_crossed)
                for letter in letters:
                    (shown if is_legible(letter) else hidden).append(letter)
                if len(letters) / 2 < (count := len(list(takewhile(is_legible, letters)))):
                    ends[letters[count - 1]] = letters[count:]
    restored = _restore_ends(ends, facts.with_words(shown)) if any(ends.values()) else set()
    return shown, [word for word in hidden if word not in restored]


def _restore_ends(ends: dict[Word, list[Word]], shown: Facts) -> set[Word]:
    """Give back its last letters to a word that is too long for its box, lest 1000 become 100.

    Where other text shows in their place, they may be painted again under another clip.
    """
    restored = set()
    for last, letters in ends.items():
        met = (word for letter in letters for word in shown.places.meeting(letter.box))
        if letters and not last.look.angle and all(word is last for word in met):
            last.text += text_of(letters)
            last.after, last.end = letters[-1].after, last.start
            restored.update(letters)
    return restored


def is_cut(facts: Facts, box: Box, word: Word) -> bool:
    """Tell whether the edge of the box passes through the word."""
    own = facts.box_of(word)
    return 0 < area(overlap(box, own)) < _WHOLE * area(own)


def _is_cut_phrase(facts: Facts, box: Box, word: Word) -> bool:
    return " " in word.text and is_cut(facts, box, word)


def _is_legible(facts: Facts, clip: Box, word: Word) -> bool:
    glyph = facts.box_of(word)
    left, top, right, bottom = overlap(clip, glyph)
    is_wide = right - left >= _LEGIBLE[0] * (glyph[2] - glyph[0])
    return is_wide and bottom - top >= _LEGIBLE[1] * (glyph[3] - glyph[1])
