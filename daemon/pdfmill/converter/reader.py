"""A page's text layer as blocks. These are the stages of reading, in their order:

pdf       PDFium is read once, into facts
page      what a reader sees of them, as upright sheets of spans
layout    regions in reading order, and their blocks
check     each raw glyph is in a block, or a recorded change says why not
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pdfmill.converter.check import missing_text
from pdfmill.converter.layout import lay_out
from pdfmill.converter.layout.prose import across_columns
from pdfmill.converter.page.drawn import drawn_lines, is_surely_text, with_drawn_read
from pdfmill.converter.page.entry_placement import blanks_in, with_entries
from pdfmill.converter.page.folios import stray_folios
from pdfmill.converter.page.imposition import pages_on
from pdfmill.converter.page.misnamed import (
    ReadLine,
    box_of,
    is_unread,
    suspect_fonts,
    with_font_read,
)
from pdfmill.converter.page.overlays import level_watermarks, line_numbers, slanted_watermarks
from pdfmill.converter.page.pictures import pictured_signatures
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, bounds, phrases, placed, rows_of
from pdfmill.converter.page.survey import survey_of
from pdfmill.converter.page.turned import column_heads, main_turns, stretches, with_labels
from pdfmill.converter.page.unread import unread_words
from pdfmill.converter.page.visible import sheet_of
from pdfmill.converter.page.visible.hidden import Visibility, visibility_of
from pdfmill.converter.pdf.entries import Entry
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, Box, Page, Survey
from pdfmill.model.changes import Change, Reason, record, recording
from pdfmill.model.facts import Facts
from pdfmill.model.geometry import Matrix, frame, inverse, moved, then


@dataclass(frozen=True)
class Layer:
    """A page's visible text before it is laid out, on the page turned upright."""

    reading: Reading
    turns: int
    sheet: Sheet
    """The text that runs in the page's main direction."""
    turned: dict[int, Sheet]
    """The rest by its angle, each on the page turned to suit it."""
    survey: Survey
    changes: list[Change]
    """Those that were made on the way from the glyphs to the sheets."""
    unread: list[Box]
    """Where it shows words that are still not read."""
    entered: Sequence[Entry] = ()
    """What was entered with a viewer, and stands on the sheets."""

    @property
    def view(self) -> View:
        return self.reading.view

    def onto_sheet(self, box: Box, angle: int = 0) -> Box:
        """Move a box from the page as it is turned for text at this angle."""
        return moved(box, then(inverse(self._frame(angle)), self._frame(90 * self.turns)))

    def _frame(self, angle: int) -> Matrix:
        return frame(angle, self.view.width, self.view.height)


def read_layer(
    view: View, *, keep_hidden: bool, read_box: ReadLine | None = None, filled_in: bool = True
) -> Layer:
    """`read_box` is OCR, for the words that the page shows and its text layer lacks.

    Unless `filled_in`, what was entered with a viewer is left out, as other engines leave it out.
    """
    reading, seen, changes = _visible(view, keep_hidden)
    turns = main_turns(seen.facts)
    survey = survey_of(reading, seen)
    entries, entered = reading.entries(90 * turns), list[Entry]()
    with recording() as later:
        facts, suspected, unread = seen.facts, False, list[Box]()
        if not survey.needs_ocr:
            facts, suspected, unread = _with_gaps_read(facts, reading, read_box)
        if entries and filled_in:
            facts, entered = with_entries(facts, entries, blanks_in(changes), 90 * turns)
        seen = seen._replace(facts=facts)
        angles = sorted({90 * turns} | {word.look.angle for word in facts.words})
        sheets = {angle: sheet_of(seen, angle, reading) for angle in angles}
    survey = replace(survey, gaps=True) if suspected else survey
    if added := [e for e in entries if e.kind in ("note", "stamp") and e not in entered]:
        upright = frame(90 * turns, view.width, view.height)
        typed = tuple((each.text, moved(each.box, upright)) for each in added if each.text)
        survey = replace(survey, typed=typed)
    unread += pictured_signatures(entries, seen.facts, view)
    sheet = sheets.pop(90 * turns)
    return Layer(reading, turns, sheet, sheets, survey, changes + later, unread, entered)


def _with_gaps_read(
    facts: Facts, reading: Reading, read: ReadLine | None
) -> tuple[Facts, bool, list[Box]]:
    """Return the facts with drawn and misnamed words read, whether it has any, and those left."""
    drawn, fonts = list(drawn_lines(facts, reading.view)), suspect_fonts(facts, reading)
    suspected = bool(drawn or fonts)
    if read and drawn:
        facts, drawn = with_drawn_read(facts, drawn, read)
    unread = [line.box for line in drawn if is_surely_text(line, facts)]
    for lines in fonts:
        facts, left = with_font_read(facts, lines, read) if read else (facts, lines)
        unread += [box_of(line, facts) for line in left if is_unread(line, reading)]
    return facts, suspected, unread


