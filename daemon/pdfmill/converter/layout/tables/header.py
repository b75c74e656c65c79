"""A table's header: how deep it is, and whether there is one at all."""

import re
from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    NEW_GAP,
    ends_in_colon,
    is_amount,
    mostly,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import YEAR, Column
from pdfmill.converter.layout.tables.lines import TableLine
from pdfmill.converter.layout.tables.table import Grid
from pdfmill.converter.page.spans import Row, Span
from pdfmill.converter.text.numerals import NUMBER, NUMERIC
from pdfmill.converter.text.scripts import has_word

DEEPEST = 6
"""Lines."""
_LONGEST_LABEL = 40
"""Characters."""
_SUM = re.compile(r"\W{0,2}\d+(?:[.,]\d{3})*[.,]\d\d\d?\W{0,2}")
_ORDINAL = re.compile(r"\(\d\d?\) ?|\d\d?(?:st|nd|rd|th) ?")
_PERIOD = re.compile(r"(?:[A-Z]{2,3} ?|\d\d?, |(?:19|20)\d\d ?[-–] ?)?(?:19|20)\d\d(?: ?\(\w\))? ?")
_UNIT_NOTE = re.compile(r"\([^()]*[^\W\d]{4}[^()]*\) ?")
_NIL = re.compile(r"[$€£]? ?[-–—]+ ?%? ?")
_DIGITS = re.compile(NUMBER)
_SERIAL = re.compile(r"\d{3}")
_LETTERS = re.compile(r"[^\W\d]+")


def depth(lines: list[TableLine], columns: list[Column]) -> int:
    """Count the lines of the head, with any lower level or note of units under its first."""
    count = _first_level(lines, columns)
    while 0 < count < min(DEEPEST, len(lines) - 1) and _is_lower_level(lines, count):
        count += 1
    return count


def _is_lower_level(lines: list[TableLine], at: int) -> bool:
    """Tell whether a line has words or years over columns that hold amounts further down."""
    line = lines[at]
    amounts = {c for below in lines[at + 1 :] for c in below.numbers}
    headings = [span for c, own in line.cells.items() if c for span in own]
    if not headings or not line.cells.keys() - {0} <= amounts or not is_head(line.spans):
        return False
    if 0 in line.cells:
        is_underlined = lines[at + 1].rules and not line.rules
        if not (is_underlined or (len(headings) > 1 and all(map(is_period, headings)))):
            return False
    is_worded = all(has_word(span.text) or is_period(span) for span in headings)
    is_finer = len(headings) >= max(2, len(lines[at - 1].cells.keys() - {0}))
    return is_unit_note(line.spans) or (is_worded and is_finer)


def is_unit_note(row: Row) -> bool:
    """Tell whether it is one phrase in brackets, such as `(in millions)`."""
    return len(row) == 1 and bool(_UNIT_NOTE.fullmatch(row[0].text))


def past_notes(rows: list[Row], start: int, end: int) -> int:
    """Return where a head begins. A note of units on top of it belongs with the table's title."""
    return next((at for at in range(start, end) if not is_unit_note(rows[at])), end)


def _first_level(lines: list[TableLine], columns: list[Column]) -> int:
    """How many lines lie above the first full rule, the first data, or the end of its type."""
    left, right = sum(columns[0]) / 2, sum(columns[-1]) / 2
    if is_rest_of_row(lines[0].spans):
        return 0
    if sum(ends_in_colon(span) for line in lines[:2] for span in line.spans[:-1]) > 2:
        return 0  # Labels, each with its value beside it.
    guess = None
    for at, line in enumerate(lines[1 : DEEPEST + 1], 1):
        is_ruled = any(rule.start < left and rule.end > right for rule in line.rules)
        if is_ruled or _ends_type(lines[0], line):
            is_short = (at <= len(lines) / 2 and len(columns) > 2) or lines[at - 1].bold
            is_section = at > 1 and not is_ruled and _is_section(lines[at - 1])
            return guess if guess and not is_short else at - is_section
        if guess is None and line.gap > NEW_GAP and _heads_all(lines[:at], len(columns)):
            return at
        if guess is None and _begins_body(lines[:at], line):
            guess = at
            while guess > 1 and lines[guess].tied:
                guess -= 1
        if 0 in line.cells and any(not _is_year(line.cells[c][0]) for c in line.numbers):
            break
    if guess == 2 and _is_corner_empty(lines, len(columns)):
        return 1
    guess = guess or 1
    while guess < len(lines) - 1 and lines[guess].tied:
        guess += 1
    return guess


