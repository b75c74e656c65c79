"""What OCR takes for text though it is none: specks, icons and ornaments."""

import numpy as np

from pdfmill.converter.ocr.picture import ORNAMENT, Phrase, Picture
from pdfmill.converter.ocr.sheet.marks import is_on_paper
from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model import Box
from pdfmill.model.geometry import centre, holds_centre

SHORT = 3
"""The length of a short phrase's box, in its heights, at most."""
_UNSURE, _SURE = 0.6, 0.9
_STRAYS = 0.02
"""The share of the lines on a page of another script that may be misread as Chinese."""
_EDGE = 0.035
"""The share of the page on each side where a scanner leaves shadows."""
_CODE = 3
"""Characters in a quantity or a code, at most."""
_FEWEST_CELLS = 2
"""So many quantities or codes that are read surely make a column."""
_ALIKE = 1.6
"""The height of one cell's box against another's, at most."""


def without_specks(phrases: list[Phrase], page: Picture, pictures: list[Box]) -> list[Phrase]:
    """Leave out the icons, ornaments, dirt and the grain of photographs that were taken for text.

    An icon looks much like a Chinese character, which never stands alone in another script.
    """
    words = [p.text for p in phrases if len(p.text) > 2 and p.is_legible]
    is_other_script = sum(bool(UNSPACED.search(word)) for word in words) < _STRAYS * len(words)
    if is_other_script:  # A plus sign is the very shape of the character for ten.
        crosses = [p.box for p in phrases if p.text == "十"]
        plus = [box for box in crosses if _is_in_column(box, crosses)]
        phrases = [p._replace(text="+") if p.box in plus else p for p in phrases]
    codes = [p.box for p in phrases if _is_code(p) and p.confidence > _SURE]

    def is_speck(phrase: Phrase) -> bool:
        text = phrase.text.strip()
        if not text and phrase.unknown is None and _is_at_edge(phrase.box, page):
            return True
        if not phrase.is_legible:
            is_pictured = any(holds_centre(box, phrase.box) for box in pictures)
            return is_pictured or phrase.length < SHORT or not is_on_paper(phrase.box, page)
        if len(text) > 2 or phrase.length > SHORT or any(map(str.isdecimal, text)):
            return False
        return (
            phrase.doubted
            or (not any(map(str.isalnum, text)) and _is_alone(phrase, phrases))
            or phrase.confidence < _UNSURE
            or (is_other_script and bool(UNSPACED.search(text)))
        )

    kept = []
    for phrase in phrases:
        if ORNAMENT.fullmatch(phrase.text):
            continue
        if not is_speck(phrase):
            kept.append(phrase)
        elif phrase.text.isalnum() and _is_in_column(phrase.box, codes):
            # It is a table's cell, so it is either kept or reported as unread.
            kept.append(phrase if _is_code(phrase) else phrase._replace(confidence=0))
    return kept


def _is_at_edge(box: Box, page: Picture) -> bool:
    shares = np.divide(centre(box), page.shape[::-1])
    return bool(min(*shares, *(1 - shares)) < _EDGE)


def _is_alone(sign: Phrase, phrases: list[Phrase]) -> bool:
    """Tell whether nothing else is written in its row."""
    _, y = centre(sign.box)
    return not any(other.box[1] < y < other.box[3] for other in phrases if other is not sign)


def _is_code(phrase: Phrase) -> bool:
    return len(phrase.text) <= _CODE and phrase.text.isascii() and phrase.text.isalnum()


def _is_in_column(box: Box, cells: list[Box]) -> bool:
    (x, _), height = centre(box), box[3] - box[1]
    alike = (cell for cell in cells if 1 / _ALIKE < (cell[3] - cell[1]) / max(1, height) < _ALIKE)
    alike = (cell for cell in alike if cell != box)
    return sum(abs(centre(cell)[0] - x) < height / 2 for cell in alike) >= _FEWEST_CELLS
