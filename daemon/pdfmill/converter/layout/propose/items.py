"""Line items and statements: rows of amounts under a head, with lines of any shape between them.

The rows that end in an amount say where the columns are. Every other line is a detail of the row
above it or the title of a section, and has no say.
"""

from bisect import insort
from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    INDENT,
    NEW_GAP,
    ends_in_colon,
    gap_between,
    in_line,
    is_amount,
    mostly,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.propose.panels import panels
from pdfmill.converter.layout.region import LIKELY, Area, Region
from pdfmill.converter.layout.tables.above import head_above
from pdfmill.converter.layout.tables.breaks import first_break
from pdfmill.converter.layout.tables.cells import rejoined, table_of
from pdfmill.converter.layout.tables.columns import Column, column_of, columns_of, under
from pdfmill.converter.layout.tables.header import is_head, is_nil, is_period
from pdfmill.converter.page.spans import Row, Span, joined
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import CAPTION

_REACH = 4.5
"""Ems of white space between two lines, at most."""
_HEADING = 1.4
"""The ratio of sizes from which a line is more than the title of a section within the table."""
_MOST_DETAILS = 20
"""Lines between two rows."""


def propose(area: Area) -> Iterator[Region]:
    rows, drawing = area.cells, area.page.drawing
    at = done = 0
    while at < len(rows):
        if not _is_entry(rows[at]) or is_head(rows[at]):
            at += 1
            continue
        entries = _entries(rows, at, drawing)
        columns = columns_of([rows[n] for n in entries])
        above = head_above(rows[done:at], rows[at], columns, drawing)
        at = entries[-1] + 1
        if not above or len(columns) < 3:
            continue
        start, first = done + above.start, done + above.stop
        is_marked = rows[first - 1][-1].bold or drawing.between(rows[first - 1], rows[first])
        if len(entries) == 1 and not is_marked and first - start == 1:
            continue
        columns = _with_heads(columns, rows[start:first])
        end = _end(rows, entries, columns, drawing)
        sums = [span for n in entries for span in rows[n][1:] if is_amount(span)]
        body = [
            rows[n] if n in entries else _as_detail(rows[n], columns, sums)
            for n in range(first, end)
        ]
        if not panels([row for row in rows[start:end] if len(row) > 1], columns, drawing):
            table = rejoined(table_of(rows[start:first], body, columns, drawing))
            spans = [span for row in area.rows[start:end] for span in row]
            # Where details had to be joined, a plain grid of the same rows is the better reading.
            is_plain = list(map(len, body)) == list(map(len, rows[first:end]))
            yield Region.of_table("items", LIKELY + (0.04 if is_plain else -0.01), spans, table)
        at = done = end


def _with_heads(columns: list[Column], head: list[Row]) -> list[Column]:
    """Pair heads and columns in order, if they are as many, however the heads are set.

    Else give a column to each head that stands over no entry, where its neighbours have heads.
    """
    spans, columns = [span for row in head for span in row], list(columns)
    # The rows' labels may have no head, and an upper level may join several stacks.
    for stacks in (_stacks(spans), [columns[0], *_stacks(head[-1])]):
        if len(stacks) == len(columns):
            pairs = zip(stacks, columns, strict=True)
            wide = [[min(a[0], b[0]), max(a[1], b[1])] for a, b in pairs]
            if all(a[1] < b[0] for a, b in pairwise(wide)):
                return wide
    for span in sorted(spans, key=lambda span: -span.width):
        headed = {c for other in spans for c in under(other, columns)}
        if not under(span, columns) and column_of(span, columns) in headed:
            insort(columns, [span.left, span.right])
    return columns


def _stacks(spans: list[Span]) -> list[Column]:
    stacks: list[Column] = []
    for span in sorted(spans, key=lambda span: span.left):
        if stacks and span.left < stacks[-1][1]:
            stacks[-1][1] = max(stacks[-1][1], span.right)
        else:
            stacks.append([span.left, span.right])
    return stacks


def _is_entry(row: Row) -> bool:
    if len(row) < 3:
        return False
    sums = [is_amount(span) or is_nil(span) for span in row[1:]]
    return sum(sums) > 1 or is_amount(row[-1])


