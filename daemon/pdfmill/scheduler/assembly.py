"""From a document's stored pages to the contents of its files. Pure, and runs in a child."""

import hashlib
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.document.attachments import with_attachments_noted
from pdfmill.converter.document.quality import better, doubt
from pdfmill.converter.output.plain import to_text
from pdfmill.converter.output.result import Result
from pdfmill.converter.output.result_json import RESULT, to_json
from pdfmill.converter.stored_page import decode_page
from pdfmill.errors import DocumentError, PdfmillError
from pdfmill.model import BatchPart, EngineInfo, Notice, Page, PdfInfo, SplitFrom, Step, timestamp

TEXTS: dict[str, Callable[[str], str]] = {"md": str, "txt": to_text}
"""How each format of text is made from the Markdown."""

_Name = Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z")]
"""It becomes part of a file's name, so a child must not be able to put a path there."""

Bodies = dict[Step, dict[int, bytes]]
"""Pages as they are stored, by the step that read them and their number."""


class PagesGoneError(PdfmillError):
    """Its pages were erased along with another document that has the same content."""


@dataclass(frozen=True, slots=True)
class StoredPages:
    """Which stored pages make up a converted document."""

    info: PdfInfo
    engine: EngineInfo
    chunks: int
    steps: Mapping[int, tuple[Step, Step | None]]
    """For each page, the step that read it and the one that tried to repair it."""
    keys: Mapping[Step, str]
    """What each step's pages are stored under."""
    lost: Mapping[int, DocumentError]

    @property
    def is_batch(self) -> bool:
        return not self.steps


@dataclass(frozen=True, slots=True)
class ResultDetails:
    """What a result says besides its pages, and how it is to be written."""

    source_file: str
    completed_file: str | None
    sha256: str
    received_at: float
    started_at: float | None
    page_markers: bool
    join_pages: bool
    styles: bool
    image_folder: str | None
    formats: Collection[str]
    split_from: SplitFrom | None = None
    parts: tuple[BatchPart, ...] = ()


@dataclass(frozen=True, slots=True)
class Rendered:
    """The contents of a result's files."""

    json: bytes
    texts: Mapping[_Name, bytes]
    """The sidecars that were asked for, by format."""
    images: Mapping[_Name, bytes]
    head: Result
    """The result without its text, or anything else that grows with the text."""
    digest: str
    searchable: Path | None = None
    """The working file that is its searchable copy. The daemon sets it, and never a child."""

    def result(self) -> Result:
        return RESULT.validate_json(self.json)


def render(stored: StoredPages, bodies: Bodies, details: ResultDetails) -> Rendered:
    pages, repaired = final_pages(stored, bodies)
    info = replace(stored.info, attached=(), form=()) if stored.is_batch else stored.info
    whole = assemble(
        pages,
        info,
        page_markers=details.page_markers,
        join=details.join_pages,
        styles=details.styles,
        image_folder=details.image_folder,
    )
    doubts = (doubt(page) for page in pages if page.number not in stored.lost)
    now = time.time()
    result = Result(
        source_file=details.source_file,
        completed_file=details.completed_file,
        sha256=details.sha256,
        status="partial" if stored.lost else "success",
        pages=len(pages) or info.pages,
        chunks=stored.chunks,
        processing_time=round(max(0, now - (details.started_at or now)), 3),
        received_at=timestamp(details.received_at),
        converted_at=timestamp(now),
        engine=stored.engine,
        cached=details.started_at is None and not stored.is_batch,
        split_from=details.split_from,
        parts=details.parts,
        metadata=whole.metadata,
        errors=tuple(Notice(n, e.code, e.reason) for n, e in sorted(stored.lost.items())),
        warnings=(*stored.info.warnings, *filter(None, doubts), *whole.warnings),
        markdown=whole.markdown,
        page_map=tuple(
            replace(s, repaired=True) if s.page in repaired else s for s in whole.page_map
        ),
        sections=whole.sections,
        blocks=whole.blocks,
        attachments=whole.attachments,
    )
    result = with_attachments_noted(result, info)
    texts = {
        name: write(result.markdown).encode()
        for name, write in TEXTS.items()
        if name in details.formats
    }
    head = replace(result, markdown="", page_map=(), sections=(), blocks=(), attachments=())
    return Rendered(to_json(result), texts, whole.images, head, digest_of(result))


def digest_of(result: Result) -> str:
    """Return what tells whether its text has changed."""
    return hashlib.sha256(result.markdown.encode(errors="replace")).hexdigest()[:32]


def final_pages(stored: StoredPages, bodies: Bodies) -> tuple[list[Page], set[int]]:
    """The pages in order, and the numbers of those whose repair was the better reading."""

    def take(step: Step, number: int) -> Page | None:
        body = bodies.get(step, {}).pop(number, None)  # So that no page is in memory twice.
        return decode_page(body) if body else None

    pages, repaired = [Page(number) for number in stored.lost], set()
    for number, (step, repair) in stored.steps.items():
        if not (page := take(step, number)):
            raise PagesGoneError
        if repair and (second := take(repair, number)) and better(page, second) is second:
            page = second
            repaired.add(number)
        pages.append(page)
    return sorted(pages, key=lambda page: page.number), repaired
