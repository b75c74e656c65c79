"""What work hands on, and how a converted document's stored pages become its result."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from pydantic import TypeAdapter

from pdfmill.errors import DocumentError
from pdfmill.markdown.document import assemble
from pdfmill.markdown.quality import better, doubt
from pdfmill.model import EngineInfo, Notice, Page, PdfInfo, Result, Step, shown, timestamp
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document

_RESULT = TypeAdapter(Result)


@dataclass(frozen=True, slots=True)
class Converted:
    document: Document
    info: PdfInfo
    engine: EngineInfo
    chunks: int
    trails: Mapping[int, tuple[Step, Step | None]]
    """For each page, the step that read it and the one that tried to repair it."""
    keys: Mapping[Step, str]
    lost: Mapping[int, DocumentError]


@dataclass(frozen=True, slots=True)
class Failed:
    document: Document
    error: DocumentError


class Sink(Protocol):
    def deliver(self, outcome: Converted | Failed) -> None:
        """Take the document over, without blocking."""

    def has_room(self) -> bool:
        """False while so much is undelivered that no more should be converted."""


class PagesGoneError(Exception):
    """Its pages were erased along with another document that has the same content."""


def compose(
    converted: Converted,
    queue: Queue,
    settings: Settings,
    *,
    source_file: str,
    completed_file: str | None,
    image_folder: str | None,
) -> tuple[Result, Mapping[str, bytes]]:
    """The result, and the images that its Markdown links to."""
    document = queue.documents.get(converted.document.id)
    if not document or not document.sha256:
        raise PagesGoneError
    pages, repaired = _final_pages(converted, queue, document.sha256)
    whole = assemble(
        pages,
        converted.info,
        page_markers=settings.page_markers,
        join=settings.join_pages,
        image_folder=image_folder,
    )
    doubts = (doubt(page) for page in pages if page.number not in converted.lost)
    now = time.time()
    result = Result(
        source_file=shown(source_file),
        completed_file=completed_file and shown(completed_file),
        sha256=document.sha256,
        status="partial" if converted.lost else "success",
        pages=len(pages),
        chunks=converted.chunks,
        processing_time=round(max(0, now - (document.started_at or now)), 3),
        received_at=timestamp(document.received_at),
        converted_at=timestamp(now),
        engine=converted.engine,
        cached=document.started_at is None,
        metadata=whole.metadata,
        errors=tuple(Notice(n, e.code, e.reason) for n, e in sorted(converted.lost.items())),
        warnings=(*converted.info.warnings, *filter(None, doubts)),
        markdown=whole.markdown,
        page_map=tuple(
            replace(s, repaired=True) if s.page in repaired else s for s in whole.page_map
        ),
        sections=whole.sections,
    )
    return result, whole.images


def to_json(result: Result) -> bytes:
    return _RESULT.dump_json(result, indent=2) + b"\n"


def _final_pages(converted: Converted, queue: Queue, sha256: str) -> tuple[list[Page], set[int]]:
    steps = {step for trail in converted.trails.values() for step in trail if step}
    stored = {
        (step, page.number): page
        for step in steps & converted.keys.keys()
        for page, _ in queue.pages.load(sha256, converted.keys[step])
    }
    pages, repaired = [Page(number) for number in converted.lost], set()
    for number, (step, repair) in converted.trails.items():
        if not (page := stored.get((step, number))):
            raise PagesGoneError
        if repair and (second := stored.get((repair, number))) and better(page, second) is second:
            page = second
            repaired.add(number)
        pages.append(page)
    return sorted(pages, key=lambda page: page.number), repaired
