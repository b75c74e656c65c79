"""Taking running headers, footers and page numbers out of the body.

A strip of text near the top or bottom edge goes if it is set apart from the body and either
repeats on nearby pages or carries the page number. A document too short to repeat anything is
judged by the look of the strip alone. Whatever goes is returned, once for each wording.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from pdfmill.markdown.margin_lines import MOST_STRIPS, REACH, Strip, in_side_margin, strips_of
from pdfmill.markdown.page_numbers import (
    NAMES_PAGE,
    PAGE_NUMBER,
    is_label_of,
    is_number_under_text,
    section_numbers,
)
from pdfmill.model import Page

_MARGIN = 0.085
"""The share of the page's height, from its edge, in which body text is seldom set."""
_BRINK = 0.04
"""The same for the share in which it never is."""
_SHORT_MARGIN = 0.13
"""The same for the share in which a line may be margin text by its look alone."""
_SAME_PLACE = 0.02
"""Of the page's height: how far a running line may move from page to page."""
_APART = 0.4
"""Lines of white space between margin text and the body. Twice that if the two are set alike."""
_EVEN = 0.25
"""The share by which the gaps between evenly spaced lines may differ."""
_USUALLY = 0.5
"""The share of the pages that a line must be on to be running, if it looks like body or title."""
_LARGER, _SMALLER = 0.15, 0.05
"""The shares by which a size must differ from the body's to count as such."""
_TITLE = 18
"""Points. A heading that is larger is a title, even on a slide whose body is as large."""
_BODY_SHARE = 4
"""How many times as long as a line of margin text the rest of its page is, at least."""
_MARGIN_BLOCKS = 3
"""How many blocks two pages may share through their margins alone."""
_LEAST_BODY = 50
"""Characters on a page, below which a lone number may be a part of what it says."""
_FEW_PAGES = 3
"""A line that is on so many pages repeats. A document with no more may well repeat nothing."""
_FIRST_PAGE = 500
"""A number that is further ahead of the page's may be an invoice's, and each is worth keeping."""
_NEARBY = range(-2, 3)
"""Left and right pages may each have their own header."""

_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_NUMBER_AT_END = re.compile(r"^(\d{1,4})(?= )|(?<= )(\d{1,4})$")
_ONE_LINE = re.compile(r".{0,200}")
_SENTENCE = re.compile(r"(?:\S+ ){6}.*[.:?]")
_FOLIO = re.compile(r"\d{1,3} [^\W\d]")
_SET_OFF = re.compile(r"[|·•–—-] ?\d|\d ?(?:[|·•–—/-]|of \d)")
_NUMBERED_LABEL = re.compile(r"(?:[^\d ]+ ){1,2}#?\d+")
_IMPRINT = re.compile(
    r"©|www\.|https?://| \| |\b(?:doi|issn|copyright|confidential|download\w*|rights reserved"
    r"|printed|published|digiti[sz]ed|vol\.|volume|rev\.|revision|version)(?!\w)",
    re.IGNORECASE,
)
_CAPTION = re.compile(
    r"(?:tab|fig|abb)(?:le|ure|elle|leau|la|ura)?\.? ?[A-Z]?[-.]?\d", re.IGNORECASE
)
_NOTE = re.compile(r"\\?[*†‡§¹²³]|\d{1,2}[.)]? ?[^\W\d].{15}|(?:Notes?|Sources?)\b")


def without_margins(pages: Sequence[Page]) -> tuple[list[Page], dict[str, list[str]]]:
    """The pages' bodies, and the `headers` and `footers` that were taken from them."""
    judge = _Judge(pages)
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    bodies = []
    for page, edges in zip(pages, judge.edges, strict=True):
        strips = judge.margins(page, edges)
        for strip in sorted(strips, key=lambda strip: strip.blocks):
            copies[f"{strip.kind}s"].setdefault(*judge.copy_of(strip))
        gone = {at for strip in strips for at in strip.blocks}
        body = (
            replace(block, kind="paragraph") if block.kind in ("header", "footer") else block
            for at, block in enumerate(page.blocks)
            if at not in gone
        )
        bodies.append(replace(page, blocks=tuple(body)))
    return bodies, {name: list(texts.values()) for name, texts in copies.items()}


