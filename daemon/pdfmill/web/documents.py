"""Documents as the API shows them: finding, listing and retrying them."""

from typing import Any

from pdfmill.errors import FAILURES
from pdfmill.model import shown, timestamp
from pdfmill.service.intake.intake import Intake
from pdfmill.service.pipeline import Pipeline
from pdfmill.service.publish.retry import GoneError, retry
from pdfmill.store.document import URGENT, Document
from pdfmill.store.history import History, stage_of
from pdfmill.web.refusals import RefusalError


class Catalogue:
    def __init__(self, pipeline: Pipeline, intake: Intake) -> None:
        self._pipeline = pipeline
        self._queue = pipeline.queue
        self._intake = intake

    def find(self, document_id: str) -> Document:
        if document := self._queue.documents.get(document_id):
            return document
        if self._queue.documents.was_erased(document_id):
            raise RefusalError("gone", "The document was erased.", id=document_id)
        raise RefusalError("not_found", "No document has this id, or it has left the history.")

    def search(self, text: str, stages: set[str], before: int | None, limit: int) -> dict[str, Any]:
        found = History(self._queue.database).search(text, stages, before, limit)
        return {
            "documents": [self.view(document) for document in found.documents],
            "total": found.total,
            "next": found.documents[-1].seq if found.has_more else None,
        }

    def hurry(self, document: Document) -> None:
        if not document.redo and self._queue.documents.hurry(document):
            self._pipeline.dispatcher.wake.set()

    def retry(self, document_id: str) -> Document:
        with self._intake.hold_still():  # So that no scan meets the file first, under a new id.
            document = self.find(document_id)
            if document.state != "failed":
                message = f"The document is {stage_of(document)}, not failed."
                raise RefusalError("not_failed", message, id=document.id)
            try:
                document = retry(document, self._queue, self._pipeline.settings)
            except GoneError as error:
                raise RefusalError("gone", str(error), id=document.id) from error
        self._pipeline.dispatcher.wake.set()
        return document

    def view(self, document: Document) -> dict[str, Any]:
        """It reads no disk."""
        is_done = document.state == "done"
        return {
            "id": document.id,
            "doc": document.name,
            "state": stage_of(document),
            "urgent": document.priority == URGENT,
            "size": document.size,
            "sha256": document.sha256,
            "pages": document.pages,
            "pages_done": document.pages_done,
            **self._chunks(document),
            "received_at": timestamp(document.received_at),
            "finished_at": document.finished_at and timestamp(document.finished_at),
            "secs": document.secs,
            "cached": document.cached,
            "partial": document.partial,
            "warnings": document.warnings,
            "output": shown(document.output) if is_done else None,
            "error": _error(document) if document.state == "failed" else None,
        }

    def _chunks(self, document: Document) -> dict[str, int | None]:
        total = done = document.chunks
        running = 0
        for active in self._pipeline.dispatcher.window.documents:
            if active.document.id == document.id and active.last_number:
                total, running = active.last_number, len(active.running)
                done = max(0, total - running - len(active.waiting) - len(active.lost))
        return {"chunks": total, "chunks_done": done or 0, "chunks_running": running}


def _error(document: Document) -> dict[str, str | None]:
    cure = FAILURES[str(document.code)].cure
    return {"code": document.code, "reason": document.reason, "cure": cure}
