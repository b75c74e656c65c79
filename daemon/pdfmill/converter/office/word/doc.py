"""A document of Word 97 to 2003. Its properties have the numbers of Microsoft's [MS-DOC]."""

import re
import struct
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import olefile

from pdfmill.converter.members import Read
from pdfmill.converter.office import escher
from pdfmill.converter.office.check import Piece
from pdfmill.converter.office.flow import add_comment, add_margins
from pdfmill.converter.office.look import SHIFTS, WHITE, Colour, Look
from pdfmill.converter.office.numbering import Count
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.roles import form_of
from pdfmill.converter.office.word.doc_file import STYLE, DocFile, Properties, Style, number, string
from pdfmill.converter.office.word.fields import TICKS, FieldFlow
from pdfmill.converter.office.word.grids import Grids
from pdfmill.converter.text.scripts import paired
from pdfmill.model import Block, runs
from pdfmill.model.changes import Reason

_DELETED, _INSERTED, _IS_FIELD_DATA, _BOLD, _ITALIC = 0x0800, 0x0801, 0x0806, 0x0835, 0x0836
_STRUCK, _DOUBLY_STRUCK, _HIDDEN, _SHIFT, _RISE = 0x0837, 0x2A53, 0x083C, 0x2A48, 0x4845
_RUN_STYLE, _FONT, _SYMBOL, _DATA = 0x4A30, 0x4A4F, 0x6A09, 0x6A03
_OLD_COLOUR, _COLOUR, _HIGHLIGHT, _OUTLINED, _SHADOWED = 0x2A42, 0x6870, 0x2A0C, 0x0838, 0x0839
_IN_TABLE, _DEPTH, _ENDS_CELL, _EDGES, _IS_HEADER = 0x2416, 0x6649, 0x244B, 0xD608, 0x3404
_ENDS_ROW, _LIST, _LIST_DEPTH, _OUTLINE = (0x2417, 0x244C), 0x460B, 0x260A, 0x2640
_RUN_SHADING, _PARAGRAPH_SHADING = (0xCA71, 0x4866), (0xC64D, 0x442D)
_CELL_SHADING = 0xD612, 0xD609
"""Each shading in its newer and its older form."""
_NOTES = {"footnotes": (2, 3), "endnotes": (46, 47)}
_COMMENTS, _MARGINS, _ANCHORS, _DRAWINGS, _BOXES = 4, 11, (40, 41), 50, 56
"""With `_NOTES`, places in the header's list of tables."""
_OLD_WHITE, _USUAL_RESULT, _BEHIND_TEXT = 8, 25, 0x4000
_THINNEST_BACKDROP = 120  # Twentieths of a point.
_SHAPE_ATOM, _IS_BACKGROUND, _FILL_COLOUR = 0xF00A, 0x400, 0x181
_PICTURE_ENTRY = b"\x07\xf0"
_PARAGRAPH = re.compile("[^\r\x07\x0c]*[\r\x07\x0c]?")
_MARK_OR_TEXT = re.compile("[\0-\x08\x13-\x15]|[^\0-\x08\x13-\x15]+")
_CHARACTERS = str.maketrans({"\x0b": "\n", "\x0e": "\n", "\x1e": "-", "\x1f": "", "\n": " "})


def read_doc(path: Path, read: Read) -> None:
    with olefile.OleFileIO(str(path)) as file:
        read.pages.append([*_Reader(DocFile(file), read).document(), *read.notes])


def doc_pieces(path: Path) -> Iterator[Piece]:
    """Yield all text for the check."""
    with olefile.OleFileIO(str(path)) as source:
        file = DocFile(source)
    for name, (start, end) in file.stories.items():
        for line in file.text[start:end].split("\r"):
            yield Piece(1, f"the {name or 'text'}", paired(line))


