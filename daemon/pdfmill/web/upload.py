"""An upload becomes a file in the input folder, and a document in the queue, in one move."""

import asyncio
import contextlib
import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from itertools import takewhile

from starlette.requests import Request

from pdfmill.errors import StorageError
from pdfmill.model import Stamp, shown
from pdfmill.service.intake.intake import Intake
from pdfmill.service.intake.safe_names import safe_name
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.history import History
from pdfmill.system.disk.files import Draft, free_names
from pdfmill.system.disk.mounts import free_bytes, is_low
from pdfmill.system.names import matches
from pdfmill.web.multipart import boundary_of, read_file
from pdfmill.web.refusals import Places, RefusalError
from pdfmill.web.server import in_thread

MOST_UPLOADS = 128
STALL = 60
"""The seconds that a client may go without sending."""

_FORM_OVERHEAD = 2**16
_LOOK_AT_DISK_EVERY = 2**23
_NAMELESS = "upload.pdf"


class Uploads:
    def __init__(self, settings: Settings, queue: Queue, intake: Intake) -> None:
        self._settings = settings
        self._queue = queue
        self._intake = intake
        self._places = Places(MOST_UPLOADS, "uploads under way")

    async def receive(self, request: Request, *, urgent: bool) -> Document:
        """All that the headers can tell is refused before the body is asked for."""
        boundary = boundary_of(request.headers.get("content-type", ""))
        length = int(request.headers.get("content-length", 0))
        self._check_size(length - _FORM_OVERHEAD)
        with self._places.one():
            body = _blocks(request, asyncio.get_running_loop())
            return await in_thread(self._store, body, boundary, length, urgent)

    def _store(self, body: Iterable[bytes], boundary: bytes, length: int, urgent: bool) -> Document:
        digest = hashlib.sha256()

        def write(data: bytes) -> None:
            self._check_size(draft.file.tell() + len(data))
            digest.update(data)
            draft.file.write(data)

        try:
            self._check_room(length)
            with Draft(self._settings.input) as draft:
                wish = read_file(self._within_limits(body), boundary, write)
                draft.file.flush()
                os.fsync(draft.file.fileno())  # The slow part, so not while the scan is held up.
                # What is cached needs no slot, so it delays nobody by going first.
                is_cached = History(self._queue.database).is_cached(digest.hexdigest())
                return self._admit(draft, safe_name(wish) or _NAMELESS, urgent or is_cached)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self._disk_full() from error
            folder = shown(self._settings.input)
            raise StorageError(f"Cannot write to the folder {folder}: {error.strerror}.") from error

    def _within_limits(self, body: Iterable[bytes]) -> Iterator[bytes]:
        """A body need not state its length, and other uploads fill the disk too."""
        received = 0
        for block in body:
            if received % _LOOK_AT_DISK_EVERY + len(block) >= _LOOK_AT_DISK_EVERY:
                self._check_room(0)
            received += len(block)
            self._check_size(received - _FORM_OVERHEAD)
            yield block

    def _admit(self, draft: Draft, name: str, urgent: bool) -> Document:
        with self._intake.hold_still():
            file = self._settings.input / self._land(draft, name)
            try:
                draft.file.close()  # A file that is open for writing is never published.
                with self._queue.database.transaction(durable=True):
                    document = self._intake.admit(file.name, Stamp.of(file.stat()), urgent=urgent)
            except (OSError, StorageError):
                file.unlink(missing_ok=True)  # The client is told of a failure, and will resend.
                raise
        assert document, "no scan has run since the name was seen to be free"
        return document

    def _land(self, draft: Draft, name: str) -> str:
        def is_scanned(candidate: str) -> bool:
            return not matches(candidate, self._settings.ignore)

        for wished in (name, f"upload-{name}", _NAMELESS):
            for candidate in takewhile(is_scanned, free_names(wished)):
                target = self._settings.input / candidate
                if not os.path.lexists(target) and not self._queue.documents.at(candidate):
                    with contextlib.suppress(FileExistsError):
                        draft.commit(target, replace=False)
                        return candidate
        raise RefusalError("bad_request", f"{name} matches --ignore, so it would never be taken.")

    def _check_size(self, size: int) -> None:
        if size > (limit := int(self._settings.max_size)):
            raise RefusalError(
                "too_large",
                f"The file is over the limit of {limit:,} bytes. Split it, or raise --max-size.",
            )

    def _check_room(self, size: int) -> None:
        folder = self._settings.input
        if size > free_bytes(folder) or is_low(folder, self._settings.min_free):
            raise self._disk_full()

    def _disk_full(self) -> RefusalError:
        return RefusalError(
            "disk_full",
            "The disk of the input folder is full, or under --min-free. Free some space.",
        )


def _blocks(request: Request, loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """The body, for a thread to read. The client is held back while the disk is."""
    stream = request.stream()

    async def next_block() -> bytes:
        try:
            async with asyncio.timeout(STALL):
                return await anext(stream, b"")
        except TimeoutError:
            raise RefusalError("stalled", f"Nothing came for {STALL} s. Send it again.") from None

    while block := asyncio.run_coroutine_threadsafe(next_block(), loop).result():
        yield block
