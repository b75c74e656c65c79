"""The cells of a table in a text, a slide or a mail, as blocks."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfmill.converter.office.flow import joined
from pdfmill.model import Block
from pdfmill.model.runs import EMPTY_CELL, Cell, Row, runs_of

WIDEST = 1000
"""The most columns that one cell may span."""


class Slot(NamedTuple):
    """A cell as it was read. One that a cell above it covers has no blocks."""

    blocks: Sequence[Block] = ()
    span: int = 1


def table_blocks(
    rows: Sequence[Sequence[Slot]], header_rows: int = 0, layout: Sequence[str] = ("table",)
) -> Iterator[Block]:
    """A row that holds a block of a kind in `layout` only lays the page out, as does one column."""

    def lays_out(row: Sequence[Slot]) -> bool:
        return any(block.kind in layout for slot in row for block in slot.blocks)

    filled = (row for row in rows if any(slot.blocks for slot in row))
    for is_layout, group in groupby(filled, lays_out):
        placed = [dict(_placed(row)) for row in group]
        columns = sorted({column for row in placed for column in row})
        if is_layout or len(columns) == 1:
            yield from (block for row in placed for slot in row.values() for block in slot.blocks)
        else:
            yield _table(placed, columns, header_rows if header_rows < len(placed) else 1)
        header_rows = 0


def _placed(row: Sequence[Slot]) -> Iterator[tuple[int, Slot]]:
    column = 0
    for slot in row:
        if slot.blocks:
            yield column, slot
        column += min(max(slot.span, 1), WIDEST)


def _table(placed: list[dict[int, Slot]], columns: list[int], header_rows: int) -> Block:
    rows = [
        tuple(Cell(*joined(row[at].blocks, "\n")) if at in row else EMPTY_CELL for at in columns)
        for row in placed
    ]
    header_rows = (header_rows or _looks_like_header(rows[0])) if len(rows) > 1 else 0
    # A head that spans stands over each of its columns. A value is given once.
    for number, row in enumerate(placed[:header_rows] if header_rows > 1 else ()):
        rows[number] = tuple(_spanning(rows[number], row, columns))
    return Block("table", rows=tuple(rows), header_rows=int(header_rows))


def _spanning(cells: Row, slots: dict[int, Slot], columns: list[int]) -> Iterator[Cell]:
    end = 0
    for column, cell in zip(columns, cells, strict=True):
        if column >= end:
            end = column + max(slots.get(column, Slot()).span, 1)
            yield Cell(cell.text, cell.runs, sum(column <= each < end for each in columns))


def _looks_like_header(row: Row) -> bool:
    """Few writers mark one. Two plain columns are more often labels and their values."""
    cells = list(filter(None, row))
    is_wordy = len(row) > 2 and all(any(map(str.isalpha, cell.text)) for cell in cells)
    return is_wordy or all(runs_of(cell)[0][1].bold for cell in cells)
