"""What lies on top of a page: links, strikes, typed notes, stamps, and boxes that may hide text."""

import sys
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from pypdfium2 import raw

from pdfmill.converter.pdf.native import string
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import BLACK, Link, Shape
from pdfmill.model.geometry import meet, moved, within_reach

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PAINTED = (
    *(raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_INK),
    *(raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_STAMP),
    raw.FPDF_ANNOT_REDACT,
)
ON_TOP = sys.maxsize
"""An annotation's place in the order of painting."""


@dataclass(slots=True)
class Annotations:
    links: list[Link] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    fields: dict[int, Box] = field(default_factory=dict)
    """A form's widgets, by their index."""
    shapes: list[Shape] = field(default_factory=list)
    typed: dict[int, tuple[str, Box]] = field(default_factory=dict)
    stamps: dict[int, Box] = field(default_factory=dict)
    """The stamps and signatures, whose words are only in their appearance, by their index."""


def read_annotations(view: View) -> Annotations:
    found = Annotations()
    for index, note in each_annotation(view, range(raw.FPDFPage_GetAnnotCount(view.page.raw))):
        kind = raw.FPDFAnnot_GetSubtype(note)
        if kind != raw.FPDF_ANNOT_LINK:
            _add(index, note, kind, found, view)
        elif address := _address(note, view):
            found.links += [Link(box, address) for box in _lines(note, view)]
    return found


def each_annotation(view: View, indexes: Iterable[int]) -> Iterator[tuple[int, Any]]:
    for index in indexes:
        if note := raw.FPDFPage_GetAnnot(view.page.raw, index):
            try:
                yield index, note
            finally:
                raw.FPDFPage_CloseAnnot(note)


def _add(index: int, note: Any, kind: int, found: Annotations, view: View) -> None:
    box = _rectangle(note, view)
    if raw.FPDFAnnot_GetFlags(note) & _UNSEEN or not meet(box, view.box):
        return
    if kind in _PAINTED:  # Only a picture of the page tells what it paints, and it may be black.
        found.shapes.append(Shape(box, ON_TOP, BLACK, picture=kind == raw.FPDF_ANNOT_STAMP))
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.strikes += _lines(note, view)
    elif kind == raw.FPDF_ANNOT_WIDGET:
        found.fields[index] = box
        if _is_signature(note):
            found.stamps[index] = box
    elif kind == raw.FPDF_ANNOT_STAMP:
        found.stamps[index] = box
    elif kind == raw.FPDF_ANNOT_FREETEXT and (text := entry(note, b"Contents").strip()):
        found.typed[index] = text, box


def _is_signature(widget: Any) -> bool:
    """A signature's field is the only kind whose value is a dictionary."""
    is_signed = raw.FPDFAnnot_GetValueType(widget, b"V") == raw.FPDF_OBJECT_DICTIONARY
    return is_signed or entry(widget, b"FT") == "Sig"


def entry(note: Any, key: bytes) -> str:
    return string(raw.FPDFAnnot_GetStringValue, note, key)


def _address(note: Any, view: View) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(note))
    if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return ""
    return string(raw.FPDFAction_GetURIPath, view.page.pdf, action, encoding="utf-8").strip()


def _rectangle(note: Any, view: View) -> Box:
    raw.FPDFAnnot_GetRect(note, box := raw.FS_RECTF())
    return within_reach(moved((box.left, box.top, box.right, box.bottom), view.matrix))


def _lines(note: Any, view: View) -> list[Box]:
    """Return a box for each line that the annotation marks."""
    boxes = []
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, at, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(moved((min(xs), min(ys), max(xs), max(ys)), view.matrix))
    return boxes or [_rectangle(note, view)]


@contextmanager
def hidden(view: View, indexes: Iterable[int]) -> Iterator[None]:
    """Leave these annotations out of the page's pictures for a while."""
    flags = {at: raw.FPDFAnnot_GetFlags(note) for at, note in each_annotation(view, indexes)}
    for _, note in each_annotation(view, flags):
        raw.FPDFAnnot_SetFlags(note, raw.FPDF_ANNOT_FLAG_HIDDEN)
    try:
        yield
    finally:
        for at, note in each_annotation(view, flags):
            raw.FPDFAnnot_SetFlags(note, flags[at])


def appearances_alone(view: View, indexes: Container[int]) -> View:
    """Return a copy of the page that holds nothing but these annotations, as ordinary content."""
    document = pypdfium2.PdfDocument.new()
    document.import_pages(view.page.pdf, [view.number - 1])
    with closing(document[0]) as page:
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
            if index not in indexes:
                raw.FPDFPage_RemoveAnnot(page, index)
        for content in list(page.get_objects(max_depth=1)):
            page.remove_obj(content)
        page.gen_content()
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return View(document[0])
