"""Putting failed documents back in the queue, from the failed folder if they went there."""

import contextlib
import os

from pdfmill.errors import ConfigError, PdfmillError, StorageError
from pdfmill.model import Stamp, shown
from pdfmill.service.publish.reject import note_of
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import FAILED, Document
from pdfmill.system.disk.audience import Crossing
from pdfmill.system.disk.files import Way, free_names, move_file
from pdfmill.system.disk.share import Share, stamp_of


class GoneError(PdfmillError):
    """The failed file is no longer where it was left."""


def retry(
    document: Document, queue: Queue, settings: Settings, password: str | None = None
) -> Document:
    """Safe beside a running daemon, and from another process. Returns the document as it now is.

    A `password` is never stored, so it is of use only within the daemon.
    """
    if document.redo_failed:
        return queue.documents.redo(document, document.redo_flags, password) or document
    share = Share(settings.input)
    try:
        path = _bring_back(document, share, settings) if document.set_aside else document.path
        stamp: Stamp | None = share.stamp(path)
    except FileNotFoundError:
        stamp = None
    except OSError as error:
        raise StorageError(f"Cannot bring {document.name} back: {error.strerror}.") from error
    if not stamp:
        queue.documents.withdraw(document.seq, *FAILED)
        raise GoneError(f"{document.name} is no longer where it was left. Drop it again.")
    return queue.documents.retry(document, path, stamp, password) or document


def _bring_back(document: Document, share: Share, settings: Settings) -> str:
    assert document.set_aside
    if not settings.failed:
        raise ConfigError(f"{shown(document.set_aside)} is in the failed folder. Give --failed.")
    with Share(settings.failed).reach(document.set_aside) as file:
        if not stamp_of(file):
            raise FileNotFoundError
        crossing = Crossing(settings.failed, share.root)
        # The folders in the input folder are the user's. Only one that has gone is made anew.
        is_gone = not os.path.isdir(share.root / os.path.dirname(document.path))
        audiences = crossing.audiences(document.set_aside)
        with share.reach(document.path, create=is_gone, audiences=audiences) as wished:
            way = Way.across(crossing, document.set_aside, document.path)
            for name in free_names(wished.name):
                with contextlib.suppress(FileExistsError):
                    move_file(file, wished.with_name(name), way=way)
                    break
        note_of(file).unlink(missing_ok=True)
    return os.path.join(os.path.dirname(document.path), name)
