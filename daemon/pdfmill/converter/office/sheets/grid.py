"""From a sheet's cells to the blocks of its page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from pdfmill.converter.office.look import Look
from pdfmill.converter.office.sheets.numbers import formatted
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import plain_line, styled_line
from pdfmill.converter.text.numerals import is_number
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.runs import (
    EMPTY_CELL,
    Cell,
    Style,
    concatenated,
)

LAST_COLUMN = 16_384
MOST_CELLS = 5_000_000
MOST_CHARACTERS = 100_000_000
"""Both in a whole workbook. The empty cells within a table count."""

Row = dict[int, Cell]
"""The cells that show something, by column."""
Runs = Sequence[tuple[str, Look]]

_PLAIN = Look()
_LOOKAHEAD = 4


class Workbook:
    """Is given each sheet's rows in turn, and adds the sheet's page when it is ended."""

    def __init__(self, read: Read) -> None:
        self.read = read
        self.rows: dict[int, Row] = {}
        self.hidden_columns: set[int] = set()
        self._cells = self._slots = self._characters = 0

    @property
    def page(self) -> int:
        return len(self.read.pages) + 1

    def cell(self, runs: Runs, link: str = "") -> Cell:
        if len(runs) == 1 and runs[0][1] == _PLAIN and not link and "\n" not in runs[0][0]:
            return Cell(plain_line(runs[0][0]))
        lines: list[list[tuple[str, Style]]] = [[]]
        for text, look in runs:
            first, *others = look.applied(text, self.read, self.page).split("\n")
            style = Style(struck=look.struck, link=link)
            lines[-1].append((first, style))
            lines += ([(line, style)] for line in others)
        return Cell(*concatenated(map(styled_line, lines), "\n"))

    def number(self, value: float, format: str, look: Look, *, from_1904: bool) -> Cell:
        text = formatted(value, format, from_1904=from_1904)
        if value and not text:  # Its format is one that shows nothing.
            text, look = formatted(value, "General"), look._replace(hidden=True)
        return self.cell([(text, look)])

    def add(self, number: int, row: Row, *, hidden: bool) -> None:
        row = {column: cell for column, cell in row.items() if cell.text}
        if row and hidden and self.read.hides(self.page, "A hidden row"):
            return
        unseen = self.hidden_columns.intersection(row) if self.hidden_columns else ()
        if unseen and self.read.hides(self.page, "A hidden column"):
            row = {column: cell for column, cell in row.items() if column not in unseen}
        self._cells += len(row)
        self._characters += sum([len(cell.text) for cell in row.values()])
        self._check()
        if row:
            self.rows[number] = row

    def skips(self, name: str, *, hidden: bool) -> bool:
        """Whether the sheet is left out. Its page is then empty, so that the others keep theirs."""
        if skipped := hidden and self.read.hides(self.page, f"The hidden sheet {name}"):
            self.read.pages.append(())
        return skipped

    def end_sheet(self, name: str, more: Iterable[Block] = ()) -> None:
        tables = (block for rows in _tables(self.rows) for block in self._blocks(rows))
        self.read.pages.append([Block("heading", plain_line(name), level=1), *tables, *more])
        self.rows, self.hidden_columns = {}, set()

    def _blocks(self, rows: Sequence[Row]) -> Iterator[Block]:
        """Titles stand above a table, and are no part of it."""
        top = next((at for at, row in enumerate(rows) if len(row) > 1), int(len(rows) == 1))
        yield from (Block("paragraph", c.text, c.runs) for row in rows[:top] for c in row.values())
        columns = sorted({column for row in rows[top:] for column in row})
        self._slots += len(columns) * (len(rows) - top)
        self._check()
        grid = (tuple(row.get(column, EMPTY_CELL) for column in columns) for row in rows[top:])
        yield Block("table", rows=tuple(grid), header_rows=1)

    def _check(self) -> None:
        if max(self._cells, self._slots) > MOST_CELLS:
            raise DocumentError("over_limit", f"it has over {MOST_CELLS:,} cells")
        if self._characters > MOST_CHARACTERS:
            raise DocumentError("over_limit", f"it has over {MOST_CHARACTERS:,} characters")


def _tables(numbered: Mapping[int, Row]) -> Iterator[list[Row]]:
    """An empty row ends a table only if a new header follows it: words, over figures."""
    numbers = sorted(numbered)
    table: list[Row] = []
    for at, number in enumerate(numbers):
        if table and number - 1 not in numbered:
            following = (numbered[each] for each in numbers[at : at + _LOOKAHEAD])
            wide = islice((row for row in following if len(row) > 1), 2)
            has_numbers = [any(is_number(c.text) for c in row.values()) for row in wide]
            if has_numbers == [False, True]:
                yield table
                table = []
        table.append(numbered[number])
    if table:
        yield table
