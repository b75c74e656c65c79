"""Paragraphs that wrap around a chart, a box or a label, which must stay out of their sentences."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from pdfmill.converter.layout.alignment import BLANK_LINE, FLUSH
from pdfmill.converter.layout.prose.elements import PARAGRAPHS
from pdfmill.converter.layout.prose.lines import DIGIT, SMALL_WORD, Line
from pdfmill.converter.layout.prose.paragraphs import grouped
from pdfmill.converter.page.spans import Row
from pdfmill.converter.text.sentences import ends_sentence

_LOOK_BACK = 12
"""Columns that may come between two parts of a paragraph."""
_APART = 3
"""Ems between a line and a label in its margin, at least."""

Group = tuple[int, list[Line]]
"""The lines of a block, after the depth to which they are quoted."""


def with_labels_apart(column: list[Row]) -> Iterator[Row]:
    """Give a line of its own to a label in other type that stands at the end of a broken line."""
    for row, below in pairwise([*column, []]):
        yield from (row[1:], row[:1]) if _ends_in_label(row, below) else (row,)


def _ends_in_label(row: Row, below: Row) -> bool:
    if len(row) != 2 or len(below) != 1:
        return False
    (line, label), [rest] = row, below
    if label.left - max(line.right, rest.right) < _APART * line.size or DIGIT.search(label.text):
        return False
    colours = [span.look and span.look.colour for span in (line, label)]
    is_flush = abs(rest.left - line.left) < FLUSH * line.size
    goes_on = is_flush and rest.text[:1].islower() and not ends_sentence(line.text, or_colon=True)
    is_prose = len(SMALL_WORD.findall(line.text)) > 2
    return goes_on and is_prose and (label.bold != line.bold or colours[0] != colours[1])


def around_insets(columns: Iterable[list[Group]], body: float) -> list[Group]:
    """Join each column's first lines to the paragraph that ends an earlier one, just above them."""
    groups: list[Group] = []
    ends: list[list[Line]] = []
    for column in filter(None, columns):
        (_, first), *others = column
        start = next((end for end in ends[-_LOOK_BACK:] if _goes_on(end, first, body)), None)
        if start:
            start += first
        groups += others if start else column
        if others or not start:
            ends.append(column[-1][1])
    return groups


def _goes_on(start: list[Line], rest: list[Line], body: float) -> bool:
    above, below = start[-1].span, rest[0].span
    if not above.middle < below.top < above.bottom + BLANK_LINE * above.size:
        return False
    if abs(above.size - below.size) > FLUSH * above.size or above.block or below.block:
        return False
    if (element := start[-1].element) and element is rest[0].element and element.name in PARAGRAPHS:
        return below.left < above.right and above.left < below.right
    # The last line of a narrow column seems full, even if it is an address's.
    is_prose = all(any(SMALL_WORD.search(line.text) for line in own) for own in (start, rest))
    has_wrapped = any(line.opens_lower for line in start[1:] + rest)
    return is_prose and has_wrapped and len(grouped(start + rest, body)) == 1
