"""Which of a table's printed lines begin a row, and which carry on a wrapped cell."""

from dataclasses import dataclass
from itertools import pairwise

from pdfmill.converter.layout.alignment import BLANK_LINE, FLUSH, WRAP_GAP, ends_in_colon, in_line
from pdfmill.converter.layout.tables.lines import Cells, TableLine
from pdfmill.converter.page.spans import Span, is_numeric

_WIDER = 0.15
"""Ems by which one gap must pass another to be meant as wider."""


@dataclass(slots=True)
class _Row:
    cells: Cells
    numbers: set[int]


@dataclass(frozen=True, slots=True)
class _Habits:
    """How this table is set, as learnt from the places that leave no doubt."""

    ruled: bool
    """Whether a rule or a change of shade parts every row from the next."""
    row_gap: float | None
    amount_gap: float
    """The least white space between two lines that both have amounts."""
    wrap_gap: float
    worded: set[int]
    """The columns that have a cell of several words, and so may wrap."""


def rows_in(lines: list[TableLine]) -> list[Cells]:
    """The lines are those below the header."""
    if not lines:
        return []
    habits = _habits(lines)
    rows = [_Row({c: [*spans] for c, spans in lines[0].cells.items()}, set(lines[0].numbers))]
    sums_last = False  # Whether a row's numbers stand on its last line, as on a bank statement.
    for above, line, below in zip(lines, lines[1:], [*lines[2:], None], strict=False):
        row = rows[-1]
        is_closed = sums_last and above.numbers and not line.tied
        if is_closed or not _carries_on(row, above, line, below, habits):
            rows.append(row := _Row({}, set()))
        elif line.numbers and not row.numbers and 0 not in line.cells and not line.tied:
            sums_last = line.gap > -_WIDER
        for c, spans in line.cells.items():
            row.cells.setdefault(c, []).extend(spans)
        row.numbers |= line.numbers
    return [row.cells for row in rows]


def _habits(lines: list[TableLine]) -> _Habits:
    pairs = list(pairwise(lines))
    numbers: set[int] = set()
    drawn, undrawn, sure = 0, 0, []
    for above, line in pairs:
        numbers |= above.numbers
        is_drawn = _is_parted(above, line)
        if is_drawn or line.returns or numbers & line.numbers:
            drawn, undrawn = drawn + is_drawn, undrawn + (not is_drawn)
            sure.append(line.gap)
            numbers = set()
    direct = [line.gap for above, line in pairs if above.numbers & line.numbers]
    wraps = [line.gap for line in lines if line.tied and line.gap > -_WIDER]
    worded = {c for line in lines for c, own in line.cells.items() if " " in own[0].text.strip()}
    return _Habits(
        ruled=drawn > 1 and not undrawn,
        row_gap=min(sure) if len(sure) > 1 else None,
        amount_gap=min(direct, default=0),
        wrap_gap=max(wraps) + _WIDER if wraps else WRAP_GAP,
        worded=worded,
    )


def _is_parted(above: TableLine, line: TableLine) -> bool:
    return bool(line.rules) or line.shade != above.shade


def _carries_on(
    row: _Row, above: TableLine, line: TableLine, below: TableLine | None, habits: _Habits
) -> bool:
    if _is_rest_of_number(above, line):
        return True
    if _is_parted(above, line) or row.numbers & line.numbers or line.returns:
        return False
    if all(0 in cells and ends_in_colon(cells[0][-1]) for cells in (row.cells, line.cells)):
        return False
    if line.tied or line.gap < -2 * _WIDER:
        return True
    if 0 not in line.cells:
        return _carries_on_cells(row, above, line, below, habits)
    if line.gap > habits.wrap_gap:
        is_begun = list(row.cells) == [0] and bool(line.numbers) and line.gap < BLANK_LINE + _WIDER
        return is_begun and _label_wraps(row, line)
    is_tight = habits.row_gap is not None and line.gap < habits.row_gap - _WIDER
    if 0 not in row.cells:
        return (is_tight or line.gap < _WIDER < above.gap) and not row.numbers
    is_label = list(row.cells) == [0] and not _is_title(row, line)
    if is_label and line.numbers and line.gap < habits.amount_gap - _WIDER:
        return True
    return _label_wraps(row, line) or (
        is_tight
        and not line.numbers
        and (len(line.cells) == 1 or any(map(_is_lower, line.spans)))
        and all(_may_wrap(c, above, line, habits) for c in line.cells if c in row.cells)
        and line.spans[0].left <= row.cells[0][0].left + line.spans[0].size
    )


