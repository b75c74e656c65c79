"""Signs that TeX builds from two glyphs, such as ≠ and ⟹, and its ring for degrees."""

import re
import unicodedata
from itertools import pairwise

from pdfmill.model.facts import TOUCH, Word

_STROKE = "\u0338"
_OVERLAPPING = {"/∈": "∉", "∈/": "∉", "∼=": "≅", ",→": "↪", "-→": "⟶", "=⇒": "⟹", "⇐⇒": "⟺"}
_RINGS = "◦", "∘"
_RISE = 0.15
"""Ems above the line, at least. A ring on the line composes two functions."""

PARTS = re.compile(f"[{_STROKE}∈∼→⇒{''.join(_RINGS)}]")
"""A page with none of these has no such sign."""


def with_compounds(words: list[Word]) -> list[Word]:
    words = _with_negations(words)
    for a, b in pairwise(words):
        em = a.look.size
        if b.text in _RINGS and a.text[-1:].isdecimal():
            if a.baseline - b.baseline > _RISE * em and abs(b.left - a.right) < TOUCH * em:
                b.respell("°")
        elif b.left < a.right - TOUCH * em and abs(a.baseline - b.baseline) < em / 2:
            _merge(a, b)
    return [word for word in words if word.text]


def _merge(a: Word, b: Word) -> None:
    if b.right > a.left and (sign := _OVERLAPPING.get(a.text[-1:] + b.text[:1])):
        b.respell(a.text[:-1] + sign + b.text[1:])
        b.left = min(a.left, b.left)
        a.respell("")


def _with_negations(words: list[Word]) -> list[Word]:
    """The stroke stands where the sign that it crosses begins."""
    strokes = {word: at for at, word in enumerate(words) if word.text == _STROKE}
    for stroke, at in strokes.items():
        if near := [word for word in words[max(0, at - 1) : at + 2] if word not in strokes]:
            sign = min(near, key=lambda word: abs(word.left - stroke.left))
            sign.respell(unicodedata.normalize("NFC", sign.text[0] + _STROKE + sign.text[1:]))
    return [word for word in words if word not in strokes]
