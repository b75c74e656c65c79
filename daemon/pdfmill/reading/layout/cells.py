"""Rows of phrases as the cells of one table: its columns, its header, and what wraps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfmill.model import Block, Box
from pdfmill.reading.facts import Rule
from pdfmill.reading.layout.spans import FIGURE, Row, Span, bounds, has_word, is_figure, placed
from pdfmill.reading.layout.wrapping import inline, unwrapped

_MATHS = re.compile(r"[=∈∀∃→⇒⇔↦∑∫∂∩∪⊂⊆⊗√{}₀-ₜ]")
_PAGE_NUMBER = re.compile(r"\d{1,4}|[ivxl]{1,6}")

Height = tuple[float, float]
"""A line's top and bottom."""


@dataclass(slots=True)
class _Line:
    """A row of the table in the making: the lines of text in each column."""

    cells: dict[int, list[Span]]
    top: float
    bottom: float
    figures: set[int]
    spanning: bool


def tabulate(rows: list[Row], rules: Sequence[Rule]) -> Span | None:
    """The rows as one table, unless they only look like one."""
    columns = _columns(rows)
    if len(columns) < 2 or not _in_step(rows, columns):
        return None
    box = bounds(s for row in rows for s in row)
    rules = [r for r in rules if box[1] < r.at < box[3] and r.start < box[2] and r.end > box[0]]
    head = _header_depth(rows, rules, box)
    lines = [_line(row, columns, rules, at < head) for at, row in enumerate(rows)]
    merged = _merged(lines, head, rules, rows[0][0].size)
    grid = [[line.cells.get(c, []) for c in range(len(columns))] for line in merged]
    texts = [[unwrapped(span.text for span in cell) for cell in row] for row in grid]
    return table_span(grid, box) if _is_table(texts, rows, bool(rules)) else None


def table_span(grid: list[list[list[Span]]], box: Box) -> Span:
    rows = tuple(tuple(map(inline, row)) for row in grid)
    return placed(Block("table", rows=rows, box=box), box)


def _columns(rows: list[Row]) -> list[list[float]]:
    """Each column's left and right. The fullest rows say where they are, the rest widen them."""
    columns: list[list[float]] = []
    for row in sorted(rows, key=lambda row: (-len(row), sum(s.width for s in row))):
        for span in row if len(row) > 1 else ():
            hit = _under(span, columns)
            if not hit:
                columns = sorted([*columns, [span.left, span.right]])
            elif len(hit) == 1:
                column = columns[hit[0]]
                column[:] = min(column[0], span.left), max(column[1], span.right)
    # A heading set left over figures set right makes two columns that never share a row.
    used = [{c for s in row for c in _under(s, columns)[:1]} for row in rows]
    # So do debits and credits, but those both hold figures.
    sums = {c for row in rows[1:] for s in row if is_figure(s) for c in _under(s, columns)[:1]}
    for c in range(len(columns) - 1, 0, -1):
        apart = columns[c][0] - columns[c - 1][1] > rows[0][0].size
        if not any({c - 1, c} <= row for row in used) and not (apart and {c - 1, c} <= sums):
            columns[c - 1][1] = columns.pop(c)[1]
            used = [{k - (k >= c) for k in row} for row in used]
    return columns


