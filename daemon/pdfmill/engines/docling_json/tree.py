"""Walking a DoclingDocument's tree, which is in reading order."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from pdfmill.converter.text.lines import plain_line
from pdfmill.engines.docling_json import pictures, text
from pdfmill.engines.docling_json.tables import table_of
from pdfmill.engines.docling_json.text import Item
from pdfmill.model import Block, Box
from pdfmill.model.runs import Text, concatenated

Placed = tuple[int, Block]
"""A block, with the number of its page."""


class _Part(NamedTuple):
    """What one page holds of a text item."""

    page: int
    places: list[Item]
    text: str
    item: Item


class Tree:
    """Gives each item once, however many references lead to it."""

    def __init__(self, document: Item, first_page: int) -> None:
        self._document = document
        self._seen: set[str] = set()
        self._page = first_page
        """The page of the latest item that named one, for those that do not."""
        texts = document.get("texts", ())
        self._knows_levels = any(i["label"] == "title" or i.get("level", 1) > 1 for i in texts)
        self._pages_with_text = {
            place["page_no"] for item in self._body_items() for place in item.get("prov", ())
        }

    def children(self, parent: Item, depth: int, field: str = "children") -> Iterator[Placed]:
        for position, reference in enumerate(parent.get(field) or (), 1):
            yield from self._visit(reference, depth, position)

    def _body_items(self) -> Iterator[Item]:
        """Tables and running text, outside any picture."""
        yield from self._document.get("tables", ())
        inside = {
            _path(reference)
            for picture in self._document.get("pictures", ())
            for reference in picture.get("children", ())
        }
        for index, item in enumerate(self._document.get("texts", ())):
            is_margin = item["label"] in ("page_header", "page_footer")
            if not is_margin and f"#/texts/{index}" not in inside:
                yield item

    def _take(self, reference: Item) -> tuple[str, Item] | None:
        """The item and its collection, unless it has been given already."""
        if (path := _path(reference)) in self._seen:
            return None
        self._seen.add(path)
        _, collection, index = path.split("/")
        item = self._document[collection][int(index)]
        if item.get("prov"):
            self._page = item["prov"][0]["page_no"]
        return collection, item

    def _visit(self, reference: Item, depth: int, position: int = 1) -> Iterator[Placed]:
        if not (taken := self._take(reference)):
            return
        collection, item = taken
        if collection == "texts":
            yield from self._text(item, depth, position)
        elif collection in ("tables", "pictures"):
            yield from self._figure(item, collection)
        elif item.get("label") in ("inline", "field_item"):
            yield from self._line(item)
        else:
            for cell in (item.get("graph") or {}).get("cells", ()):
                yield self._page, Block("paragraph", plain_line(cell["text"]))
        yield from self.children(item, depth)

    def _text(self, item: Item, depth: int, position: int) -> Iterator[Placed]:
        yield from self.children(item, depth, "captions")  # Code may have one.
        empty = text.empty_block(item, depth, position)
        own = [(part.page, self._filled(empty, part)) for part in self._parts(item)]
        own = [(page, block) for page, block in own if block.text]
        inside = list(self.children(item, depth + (empty.kind == "list_item")))
        # An item with mixed styles keeps its text in a child, which gives a line for each page.
        while inside and inside[0][1].kind == "paragraph" and not item["text"]:
            if own and own[-1][0] == inside[0][0]:
                break
            page, line = inside.pop(0)
            own.append((page, replace(empty, box=line.box).with_text(line)))
        for at, (page, block) in enumerate(own):
            if block.kind == "footnote" and not at:
                block = text.with_marker(block)
            elif block.kind == "list_item" and at:  # It goes on, with no second marker.
                block = replace(block, kind="paragraph", level=0, marker="", within=depth + 1)
            yield page, block
        yield from inside

    def _filled(self, block: Block, part: _Part) -> Block:
        box = self._box(part.places)
        if block.kind in ("code", "formula"):
            return replace(block, text=part.text.strip("\n"), box=box)
        block = replace(block, box=box).with_text(text.line_of([(part.text, part.item)]))
        # The layout model calls every heading level 1, so their sizes have to rank them. A VLM's
        # boxes, which are counted from the top, are too rough for that.
        measured = box and part.places[0]["bbox"].get("coord_origin") == "BOTTOMLEFT"
        if block.kind == "heading" and box and measured and not self._knows_levels:
            return replace(block, font_size=text.font_size(part.text, box))
        return block

    def _parts(self, item: Item) -> Iterator[_Part]:
        """docling joins a paragraph that runs over a page's end. Part it there again."""
        whole = text.text_of(item)
        runs = [list(run) for _, run in groupby(item.get("prov", ()), lambda at: at["page_no"])]
        if not runs:
            yield _Part(self._page, [], whole, item)
            return
        # The spans are off by a hyphen where docling has rejoined a word, so cut at a space.
        starts = (min(run[0]["charspan"][0], len(whole)) for run in runs[1:])
        cuts = (max((whole + " ").find(" ", start - 1), 0) for start in starts)
        for run, (start, end) in zip(runs, pairwise([0, *cuts, len(whole)]), strict=True):
            self._page = run[0]["page_no"]
            yield _Part(self._page, run, whole[start:end], item)

    def _line(self, group: Item) -> Iterator[Placed]:
        """A group whose items make one line together."""
        for page, run in groupby(self._parts_under(group), lambda part: part.page):
            parts = list(run)
            box = self._box([place for part in parts for place in part.places])
            if (line := text.line_of([(part.text, part.item) for part in parts])).text:
                yield page, Block("paragraph", *line, box=box)

    def _parts_under(self, parent: Item) -> Iterator[_Part]:
        for reference in parent.get("children") or ():
            is_text = _path(reference).startswith(("#/texts/", "#/groups/"))
            if is_text and (taken := self._take(reference)):
                if taken[1].get("text") or taken[1].get("orig"):
                    yield from self._parts(taken[1])
                yield from self._parts_under(taken[1])

    def _figure(self, item: Item, collection: str) -> Iterator[Placed]:
        """A table or a picture, between its caption and its notes."""
        page, box = self._page, self._box(item.get("prov", [])[:1])
        captions = list(self.children(item, 0, "captions"))
        notes = list(self.children(item, 0, "footnotes"))
        yield from captions
        if collection == "pictures":
            blocks = self._picture(item, page, box, captioned=bool(captions))
            yield from ((page, block) for block in blocks)
        elif table := table_of(item["data"], self._cell):
            yield page, replace(table, box=box)
        for number, note in notes:  # One with no mark, such as a source, stays where it is.
            yield number, note if note.marker else replace(note, kind="caption")

    def _picture(
        self, item: Item, page: int, box: Box | None, *, captioned: bool
    ) -> Iterator[Block]:
        yield Block("image", box=box, png=pictures.png_of(item))
        if description := pictures.description_of(item, box):
            yield description
        chart = (item.get("meta") or {}).get("tabular_chart")
        if chart and (table := table_of(chart["chart_data"], self._cell)):
            yield table
        inside = [block for _, block in self.children(item, 0)]
        alone = not captioned and page not in self._pages_with_text
        yield from pictures.text_worth_keeping(inside, box, captioned=captioned, alone=alone)

    def _cell(self, cell: Item) -> Text:
        inside = self._visit(cell["ref"], 0) if cell.get("ref") else ()
        rich = concatenated(text.flat(block) for _, block in inside)
        return rich if rich.text else Text(plain_line(cell["text"]))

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


def _path(reference: Item) -> str:
    return str(reference.get("$ref") or reference["cref"])
