"""Rows of phrases as the cells of one table, unless they only look like one."""

import re
from itertools import pairwise

from pdfmill.converter.layout.alignment import MOST, in_line, is_amount, mostly
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.markers import is_marker
from pdfmill.converter.layout.tables.columns import MATHS, YEAR, Column, columns_of, in_step
from pdfmill.converter.layout.tables.head_spans import head_grid
from pdfmill.converter.layout.tables.header import (
    are_labelled,
    are_pairs,
    depth,
    has_header,
    stands_out,
)
from pdfmill.converter.layout.tables.lines import TableLine, lines_of
from pdfmill.converter.layout.tables.rows import rows_in
from pdfmill.converter.layout.tables.table import Grid, Table
from pdfmill.converter.layout.wrapping import unwrapped
from pdfmill.converter.page.spans import Row, bounds
from pdfmill.converter.text.numerals import CURRENCIES, NUMERIC
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_BOXES
from pdfmill.model import Box

MARGIN = 0.1
"""Of the page's height. Two lines that lie within it are a running header or footer."""
_FORMULAS = 0.15
"""The share of cells with a mathematical sign, beyond which they are a set of equations."""
_FEWEST_NUMBERS = 12
"""For a table with no words in it."""

_SIGN = re.compile(r"[\W_]{1,2}|[a-z]|[A-Z]\d{1,2}[.:]")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxl]{1,6}")


def tabulate(
    rows: list[Row], drawing: Drawing, columns: list[Column] | None = None
) -> Table | None:
    columns = columns or columns_of(rows)
    if len(columns) < 2 or not in_step(rows, columns):
        return None
    lines = lines_of(rows, columns, drawing)
    head = depth(lines, columns)
    table = table_of(rows[:head], rows[head:], columns, drawing, lines[head:])
    if head and not has_header(table.grid, drawing):
        table = table_of([], rows, columns, drawing, lines)
    return rejoined(table) if _is_table(table.grid, table.box, drawing) else None


def table_of(
    head: list[Row],
    body: list[Row],
    columns: list[Column],
    drawing: Drawing,
    lines: list[TableLine] | None = None,
) -> Table:
    """`lines` are those of the body, if they have been worked out already."""
    lines = lines or lines_of(body, columns, drawing)
    heads = head_grid(head, columns, drawing) if head else []
    grid = heads + [[row.get(c, []) for c in range(len(columns))] for row in rows_in(lines)]
    return Table(grid, len(heads), columns, bounds(span for row in head + body for span in row))


def rejoined(table: Table) -> Table:
    """Join each column that has no head of its own, and only ends the cells before it, to those."""
    grid, depth, columns = table.grid, table.header_rows, table.columns
    for c in range(len(columns) - 1, 0, -1) if depth and not table.faults else ():
        if len(columns) > 2 and _is_rest_of_column(grid, depth, c):
            grid = [
                [*row[: c - 1], row[c - 1] + row[c] * (r >= depth), *row[c + 1 :]]
                for r, row in enumerate(grid)
            ]
            columns = [*columns[: c - 1], [columns[c - 1][0], columns[c][1]], *columns[c + 1 :]]
    return table if grid is table.grid else Table(grid, depth, columns, table.box)


def _is_rest_of_column(grid: Grid, depth: int, c: int) -> bool:
    if any(row[c] and row[c] != row[c - 1] for row in grid[:depth]) or not grid[depth - 1][c - 1]:
        return False
    pairs = [(row[c - 1], row[c][0]) for row in grid[depth:] if row[c]]
    return bool(pairs) and all(
        before
        and span.left - before[0].right < span.size
        and not (is_amount(before[0]) and is_amount(span))
        for before, span in pairs
    )


