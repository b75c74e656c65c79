"""Telling which strips are margin text.

One is if it is set apart from the body, and is the page's number, repeats on nearby pages, or is a
publisher's imprint.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pdfmill.converter.document.margins.strips import (
    MARGIN,
    MARGIN_KINDS,
    MOST_STRIPS,
    REACH,
    Edge,
    Strip,
    edges_of,
    is_slim,
    strip_of,
)
from pdfmill.converter.text.numerals import ROMAN
from pdfmill.converter.text.sentences import CAPTION, ends_sentence
from pdfmill.model import Block, Box, Page

_SAME_PLACE = 0.02
"""Of the page's height or width: how far a line may be from where it is expected."""
_APART = 0.4
"""Lines of white space between margin text and the body. Twice that if the two are set alike."""
_IN_TITLE = 1.5
"""Lines of white space between the lines of one title, at most."""
_BODY_SHARE = 4
"""How many times as long as a line of margin text the rest of its page is, at least."""
_LEAST_BODY = 50
"""Characters on a page, below which a lone number may be a part of what it says."""
_LONGEST_LINE = 200
"""Characters."""
_FEW_PAGES = 3
"""A line that is on so many pages repeats. A document with no more may well repeat nothing."""
_BANNER = 0.75
"""The share of the slides that a large line must be on. On fewer it is their section's title."""
_SLIDE = 600
"""Characters on a wide page, below which it is a slide."""
_NEARBY = -2, -1, 1, 2
"""Left and right pages may each have their own header."""
_FIRST_PAGE = 2000
"""A number that is further ahead of the page's is an invoice's or a year, and counts no pages."""

_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]gina|p[aá]g\.|sida|side|strona|стр\.|第)"
PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*(?:{_PAGE_WORD} ?\d{{1,5}}|[1-9]\d{{0,2}}|(?-i:{ROMAN}))"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?[-–—\])页 ]*",
    re.IGNORECASE,
)
_LONE_NUMBER = re.compile(r"[-–—( ]*([1-9][0-9]{0,2})[-–—) ]*")
_NAMES_PAGE = re.compile(rf"\b{_PAGE_WORD} ?\d", re.IGNORECASE)
_DIGITS = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_NUMBER_AT_END = re.compile(r"^\d{1,4}(?= )|(?<= )\d{1,4}$")
_SET_OFF = re.compile(r"[|·•–—-] ?\d|\d ?(?:[|·•–—/-]|of \d)")
_NUMBERED_LABEL = re.compile(r"(?:[^\d ]+ ){1,2}#?\d+")
_FOLIO = re.compile(r"\d{1,3} \D{8,}|\D+\d{0,2}\D{8,} \d{1,3}")
IMPRINT = re.compile(
    r"\b(?:doi|issn|arxiv|download(?:ed| date)|(?:published|digiti[sz]ed) by|et al|vol\.|volume"
    r"|revision)(?!\w)",
    re.IGNORECASE,
)
FACT = re.compile(
    r"\d{5}|\d{2,4}(?:[ ./-]\d{2,4}){2} ?\d\d|\d{3}\W{1,2}\d{3}\W\d{4}|\d[.,]\d\d\b(?!\.)|\w@\w"
    r"|\b(?:IBAN|BIC|VAT|Tel|Phone|Fax|GmbH|AG|Ltd|Limited|LLC|Inc|SARL|Street|Road|Box)\b"
    r"|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
)
"""An account, a telephone, an amount, an address or a firm."""

_Pattern = tuple[str | None, int | None]
"""What would be the same on the next page, were a strip a running header: its words, and how far
a number in it is from the page's. The words may change with the section, or there is no number."""


