"""A row of heads over cells that are mostly empty, so that only the heads show the columns."""

from collections.abc import Iterator

from pdfmill.converter.layout.alignment import ROW_GAP, WRAP_GAP, gap_between, is_amount
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.region import LIKELY, Area, Region
from pdfmill.converter.layout.tables.cells import table_of
from pdfmill.converter.layout.tables.columns import Column, under
from pdfmill.converter.layout.tables.header import is_head
from pdfmill.converter.page.spans import Row
from pdfmill.converter.text.scripts import has_word

_LONGEST_HEAD = 25
"""Characters."""


def propose(area: Area) -> Iterator[Region]:
    rows = area.cells
    for at, head in enumerate(rows[:-1]):
        if len(head) < 3 or not _are_heads(head, rows[at + 1], area.page.drawing):
            continue
        if at and len(rows[at - 1]) > 1 and gap_between(rows[at - 1], head) < ROW_GAP:
            continue
        columns = [[span.left, span.right] for span in head]
        end = at + 1
        while end < len(rows) and _is_under(rows[end], rows[end - 1], columns, end == at + 1):
            end += 1
        is_followed = end < len(rows) and len(rows[end]) > 2
        if end > at + 1 and not (is_followed and gap_between(*rows[end - 1 : end + 1]) < ROW_GAP):
            table = table_of([head], rows[at + 1 : end], columns, area.page.drawing)
            spans = [span for row in area.rows[at:end] for span in row]
            yield Region.of_table("sparse", LIKELY + 0.09, spans, table)


def _are_heads(row: Row, below: Row, drawing: Drawing) -> bool:
    has_value = all(map(is_amount, below)) and gap_between(row, below) < WRAP_GAP
    if not (has_value or all(span.bold or drawing.shade(span) for span in row)):
        return False
    texts = [span.text.strip() for span in row]
    return is_head(row) and all(has_word(t) and len(t) < _LONGEST_HEAD for t in texts)


def _is_under(row: Row, above: Row, columns: list[Column], is_first: bool) -> bool:
    if len(row) > 2 or gap_between(above, row) > (ROW_GAP if is_first else WRAP_GAP):
        return False
    if len(row) == 2 and row[1].left - row[0].right < row[0].size:
        return False
    return not any(span.bold or span.block or len(under(span, columns)) > 1 for span in row)
