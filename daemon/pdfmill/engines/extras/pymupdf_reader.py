"""Pages from PyMuPDF: its lines of text, its ruled tables and its images."""

from collections.abc import Iterable, Mapping
from typing import Any

import pymupdf

from pdfmill.engines.extras.lines import (
    Line,
    blocks_of,
    image_scale,
    is_grid,
    main_size,
    table_block,
)
from pdfmill.engines.protocol import Request
from pdfmill.errors import DocumentError
from pdfmill.model import Block, Box, Page


def read(request: Request) -> list[Page]:
    with open_document(request) as document:
        return [_page(document[number - 1], request.images) for number in request.pages]


def open_document(request: Request) -> pymupdf.Document:
    try:
        document = pymupdf.open(request.path, filetype="pdf")
    except pymupdf.FileDataError as error:
        raise DocumentError("corrupt") from error
    if document.needs_pass and not document.authenticate(request.password or ""):
        document.close()
        raise DocumentError("needs_password")
    # A form's values are added later with their labels. MuPDF would mix them into the text.
    for page in (document[number - 1] for number in request.pages):
        for widget in list(page.widgets()):
            page.delete_widget(widget)
    return document


def lines_of(found: Iterable[Mapping[str, Any]]) -> list[Line]:
    lines = []
    for line in found:
        text, spans, right = "", [], 0.0
        for span in line["spans"]:
            # A note's mark or an exponent would otherwise become a digit of the number before it.
            raised = span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT and span["text"][:1].isdigit()
            apart = raised or abs(span["bbox"][0] - right) > span["size"] / 6
            text += " " * apart + span["text"]
            right = span["bbox"][2]
            if span["text"].strip():
                bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)
                spans.append(Line(span["text"], span["bbox"], span["size"], bold))
        if spans:
            bold = all(span.bold for span in spans)
            lines.append(Line(text.strip(), tuple(line["bbox"]), main_size(spans), bold))
    return lines


def pictures(page: pymupdf.Page, boxes: Iterable[Box]) -> list[Block]:
    """Rendered, so that masks, colour spaces and turns come out as on the page."""
    blocks = []
    for box in (tuple(page.rect & box) for box in boxes):
        if scale := image_scale(box):
            pixels = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), clip=box)
            blocks.append(Block("image", box=box, png=pixels.tobytes("png")))
    return blocks


def _page(page: pymupdf.Page, images: bool) -> Page:
    page.remove_rotation()
    found = page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    # Were pymupdf4llm installed too, its layout model would be loaded and change the result.
    ruled = page.find_tables(use_layout=False)
    tables = (table_block(table.extract(), tuple(table.bbox)) for table in ruled)
    blocks = blocks_of(
        lines_of(line for block in found for line in block["lines"]),
        list(filter(is_grid, tables)),
        pictures(page, (image["bbox"] for image in page.get_image_info())) if images else [],
    )
    return Page(page.number + 1, tuple(blocks), page.rect.width, page.rect.height)
