"""Whether a table goes on over the page. When in doubt, it does not."""

import re
from collections.abc import Iterator, Sequence

from pdfmill.markdown.inline import words_of
from pdfmill.model import Block, Page

_FIGURE = re.compile(r"(?!\W*(?:19|20)\d\d\W*$)\W*\d[\d\W]*\w{0,3}")


def further_rows(table: Block, before: Page, page: Page) -> tuple[tuple[str, ...], ...]:
    """The rows that the first table of `page` adds to `table`. None do, if it is another table."""
    last, first = before.blocks[-1], page.blocks[0]
    if max(map(len, table.rows)) != max(map(len, first.rows)):
        return ()
    if repeated := sum(1 for _ in _repeated_header(table, first)):
        return first.rows[repeated:]
    if not last.box or not first.box:
        return ()
    cut = last.box[3] > 0.75 * before.height and first.box[1] < 0.25 * page.height
    widths = last.box[2] - last.box[0], first.box[2] - first.box[0]
    rows = first.rows if any(first.rows[0]) else first.rows[1:]
    if cut and rows and min(widths) >= 0.9 * max(widths) and _is_data(rows[0], last):
        return rows
    return ()


def _repeated_header(table: Block, piece: Block) -> Iterator[Sequence[str]]:
    for at, (row, again) in enumerate(zip(table.rows[:3], piece.rows, strict=False)):
        same = any(row) and _letters(row) == _letters(again)
        # A further row is a header's only if the first has spans. Data may well repeat.
        if not same or (at and (all(table.rows[at - 1]) or _figures(row))):
            return
        yield row


def _is_data(row: Sequence[str], last: Block) -> bool:
    """Whether it has figures where the rows before it do, or more text than a header would."""
    figures = _figures(row)
    alike = any(figures == _figures(above) for above in last.rows[-3:])
    return alike and (bool(figures) or max(map(len, row)) > 40)


def _figures(row: Sequence[str]) -> set[int]:
    """The columns that hold a number. A year does not count: it may well head a column."""
    return {at for at, cell in enumerate(row) if _FIGURE.fullmatch(cell[:40])}


def _letters(row: Sequence[str]) -> list[str]:
    return [words_of(cell).replace(" ", "").casefold() for cell in row]
