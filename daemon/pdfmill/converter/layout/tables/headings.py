"""Which columns each heading of a table stands over."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from pdfmill.converter.layout.alignment import (
    in_line,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, column_of, under
from pdfmill.converter.layout.tables.lines import Cells, Line, lines_of
from pdfmill.converter.layout.tables.table import Grid
from pdfmill.converter.page.spans import Row, Span, joined


def head_grid(head: list[Row], columns: list[Column], drawing: Drawing) -> Grid:
    """A heading over several columns is repeated in each, and has a row of its own."""
    rows: list[Cells] = []
    spanned = False
    for line in lines_of(_fitted(head, columns), columns, drawing):
        cells: Cells = {}
        spans = False
        for span, reach in _reaches(line, columns, drawing).items():
            spans |= len(reach) > 1
            for c in reach:
                cells.setdefault(c, []).append(span)
        if not rows or (spanned and (line.rules or not spans)):
            rows.append({})
        for c, own in cells.items():
            rows[-1].setdefault(c, []).extend(own)
        spanned = spans
    return [[row.get(c, []) for c in range(len(columns))] for row in rows]


def _fitted(head: list[Row], columns: list[Column]) -> list[Row]:
    """Part the headings that stand so close to their neighbours that they became one phrase."""
    every = [span for row in head for span in row]
    return [[part for span in row for part in _headings(span, every, columns)] for row in head]


def _headings(span: Span, head: list[Span], columns: list[Column]) -> Row:
    hit = under(span, columns)
    if len(hit) < 2 or not span.words or len(words := span.words()) < len(hit):
        return [span]
    space = min(b.left - a.right for a, b in pairwise(words))
    groups = [list(group) for _, group in groupby(words, lambda word: _nearest(word, columns, hit))]
    if len(groups) < len(hit) or any(len(under(word, columns)) > 1 for word in words):
        return [span]
    parts = [joined(group) for group in groups]
    is_apart = all(b.left - a.right > max(1.3 * space, 0.4 * a.size) for a, b in pairwise(parts))
    lower = [other for other in head if other.top > span.middle]
    headed = {hits[0] for other in lower if len(hits := under(other, columns)) == 1}
    is_flush = all(
        in_line(part, Span("", columns[c][0], 0, columns[c][1], 0, part.size))
        for part, c in zip(parts, hit, strict=False)
    )
    is_wide = all(b.left - a.right > 0.45 * a.size for a, b in pairwise(parts))
    is_each = (is_apart or is_flush or len(words) == len(hit)) and not headed >= set(hit)
    return parts if is_wide or is_each else [span]


def _nearest(word: Span, columns: list[Column], among: range) -> int:
    return min(among, key=lambda c: max(columns[c][0] - word.centre, word.centre - columns[c][1]))


def _reaches(line: Line, columns: list[Column], drawing: Drawing) -> dict[Span, Sequence[int]]:
    """Return the columns of each heading. None spans a column that has a heading of its own."""
    reaches = {span: _ruled_reach(span, line, columns, drawing) for span in line.spans}
    reaches = {span: own or under(span, columns) for span, own in reaches.items()}
    taken = {own[0] for own in reaches.values() if len(own) == 1}
    for span, own in reaches.items():
        if len(own) != 1:
            free = [c for c in own if c not in taken]
            reaches[span] = free[:1] if free[:1] == [0] else free or [column_of(span, columns)]
            taken.update(reaches[span])
    return reaches


def _ruled_reach(span: Span, line: Line, columns: list[Column], drawing: Drawing) -> Sequence[int]:
    """Return the columns between the heading's upright rules, or over a short rule below it."""
    left, right = columns[0][1], columns[-1][1]
    walls = [rule.at for rule in drawing.verticals if rule.start < span.middle < rule.end]
    if walls and span.left > left:
        start = max((x for x in walls if x < span.centre), default=left)
        end = min((x for x in walls if x > span.centre), default=right)
        if sum(start < other.centre < end for other in line.spans) == 1:
            return [c for c, column in enumerate(columns) if start < sum(column) / 2 < end]
    rules = drawing.across((left, span.middle, right, span.bottom + span.size))
    for rule in rules:
        over = [s for s in line.spans if rule.start < s.centre < rule.end]
        if span in over and rule.start > left - 1:
            # A lone heading may have a rule that is drawn in a piece for each column.
            own = [r for r in rules if r.at == rule.at] if len(line.spans) == 1 else [rule]
            centres = enumerate(sum(column) / 2 for column in columns)
            ruled = {c: x for c, x in centres if c and any(r.start < x < r.end for r in own)}
            if len(over) == 1 or len(ruled) >= 2 * len(over):
                return [
                    c
                    for c, x in ruled.items()
                    if min(over, key=lambda s: abs(s.centre - x)) is span
                ]
    return ()
