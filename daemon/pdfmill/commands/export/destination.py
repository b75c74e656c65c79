"""Replacing an export in one move, so that an interruption leaves the earlier one whole."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pdfmill.errors import StorageError
from pdfmill.model import shown
from pdfmill.system.disk.files import Draft, make_folder, sweep


@contextlib.contextmanager
def replacing(destination: Path) -> Iterator[BinaryIO]:
    target = destination.resolve()
    try:
        make_folder(target.parent)
        sweep(target.parent)
        with Draft(target.parent) as draft:
            with contextlib.suppress(OSError):  # It is new, or on a share that has no modes.
                shutil.copymode(target, draft.path)
            yield draft.file
            draft.commit(target, replace=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write {shown(destination)}: {error.strerror or error}. It is as it was."
        ) from error
