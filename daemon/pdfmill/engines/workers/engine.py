"""The daemon's side: cut a chunk's pages out, send them, and wait for a worker's reply."""

import contextlib
import math
import threading
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdfmill.engines.builtin import Builtin
from pdfmill.engines.protocol import Job, Machine
from pdfmill.engines.workers.broker import LEASE_SECS, Broker
from pdfmill.engines.workers.messages import Order, Reply, Setup
from pdfmill.engines.workers.roster import Roster
from pdfmill.errors import (
    AttemptError,
    CancelledError,
    DocumentError,
    PdfmillError,
    UnavailableError,
    WorkerLostError,
)
from pdfmill.events import log
from pdfmill.model import EngineInfo, Page
from pdfmill.settings import Settings
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.cores import usable_cores

_USUAL_BYTES = 2**23
"""A chunk that would be larger, by its file's average page, is sent a few pages at a time."""
_MOST_BYTES = 2**26
_MOST_LOSSES = 3
_CUT_SECS = 120
_POLL_SECS = 1
_SPARE_SECS = 600
"""What a worker may need besides a chunk's own time, as to start its child processes."""


class Workers:
    """The built-in engine, with its chunks read by `pdfmill worker`.

    The daemon reads a chunk itself if its pages cannot be cut out faithfully, or if it has been
    lost three times. So losing workers never fails a file, and a file that brings them down meets
    the same end as on one box.
    """

    name = Builtin.name
    remote = False  # There is no container to watch, and the cutting takes this machine's memory.
    can_ocr = Builtin.can_ocr
    reads_formulas = Builtin.reads_formulas
    chunk_pages = Builtin.chunk_pages

    def __init__(self, settings: Settings) -> None:
        self._local = Builtin(settings.model_copy(update={"max_inflight": None}))
        self._most = settings.max_inflight
        self._closed = threading.Event()
        self._broker = Broker(settings)
        setup = Setup.of(self._local)
        self._queue = setup.queue
        self._roster = Roster(self._broker, setup, self._closed)
        self._cutters = ChildPool(settings.chunk_memory)
        self._cutting, self._reading = (threading.Semaphore(usable_cores()) for _ in range(2))
        self._in_flight: set[str] = set()
        self._losses: deque[object] = deque(maxlen=4096)
        """The file and first page of each chunk that was lost lately."""

    @property
    def slots(self) -> int:
        return min(self._roster.slots, self._most or self._roster.slots)

    @property
    def machines(self) -> Sequence[Machine]:
        return self._roster.machines

    def identify(self) -> EngineInfo:
        self._roster.require_worker()
        return self._local.identify()

    def convert(self, job: Job) -> Sequence[Page]:
        request = job.request
        key = request.path, request.pages[0]
        if self._losses.count(key) >= _MOST_LOSSES:
            return self._read_here(job, f"It was lost {_MOST_LOSSES} times.")
        step = max(1, _USUAL_BYTES * request.page_count // request.path.stat().st_size)
        pages: list[Page] = []
        try:
            for at in range(0, len(request.pages), step):
                some = replace(request, pages=request.pages[at : at + step])
                pages += self._read(replace(job, request=some))
        except WorkerLostError:
            self._losses.append(key)
            raise
        return pages

    def close(self) -> None:
        self._closed.set()
        self._cutters.close()
        self._local.close()
        with contextlib.suppress(PdfmillError):  # Then they expire.
            self._broker.erase(self._queue, list(self._in_flight))
        self._broker.close()

    def _read(self, job: Job) -> Sequence[Page]:
        try:
            with self._new_job() as job_id:
                with self._turn(self._cutting, job):  # This also bounds the chunks in memory.
                    self._send(job_id, job)
                reply = self._await_reply(job_id, job)
        except (AttemptError, DocumentError) as error:
            return self._read_here(job, f"Its pages cannot be cut out. {error.reason}")
        except (UnavailableError, ValueError) as error:
            self._check(job)
            self._roster.require_worker()  # An outage is waited for, and counts against no chunk.
            raise WorkerLostError(str(error)) from None
        return self._pages_of(reply, job)

    @contextlib.contextmanager
    def _new_job(self) -> Iterator[str]:
        self._in_flight.add(job_id := uuid.uuid4().hex)
        try:
            yield job_id
        finally:
            with contextlib.suppress(PdfmillError):  # Then it expires.
                self._broker.erase(self._queue, [job_id])
            self._in_flight.discard(job_id)

    def _send(self, job_id: str, job: Job) -> None:
        request = job.request
        if request.is_whole_file and request.path.stat().st_size <= _MOST_BYTES:
            pdf = request.path.read_bytes()
        elif not request.cuttable:
            raise AttemptError("corrupt", "pypdf cannot read it")
        else:
            pdf = self._cutters.call(
                "pdfmill.converter.opening.excerpt:excerpt",
                *(request.path, request.pages, request.password, _MOST_BYTES),
                returns=bytes,
                timeout=min(job.timeout, _CUT_SECS),
                cancel=job.cancel,
                reads=request.path.parent,
            )
        self._check(job)
        order = Order(request.pages, request.ocr, request.images, request.keep_hidden, job.timeout)
        self._broker.send(self._queue, job_id, order, pdf)

    def _await_reply(self, job_id: str, job: Job) -> Reply:
        """A job must be in the queue or in a worker's hands, but for the moment between the two."""
        holder, left_queue_at, loss = None, math.inf, ""
        while not (reply := self._broker.await_reply(job_id, 0 if loss else _POLL_SECS)):
            self._check(job)
            if loss:  # Only now, since the reply may have come just before its worker let go.
                raise WorkerLostError(loss)
            exists, is_queued = self._broker.renew(self._queue, job_id)
            now, held_by = time.monotonic(), self._roster.holder_of(job_id)
            left_queue_at = math.inf if is_queued else min(left_queue_at, now)
            if not exists:
                loss = f"{self._broker.place} has lost the chunk, as by a restart."
            elif is_queued and not self._roster.slots:
                loss = "No worker has taken the chunk."
            elif holder and not held_by:
                loss = f"The worker {holder} was lost with the chunk in hand."
            elif now - left_queue_at > (job.timeout + _SPARE_SECS if held_by else LEASE_SECS):
                loss = "A worker took the chunk, and has not answered."
            holder = held_by
        return reply

    def _pages_of(self, reply: Reply, job: Job) -> Sequence[Page]:
        if not reply.error:
            job.read_by(reply.worker)
            return reply.pages
        error = reply.error.error()
        # A worker may simply have less memory than this machine, so that is no verdict.
        if isinstance(error, AttemptError | DocumentError) and error.code != "out_of_memory":
            raise error
        why = getattr(error, "reason", str(error)) or "It is stopping."
        raise WorkerLostError(f"The worker {reply.worker} gave the chunk back. {why}")

    def _read_here(self, job: Job, reason: str) -> Sequence[Page]:
        pages = job.request.pages
        log.info("READ_LOCALLY", first_page=pages[0], last_page=pages[-1], reason=reason)
        with self._turn(self._reading, job):
            return self._local.convert(job)

    @contextlib.contextmanager
    def _turn(self, turns: threading.Semaphore, job: Job) -> Iterator[None]:
        while not turns.acquire(timeout=1):
            self._check(job)
        try:
            yield
        finally:
            turns.release()

    def _check(self, job: Job) -> None:
        if job.cancel.is_set() or self._closed.is_set():
            raise CancelledError
