"""Accents that TeX paints by themselves, over a letter or a repeating digit."""

import unicodedata
from functools import partial
from itertools import pairwise

from pdfmill.converter.text.scripts import ACCENTS
from pdfmill.model.facts import TOUCH, Facts, Word
from pdfmill.model.places import Places

_REACH = 0.6
"""Ems from an accent's line to its letter's."""
_REPEATS = "˙¯"
"""Over a digit, these say that it repeats."""


def with_accents(facts: Facts) -> list[Word]:
    if not (accents := [word for word in facts.words if word.text in ACCENTS]):
        return facts.words
    places = Places([word for word in facts.words if word.text not in ACCENTS])
    parts: dict[Word, list[Word]] = {}
    for accent in accents:
        x, y, reach = accent.centre, accent.middle, _REACH * accent.look.size
        for word in places.meeting((x, y - reach, x, y + reach))[:1]:
            is_under = partial(_is_at, x)
            parts[word] = [p for part in parts.get(word, [word]) for p in facts.cut(part, is_under)]
            takes = str.isalnum if accent.text in _REPEATS else str.isalpha
            if letter := next((p for p in parts[word] if is_under(p) and takes(p.text[0])), None):
                _combine(letter, ACCENTS[accent.text])
                parts[accent] = []
    for before, word in pairwise(facts.words):
        is_placed = parts.get(word) == []
        if is_placed and before.after == " " and word.left - before.right < TOUCH * word.look.size:
            before.after = None  # PDFium took the step to the accent for a space.
    return [part for word in facts.words for part in parts.get(word, [word])]


def _is_at(x: float, word: Word) -> bool:
    return word.left < x < word.right


def _combine(word: Word, mark: str) -> None:
    """With its first letter."""
    first, rest = word.text[0].replace("ı", "i"), word.text[1:]
    word.respell(unicodedata.normalize("NFC", first + mark + rest))
