"""The binding of the C library in `c/`. Its comments explain the structs that are mirrored here."""

import ctypes
import functools
import struct
from collections.abc import Iterator
from ctypes import Structure, c_char, c_double, c_float, c_int, c_int32, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from pypdfium2 import raw

_BOX, _MATRIX = c_double * 4, c_double * 6


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Object(Structure):
    _fields_ = (
        ("box", _BOX),
        ("outer", _MATRIX),
        ("handle", raw.FPDF_PAGEOBJECT),
        ("cluster", c_void_p),
        *_fields(c_int32, "kind style in_form has_letters"),
    )


class Style(Structure):
    _fields_ = (
        ("clip", _BOX),
        ("font", c_void_p),
        *_fields(c_float, "a b c d"),
        *_fields(c_uint32, "colour layer"),
        *_fields(c_int32, "mode content"),
        ("artifact", c_char * 16),
    )


class Shape(Structure):
    _fields_ = (
        ("box", _BOX),
        ("order", c_int32),
        ("fill", c_uint32),
        *_fields(c_int32, "stroked segments"),
    )


class Line(Structure):
    _fields_ = (*_fields(c_double, "at start end"), *_fields(c_int32, "vertical outline_of"))


class Page(Structure):
    _fields_ = (
        ("view", _MATRIX),
        ("objects", ctypes.POINTER(Object)),
        ("styles", ctypes.POINTER(Style)),
        ("shapes", ctypes.POINTER(Shape)),
        ("lines", ctypes.POINTER(Line)),
        *_fields(ctypes.POINTER(c_int32), "by_handle by_style"),
        *_fields(c_int32, "slots tagged has_layered_forms segments_left last_style"),
        *_fields(c_int32, "object_count style_count shape_count line_count"),
    )


class Glyph(Structure):
    _fields_ = (("origin", c_double * 2), ("room", _BOX), ("ink", _BOX), ("run", ctypes.c_int64))


class Frame(Structure):
    _fields_ = (("size", c_double), ("turn", _MATRIX))


class Word(Structure):
    _fields_ = (
        *_fields(c_double, "left right baseline"),
        *_fields(c_int32, "style order start end after loose"),
    )


class Text(Structure):
    _fields_ = (
        ("page", ctypes.POINTER(Page)),
        ("glyphs", ctypes.POINTER(Glyph)),
        ("codes", ctypes.POINTER(c_uint32)),
        ("flags", ctypes.POINTER(ctypes.c_uint8)),
        ("classes", ctypes.c_char_p),
        ("frames", ctypes.POINTER(Frame)),
        ("count", c_int32),
    )


class Codes(Structure):
    _fields_ = (("codes", ctypes.POINTER(c_uint32)), ("count", c_int32))


def _load() -> ctypes.PyDLL:
    """Load the library, and hand it the functions of the PDFium that pypdfium2 has loaded."""
    loaded = ctypes.PyDLL(str(Path(__file__).with_name("libfacts.so")))
    page, text, codes = ctypes.POINTER(Page), ctypes.POINTER(Text), ctypes.POINTER(Codes)
    for name, result, arguments in (
        ("function_names", ctypes.c_char_p, ()),
        ("bind_function", None, (c_int, c_void_p)),
        ("count_objects", None, (raw.FPDF_PAGE, c_int, ctypes.POINTER(ctypes.c_int64))),
        ("read_objects", None, (raw.FPDF_PAGE, page)),
        ("set_active", None, (page, ctypes.c_char_p, c_int)),
        ("read_glyphs", None, (raw.FPDF_TEXTPAGE, c_int, text, c_int)),
        ("cut_words", c_int, (text, c_int, c_int, c_int, ctypes.POINTER(Word))),
        ("cancel_common", None, (codes, codes, ctypes.POINTER(c_int32))),
    ):
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, arguments
    for index, name in enumerate(loaded.function_names().decode().split()):
        loaded.bind_function(index, ctypes.cast(getattr(raw, name), c_void_p))
    return loaded


library = _load()


def array(kind: Any, count: int) -> Any:
    """Return zeroed room for `count` items, as a pointer that keeps its memory alive.

    `kind * count` would make a new class for each count, which takes longer than filling the array.
    """
    memory = bytearray(max(count, 1) * ctypes.sizeof(kind))
    pointer = ctypes.pointer(kind.from_buffer(memory))
    pointer.memory = memoryview(memory)  # type: ignore[attr-defined]
    return pointer


def rows(items: Any, count: int) -> Iterator[tuple[Any, ...]]:
    """Unpack the first structs of an `array` as flat tuples, much faster than field by field."""
    layout = layout_of(items._type_)
    return layout.iter_unpack(items.memory[: count * layout.size])


@functools.cache
def layout_of(kind: Any) -> struct.Struct:
    codes = (
        f"{field._length_}{field._type_._type_.replace('c', 's')}"
        if issubclass(field, ctypes.Array)
        else field._type_
        for _, field in kind._fields_
    )
    return struct.Struct("".join(codes))


_BUFFER = ctypes.create_string_buffer(256)
"""PDFium allows only one thread, so one buffer serves every call."""


def string(function: Any, *arguments: Any, encoding: str = "utf-16-le") -> str:
    """Call one of PDFium's functions that fills a buffer and returns the length in bytes."""
    buffer, kind = _BUFFER, function.argtypes[-2]
    if (size := function(*arguments, _buffer_as(kind), len(buffer))) > len(buffer):
        buffer = ctypes.create_string_buffer(size)
        function(*arguments, ctypes.cast(buffer, kind), size)
    return buffer.raw[:size].decode(encoding, "replace").rstrip("\0")


@functools.cache
def _buffer_as(kind: Any) -> Any:
    return ctypes.cast(_BUFFER, kind)