def _entries(rows: list[Row], first: int, drawing: Drawing) -> list[int]:
    """Return the places of this row, and of those below it that have its columns."""
    entries, fullest = [first], rows[first]
    for at in range(first + 1, len(rows)):
        row = rows[at]
        if _interrupts(rows[at - 1], row, fullest) or at - entries[-1] > _MOST_DETAILS:
            break
        if _is_new_head(row, fullest):
            break
        if _is_entry(row) and _fits(row, fullest):
            entries.append(at)
            fullest = max(fullest, row, key=len)
    cut = first_break(rows[first : entries[-1] + 1], drawing)
    return [at for at in entries if at < first + cut] if cut else entries


def _is_new_head(row: Row, entry: Row) -> bool:
    has_headings = len(row) > 2 or (len(row) == 2 and all(map(is_period, row)))
    return has_headings and is_head(row) and row[-1].right > entry[-1].left


def _interrupts(above: Row, row: Row, entry: Row) -> bool:
    first = row[0]
    if any(span.block for span in row) or CAPTION.match(first.text):
        return True
    gap = gap_between(above, row)
    introduces = gap > NEW_GAP and ends_in_colon(first) and first.right > entry[1].left
    is_prose = first.left < entry[0].right and (introduces or first.right > entry[-2].right)
    is_heading = first.size > _HEADING * max(span.size for span in entry)
    return is_prose or is_heading or gap > _REACH


def _fits(row: Row, entry: Row) -> bool:
    """Tell whether the shorter of two rows has its amounts in the columns of the longer."""
    short, long = sorted((row, entry), key=len)
    columns = [[span.left, span.right] for span in long]
    amounts = [span for span in short[1:] if is_amount(span)]
    hits = [under(span, columns) for span in amounts]
    if any(len(hit) > 1 for hit in hits) or any(a and a == b for a, b in pairwise(hits)):
        return False
    if len(short) == len(long) > 3 and all(hits):
        return True
    level = [any(in_line(span, cell) for cell in long) for span in short]
    return mostly(hits) and 2 * sum(level) >= len(level)


def _end(rows: list[Row], entries: list[int], columns: list[Column], drawing: Drawing) -> int:
    """Return where the last row's details end. They keep clear of the last column."""
    inner = [n for n in range(entries[0] + 1, entries[-1]) if n not in entries]
    end, entry = entries[-1] + 1, rows[entries[-1]]
    while end < len(rows):
        above, row = rows[end - 1], rows[end]
        gap = gap_between(above, row)
        alike = [n for n in inner if abs(rows[n][0].left - row[0].left) < INDENT * row[0].size]
        widest = max([gap_between(rows[n - 1], rows[n]) for n in alike] + [0.6])
        is_taken = entry[-1].right > columns[-1][0] or gap > NEW_GAP / 3
        is_in_last = is_taken and row[-1].right > columns[-1][0]
        if _interrupts(above, row, entry) or gap > widest + 0.2 or is_in_last:
            break
        if drawing.between(above, row) or (row[0].left < columns[0][1] and gap > NEW_GAP / 2):
            break
        end += 1
    return end


def _as_detail(row: Row, columns: list[Column], sums: list[Span]) -> Row:
    """Join each phrase that is no cell of the column that it happens to stand in to the last."""
    groups = [row[:1]]
    for span in row[1:]:
        hit, last = under(span, columns), groups[-1][-1]
        cell = [own for own in sums if own.left < span.right and span.left < own.right]
        if is_amount(span):
            # A closing bracket hangs out beyond the digits of its column.
            hang = span.size / 2 * (span.text.rstrip().endswith(")"))
            is_cell = any(in_line(span, own) or abs(span.right - own.right) < hang for own in cell)
            is_cell |= bool(hit) and not cell and span.left - last.right > 3 * span.size
            is_cell &= not last.text.rstrip().endswith(":") or hit.stop == len(columns)
        else:
            is_cell = any(abs(span.left - columns[c][0]) < span.size / 2 for c in hit)
            is_cell &= last.right < span.left - span.size / 4 and len(groups[-1]) == 1
            is_under_sum = any(own.left < span.left + span.size for own in cell)
            is_cell &= not (is_under_sum and has_word(span.text))
        if is_cell:
            groups.append([])
        groups[-1].append(span)
    return [joined(group) for group in groups]
