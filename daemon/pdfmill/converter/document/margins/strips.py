"""The strips of text that stand nearest to a page's top and bottom edge."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pdfmill.converter.output.inline import plain
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, Page

MARGIN, REACH = 0.085, 0.2
"""Shares of the page's height from its edge: where body text is seldom set, and where it begins at
the latest."""
MOST_STRIPS = 6
"""From each edge."""
_LONGEST_STRIP = 1200
"""Characters, as in a page's legal notice."""
MARGIN_KINDS = ("header", "footer")
_TEXT_KINDS = ("paragraph", "heading", "list_item", *MARGIN_KINDS)

Edge = Literal["header", "footer"]


@dataclass(slots=True, eq=False)
class Strip:
    """Blocks that stand side by side. Engines differ in how they cut a line, but not a strip."""

    page: Page
    edge: Edge
    places: list[int]
    """Among the page's blocks, from left to right."""
    text: str
    size: float
    """The largest font size, or 0 if the engine gives none."""
    depth: float = REACH * 3 / 4
    """How far it reaches into the page, as a share of the height."""
    gap: float = math.inf
    """The lines of white space between it and the next strip inwards."""
    rest: int = 0
    """The characters on the rest of the page."""

    @property
    def blocks(self) -> list[Block]:
        return [self.page.blocks[at] for at in self.places]

    @property
    def is_declared(self) -> bool:
        """Whether the engine itself took all of it for margin text."""
        return all(block.kind in MARGIN_KINDS for block in self.blocks)


def edges_of(page: Page) -> list[list[Strip]]:
    """Return the strips at the top and those at the bottom, each from the edge inwards."""
    places = [
        at
        for at, block in enumerate(page.blocks)
        # A watermark has no box, and must not hide where the rest stands.
        if block.kind != "image" and (block.box or block.kind != "header") and not is_slim(block)
    ]
    if page.height > 0 and all(page.blocks[at].box for at in places):
        edges = [list(_from_edge(page, edge, places)) for edge in ("header", "footer")]
    elif len(places) > 2:  # With no boxes, reading order must do.
        ends = strip_of(page, "header", places[:1]), strip_of(page, "footer", places[-1:])
        edges = [[strip] if _is_text(strip.blocks) else [] for strip in ends]
    else:
        return []
    total = sum([len(block.all_text) for block in page.blocks])
    for strip in edges[0] + edges[1]:
        strip.rest = total - sum([len(block.text) for block in strip.blocks])
    return edges


def _from_edge(page: Page, edge: Edge, places: Sequence[int]) -> Iterator[Strip]:
    spans = sorted(
        (box[1], box[3], box[0], at)
        if edge == "header"
        else (page.height - box[3], page.height - box[1], box[0], at)
        for at in places
        if (box := page.blocks[at].box)
    )
    start = 0
    for count in range(MOST_STRIPS):
        if start == len(spans):
            return
        end, reach = start + 1, spans[start][1]
        while end < len(spans) and spans[end][0] < reach - 2:  # Lines may overlap a little.
            end, reach = end + 1, max(reach, spans[end][1])
        own = [at for *_, at in sorted(spans[start:end], key=lambda span: span[2])]
        # One strip beyond the margin shows whether the body goes on in the same way.
        is_beyond = reach > REACH * page.height
        if (is_beyond and not count) or not _is_text([page.blocks[at] for at in own]):
            return
        strip = strip_of(page, edge, own)
        strip.depth = reach / page.height
        strip.gap = (spans[end][0] - reach) / (strip.size or 10) if end < len(spans) else math.inf
        yield strip
        if is_beyond:
            return
        start = end


def strip_of(page: Page, edge: Edge, places: list[int]) -> Strip:
    blocks = [page.blocks[at] for at in places]
    text = plain_line(" ".join(map(plain, blocks)))
    return Strip(page, edge, places, text, max(block.font_size or 0 for block in blocks))


def _is_text(blocks: Sequence[Block]) -> bool:
    is_short = sum([len(block.text) for block in blocks]) < _LONGEST_STRIP
    return is_short and all(block.kind in _TEXT_KINDS for block in blocks)


def is_slim(block: Block) -> bool:
    return bool(block.box and block.box[3] - block.box[1] > 5 * (block.box[2] - block.box[0]))
