"""Writing and moving files so that a crash at any instant leaves the old state or the new one."""

import contextlib
import ctypes
import errno
import fcntl
import functools
import hashlib
import io
import itertools
import os
import secrets
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pdfmill.system.disk.audience import EVERYONE, Audience, Crossing
from pdfmill.system.loops import still_working

NAME_MAX = 255
_BLOCK = 2**20
_NUMBERS_TRIED_IN_TURN = 8
_RENAME_NOREPLACE = 1
_AT_FDCWD = -100
_renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)


class Way(NamedTuple):
    """How to move a file, so that it gains no reader."""

    audience: Audience
    may_rename: bool

    @classmethod
    def across(cls, crossing: Crossing, path: str, new_path: str) -> "Way":
        """The folders of `new_path` must be there."""
        audience = crossing.audience(path)
        return cls(audience, crossing.may_rename(audience, path, new_path))


_FREELY = Way(EVERYONE, may_rename=True)


class Draft:
    """A hidden file that becomes visible, whole and durable, only by `commit`.

    It is locked while open, which is how `sweep` tells it from one that a crash left behind. It is
    closed before it is renamed, since on CIFS a lock or an open writer keeps readers out. A sweep
    in that instant makes `commit` fail, like any other fault of the disk.
    """

    def __init__(self, folder: Path, audience: Audience = EVERYONE) -> None:
        self.path = folder / f".pdfmill-{secrets.token_hex(8)}.tmp"
        self._is_committed = False
        self.file: BinaryIO = open(  # noqa: SIM115 (it is closed by `commit` or `__exit__`)
            self.path, "xb+", opener=lambda path, flags: os.open(path, flags, audience.limit(0o666))
        )
        audience.admit_group(pinned(self.file.fileno()), 0o666)
        with contextlib.suppress(OSError):  # Some network filesystems have no locks.
            fcntl.flock(self.file, fcntl.LOCK_EX)

    def commit(self, target: Path, *, replace: bool) -> None:
        """Without `replace`, raises FileExistsError and may be called again with another name."""
        if not self.file.closed:
            self.file.flush()
            os.fsync(self.file.fileno())
            self.file.close()
        (os.replace if replace else rename_new)(self.path, target)
        self._is_committed = True
        sync_folder(target.parent)

    def __enter__(self) -> "Draft":
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_committed:
            return
        self.path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # Only unflushed bytes of a discarded draft can fail.
            self.file.close()


def write_file(
    target: Path, content: bytes, *, replace: bool = True, audience: Audience = EVERYONE
) -> None:
    make_folder(folder := target.parent)
    with Draft(folder, audience) as draft:
        draft.file.write(content)
        draft.commit(target, replace=replace)


def copy_file(source: Path, target: Path, audience: Audience) -> None:
    with open_regular(source) as original, Draft(target.parent, audience) as draft:
        draft.file.writelines(_blocks(original))
        draft.commit(target, replace=True)


def sweep(folder: Path) -> None:
    """Remove the drafts in `folder` whose writers have died."""
    with contextlib.suppress(OSError):
        for path in folder.glob(".pdfmill-*.tmp"):
            with contextlib.suppress(OSError), open_regular(path) as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                path.unlink()


def rename_new(source: Path, target: Path) -> None:
    """Like `os.rename`, but raises FileExistsError where that would overwrite."""
    if _renameat2:
        old, new = os.fsencode(source), os.fsencode(target)
        if not _renameat2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE):
            return
        code = ctypes.get_errno()
        if code not in (errno.EINVAL, errno.ENOSYS):
            raise OSError(code, os.strerror(code), str(target))
    # NFS lacks the flag. Looking first leaves only an instant for another writer to slip in.
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    os.rename(source, target)


def move_file(source: Path, target: Path, *, replace: bool = False, way: Way = _FREELY) -> None:
    move_unsynced(source, target, replace=replace, way=way)
    sync_folder(target.parent)
    sync_folder(source.parent)


def move_unsynced(source: Path, target: Path, *, replace: bool, way: Way = _FREELY) -> None:
    """Rename if `way` and the filesystems allow. If not, copy, fsync, rename and then unlink.

    Until both folders are synced, a power cut may undo the move, but cannot lose the file.
    """
    if _are_alike(source, target):  # A duplicate, or a move that was cut short after its copy.
        sync_folder(target.parent)
        source.unlink()
        return
    try:
        if way.may_rename:
            (os.replace if replace else rename_new)(source, target)
            return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    with open_regular(source) as original, Draft(target.parent, way.audience) as draft:
        draft.file.writelines(_blocks(original))
        draft.file.flush()
        was = os.fstat(original.fileno())
        with contextlib.suppress(OSError):  # Some shares refuse to set times.
            os.utime(draft.path, ns=(was.st_atime_ns, was.st_mtime_ns))
        draft.commit(target, replace=replace)
    source.unlink()