def _carries_on_cells(
    row: _Row, above: TableLine, line: TableLine, below: TableLine | None, habits: _Habits
) -> bool:
    """Judge a line that has nothing in the first column."""
    shared = [c for c in line.cells if c in row.cells]
    if (habits.ruled and len(shared) < 2) or _is_second_line(above, line, habits):
        return True
    if line.gap > habits.wrap_gap or (line.numbers and row.numbers):
        return False
    if below and not line.numbers and below.gap < _WIDER < line.gap - below.gap - _WIDER:
        return False  # It begins a cell that is taller than the label centred beside it.
    return len(shared) < 2 or all(
        _may_wrap(c, above, line, habits) and not _had_room(c, above, line) for c in shared
    )


def _is_rest_of_number(above: TableLine, line: TableLine) -> bool:
    """Tell whether a narrow cell has wrapped between a minus and its digits."""
    if len(line.spans) > 1 or line.gap > WRAP_GAP or not is_numeric(line.spans[0]):
        return False
    [column] = line.cells
    return [span.text.strip() for span in above.cells.get(column, [])] in (["-"], ["−"])


def _is_title(row: _Row, line: TableLine) -> bool:
    """Tell whether a lone label heads the rows below, rather than begins the label of the next."""
    title, label = row.cells[0][-1], line.cells[0][0]
    is_in_line = in_line(title, label) or abs(title.right - label.right) < label.size / 3
    return ends_in_colon(title) or title.bold != label.bold or not is_in_line


def _is_second_line(above: TableLine, line: TableLine, habits: _Habits) -> bool:
    """Whether text stands alone under an entry's own, in a table whose lines are evenly spaced."""
    (column, (span, *_)), *others = line.cells.items()
    if others or line.numbers or not above.numbers or column not in above.cells:
        return False
    is_even = habits.row_gap is not None and abs(line.gap - habits.row_gap) < _WIDER
    return (
        is_even
        and not span.bold
        and abs(span.left - above.cells[column][0].left) < FLUSH * span.size
    )


def _may_wrap(column: int, above: TableLine, line: TableLine, habits: _Habits) -> bool:
    return column in above.cells and (column in habits.worded or _is_lower(line.cells[column][0]))


def _had_room(column: int, above: TableLine, line: TableLine) -> bool:
    """Tell whether all of this line would have fitted after the one above, before the next cell."""
    last, span = above.cells[column][-1], line.cells[column][0]
    after = [other.left for other in above.spans if other.left > last.right]
    return bool(after) and not _is_lower(span) and after[0] - last.right > span.width + span.size


def _label_wraps(row: _Row, line: TableLine) -> bool:
    label = line.cells[0][0]
    is_aside = label.text.lstrip().startswith("(") and not line.numbers
    begun = row.cells[0][0]
    is_whole = len(row.cells) > 1 or " " not in begun.text.strip()
    is_own_row = is_whole and len(line.cells) >= len(row.cells) and _is_lower(begun)
    return (_is_lower(label) or is_aside) and not is_own_row


def _is_lower(span: Span) -> bool:
    """A name such as `eBook` carries on no sentence."""
    text = span.text.lstrip()
    return text[:1].islower() and not text[1:2].isupper()
