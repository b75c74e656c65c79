"""The text of one shape of an old PowerPoint deck, as paragraphs."""

import struct
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pdfmill.converter.members import Read
from pdfmill.converter.office.escher import Record, rgb
from pdfmill.converter.office.flow import PARAGRAPH, Flow
from pdfmill.converter.office.look import Colour, Look
from pdfmill.converter.text.scripts import paired
from pdfmill.model import Block
from pdfmill.model.changes import Reason
from pdfmill.model.runs import Style

TEXT_HEADER = 0x0F9F
TEXTS = 0x0FA0, 0x0FA8
"""The record of a text in UTF-16, and that of one in Latin-1."""
_STYLES = 0x0FA1
_FIELDS = (0x0FD8, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015)
"""Each marks a star that stands for the slide's number, a date, the header or the footer."""
_TITLES, _BODIES = (0, 6), (1, 7, 8)
"""Of the roles that a header can give its text."""
_OWN_COLOUR, _SHADOWED = 0xFE, 0x10

# A mask says which of these fields follow it, in this order. Each is a mask's bits and a size.
_BULLET, _TABS = 0xF, 0x100000
_EMPHASIS, _FONT, _SIGN_FONT, _COLOUR, _SHIFT = 0xFFFF, 0x10000, 0x800000, 0x40000, 0x80000
_PARAGRAPH_FIELDS = (
    (_BULLET, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2),
    (0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2), (_TABS, 2), (0x10000, 2), (0xE0000, 2),
    (0x200000, 2),
)  # fmt: skip
_CHARACTER_FIELDS = (
    (_EMPHASIS, 2), (_FONT, 2), (0x200000, 2), (0x400000, 2), (_SIGN_FONT, 2), (0x20000, 2),
    (_COLOUR, 4), (_SHIFT, 2),
)  # fmt: skip


class Palette(NamedTuple):
    """The colours and fonts that text names by number."""

    scheme: memoryview
    fonts: Sequence[str]

    def colour(self, value: int) -> Colour:
        if (index := value >> 24 & 0xFF) == _OWN_COLOUR:
            return rgb(value)
        entry = self.scheme[4 * index : 4 * index + 3]
        return int.from_bytes(entry) if entry else None


class _Format(NamedTuple):
    level: int
    mask: int
    values: dict[int, int]


def text_of(record: Record) -> str:
    return bytes(record.body).decode(
        "utf-16-le" if record.kind == TEXTS[0] else "latin-1", "replace"
    )


def paragraphs(text: Sequence[Record], read: Read, usual: Look, palette: Palette) -> list[Block]:
    role, bodies = text[0].number(0), {record.kind: record.body for record in text}
    wide, narrow = (bytes(bodies.get(kind, b"")) for kind in TEXTS)
    # Formats count UTF-16 units, so the halves of a pair stay apart until they are matched up.
    units = [chr(unit) for [unit] in struct.iter_unpack("<H", wide)] or [*narrow.decode("latin-1")]
    styles = bodies.get(_STYLES, memoryview(b""))
    layouts, rest = _formats(styles, len(units), "<IHI", _PARAGRAPH_FIELDS)
    looks, _ = _formats(rest, len(units), "<II", _CHARACTER_FIELDS)
    stars = {record.number(0) for record in text if record.kind in _FIELDS}
    flow = Flow(read)
    for _, line in groupby(range(len(units)), lambda at: units[at] == "\r"):
        places = list(line)
        for (format, is_star, is_sign), run in groupby(
            places, lambda at: (looks[at], at in stars, "\uf000" <= units[at] <= "\uf0ff")
        ):
            words = paired("".join(units[at] for at in run)).replace("\v", "\n")
            look = _look(format, usual, palette, is_sign=is_sign)
            flow.write(Reason.FIELD_CODE, words, "" if is_star else words, look)
        level, mask, values = layouts[places[0]]
        if role in _TITLES:
            flow.end(Block("heading", level=2))
        else:
            has_bullet = values[_BULLET] & 1 if mask & 1 else role in _BODIES
            flow.end(Block("list_item", level=level) if has_bullet else PARAGRAPH)
    return flow.take()


def _look(format: _Format, usual: Look, palette: Palette, *, is_sign: bool) -> Look:
    values = format.values
    emphasis = values.get(_EMPHASIS, 0) & format.mask
    font = values.get(_SIGN_FONT if is_sign and _SIGN_FONT in values else _FONT, -1)
    return usual._replace(
        style=Style(bool(emphasis & 1), bool(emphasis & 2)),
        shift=values.get(_SHIFT, 0),
        font=palette.fonts[font] if 0 <= font < len(palette.fonts) else "",
        colour=None if emphasis & _SHADOWED else palette.colour(values.get(_COLOUR, -1)),
    )


def _formats(
    data: memoryview, length: int, head: str, fields: Sequence[tuple[int, int]]
) -> tuple[list[_Format], memoryview]:
    """One for each character, and what is left of `data`. They cover one more than there are."""
    formats: list[_Format] = []
    at = 0
    while len(formats) <= length and at + struct.calcsize(head) <= len(data):
        count, *level, mask = struct.unpack_from(head, data, at)
        at += struct.calcsize(head)
        values = {}
        for bits, size in fields:
            if mask & bits:
                values[bits] = int.from_bytes(data[at : at + size], "little", signed=True)
                at += size + (4 * max(values[bits], 0) if bits == _TABS else 0)
        formats += [_Format(sum(level), mask, values)] * min(count, length + 1)
    return formats + [_Format(0, 0, {})] * length, data[at:]
