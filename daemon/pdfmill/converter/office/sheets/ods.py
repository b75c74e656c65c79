"""An OpenDocument workbook, read a row at a time. It stores each cell's text as it is shown."""

import re
from collections.abc import Iterator
from copy import deepcopy

from pdfmill.converter.office.look import Look, may_hold_text, warn_of_picture
from pdfmill.converter.office.odf import DRAW, TEXT, Styles, look_of, named_styles
from pdfmill.converter.office.package import Element, Package, attribute, local_name
from pdfmill.converter.office.sheets.grid import LAST_COLUMN, Row, Workbook
from pdfmill.converter.parts import Read
from pdfmill.model import Block
from pdfmill.model.runs import (
    Cell,
    Text,
    concatenated,
)

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_UNSIGNED = re.compile(r"(?=.*[1-9])(?!.*[CD][Rr])[^-−–(<▲△]+")
_GAPS = {"s": " ", "tab": " ", "line-break": "\n"}


def read_ods(package: Package, read: Read) -> None:
    reader = _Reader(package, read)
    parts = "automatic-styles", "table-column", "table-row", "shapes", "table"
    for element in package.stream("content.xml", *parts):
        reader.take(element)


class _Reader:
    def __init__(self, package: Package, read: Read) -> None:
        self._package = package
        self._book = Workbook(read)
        self._styles = Styles()
        self._column_styles: list[str] = []
        self._rows = 0
        self._drawn: list[Block] = []

    def take(self, element: Element) -> None:
        tag = local_name(element)
        if tag == "automatic-styles":
            self._styles = Styles(*named_styles(self._package), deepcopy(element))
            return
        sheet = next(element.iterancestors(f"{_TABLE}table"), element)
        is_hidden = self._styles.of(sheet.get(f"{_TABLE}style-name", "")).get("display") == "false"
        if tag == "table":
            name = attribute(sheet, "name")
            if not self._book.skips(name, hidden=is_hidden):
                self._book.end_sheet(name, self._drawn)
            self._column_styles, self._rows, self._drawn = [], 0, []
        elif self._book.read.keep_hidden or not is_hidden:
            readers = {"table-column": self._column, "table-row": self._row, "shapes": self._draw}
            readers[tag](element)

    def _column(self, column: Element) -> None:
        first = len(self._column_styles)
        count = min(_repeats(column, "columns"), LAST_COLUMN - first)
        self._column_styles += [attribute(column, "default-cell-style-name")] * count
        if _is_hidden(column):
            self._book.hidden_columns.update(range(first, first + count))

    def _row(self, element: Element) -> None:
        row: Row = {}
        column = 0
        for cell in element:
            end = min(column + _repeats(cell, "columns"), LAST_COLUMN)
            if cell.tag == f"{_TABLE}table-cell" and (text := self._cell(cell, column)):
                row.update(dict.fromkeys(range(column, end), text))
            column = end
        first, self._rows = self._rows, self._rows + _repeats(element, "rows")
        for number in range(first, self._rows) if row else ():
            self._book.add(number, row, hidden=_is_hidden(element))
            if number not in self._book.rows:
                break

    def _cell(self, cell: Element, column: int) -> Cell:
        if not len(cell):
            return self._book.cell([(attribute(cell, "value"), Look())])
        name = cell.get(f"{_TABLE}style-name") or "".join(self._column_styles[column : column + 1])
        runs: list[tuple[str, Look]] = []
        link = ""
        for child in cell:
            if child.tag == f"{TEXT}p":
                runs += [("\n", Look())] * bool(runs)
                runs += self._runs(child, self._styles.of(name))
                link = link or (attribute(child.find(f"{TEXT}a"), "href") if len(child) else "")
            elif str(child.tag).startswith(DRAW):
                self._draw(child)
        text = self._book.cell(runs, link)
        # Its format may show that it is negative only by making it red.
        is_negative = cell.get(f"{_OFFICE}value", "").startswith("-")
        if is_negative and _UNSIGNED.fullmatch(text.text):
            return Cell(*concatenated([Text("-"), text], ""))
        return text

    def _runs(self, element: Element, inherited: dict[str, str]) -> Iterator[tuple[str, Look]]:
        own = element.get(f"{TEXT}style-name")
        properties = inherited | self._styles.of(own) if own else inherited
        look = look_of(properties, on_paper="shape" not in properties)
        yield element.text or _GAPS.get(local_name(element), ""), look
        for child in element:
            yield from self._runs(child, properties)
            yield child.tail or "", look

    def _draw(self, shapes: Element) -> None:
        for paragraph in shapes.iter(f"{TEXT}p"):
            text = self._book.cell(list(self._runs(paragraph, {"shape": "true"})))
            self._drawn.append(Block("paragraph", text.text, text.runs))
        names = (attribute(image, "href") for image in shapes.iter(f"{DRAW}image"))
        pictures = (n for n in names if n.startswith("Pictures/") and n in self._package)
        if any(may_hold_text(self._package.head(name)) for name in pictures):
            warn_of_picture(self._book.read, self._book.page)


def _repeats(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}-repeated", 1)))


def _is_hidden(line: Element) -> bool:
    return line.get(f"{_TABLE}visibility", "visible") != "visible"
