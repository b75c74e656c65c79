"""What our own reading of a page has, and another engine's lacks.

Engines differ in order, in spacing and in hyphens. So a word counts as missing only if the engine
has it too seldom, and does not have it beside its neighbours either, however spaced.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, compress, groupby, islice, pairwise, repeat
from typing import NamedTuple

from pdfmill.converter.text.numerals import NUMBER
from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model import Block, Page, Survey
from pdfmill.model.geometry import holds_centre
from pdfmill.model.runs import EMPTY_CELL

_ANYWHERE = f"{UNSPACED.pattern[1:-1]}\uac00-\ud7af"
"""The letters of scripts whose lines break anywhere, Korean among them. Each counts as a word."""
_TOKEN = re.compile(rf"{NUMBER}|(?=\w)[{_ANYWHERE}]|[^\W\d_{_ANYWHERE}]+")
_SHIFTED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[₀-₉]+")
_NO_WORDS = re.compile(r"\[(?:redacted|x)\]|\(cid:\d+\)")
_NEGATIVE = re.compile(rf"(?<![^\s(])[-−–]({NUMBER})")
_AFTER_A_DASH = re.compile(rf"[-−–‐‑‒—] ?({NUMBER})")
_MATHS = re.compile(r"[=∀-⋿⟨⟩⟶-⟿α-ω⁰¹²³⁴-₉\U0001d400-\U0001d7ff]")
_SYMBOL = re.compile("[a-zα-ω]")
_WORD = re.compile(r"[^\W\d_]{4}")
_MARGIN = 0.1
"""The share of the page's height, at its top and bottom, from which an engine may drop a line."""
_FOLIO_MARGIN = 0.16
"""The same for a page number, which TeX sets further in."""
_MARGIN_LINES = 30
"""The most points of height that such a line, or two, may have."""
_LABEL = 40
"""A block with fewer characters may be a label in a figure."""
_SPAN = 20
"""Below a table's head, neighbouring cells that have this many characters in common are one."""
_LONGEST_NUMBER = 40
_RUN = 4
"""This many words in a row are a loss. Fewer are often only spelled in another way."""
_EMPTY = 0.8
"""The share of a block's words that are missing when an engine left its place empty."""


class Losses(NamedTuple):
    blocks: list[Block]
    """Those of ours whose place the engine left empty."""
    words: list[str]
    """Runs of words, and numbers, that it left out of the others or changed."""


class _Reading:
    """The words of a page, as one reader gave them."""

    def __init__(self, blocks: Iterable[Sequence[str]]) -> None:
        words = [word for block in blocks for word in block]
        self.counts = Counter(words)
        self.triples = Counter(_triples(["", *words, ""]))
        self.text = "".join(words)
        self._edges = {0, *accumulate(map(len, words))}

    def _places(self, words: Sequence[str]) -> Iterator[int]:
        """Where it has these in a row, however spaced, and not as part of a longer number."""
        run = "".join(words)
        at = self.text.find(run)
        while at >= 0:
            starts = at in self._edges or not run[:1].isdigit()
            if starts and (at + len(run) in self._edges or not run[-1:].isdigit()):
                yield at
            at = self.text.find(run, at + 1)

    def has(self, words: Sequence[str], times: int = 1) -> bool:
        if self.triples[tuple(words)] >= times:
            return True
        return len(list(islice(self._places(words), times))) == times


class _Comparison:
    """What is owed, against what the engine gave."""

    def __init__(self, owed: _Reading, given: _Reading) -> None:
        self._owed, self._given = owed, given
        self.lacking = owed.counts - given.counts
        self._lacking_letters = Counter(owed.text) - Counter(given.text)

    def changed(self, surplus: Counter[str]) -> Iterator[str]:
        """Numbers with another digit in them. The page may well have the right one elsewhere."""
        strangers = {
            (before, after): word
            for before, word, after in self._given.triples - self._owed.triples
            if word in surplus and _has_digits(word)
        }
        for before, word, after in self._owed.triples - self._given.triples if strangers else ():
            if _has_digits(word) and _differ_in_a_digit(word, strangers.get((before, after), word)):
                yield word

    def missing(self, words: Sequence[str], *, maths: bool) -> list[bool | None]:
        """For each word, whether it is. None if it is out of its place, but may be elsewhere."""
        if self.lacking.keys().isdisjoint(words):
            return [False] * len(words)
        return [
            False if self._is_in_place(words, at) else self._is_lacking(word, maths) or None
            for at, word in enumerate(words)
        ]

    def _is_in_place(self, words: Sequence[str], at: int) -> bool:
        if _has_digits(words[at]):
            return len(words) > 1 and self._is_kept(words[max(0, at - 1) : at + 2])
        starts = range(max(0, at - 2), min(at, max(0, len(words) - 3)) + 1)
        return any(self._is_kept(words[start : start + 3]) for start in starts)

    def _is_kept(self, run: Sequence[str]) -> bool:
        """A page may say the same thing twice, and then once is too seldom."""
        return self._given.has(run, max(1, self._owed.triples[tuple(run)]))

    def _is_lacking(self, word: str, maths: bool) -> bool:
        """In maths, symbols and indices run together in one reading and not in another.

        So only real words count there, and numbers of which the page lacks a digit.
        """
        if not maths or word not in self.lacking:
            return word in self.lacking
        if _has_digits(word):
            return any(digit in self._lacking_letters for digit in word if digit.isdigit())
        return len(word) > 2


