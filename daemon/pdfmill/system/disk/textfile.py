"""Reading the text files that people write, however their editor saved them."""

import contextlib
import os
import re
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with Unix line ends."""
    try:
        data = path.read_bytes()
        text = data.decode(_encoding(data))
        # PowerShell's >> appends UTF-16 to a file that is not, and no one encoding reads both.
        if "\0" in text or (0 in data and re.match(rb"[\t-~]{2}", data)):
            raise UnicodeError
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except UnicodeError as error:
        raise ConfigError(f"{shown(path)} is not a text file. Save it as UTF-8 text.") from error
    # Files that were joined have a byte order mark in the middle too.
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "").rstrip("\x1a")


def _encoding(data: bytes) -> str:
    """chardet's models take 26 MB for good, so it is not asked about UTF-8."""
    with contextlib.suppress(UnicodeError):
        if "\0" not in data.decode():
            return "utf-8"
    import chardet

    body = data.rstrip(b"\x1a")  # The end mark of DOS.
    found = chardet.detect(body, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def as_file_name(text: str) -> str:
    """Where the locale cannot spell it, the name that has its UTF-8 bytes."""
    try:
        os.fsencode(text)
    except UnicodeError:
        return os.fsdecode(text.encode())
    return text
