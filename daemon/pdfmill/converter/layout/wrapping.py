"""The lines of a paragraph or a cell as one line, plain or with its styles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from pdfmill.converter.page.spans import Span, bounds
from pdfmill.converter.text.hyphens import Vocabulary
from pdfmill.converter.text.lines import plain_line, styled_line
from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import (
    PLAIN,
    Run,
    Style,
    Text,
)

_SOFT_HYPHEN = "\xad"
_RAISED = re.compile("[⁽⁰¹²³⁴-⁹⁾]+ ?")
_HANGING = re.compile(r"(?:und|oder) |(?:and|or) \w+-")
"""What follows a hyphen that ends a word, as in "pre- and post-war"."""
_MANY_BREAKS = 4
"""Lines that end in a hyphen. So many on one page were broken by the typesetter."""
_FLUSH, _NEAR_EDGE = 0.3, 3
"""Ems within which the ends of justified lines agree, and those of ragged ones."""


class Hyphens:
    """Tells a word's own hyphen from a typesetter's, by the rest of the page."""

    def __init__(self, phrases: Sequence[Span]) -> None:
        self._phrases = phrases

    def is_own(self, before: str, after: str) -> bool:
        """Of the hyphen that ends one line, before the next."""
        known = self._vocabulary.has_hyphen(before, after)
        return not self._breaks_words if known is None else known

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(" ".join([phrase.text for phrase in self._phrases]))

    @cached_property
    def _breaks_words(self) -> bool:
        """Text that is set ragged seldom does, nor does a typesetter mix two kinds of hyphen."""
        broken = [p for p in self._phrases if p.text.rstrip().endswith("-")]
        if _SOFT_HYPHEN in self._vocabulary.text or not broken:
            return not broken
        if len(broken) >= _MANY_BREAKS:
            return True
        edge, em = broken[0].right, broken[0].size
        beside = [p.right for p in self._phrases if abs(p.right - edge) < _NEAR_EDGE * em]
        return 2 * sum(abs(right - edge) < _FLUSH * em for right in beside) > len(beside)


def unwrapped(lines: Iterable[str], hyphens: Hyphens | None = None) -> str:
    """Wrapped lines as one, with the words that were broken at a line's end made whole."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        seam = _seam(text, line, hyphens) if text else ""
        text = text[:-1] + line if seam is None else text + seam + line
    return text.replace(_SOFT_HYPHEN, "")


def inline(lines: Sequence[Span], skip: int = 0, hyphens: Hyphens | None = None) -> Text:
    """The same with its styles, less its first `skip` characters."""
    whole = _inline(lines, skip, hyphens)
    for line, following in pairwise(lines):
        end = line.text.rstrip()
        if end.endswith("-") and end[-3:-1] + following.text.lstrip()[:1] in whole.text:
            record(Reason.HYPHEN, "-", "", bounds([line]))
    return whole


def _inline(lines: Sequence[Span], skip: int, hyphens: Hyphens | None) -> Text:
    if not any(line.runs for line in lines):
        return Text(plain_line(unwrapped([line.text for line in lines], hyphens)[skip:]))
    runs: list[Run] = []
    for line in filter(None, map(_stripped, lines)):
        if runs:
            (last, style), (first, next_style) = runs[-1], line[0]
            seam = _seam(_text(runs[-3:]), _text(line), hyphens)
            if style == next_style and _is_one_token(last, first, style):
                seam = ""
            runs[-1] = last[:-1] if seam is None else last + seam, style
        runs += line
    for at, (text, style) in enumerate(runs):
        if not text.isascii():
            text = text.replace(_SOFT_HYPHEN, "")
            # A footnote's mark may be in a type of its own.
            is_mark = _RAISED.fullmatch(text) and style != runs[at - 1][1]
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


def _seam(text: str, line: str, hyphens: Hyphens | None) -> str | None:
    """What goes between them. None if the hyphen that ends the text goes too."""
    end = text[-1]
    if end == _SOFT_HYPHEN:
        return None
    if end == "-" and text[-2:-1].isalnum() and not _HANGING.match(line):
        word = text[text.rfind(" ") + 1 : -1]
        is_broken = word[-1].islower() and line[0].islower() and not re.search("[-/@]", word)
        if is_broken and hyphens:
            is_broken = not hyphens.is_own(word, line)
        return None if is_broken else ""
    if end in "–—":
        return "" if text[-2:-1].strip() else " "
    return "" if line > "\u0e00" and UNSPACED.match(line) and UNSPACED.match(end) else " "