def losses(page: Page, survey: Survey) -> Losses:
    theirs = [block for block in page.blocks if block.kind != "description"]
    given = _Reading(map(tokens_of, theirs))
    surplus = given.counts - count(survey.blocks)
    owed = list(_owed(page, survey, given, surplus))
    comparison = _Comparison(_Reading(words for _, words in owed), given)
    signed = [b for b, _ in owed if not survey.formulas and not _has_maths(b, survey)]
    found = Losses([], list(_lost_signs(signed, theirs, given)))
    if not survey.formulas:
        found.words.extend(comparison.changed(surplus))
    for block, words in owed:
        missing = comparison.missing(words, maths=_has_maths(block, survey))
        if all(_SYMBOL.fullmatch(word) for word in compress(words, missing)):
            continue
        is_empty = len(words) > 1 and missing.count(True) > _EMPTY * len(words)
        if is_empty and not given.has(words):
            found.blocks.append(block)
        else:
            found.words.extend(_runs(words, missing))
    return found


def _owed(
    page: Page, survey: Survey, given: _Reading, surplus: Counter[str]
) -> Iterator[tuple[Block, list[str]]]:
    """Our blocks with their words, less those that the engine rightly left out."""
    figures = [b.box for b in page.blocks if b.kind in ("image", "formula") and b.box]
    strangers = {blanked for word in surplus if _has_digits(word) for blanked in _blanked(word)}
    # An engine that does not say where its figures are may still leave out their labels.
    may_have_labels = survey.figures and not any(b.kind == "image" for b in page.blocks)
    for block in survey.blocks:
        if block.box and any(holds_centre(figure, block.box) for figure in figures):
            continue
        words = tokens_of(_spans_once(block))
        is_label = may_have_labels and not block.rows and len(block.text) < _LABEL
        if is_label or _is_in_margin(block, page):
            long_numbers = (word for word in words if _has_digits(word) and len(word) > 1)
            is_changed = any(not strangers.isdisjoint(_blanked(word)) for word in long_numbers)
            if not is_changed and not (len(words) > 1 and given.has(words)):
                continue
        yield block, words


def _has_maths(block: Block, survey: Survey) -> bool:
    """A formula's scraps, such as a sum's limits, may have no sign of maths of their own."""
    if block.rows:
        return False
    return bool(_MATHS.search(block.text)) or (survey.formulas and not _WORD.search(block.text))


def _is_in_margin(block: Block, page: Page) -> bool:
    if block.kind in ("header", "footer") or not block.box:
        return True
    _, top, _, bottom = block.box
    margin = (_FOLIO_MARGIN if block.text.isdecimal() else _MARGIN) * page.height
    return bottom - top < _MARGIN_LINES and (bottom < margin or top > page.height - margin > 0)


def _blanked(number: str) -> Iterator[str]:
    """Two numbers that differ in one digit have one of these in common."""
    for at in range(min(len(number), _LONGEST_NUMBER)):
        yield f"{number[:at]}?{number[at + 1 :]}"


def _differ_in_a_digit(number: str, other: str) -> bool:
    return number != other and not set(_blanked(number)).isdisjoint(_blanked(other))


def _triples(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], strict=False)


def _lost_signs(ours: Sequence[Block], theirs: Sequence[Block], given: _Reading) -> Iterator[str]:
    """Negative numbers that the engine has only without their minus."""
    negative = Counter(n for block in ours for n in _NEGATIVE.findall(_text(block)))
    if negative:
        negative -= Counter(n for block in theirs for n in _AFTER_A_DASH.findall(_text(block)))
    return (f"-{number}" for number in negative if number in given.counts)


def _runs(words: Sequence[str], missing: Sequence[bool | None]) -> Iterator[str]:
    start = run = 0
    for at, word in enumerate(words):
        if missing[at] is False:
            start, run = at + 1, 0
        elif missing[at]:
            run += 1
            if _has_digits(word):
                yield word
            elif run == _RUN:
                yield " ".join(words[max(start, at - 2 * _RUN) : at + 1])


def count(blocks: Iterable[Block]) -> Counter[str]:
    return Counter(token for block in blocks for token in tokens_of(block))


def tokens_of(block: Block) -> list[str]:
    return tokens(_text(block))


def tokens(text: str) -> list[str]:
    """Words in lower case, and numbers."""
    # A raised figure is parted from its number, whether or not the engine knows it for one.
    text = _SHIFTED.sub(r" \g<0> ", _NO_WORDS.sub(" ", text))
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def _text(block: Block) -> str:
    return f"{block.marker} {block.all_text}"


def _spans_once(block: Block) -> Block:
    """We repeat a cell in each place that it spans. Other engines need not."""
    rows = [tuple(cell for cell, _ in groupby(row)) for row in block.rows[:2]]
    for above, row in pairwise(block.rows[1:]):
        beside = zip(row, (EMPTY_CELL, *row), chain(above, repeat(EMPTY_CELL)), strict=False)
        rows.append(tuple(c for c, *others in beside if len(c.text) < _SPAN or c not in others))
    return replace(block, rows=tuple(rows)) if rows else block


def _has_digits(word: str) -> bool:
    return word[0].isdigit()
