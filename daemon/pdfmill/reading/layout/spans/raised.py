"""Raised and lowered figures as such, lest 10³ become 103."""

import re
from collections.abc import Callable
from dataclasses import replace

from pdfmill.markdown.styles import lowered, raised
from pdfmill.reading.facts import PHRASE_GAP
from pdfmill.reading.layout.spans.span import RAISED, WORD_GAP, Row, Span

_SIZE = 0.4, 0.9
"""Of a raised or lowered figure, at least and at most, in ems of the text that it is set to."""
_RISE = 0.15, 1.0
"""Ems above the line, at least and at most."""
_FULL_SIZE_RISE = 0.3
"""Ems. Only so much shows that a figure of the line's own size is raised."""
_DROP = 0.07
"""Ems below the line, at least."""
_LONGEST = 16
"""Characters."""
_STACKED = re.compile(f"([{RAISED}]+)([₀-₉]+)|([₀-₉]+)([{RAISED}]+)")


def with_scripts(row: Row) -> Row:
    """A figure is set to the text before it if that is near, and otherwise to the text after it."""
    parts: Row = []
    line = None
    for span, following in zip(row, [*row[1:], row[-1]], strict=True):
        if line and span.left - parts[-1].right < PHRASE_GAP * line.size:
            spell = _spelling(span, line)
        elif following.left - span.right < PHRASE_GAP * following.size:
            spell = _spelling(span, following)
        else:
            spell = None
        if not spell:
            parts.append(line := span)
            continue
        parts.append(_respelled(span, spell))
        if len(parts) > 1 and (fraction := _fraction(parts)):
            parts[-2:] = [fraction]
    return parts


def _spelling(span: Span, host: Span) -> Callable[[str], str] | None:
    """How to write the span if it is raised or lowered. OCR's baselines are too rough to tell."""
    if span.bottom == host.bottom and span.size == host.size:
        return None
    if len(span.text) >= _LONGEST or not (span.look and span.look.painted):
        return None
    rise = (host.baseline - span.baseline) / host.size
    if _SIZE[0] < span.size / host.size < _SIZE[1]:
        return raised if _RISE[0] < rise < _RISE[1] else lowered if rise < -_DROP else None
    touches = host.left <= span.left < host.right + WORD_GAP * host.size
    return raised if touches and _FULL_SIZE_RISE < rise < _RISE[1] else None


def _fraction(parts: Row) -> Span | None:
    """The last two as one, if one stands right over the other and they are set to no letter."""
    a, b = parts[-2:]
    if b.left >= a.centre or not (pair := _STACKED.fullmatch(a.text.strip() + b.text.strip())):
        return None
    if any(s.text[-1].isalpha() and a.left - s.right < WORD_GAP * a.size for s in parts[-3:-2]):
        return None
    text = f"{pair[1] or pair[4]}⁄{pair[2] or pair[3]}"
    return replace(a, text=text, right=max(a.right, b.right), runs=())


def _respelled(span: Span, spell: Callable[[str], str]) -> Span:
    runs = tuple([(spell(text), style) for text, style in span.runs]) if span.runs else ()
    text = "".join([text for text, _ in runs]) if runs else spell(span.text)
    if text == span.text:
        return span
    box = span.left, span.top, span.right, span.bottom
    return Span(
        text, *box, span.size, span.bold, span.mono, None, None, runs, span.look, span.order
    )
