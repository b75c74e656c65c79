"""Words that a typeset page shows and its text layer lacks.

They are either drawn as outlines, or set in a font that does not name its glyphs. OCR reads them,
or else the page gets a warning.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.text.scripts import UNNAMED
from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import BLACK, RECTANGLE, Facts, Look, Shape, Word
from pdfmill.model.geometry import around, overlap

_HEIGHT = 4, 48
"""Points from the top of a drawn line's ink to its bottom, at least and at most."""
_SHORTEST = 3.5
"""The width of a drawn line against its height, at least. That is about six letters."""
_SHORTEST_IN_MARGIN = 9
"""The same at the head and foot of a page, where a short one is a logo."""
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

ReadLines = Callable[[Sequence[Box]], list[str | None]]
"""OCR: the text in each box of the page, or None where it is not sure."""


class Unread(NamedTuple):
    box: Box
    """On the page as it is shown."""
    word: Word
    """What the text layer has there. For a drawn line, a word with no text yet."""


def unread_in(facts: Facts, reading: Reading) -> list[Unread]:
    drawn = [line for line in _drawn_lines(facts) if not facts.places.meeting(line.box)]
    return drawn + [Unread(facts.box_of(word), word) for word in _unnamed(facts, reading)]


def with_unread_read(
    facts: Facts, unread: list[Unread], read_lines: ReadLines
) -> tuple[Facts, list[Unread]]:
    """Return the facts with what OCR is sure of, and the rest of what is unread."""
    upright = [each for each in unread if not each.word.look.angle][:_MOST]
    added, done = [], set()
    for each, text in zip(upright, read_lines([each.box for each in upright]), strict=True):
        if text is None:
            continue
        done.add(each.word)
        if each.word.text:
            each.word.respell(text, Reason.READ_BY_OCR)
        elif text:
            record(Reason.READ_BY_OCR, "", text, each.box)
            each.word.text = text
            added.append(each.word)
    boxes = [each.box for each in upright if each.word in added]
    shapes = [s for s in facts.shapes if not any(overlap(s.box, box) == s.box for box in boxes)]
    rest = [each for each in unread if each.word not in done]
    return replace(facts, words=facts.words + added, shapes=shapes), rest


def _unnamed(facts: Facts, reading: Reading) -> list[Word]:
    """Return the words whose glyphs the file has but does not name.

    OCR cannot tell one glyph by itself, so a lone one stays U+FFFD.
    """
    if not reading.glyphs.has_unnamed:
        return []
    words = [
        word
        for word in facts.words
        if len(word.text) > 1 and word.look.painted and word.look.embedded and not word.look.symbols
    ]
    # Bare codes may be right. If most of a page has them, the survey has seen that they are.
    bare = set(filter(reading.words.is_unmapped, words))
    are_few = len(bare) < len(facts.words) / 2
    return [word for word in words if UNNAMED in word.text or (are_few and word in bare)]


def _drawn_lines(facts: Facts) -> Iterator[Unread]:
    outlines = [s for s in facts.shapes if s.fill and s.box[3] - s.box[1] < _HEIGHT[1]]
    for line in _in_lines(outlines):
        if sum([shape.segments for shape in line]) < _DETAIL * _SHORTEST:
            continue
        left, top, right, bottom = box = _with_stems(around(s.box for s in line), facts)
        height, in_body = bottom - top, _MARGIN < top / facts.height < 1 - _MARGIN
        length = (right - left) / max(height, _HEIGHT[0])
        if (
            _HEIGHT[0] < height < _HEIGHT[1]
            and length > (_SHORTEST if in_body else _SHORTEST_IN_MARGIN)
            and 0 < left < right < facts.width
            and 0 < top < bottom < facts.height
            and _has_letters(line, length)
        ):
            look = Look(round(height / _INK, 1), colour=line[0].fill or BLACK)
            baseline = bottom - _TAIL * look.size
            yield Unread(box, Word("", left, right, baseline, look, line[0].order))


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
