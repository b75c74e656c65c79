"""An Excel workbook, read a row at a time."""

import re
from functools import cached_property, lru_cache

from pdfmill.converter.members import Read
from pdfmill.converter.office.drawing import Drawing
from pdfmill.converter.office.flow import add_comment
from pdfmill.converter.office.look import Look
from pdfmill.converter.office.package import TRUE, Element, Package, attribute, local_name
from pdfmill.converter.office.sheets.grid import LAST_COLUMN, Row, Workbook
from pdfmill.converter.office.sheets.xlsx_styles import CellStyle, Styles
from pdfmill.converter.text.lines import plain_line
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Cell, runs_of, styled

String = list[tuple[str, Look | None]]
"""Its runs. Those with no look of their own have the cell's."""

_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_REFERENCE = re.compile(r"([A-Z]{1,3})\$?(\d+)")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K\w{2}[\w+-]\w{3}|\d+|(&)|.)')
_USUAL = CellStyle()


def read_xlsx(package: Package, read: Read) -> None:
    book, shared, relations = Workbook(read), _Shared(package), package.relations(package.main)
    for sheet in package.xml(package.main).iterfind("{*}sheets/{*}sheet"):
        with book.sheet(sheet.get("name", ""), hidden=sheet.get("state", "visible") != "visible"):
            if relation := relations.get(attribute(sheet, "id")):  # A module of macros has none.
                _Sheet(package, relation.target, shared, book).read()


class _Shared:
    """What all sheets of a workbook use."""

    def __init__(self, package: Package) -> None:
        root = package.xml(package.main)
        self.from_1904 = any(e.get("date1904") in TRUE for e in root.iter("{*}workbookPr"))
        # Libraries that write a workbook cannot calculate its formulas, and may store 0 for each.
        self.may_be_stale = any(e.get("fullCalcOnLoad") in TRUE for e in root.iter("{*}calcPr"))
        self.styles = Styles(package)
        tables = package.related(package.main, "sharedStrings")
        self.strings = [self.string(item) for name in tables for item in package.stream(name, "si")]

    def string(self, item: Element) -> String:
        runs: String = []
        for child in item:
            if local_name(child) == "t":
                runs.append((child.text or "", None))
            elif local_name(child) == "r":
                font = child.find("{*}rPr")
                runs.append(
                    (child.findtext("{*}t", ""), None if font is None else self.styles.look(font))
                )
        return [
            (_ESCAPED.sub(lambda code: chr(int(code[1], 16)), text), look) for text, look in runs
        ]


