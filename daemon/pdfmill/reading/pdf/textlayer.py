"""A page's text layer and drawing, as liteparse finds them. Runs in a child."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from liteparse import TextItem, VectorGraphics

# The public wrapper copies every word and line into dataclasses of the same shape, which takes
# a third as long again as the parsing. We look at few of them.
from liteparse._liteparse import LiteParse

from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import page_ranges

_AT_ONCE = 50
"""Pages held in memory together, however large the chunk."""


class Layer(NamedTuple):
    number: int
    width: float
    height: float
    items: list[TextItem]
    drawing: VectorGraphics
    turns: int = 0
    """The quarter turns anticlockwise that the page was given before it was read."""


def layers(path: Path, pages: tuple[int, ...], password: str | None) -> Iterator[Layer]:
    for start in range(0, len(pages), _AT_ONCE):
        yield from _parse(path, pages[start : start + _AT_ONCE], password, turns=0)


def turned_layer(path: Path, page: int, password: str | None, turns: int) -> Layer:
    """liteparse finds the spaces between words reliably only in text that is upright."""
    return next(_parse(path, (page,), password, turns))


def _parse(path: Path, pages: tuple[int, ...], password: str | None, turns: int) -> Iterator[Layer]:
    parser = LiteParse(
        target_pages=",".join(f"{first}-{last}" for first, last in page_ranges(pages)),
        max_pages=pages[-1],
        page_orientation_corrections=[(page, 90 * turns) for page in pages if turns],
        password=password,
        ocr_enabled=False,
        quiet=True,
        emit_word_boxes=True,
        extract_links=False,
        extract_vector_graphics=True,
        preserve_very_small_text=True,
        continue_on_page_error=True,
    )
    try:
        parsed = parser.parse(str(path)).pages
    except RuntimeError as error:
        if "password" in str(error):
            raise DocumentError("needs_password") from error
        raise DocumentError("corrupt", str(error).removeprefix("PDF error: ")) from error
    if missing := set(pages) - {page.page_num for page in parsed}:
        raise AttemptError("engine_error", f"page {min(missing)} cannot be loaded")
    for page in parsed:
        items, drawing = page.text_items, page.vector_graphics
        yield Layer(page.page_num, page.width, page.height, items, drawing, turns)
