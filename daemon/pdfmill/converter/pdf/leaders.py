"""Rows of dots that lead the eye, and rows of underscores that wait to be filled in."""

import re
from collections.abc import Callable

_DOTS = re.compile(r"\.(?:\.{4,}(?= \.\d)|(?: ?\.){4,})")
"""A dot that stands apart from a solid leader, before a digit, is a decimal point."""
_BLANK = re.compile("__{19,}")
_REPEATED = re.compile(r"([^\s._])\1{12,}")
"""What may be a leader in a font that has another name for its dot."""
_LONGEST_MASK = 12
"""Dots that may stand for the hidden digits of a card's number. More are always a leader."""


def leaders(text: str, is_dot: Callable[[int], bool]) -> list[tuple[int, int]]:
    """Return where each begins and ends. `is_dot` looks at the ink of the glyph at an index.

    A few dots are a leader only among others. By themselves they are a pause or a mask.
    """
    rows = list(_DOTS.finditer(text))
    if not any(row[0].count(".") > _LONGEST_MASK for row in rows):
        rows = [row for row in rows if not text[row.start() - 1].isdecimal()]
        rows = rows if len(rows) > 1 else []
    rows += [row for row in _REPEATED.finditer(text) if is_dot(row.start())]
    return [found.span() for found in (*rows, *_BLANK.finditer(text))]
