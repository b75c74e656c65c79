"""From placed text to blocks in reading order. The same for a text layer and for OCR.

spans     the pieces of a line, joined into phrases
columns   the page, cut into what is read one after another
tables    found by tags and drawn grids before that cut, and by alignment after it
prose     all other lines, as paragraphs, items, headings, code, quotations and notes

Only the page itself is looked at, so it reads the same whichever chunk it was in.
"""

from dataclasses import replace

from pdfmill.converter.layout.columns import text_columns
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.justified import with_lines_closed
from pdfmill.converter.layout.pieces import beside_tables, pieces
from pdfmill.converter.layout.prose import Prose
from pdfmill.converter.layout.tables import aligned, ruled, tagged
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import phrases, rows_of
from pdfmill.converter.text.scripts import is_rtl
from pdfmill.model import Block


def lay_out(sheet: Sheet) -> list[Block]:
    if not sheet.spans:
        return []
    if not is_rtl("".join([span.text for span in sheet.spans])):
        return _blocks(sheet)
    return [replace(b, box=b.box and sheet.mirror(b.box)) for b in _blocks(sheet.mirrored())]


def _blocks(sheet: Sheet) -> list[Block]:
    text = Prose(sheet)
    drawing = Drawing.of(sheet)
    spans = ruled.with_tables(tagged.with_tables(text.spans, drawing), drawing)
    whole = with_lines_closed(rows_of(text.phrases(spans)))
    spans = [span for row in whole for span in row]
    parts = []
    for column in (side for each in text_columns(spans, drawing) for side in beside_tables(each)):
        # What stood beside a line may have kept its parts apart.
        rows = [*map(phrases, rows_of(column))] if len(column) < len(spans) else whole
        parts += aligned.with_tables(rows, drawing)
    return text.blocks([piece for part in parts for piece in pieces(part)])
