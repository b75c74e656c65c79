"""A dense form, such as a tax return, which is known by its numbered lines or its many choices.

Its rows look like tables and columns by chance, so `guesses.py` trusts their reading less.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pdfmill.converter.layout.region import Area
from pdfmill.converter.page.spans import Row, Span
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_BOXES

_FEWEST_LINES = 3
_FEWEST_CHOICES = 6
_LONGEST_LINE = 8
"""Rows from a line's number to its repetition, at most."""
_OPENING = re.compile(r"(\d\d?)[a-z]?\.?(?: |$)")
_REPEATED = re.compile(r"[▪▶►• ]*(\d\d?)[a-z]?\.?")


class NumberedLine(NamedTuple):
    """A line whose number is repeated at its end, before the box for its amount."""

    opening: Span
    repeated: Span
    rows: list[Row]


class DenseForm(NamedTuple):
    lines: list[NumberedLine]
    choices: list[Row]
    """The rows with a box to tick."""


def dense_form(area: Area) -> DenseForm | None:
    lines = list(_numbered_lines(area.rows))
    choices = [row for row in area.rows if any(map(has_box, row))]
    if len(lines) < _FEWEST_LINES:
        lines = []
        if sum(has_box(span) for row in choices for span in row) < _FEWEST_CHOICES:
            return None
    return DenseForm(lines, choices)


def has_box(span: Span) -> bool:
    return "[" in span.text and any(box in span.text for box in TICK_BOXES)


def _numbered_lines(rows: list[Row]) -> Iterator[NumberedLine]:
    opened: dict[str, int] = {}
    for at, row in enumerate(rows):
        if (found := _OPENING.match(row[0].text)) and any(has_word(s.text) for s in row[:2]):
            opened[found[1]] = at
        for span in row if opened else ():
            if (found := _REPEATED.fullmatch(span.text.strip())) and found[1] in opened:
                first = opened[found[1]]
                label = next(own for own in rows[first] if has_word(own.text))
                if at - first < _LONGEST_LINE and _is_first_after(span, label, row):
                    yield NumberedLine(rows[first][0], span, rows[first : at + 1])
                    del opened[found[1]]


def _is_first_after(number: Span, label: Span, row: Row) -> bool:
    """A count among a table's other numbers may equal the number of its row by chance."""
    before = [span for span in row if label.left < span.left < number.left]
    return label.centre < number.left and not (before and before[-1].text.strip()[-1:].isdigit())
