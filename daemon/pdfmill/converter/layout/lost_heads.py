"""Finding the tables of amounts that were read apart from the headings of their columns."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import ROW_GAP, is_amount, mostly
from pdfmill.converter.layout.region import Evidence, Region
from pdfmill.converter.layout.tables.columns import under
from pdfmill.converter.layout.tables.header import is_head
from pdfmill.converter.layout.tables.table import Table
from pdfmill.converter.page.spans import bounds, rows_of
from pdfmill.model import Box
from pdfmill.model.geometry import around


def lost_heads(chosen: list[Region], page: Evidence) -> Iterator[Box]:
    """Yield each such table together with the last line of its head."""
    for table in (region.table for region in chosen if region.kind == "table" and region.table):
        if len(table.columns) < 3 or not _opens_with_amounts(table):
            continue
        left, top, right, _ = table.box
        above = page.places.meeting((left, top - ROW_GAP * page.em, right, top))
        labels, *columns = table.columns
        rows = rows_of(s for s in above if s.middle < top and s.left > labels[1])
        if not rows or not is_head(head := rows[-1]) or any(span in page.flow for span in head):
            continue
        if len({c for span in head for c in under(span, columns)}) > 1 and len(head) > 1:
            yield around([table.box, bounds(head)])


def _opens_with_amounts(table: Table) -> bool:
    first = [cell[0] for cell in table.grid[0] if cell]
    cells = (cell[0] for row in table.grid for cell in row[1:] if cell)
    return not is_head(first) and mostly(map(is_amount, cells))
