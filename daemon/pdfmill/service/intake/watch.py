"""File events. They only wake the scan early, so losing them loses nothing but time."""

import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events as fs
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

from pdfmill.events import log
from pdfmill.system.disk.mounts import is_remote, mount_of
from pdfmill.system.names import is_clutter

_ARRIVALS: list[type[fs.FileSystemEvent]] = [
    fs.FileCreatedEvent,
    fs.FileModifiedEvent,
    fs.FileClosedEvent,
    fs.FileMovedEvent,
    fs.DirCreatedEvent,
    fs.DirMovedEvent,
]

# After a file has left, as each of ours does, watchdog would hold all events for half a second,
# in case it was only renamed. That makes no difference to a scan.
InotifyMoveEventGrouper.delay = 0.02


class Watch(fs.FileSystemEventHandler):
    def __init__(self, root: Path, wake: Callable[[], None]) -> None:
        self._root = root
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._started = False
        self._warned = False

    def on_any_event(self, event: fs.FileSystemEvent) -> None:
        if not is_clutter(os.path.basename(os.fsdecode(event.dest_path or event.src_path))):
            self._wake()

    def keep_up(self) -> None:
        """Start watching, or start again after `close` or if the watch has died.

        A start that fails is not repeated: each would leave its watches behind.
        """
        died = self._observer and not all(each.is_alive() for each in self._observer.emitters)
        if self._started and not died:
            return
        self.close()
        self._started = True
        if is_remote(kind := mount_of(self._root)[1]):
            self._warn(f"{kind} reports no changes made by other machines")
        observer = Observer()
        try:
            observer.schedule(self, str(self._root), recursive=True, event_filter=_ARRIVALS)
            observer.start()
        except (OSError, RecursionError) as error:
            self._warn(f"The folder cannot be watched ({error}); see the fs.inotify limits")
        else:
            self._observer = observer

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
        self._observer, self._started = None, False

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("WATCH_LIMITED", reason=f"{reason}. The periodic scan finds new files.")
