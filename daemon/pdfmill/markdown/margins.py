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

from pdfmill.markdown.margin_lines import MOST_STRIPS, Strip, in_side_margin, strips_of
from pdfmill.model import Page

_MARGIN = 0.085
"""The share of the page's height, from its edge, in which body text is seldom set."""
_BRINK = 0.04
"""The same for the share in which it never is."""
_NEARBY = (-2, -1, 1, 2)
"""Left and right pages may each have their own header."""

_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]gina|p[aá]g\.|sida|side|strona|стр\.|第)"
_ROMAN = r"(?-i:(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
_NUMBER = re.compile(r"(?<!\d)\d{1,5}(?!\d)")
_PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*(?:{_PAGE_WORD} ?\d{{1,5}}|[1-9]\d{{0,2}}|{_ROMAN})"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?[-–—\])页 ]*",
    re.IGNORECASE,
)
_NAMES_PAGE = re.compile(rf"\b{_PAGE_WORD} ?\d", re.IGNORECASE)
_NUMBER_AT_END = re.compile(r"^(\d{1,4})(?= )|(?<= )(\d{1,4})$")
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
        self._has_body = any(
            block.kind not in ("header", "footer") for page in pages for block in page.blocks
        )

    def margins(self, page: Page, edges: Sequence[Sequence[Strip]]) -> list[Strip]:
        found = [strip for edge in edges for strip in self._outside_body(edge)]
        taken = {at for strip in found for at in strip.blocks}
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
        if _PAGE_NUMBER.fullmatch(text):
            return "", text
        for words, offset in self._repeats(strip):
            # Far from the page's own number, it may be an invoice's, and each is worth keeping.
            if offset is not None and offset < 500:
                number = strip.page + offset
                if not _NAMES_PAGE.search(text):
                    text = text.removeprefix(f"{number} ").removesuffix(f" {number}").strip(" |")
                key = words or text
                break
        return "".join(filter(str.isalnum, key)), text

    def _outside_body(self, edge: Sequence[Strip]) -> list[Strip]:
        """The strips up to the last gap that has only margin text before it."""
        found: list[Strip] = []
        cut = 0
        for strip, inner in zip(edge[: MOST_STRIPS - 1], [*edge[1:], None], strict=False):
            if _CAPTION.match(strip.text):
                break
            if self._is_running(strip) or self._looks_marginal(strip):
                found.append(strip)
                if strip.declared or self._ends_margin(strip, inner):
                    cut = len(found)
            elif strip.depth > _MARGIN:
                break
        return found[:cut]

    def _ends_margin(self, strip: Strip, inner: Strip | None) -> bool:
        alike = inner and inner.size == strip.size and len(inner.text) < 3 * len(strip.text)
        if inner and alike and math.isclose(strip.gap, inner.gap, rel_tol=0.25):
            return False  # The first of evenly spaced lines.
        return strip.gap > (0.8 if alike else 0.4) * strip.line

    def _repeats(self, strip: Strip) -> Iterator[tuple[str | None, int | None]]:
        """Those of its signs that a nearby page shows in the same place."""
        for sign in self._signs.get(strip, ()):
            seen = self._seen[strip.kind, sign]
            twins = (seen.get(strip.page + step) for step in _NEARBY)
            placed = [twin for twin in twins if twin and abs(twin.depth - strip.depth) < 0.02]
            if any(sign[0] is not None or not _has_own_figures(strip, twin) for twin in placed):
                yield sign

    def _is_running(self, strip: Strip) -> bool:
        for words, offset in self._repeats(strip):
            seen = self._seen[strip.kind, (words, offset)]
            if len(seen) >= min(3, self._pages) or strip.depth <= _MARGIN:
                share = len(seen) / self._pages
                if self._may_run(strip, words, offset, share) and self._has_company(seen):
                    return True
        return False

    def _may_run(self, strip: Strip, words: str | None, offset: int | None, share: float) -> bool:
        if _PAGE_NUMBER.fullmatch(strip.text):
            return strip.depth <= (_MARGIN if offset is None else 0.2)
        if self._larger(strip):  # A letterhead, but not a title that a few slides share.
            return share > 0.6 and self._pages > 2 and offset is None and strip.depth <= _MARGIN
        if offset is not None and not self._smaller(strip) and _counts_in_the_body(strip):
            return False
        if strip.depth <= _MARGIN:
            return True
        if offset is None and (share < 0.4 or strip.gap < 0.8 * strip.line):
            return False  # This far in, it may be a column head or a note under a long table.
        footnote = words is None and strip.kind == "footer" and len(strip.blocks) == 1
        return strip.depth < 0.2 and strip.rest > 4 * len(strip.text) and not footnote

    def _has_company(self, seen: dict[int, Strip]) -> bool:
        """A line that is all there is on its pages is their body, wherever it stands."""
        return any(strip.rest for strip, _ in zip(seen.values(), range(10), strict=False))

    def _looks_marginal(self, strip: Strip) -> bool:
        text = strip.text
        if _PAGE_NUMBER.fullmatch(text):
            apart = strip.depth <= _MARGIN or strip.gap > strip.line
            return apart and strip.depth < 0.16 and strip.rest > 50
        if self._pages > 3 or strip.depth > 0.13 or len(text) > min(200, strip.rest / 3):
            return False
        if strip.kind == "footer" and _NOTE.match(text):
            return False
        sentence = text.endswith((".", ":", "?")) and text.count(" ") > 5
        if self._smaller(strip) and strip.depth <= _MARGIN:
            return self._reads_marginal(strip) or (strip.gap > strip.line and not sentence)
        # A title may name a version or a volume too, but stands neither so high nor at the foot.
        no_title = strip.kind == "footer" or strip.depth < _BRINK
        if self._larger(strip) or strip.heading:
            return no_title and strip.size < 1.3 * self._body_size and self._reads_marginal(strip)
        return self._reads_marginal(strip) and not sentence

    def _reads_marginal(self, strip: Strip) -> bool:
        if _NAMES_PAGE.search(strip.text) or _IMPRINT.search(strip.text):
            return True
        styled = self._smaller(strip) or len(strip.blocks) > 1 or strip.text.isupper()
        numbered = _NUMBER_AT_END.search(strip.text) and not _is_label(strip)
        return strip.kind == "header" and bool(numbered) and (styled or strip.depth < _BRINK)

    def _larger(self, strip: Strip) -> bool:
        if strip.size and self._body_size:
            return strip.size > min(1.15 * self._body_size, 18 if strip.heading else math.inf)
        return strip.heading

    def _smaller(self, strip: Strip) -> bool:
        return 0 < strip.size < 0.95 * self._body_size


def _counts_in_the_body(strip: Strip) -> bool:
    """Whether its number reads as part of the text, though it keeps step with the pages."""
    text = strip.text
    if text.endswith((".", "?", ":")) and not text[0].isdigit():
        return True
    if _NAMES_PAGE.search(text) or len(strip.blocks) > 1 or _SET_OFF.search(text):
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
    for number in list(_NUMBER.finditer(text))[:12]:
        words = f"{text[: number.start()]}#{text[number.end() :]}".replace(" ", "")
        yield words, int(number[0]) - strip.page
    if len(text) <= 150:
        for number in _NUMBER_AT_END.finditer(text):
            yield None, int(number[0]) - strip.page
    if text:
        yield text.replace(" ", ""), None


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for block in (block for page in pages for block in page.blocks):
        if block.font_size:
            sizes[block.font_size] += len(block.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)
