"""The numbers that count the lines of a pleading, a manuscript or a patent."""

import math
from itertools import pairwise

from pdfmill.converter.page.spans import Row, Span, bounds, is_figure, level
from pdfmill.model.facts import Rules

_FEWEST = 5
"""Numbers in a column."""
_RAGGED = 0.6
"""Ems between the centres of two numbers in one column, as of 9 and 10."""
_PROSE = 12
"""Ems. A line this long is prose, where a table's cell would be shorter."""
_CARRIED_ON = 0.25
"""The share of the lines that begin in mid-sentence, at least."""
_STEPS = {1}, {5}, {10}


def line_numbers(spans: list[Span], rules: Rules) -> list[Span]:
    """Those that rise evenly down a margin or a gutter, beside sentences that run on past them."""
    numbers = [span for span in spans if span.text.strip().isdecimal() and len(span.text) < 6]
    columns: list[list[Span]] = []
    last = -math.inf
    for number in sorted(numbers, key=lambda span: span.centre):
        if number.centre - last > _RAGGED * number.size:
            columns.append([])
        columns[-1].append(number)
        last = number.centre
    return [
        number
        for column in columns
        if len(column) >= _FEWEST
        and _counts_lines(sorted(column, key=lambda span: span.top), spans, rules)
        for number in column
    ]


def _counts_lines(column: list[Span], spans: list[Span], rules: Rules) -> bool:
    steps = {int(b.text) - int(a.text) for a, b in pairwise(column)}
    if steps not in _STEPS:
        return False
    own, (_, top, _, bottom) = set(column), bounds(column)
    others = [span for span in spans if top < span.middle < bottom and span not in own]
    if not _is_in_margin(column, others, rules):
        return False
    beside = ([span for span in others if level(span, number)] for number in column)
    lines = [sorted(line, key=lambda span: span.left) for line in beside if line]
    if steps != {1}:  # Every fifth line has one, wherever its sentence has got to.
        beginnings = sum(not line[-1].text[0].islower() for line in lines)
        return beginnings < len(column) / 2 < sum(_is_prose([span]) for span in others)
    if lines and all(span.mono for line in lines for span in line):
        return any(s.text.rstrip().endswith((":", "{", ";", ")")) for line in lines for s in line)
    # The numbers of a list stand beside beginnings. These stand in mid-sentence too.
    return sum(_carries_on(*pair) for pair in pairwise(lines)) >= max(2, _CARRIED_ON * len(lines))


def _is_in_margin(column: list[Span], others: list[Span], rules: Rules) -> bool:
    """Neither text nor a table's rules run through it, and no figures stand beside it."""
    left, top, right, bottom = bounds(column)
    x = column[0].centre
    return (
        sum(top < rule.at < bottom and rule.start < x < rule.end for rule in rules.horizontal) < 2
        and not any(span.left < right and left < span.right for span in others)
        and sum(map(is_figure, others)) <= len(column) / 2
    )


def _carries_on(above: Row, line: Row) -> bool:
    has_ended = above[-1].text.rstrip().endswith((".", ";"))
    return _is_prose(above) and not has_ended and line[0].text[0].islower()


def _is_prose(line: Row) -> bool:
    return line[-1].right - line[0].left > _PROSE * line[0].size
