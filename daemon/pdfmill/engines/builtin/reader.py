"""Reading the pages of a request, each from its text layer or by OCR. Runs in a child."""

from dataclasses import replace

from pdfmill.converter.check import missing_text
from pdfmill.converter.layout import lay_out
from pdfmill.converter.pdf.images import with_images
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.reader import Layer, page_of, read_layer
from pdfmill.engines.protocol import Request
from pdfmill.model import Page
from pdfmill.model.changes import recording


def read(request: Request) -> list[Page]:
    return [_page(view, request) for view in views(request.path, request.pages, request.password)]


def _page(view: View, request: Request) -> Page:
    layer = read_layer(view, keep_hidden=request.keep_hidden)
    if request.ocr == "force" or (request.ocr == "auto" and layer.survey.needs_ocr):
        page = _by_ocr(layer, request)
    elif request.ocr == "auto" and layer.survey.pictures:
        page = _with_pictures_read(layer, request)
    else:
        page = page_of(layer)
    return replace(page, blocks=with_images(page, view)) if request.images else page


def _by_ocr(layer: Layer, request: Request) -> Page:
    # Imported here, since it brings in numpy and OpenCV.
    from pdfmill.converter.ocr import scan

    known = [] if request.ocr == "force" or layer.turns else layer.sheet.spans
    found = scan(layer.view, request.options["ocr_engine"], request.languages, known)
    with recording() as changes:
        blocks = tuple(lay_out(found.sheet))
    size = found.sheet.width, found.sheet.height
    number = layer.view.number
    spans = found.sheet.spans
    lost = missing_text(number, " ".join([span.text for span in spans]), changes, spans, blocks)
    return Page(
        number,
        blocks,
        *size,
        True,
        found.confidence,
        layer.survey,
        warnings=lost,
        turns=found.turns,
    )


def _with_pictures_read(layer: Layer, request: Request) -> Page:
    """The text layer's own words, and among them what OCR reads in each picture of text."""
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
