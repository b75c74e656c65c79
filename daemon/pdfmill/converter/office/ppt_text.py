"""The records of an old PowerPoint deck, and the text of one shape as paragraphs."""

import struct
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pdfmill.converter.office.look import Look
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import styled_line
from pdfmill.model import Block
from pdfmill.model.runs import (
    Style,
)

TEXT_HEADER = 0x0F9F
NOTES = 2
_TITLES, _BODIES = (0, 6), (1, 7, 8)
"""With `NOTES`, the roles that a header can give its text."""
_WIDE_TEXT, _NARROW_TEXT, _STYLES = 0x0FA0, 0x0FA8, 0x0FA1

# A mask says which of these fields follow it, in this order. Each is a mask's bits and a size.
_BULLET, _TABS, _EMPHASIS, _SHIFT = 0xF, 0x100000, 0xFFFF, 0x80000
_PARAGRAPH_FIELDS = (
    (_BULLET, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2),
    (0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TABS, 2), (0x10000, 2), (0xE0000, 2),
    (0x200000, 2),
)  # fmt: skip
_CHARACTER_FIELDS = (
    (_EMPHASIS, 2), (0x10000, 2), (0x200000, 2), (0x400000, 2), (0x800000, 2), (0x20000, 2),
    (0x40000, 4), (_SHIFT, 2),
)  # fmt: skip


class Record(NamedTuple):
    kind: int
    instance: int
    body: memoryview

    def all(self, kind: int) -> Iterator["Record"]:
        return (record for record in records(self.body) if record.kind == kind)

    def number(self, at: int) -> int:
        return int.from_bytes(self.body[at : at + 4], "little")


def records(data: memoryview) -> Iterator[Record]:
    at = 0
    while at < len(data):
        head, kind, length = struct.unpack_from("<HHI", data, at)
        yield Record(kind, head >> 4, data[at + 8 : at + 8 + length])
        at += 8 + length


class _Format(NamedTuple):
    level: int = 0
    mask: int = 0
    first: int = 0
    """A paragraph's bullet flags, or the emphasis of characters."""
    shift: int = 0


def paragraphs(text: Sequence[Record], read: Read, page: int) -> Iterator[Block]:
    role, bodies = text[0].number(0), {record.kind: record.body for record in text}
    wide, narrow = (bytes(bodies.get(kind, b"")) for kind in (_WIDE_TEXT, _NARROW_TEXT))
    # Formats count UTF-16 units, so the halves of a pair stay apart until they are matched up.
    units = [chr(unit) for [unit] in struct.iter_unpack("<H", wide)] or [*narrow.decode("latin-1")]
    styles = bodies.get(_STYLES, memoryview(b""))
    layouts, rest = _formats(styles, len(units), "<IHI", _PARAGRAPH_FIELDS)
    looks, _ = _formats(rest, len(units), "<II", _CHARACTER_FIELDS)
    for is_break, group in groupby(range(len(units)), lambda at: units[at] == "\r"):
        places, runs = list(group), []
        for look, run in groupby(places, looks.__getitem__):
            pairs = "".join(units[at] for at in run).encode("utf-16", "surrogatepass")
            words = Look(shift=look.shift).applied(pairs.decode("utf-16", "replace"), read, page)
            emphasis = look.first & look.mask
            runs.append((words, Style(bool(emphasis & 1), bool(emphasis & 2))))
        layout = layouts[places[0]]
        if is_break or (line := styled_line(runs)).text in (
            "",
            "*",
        ):  # A star is the slide's number.
            continue
        if role in _TITLES:
            yield Block("heading", *line, level=2)
        elif layout.first & 1 if layout.mask & 1 else role in _BODIES:
            yield Block("list_item", *line, level=layout.level)
        else:
            yield Block("paragraph", *line)


def _formats(
    data: memoryview, length: int, head: str, fields: Sequence[tuple[int, int]]
) -> tuple[list[_Format], memoryview]:
    """One for each character, and what is left of `data`. They cover one more than there are."""
    formats: list[_Format] = []
    at = 0
    while len(formats) <= length and at < len(data):
        count, *level, mask = struct.unpack_from(head, data, at)
        at += struct.calcsize(head)
        values = {}
        for bits, size in fields:
            if mask & bits:
                values[bits] = int.from_bytes(data[at : at + size], "little", signed=True)
                at += size + (4 * values[bits] if bits == _TABS else 0)
        found = _Format(sum(level), mask, values.get(fields[0][0], 0), values.get(_SHIFT, 0))
        formats += [found] * min(count, length + 1)
    return formats + [_Format()] * length, data[at:]
