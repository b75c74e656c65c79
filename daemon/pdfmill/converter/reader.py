"""A page's text layer as blocks: the stages of reading, in their order.

pdf       one reading of the page, into `facts`
visible   what a reader sees of them, as spans
sheets    upright pages, without watermarks and line numbers
layout    regions in reading order, and their blocks
account   no word was lost on the way
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pdfmill.converter.check import unaccounted
from pdfmill.converter.layout import lay_out
from pdfmill.converter.layout.prose import across_columns
from pdfmill.converter.page.folds import pages_on
from pdfmill.converter.page.line_numbers import line_numbers
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, phrases, placed, rows_of
from pdfmill.converter.page.survey import survey_of
from pdfmill.converter.page.turned import as_label, column_heads, main_turns
from pdfmill.converter.page.visible import sheet_of
from pdfmill.converter.page.visible.hidden import Visibility, visibility_of
from pdfmill.converter.page.watermarks import level_watermarks, slanted_watermarks
from pdfmill.converter.pdf.overwritten import cuts_between
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, Box, Page, Survey
from pdfmill.model.geometry import Matrix, frame, inverse, moved, then
from pdfmill.model.places import among


@dataclass(frozen=True)
class Layer:
    """A page's visible text before it is laid out, on the page turned upright."""

    view: View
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
    seen = visibility_of(reading := Reading(view))
    if seen.hidden and (cuts := cuts_between(seen.hidden, view, reading.objects)):
        seen = visibility_of(reading := Reading(view, cuts))
    if keep_hidden:
        seen = Visibility(reading.facts, [])
    turns = main_turns(seen.facts)
    angles = sorted({90 * turns} | {word.look.angle for word in seen.facts.words})
    sheets = {angle: sheet_of(seen, angle, reading) for angle in angles}
    added = reading.added_text()
    survey = replace(
        survey_of(seen.facts, [span for sheet in sheets.values() for span in sheet.spans], view),
        typed=tuple(
            (text, moved(box, frame(90 * turns, view.width, view.height))) for text, box in added
        ),
        label=reading.label(),
        hidden=seen.hidden_text(),
        lacks_font=reading.lacks_font(seen.facts.words),
    )
    return Layer(view, turns, sheets.pop(90 * turns), sheets, survey)


def page_of(layer: Layer, pasted: Sequence[Block] = ()) -> Page:
    """`pasted` is what OCR read in the page's pictures."""
    layer, watermarks = _without_overlays(layer)
    sheet, number = layer.sheet, layer.view.number
    heads, turned = _turned_text(layer)
    finished = [*pasted, *(block for block in turned if block.rows)]
    spans = [*sheet.spans, *heads, *(placed(block, block.box) for block in finished if block.box)]
    pages, margins = pages_on(replace(sheet, spans=spans))
    blocks = [block for page in pages for block in lay_out(page)]
    if len(pages) > 1:
        blocks = across_columns(blocks) + margins
    blocks = among(blocks, [as_label(block, sheet.width) for block in turned if not block.rows])
    shown = [span.text for own in (sheet, *layer.turned.values()) for span in own.spans]
    warnings = unaccounted(number, shown, blocks)
    if watermarks:
        words = dict.fromkeys(span.text.strip() for span in watermarks)
        blocks.append(Block("header", plain_line(" ".join(words))))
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


def _without_overlays(layer: Layer) -> tuple[Layer, list[Span]]:
    """The layer with no watermarks and no line numbers, and the watermarks."""
    body = layer.sheet.spans
    watermarks = level_watermarks(body)
    for angle, sheet in layer.turned.items():
        if angle % 90:
            watermarks += slanted_watermarks(sheet.spans, body)
    if not (dropped := {*watermarks, *line_numbers(body, layer.sheet.rules)}):
        return layer, []
    turned = {angle: sheet.without(dropped) for angle, sheet in layer.turned.items()}
    return replace(layer, sheet=layer.sheet.without(dropped), turned=turned), watermarks


def _turned_text(layer: Layer) -> tuple[list[Span], list[Block]]:
    """On the upright page: the heads of a table's columns, and the blocks of the rest."""
    spans: list[Span] = []
    blocks: list[Block] = []
    for angle, sheet in layer.turned.items():
        move = partial(layer.onto_sheet, angle=angle)
        rest = sheet
        if (angle - 90 * layer.turns) % 180:
            lines = [phrase for row in rows_of(sheet.spans) for phrase in phrases(row)]
            if heads := column_heads(lines, move, layer.sheet.spans, layer.sheet.rules):
                spans += heads.values()
                rest = replace(sheet, spans=lines).without(heads)
        blocks += [replace(block, box=block.box and move(block.box)) for block in lay_out(rest)]
    return spans, blocks
