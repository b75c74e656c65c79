"""Superscripts and subscripts, spelled so that 10³ does not become 103."""

from collections.abc import Callable
from itertools import pairwise

from msgspec import structs

from pdfmill.converter.page.spans.span import WORD_GAP, Row, Span
from pdfmill.converter.text.raised import lowered, raised
from pdfmill.model.facts import PHRASE_GAP

_SIZE = 0.4, 0.9
"""Of a script, at least and at most, in ems of the text that it is set to."""
_RISE = 0.15, 1.0
"""Ems above the line, at least and at most."""
_FULL_SIZE_RISE = 0.3
"""Ems. Only so much shows that a script of the line's own size is raised."""
_DROP = 0.07
"""Ems below the line, at least."""
_LONGEST = 16
"""Characters."""

_Spelling = Callable[[str], str]
_SIGNS: dict[_Spelling | None, str] = {raised: "^", lowered: "_"}


def with_scripts(row: Row) -> Row:
    """A script is set to the text before it if that is near, and otherwise to the text after it."""
    parts: Row = []
    scripts: list[tuple[Span, _Spelling]] = []
    line, last = None, row[0]
    for span, following in zip(row, [*row[1:], row[-1]], strict=True):
        if line and span.left - last.right < PHRASE_GAP * line.size:
            spell = _spelling(span, line)
        elif following.left - span.right < PHRASE_GAP * following.size:
            spell = _spelling(span, following)
        else:
            spell = None
        last = span
        if spell:
            scripts.append((span, spell))
            continue
        if scripts:
            parts += _written(scripts)
            scripts = []
        parts.append(line := span)
    return parts + _written(scripts) if scripts else parts


def is_raised_beside(span: Span, host: Span) -> bool:
    return _spelling(span, host) is raised


def _spelling(span: Span, host: Span) -> _Spelling | None:
    """How to write the span if it is raised or lowered. OCR's baselines are too rough to tell."""
    if span.bottom == host.bottom and span.size == host.size:
        return None
    if (
        len(span.text) >= _LONGEST
        or not (span.look and span.look.painted)
        or host.text.strip() in ("•", "*")
    ):
        return None
    rise = (host.baseline - span.baseline) / host.size
    if _SIZE[0] < span.size / host.size < _SIZE[1]:
        return raised if _RISE[0] < rise < _RISE[1] else lowered if rise < -_DROP else None
    touches = host.left <= span.left < host.right + WORD_GAP * host.size
    return raised if touches and _FULL_SIZE_RISE < rise < _RISE[1] else None


def _written(scripts: list[tuple[Span, _Spelling]]) -> Row:
    """Of a stack, such as +0.3 over -0.1, one is written whole before the other."""
    if len(scripts) == 1:
        return [_respelled(*scripts[0])]
    if any(one is not other and b.left < a.centre for (a, one), (b, other) in pairwise(scripts)):
        first = scripts[0][1]
        scripts = sorted(scripts, key=lambda script: script[1] is not first)
    parts = [_respelled(*scripts[0])]
    for (host, one), (span, other) in pairwise(scripts):
        parts.append(_respelled(span, other))
        are_digits = one is other and host.text[-1].isdecimal() and span.text[0].isdecimal()
        # There are no twice raised digits, and 2²³ is another number than 2²^³.
        if are_digits and (sign := _SIGNS.get(_spelling(span, host))):
            parts[-1] = structs.replace(parts[-1], text=sign + parts[-1].text, runs=())
    return parts


def _respelled(span: Span, spell: _Spelling) -> Span:
    runs = tuple([(spell(text), style) for text, style in span.runs]) if span.runs else ()
    text = "".join([text for text, _ in runs]) if runs else spell(span.text)
    if text == span.text:
        return span
    box = span.left, span.top, span.right, span.bottom
    return Span(
        text, *box, span.size, span.bold, span.mono, None, None, runs, span.look, span.order
    )
