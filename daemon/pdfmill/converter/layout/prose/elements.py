"""What the file's tags say of paragraphs, headings and order, where the page bears it out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfmill.converter.page.spans import Row, Span, rows_of
from pdfmill.model import Block
from pdfmill.model.facts import Tag

PARAGRAPHS = ("P", "LBody", "LI")
_INLINE = frozenset(
    "Span NonStruct Link Code Em Strong Sub Quote Reference Annot Lbl Ruby RB RT".split()  # noqa: SIM905
)
_HEADING = re.compile(r"H([1-6]?)|Title")


def element_of(span: Span) -> Tag | None:
    """The paragraph, heading, item or cell that the text is tagged as a part of."""
    tag = span.look.tag if span.look else None
    while tag and tag.name in _INLINE and tag.parent:
        if tag.parent.name == "Document":
            break
        tag = tag.parent
    return tag


def cell_of(span: Span) -> Tag | None:
    return above(span.look.tag if span.look else None, "TD", "TH")


def above(tag: Tag | None, *names: str) -> Tag | None:
    """Return the nearest element with one of the names, among the tag and those it lies in."""
    while tag and tag.name not in names:
        tag = tag.parent
    return tag


def lineage(tag: Tag | None) -> Iterator[str]:
    """Its name, and those of the elements that it lies in."""
    while tag:
        yield tag.name
        tag = tag.parent


def heading_level(element: Tag | None) -> int | None:
    """None if it is no heading, and 0 if it is one of no stated level."""
    found = _HEADING.fullmatch(element.name) if element else None
    return int(found[1] or 0) if found else None


def tagged_parts(pieces: Sequence[list[Span]]) -> Iterator[list[Row]]:
    """The rows of each piece of the page, with the pieces parted as the tags say."""
    for piece in pieces:
        rows = rows_of(piece)
        yield from map(rows_of, parts) if (parts := _side_by_side(rows)) else [rows]


def _side_by_side(rows: Sequence[Row]) -> list[list[Span]]:
    """The spans of each element, if paragraphs stand beside each other in these rows."""
    beside = {
        element
        for row in rows
        if len(row) > 1 and len(own := set(map(element_of, row))) > 1 and None not in own
        for element in own
    }
    if not beside:
        return []
    parts: dict[Tag | Span, list[Span]] = defaultdict(list)
    for span in (span for row in rows for span in row):
        parts[element_of(span) or span].append(span)
    # Single lines side by side are a label and its value, and are read as one.
    has_lines = (len(rows_of(parts[tag])) > 1 for tag in beside if tag and "TD" not in lineage(tag))
    return list(parts.values()) if any(has_lines) else []


def in_tagged_order(blocks: list[Block], elements: Sequence[Tag | None]) -> list[Block]:
    """The order of the tags, unless it ever goes back up a column.

    What has no tag stays after the block that it followed.
    """
    orders = [0]
    for element in elements:
        orders.append(element.order if element else orders[-1])
    del orders[0]
    if orders == sorted(orders):
        return blocks
    places = sorted(range(len(blocks)), key=orders.__getitem__)
    boxes = [box for at in places if (box := blocks[at].box)]
    for (_, top, right, _), (next_left, _, _, next_bottom) in pairwise(boxes):
        if next_bottom <= top and next_left < right:
            return blocks
    return [blocks[at] for at in places]
