"""What a URL list asks for: each URL once, and the name that its file is to have."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pdfmill.commands.fetch.table import Table, folded, is_url_heading, read_table, url_in
from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.service.download.suggested_names import name_in_cell, name_in_url
from pdfmill.system.disk.files import free_names
from pdfmill.system.disk.textfile import read_text

_NAME_HEADINGS = ("filename", "pdfname", "documentname", "name", "file")
_WORKBOOKS = (".xls", ".xlsx", ".ods", ".numbers")


class Link(NamedTuple):
    line: int
    url: str
    name: str | None
    """None if only the server can tell."""


@dataclass
class UrlList:
    """A list as it was read: what to download, and what to tell the user of the other lines."""

    links: list[Link] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)
    """What is wrong, by line."""
    empty: list[int] = field(default_factory=list)
    """The lines of a table that hold something, but nothing where the URL goes."""
    repeats: int = 0


def read_list(path: Path, url_column: str | None = None, name_column: str | None = None) -> UrlList:
    """A column is given by its heading, or by its number from 1."""
    if path.suffix.lower() in _WORKBOOKS:
        raise ConfigError(f"{shown(path)} is a workbook. Save its sheet as CSV, and give that.")
    text = read_text(path)
    try:
        is_csv = path.suffix.lower() in (".csv", ".tsv") or bool(url_column or name_column)
        table = read_table(text, is_csv=is_csv, url_heading=url_column)
        urls = _column(table, url_column) if url_column else _find_urls(table)
        names = _column(table, name_column) if name_column else _find_names(table, urls)
    except ConfigError as error:
        raise ConfigError(f"{shown(path)}: {error}.") from None
    return _gather(table, urls, names)


def _gather(table: Table, urls: int, names: int | None) -> UrlList:
    found, seen = UrlList(), set()
    for line, row in table.rows.items():
        url = (url_in(_cell(row, urls)) or "").partition("#")[0].strip()
        if fault := _fault(row, _cell(row, urls), table.header):
            found.faults[line] = fault
        elif not url:
            found.empty.append(line)
        elif url in seen:
            found.repeats += 1
        else:
            seen.add(url)
            name = name_in_cell(_cell(row, names)) or name_in_url(url)
            found.links.append(Link(line, url, name))
    found.links = list(_with_distinct_names(found.links))
    return found


def _cell(row: list[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def _fault(row: list[str], cell: str, header: list[str]) -> str | None:
    if len(header) > 1 and any(row[len(header) :]):
        return "it has more cells than the header; put quotes around a cell that holds a separator"
    if cell and not url_in(cell):
        return "its URL does not start with http:// or https://"
    if re.search(r"(\s|\.pdf[,;])https?://", cell[1:], re.IGNORECASE):
        return "it holds several URLs; give each a line of its own"
    return None


def _with_distinct_names(links: list[Link]) -> Iterator[Link]:
    """Numbered in the order of the list, so that names do not depend on who finishes first."""
    taken: set[str] = set()
    candidates: dict[str, Iterator[str]] = {}
    for link in links:
        if link.name:
            names = candidates.setdefault(link.name, free_names(link.name))
            name = next(each for each in names if each.casefold() not in taken)
            taken.add(name.casefold())
            link = link._replace(name=name)
        yield link


def _column(table: Table, wanted: str) -> int:
    matches = [at for at, each in enumerate(table.header) if folded(each) == folded(wanted)]
    width = max(map(len, table.rows.values()), default=0)
    if len(matches) > 1:
        raise ConfigError(f"several columns are called {wanted}. Give the number of one")
    if matches:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= width:
        return int(wanted) - 1
    known = ", ".join(filter(None, table.header))
    hint = f"Its columns are: {known}" if known else "It has no header, so give a number from 1"
    raise ConfigError(f"there is no column {wanted}. {hint}")


def _find_urls(table: Table) -> int:
    header, rows = table.header, table.rows.values()
    cells = [(at, url) for row in rows for at, cell in enumerate(row) if (url := url_in(cell))]
    counts = Counter(at for at, _ in cells)
    pdfs = Counter(at for at, url in cells if name_in_url(url))
    if not counts:
        raise ConfigError("it holds no URL. Each must start with http:// or https://")
    for obvious in (
        list(counts),
        [at for at in counts if "pdf" in folded(_cell(header, at))],
        [at for at in counts if 2 * pdfs[at] > counts[at]],
        [at for at in counts if is_url_heading(_cell(header, at)) and not pdfs.keys() - {at}],
    ):
        if len(obvious) == 1:
            return obvious[0]
    choices = ", ".join(_cell(header, at) or str(at + 1) for at in sorted(counts))
    raise ConfigError(f"several columns hold URLs: {choices}. Choose one with --url-column")


def _find_names(table: Table, urls: int) -> int | None:
    for heading in _NAME_HEADINGS:
        if any(at != urls and folded(each) == heading for at, each in enumerate(table.header)):
            return _column(table, heading)
    return None
