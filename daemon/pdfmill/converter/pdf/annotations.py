"""What lies on top of a page: links, strikes, typed notes, stamps, and boxes that may hide text."""

import sys
from contextlib import closing
from dataclasses import dataclass, field
from itertools import repeat

import pypdfium2
from pypdfium2 import raw

from pdfmill.converter.pdf.native import Handle, fetch, handle_of, pdfium, string
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import Link, Shape
from pdfmill.model.geometry import area, moved, overlap, within_reach

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PAINTED = (
    *(raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_INK),
    *(
        raw.FPDF_ANNOT_POLYGON,
        raw.FPDF_ANNOT_HIGHLIGHT,
        raw.FPDF_ANNOT_STAMP,
        raw.FPDF_ANNOT_REDACT,
    ),
)
_ANY_INK = (0, 0, 0, 255)
"""Only a picture of the page tells what an annotation paints, and it may be black."""
ON_TOP = sys.maxsize
"""An annotation's place in the order of painting."""


@dataclass(slots=True)
class Annotations:
    links: list[Link] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    fields: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    typed: list[tuple[str, Box]] = field(default_factory=list)
    stamps: list[Box] = field(default_factory=list)


def read_annotations(view: View) -> Annotations:
    found, page = Annotations(), handle_of(view.page.raw)
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if note := pdfium.FPDFPage_GetAnnot(page, index):
            try:
                _add(note, found, view)
            finally:
                pdfium.FPDFPage_CloseAnnot(note)
    return found


def _add(note: Handle, found: Annotations, view: View) -> None:
    kind = pdfium.FPDFAnnot_GetSubtype(note)
    if kind == raw.FPDF_ANNOT_LINK:
        if address := _address(note, view):
            found.links += [Link(box, address) for box in _boxes(note, view)]
        return
    box = _rectangle(note, view)
    if pdfium.FPDFAnnot_GetFlags(note) & _UNSEEN or not area(overlap(box, view.box)):
        return
    if kind in _PAINTED:
        found.shapes.append(Shape(box, ON_TOP, _ANY_INK, picture=kind == raw.FPDF_ANNOT_STAMP))
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.strikes += _boxes(note, view)
    elif kind == raw.FPDF_ANNOT_WIDGET:
        found.fields.append(box)
    elif kind == raw.FPDF_ANNOT_STAMP:
        found.stamps.append(box)
    elif kind == raw.FPDF_ANNOT_FREETEXT and (
        text := string(pdfium.FPDFAnnot_GetStringValue, note, b"Contents").strip()
    ):
        found.typed.append((text, box))


def _address(note: Handle, view: View) -> str:
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(note))
    if not action or pdfium.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return ""
    document = handle_of(view.page.pdf.raw)
    return string(pdfium.FPDFAction_GetURIPath, document, action, encoding="utf-8").strip()


def _rectangle(note: Handle, view: View) -> Box:
    return within_reach(moved(fetch("FPDFAnnot_GetRect", 1, "ffff", [note])[0], view.matrix))


def _boxes(note: Handle, view: View) -> list[Box]:
    """One for each line that it marks."""
    count = pdfium.FPDFAnnot_CountAttachmentPoints(note)
    quads = fetch("FPDFAnnot_GetAttachmentPoints", count, "f" * 8, repeat(note), range(count))
    corners = [(min(q[::2]), min(q[1::2]), max(q[::2]), max(q[1::2])) for q in quads]
    return [moved(box, view.matrix) for box in corners] or [_rectangle(note, view)]


def stamps_alone(view: View) -> View:
    """A copy of the page that holds nothing but its stamps, as ordinary content."""
    document = pypdfium2.PdfDocument.new()
    document.import_pages(view.page.pdf, [view.number - 1])
    with closing(document[0]) as page:
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
            note = raw.FPDFPage_GetAnnot(page, index)
            is_stamp = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STAMP
            raw.FPDFPage_CloseAnnot(note)
            if not is_stamp:
                raw.FPDFPage_RemoveAnnot(page, index)
        for content in list(page.get_objects(max_depth=1)):
            page.remove_obj(content)
        page.gen_content()
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return View(document[0])
