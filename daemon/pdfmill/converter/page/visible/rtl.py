"""Lines with Arabic, Hebrew and their kin, put back into the order in which they are read.

A PDF only places glyphs, and PDFium scrambles lines that mix directions. So those lines, and no
others, are built again from where each glyph stands.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from msgspec import structs

from pdfmill.converter.page.spans import Span
from pdfmill.converter.text.raised import RAISE
from pdfmill.converter.text.scripts import KASHIDA, RTL, is_rtl
from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import ASCENT, DESCENT, PHRASE_GAP, TOUCH, Word
from pdfmill.model.runs import Style

_LAM_ALEF = re.compile("ل[اأإآ]")
# Each glyph is written as R, as L, as D for a digit, or as itself if it has no direction.
_LTR_RUN = re.compile(r"L(?:[^R]*[LD])?|D(?:[.,:/\-]?D)*%?")
_RTL_RUN = re.compile(r"R(?:[^L]*R)?")
_OPENS = re.compile(r"(?<!\S)[)\]»](?=\w)")
_CLOSES = re.compile(r"(?<=[\w.%])[(\[«](?!\w)")
_STRETCH = re.compile(rf"(?<=[\w\u064b-\u0652]){KASHIDA}+(?=\w)")
_RUN_INTO = re.compile(rf"(?<=[A-Za-z])(?={RTL.pattern})")
_MIRROR = str.maketrans("()[]«»", ")(][»«")
_SAME_LINE = 0.5
"""Ems between the baselines of two glyphs on one line. A vowel mark may be twice as far off."""
_SPACE = 0.07, 0.21
"""Ems that part two words: between letters at least, and beside a digit or a sign."""
_OF_A_SPACE = 0.7
"""The share of a line's typed spaces that a gap between letters must have to be one too."""
_RAISED_BY = 0.2
"""Ems above the line, from which a smaller figure is a raised one."""


def rtl_spans(words: Sequence[Word]) -> tuple[list[Word], list[Span]]:
    """Return the words on other lines, and the phrases of the lines that have such letters."""
    page_rtl = is_rtl("".join(word.text for word in words))
    letters = [word for word in words if RTL.search(word.text) and not _is_mark(word)]
    baselines: list[float] = []
    for word in sorted(letters, key=lambda word: word.baseline):
        if not baselines or word.baseline - baselines[-1] > _SAME_LINE * word.look.size:
            baselines.append(word.baseline)
    lines: dict[float, list[Word]] = {baseline: [] for baseline in baselines}
    others: list[Word] = []
    numbers: dict[Word, int] = {}
    """The number of each glyph's word. PDFium often misplaces the spaces."""
    number = 0
    for word in sorted(words, key=lambda word: word.start):
        at = bisect(baselines, word.baseline)
        near = min(
            baselines[max(0, at - 1) : at + 1], key=lambda y: abs(y - word.baseline), default=None
        )
        reach = (2 if _is_mark(word) else 1) * _SAME_LINE * word.look.size
        is_near = near is not None and abs(near - word.baseline) <= reach
        (lines[near] if near is not None and is_near else others).append(word)
        numbers[word] = number
        number += word.after == " "
    _reverse_ligatures(letters)
    phrases = (phrase for line in lines.values() for phrase in _phrases(_marked(line), numbers))
    return others, [_span(phrase, page_rtl) for phrase in phrases]


def _is_mark(word: Word) -> bool:
    return all(map(unicodedata.combining, word.text))


def _marked(line: list[Word]) -> list[Word]:
    """A vowel mark may be drawn long after its letter, so it goes to the one under it."""
    letters = [glyph for glyph in line if not _is_mark(glyph)]
    for mark in filter(_is_mark, line if letters else ()):
        min(
            letters, key=lambda g: max(g.left - mark.centre, mark.centre - g.right)
        ).text += mark.text
    return sorted(letters or line, key=lambda letter: letter.centre)


def _reverse_ligatures(glyphs: list[Word]) -> None:
    """PDFium reverses the letters within a ligature, unless the font names it by one code."""
    if not any(_LAM_ALEF.match(glyph.text) for glyph in glyphs):
        for glyph in glyphs:
            if glyph.text.isalpha():
                glyph.text = glyph.text[::-1]


