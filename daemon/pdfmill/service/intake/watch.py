"""File events. They only wake the scan early, so losing them loses nothing but time."""

import contextlib
import errno
import os
import select
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from inotify_simple import INotify, flags

from pdfmill.events import log
from pdfmill.system.disk.mounts import filesystem_of, is_remote
from pdfmill.system.names import is_clutter

_ARRIVALS = flags.CREATE | flags.MODIFY | flags.CLOSE_WRITE | flags.MOVED_TO | flags.ONLYDIR
_GATHER_SECS = 0.005
"""Lets the kernel merge the events of a file that is being written."""


class Watch:
    """Watches the folders that the last scan found. Its own thread calls `wake`."""

    def __init__(self, root: Path, wake: Callable[[], None]) -> None:
        self._root = root
        self._wake = wake
        self._inotify: INotify | None = None
        self._watches: set[int] = set()
        self._resources = contextlib.ExitStack()
        self._warned = False

    def follow(self, folders: Iterable[str]) -> None:
        """Watch these folders under the root, and no others."""
        try:
            inotify = self._inotify = self._inotify or self._start()
        except OSError as error:
            self._warn_of_limit(error)
            return
        watches = set()
        for folder in folders:
            try:
                watches.add(inotify.add_watch(os.path.join(self._root, folder), _ARRIVALS))
            except OSError as error:  # The scan reports a folder that cannot be read.
                if error.errno == errno.ENOSPC:
                    self._warn_of_limit(error)
        for watch in self._watches - watches:
            with contextlib.suppress(OSError):  # It went with its folder.
                inotify.rm_watch(watch)
        if watches - self._watches:  # A file may have come between the scan and the new watch.
            self._wake()
        self._watches = watches

    def close(self) -> None:
        """The next `follow` starts again."""
        self._resources.close()
        self._inotify, self._watches = None, set()

    def _start(self) -> INotify:
        if is_remote(kind := filesystem_of(self._root)):
            self._warn(f"{kind} reports no changes made by other machines")
        inotify = self._resources.enter_context(INotify())
        stop = os.eventfd(0)
        self._resources.callback(os.close, stop)
        thread = threading.Thread(
            target=self._read, args=(inotify, stop), name="watch", daemon=True
        )
        thread.start()
        self._resources.callback(thread.join)
        self._resources.callback(os.eventfd_write, stop, 1)
        return inotify

    def _read(self, inotify: INotify, stop: int) -> None:
        poller = select.poll()
        poller.register(inotify, select.POLLIN)
        poller.register(stop, select.POLLIN)
        while stop not in dict(poller.poll()):
            if not all(is_clutter(event.name) for event in inotify.read(timeout=0)):
                self._wake()
            time.sleep(_GATHER_SECS)

    def _warn_of_limit(self, error: OSError) -> None:
        why = "inotify watch limit reached" if error.errno == errno.ENOSPC else error.strerror
        self._warn(f"The folder cannot be watched ({why}); see the fs.inotify limits")

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("WATCH_LIMITED", reason=f"{reason}. The periodic scan finds new files.")
