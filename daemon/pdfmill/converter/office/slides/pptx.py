"""A PowerPoint deck."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile

from pdfmill.converter.members import Read
from pdfmill.converter.office.drawing import Drawing, colour, fill_of, theme_of
from pdfmill.converter.office.flow import add_comment, add_margins, unless_hidden
from pdfmill.converter.office.look import WHITE, Colour, Look
from pdfmill.converter.office.package import TRUE, Element, Package, attribute, children, local_name
from pdfmill.converter.office.pictures import note_picture
from pdfmill.converter.office.slides.canvas import (
    Canvas,
    Shape,
    add_slide,
    group,
    masters_text,
    slide_blocks,
)
from pdfmill.converter.office.tables import Slot, table_blocks
from pdfmill.model import Block, Box

Placing = Callable[[Box], Box]
"""From the coordinates of a group to those of its slide."""

_TITLE = Block("heading", level=2)
_ROLES = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}
"""A placeholder's role on a master, which has fewer of them."""
_MARGINS = ("dt", "ftr", "hdr", "sldNum")
_MEMBERS = ("sp", "pic", "cxnSp", "graphicFrame", "grpSp")


def read_pptx(package: Package, read: Read) -> None:
    root, relations = package.xml(package.main), package.relations(package.main)
    sizes = [(float(each.get("cx", 0)), float(each.get("cy", 0))) for each in root.iter("{*}sldSz")]
    for entry in root.iterfind("{*}sldIdLst/{*}sldId"):
        part = relations[attribute(entry, "id")].target
        is_hidden = package.xml(part).get("show") in ("0", "false")
        size = sizes[0] if sizes else None
        add_slide(read, partial(_slide, package, part, read, size), hidden=is_hidden)


def _slide(
    package: Package, part: str, read: Read, size: tuple[float, float] | None
) -> list[Block]:
    blocks = _Slide(package, part, read, size).blocks()
    for notes in package.related(part, "notesSlide"):
        blocks += (replace(each, quoted=1) for each in _Slide(package, notes, read, None).blocks())
    for name in package.related(part, "comments"):
        for comment in package.xml(name):
            add_comment(read, "".join(comment.itertext()))
    return blocks


