"""From pages to one document, with the place of every page, section and block in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pdfmill.converter.document.attachments import apart, under_heading
from pdfmill.converter.document.checking import checked
from pdfmill.converter.document.form_values import with_form
from pdfmill.converter.document.headings import with_levels
from pdfmill.converter.document.joins import joined
from pdfmill.converter.document.margins import without_margins
from pdfmill.converter.document.notes.endnotes import with_endnotes
from pdfmill.converter.document.notes.footnotes import tied
from pdfmill.converter.document.tables import with_columns_matched
from pdfmill.converter.output.writer import Writer
from pdfmill.converter.text.hyphens import SOFT_HYPHEN, Spelling
from pdfmill.converter.text.lines import without_controls
from pdfmill.model import Attachment, Block, BlockSpan, Notice, Page, PageSpan, PdfInfo, Section
from pdfmill.model.runs import Styled, restyled

_UNMATCHED = "A table goes on from the page before, but its columns do not match the heads there."


@dataclass(frozen=True, slots=True)
class Assembled:
    markdown: str
    page_map: tuple[PageSpan, ...]
    sections: tuple[Section, ...]
    metadata: dict[str, Any]
    images: dict[str, bytes]
    """PNG files by name, to be saved in the image folder."""
    blocks: tuple[BlockSpan, ...]
    warnings: tuple[Notice, ...]
    """Their pages are counted straight through the attachments, as those given were."""
    attachments: tuple[Attachment, ...]


def assemble(
    pages: Sequence[Page],
    info: PdfInfo,
    *,
    page_markers: bool = False,
    join: bool = True,
    image_folder: str | None = None,
    styles: bool = True,
) -> Assembled:
    """`pages` has every page in order, attachments' last. The result does not depend on how
    they were chunked.

    A page marker needs a line of its own, so nothing is joined across one.
    """
    spelling = Spelling([block.all_text for page in pages for block in page.blocks])
    pages = [checked(_settled(page, spelling)) for page in pages]
    writer = Writer(image_folder or ".", page_markers=page_markers)
    note_names: Counter[str] = Counter()
    warnings = [warning for page in pages for warning in page.warnings]

    def write(
        pages: Sequence[Page], info: PdfInfo, title: str | None = None
    ) -> tuple[tuple[PageSpan, ...], dict[str, list[str]]]:
        pages = [_tidied(page, images=image_folder is not None, styles=styles) for page in pages]
        pages, margins = (pages, {}) if info.structured else without_margins(pages)
        pages, notes = tied(pages, note_names, spelling)
        seams: dict[int, str] = {}
        first = len(writer.page_map)
        if not info.structured:
            pages, unmatched = with_columns_matched(pages)
            warnings.extend(Notice(first + n, "unresolved_columns", _UNMATCHED) for n in unmatched)
            pages = with_levels(with_form(pages, info.form), info.bookmarks)
            pages = with_endnotes(pages, note_names)
            pages, seams = joined(pages, spelling) if join and not page_markers else (pages, {})
        writer.write(under_heading(pages, title) if title else pages, seams, notes)
        return tuple(writer.page_map[first:]), margins

    own, attached = apart(pages, info)
    page_map, margins = write(own, info)
    writer.page_markers = False  # A marker's number is that of one of the file's own pages.
    attachments = []
    for each, its_pages in attached:
        spans = write(its_pages, each.info, each.name)[0] if its_pages else ()
        extent = (spans[0].start, spans[-1].end) if spans else (writer.page_map[-1].end,) * 2
        attachments.append(Attachment(each.name, each.sha256, len(spans), *extent, spans))
    return Assembled(
        "".join(writer.parts),
        page_map,
        writer.sections(),
        {**info.metadata, **margins},
        writer.images,
        tuple(writer.blocks),
        tuple(warnings),
        tuple(attachments),
    )


def _settled(page: Page, spelling: Spelling) -> Page:
    """Make whole the words that a line's end broke, in our own reading of the page too."""

    def settled(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(
            b.rewritten(spelling.settled) if SOFT_HYPHEN in b.all_text and b.kind != "code" else b
            for b in blocks
        )

    if page.survey and page.survey.blocks:
        page = replace(page, survey=replace(page.survey, blocks=settled(page.survey.blocks)))
    return replace(page, blocks=settled(page.blocks))


def _tidied(page: Page, *, images: bool, styles: bool) -> Page:
    """Without the blocks that would write nothing."""
    kept = []
    for block in page.blocks if styles else [b.rewritten(_unstyled) for b in page.blocks]:
        if block.kind == "image" and images and block.png:
            kept.append(block)
        elif block.kind == "table":
            if any(map(any, block.rows)):
                kept.append(block)
        elif block.text[:1].isalnum() or without_controls(block.text).strip():
            kept.append(replace(block, kind="paragraph") if block.kind == "image" else block)
    return replace(page, blocks=tuple(kept))


def _unstyled(text: Styled) -> Styled:
    """Take out bold, italics, code type and links. The other styles change what the text means."""
    if not text.runs:
        return text
    return restyled(text, lambda own: own._replace(bold=False, italic=False, code=False, link=""))
