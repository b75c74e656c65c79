"""A table as the page's phrases in a grid, and how sound that grid is, whoever proposed it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise

from pdfmill.converter.layout.alignment import abreast, is_amount
from pdfmill.converter.layout.tables.columns import Column
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import Span, is_figure
from pdfmill.model import Block, Box
from pdfmill.model.runs import EMPTY_CELL, Cell

Grid = list[list[list[Span]]]
"""Rows of cells, each with its lines of text. A heading is in every column that it spans."""


@dataclass(eq=False)
class Table:
    grid: Grid
    header_rows: int
    columns: list[Column]
    box: Box

    @cached_property
    def soundness(self) -> float:
        """Return 1 if no value can be taken for another row's or column's, and less for each."""
        body = self.grid[self.header_rows :]
        is_crowded = any(_is_crowded(cell) for row in body for cell in row if len(cell) > 1)
        return 0.5 if is_crowded or self._has_stray_amount() else 1.0

    def _has_stray_amount(self) -> bool:
        """Tell whether a lone amount makes a column of its own, under its neighbour's head."""
        heads, body = self.grid[self.header_rows - 1], self.grid[self.header_rows :]
        for c in range(1, len(heads)) if self.header_rows and len(body) > 3 else ():
            if heads[c] and heads[c] == heads[c - 1]:
                cells = [row[c] for row in body if row[c]]
                if len(cells) == 1 and is_amount(cells[0][0]):
                    return True
        return False

    @property
    def is_headed_list_of_amounts(self) -> bool:
        """Tell whether it has a head over several rows of amounts, as few lookalikes have."""
        body = self.grid[self.header_rows :] if self.header_rows else []
        full = (row for row in body if sum([is_amount(c[0]) for c in row if c]) > 1)
        return len(list(islice(full, 2))) == 2

    def block(self) -> Block:
        rows = tuple(tuple(_cells(row)) for row in self.grid)
        edges = tuple((round(left, 1), round(right, 1)) for left, right in self.columns)
        # Markdown has room for one row of heads. The lower levels follow it, each as a row.
        head = min(1, self.header_rows)
        return Block("table", rows=rows, header_rows=head, box=self.box, columns=edges)


def _cells(row: list[list[Span]]) -> list[Cell]:
    cells = []
    for lines, same in groupby(row):
        width = len(list(same))
        cells += [Cell(*inline(lines), width)] if lines else [EMPTY_CELL] * width
    return cells


def _is_crowded(cell: list[Span]) -> bool:
    """Two numbers side by side in one cell belong to two columns."""
    return any(
        a.right <= b.left and abreast(a, b) and is_figure(a) and is_figure(b)
        for a, b in pairwise(cell)
    )
