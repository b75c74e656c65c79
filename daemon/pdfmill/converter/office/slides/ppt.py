"""A deck of PowerPoint 97 to 2003. Records and their fields are those of Microsoft's [MS-PPT]."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import olefile

from pdfmill.converter.members import Read
from pdfmill.converter.office.check import Piece
from pdfmill.converter.office.escher import SHAPE, Record, pictures, properties, records, word_art
from pdfmill.converter.office.flow import add_comment, unless_hidden
from pdfmill.converter.office.look import Colour, Look
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.slides.canvas import (
    Canvas,
    Shape,
    add_slide,
    group,
    masters_text,
    slide_blocks,
)
from pdfmill.converter.office.slides.ppt_text import (
    TEXT_HEADER,
    TEXTS,
    Palette,
    paragraphs,
    text_of,
)
from pdfmill.converter.office.tables import Slot, table_blocks
from pdfmill.converter.text.lines import plain_line
from pdfmill.errors import DocumentError
from pdfmill.model import Block, Box

_ENCRYPTED = 0xF3D1C4DF
_LIST, _LIST_ENTRY, _SLIDE_ATOM, _NOTES_ATOM, _SHOW_INFO = 0x0FF0, 0x03F3, 0x03EF, 0x03F1, 0x03F9
_DRAWING, _SCHEME, _FONT, _TAG_DATA, _COMMENT = 0x040C, 0x07F0, 0x0FB7, 0x138B, 0x2EE0
_GROUP, _TEXT_BOX, _CHILD_ANCHOR, _ANCHOR = 0xF003, 0xF00D, 0xF00F, 0xF010
_TEXT_REFERENCE, _MARGINS, _STRING, _PLACEHOLDER = 0x0F9E, 0x0FD9, 0x0FBA, 0x0BC3
_PICTURE, _TABLE, _SHAPE_FLAGS, _HIDDEN_SHAPE = 0x104, 0x39F, 0x3BF, 0x20002
_FILL_KIND, _FILL_COLOUR, _FILL_FLAGS = 0x180, 0x181, 0x1BF
_SAYS_IF_FILLED, _FILLED = 0x100000, 0x10
_HIDDEN_SLIDE, _MASTERS_SCHEME, _MASTERS_BACKGROUND = 0x4, 0x2, 0x4

Text = list[Record]
"""The records of one shape's text, from its header on."""


class _Page(NamedTuple):
    record: Record
    name: int
    texts: list[Text]
    """Those of its placeholders, which are kept in the list of pages."""


class _Deck:
    def __init__(self, path: Path) -> None:
        with olefile.OleFileIO(str(path)) as file:
            stream = memoryview(file.openstream("PowerPoint Document").read())
            token, edit = struct.unpack_from("<II", file.openstream("Current User").read(), 12)
            stored = file.openstream("Pictures").read() if file.exists("Pictures") else b""
        if token == _ENCRYPTED:
            raise DocumentError("encrypted", "it needs a password")
        objects = _objects(stream, edit)
        document = self.document = objects[next(records(stream[edit:])).number(16)]
        lists = {each.instance: each for each in document.all(_LIST)}
        self.slides, masters, notes = (_pages(lists.get(kind), objects) for kind in range(3))
        self.masters = {page.name: page.record for page in masters}
        self.notes = {a.number(0): page for page in notes for a in page.record.all(_NOTES_ATOM)}
        self.pictures = dict(enumerate(pictures(document, memoryview(stored)), 1))
        names = (
            bytes(font.body[:64]).decode("utf-16-le", "replace") for font in document.within(_FONT)
        )
        self.fonts = [name.partition("\0")[0] for name in names]

    def with_notes(self, slide: _Page) -> list[_Page]:
        return [slide, self.notes[slide.name]] if slide.name in self.notes else [slide]


def read_ppt(path: Path, read: Read) -> None:
    deck = _Deck(path)
    for slide in deck.slides:
        is_hidden = any(info.body[10] & _HIDDEN_SLIDE for info in slide.record.all(_SHOW_INFO))
        add_slide(read, partial(_blocks, deck, slide, read), hidden=is_hidden)


def ppt_pieces(path: Path) -> Iterator[Piece]:
    """Yield all text for the check."""
    deck = _Deck(path)
    for number, slide in enumerate(deck.slides, 1):
        for page in deck.with_notes(slide):
            listed = (record for text in page.texts for record in text if record.kind in TEXTS)
            for record in (*listed, *page.record.within(*TEXTS)):
                yield Piece(number, "the slide", text_of(record))


def _blocks(deck: _Deck, slide: _Page, read: Read) -> list[Block]:
    blocks, *notes = (_Slide(deck, page, read).blocks() for page in deck.with_notes(slide))
    for holder in (deck.document, slide.record):
        for margin in (text for each in holder.all(_MARGINS) for text in each.all(_STRING)):
            name = "headers" if margin.instance == 1 else "footers"
            read.add_margin(name, plain_line(bytes(margin.body).decode("utf-16-le", "replace")))
    for data in slide.record.within(_TAG_DATA):
        for _ in data.all(_COMMENT):
            add_comment(read, "")
    return [*blocks, *(replace(block, quoted=1) for spoken in notes for block in spoken)]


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