def _in_step(rows: list[Row], columns: list[list[float]]) -> bool:
    """Whether cells share their baselines and keep to their columns, as chart labels do not."""
    full = [row for row in rows if len(row) > 1]
    pairs = [pair for row in full for pair in pairwise(row)]
    even = sum(_abreast(a, b) for a, b in pairs)
    body = full[len(full) // 3 :]
    tidy = sum(len({tuple(_under(s, columns)) for s in row}) == len(row) for row in body)
    straddling = sum(len(_under(s, columns)) > 1 for row in body for s in row)
    allowed = max(0.4 * len(body), 0.1 * sum(map(len, body)))
    return even >= 0.7 * len(pairs) and tidy >= 0.7 * len(body) and straddling <= allowed


def _abreast(a: Span, b: Span) -> bool:
    """OCR takes a cell with a tall sign, such as $, for larger type about the same middle."""
    if 0.8 < a.size / b.size < 1.25:
        return abs(a.bottom - b.bottom) < 0.3 * a.size
    return 0.7 < a.size / b.size < 1.4 and abs(a.middle - b.middle) < 0.1 * a.size


def _under(span: Span, columns: list[list[float]]) -> list[int]:
    return [c for c, (left, right) in enumerate(columns) if span.left < right and left < span.right]


def _header_depth(rows: list[Row], rules: Sequence[Rule], box: Box) -> int:
    """How many lines the header has: those above the first full rule, or the first figures."""
    full = [r.at for r in rules if r.end - r.start > 0.9 * (box[2] - box[0])]
    ruled = sum(row[0].middle < min(full) for row in rows) if full else 0
    if 0 < ruled <= min(6, len(rows) / 2):
        return ruled
    for at, row in enumerate(rows[:7]):
        if at and (len(row) > 1 and any(map(is_figure, row[1:]))):
            early = at > 1 and _hangs_over(*(bounds(r)[1::2] for r in rows[at - 2 : at + 1]))
            return at - (early and len(rows[at - 1]) < len(rows[0]) / 2)
        if at and is_figure(row[0]) and is_figure(rows[0][0]):
            return at
        if at and len(row) == 1 and row[0].left < box[0] + row[0].size:
            return at
    return 1


def _hangs_over(above: Height, line: Height, below: Height) -> bool:
    """Whether a line is clearly nearer to the next than to the last, and so begins its row."""
    before, after, tall = line[0] - above[1], below[0] - line[1], line[1] - line[0]
    return before > 0.15 * tall > after and before - after > 0.3 * tall


def _line(row: Row, columns: list[list[float]], rules: Sequence[Rule], header: bool) -> _Line:
    _, top, _, bottom = bounds(row)
    line = _Line({}, top, bottom, set(), spanning=False)
    for span in row:
        nearest = min(range(len(columns)), key=lambda c: abs(sum(columns[c]) / 2 - span.centre))
        under = _under(span, columns) or [nearest]
        if header and under[0]:
            under = _underlined(span, row, columns, rules) or under
            line.spanning |= len(under) > 1
        else:
            under = under[:1]
        for c in under:
            line.cells.setdefault(c, []).append(span)
        if under[0] and is_figure(span):
            line.figures.add(under[0])
    return line


def _underlined(
    span: Span, row: Row, columns: list[list[float]], rules: Sequence[Rule]
) -> list[int]:
    """The columns that a heading spans, as told by the short rule below it."""
    for rule in rules:
        if span.middle < rule.at < span.bottom + span.size and rule.start > columns[0][1] - 1:
            over = [s for s in row if rule.start < s.centre < rule.end]
            if over == [span]:
                return [c for c, at in enumerate(columns) if rule.start < sum(at) / 2 < rule.end]
    return []


def _merged(lines: list[_Line], head: int, rules: Sequence[Rule], em: float) -> list[_Line]:
    """Lines as rows: the lines of a wrapped cell belong to one."""
    rows = [lines[0]]
    heights = [(line.top, line.bottom) for line in lines]
    early = False  # Whether the row has begun above its label, which is centred beside it.
    for at, (above, line) in enumerate(pairwise(lines), 1):
        row = rows[-1]
        ruled = any(above.top + above.bottom < 2 * r.at < line.top + line.bottom for r in rules)
        if at < head:
            joins = not above.spanning or (line.spanning and not ruled)
        elif early and not ruled and line.top - above.bottom < 0.3 * em:
            joins, early = True, not (0 in line.cells or line.figures)
        else:
            bare = not (0 in line.cells or line.figures) and at + 1 < len(lines)
            early = bare and _hangs_over(*heights[at - 1 : at + 2])
            gap = (line.top - above.bottom) / em
            joins = at > head and not (ruled or early) and _wraps(row, line, gap)
        if not joins:
            rows.append(line)
            continue
        for c, texts in line.cells.items():
            row.cells.setdefault(c, []).extend(texts)
        row.figures |= line.figures
    return rows


def _wraps(row: _Line, line: _Line, gap: float) -> bool:
    if row.figures & line.figures or gap > 0.7:
        return False
    if gap < -0.3:
        return True  # Cells that are centred beside a taller one.
    if 0 not in line.cells:
        return not line.figures or not row.figures
    label = line.cells[0][0].text.lstrip()
    carried_on = label[:1].islower() or (label[:1] == "(" and not line.figures)
    full_row = len(line.cells) >= len(row.cells) > 1 and any(
        s.text[:1].islower() for s in row.cells.get(0, [])[:1]
    )
    return carried_on and not full_row


def _is_table(grid: list[list[str]], rows: list[Row], ruled: bool) -> bool:
    width = len(grid[0])
    cells = [cell for row in grid for cell in row if cell]
    full = [row for row in grid if sum(map(bool, row)) > 1]
    figures = sum(bool(FIGURE.fullmatch(cell)) for cell in cells)
    if len(full) < (2 if width > 2 and (ruled or figures > 1) else 3):
        return False
    filled = sum(bool(cell) for row in full for cell in row) / (width * len(full))
    if filled < (0.55 if len(full) > 4 else 0.75):
        return False
    if sum(bool(_MATHS.search(cell)) for cell in cells) > (0.5 if ruled else 0.15) * len(cells):
        return False
    if figures < 0.3 * len(cells) and all(s.mono for row in rows for s in row):
        return False  # A listing, with its comments lined up.
    worded = sum(map(has_word, cells))
    return (worded > 1 or figures > max(11, 0.7 * len(cells))) and not _is_contents(full)


def _is_contents(grid: list[list[str]]) -> bool:
    ends = [row[-1] for row in grid if row[-1]]
    if len(grid[0]) > 3 or not all(map(_PAGE_NUMBER.fullmatch, ends)):
        return False
    if not any(has_word(cell) for row in grid[1:] for cell in row):
        return False
    pages = [int(end) for end in ends if end.isdecimal()]
    return pages == sorted(pages)