class _Reader:
    def __init__(self, file: DocFile, read: Read) -> None:
        self._file, self._read = file, read
        self._counts = defaultdict[int, Count](Count)
        self._notes = {
            mark: self._within(story, start, end)
            for story, (marks, texts) in _NOTES.items()
            for (mark, _, _), (start, end, _) in zip(
                file.plex(marks, 2), file.plex(texts), strict=False
            )
        }
        boxes = {number(box, 14, 4): (start, end) for start, end, box in file.plex(_BOXES, 22)[:-1]}
        self._boxes = {name: self._within("boxes", *span) for name, span in boxes.items()}
        self._anchors = {at: number(each, 0, 4) for at, _, each in file.plex(_ANCHORS[0], 26)}
        drawings = file.part(_DRAWINGS)
        # One byte stands between the part that drawings share and the body's own.
        body = escher.records(memoryview(drawings)[9 + number(drawings, 4, 4) :])
        shapes = (shape for drawing in islice(body, 1) for shape in drawing.within(escher.SHAPE))
        self._shapes = {a.number(0): shape for shape in shapes for a in shape.all(_SHAPE_ATOM)}

    def document(self) -> list[Block]:
        file, stories = self._file, self._file.stories
        blocks = self._story(*stories["body"], WHITE if self._is_on_paper() else None)
        blocks += (block for span in list(self._boxes.values()) for block in self._story(*span))
        # After six separators, each section has three headers and three footers.
        for at, (start, end, _) in enumerate(file.plex(_MARGINS)):
            lines = self._story(*self._within("margins", start, end))
            add_margins(self._read, lines, is_header=at % 6 in (0, 1, 4))
        add_margins(self._read, self._story(*stories["margin boxes"]), is_header=True)
        if comments := len(file.plex(_COMMENTS, 30)):
            add_comment(self._read, paired(file.text[slice(*stories["comments"])]))
            self._read.comments = comments
        for drawings in list(escher.records(memoryview(file.part(_DRAWINGS))))[:1]:
            for picture in escher.pictures(drawings, memoryview(file.stream)):
                if picture:
                    note_picture(self._read, bytes(picture))
        return blocks

    def _within(self, story: str, start: int, end: int) -> tuple[int, int]:
        first, last = self._file.stories[story]
        return first + start, min(first + end, last)

    def _is_on_paper(self) -> bool:
        """Whether no shape lies behind the text, and the page has no colour."""
        for _, _, anchor in (each for index in _ANCHORS for each in self._file.plex(index, 26)):
            left, top, right, bottom, flags = struct.unpack_from("<4x4iH", anchor)
            if flags & _BEHIND_TEXT and min(right - left, bottom - top) >= _THINNEST_BACKDROP:
                return False
        return not any(
            escher.properties(shape).get(_FILL_COLOUR, WHITE) != WHITE
            for shape in self._shapes.values()
            if any(atom.number(4) & _IS_BACKGROUND for atom in shape.all(_SHAPE_ATOM))
        )

    def _story(self, start: int, end: int, paper: Colour = None) -> list[Block]:
        file, flow, grids = self._file, FieldFlow(self._read), Grids()
        spans = [each.span() for each in _PARAGRAPH.finditer(file.text, start, end) if each[0]]
        formats = [self._paragraph(last - 1) for _, last in spans]
        row_ends = [at for at, (_, found) in enumerate(formats) if _is_on(found, _ENDS_ROW[0])]
        column = 0
        for at, ((first, last), (name, found)) in enumerate(zip(spans, formats, strict=True)):
            depth = number(found.get(_DEPTH, b""), 0, 4) or _is_on(found, _IN_TABLE)
            if _is_on(found, *_ENDS_ROW):
                edges = found.get(_EDGES, b"\0\0\0")
                lines = struct.unpack_from(f"<{min(edges[0] + 1, len(edges) // 2)}h", edges, 1)
                grids.end_row(depth, lines, is_header=_is_on(found, _IS_HEADER))
                column *= depth > 1
                continue
            ground = None if depth > 1 else paper
            if depth and (row := bisect_left(row_ends, at)) < len(row_ends):
                ground = _shaded(formats[row_ends[row]][1], _CELL_SHADING, ground, column)
            self._runs(first, last, flow, found, _shaded(found, _PARAGRAPH_SHADING, ground))
            flow.end(self._form(name, found))
            grids.add(flow.take(), depth)
            if depth and (file.text[last - 1] == "\x07" or _is_on(found, _ENDS_CELL)):
                grids.end_cell(depth)
                column += depth == 1
        return grids.take()

    def _paragraph(self, mark: int) -> Style:
        own = self._file.paragraphs.at(mark)
        name, inherited = self._file.styles.get(number(own.get(STYLE, b"")), Style("", {}))
        return Style(name, inherited | own)

    def _form(self, name: str, found: Properties) -> Block:
        depth, label = min(number(found.get(_LIST_DEPTH, b"")), 8), None
        if listed := self._file.lists.get(number(found.get(_LIST, b""))):
            count = self._counts[listed.counted_with]
            label = count.label(listed.levels, depth, listed.restarts.pop(depth, None))
        return form_of(name, number(found[_OUTLINE]) if _OUTLINE in found else None, depth, label)

    def _runs(
        self, first: int, last: int, flow: FieldFlow, usual: Properties, ground: Colour
    ) -> None:
        file, starts = self._file, self._file.characters.starts
        cuts = starts[bisect_right(starts, first) : bisect_left(starts, last)]
        for start, end in pairwise([first, *cuts, last]):
            own = file.characters.at(start)
            style = file.styles.get(number(own[_RUN_STYLE])) if _RUN_STYLE in own else None
            inherited = usual | style.properties if style else usual
            # A switch may say "as the style has it", or "the other way".
            switches = {
                name: bytes([_is_on(inherited, name) ^ value[0] & 1])
                for name, value in own.items()
                if name >> 13 == 0 and value in (b"\x80", b"\x81")
            }
            look = self._look(found := inherited | own | switches, ground)
            for each in _MARK_OR_TEXT.finditer(file.text, start, end):
                self._add(each[0], each.start(), flow, found, look)

    def _look(self, found: Properties, ground: Colour) -> Look:
        self._read.revisions += _is_on(found, _DELETED, _INSERTED)
        font = found.get(_SYMBOL) or found.get(_FONT)
        colour = WHITE if number(found.get(_OLD_COLOUR, b"")) == _OLD_WHITE else None
        return Look(
            runs.Style(
                _is_on(found, _BOLD),
                _is_on(found, _ITALIC),
                struck=_is_on(found, _STRUCK, _DOUBLY_STRUCK, _DELETED),
                inserted=_is_on(found, _INSERTED),
            ),
            _is_on(found, _HIDDEN),
            SHIFTS.get(number(found.get(_SHIFT, b"")), 0),
            int.from_bytes(found.get(_RISE, b""), "little", signed=True) / 2,
            self._file.fonts.get(number(font) if font else -1, ""),
            _colour(found[_COLOUR]) if _COLOUR in found else colour,
            None
            if number(found.get(_HIGHLIGHT, b"")) or _is_on(found, _OUTLINED, _SHADOWED)
            else _shaded(found, _RUN_SHADING, ground),
        )

    def _add(self, text: str, at: int, flow: FieldFlow, found: Properties, look: Look) -> None:
        if at in self._notes:
            flow.cite(self._story(*self._notes.pop(at), WHITE), look)
        if text == "\x13":
            flow.begin()
        elif text == "\x14":
            flow.separate()
        elif text == "\x15":
            flow.finish(look)
        elif text == "\x01" and _DATA in found:
            start = number(found[_DATA], 0, 4)
            data = self._file.data[start : start + number(self._file.data, start, 4)]
            if _is_on(found, _IS_FIELD_DATA):
                flow.value(_form_value(data[0x44:]))
            elif _PICTURE_ENTRY in data:  # A shape that stands in the line has none.
                note_picture(self._read, data)
        elif text == "\x08":
            flow.aside(self._shape(self._anchors.get(at, -1)))
        elif _SYMBOL in found and text.startswith("("):
            signs = text.replace("(", chr(number(found[_SYMBOL], 2)))
            flow.write(Reason.FONT_OF_SIGNS, text, signs, look)
        else:
            flow.add(paired(text).translate(_CHARACTERS), look)

    def _shape(self, name: int) -> list[Block]:
        if box := self._boxes.pop(name, None):
            return self._story(*box)
        art = escher.word_art(self._shapes[name]) if name in self._shapes else ""
        return [Block("paragraph", art)] * bool(art)


