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


class _Question(threading.Thread):
    def __init__(self, folder: Path) -> None:
        super().__init__(name="disk", daemon=True)
        self.free: int | None = None
        self._folder = folder

    def run(self) -> None:
        with contextlib.suppress(OSError):
            self.free = free_bytes(self._folder)


_asked: dict[Path, _Question] = {}
_lock = threading.Lock()


def disks(settings: Settings) -> tuple[Disk, ...]:
    names = ("input", "output", "completed", "state")
    folders: dict[str, Path] = {name: getattr(settings, name).absolute() for name in names}
    questions = {name: _ask(folder) for name, folder in folders.items()}
    deadline = time.monotonic() + _PATIENCE
    for question in questions.values():
        question.join(max(0, deadline - time.monotonic()))
    return tuple(Disk(name, shown(folders[name]), questions[name].free) for name in names)


def _ask(folder: Path) -> _Question:
    """A question that is still open is not asked again, so stuck threads do not pile up."""
    with _lock:
        if folder not in _asked or not _asked[folder].is_alive():
            _asked[folder] = _Question(folder)
            _asked[folder].start()
        return _asked[folder]
