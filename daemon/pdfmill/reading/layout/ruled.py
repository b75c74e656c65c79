"""Tables whose cells are drawn."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfmill.reading.facts import Rule, Rules
from pdfmill.reading.layout.cells import table_span, tabulate
from pdfmill.reading.layout.spans import Span, has_word, is_figure, joined, phrases, rows_of

_NEAR = 3.0
"""Rules this close, in points, are one rule or touch."""
_MOST_RULES = 1000
"""A page with more is a map or a chart."""

Area = tuple[int, int, int, int]
"""A cell's first row, first column, last row and last column."""


def mended(rules: Iterable[Rule]) -> list[Rule]:
    """Whole rules, from the pieces and doubled strokes that they are drawn in."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules):
        if not tracks or rule.at - tracks[-1][0].at > _NEAR:
            tracks.append([])
        tracks[-1].append(rule)
    whole: list[Rule] = []
    for track in tracks:
        at, (_, start, end) = track[0].at, min(track, key=lambda rule: rule.start)
        for rule in sorted(track, key=lambda rule: rule.start):
            if rule.start > end + _NEAR:
                whole.append(Rule(at, start, end))
                start = rule.start
            end = max(end, rule.end)
        whole.append(Rule(at, start, end))
    return [rule for rule in whole if rule.end - rule.start > 2 * _NEAR]


def with_tables(spans: list[Span], rules: Rules) -> list[Span]:
    """The spans, with those that fill a drawn grid replaced by its table."""
    if len(rules.horizontal) + len(rules.vertical) > _MOST_RULES:
        return spans
    for grid in sorted(_grids(rules), key=lambda grid: len(grid.xs) * len(grid.ys)):
        inside = [s for s in spans if grid.holds(s) and not s.block]
        if len(inside) > 2 and (found := _table(grid, inside)):
            taken = set(inside)
            spans = [s for s in spans if s not in taken] + found
    return spans


class _Grid:
    def __init__(self, horizontal: list[Rule], vertical: list[Rule]) -> None:
        self.horizontal, self.vertical = horizontal, vertical
        self.xs = _edges(vertical, horizontal)
        self.ys = _edges(horizontal, vertical)

    def holds(self, span: Span) -> bool:
        return self.ys[0] < span.middle < self.ys[-1] and self.xs[0] < span.centre < self.xs[-1]

    def square(self, span: Span) -> tuple[int, int]:
        row = bisect(self.ys, span.middle, 1, len(self.ys) - 1)
        return row - 1, bisect(self.xs, span.centre, 1, len(self.xs) - 1) - 1

    def walls(self, y: float) -> set[float]:
        return {rule.at for rule in self.vertical if rule.start < y < rule.end}

    def cells(self) -> dict[tuple[int, int], Area]:
        """The cell that each square of the grid belongs to."""
        owner: dict[tuple[int, int], tuple[int, int]] = {}
        last: dict[tuple[int, int], tuple[int, int]] = {}
        for r, (top, bottom) in enumerate(pairwise(self.ys)):
            walls = self.walls((top + bottom) / 2)
            ceiling = [rule for rule in self.horizontal if rule.at == top]
            starts = [c for c, x in enumerate(self.xs[:-1]) if not c or x in walls]
            for first, after in pairwise([*starts, len(self.xs) - 1]):
                x = (self.xs[first] + self.xs[after]) / 2
                above = owner.get((r - 1, first))
                same = above and above[1] == first and last[above][1] == after - 1
                open_above = not any(rule.start < x < rule.end for rule in ceiling)
                corner = above if above and same and open_above else (r, first)
                owner.update({(r, c): corner for c in range(first, after)})
                last[corner] = r, after - 1
        return {square: (*corner, *last[corner]) for square, corner in owner.items()}


def _edges(along: list[Rule], across: list[Rule]) -> list[float]:
    """Where the rules lie, and the ends of a grid that is open at its sides."""
    edges = sorted({rule.at for rule in along})
    start, end = min(rule.start for rule in across), max(rule.end for rule in across)
    return [start] * (start < edges[0] - _NEAR) + edges + [end] * (end > edges[-1] + _NEAR)


def _grids(rules: Rules) -> Iterator[_Grid]:
    """Each set of rules that touch one another."""
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for post in rules.vertical:
        top, bottom = post.start - _NEAR, post.end + _NEAR
        horizontal = {
            rule
            for rule in rules.horizontal
            if top <= rule.at <= bottom and rule.start - _NEAR <= post.at <= rule.end + _NEAR
        }
        vertical = [post]
        for group in [group for group in groups if not horizontal.isdisjoint(group[0])]:
            groups.remove(group)
            horizontal |= group[0]
            vertical += group[1]
        if horizontal:
            groups.append((horizontal, vertical))
    for horizontal, vertical in groups:
        grid = _Grid(sorted(horizontal), vertical)
        if len(grid.xs) > 2 and len(grid.ys) > 2:
            yield grid


def _table(grid: _Grid, spans: list[Span]) -> list[Span] | None:
    """The table, and the title or notes that share its frame."""
    cells = grid.cells()
    held: dict[Area, list[Span]] = defaultdict(list)
    for span in spans:
        crosses = bisect(grid.xs, span.left + 1) != bisect(grid.xs, span.right - 1)
        for part in span.words() if crosses and span.words else [span]:
            held[cells[grid.square(part)]].append(part)
    areas = set(cells.values())
    for area in [area for area in held if area[:2] != area[2:]]:
        held.update(_parted(area, held.pop(area), grid))
    outside = _titles_and_notes(held, len(grid.xs) - 2)
    rows, columns = sorted({a[0] for a in held}), sorted({a[1] for a in held})
    if len(rows) < 2 or len(columns) < 2 or len(held) < max(3, 0.25 * len(areas)):
        return None
    lines = {area: [phrases(row) for row in rows_of(parts)] for area, parts in held.items()}
    if _under_ruled(lines):
        parts = [phrase for cell in lines.values() for line in cell for phrase in line]
        table = tabulate(rows_of(parts), grid.horizontal)
        return [table, *outside] if table else None
    # The grid of a diagram has a few letters or figures here and there.
    worded = any(has_word(span.text) for span in spans)
    if (
        len(held) < (0.3 if worded else 0.8) * len(rows) * len(columns)
        or max(map(len, lines.values())) > 30
    ):
        return None
    texts: list[list[list[Span]]] = [[[] for _ in columns] for _ in rows]
    for (r, first, _, last), cell in lines.items():
        # A heading is repeated over the columns that it spans, so that each keeps its meaning.
        heading = r in rows[:2] and r != rows[-1] and first > columns[0]
        for c in [c for c in columns if first <= c <= last] if heading else [first]:
            texts[rows.index(r)][columns.index(c)] = [joined(row) for row in cell]
    box = grid.xs[0], grid.ys[rows[0]], grid.xs[-1], grid.ys[max(a[2] for a in held) + 1]
    return [table_span(texts, box), *outside]


def _parted(area: Area, spans: list[Span], grid: _Grid) -> dict[Area, list[Span]]:
    """A merged cell, or its squares if their rules are only left undrawn."""
    parts = [phrase for row in rows_of(spans) for phrase in phrases(row)]
    squares: dict[Area, list[Span]] = defaultdict(list)
    for part in parts:
        squares[grid.square(part) * 2].append(part)
    rows, columns = {a[0] for a in squares}, {a[1] for a in squares}
    astride = any(bisect(grid.xs, s.left + 1) != bisect(grid.xs, s.right - 1) for s in parts)
    astride |= any(bisect(grid.ys, s.top + 2) != bisect(grid.ys, s.bottom - 2) for s in parts)
    run_on = any(group[0].text[:1].islower() for group in squares.values())
    figures = all(map(is_figure, parts))
    listed = len(rows) > (1 if figures else 2) and not run_on
    return squares if (len(columns) > 1 or listed) and not astride else {area: spans}


def _titles_and_notes(held: dict[Area, list[Span]], last_column: int) -> list[Span]:
    """Take out the long first and last rows that run the whole width."""
    outside = []
    for end in (min, max):
        while held and (area := end(held))[1::2] == (0, last_column):
            if sum(len(s.text) for s in held[area]) < 40:
                break
            outside += held.pop(area)
    return outside


def _under_ruled(cells: dict[Area, list[list[Span]]]) -> bool:
    """Whether the drawn cells hold whole rows or columns of figures, not one each."""
    crowded = alone = 0
    for lines in cells.values():
        figures = sum(is_figure(phrase) for line in lines for phrase in line)
        if figures > 2 or (figures == 2 and len(lines) == 1):
            crowded += figures
        else:
            alone += 1
    return crowded > alone
