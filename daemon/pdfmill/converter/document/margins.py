"""Taking page numbers, and running headers and footers, out of the body.

A strip of text near the top or bottom edge goes if it is set apart from the body, and is the page's
number, repeats on nearby pages, or is a publisher's imprint. One that holds facts, as a letterhead
does, stays once: a header on its first page, and a footer on its last.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pdfmill.converter.output.inline import plain
from pdfmill.converter.text.lines import plain_line
from pdfmill.converter.text.numerals import ROMAN
from pdfmill.converter.text.sentences import CAPTION, ends_sentence
from pdfmill.model import Block, Page

_MARGIN, _REACH = 0.085, 0.2
"""Shares of the page's height from its edge: where body text is seldom set, and where it begins at
the latest."""
_SAME_PLACE = 0.02
"""Of the page's height or width: how far a line may be from where it is expected."""
_APART = 0.4
"""Lines of white space between margin text and the body. Twice that if the two are set alike."""
_BODY_SHARE = 4
"""How many times as long as a line of margin text the rest of its page is, at least."""
_LEAST_BODY = 50
"""Characters on a page, below which a lone number may be a part of what it says."""
_LONGEST_LINE, _LONGEST_STRIP = 200, 1200
"""Characters in a line, and in a strip such as a page's legal notice."""
_MOST_STRIPS = 6
"""From each edge."""
_FEW_PAGES = 3
"""A line that is on so many pages repeats. A document with no more may well repeat nothing."""
_NEARBY = -2, -1, 1, 2
"""Left and right pages may each have their own header."""
_FIRST_PAGE = 2000
"""A number that is further ahead of the page's is an invoice's or a year, and counts no pages."""

_MARGIN_KINDS = ("header", "footer")
_TEXT_KINDS = ("paragraph", "heading", "list_item", *_MARGIN_KINDS)

