"""Telling a result's own text from that of its attachments."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from pdfmill.converter.output.result import Result
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Attached, Block, Notice, Page, PdfInfo, name_pages


def apart(
    pages: Sequence[Page], info: PdfInfo
) -> tuple[Sequence[Page], list[tuple[Attached, list[Page]]]]:
    """The file's own pages, and each attachment with its pages numbered from 1."""
    attached = []
    for each, before in _with_pages_before(info):
        own = pages[before : before + each.info.pages]
        attached.append((each, [replace(page, number=page.number - before) for page in own]))
    return pages[: info.pages] if attached else pages, attached


def under_heading(pages: Sequence[Page], name: str) -> list[Page]:
    """An attachment's pages under its name, with its own headings one level down."""

    def lowered(block: Block) -> Block:
        return replace(block, level=min(block.level + 1, 6)) if block.kind == "heading" else block

    first, *rest = (replace(page, blocks=tuple(map(lowered, page.blocks))) for page in pages)
    return [
        replace(first, blocks=(Block("heading", plain_line(name), level=1), *first.blocks)),
        *rest,
    ]


def noted_in(name: str, notice: Notice) -> Notice:
    """A result's page numbers are the file's own, so an attachment's go in the message."""
    page = f", page {notice.page}" if notice.page else ""
    return Notice(None, notice.code, f"In the attachment {name}{page}: {notice.message}")


def with_attachments_noted(result: Result, info: PdfInfo) -> Result:
    """From a result whose notices count pages through all parts. What went wrong in an
    attachment becomes a warning that names it, and never an error of its parent."""
    if not info.attached:
        return result
    errors = tuple(error for error in result.errors if (error.page or 0) <= info.pages)
    warnings = [warning for warning in result.warnings if (warning.page or 0) <= info.pages]
    for each, before in _with_pages_before(info):
        own = _within(result.warnings, before, each.info.pages)
        warnings += (noted_in(each.name, notice) for notice in (*each.info.warnings, *own))
        lost = _within(result.errors, before, each.info.pages)
        for reason, alike in groupby(lost, lambda error: error.message):
            pages = name_pages([error.page for error in alike if error.page])
            message = f"The attachment {each.name} lacks {pages}. {reason}"
            warnings.append(Notice(None, "attachment_skipped", message))
    status = result.status if errors else "success"
    return replace(result, pages=info.pages, status=status, errors=errors, warnings=tuple(warnings))


def _with_pages_before(info: PdfInfo) -> Iterator[tuple[Attached, int]]:
    counts = accumulate((each.info.pages for each in info.attached), initial=info.pages)
    return zip(info.attached, counts, strict=False)


def _within(notices: tuple[Notice, ...], before: int, pages: int) -> list[Notice]:
    return [
        replace(notice, page=notice.page - before)
        for notice in notices
        if notice.page and before < notice.page <= before + pages
    ]
