"""Finding what stands at a place, without looking at everything on a crowded page."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Generic, Protocol, TypeVar

from pdfmill.model import Block, Box
from pdfmill.model.geometry import encloses

_MOST_PLACED = 200
"""Blocks put among those of one page. More are a map's, and would cost too much to place."""


class _Placed(Protocol):
    left: float
    right: float

    @property
    def middle(self) -> float: ...
    @property
    def centre(self) -> float: ...


Text = TypeVar("Text", bound=_Placed)


class Places(Generic[Text]):
    """Upright words or spans by the height of their middles, sorted when first asked for."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._texts = texts

    def meeting(self, box: Box) -> list[Text]:
        """Those whose middle line passes through the box."""
        left, top, right, bottom = box
        middles, texts = self._from_the_top
        level = texts[bisect_left(middles, top) : bisect_right(middles, bottom)]
        return level and [text for text in level if text.left < right and left < text.right]

    def within(self, box: Box) -> list[Text]:
        """Those whose centre lies in the box."""
        return [text for text in self.meeting(box) if box[0] < text.centre < box[2]]

    @cached_property
    def _from_the_top(self) -> tuple[list[float], list[Text]]:
        middles = [text.middle for text in self._texts]
        order = sorted(range(len(middles)), key=middles.__getitem__)
        return sorted(middles), list(map(self._texts.__getitem__, order))


class Boxes:
    """Boxes by their tops, so that a question looks only at those of about the right height."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._boxes = sorted(boxes, key=lambda box: box[1])
        self._tops = [box[1] for box in self._boxes]
        self._lowest = list(accumulate((box[3] for box in self._boxes), max))

    def level_with(self, top: float, bottom: float) -> list[Box]:
        """Return those that reach between the two heights, from the top."""
        near = self._boxes[bisect_left(self._lowest, top) : bisect_right(self._tops, bottom)]
        return [box for box in near if box[3] >= top]

    def enclose(self, box: Box) -> bool:
        """Tell whether all of the box lies in one of them."""
        return any(encloses(own, box) for own in self.level_with(box[1], box[1]))


def among(blocks: Sequence[Block], others: Sequence[Block]) -> list[Block]:
    """Each of the others goes before the first block that lies below its top, in its column."""
    if len(others) > _MOST_PLACED:
        return [*blocks, *others]
    ranked = [(_first_below(other.box, blocks), other) for other in others]
    ranked += enumerate(blocks)
    return [block for _, block in sorted(ranked, key=lambda pair: pair[0])]


def _first_below(box: Box | None, blocks: Sequence[Block]) -> int:
    for at, block in enumerate(blocks):
        if box and (own := block.box) and own[1] > box[1] and own[0] < box[2] and own[2] > box[0]:
            return at
    return len(blocks)
