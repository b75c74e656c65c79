"""Text in Arabic, Hebrew and their kin, put back into the order in which it is read.

A PDF only places glyphs. liteparse scrambles lines that mix directions and reverses ligatures,
so these pages are built again from PDFium's characters.
"""

import math
import re
import unicodedata
from dataclasses import replace
from itertools import groupby

from pdfmill.engines.builtin.layout.spans import LEFTWARD, Row, Span, reads_leftward, rows_of
from pdfmill.pdf.pixels import View

_LAM_ALEF = re.compile("ل[اأإآ]")
# Each glyph is written as R, as L, as D for a digit, or as itself if it has no direction.
_RIGHTWARD_RUN = re.compile(r"L(?:[^R]*[LD])?|D(?:[.,:/\-]?D)*%?")
_LEFTWARD_RUN = re.compile(r"R(?:[^L]*R)?")
_OPENS = re.compile(r"(?<!\S)[)\]»](?=\w)")
_CLOSES = re.compile(r"(?<=[\w.%])[(\[«](?!\w)")
_MIRROR = str.maketrans("()[]«»", ")(][»«")


def leftward_spans(view: View, like: list[Span]) -> list[Span]:
    """The page's upright text. `like` is liteparse's reading of it, which knows the fonts."""
    glyphs = _glyphs(view)
    page_leftward = reads_leftward("".join(glyph.text for glyph in glyphs))
    spans = []
    for row in rows_of(glyphs):
        for phrase in _phrases(row):
            first, last = phrase[0], phrase[-1]
            top, bottom = sorted((g.top, g.bottom) for g in phrase)[len(phrase) // 2]
            model = min(like, key=lambda s: abs(s.top - top) * 9 + abs(s.left - first.left))
            text = _in_reading_order([glyph.text for glyph in phrase], page_leftward)
            spans.append(Span(text, first.left, top, last.right, bottom, model.size, model.bold))
    return spans


def _glyphs(view: View) -> list[Span]:
    from pypdfium2 import raw

    text = view.page.get_textpage()
    upright = -math.radians(view.page.get_rotation())
    characters = []
    for at in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, at), 0x10FFFF))
        tilt = math.cos(raw.FPDFText_GetCharAngle(text, at) - upright)
        if tilt > 0.7 and not raw.FPDFText_IsGenerated(text, at):
            box = view.box(*text.get_charbox(at, loose=True))
            characters.append((box, "-" if character == "\x02" else character))
    glyphs: list[Span] = []
    for box, group in groupby(characters, lambda character: character[0]):
        letters = "".join(letter for _, letter in group)
        if glyphs and all(map(unicodedata.combining, letters)):
            glyphs[-1].text += letters
        else:
            glyphs.append(Span(letters, *box, size=box[3] - box[1]))
    return _with_ligatures_mended(glyphs)


def _with_ligatures_mended(glyphs: list[Span]) -> list[Span]:
    """PDFium reverses the letters within a ligature, unless the font names it by one code."""
    if any(_LAM_ALEF.match(glyph.text) for glyph in glyphs):
        return glyphs
    return [
        replace(g, text=g.text[::-1]) if g.text.isalpha() and LEFTWARD.match(g.text) else g
        for g in glyphs
    ]


def _phrases(row: Row) -> list[Row]:
    """The row's glyphs, parted at wide gaps, with one space at each narrow one."""
    groups: list[Row] = []
    right, spaced = -math.inf, False
    for glyph in sorted(row, key=lambda g: g.centre):
        if glyph.text.isspace():
            spaced = True
            continue
        gap = (glyph.left - right) / max(glyph.size, 1)
        if gap > 0.8:
            groups.append([])
        elif spaced or gap > 0.12:
            groups[-1].append(replace(glyph, text=" "))
        groups[-1].append(glyph)
        right, spaced = max(right, glyph.right), False
    return groups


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
