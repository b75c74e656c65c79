"""A stacked fraction as one span with a slash for its bar, lest 3 over 8 become 38.

A fraction is painted in one go: its numerator, then its denominator. An underlined figure above a
total looks much the same, but no line of text runs on at the height of its rule.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise, takewhile
from operator import attrgetter

from pdfmill.converter.page.spans import Span, bounds, joined, rows_of
from pdfmill.converter.text.numerals import NUMBER
from pdfmill.converter.text.raised import lowered, raised
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import Rule

_OVERHANG = 0.3
"""Ems by which the ends of a bar and of its wider part may differ, and so their centres."""
_REACH = 2.4
"""Ems from a bar to the baselines of its parts, at most."""
_STEP = 0.5
"""Ems from the end of a numerator down to its denominator, at least."""
_CLEAR = 0.22
"""Ems from a numerator of full size down to its bar, at least. An underline is closer."""
_AXIS, _USUAL_AXIS = (0.15, 0.45), 0.25
"""Ems from the baseline of the text up to a bar in it: at least and at most, and as a rule."""
_TOUCHING = 0.2
"""Ems. What stands closer to a fraction is a factor."""
_MOST = 60
"""Rules between two baselines, or spans on one side of a bar. More are a drawing."""

_AT = attrgetter("at")
_SUM = re.compile(r"\S ?[+×÷]|\S - ")
_COMPOUND = re.compile(r".[^\w.,%⁻₋]")
_SINGLE = re.compile(rf"(?:{NUMBER}|\w)[⁰¹²³⁴-₎]*")


def with_fractions(spans: list[Span], rules: Sequence[Rule]) -> list[Span]:
    """The spans are in the order of painting."""
    return _merged(spans, sorted(rules)) if rules else spans


def _merged(spans: list[Span], rules: list[Rule], outer: Rule | None = None) -> list[Span]:
    """Within the denominator of an `outer` bar, only a shorter one counts."""
    done: list[Span] = []
    start = 0
    for at, bar in _bars(spans, rules):
        if at <= start or (outer and bar.end - bar.start >= outer.end - outer.start):
            continue
        done += spans[start:at]
        start = at
        over = _beside(bar, reversed(done), above=True)[::-1]
        under = _beside(bar, map(spans.__getitem__, range(at, len(spans))), above=False)
        if not (over and under and _fits(bar, over, under)):
            continue
        end, first = at + len(under), len(done) - len(over)
        around = [*done[max(0, first - 1) : first], *spans[end : end + 1]]
        if not outer:  # Those within the numerator have been met already.
            under = _merged(under, rules, bar)
        if fraction := _fraction(bar, over, under, around):
            done[first:], start = [fraction], end
    return done + spans[start:]


def _bars(spans: list[Span], rules: list[Rule]) -> Iterator[tuple[int, Rule]]:
    """Where the painting steps back and down over a rule that is as long as both spans."""
    for at, (last, span) in enumerate(pairwise(spans), 1):
        is_below = span.left < last.right and span.bottom - last.bottom > _STEP * span.size
        if is_below and span.look and span.look.painted:  # OCR's baselines are too rough.
            first = bisect(rules, last.baseline, key=_AT)
            for rule in rules[first : first + _MOST]:
                if rule.at > span.baseline:
                    break
                if _covers(rule, last) and _covers(rule, span):
                    yield at, rule
                    break


def _covers(bar: Rule, span: Span) -> bool:
    slack = _OVERHANG * span.size
    return bar.start - slack < span.left and span.right < bar.end + slack


def _beside(bar: Rule, spans: Iterable[Span], *, above: bool) -> list[Span]:
    """The first of the spans, for as long as they stand on that side of the bar."""

    def is_part(span: Span) -> bool:
        distance = bar.at - span.baseline if above else span.baseline - bar.at
        return 0 < distance < _REACH * span.size and _covers(bar, span) and not span.block

    return list(takewhile(is_part, islice(spans, _MOST)))


def _fits(bar: Rule, over: list[Span], under: list[Span]) -> bool:
    """Whether both parts are centred on the bar, and one is as long."""
    slack = _OVERHANG * over[0].size
    margins = [(box[0] - bar.start, bar.end - box[2]) for box in (bounds(over), bounds(under))]
    is_centred = all(abs(left - right) < 2 * slack for left, right in margins)
    return is_centred and min(map(max, margins)) < slack


def _fraction(bar: Rule, over: list[Span], under: list[Span], around: list[Span]) -> Span | None:
    """`around` is what was painted just before and after it."""
    rows = rows_of(over) + rows_of(under)
    if len(rows) > 2:
        return None
    numerator, denominator = map(joined, rows)
    line = [s for s in around if _AXIS[0] < (s.baseline - bar.at) / s.size < _AXIS[1]]
    is_clear = bar.at - numerator.baseline > _CLEAR * numerator.size
    if line:
        if not (is_clear or numerator.size < line[0].size):
            return None
    elif not (is_clear and (_SUM.search(numerator.text) or _SUM.search(denominator.text))):
        return None
    text = _written(numerator.text.strip(), denominator.text.strip())
    if any(_runs_into(text, bar, span) for span in line):
        text = f"({text})"
    host = line[0] if line else numerator
    drop = 0 if line else bar.at + _USUAL_AXIS * host.size - host.baseline
    box = bar.start, host.top + drop, bar.end, host.bottom + drop
    record(Reason.FRACTION, numerator.text + denominator.text, text, box)
    return Span(text, *box, host.size, numerator.bold, look=numerator.look, order=over[0].order)


def _written(numerator: str, denominator: str) -> str:
    """Whole numbers are raised and lowered, so that they may follow one: 3¹⁄₂."""
    if numerator.isdecimal() and denominator.isdecimal():
        return f"{raised(numerator)}⁄{lowered(denominator)}"
    if _COMPOUND.search(numerator):
        numerator = f"({numerator})"
    if not _SINGLE.fullmatch(denominator):
        denominator = f"({denominator})"
    return f"{numerator}/{denominator}"


def _runs_into(text: str, bar: Rule, span: Span) -> bool:
    """Whether the span is a factor that would be read as a part of the fraction."""
    if span.left < bar.start:
        gap, sign = bar.start - span.right, span.text[-1:]
        is_factor = "/" in text and (sign.isalnum() or sign == ")")
    else:
        gap, sign = span.left - bar.end, span.text[:1]
        is_factor = (sign.isalnum() or sign == "(") if "/" in text else sign.isdecimal()
    return is_factor and gap < _TOUCHING * span.size
