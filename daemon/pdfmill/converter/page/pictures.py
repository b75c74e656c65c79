"""What a page's picture shows beyond its text layer: unread ink, and pictures of text.

A picture of text is worth OCR, and so is a letterhead. A photograph is not.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from pdfmill.converter.pdf.annotations import appearances_alone
from pdfmill.converter.pdf.entries import Entry
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, SCAN, Facts, Shape
from pdfmill.model.geometry import area, around, grown, meet, overlap

if TYPE_CHECKING:
    from PIL.Image import Image

_LONG_SIDE = 700
"""Pixels of the picture in which ink is looked for. The short side gets a third, at least."""
_SHARP = 28
"""Grey levels, of 255, across an edge."""
_SPECKS = 60
"""Up to this many pixels of sharp edge are dust. One short word has more."""
_DARKEST_PAPER = 200
"""The darkest grey that is paper."""
_MOSTLY = 0.8
"""The share of a page of writing that is paper, at least."""
_RULE = 12
"""Points. A longer straight stroke is no part of a letter."""
_HALO = 5
"""Points around a word or a rule, within which ink is its own."""
_SMALLEST = 110, 14
"""Points across and down. A smaller picture is a logo or an icon."""
_LETTERHEAD = 0.13
"""The share of the page's height, at its top and bottom, where a picture is a logo."""
_SMALLEST_LOGO = 45, 10
"""Points across and down."""
_TALLEST_LOGO = 0.2
"""The share of the page's height."""
_STROKES_IN_LOGO = 7
"""In one row of pixels, at least: about four letters."""
_MOST_LOGOS = 3
_TALLEST_BLOCK = 80
"""Points, for a picture of signatures with their printed names."""
_FOOTER = 0.05
"""The share of the page's height into which such a picture does not reach."""
_STROKES_IN_PRINT = 12
"""In one row of pixels through such a name, at least."""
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
_MOST_SHADES = 8
"""Grey levels that make up most of a table with coloured cells."""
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
"""Only so many, the largest, are looked at on one page."""
_FEWEST_WORDS = 3
"""Small pictures of different widths, on a page that has its words as pictures."""
_SHORTEST_WORD = 2
"""The width of such a picture against its height, at least."""
_SHADOW = 4
"""Points by which a shadow is shifted, at most."""
_CURVES = 20
"""A page with more curved or slanting shapes has a drawing on it."""


def has_unread_ink(view: View, facts: Facts, *, on_paper: bool) -> bool:
    """Tell whether the page shows sharp marks, away from its text layer and its edges.

    With `on_paper`, a page that is largely photograph does not count.
    """
    if not facts.shapes and facts.words:
        return False
    from PIL import ImageChops

    sides = view.width, view.height
    image = view.render(max(_LONG_SIDE / max(sides), _LONG_SIDE / 3 / min(sides)))
    if on_paper and sum(image.histogram()[_DARKEST_PAPER:]) < _MOSTLY * image.width * image.height:
        return False
    # Only what is sharp both across and down counts, which leaves out rules and page edges.
    across = ImageChops.difference(image, ImageChops.offset(image, 2, 0))
    down = ImageChops.difference(image, ImageChops.offset(image, 0, 2))
    edges = ImageChops.darker(across, down)
    scale = image.width / view.width
    for box in _known(facts):
        left, top, right, bottom = overlap(grown(box, _HALO, _HALO), view.box)
        if left < right and top < bottom:
            x1, y1, x2, y2 = (round(at * scale) for at in (left, top, right, bottom))
            edges.paste(0, (x1, y1, x2, y2))
    return sum(edges.histogram()[_SHARP:]) > _SPECKS


def _known(facts: Facts) -> Iterator[Box]:
    """Yield the boxes of words, and of rules, which are sharp both ways where they cross."""
    yield from map(facts.box_of, facts.words)
    yield from ((a, y, b, y) for y, a, b in facts.rules.horizontal if b - a > _RULE)
    yield from ((x, a, x, b) for x, a, b in facts.rules.vertical if b - a > _RULE)


def has_figures(facts: Facts) -> bool:
    least = _FIGURE * facts.width * facts.height
    pictured = any(area(s.box) > least for s in facts.shapes if s.picture)
    return pictured or sum(1 for shape in facts.shapes if shape.segments > RECTANGLE) > _CURVES