class _Slide:
    """A placeholder inherits its place and its lists from the layout, and that from the master."""

    def __init__(
        self, package: Package, part: str, read: Read, size: tuple[float, float] | None
    ) -> None:
        layouts = package.related(part, "slideLayout")[:1]
        masters = [each for layout in layouts for each in package.related(layout, "slideMaster")]
        self._root = package.xml(part)
        self._templates = [package.xml(name) for name in (*layouts, *masters[:1])]
        theme = theme_of(package, masters[0]) if masters else {}
        every = (self._root, *self._templates)
        maps = (e for root in every for e in root.iter("{*}overrideClrMapping", "{*}clrMap"))
        theme |= {role: theme.get(name) for each in list(maps)[:1] for role, name in each.items()}
        self._drawing, self._read = Drawing(package, part, read, theme), read
        backgrounds = [each for root in every for each in root.iterfind("{*}cSld/{*}bg/*")]
        if self._root.find(".//{*}animMotion") is not None:  # It may bring a shape onto the slide.
            size = None
        self._canvas = Canvas(self._background(backgrounds[0]) if backgrounds else WHITE, size)

    def blocks(self) -> list[Block]:
        every = (self._root, *self._templates)
        shown = takewhile(lambda root: root.get("showMasterSp", "1") in TRUE, every)
        with masters_text(self._read) as blocks:
            for template in reversed(self._templates[: len(list(shown))]):
                for shape in template.iterfind("{*}cSld/{*}spTree/*"):
                    if local_name(shape) in _MEMBERS and _placeholder(shape) is None:
                        self._paint(shape, box := _box(shape), ())
                        look = Look(
                            hidden=self._canvas.is_off(box), ground=self._canvas.ground(box)
                        )
                        for body in shape.iter("{*}txBody"):
                            blocks += self._drawing.text(body, look)
        trees = self._root.iterfind("{*}cSld/{*}spTree")
        return slide_blocks(
            shape for tree in trees for shape in self._shapes(tree, lambda box: box)
        )

    def _background(self, element: Element) -> Colour:
        if local_name(element) == "bgRef":  # Only the first of a theme's is sure to be plain.
            return colour(element, self._drawing.theme) if element.get("idx") == "1001" else None
        return colour(fill_of(element), self._drawing.theme)

    def _shapes(self, tree: Element, placing: Placing) -> Iterator[Shape]:
        for element in (each for each in children(tree) if local_name(each) in _MEMBERS):
            models = self._models(element)
            box = next(filter(None, map(_box, (element, *models))), None)
            box = box and placing(box)
            if local_name(element) == "grpSp":
                blocks = list(group(self._shapes(element, _inside(element, box))).blocks)
            else:
                self._paint(element, box, models)
                blocks = self._content(element, box, models)
            mark = element.find("*/{*}cNvPr")
            is_hidden = (mark is not None and mark.get("hidden") in TRUE) or self._canvas.is_off(
                box
            )
            yield Shape(box, unless_hidden(blocks, self._read, hidden=is_hidden))

    def _models(self, shape: Element) -> tuple[Element, ...]:
        """Return the placeholders of the layout and the master that a shape inherits from."""
        models = []
        own = _placeholder(shape)
        for number, template in enumerate(self._templates if own is not None else ()):
            assert own is not None
            marks = template.findall("{*}cSld/{*}spTree/*/*/{*}nvPr/{*}ph")
            alike = [each for each in marks if not number and each.get("idx") == own.get("idx")]
            for own in (alike or [each for each in marks if _role(each) == _role(own)])[:1]:
                models.append(list(own.iterancestors())[2])
        return tuple(models)

    def _paint(self, shape: Element, box: Box | None, models: tuple[Element, ...]) -> None:
        fills = (fill_of(each.find("{*}spPr")) for each in (shape, *models))
        fill = next((each for each in fills if each is not None), None)
        if local_name(shape) in ("pic", "graphicFrame", "grpSp"):
            self._canvas.paint(box, None)
        elif fill is not None and local_name(fill) != "noFill":
            self._canvas.paint(box, colour(fill, self._drawing.theme))
        elif fill is None and any(e.get("idx") != "0" for e in shape.iterfind("*/{*}fillRef")):
            self._canvas.paint(box, None)

    def _content(self, shape: Element, box: Box | None, models: tuple[Element, ...]) -> list[Block]:
        role = _role(_placeholder(shape))
        styles = [style for model in models for style in model.iterfind("{*}txBody/{*}lstStyle")]
        if role == "body":
            styles += (e for root in self._templates for e in root.iterfind("*/{*}bodyStyle"))
        blocks = []
        for body in shape.iterfind("{*}txBody"):
            look = Look(ground=self._canvas.ground(box))
            blocks += self._drawing.text(body, look, styles, _TITLE if role == "title" else None)
        for table in shape.iter("{*}tbl"):
            blocks += self._table(table)
        for graphic in shape.iter("{*}blip", "{*}chart", "{*}relIds"):
            blocks += self._drawing.graphic(graphic)
        if shape.find(".//{*}oleObj") is not None:
            note_picture(self._read)
        if role in _MARGINS:
            add_margins(self._read, blocks, is_header=role == "hdr")
            return []
        return blocks

    def _table(self, table: Element) -> Iterator[Block]:
        rows = [list(map(self._cell, row.iterfind("{*}tc"))) for row in table.iterfind("{*}tr")]
        has_header = any(each.get("firstRow") in TRUE for each in table.iterfind("{*}tblPr"))
        return table_blocks(rows, has_header)

    def _cell(self, cell: Element) -> Slot:
        """A merged cell keeps those that it covers, and they may keep their text."""
        is_covered = cell.get("hMerge") in TRUE or cell.get("vMerge") in TRUE
        fill = colour(fill_of(cell.find("{*}tcPr")), self._drawing.theme)
        look, bodies = Look(hidden=is_covered, ground=fill), cell.iterfind("{*}txBody")
        return Slot([block for body in bodies for block in self._drawing.text(body, look)])


def _placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def _role(placeholder: Element | None) -> str:
    kind = "" if placeholder is None else placeholder.get("type", "obj")
    return _ROLES.get(kind, kind)


def _box(shape: Element, offset: str = "off", extent: str = "ext") -> Box | None:
    for frame in (*shape.iterfind("{*}xfrm"), *shape.iterfind("*/{*}xfrm")):
        corner, size = frame.find(f"{{*}}{offset}"), frame.find(f"{{*}}{extent}")
        if corner is not None and size is not None:
            x, y = (float(corner.get(name, "0")) for name in ("x", "y"))
            width, height = (float(size.get(name, "0")) for name in ("cx", "cy"))
            if offset == "off" and 45 < int(frame.get("rot", 0)) / 60_000 % 180 < 135:
                x, y = x + (width - height) / 2, y + (height - width) / 2
                width, height = height, width
            return x, y, x + width, y + height
    return None


def _inside(shapes: Element, outer: Box | None) -> Placing:
    inner = _box(shapes, "chOff", "chExt")
    if not (outer and inner):
        return lambda box: box

    def moved(value: float, axis: int) -> float:
        scale = (outer[axis + 2] - outer[axis]) / ((inner[axis + 2] - inner[axis]) or 1)
        return outer[axis] + (value - inner[axis]) * scale

    return lambda box: (moved(box[0], 0), moved(box[1], 1), moved(box[2], 0), moved(box[3], 1))
