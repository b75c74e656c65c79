"""What the spacing of letters shows: a fixed pitch, spaced-out words, and glyphs that run down."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model.facts import ASCENT, DESCENT, MIDDLE, TIGHT_GAP, TOUCH, Word

_TRACKING = 0.05, 0.75
"""Ems between the letters of such a word, at least and at most."""
_CLOSE = 0.35
"""Ems between the digits of such a number, at most. The cells of a table stand further apart."""
_WORD_GAP = 0.15
"""Ems by which a gap between its words exceeds those between their letters."""
_WIDEST_GAP = 2.25
"""Ems between two of its words."""
_EVEN = 0.6
"""The share of its gaps that are alike, at least."""
_PAIRS = 0.15
"""The share of its letters that may be kerned so close as to come with the next."""
_FEWEST = 4
"""So many letters make a spaced-out word."""
_WIDEST = 1.3
"""Ems of a glyph that fills one square. Two digits may share one."""
_ASIDE = 0.7
"""Ems by which it may stand aside from the one above, as a comma does."""
_STEP = 0.4, 1.35
"""Ems down from one to the next, at least and at most."""
_TIGHT_STEP = 0.6, 0.95
"""The same for the Latin letters of a stacked word."""
_UPRIGHT_FORMS = re.compile("[\ufe10-\ufe4f]")
_SAME_PITCH = 0.01
"""Ems by which the mean widths of two words' letters may differ in a font of fixed pitch."""
_MOSTLY = 0.9
"""The share of its words that are so."""
_FEWEST_WORDS = 5
"""Different words that it takes to show a fixed pitch."""
_IN_LOWER_CASE = re.compile("[a-z]{2}")
"""Digits have one width in most fonts, and capitals nearly so."""


def mark_fixed_pitch(words: list[Word]) -> None:
    """Mark the words of one font as typewriter type, if all its letters are equally wide."""
    pitches = {
        word.text: (word.right - word.left) / len(word.text) / word.look.size
        for word in words
        if word.look.painted and _IN_LOWER_CASE.search(word.text)
    }
    if len(pitches) < _FEWEST_WORDS:
        return
    usual = median(pitches.values())
    if sum(abs(own - usual) < _SAME_PITCH for own in pitches.values()) >= _MOSTLY * len(pitches):
        for word in words:
            word.look.mono = True


def close_up(words: list[Word], is_typed: Callable[[Word], bool]) -> None:
    """Join the letters of spaced-out words. `is_typed` tells if a real space follows a word."""
    for start, end in _short_words_in_line(words):
        letters = words[start:end]
        usual = median(_gap(a, b) for a, b in pairwise(letters))
        around = words[max(0, start - 1) : start + 1], words[end - 1 : end + 1]
        # Among words that stand as far apart, single letters are words too.
        in_prose = any(
            _is_next(a, b, usual + _WORD_GAP) for two in around for a, b in pairwise(two)
        )
        is_word = not in_prose and _may_be_word(letters)
        # Where spaces are typed, a narrow gap with none lies within a number too.
        is_number = usual < _CLOSE and _may_be_number(letters, around[0][0], is_typed)
        if (is_word or is_number) and _is_tracked(letters, usual, is_typed):
            _close(letters, usual, is_typed)


def _close(letters: list[Word], usual: float, is_typed: Callable[[Word], bool]) -> None:
    for a, b in pairwise(letters):
        if _gap(a, b) < usual + _WORD_GAP and not is_typed(a):
            a.after, a.right = "", b.left
        else:
            a.after, a.right = " ", max(a.right, b.left - (TIGHT_GAP - TOUCH) * a.look.size)


def _short_words_in_line(words: list[Word]) -> Iterator[tuple[int, int]]:
    """Yield where each stretch of three or more short words starts and ends."""
    for first, last in _alike_and_short(words, 2):
        breaks = [
            at
            for at in range(first + 1, last)
            if not _is_next(words[at - 1], words[at], _WIDEST_GAP)
        ]
        yield from ((a, b) for a, b in pairwise([first, *breaks, last]) if b - a > 2)


def _alike_and_short(words: list[Word], letters: int) -> Iterator[tuple[int, int]]:
    """Yield each stretch of three or more words of one look, with so many letters at most."""
    go_on = [a.look is b.look and len(a.text) <= letters >= len(b.text) for a, b in pairwise(words)]
    for found in re.finditer(b"\x01{2,}", bytes(go_on)):
        yield found.start(), found.end() + 1


def _gap(a: Word, b: Word) -> float:
    return (b.left - a.right) / a.look.size