def is_rest_of_row(row: Row) -> bool:
    """Tell whether its cells carry on sentences, as those of a row begun on the page before do."""
    is_worded = len(row) == 1 or all(span.text.strip().count(" ") > 1 for span in row)
    return is_worded and all(span.text[:1].islower() and not span.bold for span in row)


def _is_corner_empty(lines: list[TableLine], width: int) -> bool:
    """Whether one line heads all but the labels, and the next is a row like the one after it."""
    head, first, second = lines[:3]
    is_alike = first.cells.keys() == second.cells.keys() and first.numbers == second.numbers
    return is_alike and 0 not in head.cells and len(head.cells) == width - 1


def _heads_all(lines: list[TableLine], width: int) -> bool:
    return len({c for line in lines for c in line.cells}) == width


def _is_section(line: TableLine) -> bool:
    return list(line.cells) == [0] and not line.tied and line.gap > 0


def _is_year(span: Span) -> bool:
    return bool(YEAR.fullmatch(span.text))


def is_period(span: Span) -> bool:
    """Tell whether it is a year, or a name for one such as `FY 2020`, or the end of a date."""
    return _is_year(span) or bool(_PERIOD.fullmatch(span.text))


def _ends_type(first: TableLine, line: TableLine) -> bool:
    """Whether the header's bold type or shading stops here. Its units may be in plain type."""
    is_unit = 0 not in line.cells and all(
        s.text[0] in "([" or not s.text[0].isalnum() for s in line.spans
    )
    is_plain = first.bold and not all(s.bold for s in line.spans[-2:])
    return (is_plain and not line.tied and not is_unit) or (
        first.shade is not None and line.shade != first.shade
    )


def _begins_body(above: list[TableLine], line: TableLine) -> bool:
    if line.numbers and len(line.spans) > 1:
        return True
    if line.tied or 0 not in line.cells:
        return line.returns and len(above[0].cells) > 1 and 0 in above[0].cells
    is_labelled = any(0 in each.cells for each in above)
    return len(line.spans) == 1 or (is_labelled and not line.spans[0].text[:1].islower())


def is_head(row: Row) -> bool:
    """Tell whether the row could head columns: it has no amounts, but for years and ordinals."""
    amounts = [s.text for s in row if is_amount(s) and not is_period(s)]
    has_nil = any(map(is_nil, row[1:])) and all(is_nil(s) or is_amount(s) for s in row[1:])
    return _are_ordinals(amounts) and not has_nil and not any(span.block for span in row)


def _are_ordinals(texts: list[str]) -> bool:
    """Numbers in brackets that do not count upwards are losses."""
    if not all(map(_ORDINAL.fullmatch, texts)):
        return False
    numbers = [int(text.strip("() ")) for text in texts if text.startswith("(")]
    return all(b == a + 1 for a, b in pairwise(numbers))


def is_nil(span: Span) -> bool:
    """Tell whether it is the dash that stands for no amount."""
    return bool(_NIL.fullmatch(span.text))


def stands_out(grid: Grid, drawing: Drawing) -> bool:
    """Whether the first row is set unlike the next: in its type, its shade or the rule below it."""
    rows = [[cell[-1] for cell in row if cell] for row in grid[:4] if any(row)]
    if len(rows) < 2:
        return all(span.bold for row in rows for span in row)
    first, second, *rest = rows
    if all(s.bold for s in first) and not all(s.bold for row in rows[1:] for s in row):
        return True
    if {_ink(span) for span in first}.isdisjoint(map(_ink, second)):
        return True
    shades = [drawing.shade(row[-1]) for row in rows]
    if shades[0] and shades[0] not in shades[1:]:
        return True
    return bool(drawing.between(first, second)) and not (rest and drawing.between(second, rest[0]))


