"""Free space, asked in such a way that a dead mount cannot hold up the answer."""

import contextlib
import threading
import time
from pathlib import Path

from pdfmill.model import shown
from pdfmill.service.report.status import Disk
from pdfmill.settings import Settings
from pdfmill.system.disk.mounts import free_bytes

_PATIENCE = 0.5


class _Measurement(threading.Thread):
    def __init__(self, folder: Path) -> None:
        super().__init__(name="disk", daemon=True)
        self.free: int | None = None
        self._folder = folder

    def run(self) -> None:
        with contextlib.suppress(OSError):
            self.free = free_bytes(self._folder)


_latest: dict[Path, _Measurement] = {}
_lock = threading.Lock()


def disks(settings: Settings) -> tuple[Disk, ...]:
    names = ("input", "output", "completed", "state")
    folders: dict[str, Path] = {name: getattr(settings, name).absolute() for name in names}
    measurements = {name: _measure(folder) for name, folder in folders.items()}
    deadline = time.monotonic() + _PATIENCE
    for measurement in measurements.values():
        measurement.join(max(0, deadline - time.monotonic()))
    return tuple(Disk(name, shown(folders[name]), measurements[name].free) for name in names)


def _measure(folder: Path) -> _Measurement:
    """One that has not ended is not started again, so stuck threads do not pile up."""
    with _lock:
        if folder not in _latest or not _latest[folder].is_alive():
            _latest[folder] = _Measurement(folder)
            _latest[folder].start()
        return _latest[folder]
