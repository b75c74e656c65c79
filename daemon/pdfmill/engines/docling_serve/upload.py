"""A PDF and its options, as the body of a request."""

import contextlib
import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, BinaryIO

from pdfmill.converter.opening.sample import sample_pdf
from pdfmill.engines.docling_serve.options import form_fields
from pdfmill.errors import UnavailableError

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


@contextlib.contextmanager
def sample_upload(*, picture: bool) -> Iterator[Upload]:
    with scratch_file(sample_pdf(picture=picture)) as file:
        yield Upload(file)


def scratch_file(content: bytes = b"") -> BinaryIO:
    """It has no name, so that no crash can leave pages of a document lying about."""
    try:
        file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (the caller closes it)
        file.write(content)
    except OSError as error:
        raise UnavailableError(f"Cannot write a temporary file: {error.strerror}.") from error
    return file
