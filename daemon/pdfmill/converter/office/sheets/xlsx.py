"""An Excel workbook, read a row at a time."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pdfmill.converter.office.look import SHIFTS, Look, may_hold_text, warn_of_picture
from pdfmill.converter.office.package import Element, Package, attribute, local_name
from pdfmill.converter.office.sheets.grid import LAST_COLUMN, Row, Runs, Workbook
from pdfmill.converter.office.sheets.numbers import BUILT_IN
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block
from pdfmill.model.runs import (
    Cell,
    runs_of,
    styled,
)

_TRUE = ("1", "true")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_REFERENCE = re.compile(r"([A-Z]{1,3})(\d+)")


class _Style(NamedTuple):
    format: str = "General"
    look: Look = Look()


def read_xlsx(package: Package, read: Read) -> None:
    reader = _Reader(package, read)
    relations = package.relations(package.main)
    for sheet in package.xml(package.main).iterfind("{*}sheets/{*}sheet"):
        name = sheet.get("name", "")
        if not reader.book.skips(name, hidden=sheet.get("state", "visible") != "visible"):
            reader.add_sheet(name, relations[attribute(sheet, "id")].target)


class _Reader:
    def __init__(self, package: Package, read: Read) -> None:
        self.book = Workbook(read)
        self._package = package
        root = package.xml(package.main)
        self._from_1904 = any(e.get("date1904") in _TRUE for e in root.iter("{*}workbookPr"))
        # Libraries that write a workbook cannot calculate its formulas, and may store 0 for each.
        self._may_be_stale = any(e.get("fullCalcOnLoad") in _TRUE for e in root.iter("{*}calcPr"))
        self._styles = {str(number): style for number, style in enumerate(_styles(package))}
        self._strings = [
            _runs(item)
            for name in package.related(package.main, "sharedStrings")
            for item in package.stream(name, "si")
        ]
        self._zeros: list[tuple[int, int, str]] = []
        self._has_results = False

    def add_sheet(self, name: str, part: str) -> None:
        self._zeros, self._has_results = [], False
        number, links = 0, self._package.relations(part)
        for element in self._package.stream(part, "col", "row", "hyperlink"):
            is_hidden = element.get("hidden") in _TRUE
            if (tag := local_name(element)) == "row":
                number = int(element.get("r", number + 1))
                self.book.add(number, self._row(element, number), hidden=is_hidden)
            elif tag == "col" and is_hidden:
                last = min(int(element.get("max", 0)), LAST_COLUMN)
                self.book.hidden_columns.update(range(max(1, int(element.get("min", 1))), last + 1))
            elif tag == "hyperlink" and (link := links.get(attribute(element, "id"))):
                self._link(element.get("ref", ""), link.target)
        for number, column, formula in () if self._has_results else self._zeros:
            if column in self.book.rows.get(number, ()):
                self.book.rows[number][column] = self._as_formula(formula)
        self.book.end_sheet(name, list(self._drawings(part)))

    def _row(self, row: Element, number: int) -> Row:
        cells, column = {}, 0
        for cell in row:
            reference = cell.get("r")
            column = _column(reference.rstrip("0123456789")) if reference else column + 1
            value = formula = None
            for child in cell:
                if (tag := str(child.tag)[-2:]) == "}v":
                    value = child.text
                elif tag == "}f":
                    formula = child.text or ""
            if formula is not None and value == "0" and self._may_be_stale:
                self._zeros.append((number, column, formula))
            elif formula is not None and value:
                self._has_results = True
            if formula is not None and value is None and cell.get("t") != "str":
                cells[column] = self._as_formula(formula)
            elif len(cell):
                cells[column] = self._cell(cell, value or "")
        return cells

    def _cell(self, cell: Element, value: str) -> Cell:
        format, look = self._styles.get(cell.get("s", "0")) or _Style()
        runs: list[tuple[str, Look | None]] = [(value, look)]
        match cell.get("t", "n"):
            case "n" if value:
                return self.book.number(float(value), format, look, from_1904=self._from_1904)
            case "s" if value:
                runs = self._strings[int(value)]
            case "inlineStr":
                runs = [run for item in cell.iterfind("{*}is") for run in _runs(item)]
            case "b":
                runs = [("TRUE" if value in _TRUE else "FALSE", look)]
        return self.book.cell([(text, own or look) for text, own in runs])

    def _as_formula(self, formula: str) -> Cell:
        message = "Some formulas have no stored result, and are given as they are written. "
        self.book.read.warn(self.book.page, "missing_text", f"{message}Open the file and save it.")
        return Cell(plain_line(f"={formula}"))

    def _link(self, reference: str, address: str) -> None:
        if found := _REFERENCE.match(reference):
            row, column = self.book.rows.get(int(found[2]), {}), _column(found[1])
            if column in row:
                runs = (
                    (text, style._replace(link=address)) for text, style in runs_of(row[column])
                )
                row[column] = Cell(*styled(runs))

    def _drawings(self, part: str) -> Iterator[Block]:
        """Text boxes, and the titles of charts, whose figures are in the cells."""
        package = self._package
        for drawing in package.related(part, "drawing"):
            if any(may_hold_text(package.head(name)) for name in package.related(drawing, "image")):
                warn_of_picture(self.book.read, self.book.page)
            for name in (drawing, *package.related(drawing, "chart")):
                for paragraph in package.xml(name).iter("{*}p"):
                    runs = [run for each in paragraph.iter("{*}r") for run in _drawn(each)]
                    yield Block("paragraph").with_text(self.book.cell(runs))


def _drawn(run: Element) -> Runs:
    shifts = (float(each.get("baseline", "0").rstrip("%")) for each in run.iterfind("{*}rPr"))
    return [(run.findtext("{*}t", ""), Look(shift=sum(shifts)))]


def _runs(item: Element) -> list[tuple[str, Look | None]]:
    """A string's runs. Those with no look of their own have the cell's."""
    runs: list[tuple[str, Look | None]] = []
    for child in item:
        if local_name(child) == "t":
            runs.append((child.text or "", None))
        elif local_name(child) == "r":
            font = child.find("{*}rPr")
            runs.append((child.findtext("{*}t", ""), None if font is None else _look(font)))
    return [(_ESCAPED.sub(lambda code: chr(int(code[1], 16)), text), look) for text, look in runs]


def _look(font: Element) -> Look:
    found = {local_name(each): each.get("val", "1") for each in font}
    return Look(
        struck=found.get("strike") in _TRUE, shift=SHIFTS.get(found.get("vertAlign", ""), 0)
    )


def _styles(package: Package) -> Iterator[_Style]:
    for root in map(package.xml, package.related(package.main, "styles")):
        own = root.iterfind("{*}numFmts/*")
        formats = BUILT_IN | {int(e.get("numFmtId", 0)): e.get("formatCode", "") for e in own}
        fonts = dict(enumerate(root.iterfind("{*}fonts/*")))
        # A table's style or a condition may colour a cell that has no fill of its own.
        on_paper = root.find("{*}dxfs/*") is None and not package.has_folder("xl/tables/")
        for style in root.iterfind("{*}cellXfs/*"):
            look = Look()
            if (font := fonts.get(int(style.get("fontId", 0)))) is not None:
                colours = (each.get("rgb", "").upper()[-6:] for each in font.iter("{*}color"))
                is_white = "FFFFFF" in colours and style.get("fillId", "0") == "0"
                look = _look(font)._replace(hidden=is_white and on_paper)
            yield _Style(formats.get(int(style.get("numFmtId", 0)), "General"), look)


@lru_cache(maxsize=LAST_COLUMN)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[:3][::-1]))
