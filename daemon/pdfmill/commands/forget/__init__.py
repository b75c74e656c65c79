"""Erasing a document. Its history goes last, so that a run which is cut short can be repeated."""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path

from pdfmill.commands.forget.traces import Subject, Traces, find_traces
from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.model import Stamp, shown
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.store.erase import erase, scrub, with_content
from pdfmill.system.disk.files import sweep, sync_folder
from pdfmill.system.disk.locks import is_in_use
from pdfmill.system.disk.share import stamp_of

_ROUNDS = 5
_PATIENCE = 10
"""For the publisher. Past this a folder is refusing it, and it is writing nothing."""


def forget(subject: Subject, traces: Traces, queue: Queue, settings: Settings) -> None:
    """Safe beside a running daemon, however long ago the `traces` were found."""
    documents, files = dict(traces.documents), set(traces.files)
    for _ in range(_ROUNDS):  # The daemon may have published it, or taken a copy, meanwhile.
        refusals = [why for file in traces.files.items() if (why := _delete(*file))]
        _stop_work_on(list(documents.values()), queue, settings)
        traces = find_traces(subject, queue, settings)
        documents |= traces.documents
        files |= traces.files.keys()
        if refusals or not traces.files:
            break
    else:
        refusals = [f"{shown(path)} keeps coming back." for path in traces.files]
    _sweep_drafts(files, documents.values(), settings)
    with queue.database.transaction(durable=True):
        if not refusals:
            erase(queue.database, documents.values())
            queue.feed.delete(traces.results)
        if subject.sha256 and not (subject.only and _has_copies(subject.sha256, queue)):
            queue.pages.discard(subject.sha256)
    if refusals:
        raise StorageError("\n".join([*refusals, "Mend that, and run this again."]))
    log.info("DOC_FORGOTTEN", ids=sorted(documents), files=len(files))
    try:
        scrub(queue.database)
    except StorageError as error:
        cure = f" Then run `pdfmill forget {min(documents)}`." if documents else ""
        raise StorageError(f"Scraps of it may be left in the queue. {error}{cure}") from error


def _has_copies(sha256: str, queue: Queue) -> bool:
    is_kept = any(each.state != "withdrawn" for each in with_content(queue.database, sha256))
    return is_kept or bool(queue.feed.with_content(sha256))


def _stop_work_on(documents: list[Document], queue: Queue, settings: Settings) -> None:
    """Take them from the daemon, or wait until it has published them, so no file comes later."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        for document in documents:
            queue.documents.withdraw(document.seq, "queued", "converting")
        rows = filter(None, (queue.documents.get(each.id) for each in documents))
        is_busy = any(each.state in ("queued", "publishing", *IN_TRANSIT) for each in rows)
        if not is_busy or not is_in_use(settings.state) or time.monotonic() > deadline:
            return
        time.sleep(0.05)


def _delete(path: Path, recognised: Stamp) -> str | None:
    """Unless its name has gone to another file since. Returns the reason if it is refused."""
    try:
        if (stamp := stamp_of(path)) and stamp.same_content(recognised):
            path.unlink(missing_ok=True)
            sync_folder(path.parent)
    except OSError as error:
        return f"Cannot delete {shown(path)}: {error.strerror}."
    return None


def _sweep_drafts(files: set[Path], documents: Iterable[Document], settings: Settings) -> None:
    """A crash may have left half a copy under a hidden name."""
    folders = {path.parent for path in files}
    for document in documents:
        if document.output and document.completed:
            folders.add((settings.output / document.output).parent)
            folders.add((settings.completed / document.completed).parent)
    for folder in folders:
        sweep(folder)
        if folder.suffix == ".images" and folder.is_relative_to(settings.output):
            with contextlib.suppress(OSError):
                os.rmdir(folder)
