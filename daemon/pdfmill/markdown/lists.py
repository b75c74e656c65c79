"""How deep each item of a list lies, by its indent and its number, over columns and pages."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pdfmill.model import Block

_INDENT = 0.7
"""Ems. A lesser difference is no indent."""
_DEEPEST_STEP = 6
"""Ems from an item's marker to what lies within it, at most."""
_USUAL_SIZE = 10
"""Points, where an engine gives no sizes."""


@dataclass(slots=True)
class _Item:
    left: float
    text_left: float | None
    marker: str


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
            item.text_left = item.text_left and item.text_left + points

    def resume(self, block: Block) -> None:
        """Take in a block whose depth is already known."""
        if block.kind == "list_item" and block.box:
            self._open[block.level :] = [_Item(block.box[0], None, block.marker)]
        else:
            del self._open[block.within :]

    def placed(self, block: Block, text_left: float | None = None) -> Block:
        """The block with its `level` if it is an item, and otherwise with its `within`."""
        if not block.box or block.kind == "heading":
            self._open.clear()
            return block
        left, em = block.box[0], block.font_size or _USUAL_SIZE
        if block.kind != "list_item":
            while self._open and not _INDENT < (left - self._open[-1].left) / em < _DEEPEST_STEP:
                self._open.pop()
            return replace(block, within=len(self._open)) if self._open else block
        item = _Item(left, text_left, block.marker)
        while self._open and not _lies_under(item, self._open[-1], em):
            self._open.pop()
        depth = len(self._open)
        self._open.append(item)
        return block if depth == block.level else replace(block, level=depth)


def _lies_under(item: _Item, other: _Item, em: float) -> bool:
    if other.marker and item.marker.rstrip(".").startswith(f"{other.marker.rstrip('.')}."):
        return True  # As 2.1 does under 2, however it is set.
    if item.text_left and other.text_left and abs(item.text_left - other.text_left) < _INDENT * em:
        return False
    return item.left - other.left > _INDENT * em


def margin_of(block: Block, blocks: Iterable[Block]) -> float:
    """Where the column that it stands in begins."""
    if not block.box:
        return 0
    left = block.box[0]
    reach = 2 * _DEEPEST_STEP * (block.font_size or _USUAL_SIZE)
    lefts = [b.box[0] for b in blocks if b.box and not b.rows]  # A table may stand out a little.
    return min([left, *(other for other in lefts if other > left - reach)])
