"""A Rich Text document, as many a `.doc` is too. Names are those of its specification, 1.9.1."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import add_comment, add_margins
from pdfmill.converter.office.look import WHITE, Colour, Look
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.roles import form_of
from pdfmill.converter.office.word.fields import TICKS, FieldFlow
from pdfmill.converter.office.word.grids import Grids
from pdfmill.converter.office.word.rtf_tokens import Token, tokens
from pdfmill.converter.text.lines import plain_line
from pdfmill.converter.text.signs import is_font_of_signs, spelled
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record

_STYLES = {
    "b": "bold", "i": "italic", "strike": "struck", "striked": "struck", "deleted": "struck",
    "revised": "inserted",
}  # fmt: skip
_SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}
_PARAGRAPH = ("s", "outlinelevel", "ilvl", "intbl", "itap", "cbpat")
_MARGINS = {f"{side}{page}" for side in ("header", "footer") for page in ("", "l", "r", "f")}
_THINNEST_BACKDROP = 120  # Twentieths of a point.


@dataclass
class _Story:
    """The text itself, or a note, a header or a text box."""

    flow: FieldFlow
    paper: Colour
    grids: Grids = field(default_factory=Grids)
    label: str | None = None
    edges: list[int] = field(default_factory=lambda: [0])
    fills: list[int] = field(default_factory=lambda: [0])
    cell: int = 0
    is_header: bool = False


@dataclass
class _Group:
    """What holds between two braces."""

    story: _Story
    look: Look = field(default_factory=Look)
    paragraph: dict[str, int] = field(default_factory=dict)
    marker: int = 0
    """The colour behind the characters, by its number."""
    gathered: list[Token] | None = None
    """In a group that is no text of a story, its tokens."""
    on_close: Callable[[], None] | None = None


def read_rtf(content: bytes, read: Read) -> list[Block]:
    return _Reader(read).document(content)


class _Reader:
    def __init__(self, read: Read) -> None:
        self._read = read
        self._groups = [_Group(_Story(FieldFlow(read), WHITE))]
        self._colours: dict[int, Colour] = {}
        self._style_names: dict[int, str] = {}
        self._shape: dict[str, int] = {}
        self._property = ""
        self._gatherers: dict[str, Callable[[list[Token]], None]] = {
            "colortbl": self._colour_table, "stylesheet": self._style_sheet, "info": self._info,
            "listtext": self._label, "pntext": self._label, "pict": self._picture,
            "formfield": self._form_field, "annotation": self._comment,
            "background": self._background,
        }  # fmt: skip

    def document(self, content: bytes) -> list[Block]:
        for token in tokens(content):
            group = self._groups[-1]
            if token.word == "{":
                self._groups.append(replace(group, on_close=None))
            elif token.word == "}":
                if group.on_close:
                    group.on_close()
                self._groups.pop()
            elif group.gathered is not None:
                group.gathered.append(token)
            elif token.word == "sp":  # The name of a shape's property, or then its value.
                if self._property == "gtextUNICODE":
                    group.story.flow.aside([Block("paragraph", plain_line(token.text))])
                self._property = token.text.strip()
            elif token.word:
                self._word(token.word, token.value, group)
            else:
                self._text(token, group)
        return self._finish(self._groups[0])

    def _text(self, token: Token, group: _Group) -> None:
        story = group.story
        cell = story.fills[story.cell : story.cell + 1] if _depth(group) else []
        fills = filter(None, (group.marker, group.paragraph.get("cbpat"), *cell))
        # A row may be described only after its cells.
        paper = None if _depth(group) > 1 or _depth(group) > len(story.edges) - 1 else story.paper
        ground = next(map(self._colours.get, fills), paper)
        font = token.font if is_font_of_signs(token.font) else ""
        story.flow.add(token.text, group.look._replace(ground=ground, font=font))

    def _word(self, word: str, value: int, group: _Group) -> None:
        if word in _STYLES:
            self._read.revisions += bool(value) and word in ("deleted", "revised")
            group.look = group.look.styled(**{_STYLES[word]: bool(value)})
        elif word in _PARAGRAPH:
            group.paragraph = group.paragraph | {word: value}
        elif word == "pard":
            group.paragraph = {}
        elif word in ("par", "sect"):
            self._end_paragraph(group)
        elif word in ("highlight", "chcbpat", "cb"):
            group.marker = value
        elif word == "plain":
            group.look, group.marker = Look(), 0
        elif word.startswith("shp") and word != "shptxt":
            self._shape_word(word, value)
        else:
            group.look = self._changed(group.look, word, value)
            self._table_word(word, value, group)
            self._destination(word, group)

    def _changed(self, look: Look, word: str, value: int) -> Look:
        if word in _SHIFTS:
            return look._replace(shift=_SHIFTS[word] * bool(value))
        if word in ("up", "dn"):
            return look._replace(rise=(6 if value == 1 else value) / (2 if word == "up" else -2))
        if word == "cf":
            return look._replace(colour=self._colours.get(value))
        return look._replace(hidden=bool(value)) if word == "v" else look

    def _table_word(self, word: str, value: int, group: _Group) -> None:
        story, depth = group.story, max(_depth(group), 2) if word.startswith("nest") else 1
        if word in ("cell", "nestcell"):
            self._end_paragraph(group, depth)
            story.grids.end_cell(depth)
            story.cell += depth == 1
        elif word in ("row", "nestrow"):
            story.grids.end_row(depth, story.edges, is_header=story.is_header)
            story.cell *= depth > 1
        elif word == "trowd":
            story.edges, story.fills, story.is_header = [0], [0], False
        elif word == "trleft":
            story.edges[0] = value
        elif word == "trhdr":
            story.is_header = True
        elif word in ("clcbpat", "clcbpatraw", "clshdng"):
            story.fills[-1] = -value if word == "clshdng" and value else value or story.fills[-1]
        elif word == "cellx":
            story.edges.append(value)
            story.fills.append(0)

    def _destination(self, word: str, group: _Group) -> None:
        outer, look = group.story, group.look
        if word in self._gatherers:
            gathered = group.gathered = []
            group.on_close = lambda: self._gatherers[word](gathered)
        elif word == "field":
            outer.flow.begin()
            group.on_close = lambda: outer.flow.finish(group.look)
        elif word == "fldinst":
            group.on_close = outer.flow.separate
        elif word == "footnote":
            self._open_story(group, WHITE, lambda blocks: outer.flow.cite(blocks, look))
        elif word in ("shptxt", "dptxbxtext"):
            self._open_story(group, None, outer.flow.aside)
        elif word in _MARGINS:
            is_header = word.startswith("header")
            self._open_story(group, None, lambda b: add_margins(self._read, b, is_header=is_header))

    def _open_story(self, group: _Group, paper: Colour, use: Callable[[list[Block]], None]) -> None:
        group.story = _Story(FieldFlow(self._read), paper)
        group.look, group.paragraph = Look(), {}
        group.on_close = lambda: use(self._finish(group))

    def _finish(self, group: _Group) -> list[Block]:
        self._end_paragraph(group)
        return group.story.grids.take()

    def _end_paragraph(self, group: _Group, depth: int | None = None) -> None:
        story, found = group.story, group.paragraph
        name = self._style_names.get(found.get("s", 0), "")
        story.flow.end(form_of(name, found.get("outlinelevel"), found.get("ilvl", 0), story.label))
        story.grids.add(story.flow.take(), _depth(group) if depth is None else depth)
        story.label = None

    def _shape_word(self, word: str, value: int) -> None:
        self._shape = {} if word == "shp" else self._shape | {word[3:]: value}
        left, top, right, bottom = (
            self._shape.get(e, 0) for e in ("left", "top", "right", "bottom")
        )
        if self._shape.get("fblwtxt") and min(right - left, bottom - top) >= _THINNEST_BACKDROP:
            self._groups[0].story.paper = None

    def _background(self, gathered: list[Token]) -> None:
        if "fillColor16777215" not in _words(gathered) and "fillColor" in _words(gathered):
            self._groups[0].story.paper = None

    def _colour_table(self, gathered: list[Token]) -> None:
        parts: list[int] = []
        for token in gathered:
            parts += [token.value % 256] * (token.word in ("red", "green", "blue"))
            for _ in range(token.text.count(";")):
                self._colours[len(self._colours)] = int.from_bytes(parts[:3]) if parts else None
                parts = []

    def _style_sheet(self, gathered: list[Token]) -> None:
        number = 0
        for token in gathered:
            number = token.value if token.word in ("s", "cs", "ts") else number
            self._style_names[number] = self._style_names.get(number, "") + token.text.rstrip(";")

    def _info(self, gathered: list[Token]) -> None:
        name = ""
        for token in gathered:
            name = token.word or name
            if token.text.strip() and name in ("title", "subject", "author", "keywords"):
                self._read.metadata.setdefault(name, token.text.strip())

    def _label(self, gathered: list[Token]) -> None:
        """A list's label is stored as it was last shown."""
        record(Reason.LIST_MARKER, _words(gathered), "")
        label = "".join(spelled(each.text, each.font) for each in gathered).strip()
        is_bullet = label == "o" or not any(map(str.isalnum, label))
        self._groups[-1].story.label = "" if is_bullet else label

    def _picture(self, gathered: list[Token]) -> None:
        content = b""
        with suppress(ValueError):
            content = bytes.fromhex("".join(_words(gathered).split()))
        note_picture(self._read, content)

    def _form_field(self, gathered: list[Token]) -> None:
        found = {token.word: token.value for token in gathered}
        entries: list[str] = []
        for before, token in pairwise(gathered):
            entries += [token.text] * (before.word == "ffl")
        chosen = found.get("ffdefres", 0) if found.get("ffres", 25) == 25 else found["ffres"]
        choices = {1: list(TICKS), 2: entries}.get(found.get("fftype", 0), [])
        self._groups[-1].story.flow.value("".join(choices[chosen : chosen + 1]))

    def _comment(self, gathered: list[Token]) -> None:
        add_comment(self._read, _words(gathered))


def _depth(group: _Group) -> int:
    return group.paragraph.get("itap") or group.paragraph.get("intbl", 0)


def _words(gathered: list[Token]) -> str:
    return "".join(token.text for token in gathered)
