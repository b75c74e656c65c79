"""Keeping the cache, the history and the children in bounds, and watching the disks."""

import contextlib
from pathlib import Path

from pdfmill.errors import StorageError
from pdfmill.model import shown
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.system.children.pool import retire_idle_children
from pdfmill.system.disk.mounts import free_bytes, is_low
from pdfmill.system.disk.share import Share
from pdfmill.system.pauses import Pauses

_EVERY = 5.0
_TRIM_EVERY = 60.0


class StateFiles:
    """Notices that the queue's files were deleted or replaced, which SQLite does not."""

    def __init__(self, database: Path) -> None:
        paths = (database.with_name(database.name + part) for part in ("", "-wal", "-shm"))
        self._identities = {path: found for path in paths if (found := _identity(path))}

    def check(self) -> None:
        """Only a new start can lock the folder again and rebuild the queue, so end the run."""
        for path, identity in self._identities.items():
            if _identity(path) != identity:
                raise StorageError(
                    f"{shown(path)} was deleted or replaced while pdfmill ran. "
                    "Start pdfmill again, and it carries on with what is in its folders."
                )


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class Upkeep:
    """The steps of the upkeep loop."""

    def __init__(self, settings: Settings, queue: Queue, pauses: Pauses) -> None:
        self._settings = settings
        self._queue = queue
        self._pauses = pauses
        self._trim_at = 0.0

    def step(self, now: float) -> float:
        settings = self._settings
        for folder in (settings.state, settings.output, settings.completed):
            with contextlib.suppress(OSError):  # A folder that is away has a pause of its own.
                if is_low(folder, settings.min_free):
                    left = f"{free_bytes(folder) / 2**20:,.0f} MiB"
                    warning = (
                        f"Only {left} is free on the disk of {shown(folder)}. Free some space."
                    )
                    self._pauses.begin("disk_low", StorageError(warning), folder)
                else:
                    self._pauses.end("disk_low", folder)
        if is_low(settings.state, settings.min_free):
            self._queue.pages.evict(0)
        retire_idle_children(now)
        if now >= self._trim_at:
            self.trim()
            self._trim_at = now + _TRIM_EVERY
        return _EVERY

    def trim(self) -> None:
        if self._settings.failed:
            self._release_tidied(Share(self._settings.failed))
        self._queue.documents.trim(self._settings.history)
        self._queue.pages.evict(self._settings.cache_size)

    def _release_tidied(self, failed: Share) -> None:
        """A file that someone took out of the failed folder is a failure no longer."""
        with contextlib.suppress(OSError, StorageError):
            for document in self._queue.documents.in_state("failed"):
                if document.set_aside and not failed.stamp(document.set_aside):
                    self._queue.documents.withdraw(document.seq, "failed")
