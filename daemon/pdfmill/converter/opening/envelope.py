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


def pdf_extent(file: BinaryIO) -> tuple[int, int]:
    """The offsets of the header and of the end of the trailer, or why there is no whole PDF."""
    size = os.fstat(file.fileno()).st_size
    if not size:
        raise DocumentError("empty")
    return _start(os.pread(file.fileno(), _HEAD, 0)), _end(file.fileno(), size)


def _start(head: bytes) -> int:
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
        last_mark = max(0, block.rfind(b"%%EOF"))  # Searching from there is far quicker.
        end = max((found.end() for found in _END.finditer(block, last_mark)), default=0)
        if block.find(b"obj", end) >= 0 and _OBJECT.search(block, end):
            break
        if end:
            return min(size, start + end)
    raise DocumentError("truncated", "its trailer is missing")