_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]gina|p[aá]g\.|sida|side|strona|стр\.|第)"
_PAGE_NUMBER = re.compile(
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
_IMPRINT = re.compile(
    r"\b(?:doi|issn|arxiv|download(?:ed| date)|(?:published|digiti[sz]ed) by|et al|vol\.|volume"
    r"|revision)(?!\w)",
    re.IGNORECASE,
)
_FACT = re.compile(
    r"\d{5}|\d{2,4}(?:[ ./-]\d{2,4}){2} ?\d\d|\d{3}\W{1,2}\d{3}\W\d{4}|\d[.,]\d\d\b(?!\.)|\w@\w"
    r"|\b(?:IBAN|BIC|VAT|Tel|Phone|Fax|GmbH|AG|Ltd|Limited|LLC|Inc|SARL|Street|Road|Box)\b"
    r"|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b"
)
"""An account, a telephone, an amount, an address or a firm."""

_Edge = Literal["header", "footer"]
_Pattern = tuple[str | None, int | None]
"""What would be the same on the next page, were a strip a running header: its words, and how far
a number in it is from the page's. The words may change with the section, or there is no number."""


@dataclass(slots=True, eq=False)
class _Strip:
    """Blocks that stand side by side. Engines differ in how they cut a line, but not a strip."""

    page: Page
    edge: _Edge
    places: list[int]
    """Among the page's blocks, from left to right."""
    text: str
    size: float
    """The largest font size, or 0 if the engine gives none."""
    depth: float = _REACH * 3 / 4
    """How far it reaches into the page, as a share of the height."""
    gap: float = math.inf
    """The lines of white space between it and the next strip inwards."""
    rest: int = 0
    """The characters on the rest of the page."""

    @property
    def blocks(self) -> list[Block]:
        return [self.page.blocks[at] for at in self.places]

    @property
    def is_declared(self) -> bool:
        """Whether the engine itself took all of it for margin text."""
        return all(block.kind in _MARGIN_KINDS for block in self.blocks)


def without_margins(pages: Sequence[Page]) -> tuple[list[Page], dict[str, list[str]]]:
    """Return the pages' bodies, and one copy of each of their `headers` and `footers`."""
    finder = _Finder(pages)
    copies: dict[tuple[_Edge, str], list[tuple[_Strip, str]]] = defaultdict(list)
    for page in pages:
        for strip in sorted(finder.margins(page), key=lambda strip: strip.places):
            key, text = finder.wording(strip)
            copies[strip.edge, key].append((strip, text))
    gone: dict[int, set[int]] = defaultdict(set)
    texts: dict[str, list[str]] = defaultdict(list)
    for (edge, _), found in copies.items():
        texts[f"{edge}s"].append(text := found[0][1])
        if _FACT.search(text) and not _IMPRINT.search(text):
            del found[0 if edge == "header" else -1]
        for strip, _ in found:
            gone[strip.page.number].update(strip.places)
    return [_without(page, gone[page.number]) for page in pages], dict(texts)


def _without(page: Page, gone: set[int]) -> Page:
    body = [
        replace(block, kind="paragraph") if block.kind in _MARGIN_KINDS else block
        for at, block in enumerate(page.blocks)
        if at not in gone
    ]
    return replace(page, blocks=tuple(body))


class _Finder:
    """Finds each page's margin text, with what the whole document shows."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = len(pages)
        self._body_size = _body_size(pages)
        self._has_body = any(b.kind not in _MARGIN_KINDS for page in pages for b in page.blocks)
        self._last_numbers = {page.number: _number_under_text(page) for page in pages}
        self._edges = {page.number: _edges(page) for page in pages}
        strips = [strip for edges in self._edges.values() for edge in edges for strip in edge]
        self._patterns = {strip: list(_patterns(strip)) for strip in strips}
        self._seen: dict[tuple[_Edge, _Pattern], dict[int, _Strip]] = defaultdict(dict)
        for strip, patterns in self._patterns.items():
            for pattern in patterns:
                self._seen[strip.edge, pattern][strip.page.number] = strip

    def margins(self, page: Page) -> list[_Strip]:
        found = [strip for edge in self._edges[page.number] for strip in self._outside_body(edge)]
        taken = {at for strip in found for at in strip.places}
        for at, block in enumerate(page.blocks):
            if at in taken:
                continue
            if block.kind in _MARGIN_KINDS and self._has_body:
                strip = _strip(page, "footer" if block.kind == "footer" else "header", [at])
                if not self._is_larger(strip):  # Layout models take titles for headers.
                    found.append(strip)
            elif _is_stamp_up_the_side(block):
                found.append(_strip(page, "header", [at]))
            elif edge := _edge_of_own_number(block, page):
                found.append(_strip(page, edge, [at]))
            elif at == len(page.blocks) - 1 and self._ends_in_its_number(page):
                found.append(_strip(page, "footer", [at]))
        return [strip for strip in found if strip.text]

    def wording(self, strip: _Strip) -> tuple[str, str]:
        """Return a key that is the same whatever the page's number, and the text to keep."""
        key = text = strip.text
        if _is_page_label(strip) or (_PAGE_NUMBER.fullmatch(text) and not self._is_stray(strip)):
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

    def _outside_body(self, edge: Sequence[_Strip]) -> list[_Strip]:
        """Return the margin text up to the last gap that parts it from the body."""
        found: list[_Strip] = []
        cut = 0
        for strip, inner in zip(edge[: _MOST_STRIPS - 1], [*edge[1:], None], strict=False):
            if CAPTION.match(strip.text):
                break
            if self._is_marginal(strip):
                found.append(strip)
                if strip.is_declared or _ends_margin(strip, inner):
                    cut = len(found)
                if _PAGE_NUMBER.fullmatch(strip.text) and inner and inner.text.isdecimal():
                    break  # A page has one number.
            elif strip.depth > _MARGIN:
                break
        return found[:cut]

    def _is_marginal(self, strip: _Strip) -> bool:
        if _is_page_label(strip) and not self._is_larger(strip):
            return True
        if any(self._runs(strip, pattern) for pattern in self._shared(strip)):
            return True
        if _PAGE_NUMBER.fullmatch(strip.text):
            is_apart = strip.depth <= _MARGIN or strip.gap > 1
            return is_apart and strip.depth < 2 * _MARGIN and strip.rest > _LEAST_BODY
        return self._pages <= _FEW_PAGES and self._is_imprint(strip)

    def _shared(self, strip: _Strip) -> Iterator[_Pattern]:
        """Yield those of its patterns that a nearby page shows in the same place."""
        for pattern in self._patterns.get(strip, ()):
            seen = self._seen[strip.edge, pattern]
            twins = (seen.get(strip.page.number + step) for step in _NEARBY)
            if any(twin and abs(twin.depth - strip.depth) < _SAME_PLACE for twin in twins):
                yield pattern

    def _runs(self, strip: _Strip, pattern: _Pattern) -> bool:
        seen, (words, offset) = self._seen[strip.edge, pattern], pattern
        share, in_margin = len(seen) / self._pages, strip.depth <= _MARGIN
        # A line that is all there is on its pages is their body, wherever it stands.
        if not any(each.rest for each in seen.values()):
            return False
        if not in_margin and len(seen) < min(_FEW_PAGES, self._pages):
            return False
        if _PAGE_NUMBER.fullmatch(strip.text):
            return in_margin or (offset is not None and strip.depth <= _REACH)
        if offset is not None and in_margin and _NAMES_PAGE.search(strip.text):
            return not _counts_in_the_body(strip)
        if self._is_larger(strip):  # A slide's banner, but not a title that a few slides share.
            return in_margin and offset is None and share > 1 / 2 and self._pages >= _FEW_PAGES
        if offset is not None and not self._is_smaller(strip) and _counts_in_the_body(strip):
            return False
        if in_margin:
            return True
        if offset is None and (share < 1 / 4 or strip.gap < 2 * _APART):
            return False  # This far in, it may be a column head or a note under a long table.
        if offset is None and self._pages < _FEW_PAGES and not self._is_smaller(strip):
            return False  # Two letters may well begin with the same date and greeting.
        is_note = words is None and strip.edge == "footer" and len(strip.places) == 1
        return strip.depth < _REACH and strip.rest > _BODY_SHARE * len(strip.text) and not is_note

    def _is_imprint(self, strip: _Strip) -> bool:
        """Tell whether it is a journal's or a book's line, with no other page to go by."""
        text = strip.text
        if strip.depth > 1.6 * _MARGIN or len(text) > min(_LONGEST_LINE, strip.rest / _BODY_SHARE):
            return False
        if strip.edge == "header" and any(block.kind == "heading" for block in strip.blocks):
            return False
        if _IMPRINT.search(text):
            is_authors = strip.edge == "header" and text.endswith("et al.") and text[0].isdecimal()
            return is_authors or not (ends_sentence(text) or text[0] in "*†‡¹²³")
        if strip.edge == "footer" or not _FOLIO.fullmatch(text) or _FACT.search(text):
            return False
        first, last = strip.blocks[0].box, strip.blocks[-1].box
        width = last[2] - first[0] if first and last else 0
        # The number stands far from the words, and so the line is wider than its letters.
        return width > max(strip.page.width / 2, 0.75 * len(text) * strip.size)

    def _is_stray(self, strip: _Strip) -> bool:
        """Tell whether it is a bare number, and neither its page's nor in step with another's."""
        if not strip.text.isdecimal() or not (offset := int(strip.text) - strip.page.number):
            return False
        edges: tuple[_Edge, ...] = ("header", "footer")
        return sum(len(self._seen[edge, (None, offset)]) for edge in edges) < 2

    def _is_larger(self, strip: _Strip) -> bool:
        is_heading = any(block.kind == "heading" for block in strip.blocks)
        if not (strip.size and self._body_size):
            return is_heading
        return strip.size > 1.15 * self._body_size or (is_heading and strip.size > 18)

    def _is_smaller(self, strip: _Strip) -> bool:
        return 0 < strip.size < 0.95 * self._body_size


def _edges(page: Page) -> list[list[_Strip]]:
    """Return the strips at the top and those at the bottom, each from the edge inwards."""
    places = [
        at
        for at, block in enumerate(page.blocks)
        # A watermark has no box, and must not hide where the rest stands.
        if block.kind != "image" and (block.box or block.kind != "header") and not _is_slim(block)
    ]
    if page.height > 0 and all(page.blocks[at].box for at in places):
        edges = [list(_from_edge(page, edge, places)) for edge in ("header", "footer")]
    elif len(places) > 2:  # With no boxes, reading order must do.
        ends = _strip(page, "header", places[:1]), _strip(page, "footer", places[-1:])
        edges = [[strip] if _is_text(strip.blocks) else [] for strip in ends]
    else:
        return []
    total = sum([len(block.all_text) for block in page.blocks])
    for strip in edges[0] + edges[1]:
        strip.rest = total - sum([len(block.text) for block in strip.blocks])
    return edges


def _from_edge(page: Page, edge: _Edge, places: Sequence[int]) -> Iterator[_Strip]:
    spans = sorted(
        (box[1], box[3], box[0], at)
        if edge == "header"
        else (page.height - box[3], page.height - box[1], box[0], at)
        for at in places
        if (box := page.blocks[at].box)
    )
    start = 0
    for count in range(_MOST_STRIPS):
        if start == len(spans):
            return
        end, reach = start + 1, spans[start][1]
        while end < len(spans) and spans[end][0] < reach - 2:  # Lines may overlap a little.
            end, reach = end + 1, max(reach, spans[end][1])
        own = [at for *_, at in sorted(spans[start:end], key=lambda span: span[2])]
        # One strip beyond the margin shows whether the body goes on in the same way.
        is_beyond = reach > _REACH * page.height
        if (is_beyond and not count) or not _is_text([page.blocks[at] for at in own]):
            return
        strip = _strip(page, edge, own)
        strip.depth = reach / page.height
        strip.gap = (spans[end][0] - reach) / (strip.size or 10) if end < len(spans) else math.inf
        yield strip
        if is_beyond:
            return
        start = end


def _strip(page: Page, edge: _Edge, places: list[int]) -> _Strip:
    blocks = [page.blocks[at] for at in places]
    text = plain_line(" ".join(map(plain, blocks)))
    return _Strip(page, edge, places, text, max(block.font_size or 0 for block in blocks))


def _is_text(blocks: Sequence[Block]) -> bool:
    is_short = sum([len(block.text) for block in blocks]) < _LONGEST_STRIP
    return is_short and all(block.kind in _TEXT_KINDS for block in blocks)


def _patterns(strip: _Strip) -> Iterator[_Pattern]:
    text, page = strip.text, strip.page.number
    if len(text) <= _LONGEST_LINE:
        for number in _DIGITS.finditer(text):
            if (offset := int(number[0]) - page) < _FIRST_PAGE:
                yield f"{text[: number.start()]}#{text[number.end() :]}".replace(" ", ""), offset
                if number.group() == text or _NUMBER_AT_END.match(text, number.start()):
                    yield None, offset
    if text:
        yield text.replace(" ", ""), None


def _counts_in_the_body(strip: _Strip) -> bool:
    """Tell whether its number reads as part of the text, though it keeps step with the pages."""
    text = strip.text
    if ends_sentence(text, or_colon=True) and not text[0].isdigit():
        return True
    if _NAMES_PAGE.search(text) or len(strip.places) > 1 or _SET_OFF.search(text):
        return False
    is_label = strip.edge == "header" and _NUMBERED_LABEL.fullmatch(text)
    return bool(is_label) or not _NUMBER_AT_END.search(text)


def _ends_margin(strip: _Strip, inner: _Strip | None) -> bool:
    alike = inner and inner.size == strip.size and len(inner.text) < _BODY_SHARE * len(strip.text)
    if inner and alike and math.isclose(strip.gap, inner.gap, rel_tol=0.25):
        return False  # The first of evenly spaced lines.
    return strip.gap > _APART * (2 if alike else 1)


def _is_page_label(strip: _Strip) -> bool:
    """Tell whether it is the number that the file itself gives the page, such as `A-1`."""
    label = strip.page.survey and strip.page.survey.label
    if not (label and strip.rest and label in strip.text):
        return False
    return bool(_PAGE_NUMBER.fullmatch(strip.text.replace(label, "1")))


def _edge_of_own_number(block: Block, page: Page) -> _Edge | None:
    """Find "Page 2 of 4" in a margin, where it may stand beside text that stays."""
    if not (block.box and _PAGE_NUMBER.fullmatch(block.text) and len(page.blocks) > 1):
        return None
    is_named = _NAMES_PAGE.search(block.text)
    if block.box[1] > (1 - _MARGIN) * page.height:
        return "footer" if is_named or block.text == str(page.number) else None
    return "header" if is_named and block.box[3] < _MARGIN * page.height else None


def _number_under_text(page: Page) -> int:
    """Return the centred number that stands apart under the page's text, or 0."""
    if len(page.blocks) < 2 or not (found := _LONE_NUMBER.fullmatch(page.blocks[-1].text)):
        return 0
    *_, before, number = page.blocks
    if not (before.box and number.box and number.font_size) or number.bold:
        return 0
    is_apart = number.box[1] - before.box[3] > number.font_size
    is_centred = abs(number.box[0] + number.box[2] - page.width) < 2 * _SAME_PLACE * page.width
    is_plain = number.font_size <= 1.15 * (before.font_size or number.font_size)
    return int(found[1]) if is_apart and is_centred and is_plain else 0


def _is_slim(block: Block) -> bool:
    return bool(block.box and block.box[3] - block.box[1] > 5 * (block.box[2] - block.box[0]))


def _is_stamp_up_the_side(block: Block) -> bool:
    return _is_slim(block) and len(block.text) < _LONGEST_LINE and bool(_IMPRINT.search(block.text))


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for block in page.blocks:
            if block.font_size:
                sizes[block.font_size] += len(block.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
