"""Text in Arabic, Hebrew and their kin, put back into the order in which it is read.

A PDF only places glyphs. liteparse scrambles lines that mix directions and reverses ligatures,
so these pages are built again from PDFium's characters.
"""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from statistics import median

from pypdfium2 import raw

from pdfmill.model import Box
from pdfmill.reading.layout.spans import LEFTWARD, Row, Span, reads_leftward, rows_of
from pdfmill.reading.pdf.pixels import View

_LAM_ALEF = re.compile("ل[اأإآ]")
# Each glyph is written as R, as L, as D for a digit, or as itself if it has no direction.
_RIGHTWARD_RUN = re.compile(r"L(?:[^R]*[LD])?|D(?:[.,:/\-]?D)*%?")
_LEFTWARD_RUN = re.compile(r"R(?:[^L]*R)?")
_OPENS = re.compile(r"(?<!\S)[)\]»](?=\w)")
_CLOSES = re.compile(r"(?<=[\w.%])[(\[«](?!\w)")
_STRETCH = re.compile(r"(?<=\w)\u0640+(?=\w)")
"""The stroke that lengthens an Arabic word to fill its line."""
_RUN_INTO = re.compile(rf"(?<=[A-Za-z])(?={LEFTWARD.pattern})")
_MIRROR = str.maketrans("()[]«»", ")(][»«")


def leftward_spans(view: View, like: list[Span]) -> list[Span]:
    """The page's upright text. `like` is liteparse's reading of it, which knows the fonts."""
    glyphs = _glyphs(view)
    page_leftward = reads_leftward("".join(glyph.text for glyph in glyphs))
    spans = []
    for row in rows_of(glyphs):
        for phrase in _phrases(row, glyphs):
            left, right = phrase[0].left, phrase[-1].right
            baseline = median(glyph.middle for glyph in phrase)
            model = min(like, key=lambda s: abs(s.middle - baseline) * 9 + abs(s.left - left))
            top, bottom = baseline - 0.8 * model.size, baseline + 0.2 * model.size
            text = _in_reading_order([glyph.text for glyph in phrase], page_leftward)
            spans.append(Span(text, left, top, right, bottom, model.size, model.bold))
    return spans


def _characters(view: View) -> Iterator[tuple[Box, str]]:
    """Each upright character, and a thin strip along its baseline: fonts' heights overlap."""
    text = view.page.get_textpage()
    upright = -math.radians(view.page.get_rotation())
    x, y = ctypes.c_double(), ctypes.c_double()
    for at in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, at), 0x10FFFF))
        tilt = math.cos(raw.FPDFText_GetCharAngle(text, at) - upright)
        if raw.FPDFText_IsGenerated(text, at) or (tilt < 0.7 and character != " "):
            continue
        left, top, right, bottom = view.box(*text.get_charbox(at, loose=True))
        raw.FPDFText_GetCharOrigin(text, at, x, y)
        baseline, reach = view.point(x.value, y.value)[1], max(bottom - top, 4) / 4
        # PDFium marks a hyphen at the end of a line with a control character.
        yield (left, baseline - reach, right, baseline + reach), character.replace("\x02", "-")


def _glyphs(view: View) -> dict[Span, int]:
    """Each glyph, and the number of its word. PDFium often misplaces the spaces."""
    words: dict[Span, int] = {}
    marks: list[tuple[int, Span]] = []
    word = 0
    for (left, top, right, bottom), group in groupby(_characters(view), lambda found: found[0]):
        letters = "".join(letter for _, letter in group)
        glyph = Span(letters, left, top, right, bottom, size=2 * (bottom - top))
        if letters.isspace():
            word += 1
        elif words and all(map(unicodedata.combining, letters)):
            marks.append((len(words), glyph))
        else:
            words[glyph] = word
    glyphs = list(words)
    _mend_ligatures(glyphs)
    # A vowel mark may be drawn long after its letter, so it goes to the one that it stands over.
    for at, mark in marks:
        near = glyphs[max(0, at - 150) : at + 150]
        letter = min(near, key=lambda g: abs(g.centre - mark.centre) + abs(g.middle - mark.middle))
        letter.text += mark.text
    return words


def _mend_ligatures(glyphs: list[Span]) -> None:
    """PDFium reverses the letters within a ligature, unless the font names it by one code."""
    if not any(_LAM_ALEF.match(glyph.text) for glyph in glyphs):
        for glyph in glyphs:
            if glyph.text.isalpha() and LEFTWARD.match(glyph.text):
                glyph.text = glyph.text[::-1]


def _phrases(row: Row, words: dict[Span, int]) -> list[Row]:
    """The row's glyphs, parted at wide gaps, with one space between words."""
    groups: list[Row] = []
    right = -math.inf
    for glyph in sorted(row, key=lambda g: g.centre):
        gap = (glyph.left - right) / glyph.size
        if gap > 0.8:
            groups.append([])
        elif gap > 0.07 or _words_meet(groups[-1][-1], glyph, words):
            groups[-1].append(replace(glyph, text=" "))
        groups[-1].append(glyph)
        right = max(right, glyph.right)
    return groups


def _words_meet(left: Span, right: Span, words: dict[Span, int]) -> bool:
    """Whether two words touch, as they do in tightly set type."""
    return words[left] != words[right] and (left.text + right.text.rstrip("،؛؟")).isalpha()


def _in_reading_order(glyphs: list[str], page_leftward: bool) -> str:
    """Undo the bidirectional algorithm, for glyphs given from the left."""
    text = "".join(glyphs)
    if not LEFTWARD.search(text):
        return text
    if page_leftward or reads_leftward(text):
        text = "".join(_from_the_right(glyphs))
    else:
        for run in _LEFTWARD_RUN.finditer(_directions(glyphs)):
            glyphs[slice(*run.span())] = _from_the_right(glyphs[slice(*run.span())])
        text = "".join(glyphs)
    text = _RUN_INTO.sub(" ", _STRETCH.sub("", text))
    # Producers disagree on whether a bracket is stored as it looks or as it is meant.
    for misplaced in (_OPENS, _CLOSES):
        text = misplaced.sub(lambda bracket: bracket[0].translate(_MIRROR), text)
    return re.sub("[\ufb1d-\ufefc]+", lambda forms: unicodedata.normalize("NFKC", forms[0]), text)


def _from_the_right(glyphs: list[str]) -> list[str]:
    glyphs = glyphs.copy()
    for run in _RIGHTWARD_RUN.finditer(_directions(glyphs)):
        glyphs[slice(*run.span())] = glyphs[slice(*run.span())][::-1]
    return glyphs[::-1]


def _directions(glyphs: list[str]) -> str:
    return "".join(
        "R" if LEFTWARD.match(g) else "L" if g[0].isalpha() else "D" if g[0].isdigit() else g[0]
        for g in glyphs
    )
