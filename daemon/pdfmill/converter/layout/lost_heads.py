"""Finding the tables of amounts that were read apart from the headings of their columns."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import ROW_GAP, is_amount, mostly
from pdfmill.converter.layout.region import Evidence, Region
from pdfmill.converter.layout.tables.columns import under
from pdfmill.converter.layout.tables.header import is_head, is_nil
from pdfmill.converter.layout.tables.table import Table
from pdfmill.converter.page.spans import Row, bounds, rows_of
from pdfmill.model import Box
from pdfmill.model.geometry import around


def lost_heads(chosen: list[Region], page: Evidence) -> Iterator[Box]:
    """Yield each such table together with what is left of its head."""
    for table in (region.table for region in chosen if region.kind == "table" and region.table):
        if len(table.columns) < 3 or not opens_with_amounts(table):
            continue
        _, *columns = table.columns
        rows = _rows_above(table, page)
        head = max(rows, key=len, default=[])
        if len(head) < 2 or not all(map(is_head, rows)) or any(s in page.flow for s in head):
            continue
        if len({c for span in head for c in under(span, columns)}) > 1:
            yield around([table.box, bounds(head)])


def _rows_above(table: Table, page: Evidence) -> list[Row]:
    """Return the nearest rows over its amounts, with only labels that have no amounts between."""
    (left, top, right, _), labels = table.box, table.columns[0]
    while True:
        near = page.places.meeting((left, top - ROW_GAP * page.em, right, top))
        above = [span for span in near if span.middle < top]
        if top < table.box[1] and not page.body_text.isdisjoint(above):
            return []
        rows = rows_of(span for span in above if span.left > labels[1])
        if rows or not above or any(span.right > table.columns[1][1] for span in above):
            return rows
        top = min(span.top for span in above)


def opens_with_amounts(table: Table) -> bool:
    """Tell whether its first row, after any titles, has amounts like the rest, and is no head."""
    rows = ([cell[0] for cell in row if cell] for row in table.grid)
    first = next((row for row in rows if len(row) > 1), [])
    if is_head(first) or not mostly(is_amount(s) or is_nil(s) for s in first[1:]):
        return False
    cells = [cell[0] for row in table.grid for cell in row[1:] if cell]
    return 2 * sum(map(is_amount, cells)) > len(cells)
