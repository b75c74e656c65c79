"""A workbook of Excel 95 to 2003."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import olefile
import xlrd

from pdfmill.converter.members import Read
from pdfmill.converter.office.check import Piece
from pdfmill.converter.office.flow import add_comment
from pdfmill.converter.office.look import SHIFTS, WHITE, Colour, Look
from pdfmill.converter.office.number_formats import BUILT_IN
from pdfmill.converter.office.sheets.grid import Workbook
from pdfmill.converter.text.lines import plain_line
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import EMPTY_CELL, Cell, Style

_SOLID, _EXCEL_97 = 1, 80
_START, _OBJECT, _TEXT, _CONTINUED = 0x809, 0x5D, 0x1B6, 0x3C
_WORKSHEET, _COMMENT = b"\x10\0", b"\x19\0"
_OWN_CURRENCY = (5, 6, 7, 8, 41, 42, 43, 44)
"""The built-in formats that a file spells out with its writer's currency."""


def read_xls(path: Path, read: Read) -> None:
    source, book = _opened(path, formatting_info=True), Workbook(read)
    boxes = list(_text_boxes(path)) if source.biff_version >= _EXCEL_97 else []
    for sheet in source.sheets():
        with book.sheet(sheet.name, hidden=bool(sheet.visibility)):
            book.hidden_columns = {at for at, info in sheet.colinfo_map.items() if info.hidden}
            for number in range(sheet.nrows):
                row = {at: _cell(book, sheet, number, at) for at in range(sheet.row_len(number))}
                info = sheet.rowinfo_map.get(number)
                book.add(number, row, hidden=bool(info and info.hidden))
            for top, bottom, left, right in sheet.merged_cells:
                book.merge(range(top, bottom), range(left, right))
            book.drawn += (Block("paragraph", line) for at, line in boxes if at == sheet.number)
            for _ in sheet.cell_note_map:
                add_comment(read, "")


def xls_pieces(path: Path) -> Iterator[Piece]:
    """Yield all values for the check."""
    for page, sheet in enumerate(_opened(path).sheets(), 1):
        for number in range(sheet.nrows):
            yield Piece(page, f"row {number + 1}", " ".join(map(str, sheet.row_values(number))))


def _text_boxes(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line with its sheet's number. xlrd passes over these records of [MS-XLS]."""
    with olefile.OleFileIO(str(path)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    at, sheet, is_comment, length, text = 0, -1, False, 0, ""
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        body, at = stream[at + 4 : at + 4 + size], at + 4 + size
        if kind == _START:
            sheet += body[2:4] == _WORKSHEET
        elif kind == _OBJECT:
            is_comment = body[4:6] == _COMMENT
        elif kind == _TEXT and not is_comment:
            length, text = int.from_bytes(body[10:12], "little"), ""
        elif kind == _CONTINUED and length:
            is_wide = body[:1] == b"\1"
            text += body[1:].decode("utf-16-le" if is_wide else "latin-1", "replace")
            if not (length := max(length - (size - 1) // (1 + is_wide), 0)):
                yield from ((sheet, plain_line(line)) for line in text.splitlines())


def _opened(path: Path, *, formatting_info: bool = False) -> Any:
    try:
        return xlrd.open_workbook(
            path, io.StringIO(), formatting_info=formatting_info, ragged_rows=True
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError) as error:
        if "encrypted" in str(error):
            raise DocumentError("encrypted", "it needs a password") from None
        raise DocumentError("damaged", str(error)[:200]) from None


def _cell(book: Workbook, sheet: Any, row: int, column: int) -> Cell:
    source, kind, value = sheet.book, sheet.cell_type(row, column), sheet.cell_value(row, column)
    if value == "":
        return EMPTY_CELL
    style = source.xf_list[sheet.cell_xf_index(row, column)]
    link = sheet.hyperlink_map.get((row, column))
    pattern = style.background.fill_pattern
    fill = _colour(source, style.background.pattern_colour_index)
    usual = Look(
        Style(link=link.url_or_path if link and link.type == "url" else ""),
        ground=fill if pattern == _SOLID else None if pattern else WHITE,
    )
    look, stated = _look(source, style.font_index, usual), source.format_map.get(style.format_key)
    format = (stated and stated.format_str) or "General"
    # xlrd makes up a format with dollars where the file has none, and only then leaves it unlisted.
    if style.format_key not in _OWN_CURRENCY or not any(
        each is stated for each in source.format_list
    ):
        format = BUILT_IN.get(style.format_key, format)
    if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return book.number(str(value), format, look, from_1904=bool(source.datemode))
    if kind != xlrd.XL_CELL_TEXT:
        words = xlrd.error_text_from_code if kind == xlrd.XL_CELL_ERROR else ("FALSE", "TRUE")
        record(Reason.NUMBER_FORMAT, str(value), words[value])
        return book.cell([(words[value], look)])
    changes = sheet.rich_text_runlist_map.get((row, column), ())
    looks = [
        (0, look),
        *((at, _look(source, font, usual)) for at, font in changes),
        (len(value), look),
    ]
    return book.text([(value[at:end], own) for (at, own), (end, _) in pairwise(looks)], format)


def _look(source: Any, index: int, usual: Look) -> Look:
    if index >= len(source.font_list):
        return usual
    font = source.font_list[index]
    colour, shift = _colour(source, font.colour_index), SHIFTS.get(font.escapement, 0)
    style = usual.style._replace(struck=True) if font.struck_out else usual.style
    return Look(style, shift=shift, font=font.name, colour=colour, ground=usual.ground)


def _colour(source: Any, index: int) -> Colour:
    channels = source.colour_map.get(index)
    return int.from_bytes(bytes(channels)) if channels else None
