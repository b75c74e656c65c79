"""Parting cells that stand no further apart than words do, as a printed spreadsheet's may.

Between two words a space was typed, and between two cells none was. That alone is too little, as
some producers type no spaces, so other rows must have an edge at the same place.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from pdfmill.converter.layout.alignment import MOST, NEW_GAP, ROW_GAP, gap_between
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.tables.columns import MATHS, under
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.text.numerals import CURRENCIES, THOUSANDS
from pdfmill.converter.text.scripts import has_word

_SPACE = 0.65
"""Ems. No font's space is wider."""
_EXACT = 0.25
"""Points by which the edges of cells that were set in one column may differ."""
_SHORT = 45
"""Characters in a line whose cells all touch, at most."""

_BESIDE_NUMBER = re.compile(r"\d\S? \S|\S \S?\d")
_NUMBERS_AT_END = re.compile(r"\d\)?%? +\S?\d[\d.,]*\)?%? *$")
_NUMBER_FIRST = re.compile(r"\S?\d[\d.,/:%-]* ")


def with_cells_parted(rows: list[Row]) -> list[Row]:
    """Of a whole column of the page, so words are fetched only where a table shows."""
    rows = list(rows)
    marked = [at for at, row in enumerate(rows) if len(row) == 1 and _has_numbers(row[0])]
    if len(marked) > 1:
        breaks = [at for at, pair in enumerate(pairwise(rows), 1) if gap_between(*pair) > NEW_GAP]
        for first, last in pairwise([0, *breaks, len(rows)]):
            if sum(first <= at < last for at in marked) > 1:
                rows[first:last] = parted_by_numbers(rows[first:last])
    if max(map(len, rows), default=1) == 1:
        return rows
    rows = [_parted_off_grid(row) if len(row) > 1 else row for row in rows]
    for order in (range(len(rows)), range(len(rows))[::-1]):
        cells: Row = []
        for last, at in pairwise(order):
            if not cells and len(rows[last]) == 1:
                continue
            cells = _with_cells_of(rows[last], cells)
            above, below = (rows[last], rows[at]) if last < at else (rows[at], rows[last])
            if gap_between(above, below) < ROW_GAP:
                rows[at] = _parted_row(rows[at], cells)
                if len(rows[at]) > 1 or not _crosses(rows[at][0], cells[1]):
                    continue
            cells = []
    return rows


def _parted_off_grid(row: Row) -> Row:
    """In typewriter type a space is as wide as a letter, so any other gap lies between cells."""
    if not all(span.mono for span in row) or not (row[0].bold or is_numeric(row[-1])):
        return row

    def is_edge(before: Span, word: Span) -> bool:
        pitch = word.width / len(word.text.strip())
        is_off = abs(word.left - before.right - pitch) > _EXACT
        return is_off and _is_alike(before, word) and not before.text.endswith(" ")

    return [part for span in row for part in _cut(span, _words(span, row), is_edge)]


def _with_cells_of(row: Row, cells: Row) -> Row:
    """The row's cells, and those known from further off where it has none."""
    if len(row) == 1:
        return cells
    if len(row) >= len(cells):
        return row
    columns = [[span.left, span.right] for span in row]
    apart = [cell for cell in cells if not under(cell, columns)]
    return sorted(row + apart, key=lambda span: span.left)


def _has_numbers(line: Span) -> bool:
    """A listing keeps its own alignment, and is left alone."""
    text = "" if line.mono else line.text
    is_brief = len(text) < _SHORT and _NUMBER_FIRST.match(text)
    return bool(is_brief or (text.rstrip(" )%")[-1:].isdigit() and _NUMBERS_AT_END.search(text)))


def _crosses(span: Span, cell: Span) -> bool:
    return span.left + span.size / 2 < cell.left < span.right


def _parted_row(row: Row, cells: Row) -> Row:
    edges = [cell.left for cell in cells[1:]]
    for span in row:
        if bisect(edges, span.left + span.size / 2) != bisect(edges, span.right):
            return [part for each in row for part in _parted_like(each, row, cells)]
    return row


