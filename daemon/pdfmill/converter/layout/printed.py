"""Regions that are written line by line, with no claim to sentences or cells."""

from heapq import heappop, heappush
from itertools import pairwise
from statistics import median

from pdfmill.converter.layout.alignment import is_amount
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric, rows_of
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block
from pdfmill.model.runs import runs_of

_GAP = 2
"""Spaces between two phrases of a row, at least."""
_SPACED = 0.9
"""Ems of white space above a row, from which on it gets a blank line."""
_LABEL_GAP = 0.45
"""Ems of white space between the lines of one label, at most."""
_WIDEST = 160
"""Characters that the white space of a region may stretch its lines to."""
_FEWEST_VALUES, _CHARTED = 3, 0.2
"""The numbers in a chart, and their share of its labels, at least."""
_LOOK_BACK = 40
"""Labels among which to seek the one that a line carries on."""


def as_printed(spans: list[Span]) -> Block:
    """Keep the rows as they stand, so that what was in line on the page is in line in the text."""
    rows = [line for row in rows_of(spans) for line in _unstacked(row)]
    starts, lines = _starts(spans), []
    bottom = None
    for row in rows:
        if bottom is not None and row[0].top - bottom > _SPACED * row[0].size:
            lines.append("")
        line = ""
        for span in row:
            line = line.ljust(max(starts[span], len(line) + _GAP * bool(line))) + _text(span)
        lines.append(line)
        bottom = max(span.bottom for span in row)
    is_table = sum(any(map(is_amount, row[1:])) for row in rows) > 1
    return Block("printed", "\n".join(lines), box=bounds(spans), unresolved=is_table)


def _unstacked(row: Row) -> list[Row]:
    """Beside larger type, one row may hold two lines. Each must keep its own place."""
    for a, b in pairwise(row):
        if b.left < a.right - a.size and abs(a.middle - b.middle) > min(a.size, b.size) / 2:
            y = (a.middle + b.middle) / 2
            above, below = [s for s in row if s.middle < y], [s for s in row if s.middle >= y]
            return _unstacked(above) + _unstacked(below)
    return [row]


def _starts(spans: list[Span]) -> dict[Span, int]:
    """Give each phrase its column: after every phrase, in any row, that ends to the left of it."""
    left, _, right, _ = bounds(spans)
    pitch = median(span.width / max(1, len(span.text.strip())) for span in spans)
    pitch = max(pitch, (right - left) / _WIDEST, 1)
    starts: dict[Span, int] = {}
    ends: list[tuple[float, float]] = []
    x, column = left, 0.0
    for span in sorted(spans, key=lambda span: span.left):
        column += (span.left - x) / pitch
        while ends and ends[0][0] <= span.left:
            column = max(column, heappop(ends)[1] + _GAP)
        x, starts[span] = span.left, round(column)
        heappush(ends, (span.right, column + len(_text(span))))
    return starts


def is_chart(labels: list[Span]) -> bool:
    """Tell whether many of a figure's labels are numbers."""
    return sum(map(is_amount, labels)) >= max(_FEWEST_VALUES, _CHARTED * len(labels))


def as_figure(spans: list[Span]) -> Block:
    """Write a line for each label. Single lines in a row, such as an axis's, share one.

    A chart's words keep their places, which alone tell whose value each number is.
    """
    if is_chart(spans):
        return Block("figure", as_printed(spans).text, box=bounds(spans))
    labels: list[list[Span]] = []
    for row in rows_of(spans):
        recent = labels[-_LOOK_BACK:]
        for span in row:
            if label := next((label for label in recent if _goes_on(label[-1], span)), None):
                label.append(span)
            else:
                labels.append([span])
    return Block("figure", "\n".join(_lines(labels)), box=bounds(spans))


def _goes_on(above: Span, span: Span) -> bool:
    is_near = -_LABEL_GAP < (span.top - above.bottom) / span.size < _LABEL_GAP
    is_under = span.left < above.right and above.left < span.right
    return is_near and is_under and abs(span.size - above.size) < 1


def _lines(labels: list[list[Span]]) -> list[str]:
    """Numbers that stand under one another are an axis, and so are short words in a row."""
    lines: list[tuple[Span, list[str]]] = []
    for label in labels:
        first = label[0]
        text = (_GAP * " " if is_numeric(first) else " ").join(map(_text, label))
        for last, texts in reversed(lines[-_LOOK_BACK:]) if len(label) == 1 else ():
            is_level = abs(last.top - first.top) < 1 and last.size == first.size
            is_under = abs(last.right - first.right) < 1 and is_numeric(first)
            if (is_level or is_under) and is_numeric(last) == is_numeric(first):
                texts.append(text)
                break
        else:
            lines.append((first, [text]))
    return [(" " * _GAP).join(texts) for _, texts in lines]


def _text(span: Span) -> str:
    """Struck text keeps its mark, or it would read as standing."""
    if span.block:
        return " ".join(span.block.all_text.split())
    parts = (f" ~~{text.strip()}~~ " if style.struck else text for text, style in runs_of(span))
    return plain_line("".join(parts)).strip()
