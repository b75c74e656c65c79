"""Keeping the search index in step with the feed."""

import os
import time
from typing import Any

from pdfmill.errors import AttemptError, CancelledError, StorageError, UnavailableError
from pdfmill.events import log
from pdfmill.model import Passage, shown
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.feed import CursorError, Entry
from pdfmill.store.search import FILE_NAME, DamagedIndexError, delete_index, open_index
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.disk.files import open_regular
from pdfmill.system.loops import still_working

_CHECK_SECS, _BATCH_SECS, _RETRY_SECS, _READ_SECS = 0.5, 0.5, 30, 100
_BUSY_REST_SECS = 10
"""Between batches while documents wait, so that indexing takes a twentieth of the time."""
_CUT = "pdfmill.converter.output.stored:passages_of"
_PASSAGES: Any = list[Passage] | None


class Indexer:
    """The `search` thread steps it. No fault of the index pauses any other work."""

    def __init__(self, settings: Settings, queue: Queue) -> None:
        self._settings = settings
        self._queue = queue
        self._children = ChildPool(settings.chunk_memory)
        self._cursor: str | None = None
        self._worked_at = time.monotonic()
        self._has_begun = self._has_failed = False

    def step(self, now: float) -> float:
        try:
            is_resting = now < self._worked_at + _BUSY_REST_SECS
            if self._is_current() or (is_resting and self._queue.documents.any_unfinished()):
                return _CHECK_SECS
            self._index_batch()
        except CancelledError:
            return _CHECK_SECS
        except (UnavailableError, OSError) as error:
            log.warning("SEARCH_BEHIND", reason=str(error))
            self._has_failed = True
            return _RETRY_SECS
        self._worked_at, self._has_failed = time.monotonic(), False
        return 0

    def is_done(self) -> bool:
        """Tell whether a single run may end. The next one makes up for a fault."""
        return self._has_failed or self._is_current()

    def close(self) -> None:
        self._children.close()

    def _is_current(self) -> bool:
        try:
            has_news = any(self._queue.feed.after(self._cursor))
        except CursorError:
            return False
        return self._has_begun and not has_news and (self._settings.state / FILE_NAME).exists()

    def _index_batch(self) -> None:
        feed, results = self._queue.feed, {}
        try:
            with open_index(self._settings.state, create=True) as index:
                cursor, deadline = index.cursor, time.monotonic() + _BATCH_SECS
                for change in feed.after(cursor):
                    entry = feed.get(change["key"])
                    results[change["key"]] = (
                        (entry.sha256, self._read(entry)) if entry else ("", [])
                    )
                    cursor = change["cursor"]
                    if time.monotonic() > deadline:
                        break
                if cursor:
                    index.apply(results, cursor, feed)
            self._cursor, self._has_begun = cursor, True
        except (CursorError, DamagedIndexError) as error:
            reason = "The queue was restored or rebuilt, or the index was long out of use."
            is_stale = isinstance(error, CursorError)
            log.warning("SEARCH_REBUILT", reason=reason if is_stale else str(error.__cause__))
            delete_index(self._settings.state)

    def _read(self, entry: Entry) -> list[Passage]:
        still_working()
        try:
            with open_regular(self._settings.output / entry.output) as file:
                passages: list[Passage] | None = self._children.call(
                    _CUT, file, entry.sha256, returns=_PASSAGES, timeout=_READ_SECS
                )
            if passages is not None:
                return passages
            reason = "Its result is damaged, or has been replaced."
        except (FileNotFoundError, NotADirectoryError):
            if not os.path.isdir(self._settings.output):
                raise StorageError("The output folder is away. Mount or restore it.") from None
            return []  # The user has taken it.
        except (PermissionError, AttemptError) as error:
            reason = f"Its result cannot be read: {getattr(error, 'strerror', error)}."
        log.warning("SEARCH_SKIPPED", doc=shown(entry.path), reason=reason)
        return []
