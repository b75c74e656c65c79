"""A row of labels, each with its value beneath it, as at the head of an invoice or a policy."""

from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    BLANK_LINE,
    LARGER,
    ROW_GAP,
    WRAP_GAP,
    ends_in_colon,
    gap_between,
    is_amount,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.region import LIKELY, SURE, Area, Region
from pdfmill.converter.layout.tables.table import Table
from pdfmill.converter.page.spans import Row, Span, bounds
from pdfmill.converter.text.scripts import has_word

_LONGEST_LABEL = 36
"""Characters."""
_MOST_LINES = 4
"""In one value. More are the rows of a table."""
_SLACK = 0.5
"""Ems by which a value may be out of line with its label."""


def propose(area: Area) -> Iterator[Region]:
    rows = area.rows
    for at, labels in enumerate(rows[:-1]):
        if not _are_labels(labels):
            continue
        if at and _is_headed(labels, rows[at - 1]):
            continue
        lines = _lines_under(labels, rows[at + 1 : at + 2 + _MOST_LINES])
        below = rows[at + 1 + len(lines) : at + 2 + len(lines)]
        if not lines or any(_is_further_row(row, lines[-1], labels) for row in below):
            continue
        if any(_is_own_row(*pair, area.page.drawing) for pair in pairwise(lines)):
            continue
        spans = [span for line in lines for span in line]
        values = [[span for span in spans if _is_under(span, label)] for label in labels]
        if _are_values(values, labels):
            columns = [list(bounds([a, *own])[::2]) for a, own in zip(labels, values, strict=True)]
            table = Table([[[a] for a in labels], values], 1, columns, bounds(labels + spans))
            # Labels and values that take turns are no table, however well they line up.
            takes_turns = any(
                _type_of(r[0]) == _type_of(labels[0]) and _are_labels(r) for r in below
            )
            score = SURE if takes_turns else LIKELY + 0.05
            yield Region.of_table("labelled", score, labels + spans, table)


def _are_labels(row: Row) -> bool:
    if len(row) < 2 or len({_type_of(span) for span in row}) > 1:
        return False
    return all(
        len(span.text) < _LONGEST_LABEL
        and has_word(span.text)
        and ": " not in span.text.strip()
        and not (span.text[0].islower() or any(map(str.isdigit, span.text)))
        for span in row
    )


def _is_headed(row: Row, above: Row) -> bool:
    reach = BLANK_LINE if all(map(ends_in_colon, above)) else WRAP_GAP / 2
    return len(above) > 1 and gap_between(above, row) < reach


def _type_of(span: Span) -> object:
    return round(span.size), span.bold, span.look and span.look.colour


def _is_under(span: Span, label: Span) -> bool:
    edges = span.left - label.left, span.centre - label.centre, span.right - label.right
    return min(map(abs, edges)) < _SLACK * label.size


def _lines_under(labels: Row, rows: list[Row]) -> list[Row]:
    """Return the close rows whose every phrase stands under one label, and is no label itself."""
    lines: list[Row] = []
    for row in rows:
        reach = WRAP_GAP if lines else BLANK_LINE
        if gap_between(lines[-1] if lines else labels, row) > reach:
            break
        if any(span.block or sum(_is_under(span, a) for a in labels) != 1 for span in row):
            break
        if any(_type_of(span) == _type_of(labels[0]) or ends_in_colon(span) for span in row):
            break
        lines.append(row)
    return lines if len(lines) <= _MOST_LINES else []


def _is_further_row(row: Row, last: Row, labels: Row) -> bool:
    """Tell whether more rows follow, so that the labels are rather the head of a table."""
    if gap_between(last, row) > ROW_GAP or _type_of(row[0]) == _type_of(labels[0]):
        return False
    return len(row) > 1 or gap_between(last, row) < WRAP_GAP


def _is_own_row(above: Row, line: Row, drawing: Drawing) -> bool:
    return any(map(is_amount, line)) or bool(drawing.between(above, line))


def _are_values(values: list[list[Span]], labels: Row) -> bool:
    """Tell them from the rows of a short table, and from columns of prose under their titles."""
    if 2 * sum(map(bool, values)) < len(values) or sum(map(bool, values)) < 2:
        return False
    for own, label in zip(values, labels, strict=True):
        others = [other for other in labels if other is not label]
        if any(span.left < b.right and b.left < span.right for span in own for b in others):
            return False
        if any(LARGER * span.size < label.size for span in own):
            return False
    return any(len(own) == 1 for own in values)
