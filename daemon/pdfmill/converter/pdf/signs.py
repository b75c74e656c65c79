"""Signs that only their place or their ink makes sense of, lest −0.45 become 20.45 or 0.45."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from pdfmill.converter.text.scripts import ACCENTS, KASHIDA, UNNAMED, beyond_ascii
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import TIGHT_GAP, TOUCH, Facts, Word
from pdfmill.model.places import Places

_REACH = 0.6
"""Ems from an accent's line to its letter's."""
_STROKE = "\u0338"
_OVERLAPPING = {"/∈": "∉", "∈/": "∉", "∼=": "≅", ",→": "↪", "-→": "⟶", "=⇒": "⟹", "⇐⇒": "⟺"}
_RINGS = "◦", "∘"
_RISE = 0.15
"""Ems above the line, at least. A ring on the line composes two functions."""

COMPOUND_PARTS = re.compile(f"[{_STROKE}∈∼→⇒{''.join(_RINGS)}]")
"""A page with none of these has no sign that is built from two glyphs."""

_DASH = 4
"""Its width against its height, at least."""
_AXIS = 0.15, 0.45
"""Ems from the baseline up to a minus, at least and at most."""
_SQUAT = 0.85
"""Its width against its height, from which a glyph of ± or × is no digit."""
_SIGN_HEIGHT = 0.2, 0.62
"""Ems, at least and at most. A digit in a ring is taller."""

_FLAT = 0.4
"""Ems. An equals sign is lower than this, and a real ¼ is taller."""
_ARABIC = re.compile("[\u0621-\u064a]")
_NO_STROKES = frozenset(f"{UNNAMED}!#$%&+")
_OPERATORS = str.maketrans("¼þðÞ½", "=+()[")
_UNNAMED_BEFORE_NUMBER = re.compile(rf"{UNNAMED} ?\.?\d")
_NUMBER = re.compile(r"\.?\d")
_BARE_CODE = re.compile("(?![-_=+(~¯])[\x00-\xff\ue000-\uf8ff≤≥]")
"""The names that a glyph gets by mistake, less those that are flat or usual before a number."""
_TALL_DIGITS = "3456789"
"""The other three are squat in old-style type."""


def with_signs_named(facts: Facts, text: str, ink_of: Callable[[Word], Box]) -> Facts:
    """Name the signs before numbers by their ink. `text` is that of all the words.

    Publishers' fonts of signs often give a glyph no name, or that of a digit.
    """
    if UNNAMED in text:
        facts = facts.with_words([p for word in facts.words for p in facts.cut(word, _hides_sign)])
    if "¼" in text:
        _name_operators(facts.words, ink_of)
    for word in facts.words if _ARABIC.search(beyond_ascii(text)) else ():
        if word.text in _NO_STROKES and _is_stroke(word, ink_of(word)):
            word.respell(KASHIDA, Reason.RTL_FORM)
    for sign, number in pairwise(facts.words):
        if len(sign.text) == 1 and _NUMBER.match(number.text) and _is_doubtful(sign, number):
            _name(sign, ink_of(sign))
    return facts


def _is_stroke(word: Word, ink: Box) -> bool:
    """Tell whether it is the flat stroke that pads an Arabic word, which may go by any name."""
    return word.start < word.end and 0 < ink[3] - ink[1] < _FLAT / 2 * word.look.size


def _name_operators(words: list[Word], ink_of: Callable[[Word], Box]) -> None:
    """A font that calls its flat = a ¼ has its other operators under accented letters."""
    flat = (w for w in words if w.text[0] == "¼" and w.start < w.end)
    looks = {w.look for w in flat if (ink := ink_of(w))[3] - ink[1] < _FLAT * w.look.size}
    for word in words if looks else ():
        if not word.text.strip("¼þðÞ½ ") and (word.look in looks or word.text.strip("¼½")):
            word.respell(word.text.translate(_OPERATORS), Reason.OPERATOR)


def _hides_sign(word: Word) -> bool:
    return bool(_UNNAMED_BEFORE_NUMBER.search(word.text))


def _is_doubtful(sign: Word, number: Word) -> bool:
    em = sign.look.size
    return (
        abs(sign.baseline - number.baseline) < TOUCH * em
        and -em / 2 < number.left - sign.right < TIGHT_GAP * em
        and sign.look.painted
        and sign.start < sign.end
        and (
            sign.text == UNNAMED
            or (sign.look is not number.look and bool(_BARE_CODE.match(sign.text)))
        )
    )


def _name(sign: Word, ink: Box) -> None:
    left, top, right, bottom = (edge / sign.look.size for edge in ink)
    width, height = right - left, bottom - top
    rise = sign.baseline / sign.look.size - (top + bottom) / 2
    is_squat = width > _SQUAT * height and _SIGN_HEIGHT[0] < height < _SIGN_HEIGHT[1]
    if width > _DASH * height > 0 and _AXIS[0] < rise < _AXIS[1]:
        sign.respell("-", Reason.MINUS)
    elif is_squat and sign.text in _TALL_DIGITS:
        sign.respell(UNNAMED, Reason.UNNAMED)


def with_accents(facts: Facts) -> Facts:
    """Put each accent that TeX paints by itself onto the letter under it."""
    if not (accents := [word for word in facts.words if word.text in ACCENTS]):
        return facts
    places = Places([word for word in facts.words if word.text not in ACCENTS])
    parts: dict[Word, list[Word]] = {}
    for accent in accents:
        x, y, reach = accent.centre, accent.middle, _REACH * accent.look.size
        for word in places.meeting((x, y - reach, x, y + reach))[:1]:
            is_under = partial(_is_at, x)
            parts[word] = [p for part in parts.get(word, [word]) for p in facts.cut(part, is_under)]
            if letter := next(
                (p for p in parts[word] if is_under(p) and p.text[0].isalpha()), None
            ):
                _combine(letter, ACCENTS[accent.text])
                accent.drop(Reason.ACCENT)
                parts[accent] = []
    for before, word in pairwise(facts.words):
        is_placed = parts.get(word) == []
        if is_placed and before.after == " " and word.left - before.right < TOUCH * word.look.size:
            before.after = None  # PDFium took the step to the accent for a space.
    return facts.with_parts(parts)


def _is_at(x: float, word: Word) -> bool:
    return word.left < x < word.right


def _combine(word: Word, mark: str) -> None:
    """Put the mark on the word's first letter."""
    first, rest = word.text[0].replace("ı", "i"), word.text[1:]
    word.respell(unicodedata.normalize("NFC", first + mark + rest), Reason.ACCENT)


