"""A deck of PowerPoint 97 to 2003. Records and their fields are those of Microsoft's [MS-PPT]."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import olefile

from pdfmill.converter.office.look import warn_of_picture
from pdfmill.converter.office.ppt_text import NOTES, TEXT_HEADER, Record, paragraphs, records
from pdfmill.converter.parts import Read
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.runs import (
    EMPTY_CELL,
    Cell,
    concatenated,
)

_ENCRYPTED = 0xF3D1C4DF
_LIST, _LIST_ENTRY, _NOTES_ATOM, _SHOW_INFO, _DRAWING = 0x0FF0, 0x03F3, 0x03F1, 0x03F9, 0x040C
_SLIDES_LIST, _NOTES_LIST = 0, 2
_GROUP, _SHAPE, _TEXT_BOX, _CHILD_ANCHOR, _TEXT_REFERENCE = 0xF003, 0xF004, 0xF00D, 0xF00F, 0x0F9E
_PROPERTIES = (0xF00B, 0xF122)
_PICTURE, _TABLE, _SHAPE_FLAGS, _HIDDEN_SHAPE = 0x104, 0x39F, 0x3BF, 0x20002
_HIDDEN_SLIDE = 0x4

Text = list[Record]
"""The records of one shape's text, from its header on."""


def read_ppt(path: Path, read: Read) -> None:
    with olefile.OleFileIO(str(path)) as file:
        stream = memoryview(file.openstream("PowerPoint Document").read())
        token, last_edit = struct.unpack_from("<II", file.openstream("Current User").read(), 12)
    if token == _ENCRYPTED:
        raise DocumentError("encrypted", "it needs a password")
    objects = _objects(stream, last_edit)
    document = objects[next(records(stream[last_edit:])).number(16)]
    lists = {each.instance: each for each in document.all(_LIST)}
    notes = {
        atom.number(0): page
        for page, _, _ in _pages(lists.get(_NOTES_LIST), objects)
        for atom in page.all(_NOTES_ATOM)
    }
    for number, (slide, name, texts) in enumerate(_pages(lists.get(_SLIDES_LIST), objects), 1):
        is_hidden = any(info.body[10] & _HIDDEN_SLIDE for info in slide.all(_SHOW_INFO))
        if is_hidden and read.hides(number, "A hidden slide"):
            read.pages.append(())
            continue
        blocks = list(_Slide(texts, read, number).blocks(slide))
        blocks.sort(key=lambda block: block.kind != "heading")
        if name in notes:
            spoken = _Slide([], read, number, only=NOTES).blocks(notes[name])
            blocks += (replace(block, quoted=1) for block in spoken)
        read.pages.append(blocks)


def _objects(stream: memoryview, edit: int) -> dict[int, Record]:
    """By id. Each time that the deck was saved, newer ones may have been added to its end."""
    objects: dict[int, Record] = {}
    while edit:
        atom = next(records(stream[edit:]))
        directory = next(records(stream[atom.number(12) :]))
        numbers = (number for [number] in struct.iter_unpack("<I", directory.body))
        for head in numbers:
            for name, offset in zip(range(head >> 20), numbers, strict=False):
                objects.setdefault((head & 0xFFFFF) + name, next(records(stream[offset:])))
        edit = atom.number(8) if atom.number(8) < edit else 0
    return objects


def _pages(
    listing: Record | None, objects: dict[int, Record]
) -> list[tuple[Record, int, list[Text]]]:
    """Each with its id, and the texts of its placeholders, which are kept in the list."""
    pages: list[tuple[Record, int, list[Text]]] = []
    for record in records(listing.body) if listing else ():
        if record.kind == _LIST_ENTRY:
            pages.append((objects[record.number(0)], record.number(12), []))
        elif record.kind == TEXT_HEADER:
            pages[-1][2].append([record])
        elif pages[-1][2]:
            pages[-1][2][-1].append(record)
    return pages


class _Slide:
    def __init__(self, texts: list[Text], read: Read, page: int, only: int | None = None) -> None:
        self._texts = texts
        self._read = read
        self._page = page
        self._only = only

    def blocks(self, slide: Record) -> Iterator[Block]:
        for drawing in slide.all(_DRAWING):
            for container in records(drawing.body):
                for group in container.all(_GROUP):
                    yield from self._group(group)

    def _group(self, group: Record) -> Iterator[Block]:
        own, *members = records(group.body)
        if _properties(own).get(_TABLE, 0) & 1:
            yield self._table(members)
            return
        for member in members:
            yield from self._group(member) if member.kind == _GROUP else self._shape(member)

    def _shape(self, shape: Record) -> list[Block]:
        properties = _properties(shape)
        if _PICTURE in properties:
            warn_of_picture(self._read, self._page)
        text = [record for box in shape.all(_TEXT_BOX) for record in records(box.body)]
        if text and text[0].kind == _TEXT_REFERENCE:
            text = self._texts[text[0].number(0)]
        if not text or self._only not in (None, text[0].number(0)):
            return []
        blocks = list(paragraphs(text, self._read, self._page))
        is_hidden = properties.get(_SHAPE_FLAGS, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE
        return [] if blocks and is_hidden and self._read.hides(self._page) else blocks

    def _table(self, shapes: Sequence[Record]) -> Block:
        """It is a group of rectangles and lines. Their corners tell the rows and columns."""
        cells = {}
        for shape in shapes:
            for anchor in shape.all(_CHILD_ANCHOR):
                left, top, right, bottom = struct.unpack("<4i", anchor.body)
                if left < right and top < bottom:
                    cells[top, left] = Cell(*concatenated(self._shape(shape), "\n"))
        tops, lefts = (sorted({corner[axis] for corner in cells}) for axis in (0, 1))
        rows = tuple(tuple(cells.get((top, left), EMPTY_CELL) for left in lefts) for top in tops)
        return Block("table", rows=rows, header_rows=1)


def _properties(shape: Record) -> dict[int, int]:
    tables = (table for kind in _PROPERTIES for table in shape.all(kind))
    return {
        name & 0x3FFF: value
        for table in tables
        for name, value in struct.iter_unpack("<HI", table.body[: 6 * table.instance])
    }
