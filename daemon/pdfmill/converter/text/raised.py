"""Raised and lowered text, spelled in characters of its own so that 10³ never reads as 103."""

import re
from functools import lru_cache

from pdfmill.converter.text.numerals import NUMERALS

_DIGITS, _RAISED_DIGITS = "0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"
RAISE = str.maketrans(_DIGITS, _RAISED_DIGITS)
LOWER = str.maketrans(_DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_RAISE_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LONE_LETTER = re.compile(r"(?<![^\W\d])[a-z](?![^\W\d])")
UNRAISE = str.maketrans(_RAISED_DIGITS[:10], _DIGITS[:10])


@lru_cache(maxsize=256)
def raised(text: str) -> str:
    """Raise numbers and lone letters. An ending, as in 1st, stays as it is."""
    if not any(map(str.isalnum, text)) and text.strip() not in ("+", "-"):
        return text
    if text.strip() in NUMERALS:  # The mark of an endnote.
        return text.translate(_RAISE_LETTERS)
    return _LONE_LETTER.sub(lambda m: m[0].translate(_RAISE_LETTERS), text).translate(RAISE)


@lru_cache(maxsize=256)
def lowered(text: str) -> str:
    return text.translate(LOWER) if any(map(str.isdigit, text)) or len(text) < 3 else text
