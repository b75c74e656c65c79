"""A workbook of Excel 95 to 2003."""

import io
from itertools import pairwise
from pathlib import Path
from typing import Any

import xlrd

from pdfmill.converter.office.look import SHIFTS, Look
from pdfmill.converter.office.sheets.grid import Workbook
from pdfmill.converter.office.sheets.numbers import BUILT_IN
from pdfmill.converter.parts import Read
from pdfmill.errors import DocumentError
from pdfmill.model.runs import (
    EMPTY_CELL,
    Cell,
)

_WHITE = (255, 255, 255)


def read_xls(path: Path, read: Read) -> None:
    try:
        source = xlrd.open_workbook(path, io.StringIO(), formatting_info=True, ragged_rows=True)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        if "encrypted" in str(error):
            raise DocumentError("encrypted", "it needs a password") from None
        raise DocumentError("damaged", str(error)[:200]) from None
    book = Workbook(read)
    for sheet in source.sheets():
        if book.skips(sheet.name, hidden=bool(sheet.visibility)):
            continue
        book.hidden_columns = {column for column, info in sheet.colinfo_map.items() if info.hidden}
        for number in range(sheet.nrows):
            row = {at: _cell(book, sheet, number, at) for at in range(sheet.row_len(number))}
            info = sheet.rowinfo_map.get(number)
            book.add(number, row, hidden=bool(info and info.hidden))
        book.end_sheet(sheet.name)


def _cell(book: Workbook, sheet: Any, row: int, column: int) -> Cell:
    source, kind, value = sheet.book, sheet.cell_type(row, column), sheet.cell_value(row, column)
    if value == "":
        return EMPTY_CELL
    style = source.xf_list[sheet.cell_xf_index(row, column)]
    font = source.font_list[style.font_index]
    is_white = source.colour_map.get(font.colour_index) == _WHITE
    look = _look(font)._replace(hidden=is_white and not style.background.fill_pattern)
    if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        format = BUILT_IN.get(style.format_key) or source.format_map[style.format_key].format_str
        return book.number(value, format, look, from_1904=bool(source.datemode))
    if kind != xlrd.XL_CELL_TEXT:
        words = xlrd.error_text_from_code if kind == xlrd.XL_CELL_ERROR else ("FALSE", "TRUE")
        return book.cell([(words[value], look)])
    changes = sheet.rich_text_runlist_map.get((row, column), ())
    looks = [(0, look), *((at, _look(source.font_list[index])) for at, index in changes)]
    runs = [(value[at:end], own) for (at, own), (end, _) in pairwise([*looks, (len(value), look)])]
    link = sheet.hyperlink_map.get((row, column))
    return book.cell(runs, link.url_or_path if link and link.type == "url" else "")


def _look(font: Any) -> Look:
    return Look(struck=bool(font.struck_out), shift=SHIFTS.get(font.escapement, 0))
