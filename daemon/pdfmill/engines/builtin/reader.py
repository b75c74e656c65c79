"""Pages from a request. Runs in a child."""

from liteparse import LayoutBlock, ParsedPage

from pdfmill.engines.protocol import Request
from pdfmill.model import Block, Page
from pdfmill.pdf.survey import survey_page
from pdfmill.pdf.textlayer import parse


def read(request: Request) -> list[Page]:
    return [_page(page) for page in parse(request.path, request.pages, request.password)]


def _page(page: ParsedPage) -> Page:
    blocks = (_block(block, page) for block in page.blocks or ())
    return Page(
        page.page_num,
        tuple(filter(None, blocks)),
        page.width,
        page.height,
        survey=survey_page(page),
    )


def _block(block: LayoutBlock, page: ParsedPage) -> Block | None:
    at = block.bbox
    box = (at.x, at.y, at.x + at.width, at.y + at.height) if at else None
    if block.rows is not None:
        rows = [block.header, *block.rows] if block.header else block.rows
        return Block("table", rows=tuple(tuple(c.text for c in row) for row in rows), box=box)
    if block.lines is not None:
        return Block("code", "\n".join(block.lines), box=box)
    if not block.text:
        return None
    sizes = [
        item.font_size or 0
        for item in page.text_items
        if box and box[0] <= item.x + 1 <= box[2] and box[1] <= item.y + 1 <= box[3]
    ]
    return Block(
        "heading"
        if block.kind == "heading"
        else "list_item"
        if block.kind == "list_item"
        else "paragraph",
        block.text,
        level=block.level or 0,
        marker=(block.marker or "") if block.ordered else "",
        box=box,
        font_size=max(sizes, default=None),
        bold=block.bold,
    )
