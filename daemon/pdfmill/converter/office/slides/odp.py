"""An OpenDocument deck."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import (
    PARAGRAPH,
    add_comment,
    add_margins,
    unless_hidden,
)
from pdfmill.converter.office.look import WHITE, Look
from pdfmill.converter.office.odf import DRAW, Text
from pdfmill.converter.office.odf_styles import Styles, ground_of, in_styles
from pdfmill.converter.office.package import Element, Package, attribute, local_name
from pdfmill.converter.office.slides.canvas import (
    Canvas,
    Shape,
    add_slide,
    group,
    masters_text,
    slide_blocks,
)
from pdfmill.model import Block, Box

_LENGTH = re.compile(r"(-?[\d.]+)(cm|mm|in|pt)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}
_MARGINS = ("header", "footer", "date-time", "page-number")


def read_odp(package: Package, read: Read) -> None:
    content = package.xml("content.xml")
    text = Text(package, read, Styles(package, content.findall("{*}automatic-styles")))
    shared = Styles(package, in_styles(package, "{*}automatic-styles"))
    masters = {attribute(each, "name"): each for each in in_styles(package, ".//{*}master-page")}
    for slide in content.iter(f"{DRAW}page"):
        own = text.styles.of(attribute(slide, "style-name"))
        master = masters.get(attribute(slide, "master-page-name"))
        canvas = Canvas(
            ground_of(own, ground_of(shared.of(attribute(master, "style-name")), WHITE))
        )
        with masters_text(read) as blocks:
            for shape in () if master is None else master.iterchildren(f"{DRAW}*"):
                _paint(canvas, shape, shared)
                blocks += [] if attribute(shape, "class") else text.blocks(shape, Look())
        is_hidden = own.get("visibility") == "hidden"
        add_slide(read, partial(_slide, slide, text, canvas, read), hidden=is_hidden)


def _slide(slide: Element, text: Text, canvas: Canvas, read: Read) -> list[Block]:
    blocks = slide_blocks(_shapes(slide, text, canvas, read))
    for notes in slide.iterfind("{*}notes"):
        spoken = slide_blocks(_shapes(notes, text, Canvas(None), read))
        blocks += (replace(block, quoted=1) for block in spoken)
    for comment in slide.iterfind("{*}annotation"):
        add_comment(read, "".join(comment.itertext()))
    return blocks


def _shapes(parent: Element, text: Text, canvas: Canvas, read: Read) -> Iterator[Shape]:
    for shape in parent.iterchildren(f"{DRAW}*"):
        box, role = _box(shape), attribute(shape, "class")
        if local_name(shape) in ("g", "a"):
            box, blocks = group(_shapes(shape, text, canvas, read))
        else:
            _paint(canvas, shape, text.styles)
            form = Block("heading", level=2) if role == "title" else PARAGRAPH
            blocks = text.blocks(shape, Look(ground=canvas.ground(box)), form)
        is_hidden = attribute(shape, "display") in ("none", "printer")
        if role in _MARGINS:
            add_margins(read, blocks, is_header=role == "header")
        else:
            yield Shape(box, unless_hidden(list(blocks), read, hidden=is_hidden))


def _paint(canvas: Canvas, shape: Element, styles: Styles) -> None:
    found = styles.of(attribute(shape, "style-name"))
    if local_name(shape) in ("frame", "g") and shape.find(f"{DRAW}text-box") is None:
        canvas.paint(_box(shape), None)
    elif found.get("fill", "none") != "none":
        canvas.paint(_box(shape), ground_of(found, None))


def _box(shape: Element) -> Box | None:
    lengths = [_LENGTH.fullmatch(attribute(shape, name)) for name in ("x", "y", "width", "height")]
    if not all(lengths):
        return None
    x, y, width, height = (float(each[1]) * _POINTS[each[2]] for each in lengths if each)
    return x, y, x + width, y + height
