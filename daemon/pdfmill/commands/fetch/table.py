"""The shape of a URL list: bare lines, or a table with some separator and perhaps a header.

`csv` splits the cells. Its `Sniffer` cannot choose the separator, as it cuts URLs at their commas.
"""

import csv
import io
import re
from typing import NamedTuple

from pdfmill.errors import ConfigError

_WRAPPED = re.compile(r"""<(.*)>|["“„'‘](.*)["”“'’]|=HYPERLINK\("([^"]*)".*""", re.IGNORECASE)
_URL_HEADING = re.compile(r"(pdf|file|document|download)?(url|uri|link|href|address)s?|pdfs?")
_ANY_ADDRESS = re.compile(r"(\w+://|www\.|[\w-]+(\.[\w-]+)+(:\d+)?/)\S")

Rows = dict[int, list[str]]
"""The cells of each row, by the number of its first line."""


class Table(NamedTuple):
    header: list[str]
    """Empty if there is none."""
    rows: Rows
    """Those below the header that hold anything."""


def url_in(cell: str) -> str | None:
    if wrapped := _WRAPPED.fullmatch(cell):
        cell = "".join(wrapped.groups("")).strip()
    return cell if cell.lower().startswith(("http://", "https://")) else None


def folded(heading: str) -> str:
    """`File name`, `file_name` and `FILENAME` are one heading."""
    return re.sub(r"[\W_]", "", heading.casefold())


def is_url_heading(heading: str) -> bool:
    return bool(_URL_HEADING.fullmatch(folded(heading)))


def read_table(text: str, *, is_csv: bool, url_heading: str | None) -> Table:
    text, separators = re.sub("[\u200b\u200e\u200f\u2060]", "", text), "\t;,|"
    if stated := re.match(r'"?sep=(.)"?(?=\n)', text, re.IGNORECASE):
        text, separators = text[stated.end() :], stated[1]
    tables = {s: _table(_split(text, s), url_heading) for s in separators if s in text}
    if not (fitting := [s for s in tables if _has_columns(tables[s], s, is_csv)]):
        return _table({n: [x.strip()] for n, x in enumerate(text.split("\n"), 1)}, url_heading)
    separator = max(fitting, key=lambda each: _fit(tables[each]))
    for line, row in tables[separator].rows.items():
        if any(re.search(r"\n.*https?://", cell) for cell in row):
            try:  # A quote that is left open swallows the rows below it.
                _split(text, separator, strict=True)
                break
            except csv.Error:
                raise ConfigError(f'line {line} opens a " and does not close it') from None
    return tables[separator]


def _split(text: str, separator: str, *, strict: bool = False) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows, line = {}, 1
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    for cells in reader:
        rows[line], line = [cell.strip() for cell in cells], reader.line_num + 1
    return rows


def _table(rows: Rows, url_heading: str | None) -> Table:
    """Without titles, comments and empty rows. The header is the likeliest row above the data."""
    rows = {line: row for line, row in rows.items() if any(row)}
    first = next((line for line, row in rows.items() if _is_data(row)), float("inf"))

    def likelihood(line: int) -> tuple[int, ...]:
        cells = list(filter(None, rows[line]))
        is_asked_for = bool(url_heading and folded(url_heading) in map(folded, cells))
        return is_asked_for, any(map(is_url_heading, cells)), len(cells), line

    top = max((line for line in rows if line < first), key=likelihood, default=0)
    header = rows.get(top, [])
    below = ((line, row) for line, row in rows.items() if line > top and row != header)
    return Table(header, {line: row for line, row in below if not _is_comment(row)})


def _is_comment(row: list[str]) -> bool:
    """In a table, `#12` is more likely a number."""
    return row[0].startswith("#") and not any(map(url_in, row[1:]))


def _is_data(row: list[str]) -> bool:
    return not _is_comment(row) and any(url_in(cell) or _ANY_ADDRESS.match(cell) for cell in row)


def _has_columns(table: Table, separator: str, is_csv: bool) -> bool:
    """Commas and semicolons are legal in URLs, so they separate cells only on further evidence."""
    if len(table.header) > 1 and any(map(is_url_heading, table.header)):
        return True
    data = list(filter(_is_data, table.rows.values()))
    split = [row for row in data if len(row) > 1]
    is_expected = separator == "\t" or len(table.header) > 1 or (is_csv and not table.header)
    may_cut_a_url = any(
        url_in(first) and not first.lower().endswith(".pdf") and any(rest) for first, *rest in split
    )
    return 2 * len(split) > len(data) and (is_expected or not may_cut_a_url)


def _fit(table: Table) -> tuple[int, ...]:
    header, rows = table.header, table.rows.values()
    return (
        any(map(is_url_heading, header)),
        sum(map(_is_data, rows)),
        sum(len(row) == len(header) > 1 for row in rows),
        sum((url_in(cell) or "").lower().endswith(".pdf") for row in rows for cell in row),
    )
