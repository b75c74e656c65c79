"""Tables that go on over the page: their later rows, their columns, and a row that is cut in two.

A page is laid out alone, so it knows nothing of a column that is empty on it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from pdfmill.converter.text.hyphens import Spelling, continued
from pdfmill.converter.text.numerals import is_number
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Block, Page
from pdfmill.model.runs import EMPTY_CELL, Cell, Row

_YEAR = re.compile(r"\W*(?:19|20)\d\d\W*")

_EDGE = 0.25
"""Of the page's height. A table that the page's end cut reaches this near to it."""
_WIDTH_CHANGE = 0.1
"""The share by which the width of a table's text may change from page to page."""
_LONGEST_HEADING = 40
"""Characters."""
_FLUSH = 1.5
"""Points by which the edges of one column may differ from page to page."""

Rows = tuple[Row, ...]
_Column = tuple[float, float]


class _Place(NamedTuple):
    """Where a column of the later page stands among those of the table."""

    under: range
    flush: list[int]
    """Those of them with which it shares an edge or its centre."""


def with_whole_rows(pages: Sequence[Page], spelling: Spelling) -> list[Page]:
    """A row that the page's end cut in two is put together on the page where it begins."""
    pages = list(pages)
    for at in range(1, len(pages)):
        before, page = pages[at - 1], pages[at]
        if not (before.blocks and page.blocks and _is_cut(before, page)):
            continue
        last, first = before.blocks[-1], page.blocks[0]
        rest, kept = _rest_in_table(last, first) if last.rows and first.rows else ((), [])
        if rest:
            texts = map(spelling.settled, map(continued, last.grid()[-1], rest))
            row = tuple(Cell(text.text, text.runs) for text in texts)
            whole = replace(last, rows=(*last.rows[:-1], row))
            pages[at - 1] = replace(before, blocks=(*before.blocks[:-1], whole))
            pages[at] = replace(page, blocks=(*kept, *page.blocks[1:]))
    return pages


def _is_cut(before: Page, page: Page) -> bool:
    """Whether the one's last block reaches its foot, and the other's first begins at its head."""
    last, first = before.blocks[-1].box, page.blocks[0].box
    if not last or not first:
        return False
    return last[3] > (1 - _EDGE) * before.height and first[1] < _EDGE * page.height


def _rest_in_table(last: Block, piece: Block) -> tuple[Row, list[Block]]:
    """Return the rest of the last row if the piece opens with it, and the piece without it."""
    rows, above = piece.grid(), last.grid()
    head = _repeated_header(last, piece)
    if head == len(rows) or len(rows[head]) != len(above[-1]):
        return (), []
    rest, further = rows[head], rows[head + 1 :]
    pairs = [(begun.text, cell.text) for begun, cell in zip(above[-1], rest, strict=True) if cell]
    labels = [row[0].text for row in above[last.header_rows :]]
    if rest[0]:
        is_rest = _runs_on(*pairs[0]) and not any(label[:1].islower() for label in labels)
    else:
        is_rest = any(_runs_on(*pair) for pair in pairs) or (all(labels) and len(labels) > 1)
    if not is_rest or _numbers_in(rest) & _numbers_in(above[-1]) or not all(b for b, _ in pairs):
        return (), []
    return rest, [replace(piece, rows=rows[:head] + further, header_rows=head)] if further else []


def _runs_on(begun: str, rest: str) -> bool:
    return rest[:1].islower() and " " in begun and not ends_sentence(begun)


def further_rows(table: Block, before: Page, page: Page) -> Rows:
    """Return the rows that the first table of `page` adds to `table`: none, if it is another."""
    last, first = before.blocks[-1], page.blocks[0]
    rows = first.grid()
    if len(table.grid()[0]) != len(rows[0]):
        return ()
    if repeated := _repeated_header(table, first):
        return rows[repeated:]
    if not (last.box and first.box and _is_cut(before, page)):
        return ()
    narrow, wide = sorted(box[2] - box[0] for box in (last.box, first.box))
    is_matched = table.columns and first.columns == table.columns
    if narrow < (1 - _WIDTH_CHANGE) * wide and not is_matched:
        return ()
    return rows if not first.header_rows or _is_data(rows[0], last) else ()


