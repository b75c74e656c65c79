"""Our own folders: created when missing, but never used while their disk or share is away."""

import contextlib
import errno
import os
import stat
from pathlib import Path
from typing import Any, Protocol

from pdfmill.model import shown
from pdfmill.system.disk.audience import Crossing
from pdfmill.system.disk.files import make_folder, make_subfolder, under


class Facts(Protocol):
    """Somewhere to remember things between runs."""

    def get(self, name: str) -> Any: ...

    def set(self, name: str, value: object) -> None: ...


def require_mounted(folder: Path, facts: Facts) -> None:
    """Raises OSError if it is missing or empty, and the mount that it was last on has gone."""
    fact = f"mount of {shown(folder.absolute())}"
    last = facts.get(fact)
    with contextlib.suppress(OSError):  # The usual case, told in a few calls.
        if last and os.stat(folder).st_dev == os.stat(last).st_dev and os.path.ismount(last):
            return
    place = Path(os.path.realpath(folder))
    mount = str(next(each for each in (place, *place.parents) if os.path.ismount(each)))
    if mount == last:
        return
    if last and not os.path.ismount(last) and not (os.path.isdir(folder) and os.listdir(folder)):
        fix = f"if that is meant, create {shown(folder / '.keep')}"
        raise OSError(errno.ENODEV, f"{shown(last)} is not mounted ({fix})")
    facts.set(fact, mount)


def ensure_folder(folder: Path, facts: Facts) -> None:
    require_mounted(folder, facts)
    make_folder(folder)


class Destination:
    """A folder that files are put in, again and again."""

    def __init__(self, root: Path, facts: Facts) -> None:
        self._root = root
        self._facts = facts
        self._device: int | None = None
        """Where it lay when its mount was last checked. An unmount changes that."""

    def prepare(self, path: str, source: Path, source_path: str) -> Path:
        """`root / path`, with its folder in place and writable.

        Each folder on the way is closed to those who cannot look into its match under `source`.
        """
        if not self._is_where_it_was():
            ensure_folder(self._root, self._facts)
            self._device = self._root.stat().st_dev
        folder = self._root
        if folders := path.split("/")[:-1]:
            audiences = Crossing(source, self._root).audiences(source_path)
            for name, audience in zip(folders, audiences, strict=False):
                make_subfolder(folder := under(folder, name), audience)
            make_folder(folder := under(self._root, "/".join(folders)))
        require_writable(folder)
        return under(self._root, path)

    def _is_where_it_was(self) -> bool:
        try:
            status = self._root.stat()
        except OSError:
            return False
        return stat.S_ISDIR(status.st_mode) and status.st_dev == self._device


def require_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK | os.X_OK, effective_ids=True):
        code = errno.EROFS if os.statvfs(folder).f_flag & os.ST_RDONLY else errno.EACCES
        raise OSError(code, os.strerror(code))