def pictures_to_read(facts: Facts, view: View) -> tuple[tuple[Box, ...], tuple[Box, ...]]:
    """Return the pictures of text, and the logos and banners that may have words in them.

    Only the first page's logos count. On a later page they are its running head.
    """
    boxes = _merged([overlap(shape.box, view.box) for shape in facts.shapes if shape.picture])
    head, foot = _LETTERHEAD * view.height, (1 - _LETTERHEAD) * view.height
    # A slide's title is saved as a picture if it has a shadow or another effect.
    body = head if view.width < view.height else 0
    large = [b for b in boxes if _is_at_least(b, _SMALLEST) and body < b[3] and b[1] < foot]
    texts = [b for b in _bare(large, facts, _MOST_PICTURES) if _shows_text(view.render(_SCALE, b))]
    pasted = [b for b in boxes if b not in texts and _closes_text(b, facts)]
    texts += [b for b in _bare(pasted, facts, _MOST_LOGOS) if _has_small_print(b, view)]
    small = [
        box
        for box in (boxes if view.number == 1 else ())
        if _is_at_least(box, _SMALLEST_LOGO) and box[3] - box[1] < _TALLEST_LOGO * view.height
        if (box[1] < head or foot < box[3]) and not any(meet(box, t) for t in texts)
    ]
    logos = [b for b in _bare(small, facts, _MOST_LOGOS) if _may_be_logo(view.render(_SCALE, b))]
    return tuple(texts), tuple(logos)


def pictured_signatures(entries: list[Entry], facts: Facts, view: View) -> list[Box]:
    """Return the digital signatures that show lines of writing, and have none of it in type.

    The page's picture leaves them out, so OCR does not see them. It does see a stamp.
    """
    blank = {e.index: e.box for e in entries if e.kind == "stamp" and not e.text}
    stamps = {shape.box for shape in facts.shapes if shape.picture} if blank else ()
    if not (signed := {at: box for at, box in blank.items() if box not in stamps}):
        return []
    alone = appearances_alone(view, signed)
    with closing(alone.page.pdf):
        boxes = list(signed.values())[:_MOST_PICTURES]
        return [box for box in boxes if _has_small_print(box, alone)]


def _closes_text(box: Box, facts: Facts) -> bool:
    """Tell whether a low picture stands just under the text, as a block of signatures does."""
    left, top, right, bottom = box
    return (
        _is_at_least(box, _SMALLEST)
        and bottom - top < _TALLEST_BLOCK
        and _LETTERHEAD * facts.height < top
        and bottom < (1 - _FOOTER) * facts.height
        and bool(facts.places.meeting((left, top - _LINE_HEIGHT[1], right, top)))
    )


def _has_small_print(box: Box, view: View) -> bool:
    """Tell whether it has several lines, one of them small. A bare signature has one."""
    strokes = _strokes(view.render(2 * _SCALE, box), _PAPER)
    bands = [strokes[slice(*band.span())] for band in _bands(strokes)]
    lines = [band for band in bands if len(band) > _LINE_HEIGHT[0] * _SCALE]
    return len(lines) > 1 and any(
        len(line) < _TALLEST_STROKE * 2 * _SCALE and max(line) >= _STROKES_IN_PRINT
        for line in lines
    )


def _bands(strokes: list[int]) -> Iterator[re.Match[str]]:
    return re.finditer("1+", "".join("01"[count >= _STROKES_IN_ROW] for count in strokes))


def pictured_words(facts: Facts, view: View) -> list[Shape]:
    """Return the pictures that are each a word or a short line, as a mainframe's printouts have."""
    pictures = [shape for shape in facts.shapes if shape.picture]
    if len(pictures) < _FEWEST_WORDS:
        return []
    whole = set(_merged([shape.box for shape in pictures]))
    words = [
        shape
        for shape in pictures
        if _LINE_HEIGHT[0] < shape.height < min(_SMALLEST[1], shape.width / _SHORTEST_WORD)
        if shape.box in whole and meet(shape.box, view.box)
        if not facts.places.meeting(shape.box)
    ]
    if len({round(shape.width) for shape in words}) < _FEWEST_WORDS:
        return []
    samples = sorted(words, key=lambda shape: shape.width)[-_FEWEST_WORDS:]
    strokes = (_strokes(view.render(2 * _SCALE, shape.box), _PAPER / 2) for shape in samples)
    return words if all(max(own, default=0) >= _STROKES_IN_ROW for own in strokes) else []


