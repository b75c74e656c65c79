"""Text in a font that does not name its glyphs, or that names them wrongly.

A few signs make a font suspect. OCR then reads its longest lines, and if they differ from the text
layer it reads all of them.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, pairwise
from operator import attrgetter

from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.text.scripts import UNNAMED
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import PHRASE_GAP, TOUCH, Facts, Word, text_of
from pdfmill.model.geometry import around

ReadLine = Callable[[Box, int], str | None]
"""OCR: the text in a box of the page that so many quarter turns set upright, if it is sure."""
_Line = list[Word]
"""Words that read on from one another."""

_SAMPLES = 3
"""So many of a font's lines are read to test it."""
_MOST = 300
"""So many are read of one font on one page, which bounds its time."""
_FEWEST_READ = 0.6
"""The share of a line's glyphs that OCR must find. Of a script that it lacks, it finds fewer."""

_MANY_SCRIPTS = 3

_BY_NUMBER = re.compile(r'!"["#]|"#+\$|#\$+%|\$%+&')
"""A font that numbers its glyphs as they come gives them the first codes of ASCII."""
_FIRST_CODES = "!", '"', "#"
_AMOUNT = re.compile(r"[-−(—]?\d|[—–-] ?$")
_DIGIT_WIDTH, _TO_AMOUNT = 0.35, 10
"""Ems: the width of a digit's ink at least, and the way from a currency to its amount at most."""
_OTHER_SCRIPT = re.compile("[\u0370-\u03d9\u0400-\u1cff\uac00-\ud7af\ufb1d-\ufefc]")
"""Less the archaic Greek letters, whose codes are the numbers of Calibri's digits."""
_TOKEN = re.compile(r"[^\W_]+|[$€£¥]")


def suspect_fonts(facts: Facts, reading: Reading) -> list[list[_Line]]:
    """Return the lines of each font that may be misnamed."""
    glyphs = reading.glyphs
    fonts: dict[int, list[_Line]] = defaultdict(list)
    looks = glyphs.unnamed_looks() | reading.words.oversized
    looks |= {glyphs.look(found.start()) for found in _BY_NUMBER.finditer(glyphs.raw)}
    odd = {look.font for look in looks if look and look.embedded and not look.symbols}
    for font, own in groupby(facts.words if odd else (), attrgetter("look.font")):
        if font in odd and (words := [word for word in own if word.look.painted]):
            fonts[font] += _lines(words)
    return [lines for lines in fonts.values() if _is_suspect(lines, facts, reading)]


def _is_suspect(lines: list[_Line], facts: Facts, reading: Reading) -> bool:
    words = [word for line in lines for word in line]
    text = text_of(words)
    is_of_signs = all(len(text_of(line)) < 2 for line in lines)
    if is_of_signs:
        return all(_may_be_currency(word, facts, reading) for word in words)
    if _is_in_other_script(text):
        return False  # OCR would make Latin letters of it.
    if UNNAMED in text or _BY_NUMBER.search(text) or words[0].look in reading.words.oversized:
        return True
    # Bare codes may be right. If most of a page has them, the survey has seen that they are.
    return len(words) < len(facts.words) / 2 and any(
        len(word.text.strip("'\"")) > 1 and reading.words.is_unmapped(word) for word in words
    )


def _may_be_currency(sign: Word, facts: Facts, reading: Reading) -> bool:
    """Tell whether a bare first code is as large as a digit, and stands before an amount."""
    if sign.text not in _FIRST_CODES or not reading.words.is_unmapped(sign):
        return False
    left, top, right, bottom = (edge / sign.look.size for edge in reading.words.ink(sign))
    if not _DIGIT_WIDTH < right - left < bottom - top:
        return False
    em = sign.look.size
    after = facts.places.meeting(
        (sign.right, sign.baseline - em, sign.right + _TO_AMOUNT * em, sign.baseline)
    )
    return any(_AMOUNT.match(word.text) for word in after)


