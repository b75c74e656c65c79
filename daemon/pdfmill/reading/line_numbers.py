"""The numbers that count the lines of a pleading, a manuscript or a patent."""

from collections import defaultdict
from itertools import pairwise

from pdfmill.reading.facts import Rules
from pdfmill.reading.layout.spans import Span, is_figure, level

_FEWEST = 5
_PROSE = 12
"""Ems. A line this long is prose, where a table's cell would be shorter."""


def line_numbers(spans: list[Span], rules: Rules) -> list[Span]:
    """Those that rise evenly down a margin or a gutter, beside sentences that run on past them."""
    numbers = [s for s in spans if len(s.text) < 6 and s.text.strip().isdecimal()]
    if len(numbers) < _FEWEST:
        return []
    columns: dict[int, list[Span]] = defaultdict(list)
    edge, key = -1e9, 0
    for number in sorted(numbers, key=lambda s: s.centre):
        key += number.centre - edge > 0.6 * number.size
        columns[key].append(number)
        edge = number.centre
    return [
        number
        for column in columns.values()
        if len(column) >= _FEWEST
        and _counts_lines(sorted(column, key=lambda s: s.top), spans, rules)
        for number in column
    ]


def _counts_lines(column: list[Span], spans: list[Span], rules: Rules) -> bool:
    steps = {int(b.text) - int(a.text) for a, b in pairwise(column)}
    if steps not in ({1}, {5}, {10}):
        return False
    first, last = column[0], column[-1]
    left, right = min(s.left for s in column), max(s.right for s in column)
    others = [s for s in spans if s not in column and first.top < s.middle < last.bottom]
    ruled = sum(
        first.top < r.at < last.bottom and r.start < first.centre < r.end for r in rules.horizontal
    )
    if ruled > 1 or any(s.left < right and left < s.right for s in others):
        return False
    if sum(map(is_figure, others)) > len(column) / 2:
        return False
    lines = [[s for s in others if level(s, number)] for number in column]
    lines = [sorted(line, key=lambda s: s.left) for line in lines if line]
    if steps != {1}:  # Every fifth line has one, wherever its sentence has got to.
        beginnings = sum(not line[-1].text[0].islower() for line in lines)
        return beginnings < len(column) / 2 < sum(s.width > _PROSE * s.size for s in others)
    if lines and all(s.mono for line in lines for s in line):
        return any(s.text.rstrip().endswith((":", "{", ";", ")")) for line in lines for s in line)
    # The numbers of a list stand beside beginnings. These stand in mid-sentence too.
    carried_on = sum(
        above[-1].right - above[0].left > _PROSE * above[0].size
        and not above[-1].text.rstrip().endswith((".", ";"))
        and line[0].text[0].islower()
        for above, line in pairwise(lines)
    )
    return carried_on >= max(2, len(lines) / 4)