class Finder:
    """Finds each page's margin text, with what the whole document shows."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = len(pages)
        self._body_size = _body_size(pages)
        self._has_body = any(b.kind not in MARGIN_KINDS for page in pages for b in page.blocks)
        self._last_numbers = {page.number: _number_under_text(page) for page in pages}
        self._edges = {page.number: edges_of(page) for page in pages}
        strips = [strip for edges in self._edges.values() for edge in edges for strip in edge]
        self._patterns = {strip: list(_patterns(strip)) for strip in strips}
        self._seen: dict[tuple[Edge, _Pattern], dict[int, Strip]] = defaultdict(dict)
        for strip, patterns in self._patterns.items():
            for pattern in patterns:
                self._seen[strip.edge, pattern][strip.page.number] = strip

    def margins(self, page: Page) -> list[Strip]:
        found = [strip for edge in self._edges[page.number] for strip in self._outside_body(edge)]
        taken = {at for strip in found for at in strip.places}
        for at, block in enumerate(page.blocks):
            if at in taken:
                continue
            if block.kind in MARGIN_KINDS and self._has_body:
                strip = strip_of(page, "footer" if block.kind == "footer" else "header", [at])
                if not self.is_larger(strip):  # Layout models take titles for headers.
                    found.append(strip)
            elif _is_stamp_up_the_side(block):
                found.append(strip_of(page, "header", [at]))
            elif edge := _edge_of_own_number(block, page):
                found.append(strip_of(page, edge, [at]))
            elif at == len(page.blocks) - 1 and self._ends_in_its_number(page):
                found.append(strip_of(page, "footer", [at]))
        return [strip for strip in found if strip.text]

    def wording(self, strip: Strip) -> tuple[str, str]:
        """Return a key that is the same whatever the page's number, and the text to keep."""
        key = text = strip.text
        if _is_page_label(strip) or (PAGE_NUMBER.fullmatch(text) and not self._is_stray(strip)):
            return "", text
        for words, offset in self._shared(strip):
            if offset is not None:
                number = strip.page.number + offset
                if not _NAMES_PAGE.search(text):
                    text = text.removeprefix(f"{number} ").removesuffix(f" {number}").strip(" |")
                key = words or text
                break
        return "".join(filter(str.isalnum, key)), text

    def _ends_in_its_number(self, page: Page) -> bool:
        """A printed web page has its number where its text happens to end."""
        if not (number := self._last_numbers[page.number]):
            return False
        if any(self._last_numbers.get(page.number + step) == number + step > 0 for step in (-1, 1)):
            return True
        is_prose = any(block.text.count(" ") > 50 for block in page.blocks)
        return is_prose and ends_sentence(page.blocks[-2].text)

    def _outside_body(self, edge: Sequence[Strip]) -> list[Strip]:
        """Return the margin text up to the last gap that parts it from the body."""
        found: list[Strip] = []
        cut = 0
        for strip, inner in zip(edge[: MOST_STRIPS - 1], [*edge[1:], None], strict=False):
            if CAPTION.match(strip.text):
                break
            if inner and _opens_title(strip, inner) and not self._is_marginal(inner):
                break
            if self._is_marginal(strip):
                found.append(strip)
                if strip.is_declared or _ends_margin(strip, inner):
                    cut = len(found)
                if PAGE_NUMBER.fullmatch(strip.text) and inner and inner.text.isdecimal():
                    break  # A page has one number.
            elif strip.depth > MARGIN:
                break
        return found[:cut]

    def _is_marginal(self, strip: Strip) -> bool:
        if _is_page_label(strip) and not self.is_larger(strip):
            return True
        if any(self._runs(strip, pattern) for pattern in self._shared(strip)):
            return True
        if PAGE_NUMBER.fullmatch(strip.text):
            is_apart = strip.depth <= MARGIN or strip.gap > 1
            return is_apart and strip.depth < 2 * MARGIN and strip.rest > _LEAST_BODY
        return self._pages <= _FEW_PAGES and self._is_imprint(strip)

    def _shared(self, strip: Strip) -> Iterator[_Pattern]:
        """Yield those of its patterns that a nearby page shows in the same place."""
        for pattern in self._patterns.get(strip, ()):
            seen = self._seen[strip.edge, pattern]
            twins = (seen.get(strip.page.number + step) for step in _NEARBY)
            if any(twin and abs(twin.depth - strip.depth) < _SAME_PLACE for twin in twins):
                yield pattern

    def _runs(self, strip: Strip, pattern: _Pattern) -> bool:
        seen, (words, offset) = self._seen[strip.edge, pattern], pattern
        share, in_margin = len(seen) / self._pages, strip.depth <= MARGIN
        # A line that is all there is on its pages is their body, wherever it stands.
        if not any(each.rest for each in seen.values()):
            return False
        if not in_margin and len(seen) < min(_FEW_PAGES, self._pages):
            return False
        if PAGE_NUMBER.fullmatch(strip.text):
            return in_margin or (offset is not None and strip.depth <= REACH)
        if offset is not None and in_margin and _NAMES_PAGE.search(strip.text):
            return not _counts_in_the_body(strip)
        if self.is_larger(strip):  # A slide's banner, but not a title that a few slides share.
            is_common = share > (_BANNER if _is_on_slide(strip) else 1 / 2)
            return in_margin and offset is None and is_common and self._pages >= _FEW_PAGES
        if offset is not None and not self._is_smaller(strip) and _counts_in_the_body(strip):
            return False
        if in_margin:
            return True
        if offset is None and strip.edge == "header" and _is_on_slide(strip):
            return False  # Slides that build on one another share a subtitle.
        if offset is None and (share < 1 / 4 or strip.gap < 2 * _APART):
            return False  # This far in, it may be a column head or a note under a long table.
        if offset is None and self._pages < _FEW_PAGES and not self._is_smaller(strip):
            return False  # Two letters may well begin with the same date and greeting.
        is_note = words is None and strip.edge == "footer" and len(strip.places) == 1
        return strip.depth < REACH and strip.rest > _BODY_SHARE * len(strip.text) and not is_note

    def _is_imprint(self, strip: Strip) -> bool:
        """Tell whether it is a journal's or a book's line, with no other page to go by."""
        text = strip.text
        if strip.depth > 1.6 * MARGIN or len(text) > min(_LONGEST_LINE, strip.rest / _BODY_SHARE):
            return False
        if strip.edge == "header" and any(block.kind == "heading" for block in strip.blocks):
            return False
        if IMPRINT.search(text):
            is_authors = strip.edge == "header" and text.endswith("et al.") and text[0].isdecimal()
            return is_authors or not (ends_sentence(text) or text[0] in "*†‡¹²³")
        if strip.edge == "footer" or not _FOLIO.fullmatch(text) or FACT.search(text):
            return False
        first, last = strip.blocks[0].box, strip.blocks[-1].box
        width = last[2] - first[0] if first and last else 0
        # The number stands far from the words, and so the line is wider than its letters.
        return width > max(strip.page.width / 2, 0.75 * len(text) * strip.size)

    def _is_stray(self, strip: Strip) -> bool:
        """Tell whether it is a bare number, and neither its page's nor in step with another's."""
        if not strip.text.isdecimal() or not (offset := int(strip.text) - strip.page.number):
            return False
        edges: tuple[Edge, ...] = ("header", "footer")
        return sum(len(self._seen[edge, (None, offset)]) for edge in edges) < 2

    def is_larger(self, strip: Strip) -> bool:
        is_heading = any(block.kind == "heading" for block in strip.blocks)
        if not (strip.size and self._body_size):
            return is_heading
        return strip.size > 1.15 * self._body_size or (is_heading and strip.size > 18)

    def _is_smaller(self, strip: Strip) -> bool:
        return 0 < strip.size < 0.95 * self._body_size


