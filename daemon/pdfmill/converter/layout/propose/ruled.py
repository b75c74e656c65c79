"""Tables whose cells are drawn."""

from bisect import bisect, bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, product

from pdfmill.converter.layout.alignment import (
    MOST,
    ROW_GAP,
    ends_in_colon,
    is_amount,
    mostly,
)
from pdfmill.converter.layout.drawing import MOST_DRAWN, NEAR, Drawing
from pdfmill.converter.layout.forms.by_grid import boxes_of
from pdfmill.converter.layout.forms.by_type import FilledForm
from pdfmill.converter.layout.lost_heads import opens_with_amounts
from pdfmill.converter.layout.propose.stacked import with_sections_joined
from pdfmill.converter.layout.region import LIKELY, Area, Evidence, Region
from pdfmill.converter.layout.tables.above import head_above
from pdfmill.converter.layout.tables.cells import tabulate
from pdfmill.converter.layout.tables.head_spans import head_grid
from pdfmill.converter.layout.tables.header import DEEPEST, has_header, is_head
from pdfmill.converter.layout.tables.lattice import Extent, Held, Lattice, Lines, lattices
from pdfmill.converter.layout.tables.table import Grid, Table
from pdfmill.converter.layout.tables.undrawn import with_undrawn_rules
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric, phrases, rows_of
from pdfmill.converter.text.scripts import has_word

_SCORE = 0.95
_EDGE = 0.15
"""Of the page's height. A table that the page's end has cut comes as near to it."""
_EMPTIEST = 0.25
"""The share of a table's cells that hold text, at least. A chart's grid has less."""
_SHORTEST_TITLE = 40
"""Characters in a first or last row of one cell, from which on it is a title or a note."""
_LONGEST_SHARED = 60
"""Characters in a cell that is repeated in each row and column that it spans."""
_MERGED = 0.25
"""The share of a regular table's cells that span columns, at most."""
_NARROWEST = 2.0
"""Ems. An empty column that is narrower is only the space between two others."""


def propose(area: Area) -> Iterator[Region]:
    drawing = area.page.drawing
    if not drawing.verticals or len(drawing.rules) + len(drawing.verticals) > MOST_DRAWN:
        return
    grids = with_sections_joined(list(lattices(drawing)), area.page)
    form = FilledForm.on(area.page, grids)
    found = [
        (grid, inside)
        for whole in grids
        for grid in (form.parted(whole) if form else [whole])
        if len(inside := [span for span in area.page.places.within(grid.box) if not span.block]) > 2
    ]
    for grid, inside in found:
        if _cuts_prose(inside, area.page):
            continue
        is_frame = any(len(g.ys) > 2 and set(own) < set(inside) for g, own in found)
        if form and not is_frame and (filled := form.region(grid, inside)):
            yield filled
        elif row := _lone_row(grid, inside, area.page):
            yield Region.of_table("ruled", _SCORE, inside, row)
        elif boxes := boxes_of(grid, inside, is_frame=is_frame):
            yield boxes
        elif len(grid.ys) > 2 and (table := _table(grid, inside, drawing)):
            _, top, _, bottom = table.box
            own = [span for span in inside if top <= span.middle <= bottom]
            own += _add_head(table, area, (spans for _, spans in found if inside[0] not in spans))
            is_bare = len(table.grid) <= 2 and all(s.bold and not is_numeric(s) for s in own)
            region = Region.of_table("ruled", LIKELY - 0.1 if is_bare else _SCORE, own, table)
            if _has_labels_outside(table, area.page) or _begins_above(grid, table, area.page):
                region.score = min(region.score, LIKELY)
            yield region


def _lone_row(grid: Lattice, spans: list[Span], page: Evidence) -> Table | None:
    """Read the one row that a table has left over at a page's top, or its head at a page's foot."""
    left, top, right, bottom = grid.box
    is_bold = all(span.bold for span in spans)
    margin = page.drawing.height - bottom if is_bold else top
    if len(grid.ys) > 2 or margin > _EDGE * page.drawing.height:
        return None
    below = page.places.meeting((left, bottom + NEAR, right, bottom + ROW_GAP * page.em))
    if len(below) > 1 or len({round(span.size) for span in spans}) > 1:
        return None
    cells: list[list[Span]] = [[] for _ in grid.xs[1:]]
    for span in (span for row in rows_of(spans) for span in row):
        cells[grid.square(span)[1]].append(span)
    if sum(map(bool, cells)) < 3 or any(grid.is_astride(s) or ends_in_colon(s) for s in spans):
        return None
    edges = [list(pair) for pair in pairwise(grid.xs)]
    return Table([cells], int(is_bold), edges, grid.box, is_declared=True)


def _cuts_prose(inside: list[Span], page: Evidence) -> bool:
    """Tell whether a sentence runs on into the grid, whose rules are then only ornament."""
    members = set(inside)
    return any(
        below in members and line not in members and not page.drawing.between([line], [below])
        for line, below in page.flow.items()
    )


