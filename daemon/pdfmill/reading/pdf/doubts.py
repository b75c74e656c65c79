"""The stretches of a page's characters in which PDFium's words cannot be taken as they come."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from pdfmill.reading.pdf.characters import Place
from pdfmill.reading.scripts import ACCENTS, RTL, UNSPACED

ACCENT = re.compile(f"[{''.join(ACCENTS)}]")

_ACCENTED = re.compile(rf"(?<!\S)\S*?{ACCENT.pattern}\S*")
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
    short = _short_words(text)
    loose = _spaced_lines(text, short)
    if "`" in text or (not text.isascii() and ACCENT.search(text)):
        loose += [found.span() for found in _ACCENTED.finditer(text)]
    if not text.isascii() and RTL.search(text):
        loose += [found.span() for found in _RTL_LINE.finditer(text)]
    if not text.isascii() and len(UNSPACED.findall(text)) > _VERTICAL * len(text):
        return Doubts(range(len(text)), _within(loose))
    return Doubts(_within(loose + short), _within(loose))


def _short_words(text: str) -> list[Place]:
    places = []
    for found in _SHORT_WORDS.finditer(text):
        start, end = found.span()
        if first := _SHORT_WORD_AT_END.search(text, max(0, start - 2), start):
            places.append((first.start(), end))
        elif found[0].count(" ") > 3:
            places.append((start + 1, end))
    return places


def _spaced_lines(text: str, short: list[Place]) -> list[Place]:
    text += "\n"
    lines = {
        (text.rfind("\n", 0, start) + 1, text.find("\n", end))
        for start, end in short
        if text[start:end].replace(" ", "").isalpha()
    }
    return [(a, b) for a, b in lines if text.count(" ", a, b) > _SPACED_OUT * (b - a)]


def _within(places: Iterable[Place]) -> set[int]:
    return {at for place in places for at in range(*place)}
