"""Reading the text files that people write, however their editor saved them."""

import codecs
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
        text = _decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    except UnicodeError as error:
        raise ConfigError(f"{shown(path)} is not a text file. Save it as UTF-8 text.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip(_END_OF_DOS_FILE)


def _decode(data: bytes) -> str:
    text = data.decode(_encoding(data))
    if "\0" in text:
        raise UnicodeError
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data:  # UTF-16 with no mark: ASCII characters leave every other byte zero.
        return "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeError:
        return "cp1252"
    return "utf-8"
