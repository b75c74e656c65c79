"""From pages to one document, with the place of every page and section in it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from pdfmill.markdown import blocks
from pdfmill.markdown.forms import with_form
from pdfmill.markdown.headings import with_levels
from pdfmill.markdown.inline import words_of
from pdfmill.markdown.joins import joined
from pdfmill.markdown.margins import without_margins
from pdfmill.model import Block, Page, PageSpan, PdfInfo, Section

_DEEPEST_ITEM = 7
"""Parsers of Markdown drop what is nested much deeper."""


@dataclass(frozen=True, slots=True)
class Assembled:
    markdown: str
    page_map: tuple[PageSpan, ...]
    sections: tuple[Section, ...]
    metadata: dict[str, Any]
    images: dict[str, bytes]
    """PNG files by name, to be saved in the image folder."""


def assemble(
    pages: Sequence[Page],
    info: PdfInfo,
    *,
    page_markers: bool = False,
    join: bool = True,
    image_folder: str | None = None,
) -> Assembled:
    """`pages` has every page, in order. The result does not depend on how they were chunked.

    A page marker needs a line of its own, so nothing is joined across one.
    """
    pages = [_tidied(page, images=image_folder is not None) for page in pages]
    pages, margins = without_margins(pages)
    pages = with_levels(with_form(pages, info.form), info.bookmarks)
    pages, seams = joined(pages) if join and not page_markers else (pages, {})
    writer = _Writer(image_folder or ".")
    for page in pages:
        if page_markers:
            writer.mark(page)
        writer.add(page, seams.get(page.number))
    return Assembled(
        "".join(writer.parts),
        tuple(writer.spans),
        writer.sections(),
        {**info.metadata, **margins},
        writer.images,
    )


def _tidied(page: Page, *, images: bool) -> Page:
    """Without the blocks that would write nothing."""
    kept = []
    for block in page.blocks:
        if block.kind == "image" and images and block.png:
            kept.append(block)
        elif block.kind == "table":
            if any(map(any, block.rows)):
                kept.append(block)
        elif blocks.has_text(block):
            kept.append(replace(block, kind="paragraph") if block.kind == "image" else block)
    return replace(page, blocks=tuple(kept))


class _Writer:
    """Counts what it writes, so offsets are exact by construction and never searched for."""

    def __init__(self, image_folder: str) -> None:
        self.parts: list[str] = []
        self.spans: list[PageSpan] = []
        self.images: dict[str, bytes] = {}
        self._image_folder = image_folder
        self._image_names: dict[bytes, str] = {}
        self._length = 0
        self._headings: list[tuple[Block, int, int]] = []
        self._indents: list[int] = []
        """For each open level of a list, how far the items under it are indented."""

    def mark(self, page: Page) -> None:
        self._indents = []
        self._write("\n\n", f"<!-- page:{page.number} -->")

    def add(self, page: Page, seam: str | None) -> None:
        """With a `seam`, the page's first block goes on from the last one that was written."""
        starts: list[int] = []
        for block in page.blocks:
            if seam is not None and not starts:
                starts.append(self._write(seam, blocks.continuation(block)))
                continue
            gap = "\n" if block.kind == "list_item" and self._indents else "\n\n"
            starts.append(self._write(gap, self._markdown(block, page)))
            if block.kind == "heading":
                self._headings.append((block, starts[-1], page.number))
        start = starts[0] if starts else self._length
        self.spans.append(PageSpan(page.number, start, self._length, page.engine, page.ocr))

    def sections(self) -> tuple[Section, ...]:
        written = [span for span in self.spans if span.start < span.end]
        starts = [span.start for span in written]
        ends = [start for _, start, _ in self._headings[1:]] + [self._length]
        sections = []
        for (block, start, page), end in zip(self._headings, ends, strict=False):
            last = written[bisect_left(starts, end) - 1].page
            sections.append(Section(words_of(block.text), block.level, start, end, page, last))
        return tuple(sections)

    def _write(self, gap: str, text: str) -> int:
        part = gap + text if self.parts else text
        self.parts.append(part)
        self._length += len(part)
        return self._length - len(text)

    def _markdown(self, block: Block, page: Page) -> str:
        if block.kind == "list_item":
            del self._indents[min(max(block.level, 0), _DEEPEST_ITEM) :]
            text, indent = blocks.list_item(block, self._indents[-1] if self._indents else 0)
            self._indents.append(indent)
            return text
        self._indents = []
        match block.kind:
            case "heading":
                return blocks.heading(block)
            case "table":
                return blocks.table(block.rows)
            case "code":
                return blocks.code(block)
            case "formula":
                return blocks.formula(block)
            case "image" if block.png:
                return blocks.image(block, self._link(block.png, page))
        return blocks.line(block.text)

    def _link(self, png: bytes, page: Page) -> str:
        """A logo that is on every page is saved once."""
        name = self._image_names.setdefault(png, f"page-{page.number}-{len(self.images) + 1}.png")
        self.images[name] = png
        return quote(f"{self._image_folder}/{name}", errors="surrogateescape")
