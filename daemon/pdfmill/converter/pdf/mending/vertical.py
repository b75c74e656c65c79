"""Chinese and Japanese that runs down the page."""

import re
import unicodedata
from dataclasses import replace
from itertools import pairwise

from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model.facts import ASCENT, DESCENT, MIDDLE, Word

_WIDEST = 1.3
"""Ems of a glyph that fills one square. Two digits may share one."""
_ASIDE = 0.7
"""Ems by which it may stand aside from the one above, as a comma does."""
_STEP = 0.4, 1.35
"""Ems down from one to the next, at least and at most."""
_UPRIGHT_FORMS = re.compile("[\ufe10-\ufe4f]")


def turn_columns(words: list[Word], width: float) -> None:
    """Give its glyphs the direction that they are read in, if they are a third of the page's."""
    stacked = [pair for pair in pairwise(words) if _is_stacked(*pair)]
    upright = sum(len(UNSPACED.findall(word.text)) for word in words if not word.look.angle)
    if len(stacked) < max(3, upright / 3):
        return
    chosen = {word for pair in stacked for word in pair}
    chosen.update(b for a, b in pairwise(words) if a in chosen and _is_glyph(b))
    turned = {look: replace(look, angle=90) for look in {word.look for word in chosen}}
    for word in chosen:
        size = word.look.size
        centre = word.left + size / 2 if UNSPACED.match(word.text) else word.centre
        word.left, word.right = word.baseline - ASCENT * size, word.baseline + DESCENT * size
        word.baseline = width - centre + MIDDLE * size
        word.look, word.after = turned[word.look], ""
        word.respell(_UPRIGHT_FORMS.sub(lambda m: unicodedata.normalize("NFKC", m[0]), word.text))


def _is_glyph(word: Word) -> bool:
    return not word.look.angle and word.right - word.left < _WIDEST * word.look.size


def _is_stacked(a: Word, b: Word) -> bool:
    across, down = abs(a.left - b.left) / a.look.size, (b.baseline - a.baseline) / a.look.size
    is_below = across < _ASIDE and _STEP[0] < down < _STEP[1]
    return is_below and _is_glyph(a) and _is_glyph(b) and bool(UNSPACED.search(a.text + b.text))