class _Sheet:
    def __init__(self, package: Package, part: str, shared: _Shared, book: Workbook) -> None:
        self._package, self._part, self._shared, self._book = package, part, shared, book
        self._zeros: list[tuple[int, int, str]] = []
        self._has_results = False

    def read(self) -> None:
        package, book, number = self._package, self._book, 0
        for element in package.stream(
            self._part, "col", "row", "mergeCell", "hyperlink", "headerFooter"
        ):
            if local_name(element) == "row":
                number = int(element.get("r", number + 1))
                book.add(number, self._row(element, number), hidden=element.get("hidden") in TRUE)
            else:
                self._take(element)
        for number, column, formula in () if self._has_results else self._zeros:
            if column in book.rows.get(number, ()):
                book.rows[number][column] = self._as_formula(
                    formula, book.rows[number][column].text
                )
        for name in package.related(self._part, "drawing"):
            book.drawn += Drawing(package, name, book.read, self._shared.styles.theme).everything()
        # A threaded comment has a plain one too, for older programs.
        for name in package.related(self._part, "threadedComment"):
            record(Reason.COMMENT, "".join(package.xml(name).itertext()), "")
        for name in package.related(self._part, "comments"):
            for comment in package.xml(name).iter("{*}comment"):
                add_comment(book.read, "".join(comment.itertext()))

    def _take(self, element: Element) -> None:
        tag, book = local_name(element), self._book
        if tag == "col" and element.get("hidden") in TRUE:
            last = min(int(element.get("max", 0)), LAST_COLUMN)
            book.hidden_columns.update(range(max(1, int(element.get("min", 1))), last + 1))
        elif tag == "mergeCell":
            book.merge(*_area(element.get("ref", "")))
        elif tag == "hyperlink":
            self._link(element)
        elif tag == "headerFooter":
            for margin in element:
                record(Reason.RUNNING_TEXT, text := margin.text or "", "")
                name = "headers" if local_name(margin).endswith("Header") else "footers"
                book.read.add_margin(name, _MARGIN_CODE.sub(lambda code: code[1] or " ", text))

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
            if formula is not None and value == "0" and self._shared.may_be_stale:
                self._zeros.append((number, column, formula))
            elif formula is not None and value:
                self._has_results = True
            if formula is not None and value is None and cell.get("t") not in ("str", "inlineStr"):
                cells[column] = self._as_formula(formula, "")
            elif len(cell):
                cells[column] = self._cell(cell, value or "", number, column)
        return cells

    def _cell(self, cell: Element, value: str, number: int, column: int) -> Cell:
        format, look = self._shared.styles.cells.get(cell.get("s", "0"), _USUAL)
        if look.is_unseen and self._may_be_coloured(number, column):
            look = look._replace(ground=None)
        string: String = [(value, None)]
        match cell.get("t", "n"):
            case "n" if value.strip():
                return self._book.number(value, format, look, from_1904=self._shared.from_1904)
            case "s" if value:
                string = self._shared.strings[int(value)]
            case "inlineStr" if (item := cell.find("{*}is")) is not None:
                string = self._shared.string(item)
                record(Reason.REPEATED, value, "")
            case "b" if value:
                string = [("TRUE" if value in TRUE else "FALSE", None)]
                record(Reason.NUMBER_FORMAT, value, string[0][0])
        runs = [(text, own._replace(ground=look.ground) if own else look) for text, own in string]
        return self._book.text(runs, format)

    def _may_be_coloured(self, number: int, column: int) -> bool:
        """Whether a table's style or a condition may give the cell other colours than its own."""
        return any(number in rows and column in columns for rows, columns in self._coloured)

    @cached_property
    def _coloured(self) -> list[tuple[range, range]]:
        """These follow the cells, so the sheet is read a further time. Few sheets need them."""
        package = self._package
        areas = [package.xml(name).get("ref", "") for name in package.related(self._part, "table")]
        for each in package.stream(self._part, "row", "conditionalFormatting"):
            areas += (each.get("sqref") or each.findtext("{*}sqref", "")).split()
        return list(map(_area, areas))

    def _as_formula(self, formula: str, stored: str) -> Cell:
        message = "Some formulas have no stored result, and are given as they are written. "
        self._book.read.warn("missing_text", f"{message}Open the file and save it.")
        record(Reason.NUMBER_FORMAT, stored, f"={formula}")
        return Cell(plain_line(f"={formula}"))

    def _link(self, link: Element) -> None:
        relation = self._package.relations(self._part).get(attribute(link, "id"))
        rows, columns = _area(link.get("ref", ""))
        if relation and columns.start in (row := self._book.rows.get(rows.start, {})):
            runs = runs_of(row[columns.start])
            row[columns.start] = Cell(
                *styled((t, s._replace(link=relation.target)) for t, s in runs)
            )


def _area(reference: str) -> tuple[range, range]:
    """Return the rows and the columns of `A1:C4`."""
    corners = _REFERENCE.findall(reference) or [("A", "0")]
    (left, top), (right, bottom) = corners[0], corners[-1]
    return range(int(top), int(bottom) + 1), range(_column(left), _column(right) + 1)


@lru_cache(maxsize=LAST_COLUMN)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[:3][::-1]))