def _patterns(strip: Strip) -> Iterator[_Pattern]:
    text, page = strip.text, strip.page.number
    if len(text) <= _LONGEST_LINE:
        for number in _DIGITS.finditer(text):
            if (offset := int(number[0]) - page) < _FIRST_PAGE:
                yield f"{text[: number.start()]}#{text[number.end() :]}".replace(" ", ""), offset
                if number.group() == text or _NUMBER_AT_END.match(text, number.start()):
                    yield None, offset
    if text:
        yield text.replace(" ", ""), None


def _counts_in_the_body(strip: Strip) -> bool:
    """Tell whether its number reads as part of the text, though it keeps step with the pages."""
    text = strip.text
    if ends_sentence(text, or_colon=True) and not text[0].isdigit():
        return True
    if _NAMES_PAGE.search(text) or len(strip.places) > 1 or _SET_OFF.search(text):
        return False
    is_label = strip.edge == "header" and _NUMBERED_LABEL.fullmatch(text)
    return bool(is_label) or not _NUMBER_AT_END.search(text)


def _is_on_slide(strip: Strip) -> bool:
    return strip.page.width > strip.page.height and strip.rest < _SLIDE


def _opens_title(strip: Strip, inner: Strip) -> bool:
    """Tell whether it is set as one with the title under it, like a firm over its balance sheet."""
    if strip.edge != "header" or strip.gap > _IN_TITLE or strip.size != inner.size:
        return False
    is_centred = all(
        block.bold and block.box and _is_centred(block.box, strip.page)
        for block in strip.blocks + inner.blocks
    )
    return is_centred and inner.blocks[0].kind == "heading" and not _DIGITS.search(strip.text)


