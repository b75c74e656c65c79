"""Creating our folders, but never on a mount point whose disk or share is away."""

import errno
import os
from pathlib import Path

from pdfmill.files import make_folder
from pdfmill.model import shown
from pdfmill.mounts import mount_of
from pdfmill.queue.facts import Facts


def ensure_folder(folder: Path, facts: Facts) -> None:
    """Raises OSError if it is missing and so is the mount that it was last seen on."""
    fact = f"mount of {shown(folder.absolute())}"
    if not folder.is_dir():
        if (mount := facts.get(fact)) and not os.path.ismount(mount):
            raise OSError(errno.ENODEV, f"{shown(mount)} is not mounted")
        make_folder(folder)
    if (mount := str(mount_of(folder)[0])) != facts.get(fact):
        facts.set(fact, mount)


def ensure_subfolder(root: Path, path: str, facts: Facts) -> Path:
    """`root / path`, with its folder in place and writable."""
    if not root.is_dir():
        ensure_folder(root, facts)
    target = root / path
    make_folder(target.parent)
    require_writable(target.parent)
    return target


def require_writable(folder: Path) -> None:
    if not os.access(folder, os.W_OK | os.X_OK, effective_ids=True):
        code = errno.EROFS if os.statvfs(folder).f_flag & os.ST_RDONLY else errno.EACCES
        raise OSError(code, os.strerror(code))
