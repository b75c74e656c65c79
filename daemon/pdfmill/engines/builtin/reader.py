"""Reading the pages of a request, each from its text layer or by OCR. Runs in a child."""

from contextlib import closing
from dataclasses import replace

from pdfmill.engines.builtin.images import with_images
from pdfmill.engines.builtin.layer import drawn_rules, spans_by_turn
from pdfmill.engines.builtin.layout import lay_out
from pdfmill.engines.builtin.layout.sheet import Sheet
from pdfmill.engines.builtin.layout.spans import LEFTWARD, bounds
from pdfmill.engines.builtin.leftward import leftward_spans
from pdfmill.engines.protocol import Request
from pdfmill.model import Page
from pdfmill.pdf.pixels import Viewer
from pdfmill.pdf.survey import survey_page
from pdfmill.pdf.textlayer import Layer, layers


def read(request: Request) -> list[Page]:
    with closing(Viewer(request.path, request.password)) as viewer:
        return [
            _page(layer, viewer, request)
            for layer in layers(request.path, request.pages, request.password)
        ]


def _page(layer: Layer, viewer: Viewer, request: Request) -> Page:
    survey = survey_page(layer, viewer)
    if request.ocr == "force" or (request.ocr == "auto" and survey.needs_ocr):
        page = _by_ocr(layer, viewer, request)
    else:
        page = _from_layer(layer, viewer)
    blocks = list(page.blocks)
    if request.images:
        with viewer.view(layer.number) as view:
            blocks = with_images(blocks, view)
    tables = any(block.kind == "table" for block in blocks)
    return replace(page, blocks=tuple(blocks), survey=replace(survey, tables=tables))


def _from_layer(layer: Layer, viewer: Viewer) -> Page:
    by_turn = spans_by_turn(layer)
    if LEFTWARD.search("".join([span.text for span in by_turn[0]])):
        with viewer.view(layer.number) as view:
            by_turn[0] = leftward_spans(view, by_turn[0])
    main = max(by_turn, key=lambda turn: sum([len(span.text) for span in by_turn[turn]]))
    sheet = Sheet(layer.width, layer.height, by_turn.pop(main), drawn_rules(layer))
    left, _, right, _ = bounds(sheet.spans) if sheet.spans and by_turn else (0, 0, 0, 0)
    upright = sheet.turned_back(main)
    blocks = lay_out(upright)
    # Text that is written in another direction follows the rest. Out in the margin, it is a stamp.
    for turn, spans in sorted(by_turn.items()):
        margin = [s for s in spans if not main and _in_margin(s.centre, left, right, layer.width)]
        for part in (margin, [span for span in spans if span not in margin]):
            found = lay_out(Sheet(layer.width, layer.height, part).turned_back(turn))
            for block in found:
                kind = "paragraph" if block.kind == "heading" else block.kind
                stamp = part is margin and kind == "paragraph"
                blocks.append(replace(block, kind="header" if stamp else kind, level=0, box=None))
    return Page(layer.number, tuple(blocks), upright.width, upright.height)


def _in_margin(x: float, left: float, right: float, width: float) -> bool:
    return x < min(left, 0.08 * width) or x > max(right, 0.92 * width)


def _by_ocr(layer: Layer, viewer: Viewer, request: Request) -> Page:
    # Imported here, since it brings in numpy and OpenCV.
    from pdfmill.engines.builtin.ocr import scan

    known = [] if request.ocr == "force" else spans_by_turn(layer)[0]
    with viewer.view(layer.number) as view:
        sheet, confidence = scan(view, request.options["ocr_engine"], request.languages, known)
    blocks = tuple(lay_out(sheet))
    return Page(layer.number, blocks, sheet.width, sheet.height, ocr=True, confidence=confidence)
