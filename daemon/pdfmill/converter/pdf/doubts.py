"""The stretches of a page's characters in which PDFium's words cannot be taken as they come."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from pdfmill.converter.pdf.characters import Stretch
from pdfmill.converter.text.scripts import ACCENT, RTL, UNSPACED, beyond_ascii

_FROM_ACCENT = re.compile(rf"{ACCENT.pattern}\S*")
_RTL_LINE = re.compile(rf"^[^\n]*?{RTL.pattern}.*", re.MULTILINE)
# Four short words or more. It begins at a space, which is much quicker to look for.
_SHORT_WORDS = re.compile(r" (?:\S\S? ){2,}\S\S?(?!\S)")
_SHORT_WORD_AT_END = re.compile(r"(?<!\S)\S\S?\Z")
_SPACED_OUT = 0.25
"""The share of a line that is spaces, beyond which its letters may be spaced out."""
_VERTICAL = 0.25
"""The share of a page in Chinese or Japanese, beyond which its text may run downwards."""


class Doubts(NamedTuple):
    apart: Container[int]
    """The places whose words must not be joined to their neighbours."""
    loose: set[int]
    """Those whose words must be read letter by letter."""


def doubts_in(text: str) -> Doubts:
    foreign, short = beyond_ascii(text), _short_words(text)
    loose = _spaced_lines(text, short)
    if "`" in text or ACCENT.search(foreign):
        loose += _accented_words(text)
    if RTL.search(foreign):
        loose += [found.span() for found in _RTL_LINE.finditer(text)]
    if len(UNSPACED.findall(foreign)) > _VERTICAL * len(text):
        return Doubts(range(len(text)), _within(loose))
    return Doubts(_within(loose + short), _within(loose))


def _accented_words(text: str) -> Iterator[Stretch]:
    for found in _FROM_ACCENT.finditer(text):
        start, end = found.span()
        while start and not text[start - 1].isspace():
            start -= 1
        yield start, end


def _short_words(text: str) -> list[Stretch]:
    places = []
    for found in _SHORT_WORDS.finditer(text):
        start, end = found.span()
        if first := _SHORT_WORD_AT_END.search(text, max(0, start - 2), start):
            places.append((first.start(), end))
        elif found[0].count(" ") > 3:
            places.append((start + 1, end))
    return places


def _spaced_lines(text: str, short: list[Stretch]) -> list[Stretch]:
    text += "\n"
    lines = {
        (text.rfind("\n", 0, start) + 1, text.find("\n", end))
        for start, end in short
        if text[start:end].replace(" ", "").isalpha()
    }
    return [(a, b) for a, b in lines if text.count(" ", a, b) > _SPACED_OUT * (b - a)]


def _within(places: Iterable[Stretch]) -> set[int]:
    return set().union(*starmap(range, places))
