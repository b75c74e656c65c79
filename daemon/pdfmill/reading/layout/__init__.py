"""From placed text to blocks in reading order. The same for a text layer and for OCR.

spans     the pieces of a line, joined into phrases
columns   the page, cut into what is read one after another
tables    found by tags and drawn grids before that cut, and by alignment after it
prose     all other lines, as paragraphs, items, headings, code, quotations and notes

Only the page itself is looked at, so it reads the same whichever chunk it was in.
"""

from dataclasses import replace

from pdfmill.model import Block
from pdfmill.reading.layout.columns import text_columns
from pdfmill.reading.layout.drawing import Drawing
from pdfmill.reading.layout.justified import with_lines_closed
from pdfmill.reading.layout.pieces import beside_tables, pieces
from pdfmill.reading.layout.prose import Prose
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import phrases, rows_of
from pdfmill.reading.layout.tables import aligned, ruled, tagged
from pdfmill.reading.scripts import is_rtl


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