def _has_labels_outside(table: Table, page: Evidence) -> bool:
    """Tell whether the frame holds only the amounts, and their labels stand to the left of it."""
    firsts = [row[0][0] for row in table.body if row[0]]
    if not mostly(map(is_amount, firsts)):
        return False
    left = table.box[0]
    beside = (page.places.meeting((left - 10 * s.size, s.top, left, s.bottom)) for s in firsts)
    return mostly(any(span not in page.flow for span in own) for own in beside)


def _begins_above(grid: Lattice, table: Table, page: Evidence) -> bool:
    """Tell whether an open grid begins with amounts, close under other cells in its columns."""
    left, top, right, _ = table.box
    if grid.is_framed or not opens_with_amounts(table):
        return False
    above = page.places.meeting(
        (max(left, table.columns[1][0]), top - ROW_GAP * page.em, right, top)
    )
    return any(len(row) > 1 for row in rows_of(s for s in above if s.middle < top))


def _add_head(table: Table, area: Area, grids: Iterable[list[Span]]) -> list[Span]:
    """Give the table the head that stands just above its frame, and return that head's spans.

    `grids` has the spans of each other grid, whose last rows are no head.
    """
    left, top, right, bottom = table.box
    first = [cell[0] for cell in table.grid[0] if cell]
    if (table.header_rows and is_head(first)) or len(table.columns) < 3 or not first:
        return []
    drawing, em = area.page.drawing, first[0].size
    above = area.page.places.meeting((left, top - DEEPEST * em, right, top))
    rows = rows_of(span for span in above if span.left > left - em and span.right < right + em)
    columns = [[start + NEAR, end - NEAR] for start, end in table.columns]
    head = head_above(rows, first, columns, drawing)
    titles = rows[head.stop :]
    if not head or top - rows[-1][0].bottom > em or any(t.left > columns[0][1] for t, *_ in titles):
        return []
    spans = [span for row in rows[head.start :] for span in row]
    if any(0 < len(set(grid).intersection(spans)) < len(grid) for grid in grids):
        return []
    heads = head_grid(rows[head.start : head.stop], columns, drawing)
    sections: Grid = [[title, *([] for _ in columns[1:])] for title in titles]
    table.grid[:0], table.header_rows = heads + sections, len(heads)
    table.box = left, bounds(spans)[1], right, bottom
    return spans


def _table(grid: Lattice, spans: list[Span], drawing: Drawing) -> Table | None:
    cells = grid.cells()
    held: Held = defaultdict(list)
    for span in spans:
        for part in span.words() if span.words and grid.is_astride(span) else [span]:
            held[cells[grid.square(part)]].append(part)
    for extent in [extent for extent in held if extent[:2] != extent[2:]]:
        held.update(_parted(extent, held.pop(extent), grid, cells[0, extent[3]]))
    _drop_titles_and_notes(held, len(grid.xs) - 2)
    _drop_overflowing_titles(held, spans, grid)
    rows, columns = sorted({a[0] for a in held}), sorted({a[1] for a in held})
    if len(rows) < 2 or len(columns) < 2 or len(held) < _EMPTIEST * len(set(cells.values())):
        return None
    lines = {extent: [phrases(row) for row in rows_of(parts)] for extent, parts in held.items()}
    if _under_ruled(lines, rows):
        parts = [phrase for cell in lines.values() for line in cell for phrase in line]
        if table := tabulate(rows_of(parts), drawing):
            return table
        if _is_crowded(lines):
            return None
    if fuller := with_undrawn_rules(grid, lines):
        return _table(fuller, spans, drawing)
    # The grid of a diagram has a few letters or numbers here and there.
    is_full = len(held) > MOST * len(rows) * len(columns) and mostly(map(is_numeric, spans))
    if not (is_full or any(has_word(span.text) for span in spans)):
        return None
    columns = sorted({*columns, *_blank_columns(grid, cells, spans[0].size)})
    texts: Grid = [[[] for _ in columns] for _ in rows]
    is_regular = sum(extent[1] != extent[3] for extent in held) < _MERGED * len(held)
    for extent, cell in lines.items():
        text = [phrase for row in cell for phrase in row]
        is_shared = is_regular and sum(len(span.text) for span in text) < _LONGEST_SHARED
        for r, c in _squares(extent, rows, columns, is_shared=is_shared):
            texts[r][c] = text
    box = grid.xs[0], grid.ys[rows[0]], grid.xs[-1], grid.ys[max(a[2] for a in held) + 1]
    edges = [grid.xs[c : c + 2] for c in columns]
    is_headed = _spans_amounts(texts) or has_header(texts, drawing)
    return Table(texts, int(is_headed), edges, box, is_declared=True)


