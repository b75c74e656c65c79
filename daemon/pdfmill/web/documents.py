"""Documents as the API shows them: finding, listing, retrying and dismissing them."""

import contextlib

from pdfmill.errors import FAILURES
from pdfmill.model import shown, timestamp
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.service.intake.intake import Intake
from pdfmill.service.publish.retry import GoneError, retry
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import URGENT, Document
from pdfmill.store.history import History, stage_of
from pdfmill.web import schemas
from pdfmill.web.refusals import RefusalError
from pdfmill.web.visitors import Guest, no_such_document

_SEARCHED_FOR_A_GUEST = 2000


class Documents:
    """All but `view` use the queue, and so are called off the event loop."""

    def __init__(
        self, settings: Settings, queue: Queue, intake: Intake, dispatcher: Dispatcher
    ) -> None:
        self._settings = settings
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
        """Not on the daemon's own connection, where a long history would hold up all other work."""
        with contextlib.ExitStack() as stack:
            if queue is self._queue:
                queue = stack.enter_context(contextlib.closing(Queue(self._settings.state)))
            found = History(queue.database).search(
                query.q.replace("\0", " "),  # SQLite would end the pattern there.
                query.state,
                query.before,
                _SEARCHED_FOR_A_GUEST if guest else query.limit,
                warned=query.warnings,
                failing=query.failures,
                in_turn=query.order == "queue",
            )
        documents, total = found.documents, found.total
        last = documents[-1].seq if found.has_more else None
        if guest:
            seen = list(filter(guest.sees, documents))
            # A count of hidden matches would let a guest guess a name letter by letter.
            total = len(seen) if query.q else total - len(documents) + len(seen)
            documents = seen[: query.limit]
            last = documents[-1].seq if len(seen) > query.limit else last
        return schemas.Documents(documents=list(map(self.view, documents)), total=total, next=last)

    def hurry(self, document: Document) -> None:
        if not document.redo and self._queue.documents.hurry(document):
            self._dispatcher.wake.set()

    def retry(self, document_id: str, password: str | None, guest: Guest | None) -> Document:
        with self._intake.hold_still():  # So that no scan meets the file first, under a new id.
            document = self._find_failed(document_id, guest)
            try:
                document = retry(document, self._queue, self._settings, password)
            except GoneError as error:
                raise RefusalError("gone", str(error), id=document.id) from error
        self._dispatcher.wake.set()
        return document

    def dismiss(self, document_id: str, guest: Guest | None) -> Document:
        document = self._find_failed(document_id, guest)
        return self._queue.documents.dismiss(document) or self._find_failed(document_id, guest)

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
            output=shown(document.output) if document.has_result else None,
            error=_failure(document) if document.has_failed else None,
            redone_at=timestamp(document.redone_at) if document.redone_at else None,
        )

    def _find_failed(self, document_id: str, guest: Guest | None) -> Document:
        document = self.find(document_id)
        if guest:
            guest.require_change(document)
        if not document.has_failed:
            message = f"The document is {stage_of(document)}, not failed."
            raise RefusalError("not_failed", message, id=document.id)
        return document


def _failure(document: Document) -> schemas.Failure:
    code = str(document.code)
    return schemas.Failure(code=code, reason=str(document.reason), cure=FAILURES[code].cure)