def _parted_like(span: Span, row: Row, cells: Row) -> Row:
    """Cut where a neighbouring row's cells begin or end."""
    if " " not in span.text.strip():
        return [span]
    near = [cell for cell in cells if span.left < cell.right and cell.left < span.right]
    crossed = [cell for cell in near[len(near) > 1 :] if _crosses(span, cell)]
    if not any(map(_is_cell, crossed)):
        return [span]
    if len(row) == 1 and span.left < cells[0].left - span.size and not cells[0].bold:
        return [span]  # Prose around a formula or a picture that is set in.
    if len(words := _words(span, row)) == 1:
        return [span]
    space = min([b.left - a.right for a, b in pairwise(words)])
    lefts, rights = [cell.left for cell in near], [cell.right for cell in near]
    centres = [cell.centre for cell in near if cell.bold]

    def is_edge(before: Span, word: Span) -> bool:
        if before.text.strip() in CURRENCIES:
            return False
        if not _is_untyped(before, word):
            # A wrapped line keeps the space that it was broken at.
            is_painted_apart = words[0].order == before.order != word.order
            is_apart = is_painted_apart or word.left - before.right > 2 * space
            return is_apart and _is_among(word.left, lefts)
        is_level = (
            _is_among(word.left, lefts)
            or _is_among(before.right, rights)
            or (_is_among(word.right, rights) and is_numeric(word))
            or (word is words[-1] and _is_among(word.centre, centres))
        )
        return is_level and _may_part(before, word)

    return _cut(span, words, is_edge)


def _is_among(x: float, edges: list[float]) -> bool:
    return any(abs(x - edge) < _EXACT for edge in edges)


def _is_cell(span: Span) -> bool:
    """The scraps of a formula or a diagram are not worth asking the words of a line for."""
    return (has_word(span.text) or is_numeric(span)) and not MATHS.search(span.text)


def parted_by_numbers(rows: list[Row]) -> list[Row]:
    """Cut beside the numbers that stand in line, as those set right touch the text set left."""
    words = {
        span: _words(span, row)
        for row in rows
        for span in row
        if " " in span.text and _BESIDE_NUMBER.search(span.text)
    }
    gaps = [pair for own in words.values() for pair in pairwise(own)]
    loose = [pair for pair in gaps if _may_part(*pair) and _is_alike(*pair)]
    if not loose:
        return rows
    starts = Counter(round(s.left) for row in rows for s in row[1:])
    starts.update(round(b.left) for _, b in loose)
    numbers = {s for each in (*rows, *loose) for s in each if is_numeric(s)}
    ends = Counter(round(s.right) for s in numbers)
    spans = [span for row in rows for span in row]
    lefts, rights = sorted(s.left for s in spans), sorted(s.right for s in spans)

    def is_edge(before: Span, word: Span) -> bool:
        if not _may_part(before, word):
            return False
        count = _around(starts, word.left)
        if _is_untyped(before, word):
            count = max(count, _around(ends, before.right))
        if word in numbers:
            count = max(count, _around(ends, word.right))
        x = (before.right + word.left) / 2
        across = bisect(lefts, x) - bisect(rights, x)
        return count > 2 and count >= MOST * across

    if not any(is_edge(*pair) for pair in loose):
        return rows
    return [
        [p for s in row for p in _cut(s, words.get(s) or _words(s, row), is_edge)] for row in rows
    ]


def _around(counts: Counter[int], x: float) -> int:
    return counts[int(x)] + counts[int(x) + 1]


def _words(span: Span, row: Row) -> Row:
    """OCR, and the layer that it leaves on a scan, do not know what was typed."""
    if not (span.words and span.look and span.look.painted) or MATHS.search(span.text):
        return [span]
    is_item = span is row[0] and marker_of(span.text) and not _NUMBERS_AT_END.search(span.text)
    return [span] if is_item else span.words()


def _cut(span: Span, words: Row, is_edge: Callable[[Span, Span], bool]) -> Row:
    cuts = [at for at, pair in enumerate(pairwise(words), 1) if is_edge(*pair)]
    parts = pairwise([0, *cuts, len(words)])
    return [joined(words[first:last]) for first, last in parts] if cuts else [span]


def _may_part(before: Span, word: Span) -> bool:
    if not any(map(str.isalnum, before.text)) or not any(map(str.isalnum, word.text)):
        return False  # A bullet, or the sign of a currency.
    if _is_untyped(before, word):
        return not (_is_aside(before, word) and word.left - before.right < _SPACE * word.size)
    if _is_aside(before, word):
        return False
    numbers = is_numeric(before) and is_numeric(word)
    return numbers and not THOUSANDS.fullmatch(before.text + word.text.strip())


def _is_untyped(before: Span, word: Span) -> bool:
    return not before.text.endswith(" ") or word.left - before.right > _SPACE * word.size


def _is_alike(a: Span, b: Span) -> bool:
    """TeX leaves no trace of a space where the font changes."""
    return (a.bold, a.mono, a.size) == (b.bold, b.mono, b.size)


def _is_aside(before: Span, word: Span) -> bool:
    """Tell whether a number has its share after it in brackets, as in `80 (40)`."""
    return word.text.startswith("(") and before.text.rstrip()[-1:].isdigit()
