"""What is sent for a chunk: its pages cut out, or failing that the whole file."""

import contextlib
import hashlib
import os
import secrets
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.engines.docling_serve.options import form_fields
from pdfmill.engines.local import usable_cores
from pdfmill.engines.protocol import Job, Request
from pdfmill.errors import AttemptError, UnavailableError
from pdfmill.events import log
from pdfmill.reading.pdf.sample import sample_pdf
from pdfmill.system.children.pool import ChildPool

_MOST_CUTTERS = 4
_CUT_SECS = 120
_PIECE = 2**18


@dataclass(frozen=True, slots=True)
class Upload:
    file: BinaryIO
    page_range: tuple[int, int] | None = None
    """Set when the file holds more than the chunk's pages."""


class Form:
    """A multipart body that streams its file, however large, and can be sent more than once."""

    def __init__(self, upload: Upload, name: str, options: Mapping[str, Any]) -> None:
        boundary = secrets.token_hex(16)
        part = f"--{boundary}\r\nContent-Disposition: form-data; name="
        fields = form_fields({**options, "page_range": upload.page_range})
        head = "".join(f'{part}"{field}"\r\n\r\n{value}\r\n' for field, value in fields)
        head += f'{part}"files"; filename="{name}"\r\nContent-Type: application/pdf\r\n\r\n'
        self.content_type = f"multipart/form-data; boundary={boundary}"
        self._head, self._tail = head.encode(), f"\r\n--{boundary}--\r\n".encode()
        self._file = upload.file
        self._size = os.fstat(upload.file.fileno()).st_size

    def __len__(self) -> int:
        return len(self._head) + self._size + len(self._tail)

    def __iter__(self) -> Iterator[bytes]:
        yield self._head
        for offset in range(0, self._size, _PIECE):
            yield os.pread(self._file.fileno(), _PIECE, offset)
        yield self._tail


class Cutter:
    """Copies a chunk's pages into a PDF of their own, in a child."""

    def __init__(self, memory: int, clock: Clock) -> None:
        self._clock = clock
        self._children = ChildPool(memory)
        self._free = threading.Semaphore(min(usable_cores(), _MOST_CUTTERS))
        self._uncuttable: deque[str] = deque(maxlen=64)
        """Files that hung or killed a child, which their next chunk need not wait for again."""

    @contextlib.contextmanager
    def upload(self, job: Job) -> Iterator[Upload]:
        request = job.request
        entire = len(request.pages) == request.page_count
        if request.cuttable and (request.password or not entire):
            with _scratch() as part:
                if self._cut(job, part):
                    yield Upload(part)
                    return
        with request.path.open("rb") as whole:
            yield Upload(whole, (request.pages[0], request.pages[-1]))

    def close(self) -> None:
        self._children.close()

    def _cut(self, job: Job, part: BinaryIO) -> bool:
        request = job.request
        if self._uncuttable and content_id(request) in self._uncuttable:
            return False
        # The file has no name, so that no crash can leave pages of a document lying about.
        target = Path(f"/proc/{os.getpid()}/fd/{part.fileno()}")
        self._clock.wait(lambda secs: self._free.acquire(timeout=secs), job.cancel)
        try:
            self._children.call(
                "pdfmill.reading.pdf.cut:cut",
                *(request.path, request.pages, request.password, target),
                timeout=_CUT_SECS,
                cancel=job.cancel,
            )
        except AttemptError as error:
            if error.code != "engine_error":
                self._uncuttable.append(content_id(request))
            first, last = request.pages[0], request.pages[-1]
            log.info("CUT_FAILED", first_page=first, last_page=last, code=error.code)
            return False
        finally:
            self._free.release()
        return True


@contextlib.contextmanager
def sample_upload(*, picture: bool) -> Iterator[Upload]:
    with _scratch(sample_pdf(picture=picture)) as file:
        yield Upload(file)


def content_id(request: Request) -> str:
    """Identifies a PDF under any name, by its size and both its ends."""
    with request.path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        ends = file.read(_PIECE) + os.pread(file.fileno(), _PIECE, max(0, size - _PIECE))
    return f"{size}-{hashlib.sha256(ends).hexdigest()}"


def _scratch(content: bytes = b"") -> BinaryIO:
    try:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (the caller closes it)
        file.write(content)
    except OSError as error:
        raise UnavailableError(f"Cannot write a temporary file: {error.strerror}.") from error
    return file
