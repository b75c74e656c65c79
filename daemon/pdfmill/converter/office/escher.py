"""The records in which the older formats keep drawings and slides. See [MS-ODRAW]."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from pdfmill.converter.text.lines import plain_line

SHAPE = 0xF004
_PROPERTIES = (0xF00B, 0xF122)
_PICTURE_ENTRY, _ENTRY_SIZE = 0xF007, 36
_WORD_ART = 0xC0


class Record(NamedTuple):
    kind: int
    instance: int
    body: memoryview
    is_container: bool

    def all(self, kind: int) -> Iterator["Record"]:
        return (record for record in records(self.body) if record.kind == kind)

    def within(self, *kinds: int) -> Iterator["Record"]:
        """Yield those of these kinds at any depth."""
        for record in records(self.body) if self.is_container else ():
            yield from [record] if record.kind in kinds else record.within(*kinds)

    def number(self, at: int) -> int:
        return int.from_bytes(self.body[at : at + 4], "little")


def records(data: memoryview) -> Iterator[Record]:
    at = 0
    while at + 8 <= len(data):
        head, kind, length = struct.unpack_from("<HHI", data, at)
        yield Record(kind, head >> 4, data[at + 8 : at + 8 + length], head & 0xF == 0xF)
        at += 8 + length


def properties(shape: Record) -> dict[int, int]:
    tables = (table for kind in _PROPERTIES for table in shape.all(kind))
    return {
        name & 0x3FFF: value
        for table in tables
        for name, value in struct.iter_unpack("<HI", table.body[: 6 * table.instance])
    }


def pictures(drawings: Record, stream: memoryview) -> list[memoryview]:
    """Return a document's pictures, each of which is in its entry or else in `stream`."""
    return [
        entry.body[_ENTRY_SIZE:] or stream[entry.number(28) :][: entry.number(20)]
        for entry in drawings.within(_PICTURE_ENTRY)
    ]


def rgb(value: int) -> int:
    """Turn a colour that has its red in the lowest byte."""
    return int.from_bytes((value & 0xFFFFFF).to_bytes(3, "little"))


def word_art(shape: Record) -> str:
    """Return the shape's ornamental text. Long values follow a table of properties, in turn."""
    for table in shape.all(_PROPERTIES[0]):
        at = 6 * table.instance
        for name, size in struct.iter_unpack("<HI", table.body[:at]):
            if name & 0x3FFF == _WORD_ART:
                return plain_line(bytes(table.body[at : at + size]).decode("utf-16-le", "replace"))
            at += size * (name >> 15)
    return ""
