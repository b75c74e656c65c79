"""Reading the text that people write, however their editor saved it."""

import os
import re
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def as_text(data: bytes, errors: str = "replace") -> str:
    """Decode UTF-8, UTF-16 or Windows-1252. `errors` is as for `bytes.decode`."""
    import chardet  # Only now, since a daemon with no settings file may never need it.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    return data.decode(found["encoding"] or "utf-8", errors)


def read_text(path: Path) -> str:
    """Return the text of a file, with Unix line ends."""
    try:
        data = path.read_bytes().rstrip(b"\x1a")  # DOS ends a file with this mark.
        text = as_text(data, "strict")
        # PowerShell's >> appends UTF-16 to a file that is not, and no one encoding reads both.
        if "\0" in text or (0 in data and re.match(rb"[\t-~]{2}", data)):
            raise UnicodeError
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except UnicodeError as error:
        raise ConfigError(f"{shown(path)} is not a text file. Save it as UTF-8 text.") from error
    # Files that were joined have a byte order mark in the middle too.
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "")


def as_file_name(text: str) -> str:
    """Where the locale cannot spell it, the name that has its UTF-8 bytes."""
    try:
        os.fsencode(text)
    except UnicodeError:
        return os.fsdecode(text.encode())
    return text
