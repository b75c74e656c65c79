"""A form that is known by the shape of its grid, whose boxes each hold a label and a value."""

import re
from collections import Counter, defaultdict

from pdfmill.converter.layout.alignment import is_amount, mostly
from pdfmill.converter.layout.region import LIKELY, SURE, Region
from pdfmill.converter.layout.tables.lattice import Held, Lattice
from pdfmill.converter.page.spans import Span, level, rows_of
from pdfmill.converter.text.scripts import has_word

_FRAME = 0.96
"""The score of a frame around a table, which is just above that of the table."""
_BARE_VALUES = 0.25
"""The share of a form's boxes that hold values and no label of their own, at most."""
_FEWEST_LINES = 3
_LONGEST_STACK = 8
"""Amounts in one box of a form."""
_NUMBERED = re.compile(r"(?:\d\d? ?[a-z]?|[a-z])(?:\(\d\))?\.?(?: |$)")


def boxes_of(grid: Lattice, spans: list[Span], *, is_frame: bool) -> Region | None:
    """Read a form, or a single row of boxes, box by box. Each holds its own label and value."""
    cells = grid.cells()
    held: Held = defaultdict(list)
    for span in spans:
        held[cells[grid.square(span)]].append(span)
    parts = [held[extent] for extent in sorted(held)]
    if len(parts) < 2:
        return None
    if is_frame and len(grid.xs) < 5:
        return Region.of_parts("frame", _FRAME, parts)
    if len(grid.ys) == 2:
        lines = [rows_of(part) for part in parts]
        if max(map(len, lines)) == 1 or any(mostly(map(is_amount, part)) for part in parts):
            return None
        has_values = mostly(own[0][0].size < own[-1][0].size for own in lines)
        return Region.of_parts("boxes", SURE if has_values else LIKELY - 0.1, parts)
    if _has_numbered_lines(held):
        return Region("printed", "form", _FRAME, spans)
    merged = sum(extent[:2] != extent[2:] for extent in held)
    bare = sum(not _has_label(part) for part in parts)
    is_form = 2 * merged > len(parts) > 5 and bare < _BARE_VALUES * len(parts)
    if is_form and not _has_row_of_heads(held) and not any(map(_is_column_of_amounts, parts)):
        return Region.of_parts("form", SURE + 0.02, parts)
    return None


def _has_numbered_lines(held: Held) -> bool:
    """Tell whether one box has numbered lines, whose amounts each have a box at the right."""
    for (top, _, bottom, last), spans in held.items():
        if bottom - top + 1 < _FEWEST_LINES:
            continue
        lines = [row[0] for row in rows_of(spans) if _NUMBERED.match(row[0].text)]
        beside = {
            extent[0]
            for extent, own in held.items()
            if extent[1] > last and top <= extent[0] <= bottom and len(own) == 1
            if is_amount(own[0]) and any(level(own[0], line) for line in lines)
        }
        if len(beside) >= _FEWEST_LINES and sum(has_word(s.text) for s in spans) >= len(lines):
            return True
    return False


def _has_row_of_heads(held: Held) -> bool:
    """Tell whether four boxes in a row have words alone, and boxes under them of their width."""
    under = {(top, first, last) for top, first, _, last in held}
    heads = Counter(
        top
        for (top, first, bottom, last), spans in held.items()
        if (bottom + 1, first, last) in under
        and not any(c.isdigit() for s in spans for c in s.text)
    )
    return max(heads.values(), default=0) > 3


def _is_column_of_amounts(box: list[Span]) -> bool:
    """A table that is ruled only between its columns has each of them in one box."""
    return len(box) > _LONGEST_STACK and mostly(map(is_amount, box))


def _has_label(box: list[Span]) -> bool:
    """Tell whether it has a label, and is no row of a table whose inner rules are left out."""
    is_row = any(sum(map(is_amount, row[1:])) > 1 for row in rows_of(box))
    return not is_row and any(has_word(span.text) for span in box)
