"""Reading the pages of a request, from their text layers or by OCR, in a child process."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pdfmill.converter.check import missing_text
from pdfmill.converter.document.quality import doubt
from pdfmill.converter.layout import lay_out
from pdfmill.converter.page.spans import Span
from pdfmill.converter.pdf.images import with_images
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.reader import Layer, page_of, read_layer
from pdfmill.engines.protocol import Request
from pdfmill.model import Box, Notice, Page
from pdfmill.model.changes import recording

_CONTRADICTED = (
    "The scan's text is from an earlier OCR. Some of it differs from the scan, and reading the "
    "page again gave no sure result."
)


def read(request: Request) -> list[Page]:
    return [_page(view, request) for view in views(request.path, request.pages, request.password)]


def _page(view: View, request: Request) -> Page:
    is_auto = request.ocr == "auto"
    read_lines = partial(_read_lines, view, request) if is_auto else None
    layer = read_layer(view, keep_hidden=request.keep_hidden, read_lines=read_lines)
    if request.ocr == "force":
        page = _by_ocr(layer, request, known=[])
    elif is_auto and layer.survey.needs_ocr:
        page = _by_ocr(layer, request, known=[] if layer.turns else layer.sheet.spans)
    elif is_auto and layer.survey.old_ocr:
        page = _with_old_ocr_tested(layer, request)
    elif is_auto and layer.survey.pictures:
        page = _with_pictures_read(layer, request)
    else:
        page = page_of(layer)
    return replace(page, blocks=with_images(page, view)) if request.images else page


# The functions below import OCR only when they are called, since it brings in numpy and OpenCV.


def _read_lines(view: View, request: Request, boxes: Sequence[Box]) -> list[str | None]:
    from pdfmill.converter.ocr.lines import read_lines

    return read_lines(view, request.options["ocr_engine"], request.languages, boxes)


def _by_ocr(layer: Layer, request: Request, known: list[Span]) -> Page:
    """Read the page from its picture. What is `known` stands unless OCR is sure otherwise."""
    from pdfmill.converter.ocr import scan

    # Text that is drawn in the stand-in font means nothing to OCR, so it is kept as it is.
    kept = [s for s in layer.sheet.spans if s.look and s.look.stand_in and s.look.painted]
    known = [span for span in known if span not in kept]
    with layer.reading.without(w for w in layer.reading.facts.words if w.look.stand_in):
        found = scan(layer.view, request.options["ocr_engine"], request.languages, known)
    sheet, number = replace(found.sheet, spans=found.sheet.spans + kept), layer.view.number
    with recording() as changes:
        blocks = tuple(lay_out(sheet))
    words = " ".join([span.text for span in sheet.spans])
    return Page(
        number,
        blocks,
        sheet.width,
        sheet.height,
        ocr=True,
        confidence=found.confidence,
        survey=layer.survey,
        warnings=missing_text(number, words, changes, sheet.spans, blocks),
        turns=found.turns,
    )


def _with_old_ocr_tested(layer: Layer, request: Request) -> Page:
    """Keep an earlier OCR's text if a few of its lines read the same again."""
    from pdfmill.converter.ocr.lines import is_contradicted

    engine, kept = request.options["ocr_engine"], page_of(layer)
    if not is_contradicted(layer.sheet.spans, layer.view, layer.turns, engine, request.languages):
        return kept
    again = _by_ocr(layer, request, known=[])
    if not doubt(again):
        return again
    notice = Notice(kept.number, "low_confidence", _CONTRADICTED)
    return replace(kept, warnings=(*kept.warnings, notice))


def _with_pictures_read(layer: Layer, request: Request) -> Page:
    """Return the text layer's own words, and among them what OCR reads in each picture of text."""
    from pdfmill.converter.ocr import picture_blocks

    engine = request.options["ocr_engine"]
    read = [
        picture_blocks(layer.view, box, engine, request.languages) for box in layer.survey.pictures
    ]
    pasted = [
        replace(b, box=b.box and layer.onto_sheet(b.box)) for blocks, _ in read for b in blocks
    ]
    confidence = min((sure for blocks, sure in read if blocks and sure), default=None)
    return replace(page_of(layer, pasted), ocr=True, confidence=confidence)
