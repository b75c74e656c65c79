"""Putting back the raised and lowered figures that an engine set on the line.

docling gives `10 6` for 10⁶, and `report 1 says` for a footnote's mark. Our own reading of the page
knows better. A figure is changed only where the letters around it are the same in both readings.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from pdfmill.converter.output.inline import inline_texts, rewritten, words_of
from pdfmill.model import Block, Page

_BEFORE, _AFTER = 10, 4
"""How many letters on either side of a figure must agree."""
_FIGURE = re.compile(r"\[\^(\d+)\]|[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾]+|[₀-₎]+")
_LETTER = re.compile(r"`[^`]*`|\]\([^\s()]*\)|\[\^[^\s\]]+\]|&#?\w+;|([^\W_])")
"""Group 1 is a letter or digit of Markdown's running text. The rest is there to be skipped."""
_MINUS = "[-−–]"


class _Figure(NamedTuple):
    written: str
    """As it should stand, such as `⁻³` or `[^1]`."""
    level: str
    """As it is when set on the line."""
    offset: int
    """How many letters of its context come before it."""
    preceding: str
    following: str
    """The characters before and after it on the page."""


def with_raised(page: Page) -> Page:
    if page.ocr or not page.survey or not (figures := _figures(page.survey.blocks)):
        return page
    texts = _texts(page.blocks)
    places = [[m.start() for m in _LETTER.finditer(text) if m[1]] for text in texts]
    letters = "".join(text[at] for text, own in zip(texts, places, strict=True) for at in own)
    starts = [0, *accumulate(map(len, places))]
    found: dict[int, list[tuple[int, _Figure]]] = defaultdict(list)
    for context, same in figures.items():
        # Read more often than the page has it, some of them are something else.
        if letters.count(context) <= len(same):
            for start in _occurrences(letters, context):
                first = start + same[0].offset
                index = bisect_right(starts, first) - 1
                if first > starts[index]:  # What it is attached to is in the same text.
                    found[index].append((places[index][first - 1 - starts[index]] + 1, same[0]))
    for index, own in found.items():
        for at, figure in sorted(own, reverse=True):
            texts[index] = _set(texts[index], at, figure)
    return replace(page, blocks=_with_texts(page.blocks, iter(texts)))


def _figures(blocks: Sequence[Block]) -> dict[str, list[_Figure]]:
    """By their contexts, where these stand for nothing else on the page."""
    figures: dict[str, list[_Figure]] = defaultdict(list)
    texts = [words_of(text, notes=True) for text in _texts(blocks)]
    for text in texts:
        for match in _FIGURE.finditer(text):
            start, end = match.span()
            before = _letters(text[max(0, start - 4 * _BEFORE) : start])[-_BEFORE:]
            after = _letters(text[end : end + 4 * _AFTER])[:_AFTER]
            if before and (digits := _letters(match[0])):
                figure = _Figure(
                    match[0], _level(match), len(before), text[start - 1], text[end : end + 1]
                )
                figures[before + digits + after].append(figure)
    whole = "".join(map(_letters, texts)) if figures else ""
    return {
        context: same
        for context, same in figures.items()
        if whole.count(context) == len(same) and len({figure[:3] for figure in same}) == 1
    }


def _set(text: str, at: int, figure: _Figure) -> str:
    """`at` is just past the last letter before the figure."""
    signs = (_MINUS if sign == "−" else re.escape(sign) for sign in figure.level)
    # A mark may be printed as `1)`, and engines put spaces on both sides of what is raised.
    bracket = r"\)?" * (figure.written.endswith("]") and figure.following != ")")
    space = " ?" * bool(figure.following.strip())
    level = re.compile(rf"([\W_]{{0,8}}?) ?{' ?'.join(signs)}{bracket}{space}")
    if not (match := level.match(text, at)):
        return text
    rest = text[match.end() :]
    # A bracket straight after a mark would make a link of it.
    gap = " " * (figure.written.endswith("]") and rest.startswith("("))
    return text[:at] + match[1] + " " * figure.preceding.isspace() + figure.written + gap + rest


def _level(figure: re.Match[str]) -> str:
    return figure[1] or unicodedata.normalize("NFKC", figure[0])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _FIGURE.sub(_level, text)))


def _occurrences(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + len(part))


def _texts(blocks: Sequence[Block]) -> list[str]:
    return [text for block in blocks if block.kind != "description" for text in inline_texts(block)]


def _with_texts(blocks: Sequence[Block], texts: Iterator[str]) -> tuple[Block, ...]:
    """The reverse of `_texts`."""
    return tuple(
        block if block.kind == "description" else rewritten(block, lambda _: next(texts))
        for block in blocks
    )
