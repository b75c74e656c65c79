"""The pages of a book's spread, or of a handout with two or four to a sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from pdfmill.markdown.inline import escape
from pdfmill.model import Block, Box
from pdfmill.reading.facts import Rule, Rules
from pdfmill.reading.geometry import centre, holds
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import (
    Row,
    Span,
    bounds,
    is_figure,
    joined,
    phrases,
    rows_of,
    usual_size,
)

_WIDE = 1.15
"""The width, against its height, of a sheet that may hold two pages."""
_SHRUNK = 7.5
"""Points. Four pages to a sheet have smaller type."""
_GUTTER = 0.02
"""The clear share of the sheet on each side of the fold between two pages."""
_FRAME = 0.88
"""Of a page's side. A longer line is the frame that a printer draws around it."""
_FOLIO_GAP = 1.7
"""Ems from the line of a page's number to the next, at least."""
_MOST_IN_MARGIN = 3
"""Phrases on that line: left, centre and right."""
_WIDEST_CELL = 10
"""Ems."""
_ACROSS = 0.6
"""The share of rows with cells in both halves, from which the halves are one table."""
_FOLIO = re.compile(r"(?:\w+ |[-–] ?)?(\d{1,4})(?: ?[-–]| (?:of|/) \d+)?")


class _Page(NamedTuple):
    box: Box
    spans: list[Span]
    number: int = 0
    margin: Sequence[Span] = ()
    """The line that its number stands on."""


def pages_on(sheet: Sheet) -> tuple[list[Sheet], list[Block]]:
    """The pages in order, and the running heads and feet that were taken off them."""
    pages = None
    if usual_size(sheet.spans) < _SHRUNK:
        pages = _folded(sheet, rows=2)
    if not pages and sheet.width > _WIDE * sheet.height:
        pages = _folded(sheet, rows=1)
    if not pages:
        return [sheet], []
    return [_cut_out(page, sheet) for page in pages], [_margin(p) for p in pages if p.margin]


def _folded(sheet: Sheet, rows: int) -> list[_Page] | None:
    """The pages, if the sheet holds so many rows of two."""
    if not _has_clear_folds(sheet, rows):
        return None
    width, height = sheet.width / 2, sheet.height / rows
    corners = [(x * width, y * height) for y, x in product(range(rows), range(2))]
    boxes = [(x, y, x + width, y + height) for x, y in corners]
    parts = [
        _Page(box, [s for s in sheet.spans if holds(box, s.centre, s.middle)]) for box in boxes
    ]
    pages = [part for part in parts if part.spans]
    if len(pages) <= len(parts) / 2:
        return None
    numbered = sorted(map(_with_number, pages), key=lambda page: page.number)
    if all(b.number == a.number + 1 for a, b in pairwise(numbered)):
        return numbered
    return None if _is_one_table(parts[0].spans, parts[1].spans) else pages


def _has_clear_folds(sheet: Sheet, rows: int) -> bool:
    """Whether the middle is clear of text, and of every rule but a frame."""
    x, y = sheet.width / 2, sheet.height / 2
    across, down = _GUTTER * sheet.width, _GUTTER * sheet.height
    if any(s.left < x + across and s.right > x - across for s in sheet.spans):
        return False
    if sum(r.start < x - across and r.end > x + across for r in sheet.rules.horizontal) > rows + 1:
        return False
    return rows == 1 or not any(s.top < y + down and s.bottom > y - down for s in sheet.spans)


def _with_number(page: _Page) -> _Page:
    """It stands at either end of the last or the first line, apart from the rest."""
    rows = rows_of(page.spans)
    for edge, inner in ((rows[-1], rows[-2]), (rows[0], rows[1])) if len(rows) > 1 else ():
        row = phrases(edge)
        is_apart = abs(row[0].middle - inner[0].middle) > _FOLIO_GAP * inner[0].size
        number = _FOLIO.fullmatch(row[0].text.strip()) or _FOLIO.fullmatch(row[-1].text.strip())
        if number and is_apart and len(row) <= _MOST_IN_MARGIN:
            body = [span for span in page.spans if span not in edge]
            return _Page(page.box, body, int(number[1]), edge)
    return page


def _is_one_table(left: list[Span], right: list[Span]) -> bool:
    """Whether most lines of one half have their cells in the other."""
    fold = bounds(right)[0]
    rows = map(phrases, rows_of([*left, *right]))
    across = sum(row[0].left < fold <= row[-1].left and _has_cell(row) for row in rows)
    return across > _ACROSS * min(len(rows_of(left)), len(rows_of(right)))


def _has_cell(row: Row) -> bool:
    return any(is_figure(span) or span.width < _WIDEST_CELL * span.size for span in row)


def _margin(page: _Page) -> Block:
    line = joined(list(page.margin))
    return Block("header" if line.middle < bounds(page.spans)[1] else "footer", escape(line.text))


def _cut_out(page: _Page, sheet: Sheet) -> Sheet:
    """With its own drawing, but for its frame."""
    left, top, right, bottom = page.box
    rules = Rules(
        [r for r in sheet.rules.horizontal if top <= r.at <= bottom and _is_along(r, left, right)],
        [r for r in sheet.rules.vertical if left <= r.at <= right and _is_along(r, top, bottom)],
    )
    shapes = [
        shape
        for shape in sheet.shapes
        if holds(page.box, *centre(shape.box)) and shape.height < _FRAME * (bottom - top)
    ]
    return replace(sheet, spans=page.spans, rules=rules, shapes=shapes)


def _is_along(rule: Rule, start: float, end: float) -> bool:
    is_short = rule.end - rule.start < _FRAME * (end - start)
    return is_short and start < (rule.start + rule.end) / 2 < end
