"""From a sheet's cells to the blocks of its page."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import Runs, leave_out, lines_of
from pdfmill.converter.office.look import Look
from pdfmill.converter.office.number_formats import around_text, formatted
from pdfmill.converter.text.lines import plain_line
from pdfmill.converter.text.numerals import is_number
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import (
    EMPTY_CELL,
    PLAIN,
    Cell,
    concatenated,
)

LAST_COLUMN = 16_384
MOST_CELLS = 5_000_000
MOST_CHARACTERS = 100_000_000
"""Both in a whole workbook. The empty cells within a table count."""

Row = dict[int, Cell]
"""The cells that show something, by column."""

_LOOKAHEAD = 4


class Workbook:
    """Is given each sheet's rows in turn."""

    def __init__(self, read: Read) -> None:
        self.read = read
        self.rows: dict[int, Row] = {}
        self.hidden_columns: set[int] = set()
        self.drawn: list[Block] = []
        """What the sheet's text boxes and charts say."""
        self._formatted: list[tuple[str, str]] = []
        """The numbers of the row in hand. A change for each would take more room than its cell."""
        self._cells = self._slots = self._characters = 0

    def cell(self, runs: Runs) -> Cell:
        if len(runs) == 1 and "\n" not in runs[0][0] and runs[0][1].style == PLAIN:
            return Cell(plain_line(runs[0][1].applied(runs[0][0], self.read)))
        return Cell(*concatenated(lines_of(runs, self.read), "\n"))

    def text(self, runs: Runs, format: str) -> Cell:
        """A format may put words around a text, or hide it."""
        if (around := around_text(format)) is None:
            return self.cell([(text, look._replace(hidden=True)) for text, look in runs])
        if runs and any(around):
            record(Reason.NUMBER_FORMAT, "", "".join(around))
            runs = [(around[0], runs[0][1]), *runs, (around[1], runs[0][1])]
        return self.cell(runs)

    def number(self, stored: str, format: str, look: Look, *, from_1904: bool) -> Cell:
        text = formatted(value := float(stored), format, from_1904=from_1904)
        if value and not text:  # Its format is one that shows nothing.
            text, look = formatted(value, "General"), look._replace(hidden=True)
        if stored != text:
            self._formatted.append((stored, text))
        return self.cell([(text, look._replace(colour=None) if "[" in format else look)])

    def add(self, number: int, row: Row, *, hidden: bool) -> None:
        if self._formatted:
            stored, shown = zip(*self._formatted, strict=True)
            record(Reason.NUMBER_FORMAT, " ".join(stored), " ".join(shown))
            self._formatted = []
        row = {column: cell for column, cell in row.items() if cell.text}
        if row and hidden and self.read.hides("A hidden row"):
            self._leave_out(row, list(row))
        unseen = self.hidden_columns.intersection(row) if self.hidden_columns else ()
        if unseen and self.read.hides("A hidden column"):
            self._leave_out(row, unseen)
        self._cells += len(row)
        self._characters += sum([len(cell.text) for cell in row.values()])
        self._check()
        if row:
            self.rows[number] = row

    def merge(self, rows: range, columns: range) -> None:
        """A merged cell shows only its first, and the others may keep their values."""
        for number in rows if len(rows) < len(self.rows) else [n for n in self.rows if n in rows]:
            row, first = self.rows.get(number, {}), (rows.start, columns.start)
            covered = [at for at in row if at in columns and (number, at) != first]
            if covered and self.read.hides("A cell that a merged one covers"):
                self._leave_out(row, covered)

    def _leave_out(self, row: Row, columns: Iterable[int]) -> None:
        record(Reason.HIDDEN, " ".join(row.pop(column).text for column in columns), "")

    @contextmanager
    def sheet(self, name: str, *, hidden: bool) -> Iterator[None]:
        """Add a page of the rows that come within the block. A hidden sheet's page is empty."""
        is_left_out = hidden and self.read.hides(f"The hidden sheet {name}")
        with self.read.quietly() if is_left_out else nullcontext():
            yield
        rows = {number: row for number, row in self.rows.items() if row}
        blocks = [*(block for table in _tables(rows) for block in self._blocks(table)), *self.drawn]
        if is_left_out:
            leave_out(blocks)
        else:
            record(Reason.LIST_MARKER, "", name)
        heading = Block("heading", plain_line(name), level=1)
        self.read.pages.append(() if is_left_out else [heading, *blocks])
        self.rows, self.hidden_columns, self.drawn = {}, set(), []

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
