"""An upload or a fetched URL becomes a file in the input folder, and a queued document."""

import asyncio
import contextlib
import errno
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import BinaryIO, NamedTuple

from starlette.requests import Request

from pdfmill.errors import StorageError
from pdfmill.model import Stamp, shown
from pdfmill.service.intake.intake import Intake
from pdfmill.service.intake.safe_names import safe_name
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.history import History
from pdfmill.system.disk.files import Draft, free_names, sha256_of, sweep
from pdfmill.system.disk.mounts import free_bytes, is_low
from pdfmill.system.disk.share import Share
from pdfmill.system.names import matches
from pdfmill.web.multipart import boundary_of, read_file
from pdfmill.web.refusals import RefusalError, RequestLimit
from pdfmill.web.server import in_thread

MOST_UPLOADS = 128
_MOST_FETCHES = 16
_FORM_OVERHEAD = 2**16
_LOOK_AT_DISK_EVERY = 2**23
_NAMELESS = "upload.pdf"
_FETCH_REFUSALS = {
    "invalid": "bad_request",
    "forbidden": "forbidden",
    "too_large": "too_large",
    "stalled": "fetch_stalled",
}

Fill = Callable[[BinaryIO], str]
"""Writes a file's content, and returns the name that it came with."""


class Drop(NamedTuple):
    """Where a file is to go under the input folder, and how soon it is wanted."""

    folder: str
    urgent: bool

    def path(self, name: str = "") -> str:
        return os.path.join(self.folder, name)


