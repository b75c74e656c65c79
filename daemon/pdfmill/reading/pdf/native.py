"""PDFium's functions on plain integers, so that `map` can call one for every word of a page."""

import ctypes
import functools
import struct
from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from pypdfium2 import raw

Handle = int
"""The address of something of PDFium's. A null pointer comes as None."""

_BATCH = 512
_SCRATCH = (ctypes.c_double * (4 * _BATCH))()
_NUMBERS = (
    *(None, ctypes.c_int, ctypes.c_uint, ctypes.c_long, ctypes.c_ulong),
    *(ctypes.c_float, ctypes.c_double),
)


class _Functions:
    """Those of `pypdfium2.raw`, which would want an object made for each pointer."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        setattr(self, name, function := _bound(name, 0))
        return function


pdfium = _Functions()


def handle_of(pointer: Any) -> Handle:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def fetch(
    name: str, count: int, layout: str, *arguments: Iterable[Any], read: str = ""
) -> list[tuple[Any, ...]]:
    """Call a function `count` times, and return what each call wrote through its last pointers.

    `layout` has a word for each pointer, and in it a type code for each number that it points to:
    `d d` is two pointers to doubles, and `ffff` is one pointer to four floats. `read` is another
    layout to unpack the same bytes by.
    """
    row, columns = _scratch(layout)
    function, pending = _bound(name, len(columns)), [iter(values) for values in arguments]
    rows: list[tuple[Any, ...]] = []
    for done in range(0, count, _BATCH):
        size = min(_BATCH, count - done)
        ctypes.memset(_SCRATCH, 0, size * row.size)  # A call that fails writes nothing.
        deque(map(function, *(islice(values, size) for values in pending), *columns), 0)
        rows += struct.iter_unpack(
            read or layout, memoryview(_SCRATCH).cast("B")[: size * row.size]
        )
    return rows


@functools.cache
def _scratch(layout: str) -> tuple[struct.Struct, list[list[Any]]]:
    """Pointers made beforehand halve the cost of a call. PDFium allows only one thread anyway."""
    row = struct.Struct(layout)
    offsets = range(0, row.size, row.size // len(layout.split()))
    return row, [
        [ctypes.byref(_SCRATCH, at * row.size + o) for at in range(_BATCH)] for o in offsets
    ]


@functools.cache
def _bound(name: str, unchecked: int) -> Callable[..., Any]:
    """Its last `unchecked` arguments are passed as they come."""
    function = getattr(raw, name)
    kinds = (function.restype, *function.argtypes[: len(function.argtypes) - unchecked])
    plain: list[Any] = [kind if kind in _NUMBERS else ctypes.c_void_p for kind in kinds]
    bound: Callable[..., Any] = ctypes.PYFUNCTYPE(*plain)(handle_of(function))
    return bound


def string(function: Callable[..., Any], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """What a function gives that fills a buffer and returns the length in bytes."""
    buffer = ctypes.create_string_buffer(256)
    if (size := function(*arguments, buffer, len(buffer))) > len(buffer):
        buffer = ctypes.create_string_buffer(size)
        function(*arguments, buffer, size)
    return buffer.raw[:size].decode(encoding, "replace").rstrip("\0")