def has_written_backdrop(facts: Facts, reading: Reading) -> bool:
    """Tell whether the text is typed onto a picture with words of its own, as on a scanned form."""
    view = reading.view
    boxes = _merged([overlap(shape.box, view.box) for shape in facts.shapes if shape.picture])
    if area(box := max(boxes, key=area)) < SCAN * area(view.box) or _bare([box], facts, 1):
        return False
    with reading.without(facts.words):
        return _shows_text(view.render(_SCALE, box))


def _is_at_least(box: Box, size: tuple[int, int]) -> bool:
    return box[2] - box[0] >= size[0] and box[3] - box[1] >= size[1]


def _bare(boxes: list[Box], facts: Facts, most: int) -> list[Box]:
    """Return the largest of the pictures that have next to no typeset words on them."""
    bare = {b for b in boxes if sum(len(w.text) for w in facts.places.meeting(b)) < _FEW_LETTERS}
    return sorted(sorted(bare), key=area)[-most:]


def _merged(boxes: list[Box]) -> list[Box]:
    """Printer drivers cut a picture into strips, and a shadow is a picture under its own."""
    whole: list[Box] = []
    for left, top, right, bottom in boxes:
        last = whole[-1] if whole else None
        if (
            last
            and (last[0], last[2]) == (left, right)
            and max(top - last[3], last[1] - bottom) < 1
        ):
            whole[-1] = left, min(top, last[1]), right, max(bottom, last[3])
        elif last and _is_shadow(last, (left, top, right, bottom)):
            whole[-1] = around([last, (left, top, right, bottom)])
        else:
            whole.append((left, top, right, bottom))
    return whole


def _is_shadow(under: Box, over: Box) -> bool:
    return all(abs(a - b) < _SHADOW for a, b in zip(under, over, strict=True))


def _shows_text(picture: "Image") -> bool:
    """Tell whether it is mostly plain background, with most of its ink in bands of many strokes."""
    strokes = _strokes(picture, _PAPER) or _strokes_on_shades(picture)
    written = lines = 0
    for band in _bands(strokes):
        if _LINE_HEIGHT[0] < len(band[0]) / _SCALE < _LINE_HEIGHT[1]:
            written += sum(strokes[band.start() : band.end()])
            lines += max(strokes[band.start() : band.end()])
    return lines >= _FEWEST_STROKES and written > _IN_LINES * sum(strokes)


def _may_be_logo(picture: "Image") -> bool:
    return max(_strokes(picture, _PAPER / 2), default=0) >= _STROKES_IN_LOGO


def _strokes(picture: "Image", paper_share: float) -> list[int]:
    """Count the strokes in each row of pixels, if so much of the picture is plain background."""
    counts = picture.histogram()
    paper = counts.index(max(counts))
    if sum(counts[max(0, paper - _GRAIN) : paper + _GRAIN + 1]) < paper_share * sum(counts):
        return []
    return _count_strokes(picture.point([255 * (abs(grey - paper) > _INK) for grey in range(256)]))


def _strokes_on_shades(picture: "Image") -> list[int]:
    """Count the strokes in each row of pixels, if it has a few flat shades, as a table may."""
    from PIL import ImageChops, ImageFilter

    counts = sorted(picture.histogram())
    if sum(counts[-_MOST_SHADES:]) < _MOSTLY * sum(counts):
        return []
    contrast = ImageChops.difference(picture, picture.filter(ImageFilter.BoxBlur(_HALO)))
    return _count_strokes(contrast.point([255 * (grey > _INK) for grey in range(256)]))


def _count_strokes(ink: "Image") -> list[int]:
    from PIL import ImageChops

    starts = ImageChops.subtract(ink, ImageChops.offset(ink, 1, 0))
    starts = ImageChops.subtract(
        starts, ImageChops.offset(starts, 0, round(_TALLEST_STROKE * _SCALE))
    )
    pixels, width = starts.tobytes(), starts.width
    return [pixels.count(255, at, at + width) for at in range(0, len(pixels), width)]