def _phrases(line: list[Word], numbers: dict[Word, int]) -> Iterator[list[Word]]:
    """Yield the line's glyphs parted at wide gaps, with one space between words."""
    phrase = line[:1]
    right = line[0].right if line else 0
    # Some glyphs are known only by their ink, which leaves gaps in a word. Typed spaces are wider.
    typed = [
        (b.left - a.right) / b.look.size for a, b in pairwise(line) if numbers[a] != numbers[b]
    ]
    usual = median_low(typed) if len(typed) > 2 else 0
    in_word = max(_SPACE[0], min(_OF_A_SPACE * usual, _SPACE[1]))
    for last, glyph in pairwise(line):
        gap = (glyph.left - right) / glyph.look.size
        # In tightly set type, two words may touch.
        is_next_word = numbers[last] != numbers[glyph] and KASHIDA not in last.text + glyph.text
        meet = is_next_word and (gap > TOUCH or (last.text + glyph.text.rstrip("،؛؟")).isalpha())
        if gap > PHRASE_GAP:
            yield phrase
            phrase = []
        elif meet or gap > (in_word if (last.text + glyph.text).isalpha() else _SPACE[1]):
            phrase.append(structs.replace(glyph, text=" "))
        phrase.append(glyph)
        right = max(right, glyph.right)
    if phrase:
        yield phrase


def _span(glyphs: list[Word], page_rtl: bool) -> Span:
    baseline = median_low(glyph.baseline for glyph in glyphs)
    size = median_low(glyph.look.size for glyph in glyphs)
    for glyph in glyphs:
        if glyph.look.size < size and glyph.baseline < baseline - _RAISED_BY * size:
            glyph.text = glyph.text.translate(RAISE)
    box = glyphs[0].left, baseline - ASCENT * size, glyphs[-1].right, baseline + DESCENT * size
    runs = tuple(
        (_spelled("".join(glyph.text for glyph in own), box), style)
        for style, own in groupby(_in_reading_order(glyphs, page_rtl), _style)
    )
    bold = all(glyph.look.bold for glyph in glyphs)
    return Span(
        "".join(text for text, _ in runs),
        *box,
        size,
        bold,
        runs=runs,
        look=glyphs[0].look,
        order=min(glyph.order for glyph in glyphs),
    )


def _style(glyph: Word) -> Style:
    return Style(glyph.look.bold, glyph.look.italic, False, glyph.struck, glyph.link)


def _in_reading_order(glyphs: list[Word], page_rtl: bool) -> list[Word]:
    """Undo the bidirectional algorithm, for glyphs given from the left."""
    text = "".join(glyph.text for glyph in glyphs)
    if RTL.search(text) and (page_rtl or is_rtl(text)):
        return _from_the_right(glyphs)
    glyphs = glyphs.copy()
    for run in _RTL_RUN.finditer(_directions(glyphs)):
        glyphs[slice(*run.span())] = _from_the_right(glyphs[slice(*run.span())])
    return glyphs


def _spelled(painted: str, box: Box) -> str:
    if not RTL.search(painted):
        return painted
    text = _STRETCH.sub("", painted)
    # Producers disagree on whether a bracket is stored as it looks or as it is meant.
    for misplaced in (_OPENS, _CLOSES):
        text = misplaced.sub(lambda bracket: bracket[0].translate(_MIRROR), text)
    record(Reason.RTL_FORM, painted, text, box)
    text = _RUN_INTO.sub(" ", text)
    return re.sub("[\ufb1d-\ufefc]+", lambda forms: unicodedata.normalize("NFKC", forms[0]), text)


def _from_the_right(glyphs: list[Word]) -> list[Word]:
    glyphs = glyphs.copy()
    for run in _LTR_RUN.finditer(_directions(glyphs)):
        glyphs[slice(*run.span())] = glyphs[slice(*run.span())][::-1]
    return glyphs[::-1]


def _directions(glyphs: list[Word]) -> str:
    return "".join(
        "R" if RTL.match(g) else "L" if g[0].isalpha() else "D" if g[0].isdigit() else g[0]
        for g in (glyph.text for glyph in glyphs)
    )
