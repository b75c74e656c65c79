"""Filling the history and the feed from the folders, where they were lost or never had it."""

import contextlib
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from pdfmill.errors import FAILURES
from pdfmill.events import log
from pdfmill.model import BatchPart, Stamp, shown, timestamp
from pdfmill.service.publish.outputs import read_summary, searchable_copy
from pdfmill.service.publish.reject import note_of
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.files import open_regular, sweep
from pdfmill.system.disk.folders import require_mounted
from pdfmill.system.disk.locks import is_in_use
from pdfmill.system.disk.share import stamp_of
from pdfmill.system.disk.tree import walk
from pdfmill.system.names import is_pdf

_NOTE = re.compile(r"\r\n\r\n(?P<reason>.+)\r\n(?s:.*)Code: (?P<code>\w+)")


class _Found(NamedTuple):
    """A result in the output folder, with its paths as in `Document`."""

    summary: dict[str, Any]
    path: str
    output: str
    completed: str

    @property
    def is_moved(self) -> bool:
        return bool(self.summary["completed_file"] != shown(self.completed))


def rebuild(queue: Queue, settings: Settings) -> None:
    """Completed and set-aside documents return to the history. A scan finds those that wait."""
    fill_feed(queue, settings, at_start=True)
    if queue.facts.get("rebuilt"):
        return
    for root in filter(None, (settings.output, settings.completed, settings.failed)):
        for folder, _, _ in walk(root):
            sweep(Path(folder))
    with queue.database.transaction():
        done = sum(bool(restore(path, queue, settings)) for path in files_in(settings.output))
        failed = 0
        if settings.failed:
            root = settings.failed
            failed = sum(_restore_failed(path, root, queue) for path in files_in(root))
        queue.facts.set("rebuilt", True)
    if done or failed:
        log.info("QUEUE_REBUILT", done=done, failed=failed)


def fill_feed(queue: Queue, settings: Settings, *, at_start: bool = False) -> None:
    """Enter the results that the feed lacks. It is safe to cut short, and beside a daemon.

    Nothing tells for sure that a state folder was restored from a backup. So the output folder is
    looked through at each start, and by each command that finds no daemon running.
    """
    was_filled = queue.facts.get("feed filled")
    if was_filled and not at_start and is_in_use(settings.state):
        return
    try:
        require_mounted(settings.output, queue.facts)
        os.scandir(settings.output).close()
    except OSError:  # An output folder that is away is looked at the next time.
        return
    for file in _newer_than_feed(queue, settings.output):
        with queue.database.transaction():
            found = _result_at(file, settings)
            # A result that the user has moved within the folder is in the feed by its old name.
            if not found or (was_filled and found.is_moved) or _is_in_feed(found, queue):
                continue
            sha256, overwrites = str(found.summary["sha256"]), settings.on_collision == "overwrite"
            queue.feed.put(sha256, found.path, found.output, found.completed, overwrites=overwrites)
            history = queue.documents.published_as(found.path, sha256)
            if was_filled and found.output not in (each.output for each in history):
                restore(file, queue, settings)
    if not was_filled:
        with queue.database.transaction(durable=True):
            queue.facts.set("feed filled", True)


def _newer_than_feed(queue: Queue, root: Path) -> Iterator[Path]:
    """Yield each JSON that was written since the feed last told of its name. None is opened."""
    for folder, _, names in walk(root):
        under = os.path.relpath(folder, root)
        for name in sorted(name for name in names if name.endswith(".json")):
            last_put = queue.feed.last_put(name if under == "." else f"{under}/{name}")
            with contextlib.suppress(OSError):
                if not last_put or os.lstat(f"{folder}/{name}").st_mtime > last_put:
                    yield Path(folder, name)


def _is_in_feed(found: _Found, queue: Queue) -> bool:
    """Whether the feed has told of this very conversion, or the publisher is about to."""
    sha256, writer = found.summary["sha256"], queue.documents.holding(found.output)
    if writer and writer.sha256 == sha256:
        return True
    if sha256 not in (entry.sha256 for entry in queue.feed.at(found.output)):
        return False
    last_put = timestamp(queue.feed.last_put(found.output) or 0)
    return str(found.summary.get("converted_at", "")) <= last_put


def files_in(root: Path) -> Iterator[Path]:
    for folder, _, names in walk(root):
        yield from (Path(folder, name) for name in sorted(names))


def restore(output: Path, queue: Queue, settings: Settings) -> Document | None:
    """Enter the completed document that this file is the result of, if it is one."""
    if not (found := _result_at(output, settings)):
        return None
    summary = found.summary
    with contextlib.suppress(KeyError, TypeError, ValueError, OSError):
        parts = [BatchPart(**part) for part in summary.get("parts", ())]
        document = queue.documents.add(
            found.path,
            stamp_of(settings.completed / found.completed) or Stamp(0, 0, 0),
            state="done",
            output=found.output,
            completed=found.completed,
            sha256=str(summary["sha256"]),
            fingerprint=str(summary["engine"]["fingerprint"]),
            pages=int(summary["pages"]),
            pages_done=int(summary["pages"]),
            chunks=int(summary["chunks"]),
            secs=float(summary["processing_time"]),
            searchable=bool(searchable_copy(output)),
            partial=summary["status"] == "partial",
            received_at=datetime.fromisoformat(summary["received_at"]).timestamp(),
            finished_at=datetime.fromisoformat(summary["converted_at"]).timestamp(),
        )
        if document and parts:
            queue.batches.record(document, parts)
        return document
    return None


def _result_at(file: Path, settings: Settings) -> _Found | None:
    """Its names are taken from where it lies, since those in the JSON have lost their raw bytes."""
    summary = (read_summary(file) if file.suffix == ".json" else None) or {}
    source, moved = summary.get("source_file"), summary.get("completed_file")
    if not isinstance(source, str) or not isinstance(moved, str):  # `convert` may have written it.
        return None
    output = str(file.relative_to(settings.output))
    completed = output.removesuffix(".json") + (moved[-4:] if is_pdf(moved) else "")
    return _Found(summary, completed if source == moved else source, output, completed)


def _restore_failed(file: Path, root: Path, queue: Queue) -> bool:
    try:
        with open_regular(note_of(file)) as note:
            found = _NOTE.search(note.read(2**16).decode(errors="replace"))
        stamp = stamp_of(file)
    except OSError:
        return False
    if not stamp or not found or found["code"] not in FAILURES:
        return False
    path, when = str(file.relative_to(root)), stamp.ctime_ns / 1e9
    failure = {"code": found["code"], "reason": found["reason"], "failures": 1}
    queue.documents.add(
        path, stamp, state="failed", set_aside=path, received_at=when, finished_at=when, **failure
    )
    return True
