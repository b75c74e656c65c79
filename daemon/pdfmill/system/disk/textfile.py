"""Reading the text files that people write, however their editor saved them."""

import codecs
import os
import re
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_END_OF_DOS_FILE = "\x1a"


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with Unix line ends."""
    try:
        data = path.read_bytes()
        text = data.decode(_encoding(data))
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except UnicodeError as error:
        raise ConfigError(f"{shown(path)} is not a text file. Save it as UTF-8 text.") from error
    # Files that were joined have a byte order mark in the middle too.
    text = re.sub(r"\r\n?", "\n", text).replace("\ufeff", "").rstrip(_END_OF_DOS_FILE)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ConfigError(
            f"{shown(path)} is not a text file: line {line} holds a zero byte. "
            "Save it as UTF-8 text."
        )
    return text


def as_file_name(text: str) -> str:
    """Where the locale cannot spell it, the name that has its UTF-8 bytes."""
    try:
        os.fsencode(text)
    except UnicodeError:
        return os.fsdecode(text.encode())
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: ASCII characters leave every other byte zero, from the very start.
    for half, encoding in ((data[1::2], "utf-16-le"), (data[::2], "utf-16-be")):
        if half.startswith(b"\0") and 2 * half.count(0) > len(half):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeError:
        return "cp1252"
    return "utf-8"
