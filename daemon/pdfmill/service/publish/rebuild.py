"""Filling the history from the folders, where it was lost or has been trimmed."""

import contextlib
import os
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pdfmill.errors import FAILURES
from pdfmill.events import log
from pdfmill.model import Stamp
from pdfmill.service.publish.outputs import read_summary
from pdfmill.service.publish.reject import note_of
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.files import open_regular, sweep
from pdfmill.system.disk.share import stamp_of

_NOTE = re.compile(r"\r\n\r\n(?P<reason>.+)\r\n(?s:.*)Code: (?P<code>\w+)")


def rebuild(queue: Queue, settings: Settings) -> None:
    """Completed and set-aside documents return to the history. A scan finds those that wait."""
    if queue.facts.get("rebuilt"):
        return
    for root in filter(None, (settings.output, settings.completed, settings.failed)):
        for folder, _, _ in os.walk(root):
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


def files_in(root: Path) -> Iterator[Path]:
    for folder, _, names in os.walk(root):
        yield from (Path(folder, name) for name in sorted(names))


def restore(output: Path, queue: Queue, settings: Settings) -> Document | None:
    """Enter the completed document that this file is the result of, if it is one."""
    summary = read_summary(output) if output.suffix == ".json" else None
    if not summary or not summary.get("completed_file"):  # `convert` may have written it.
        return None
    with contextlib.suppress(KeyError, TypeError, ValueError, OSError):
        name = output.relative_to(settings.output)
        completed = name.with_suffix(summary["completed_file"][-4:])
        unchanged = summary["source_file"] == summary["completed_file"]
        return queue.documents.add(
            str(completed) if unchanged else summary["source_file"],
            stamp_of(settings.completed / completed) or Stamp(0, 0, 0),
            state="done",
            output=str(name),
            completed=str(completed),
            sha256=str(summary["sha256"]),
            fingerprint=str(summary["engine"]["fingerprint"]),
            pages=int(summary["pages"]),
            pages_done=int(summary["pages"]),
            chunks=int(summary["chunks"]),
            secs=float(summary["processing_time"]),
            partial=summary["status"] == "partial",
            received_at=datetime.fromisoformat(summary["received_at"]).timestamp(),
            finished_at=datetime.fromisoformat(summary["converted_at"]).timestamp(),
        )
    return None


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
