"""The words that stand apart from a scan's text: those in its pictures and in its margins.

A picture of a document gives text and tables, and any other gives one figure.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import cv2

from pdfmill.converter.layout import lay_out
from pdfmill.converter.layout.printed import as_figure, as_printed, is_chart
from pdfmill.converter.ocr.picture import Phrase, Picture, right_margin
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, bounds, level
from pdfmill.model import Block, Box
from pdfmill.model.geometry import around, meet
from pdfmill.model.places import Places

_DRAWN = 0.15
"""The share of a drawing's ink that is neither words nor rules, at least."""
_SIDEWAYS = 2
"""A line that runs down the page is so many times as tall as wide, at least."""
_STRAYS = 0.03
"""The share of a page's lines that may reach into its margin."""
_SENTENCE = 60
"""Characters. A label is shorter."""
_FULL = 0.7
"""The share of a table's cells that have text, at least. A chart's labels line up more loosely."""


def without_pictures(sheet: Sheet, pictures: dict[Box, bool]) -> tuple[Sheet, list[Block]]:
    """Return the rest of the sheet, and the pictures' blocks. Each says if it is a drawing."""
    blocks = []
    for box in _tangles(sheet, list(pictures)):
        if within := Places(sheet.spans).within(box):
            blocks.append(as_printed(within))
            sheet = sheet.without(set(within))
    for box, is_drawn in pictures.items():
        within = Places(sheet.spans).within(box)
        blocks += picture_blocks(replace(sheet, spans=within), box, is_drawing=is_drawn)
        sheet = sheet.without(set(within))
    return sheet, blocks


def _tangles(sheet: Sheet, pictures: list[Box]) -> Iterator[Box]:
    """Find text of unclear order that runs among pictures, whose words must be printed with it."""
    places = Places(sheet.spans)
    worded = {box: spans for box in pictures if (spans := places.within(box))}
    for block in lay_out(sheet.without(set(chain(*worded.values())))) if worded else ():
        place = block.box if block.kind == "printed" else None
        if place and (met := [box for box in worded if meet(box, place)]):
            yield around([place, *met])


def without_notes(
    sheet: Sheet, found: dict[Phrase, Span], scale: float
) -> tuple[Sheet, list[Block]]:
    """Return the rest of the sheet, and a figure for each note in its margin."""
    boxes = [phrase.box for phrase in found]
    margin = right_margin(boxes) / scale
    sideways = {span for phrase, span in found.items() if _runs_down_margin(phrase, boxes)}
    notes = [s for s in sheet.spans if s in sideways or _is_note(s, margin, sheet.spans)]
    blocks = [Block("figure", note.text, box=(0, *bounds([note])[1:])) for note in notes]
    return sheet.without(notes), blocks


def _is_note(span: Span, margin: float, spans: list[Span]) -> bool:
    """Tell whether it stands in the margin beside a full line, and would fall into its sentence."""
    return span.left > margin and any(
        level(span, line) and abs(line.right - margin) < line.size for line in spans
    )


def _runs_down_margin(phrase: Phrase, boxes: list[Box]) -> bool:
    """Tell whether it is set sideways, like a filing number, beside the level lines."""
    left, top, right, bottom = phrase.box
    if bottom - top < _SIDEWAYS * (right - left) or not phrase.text[3:]:
        return False
    lines = [box for box in boxes if box[2] - box[0] > box[3] - box[1]]
    x = (left + right) / 2
    beyond = sum(box[0] < x for box in lines), sum(box[2] > x for box in lines)
    return min(beyond) < _STRAYS * len(lines)


def is_drawing(rest: Picture, inked: Picture) -> bool:
    """Tell whether much of the ink is in the `rest`, which is neither words nor rules."""
    return cv2.countNonZero(rest) > _DRAWN * cv2.countNonZero(inked)


def picture_blocks(sheet: Sheet, box: Box, *, is_drawing: bool) -> list[Block]:
    """`is_drawing` says that the picture has much ink besides its words and rules.

    Each block gets the picture's box, so that they stay together on the page.
    """
    if not any(character.isalnum() for span in sheet.spans for character in span.text):
        return []
    blocks = lay_out(sheet)
    in_document = sum(len(block.all_text) for block in blocks if _is_of_document(block))
    if is_drawing and in_document < sum(len(block.all_text) for block in blocks) / 2:
        if is_chart(sheet.spans):
            return [replace(as_figure(sheet.spans), box=box)]
        return [Block("figure", "\n".join(map(_lines, blocks)), box=box)]
    # What stands out within a picture heads no part of the document.
    return [
        replace(b, kind="paragraph" if b.kind == "heading" else b.kind, box=box) for b in blocks
    ]


def _is_of_document(block: Block) -> bool:
    if not block.rows:
        return block.kind != "figure" and len(block.text) > _SENTENCE
    cells = [cell.text for row in block.grid() for cell in row]
    return len(block.rows) > 2 and sum(map(bool, cells)) > _FULL * len(cells)


def _lines(block: Block) -> str:
    rows = ["  ".join([cell.text for cell in row if cell.text]) for row in block.rows]
    return "\n".join(rows) or f"{block.marker} {block.text}".strip()
