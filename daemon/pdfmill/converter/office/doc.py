"""A document of Word 97 to 2003. Offsets and names are those of Microsoft's [MS-DOC].

Its text and formatting are corrected in place, since nothing in such a file can be moved.
"""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import olefile

from pdfmill.converter.office.blocks import pages_of
from pdfmill.converter.office.look import SHIFTS, Look
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import plain_line, printable
from pdfmill.errors import DocumentError
from pdfmill.model import Block

_WORD_97 = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STYLE_SHEET, _CHARACTER_PAGES, _PIECE_TABLE = 0xA2, 0xFA, 0x1A2
"""Where the file's header says where each of these is."""
_DELETED, _STRUCK, _DOUBLY_STRUCK, _HIDDEN, _SHIFT, _STYLE = (
    0x0800, 0x0837, 0x2A53, 0x083C, 0x2A48, 0x4A30
)  # fmt: skip
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_PAGE = 512
_NOTHING = "\x1f"
"""An optional hyphen, which takes the place of each character that is left out."""
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]")


class _Piece(NamedTuple):
    """A stretch of the text, which is in one encoding."""

    start: int
    end: int
    encoding: str


def read_doc(path: Path, read: Read) -> None:
    content = io.BytesIO(path.read_bytes())
    with olefile.OleFileIO(content, write_mode=True) as file:
        stream = bytearray(file.openstream("WordDocument").read())
        version, flags = struct.unpack_from("<H6xH", stream, 2)
        if flags & _ENCRYPTED:
            raise DocumentError("encrypted", "it needs a password")
        if version < _WORD_97:
            raise DocumentError("damaged", "it is older than Word 97")
        document = _Document(
            stream, file.openstream(f"{bool(flags & _SECOND_TABLE):d}Table").read()
        )
        document.correct(read)
        file.write_stream("WordDocument", bytes(stream))
        [blocks] = pages_of(content.getvalue(), "doc", read)
    margins, boxes = document.asides()
    read.pages = [[*blocks, *(Block("paragraph", plain_line(line)) for line in boxes)]]
    for line in margins:
        read.add_margin("headers", line)


