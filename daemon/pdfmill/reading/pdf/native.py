"""PDFium's functions on plain integers, so that `map` can call one for every word of a page."""

import ctypes
from array import array
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

from pypdfium2 import raw

Handle = int
"""The address of something of PDFium's. A null pointer comes as None."""

_NUMBERS = (
    *(None, ctypes.c_int, ctypes.c_uint, ctypes.c_long, ctypes.c_ulong),
    *(ctypes.c_float, ctypes.c_double),
)


class _Functions:
    """Those of `pypdfium2.raw`, which would want an object made for each pointer."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        function = getattr(raw, name)
        kinds = (function.restype, *function.argtypes)
        plain: list[Any] = [kind if kind in _NUMBERS else ctypes.c_void_p for kind in kinds]
        bound: Callable[..., Any] = ctypes.PYFUNCTYPE(*plain)(handle_of(function))
        setattr(self, name, bound)
        return bound


pdfium = _Functions()


def handle_of(pointer: Any) -> Handle:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def fetch(
    function: Callable[..., Any], count: int, layout: str, *arguments: Iterable[Any]
) -> list[tuple[Any, ...]]:
    """Call a function `count` times, and return what each call wrote through its pointers.

    `layout` has a word for each pointer, and in it a type code for each number that it points to:
    `d d` is two pointers to doubles, and `ffff` is one pointer to four floats.
    """
    pointers = layout.split()
    width = len(pointers) * len(pointers[0])
    numbers = array(layout[0], [0]) * (count * width)
    start, row = numbers.buffer_info()[0], width * numbers.itemsize
    firsts = range(start, start + row, row // len(pointers))
    deque(map(function, *arguments, *(range(a, start + count * row, row) for a in firsts)), 0)
    return list(zip(*[iter(numbers)] * width, strict=True))


def string(function: Callable[..., Any], *arguments: Any, encoding: str = "utf-16-le") -> str:
    """What a function gives that fills a buffer and returns the length in bytes."""
    buffer = ctypes.create_string_buffer(256)
    if (size := function(*arguments, buffer, len(buffer))) > len(buffer):
        buffer = ctypes.create_string_buffer(size)
        function(*arguments, buffer, size)
    return buffer.raw[:size].decode(encoding, "replace").rstrip("\0")
