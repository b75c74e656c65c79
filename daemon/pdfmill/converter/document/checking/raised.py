"""Putting back the superscripts and subscripts that an engine set on the line.

docling gives `10 6` for 10⁶, and `report 1 says` for a footnote's mark. Our own reading of the page
knows better. One is changed only where the letters around it are the same in both readings.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from pdfmill.model import Block, Page
from pdfmill.model.runs import Styled, placed_runs, spliced

_BEFORE, _AFTER = 10, 4
"""How many letters on either side of a script must agree."""
_SCRIPT = re.compile(r"[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾]+|[₀-₎]+")
_SKIPPED = ("description", "code", "formula")
"""The kinds of block in which nothing is raised."""
_MINUS = "[-−–]"


class _Script(NamedTuple):
    written: str
    """As it should stand, such as `⁻³`."""
    level: str
    """As it is when set on the line."""
    offset: int
    """How many letters of its context come before it."""
    preceding: str
    following: str
    """The characters before and after it on the page."""


def with_raised(page: Page) -> Page:
    if page.ocr or not page.survey or not (scripts := _scripts(page.survey.blocks)):
        return page
    texts = _texts(page.blocks)
    places = list(map(_letter_places, texts))
    letters = "".join(text.text[at] for text, own in zip(texts, places, strict=True) for at in own)
    starts = [0, *accumulate(map(len, places))]
    found: dict[int, list[tuple[int, _Script]]] = defaultdict(list)
    for context, same in scripts.items():
        # Read more often than the page has it, some of them are something else.
        if letters.count(context) <= len(same):
            for start in _occurrences(letters, context):
                first = start + same[0].offset
                index = bisect_right(starts, first) - 1
                if first > starts[index]:  # What it is attached to is in the same text.
                    found[index].append((places[index][first - 1 - starts[index]] + 1, same[0]))
    for index, own in found.items():
        for at, script in sorted(own, reverse=True):
            texts[index] = _set(texts[index], at, script)
    return replace(page, blocks=_with_texts(page.blocks, iter(texts)))


def _scripts(blocks: Sequence[Block]) -> dict[str, list[_Script]]:
    """By their contexts, where these stand for nothing else on the page."""
    scripts: dict[str, list[_Script]] = defaultdict(list)
    texts = [text.text for text in _texts(blocks)]
    for text in texts:
        for match in _SCRIPT.finditer(text):
            start, end = match.span()
            before = _letters(text[max(0, start - 4 * _BEFORE) : start])[-_BEFORE:]
            after = _letters(text[end : end + 4 * _AFTER])[:_AFTER]
            if before and (digits := _letters(match[0])):
                script = _Script(
                    match[0], _level(match), len(before), text[start - 1], text[end : end + 1]
                )
                scripts[before + digits + after].append(script)
    whole = "".join(map(_letters, texts)) if scripts else ""
    return {
        context: same
        for context, same in scripts.items()
        if whole.count(context) == len(same) and len({script[:3] for script in same}) == 1
    }


def _letter_places(text: Styled) -> list[int]:
    """Return where the letters and digits of its running text are."""
    running = (range(a, b) for a, b, style in placed_runs(text) if not (style.code or style.note))
    return [at for stretch in running for at in stretch if text.text[at].isalnum()]


def _set(text: Styled, at: int, script: _Script) -> Styled:
    """Raise or lower the script. `at` is just past the last letter before it."""
    signs = (_MINUS if sign == "−" else re.escape(sign) for sign in script.level)
    # Engines put spaces on both sides of what is raised.
    space = " ?" * bool(script.following.strip())
    level = re.compile(rf"([\W_]{{0,8}}?) ?{' ?'.join(signs)}{space}")
    if not (match := level.match(text.text, at)):
        return text
    written = " " * script.preceding.isspace() + script.written
    return spliced(text, [(match.end(1), match.end(), written, None)])


def _level(script: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", script[0])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, _SCRIPT.sub(_level, text)))


def _occurrences(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + len(part))


def _texts(blocks: Sequence[Block]) -> list[Styled]:
    return [text for block in blocks if block.kind not in _SKIPPED for text in block.texts]


def _with_texts(blocks: Sequence[Block], texts: Iterator[Styled]) -> tuple[Block, ...]:
    """Put back what `_texts` took out."""
    return tuple(b if b.kind in _SKIPPED else b.rewritten(lambda _: next(texts)) for b in blocks)
