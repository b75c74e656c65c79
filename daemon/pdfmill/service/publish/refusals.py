"""What it means when a step of publishing is refused, and how to say so."""

import errno
import os

from pdfmill.errors import PdfmillError, ShareError, StorageError
from pdfmill.model import shown
from pdfmill.settings import Settings
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.system.disk.share import Share
from pdfmill.system.pauses import Cause

_OF_ONE_PLACE = (
    errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY, errno.EEXIST, errno.EISDIR, errno.ENOTDIR,
    errno.ENAMETOOLONG,
)  # fmt: skip
_ADVICE = "Work goes on by itself once there is space and permission."


def concerns_all(error: BaseException, settings: Settings) -> bool:
    """Not if only a subfolder or a file refuses us, while the folders themselves do not."""
    cause = error.__cause__ if isinstance(error, ShareError) else error
    roots = settings.input, settings.output, settings.completed
    return not (
        isinstance(cause, OSError)
        and cause.errno in _OF_ONE_PLACE
        and all(os.access(root, os.W_OK | os.X_OK) for root in roots)
    )


def explain(
    document: Document | None, error: OSError | PdfmillError, settings: Settings
) -> tuple[Cause, PdfmillError]:
    if isinstance(error, StorageError):
        return ("input" if isinstance(error, ShareError) else "state"), error
    if isinstance(error, PdfmillError):  # No child can be started to assemble it.
        return "engine", error
    assert document
    if document.state == "failing":
        return "input", Share(settings.input).away(error)
    if document.state in IN_TRANSIT:
        what = f"move {document.name} from {shown(settings.input)} to {shown(settings.completed)}"
        return "move", StorageError(f"Cannot {what}: {error.strerror}. {_ADVICE}")
    what = f"write the result of {document.name} to {shown(settings.output)}"
    return "output", StorageError(f"Cannot {what}: {error.strerror}. {_ADVICE}")