def _is_in_other_script(text: str) -> bool:
    """The numbers of a large font's glyphs pass for the letters of several such scripts at once."""
    letters = _OTHER_SCRIPT.findall(text)
    scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in set(letters)}
    return len(letters) > len(text) / 2 and len(scripts) < _MANY_SCRIPTS


def _lines(words: list[Word]) -> list[_Line]:
    """Join the words that read on from one another."""
    lines = [words[:1]]
    for word in words[1:]:
        last, em = lines[-1][-1], word.look.size
        is_level = (
            last.look.angle == word.look.angle and abs(last.baseline - word.baseline) < TOUCH * em
        )
        if is_level and -em < word.left - last.right < PHRASE_GAP * em:
            lines[-1].append(word)
        else:
            lines.append([word])
    return lines


def is_unread(line: _Line, reading: Reading) -> bool:
    """Tell whether a line that stays in doubt needs a warning. The check gives one for U+FFFD."""
    text = text_of(line)
    is_sign = len(text) == 1 and not text.isalnum() and not reading.words.is_unmapped(line[0])
    return not is_sign and UNNAMED not in text


def box_of(line: _Line, facts: Facts) -> Box:
    return around(map(facts.box_of, line))


def with_font_read(facts: Facts, lines: list[_Line], read: ReadLine) -> tuple[Facts, list[_Line]]:
    """Return the facts with what OCR is sure of, and the lines that are still in doubt."""

    def seen(line: _Line) -> str | None:
        turns, slant = divmod(line[0].look.angle, 90)
        return None if slant else read(box_of(line, facts), turns)

    named = [line for line in lines if UNNAMED not in text_of(line)]
    samples = sorted(named, key=lambda line: len(text_of(line)))[-_SAMPLES:]
    agree = [_tokens(text) == _tokens(text_of(line)) for line in samples if (text := seen(line))]
    if agree and all(agree):  # The font is sound, but for the glyphs that have no name.
        words = [p for w in facts.words for p in facts.cut(w, _has_unnamed_among_words)]
        facts, font = facts.with_words(words), lines[0][0].look.font
        lines = [[w] for w in words if w.look.font == font and UNNAMED in w.text and w.text[1:]]
    done: set[Word] = set()
    for line in [_with_touching(line, facts) for line in lines[:_MOST]]:
        if done.isdisjoint(line) and (text := seen(line)) and _may_stand_for(text, text_of(line)):
            line[0].right, line[0].after = line[-1].right, line[-1].after
            for word in line:
                word.respell(text if word is line[0] else "", Reason.READ_BY_OCR)
            done.update(line)
    for line in lines if agree and not any(agree) else ():
        if line[0] not in done and len(text_of(line)) == 1:
            line[0].respell(UNNAMED, Reason.UNNAMED)  # It may yet prove to be a bullet.
    words = [word for word in facts.words if word.text]
    for before, word in pairwise(words):
        if word in done and " " in word.text and word.text[0].isalnum():
            before.after = " "  # Its first glyph may be a space that went by another name.
    return facts.with_words(words), [line for line in lines if line[0] not in done]


def _with_touching(line: _Line, facts: Facts) -> _Line:
    """A number may have only one of its digits in the font, and OCR must see all of it."""
    if len(text_of(line)) > 1 or line[0].look.angle:
        return line
    glyph, reach = line[0], TOUCH * line[0].look.size
    box = glyph.left - reach, glyph.middle - reach, glyph.right + reach, glyph.middle + reach
    return sorted(facts.places.meeting(box), key=lambda word: word.left) or line


def _may_stand_for(seen: str, glyphs: str) -> bool:
    """One glyph by itself may be any sign, so it must read as a digit, a letter or a currency."""
    if len(glyphs) == 1:
        return (seen.isascii() and seen.isalnum()) or seen in ("$", "€", "£", "¥")
    return len(seen) >= _FEWEST_READ * len(glyphs)


def _has_unnamed_among_words(word: Word) -> bool:
    return UNNAMED in word.text and " " in word.text


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())
