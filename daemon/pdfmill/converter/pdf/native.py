"""PDFium's functions on plain integers, so that `map` can call one for every word of a page."""

import ctypes
import functools
import struct
from collections import deque
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any

from pypdfium2 import raw

Handle = int
"""The address of something of PDFium's. A null pointer comes as None."""

TextPage = Any
"""What each `FPDFText_` function takes first. It is a pointer made once, so that their arguments
need no converting, which halves the cost of the calls that are made for every word."""

_BATCH = 512
_SCRATCH = (ctypes.c_double * (4 * _BATCH))()
_BYTES = memoryview(_SCRATCH).cast("B")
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


def text_page_of(pointer: Any) -> TextPage:
    return ctypes.byref(ctypes.c_char.from_address(handle_of(pointer)))


def fetch(
    name: str, count: int, layout: str, *arguments: Iterable[Any], read: str = ""
) -> list[tuple[Any, ...]]:
    """Call a function `count` times, and return what each call wrote through its last pointers.

    `layout` has a word for each pointer, and in it a type code for each number that it points to:
    `d d` is two pointers to doubles, and `ffff` is one pointer to four floats. `read` is another
    layout to unpack the same bytes by.
    """
    if not count:
        return []
    function, row, columns = _prepared(name, layout)
    if count > _BATCH:
        pending = [iter(values) for values in arguments]
        sizes = (min(_BATCH, count - done) for done in range(0, count, _BATCH))
        batches = (
            fetch(name, n, layout, *(islice(p, n) for p in pending), read=read) for n in sizes
        )
        return list(chain.from_iterable(batches))
    written = _BYTES[: count * row]
    written[:] = bytes(len(written))  # A call that fails writes nothing.
    deque(islice(map(function, *arguments, *columns), count), 0)
    return list(struct.iter_unpack(read or layout, written))


@functools.cache
def _prepared(name: str, layout: str) -> tuple[Callable[..., Any], int, list[list[Any]]]:
    size, columns = _scratch(layout)
    return _bound(name, len(columns)), size, columns


@functools.cache
def _scratch(layout: str) -> tuple[int, list[list[Any]]]:
    """Pointers made beforehand halve the cost of a call. PDFium allows only one thread anyway."""
    size = struct.calcsize(layout)
    offsets = range(0, size, size // len(layout.split()))
    return size, [[ctypes.byref(_SCRATCH, at * size + o) for at in range(_BATCH)] for o in offsets]


def _bound(name: str, unchecked: int) -> Callable[..., Any]:
    """Its last `unchecked` arguments are passed as they come."""
    function = getattr(raw, name)
    checked = 0 if name.startswith("FPDFText_") else len(function.argtypes) - unchecked
    kinds = function.restype, *function.argtypes[:checked]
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
