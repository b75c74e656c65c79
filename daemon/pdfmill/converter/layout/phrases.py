"""Joining the spans of each line, until only the gaps between cells or columns are left."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.justified import with_lines_closed
from pdfmill.converter.layout.markers import with_items_joined
from pdfmill.converter.layout.prose.elements import cell_of
from pdfmill.converter.layout.prose.fractions import with_fractions
from pdfmill.converter.layout.prose.listings import with_code_joined
from pdfmill.converter.layout.prose.notes import cited_marks, with_marks_joined
from pdfmill.converter.layout.prose.typeface import with_code_in_line, with_initials
from pdfmill.converter.layout.signs import with_signs_joined
from pdfmill.converter.page.spans import Row, Span, joined, phrases, rows_of
from pdfmill.converter.text.numerals import NUMBER
from pdfmill.converter.text.scripts import has_word

_RANGE_GAP = 1.0
"""Ems on either side of the dash of a range, at most."""
_RANGE = re.compile(rf"[$€£]?{NUMBER} [-–](?: [$€£]?{NUMBER}%?)?")
_AT = attrgetter("at")


def phrases_of(spans: list[Span], drawing: Drawing, body: float) -> tuple[list[Row], set[str]]:
    """Return the page's rows, and the marks of the footnotes that they cite."""
    rows = rows_of(with_fractions(with_initials(spans, body), drawing.bars))
    celled = {
        at: [phrases(with_code_in_line(part)) for part in _between_walls(row, drawing)]
        for at, row in enumerate(rows)
        if len(row) > 1
    }
    for at, parts in celled.items():
        rows[at] = [phrase for part in parts for phrase in part]
    cited = cited_marks([phrase for row in rows for phrase in row])
    for at, parts in celled.items():
        if len(rows[at]) > 1:
            row = [phrase for part in parts for phrase in _closed(part, cited)]
            rows[at] = _rejoined(with_signs_joined(row))
    return with_lines_closed(rows), cited


def _between_walls(row: Row, drawing: Drawing) -> Iterator[Row]:
    """Part the row where a rule passes between two spans, or their tags name different cells."""
    start = 0
    if not (drawing.verticals or (row[-1].look and row[-1].look.tag)):
        yield row
        return
    for at, (before, span) in enumerate(pairwise(row), 1):
        if _is_ruled_off(before, span, drawing) or _is_in_other_cell(before, span):
            yield row[start:at]
            start = at
    yield row[start:]


def _is_ruled_off(before: Span, span: Span, drawing: Drawing) -> bool:
    if not (verticals := drawing.verticals) or span.left < before.right - 1:
        return False
    first = bisect(verticals, before.right - 1, key=_AT)
    last = bisect(verticals, span.left + 1, first, key=_AT)
    return first < last and any(
        start < span.top + 1 and span.baseline < end and end - start > 1.8 * span.size
        for _, start, end in verticals[first:last]
    )


def _is_in_other_cell(before: Span, span: Span) -> bool:
    if not (before.look and span.look and span.look.tag) or before.look.tag is span.look.tag:
        return False
    return cell_of(before) is not cell_of(span)


def _closed(row: Row, cited: set[str]) -> Row:
    if len(row) == 1:
        return row
    return with_marks_joined(with_items_joined(with_code_joined(row)), cited)


def _rejoined(row: Row) -> Row:
    """Join two numbers that have a dash close between them, and a label to its distant colon."""
    whole = row[:1]
    for span in row[1:]:
        last, text = whole[-1], span.text.strip()
        is_close = span.left - last.right < _RANGE_GAP * span.size
        is_range = is_close and _RANGE.fullmatch(f"{last.text.strip()} {text}")
        if is_range or (text == ":" and has_word(last.text)):
            whole[-1] = joined([last, span])
        else:
            whole.append(span)
    return whole
