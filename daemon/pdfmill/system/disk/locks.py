"""One daemon to a state folder, and one to an input folder. The kernel frees a dead one's locks."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.system.disk.files import descriptor

_TRIES = 10


@contextlib.contextmanager
def sole_user(folder: Path, role: str) -> Iterator[None]:
    """Lock the folder itself, so that there is no lock file for anyone to tidy away."""
    with descriptor(folder, os.O_DIRECTORY) as fd:
        for _ in range(_TRIES):
            if _take(fd, fcntl.LOCK_EX):
                break
            time.sleep(0.05)  # It may be only `is_in_use` looking.
        else:
            raise ConfigError(
                f"Another pdfmill is already running on the {role} folder {shown(folder)}. "
                f"Stop it, or give this one another --{role}."
            )
        yield


def is_in_use(folder: Path) -> bool:
    try:
        with descriptor(folder, os.O_DIRECTORY) as fd:
            return not _take(fd, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _take(fd: int, kind: int) -> bool:
    try:
        fcntl.flock(fd, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # Some network filesystems cannot lock a folder.
        pass
    return True
