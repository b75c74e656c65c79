"""A page's text layer as blocks: the stages of reading, in their order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pdfmill.markdown.inline import escape
from pdfmill.model import Block, Box, Page, Survey
from pdfmill.reading.account import unaccounted
from pdfmill.reading.facts import Facts, Matrix, Word, frame, inverse, moved, then
from pdfmill.reading.layout import lay_out
from pdfmill.reading.layout.prose import across_columns
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import Span, bounds, placed
from pdfmill.reading.line_numbers import line_numbers
from pdfmill.reading.lines import spans_of
from pdfmill.reading.marks import marked
from pdfmill.reading.pdf.page import Reading
from pdfmill.reading.pdf.view import View, views
from pdfmill.reading.places import Places
from pdfmill.reading.sheets import column_heads, main_turns, pages_on, watermarks
from pdfmill.reading.signs import with_signs
from pdfmill.reading.survey import survey_of
from pdfmill.reading.visible import greys_in, visible

_SIDE_MARGIN = 0.08
"""Of the page's width."""


@dataclass(frozen=True)
class Layer:
    """A page's visible text before it is laid out, on the page turned upright."""

    view: View
    facts: Facts
    """As the page is shown, before it was turned."""
    turns: int
    sheet: Sheet
    """The text that runs in the page's main direction."""
    turned: dict[int, Sheet]
    """The rest by its angle, each on the page turned to suit it."""
    survey: Survey

    def onto_sheet(self, box: Box, angle: int = 0) -> Box:
        """A box from the page as it is turned for text at this angle."""
        return moved(box, then(inverse(self._frame(angle)), self._frame(90 * self.turns)))

    def _frame(self, angle: int) -> Matrix:
        return frame(angle, self.view.width, self.view.height)


def read_layer(view: View, *, keep_hidden: bool) -> Layer:
    reading = Reading(view)
    facts, hidden = (reading.facts, []) if keep_hidden else visible(reading)
    turns = main_turns(facts)
    sheets = {
        angle: _sheet(facts, angle, hidden, reading)
        for angle in sorted({90 * turns, *(word.look.angle for word in facts.words)})
    }
    upright = frame(90 * turns, view.width, view.height)
    survey = replace(
        survey_of(facts, [span for sheet in sheets.values() for span in sheet.spans], view),
        typed=tuple((text, moved(box, upright)) for text, box in reading.added_text()),
        label=reading.label(),
        hidden=_hidden_text(hidden, facts),
    )
    return Layer(view, facts, turns, sheets.pop(90 * turns), sheets, survey)


def page_of(layer: Layer, pasted: Sequence[Block] = ()) -> Page:
    """`pasted` is what OCR read in the page's pictures."""
    sheet = layer.sheet
    marks = watermarks(sheet.spans, sheet.spans, diagonal=False)
    dropped = {*marks, *line_numbers(sheet.spans, sheet.rules)}
    spans = [span for span in sheet.spans if span not in dropped]
    shown = [span.text for span in spans]
    aside: list[Block] = []
    for angle, turned in layer.turned.items():
        own = watermarks(turned.spans, spans, diagonal=True) if angle % 90 else []
        rest = [span for span in turned.spans if span not in own]
        heads, blocks = _turned(replace(turned, spans=rest), angle, spans, layer)
        marks += own
        shown += [span.text for span in rest]
        spans += heads
        pasted = [*pasted, *(block for block in blocks if block.rows)]
        aside += [_set_aside(block, sheet) for block in blocks if not block.rows]
    spans += [placed(block, block.box) for block in pasted if block.box]
    blocks = [*_laid_out(replace(sheet, spans=spans)), *aside]
    number = layer.view.number
    warnings = unaccounted(number, shown, blocks)
    if marks:
        words = dict.fromkeys(span.text.strip() for span in marks)
        blocks.append(Block("header", escape(" ".join(words))))
    survey = replace(layer.survey, tables=any(block.rows for block in blocks))
    size = sheet.width, sheet.height
    return Page(number, tuple(blocks), *size, survey=survey, warnings=warnings, turns=layer.turns)


