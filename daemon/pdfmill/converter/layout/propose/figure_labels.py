"""Telling the words that label a drawing from the prose and the tables around it."""

from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    LARGER,
    MOST,
    abreast,
    ends_in_colon,
    is_amount,
    is_label_of,
)
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.region import Evidence
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import CAPTION
from pdfmill.model import Box
from pdfmill.model.geometry import around, grown

FEWEST_LABELS = 3
LONGEST_LABEL = 45
"""Characters."""
_LABEL_REACH = 1.6
"""Ems from a drawing, or from another of its labels, to a label."""
_LABEL_LINES = 4
"""Lines of labels on one side of a drawing, at most."""


def is_label(span: Span, page: Evidence) -> bool:
    text = span.text.strip()
    is_prose = page.is_running(span)
    if span in page.body_text:
        return False
    if span.block or CAPTION.match(text) or span.size > 2 * LARGER * page.em:
        return False
    return len(text) <= (LONGEST_LABEL if is_prose and span.size >= page.em else 2 * LONGEST_LABEL)


def has_only_labels(box: Box, page: Evidence) -> bool:
    return all(is_label(span, page) for span in page.places.within(box))


def are_figure_labels(labels: list[Span], inside: list[Span], page: Evidence) -> bool:
    """Tell the words of a drawing from prose or a table that is printed over one."""
    if len(labels) < FEWEST_LABELS or length_of(labels) <= MOST * length_of(inside):
        return False
    if any(span.look and not span.look.painted for span in labels):
        return False  # The picture is a scan, and these are its words.
    is_prose = sum(span in page.flow for span in labels) > len(labels) / 3
    rows = rows_of(labels)
    valued = [row for row in rows if len(row) > 1 and _has_value(row)]
    is_form = sum(map(ends_in_colon, labels)) > 1
    return not (is_prose or is_form) and len(valued) < max(2, len(rows) / 3)


def _has_value(row: Row) -> bool:
    pairs = pairwise(row)
    return (
        has_word(row[0].text)
        and not is_amount(row[0])
        and any(abreast(a, b) and is_label_of([a], [b]) for a, b in pairs)
    )


def length_of(spans: list[Span]) -> int:
    return sum(len(span.text) for span in spans)


def with_labels_around(box: Box, labels: list[Span], page: Evidence) -> list[Span]:
    """Add the ticks, the legend and the titles of the axes, which stand just outside."""
    largest = LARGER * max((span.size for span in labels), default=page.em)
    taken = dict.fromkeys(labels)
    for _ in range(_LABEL_LINES):
        box = around([box, bounds(taken)]) if taken else box
        reach = grown(box, _LABEL_REACH * largest, _LABEL_REACH * largest)
        limit = grown(box, 10 * page.em, 3 * page.em)
        taken |= dict.fromkeys(
            span
            for span in page.places.meeting(reach)
            if limit[0] < span.left and span.right < limit[2] and span.size < largest
            if len(span.text) < LONGEST_LABEL and _stands_alone(span, page)
        )
    among = page.places.within(bounds(taken)) if taken else []
    return list(taken | dict.fromkeys(s for s in among if s.size < page.em and is_label(s, page)))


def _stands_alone(span: Span, page: Evidence) -> bool:
    is_prose = page.is_running(span) or span.text.rstrip().endswith(".")
    return is_label(span, page) and not (is_prose or marker_of(span.text))