def _pages(listing: Record | None, objects: dict[int, Record]) -> list[_Page]:
    pages: list[_Page] = []
    for record in records(listing.body) if listing else ():
        if record.kind == _LIST_ENTRY:
            pages.append(_Page(objects[record.number(0)], record.number(12), []))
        elif record.kind == TEXT_HEADER:
            pages[-1].texts.append([record])
        elif pages[-1].texts:
            pages[-1].texts[-1].append(record)
    return pages


class _Slide:
    def __init__(self, deck: _Deck, page: _Page, read: Read) -> None:
        self._deck, self._page, self._read = deck, page, read
        atom = next(page.record.all(_SLIDE_ATOM), None)
        master = deck.masters.get(atom.number(12), page.record) if atom else page.record
        follows = atom.number(20) if atom else 0
        schemes = list((master if follows & _MASTERS_SCHEME else page.record).all(_SCHEME))
        self._palette = Palette(schemes[-1].body if schemes else memoryview(b""), deck.fonts)
        drawings = (master if follows & _MASTERS_BACKGROUND else page.record).all(_DRAWING)
        backgrounds = [
            s for each in drawings for inner in records(each.body) for s in inner.all(SHAPE)
        ]
        self._canvas = Canvas(
            self._fill(properties(backgrounds[0])) if backgrounds and atom else None
        )
        tops = master.within(_GROUP) if master is not page.record else ()
        with masters_text(read) as blocks:
            for shape in (
                each for top in tops for each in top.within(SHAPE) if any(each.all(_ANCHOR))
            ):
                self._paint(shape, _box(shape))
                if not any(shape.within(_PLACEHOLDER, _TEXT_REFERENCE)):
                    blocks += self._shape(shape, None)

    def blocks(self) -> list[Block]:
        tops = self._page.record.within(_GROUP)
        return slide_blocks(shape for top in tops for shape in self._members(top, is_top=True))

    def _members(self, shapes: Record, *, is_top: bool = False) -> Iterator[Shape]:
        """Those within a group have its coordinates, so what lies behind them is not worked out."""
        for member in list(records(shapes.body))[1:]:
            if member.kind == _GROUP:
                own, *inner = records(member.body)
                is_table = properties(own).get(_TABLE, 0) & 1
                blocks = self._table(inner) if is_table else group(self._members(member)).blocks
                self._canvas.paint(_box(own) if is_top else None, None)
                yield Shape(_box(own), blocks)
            elif is_top:
                self._paint(member, box := _box(member))
                yield Shape(box, self._shape(member, self._canvas.ground(box)))
            else:
                yield Shape(_box(member), self._shape(member, None))

    def _paint(self, shape: Record, box: Box | None) -> None:
        found = properties(shape)
        flags = found.get(_FILL_FLAGS, 0)
        if _PICTURE in found or not flags & _SAYS_IF_FILLED:  # A placeholder inherits its fill.
            self._canvas.paint(box, None)
        elif flags & _FILLED:
            self._canvas.paint(box, self._fill(found))

    def _fill(self, found: dict[int, int]) -> Colour:
        value = found.get(_FILL_COLOUR, 0xFFFFFF)
        colour = self._palette.colour(
            {0: value | 0xFE << 24, 8: value << 24 & 0xFF000000}.get(value >> 24, -1)
        )
        return None if found.get(_FILL_KIND) else colour

    def _shape(self, shape: Record, ground: Colour) -> list[Block]:
        found = properties(shape)
        if _PICTURE in found:
            note_picture(self._read, bytes(self._deck.pictures.get(found[_PICTURE], b"")))
        text = [record for box in shape.all(_TEXT_BOX) for record in records(box.body)]
        if text and text[0].kind == _TEXT_REFERENCE:
            text = self._page.texts[text[0].number(0)]
        blocks = paragraphs(text, self._read, Look(ground=ground), self._palette) if text else []
        if art := word_art(shape):
            blocks.append(Block("paragraph", art))
        is_hidden = found.get(_SHAPE_FLAGS, 0) & _HIDDEN_SHAPE == _HIDDEN_SHAPE
        return unless_hidden(blocks, self._read, hidden=is_hidden)

    def _table(self, shapes: Sequence[Record]) -> list[Block]:
        """It is a group of rectangles and lines. Their corners tell the rows and columns."""
        cells = {
            (box[1], box[0]): Slot(self._shape(shape, None))
            for shape in shapes
            if (box := _box(shape)) and box[0] < box[2] and box[1] < box[3]
        }
        tops, lefts = (sorted({corner[axis] for corner in cells}) for axis in (0, 1))
        return list(table_blocks([[cells.get((y, x), Slot()) for x in lefts] for y in tops], 1))


def _box(shape: Record) -> Box | None:
    for anchor in shape.all(_CHILD_ANCHOR):
        return struct.unpack("<4i", anchor.body)
    for anchor in shape.all(_ANCHOR):
        top, left, right, bottom = struct.unpack(
            "<4h" if len(anchor.body) == 8 else "<4i", anchor.body
        )
        return left, top, right, bottom
    return None
