"""A table's printed lines, each with what the page says of how it stands to the one above."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, column_of
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric
from pdfmill.model.facts import Colour, Rule

Cells = dict[int, list[Span]]
"""The lines of text in each column that has any."""


@dataclass(slots=True)
class Line:
    spans: Row
    cells: Cells
    top: float
    bottom: float
    shade: Colour | None
    figures: set[int] = field(default_factory=set)
    """Where it has a figure in a column of figures, other than the first column."""
    gap: float = 0
    """Ems of white space above it."""
    rules: list[Rule] = field(default_factory=list)
    """Those between it and the line above."""
    tied: bool = False
    """Whether the order of painting puts it in one row with the line above: a cell that reaches
    down to it was painted before the next cell, which begins higher up."""
    returns: bool = False
    """Whether that order begins a new row with it: all above is painted, and it starts further left
    than the last cell did."""

    @property
    def bold(self) -> bool:
        return all(span.bold for span in self.spans)


def lines_of(rows: list[Row], columns: list[Column], drawing: Drawing) -> list[Line]:
    lines = []
    for row in rows:
        cells: Cells = defaultdict(list)
        for span in row:
            cells[column_of(span, columns)].append(span)
        _, top, _, bottom = bounds(row)
        shades = {drawing.shade(row[0]), drawing.shade(row[-1])}
        lines.append(Line(row, dict(cells), top, bottom, None if None in shades else shades.pop()))
    for above, line in pairwise(lines):
        line.gap = (line.top - above.bottom) / above.spans[0].size
        line.rules = drawing.between(above.spans, line.spans)
    for c in range(1, len(columns)):
        own = [line for line in lines if c in line.cells]
        figures = [line for line in own if any(map(is_numeric, line.cells[c]))]
        words = sum(line.cells[c][0].text.strip().count(" ") > 0 for line in own[1:])
        for line in figures if len(figures) >= words / 2 else ():
            line.figures.add(c)
    _note_painting(lines)
    return lines


def _note_painting(lines: list[Line]) -> None:
    """Most producers paint a table cell by cell, which tells a wrapped cell from a new row."""
    painted = sorted(
        (span.order, at, c)
        for at, line in enumerate(lines)
        for c, spans in line.cells.items()
        for span in spans
    )
    turns: list[list[tuple[int, int]]] = [[] for _ in lines]
    for turn, (_, at, c) in enumerate(painted):
        turns[at].append((turn, c))
    for (_, low, before), (_, high, after) in pairwise(painted):
        if after > before and high < low and _is_one_row(lines, turns, high, low):
            for line in lines[high + 1 : low + 1]:
                line.tied = True
    if all(line.tied for line in lines[1:]) and len(lines) > 1:
        for line in lines:
            line.tied = False  # It was painted column by column.
    if any(line.tied for line in lines):
        lasts = accumulate(map(max, turns), max)
        firsts = list(accumulate(map(min, reversed(turns)), min))[::-1]
        for line, last, first in zip(lines[1:], lasts, firsts[1:], strict=False):
            line.returns = last[0] < first[0] and first[1] < last[1]


def _is_one_row(lines: list[Line], turns: list[list[tuple[int, int]]], high: int, low: int) -> bool:
    """Whether these lines have one cell in each column, and not several beside a tall one."""
    own: dict[int, list[int]] = defaultdict(list)
    for turn, c in (each for line in turns[high : low + 1] for each in line):
        own[c].append(turn)
    figures = [c for line in lines[high : low + 1] for c in line.figures]
    return len(figures) == len(set(figures)) and all(
        max(column) - min(column) < len(column) for column in own.values()
    )
