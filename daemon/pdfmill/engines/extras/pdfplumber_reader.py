"""Pages from pdfplumber: its words, its ruled tables and its images."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFPasswordIncorrect
from pdfplumber.utils.exceptions import PdfminerException

from pdfmill.engines.extras.lines import Line, blocks_of, image_scale, is_grid, table_block
from pdfmill.engines.protocol import Request
from pdfmill.errors import DocumentError
from pdfmill.model import Block, Box, Page

# The default of 3 points between words runs them together in small or tightly set type.
_SPACING = {"x_tolerance_ratio": 0.15}


def read(request: Request) -> list[Page]:
    try:
        document = pdfplumber.open(request.path, pages=request.pages, password=request.password)
    except PdfminerException as error:
        locked = isinstance(error.args[0], PDFPasswordIncorrect)
        raise DocumentError("needs_password" if locked else "corrupt") from error
    with document:
        return [_page(page, request.images) for page in document.pages]


def _page(page: Any, images: bool) -> Page:
    words = page.extract_words(use_text_flow=True, return_chars=True, **_SPACING)
    tables = (table_block(table.extract(**_SPACING), table.bbox) for table in page.find_tables())
    blocks = blocks_of(
        [_line(run) for run in _runs(words)],
        list(filter(is_grid, tables)),
        list(_pictures(page)) if images else [],
    )
    page.close()  # Or it keeps every character of every page.
    return Page(page.page_number, tuple(blocks), page.width, page.height)


def _runs(words: Sequence[Mapping[str, Any]]) -> Iterator[Sequence[Mapping[str, Any]]]:
    """Words that follow each other along a line. Drawing order keeps columns apart."""
    start = 0
    for at, word in enumerate(words, 1):
        after = words[at] if at < len(words) else None
        if not (
            after
            and abs(after["bottom"] - word["bottom"]) < word["height"] / 2
            and -1 < (after["x0"] - word["x1"]) / (word["height"] or 1) < 3
        ):
            yield words[start:at]
            start = at


def _line(words: Sequence[Mapping[str, Any]]) -> Line:
    longest = max(words, key=lambda word: len(word["text"]))
    return Line(
        " ".join(word["text"] for word in words),
        (words[0]["x0"], longest["top"], words[-1]["x1"], longest["bottom"]),
        longest["chars"][0]["size"],
        all("bold" in str(word["chars"][0]["fontname"]).lower() for word in words),
    )


def _pictures(page: Any) -> Iterator[Block]:
    left, top, right, bottom = page.bbox
    for image in page.images:
        box: Box = (
            max(image["x0"], left),
            max(image["top"], top),
            min(image["x1"], right),
            min(image["bottom"], bottom),
        )
        if image_scale(box):
            png = io.BytesIO()
            resolution = 72 * image_scale(page.bbox)  # It renders the whole page, then crops.
            page.crop(box).to_image(resolution).original.save(png, "PNG")
            yield Block("image", box=box, png=png.getvalue())
