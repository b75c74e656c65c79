"""What became of each arrival of one file: `pdfmill status NAME`."""

import contextlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from pdfmill.model import Notice, shown, timestamp
from pdfmill.service.report.recorded import failure_of
from pdfmill.settings import Settings
from pdfmill.store.document import Document
from pdfmill.store.history import stage_of
from pdfmill.system.disk.files import open_regular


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
    warned_pages: dict[str, list[int]]
    """The code of each warning, with its pages for as long as the JSON is there to tell them."""
    output: str | None
    file: str | None
    """Where the PDF was last put."""
    code: str | None
    reason: str | None
    cure: str | None
    settings: dict[str, Any]
    """The `folder` whose table applied, and each setting that it set or that was no default."""


class _Warned(msgspec.Struct):
    sha256: str
    warnings: list[Notice]


def pages_by_code(warnings: Iterable[Notice]) -> dict[str, list[int]]:
    """A warning about the whole document has no page."""
    found: dict[str, set[int | None]] = {}
    for each in warnings:
        found.setdefault(each.code, set()).add(each.page)
    return {code: sorted(filter(None, pages)) for code, pages in found.items()}


def _warned_pages(document: Document, output: Path) -> dict[str, list[int]]:
    """The queue has only the codes, and drops them when another result replaces the JSON."""
    if not (document.has_result and document.warnings and document.doubts):
        return {}
    with contextlib.suppress(OSError, msgspec.DecodeError), open_regular(output) as file:
        result = msgspec.json.decode(file.read(), type=_Warned)
        if result.sha256 == document.sha256:
            return pages_by_code(result.warnings)
    return {code: [] for code in document.doubts.split() if code != "unsorted"}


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
        warned_pages=_warned_pages(document, output),
        output=shown(output) if document.has_result else None,
        file=None if document.state == "withdrawn" else shown(document.file(settings).absolute()),
        code=failure.code if failure else None,
        reason=failure.reason if failure else None,
        cure=failure.cure if failure else None,
        settings=json.loads(document.settings or "{}"),
    )
