"""Telling a picture of text, which is worth OCR, from a logo or a photograph, which is not."""

import re
from typing import TYPE_CHECKING

from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, Facts
from pdfmill.model.geometry import area, overlap
from pdfmill.model.places import Places

if TYPE_CHECKING:
    from PIL.Image import Image

_SMALLEST = 110, 14
"""Points across and down. A smaller picture is a logo or an icon."""
_LETTERHEAD = 0.13
"""The share of the page's height, at its top and bottom, where a picture is a logo."""
_FEW_LETTERS = 15
"""Typeset on a picture. With more it is a background, or has been read already."""
_FIGURE = 0.03
"""The share of the page that a chart or a photograph takes up, at least."""
_SCALE = 1.25
"""Pixels to the point."""
_GRAIN = 20
"""Grey levels by which a background varies."""
_PAPER = 0.6
"""The share of a picture of text that is background, at least."""
_INK = 50
"""Grey levels from the background."""
_LINE_HEIGHT = 3.5, 30
"""Points."""
_FEWEST_STROKES = 40
"""Across all its lines: about twenty letters. A logo has fewer."""
_STROKES_IN_ROW = 5
"""In a row of pixels that passes through a line of text, at least."""
_IN_LINES = 0.6
"""The share of its strokes that stand in lines, at least."""
_TALLEST_STROKE = 8
"""Points. A rule that runs down a table is taller."""
_MOST_PICTURES = 12
"""Looked at on one page, the largest."""
_CURVES = 20
"""A page with more curved or slanting shapes has a drawing on it."""


def has_figures(facts: Facts) -> bool:
    page = facts.width * facts.height
    pictured = any(s.picture and area(s.box) > _FIGURE * page for s in facts.shapes)
    return pictured or sum(shape.segments > RECTANGLE for shape in facts.shapes) > _CURVES


def pictures_of_text(facts: Facts, view: View) -> tuple[Box, ...]:
    boxes = _merged([overlap(shape.box, view.box) for shape in facts.shapes if shape.picture])
    large = [b for b in boxes if b[2] - b[0] >= _SMALLEST[0] and b[3] - b[1] >= _SMALLEST[1]]
    large = [
        b
        for b in large
        if _LETTERHEAD * view.height < b[3] and b[1] < (1 - _LETTERHEAD) * view.height
    ]
    if not large:
        return ()
    places = Places(facts.words)
    bare = [box for box in large if sum(len(w.text) for w in places.meeting(box)) < _FEW_LETTERS]
    chosen = sorted(bare, key=area)[-_MOST_PICTURES:]
    return tuple(box for box in chosen if _shows_text(view.render(_SCALE, box), box))


def _merged(boxes: list[Box]) -> list[Box]:
    """Printer drivers cut a picture into strips."""
    whole: list[Box] = []
    for left, top, right, bottom in boxes:
        last = whole[-1] if whole else None
        if (
            last
            and (last[0], last[2]) == (left, right)
            and max(top - last[3], last[1] - bottom) < 1
        ):
            whole[-1] = left, min(top, last[1]), right, max(bottom, last[3])
        else:
            whole.append((left, top, right, bottom))
    return whole


def _shows_text(picture: "Image", box: Box) -> bool:
    """Whether it is mostly plain background, with most of its ink in bands of many strokes."""
    from PIL import ImageChops

    counts = picture.histogram()
    paper = counts.index(max(counts))
    if sum(counts[max(0, paper - _GRAIN) : paper + _GRAIN + 1]) < _PAPER * sum(counts):
        return False
    ink = picture.point([255 * (abs(level - paper) > _INK) for level in range(256)])
    starts = ImageChops.subtract(ink, ImageChops.offset(ink, 1, 0))
    starts = ImageChops.subtract(
        starts, ImageChops.offset(starts, 0, round(_TALLEST_STROKE * _SCALE))
    )
    pixels, width = starts.tobytes(), starts.width
    strokes = [pixels.count(255, at, at + width) for at in range(0, len(pixels), width)]
    scale = width / (box[2] - box[0])
    written = lines = 0
    for band in re.finditer("1+", "".join("01"[count >= _STROKES_IN_ROW] for count in strokes)):
        if _LINE_HEIGHT[0] < len(band[0]) / scale < _LINE_HEIGHT[1]:
            written += sum(strokes[band.start() : band.end()])
            lines += max(strokes[band.start() : band.end()])
    return lines >= _FEWEST_STROKES and written > _IN_LINES * sum(strokes)
