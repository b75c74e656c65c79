"""The lines of a table's head as rows of its grid, with each heading in all its columns."""

from itertools import groupby, pairwise, product

from pdfmill.converter.layout.alignment import FLUSH, WRAP_GAP
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, offset, under
from pdfmill.converter.layout.tables.head_reach import Reaches, reaches_of
from pdfmill.converter.layout.tables.header import is_unit_note
from pdfmill.converter.layout.tables.lines import Cells, TableLine, lines_of
from pdfmill.converter.layout.tables.table import Grid
from pdfmill.converter.page.spans import Row, Span, bounds, joined

_STACKED = 0.4
"""Ems by which the centres of one heading's lines may differ."""
_NOTE_OFF_CENTRE = 2.0
"""Ems."""


def head_grid(head: list[Row], columns: list[Column], drawing: Drawing) -> Grid:
    """A heading over several columns is repeated in each, and has a row of its own."""
    rows: list[Cells] = []
    spanned = False
    head = _fitted(head, columns)
    columns = _widened(columns, head, drawing)
    lines = lines_of(head, columns, drawing)
    for line, reaches in zip(lines, _reaches(lines, columns, drawing), strict=True):
        cells: Cells = {}
        for span, reach in reaches.items():
            for c in reach:
                cells.setdefault(c, []).append(span)
        spans = any(len(reach) > 1 for reach in reaches.values())
        is_note = (spans or line.rules) and is_unit_note(_headings_of(line))
        is_apart = is_note or (line.rules and len(line.spans) == 1)
        if (
            not rows
            or is_apart
            or (spanned and (not spans or _is_new_level(line, cells, rows[-1])))
        ):
            rows.append({})
        for c, own in cells.items():
            rows[-1].setdefault(c, []).extend(own)
        spanned = spans
    return [[row.get(c, []) for c in range(len(columns))] for row in rows]


def _headings_of(line: TableLine) -> Row:
    """Return its phrases, but for that over the rows' labels."""
    return [span for c, own in line.cells.items() if c for span in own]


def _is_new_level(line: TableLine, cells: Cells, above: Cells) -> bool:
    """Tell whether a rule parts it from the headings above, or it has other columns than they."""
    is_lone = len(line.spans) == 1 and len({own[-1] for own in above.values()}) == 1
    if line.rules or (is_lone and cells.keys() - above.keys()):
        return True
    shared = [c for c in cells if c in above]
    return any(above[a][-1] is above[b][-1] and cells[a] != cells[b] for a, b in pairwise(shared))


def _widened(columns: list[Column], head: list[Row], drawing: Drawing) -> list[Column]:
    """Widen each column to its own rule and heading, since amounts fill only the right of it."""
    _, top, _, bottom = bounds(span for row in head for span in row)
    rules = drawing.across((columns[0][1], top, columns[-1][1], bottom + head[-1][0].size))
    wide = [list(column) for column in columns]
    for start, end in [(r.start, r.end) for r in rules] + [(s.left, s.right) for s in head[-1]]:
        met = [own for own in wide if own[0] < end and start < own[1]]
        if len(met) == 1 and met[0] is not wide[0]:
            met[0][:] = min(met[0][0], start), max(met[0][1], end)
    return wide


def _reaches(lines: list[TableLine], columns: list[Column], drawing: Drawing) -> list[Reaches]:
    """Work from the bottom up, as a heading of several lines has its rule under the last."""
    found: list[Reaches] = []
    below: Row = []
    for at, line in reversed(list(enumerate(lines))):
        reaches = reaches_of(line.spans, below, columns, drawing)
        if below and not lines[at + 1].rules and lines[at + 1].gap < WRAP_GAP:
            for span, lower in product(line.spans, below):
                is_stacked = abs(span.centre - lower.centre) < _STACKED * span.size
                if is_stacked and len(found[0][lower]) > 1:
                    reaches[span] = found[0][lower]
        reaches |= _groups(line, lines[at + 1 :])
        if at and not below and _is_note_for_all(_headings_of(line), columns):
            reaches[line.spans[-1]] = range(1, len(columns))
        else:
            below = line.spans
        found.insert(0, reaches)
    return found


def _is_note_for_all(row: Row, columns: list[Column]) -> bool:
    """Tell whether it gives the unit of all the amounts, by standing in the middle of them."""
    middle = (columns[1][0] + columns[-1][1]) / 2
    return is_unit_note(row) and abs(row[0].centre - middle) < _NOTE_OFF_CENTRE * row[0].size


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
    is_flush = all(offset(part, columns[c]) < slack for part, c in zip(parts, hit, strict=False))
    is_wide = all(b.left - a.right > 0.45 * a.size for a, b in pairwise(parts))
    is_each = (is_apart or is_flush) and not headed >= set(hit)
    return parts if is_wide or is_each else [span]


def _nearest(word: Span, columns: list[Column], among: range) -> int:
    return min(among, key=lambda c: max(columns[c][0] - word.centre, word.centre - columns[c][1]))


def _groups(line: TableLine, below: list[TableLine]) -> Reaches:
    """Return the columns of each heading, if the same lower heads recur under every one."""
    lower = sorted({c for each in below for c in each.cells if c})
    texts = [[s.text.strip() for each in below for s in each.cells.get(c, [])] for c in lower]
    upper = _headings_of(line)
    if len({span.text.strip() for span in upper}) == 1 and below and not below[0].rules:
        return {}  # They are the first lines of lower heads that recur.
    for size in range(2, len(lower) // len(upper) + 1) if len(upper) > 1 else ():
        for start in range(len(lower) - size * len(upper) + 1):
            end = start + size * len(upper)
            runs = [lower[at : at + size] for at in range(start, end, size)]
            places = [c for c, own in line.cells.items() if c for _ in own]
            is_over = all(c in run for c, run in zip(places, runs, strict=True))
            if is_over and texts[start:end] == texts[start : start + size] * len(upper):
                return dict(zip(upper, runs, strict=True))
    return {}