def _is_table(grid: Grid, box: Box, drawing: Drawing) -> bool:
    texts = [[unwrapped([s.text for s in cell]) if cell else "" for cell in row] for row in grid]
    full = [row for row in texts if sum(map(bool, row)) > 1]
    if all(row[0].startswith(TICK_BOXES) for row in full) and len(full) < 3:
        return False  # Each line is a question with its boxes to tick.
    if len(full) < 2 or is_contents(full) or is_list(grid, drawing):
        return False
    cells = [cell for row in texts for cell in row if cell]
    numbers = sum(bool(NUMERIC.fullmatch(cell)) for cell in cells)
    width, spans = len(grid[0]), [span for row in grid for cell in row for span in cell]
    ruled, headed = _is_ruled(box, spans[0].size, drawing), stands_out(grid, drawing)
    neat, labelled = _is_neat(grid), are_labelled(grid)
    in_margin = box[3] < MARGIN * drawing.height or box[1] > (1 - MARGIN) * drawing.height
    if len(full) > 2:
        is_enough = True
    elif width > 2:
        is_enough = numbers > 1 or (ruled and headed) or (neat and (ruled or not in_margin))
    else:
        is_enough = neat and not in_margin and (headed or ruled or numbers > 0 or are_pairs(grid))
    # Half of the cells, and more of them the fewer rows there are.
    is_filled = sum(bool(cell) for row in full for cell in row) >= width * (len(full) + 1) / 2
    is_named = len(set(texts[0]) - {""}) >= width - 1
    is_listing = all(span.mono for span in spans) and not ruled and numbers < len(full)
    is_worded = sum(map(has_word, cells)) > 1 or labelled or _are_sums_by_year(full)
    return (
        is_enough
        and (is_filled or (is_named and (neat or (numbers > 2 and _is_neat(grid[1:])))))
        and (is_worded or (numbers >= _FEWEST_NUMBERS and mostly(map(NUMERIC.fullmatch, cells))))
        and not is_listing
    )


def _are_sums_by_year(rows: list[list[str]]) -> bool:
    return rows[0][-1].startswith(CURRENCIES) and mostly(YEAR.fullmatch(row[0]) for row in rows)


def _is_ruled(box: Box, em: float, drawing: Drawing) -> bool:
    """An underline or the bar of a fraction does not count."""
    left, top, right, bottom = box
    rules = drawing.across((left, top, right, bottom + em))
    is_long = 2 * sum(rule.end - rule.start for rule in rules) > right - left
    return is_long and any(rule.start < left + em for rule in rules)


def are_formulas(rows: list[Row], drawing: Drawing) -> bool:
    spans = [span for row in rows for span in row]
    signs = sum([1 for span in spans if MATHS.search(span.text)])
    if signs <= _FORMULAS * len(spans) or all(span.bold for span in rows[0]):
        return False
    return not _is_ruled(bounds(spans), spans[0].size, drawing)


def is_list(grid: Grid, drawing: Drawing) -> bool:
    """Whether these are items or clauses, set beside their numbers or signs of any kind."""
    rows = [(row[0][0].text.strip(), row[-1][0].text) for row in grid if row[0] and row[-1]]
    if len(grid[0]) > 2 or not rows or (stands_out(grid, drawing) and not is_marker(rows[0][0])):
        return False
    numbers = [
        int(sign)
        for sign, item in rows
        if _PAGE_NUMBER.fullmatch(sign) and sign.isdecimal() and has_word(item)
    ]
    if len(numbers) == len(rows) and all(b == a + 1 for a, b in pairwise(numbers)):
        return True
    items = [(is_marker(sign) or _SIGN.fullmatch(sign)) and has_word(item) for sign, item in rows]
    return any(items) and sum(map(bool, items)) + min(1, len(numbers)) >= MOST * len(rows)


def _is_neat(grid: Grid) -> bool:
    """Whether the cells of each column are set in line with one another."""
    columns = [[cell[0] for cell in column if cell] for column in zip(*grid, strict=True)]
    return mostly(in_line(a, b) for column in columns for a, b in pairwise(column))


def is_contents(grid: list[list[str]]) -> bool:
    """Whether these are titles, numbered or not, each with the page that it is on."""
    entries = [[cell for cell in row if cell] for row in grid]
    if len(entries) < 3 or not all(_PAGE_NUMBER.fullmatch(entry[-1]) for entry in entries):
        return False
    pages = [int(entry[-1]) for entry in entries if entry[-1].isdecimal()]
    is_titled = mostly(len(entry) <= 3 and has_word(entry[-2]) for entry in entries)
    return is_titled and pages == sorted(pages)
