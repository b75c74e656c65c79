"""The words in a picture: a document's as text and tables, and any other's as one figure."""

from dataclasses import replace

from pdfmill.converter.layout import lay_out
from pdfmill.converter.page.sheet import Sheet
from pdfmill.model import Block, Box

_SENTENCE = 60
"""Characters. A label is shorter."""
_FULL = 0.7
"""The share of a table's cells that have text, at least. A chart's labels line up more loosely."""


def picture_blocks(sheet: Sheet, box: Box, *, is_drawing: bool) -> list[Block]:
    """`is_drawing` says that the picture has much ink besides its words and rules.

    Each block gets the picture's box, so that they stay together on the page.
    """
    if not any(character.isalnum() for span in sheet.spans for character in span.text):
        return []
    blocks = lay_out(sheet)
    in_document = sum(len(block.all_text) for block in blocks if _is_of_document(block))
    if is_drawing and in_document < sum(len(block.all_text) for block in blocks) / 2:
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
