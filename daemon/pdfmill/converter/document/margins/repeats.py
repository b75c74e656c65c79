"""Margin text that shows itself by coming again, in the same place, on nearby pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from pdfmill.converter.document.margins.page_numbers import NAMES_PAGE, NUMBER_AT_END, PAGE_NUMBER
from pdfmill.converter.document.margins.strips import APART, BODY_SHARE, MARGIN, REACH, Edge, Strip
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Page

_SAME_PLACE = 0.02
"""Of the page's height: how far a running line may move from page to page."""
_USUALLY = 0.5
"""The share of the pages that a line must be on to be running, if it looks like body or title."""
_MARGIN_BLOCKS = 3
"""How many blocks two pages may share through their margins alone."""
_FEW_PAGES = 3
"""A line that is on so many pages repeats. A document with no more may well repeat nothing."""
_NEARBY = -2, -1, 1, 2
"""Left and right pages may each have their own header."""

_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_SET_OFF = re.compile(r"[|·•–—-] ?\d|\d ?(?:[|·•–—/-]|of \d)")

Pattern = tuple[str | None, int | None]
"""What would be the same on the next page, were a strip a running header: its words, and how far
a number in it is from the page's. The words may change with the section, or there is no number."""


class Repeats:
    """The strips of a whole document, by their patterns."""

    def __init__(self, pages: Sequence[Page], strips: Iterable[Strip]) -> None:
        self._pages = pages
        self.may_be_none = len(pages) <= _FEW_PAGES
        """Whether the document is so short that its margin text need not repeat."""
        self._patterns = {strip: list(_patterns(strip)) for strip in strips}
        self._seen: dict[tuple[Edge, Pattern], dict[int, Strip]] = defaultdict(dict)
        for strip, patterns in self._patterns.items():
            for pattern in patterns:
                self._seen[strip.kind, pattern][strip.page] = strip

    def is_stray_number(self, strip: Strip) -> bool:
        """Whether it is a bare number, and neither its page's nor in step with another page's."""
        if not (strip.text.isdecimal() and PAGE_NUMBER.fullmatch(strip.text)):
            return False
        offset = int(strip.text) - strip.page
        return offset != 0 and len(self._pages_by_offset[offset]) < 2

    def shared(self, strip: Strip) -> Iterator[Pattern]:
        """Those of its patterns that a nearby page shows in the same place."""
        for pattern in self._patterns.get(strip, ()):
            seen = self._seen[strip.kind, pattern]
            for step in _NEARBY if len(seen) > 1 else ():
                twin = seen.get(strip.page + step)
                if not twin or abs(twin.depth - strip.depth) >= _SAME_PLACE:
                    continue
                if pattern[0] is not None or not _has_own_figures(strip, twin):
                    yield pattern
                    break

    def is_running(self, strip: Strip) -> bool:
        for pattern in self.shared(strip):
            seen = self._seen[strip.kind, pattern]
            is_often = len(seen) >= min(_FEW_PAGES, len(self._pages)) or strip.depth <= MARGIN
            # A line that is all there is on its pages is their body, wherever it stands.
            has_body = any(each.rest for each in seen.values())
            if is_often and has_body and self._may_run(strip, pattern, len(seen)):
                return True
        return False

    def _may_run(self, strip: Strip, pattern: Pattern, times: int) -> bool:
        (words, offset), share = pattern, times / len(self._pages)
        if PAGE_NUMBER.fullmatch(strip.text):
            return strip.depth <= (MARGIN if offset is None else REACH)
        if strip.is_larger:  # A letterhead, but not a title that a few slides share.
            is_usual = share > _USUALLY and len(self._pages) >= _FEW_PAGES
            return is_usual and offset is None and strip.depth <= MARGIN
        if offset is not None and not strip.is_smaller and _counts_in_the_body(strip):
            return False
        if strip.depth <= MARGIN:
            return True
        if offset is None and (2 * share < _USUALLY or strip.gap < 2 * APART * strip.line):
            return False  # This far in, it may be a column head or a note under a long table.
        if offset is None and strip.page in self._like_pages:
            return False  # Where most of the page repeats, that is no sign of anything.
        footnote = words is None and strip.kind == "footer" and len(strip.blocks) == 1
        return strip.depth < REACH and strip.rest > BODY_SHARE * len(strip.text) and not footnote

    @cached_property
    def _pages_by_offset(self) -> dict[int | None, set[int]]:
        """At either edge, since a chapter's first page may have its number at the foot."""
        pages: dict[int | None, set[int]] = defaultdict(set)
        for (_, (_, offset)), seen in self._seen.items():
            pages[offset].update(seen)
        return pages

    @cached_property
    def _like_pages(self) -> set[int]:
        """Those that say mostly the same as a neighbour, as form letters and payslips do."""
        texts = [
            {text.text for block in page.blocks for text in block.texts} for page in self._pages
        ]
        like = set()
        for (before, theirs), (page, own) in pairwise(zip(self._pages, texts, strict=True)):
            shared = list(map(len, own & theirs))
            if len(shared) > _MARGIN_BLOCKS and sum(shared) > _USUALLY * sum(map(len, own)):
                like |= {before.number, page.number}
        return like


def _patterns(strip: Strip) -> Iterator[Pattern]:
    text = strip.text
    if strip.is_one_line and (numbers := list(_NUMBER.finditer(text))):
        for number in numbers:
            words = f"{text[: number.start()]}#{text[number.end() :]}".replace(" ", "")
            yield words, int(number[0]) - strip.page
        for number in NUMBER_AT_END.finditer(text):
            yield None, int(number[0]) - strip.page
    if text:
        yield text.replace(" ", ""), None


def _counts_in_the_body(strip: Strip) -> bool:
    """Whether its number reads as part of the text, though it keeps step with the pages."""
    text = strip.text
    if ends_sentence(text, or_colon=True) and not text[0].isdigit():
        return True
    if NAMES_PAGE.search(text) or len(strip.blocks) > 1 or _SET_OFF.search(text):
        return False
    return not NUMBER_AT_END.search(text) or (strip.kind == "header" and strip.is_numbered_label)


def _has_own_figures(strip: Strip, twin: Strip) -> bool:
    """Whether the two are one wording filled in with several numbers, as sums or citations are."""
    if _NUMBER.split(strip.text) != _NUMBER.split(twin.text):
        return False
    pairs = zip(_NUMBER.findall(strip.text), _NUMBER.findall(twin.text), strict=True)
    return any(int(a) - int(b) not in (0, strip.page - twin.page) for a, b in pairs)
