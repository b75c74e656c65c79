"""A DoclingDocument, in its JSON form, as typed pages.

Each item goes to the page that its provenance names. Unlike docling's own Markdown, this keeps
the text inside pictures and of formulas that were not decoded: either can be all that a page says.
"""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from pdfmill.markdown.inline import escape
from pdfmill.model import Block, BlockKind, Box, Page

Item = dict[str, Any]
Placed = tuple[int, Block]

_KINDS: dict[str, BlockKind] = {
    "title": "heading",
    "section_header": "heading",
    "list_item": "list_item",
    "page_header": "header",
    "page_footer": "footer",
    "code": "code",
    "formula": "formula",
}
_TICKS = {"checkbox_selected": "☒ ", "checkbox_unselected": "☐ "}
_LINES = ("inline", "field_item")
"""Groups whose parts make one line."""
_PNG = "data:image/png;base64,"
_LABEL_WORDS = 3
"""Text in a picture that is this short is a label or a tick mark, and no paragraph of its own."""


def pages_of(document: dict[str, Any]) -> dict[int, Page]:
    """Every page that docling converted, blank ones too, by the number that it gave them."""
    sizes = {int(number): page["size"] for number, page in document["pages"].items()}
    blocks: dict[int, list[Block]] = {number: [] for number in sorted(sizes)}
    if sizes:
        reader = _Reader(document, min(sizes))
        for root in ("furniture", "body"):
            for number, block in reader.children(document.get(root) or {}, 0):
                blocks[number].append(block)
    return {
        number: Page(number, tuple(found), sizes[number]["width"], sizes[number]["height"])
        for number, found in blocks.items()
    }


class _Reader:
    """Walks the document's tree, which is in reading order, and gives each item once."""

    def __init__(self, document: Item, first_page: int) -> None:
        self._document = document
        self._seen: set[str] = set()
        self._page = first_page
        """The page of the latest item that named one, for those that do not."""

    def children(self, parent: Item, depth: int, field: str = "children") -> Iterator[Placed]:
        for position, reference in enumerate(parent.get(field) or (), 1):
            yield from self._visit(reference, depth, position)

    def _visit(self, reference: Item, depth: int, position: int = 1) -> Iterator[Placed]:
        path = reference.get("$ref") or reference["cref"]
        if path in self._seen:
            return
        self._seen.add(path)
        _, collection, index = path.split("/")
        item = self._document[collection][int(index)]
        if item.get("prov"):
            self._page = item["prov"][0]["page_no"]
        if collection == "texts":
            yield from self._text(item, depth, position)
        elif collection in ("tables", "pictures"):
            yield from self.children(item, depth, "captions")
            yield from self._table(item) if collection == "tables" else self._picture(item)
            yield from self.children(item, depth, "footnotes")
        elif item.get("label") in _LINES:
            yield from _joined(list(self.children(item, depth)))
        else:
            for cell in (item.get("graph") or {}).get("cells", ()):
                yield self._page, Block("paragraph", _inline(cell["text"]))
        yield from self.children(item, depth)

    def _text(self, item: Item, depth: int, position: int) -> Iterator[Placed]:
        label, text = item["label"], item["text"]
        block = Block(_KINDS.get(label, "paragraph"))
        if block.kind == "formula" and not text:
            block, text = Block("paragraph"), item.get("orig", "")
        elif block.kind == "heading":
            block = replace(block, level=min(item.get("level", 0) + 1, 6))
        elif block.kind == "list_item":
            block = replace(block, level=depth, marker=_marker(item, position))
        parts = [
            (number, replace(block, text=markdown, box=box))
            for number, box, part in self._by_page(item, _TICKS.get(label, "") + text)
            if (markdown := _styled(part, item, block.kind))
        ]
        inside = list(self.children(item, depth + (block.kind == "list_item")))
        if not parts and inside and inside[0][1].kind == "paragraph":
            number, line = inside.pop(0)  # An item with mixed styles keeps its text in a child.
            parts = [(number, replace(block, text=line.text, box=line.box))]
        yield from parts + inside

    def _by_page(self, item: Item, text: str) -> Iterator[tuple[int, Box | None, str]]:
        """Docling joins a paragraph that runs over a page's end. Part it there again."""
        runs = [list(run) for _, run in groupby(item.get("prov", ()), lambda at: at["page_no"])]
        if not runs:
            yield self._page, None, text
            return
        # The spans are off by a hyphen where docling has mended a word, so cut at a space.
        cuts = [(text + " ").find(" ", min(run[0]["charspan"][0], len(text)) - 1) for run in runs]
        ends = pairwise([0, *(max(cut, 0) for cut in cuts[1:]), len(text)])
        for run, (start, end) in zip(runs, ends, strict=True):
            self._page = run[0]["page_no"]
            yield self._page, self._box(run), text[start:end]

    def _table(self, item: Item) -> Iterator[Placed]:
        number = item["prov"][0]["page_no"] if item.get("prov") else self._page
        if rows := self._rows(item["data"]):
            yield number, Block("table", rows=rows, box=self._box(item.get("prov", [])[:1]))

    def _rows(self, table: Item) -> tuple[tuple[str, ...], ...]:
        """A spanning cell repeats in each place that it covers, and stacked headers become one."""
        grid = [[""] * table["num_cols"] for _ in range(table["num_rows"])]
        for cell in table["table_cells"]:
            inside = self._visit(cell["ref"], 0) if cell.get("ref") else ()
            text = " ".join(filter(None, (_flat(block) for _, block in inside)))
            text = text or _inline(cell["text"])
            for row in grid[cell["start_row_offset_idx"] : cell["end_row_offset_idx"]]:
                columns = slice(cell["start_col_offset_idx"], cell["end_col_offset_idx"])
                row[columns] = [text] * len(row[columns])
        if not any(map(any, grid)):
            return ()
        depth = _header_rows(table["table_cells"])
        stacks = zip(*grid[:depth], strict=True)
        header = tuple(" - ".join(text for text, _ in groupby(filter(None, s))) for s in stacks)
        return (header, *map(tuple, grid[depth:]))

    def _picture(self, item: Item) -> Iterator[Placed]:
        number = item["prov"][0]["page_no"] if item.get("prov") else self._page
        uri = str((item.get("image") or {}).get("uri", ""))
        png = base64.b64decode(uri.removeprefix(_PNG)) if uri.startswith(_PNG) else None
        yield number, Block("image", box=self._box(item.get("prov", [])[:1]), png=png)
        meta = item.get("meta") or {}
        if description := _inline((meta.get("description") or {}).get("text", "")):
            yield number, Block("paragraph", description)
        if (chart := meta.get("tabular_chart")) and (rows := self._rows(chart["chart_data"])):
            yield number, Block("table", rows=rows)
        inside = list(self.children(item, 0))
        for labels, run in groupby(inside, lambda at: len(at[1].text.split()) <= _LABEL_WORDS):
            parts = list(run)
            yield from _joined(parts) if labels else parts

    def _box(self, places: list[Item]) -> Box | None:
        if not places:
            return None
        height = self._document["pages"][str(places[0]["page_no"])]["size"]["height"]
        across, down = [], []
        for box in (place["bbox"] for place in places):
            upward = box.get("coord_origin") == "BOTTOMLEFT"
            across += [box["l"], box["r"]]
            down += [height - box[edge] if upward else box[edge] for edge in "tb"]
        return min(across), min(down), max(across), max(down)


