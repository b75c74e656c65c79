"""A Word document."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from pdfmill.converter.members import Read
from pdfmill.converter.office.drawing import Drawing, colour, fill_of
from pdfmill.converter.office.flow import add_comment, add_margins
from pdfmill.converter.office.formulas import add_formula
from pdfmill.converter.office.look import WHITE, Colour, Look, colour_of
from pdfmill.converter.office.package import TRUE, Element, Package, attribute, children, local_name
from pdfmill.converter.office.sources import ooxml_pieces
from pdfmill.converter.office.tables import Slot, table_blocks
from pdfmill.converter.office.word.docx_styles import Styles, is_on, shaded
from pdfmill.converter.office.word.fields import TICKS, FieldFlow
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record

Embedded = Callable[[bytes, Read], list[Block]]
"""Reads a part in another format, such as HTML."""

_SPACES = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_EMU = 12_700  # To a point.
_THINNEST_BACKDROP, _LOWEST_LETTERHEAD = 6, 150
"""In points. Less is a rule or, in a header, a logo that the text does not reach."""
_A_PAGE = 30
"""How many paragraphs from its anchor a shape may lie."""
_VML_SIZE = re.compile(r"(?<![\w-])(?:width|height):([\d.]+)(pt|in|cm|mm)?")
_POINTS = {"in": 72, "cm": 28.3, "mm": 2.83}


class _At(NamedTuple):
    """Where the walk is."""

    flow: FieldFlow
    part: str
    look: Look


def read_docx(package: Package, read: Read, embedded: Embedded) -> None:
    read.pages.append([*_Reader(package, read, embedded).document(), *read.notes])


class _Reader:
    """Looks into each element that it does not know, since most of those only wrap text."""

    def __init__(self, package: Package, read: Read, embedded: Embedded) -> None:
        self._package, self._read, self._embedded = package, read, embedded
        self._styles = Styles(package)
        self._notes = {
            (local_name(note), attribute(note, "id")): (part, note)
            for part in package.related(package.main, "footnotes", "endnotes")
            for note in package.xml(part)
        }
        self._readers: dict[str, Callable[[Element, _At], None]] = {
            "p": self._paragraph, "r": self._run, "t": self._text, "delText": self._text,
            "tbl": self._table, "hyperlink": self._link, "sym": self._symbol, "ruby": self._ruby,
            "fldChar": self._field_mark, "fldSimple": self._field, "altChunk": self._chunk,
            "txbxContent": self._text_box, "textpath": self._word_art,
            "oMath": lambda element, at: add_formula(at.flow, element, at.look),
            "instrText": self._code, "delInstrText": self._code,
            **dict.fromkeys(("ins", "del", "moveTo", "moveFrom"), self._revision),
            **dict.fromkeys(("footnoteReference", "endnoteReference"), self._note),
            **dict.fromkeys(("blip", "imagedata", "chart", "relIds"), self._graphic),
        }  # fmt: skip

    def document(self) -> list[Block]:
        package, main = self._package, self._package.main
        margins = package.related(main, "header", "footer")
        page = package.xml(main).find("{*}background")
        paper = WHITE if colour_of(attribute(page, "color", "FFFFFF")) == WHITE else None
        if any(_has_backdrop(package.xml(name), _LOWEST_LETTERHEAD) for name in margins):
            paper = None
        body = [each for top in package.xml(main).iterfind("{*}body") for each in top]
        backdrops = (number for number, each in enumerate(body) if _has_backdrop(each))
        covered = {near for at in backdrops for near in range(at - _A_PAGE, at + _A_PAGE)}
        flow = FieldFlow(self._read)
        for number, element in enumerate(body):
            self._take(element, _At(flow, main, Look(ground=None if number in covered else paper)))
        blocks = flow.take()
        for name in margins:
            root = package.xml(name)
            lines = self._blocks(root, name, Look(ground=None if _has_backdrop(root) else paper))
            add_margins(self._read, lines, is_header=local_name(root) == "hdr")
        for name in package.related(main, "comments"):
            for comment in package.xml(name):
                add_comment(self._read, "".join(comment.itertext()))
        for _, note in self._notes.values():
            record(Reason.UNCITED, "".join(note.itertext()), "")
        return blocks

    def _blocks(self, parent: Element, part: str, look: Look) -> list[Block]:
        self._walk(parent, _At(flow := FieldFlow(self._read), part, look))
        return flow.take()

    def _walk(self, parent: Element, at: _At) -> None:
        for child in children(parent):
            self._take(child, at)

    def _take(self, element: Element, at: _At) -> None:
        name = local_name(element)
        if name in self._readers:
            self._readers[name](element, at)
        elif name in _SPACES:
            at.flow.add(_SPACES[name], at.look)
        elif name == "spPr" or not name.endswith("Pr"):
            self._walk(element, at)

    def _paragraph(self, paragraph: Element, at: _At) -> None:
        found = self._styles.of(paragraph, "p")
        form = self._styles.form(found)
        at.flow.end()
        self._walk(paragraph, at._replace(look=self._styles.look(found, at.look)))
        at.flow.end(form)

    def _run(self, run: Element, at: _At) -> None:
        look = self._styles.look(self._styles.of(run, "r"), at.look)
        self._walk(run, _At(at.flow, at.part, look))

    def _text(self, text: Element, at: _At) -> None:
        at.flow.add((text.text or "").replace("\n", " "), at.look)

    def _code(self, text: Element, at: _At) -> None:
        at.flow.code(text.text or "")

    def _symbol(self, symbol: Element, at: _At) -> None:
        sign = chr(int(attribute(symbol, "char", "20"), 16))
        at.flow.add(sign, at.look._replace(font=attribute(symbol, "font")))

    def _ruby(self, ruby: Element, at: _At) -> None:
        """The reading follows its word, in brackets."""
        for base in ruby.iterfind("{*}rubyBase"):
            self._walk(base, at)
        for reading in ruby.iterfind("{*}rt"):
            at.flow.add("(", at.look)
            self._walk(reading, at)
            at.flow.add(")", at.look)

    def _revision(self, change: Element, at: _At) -> None:
        mark = "inserted" if local_name(change) in ("ins", "moveTo") else "struck"
        self._read.revisions += bool(len(change))
        self._walk(change, at._replace(look=at.look.styled(**{mark: True})))

    def _link(self, link: Element, at: _At) -> None:
        if relation := self._package.relations(at.part).get(attribute(link, "id")):
            address = "#".join(filter(None, (relation.target, attribute(link, "anchor"))))
            at = at._replace(look=at.look.styled(link=address))
        self._walk(link, at)

    def _field(self, field: Element, at: _At) -> None:
        at.flow.begin()
        at.flow.code(code := attribute(field, "instr"))
        record(Reason.FIELD_CODE, "", code)
        at.flow.separate()
        self._walk(field, at)
        at.flow.finish(at.look)

    def _field_mark(self, mark: Element, at: _At) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            at.flow.begin()
            at.flow.value(_form_value(mark))
        elif kind == "separate":
            at.flow.separate()
        else:
            at.flow.finish(at.look)

    def _note(self, mark: Element, at: _At) -> None:
        name = local_name(mark).removesuffix("Reference"), attribute(mark, "id")
        if found := self._notes.pop(name, None):
            at.flow.cite(self._blocks(found[1], found[0], Look(ground=WHITE)), at.look)

    def _table(self, table: Element, at: _At) -> None:
        at.flow.end()
        ground = self._styles.table_ground(table, at.look.ground)
        rows = list(_within(table, "tr"))
        heads = takewhile(lambda row: is_on(row.find("{*}trPr/{*}tblHeader")), rows)
        slots = [list(self._row(row, at.part, at.look._replace(ground=ground))) for row in rows]
        at.flow.aside(table_blocks(slots, len(list(heads))))
        at.flow.end()

    def _row(self, row: Element, part: str, look: Look) -> Iterator[Slot]:
        look = look._replace(ground=shaded(row.find("{*}tblPrEx/{*}shd"), look.ground))
        if before := int(attribute(row.find("{*}trPr/{*}gridBefore"), "val", "0")):
            yield Slot(span=before)
        for cell in _within(row, "tc"):
            ground = shaded(cell.find("{*}tcPr/{*}shd"), look.ground)
            span = int(attribute(cell.find("{*}tcPr/{*}gridSpan"), "val", "1"))
            yield Slot(self._blocks(cell, part, look._replace(ground=ground)), span)

    def _text_box(self, box: Element, at: _At) -> None:
        shape = next(box.iterancestors("{*}wsp", "{*}shape", "{*}rect"), box)
        marks = (e.find("{*}docPr") for e in box.iterancestors("{*}anchor", "{*}inline"))
        is_hidden = any(e is not None and e.get("hidden") in TRUE for e in marks)
        is_hidden |= at.look.hidden or "visibility:hidden" in shape.get("style", "")
        style = at.look.style._replace(bold=False, italic=False, link="")
        look = Look(style, is_hidden, ground=self._fill(shape))
        at.flow.aside(self._blocks(box, at.part, look))

    def _fill(self, shape: Element) -> Colour:
        return colour(fill_of(shape.find("{*}spPr")), self._styles.theme)

    def _word_art(self, path: Element, at: _At) -> None:
        flow = FieldFlow(self._read)
        flow.add(path.get("string", ""), Look(hidden=at.look.hidden))
        at.flow.aside(flow.take())

    def _graphic(self, element: Element, at: _At) -> None:
        drawing = Drawing(self._package, at.part, self._read, self._styles.theme)
        at.flow.aside(drawing.graphic(element))

    def _chunk(self, chunk: Element, at: _At) -> None:
        """Word brings such a part into the text when it opens the file."""
        relation = self._package.relations(at.part).get(attribute(chunk, "id"))
        content = self._package.read(relation.target) if relation else b""
        if content.startswith(b"PK"):
            inner = Package(io.BytesIO(content))
            record(Reason.EMBEDDED, "", "".join(piece.text for piece in ooxml_pieces(inner)))
            at.flow.aside(_Reader(inner, self._read, self._embedded).document())
        else:
            at.flow.aside(self._embedded(content, self._read))
        at.flow.end()


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Yield rows or cells, which content controls may wrap."""
    for child in children(parent):
        yield from [child] if local_name(child) == name else _within(child, name)