class _Document:
    def __init__(self, stream: bytearray, table: bytes) -> None:
        self._stream = stream
        self._table = table
        self._pieces = list(self._piece_table())
        self._styles = dict(self._character_styles())

    def correct(self, read: Read) -> None:
        pieces = sorted(self._pieces)
        in_field_code = False
        for start, end, look in list(self._runs()):
            first = max(0, bisect_right(pieces, start, key=lambda piece: piece.start) - 1)
            for piece in pieces[first : bisect_right(pieces, (end,))]:
                span = slice(max(start, piece.start), min(end, piece.end))
                text = self._stream[span].decode(piece.encoding, "surrogatepass")
                parts = re.split("([\0-\x1f])", text)
                for at, part in enumerate(parts):
                    if at % 2:
                        in_field_code = part == "\x13" or (in_field_code and part not in "\x14\x15")
                    elif not in_field_code:
                        parts[at] = _corrected(part, look, piece.encoding, read)
                self._stream[span] = "".join(parts).encode(piece.encoding, "surrogatepass")

    def asides(self) -> tuple[list[str], list[str]]:
        """The lines of the headers and footers, and of the text boxes. anydoc reads neither."""
        body, notes, margins, _, comments, endnotes, boxes = struct.unpack_from(
            "<7I", self._stream, 0x4C
        )
        units = b"".join(map(self._units, self._pieces))
        first, second = body + notes, body + notes + margins + comments + endnotes
        return _lines(units[2 * first :][: 2 * margins]), _lines(units[2 * second :][: 2 * boxes])

    def _units(self, piece: _Piece) -> bytes:
        """In UTF-16, which is what positions count."""
        text = bytes(self._stream[piece.start : piece.end])
        is_narrow = piece.encoding == "latin-1"
        return text.decode("cp1252", "replace").encode("utf-16-le") if is_narrow else text

    def _part(self, at: int) -> bytes:
        start, length = struct.unpack_from("<II", self._stream, at)
        return self._table[start : start + length]

    def _piece_table(self) -> Iterator[_Piece]:
        table, at = self._part(_PIECE_TABLE), 0
        while table[at] == 1:
            at += 3 + struct.unpack_from("<H", table, at + 1)[0]
        count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
        positions = struct.unpack_from(f"<{count + 1}I", table, at + 5)
        for index in range(count):
            [start] = struct.unpack_from("<2xI", table, at + 9 + 4 * count + 8 * index)
            length = positions[index + 1] - positions[index]
            if start & 2**30:
                start = (start - 2**30) // 2
                yield _Piece(start, start + length, "latin-1")
            else:
                yield _Piece(start, start + 2 * length, "utf-16-le")

    def _character_styles(self) -> Iterator[tuple[int, Look]]:
        sheet = self._part(_STYLE_SHEET)
        header, count, base = struct.unpack_from("<3H", sheet)
        at = 2 + header
        for number in range(count):
            [length] = struct.unpack_from("<H", sheet, at)
            style, at = sheet[at + 2 : at + 2 + length], at + 2 + length + length % 2
            if length and style[2] & 0xF == 2:
                start = base + 4 + 2 * struct.unpack_from("<H", style, base)[0]
                end = start + 2 + struct.unpack_from("<H", style, start)[0]
                yield number, _look(bytearray(style), start + 2, end, {})

    def _runs(self) -> Iterator[tuple[int, int, Look]]:
        table = self._part(_CHARACTER_PAGES)
        count = (len(table) - 4) // 8
        for number in struct.unpack_from(f"<{count}I", table, 4 * count + 4):
            page = _PAGE * number
            runs = self._stream[page + _PAGE - 1]
            offsets = struct.unpack_from(f"<{runs + 1}I", self._stream, page)
            for index in range(runs):
                at = page + 2 * self._stream[page + 4 * runs + 4 + index]
                end = at + 1 + self._stream[at] if at > page else at
                look = _look(self._stream, at + 1, end, self._styles)
                yield offsets[index], offsets[index + 1], look


def _look(properties: bytearray, at: int, end: int, styles: dict[int, Look]) -> Look:
    """Reads a list of properties, and rewrites a deletion in it as struck text."""
    look = Look()
    while at + 3 <= end:
        name, value = struct.unpack_from("<HB", properties, at)
        if name in (_DELETED, _DOUBLY_STRUCK) and value & 1:
            struct.pack_into("<HB", properties, at, _STRUCK, 1)
            look = look._replace(struck=True)
        elif name == _STRUCK and look.struck:
            properties[at + 2] = 1
        elif name == _STYLE:
            style = styles.get(struct.unpack_from("<H", properties, at + 2)[0], Look())
            look = style._replace(struck=look.struck)
        elif name == _HIDDEN:
            look = look._replace(hidden=bool(value & 1))
        elif name == _SHIFT:
            look = look._replace(shift=SHIFTS.get(value, 0))
        at += 2 + (_OPERAND_SIZES[name >> 13] or 1 + value)
    return look


def _corrected(text: str, look: Look, encoding: str, read: Read) -> str:
    """As many bytes as before."""
    corrected = look.applied(text, read, 1)
    if text and not corrected:
        return _NOTHING * (len(text.encode("utf-16-le", "surrogatepass")) // 2)
    if encoding == "latin-1" and max(corrected, default="") > "\xff":
        message = f"A raised or lowered {text.strip()} stands on the line. Save the file as .docx."
        read.warn(1, "garbled", message)
        return text
    return corrected


def _lines(units: bytes) -> list[str]:
    text = _FIELD_CODE.sub("", units.decode("utf-16-le", "replace")).replace(_NOTHING, "")
    return [printable(line) for line in re.split("[\r\x07]", text)]
