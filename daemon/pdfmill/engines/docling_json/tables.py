"""docling's cells as the rows of a Markdown table."""

from collections.abc import Callable
from itertools import groupby

from pdfmill.engines.docling_json.text import Item


def rows_of(table: Item, text_of: Callable[[Item], str]) -> tuple[tuple[str, ...], ...]:
    """A spanning cell repeats in each place that it covers, and stacked headers become one."""
    grid = [[""] * table["num_cols"] for _ in range(table["num_rows"])]
    for cell in table["table_cells"]:
        text = text_of(cell)
        for row in grid[cell["start_row_offset_idx"] : cell["end_row_offset_idx"]]:
            columns = slice(cell["start_col_offset_idx"], cell["end_col_offset_idx"])
            row[columns] = [text] * len(row[columns])
    if not any(map(any, grid)):
        return ()
    depth = _header_rows(table["table_cells"])
    stacks = zip(*grid[:depth], strict=True)
    header = tuple(" - ".join(text for text, _ in groupby(filter(None, s))) for s in stacks)
    return (header, *map(tuple, grid[depth:]))


def _header_rows(cells: list[Item]) -> int:
    """The first row, and those after it that hold nothing but column headers and a row label."""
    depth = 1
    while True:
        row = [cell for cell in cells if cell["start_row_offset_idx"] == depth and cell["text"]]
        flags = [cell.get("column_header") for cell in row if cell["start_col_offset_idx"]]
        if not flags or not all(flags):
            return depth
        depth += 1
