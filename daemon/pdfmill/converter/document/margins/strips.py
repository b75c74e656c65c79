"""A page's text near its top and bottom edges, as strips that run across the page."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pdfmill.converter.output.inline import plain
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, Box, Page

Edge = Literal["header", "footer"]
MARGIN_KINDS = ("header", "footer")
_TEXT = ("paragraph", "heading", "list_item", *MARGIN_KINDS)

MARGIN = 0.085
"""The share of the page's height, from its edge, in which body text is seldom set."""
REACH = 0.2
"""The same for the share beyond which nothing is margin text."""
APART = 0.4
"""Lines of white space between margin text and the body. Twice that if the two are set alike."""
BODY_SHARE = 4
"""How many times as long as a line of margin text the rest of its page is, at least."""
LARGER, _SMALLER = 0.15, 0.05
"""The shares by which a size must differ from the body's to count as such."""
MOST_STRIPS = 6
"""From each edge."""
_TITLE = 18
"""Points. A heading that is larger is a title, even on a slide whose body is as large."""
_SIDE = 0.08
"""The share of the page's width in which a turned line is margin text."""
_SLIM = 5
"""How many times as tall as wide such a line is, at least."""
_OVERLAP = 2
"""Points by which the boxes of two lines may overlap."""
_WIDE_LETTER = 0.75
"""Ems. A line that has more than this for each letter has wide gaps."""
_LONGEST_LINE, _LONGEST = 200, 1200
"""Characters in a line, and in a strip such as a page's legal notice."""
_USUAL_SIZE = 10
"""Points, where an engine gives no sizes."""

_NUMBERED_LABEL = re.compile(r"(?:[^\d ]+ ){1,2}#?\d+")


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
    body_size: float
    """That of most of the document's text, or 0."""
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
    def of(cls, page: Page, kind: Edge, places: list[int], body_size: float) -> Self:
        blocks = [page.blocks[at] for at in places]
        text = plain_line(" ".join(map(plain, blocks)))
        size = max(block.font_size or 0 for block in blocks)
        first, last = blocks[0].box, blocks[-1].box
        width = last[2] - first[0] if first and last else 0
        return cls(
            page.number,
            kind,
            places,
            text,
            size,
            body_size,
            any(block.kind == "heading" for block in blocks),
            all(block.kind in MARGIN_KINDS for block in blocks),
            width > max(page.width / 2, len(text) * size * _WIDE_LETTER),
        )

    @property
    def line(self) -> float:
        return self.size or _USUAL_SIZE

    @property
    def is_larger(self) -> bool:
        if not (self.size and self.body_size):
            return self.heading
        return self.size > (1 + LARGER) * self.body_size or (self.heading and self.size > _TITLE)

    @property
    def is_smaller(self) -> bool:
        return 0 < self.size < (1 - _SMALLER) * self.body_size

    @property
    def is_one_line(self) -> bool:
        return len(self.text) <= _LONGEST_LINE

    @property
    def is_numbered_label(self) -> bool:
        """Such as "Question 3", which may well be on page 3."""
        return len(self.blocks) == 1 and bool(_NUMBERED_LABEL.fullmatch(self.text))


def strips_of(page: Page, body_size: float) -> tuple[list[Strip], list[Strip]]:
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
        top = _from_edge(page, "header", boxes, body_size)
        bottom = _from_edge(page, "footer", boxes, body_size)
    elif len(places) > 2:  # With no boxes, reading order must do.
        top = _whole(page, "header", places[:1], body_size)
        bottom = _whole(page, "footer", places[-1:], body_size)
    else:
        return [], []
    total = sum(map(_length, page.blocks))
    for strip in top + bottom:
        strip.rest = total - sum(_length(page.blocks[at]) for at in strip.blocks)
    return top, bottom


def in_side_margin(block: Block, page: Page) -> bool:
    """Whether it is a line that runs up the side of the page, as a repository's stamp does."""
    if not block.box:
        return False
    left, top, right, bottom = block.box
    if bottom - top <= _SLIM * (right - left) or block.kind not in _TEXT or len(page.blocks) < 2:
        return False
    return right < _SIDE * page.width or left > (1 - _SIDE) * page.width > 0


def _from_edge(page: Page, kind: Edge, boxes: dict[int, Box], body_size: float) -> list[Strip]:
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
        if (beyond and not strips) or not (found := _whole(page, kind, places, body_size)):
            break
        found[0].depth = reach / page.height
        found[0].gap = spans[end][0] - reach if end < len(spans) else math.inf
        strips += found
        if beyond:
            break
        start = end
    return strips


def _whole(page: Page, kind: Edge, places: Sequence[int], body_size: float) -> list[Strip]:
    """These blocks as a strip, unless they could be nothing but body."""
    blocks = [page.blocks[at] for at in places]
    if all(b.kind in _TEXT for b in blocks) and sum(map(_length, blocks)) < _LONGEST:
        return [Strip.of(page, kind, list(places), body_size)]
    return []


def _length(block: Block) -> int:
    return sum([len(text.text) for text in block.texts]) if block.rows else len(block.text)
