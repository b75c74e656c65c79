"""What is sent for a chunk: its pages cut out, or failing that the whole file."""

import contextlib
import hashlib
import os
import threading
from collections import deque
from collections.abc import Iterator
from concurrent import futures
from dataclasses import dataclass
from pathlib import Path
from types import NoneType
from typing import BinaryIO

from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.engines.docling_serve.upload import Upload, scratch_file
from pdfmill.engines.protocol import Job, Request
from pdfmill.errors import AttemptError
from pdfmill.events import log
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.cores import usable_cores

_MOST_CUTTERS = 4
_CUT_SECS = 120
_KEEP_SECS = 2
"""How long a chunk that was cut ahead is kept, once it is no longer the next in line."""
_END_BYTES = 2**18


@dataclass
class _Ahead:
    """A chunk that is cut before it has a slot."""

    part: futures.Future[BinaryIO | None]
    cancel: threading.Event
    expected_at: float = 0.0

    def discard(self) -> None:
        self.cancel.set()
        self.part.add_done_callback(_close)


class Cutter:
    """Copies a chunk's pages into a PDF of their own, in a child."""

    def __init__(self, memory: int, clock: Clock) -> None:
        self._clock = clock
        self._children = ChildPool(memory)
        self._free = threading.Semaphore(min(usable_cores(), _MOST_CUTTERS))
        self._uncuttable: deque[str] = deque(maxlen=64)
        """Files that hung or killed a child, which their next chunk need not wait for again."""
        self._threads = futures.ThreadPoolExecutor(_MOST_CUTTERS, "docling-cut")
        self._lock = threading.Lock()
        self._ahead: dict[tuple[Path, tuple[int, ...]], _Ahead] = {}

    def expect(self, request: Request | None) -> None:
        now = self._clock.now()
        with self._lock:
            if request and _needs_cutting(request) and not self._clock.closed.is_set():
                if (key := (request.path, request.pages)) not in self._ahead:
                    cancel = threading.Event()
                    part = self._threads.submit(self._cut, request, cancel)
                    self._ahead[key] = _Ahead(part, cancel)
                self._ahead[key].expected_at = now
            for key, ahead in list(self._ahead.items()):
                if now - ahead.expected_at > _KEEP_SECS:
                    self._ahead.pop(key).discard()

    @contextlib.contextmanager
    def upload(self, job: Job) -> Iterator[Upload]:
        request = job.request
        if _needs_cutting(request) and (part := self._part(request, job.cancel)):
            with part:
                yield Upload(part)
        else:
            with request.path.open("rb") as whole:
                yield Upload(whole, (request.pages[0], request.pages[-1]))

    def close(self) -> None:
        self._children.close()
        with self._lock:
            self._threads.shutdown(wait=False)
            while self._ahead:
                self._ahead.popitem()[1].discard()

    def _part(self, request: Request, cancel: threading.Event) -> BinaryIO | None:
        with self._lock:
            ahead = self._ahead.pop((request.path, request.pages), None)
        if not ahead:
            return self._cut(request, cancel)
        try:
            self._clock.wait(lambda secs: bool(futures.wait([ahead.part], secs).done), cancel)
        except BaseException:
            ahead.discard()
            raise
        return ahead.part.result()

    def _cut(self, request: Request, cancel: threading.Event) -> BinaryIO | None:
        """None if it cannot be cut."""
        if self._uncuttable and content_id(request) in self._uncuttable:
            return None
        with contextlib.ExitStack() as unless_done:
            part = unless_done.enter_context(scratch_file())
            self._clock.wait(lambda secs: self._free.acquire(timeout=secs), cancel)
            try:
                self._children.call(
                    "pdfmill.converter.opening.cut:cut",
                    *(request.path, request.pages, request.password, part),
                    returns=NoneType,
                    timeout=_CUT_SECS,
                    cancel=cancel,
                    reads=request.path.parent,
                )
            except AttemptError as error:
                if error.code != "engine_error":
                    self._uncuttable.append(content_id(request))
                first, last = request.pages[0], request.pages[-1]
                log.info("CUT_FAILED", first_page=first, last_page=last, code=error.code)
                return None
            finally:
                self._free.release()
            unless_done.pop_all()
        return part


def content_id(request: Request) -> str:
    """Identifies a PDF under any name, by its size and both its ends."""
    with request.path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        ends = file.read(_END_BYTES) + os.pread(
            file.fileno(), _END_BYTES, max(0, size - _END_BYTES)
        )
    return f"{size}-{hashlib.sha256(ends).hexdigest()}"


def _needs_cutting(request: Request) -> bool:
    """Cutting also takes off the password and the attachments."""
    return request.cuttable and not request.is_whole_file


def _close(done: futures.Future[BinaryIO | None]) -> None:
    if not done.exception() and (part := done.result()):
        part.close()