def _header_rows(cells: list[Item]) -> int:
    """The first row, and those after it that hold nothing but column headers and a row label."""
    depth = 1
    while True:
        row = [cell for cell in cells if cell["start_row_offset_idx"] == depth and cell["text"]]
        flags = [cell.get("column_header") for cell in row if cell["start_col_offset_idx"]]
        if not flags or not all(flags):
            return depth
        depth += 1


def _marker(item: Item, position: int) -> str:
    marker: str = item.get("marker") or ""
    if any(map(str.isalnum, marker)):
        return marker
    return f"{position}." if item.get("enumerated") else ""


def _joined(parts: list[Placed]) -> Iterator[Placed]:
    for number, run in groupby(parts, lambda at: at[0]):
        blocks = [block for _, block in run]
        if text := " ".join(filter(None, map(_flat, blocks))):
            yield number, Block("paragraph", text, box=blocks[0].box)


def _flat(block: Block) -> str:
    """Any block as inline Markdown, for where only a line will fit."""
    if block.kind in ("code", "formula"):
        return _inline(block.text)
    cells = (cell for row in block.rows for cell in row)
    return " ".join(filter(None, (_inline(block.marker), block.text, *cells)))


def _styled(text: str, item: Item, kind: BlockKind) -> str:
    if kind in ("code", "formula"):
        return text.strip("\n")
    if not (text := _inline(text)):
        return ""
    for style, mark in (("bold", "**"), ("italic", "*"), ("strikethrough", "~~")):
        if kind != "heading" and (item.get("formatting") or {}).get(style):
            text = f"{mark}{text}{mark}"
    link = str(item.get("hyperlink") or "")
    if re.match(r"https?://|mailto:", link):
        target = re.sub(r"[ ()<>\\|\x00-\x1f]", lambda found: f"%{ord(found[0]):02X}", link)
        return f"[{text}]({target})"
    return text


def _inline(text: str) -> str:
    return escape(" ".join(text.split()))
