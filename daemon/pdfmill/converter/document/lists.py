"""How deep each item of a list lies, by its indent and its number, over columns and pages."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace

from pdfmill.model import Block

_INDENT = 0.7
"""Ems. A lesser difference is no indent."""
_DEEPEST_STEP = 6
"""Ems from an item's marker to what lies within it, at most."""
_DEEPEST = 12
"""Ems from a column's margin to its deepest item. Further off is another column."""
_DIGIT = 0.5
"""Ems: about how wide a digit or a letter is. An `i` is half as wide."""


@dataclass(slots=True)
class _Item:
    left: float
    marker: str
    em: float


class Outline:
    """The items that are open as blocks are read in turn, the outermost first."""

    def __init__(self) -> None:
        self._open: list[_Item] = []

    def __bool__(self) -> bool:
        return bool(self._open)

    def shift(self, points: float) -> None:
        """The list goes on in a column that begins so much further to the right."""
        for item in self._open:
            item.left += points

    def resume(self, block: Block) -> None:
        """Take in a block whose depth is already known."""
        if block.kind == "list_item" and block.box and block.font_size:
            self._open[block.level :] = [_Item(block.box[0], block.marker, block.font_size)]
        else:
            del self._open[block.within :]

    def placed(self, block: Block) -> Block:
        """The block with its `level` if it is an item, and otherwise with its `within`."""
        em = block.font_size or (self._open[-1].em if self._open else None)
        if not (block.box and em) or block.kind == "heading":
            self._open.clear()
            return block
        left = block.box[0]
        if block.kind != "list_item":
            while self._open and not _INDENT < (left - self._open[-1].left) / em < _DEEPEST_STEP:
                self._open.pop()
            return replace(block, within=len(self._open)) if self._open else block
        item = _Item(left, block.marker, em)
        while self._open and not _lies_under(item, self._open[-1]):
            self._open.pop()
        depth = len(self._open)
        self._open.append(item)
        return block if depth == block.level else replace(block, level=depth)


def _lies_under(item: _Item, other: _Item) -> bool:
    if other.marker and item.marker.rstrip(".").startswith(f"{other.marker.rstrip('.')}."):
        return True  # As 2.1 does under 2, however it is set.
    indent = (item.left - other.left) / item.em
    if item.marker and other.marker and item.marker[0].isdigit() == other.marker[0].isdigit():
        # Numbers may be set flush right, so that `ix.` begins further in than `viii.` does.
        indent -= max(0, _width(other.marker) - _width(item.marker))
    return indent > _INDENT


def _width(marker: str) -> float:
    return _DIGIT * (len(marker) - marker.lower().count("i") / 2)


class Margins:
    """Where the columns of these blocks begin."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        # A table has no font size, and may stand out a little.
        self._lefts = sorted(block.box[0] for block in blocks if block.box and block.font_size)

    def of(self, block: Block, beside: Block | None = None) -> float:
        """`beside` is a block of the column to its left."""
        if not block.box:
            return 0
        left = block.box[0]
        reach = left - _DEEPEST * (block.font_size or 0)
        at = bisect_left(self._lefts, max(reach, beside.box[2]) if beside and beside.box else reach)
        return min([left, *self._lefts[at : at + 1]])
