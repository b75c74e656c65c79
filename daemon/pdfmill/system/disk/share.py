"""A folder that other people write to. Nothing in it is trusted to stay what it was."""

import contextlib
import errno
import fcntl
import functools
import os
import re
import signal
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from pdfmill.errors import ShareError
from pdfmill.model import Stamp, shown
from pdfmill.system.disk.audience import EVERYONE, Audience
from pdfmill.system.disk.files import (
    free_names,
    make_subfolder,
    open_regular,
    pinned,
    rename_new,
    under,
)
from pdfmill.system.disk.mounts import filesystem_of, is_remote

CLAIM = re.compile(r"\.pdfmill-claim-(?P<id>[0-9a-f]+)-(?P<name>[^.].*)", re.DOTALL)


class Share:
    """Paths are relative to the root, and no link is followed on the way to them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._remote: dict[int, bool] = {}

    @contextlib.contextmanager
    def reach(
        self, path: str, *, create: bool = False, audiences: Sequence[Audience] = ()
    ) -> Iterator[Path]:
        """`path`, by way of its folder held open, so that no link can be swapped in above it.

        With `create`, missing folders are made, each for its one of `audiences` if given.
        Raises FileNotFoundError if the folder is gone, but ShareError if it is out of reach.
        """
        *folders, name = path.split("/")
        try:
            fd = os.open(self.root, os.O_PATH | os.O_DIRECTORY)
        except OSError as error:
            raise self.away(error) from error
        try:
            self._require_entry(fd, "")
            for depth, folder in enumerate(folders, 1):
                if create:
                    make_subfolder(
                        pinned(fd) / folder, audiences[depth - 1] if audiences else EVERYONE
                    )
                fd, above = _descend(pinned(fd) / folder), fd
                os.close(above)
                self._require_entry(fd, "/".join(folders[:depth]))
            yield under(pinned(fd), name)
        finally:
            os.close(fd)

    def away(self, error: OSError, folder: str = "") -> ShareError:
        return ShareError(
            f"Cannot read the folder {shown(self.root / folder)}: {error.strerror}. "
            "Check that it is there, and that this user may read it."
        )

    def _require_entry(self, fd: int, folder: str) -> None:
        """So that a folder's refusal is never taken for that of a file in it."""
        try:
            os.stat(".", dir_fd=fd)
        except FileNotFoundError:
            raise
        except OSError as error:
            raise self.away(error, folder) from error

    def open(self, path: str) -> BinaryIO:
        with self.reach(path) as file:
            return open_regular(file)

    def stamp(self, path: str) -> Stamp | None:
        """None unless a regular file is there."""
        try:
            with self.reach(path) as file:
                return stamp_of(file)
        except FileNotFoundError:
            return None

    def is_being_written(self, file: BinaryIO) -> bool:
        """Whether a local process has it open for writing, as far as the kernel will say."""
        device = os.fstat(file.fileno()).st_dev
        if device not in self._remote:
            self._remote[device] = is_remote(filesystem_of(pinned(file.fileno())))
        if self._remote[device]:  # There a lease is refused for other reasons too.
            return False
        try:
            # Should a writer come while we hold the lease, let the signal be a harmless one.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:  # EACCES: it takes the file's owner, or CAP_LEASE, to ask.
            return error.errno == errno.EAGAIN
        return False


def _descend(folder: Path) -> int:
    try:
        return os.open(folder, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW)
    except NotADirectoryError:
        raise FileNotFoundError(errno.ENOENT, "Not a folder", folder.name) from None


def stamp_of(file: Path) -> Stamp | None:
    try:
        status = file.lstat()
    except FileNotFoundError:
        return None
    return Stamp.of(status) if stat.S_ISREG(status.st_mode) else None


@functools.lru_cache(maxsize=64)  # Claiming and moving both ask.
def claim_of(file: Path, document_id: str) -> Path:
    """The hidden name that a file has while it is checked and moved, out of a scanner's way.

    It holds the old name, so the file can be put back even if the queue is lost.
    """
    prefix = f".pdfmill-claim-{document_id}-"
    return file.with_name(prefix + next(free_names(file.name, reserve=len(prefix))))


def claims_in(folder: Path, document_id: str) -> list[Path]:
    """Return a document's claims: on its own file and, if it is a batch, on its parts."""
    return list(folder.glob(f".pdfmill-claim-{document_id}-*"))


def put_back(claim: Path, name: str) -> None:
    """Give a claimed file its name again, or the next free one if a newer file has taken that."""
    for candidate in free_names(name):
        with contextlib.suppress(FileExistsError):
            rename_new(claim, claim.with_name(candidate))
            return
