"""Heading levels for the whole document. An engine sees one chunk, so its own levels drift.

Headings that look alike share a style, and a style has one level: that of its bookmarks, or else
one below the style that it is usually found under.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Block, Bookmark, Page
from pdfmill.model.runs import Text, concatenated

_T = TypeVar("_T")
_V = TypeVar("_V")
_LONGEST = 200
"""Characters in a line that a bookmark may name."""
_SAME_SIZE = 0.05
"""The share by which the sizes of headings of one style may differ."""
_USUAL = 0.33
"""How often a style must be found under another, against its commonest place, to rank below it."""
_NO_COVER = 3
"""Pages. A document with no more has no cover."""

_NUMBERING = re.compile(r"(\d{1,2}(?:\.\d{1,2})*|[A-Z](?:\.\d{1,2})+)\.? ?(?=[^\W\d])")
_LABEL = re.compile(r"^(?:\w+ )?(?:[\d.]+|[A-Z][\d.]*|[IVX]+\.?)[:)]? (?=\S)")
_NOT_A_LETTER = re.compile(r"[\W_]+")


class _Style(NamedTuple):
    """Styles sort by prominence, so a lower one is a higher level of heading."""

    smallness: float
    depth: int


@dataclass(slots=True)
class _Heading:
    page: int
    place: int
    block: Block
    depth: int
    """How many parts its number has: 2 for `3.1`, and 0 if it has none."""
    bookmarked: int
    """The level that a bookmark or its tag gives it, or 0."""
    style: _Style = _Style(0, 0)  # noqa: RUF009


def with_levels(pages: Sequence[Page], bookmarks: Iterable[Bookmark]) -> list[Page]:
    marks: dict[int, list[Bookmark]] = defaultdict(list)
    for bookmark in bookmarks:
        marks[bookmark.page].append(bookmark)
    headings = [
        heading
        for index, page in enumerate(pages)
        for heading in _headings(index, page, marks.get(page.number, ()))
    ]
    _set_styles(headings)
    levels = _levels(_past_cover(headings, pages))
    blocks = [list(page.blocks) for page in pages]
    for heading in headings:
        level = min(heading.bookmarked or levels.get(heading.style, 2), 6)
        blocks[heading.page][heading.place] = replace(heading.block, kind="heading", level=level)
    return [replace(page, blocks=tuple(own)) for page, own in zip(pages, blocks, strict=True)]


def _headings(index: int, page: Page, bookmarks: Sequence[Bookmark]) -> Iterable[_Heading]:
    bookmarked = _bookmarked(page, bookmarks) if bookmarks else {}
    for place, block in enumerate(page.blocks):
        if block.kind == "heading" or place in bookmarked:
            if block.marker:
                block = replace(block, marker="").with_text(
                    concatenated([Text(block.marker), block])
                )
            numbering = _NUMBERING.match(block.text)
            depth = numbering[1].count(".") + 1 if numbering else 0
            yield _Heading(
                index, place, block, depth, bookmarked.get(place, block.level * block.tagged)
            )


def _bookmarked(page: Page, bookmarks: Sequence[Bookmark]) -> dict[int, int]:
    """Levels by place. A line that a bookmark names is a heading, whatever the engine thought."""
    places: dict[str, list[int]] = defaultdict(list)
    for kinds in (("heading",), ("paragraph", "list_item")):
        for place, block in enumerate(page.blocks):
            if (
                block.kind in kinds
                and len(block.text) < _LONGEST
                and (block.kind != "list_item" or block.marker)
            ):
                for spelling in _spellings(f"{block.marker} {block.text}".strip()):
                    places[spelling].append(place)
    levels: dict[int, int] = {}
    for bookmark in bookmarks:
        found = (place for title in _spellings(bookmark.title) for place in places.get(title, ()))
        if (free := next((place for place in found if place not in levels), None)) is not None:
            levels[free] = max(bookmark.level, 1)
    return levels


def _spellings(title: str) -> list[str]:
    """With its number and without, since often only one of bookmark and heading has it."""
    both = (_NOT_A_LETTER.sub("", text).casefold() for text in (title, _LABEL.sub("", title)))
    return [spelling for spelling in dict.fromkeys(both) if spelling and not spelling.isdigit()]


def _set_styles(headings: Sequence[_Heading]) -> None:
    sizes = _alike(heading.block.font_size for heading in headings)
    sized = [(h.depth, sizes[h.block.font_size]) for h in headings if h.block.font_size in sizes]
    size_at = _usual(pair for at, pair in enumerate(sized) if at or pair[0])  # Not the title's.
    bookmarked = any(heading.bookmarked for heading in headings)
    for heading in headings:
        size = sizes.get(heading.block.font_size)
        # Numbering is surer than size, and every engine has it.
        if heading.depth in size_at and heading.depth > (1 if size else 0):
            size = size_at[heading.depth]
        heading.style = _Style(-(size or _guess_size(heading, size_at, bookmarked)), heading.depth)
    # "References" is the peer of "1 Introduction" if it looks the same.
    peers: dict[float, int] = {}
    for smallness, depth in sorted({heading.style for heading in headings if heading.depth}):
        peers.setdefault(smallness, depth)
    for heading in headings:
        if not heading.depth:
            heading.style = _Style(heading.style.smallness, peers.get(heading.style.smallness, 0))


def _guess_size(heading: _Heading, size_at: dict[int, float], bookmarked: bool) -> float:
    """A stand-in that ranks a heading whose engine gives no font sizes among the others."""
    if heading.block.level == 1 and heading.page == 0 and not heading.depth:
        return math.inf
    if bookmarked and not heading.bookmarked and not heading.depth:
        return -math.inf
    return size_at[min(size_at)] if size_at else -heading.block.level


def _alike(sizes: Iterable[float | None]) -> dict[float | None, float]:
    """Each size as the largest one that it cannot be told from."""
    alike: dict[float | None, float] = {}
    largest = math.inf
    for size in sorted({size for size in sizes if size}, reverse=True):
        if size < (1 - _SAME_SIZE) * largest:
            largest = size
        alike[size] = largest
    return alike


def _levels(headings: Sequence[_Heading]) -> dict[_Style, int]:
    levels = _usual((h.style, h.bookmarked) for h in headings if h.bookmarked)
    parents: dict[_Style, Counter[_Style | None]] = defaultdict(Counter)
    above: list[_Style] = []
    for heading in headings:
        while above and above[-1] >= heading.style:
            above.pop()
        parents[heading.style][above[-1] if above else None] += 1
        above.append(heading.style)
    for style in sorted(parents.keys() - levels.keys()):
        counts = parents[style]
        usual = [
            parent for parent, n in counts.items() if parent and n >= _USUAL * max(counts.values())
        ]
        if style.depth > 1:  # The first is x.1, right under its parent, with no stray between.
            usual = [parent for parent in counts if parent][:1]
        levels[style] = max((levels[parent] for parent in usual), default=0) + 1
    return levels


def _past_cover(headings: Sequence[_Heading], pages: Sequence[Page]) -> Sequence[_Heading]:
    """A cover's many sizes would push every chapter down as many levels. Only its title counts."""
    first = [heading for heading in headings if heading.page == 0]
    if len(pages) <= _NO_COVER or not first or any(h.depth or h.bookmarked for h in first):
        return headings
    if any(block.kind != "heading" and ends_sentence(block.text) for block in pages[0].blocks):
        return headings
    return [min(first, key=lambda heading: heading.style), *headings[len(first) :]]


def _usual(pairs: Iterable[tuple[_T, _V]]) -> dict[_T, _V]:
    """For each key, the value that it comes with most often."""
    return {key: value for (key, value), _ in reversed(Counter(pairs).most_common())}