def _spans_amounts(texts: Grid) -> bool:
    """Words over several columns of amounts are their head, however long they are."""
    shared = [c for c, (a, b) in enumerate(pairwise(texts[0])) if c and a and a is b]
    cells = (row[c][0] for c in shared for row in texts[2:] if row[c])
    return all(has_word(texts[0][c][0].text) for c in shared) and mostly(map(is_amount, cells))


def _squares(
    extent: Extent, rows: list[int], columns: list[int], *, is_shared: bool
) -> Iterable[tuple[int, int]]:
    """Return where a cell is written. A head or a shared value is repeated wherever it holds."""
    top, first, bottom, last = extent
    down = range(bisect_left(rows, top), bisect(rows, bottom))
    across = range(bisect_left(columns, first), bisect(columns, last))
    is_head = down[0] < min(2, len(rows) - 1)
    is_across = across.start > 0 and (is_shared or is_head)
    is_down = is_shared and down.start > 0
    return product(down if is_down else down[:1], across if is_across else across[:1])


def _blank_columns(grid: Lattice, cells: dict[tuple[int, int], Extent], em: float) -> list[int]:
    """Those that are drawn in every row count even if empty, as a page's credits may be."""
    return [
        c
        for c, (left, right) in enumerate(pairwise(grid.xs))
        if right - left > _NARROWEST * em
        and all(cells[r, c] == (r, c, r, c) for r in range(len(grid.ys) - 1))
    ]


def _parted(extent: Extent, spans: list[Span], grid: Lattice, head: Extent) -> Held:
    """A merged cell, or its squares if their rules are only left undrawn. `head` is above it."""
    parts = [phrase for row in rows_of(spans) for phrase in phrases(row)]
    squares: Held = defaultdict(list)
    for part in parts:
        squares[grid.square(part) * 2].append(part)
    rows, columns = {a[0] for a in squares}, {a[1] for a in squares}
    astride = any(grid.is_astride(s) or grid.is_on_edge(s) for s in parts)
    run_on = any(group[0].text[:1].islower() for group in squares.values())
    numbers = all(map(is_numeric, parts))
    listed = len(rows) > max(1 if numbers else 2, (extent[2] - extent[0]) / 2) and not run_on
    if (len(columns) > 1 or listed) and not astride:
        return squares
    is_headed = head[1::2] == extent[1::2] and head != extent
    return {extent if is_headed else _narrowed(extent, parts, grid): spans}


def _narrowed(extent: Extent, parts: Row, grid: Lattice) -> Extent:
    """Leave out the columns that a wide cell's text keeps clear of, where it is not theirs."""
    top, first, bottom, last = extent
    left, _, right, _ = bounds(parts)
    is_set_right = grid.xs[last + 1] - right < parts[0].size and left > grid.xs[last]
    if is_set_right and len(parts) == 1 and is_amount(parts[0]):
        return top, last, bottom, last
    is_off_centre = left - grid.xs[first] > 2 * (grid.xs[last + 1] - right) + parts[0].size
    if top == first == 0 < last < len(grid.xs) - 2 and left > grid.xs[1] and is_off_centre:
        return top, 1, bottom, last
    return extent


def _drop_overflowing_titles(held: Held, spans: list[Span], grid: Lattice) -> None:
    """Take out a first row whose lines run through the rules, as a spreadsheet's title does."""
    top = min(held, default=(0,))[0]
    walls = grid.walls(sum(grid.ys[top : top + 2]) / 2)
    lines = rows_of(span for span in spans if grid.square(span)[0] == top)
    crossed = max((sum(s.left < x < s.right for x in walls) for s, *_ in lines), default=0)
    if crossed > 2 and all(line[0].left - grid.xs[0] < 2 * line[0].size for line in lines):
        for extent in [extent for extent in held if extent[0] == top]:
            del held[extent]


def _drop_titles_and_notes(held: Held, last_column: int) -> None:
    """Take out the long first and last rows that run the whole width."""
    for end in (min, max):
        while held and (extent := end(held))[1::2] == (0, last_column):
            if sum(len(s.text) for s in held[extent]) < _SHORTEST_TITLE:
                break
            del held[extent]


def _under_ruled(lines: Lines, rows: list[int]) -> bool:
    """Whether the drawn cells hold whole rows or columns, as the body of an invoice does."""
    stacks = [own for extent, own in lines.items() if extent[0] == rows[1] and len(own) > 1]
    sums = [own for own in stacks if all(is_numeric(line[-1]) for line in own)]
    others = [own for extent, own in lines.items() if extent[0] > rows[1]]
    is_body = len(sums) > 1 and all(len(own) == 1 for own in others) if others else len(stacks) > 1
    return is_body or _is_crowded(lines)


def _is_crowded(cells: Lines) -> bool:
    crowded = alone = 0
    for lines in cells.values():
        numbers = sum(is_numeric(phrase) for line in lines for phrase in line)
        if numbers > 2 or (numbers == 2 and len(lines) == 1):
            crowded += numbers
        else:
            alone += 1
    return crowded > alone
