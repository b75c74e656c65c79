"""The comment that tells a searchable copy from the user's own PDFs, with no parser."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from pdfmill.system.disk.files import open_regular

_MARK = re.compile(rb"%pdfmill's searchable copy of ([0-9a-f]{64})\n")
_TAIL = 256


def mark_of(sha256: str) -> bytes:
    return f"%pdfmill's searchable copy of {sha256}\n".encode()


def original_of(pdf: Path) -> str | None:
    """Return the hash of the document that this is the searchable copy of, if it is one."""
    try:
        with open_regular(pdf) as file:
            return original_in(file)
    except OSError:
        return None


def original_in(file: BinaryIO) -> str | None:
    start = max(0, os.fstat(file.fileno()).st_size - _TAIL)
    found = _MARK.search(os.pread(file.fileno(), _TAIL, start))
    return found[1].decode() if found else None
