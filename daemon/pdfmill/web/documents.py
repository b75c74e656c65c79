"""Documents as the API shows them: finding, listing, retrying, redoing and dismissing them."""

import contextlib
import json
from collections.abc import Iterator

from pdfmill.errors import FAILURES
from pdfmill.model import shown, timestamp
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.service.intake.intake import Intake
from pdfmill.service.publish.retry import GoneError, retry
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.document import URGENT, Document
from pdfmill.store.history import History, stage_of
from pdfmill.web import schemas
from pdfmill.web.guests import Guest
from pdfmill.web.refusals import RefusalError, no_such_document

_SEARCHED_FOR_A_GUEST = 2000


class Documents:
    """All but `view` use the queue, and so are called off the event loop."""

    def __init__(
        self, live: LiveSettings, queue: Queue, intake: Intake, dispatcher: Dispatcher
    ) -> None:
        self._live = live
        self._settings = live.now
        self._queue = queue
        self._intake = intake
        self._dispatcher = dispatcher

    def get(self, document_id: str) -> Document | None:
        return self._queue.documents.get(document_id)

    def find(self, document_id: str) -> Document:
        if document := self._queue.documents.get(document_id):
            return document
        if self._queue.documents.was_erased(document_id):
            raise RefusalError("gone", "The document was erased.", id=document_id)
        raise no_such_document()

    def search(self, query: schemas.Search, queue: Queue, guest: Guest | None) -> schemas.Documents:
        with self._history(queue) as history:
            found = history.search(
                query.q.replace("\0", " "),  # SQLite would end the pattern there.
                query.state,
                query.before,
                _SEARCHED_FOR_A_GUEST if guest else query.limit,
                warned=query.warnings,
                failing=query.failures,
                in_turn=query.order == "queue",
                doubt=query.doubt if query.doubt or query.doubtful else None,
                folder=shown(query.folder) or None,
            )
        documents, total = found.documents, found.total
        last = documents[-1].seq if found.has_more else None
        if guest:
            seen = list(filter(guest.sees, documents))
            # A count of hidden matches would let a guest guess a name letter by letter.
            total = len(seen) if query.q or query.folder else total - len(documents) + len(seen)
            documents = seen[: query.limit]
            last = documents[-1].seq if len(seen) > query.limit else last
        return schemas.Documents(documents=list(map(self.view, documents)), total=total, next=last)

    def doubts(self, queue: Queue, guest: Guest | None) -> list[dict[str, object]]:
        """For each folder, its doubtful results by kind of warning. The fullest come first."""
        with self._history(queue) as history:
            folders = history.doubts_by_folder()
        return [
            {"folder": shown(folder), "kinds": dict(kinds.most_common())}
            for folder, kinds in sorted(folders.items(), key=lambda each: -each[1].total())
            if not guest or guest.sees_result(folder)
        ]

    def parts_of(self, batch: Document, guest: Guest | None) -> list[Document]:
        parts = self._queue.batches.documents_of(batch)
        return [part for part in parts if not guest or guest.sees(part)]

    def hurry(self, document: Document) -> None:
        if not document.redo and self._queue.documents.hurry(document):
            self._dispatcher.wake.set()

    def retry(self, document_id: str, password: str | None, guest: Guest | None) -> Document:
        with self._intake.hold_still():  # So that no scan meets the file first, under a new id.
            document = _require_failed(self._find_to_change(document_id, guest))
            try:
                document = retry(document, self._queue, self._settings, password)
            except GoneError as error:
                raise RefusalError("gone", str(error), id=document.id) from error
        self._dispatcher.wake.set()
        return document

    def dismiss(self, document_id: str, guest: Guest | None) -> Document:
        document = self._find_to_change(document_id, guest)
        if not (document.doubts and document.state == "done"):
            _require_failed(document)
        return self._queue.documents.dismiss(document) or _require_failed(self.find(document_id))

    def redo(self, document_id: str, using: str, guest: Guest | None) -> Document:
        document = self._find_to_change(document_id, guest)
        flags = {"ocr": "force"}
        if using == "hard_engine":
            if not (engine := self._live.of(document.path).engine_for_doubts):
                message = "No other engine is set up for it. Set --url or --hard-engine."
                raise RefusalError("not_redoable", message, id=document.id)
            flags = {"engine": engine}
        queued = document.state == "done" and self._queue.documents.redo(
            document, json.dumps(flags)
        )
        if not queued:
            message = f"The document is {stage_of(document)}, not done."
            raise RefusalError("not_redoable", message, id=document.id)
        self._dispatcher.wake.set()
        return queued

    def view(self, document: Document) -> schemas.Document:
        unsplit = document.chunks, document.chunks or 0, 0
        chunks, done, running = self._dispatcher.chunk_counts(document.id) or unsplit
        return schemas.Document(
            id=document.id,
            doc=document.name,
            state=stage_of(document),  # type: ignore[arg-type]
            urgent=document.priority == URGENT,
            size=document.size,
            sha256=document.sha256,
            pages=document.pages,
            pages_done=document.pages_done,
            chunks=chunks,
            chunks_done=done,
            chunks_running=running,
            received_at=timestamp(document.received_at),
            finished_at=timestamp(document.finished_at) if document.finished_at else None,
            secs=document.secs,
            cached=document.cached,
            partial=document.partial,
            warnings=document.warnings,
            doubts=list(document.open_doubts),
            output=shown(document.output) if document.has_result else None,
            searchable=document.searchable and document.has_result,
            batch=document.is_batch,
            error=_failure(document) if document.has_failed else None,
            redone_at=timestamp(document.redone_at) if document.redone_at else None,
        )

    @contextlib.contextmanager
    def _history(self, queue: Queue) -> Iterator[History]:
        """Not on the daemon's own connection, where a long history would hold up all other work."""
        if queue is not self._queue:
            yield History(queue.database)
            return
        with contextlib.closing(Queue(self._settings.state)) as another:
            yield History(another.database)

    def _find_to_change(self, document_id: str, guest: Guest | None) -> Document:
        document = self.find(document_id)
        if guest:
            guest.require_change(document)
        return document


def _require_failed(document: Document) -> Document:
    if not document.has_failed:
        message = f"The document is {stage_of(document)}, not failed."
        raise RefusalError("not_failed", message, id=document.id)
    return document


def _failure(document: Document) -> schemas.Failure:
    code = str(document.code)
    return schemas.Failure(code=code, reason=str(document.reason), cure=FAILURES[code].cure)
