"""The words that are printed beside a form's ticked boxes. Runs in a child."""

import contextlib
import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise

import pypdfium2

from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box, FormValue
from pdfmill.model.facts import DESCENT, PHRASE_GAP, Word
from pdfmill.model.places import Places

_BOXES = "☐☑☒□■○●"
_NEARER = 1.5
"""Times as far, at least, that the phrase on a box's other side must be."""
_REACH = 24
"""How far from its box, in points, a caption may begin."""


def captioned_form(
    form: Iterable[FormValue], document: pypdfium2.PdfDocument
) -> tuple[FormValue, ...]:
    captioned: list[FormValue] = []
    for number, group in groupby(form, lambda value: value.page):
        values = list(group)
        if any(value.ticked for value in values):
            with contextlib.closing(document[number - 1]) as page:
                values = with_captions(values, View(page))
        captioned += values
    return tuple(captioned)


def with_captions(values: Iterable[FormValue], view: View) -> list[FormValue]:
    """`values` are those of one page."""
    facts = Reading(view).facts
    words = [
        Word(
            text,
            *facts.box_of(part)[::2],
            facts.box_of(part)[3] - DESCENT * part.look.size,
            part.look,
        )
        for word in facts.words
        for part in facts.cut(word, lambda whole: " " in whole.text)
        if (text := part.text.strip(_BOXES))
    ]
    places = Places(words)
    return [
        replace(value, caption=_caption(value.box, places)) if value.box and value.ticked else value
        for value in values
    ]


def _caption(box: Box, places: Places[Word]) -> str:
    """The phrase on the side that is clearly nearer. In "Yes ☒ No ☐" neither may be."""
    middle = (box[0] + box[2]) / 2
    level = sorted(
        places.meeting((-math.inf, box[1], math.inf, box[3])), key=lambda word: word.left
    )
    after = [word for word in level if word.left > middle]
    before = [word for word in reversed(level) if word.right < middle]
    gap_after = after[0].left - box[2] if after else _REACH
    gap_before = box[0] - before[0].right if before else _REACH
    near, far = sorted((max(0, gap_after), max(0, gap_before)))
    if near >= _REACH or (after and before and far < _NEARER * (near + 1)):
        return ""
    return " ".join(_phrase(after) if gap_after <= gap_before else reversed(_phrase(before)))


def _phrase(words: list[Word]) -> list[str]:
    """Up to the first wide gap, in which the next box may stand."""
    phrase = [words[0].text]
    for last, word in pairwise(words):
        if max(word.left - last.right, last.left - word.right) > PHRASE_GAP * word.look.size:
            break
        phrase.append(word.text)
    return phrase
