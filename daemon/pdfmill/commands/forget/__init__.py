"""Erasing documents. Their history goes last, so that a run which is cut short can be repeated."""

import contextlib
import os
import time
from collections.abc import Sequence
from pathlib import Path

from pdfmill.commands.forget.log_lines import Mentions
from pdfmill.commands.forget.remains import find_remains, origins_of
from pdfmill.commands.forget.subject import Subject
from pdfmill.commands.forget.traces import Traces, find_traces
from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.model import Stamp, shown
from pdfmill.service.report.status_socket import read_status
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.store.erase import erase, scrub, with_content
from pdfmill.store.feed import Entry
from pdfmill.store.s3 import Taken
from pdfmill.store.search import scrub_index
from pdfmill.system.disk.files import sweep, sync_folder
from pdfmill.system.disk.locks import is_in_use
from pdfmill.system.disk.share import stamp_of
from pdfmill.system.disk.tree import walk

_ROUNDS = 5
_PATIENCE = 10
"""For the publisher. Past this a folder is refusing it, and it is writing nothing."""


def forget(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> dict[str, str]:
    """Return the places where they are known to remain, each with what it holds.

    It is safe beside a running daemon, however long ago the `traces` were found. What turns up
    meanwhile is added to them.
    """
    remains = find_remains([*subjects, *traces.parts], traces, queue, settings)
    refusals = _delete_files(subjects, traces, queue, settings)
    subjects = [*subjects, *traces.parts]
    emptied = _remove_empty_folders(traces, settings)
    remains |= {
        shown(folder): "it holds no file now, and stays in case a scanner or a program writes to it"
        for folder in sorted(_without_files(traces.folders(settings.input)))
    }
    mentions = _mentions(subjects, traces, emptied, queue, settings)
    remains |= {shown(path): why for path, why in mentions.blank_in(settings.log).items()}
    with queue.database.transaction(durable=True):
        if not refusals:
            for origin in origins_of(subjects, traces, queue):
                Taken(queue.database).forget(origin)
            erase(queue.database, traces.documents.values())
            queue.feed.delete(traces.results)
        for each in subjects:
            if each.sha256 and not (each.only and _has_copies(each.sha256, queue)):
                queue.pages.discard(each.sha256)
    if refusals:
        raise StorageError("\n".join([*refusals, "Fix that, and run this again."]))
    log.info("DOC_FORGOTTEN", ids=sorted(traces.documents), files=len(traces.files))
    try:
        scrub_state(queue, settings)
    except StorageError as error:
        fix = f" Then run `pdfmill forget {min(traces.documents)}`." if traces.documents else ""
        places = "".join(f"\nIt also remains in {place}: {why}." for place, why in remains.items())
        message = f"Scraps of it may be left in the state folder. {error}{fix}{places}"
        raise StorageError(message) from error
    return remains


def scrub_state(queue: Queue, settings: Settings) -> None:
    """Rewrite the search index and the queue, so that neither keeps a byte of what was erased."""
    try:
        scrub_index(settings.state, queue.feed)
    finally:
        scrub(queue.database)


def _delete_files(
    subjects: Sequence[Subject], traces: Traces, queue: Queue, settings: Settings
) -> list[str]:
    """Return why some could not be deleted."""
    found = traces
    for _ in range(_ROUNDS):  # The daemon may have published one, or taken a copy, meanwhile.
        refusals = [why for file in found.files.items() if (why := _delete(*file))]
        _stop_work_on(list(traces.documents.values()), queue, settings)
        found = find_traces([*subjects, *traces.parts], queue, settings)
        traces.parts |= found.parts
        traces.documents |= found.documents
        traces.files |= found.files
        traces.doubts |= found.doubts
        traces.results = found.results
        if refusals or not found.files:
            return refusals
    return [f"{shown(path)} keeps coming back." for path in found.files]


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
        if not is_in_use(settings.state) or time.monotonic() > deadline:
            return
        # A chunk that is still running would put the name in the log again.
        running = {each.id for each in read_status(queue, settings).converting}
        if not is_busy and running.isdisjoint(each.id for each in documents):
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


def _without_files(folders: set[Path]) -> set[Path]:
    """Return those with no file at any depth. The deepest go first, so that none is read twice."""
    empty: set[str] = set()
    for folder in sorted(filter(os.path.isdir, folders), reverse=True):
        for place, below, names in walk(folder):
            if names:
                break
            below[:] = [name for name in below if os.path.join(place, name) not in empty]
        else:
            empty.add(str(folder))
    return set(map(Path, empty))


def _remove_empty_folders(traces: Traces, settings: Settings) -> list[str]:
    """Return their paths. Those in the input folder are the user's, and stay."""
    for folder in {path.parent for path in traces.files}:
        sweep(folder)  # A crash may have left half a copy under a hidden name.
    removed = []
    for root in filter(None, (settings.output, settings.completed, settings.failed)):
        sweep(root)
        for folder in sorted(traces.folders(root), reverse=True):
            sweep(folder)
            with contextlib.suppress(OSError):
                folder.rmdir()
                removed.append(str(folder.relative_to(root)))
    return removed


def _mentions(
    subjects: Sequence[Subject],
    traces: Traces,
    folders: list[str],
    queue: Queue,
    settings: Settings,
) -> Mentions:
    published: list[Document | Entry] = [*traces.documents.values(), *traces.results]
    names = {name for each in published for name in (each.path, each.output, each.completed)}
    names |= {origin.name for origin in origins_of(subjects, traces, queue)}
    for root in settings.document_roots:
        names |= {str(file.relative_to(root)) for file in traces.files if root in file.parents}
    return Mentions(
        ids=set(traces.documents),
        names={shown(name) for name in (*names, *folders) if name},
        hashes={each.sha256 for each in subjects if each.sha256 and not each.only},
        copy_hashes={each.sha256 for each in subjects if each.sha256 and each.only},
        is_in_queue=queue.documents.get,
    )