def _is_centred(box: Box, page: Page) -> bool:
    return abs(box[0] + box[2] - page.width) < 2 * _SAME_PLACE * page.width


def _ends_margin(strip: Strip, inner: Strip | None) -> bool:
    alike = inner and inner.size == strip.size and len(inner.text) < _BODY_SHARE * len(strip.text)
    if inner and alike and math.isclose(strip.gap, inner.gap, rel_tol=0.25):
        return False  # The first of evenly spaced lines.
    return strip.gap > _APART * (2 if alike else 1)


def _is_page_label(strip: Strip) -> bool:
    """Tell whether it is the number that the file itself gives the page, such as `A-1`."""
    label = strip.page.survey and strip.page.survey.label
    if not (label and strip.rest and label in strip.text):
        return False
    return bool(PAGE_NUMBER.fullmatch(strip.text.replace(label, "1")))


def _edge_of_own_number(block: Block, page: Page) -> Edge | None:
    """Find "Page 2 of 4" in a margin, where it may stand beside text that stays."""
    if not (block.box and PAGE_NUMBER.fullmatch(block.text) and len(page.blocks) > 1):
        return None
    is_named = _NAMES_PAGE.search(block.text)
    if block.box[1] > (1 - MARGIN) * page.height:
        return "footer" if is_named or block.text == str(page.number) else None
    return "header" if is_named and block.box[3] < MARGIN * page.height else None


def _number_under_text(page: Page) -> int:
    """Return the centred number that stands apart under the page's text, or 0."""
    if len(page.blocks) < 2 or not (found := _LONE_NUMBER.fullmatch(page.blocks[-1].text)):
        return 0
    *_, before, number = page.blocks
    if not (before.box and number.box and number.font_size) or number.bold:
        return 0
    is_apart = number.box[1] - before.box[3] > number.font_size
    is_plain = number.font_size <= 1.15 * (before.font_size or number.font_size)
    return int(found[1]) if is_apart and is_plain and _is_centred(number.box, page) else 0


def _is_stamp_up_the_side(block: Block) -> bool:
    return is_slim(block) and len(block.text) < _LONGEST_LINE and bool(IMPRINT.search(block.text))


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for block in page.blocks:
            if block.font_size:
                sizes[block.font_size] += len(block.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