def _form_value(mark: Element) -> str:
    for box in mark.iter("{*}checkBox"):
        return TICKS[is_on(box.find("{*}checked"), is_on(box.find("{*}default")))]
    for choice in mark.iter("{*}ddList"):
        entries = [attribute(each, "val") for each in choice.iterfind("{*}listEntry")]
        record(Reason.FIELD_CODE, "".join(entries), "")
        usual = attribute(choice.find("{*}default"), "val", "0")
        return "".join(entries[int(attribute(choice.find("{*}result"), "val", usual)) :][:1])
    return ""


def _has_backdrop(parent: Element, least: float = _THINNEST_BACKDROP) -> bool:
    """Whether a shape that is anchored in it lies behind the text."""
    for shape in parent.iter("{*}anchor", "{*}shape", "{*}rect", "{*}roundrect", "{*}group"):
        sizes = [int(v) / _EMU for e in shape.iterfind("{*}extent") for v in e.attrib.values()]
        style = shape.get("style", "")
        sizes += (float(size) * _POINTS.get(unit, 1) for size, unit in _VML_SIZE.findall(style))
        is_behind = shape.get("behindDoc") in TRUE or "z-index:-" in style
        if is_behind and min(sizes, default=least) >= least and shape.find("{*}textpath") is None:
            return True
    return False
