"""Reading a PDF's objects with pypdf. Runs in a child process."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from pypdf import PdfReader
from pypdf.generic import DictionaryObject, NullObject

_NAME = re.compile(rb"/[^\s\x00/\[\]<>(){}%]*")
_ESCAPED = re.compile(rb"#([0-9A-Fa-f]{2})")


def unlocked(file: BinaryIO, password: str | None) -> PdfReader:
    reader = PdfReader(file)
    if reader.is_encrypted:
        reader.decrypt(password or "")
    return reader


@contextlib.contextmanager
def cached_reader(source: Path, password: str | None) -> Iterator[PdfReader]:
    """Yield a reader that is kept for the next chunk, since finding one page walks over all."""
    with source.open("rb") as file:
        status = os.fstat(file.fileno())
        reader = _reader(source, password, (status.st_ino, status.st_size, status.st_mtime_ns))
        reader.stream = file
        try:
            yield reader
        finally:
            reader.resolved_objects.clear()  # Or a long scan would pile up here, image by image.


@functools.lru_cache(maxsize=40)  # Long documents take turns, so there is room for all in hand.
def _reader(source: Path, password: str | None, version: object) -> PdfReader:
    with source.open("rb") as file:
        reader = unlocked(file, password)
        len(reader.pages)
        return reader


def value_of(dictionary: object, key: str) -> Any:
    """Return the value under this key, resolved. Anything but a dictionary has none."""
    if not isinstance(dictionary, DictionaryObject) or key not in dictionary:
        return None
    return None if isinstance(value := dictionary[key], NullObject) else value


def dictionary_of(dictionary: object, key: str) -> DictionaryObject:
    """Return the dictionary under this key, or an empty one."""
    value = value_of(dictionary, key)
    return value if isinstance(value, DictionaryObject) else DictionaryObject()


def names_in(content: bytes) -> set[str]:
    """Return all that may be a name in a content stream, unescaped, with a letter for each byte."""
    return {
        _ESCAPED.sub(lambda code: bytes([int(code[1], 16)]), name).decode("latin1")
        for name in set(_NAME.findall(content))
    }