class _Judge:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.edges = [strips_of(page) for page in pages]
        self._pages = len(pages)
        self._body_size = _body_size(pages)
        self._seen: dict[Hashable, dict[int, Strip]] = defaultdict(dict)
        self._signs: dict[Strip, list[tuple[str | None, int | None]]] = {}
        for strip in (strip for edges in self.edges for edge in edges for strip in edge):
            self._signs[strip] = list(_signs(strip))
            for sign in self._signs[strip]:
                self._seen[strip.kind, sign][strip.page] = strip
        self._by_number = {page.number: page for page in pages}
        self._sections = section_numbers(pages)
        self._like_pages = _like_pages(pages)
        self._has_body = any(
            block.kind not in ("header", "footer") for page in pages for block in page.blocks
        )

    def margins(self, page: Page, edges: Sequence[Sequence[Strip]]) -> list[Strip]:
        found = [strip for edge in edges for strip in self._outside_body(edge)]
        taken = {at for strip in found for at in strip.blocks}
        last = len(page.blocks) - 1
        if not (edges[1] or self._sections) and is_number_under_text(page):
            found.append(Strip.of(page, "footer", [last]))
        for at, block in enumerate(page.blocks):
            declared = block.kind in ("header", "footer") and self._has_body
            if at not in taken and (declared or in_side_margin(block, page)):
                strip = Strip.of(page, "footer" if block.kind == "footer" else "header", [at])
                if not (declared and self._larger(strip)):  # Layout models take titles for headers.
                    found.append(strip)
        return [strip for strip in found if strip.text]

    def copy_of(self, strip: Strip) -> tuple[str, str]:
        """A key that is the same whatever the page number, and the text to keep."""
        key = text = strip.text
        if PAGE_NUMBER.fullmatch(text) or self._is_page_label(strip):
            return "", text
        for words, offset in self._repeats(strip):
            if offset is not None and offset < _FIRST_PAGE:
                number = strip.page + offset
                if not NAMES_PAGE.search(text):
                    text = text.removeprefix(f"{number} ").removesuffix(f" {number}").strip(" |")
                key = words or text
                break
        return "".join(filter(str.isalnum, key)), text

    def _outside_body(self, edge: Sequence[Strip]) -> list[Strip]:
        """The strips up to the last gap that has only margin text before it."""
        found: list[Strip] = []
        cut = 0
        for strip, inner in zip(edge[: MOST_STRIPS - 1], [*edge[1:], None], strict=False):
            if _CAPTION.match(strip.text) or (strip.page, strip.blocks[0]) in self._sections:
                break
            if self._is_page_label(strip) or self._is_running(strip) or self._looks_marginal(strip):
                found.append(strip)
                if strip.declared or self._ends_margin(strip, inner):
                    cut = len(found)
            elif strip.depth > _MARGIN or (strip.kind == "header" and _NOTE.match(strip.text)):
                break
        return found[:cut]

    def _is_page_label(self, strip: Strip) -> bool:
        page = self._by_number[strip.page]
        return is_label_of(strip.text, page) and strip.rest > 0 and not self._larger(strip)

    def _ends_margin(self, strip: Strip, inner: Strip | None) -> bool:
        alike = (
            inner and inner.size == strip.size and len(inner.text) < _BODY_SHARE * len(strip.text)
        )
        if inner and alike and math.isclose(strip.gap, inner.gap, rel_tol=_EVEN):
            return False  # The first of evenly spaced lines.
        return strip.gap > _APART * (2 if alike else 1) * strip.line

    def _repeats(self, strip: Strip) -> Iterator[tuple[str | None, int | None]]:
        """Those of its signs that a nearby page shows in the same place."""
        for sign in self._signs.get(strip, ()):
            seen = self._seen[strip.kind, sign]
            twins = (seen.get(strip.page + step) for step in _NEARBY if step)
            placed = [
                twin for twin in twins if twin and abs(twin.depth - strip.depth) < _SAME_PLACE
            ]
            if any(sign[0] is not None or not _has_own_figures(strip, twin) for twin in placed):
                yield sign

    def _is_running(self, strip: Strip) -> bool:
        for words, offset in self._repeats(strip):
            seen = self._seen[strip.kind, (words, offset)]
            if len(seen) >= min(_FEW_PAGES, self._pages) or strip.depth <= _MARGIN:
                share = len(seen) / self._pages
                if self._may_run(strip, words, offset, share) and self._has_company(seen):
                    return True
        return False

    def _may_run(self, strip: Strip, words: str | None, offset: int | None, share: float) -> bool:
        if PAGE_NUMBER.fullmatch(strip.text):
            return strip.depth <= (_MARGIN if offset is None else REACH)
        if self._larger(strip):  # A letterhead, but not a title that a few slides share.
            return (
                share > _USUALLY
                and self._pages >= _FEW_PAGES
                and offset is None
                and strip.depth <= _MARGIN
            )
        if offset is not None and not self._smaller(strip) and _counts_in_the_body(strip):
            return False
        if strip.depth <= _MARGIN:
            return True
        if offset is None and strip.page in self._like_pages:
            return False  # Where most of the page repeats, that is no sign of anything.
        if offset is None and (2 * share < _USUALLY or strip.gap < 2 * _APART * strip.line):
            return False  # This far in, it may be a column head or a note under a long table.
        footnote = words is None and strip.kind == "footer" and len(strip.blocks) == 1
        return strip.depth < REACH and strip.rest > _BODY_SHARE * len(strip.text) and not footnote

    def _has_company(self, seen: dict[int, Strip]) -> bool:
        """A line that is all there is on its pages is their body, wherever it stands."""
        return any(strip.rest for strip in seen.values())

    def _looks_marginal(self, strip: Strip) -> bool:
        text = strip.text
        if PAGE_NUMBER.fullmatch(text):
            apart = strip.depth <= _MARGIN or strip.gap > strip.line
            return apart and strip.depth < 2 * _MARGIN and strip.rest > _LEAST_BODY
        if (
            self._pages > _FEW_PAGES
            or strip.depth > _SHORT_MARGIN
            or _BODY_SHARE * len(text) > strip.rest
            or not _ONE_LINE.fullmatch(text)
        ):
            return False
        if _NOTE.match(text) and (strip.kind == "footer" or not text[0].isascii()):
            return False
        if strip.kind == "header" and strip.spread and not strip.heading and _FOLIO.match(text):
            return True
        sentence = _SENTENCE.fullmatch(text)
        if self._smaller(strip) and strip.depth <= _MARGIN:
            return self._reads_marginal(strip) or (strip.gap > strip.line and not sentence)
        # A title may name a version or a volume too, but stands neither so high nor at the foot.
        no_title = strip.kind == "footer" or strip.depth < _BRINK
        if self._larger(strip) or strip.heading:
            return (
                no_title
                and strip.size < (1 + 2 * _LARGER) * self._body_size
                and self._reads_marginal(strip)
            )
        return self._reads_marginal(strip) and not sentence

    def _reads_marginal(self, strip: Strip) -> bool:
        if NAMES_PAGE.search(strip.text) or _IMPRINT.search(strip.text):
            return True
        styled = self._smaller(strip) or len(strip.blocks) > 1 or strip.text.isupper()
        numbered = _NUMBER_AT_END.search(strip.text) and not _is_label(strip)
        return strip.kind == "header" and bool(numbered) and (styled or strip.depth < _BRINK)

    def _larger(self, strip: Strip) -> bool:
        if strip.size and self._body_size:
            return strip.size > min(
                (1 + _LARGER) * self._body_size, _TITLE if strip.heading else math.inf
            )
        return strip.heading

    def _smaller(self, strip: Strip) -> bool:
        return 0 < strip.size < (1 - _SMALLER) * self._body_size


