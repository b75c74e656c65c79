"""Tables in DOC and RTF, which are only paragraphs with marks at the ends of cells and rows."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from pdfmill.converter.office.flow import extend
from pdfmill.converter.office.tables import Slot, table_blocks
from pdfmill.model import Block

_DEEPEST = 20
_SAME_EDGE = 60  # Twentieths of a point.


class _Row(NamedTuple):
    cells: list[list[Block]]
    edges: Sequence[int]
    is_header: bool


@dataclass
class _Level:
    blocks: list[Block] = field(default_factory=list)
    """Those of the open cell or, at depth 0, of the text itself."""
    cells: list[list[Block]] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)


class Grids:
    """Is given blocks with their depth, which is the number of tables that they lie in."""

    def __init__(self) -> None:
        self._levels = [_Level()]

    def add(self, blocks: list[Block], depth: int) -> None:
        extend(self._at(depth).blocks, blocks)

    def end_cell(self, depth: int) -> None:
        level = self._at(max(depth, 1))
        level.cells.append(level.blocks)
        level.blocks = []

    def end_row(self, depth: int, edges: Sequence[int] = (), *, is_header: bool = False) -> None:
        """`edges` are the row's left edge, and then each cell's right one."""
        level = self._at(max(depth, 1))
        level.rows.append(_Row(level.cells + [level.blocks] * bool(level.blocks), edges, is_header))
        level.cells, level.blocks = [], []

    def take(self) -> list[Block]:
        return self._at(0).blocks

    def _at(self, depth: int) -> _Level:
        depth = min(max(depth, 0), _DEEPEST)
        while len(self._levels) > depth + 1:
            self.end_row(len(self._levels) - 1)
            rows = [row for row in self._levels.pop().rows if row.cells]
            heads = len(list(takewhile(lambda row: row.is_header, rows)))
            self._levels[-1].blocks += table_blocks(_slots(rows), heads)
        self._levels += (_Level() for _ in range(depth + 1 - len(self._levels)))
        return self._levels[depth]


def _slots(rows: list[_Row]) -> list[list[Slot]]:
    """A cell spans the columns that begin between its edges in any row."""
    if any(len(row.edges) <= len(row.cells) for row in rows):
        return [[Slot(cell) for cell in row.cells] for row in rows]
    edges = sorted({edge for row in rows for edge in row.edges})
    lines = [left for left, right in pairwise(edges) if right - left > _SAME_EDGE]
    slots = []
    for row in rows:
        columns = [bisect_left(lines, edge) for edge in row.edges]
        spans = (right - left for left, right in pairwise(columns))
        slots.append([Slot()] * columns[0] + list(map(Slot, row.cells, spans)))
    return slots
