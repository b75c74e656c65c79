"""The pages of a book's spread, or of a handout with several to a sheet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product
from math import dist
from typing import NamedTuple

from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import (
    Row,
    Span,
    bounds,
    is_numeric,
    joined,
    phrases,
    rows_of,
    usual_size,
)
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, Box
from pdfmill.model.facts import Rule, Rules
from pdfmill.model.geometry import area, grown, holds, holds_centre, meet

_WIDE = 1.15
"""The width, against its height, of a sheet that may hold two pages."""
_SHRUNK = 7.5
"""Points. Four pages to a sheet have smaller type."""
_GUTTER = 0.02
"""The clear share of the sheet on each side of the fold between two pages."""
_FRAME = 0.88
"""Of a page's side. A longer line is the frame that a printer draws around it."""
_MARGIN_GAP = 1.7
"""Ems from a running head or foot to the next line, at least."""
_MOST_IN_MARGIN = 3
"""Phrases on that line: left, centre and right."""
_WIDEST_CELL = 10
"""Ems."""
_ACROSS = 0.6
"""The share of rows with cells in both halves, from which the halves are one table."""
_FOLIO = re.compile(r"(?:\w+ |[-–] ?)?(\d{1,4})(?: ?[-–]| (?:of|/) \d+)?")

_FEWEST_FRAMES = 4
"""Two may as well be panels of one page, and are read in the same order either way."""
_SMALLEST_FRAME = 0.05
"""The share of the sheet that a frame takes up, at least."""
_MISS = 2
"""Points by which the sides of a frame may miss each other."""


class _Page(NamedTuple):
    box: Box
    spans: list[Span]
    number: int = 0
    """Zero if it has none."""
    margin: Sequence[Span] = ()
    """Its running head or foot."""

    def with_margin(self, line: Row) -> "_Page":
        return self._replace(spans=[span for span in self.spans if span not in line], margin=line)


def pages_on(sheet: Sheet) -> tuple[list[Sheet], list[Block]]:
    """Return the pages in order, and the running heads and feet that were taken off them."""
    pages = _framed(sheet)
    if not pages and usual_size(sheet.spans) < _SHRUNK:
        pages = _folded(sheet, rows=2)
    if not pages and sheet.width > _WIDE * sheet.height:
        pages = _folded(sheet, rows=1)
    if not pages:
        return [sheet], []
    pages = _without_running_foot(pages)
    return [_cut_out(page, sheet) for page in pages], [_margin(p) for p in pages if p.margin]


def _framed(sheet: Sheet) -> list[_Page] | None:
    """Return the pages, if frames hold all of the text but the sheet's own head and foot."""
    if not (frames := _frames_on(sheet)):
        return None
    head, foot = (0, 0, sheet.width, frames[0][1]), (0, frames[-1][3], sheet.width, sheet.height)
    above, *inside, below = parts = [_page_in(box, sheet) for box in (head, *frames, foot)]
    if sum(len(part.spans) for part in parts) != len(sheet.spans):
        return None
    pages = [page for page in inside if page.spans]
    return [page for page in (above, *(_by_number(pages) or pages), below) if page.spans]


def _page_in(box: Box, sheet: Sheet) -> _Page:
    return _Page(box, [span for span in sheet.spans if holds(box, span.centre, span.middle)])


def _folded(sheet: Sheet, rows: int) -> list[_Page] | None:
    """Return the pages, if the sheet holds so many rows of two."""
    if not _has_clear_folds(sheet, rows):
        return None
    width, height = sheet.width / 2, sheet.height / rows
    corners = [(x * width, y * height) for y, x in product(range(rows), range(2))]
    parts = [_page_in((x, y, x + width, y + height), sheet) for x, y in corners]
    pages = [part for part in parts if part.spans]
    if len(pages) <= len(parts) / 2:
        return None
    if numbered := _by_number(pages):
        return numbered
    return None if _is_one_table(parts[0].spans, parts[1].spans) else pages


def _has_clear_folds(sheet: Sheet, rows: int) -> bool:
    """Tell whether the middle is clear of text, and of every rule but a frame."""
    x, y = sheet.width / 2, sheet.height / 2
    across, down = _GUTTER * sheet.width, _GUTTER * sheet.height
    if any(s.left < x + across and s.right > x - across for s in sheet.spans):
        return False
    if sum(r.start < x - across and r.end > x + across for r in sheet.rules.horizontal) > rows + 1:
        return False
    return rows == 1 or not any(s.top < y + down and s.bottom > y - down for s in sheet.spans)


def _by_number(pages: list[_Page]) -> list[_Page] | None:
    """Sort the pages by their numbers, if they have ones that follow one another."""
    numbered = sorted(map(_with_number, pages), key=lambda page: page.number)
    numbers = [page.number for page in numbered]
    return numbered if all(numbers) and all(b == a + 1 for a, b in pairwise(numbers)) else None


