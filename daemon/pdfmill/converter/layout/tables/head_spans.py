"""Which columns each heading of a table stands over."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from pdfmill.converter.layout.alignment import FLUSH
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, column_of, under
from pdfmill.converter.layout.tables.lines import Cells, TableLine, lines_of
from pdfmill.converter.layout.tables.table import Grid
from pdfmill.converter.page.spans import Row, Span, joined


def head_grid(head: list[Row], columns: list[Column], drawing: Drawing) -> Grid:
    """A heading over several columns is repeated in each, and has a row of its own."""
    rows: list[Cells] = []
    spanned = False
    lines = lines_of(_fitted(head, columns), columns, drawing)
    for at, line in enumerate(lines, 1):
        cells: Cells = {}
        spans = False
        for span, reach in (_reaches(line, columns, drawing) | _groups(line, lines[at:])).items():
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
    slack = span.size * (FLUSH if len(words) > len(hit) else 0.75)
    is_flush = all(_offset(part, columns[c]) < slack for part, c in zip(parts, hit, strict=False))
    is_wide = all(b.left - a.right > 0.45 * a.size for a, b in pairwise(parts))
    is_each = (is_apart or is_flush) and not headed >= set(hit)
    return parts if is_wide or is_each else [span]


def _offset(span: Span, column: Column) -> float:
    """Return how far it is from being set left, right or in the centre of the column."""
    left, right = span.left - column[0], span.right - column[1]
    return min(abs(left), abs(right), abs(left + right) / 2)


def _nearest(word: Span, columns: list[Column], among: range) -> int:
    return min(among, key=lambda c: max(columns[c][0] - word.centre, word.centre - columns[c][1]))


def _reaches(line: TableLine, columns: list[Column], drawing: Drawing) -> dict[Span, Sequence[int]]:
    """Return the columns of each heading. None spans a column that has a heading of its own."""
    reaches = {span: _ruled_reach(span, line, columns, drawing) for span in line.spans}
    reaches = {span: own or _covered(span, columns) for span, own in reaches.items()}
    taken = {own[0] for own in reaches.values() if len(own) == 1}
    for span, own in reaches.items():
        if len(own) != 1:
            free = [c for c in own if c not in taken]
            reaches[span] = free[:1] if free[:1] == [0] else free or [column_of(span, columns)]
            taken.update(reaches[span])
    return reaches


def _covered(span: Span, columns: list[Column]) -> Sequence[int]:
    """A heading that is in line with one column may jut a little into the next."""
    hit = under(span, columns)
    if len(hit) == 2:
        for own, jut in (
            (hit[0], span.right - columns[hit[1]][0]),
            (hit[1], columns[hit[0]][1] - span.left),
        ):
            if jut < span.size and _offset(span, columns[own]) < FLUSH * span.size:
                return [own]
    return hit


def _ruled_reach(
    span: Span, line: TableLine, columns: list[Column], drawing: Drawing
) -> Sequence[int]:
    """Return the columns between the heading's upright rules, or over a short rule below it."""
    left, right = columns[0][1], columns[-1][1]
    walls = [x for x, top, end in drawing.verticals if top < span.middle < end and left < x < right]
    if walls and span.left > left:
        start = max((x for x in walls if x < span.centre), default=left)
        end = min((x for x in walls if x > span.centre), default=right)
        is_aside = span.left - start > 3 * max(end - span.right, span.size)
        if sum(start < other.centre < end for other in line.spans) == 1 and not is_aside:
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
                return [c for c in ruled if _owner(columns[c], over, columns) is span]
    return ()


def _owner(column: Column, headings: Row, columns: list[Column]) -> Span:
    """Return the nearest heading. Those that are set left hold until the next one begins."""
    x = sum(column) / 2
    if all(any(abs(s.left - left) < FLUSH * s.size for left, _ in columns) for s in headings):
        return max(headings, key=lambda s: s.left if s.left < x else -s.left)
    return min(headings, key=lambda s: abs(s.centre - x))


def _groups(line: TableLine, below: list[TableLine]) -> dict[Span, Sequence[int]]:
    """Return the columns of each heading, if the same lower heads recur under every one."""
    lower = sorted({c for each in below for c in each.cells if c})
    texts = [[s.text.strip() for each in below for s in each.cells.get(c, [])] for c in lower]
    upper = [span for c, own in line.cells.items() if c for span in own]
    for size in range(2, len(lower) // len(upper) + 1) if len(upper) > 1 else ():
        for start in range(len(lower) - size * len(upper) + 1):
            end = start + size * len(upper)
            runs = [lower[at : at + size] for at in range(start, end, size)]
            places = [c for c, own in line.cells.items() if c for _ in own]
            is_over = all(c in run for c, run in zip(places, runs, strict=True))
            if is_over and texts[start:end] == texts[start : start + size] * len(upper):
                return dict(zip(upper, runs, strict=True))
    return {}
