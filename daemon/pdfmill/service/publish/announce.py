"""The end of a document: recorded in the queue, posted for the hooks, and logged."""

import time
from dataclasses import dataclass
from pathlib import Path

from pdfmill.errors import DocumentError
from pdfmill.events import log
from pdfmill.model import Stamp, shown, timestamp
from pdfmill.service.publish.outputs import read_summary
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.files import under


@dataclass
class Tally:
    """What this run has done."""

    ok: int = 0
    failed: int = 0
    pages: int = 0

    def add(self, done: Document) -> None:
        """Count a converted document. A batch's pages are counted with its parts."""
        self.ok += 1
        self.pages += 0 if done.is_batch else done.pages or 0


def done_fields(document: Document, output: Path | None, moved: Path | None) -> dict[str, object]:
    secs, pages = document.secs or 0, document.pages or 1
    return {
        "doc": document.name,
        "id": document.id,
        "status": "partial" if document.partial else "success",
        "pages": pages,
        "chunks": document.chunks,
        "secs": secs,
        "sec_per_page": round(secs / pages, 3),
        "output": output and shown(output),
        "moved": moved and shown(moved),
        "cached": document.cached,
        "warnings": document.warnings,
        "sha256": document.sha256,
    }


def failed_fields(
    document: Document, code: str | None, reason: str | None, file: Path
) -> dict[str, object]:
    return {
        "doc": document.name,
        "id": document.id,
        "code": code,
        "reason": reason,
        "left_in": shown(file.parent),
        "file": shown(file),
    }


@dataclass(frozen=True)
class Announcer:
    """Records how a document ended, and tells the feed and the hooks in the same transaction."""

    live: LiveSettings
    queue: Queue
    tally: Tally

    def record_done(self, document: Document) -> Document | None:
        """In a durable transaction, since a reader of the feed may act on it at once."""
        if after := self.queue.documents.finish(document):
            self.put_in_feed(document)
            if self.live.of(document.path).on_done:
                event = _event("info", "DOC_DONE", self._done_fields(document))
                self.queue.outbox.post("done", event, document.id)
        return after

    def log_done(self, document: Document) -> None:
        """Once that transaction is committed."""
        self.tally.add(document)
        log.info("DOC_DONE", **self._done_fields(document))

    def put_in_feed(self, document: Document) -> None:
        """Tell the feed that the JSON under the document's name is this document's."""
        names = document.path, str(document.output), str(document.completed)
        overwrites = self.live.now.on_collision == "overwrite" or not document.fresh
        with self.queue.database.transaction(durable=True):
            self.queue.feed.put(str(document.sha256), *names, overwrites=overwrites)

    def failed(self, document: Document, stamp: Stamp, set_aside: str | None) -> Document | None:
        file = self.live.now.input / document.path
        if set_aside and self.live.now.failed:
            file = self.live.now.failed / set_aside
        fields = failed_fields(document, document.code, document.reason, file)
        with self.queue.database.transaction():
            if not (after := self.queue.documents.finish_failing(document, stamp, set_aside)):
                return None
            self._post_failure(document, fields)
        self._log_failure(fields)
        return after

    def redo_failed(self, document: Document, error: DocumentError) -> Document | None:
        """It stays completed, with the JSON that it had."""
        file = self.live.now.completed / str(document.completed)
        fields = failed_fields(document, error.code, error.reason, file)
        # While it was converted, its count of pages took in those of its attachments.
        summary = read_summary(self.live.now.output / str(document.output)) or {}
        is_ours = summary.get("sha256") == document.sha256
        pages = summary.get("pages") if is_ours else document.pages
        with self.queue.database.transaction():
            if not (after := self.queue.documents.fail_redo(document, error, pages)):
                return None
            self._post_failure(document, fields)
        self._log_failure(fields)
        return after

    def _done_fields(self, document: Document) -> dict[str, object]:
        output = under(self.live.now.output, str(document.output))
        moved = under(self.live.now.completed, str(document.completed))
        return done_fields(document, output, moved)

    def _post_failure(self, document: Document, fields: dict[str, object]) -> None:
        if self.live.of(document.path).on_failed:
            self.queue.outbox.post("failed", _event("error", "DOC_FAILED", fields), document.id)

    def _log_failure(self, fields: dict[str, object]) -> None:
        self.tally.failed += 1
        log.error("DOC_FAILED", **fields)


def _event(level: str, name: str, fields: dict[str, object]) -> dict[str, object]:
    return {"timestamp": timestamp(time.time()), "level": level, "event": name, **fields}