def with_compounds(words: list[Word]) -> list[Word]:
    """Spell the signs that TeX builds from two glyphs, such as ≠, and its ring for degrees."""
    words = _with_negations(words)
    for a, b in pairwise(words):
        em = a.look.size
        if b.text in _RINGS and a.text[-1:].isdecimal():
            if a.baseline - b.baseline > _RISE * em and abs(b.left - a.right) < TOUCH * em:
                b.respell("°", Reason.DEGREE)
        elif b.left < a.right - TOUCH * em and abs(a.baseline - b.baseline) < em / 2:
            _merge(a, b)
    return [word for word in words if word.text]


def _merge(a: Word, b: Word) -> None:
    if b.right > a.left and (sign := _OVERLAPPING.get(a.text[-1:] + b.text[:1])):
        b.respell(a.text[:-1] + sign + b.text[1:], Reason.COMPOUND_SIGN)
        b.left = min(a.left, b.left)
        a.respell("", Reason.COMPOUND_SIGN)


def _with_negations(words: list[Word]) -> list[Word]:
    """The stroke stands where the sign that it crosses begins."""
    strokes = {word: at for at, word in enumerate(words) if word.text == _STROKE}
    for stroke, at in strokes.items():
        if near := [word for word in words[max(0, at - 1) : at + 2] if word not in strokes]:
            sign = min(near, key=lambda word: abs(word.left - stroke.left))
            crossed = unicodedata.normalize("NFC", sign.text[0] + _STROKE + sign.text[1:])
            sign.respell(crossed, Reason.COMPOUND_SIGN)
        stroke.drop(Reason.COMPOUND_SIGN)
    return [word for word in words if word not in strokes]