class Uploads:
    """Each file is written on a thread of its own, while the event loop feeds it the body."""

    def __init__(self, live: LiveSettings, queue: Queue, intake: Intake) -> None:
        self._live = live
        self._settings = live.now
        self._queue = queue
        self._intake = intake
        self._uploads = RequestLimit(MOST_UPLOADS, "uploads under way")
        self._fetches = RequestLimit(_MOST_FETCHES, "fetches under way")

    async def from_form(self, request: Request, drop: Drop) -> Document:
        boundary = boundary_of(request.headers.get("content-type", ""))
        body = self._body(request, drop, _FORM_OVERHEAD)
        return await self._upload(request, lambda f: read_file(body, boundary, f.write), drop)

    async def from_body(self, request: Request, name: str, drop: Drop) -> Document:
        body = self._body(request, drop, 0)

        def fill(file: BinaryIO) -> str:
            file.writelines(body)
            return name

        return await self._upload(request, fill, drop)

    async def from_url(self, url: str, drop: Drop) -> Document:
        def fill(file: BinaryIO) -> str:
            # Only now, since requests takes 7 MB and most daemons fetch nothing.
            from pdfmill.service.download.hosts import download_allowed
            from pdfmill.service.download.transfer import FetchError

            try:
                return download_allowed(url, file, self._live.of(drop.path()), self._check_room)
            except FetchError as error:
                kind = _FETCH_REFUSALS.get(error.kind, "fetch_failed")
                raise RefusalError(kind, f"The URL was not fetched: {error}.") from None

        with self._fetches.counted():
            return await in_thread(self._store, fill, 0, drop)

    async def _upload(self, request: Request, fill: Fill, drop: Drop) -> Document:
        with self._uploads.counted():
            return await in_thread(self._store, fill, _length_of(request), drop)

    def _body(self, request: Request, drop: Drop, overhead: int) -> Iterator[bytes]:
        """All that the headers can tell is refused now, before the body is asked for."""
        self._check_size(_length_of(request) - overhead, drop)
        return self._within_limits(_blocks(request, asyncio.get_running_loop()), drop, overhead)

    def _store(self, fill: Fill, length: int, drop: Drop) -> Document:
        try:
            self._check_room(length)
            with self._draft_for(drop) as draft:
                name = safe_name(fill(draft.file), self._live.of(drop.path()).kinds) or _NAMELESS
                draft.file.flush()
                self._check_size(os.fstat(draft.file.fileno()).st_size, drop)
                os.fsync(draft.file.fileno())  # The slow part, so not while the scan is held up.
                urgent = drop.urgent or self._is_cached(draft)
                return self._admit(draft, name, drop._replace(urgent=urgent))
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self._disk_full() from error
            if drop.folder and error.errno in (errno.ENOENT, errno.EEXIST, errno.ENAMETOOLONG):
                raise RefusalError("bad_request", f"{drop.folder} cannot be a folder.") from error
            folder = shown(self._settings.input / drop.folder)
            raise StorageError(f"Cannot write to the folder {folder}: {error.strerror}.") from error

    @contextlib.contextmanager
    def _draft_for(self, drop: Drop) -> Iterator[Draft]:
        """In the folder itself, so that the file gets that folder's group."""
        with Share(self._settings.input).reach(drop.path(_NAMELESS), create=True) as file:
            if drop.folder:  # The intake clears only the top of what a crash has left.
                sweep(file.parent)
            with Draft(file.parent) as draft:
                yield draft

    def _is_cached(self, draft: Draft) -> bool:
        """What is cached needs no slot, so it delays nobody by going first.

        Where keys have folders, going first would tell that another folder has the same file.
        """
        history = History(self._queue.database)
        return not self._live.now.key_folders and history.is_cached(sha256_of(draft.path))

    def _within_limits(self, body: Iterable[bytes], drop: Drop, overhead: int) -> Iterator[bytes]:
        """A body need not state its length, and other uploads fill the disk too."""
        received = 0
        for block in body:
            if received % _LOOK_AT_DISK_EVERY + len(block) >= _LOOK_AT_DISK_EVERY:
                self._check_room()
            received += len(block)
            self._check_size(received - overhead, drop)
            yield block

    def _admit(self, draft: Draft, name: str, drop: Drop) -> Document:
        with self._intake.hold_still():
            file = draft.path.with_name(self._land(draft, name, drop))
            try:
                draft.file.close()  # A file that is open for writing is never published.
                with self._queue.database.transaction(durable=True):
                    document = self._intake.admit(
                        drop.path(file.name), Stamp.of(file.stat()), urgent=drop.urgent
                    )
            except (OSError, StorageError):
                file.unlink(missing_ok=True)  # The client is told of a failure, and will resend.
                raise
        assert document, "no scan has run since the name was seen to be free"
        return document

    def _land(self, draft: Draft, name: str, drop: Drop) -> str:
        def is_scanned(candidate: str) -> bool:
            return not matches(drop.path(candidate), self._live.now.ignore)

        for wished in (name, f"upload-{name}", f"upload{os.path.splitext(name)[1]}"):
            for candidate in takewhile(is_scanned, free_names(wished)):
                target = draft.path.with_name(candidate)
                if not os.path.lexists(target) and not self._queue.documents.at(
                    drop.path(candidate)
                ):
                    with contextlib.suppress(FileExistsError):
                        draft.commit(target, replace=False)
                        return candidate
        raise RefusalError("bad_request", f"{name} matches --ignore, so it would never be taken.")

    def _check_size(self, size: int, drop: Drop) -> None:
        if size > (limit := int(self._live.of(drop.path()).max_size)):
            raise RefusalError(
                "too_large",
                f"The file is over the limit of {limit:,} bytes. Split it, or raise --max-size.",
            )

    def _check_room(self, size: int = 0) -> None:
        folder = self._settings.input
        if size > free_bytes(folder) or is_low(folder, self._settings.min_free):
            raise self._disk_full()

    def _disk_full(self) -> RefusalError:
        return RefusalError(
            "disk_full",
            "The disk of the input folder is full, or under --min-free. Free some space.",
        )


def _length_of(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


def _blocks(request: Request, loop: asyncio.AbstractEventLoop) -> Iterator[bytes]:
    """The body, for a thread to read. The client is held back while the disk is."""
    stream = request.stream()

    async def next_block() -> bytes:
        return await anext(stream, b"")

    while block := asyncio.run_coroutine_threadsafe(next_block(), loop).result():
        yield block
