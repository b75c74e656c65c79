"""Glyphs that only their places make sense of: loose accents, spaced letters, vertical writing."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise
from statistics import median

from pdfmill.reading.facts import ASCENT, DESCENT, Facts, Look, Word
from pdfmill.reading.places import Places
from pdfmill.reading.scripts import ACCENTS, UNSPACED

_ACCENT_REACH = 0.6
"""Ems from an accent's line to its letter's."""
_WIDEST_TRACKING = 0.75
"""Ems between the letters of a word, however widely it is spaced."""
_WORD_GAP = 0.15
"""Ems by which a gap between spaced words exceeds those between their letters."""
_NOT = "\u0338"
_UPRIGHT_FORMS = re.compile("[\ufe10-\ufe4f]")


def mended(facts: Facts, is_typed: Callable[[int], bool]) -> Facts:
    """`is_typed` tells whether the file has a space at a word's end."""
    text = "".join([word.text for word in facts.words])
    words = _with_accents(facts) if not text.isascii() or "`" in text else facts.words
    for found in re.finditer("1{4,}", "".join(["01"[len(word.text) < 3] for word in words])):
        _close_up(words, *found.span(), is_typed)
    if _NOT in text:
        words = _with_negations(words)
    if not text.isascii() and UNSPACED.search(text):
        _turn_columns(words, facts.width)
    return replace(facts, words=words)


def _with_accents(facts: Facts) -> list[Word]:
    """TeX's older fonts paint an accent by itself, over or under its letter."""
    accents = [word for word in facts.words if word.text in ACCENTS]
    places = Places(word for word in facts.words if word.text not in ACCENTS) if accents else None
    parts: dict[Word, list[Word]] = {}
    for accent in accents:
        x, y, reach = accent.centre, accent.middle, _ACCENT_REACH * accent.look.size

        def is_under(word: Word, x: float = x) -> bool:
            return word.left < x < word.right

        for word in places.meeting((x, y - reach, x, y + reach))[:1] if places else ():
            parts[word] = [p for part in parts.get(word, [word]) for p in facts.cut(part, is_under)]
            for letter in [p for p in parts[word] if is_under(p) and p.text[0].isalpha()][:1]:
                marked = letter.text[0].replace("ı", "i") + ACCENTS[accent.text] + letter.text[1:]
                letter.text, letter.end = unicodedata.normalize("NFC", marked), letter.start
                parts[accent] = []
    for before, word in pairwise(facts.words if parts else ()):
        if (
            parts.get(word) == []
            and before.after == " "
            and word.left - before.right < 0.1 * word.look.size
        ):
            before.after = None
    return [part for word in facts.words for part in parts.get(word, [word])]


def _with_negations(words: list[Word]) -> list[Word]:
    """TeX paints the stroke of ≠ by itself, where the sign that it crosses begins."""
    for at, stroke in enumerate(words):
        near = [word for word in words[max(0, at - 1) : at + 2] if word is not stroke and word.text]
        if stroke.text == _NOT and near:
            sign = min(near, key=lambda word: abs(word.left - stroke.left))
            sign.text = unicodedata.normalize("NFC", sign.text[0] + _NOT + sign.text[1:])
            stroke.text, sign.end = "", sign.start
    return [word for word in words if word.text]


def _close_up(words: list[Word], first: int, end: int, is_typed: Callable[[int], bool]) -> None:
    """Among these short words, join the letters of each line that is spaced out for effect."""
    start = first
    for at in range(first + 1, end + 1):
        if at == end or not _is_next(words[at - 1], words[at], 3 * _WIDEST_TRACKING):
            if at - start > 2 and _is_spaced_out(words, start, at, is_typed):
                run = words[start:at]
                usual = median(b.left - a.right for a, b in pairwise(run))
                for a, b in pairwise(run):
                    if b.left - a.right < usual + _WORD_GAP * a.look.size and not is_typed(a.end):
                        a.after, a.right = "", b.left
                    else:
                        a.after, a.right = " ", max(a.right, b.left - 0.3 * a.look.size)
            start = at


def _is_next(a: Word, b: Word, ems: float) -> bool:
    is_level = a.look is b.look and abs(a.baseline - b.baseline) < 0.1
    return is_level and -0.1 < (b.left - a.right) / a.look.size < ems


def _is_spaced_out(
    words: list[Word], start: int, end: int, is_typed: Callable[[int], bool]
) -> bool:
    run = words[start:end]
    letters = "".join(word.text for word in run)
    if (
        run[0].look.mono
        or len(letters) > 1.15 * len(run)
        or sum(map(str.isalpha, letters)) < max(4, len(letters) / 2)
    ):
        return False
    gaps = [(b.left - a.right) / a.look.size for a, b in pairwise(run)]
    usual = median(gaps)
    # A gap that was typed, or that is as wide as those between the words around it, parts words.
    typed = sum(
        is_typed(a.end) or (a.after == " " and a.order != b.order) for a, b in pairwise(run)
    )
    around = words[max(0, start - 1) : start + 1], words[end - 1 : end + 1]
    in_prose = any(
        len(pair) == 2 and _is_next(pair[0], pair[1], usual + _WORD_GAP) for pair in around
    )
    is_alphabet = all(ord(b) - ord(a) == 1 for a, b in pairwise(letters))
    is_even = sum(abs(gap - usual) < 0.1 for gap in gaps) > 0.6 * len(gaps)
    is_tracked = 0.05 < usual < _WIDEST_TRACKING and is_even and typed < len(gaps) / 2
    return is_tracked and not in_prose and not is_alphabet


def _turn_columns(words: list[Word], width: float) -> None:
    """Chinese and Japanese that runs down the page is given the direction that it is read in."""
    stacked = [pair for pair in pairwise(words) if _is_stacked(*pair)]
    upright = sum(len(UNSPACED.findall(word.text)) for word in words if not word.look.angle)
    if len(stacked) < max(3, upright / 3):
        return
    chosen = {word for pair in stacked for word in pair}
    chosen.update(b for a, b in pairwise(words) if a in chosen and _is_glyph(b))

    @cache
    def turned(look: Look) -> Look:
        return replace(look, angle=90)

    for word in chosen:
        size = word.look.size
        centre = word.left + size / 2 if UNSPACED.match(word.text) else word.centre
        word.left, word.right = word.baseline - ASCENT * size, word.baseline + DESCENT * size
        word.baseline = width - centre + (ASCENT - DESCENT) / 2 * size
        word.look, word.after, word.end = turned(word.look), "", word.start
        word.text = _UPRIGHT_FORMS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), word.text)


def _is_glyph(word: Word) -> bool:
    """Whether it fills one square. Two digits may share one."""
    return not word.look.angle and word.right - word.left < 1.3 * word.look.size


def _is_stacked(a: Word, b: Word) -> bool:
    size = a.look.size
    is_below = abs(a.left - b.left) < 0.7 * size and 0.4 < (b.baseline - a.baseline) / size < 1.35
    return is_below and _is_glyph(a) and _is_glyph(b) and bool(UNSPACED.search(a.text + b.text))
