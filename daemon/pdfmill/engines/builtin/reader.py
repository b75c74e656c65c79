"""Reading the pages of a request, each from its text layer or by OCR. Runs in a child."""

from contextlib import closing
from dataclasses import replace
from itertools import pairwise

from pdfmill.engines.builtin.layer import (
    WATERMARK,
    drawn_bullets,
    drawn_rules,
    main_turn,
    spans_by_turn,
)
from pdfmill.engines.builtin.proof import proofread
from pdfmill.engines.protocol import Request
from pdfmill.markdown.inline import escape
from pdfmill.model import Block, Page
from pdfmill.reading.layout import lay_out
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import LEFTWARD, Rules, Span
from pdfmill.reading.pdf.images import with_images
from pdfmill.reading.pdf.pixels import Viewer
from pdfmill.reading.pdf.survey import survey_page
from pdfmill.reading.pdf.textlayer import Layer, layers, turned_layer
from pdfmill.reading.rtl import leftward_spans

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
        if turns := main_turn(layer):
            layer = turned_layer(request.path, layer.number, request.password, turns)
            with viewer.view(layer) as view:
                survey = replace(survey, typed=tuple(view.typed()))
        page = Page(layer.number, _from_layer(layer, viewer, request), layer.width, layer.height)
    if request.images:
        with viewer.view(layer) as view:
            page = replace(page, blocks=with_images(page.blocks, view))
    return replace(page, survey=replace(survey, tables=any(block.rows for block in page.blocks)))


def _from_layer(layer: Layer, viewer: Viewer, request: Request) -> tuple[Block, ...]:
    rules = drawn_rules(layer)
    with viewer.view(layer) as view:
        items, lone = proofread(layer.items, rules.standing, view)
    by_turn = spans_by_turn(layer._replace(items=items), viewer)
    numbers = spans_by_turn(layer._replace(items=lone), viewer)[0]
    spans = by_turn.pop(0, [])
    watermark = " ".join(span.text for span in by_turn.pop(WATERMARK, ()))
    if LEFTWARD.search("".join([span.text for span in spans])):
        with viewer.view(layer) as view:
            spans, numbers = leftward_spans(view, spans) or spans, []
    headings = [span for turn in (1, 3) for span in by_turn.get(turn, ()) if _in_cell(span, rules)]
    sheet = Sheet(layer.width, layer.height, spans + headings + drawn_bullets(layer, spans), rules)
    blocks = lay_out(sheet)
    if numbers and (_is_tabled(blocks, layer) or not _number_lines(numbers)):
        blocks = lay_out(replace(sheet, spans=sheet.spans + numbers))
    for turn, aside in sorted(by_turn.items()):
        aside = [span for span in aside if span not in headings]
        sheet = Sheet(layer.width, layer.height, aside).turned_back(turn)
        if not headings and sum(len(span.text) for span in aside) > _LABEL:
            turned = turned_layer(
                request.path, layer.number, request.password, (layer.turns + turn) % 4
            )
            sheet = replace(
                sheet, spans=spans_by_turn(turned, viewer)[0], rules=drawn_rules(turned)
            )
        in_margin = all(not 0.08 < span.centre / layer.width < 0.92 for span in aside)
        blocks += [_set_aside(block, in_margin) for block in lay_out(sheet)]
    if watermark:
        blocks.append(Block("header", escape(watermark)))
    return tuple(blocks)


def _is_tabled(blocks: list[Block], layer: Layer) -> bool:
    """Whether a table lies across the middle of the page."""
    return any(b.rows and b.box and b.box[0] < layer.width / 2 < b.box[2] + 30 for b in blocks)


def _number_lines(numbers: list[Span]) -> bool:
    """Whether they count the lines down a gutter, as in a patent: 5, 10, 15 and so on."""
    values = [int(span.text) for span in sorted(numbers, key=lambda span: span.top)]
    return len(values) > 5 and len({b - a for a, b in pairwise(values)} | {0}) == 2


def _in_cell(span: Span, rules: Rules) -> bool:
    """Whether rules stand close on both sides of sideways text, which then heads a column."""
    beside = [r.at - span.centre for r in rules.standing if r.start < span.middle < r.end]
    reach = 4 * span.size
    return any(0 < at < reach for at in beside) and any(-reach < at < 0 for at in beside)


def _set_aside(block: Block, in_margin: bool) -> Block:
    """Text in another direction than the page's is a label or a stamp, and follows the rest."""
    if block.kind in ("heading", "paragraph"):
        block = replace(block, kind="header" if in_margin else "paragraph", level=0)
    return replace(block, box=None)


def _by_ocr(layer: Layer, viewer: Viewer, request: Request) -> Page:
    # Imported here, since it brings in numpy and OpenCV.
    from pdfmill.reading.ocr import scan

    known = [] if request.ocr == "force" else spans_by_turn(layer, viewer)[0]
    with viewer.view(layer) as view:
        sheet, confidence = scan(view, request.options["ocr_engine"], request.languages, known)
    blocks = tuple(lay_out(sheet))
    return Page(layer.number, blocks, sheet.width, sheet.height, ocr=True, confidence=confidence)
