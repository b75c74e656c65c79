"""Signs beside numbers that their font misnames, lest −0.45 become 20.45 or 0.45.

Publishers' fonts of signs often give a glyph no name, or that of a digit. Its ink tells a minus.
Any other becomes U+FFFD, of which `account` warns.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from pdfmill.model import Box
from pdfmill.model.facts import TIGHT_GAP, TOUCH, Facts, Word

Ink = Callable[[Word], Box]
"""Of a word's first glyph, on the page as the word is placed on it."""

_DASH = 4
"""Its width against its height, at least."""
_AXIS = 0.15, 0.45
"""Ems from the baseline up to a minus, at least and at most."""
_SQUAT = 0.85
"""Its width against its height, from which a glyph of ± or × is no digit."""
_SIGN_HEIGHT = 0.2, 0.62
"""Ems, at least and at most. A digit in a ring is taller."""

_CODES = "\x00-\x08\x0e-\x1f\x7f-\x9f"
_UNNAMED = re.compile(f"[{_CODES}]")
_UNNAMED_IN_NUMBER = re.compile(rf"[{_CODES}] ?\.?\d|\d ?[{_CODES}]")
_NUMBER = re.compile(r"\.?\d")
_BARE_CODE = re.compile("(?![-_=+(~¯])[\x00-\xff\ue000-\uf8ff≤≥]")
"""The names that a glyph gets by mistake, less those that are flat or usual before a number."""
_TALL_DIGITS = "3456789"
"""The other three are squat in old-style type."""


def with_signs_named(facts: Facts, text: str, ink_of: Ink) -> Facts:
    """`text` is that of all the words."""
    if not text.isprintable() and _UNNAMED_IN_NUMBER.search(text):
        facts = facts.with_words([p for word in facts.words for p in facts.cut(word, _hides_sign)])
        _name_suffixes(facts.words)
    before = None
    for sign, number in pairwise(facts.words):
        if len(sign.text) == 1 and _NUMBER.match(number.text) and _is_doubtful(sign, number):
            _name(sign, ink_of(sign), before, number)
        before = sign
    return facts


def _hides_sign(word: Word) -> bool:
    return bool(_UNNAMED_IN_NUMBER.search(word.text))


def _is_doubtful(sign: Word, number: Word) -> bool:
    is_foreign = sign.look is not number.look and bool(_BARE_CODE.match(sign.text))
    can_tell = sign.look.painted and sign.start < sign.end
    is_odd = is_foreign or bool(_UNNAMED.match(sign.text))
    return is_odd and can_tell and _is_next(sign, number, TIGHT_GAP)


def _name(sign: Word, ink: Box, before: Word | None, number: Word) -> None:
    left, top, right, bottom = (edge / sign.look.size for edge in ink)
    width, height = right - left, bottom - top
    rise = sign.baseline / sign.look.size - (top + bottom) / 2
    if width > _DASH * height > 0 and _AXIS[0] < rise < _AXIS[1]:
        sign.respell("-")
    elif sign.text in _TALL_DIGITS:
        if width > _SQUAT * height and _SIGN_HEIGHT[0] < height < _SIGN_HEIGHT[1]:
            sign.respell("\ufffd")
    elif _UNNAMED.match(sign.text) and height:
        # By itself at the start of a line, it is a bullet.
        is_within = before and _is_next(before, sign, TIGHT_GAP)
        if is_within or _is_next(sign, number, TOUCH):
            sign.respell("\ufffd")


def _name_suffixes(words: list[Word]) -> None:
    """Such as the signs for degrees and per mille. One that a number follows may be a minus."""
    for number, sign, following in zip(words, words[1:], [*words[2:], None], strict=False):
        is_suffix = number.text[-1].isdecimal() and _is_next(number, sign, TOUCH)
        is_last = not (following and _NUMBER.match(following.text))
        if is_suffix and is_last and _UNNAMED.fullmatch(sign.text) and sign.right > sign.left:
            sign.respell("\ufffd")


def _is_next(a: Word, b: Word, ems: float) -> bool:
    """Whether `b` follows on its line, and no further off than this."""
    em = a.look.size
    return abs(a.baseline - b.baseline) < TOUCH * em and -em / 2 < b.left - a.right < ems * em