def _with_number(page: _Page) -> _Page:
    """Find the page's number at either end of its last or first line, apart or in dashes."""
    rows = rows_of(page.spans)
    for edge, inner in ((rows[-1], rows[-2]), (rows[0], rows[1])) if len(rows) > 1 else ():
        row = phrases(edge)
        number = _FOLIO.fullmatch(row[0].text.strip()) or _FOLIO.fullmatch(row[-1].text.strip())
        is_set_off = row[0].text.strip().endswith(("-", "–")) or _is_apart(row, inner)
        if number and is_set_off and len(row) <= _MOST_IN_MARGIN:
            return page.with_margin(edge)._replace(number=int(number[1]))
    return page


def _without_running_foot(pages: list[_Page]) -> list[_Page]:
    """Take off a small line that stands apart at the foot of more than two pages."""
    feet: dict[str, dict[int, Row]] = defaultdict(dict)
    for at, page in enumerate(pages):
        *body, last = rows_of(page.spans)
        is_small = usual_size(last) < usual_size(page.spans)
        if body and not page.margin and is_small and _is_apart(last, body[-1]):
            feet[joined(last).text.strip()][at] = last
    running = {at: row for rows in feet.values() if len(rows) > 2 for at, row in rows.items()}
    return [
        page.with_margin(running[at]) if at in running else page for at, page in enumerate(pages)
    ]


def _is_apart(edge: Row, inner: Row) -> bool:
    return abs(edge[0].middle - inner[0].middle) > _MARGIN_GAP * inner[0].size


def _is_one_table(left: list[Span], right: list[Span]) -> bool:
    """Tell whether the halves were painted in turns, or if most rows have cells in both."""
    lines, fold = min(len(rows_of(left)), len(rows_of(right))), bounds(right)[0]
    painted = [span.left < fold for span in sorted([*left, *right], key=lambda span: span.order)]
    if sum(a != b for a, b in pairwise(painted)) > lines:
        return True
    rows = map(phrases, rows_of([*left, *right]))
    return (
        sum(row[0].left < fold <= row[-1].left and _has_cell(row) for row in rows) > _ACROSS * lines
    )


def _has_cell(row: Row) -> bool:
    return any(is_numeric(span) or span.width < _WIDEST_CELL * span.size for span in row)


def _margin(page: _Page) -> Block:
    line = joined(list(page.margin))
    return Block(
        "header" if line.middle < bounds(page.spans)[1] else "footer", plain_line(line.text)
    )


def _cut_out(page: _Page, sheet: Sheet) -> Sheet:
    """Return the page with its own drawing, but for its frame."""
    left, top, right, bottom = page.box
    rules = Rules(
        [r for r in sheet.rules.horizontal if top <= r.at <= bottom and _is_along(r, left, right)],
        [r for r in sheet.rules.vertical if left <= r.at <= right and _is_along(r, top, bottom)],
    )
    shapes = [
        shape
        for shape in sheet.shapes
        if holds_centre(page.box, shape.box) and shape.height < _FRAME * (bottom - top)
    ]
    return replace(sheet, spans=page.spans, rules=rules, shapes=shapes)


def _is_along(rule: Rule, start: float, end: float) -> bool:
    is_short = rule.end - rule.start < _FRAME * (end - start)
    return is_short and start < (rule.start + rule.end) / 2 < end


def _frames_on(sheet: Sheet) -> list[Box]:
    """Return the pages' frames or clips, row by row. Outlines that touch are a table's cells."""
    clips = {span.look.clip for span in sheet.spans if span.look and span.look.clip}
    return _alike(_outlines(sheet), sheet, apart=1) or _alike(clips, sheet, apart=-1)


def _outlines(sheet: Sheet) -> Iterator[Box]:
    """Yield the box between two rules of one length, where a third joins their left ends."""
    shortest = _SMALLEST_FRAME * sheet.height
    posts = [rule for rule in sheet.rules.vertical if rule.end - rule.start > shortest]
    by_length: dict[tuple[int, int], set[Rule]] = defaultdict(set)
    for rule in sheet.rules.horizontal if len(posts) >= _FEWEST_FRAMES else ():
        by_length[round(rule.start), round(rule.end)].add(rule)
    for rules in by_length.values():
        for top, bottom in pairwise(sorted(rules)):
            side = top.start, top.at, bottom.at
            if bottom.at - top.at > shortest and any(dist(post, side) < _MISS for post in posts):
                yield top.start, top.at, top.end, bottom.at


def _alike(boxes: Iterable[Box], sheet: Sheet, apart: float) -> list[Box]:
    by_size: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for box in boxes:
        if area(box) > _SMALLEST_FRAME * sheet.width * sheet.height:
            by_size[round(box[2] - box[0]), round(box[3] - box[1])].append(box)
    alike = max(by_size.values(), key=len, default=[])
    touching = (meet(grown(a, apart, apart), b) for a, b in combinations(alike, 2))
    if len(alike) < _FEWEST_FRAMES or any(touching):
        return []
    return sorted(alike, key=lambda box: (round(box[1]), box[0]))
