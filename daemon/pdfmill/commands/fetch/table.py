"""The shape of a URL list: bare lines, or a table with some separator and perhaps a header."""

import csv
import io
import re
from dataclasses import dataclass
from typing import NamedTuple

from pdfmill.errors import ConfigError

_SEPARATORS = "\t;,|"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")
_WRAPPED = re.compile(r"""<(.*)>|["“„'‘](.*)["”“'’]|=HYPERLINK\("([^"]*)".*""", re.IGNORECASE)
_URL_HEADING = re.compile(r"(pdf|file|document|download)?(url|uri|link|href|address)s?|pdfs?")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Empty if there is none."""
    rows: list[Row]
    """Those below the header that hold anything."""


def url_in(cell: str) -> str | None:
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = next(part for part in wrapped.groups() if part is not None).strip()
    return cell if cell.lower().startswith(("http://", "https://")) else None


def folded(heading: str) -> str:
    """`File name`, `file_name` and `FILENAME` are one heading."""
    return re.sub(r"[\W_]", "", heading.casefold())


def is_url_heading(heading: str) -> bool:
    return bool(_URL_HEADING.fullmatch(folded(heading)))


def read_table(text: str, *, is_csv: bool, url_heading: str | None) -> Table:
    """Commas and semicolons are legal in URLs, so one parts cells only on further evidence."""
    text = _INVISIBLE.sub("", text)
    stated = re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE)
    text = text.replace(stated[0], "\n", 1) if stated else text
    tables = {
        separator: _shaped(_cells(text, separator), url_heading)
        for separator in (stated[1] if stated else _SEPARATORS)
        if separator in text
    }
    fitting = [s for s, table in tables.items() if _is_parted(table, is_csv or s == "\t")]
    if not fitting:
        lines = enumerate(text.split("\n"), 1)
        return _shaped([Row(number, [line.strip()]) for number, line in lines], url_heading)
    separator = max(fitting, key=lambda each: _fit(tables[each]))
    _check_quotes(text, separator, tables[separator])
    return tables[separator]


def _cells(text: str, separator: str, *, strict: bool = False) -> list[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    for cells in reader:
        rows.append(Row(line, [cell.strip() for cell in cells]))
        line = reader.line_num + 1
    return rows


def _shaped(rows: list[Row], url_heading: str | None) -> Table:
    """Without titles, comments and empty rows."""
    rows = [row for row in rows if any(row.cells)]
    first = next((at for at, row in enumerate(rows) if _is_data(row)), len(rows))

    def likeness(at: int) -> tuple[bool, bool, int]:
        headings = [cell for cell in rows[at].cells if cell]
        is_asked_for = bool(url_heading) and folded(url_heading or "") in map(folded, headings)
        is_wide = len(headings) > 1
        return is_asked_for, any(map(is_url_heading, headings)), is_wide * len(headings)

    at = max(reversed(range(first)), key=likeness, default=None)
    header = [] if at is None else rows[at].cells
    below = rows[0 if at is None else at + 1 :]
    return Table(header, [row for row in below if row.cells != header and not _is_comment(row)])


def _is_comment(row: Row) -> bool:
    """In a table, `#12` is more likely a number."""
    return row.cells[0].startswith("#") and not any(map(url_in, row.cells[1:]))


def _is_data(row: Row) -> bool:
    return not _is_comment(row) and any(url_in(c) or _is_other_address(c) for c in row.cells)


def _is_other_address(cell: str) -> bool:
    return bool(re.match(r"(\w+://|www\.|[\w-]+(\.[\w-]+)+(:\d+)?/)\S", cell))


def _is_parted(table: Table, is_expected: bool) -> bool:
    data = [row for row in table.rows if _is_data(row)]
    parted = [row for row in data if len(row.cells) > 1]
    if not parted:
        return len(table.header) > 1 and any(map(is_url_heading, table.header))
    if len(table.header) > 1 and any(map(is_url_heading, table.header)):
        return True
    if 2 * len(parted) <= len(data):
        return False
    return (
        len(table.header) > 1
        or (is_expected and not table.header)
        or all(_starts_with_whole_cell(row) for row in parted)
    )


def _starts_with_whole_cell(row: Row) -> bool:
    first = row.cells[0]
    return not url_in(first) or first.lower().endswith(".pdf") or not any(row.cells[1:])


def _fit(table: Table) -> tuple[int, ...]:
    urls = [url for row in table.rows for url in map(url_in, row.cells) if url]
    return (
        any(map(is_url_heading, table.header)),
        sum(map(_is_data, table.rows)),
        sum(len(row.cells) == len(table.header) > 1 for row in table.rows),
        sum(url.lower().endswith(".pdf") for url in urls),
    )


def _check_quotes(text: str, separator: str, table: Table) -> None:
    """A quote that is left open swallows the rows below it."""
    for row in table.rows:
        if any(re.search(r"\n.*https?://", cell) for cell in row.cells):
            try:
                _cells(text, separator, strict=True)
            except csv.Error:
                raise ConfigError(f'line {row.line} opens a " and does not close it') from None
            return
