"""The lines of a paragraph or a cell as one line, plain or with its styles."""

import re
from collections.abc import Iterable, Iterator, Sequence

from pdfmill.converter.page.spans import Span, bounds
from pdfmill.converter.text import hyphens
from pdfmill.converter.text.hyphens import SOFT_HYPHEN, line_break
from pdfmill.converter.text.lines import plain_line, styled_line
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import PLAIN, Run, Style, Text

_RAISED = re.compile("[⁽⁰¹²³⁴-⁹⁾]+ ?")
_FLUSH = 0.3
"""Ems within which the ends of justified lines agree."""


def unwrapped(lines: Iterable[str]) -> str:
    """Join wrapped lines to judge their words, with a guess at each hyphen between them."""
    return hyphens.unwrapped(lines, justified=True).replace(SOFT_HYPHEN, "")


def inline(lines: Sequence[Span], skip: int = 0) -> Text:
    """Join wrapped lines for a block or a cell, less their first `skip` characters."""
    justified = len(lines) > 2 and _is_justified(lines)
    for span in lines[:-1] if justified else ():
        if span.text.rstrip().endswith("-"):
            record(Reason.HYPHEN, "-", SOFT_HYPHEN, bounds([span]))
    if not any(line.runs for line in lines):
        text = hyphens.unwrapped([line.text for line in lines], justified=justified)
        return Text(plain_line(text[skip:]))
    runs: list[Run] = []
    for line in filter(None, map(_stripped, lines)):
        if runs:
            (last, style), (first, next_style) = runs[-1], line[0]
            before = _text(runs[-3:])
            kept, gap = line_break(before, _text(line), justified=justified)
            if style == next_style and _is_one_token(last, first, style):
                kept, gap = len(before), ""
            runs[-1] = last[: len(last) - len(before) + kept] + gap, style
        runs += line
    for at, (text, style) in enumerate(runs):
        if not text.isascii():
            # A footnote's mark may be in a type of its own.
            is_mark = at and _RAISED.fullmatch(text) and style != runs[at - 1][1]
            runs[at] = text, PLAIN if is_mark else style
    return styled_line(without_start(runs, skip) if skip else runs)


def without_start(runs: Iterable[Run], characters: int) -> Iterator[Run]:
    for text, style in runs:
        yield text[characters:], style
        characters = max(0, characters - len(text))


def _text(runs: Iterable[Run]) -> str:
    return "".join([text for text, _ in runs])


def _stripped(line: Span) -> list[Run]:
    runs = list(line.runs or [(line.text, PLAIN)])
    for end in (0, -1):
        while runs and not runs[end][0].strip():
            del runs[end]
    if runs:
        runs[0] = runs[0][0].lstrip(), runs[0][1]
        runs[-1] = runs[-1][0].rstrip(), runs[-1][1]
    return runs


def _is_one_token(last: str, first: str, style: Style) -> bool:
    """Whether the line's end falls within an address, or after a hyphen in code."""
    address = last.rpartition(" ")[2] + first.partition(" ")[0] if style.link else ""
    return (len(address) > 12 and address in style.link) or (style.code and last.endswith("-"))


def _is_justified(lines: Sequence[Span]) -> bool:
    first, *full, _ = lines
    return 2 * sum(abs(line.right - first.right) < _FLUSH * first.size for line in full) > len(full)
