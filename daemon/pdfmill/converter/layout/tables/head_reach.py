"""Which columns each heading of one line stands over, by its rules and by where it is centred."""

from collections.abc import Sequence
from math import inf

from pdfmill.converter.layout.alignment import FLUSH
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import Column, column_of, offset, under
from pdfmill.converter.page.spans import Row, Span
from pdfmill.model.facts import Rule

_OFF_CENTRE = 0.8
"""Ems by which a heading may miss the centre of its columns."""

Reaches = dict[Span, Sequence[int]]


def reaches_of(line: Row, below: Row, columns: list[Column], drawing: Drawing) -> Reaches:
    """Return the columns of each heading. None spans a column that has a heading of its own.

    `below` is the head's next line, which is empty under the last.
    """
    rules = _rules_under(line, below, columns, drawing)
    underlines = [rule for rule in rules if rule.start > columns[0][1] - 1]
    # Over a rule of the table's whole width, one heading may be in the middle by chance.
    centred = (
        _centred(line, below, rules if len(line) > 1 else underlines, columns) if below else {}
    )
    reaches = {
        span: _walled(span, line, columns, drawing)
        or centred.get(span)
        or _underlined(span, line, underlines, columns)
        or _covered(span, columns)
        for span in line
    }
    taken = {own[0] for own in reaches.values() if len(own) == 1}
    for span, own in reaches.items():
        if len(own) != 1:
            free = [c for c in own if c not in taken]
            reaches[span] = free[:1] if free[:1] == [0] else free or [column_of(span, columns)]
            taken.update(reaches[span])
    return reaches


def _rules_under(line: Row, below: Row, columns: list[Column], drawing: Drawing) -> list[Rule]:
    left, right, last = columns[0][1], columns[-1][1], line[-1]
    bottom = min(last.bottom + last.size, below[-1].middle if below else drawing.height)
    return drawing.across((left, last.middle, right, bottom))


def _walled(span: Span, line: Row, columns: list[Column], drawing: Drawing) -> Sequence[int]:
    """Return the columns between the heading's upright rules."""
    left, right = columns[0][1], columns[-1][1]
    walls = [x for x, top, end in drawing.verticals if top < span.middle < end and left < x < right]
    if not walls or span.left <= left:
        return ()
    start = max((x for x in walls if x < span.centre), default=left)
    end = min((x for x in walls if x > span.centre), default=right)
    is_aside = span.left - start > 3 * max(end - span.right, span.size)
    if is_aside or sum(start < other.centre < end for other in line) > 1:
        return ()
    return [c for c, column in enumerate(columns) if start < sum(column) / 2 < end]


def _centred(line: Row, below: Row, rules: list[Rule], columns: list[Column]) -> Reaches:
    """Give each heading the widest run of columns that it is centred over, from the left.

    A rule may be drawn in a piece for each column, or in one for all the headings, so it only shows
    which columns have an upper heading. With no rule, only a heading that is not over one column
    counts, and it gets all the columns or else the narrowest run.
    """
    headings = [span for span in line if span.left > columns[0][1]]
    headed = {c for span in below for c in under(span, columns)}
    free = [c for c, own in enumerate(columns) if (_ruled(rules, own) if rules else c in headed)]
    free = [c for c in free if c]
    reaches: Reaches = {}
    for span, end in zip(headings, [*(span.left for span in headings[1:]), inf], strict=False):
        own = [c for c in free if sum(columns[c]) / 2 < end]
        hit = _covered(span, columns)
        runs = [
            range(first, last + 1)
            for at, first in enumerate(own)
            for count, last in enumerate(own[at:])
            if last - first == count and _is_centred(span, columns[first][0], columns[last][1])
            if all(first <= c <= last for c in hit)
        ]
        is_alone = any(_is_own_rule(rule, span, line, columns) for rule in rules)
        if runs and not is_alone and (_is_over(span, rules) or len(hit) != 1):
            is_sure = rules or len(runs[0]) == len(columns) - 1
            reaches[span] = hit = runs[0] if is_sure else min(runs, key=len)
        elif is_alone:
            hit = _underlined(span, line, rules, columns)
        if rules and hit and free and free[0] < hit[0]:
            return {}  # A ruled column is left over, so the headings are not centred after all.
        free = [c for c in free if not hit or c > hit[-1]]
    return reaches


def _ruled(rules: list[Rule], column: Column) -> bool:
    return any(rule.start < sum(column) / 2 < rule.end for rule in rules)


def _is_over(span: Span, rules: list[Rule]) -> bool:
    return any(rule.start < span.right and span.left < rule.end for rule in rules)


def _is_centred(span: Span, left: float, right: float) -> bool:
    return abs(span.centre - (left + right) / 2) < _OFF_CENTRE * span.size


def _is_own_rule(rule: Rule, span: Span, line: Row, columns: list[Column]) -> bool:
    """Tell whether one rule joins several columns under this heading, and under no other."""
    over = [other for other in line if rule.start < other.centre < rule.end]
    is_centred = _is_centred(span, rule.start, rule.end) and rule.start > columns[0][1] - 1
    return over == [span] and is_centred and sum(_ruled([rule], own) for own in columns) > 1


def _underlined(span: Span, line: Row, rules: list[Rule], columns: list[Column]) -> Sequence[int]:
    """Return the columns over the heading's rule, which it may share with its neighbours."""
    for rule in rules:
        over = [other for other in line if rule.start < other.centre < rule.end]
        if span in over:
            # A lone heading may have a rule that is drawn in a piece for each column.
            is_lone = len(line) == 1 and not _is_own_rule(rule, span, line, columns)
            own = [r for r in rules if r.at == rule.at] if is_lone else [rule]
            ruled = [c for c in range(1, len(columns)) if _ruled(own, columns[c])]
            if len(over) == 1 or len(ruled) >= 2 * len(over):
                return [c for c in ruled if _owner(columns[c], over, columns) is span]
    return ()


def _owner(column: Column, headings: Row, columns: list[Column]) -> Span:
    """Return the nearest heading. Those that are set left or right hold until the next one."""
    x = sum(column) / 2
    if all(any(abs(s.left - left) < FLUSH * s.size for left, _ in columns) for s in headings):
        return max(headings, key=lambda s: s.left if s.left < x else -s.left)
    if all(any(abs(s.right - right) < s.size / 3 for _, right in columns) for s in headings):
        return next((span for span in headings if span.right > x), headings[-1])
    return min(headings, key=lambda s: abs(s.centre - x))


def _covered(span: Span, columns: list[Column]) -> Sequence[int]:
    """A heading that is in line with one column may jut a little into the next."""
    hit = under(span, columns)
    if len(hit) == 2:
        for own, jut in (
            (hit[0], span.right - columns[hit[1]][0]),
            (hit[1], columns[hit[0]][1] - span.left),
        ):
            if jut < span.size and offset(span, columns[own]) < FLUSH * span.size:
                return [own]
    return hit