def _visible(
    view: View, keep_hidden: bool, cuts: Sequence[int] = ()
) -> tuple[Reading, Visibility, list[Change]]:
    """Read the page, and read it again in stages if hidden text has been written over."""
    with recording() as spelled:
        reading = Reading(view, cuts)
    with recording() as dropped:
        seen = visibility_of(reading)
    if seen.hidden and not cuts and (cuts := reading.cuts_over(seen.hidden)):
        return _visible(view, keep_hidden, cuts)
    if keep_hidden:
        return reading, Visibility(reading.facts, []), spelled
    return reading, seen, spelled + dropped


def page_of(layer: Layer) -> Page:
    """Lay the page out and check it."""
    with recording() as changes:
        blocks = blocks_of(layer)
    sheet, number = layer.sheet, layer.view.number
    glyphs = layer.reading.glyphs.raw
    warnings = missing_text(number, glyphs, layer.changes + changes, sheet.spans, blocks)
    warnings += unread_words(number, layer.unread)
    size = sheet.width, sheet.height
    by_ocr = any(change.reason is Reason.READ_BY_OCR for change in layer.changes)
    return Page(
        number,
        tuple(blocks),
        *size,
        by_ocr,
        survey=layer.survey,
        warnings=warnings,
        turns=layer.turns,
        entered=tuple(each.index for each in layer.entered),
    )


def laid_out(sheet: Sheet) -> list[Block]:
    """Lay out each page of a spread or a handout by itself."""
    pages, margins = pages_on(sheet)
    blocks = [block for page in pages for block in lay_out(page)]
    return across_columns(blocks) + margins if len(pages) > 1 else blocks


def blocks_of(layer: Layer) -> list[Block]:
    layer, watermarks = _without_overlays(layer)
    folios = stray_folios(layer.sheet)
    sheet = layer.sheet.without(folios) if folios else layer.sheet
    heads, turned = _turned_text(layer)
    finished = [block for block in turned if block.rows]
    spans = [*sheet.spans, *heads, *(placed(block, block.box) for block in finished if block.box)]
    blocks = laid_out(replace(sheet, spans=spans))
    blocks = with_labels(blocks, [block for block in turned if not block.rows], sheet)
    blocks += [Block("footer", folio.text.strip(), box=bounds([folio])) for folio in folios]
    if watermarks:
        words = " ".join(dict.fromkeys(span.text.strip() for span in watermarks))
        record(Reason.WATERMARK, "", words, bounds(watermarks))
        blocks.append(Block("header", plain_line(words)))
    return blocks


def survey(
    path: Path, pages: tuple[int, ...], password: str | None, keep_hidden: bool = False
) -> list[Survey]:
    """Survey these pages, with our own reading of them to check another engine's against."""
    layers = (
        read_layer(view, keep_hidden=keep_hidden, filled_in=False)
        for view in views(path, pages, password)
    )
    return [
        layer.survey
        if layer.survey.needs_ocr
        else replace(layer.survey, blocks=page_of(layer).blocks)
        for layer in layers
    ]


def _without_overlays(layer: Layer) -> tuple[Layer, list[Span]]:
    """Return the layer with no watermarks and no line numbers, and the watermarks."""
    body = layer.sheet.spans
    watermarks = level_watermarks(body)
    for angle, sheet in layer.turned.items():
        if angle % 90:
            watermarks += slanted_watermarks(sheet.spans, body)
    dropped = dict.fromkeys(line_numbers(body, layer.sheet.rules), Reason.LINE_NUMBER)
    dropped |= dict.fromkeys(watermarks, Reason.WATERMARK)
    if not dropped:
        return layer, []
    for span, reason in dropped.items():
        record(reason, span.text, "", bounds([span]))
    turned = {angle: sheet.without(dropped) for angle, sheet in layer.turned.items()}
    return replace(layer, sheet=layer.sheet.without(dropped), turned=turned), watermarks


def _turned_text(layer: Layer) -> tuple[list[Span], list[Block]]:
    """Return the heads of a table's columns and the blocks of the rest, on the upright page."""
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
        own = [block for stretch in stretches(rest) for block in lay_out(stretch)]
        blocks += [replace(block, box=block.box and move(block.box)) for block in own]
    return spans, blocks
