"""Taking running headers, footers and page numbers out of the body.

A strip of text near the top or bottom edge goes if it is set apart from the body, and `repeats` on
nearby pages or `looks` like margin text. Whatever goes is returned, once for each wording.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from pdfmill.converter.document.margins import looks
from pdfmill.converter.document.margins.page_numbers import (
    NAMES_PAGE,
    PAGE_NUMBER,
    is_among_figures,
    is_label_of,
    is_number_under_text,
    section_numbers,
)
from pdfmill.converter.document.margins.repeats import Repeats
from pdfmill.converter.document.margins.strips import (
    APART,
    BODY_SHARE,
    MARGIN,
    MARGIN_KINDS,
    MOST_STRIPS,
    Strip,
    in_side_margin,
    strips_of,
)
from pdfmill.model import Page

_EVEN = 0.25
"""The share by which the gaps between evenly spaced lines may differ."""
_FIRST_PAGE = 500
"""A number that is further ahead of the page's may be an invoice's, and each is worth keeping."""

_CAPTION = re.compile(
    r"(?:tab|fig|abb)(?:le|ure|elle|leau|la|ura)?\.? ?[A-Z]?[-.]?\d", re.IGNORECASE
)


def without_margins(pages: Sequence[Page]) -> tuple[list[Page], dict[str, list[str]]]:
    """The pages' bodies, and the `headers` and `footers` that were taken from them."""
    finder = _Finder(pages)
    copies: dict[str, dict[str, str]] = defaultdict(dict)
    bodies = []
    for page in pages:
        strips = finder.margins(page)
        for strip in sorted(strips, key=lambda strip: strip.blocks):
            copies[f"{strip.kind}s"].setdefault(*finder.copy_of(strip, page))
        gone = {at for strip in strips for at in strip.blocks}
        body = [
            replace(block, kind="paragraph") if block.kind in MARGIN_KINDS else block
            for at, block in enumerate(page.blocks)
            if at not in gone
        ]
        bodies.append(replace(page, blocks=tuple(body)))
    return bodies, {name: list(texts.values()) for name, texts in copies.items()}


class _Finder:
    """Finds each page's margin text, with what the whole document shows."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._body_size = _body_size(pages)
        self._edges = {page.number: strips_of(page, self._body_size) for page in pages}
        strips = [strip for top, bottom in self._edges.values() for strip in top + bottom]
        self._repeats = Repeats(pages, strips)
        self._sections = section_numbers(pages)
        self._has_body = any(b.kind not in MARGIN_KINDS for page in pages for b in page.blocks)

    def margins(self, page: Page) -> list[Strip]:
        top, bottom = self._edges[page.number]
        found = self._outside_body(top, page) + self._outside_body(bottom, page)
        taken = {at for strip in found for at in strip.blocks}
        if not (bottom or self._sections) and is_number_under_text(page):
            found.append(Strip.of(page, "footer", [len(page.blocks) - 1], self._body_size))
        for at, block in enumerate(page.blocks):
            declared = block.kind in MARGIN_KINDS and self._has_body
            if at not in taken and (declared or in_side_margin(block, page)):
                is_footer = block.kind == "footer"
                strip = Strip.of(page, "footer" if is_footer else "header", [at], self._body_size)
                if not (declared and strip.is_larger):  # Layout models take titles for headers.
                    found.append(strip)
        return [strip for strip in found if strip.text]

    def copy_of(self, strip: Strip, page: Page) -> tuple[str, str]:
        """A key that is the same whatever the page number, and the text to keep."""
        key = text = strip.text
        is_number = PAGE_NUMBER.fullmatch(text) and not self._repeats.is_stray_number(strip)
        if is_number or _is_page_label(strip, page):
            return "", text
        for words, offset in self._repeats.shared(strip):
            if offset is not None and offset < _FIRST_PAGE:
                number = strip.page + offset
                if not NAMES_PAGE.search(text):
                    text = text.removeprefix(f"{number} ").removesuffix(f" {number}").strip(" |")
                key = words or text
                break
        return "".join(filter(str.isalnum, key)), text

    def _outside_body(self, edge: Sequence[Strip], page: Page) -> list[Strip]:
        """The strips up to the last gap that has only margin text before it."""
        found: list[Strip] = []
        cut = 0
        for strip, inner in zip(edge[: MOST_STRIPS - 1], [*edge[1:], None], strict=False):
            if _CAPTION.match(strip.text) or (strip.page, strip.blocks[0]) in self._sections:
                break
            if self._is_marginal(strip, page):
                found.append(strip)
                if strip.declared or _ends_margin(strip, inner):
                    cut = len(found)
            elif strip.depth > MARGIN or (strip.kind == "header" and looks.NOTE.match(strip.text)):
                break
        return found[:cut]

    def _is_marginal(self, strip: Strip, page: Page) -> bool:
        if _is_page_label(strip, page):
            return True
        if self._repeats.is_stray_number(strip) and is_among_figures(page, strip.blocks[0]):
            return False
        if self._repeats.is_running(strip):
            return True
        if PAGE_NUMBER.fullmatch(strip.text):
            return looks.is_set_as_page_number(strip)
        return self._repeats.may_be_none and looks.is_marginal(strip)


def _is_page_label(strip: Strip, page: Page) -> bool:
    return is_label_of(strip.text, page) and strip.rest > 0 and not strip.is_larger


def _ends_margin(strip: Strip, inner: Strip | None) -> bool:
    alike = inner and inner.size == strip.size and len(inner.text) < BODY_SHARE * len(strip.text)
    if inner and alike and math.isclose(strip.gap, inner.gap, rel_tol=_EVEN):
        return False  # The first of evenly spaced lines.
    return strip.gap > APART * (2 if alike else 1) * strip.line


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for block in page.blocks:
            if block.font_size:
                sizes[block.font_size] += len(block.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
