"""What OCR takes for text though it is none: specks, icons, ornaments and blurred tiny print."""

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
_FEW, _FANCIED = 6, 0.7
"""A photograph with no writing yields so many characters at most, each with less confidence."""
_TINY = 22
"""The height in pixels of the box of print that may be too small to read, at most."""
_FEWEST_TINY = 3
"""So many such lines under one another must be illegible, to tell against the rest."""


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
    return [] if _is_fancied(kept) else kept


def with_tiny_print_unread(phrases: list[Phrase]) -> list[Phrase]:
    """Give up the guesses in a column of tiny print, most of whose lines are illegible."""
    tiny = [p for p in phrases if p.box[3] - p.box[1] <= _TINY and p.unknown is None]

    def is_guess(phrase: Phrase) -> bool:
        x, _ = centre(phrase.box)
        column = [other for other in tiny if other.box[0] < x < other.box[2]]
        illegible = sum(not other.is_legible for other in column)
        return illegible >= max(_FEWEST_TINY, len(column) / 2)

    guesses = {p for p in tiny if p.doubted and p.is_legible and is_guess(p)}
    return [p._replace(confidence=0) if p in guesses else p for p in phrases]


def _is_fancied(phrases: list[Phrase]) -> bool:
    """Tell whether a few unsure characters are all that there is, as in a photograph."""
    return sum(len(p.text) for p in phrases) <= _FEW and all(
        p.is_legible and p.unknown is None and p.confidence < _FANCIED and p.length <= SHORT
        for p in phrases
    )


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
