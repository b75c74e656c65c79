"""The tables of a file of Word 97 to 2003. Offsets and names are those of Microsoft's [MS-DOC]."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import olefile

from pdfmill.converter.office.look import DEEPEST_STYLE
from pdfmill.converter.office.numbering import Level
from pdfmill.errors import DocumentError

Properties = dict[int, bytes]
"""Operands by their `sprm`."""

STYLE = 0x4600
_WORD_97 = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_STYLE_SHEET, _CHARACTERS, _PARAGRAPHS, _FONTS, _PIECES = 1, 12, 13, 15, 33
_LISTS, _LIST_USES = 73, 74
"""These and the five above are places in the header's list of tables."""
_STORIES = ("body", "footnotes", "margins", "", "comments", "endnotes", "boxes", "margin boxes")
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_TABLE_DEFINITION, _KEPT_APART = 0xD608, (0x6646, 0x646B)
_PAGE = 512
_BULLET = 23
_FIRSTS = {1: "I", 2: "i", 3: "A", 4: "a", 18: "①", 22: "01", 37: "一", 39: "一", 58: "а", 255: ""}


class Style(NamedTuple):
    name: str
    properties: Properties


class List(NamedTuple):
    counted_with: int
    levels: dict[int, Level]
    restarts: dict[int, int]


class Formats(NamedTuple):
    """The properties of the text from each of `starts` on."""

    starts: list[int]
    properties: list[Properties]

    def at(self, position: int) -> Properties:
        return self.properties[bisect_right(self.starts, position) - 1]


