"""docling's cells as a table."""

from collections.abc import Callable

from pdfmill.engines.docling_json.text import Item
from pdfmill.model import Block
from pdfmill.model.runs import EMPTY_CELL, Cell, Text


def table_of(table: Item, text_of: Callable[[Item], Text]) -> Block | None:
    """A spanning cell is repeated in each place that it covers. An empty table gives None."""
    grid = [[EMPTY_CELL] * table["num_cols"] for _ in range(table["num_rows"])]
    for cell in table["table_cells"]:
        text = Cell(*text_of(cell))
        for row in grid[cell["start_row_offset_idx"] : cell["end_row_offset_idx"]]:
            columns = slice(cell["start_col_offset_idx"], cell["end_col_offset_idx"])
            row[columns] = [text] * len(row[columns])
    if not any(map(any, grid)):
        return None
    rows = tuple(map(tuple, grid))
    return Block("table", rows=rows, header_rows=_header_rows(table["table_cells"]))


def _header_rows(cells: list[Item]) -> int:
    """The first row, and those after it that hold nothing but column headers and a row label."""
    depth = 1
    while True:
        row = [cell for cell in cells if cell["start_row_offset_idx"] == depth and cell["text"]]
        flags = [cell.get("column_header") for cell in row if cell["start_col_offset_idx"]]
        if not flags or not all(flags):
            return depth
        depth += 1
