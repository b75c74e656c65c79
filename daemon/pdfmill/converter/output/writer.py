"""Writing a document's blocks in turn, and noting where each one lands."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from pdfmill.converter.output import blocks
from pdfmill.converter.output.inline import inline, plain
from pdfmill.converter.text.lines import one_line
from pdfmill.model import Block, BlockSpan, Box, Page, PageSpan, Section

_DEEPEST = 7
"""Parsers of Markdown drop what is nested much deeper."""


class Note(NamedTuple):
    """A footnote that waits to be written after the text that cites it."""

    block: Block
    """Its marker is its name in the document, or empty if nothing cites it."""
    page: Page


class Writer:
    """Counts what it writes, so offsets are exact by construction and never searched for."""

    def __init__(self, image_folder: str, *, page_markers: bool) -> None:
        self.parts: list[str] = []
        self.page_map: list[PageSpan] = []
        self.blocks: list[BlockSpan] = []
        self.images: dict[str, bytes] = {}
        self._image_folder = image_folder
        self.page_markers = page_markers
        self._image_names: dict[bytes, str] = {}
        self._length = 0
        self._headings: list[tuple[Block, int, int]] = []
        self._indents: list[int] = []
        """For each open level of a list, how far what lies in its item is indented."""
        self._quoted = 0
        self._margin = ""
        """What stands before each further line of the last block."""
        self._due: list[Note] = []
        """Footnotes that wait for the end of their section or page."""

    def write(self, pages: Sequence[Page], seams: Mapping[int, str], notes: Iterable[Note]) -> None:
        """A page with a seam goes on from the last block of the page before."""
        notes_of: dict[int, list[Note]] = defaultdict(list)
        for note in notes:
            notes_of[note.page.number].append(note)
        for page, following in zip(pages, [*pages[1:], Page(0)], strict=False):
            if self.page_markers:
                self._indents, self._quoted = [], 0
                self._append("\n\n", f"<!-- page:{page.number} -->")
            first = len(self.blocks)
            goes_on = following.number in seams
            self._page(page, seams.get(page.number), notes_of[page.number], goes_on=goes_on)
            in_list = following.blocks and self._stays_in_list(following.blocks[0])
            if self.page_markers or not (goes_on or in_list):
                self._write_notes()
            start = self.blocks[first].start if first < len(self.blocks) else self._length
            self.page_map.append(_page_span(page, start, self._length))

    def sections(self) -> tuple[Section, ...]:
        written = [span for span in self.page_map if span.start < span.end]
        starts = [span.start for span in written]
        ends = [start for _, start, _ in self._headings[1:]] + [self._length]
        sections = []
        for (block, start, page), end in zip(self._headings, ends, strict=False):
            last = written[bisect_left(starts, end) - 1].page
            title = one_line(plain(block, lambda _: "")).strip()
            sections.append(Section(title, block.level, start, end, page, last))
        return tuple(sections)

    def _page(self, page: Page, seam: str | None, notes: list[Note], *, goes_on: bool) -> None:
        uncited = {note.block.marker or id(note): note for note in notes}
        for at, block in enumerate(page.blocks):
            is_open = goes_on and at == len(page.blocks) - 1
            if seam is not None and not at:
                self._rest(block, page, seam, is_open=is_open)
            else:
                is_late = self._due and self._due[0].page.number < page.number
                if block.kind == "heading" or (
                    (is_open or is_late) and not self._stays_in_list(block)
                ):
                    self._write_notes()
                self._block(block, page, is_open=is_open)
            for name in cited_notes(block) if uncited else ():
                self._due += [uncited.pop(name)] if name in uncited else []
        self._due += uncited.values()

    def _stays_in_list(self, block: Block) -> bool:
        return bool(self._indents) and (block.kind == "list_item" or block.within > 0)

    def _write_notes(self) -> None:
        for block, page in self._due:
            self._block(block, page, is_open=False)
        self._due = []

    def _rest(self, block: Block, page: Page, seam: str, *, is_open: bool) -> None:
        if block.kind == "code":
            text = blocks.fenced(block, opens=False, closes=not is_open)
        else:
            text = blocks.continuation(block)
        below = f"\n{self._margin}"
        self._place(block, page, seam.replace("\n", below), text.replace("\n", below))

    def _block(self, block: Block, page: Page, *, is_open: bool) -> None:
        quoted = 0 if block.kind == "heading" else min(max(block.quoted, 0), _DEEPEST)
        gap = f"\n{('> ' * min(quoted, self._quoted)).rstrip()}\n"
        if quoted != self._quoted:
            self._indents, self._quoted = [], quoted
        open_levels = len(self._indents)
        depth = block.level if block.kind == "list_item" else block.within
        del self._indents[min(max(depth, 0), _DEEPEST) :]
        indent = self._indents[-1] if self._indents else 0
        self._margin = "> " * quoted + " " * indent
        if block.kind == "list_item":
            text, indent = blocks.list_item(block, indent)
            self._indents.append(indent)
            # Only a bullet or a 1 can open a list straight under a line of text.
            opens_late = len(self._indents) > open_levels and text.split()[0][:-1] not in ("", "1")
            gap = "\n" if open_levels and not opens_late else gap
            text = "> " * quoted + text
        else:
            text = self._markdown(block, page, is_open=is_open)
            text = self._margin + text.replace("\n", f"\n{self._margin}")
        self._place(block, page, gap, text)
        if block.kind == "heading":
            self._headings.append((block, self.blocks[-1].start, page.number))

    def _markdown(self, block: Block, page: Page, *, is_open: bool) -> str:
        match block.kind:
            case "heading":
                return blocks.heading(block)
            case "table":
                return blocks.table(block)
            case kind if kind in blocks.FENCED:
                return blocks.fenced(block, closes=not is_open)
            case "formula":
                return blocks.formula(block)
            case "footnote":
                return blocks.footnote(block)
            case "image" if block.png:
                return blocks.image(block, self._link(block.png, page))
        return blocks.line(inline(block))

    def _place(self, block: Block, page: Page, gap: str, text: str) -> None:
        self._append(gap, text)
        box = block.box and _as_shown(block.box, page)
        start = self._length - len(text)
        self.blocks.append(BlockSpan(block.kind, page.number, box, start, self._length))

    def _append(self, gap: str, text: str) -> None:
        self.parts.append(gap + text if self.parts else text)
        self._length += len(self.parts[-1])

    def _link(self, png: bytes, page: Page) -> str:
        """A logo that is on every page is saved once."""
        name = self._image_names.setdefault(png, f"page-{page.number}-{len(self.images) + 1}.png")
        self.images[name] = png
        return quote(f"{self._image_folder}/{name}", errors="surrogateescape")


def cited_notes(block: Block) -> list[str]:
    """Return the names of the footnotes that the block cites."""
    return [style.note for text in block.texts for _, style in text.runs if style.note]


def _page_span(page: Page, start: int, end: int) -> PageSpan:
    across, down = (page.height, page.width) if page.turns % 2 else (page.width, page.height)
    label = page.survey.label if page.survey else None
    width, height = round(across, 1) or None, round(down, 1) or None
    return PageSpan(page.number, start, end, page.engine, page.ocr, False, label, width, height)


def _as_shown(box: Box, page: Page) -> Box:
    """A box of the upright page, on the page as a viewer shows it."""
    (left, top, right, bottom), width, height = box, page.width, page.height
    for _ in range(page.turns):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)
