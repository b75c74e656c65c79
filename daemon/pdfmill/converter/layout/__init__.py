"""From an upright page's spans to its blocks in reading order, for a text layer and OCR alike.

phrases     joins the spans of each line until only the gaps between cells and columns are left
propose     finds regions that may be tables, figures, cards or columns, each with a score
judge       chooses among the regions that overlap, and puts the page in reading order
structure   checks that reading against the page, and names what must be kept as printed
prose       makes paragraphs, items, headings, code, quotations and notes of all other lines

Only the page itself is looked at, so it reads the same whichever chunk it was in.
"""

from dataclasses import replace

from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.judge import Verdict, judge
from pdfmill.converter.layout.phrases import phrases_of
from pdfmill.converter.layout.prose import Prose
from pdfmill.converter.layout.prose.typeface import body_size, without_typewriting
from pdfmill.converter.layout.region import Area
from pdfmill.converter.layout.structure import misread
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.text.scripts import is_rtl
from pdfmill.model import Block


def lay_out(sheet: Sheet) -> list[Block]:
    if not sheet.spans:
        return []
    if not is_rtl("".join([span.text for span in sheet.spans])):
        return _blocks(sheet)
    return [replace(b, box=b.box and sheet.mirror(b.box)) for b in _blocks(sheet.mirrored())]


def _blocks(sheet: Sheet) -> list[Block]:
    verdict, prose = judged(sheet)
    return prose.blocks(verdict.columns, verdict.apart)


def judged(sheet: Sheet) -> tuple[Verdict, Prose]:
    """Return the page's regions in order, and the reader for the lines between them."""
    spans = without_typewriting(sheet.spans)
    drawing, body = Drawing.of(sheet), body_size(spans)
    rows, cited = phrases_of(spans, drawing, body)
    page = Area.of_page(rows, drawing)
    verdict = judge(page)
    if as_printed := misread(page, verdict):
        verdict = judge(page, as_printed)
    return verdict, Prose(sheet, body, cited)
