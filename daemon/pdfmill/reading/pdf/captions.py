"""The words that are printed beside a form's ticked boxes. Runs in a child."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from pdfmill.model import Box, FormValue
from pdfmill.reading.pdf.glyphs import Glyphs
from pdfmill.reading.pdf.pixels import View

_WORD = re.compile(r"[^\s☐☑☒□■○●]+")
_REACH = 24
"""How far from its box, in points, a caption may begin."""

Word = tuple[str, Box]


def with_captions(values: Iterable[FormValue], view: View) -> list[FormValue]:
    """`values` are those of one page."""
    glyphs = Glyphs(view)
    words = [(word[0], glyphs.box(*word.span())) for word in _WORD.finditer(glyphs.text)]
    return [
        replace(value, caption=_caption(value.box, words)) if value.box and value.ticked else value
        for value in values
    ]


def _caption(box: Box, words: list[Word]) -> str:
    """The phrase on the side that is clearly nearer. In "Yes ☒ No ☐" neither may be."""
    middle = (box[0] + box[2]) / 2
    level = sorted(
        (w for w in words if box[1] < (w[1][1] + w[1][3]) / 2 < box[3]), key=lambda w: w[1]
    )
    after = [word for word in level if word[1][0] > middle]
    before = [word for word in reversed(level) if word[1][2] < middle]
    gap_after = after[0][1][0] - box[2] if after else _REACH
    gap_before = box[0] - before[0][1][2] if before else _REACH
    near, far = sorted((max(0, gap_after), max(0, gap_before)))
    if near >= _REACH or (after and before and far < 1.5 * near + 2):
        return ""
    return " ".join(_phrase(after) if gap_after <= gap_before else reversed(_phrase(before)))


def _phrase(words: list[Word]) -> list[str]:
    """Up to the first wide gap, in which the next box may stand."""
    phrase = [words[0][0]]
    for (_, last), (text, box) in pairwise(words):
        if max(box[0] - last[2], last[0] - box[2]) > 0.6 * (box[3] - box[1]):
            break
        phrase.append(text)
    return phrase
