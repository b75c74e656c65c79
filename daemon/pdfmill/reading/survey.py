"""What a page holds, whatever an engine makes of it, and whether it needs OCR."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pdfmill.markdown.quality import UNREADABLE, is_garbled, is_misread
from pdfmill.model import Survey
from pdfmill.reading.facts import Facts
from pdfmill.reading.geometry import area, overlap
from pdfmill.reading.layout.spans import Span
from pdfmill.reading.pdf.view import View
from pdfmill.reading.pictures import has_figures, pictures_of_text

_STAMP = 25
"""So few characters are a page number or a stamp, and say nothing of the rest of the page."""
_SPARSE = 200
"""So few may be the header and footer around a scan."""
_GLANCE = 700
"""The long side, in pixels, of the picture in which ink is looked for."""
_SPECKS = 60
"""Up to this many pixels of sharp edge are dust. One short word has more."""
_RULE = 12
"""A straight stroke longer than this many points is no part of a letter."""
_MATHS = re.compile(r"[∀-⋿⟨⟩⟶-⟿\U0001d400-\U0001d7ff]")


def survey_of(facts: Facts, spans: Sequence[Span], view: View) -> Survey:
    """`spans` are the visible words of the facts."""
    text = " ".join([span.text.strip() for span in spans])
    characters = len(text) - text.count(" ")
    found = Survey(
        characters=characters,
        unreadable=len(UNREADABLE.findall(text)),
        inked=characters > 0,
        formulas=not text.isascii() and len(_MATHS.findall(text)) >= 5,
        figures=has_figures(facts),
    )
    if not view.width or not view.height:  # Cropped to nothing.
        return found
    if is_garbled(text) or _has_outlines(facts, characters):
        return replace(found, inked=True, needs_ocr=True)
    pictured = sum(area(overlap(shape.box, view.box)) for shape in facts.shapes if shape.picture)
    cover = pictured / area(view.box)
    # A layer that another OCR left on a scan is held to a higher standard than typeset text.
    is_layer = cover > 0.8 or (cover and not any(word.look.painted for word in facts.words))
    if is_layer and is_misread(text):
        return replace(found, needs_ocr=True)
    if characters < _STAMP or (characters < _SPARSE and cover >= 0.3):
        on_paper = characters >= _STAMP and cover < 0.9
        if _has_unread_ink(view, facts, on_paper=on_paper):
            return replace(found, inked=True, needs_ocr=True)
    return replace(found, pictures=pictures_of_text(facts, view)) if cover else found


def _has_outlines(facts: Facts, characters: int) -> bool:
    """Whether more letters are drawn as shapes than are written. A chart's dots are all alike."""
    least = max(characters, 100)
    if len(facts.shapes) < least:
        return False
    boxes = [s.box for s in facts.shapes if s.fill and s.segments > 8 and not s.stroked]
    sizes = [(round(r - x, 1), round(b - y, 1)) for x, y, r, b in boxes if 3 < b - y < 20]
    return len(sizes) > 0.6 * least and len(set(sizes)) > 12


def _has_unread_ink(view: View, facts: Facts, *, on_paper: bool) -> bool:
    """Whether the page shows sharp marks, away from its text layer and its edges.

    With `on_paper`, a page that is largely photograph does not count.
    """
    if not facts.shapes and facts.words:
        return False
    from PIL import ImageChops

    image = view.render(_GLANCE / max(view.width, view.height))
    if on_paper and sum(image.histogram()[200:]) < 0.8 * image.width * image.height:
        return False
    # Only what is sharp both across and down counts, which leaves out rules and page edges.
    across = ImageChops.difference(image, ImageChops.offset(image, 2, 0))
    down = ImageChops.difference(image, ImageChops.offset(image, 0, 2))
    edges = ImageChops.darker(across, down)
    scale = image.width / view.width
    known = [facts.box_of(word) for word in facts.words]
    # Where the rules of a table cross, they are sharp both ways.
    known += [
        (r.start, r.at, r.end, r.at) for r in facts.rules.horizontal if r.end - r.start > _RULE
    ]
    known += [(r.at, r.start, r.at, r.end) for r in facts.rules.vertical if r.end - r.start > _RULE]
    for left, top, right, bottom in known:
        x1, y1, x2, y2 = (round(at * scale) for at in (left - 4, top - 5, right + 5, bottom + 5))
        edges.paste(0, (x1, y1, x2, y2))
    return sum(edges.histogram()[28:]) > _SPECKS
