"""A DoclingDocument, in its JSON form, as typed pages.

`tree` walks the document, and gives each item to the page that its provenance names. `text`,
`tables` and `pictures` read one kind of item each.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pdfmill.converter.document.joins import goes_on
from pdfmill.converter.text.hyphens import continued
from pdfmill.engines.docling_json.pictures import UNDESCRIBED
from pdfmill.engines.docling_json.tree import Tree
from pdfmill.model import Block, Page
from pdfmill.model.geometry import around

__all__ = ["REVISION", "lacks_description", "pages_of", "read_by_ocr"]

REVISION = 3
"""Raise this whenever the same document would give other pages, so that caches miss."""

_ASIDES = ("footnote", "caption", "image", "description", "figure", "header", "footer")


def pages_of(document: dict[str, Any]) -> dict[int, Page]:
    """Every page that docling converted, blank ones too, by the number that it gave them."""
    sizes = {int(number): page["size"] for number, page in document["pages"].items()}
    blocks: dict[int, list[Block]] = {number: [] for number in sorted(sizes)}
    if sizes:
        tree = Tree(document, min(sizes))
        for root in ("furniture", "body"):
            for number, block in tree.children(document.get(root) or {}, 0):
                blocks[number].append(block)
    return {
        number: Page(number, _rejoined(found), sizes[number]["width"], sizes[number]["height"])
        for number, found in blocks.items()
    }


def read_by_ocr(page: Page, confidence: float) -> Page:
    """OCR's boxes hug the ink, so they tell nothing sure of a heading's size."""
    blocks = tuple(replace(block, font_size=None) for block in page.blocks)
    return replace(page, blocks=blocks, ocr=True, confidence=confidence)


def lacks_description(pages: Iterable[Page]) -> bool:
    """Whether a model was asked about a picture, and said nothing."""
    blocks = (block for page in pages for block in page.blocks)
    return any(block.kind == "description" and block.text == UNDESCRIBED for block in blocks)


def _rejoined(blocks: list[Block]) -> tuple[Block, ...]:
    """A sentence that footnotes or a figure interrupt is made whole, and they follow it."""
    kept: list[Block] = []
    last = None  # The place in `kept` of the last block that is no aside.
    for before, block in zip([None, *blocks], blocks, strict=False):
        interrupted = before and before.kind in _ASIDES
        if interrupted and last is not None and (whole := _joined(kept[last], block)):
            kept[last] = whole
            continue
        if block.kind not in _ASIDES:
            last = len(kept)
        kept.append(block)
    return tuple(kept)


def _joined(last: Block, first: Block) -> Block | None:
    if not goes_on(last, first):
        return None
    box = around([last.box, first.box]) if last.box and first.box else last.box
    return replace(last, box=box).with_text(continued(last, first))
