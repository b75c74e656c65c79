"""Reading the pages of a request, each from its text layer or by OCR. Runs in a child."""

from contextlib import closing
from dataclasses import replace

from pdfmill.engines.builtin.images import with_images
from pdfmill.engines.builtin.layer import drawn_rules, spans_by_turn
from pdfmill.engines.builtin.layout import lay_out
from pdfmill.engines.builtin.layout.sheet import Sheet
from pdfmill.engines.builtin.layout.spans import LEFTWARD, Rules, Span
from pdfmill.engines.builtin.leftward import leftward_spans
from pdfmill.engines.protocol import Request
from pdfmill.model import Page
from pdfmill.pdf.pixels import Viewer
from pdfmill.pdf.survey import survey_page
from pdfmill.pdf.textlayer import Layer, layers, turned_layer

_LABEL = 60
"""More characters than this in another direction are worth reading again, set upright."""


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
        by_turn = spans_by_turn(layer)
        if main := max(by_turn, key=lambda t: sum([len(s.text) for s in by_turn[t]]), default=0):
            layer = turned_layer(request.path, layer.number, request.password, main)
            by_turn = spans_by_turn(layer)
        page = _from_layer(layer, by_turn, viewer, request)
    blocks = list(page.blocks)
    if request.images:
        with viewer.view(layer.number, layer.turns) as view:
            blocks = with_images(blocks, view)
    tables = any(block.kind == "table" for block in blocks)
    return replace(page, blocks=tuple(blocks), survey=replace(survey, tables=tables))


def _from_layer(
    layer: Layer, by_turn: dict[int, list[Span]], viewer: Viewer, request: Request
) -> Page:
    spans = by_turn.pop(0, [])
    if LEFTWARD.search("".join([span.text for span in spans])):
        with viewer.view(layer.number, layer.turns) as view:
            spans = leftward_spans(view, spans) or spans
    rules = drawn_rules(layer)
    # Sideways text heads a table's column, labels a chart, or is a stamp out in the margin.
    cells = [span for turn in (1, 3) for span in by_turn.get(turn, ()) if _in_cell(span, rules)]
    blocks = lay_out(Sheet(layer.width, layer.height, spans + cells, rules))
    for turn, aside in sorted(by_turn.items()):
        aside = [span for span in aside if span not in cells]
        stamp = all(not 0.08 < span.centre / layer.width < 0.92 for span in aside)
        sheet = Sheet(layer.width, layer.height, aside).turned_back(turn)
        if not cells and sum(len(span.text) for span in aside) > _LABEL:
            turned = turned_layer(
                request.path, layer.number, request.password, (layer.turns + turn) % 4
            )
            sheet = Sheet(
                turned.width, turned.height, spans_by_turn(turned)[0], drawn_rules(turned)
            )
        for block in lay_out(sheet):
            if block.kind in ("heading", "paragraph"):
                block = replace(block, kind="header" if stamp else "paragraph", level=0)
            blocks.append(replace(block, box=None))
    return Page(layer.number, tuple(blocks), layer.width, layer.height)


def _in_cell(span: Span, rules: Rules) -> bool:
    """Whether rules stand close on both sides of it."""
    beside = [r.at - span.centre for r in rules.standing if r.start < span.middle < r.end]
    reach = 4 * span.size
    return any(0 < at < reach for at in beside) and any(-reach < at < 0 for at in beside)


def _by_ocr(layer: Layer, viewer: Viewer, request: Request) -> Page:
    # Imported here, since it brings in numpy and OpenCV.
    from pdfmill.engines.builtin.ocr import scan

    known = [] if request.ocr == "force" else spans_by_turn(layer)[0]
    with viewer.view(layer.number) as view:
        sheet, confidence = scan(view, request.options["ocr_engine"], request.languages, known)
    blocks = tuple(lay_out(sheet))
    return Page(layer.number, blocks, sheet.width, sheet.height, ocr=True, confidence=confidence)
