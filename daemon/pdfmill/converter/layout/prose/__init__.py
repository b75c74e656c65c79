"""A page's lines as paragraphs, list items, headings, code, quotations and footnotes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pdfmill.converter.document.joins import goes_on, interrupted, is_atop_next_column
from pdfmill.converter.document.lists import Margins, Outline
from pdfmill.converter.layout.prose import listings
from pdfmill.converter.layout.prose.elements import (
    heading_level,
    in_tagged_order,
    lineage,
    tagged_parts,
)
from pdfmill.converter.layout.prose.headings import (
    MOST_LINES,
    level_by_look,
    without_false_headings,
)
from pdfmill.converter.layout.prose.insets import Group, around_insets, with_labels_apart
from pdfmill.converter.layout.prose.lines import Line, lines_of
from pdfmill.converter.layout.prose.notes import with_footnotes
from pdfmill.converter.layout.prose.paragraphs import grouped
from pdfmill.converter.layout.prose.quotes import by_prefix
from pdfmill.converter.layout.wrapping import inline, unwrapped
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Row, Span, bounds, is_entered, rows_of, usual_size
from pdfmill.converter.text.hyphens import continued
from pdfmill.converter.text.ticks import TICK_BOXES
from pdfmill.model import Block, Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.geometry import holds_centre


class Prose:
    """Makes blocks of the lines that lie in no table or figure."""

    def __init__(self, sheet: Sheet, body: float, cited: set[str]) -> None:
        self._sheet, self._body, self._cited = sheet, body, cited
        self._is_tagged = any(span for span in sheet.spans if span.look and span.look.tag)

    def blocks(self, pieces: Sequence[list[Span]], apart: Sequence[Box] = ()) -> list[Block]:
        """`pieces` are the page's columns, or parts of them, in reading order.

        No full line runs on into one of the boxes `apart`, or out of it.
        """
        parts = tagged_parts(pieces) if self._is_tagged else map(rows_of, pieces)
        groups = around_insets(map(self._groups, parts), self._body)
        blocks = [self._block(group, quoted) for quoted, group in groups]
        blocks = in_tagged_order(blocks, [group[0].element for _, group in groups])
        blocks = _nested(blocks)
        blocks = with_footnotes(blocks, self._cited, self._sheet.height, self._body)
        return without_false_headings(across_columns(_ended_at(apart, blocks)), self._body)

    def _groups(self, column: list[Row]) -> list[Group]:
        return [
            (quoted, group)
            for quoted, rows in by_prefix(list(with_labels_apart(column)))
            for group in grouped(lines_of(rows, max([row[-1].right for row in rows])), self._body)
        ]

    def _block(self, lines: list[Line], quoted: int) -> Block:
        first, spans = lines[0], [line.span for line in lines]
        if first.span.block:
            return first.span.block
        prose = [line.span for line in lines if not line.code]
        size = usual_size(prose or spans) if len(lines) > 1 else first.span.size
        box = bounds(spans)
        bold = first.bold and all(line.bold for line in lines)
        if level := self._level(lines, size):
            text = inline(spans)
            tagged = bool(heading_level(first.element))
            return Block(
                "heading", *text, level=level, box=box, font_size=size, bold=bold, tagged=tagged
            )
        if first.element and not quoted:
            quoted = list(lineage(first.element)).count("BlockQuote")
        if not prose:
            return Block("code", listings.text_of(spans), box=box, font_size=size, quoted=quoted)
        marker = first.marker
        if marker and marker["bullet"]:
            record(Reason.LIST_MARKER, marker[0], "", bounds(spans[:1]))
        return Block(
            "list_item" if marker else "paragraph",
            *inline(spans, marker.end() if marker and not marker["tick"] else 0),
            marker=marker["number"] or "" if marker else "",
            box=box,
            font_size=size,
            bold=bold,
            quoted=quoted,
            runs_on=len(lines) > 1 and lines[-1].runs_on,
        )

    def _level(self, lines: list[Line], size: float) -> int:
        """As a heading, or 0 if it is none."""
        first = lines[0]
        tagged = heading_level(first.element)
        if tagged is not None and len(lines) <= MOST_LINES:
            return tagged or 1
        if (
            first.entry
            or first.text.startswith(TICK_BOXES)
            or (first.marker and not first.marker["number"])
        ):
            return 0
        if (size <= self._body and not first.bold) or any(is_entered(line.span) for line in lines):
            return 0
        return level_by_look(lines, unwrapped(line.text for line in lines), size, self._body)


def _ended_at(apart: Sequence[Box], blocks: list[Block]) -> list[Block]:
    def homes(block: Block) -> list[Box]:
        return [box for box in apart if block.box and holds_centre(box, block.box)]

    ended = list(blocks)
    for at, (block, after) in enumerate(pairwise(blocks)):
        if block.runs_on and after.kind == "paragraph" and homes(block) != homes(after):
            ended[at] = replace(block, runs_on=False)
    return ended


def _nested(blocks: list[Block]) -> list[Block]:
    """Items get their depth, and what lies within an item is told so."""
    if not any(block.kind == "list_item" for block in blocks):
        return blocks
    outline, margins = Outline(), Margins(blocks)
    nested = []
    for at, block in enumerate(blocks):
        if outline and is_atop_next_column(blocks[at - 1], block):
            outline.shift(margins.of(block, blocks[at - 1]) - margins.of(blocks[at - 1]))
        if outline or block.kind == "list_item":
            block = outline.placed(block)
        nested.append(block)
    return nested


def across_columns(blocks: list[Block]) -> list[Block]:
    """Join each paragraph that a column's foot, a figure or a table breaks off to its rest.

    Footnotes follow all the columns.
    """
    notes = [block for block in blocks if block.kind == "footnote"]
    blocks = [block for block in blocks if block.kind != "footnote"]
    whole = blocks[:1]
    for before, block in pairwise(blocks):
        is_next = is_atop_next_column(before, block) and goes_on(whole[-1], block)
        if (at := -1 if is_next else interrupted(whole, block)) is None:
            whole.append(block)
        else:
            start = whole[at]
            whole[at] = replace(start, runs_on=block.runs_on).with_text(continued(start, block))
    return whole + notes
