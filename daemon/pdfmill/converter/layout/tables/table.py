"""A table as the page's phrases in a grid, and the faults of that grid, whoever proposed it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise

from pdfmill.converter.layout.alignment import WIDE, abreast, ends_in_colon, is_amount
from pdfmill.converter.layout.markers import is_marker
from pdfmill.converter.layout.tables.columns import Column, under
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import Span, is_numeric, joined, rows_of
from pdfmill.model import Block, Box
from pdfmill.model.runs import EMPTY_CELL, Cell

Grid = list[list[list[Span]]]
"""Rows of cells, each with its phrases. A heading is in every column that it spans."""

_COLUMN_GAP = 1.5
"""Ems. Two phrases of one cell that are further apart stand in two columns."""
_ASTRIDE = 0.12
"""The share of the cells that may reach into the next column."""


@dataclass(eq=False)
class Table:
    grid: Grid
    header_rows: int
    columns: list[Column]
    box: Box
    is_declared: bool = False
    """Whether rules or tags give its cells, so that one may well span several columns."""

    @property
    def body(self) -> Grid:
        return self.grid[self.header_rows :]

    @cached_property
    def faults(self) -> list[str]:
        """Name each way in which a value could be taken for another row's or column's."""
        full = [cell for row in self.body for cell in row if len(cell) > 1]
        found = {
            "columns within a cell": _hold_columns(full),
            "rows within a cell": any(map(_holds_rows, self.body)) if full else False,
            "labels within a cell": not self.is_declared and self._has_stacked_fields(),
            "cells astride columns": not self.is_declared and self._has_cells_astride(),
            "a sentence cut into rows": not self.is_declared and self._cuts_sentences(),
            "no columns to speak of": self.is_declared and self._is_patchwork(),
            "the boxes of a form": self.is_declared and len(self.columns) > 3 and _are_boxes(full),
            "an amount in no column": self._has_stray_amount(),
        }
        return [fault for fault, is_found in found.items() if is_found]

    @property
    def untidiness(self) -> float:
        """Return the share of rows that are a lone cell, plus that of columns with no head."""
        scraps = sum(not row[0] and sum(map(bool, row)) == 1 for row in self.body[1:])
        heads = list(zip(*self.grid[: self.header_rows], strict=True))[1:]
        return scraps / len(self.grid) + sum(not any(own) for own in heads) / len(self.columns)

    @cached_property
    def is_headed_list_of_amounts(self) -> bool:
        """Tell whether it has a head over several rows of amounts, as few lookalikes have."""
        body = self.body if self.header_rows else []
        full = (row for row in body if sum([is_amount(c[0]) for c in row if c]) > 1)
        return len(list(islice(full, 2))) == 2

    def block(self) -> Block:
        rows = tuple(tuple(_cells(row)) for row in self.grid)
        edges = tuple((round(left, 1), round(right, 1)) for left, right in self.columns)
        # Markdown has room for one row of heads. The lower levels follow it, each as a row.
        head = min(1, self.header_rows)
        return Block("table", rows=rows, header_rows=head, box=self.box, columns=edges)

    def _has_stacked_fields(self) -> bool:
        cells = (cell for row in self.grid for cell in row[:-1] if len(cell) > 1)
        return any(sum(map(ends_in_colon, cell)) > 1 for cell in cells)

    def _has_cells_astride(self) -> bool:
        """The title of a section and the label of a total may be as wide as they like."""
        rows = [[cell[0] for cell in row if cell] for row in self.body]
        inner = [span for row in rows if len(row) > 2 for span in row[1:]]
        columns = [[left + 2, right - 2] for left, right in self.columns]
        astride = sum([len(under(span, columns)) > 1 for span in inner])
        return astride > max(2, _ASTRIDE * len(inner))

    def _cuts_sentences(self) -> bool:
        """Tell whether a column is really running prose, which has got a row for each line."""
        if all(is_numeric(row[0][0]) for row in self.body if row[0]):
            return False
        for column in zip(*self.body, strict=True):
            pairs = [(a[-1], b[0]) for a, b in pairwise(column) if a and b]
            cuts = [a for a, b in pairs if b.text[:1].islower() and a.width > 3 * WIDE * a.size]
            if len(cuts) > 1 and 2 * len(cuts) > len(pairs) and _end_alike(cuts):
                return True
        return False

    def _is_patchwork(self) -> bool:
        """Tell whether the boxes of a form have made many columns, that few rows use."""
        columns = [sum(map(bool, column)) for column in zip(*self.body, strict=True)]
        heads = {id(cell) for row in self.grid[:2] for cell in row if cell}
        is_headless = 2 * len(heads) < len(columns)
        return len(columns) > 7 and is_headless and 3 * sum(columns) < len(columns) * len(self.body)

    def _has_stray_amount(self) -> bool:
        """Tell whether a lone amount makes a column of its own, under its neighbour's head."""
        heads, body = self.grid[self.header_rows - 1], self.body
        for c in range(1, len(heads)) if self.header_rows and len(body) > 3 else ():
            if heads[c] and heads[c] == heads[c - 1]:
                cells = [row[c] for row in body if row[c]]
                if len(cells) == 1 and is_amount(cells[0][0]):
                    return True
        return False


def _cells(row: list[list[Span]]) -> list[Cell]:
    cells = []
    for spans, same in groupby(row):
        width = len(list(same))
        lines = list(map(joined, rows_of(spans))) if len(spans) > 1 else spans
        cells += [Cell(*inline(lines), width)] if lines else [EMPTY_CELL] * width
    return cells


def _hold_columns(cells: list[list[Span]]) -> bool:
    """Two numbers side by side belong to two columns, and so do two stacks of lines."""
    for cell in cells:
        pairs = list(_side_by_side(cell))
        if any(_is_sum(a) and _is_sum(b) and b.text[0] not in "([" for a, b in pairs):
            return True
        apart = [b for a, b in pairs if b.left - a.right > _COLUMN_GAP * b.size]
        edges = Counter(round(s.right if is_numeric(s) else -s.left) for s in apart if _is_entry(s))
        if max(edges.values(), default=0) > 1:
            return True
    return False


def _end_alike(lines: list[Span]) -> bool:
    rights = [line.right for line in lines]
    return max(rights) - min(rights) < lines[0].size


def _is_sum(span: Span) -> bool:
    """A timetable may well have several times in one cell."""
    return is_numeric(span) and ":" not in span.text


def _is_entry(span: Span) -> bool:
    """The words of justified lines are far apart too, but seldom begin anything."""
    return not span.text[:1].islower()


def _side_by_side(cell: list[Span]) -> Iterator[tuple[Span, Span]]:
    for a, b in pairwise(cell):
        if a.right <= b.left and abreast(a, b) and not (is_marker(a.text) and not is_numeric(b)):
            yield a, b


def _are_boxes(cells: list[list[Span]]) -> bool:
    """Tell whether several cells have small labels of their own, and values in other type."""
    return sum(len(cell) > 2 and len({round(s.size) for s in cell}) > 1 for cell in cells) > 2


def _holds_rows(row: list[list[Span]]) -> bool:
    """Tell whether amounts are stacked in one cell, and their labels in another."""
    tall = [cell for cell in row if len(cell) > 2]
    sums = [sum(map(_is_sum, cell)) for cell in tall]
    return len(tall) > 1 and any(n > max(2, len(c) / 2) for n, c in zip(sums, tall, strict=True))
