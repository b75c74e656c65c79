"""Having a converted document put together, under a child's limits on time and memory."""

from collections.abc import Collection, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial

from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import BatchPart, PdfInfo, SplitFrom, shown
from pdfmill.scheduler.assembly import Bodies, Rendered, ResultDetails, render
from pdfmill.scheduler.outcome import Converted
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.background_calls import in_background
from pdfmill.system.children.pool import ChildPool

_SMALL = 2**16
"""So few bytes are put together in milliseconds: far sooner than a child loads what it needs."""
_ENTRY_BYTES = 200
"""What a form's field or a bookmark counts for, besides its text."""
_LEAST_SECS = 60
_PAGES_PER_TIMEOUT = 1000


@dataclass(frozen=True)
class Assembler:
    """Called on the thread that publishes."""

    queue: Queue
    children: ChildPool

    def begin(
        self,
        document: Document,
        converted: Converted,
        image_folder: str | None = None,
        formats: Collection[str] = (),
        *,
        split_from: SplitFrom | None = None,
        parts: Iterable[BatchPart] = (),
    ) -> Future[Rendered]:
        """A small document is finished on return, and a large one is left with a child.

        The call or its result raises DocumentError past a limit, PagesGoneError if it has to be
        converted again, and UnavailableError or ConfigError while no child can run.
        """
        assert document.sha256
        stored, settings = converted.stored, converted.settings
        details = ResultDetails(
            source_file=document.name,
            completed_file=document.completed and shown(document.completed),
            sha256=document.sha256,
            received_at=document.received_at,
            started_at=document.started_at,
            page_markers=settings.page_markers,
            join_pages=settings.join_pages,
            styles=settings.styles,
            image_folder=image_folder,
            formats=tuple(formats),
            split_from=split_from,
            parts=tuple(replace(part, name=shown(part.name)) for part in parts),
        )
        used = {step for steps in stored.steps.values() for step in steps}
        bodies = {
            step: self.queue.pages.bodies(document.sha256, key)
            for step, key in stored.keys.items()
            if step in used
        }
        if _size(bodies, stored.info) > _SMALL:
            return in_background("assembly", partial(self._in_child, converted, bodies, details))
        finished: Future[Rendered] = Future()
        finished.set_result(render(stored, bodies, details))
        return finished

    def _in_child(self, converted: Converted, bodies: Bodies, details: ResultDetails) -> Rendered:
        stored = converted.stored
        timeouts = max(1, len(stored.steps) / _PAGES_PER_TIMEOUT)
        try:
            rendered = self.children.call(
                "pdfmill.scheduler.assembly:render",
                *(stored, bodies, details),
                returns=Rendered,
                timeout=max(_LEAST_SECS, converted.settings.chunk_timeout * timeouts),
            )
        except AttemptError as error:
            detail = f"while its pages were being put together ({error.detail or error.code})"
            if error.code == "engine_error":  # No engine is at work here, so the fault is ours.
                raise RuntimeError(detail) from None
            raise DocumentError(error.code, detail) from None
        return rendered


def _size(bodies: Bodies, info: PdfInfo) -> int:
    entries = [*(field.value for field in info.form), *(mark.title for mark in info.bookmarks)]
    pages = sum(len(body) for each in bodies.values() for body in each.values())
    return pages + sum(len(text) + _ENTRY_BYTES for text in entries)