def _is_next(a: Word, b: Word, ems: float) -> bool:
    is_level = a.look is b.look and abs(a.baseline - b.baseline) < TOUCH * a.look.size
    return is_level and -TOUCH < _gap(a, b) < ems


def _may_be_word(letters: list[Word]) -> bool:
    """Rule out numbers, cells in typewriter type, and the alphabet."""
    text = "".join(letter.text for letter in letters)
    return (
        not letters[0].look.mono
        and len(text) - len(letters) <= _PAIRS * len(letters)
        and sum(map(str.isalpha, text)) >= max(_FEWEST, len(text) / 2)
        and not all(ord(b) - ord(a) == 1 for a, b in pairwise(text))
    )


def _may_be_number(letters: list[Word], before: Word, is_typed: Callable[[Word], bool]) -> bool:
    if len(letters) < _FEWEST or any(len(letter.text) > 1 for letter in letters):
        return False
    has_digits = sum(letter.text.isdecimal() for letter in letters) > len(letters) / 2
    own = [before, *letters] if _is_next(before, letters[0], _WIDEST_GAP) else letters
    return has_digits and any(_has_space(a, b, is_typed) for a, b in pairwise(own))


def _has_space(a: Word, b: Word, is_typed: Callable[[Word], bool]) -> bool:
    """Tell whether a space was typed or painted between the two."""
    return is_typed(a) or (a.after == " " and a.order != b.order)


def _is_tracked(letters: list[Word], usual: float, is_typed: Callable[[Word], bool]) -> bool:
    """Most gaps are alike, and few of them were typed."""
    pairs = list(pairwise(letters))
    even = sum(abs(_gap(a, b) - usual) < TOUCH for a, b in pairs)
    typed = sum(_has_space(a, b, is_typed) for a, b in pairs)
    is_even = even > _EVEN * len(pairs)
    return _TRACKING[0] < usual < _TRACKING[1] and is_even and typed < len(pairs) / 2


def turn_columns(words: list[Word], width: float, height: float) -> None:
    """Give stacked glyphs the direction that they are read in, if they are a third of all."""
    stacked = [pair for pair in pairwise(words) if _is_stacked(*pair)]
    upright = sum(len(UNSPACED.findall(word.text)) for word in words)
    if len(stacked) < max(3, upright / 3):
        return
    chosen = {word for pair in stacked for word in pair}
    chosen.update(b for a, b in pairwise(words) if a in chosen and _is_glyph(b))
    _turn(chosen, width, height)


def turn_stacks(words: list[Word], width: float, height: float) -> None:
    """Turn each word whose upright letters stand one above another, closer than lines ever do."""
    for start, end in _alike_and_short(words, 1):
        for is_stack, pairs in groupby(pairwise(words[start:end]), _is_tight_stack):
            letters = {word for pair in pairs for word in pair} if is_stack else set()
            if len(letters) >= _FEWEST and len({word.text for word in letters}) > 2:  # Not Y and N.
                _turn(letters, width, height)


def _is_tight_stack(pair: tuple[Word, Word]) -> bool:
    a, b = pair
    across, down = abs(a.centre - b.centre) / a.look.size, (b.baseline - a.baseline) / a.look.size
    is_below = a.look is b.look and across < TOUCH and _TIGHT_STEP[0] < down < _TIGHT_STEP[1]
    return is_below and not a.look.angle and (a.text + b.text).isalpha() and a.text.isascii()


def _turn(chosen: set[Word], width: float, height: float) -> None:
    turned = {
        look: replace(look, angle=(look.angle + 90) % 360)
        for look in {word.look for word in chosen}
    }
    for word in chosen:
        size = word.look.size
        centre = word.left + size / 2 if UNSPACED.match(word.text) else word.centre
        word.left, word.right = word.baseline - ASCENT * size, word.baseline + DESCENT * size
        word.baseline = (height if word.look.angle % 180 else width) - centre + MIDDLE * size
        word.look, word.after = turned[word.look], ""
        word.text = _UPRIGHT_FORMS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), word.text)
        word.end = word.start


def _is_glyph(word: Word) -> bool:
    return not word.look.angle % 90 and word.right - word.left < _WIDEST * word.look.size


def _is_stacked(a: Word, b: Word) -> bool:
    across, down = abs(a.left - b.left) / a.look.size, (b.baseline - a.baseline) / a.look.size
    is_below = a.look.angle == b.look.angle and across < _ASIDE and _STEP[0] < down < _STEP[1]
    return is_below and _is_glyph(a) and _is_glyph(b) and bool(UNSPACED.search(a.text + b.text))
