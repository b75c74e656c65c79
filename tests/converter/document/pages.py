"""Pages laid out by hand, on paper of 600 by 800 points."""

from pdfmill.converter.document.assemble import assemble
from pdfmill.model import Page, PdfInfo
from tests.support.blocks import make_block

PROSE = "The wheel turns all day, and the stones grind whatever the farmers have brought. " * 3


def line(text, top, size=10, kind="paragraph", left=72, **fields):
    box = (left, top, left + 5 * len(text), top + (size or 10))
    return make_block(kind, text, box=box, font_size=size, **fields)


def heading(text, size, level=1):
    return line(text, 200, size, "heading", level=level)


def body(text=PROSE, top=150, bottom=650, size=10):
    return make_block("paragraph", text.strip(), box=(72, top, 528, bottom), font_size=size)


def table(*rows, top=80, bottom=720, right=528):
    cells = tuple(tuple(row.split(",")) for row in rows)
    return make_block("table", rows=cells, box=(72, top, right, bottom))


def document(*pages, bookmarks=(), form=(), **options):
    """Each argument is the blocks of one page."""
    pages = [Page(number, tuple(blocks), 600, 800) for number, blocks in enumerate(pages, 1)]
    return assemble(pages, PdfInfo(len(pages), bookmarks=bookmarks, form=form), **options)


def page_texts(assembled):
    return [assembled.markdown[span.start : span.end] for span in assembled.page_map]
