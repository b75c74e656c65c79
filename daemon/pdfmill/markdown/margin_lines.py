"""A page's text near its top and bottom edges, as strips that run across the page."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal, Self

from pdfmill.markdown.inline import words_of
from pdfmill.model import Block, Box, Page

Edge = Literal["header", "footer"]
_TEXT = ("paragraph", "heading", "list_item", "header", "footer")
REACH = 0.2
"""The share of the page's height, from its edge, beyond which nothing is margin text."""
MOST_STRIPS = 6
"""From each edge."""
_SIDE = 0.08
"""The share of the page's width in which a turned line is margin text."""
_SLIM = 5
"""How many times as tall as wide such a line is, at least."""
_OVERLAP = 2
"""Points by which the boxes of two lines may overlap."""
_WIDE_LETTER = 0.75
"""Ems. A line that has more than this for each letter has wide gaps."""
_LONGEST = 1200
"""Characters in a strip, such as a page's legal notice."""
_USUAL_SIZE = 10
"""Points, where an engine gives no sizes."""


@dataclass(slots=True, eq=False)
class Strip:
    """Blocks that stand side by side. Engines differ in how they cut a line, but not a strip."""

    page: int
    kind: Edge
    blocks: list[int]
    """Their places in the page's blocks, from left to right."""
    text: str
    size: float
    """The largest font size, or 0 if the engine gives none."""
    heading: bool
    declared: bool
    """Whether the engine itself took all of it for margin text."""
    spread: bool
    """Whether its few words are spread over most of the page's width."""
    rest: int = 0
    """The characters on the rest of the page."""
    depth: float = REACH * 3 / 4
    """How far it reaches into the page, as a share of the height."""
    gap: float = math.inf
    """The points between it and the next strip inwards."""

    @classmethod
    def of(cls, page: Page, kind: Edge, places: list[int]) -> Self:
        blocks = [page.blocks[at] for at in places]
        text = " ".join(words_of(block.text) for block in blocks).strip()
        size = max(block.font_size or 0 for block in blocks)
        first, last = blocks[0].box, blocks[-1].box
        width = last[2] - first[0] if first and last else 0
        return cls(
            page.number,
            kind,
            places,
            text,
            size,
            any(block.kind == "heading" for block in blocks),
            all(block.kind in ("header", "footer") for block in blocks),
            width > max(page.width / 2, len(text) * size * _WIDE_LETTER),
        )

    @property
    def line(self) -> float:
        return self.size or _USUAL_SIZE


def strips_of(page: Page) -> tuple[list[Strip], list[Strip]]:
    """Those at the top and those at the bottom, each from the edge inwards."""
    places = [
        at
        for at, block in enumerate(page.blocks)
        if block.kind != "image" and not in_side_margin(block, page)
    ]
    boxes = {at: box for at in places if (box := page.blocks[at].box)}
    # A stamp or a watermark has no box, and must not hide where the rest stands.
    unplaced = any(at not in boxes and page.blocks[at].kind != "header" for at in places)
    if page.height > 0 and boxes and not unplaced:
        edges = _from_edge(page, "header", boxes), _from_edge(page, "footer", boxes)
    elif len(places) > 2:  # With no boxes, reading order must do.
        edges = _whole(page, "header", places[:1]), _whole(page, "footer", places[-1:])
    else:
        return [], []
    total = sum(map(_length, page.blocks))
    for strip in (*edges[0], *edges[1]):
        strip.rest = total - sum(_length(page.blocks[at]) for at in strip.blocks)
    return edges


def in_side_margin(block: Block, page: Page) -> bool:
    """Whether it is a line that runs up the side of the page, as a repository's stamp does."""
    if not block.box:
        return False
    left, top, right, bottom = block.box
    if bottom - top <= _SLIM * (right - left) or block.kind not in _TEXT or len(page.blocks) < 2:
        return False
    return right < _SIDE * page.width or left > (1 - _SIDE) * page.width > 0


def _from_edge(page: Page, kind: Edge, boxes: dict[int, Box]) -> list[Strip]:
    spans = sorted(
        (top, bottom, at) if kind == "header" else (page.height - bottom, page.height - top, at)
        for at, (_, top, _, bottom) in boxes.items()
    )
    strips: list[Strip] = []
    start = 0
    while start < len(spans) and len(strips) < MOST_STRIPS:
        end, reach = start + 1, spans[start][1]
        while end < len(spans) and spans[end][0] < reach - _OVERLAP:
            end, reach = end + 1, max(reach, spans[end][1])
        places = sorted((at for *_, at in spans[start:end]), key=lambda at: boxes[at][0])
        # One strip beyond the margin shows whether the body goes on in the same way.
        beyond = reach > REACH * page.height
        if (beyond and not strips) or not (found := _whole(page, kind, places)):
            break
        found[0].depth = reach / page.height
        found[0].gap = spans[end][0] - reach if end < len(spans) else math.inf
        strips += found
        if beyond:
            break
        start = end
    return strips


def _whole(page: Page, kind: Edge, places: Sequence[int]) -> list[Strip]:
    """These blocks as a strip, unless they could be nothing but body."""
    blocks = [page.blocks[at] for at in places]
    if (
        all(b.kind in _TEXT and not b.unresolved for b in blocks)
        and sum(map(_length, blocks)) < _LONGEST
    ):
        return [Strip.of(page, kind, list(places))]
    return []


def _length(block: Block) -> int:
    return sum(map(len, chain(*block.rows)), len(block.text)) if block.rows else len(block.text)
