"""The grids that a page's rules form, and their cells."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.layout.drawing import NEAR, Drawing
from pdfmill.converter.page.spans import Row, Span
from pdfmill.model import Box
from pdfmill.model.facts import Rule

Extent = tuple[int, int, int, int]
"""A cell's first row, first column, last row and last column."""
Held = dict[Extent, list[Span]]
"""The text in each cell that has any."""
Lines = dict[Extent, list[Row]]
"""The same, as lines of phrases."""


class Lattice:
    """Rules that touch one another, and the squares between them."""

    def __init__(self, horizontal: list[Rule], vertical: list[Rule]) -> None:
        self.horizontal, self.vertical = horizontal, vertical
        self.xs = _edges(vertical, horizontal)
        self.ys = _edges(horizontal, vertical)

    @property
    def box(self) -> Box:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]

    @property
    def is_framed(self) -> bool:
        """Tell whether a rule closes its left side."""
        return any(rule.at == self.xs[0] for rule in self.vertical)

    def square(self, span: Span) -> tuple[int, int]:
        row = bisect(self.ys, span.middle, 1, len(self.ys) - 1)
        return row - 1, bisect(self.xs, span.centre, 1, len(self.xs) - 1) - 1

    def is_astride(self, span: Span) -> bool:
        return bisect(self.xs, span.left + 1) != bisect(self.xs, span.right - 1)

    def is_on_edge(self, span: Span) -> bool:
        """Whether the edge of a row passes through it."""
        return bisect(self.ys, span.top + NEAR) != bisect(self.ys, span.baseline)

    def walls(self, y: float) -> set[float]:
        return {rule.at for rule in self.vertical if rule.start < y < rule.end}

    def sections(self) -> Iterator["Lattice"]:
        """Part the grid wherever the rows below a full rule have other columns than those above."""
        cuts, above = [self.ys[0]], set[float]()
        full = {
            r.at
            for r in self.horizontal
            if r.start < self.xs[0] + NEAR and r.end > self.xs[-1] - NEAR
        }
        for top, bottom in pairwise(self.ys):
            walls = self.walls((top + bottom) / 2) - {self.xs[0], self.xs[-1]}
            differing = min(len(walls - above), len(above - walls))
            if top in full and differing and (differing > 1 or walls.isdisjoint(above)):
                cuts.append(top)
                above = set()
            above |= walls
        return self.cut(cuts)

    def cut(self, cuts: list[float]) -> Iterator["Lattice"]:
        """Yield the parts that begin at these edges, of which the first is the grid's top."""
        if len(cuts) == 1:
            yield self
            return
        for top, bottom in pairwise([*cuts, self.ys[-1]]):
            vertical = [
                Rule(r.at, max(r.start, top), min(r.end, bottom))
                for r in self.vertical
                if r.start < bottom - NEAR and r.end > top + NEAR
            ]
            yield Lattice([r for r in self.horizontal if top <= r.at <= bottom], vertical)

    def cells(self) -> dict[tuple[int, int], Extent]:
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
    return [start] * (start < edges[0] - NEAR) + edges + [end] * (end > edges[-1] + NEAR)


def lattices(drawing: Drawing) -> Iterator[Lattice]:
    """Each set of rules that touch one another."""
    groups: list[tuple[set[Rule], list[Rule]]] = []
    for upright in drawing.verticals:
        horizontal = drawing.touching(upright)
        vertical = [upright]
        for group in [group for group in groups if not horizontal.isdisjoint(group[0])]:
            groups.remove(group)
            horizontal |= group[0]
            vertical += group[1]
        if horizontal:
            groups.append((horizontal, vertical))
    grids: list[Lattice] = []
    for grid in (Lattice(sorted(horizontal), vertical) for horizontal, vertical in groups):
        if len(grid.xs) > 2 and len(grid.ys) > 1:
            grids.append(grid)
    for grid in _with_parts_joined(grids):
        yield from grid.sections()


def _with_parts_joined(grids: list[Lattice]) -> list[Lattice]:
    """In a grid with open sides, no upright rule passes the row that has a section's title."""
    whole: list[Lattice] = []
    for grid in sorted(grids, key=lambda grid: grid.ys[0]):
        if whole and _goes_on_in(above := whole[-1], grid):
            whole[-1] = Lattice(above.horizontal + grid.horizontal, above.vertical + grid.vertical)
        else:
            whole.append(grid)
    return whole


def _goes_on_in(above: Lattice, below: Lattice) -> bool:
    is_next_row = abs(below.ys[0] - above.ys[-1] - min(b - a for a, b in pairwise(below.ys))) < NEAR
    return not above.is_framed and is_next_row and above.xs[1:-1] == below.xs[1:-1]
