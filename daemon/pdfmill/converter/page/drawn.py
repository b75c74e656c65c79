"""Lines that a typeset page draws as outlines or pictures, and that its text layer lacks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pdfmill.converter.page.misnamed import ReadLine
from pdfmill.converter.page.pictures import pictured_words
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import BLACK, RECTANGLE, Facts, Look, Shape, Word, text_of
from pdfmill.model.geometry import around, holds_centre

_HEIGHT = 4, 48
"""Points from the top of a drawn line's ink to its bottom, at least and at most."""
_SHORTEST = 3.5
"""The width of a drawn line against its height, at least. That is about six letters."""
_SHORTEST_IN_MARGIN = 9
"""The same at the head and foot of a page, where a short one is a logo."""
_SHORTEST_VALUE = 2
"""The same after a field's label. A tick or an icon is shorter."""
_TO_LABEL = 60
"""Points from a label to what was written after it, at most."""
_SIGNED = re.compile(r"(?i)\b(?:sig|by\b|firma|unterschrift|approved)")
_MARGIN = 0.13
"""The share of the page's height that its head or its foot takes up."""
_DETAIL = 14
"""Segments for each height of a line's length, at least. Letters have more than ornaments do."""
_INK = 0.9
"""Ems from the top of a line's ink to its bottom, as a rule."""
_TAIL = 0.15
"""Ems from the baseline down to the bottom of the ink, with and without tails on average."""
_MOST = 200
"""So many are read on one page, which bounds its time."""


def with_drawn_read(facts: Facts, lines: list[Word], read: ReadLine) -> tuple[Facts, list[Word]]:
    """Return the facts with what OCR is sure of in place of its shapes, and the other lines."""
    for line in lines[:_MOST]:
        line.respell(read(line.box, 0) or "", Reason.READ_BY_OCR)
    added = [line for line in lines if line.text]
    shapes = [
        s
        for s in facts.shapes
        if not any(holds_centre(w.box, s.box) and s.height < w.look.size for w in added)
    ]
    rest = [line for line in lines if not line.text]
    return replace(facts, words=facts.words + added, shapes=shapes), rest


def is_surely_text(line: Word, facts: Facts) -> bool:
    """A short or tall line is likelier a logo or a part of a drawing, unless it fills a field."""
    return _fills_field(line.box, facts) or (
        line.look.size < _HEIGHT[1] / 3
        and line.right - line.left > _SHORTEST_IN_MARGIN * line.look.size
    )


def _fills_field(ink: Box, facts: Facts) -> bool:
    """Tell whether it stands just after a label that asks for something else than a signature."""
    left, top, _, bottom = ink
    inset = (bottom - top) / 4
    before = facts.places.meeting((left - _TO_LABEL, top + inset, left, bottom - inset))
    label = text_of(sorted(before, key=lambda word: word.left)).strip()
    return label.endswith(":") and not _SIGNED.search(label)


def drawn_lines(facts: Facts, view: View) -> Iterator[Word]:
    """Yield a word with no text yet for each."""
    for picture in pictured_words(facts, view):
        yield _blank_word(picture.box, picture)
    outlines = [s for s in facts.shapes if s.fill and s.height < _HEIGHT[1]]
    for line in _in_lines(outlines):
        if sum([shape.segments for shape in line]) < _DETAIL * _SHORTEST:
            continue
        left, top, right, bottom = box = _with_stems(around(s.box for s in line), facts)
        height, in_body = bottom - top, _MARGIN < top / facts.height < 1 - _MARGIN
        length = (right - left) / max(height, _HEIGHT[0])
        shortest = _SHORTEST if in_body else _SHORTEST_IN_MARGIN
        if (
            _HEIGHT[0] < height < _HEIGHT[1]
            and length > _SHORTEST_VALUE
            and 0 < left < right < facts.width
            and 0 < top < bottom < facts.height
            and _has_letters(line, length)
            and not facts.places.meeting(box)
            and (length > shortest or _fills_field(box, facts))
        ):
            yield _blank_word(box, line[0])


def _blank_word(ink: Box, first: Shape) -> Word:
    left, top, right, bottom = ink
    look = Look(round((bottom - top) / _INK, 1), colour=first.fill or BLACK)
    return Word("", left, right, bottom - _TAIL * look.size, look, first.order)


def _with_stems(box: Box, facts: Facts) -> Box:
    """Add the letters at either end of the line that are a bare stem, and so came as rules."""
    left, top, right, bottom = box
    reach = bottom - top
    xs = [r.at for r in facts.rules.vertical if top - reach / 2 < r.start and r.end < bottom + 1]
    xs = [x for x in xs if left - reach < x < right + reach]
    return min([left, *xs]), top, max([right, *xs]), bottom


def _in_lines(shapes: Iterable[Shape]) -> Iterator[list[Shape]]:
    """Group shapes of one colour that were painted one after another, each just after the last."""
    line: list[Shape] = []
    top = bottom = end = 0.0
    for shape in shapes:
        left, own_top, right, own_bottom = shape.box
        reach = bottom - top
        if (
            line
            and shape.fill == line[0].fill
            and own_top < bottom
            and top < own_bottom
            and end - reach < left < end + reach
        ):
            line.append(shape)
            top, bottom, end = min(top, own_top), max(bottom, own_bottom), max(end, right)
        else:
            if line:
                yield line
            line, top, bottom, end = [shape], own_top, own_bottom, right
    if line:
        yield line


def _has_letters(line: list[Shape], length: float) -> bool:
    """Letters have much detail, and differ from one another as a chart's markers do not."""
    curved = [shape.segments for shape in line if shape.segments > RECTANGLE]
    return sum(curved) > _DETAIL * length and len(set(curved)) > min(3, len(curved) / 2)
