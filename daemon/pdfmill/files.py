"""Writing and moving files so that a crash at any instant leaves the old state or the new one."""

import contextlib
import ctypes
import errno
import fcntl
import hashlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

NAME_MAX = 255
_RENAME_NOREPLACE = 1
_AT_FDCWD = -100
_renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)


class Draft:
    """A hidden file that becomes visible, whole and durable, only by `commit`.

    It is locked while open, which is how `sweep` tells it from one that a crash left behind.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / f".pdfmill-{secrets.token_hex(8)}.tmp"
        self.file: BinaryIO = self.path.open("xb+")
        with contextlib.suppress(OSError):  # Some network filesystems have no locks.
            fcntl.flock(self.file, fcntl.LOCK_EX)

    def commit(self, target: Path, *, replace: bool) -> None:
        """Without `replace`, raises FileExistsError and may be called again with another name."""
        self.file.flush()
        os.fsync(self.file.fileno())
        (os.replace if replace else rename_new)(self.path, target)
        sync_folder(target.parent)

    def __enter__(self) -> "Draft":
        return self

    def __exit__(self, *_: object) -> None:
        self.path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Only unflushed bytes of a discarded draft can fail.
            self.file.close()


def write_file(target: Path, content: bytes, *, replace: bool = True) -> None:
    make_folder(target.parent)
    with Draft(target.parent) as draft:
        draft.file.write(content)
        draft.commit(target, replace=replace)


def sweep(folder: Path) -> None:
    """Remove the drafts in `folder` whose writers have died."""
    for path in folder.glob(".pdfmill-*.tmp"):
        with contextlib.suppress(OSError), descriptor(path, os.O_NOFOLLOW | os.O_NONBLOCK) as fd:
            fcntl.flock(fd, fcntl.LOCK_SH | fcntl.LOCK_NB)
            path.unlink()


def rename_new(
    source: Path | str,
    target: Path | str,
    *,
    src_dir_fd: int | None = None,
    dst_dir_fd: int | None = None,
) -> None:
    """Like `os.rename`, but raises FileExistsError where that would overwrite."""
    if _renameat2:
        here, there = (_AT_FDCWD if fd is None else fd for fd in (src_dir_fd, dst_dir_fd))
        if not _renameat2(here, os.fsencode(source), there, os.fsencode(target), _RENAME_NOREPLACE):
            return
        code = ctypes.get_errno()
        if code not in (errno.EINVAL, errno.ENOSYS):
            raise OSError(code, os.strerror(code), str(target))
    # NFS lacks the flag. Looking first leaves only an instant for another writer to slip in.
    try:
        os.lstat(target, dir_fd=dst_dir_fd)
    except FileNotFoundError:
        os.rename(source, target, src_dir_fd=src_dir_fd, dst_dir_fd=dst_dir_fd)
    else:
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))


def make_folder(folder: Path) -> None:
    """Create a folder and its parents, durably."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        sync_folder(folder.parent)


def sync_folder(folder: Path | int) -> None:
    """Make a rename in this folder survive a power cut, where the filesystem can."""
    try:
        if isinstance(folder, int):
            os.fsync(folder)
        else:
            with descriptor(folder, os.O_DIRECTORY) as fd:
                os.fsync(fd)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EACCES):
            raise


@contextlib.contextmanager
def descriptor(path: Path | str, flags: int, dir_fd: int | None = None) -> Iterator[int]:
    fd = os.open(path, flags, dir_fd=dir_fd)
    try:
        yield fd
    finally:
        os.close(fd)


def numbered(stem: str, number: int, reserve: int) -> str:
    """`stem`, then `stem-2`, `stem-3`…, cut so that `reserve` more bytes still fit in a name."""
    tail = f"-{number}" if number > 1 else ""
    room = NAME_MAX - reserve - len(tail)
    if len(os.fsencode(stem)) > room:
        mark = "~" + hashlib.sha256(os.fsencode(stem)).hexdigest()[:8]
        while len(os.fsencode(stem)) > room - len(mark):
            stem = stem[:-1]
        stem += mark
    return stem + tail


def free_names(name: str) -> Iterator[str]:
    """`a.pdf`, `a-2.pdf`, `a-3.pdf`…: the names to try, in turn, when one may be taken."""
    stem, suffix = os.path.splitext(name)
    number = 0
    while True:
        number += 1
        yield numbered(stem, number, len(os.fsencode(suffix))) + suffix
