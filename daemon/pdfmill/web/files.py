"""Opening a document's result and its original.

Both are the user's to move or delete, and names are used again, so each is checked to be this
document's.
"""

import math
import os
from pathlib import Path
from typing import BinaryIO

from pdfmill.errors import StorageError
from pdfmill.model import Stamp
from pdfmill.service.publish.outputs import describes
from pdfmill.settings import Settings
from pdfmill.store.document import FAILED, Document
from pdfmill.system.disk.copy_mark import original_in
from pdfmill.system.disk.files import hash_of, open_regular
from pdfmill.system.disk.share import Share
from pdfmill.web.guests import Guest
from pdfmill.web.refusals import RefusalError, failure
from pdfmill.web.waiting import is_pending

_WITHDRAWN = "The file changed or left the input folder before it was converted."
_MOST_HASHES = 256
_hashes: dict[object, str] = {}
"""Of the latest originals, so that turning a page does not read the whole file again."""


def require_converted(document: Document) -> None:
    if document.state in FAILED:
        raise failure(document.id, str(document.code), str(document.reason))
    if document.state == "withdrawn":
        raise RefusalError("gone", _WITHDRAWN, id=document.id)
    if is_pending(document):
        message = "The document is not converted yet. Ask again, or add ?wait=SECONDS."
        raise RefusalError("not_ready", message, id=document.id)


def open_result(document: Document, settings: Settings, guest: Guest | None) -> BinaryIO:
    require_converted(document)
    path = settings.output / str(document.output)
    try:
        while True:
            file = open_regular(path)
            is_ours = describes(path, document.sha256)
            was_replaced = not os.path.samestat(os.fstat(file.fileno()), path.lstat())
            if is_ours and not was_replaced:
                return _if_allowed(file, path, guest)
            file.close()
            if not was_replaced:
                raise result_gone(document)
    except (FileNotFoundError, NotADirectoryError):
        if not settings.output.is_dir():
            raise StorageError("The output folder is away. Mount or restore it.") from None
        raise result_gone(document) from None
    except OSError as error:
        raise StorageError(f"Cannot read the result: {error.strerror}.") from error


def open_searchable(document: Document, settings: Settings, guest: Guest | None) -> BinaryIO:
    require_converted(document)
    if not document.searchable:
        message = "It has no searchable copy. Only a scan gets one, with --formats json,pdf."
        raise RefusalError("not_found", message, id=document.id)
    path = (settings.output / str(document.output)).with_suffix(".pdf")
    try:
        file = open_regular(path)
    except (FileNotFoundError, NotADirectoryError):
        raise result_gone(document) from None
    except OSError as error:
        raise StorageError(f"Cannot read the searchable copy: {error.strerror}.") from error
    if original_in(file) != document.sha256:
        file.close()
        raise result_gone(document)
    return _if_allowed(file, path, guest)


def result_gone(document: Document) -> RefusalError:
    message = "The result was deleted, moved or replaced in the output folder."
    return RefusalError("gone", message, id=document.id)


def open_original(document: Document, settings: Settings, guest: Guest | None) -> BinaryIO:
    if document.state == "withdrawn":
        raise RefusalError("gone", _WITHDRAWN, id=document.id)
    for folder, path in _places_of(document, settings):
        try:
            file = Share(folder).open(path)
            if _is_original(file, document):
                return _if_allowed(file, folder / path, guest)
            file.close()
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(f"Cannot read the original: {error.strerror}.") from error
    raise original_gone(document)


def original_gone(document: Document) -> RefusalError:
    folder = "the completed folder" if document.completed else "the place where it was left"
    return RefusalError("gone", f"The original is no longer in {folder}.", id=document.id)


def _if_allowed(file: BinaryIO, path: Path, guest: Guest | None) -> BinaryIO:
    try:
        if guest:
            guest.require_read(path)
    except RefusalError:
        file.close()
        raise
    return file


def _places_of(document: Document, settings: Settings) -> list[tuple[Path, str]]:
    """In the order of its moves, so that one which is being published is found in either."""
    places = []
    if is_pending(document) or (document.state in FAILED and not document.set_aside):
        places.append((settings.input, document.path))
    if document.set_aside and settings.failed:
        places.append((settings.failed, document.set_aside))
    if document.completed:
        places.append((settings.completed, document.completed))
    return places


def _is_original(file: BinaryIO, document: Document) -> bool:
    """Another file may have the same name, size and time, but cannot be given the same ctime."""
    status = os.fstat(file.fileno())
    stamp = Stamp.of(status)
    if stamp == document.stamp:
        return True
    if not document.sha256:  # It waits to be read, or has failed before it was hashed.
        is_later = status.st_ctime > (document.finished_at or math.inf)
        return stamp.same_content(document.stamp) and not is_later
    if stamp.size != document.size:
        return False
    version = status.st_dev, status.st_ino, stamp
    if not (digest := _hashes.get(version)):
        if len(_hashes) >= _MOST_HASHES:
            _hashes.clear()
        digest = _hashes[version] = hash_of(file)
        file.seek(0)
    return digest == document.sha256
