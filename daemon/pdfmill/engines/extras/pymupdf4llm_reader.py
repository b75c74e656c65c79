"""Pages from pymupdf4llm's layout model.

Its Markdown leaves the document's own stars and tags unescaped, so its JSON is read instead.
"""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

import onnxruntime
import pymupdf
import pymupdf4llm

from pdfmill.engines.extras.lines import table_block, text_block
from pdfmill.engines.extras.pymupdf_reader import lines_of, open_document, pictures
from pdfmill.engines.protocol import Request
from pdfmill.model import Block, BlockKind, Page

_KINDS: dict[str, BlockKind] = {
    "title": "heading",
    "section-header": "heading",
    "list-item": "list_item",
    "page-header": "header",
    "page-footer": "footer",
}


class _OwnShareOfCores(onnxruntime.SessionOptions):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or 0)


# The layout model has no setting for its threads, and would keep one spinning on every core in
# every child. Nothing else runs in this process.
onnxruntime.SessionOptions = _OwnShareOfCores


def read(request: Request) -> list[Page]:
    with open_document(request) as document:
        indexes = [number - 1 for number in request.pages]
        layout = json.loads(pymupdf4llm.to_json(document, pages=indexes, use_ocr=False))
        return [
            Page(
                page["page_number"],
                tuple(_blocks(page, document[page["page_number"] - 1], request.images)),
                page["width"],
                page["height"],
            )
            for page in layout["pages"]
        ]


def _blocks(layout: Mapping[str, Any], page: pymupdf.Page, images: bool) -> Iterator[Block]:
    indents: list[float] = []
    for area in layout["boxes"]:
        name, box = area["boxclass"], (area["x0"], area["y0"], area["x1"], area["y1"])
        if name == "list-item":
            indents = [*(left for left in indents if 10 < box[0] - left < 100), box[0]]
        else:
            indents = []
        if name == "picture" and images:
            yield from pictures(page, [box])
        if name == "table":
            yield table_block(area["table"]["extract"] or (), box)
        elif lines := lines_of(area["textlines"] or ()):
            # Its own heading levels are ranks within the chunk, and so change with the chunk.
            level = {"title": 1, "section-header": 2}.get(name, max(len(indents) - 1, 0))
            yield text_block(_KINDS.get(name, "paragraph"), lines, level)
