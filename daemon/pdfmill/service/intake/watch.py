"""File events. They only wake the scan early, so losing them loses nothing but time."""

import contextlib
import errno
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from watchdog import events
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.inotify import InotifyEmitter

from pdfmill.events import log
from pdfmill.system.disk.mounts import filesystem_of, is_remote
from pdfmill.system.names import is_clutter

MOST_FOLDERS = 2000
"""watchdog runs a thread for each watched folder. Those nearest to the top are watched."""
_ARRIVALS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileClosedEvent,
    events.DirCreatedEvent,
    events.EventsLostEvent,
]
_IN_MOVED_FROM = 0x40  # From inotify(7).

_Folder = tuple[str, int]
"""A path, and the inode that it named. A watch stays with the inode when the folder is renamed."""


class _ArrivalEmitter(InotifyEmitter):
    """Does not listen for files that leave, so a file that is moved in counts as created.

    After a file has left, as each of ours does, watchdog would hold back all later events for half
    a second, in case it was only renamed.
    """

    def get_event_mask_from_filter(self) -> Any:
        return super().get_event_mask_from_filter() & ~_IN_MOVED_FROM


class Watch(events.FileSystemEventHandler):
    """Watches the folders that the last scan found. The observer's thread calls `wake`.

    Each folder is watched by itself. A recursive watch would enter the folders that the scan
    ignores, and would overflow the stack in a deep tree.
    """

    def __init__(self, root: Path, wake: Callable[[], None]) -> None:
        self._root = root
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._watches: dict[_Folder, ObservedWatch] = {}
        self._most = MOST_FOLDERS
        self._warned = False

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not is_clutter(os.path.basename(os.fsdecode(event.src_path))):
            self._wake()

    def follow(self, folders: Sequence[str]) -> None:
        """Watch these folders under the root, and no others."""
        observer = self._observer = self._observer or self._start()
        wanted = self._choose(folders)
        # The emitter of a deleted folder ends, and a new folder may get both its name and inode.
        ended = {emitter.watch for emitter in observer.emitters if not emitter.is_alive()}
        for folder, watch in list(self._watches.items()):
            if folder not in wanted or watch in ended:
                observer.unschedule(self._watches.pop(folder))
        watched = len(self._watches)
        self._schedule(observer, sorted(wanted - self._watches.keys()))
        if len(self._watches) > watched:  # A file may have come between the scan and the watch.
            self._wake()

    def close(self) -> None:
        """The next `follow` starts again."""
        if self._observer:
            self._observer.stop()
        self._observer, self._watches = None, {}

    def _start(self) -> BaseObserver:
        if is_remote(kind := filesystem_of(self._root)):
            self._warn(f"{kind} reports no changes made by other machines")
        observer = BaseObserver(_ArrivalEmitter)
        observer.start()
        return observer

    def _choose(self, folders: Sequence[str]) -> set[_Folder]:
        if len(folders) > self._most:
            self._warn(f"Only {self._most:,} folders are watched, those nearest to the top")
            folders = sorted(folders, key=lambda folder: (folder.count("/"), folder))[: self._most]
        chosen = set()
        for folder in folders:
            with contextlib.suppress(OSError):  # It has gone since the scan.
                path = os.path.join(self._root, folder)
                chosen.add((path, os.stat(path).st_ino))
        return chosen

    def _schedule(self, observer: BaseObserver, folders: Sequence[_Folder]) -> None:
        for folder in folders:
            try:
                self._watches[folder] = observer.schedule(self, folder[0], event_filter=_ARRIVALS)
            except OSError as error:  # The scan reports a folder that cannot be read.
                if error.errno in (errno.ENOSPC, errno.EMFILE):
                    why = error.strerror
                    self._warn(f"The folder cannot be watched ({why}); see the fs.inotify limits")
                    return
            except RuntimeError:  # No more threads may start, and conversion needs some too.
                self._most = max(1, len(self._watches) // 2)
                self.close()
                return

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("WATCH_LIMITED", reason=f"{reason}. The periodic scan finds new files.")
