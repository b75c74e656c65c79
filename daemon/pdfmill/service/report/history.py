"""What became of each arrival of one file: `pdfmill status NAME`."""

import json
from dataclasses import dataclass
from typing import Any

from pdfmill.model import shown, timestamp
from pdfmill.service.report.recorded import failure_of
from pdfmill.settings import Settings
from pdfmill.store.document import Document
from pdfmill.store.history import stage_of


@dataclass(frozen=True, slots=True)
class Arrival:
    id: str
    doc: str
    state: str
    """`queued`, `converting`, `done`, `failed`, `dismissed` or `withdrawn`."""
    size: int
    sha256: str | None
    received_at: str
    started_at: str | None
    finished_at: str | None
    redone_at: str | None
    """When its last redo ended. With a `code`, that redo failed."""
    pages: int | None
    pages_done: int
    secs: float | None
    cached: bool
    warnings: int
    output: str | None
    file: str | None
    """Where the PDF was last put."""
    code: str | None
    reason: str | None
    cure: str | None
    settings: dict[str, Any]
    """The `folder` whose table applied, and each setting that it set or that was no default."""


def arrival_of(document: Document, settings: Settings) -> Arrival:
    failure = failure_of(document, settings) if document.has_failed else None
    output = settings.output.absolute() / str(document.output)
    return Arrival(
        id=document.id,
        doc=document.name,
        state=stage_of(document),
        size=document.size,
        sha256=document.sha256,
        received_at=timestamp(document.received_at),
        started_at=timestamp(document.started_at) if document.started_at else None,
        finished_at=timestamp(document.finished_at) if document.finished_at else None,
        redone_at=timestamp(document.redone_at) if document.redone_at else None,
        pages=document.pages,
        pages_done=document.pages_done,
        secs=document.secs,
        cached=document.cached,
        warnings=document.warnings,
        output=shown(output) if document.has_result else None,
        file=None if document.state == "withdrawn" else shown(document.file(settings).absolute()),
        code=failure.code if failure else None,
        reason=failure.reason if failure else None,
        cure=failure.cure if failure else None,
        settings=json.loads(document.settings or "{}"),
    )
