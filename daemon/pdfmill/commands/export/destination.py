"""Replacing an export in one move, so that an interruption leaves the earlier one whole."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pdfmill.commands.export.results import Results
from pdfmill.errors import StorageError
from pdfmill.model import shown
from pdfmill.system.disk.audience import NOBODY, umask
from pdfmill.system.disk.files import Draft, make_folder, sweep


@contextlib.contextmanager
def replacing(destination: Path, results: Results) -> Iterator[BinaryIO]:
    """The export is open only to those who may read each of the `results` that went into it."""
    target = destination.resolve()
    try:
        make_folder(target.parent)
        sweep(target.parent)
        with Draft(target.parent, NOBODY) as draft:
            yield draft.file
            mode = target.stat().st_mode if target.exists() else 0o666 & ~umask()
            with contextlib.suppress(OSError):  # Some shares have no modes.
                draft.path.chmod(results.audience.limit(mode))
            results.audience.admit_group(draft.path, mode)
            draft.commit(target, replace=True)
    except OSError as error:
        raise StorageError(
            f"Cannot write {shown(destination)}: {error.strerror or error}. It is as it was."
        ) from error
