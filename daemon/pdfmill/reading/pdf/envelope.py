"""Where a PDF starts and ends within a file. This looks for two marks, and parses nothing."""

import os
import re
from typing import BinaryIO

from pdfmill.errors import DocumentError

_HEAD = 2**20
_BLOCK = 2**16
_MAX_PADDING = 2**24
_END = re.compile(rb"%%EOF|startxref(?:\s+\d+\s|\s*\Z)")
_OBJECT = re.compile(rb"\d+\s+\d+\s+obj\b")
_OTHER_KINDS = {
    b"II*\0": "a TIFF image",
    b"MM\0*": "a TIFF image",
    b"\xff\xd8\xff": "a JPEG image",
    b"\x89PNG": "a PNG image",
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
}


def pdf_extent(file: BinaryIO) -> tuple[int, int]:
    """The offsets of the header and of the end of the trailer, or why there is no whole PDF."""
    size = os.fstat(file.fileno()).st_size
    if not size:
        raise DocumentError("empty")
    return _start(os.pread(file.fileno(), _HEAD, 0)), _end(file.fileno(), size)


def looks_unfinished(file: BinaryIO) -> bool:
    """Whether the rest of it may be still to come."""
    try:
        pdf_extent(file)
    except DocumentError as error:
        return error.code != "not_pdf"
    return False


def _start(head: bytes) -> int:
    for mark, kind in _OTHER_KINDS.items():
        if head.startswith(mark):
            raise DocumentError("not_pdf", f"it is {kind}")
    if (start := head.find(b"%PDF-")) >= 0:
        return start
    if not head[:_BLOCK].strip(b"\0"):
        raise DocumentError("empty", "it holds only zeros")
    if b"%PDF-".startswith(head):
        raise DocumentError("truncated")
    is_page = re.search(rb"<(!doctype )?html", head[:1024], re.IGNORECASE)
    raise DocumentError("not_pdf", "it is a web page" if is_page else "")


def _end(fd: int, size: int) -> int:
    """Search backwards past any padding. An object after the last trailer means more was due."""
    for stop in range(size, max(0, size - _MAX_PADDING), -_BLOCK):
        start = max(0, stop - _BLOCK)
        block = os.pread(fd, stop - start + 64, start) + b"\n"  # Overlapped, so no mark is split.
        end = max((found.end() for found in _END.finditer(block)), default=0)
        if block.find(b"obj", end) >= 0 and _OBJECT.search(block, end):
            break
        if end:
            return min(size, start + end)
    raise DocumentError("truncated", "its trailer is missing")