def _counts_in_the_body(strip: Strip) -> bool:
    """Whether its number reads as part of the text, though it keeps step with the pages."""
    text = strip.text
    if text.endswith((".", "?", ":")) and not text[0].isdigit():
        return True
    if NAMES_PAGE.search(text) or len(strip.blocks) > 1 or _SET_OFF.search(text):
        return False
    return not _NUMBER_AT_END.search(text) or (strip.kind == "header" and _is_label(strip))


def _has_own_figures(strip: Strip, twin: Strip) -> bool:
    """Whether the two are one wording filled in with several numbers, as sums or citations are."""
    if _NUMBER.split(strip.text) != _NUMBER.split(twin.text):
        return False
    pairs = zip(_NUMBER.findall(strip.text), _NUMBER.findall(twin.text), strict=True)
    return any(int(a) - int(b) not in (0, strip.page - twin.page) for a, b in pairs)


def _is_label(strip: Strip) -> bool:
    """Such as "Question 3", which may well be on page 3."""
    return len(strip.blocks) == 1 and bool(_NUMBERED_LABEL.fullmatch(strip.text))


def _signs(strip: Strip) -> Iterator[tuple[str | None, int | None]]:
    """What would be the same on the next page, were this a running header: its words, and how
    far a number in it is from the page's. The words may change with the section."""
    text = strip.text
    for number in _NUMBER.finditer(text) if _ONE_LINE.fullmatch(text) else ():
        words = f"{text[: number.start()]}#{text[number.end() :]}".replace(" ", "")
        yield words, int(number[0]) - strip.page
    if _ONE_LINE.fullmatch(text):
        for number in _NUMBER_AT_END.finditer(text):
            yield None, int(number[0]) - strip.page
    if text:
        yield text.replace(" ", ""), None


def _like_pages(pages: Sequence[Page]) -> set[int]:
    """Those that say mostly the same as a neighbour, as form letters and payslips do."""
    words = [
        {text: len(text) for block in page.blocks for text in (block.text, *chain(*block.rows))}
        for page in pages
    ]
    like = set()
    for (before, theirs), (page, own) in pairwise(zip(pages, words, strict=True)):
        shared = [own[text] for text in own.keys() & theirs.keys()]
        if len(shared) > _MARGIN_BLOCKS and sum(shared) > _USUALLY * sum(own.values()):
            like |= {before.number, page.number}
    return like


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for block in (block for page in pages for block in page.blocks):
        if block.font_size:
            sizes[block.font_size] += len(block.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
