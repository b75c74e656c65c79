"""docling's text items: their kinds, styles, markers and sizes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from pdfmill.converter.text.lines import plain_line, styled_line
from pdfmill.converter.text.raised import LOWER, RAISE, UNRAISE
from pdfmill.model import Block, BlockKind, Box
from pdfmill.model.runs import PLAIN, Run, Style, Text, concatenated, sliced

Item = dict[str, Any]

_KINDS: dict[str, BlockKind] = {
    "title": "heading",
    "section_header": "heading",
    "list_item": "list_item",
    "page_header": "header",
    "page_footer": "footer",
    "code": "code",
    "formula": "formula",
    "caption": "caption",
    "footnote": "footnote",
}
_TICKS = {"checkbox_selected": "[x] ", "checkbox_unselected": "[ ] "}
_SCRIPTS = {"super": RAISE, "sub": LOWER}
_NOTE_MARKER = re.compile(
    r"""(?: [(\[]?(\d{1,3})(?:[.)\]]?[ ]|\)|(?=[A-Z][a-z]))
          | ⁽?([⁰¹²³⁴⁵⁶⁷⁸⁹]+)⁾?
          | ([*†‡]+)
        )[ ]*(?=\S)""",
    re.VERBOSE,
)
_LINE_PITCH = 1.2
"""From one line of a heading to the next, in font sizes."""
_NARROWEST_LETTER = 0.3
"""The least mean width of a heading's letters, in font sizes."""


def empty_block(item: Item, depth: int, position: int) -> Block:
    """The block that an item becomes, as yet with no text."""
    kind = _KINDS.get(item["label"], "paragraph")
    if kind == "heading":
        return Block(kind, level=min(item.get("level", 0) + 1, 6))
    if kind == "list_item":
        return Block(kind, level=depth, marker=_list_marker(item, position))
    return Block("paragraph" if kind == "formula" and not item["text"] else kind)


def text_of(item: Item) -> str:
    """A formula that was not decoded keeps its letters, which docling's own Markdown drops."""
    text: str = item["text"] or (item.get("orig", "") if item["label"] == "formula" else "")
    return _TICKS.get(item["label"], "") + text


def run_of(text: str, item: Item) -> Run:
    formatting = item.get("formatting") or {}
    style = Style(
        bold=bool(formatting.get("bold")),
        italic=bool(formatting.get("italic")),
        code=item["label"] == "code",
        struck=bool(formatting.get("strikethrough")),
        link=str(item.get("hyperlink") or ""),
    )
    return text.translate(_SCRIPTS.get(formatting.get("script", ""), {})), style


def line_of(parts: Sequence[tuple[str, Item]]) -> Text:
    """Join the parts of a line. Older versions of docling trim the spaces between them."""
    runs = [run_of(text, item) for text, item in parts]
    scripts = ((item.get("formatting") or {}).get("script") for _, item in parts)
    if all(text == text.strip() for text, _ in parts) and _SCRIPTS.keys().isdisjoint(scripts):
        runs = [spaced for run in runs for spaced in (run, (" ", PLAIN))]
    return styled_line(runs)


def with_marker(note: Block) -> Block:
    """docling leaves a footnote's mark at the start of its text."""
    if not (found := _NOTE_MARKER.match(note.text)):
        return note
    marker = (found[1] or found[2] or found[3]).translate(UNRAISE)
    return replace(note, marker=marker).with_text(sliced(note, found.end()))


def font_size(text: str, box: Box) -> float | None:
    """From the height of the box, and the fewest lines in which the text could fit.

    A chapter's number that stands alone has none: it is often larger than the book's title.
    """
    width, height = box[2] - box[0], box[3] - box[1]
    if width <= 0 or height <= 0 or not any(map(str.isalpha, text)):
        return None
    letters = sum(1 + (unicodedata.east_asian_width(c) == "W") for c in " ".join(text.split()))
    sizes = ((lines, height / (1 + _LINE_PITCH * (lines - 1))) for lines in count(1))
    return next(size for n, size in sizes if letters * size * _NARROWEST_LETTER <= n * width)


def flat(block: Block) -> Text:
    """Return any block as one line, for where only that will fit."""
    if block.kind in ("code", "formula"):
        return Text(plain_line(block.text))
    return concatenated([Text(plain_line(block.marker)), *block.texts])


def _list_marker(item: Item, position: int) -> str:
    marker: str = item.get("marker") or ""
    if any(map(str.isalnum, marker)):
        return marker
    return f"{position}." if item.get("enumerated") else ""
