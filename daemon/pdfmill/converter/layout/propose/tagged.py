"""Tables that the structure tree declares, where the page bears it out."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

from pdfmill.converter.layout.alignment import FLUSH, ROW_GAP, is_amount
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.markers import with_items_joined
from pdfmill.converter.layout.prose.elements import above, cell_of
from pdfmill.converter.layout.region import Area, Region
from pdfmill.converter.layout.tables.cells import is_list
from pdfmill.converter.layout.tables.columns import Column, column_of, columns_of
from pdfmill.converter.layout.tables.header import has_header
from pdfmill.converter.layout.tables.table import Grid, Table
from pdfmill.converter.page.spans import Row, Span, bounds, phrases, rows_of
from pdfmill.model.facts import Tag
from pdfmill.model.geometry import holds

_SCORE = 0.96
_HEADINGS = frozenset({"H", "H1", "H2", "H3", "H4", "H5", "H6", "Title"})

_Cells = dict[Tag, list[Span]]


def propose(area: Area) -> Iterator[Region]:
    tables: dict[Tag | None, _Cells] = defaultdict(lambda: defaultdict(list))
    headed: set[Tag | None] = set()
    for span in area.spans:
        if span.look and (tag := span.look.tag) and (cell := cell_of(span)):
            tables[table := above(cell, "Table")][cell].append(span)
            if tag.name in _HEADINGS:
                headed.add(table)
    # A table that holds another, or headings, only lays the page out.
    frames = headed | {above(table.parent, "Table") for table in tables if table}
    for table, cells in tables.items():
        if table and table not in frames:
            own = [span for cell in cells.values() for span in cell]
            if found := _table(cells, set(area.spans).difference(own), area.page.drawing):
                yield Region.of_table("tagged", _SCORE, own, found)


def _table(cells: _Cells, others: set[Span], drawing: Drawing) -> Table | None:
    rows: dict[Tag | None, list[Tag]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.order):
        rows[cell.parent].append(cell)
    spans = [span for cell in cells.values() for span in cell]
    box, em = bounds(spans), spans[0].size
    # A header that is repeated on a later page has no tags, and neither has what was drawn in.
    reach = box[0], box[1] - ROW_GAP * em, box[2], box[3]
    if len(rows) < 2 or any(
        holds(box if s.look and s.look.tag else reach, s.centre, s.middle) for s in others
    ):
        return None
    if not (found := _grid(list(rows.values()), cells)):
        return None
    grid, columns = found
    first, *_ = rows.values()
    headed = all(cell.name == "TH" for cell in first) or has_header(grid, drawing)
    if is_list(grid, drawing) or (not headed and len(grid[0]) > 2):
        return None  # It may only place an address, or set clauses beside their numbers.
    if _is_head_adrift(grid):
        return None
    return Table(grid, int(headed), columns, box, is_declared=True)


def _is_head_adrift(grid: Grid) -> bool:
    """Tell whether amounts have no heading in the first row, as when the tags omit cells' spans."""
    head, *body = grid
    sums = [sum(bool(row[c]) and is_amount(row[c][0]) for row in body) for c in range(len(head))]
    bare = [c for c in range(1, len(head)) if not head[c] and 2 * sums[c] > len(body)]
    return len(bare) > 1 and any(head[1:])


def _grid(rows: list[list[Tag]], cells: _Cells) -> tuple[Grid, list[Column]] | None:
    lines = {cell: rows_of(spans) for cell, spans in cells.items()}
    if any(_holds_table(own) for own in lines.values()):
        return None
    boxes = {cell: Span("0", *bounds(spans), spans[0].size) for cell, spans in cells.items()}
    ends = [min(boxes[cell].bottom for cell in row) for row in rows]
    lefts = [[boxes[cell].left for cell in row] for row in rows]
    if ends != sorted(ends) or any(own != sorted(own) for own in lefts):
        return None
    single = [[boxes[cell] for cell in row if cell.columns == 1] for row in rows]
    columns = columns_of([row for row in single if row])
    if len(columns) < 2:
        return None
    grid: Grid = [[[] for _ in columns] for _ in rows]
    for row, texts in zip(rows, grid, strict=True):
        *starts, width = accumulate((cell.columns for cell in row), initial=0)
        if width != len(columns):  # An empty cell leaves no trace, so places must tell.
            starts = [column_of(boxes[cell], columns) for cell in row]
            is_spanning = len(row) > 1 and width > len(row) and row is rows[0]
            if is_spanning or len(set(starts)) < len(row):
                return None
        for cell, start in zip(row, starts, strict=True):
            # A heading is repeated over the columns that it spans, so that each keeps its meaning.
            is_heading = start and (cell.name == "TH" or row is rows[0])
            for c in range(start, min(len(columns), start + (cell.columns if is_heading else 1))):
                texts[c] = [phrase for line in lines[cell] for phrase in line]
    return grid, columns


def _holds_table(lines: list[Row]) -> bool:
    """Whether several lines of a cell have a wide gap at one place, as tabs make."""
    rows = [row for line in lines if len(row := with_items_joined(phrases(line))) > 1]
    return any(abs(a[1].left - b[1].left) < FLUSH * a[1].size for a, b in pairwise(rows))