def _repeated_header(table: Block, piece: Block) -> int:
    """Count the rows at the top of the piece that repeat the table's header."""
    if not (table.header_rows and piece.header_rows):
        return 0
    rows, count = table.grid(), 0
    for row, again in zip(rows, piece.grid(), strict=False):
        # A further row may be a header's too, if the one above has gaps. Data may well repeat.
        is_data = count >= table.header_rows and (all(rows[count - 1]) or _numbers_in(row))
        if is_data or not any(row) or _letters(row) != _letters(again):
            break
        count += 1
    return count


def _is_data(row: Row, last: Block) -> bool:
    """Tell whether it has numbers where the rows before it do, or more text than a header would."""
    numbers = _numbers_in(row)
    alike = any(numbers == _numbers_in(above) for above in last.grid()[last.header_rows :])
    return alike and (bool(numbers) or max(len(cell.text) for cell in row) > _LONGEST_HEADING)


def _numbers_in(row: Row) -> set[int]:
    """Return the columns that hold a number. A year does not count: it may well head a column."""
    return {
        at for at, cell in enumerate(row) if is_number(cell.text) and not _YEAR.fullmatch(cell.text)
    }


def _letters(row: Row) -> list[str]:
    return ["".join(cell.text.split()).casefold() for cell in row]


def with_columns_matched(pages: Sequence[Page]) -> tuple[list[Page], list[int]]:
    """The pages with their tables' empty columns put back, and those on which that failed."""
    pages, doubtful = list(pages), []
    table = None  # The piece that has the header, if the page ends in its table.
    for at, page in enumerate(pages):
        before, goes_on = pages[at - 1], False
        if table and page.blocks and _has_no_header(piece := page.blocks[0]):
            places = _places(piece.columns, table.columns) if _is_cut(before, page) else []
            goes_on = 2 * _count_flush(places) > len(places)
            if goes_on and (whole := _spread(piece, places, table)):
                pages[at] = replace(page, blocks=(whole, *page.blocks[1:]))
            elif goes_on and len(places) > 2:  # Two may be labels and sums, set to the margins.
                doubtful.append(page.number)
        if not (goes_on and len(page.blocks) == 1):
            table = next((b for b in page.blocks[-1:] if b.columns and b.header_rows), None)
    return pages, doubtful


def _has_no_header(block: Block) -> bool:
    return bool(block.columns) and (not block.header_rows or bool(_numbers_in(block.grid()[0])))


def _places(own: Sequence[_Column], columns: Sequence[_Column]) -> list[_Place]:
    """Facing pages may have different margins, so the table is tried flush with either side too."""
    shifts = 0, columns[0][0] - own[0][0], columns[-1][1] - own[-1][1]
    tries = ([_place(left + x, right + x, columns) for left, right in own] for x in shifts)
    return max(tries, key=_count_flush)


def _place(left: float, right: float, columns: Sequence[_Column]) -> _Place:
    first = bisect_right(columns, left, key=itemgetter(1))
    under = range(first, bisect_left(columns, right, first, key=itemgetter(0)))
    offsets = {c: (columns[c][0] - left, columns[c][1] - right) for c in under}
    flush = [c for c, (a, b) in offsets.items() if min(abs(a), abs(b), abs(a + b) / 2) < _FLUSH]
    return _Place(under, flush)


def _count_flush(places: Sequence[_Place]) -> int:
    return sum(bool(place.flush) for place in places)


def _spread(piece: Block, places: Sequence[_Place], table: Block) -> Block | None:
    """None if two of its columns stand under one head, or one may hold the cells of two."""
    homes = {
        (place.flush or place.under)[0]: own for own, place in enumerate(places) if place.under
    }
    if len(homes) < len(places) or any(c not in homes for place in places for c in place.under):
        return None
    rows = tuple(
        tuple(row[homes[c]] if c in homes else EMPTY_CELL for c in range(len(table.columns)))
        for row in piece.grid()
    )
    return replace(piece, rows=rows, columns=table.columns)
