"""Cards and callouts: text in a frame or on a fill, with something else beside it."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import abreast, in_line
from pdfmill.converter.layout.drawing import FRAME_SEGMENTS, MOST_DRAWN, NEAR, Drawing
from pdfmill.converter.layout.region import SURE, Area, Evidence, Region
from pdfmill.converter.page.spans import Span, bounds, rows_of
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, WHITE
from pdfmill.model.geometry import around, grown

_SMALLEST = 5, 1.5
"""Ems across and down."""
_WIDEST = 0.8
"""Of the page's width. A wider box has nothing beside it."""
_MOST_CARDS = 60


def propose(area: Area) -> Iterator[Region]:
    page = area.page
    boxes = _stacked(_boxes(page))
    for box in boxes if len(boxes) <= _MOST_CARDS else ():
        left, top, right, bottom = box
        inside = page.places.meeting(box)
        if any(s.left < left - 2 * s.size or s.right > right + 2 * s.size for s in inside):
            continue
        if any(_goes_on_outside(span, box, page) for span in inside[:1] + inside[-1:]):
            continue
        level = page.places.meeting((0, top, page.drawing.width, bottom))
        members = set(inside)
        beside = [span for span in level if span not in members]
        if not beside or len(rows_of(inside)) < 2 or _is_in_band(box, page.drawing):
            continue
        if not _is_in_table(box, inside, beside, boxes):
            yield Region.of_parts("cards", SURE + 0.02, [inside])


def _goes_on_outside(span: Span, box: Box, page: Evidence) -> bool:
    """Tell whether a like line stands close above or below, so that the box is only a backdrop."""
    near = page.places.meeting(grown(bounds([span]), 0, 0.9 * span.size))
    return any(
        other.size == span.size and in_line(other, span) and not box[1] < other.middle < box[3]
        for other in near
    )


def _boxes(page: Evidence) -> list[Box]:
    drawing = page.drawing
    return sorted(
        {
            shape.box
            for shape in drawing.shapes
            if RECTANGLE - 1 <= shape.segments <= FRAME_SEGMENTS
            if shape.stroked or (shape.fill and shape.fill != WHITE)
            if _SMALLEST[0] * page.em < shape.width < _WIDEST * drawing.width
            if shape.height > _SMALLEST[1] * page.em
        },
        key=lambda box: box[1],
    )[:MOST_DRAWN]


def _stacked(boxes: list[Box]) -> list[Box]:
    """Join the boxes of one width that touch, such as a card's title and its body."""
    cards: list[Box] = []
    for box in boxes:
        for at, card in enumerate(cards):
            if max(abs(card[0] - box[0]), abs(card[2] - box[2]), box[1] - card[3]) < NEAR:
                cards[at] = around([card, box])
                break
        else:
            cards.append(box)
    return cards


def _is_in_band(box: Box, drawing: Drawing) -> bool:
    """Tell whether a fill of its own height touches its side, as a row's next cell does."""
    left, top, right, bottom = box
    return any(
        max(abs(y1 - top), abs(y2 - bottom), min(abs(x1 - right), abs(x2 - left))) < 1
        for x1, y1, x2, y2 in (fill.box for fill in drawing.fills)
    )


def _is_in_table(box: Box, inside: list[Span], beside: list[Span], boxes: list[Box]) -> bool:
    """Tell whether it is a shaded cell or column: it touches its like, or rows run through it."""
    left, top, right, bottom = box
    level = [other for other in boxes if other is not box and other[1] < bottom and top < other[3]]
    if any(min(abs(other[0] - right), abs(other[2] - left)) < NEAR for other in level):
        return True
    outside = [s for s in beside if not any(b[0] < s.centre < b[2] for b in level)]
    rows = rows_of(inside)
    shared = sum(any(abreast(row[0], span) for span in outside) for row in rows)
    is_brief = sum(len(span.text) for span in inside) < 25 * len(rows)
    return is_brief and 2 * shared >= len(rows)
