"""Tables whose cells are drawn."""

from collections import defaultdict
from itertools import pairwise

from pdfmill.converter.layout.alignment import MOST, mostly
from pdfmill.converter.layout.drawing import MOST_DRAWN, Drawing
from pdfmill.converter.layout.tables.cells import table_span, tabulate
from pdfmill.converter.layout.tables.grids import Area, Lattice, lattices
from pdfmill.converter.layout.tables.header import Grid, has_header
from pdfmill.converter.page.spans import Row, Span, has_word, is_figure, joined, phrases, rows_of
from pdfmill.model.facts import Rule

_EMPTIEST = 0.25
"""The share of a table's cells that hold text, at least. A chart's grid has less."""
_SHORTEST_TITLE = 40
"""Characters in a first or last row of one cell, from which on it is a title or a note."""
_NARROWEST = 2.0
"""Ems. An empty column that is narrower is only the space between two others."""

_Held = dict[Area, list[Span]]
_Lines = dict[Area, list[Row]]


def with_tables(spans: list[Span], drawing: Drawing) -> list[Span]:
    """The spans, with those that fill a drawn grid replaced by its table."""
    if not drawing.verticals or len(drawing.rules) + len(drawing.verticals) > MOST_DRAWN:
        return spans
    for grid in sorted(lattices(drawing), key=lambda grid: len(grid.xs) * len(grid.ys)):
        inside = [s for s in spans if grid.holds(s) and not s.block]
        if len(inside) > 2 and (found := _table(grid, inside, drawing)):
            taken = set(inside)
            spans = [s for s in spans if s not in taken] + found
    return spans


def _table(grid: Lattice, spans: list[Span], drawing: Drawing) -> list[Span] | None:
    """The table, and the title or notes that share its frame."""
    cells = grid.cells()
    held: _Held = defaultdict(list)
    for span in spans:
        for part in span.words() if span.words and grid.is_astride(span) else [span]:
            held[cells[grid.square(part)]].append(part)
    for area in [area for area in held if area[:2] != area[2:]]:
        held.update(_parted(area, held.pop(area), grid))
    outside = _titles_and_notes(held, len(grid.xs) - 2)
    rows, columns = sorted({a[0] for a in held}), sorted({a[1] for a in held})
    if len(rows) < 2 or len(columns) < 2 or len(held) < _EMPTIEST * len(set(cells.values())):
        return None
    lines = {area: [phrases(row) for row in rows_of(parts)] for area, parts in held.items()}
    if _under_ruled(lines, rows):
        parts = [phrase for cell in lines.values() for line in cell for phrase in line]
        if table := tabulate(rows_of(parts), drawing):
            return [table, *outside]
        if _is_crowded(lines):
            return None
    if verticals := _undrawn_verticals(lines, grid):
        return _table(Lattice(grid.horizontal, [*grid.vertical, *verticals]), spans, drawing)
    # The grid of a diagram has a few letters or figures here and there.
    is_full = len(held) > MOST * len(rows) * len(columns) and mostly(map(is_figure, spans))
    if not (is_full or any(has_word(span.text) for span in spans)):
        return None
    columns = sorted({*columns, *_blank_columns(grid, cells, spans[0].size)})
    texts: Grid = [[[] for _ in columns] for _ in rows]
    row_at = {r: at for at, r in enumerate(rows)}
    for (r, first, _, last), cell in lines.items():
        # A heading is repeated over the columns that it spans, so that each keeps its meaning.
        heading = r in rows[:2] and r != rows[-1] and first > columns[0]
        for c in [c for c in columns if first <= c <= last] if heading else [first]:
            texts[row_at[r]][columns.index(c)] = [joined(row) for row in cell]
    box = grid.xs[0], grid.ys[rows[0]], grid.xs[-1], grid.ys[max(a[2] for a in held) + 1]
    edges = [grid.xs[c : c + 2] for c in columns]
    return [table_span(texts, box, edges, headed=has_header(texts, drawing)), *outside]


def _blank_columns(grid: Lattice, cells: dict[tuple[int, int], Area], em: float) -> list[int]:
    """Those that are drawn in every row count even if empty, as a page's credits may be."""
    return [
        c
        for c, (left, right) in enumerate(pairwise(grid.xs))
        if right - left > _NARROWEST * em
        and all(cells[r, c] == (r, c, r, c) for r in range(len(grid.ys) - 1))
    ]


def _undrawn_verticals(lines: _Lines, grid: Lattice) -> list[Rule]:
    """Where white space runs down a drawn column, with words on both sides in every row."""
    verticals = []
    for c in range(len(grid.xs) - 1):
        cells = {a: own for a, own in lines.items() if a[1] == a[3] == c and a[0]}
        gaps = [_gap_in(own) for own in cells.values()]
        if len(gaps) > 2 and all(gaps):
            left, right = max(gap[0] for gap in gaps if gap), min(gap[1] for gap in gaps if gap)
            if left < right:
                verticals.append(Rule((left + right) / 2, grid.ys[1], grid.ys[-1]))
    return verticals


def _gap_in(cell: list[Row]) -> tuple[float, float] | None:
    first, *rest = sorted((span for line in cell for span in line), key=lambda span: span.left)
    edge = first.right
    for span in rest if has_word(first.text) else ():
        if span.left - edge > span.size:
            return edge, span.left
        edge = max(edge, span.right)
    return None


def _parted(area: Area, spans: list[Span], grid: Lattice) -> _Held:
    """A merged cell, or its squares if their rules are only left undrawn."""
    parts = [phrase for row in rows_of(spans) for phrase in phrases(row)]
    squares: _Held = defaultdict(list)
    for part in parts:
        squares[grid.square(part) * 2].append(part)
    rows, columns = {a[0] for a in squares}, {a[1] for a in squares}
    astride = any(grid.is_astride(s) or grid.is_struck(s) for s in parts)
    run_on = any(group[0].text[:1].islower() for group in squares.values())
    figures = all(map(is_figure, parts))
    listed = len(rows) > (1 if figures else 2) and not run_on
    return squares if (len(columns) > 1 or listed) and not astride else {area: spans}


def _titles_and_notes(held: _Held, last_column: int) -> list[Span]:
    """Take out the long first and last rows that run the whole width."""
    outside = []
    for end in (min, max):
        while held and (area := end(held))[1::2] == (0, last_column):
            if sum(len(s.text) for s in held[area]) < _SHORTEST_TITLE:
                break
            outside += held.pop(area)
    return outside


def _under_ruled(lines: _Lines, rows: list[int]) -> bool:
    """Whether the drawn cells hold whole rows or columns, as the body of an invoice does."""
    stacks = [own for area, own in lines.items() if area[0] == rows[1] and len(own) > 1]
    sums = [own for own in stacks if all(is_figure(line[-1]) for line in own)]
    others = [own for area, own in lines.items() if area[0] > rows[1]]
    is_body = len(sums) > 1 and all(len(own) == 1 for own in others) if others else len(stacks) > 1
    return is_body or _is_crowded(lines)


def _is_crowded(cells: _Lines) -> bool:
    crowded = alone = 0
    for lines in cells.values():
        figures = sum(is_figure(phrase) for line in lines for phrase in line)
        if figures > 2 or (figures == 2 and len(lines) == 1):
            crowded += figures
        else:
            alone += 1
    return crowded > alone