def _are_alike(one: Path, other: Path) -> bool:
    try:
        return one.lstat().st_size == other.lstat().st_size and sha256_of(one) == sha256_of(other)
    except (FileNotFoundError, PermissionError):
        return False


def open_regular(path: Path) -> io.BufferedReader:
    """Open for reading. A link or special file counts as missing, and is never opened."""
    fd = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    try:
        if not stat.S_ISREG(os.fstat(fd).st_mode):
            raise FileNotFoundError(errno.ENOENT, "Not a regular file", str(path))
        # Without O_NONBLOCK this would wait for Samba's client to give up its lease.
        return open(os.open(pinned(fd), os.O_RDONLY | os.O_NONBLOCK), "rb")
    finally:
        os.close(fd)


@functools.lru_cache(maxsize=64)  # Making a Path takes longer than most calls on it.
def pinned(fd: int) -> Path:
    """A path to what `fd` has open, whatever is renamed or swapped in meanwhile."""
    return Path(f"/proc/self/fd/{fd}")


@functools.lru_cache(maxsize=256)
def under(folder: Path, path: str) -> Path:
    """Return `folder / path`, made only once for all the steps of publishing that name it."""
    return folder / path


def sha256_of(path: Path) -> str:
    with open_regular(path) as file:
        return hash_of(file)


def hash_of(file: BinaryIO) -> str:
    digest = hashlib.sha256()
    for block in _blocks(file):
        digest.update(block)
    return digest.hexdigest()


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    """A large file on a slow share takes minutes, in which its loop is not stuck."""
    while block := file.read(_BLOCK):
        still_working()
        yield block


def make_folder(folder: Path) -> None:
    """Create a folder and its parents, durably."""
    if os.path.isdir(folder):
        return
    missing = itertools.takewhile(lambda each: not os.path.isdir(each), (folder, *folder.parents))
    for each in reversed(list(missing)):
        each.mkdir(exist_ok=True)
        sync_folder(each.parent)


def make_subfolder(folder: Path, audience: Audience) -> None:
    """Create one folder, durably, or close the one that is there to those outside `audience`."""
    if os.path.lexists(folder):
        if stat.S_ISDIR(folder.lstat().st_mode):
            audience.close_to_others(folder)
    else:
        folder.mkdir(audience.limit(0o777), exist_ok=True)
        audience.admit_group(folder, 0o777)
        sync_folder(folder.parent)


def sync_folder(folder: Path) -> None:
    """Make a rename in this folder survive a power cut, where the filesystem can."""
    try:
        with descriptor(folder, os.O_DIRECTORY) as fd:
            os.fsync(fd)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.EACCES):
            raise


@contextlib.contextmanager
def descriptor(path: Path, flags: int) -> Iterator[int]:
    fd = os.open(path, flags)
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


def numbers_to_try(is_taken: Callable[[int], bool]) -> Iterator[int]:
    """The first few in turn, and then only ends of runs of taken numbers, found by halving.

    So a scanner's ten-thousandth `scan.pdf` costs some thirty looks, and needs no record.
    """
    yield from range(1, _NUMBERS_TRIED_IN_TURN + 1)
    last = _NUMBERS_TRIED_IN_TURN
    while True:
        stride = 1
        while is_taken(last + stride):
            last, stride = last + stride, stride * 2
        while stride := stride // 2:
            last += stride * is_taken(last + stride)
        last += 1
        yield last


def free_names(
    name: str, reserve: int = 0, is_taken: Callable[[str], bool] = lambda name: False
) -> Iterator[str]:
    """`a.pdf`, `a-2.pdf`, `a-3.pdf`…: the names to try, less those known to be taken."""
    stem, suffix = os.path.splitext(name)

    def named(number: int) -> str:
        return numbered(stem, number, len(os.fsencode(suffix)) + reserve) + suffix

    numbers = numbers_to_try(lambda number: is_taken(named(number)))
    return itertools.filterfalse(is_taken, map(named, numbers))