def _is_on(found: Properties, *names: int) -> bool:
    return any(number(found.get(name, b"")) & 1 for name in names)


def _colour(data: bytes) -> Colour:
    return None if data[3:] != b"\0" else int.from_bytes(data[:3])


def _shaded(found: Properties, names: tuple[int, int], ground: Colour, cell: int = 0) -> Colour:
    if shading := found.get(names[0], b"")[10 * cell : 10 * cell + 10]:
        fill = _colour(shading[4:8])
        return None if number(shading, 8) not in (0, 0xFFFF) else ground if fill is None else fill
    old = number(found.get(names[1], b""), 2 * cell)
    return ground if old == 0xFFFF or old >> 5 in (0, _OLD_WHITE) else None


def _form_value(data: bytes) -> str:
    """Return the tick or the choice in a form field's data. A link's data has another start."""
    kind, result = number(data, 4) & 3, number(data, 4) >> 2 & 0x1F
    if not data.startswith(b"\xff\xff\xff\xff") or kind not in (1, 2):
        return ""
    _, at = string(data, 10)
    chosen, at = number(data, at) if result == _USUAL_RESULT else result, at + 2
    if kind == 1:
        return TICKS[bool(chosen)]
    for _ in range(5):  # Its format, its two texts of help, and its two macros.
        _, at = string(data, at)
    entry, at = "", at + 6
    for _ in range(chosen + 1):
        entry, at = string(data, at, ends_in_zero=False)
    return entry
