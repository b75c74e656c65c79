"""From pages to one document, with the place of every page and section in it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pdfmill.markdown import blocks
from pdfmill.markdown.inline import one_line, unescape
from pdfmill.model import Block, Page, PageSpan, PdfInfo, Section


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
    writer = _Writer(image_folder)
    for page in pages:
        if page_markers:
            writer.mark(page)
        writer.add(page)
    return Assembled(
        "".join(writer.parts),
        tuple(writer.spans),
        writer.sections(),
        dict(info.metadata),
        writer.images,
    )


class _Writer:
    """Counts what it writes, so offsets are exact by construction and never searched for."""

    def __init__(self, image_folder: str | None) -> None:
        self.parts: list[str] = []
        self.spans: list[PageSpan] = []
        self.images: dict[str, bytes] = {}
        self._image_folder = image_folder
        self._length = 0
        self._headings: list[tuple[Block, int, int]] = []
        self._indents: list[int] = []

    def mark(self, page: Page) -> None:
        self._indents = []
        self._write("\n\n", f"<!-- page:{page.number} -->")

    def add(self, page: Page) -> None:
        starts = []
        for block in page.blocks:
            gap = "\n" if block.kind == "list_item" and self._indents else "\n\n"
            if text := self._markdown(block, page):
                starts.append(self._write(gap, text))
                if block.kind == "heading":
                    self._headings.append((block, starts[-1], page.number))
        start = starts[0] if starts else self._length
        self.spans.append(PageSpan(page.number, start, self._length, page.engine, page.ocr))

    def sections(self) -> tuple[Section, ...]:
        written = [span for span in self.spans if span.start < span.end]
        starts = [span.start for span in written]
        ends = [start for _, start, _ in self._headings[1:]] + [self._length]
        return tuple(
            Section(
                unescape(one_line(block.text)).strip(),
                block.level,
                start,
                end,
                page,
                written[bisect_left(starts, end) - 1].page,
            )
            for (block, start, page), end in zip(self._headings, ends, strict=False)
        )

    def _write(self, gap: str, text: str) -> int:
        part = gap + text if self.parts else text
        self.parts.append(part)
        self._length += len(part)
        return self._length - len(text)

    def _markdown(self, block: Block, page: Page) -> str:
        if block.kind == "list_item":
            del self._indents[block.level :]
            text, indent = blocks.list_item(block, self._indents[-1] if self._indents else 0)
            self._indents.append(indent)
            return text
        self._indents = []
        match block.kind:
            case "heading":
                return blocks.heading(block)
            case "table":
                return blocks.table(block.rows) if block.rows else ""
            case "code":
                return blocks.code(block)
            case "formula":
                return blocks.formula(block)
            case "image" if block.png and self._image_folder is not None:
                name = f"page-{page.number}-{len(self.images) + 1}.png"
                self.images[name] = block.png
                return f"![]({quote(f'{self._image_folder}/{name}', errors='surrogateescape')})"
        return blocks.line(block.text)
