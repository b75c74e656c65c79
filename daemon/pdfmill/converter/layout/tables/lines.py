"""A table's printed lines, each with what the page says of how it stands to the one above."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from pdfmill.converter.layout.alignment import WIDE, WRAP_GAP, is_amount, mostly
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, column_of
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric
from pdfmill.model.facts import Colour, Rule

_WIDER = 0.2
"""Ems by which the space between two rows passes that between the lines of a cell."""
_MID_SENTENCE = re.compile(r"[a-zà-ÿ]+[,;]? \S")

Cells = dict[int, list[Span]]
"""The lines of text in each column that has any."""


@dataclass(slots=True)
class TableLine:
    spans: Row
    cells: Cells
    top: float
    bottom: float
    shade: Colour | None
    numbers: set[int] = field(default_factory=set)
    """Where it has a number in a column of numbers, other than the first column."""
    gap: float = 0
    """Ems of white space above it."""
    rules: list[Rule] = field(default_factory=list)
    """Those between it and the line above."""
    tied: bool = False
    """Whether it is in one row with the line above: both are in one band, or a cell that reaches
    down to it was painted before the next cell, which begins higher up."""
    returns: bool = False
    """Whether it begins a new row: it opens a band, or all above is painted and it starts further
    left than the last cell did."""

    @property
    def bold(self) -> bool:
        return all(span.bold for span in self.spans)


def lines_of(rows: list[Row], columns: list[Column], drawing: Drawing) -> list[TableLine]:
    lines = []
    for row in rows:
        cells: Cells = defaultdict(list)
        for span in row:
            cells[column_of(span, columns)].append(span)
        _, top, _, bottom = bounds(row)
        shades = {drawing.shade(row[0]), drawing.shade(row[-1])}
        shade = None if None in shades else shades.pop()
        lines.append(TableLine(row, dict(cells), top, bottom, shade))
    for above, line in pairwise(lines):
        line.gap = (line.top - above.bottom) / above.spans[0].size
        line.rules = drawing.between(above.spans, line.spans)
    for c in range(1, len(columns)):
        own = [line for line in lines if c in line.cells]
        numbers = [line for line in own if any(map(is_numeric, line.cells[c]))]
        words = sum(line.cells[c][0].text.strip().count(" ") > 0 for line in own[1:])
        for line in numbers if len(numbers) >= words / 2 else ():
            line.numbers.add(c)
    _note_painting(lines)
    _note_bands(lines, columns)
    return lines


def _note_painting(lines: list[TableLine]) -> None:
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
    if tied := sum(line.tied for line in lines):
        lasts = accumulate(map(max, turns), max)
        firsts = list(accumulate(map(min, reversed(turns)), min))[::-1]
        returning = [
            line
            for line, last, first in zip(lines[1:], lasts, firsts[1:], strict=False)
            if last[0] < first[0] and first[1] < last[1]
        ]
        # If sentences run on through such lines, all but a few cells were painted line by line.
        for line in returning if sum(map(_goes_on, returning)) <= max(2, tied) else ():
            line.returns = True


def _goes_on(line: TableLine) -> bool:
    is_close = not (line.rules or line.numbers) and line.gap < WRAP_GAP
    return is_close and any(_MID_SENTENCE.match(span.text) for span in line.spans)


def _is_one_row(
    lines: list[TableLine], turns: list[list[tuple[int, int]]], high: int, low: int
) -> bool:
    """Whether these lines have one cell in each column, and not several beside a tall one."""
    own: dict[int, list[int]] = defaultdict(list)
    for turn, c in (each for line in turns[high : low + 1] for each in line):
        own[c].append(turn)
    numbers = [c for line in lines[high : low + 1] for c in line.numbers]
    return len(numbers) == len(set(numbers)) and all(
        max(column) - min(column) < len(column) for column in own.values()
    )


def _note_bands(lines: list[TableLine], columns: list[Column]) -> None:
    """Rules, shades or space set off bands of lines. Each is a row, or else a group of rows."""
    leading = min((line.gap for line in lines[1:] if line.gap > -_WIDER), default=0)
    bands = [lines[:1]]
    for above, line in pairwise(lines):
        if line.rules or line.shade != above.shade or line.gap > min(leading + _WIDER, WRAP_GAP):
            bands.append([])
        bands[-1].append(line)
    if len(bands) < 3 or any(a.numbers & b.numbers for band in bands for a, b in pairwise(band)):
        return
    tall = [band for band in bands[1:] if len(band) > 1]
    rows = [band for band in tall if _is_wrapped_row(band, columns) or _runs_on(band)]
    if len(bands[0]) == 2 and _is_wrapped_head(*bands[0]):
        bands[0][1].tied = True
    if mostly(band in rows for band in tall):
        for first, *rest in rows:
            first.returns = not first.tied
            for line in rest:
                line.tied = True


def _runs_on(band: list[TableLine]) -> bool:
    """Tell whether a sentence runs on below the band's numbers, which are on its first line."""
    first, *rest = band
    goes_on = 2 * sum(map(_goes_on, rest)) >= len(rest)
    return bool(first.numbers) and goes_on and not any(line.returns for line in rest)


def _is_wrapped_head(first: TableLine, second: TableLine) -> bool:
    """Tell whether a line of words lies under only some of the words above it, in their type."""
    is_worded = not any(c.isdigit() for s in (*first.spans, *second.spans) for c in s.text)
    is_under = len(first.cells) > 1 and second.cells.keys() < first.cells.keys()
    return is_worded and is_under and first.bold == second.bold and not second.returns


def _is_wrapped_row(band: list[TableLine], columns: list[Column]) -> bool:
    """Tell whether each line of each cell had to break where it does."""
    cells: Cells = defaultdict(list)
    for line in band:
        for c, spans in line.cells.items():
            cells[c] += spans
    if 0 not in cells or len(cells) < 2 or any(line.returns for line in band[1:]):
        return False
    return all(_wraps(*pair, columns[c]) for c, cell in cells.items() for pair in pairwise(cell))


def _wraps(span: Span, below: Span, column: Column) -> bool:
    text = below.text.strip()
    word = below.width * (len(text.partition(" ")[0]) + 1) / max(1, len(text))
    room = max(column[1] - column[0], span.width)
    is_full = span.width + word + span.size > room > WIDE * span.size
    is_alike = span.bold == below.bold and not (":" in span.text or is_amount(span))
    return is_full and is_alike and " " in span.text.strip()
