"""Counting a few names in a PDF's bytes, to know whether it needs a slower, closer look."""

import os
import re
import zlib
from collections import Counter
from typing import BinaryIO

_NAMES = re.compile(rb"/(Page|Widget|NeedsRendering|FileAttachment|ObjStm)(?=[\s/<>\[\]()%])")
_STREAM = re.compile(rb"stream\r?\n")
_BLOCK = 2**20
_LONGEST_NAME = 20
_LARGEST_STREAM = 2**24


def census(file: BinaryIO) -> Counter[bytes] | None:
    """How often each of these names occurs, in streams of objects too.

    None if such a stream cannot be unpacked, as when the file is encrypted.
    """
    fd = file.fileno()
    counts: Counter[bytes] = Counter()
    for offset in range(0, os.fstat(fd).st_size, _BLOCK):
        for found in _NAMES.finditer(os.pread(fd, _BLOCK + _LONGEST_NAME, offset)):
            if found.start() >= _BLOCK:
                break
            if found[1] != b"ObjStm":
                counts[found[1]] += 1
            elif objects := _unpacked(fd, offset + found.end()):
                counts.update(_NAMES.findall(objects))
            else:
                return None
    return counts


def _unpacked(fd: int, offset: int) -> bytes | None:
    """The stream whose dictionary goes on at `offset`."""
    head = os.pread(fd, 512, offset)
    if not (start := _STREAM.search(head)):
        return None
    offset += start.end()
    inflater, objects = zlib.decompressobj(), b""
    try:
        while not inflater.eof:
            if not (block := os.pread(fd, 2**14, offset)) or len(objects) > _LARGEST_STREAM:
                return None
            objects += inflater.decompress(block)
            offset += len(block)
    except zlib.error:
        return None
    return objects
