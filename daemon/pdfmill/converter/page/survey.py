"""What a page holds, whatever an engine makes of it, and whether it needs OCR."""

import re
from dataclasses import replace

from pdfmill.converter.page.pictures import (
    has_figures,
    has_unread_ink,
    has_written_backdrop,
    pictures_to_read,
)
from pdfmill.converter.page.visible.hidden import Visibility
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.text.garbled import UNREADABLE, is_garbled, is_misread
from pdfmill.converter.text.scripts import beyond_ascii
from pdfmill.model import Survey
from pdfmill.model.facts import RECTANGLE, SCAN, Facts, Word, text_of
from pdfmill.model.geometry import area, overlap

_STAMP = 25
"""So few characters are a page number or a stamp, and say nothing of the rest of the page."""
_SPARSE = 200
"""So few may be the header and footer around a scan."""
_WHOLE_SCAN = 0.85
"""The share of the page that a scan covers if it is the whole page, and not pasted in."""
_FEWEST_OUTLINES = 60
"""Shapes that are letters, on a page whose text was turned into them."""
_LETTER_HEIGHT = 3, 20
"""Points, at least and at most."""
_FEWEST_LETTERS = 12
"""Different sizes among those shapes. A chart's dots are all alike."""
_FEWEST_SIGNS = 5
"""Of mathematics, on a page with formulas."""
_MATHS = re.compile(r"[∀-⋿⟨⟩⟶-⟿\U0001d400-\U0001d7ff]")


def survey_of(reading: Reading, seen: Visibility) -> Survey:
    """Survey what a page shows."""
    facts, view = seen.facts, reading.view
    text = text_of(facts.words)
    characters, foreign = len(text) - text.count(" "), beyond_ascii(text)
    found = Survey(
        characters=characters,
        unreadable=len(UNREADABLE.findall(foreign)),
        inked=characters > 0,
        formulas=len(_MATHS.findall(foreign)) >= _FEWEST_SIGNS,
        figures=has_figures(facts),
        label=reading.label,
        hidden=seen.hidden_text(),
        hides_only_scraps=bool(seen.hidden) and seen.hides_only_scraps(view.number),
        lacks_font=bool(reading.glyphs.controls)
        and any(_lacks_font(word, reading) for word in facts.words if not word.look.embedded),
    )
    if not view.width or not view.height:  # Cropped to nothing.
        return found
    if is_garbled(text) or _has_outlines(facts, characters):
        return replace(found, inked=True, needs_ocr=True)
    pictured = sum(area(overlap(shape.box, view.box)) for shape in facts.shapes if shape.picture)
    cover = pictured / area(view.box)
    # A layer that another OCR left on a scan is held to a higher standard than typeset text.
    is_layer = cover > _WHOLE_SCAN or (cover and not any(word.look.painted for word in facts.words))
    if is_layer and is_misread(text):
        return replace(found, needs_ocr=True)
    if cover >= SCAN and _is_layer_of_scan(facts):
        found = replace(found, old_ocr=True)
    if characters < _STAMP or (characters < _SPARSE and cover >= SCAN):
        on_paper = characters >= _STAMP and cover <= _WHOLE_SCAN
        if has_unread_ink(view, facts, on_paper=on_paper):
            return replace(found, inked=True, needs_ocr=True)
    if not cover:
        return found
    pictures, logos = pictures_to_read(facts, view)
    backdrop = cover >= SCAN and not found.old_ocr and has_written_backdrop(facts, reading)
    return replace(found, pictures=pictures, logos=logos, backdrop=backdrop)


def _is_layer_of_scan(facts: Facts) -> bool:
    """Tell whether most of the text is unpainted, or lies under a picture of the page."""
    page = facts.width * facts.height
    scan = max(
        (s.order for s in facts.shapes if s.picture and area(s.box) > _WHOLE_SCAN * page),
        default=-1,
    )
    unseen = sum(not word.look.painted or word.order < scan for word in facts.words)
    return unseen > len(facts.words) / 2


def _lacks_font(word: Word, reading: Reading) -> bool:
    """Tell whether a word whose font is not in the file has no names for its glyphs either.

    Its picture is then as wrong as its text, and OCR is sure of the wrong letters.
    """
    look = word.look
    if look.symbols or not look.painted or len(word.text) < 2:
        return False
    # A space or a digit then comes as a control code. Without one, the codes may be right.
    codes = reading.glyphs.raw[word.start : word.end + 1].rstrip("\r\n")
    return reading.words.is_unmapped(word) and not codes.isprintable()


def _has_outlines(facts: Facts, characters: int) -> bool:
    """Tell whether more letters are drawn as shapes than are written."""
    if len(facts.shapes) < characters:
        return False
    sizes = [
        (round(shape.width, 1), round(shape.height, 1))
        for shape in facts.shapes
        if _LETTER_HEIGHT[0] < shape.height < _LETTER_HEIGHT[1]
        if shape.picture or (shape.fill and not shape.stroked and shape.segments > RECTANGLE)
    ]
    return len(sizes) > max(characters / 2, _FEWEST_OUTLINES) and len(set(sizes)) > _FEWEST_LETTERS
