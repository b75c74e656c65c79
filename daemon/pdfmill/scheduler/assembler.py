"""Having a converted document put together, under a child's limits on time and memory."""

from collections.abc import Collection, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import BatchPart, Notice, PdfInfo, SplitFrom, shown
from pdfmill.scheduler.assembly import Bodies, PagesGoneError, Rendered, ResultDetails, render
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
_NAME_IS_TAKEN = "Another PDF has its name beside the JSON. Move that, and run `pdfmill redo`."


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
        copy_is_blocked: bool = False,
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
        if "pdf" in formats and converted.files and not stored.is_batch:
            work = partial(self._with_copy, converted, bodies, details, copy_is_blocked)
            return in_background("assembly", work)
        if _size(bodies, stored.info) > _SMALL:
            return in_background("assembly", partial(self._in_child, converted, bodies, details))
        finished: Future[Rendered] = Future()
        finished.set_result(render(stored, bodies, details))
        return finished

    def _with_copy(
        self, converted: Converted, bodies: Bodies, details: ResultDetails, is_blocked: bool
    ) -> Rendered:
        """A searchable copy that cannot be had is a warning, since the text is worth having."""
        copy, why = None, _NAME_IS_TAKEN if is_blocked else None
        try:
            if not (copy := self._copy(converted, bodies, details.sha256)):
                why = None
        except (AttemptError, DocumentError) as error:
            why = f"It could not be made ({error.detail or error.code})."
        if why:
            notice = Notice(None, "no_searchable_copy", f"There is no searchable copy. {why}")
            info = converted.stored.info
            info = replace(info, warnings=(*info.warnings, notice))
            converted = replace(converted, stored=replace(converted.stored, info=info))
        rendered = self._in_child(converted, bodies, details)
        return replace(rendered, searchable=None if why else copy)

    def _copy(self, converted: Converted, bodies: Bodies, sha256: str) -> Path | None:
        assert converted.files
        original, own = converted.files.copy, converted.files.members[0]
        target = original.with_name(f"{original.stem}-searchable.pdf")
        try:
            is_written = not own.is_read and self.children.call(
                "pdfmill.scheduler.searchable_copy:write_copy",
                *(converted.stored, bodies, original, own, sha256, target),
                returns=bool,
                timeout=_timeout(converted),
            )
        finally:
            if not original.exists():  # Someone has deleted the working files.
                raise PagesGoneError
        return target if is_written else None

    def _in_child(self, converted: Converted, bodies: Bodies, details: ResultDetails) -> Rendered:
        stored = converted.stored
        try:
            rendered = self.children.call(
                "pdfmill.scheduler.assembly:render",
                *(stored, bodies, details),
                returns=Rendered,
                timeout=_timeout(converted),
            )
        except AttemptError as error:
            detail = f"while its pages were being put together ({error.detail or error.code})"
            if error.code == "engine_error":  # No engine is at work here, so the fault is ours.
                raise RuntimeError(detail) from None
            raise DocumentError(error.code, detail) from None
        return replace(rendered, searchable=None)


def _timeout(converted: Converted) -> float:
    timeouts = max(1, len(converted.stored.steps) / _PAGES_PER_TIMEOUT)
    return max(_LEAST_SECS, converted.settings.chunk_timeout * timeouts)


def _size(bodies: Bodies, info: PdfInfo) -> int:
    entries = [*(field.value for field in info.form), *(mark.title for mark in info.bookmarks)]
    pages = sum(len(body) for each in bodies.values() for body in each.values())
    return pages + sum(len(text) + _ENTRY_BYTES for text in entries)