class DocFile:
    """Positions count UTF-16 units, so in `text` the halves of a pair are apart."""

    def __init__(self, file: "olefile.OleFileIO[str]") -> None:
        self.stream = file.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<H6xH", self.stream, 2)
        if flags & _ENCRYPTED:
            raise DocumentError("encrypted", "it needs a password")
        if version < _WORD_97:
            raise DocumentError("damaged", "it is older than Word 97")
        self._table = file.openstream(f"{bool(flags & _SECOND_TABLE):d}Table").read()
        self.data = file.openstream("Data").read() if file.exists("Data") else b""
        self._pieces = list(self._piece_table())
        self.text = "".join(_decoded(self.stream[a:b], width) for _, a, b, width in self._pieces)
        ends = accumulate(struct.unpack_from("<8I", self.stream, 0x4C), initial=0)
        self.stories = dict(zip(_STORIES, pairwise(ends), strict=True))
        self.characters = self._formats(_CHARACTERS)
        self.paragraphs = self._formats(_PARAGRAPHS)
        self.styles = self._styles()
        self.fonts = dict(enumerate(self._fonts()))
        self.lists = dict(enumerate(self._lists(), 1))

    def part(self, index: int) -> bytes:
        start, length = struct.unpack_from("<II", self.stream, 0x9A + 8 * index)
        return self._table[start : start + length]

    def plex(self, index: int, size: int = 0) -> list[tuple[int, int, bytes]]:
        """Return the start, the end and the `size` bytes of each entry of a table."""
        return _plex(self.part(index), size)

    def _piece_table(self) -> Iterator[tuple[int, int, int, int]]:
        """Yield each piece's position, its offsets in the stream, and its bytes to a unit."""
        table, at = self.part(_PIECES), 0
        while table[at] == 1:
            at += 3 + number(table, at + 1)
        for start, end, entry in _plex(table[at + 5 :][: number(table, at + 1, 4)], 8):
            offset = number(entry, 2, 4)
            offset, width = ((offset - 2**30) // 2, 1) if offset & 2**30 else (offset, 2)
            yield start, offset, offset + width * (end - start), width

    def _formats(self, index: int) -> Formats:
        spans = sorted(self._spans(index), key=lambda span: span[0])
        offsets = [start for start, _ in spans]
        formats = Formats([0], [{}])
        for position, start, end, width in self._pieces:
            first = max(bisect_right(offsets, start) - 1, 0)
            for offset, properties in spans[first : bisect_right(offsets, end - 1)]:
                formats.starts.append(position + max(offset - start, 0) // width)
                formats.properties.append(properties)
        return formats

    def _spans(self, index: int) -> Iterator[tuple[int, Properties]]:
        for _, _, entry in self.plex(index, 4):
            page = self.stream[_PAGE * number(entry, 0, 4) :][:_PAGE]
            count, step = page[-1] if page else 0, 1 if index == _CHARACTERS else 13
            for run in range(count):
                at = 2 * page[4 * count + 4 + step * run]
                if not at or index == _CHARACTERS:
                    found = page[at + 1 :][: page[at] * bool(at)]
                else:
                    found = (
                        page[at + 1 :][: 2 * page[at] - 1]
                        if page[at]
                        else page[at + 2 :][: 2 * page[at + 1]]
                    )
                    found = STYLE.to_bytes(2, "little") + found
                yield number(page, 4 * run, 4), self._properties(found)

    def _properties(self, data: bytes, depth: int = 0) -> Properties:
        found: Properties = {}
        at = 0
        while at + 3 <= len(data):
            name, at = number(data, at), at + 2
            if name == _TABLE_DEFINITION:
                size, at = max(number(data, at) - 1, 0), at + 2
            elif not (size := _OPERAND_SIZES[name >> 13]):
                size, at = data[at], at + 1
            found[name], at = data[at : at + size], at + size
            if name in _KEPT_APART and depth < 2:
                start = number(found[name], 0, 4)
                found |= self._properties(
                    self.data[start + 2 : start + 2 + number(self.data, start)], depth + 1
                )
        return found

    def _styles(self) -> dict[int, Style]:
        sheet = self.part(_STYLE_SHEET)
        at, base = 2 + number(sheet, 0), number(sheet, 4)
        own: dict[int, tuple[int, Style]] = {}
        for index in range(number(sheet, 2)):
            style, at = _counted(sheet, at)
            name, start = string(style, base)
            kind = number(style, 2) & 0xF
            found: Properties = {}
            for part in range({1: 2, 2: 1}.get(kind, 0)):
                data, start = _counted(style, start)
                found |= self._properties(data[2:] if (kind, part) == (1, 0) else data)
            if 0 < (built_in := number(style, 0) & 0xFFF) < 10 or built_in == 62:
                name = "title" if built_in == 62 else f"heading {built_in}"
            own[index] = number(style, 2) >> 4, Style(name, found)

        def inherited(index: int, depth: int) -> Properties:
            if index not in own or depth > DEEPEST_STYLE:
                return {}
            return inherited(own[index][0], depth + 1) | own[index][1].properties

        return {index: Style(style.name, inherited(index, 0)) for index, (_, style) in own.items()}

    def _fonts(self) -> Iterator[str]:
        table, at = self.part(_FONTS), 4
        while at < len(table):
            yield _decoded(table[at + 40 : at + 1 + table[at]], 2).partition("\0")[0]
            at += 1 + table[at]

    def _lists(self) -> Iterator[List]:
        start, length = struct.unpack_from("<II", self.stream, 0x9A + 8 * _LISTS)
        table, count = self._table, number(self._table, start) * bool(length)
        at = start + 2 + 28 * count
        defined: dict[int, dict[int, Level]] = {}
        for entry in range(start + 2, at, 28):
            levels = defined[number(table, entry, 4)] = {}
            for depth in range(1 if table[entry + 26] & 1 else 9):
                levels[depth], at = _level(table, at)
        uses = self.part(_LIST_USES)
        at = 4 + 16 * number(uses, 0, 4)
        for entry in range(4, min(at, len(uses)), 16):
            name, at = number(uses, entry, 4), at + 4
            found = List(name, dict(defined.get(name, {})), {})
            for _ in range(uses[entry + 12]):
                first, flags, at = number(uses, at, 4), number(uses, at + 4), at + 8
                if flags & 0x20:
                    found.levels[flags & 0xF], at = _level(uses, at)
                    first = found.levels[flags & 0xF].start
                if flags & 0x10:
                    found.restarts[flags & 0xF] = first
            yield found


def number(data: bytes, at: int = 0, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def string(data: bytes, at: int, *, ends_in_zero: bool = True) -> tuple[str, int]:
    """Return the string that follows its length, and where it ends."""
    end = at + 2 + 2 * number(data, at)
    return data[at + 2 : end].decode("utf-16-le", "replace"), end + 2 * ends_in_zero


def _counted(data: bytes, at: int) -> tuple[bytes, int]:
    length = number(data, at)
    return data[at + 2 : at + 2 + length], at + 2 + length + length % 2


def _plex(data: bytes, size: int) -> list[tuple[int, int, bytes]]:
    count = max(len(data) - 4, 0) // (4 + size)
    entries = (
        data[4 * count + 4 + size * n : 4 * count + 4 + size * (n + 1)] for n in range(count)
    )
    return [(number(data, 4 * n, 4), number(data, 4 * n + 4, 4), e) for n, e in enumerate(entries)]


def _decoded(data: bytes, width: int) -> str:
    if width == 1:
        return data.decode("cp1252", "replace")
    return "".join(map(chr, struct.unpack_from(f"<{len(data) // 2}H", data)))


def _level(data: bytes, at: int) -> tuple[Level, int]:
    start, kind, flags, characters, paragraph, limit = struct.unpack_from("<iBB18x3B", data, at)
    label, end = string(data, at + 28 + characters + paragraph, ends_in_zero=False)
    pattern = label.translate({depth: f"%{depth + 1}" for depth in range(9)}) * (kind != _BULLET)
    restarts = bool(limit or not flags & 8)
    return Level(pattern, _FIRSTS.get(kind, "1"), start, bool(flags & 4), restarts), end