def survey(
    path: Path, pages: tuple[int, ...], password: str | None, keep_hidden: bool = False
) -> list[Survey]:
    """What these pages hold, with our own reading of them to check another engine's against."""
    layers = (read_layer(view, keep_hidden=keep_hidden) for view in views(path, pages, password))
    return [
        layer.survey
        if layer.survey.needs_ocr
        else replace(layer.survey, blocks=page_of(layer).blocks)
        for layer in layers
    ]


def _sheet(facts: Facts, angle: int, hidden: list[Word], reading: Reading) -> Sheet:
    if angle % 90:
        words = [word for word in facts.words if word.look.angle == angle]
        return Sheet(facts.width, facts.height, spans_of(replace(facts, words=words)))
    back = inverse(frame(angle, facts.width, facts.height))
    facts = with_signs(
        marked(facts.turned(angle // 90)),
        [word for word in hidden if word.look.angle == angle],
        lambda box: greys_in(moved(box, back), reading),
    )
    return Sheet(facts.width, facts.height, spans_of(facts), facts.rules, facts.shapes)


def _hidden_text(hidden: list[Word], facts: Facts) -> str:
    """A printer driver may paint a line twice, each time clipped to a band. That hides nothing."""
    places = Places(facts.words if hidden else ())
    hidden = [
        w
        for w in hidden
        if not any(w.text in twin.text for twin in places.meeting(facts.box_of(w)))
    ]
    text = "".join(word.text + (" " if word.after is None else word.after) for word in hidden)
    return text.strip() if any(map(str.isalnum, text)) else ""


def _turned(
    sheet: Sheet, angle: int, upright: list[Span], layer: Layer
) -> tuple[list[Span], list[Block]]:
    """Text in another direction: the heads of a table's columns, and the blocks of the rest."""
    move = partial(layer.onto_sheet, angle=angle)
    heads: dict[Span, Span] = {}
    if (angle - 90 * layer.turns) % 180:
        feet = {_foot(span, move): span for span in sheet.spans}
        heads = {feet[foot]: foot for foot in column_heads(list(feet), upright, layer.sheet.rules)}
    blocks = lay_out(replace(sheet, spans=[span for span in sheet.spans if span not in heads]))
    return list(heads.values()), [replace(b, box=b.box and move(b.box)) for b in blocks]


def _foot(span: Span, move: Callable[[Box], Box]) -> Span:
    """The turned span as a narrow upright one, at its lower end."""
    ends = (
        move((x, span.top, x + span.size, span.bottom)) for x in (span.left, span.right - span.size)
    )
    left, _, right, bottom = max(ends, key=lambda end: end[3])
    centre = (left + right) / 2
    return replace(
        span, left=centre - 1, top=bottom - span.size, right=centre + 1, bottom=bottom, words=None
    )


def _set_aside(block: Block, sheet: Sheet) -> Block:
    """Text in another direction than the page's is a label or a stamp, and follows the rest."""
    if block.kind not in ("heading", "paragraph") or not block.box:
        return block
    centre = (block.box[0] + block.box[2]) / 2 / sheet.width
    if _SIDE_MARGIN < centre < 1 - _SIDE_MARGIN:
        return replace(block, kind="caption", level=0)
    return replace(block, kind="header", level=0, box=None)


def _laid_out(sheet: Sheet) -> list[Block]:
    pages = pages_on(sheet) if sheet.spans else []
    if len(pages) == 1:
        return lay_out(sheet)
    margins = [
        Block(
            "header" if line.middle < bounds(page.spans or [line])[1] else "footer",
            escape(line.text),
        )
        for page, lines in pages
        for line in lines
    ]
    return across_columns([block for page, _ in pages for block in lay_out(page)]) + margins
