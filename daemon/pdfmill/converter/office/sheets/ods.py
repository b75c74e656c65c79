"""An OpenDocument workbook, read a row at a time. It stores each cell's text as it is shown."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import groupby

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import joined
from pdfmill.converter.office.look import WHITE, Look
from pdfmill.converter.office.odf import DRAW, Text
from pdfmill.converter.office.odf_styles import Styles, look_of
from pdfmill.converter.office.package import Element, Package, attribute, local_name
from pdfmill.converter.office.sheets.grid import LAST_COLUMN, Row, Workbook
from pdfmill.model import runs
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Cell, concatenated, without_emphasis

_UNSIGNED = re.compile(r"(?=.*[1-9])(?!.*[CD][Rr])[^-−–(<▲△]+")
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
_VALUES = ("string-value", "date-value", "time-value", "boolean-value", "value")


def read_ods(package: Package, read: Read) -> None:
    elements = package.stream(
        "content.xml", "automatic-styles", "table-column", "table-row", "shapes", "table"
    )
    reader = _Reader(package, read, [])
    for sheet, parts in groupby(elements, _sheet_of):
        if local_name(sheet) == "table":
            reader.add_sheet(sheet, parts)
        else:
            reader = _Reader(package, read, [deepcopy(sheet)])


def _sheet_of(element: Element) -> Element:
    return next(element.iterancestors("{*}table"), element)


class _Reader:
    def __init__(self, package: Package, read: Read, automatic: list[Element]) -> None:
        self._book = Workbook(read)
        self._text = Text(package, read, Styles(package, automatic))
        self._looks: dict[str, Look] = {}
        self._column_styles: list[str] = []
        self._rows = 0

    def add_sheet(self, sheet: Element, parts: Iterator[Element]) -> None:
        self._column_styles, self._rows = [], 0
        is_hidden = self._text.styles.of(attribute(sheet, "style-name")).get("display") == "false"
        readers = {"table-column": self._column, "table-row": self._row, "shapes": self._draw}
        with self._book.sheet(attribute(sheet, "name"), hidden=is_hidden):
            for element in parts:
                readers.get(local_name(element), len)(element)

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
            if text := self._cell(cell, column):
                row.update(dict.fromkeys(range(column, end), text))
            column = end
        first, self._rows = self._rows, self._rows + _repeats(element, "rows")
        for number in range(first, self._rows) if row else ():
            self._book.add(number, row, hidden=_is_hidden(element))
            if number not in self._book.rows:
                break

    def _cell(self, cell: Element, column: int) -> Cell:
        name = attribute(cell, "style-name") or "".join(self._column_styles[column : column + 1])
        if name not in self._looks:
            look = look_of(self._text.styles.of(name), Look(ground=WHITE))
            self._looks[name] = look.styled(bold=False, italic=False)
        look = self._looks[name]
        look = look._replace(hidden=True) if local_name(cell) == "covered-table-cell" else look
        if not len(cell):
            return (
                self._book.cell([(_stored(cell), look)])
                if attribute(cell, "value-type")
                else Cell()
            )
        for shape in cell.findall(f"{DRAW}*"):
            self._draw(shape)
            cell.remove(shape)
        if len(cell) == 1 and not len(cell[0]):
            text = self._book.cell([(cell[0].text or "", look)])
        else:
            text = Cell(*without_emphasis(joined(self._text.blocks(cell, look), "\n")))
        # Its format may show that it is negative only by making it red, or may show nothing.
        if (value := attribute(cell, "value")).startswith("-") and _UNSIGNED.fullmatch(text.text):
            record(Reason.NUMBER_FORMAT, "", "-")
            return Cell(*concatenated([runs.Text("-"), text], ""))
        if value.strip("0") and not "".join(cell.itertext()):
            return self._book.cell([(_stored(cell), look._replace(hidden=True))])
        return text

    def _draw(self, shapes: Element) -> None:
        self._book.drawn += self._text.blocks(shapes, Look())


def _stored(cell: Element) -> str:
    """Return the value of a cell whose writer did not say how it is shown."""
    value = next(filter(None, (attribute(cell, name) for name in _VALUES)), "")
    kind = attribute(cell, "value-type")
    if kind == "time" and (time := _DURATION.fullmatch(value)):
        value = ":".join(time.groups())
    elif kind in ("date", "boolean"):
        value = value.replace("T", " ") if kind == "date" else value.upper()
    record(Reason.NUMBER_FORMAT, "", value := f"{value} {attribute(cell, 'currency')}")
    return value


def _repeats(element: Element, what: str) -> int:
    return max(1, int(attribute(element, f"number-{what}-repeated", "1")))


def _is_hidden(line: Element) -> bool:
    return attribute(line, "visibility", "visible") != "visible"