def _ink(span: Span) -> object:
    return span.look and (span.look.colour, span.look.italic, round(span.size))


def has_header(grid: Grid, drawing: Drawing) -> bool:
    """A first row that is set like the rest is a header unless it reads like the rest."""
    texts = [[" ".join(span.text.strip() for span in cell) for cell in row] for row in grid]
    if _is_data(grid):
        return False
    if stands_out(grid, drawing) and not (len(grid[0]) == 2 and _is_value(texts[0][1])):
        return True
    if (len(grid[0]) == 2 and are_pairs(grid)) or max(map(len, texts[0])) > 2 * _LONGEST_LABEL:
        return False
    if are_labelled(grid) or _opens_with_values(texts):
        return False
    body = [[text for text in column[1:] if text] for column in zip(*texts, strict=True)]
    sums = [
        text
        for text, own in zip(texts[0], body, strict=True)
        if text and mostly(map(_is_value, own))
    ]
    return not sums or not all(map(_is_value, sums)) or not texts[0][0]


def _is_data(grid: Grid) -> bool:
    """Tell whether the first row has sums, or a label and its value, however it may be set."""
    first = [cell for cell in grid[0] if cell]
    sums = sum(len(cell) == 1 and bool(_SUM.fullmatch(cell[0].text)) for cell in first)
    if sums and grid[0][0]:
        return len(first) == 2 or (sums > 1 and not all(cell[0].bold for cell in first))
    labels = [row[0] for row in grid[:2]]
    is_labelled = all(label and ends_in_colon(label[-1]) for label in labels)
    return is_labelled and len(first) == 2 and not ends_in_colon(first[1][-1])


def _opens_with_values(texts: list[list[str]]) -> bool:
    """Whether labels alternate with values, and the first row's read like those below them."""
    labels = [text for row in texts for text in row[::2]]
    if len(texts[0]) % 2 or not all(texts[0]) or any(map(_DIGITS.search, labels)):
        return False
    if len(texts[0]) > 2:
        return any(_SERIAL.search(text) and not YEAR.fullmatch(text) for text in texts[0][1::2])
    first, *values = [value for _, value in texts if value]
    return " " in first and mostly(has_word(own) and len(own) < 2 * len(first) for own in values)


def _is_value(text: str) -> bool:
    """A year is none: it may well head a column."""
    return bool(NUMERIC.fullmatch(text)) and not YEAR.fullmatch(text)


def are_labelled(grid: Grid) -> bool:
    """Whether every other cell is marked as a label, by a colon or by bold type beside plain."""
    if len(grid[0]) % 2:
        return False
    pairs = [[(a, b) for a, b in zip(row[::2], row[1::2], strict=True) if a and b] for row in grid]
    marked = [
        [a[-1].text.rstrip().endswith(":") or (a[0].bold and not b[0].bold) for a, b in row]
        for row in pairs
        if row
    ]
    return bool(marked) and all(marked[0]) and mostly(map(all, marked))


def are_pairs(grid: Grid) -> bool:
    """Whether two columns are labels with their values, from the first row on."""
    pairs = [(label, value) for label, value in grid if label and value]
    labels = [" ".join(span.text.strip() for span in label) for label, _ in pairs]
    if len(pairs) < 2 or not mostly(len(label) <= _LONGEST_LABEL for label in labels):
        return False
    if are_labelled(grid):
        return True
    if not all(has_word(label) or label.isalpha() for label in labels):
        return False
    # A heading names things of one kind, whereas a name, a date and a number are of three.
    values = [value[0].text.strip() for _, value in pairs]
    kinds = {_kind(value) for value in values[1:]}
    return (bool(_DIGITS.search(values[0])) and not YEAR.fullmatch(values[0])) or len(kinds) > 1


def _kind(value: str) -> str:
    if NUMERIC.fullmatch(value):
        return "0"
    return _LETTERS.sub("a", _DIGITS.sub("0", value)) if _DIGITS.search(value) else "a"
