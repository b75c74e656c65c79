"""Comparing two texts by their characters alone, with the loops of c/characters.c."""

import ctypes
import mmap
import sys

from pdfmill.converter.pdf import native
from pdfmill.converter.pdf.native import array, library

_TALLY = ctypes.c_int32.from_buffer(mmap.mmap(-1, 4 * (sys.maxunicode + 1), mmap.MAP_PRIVATE))
"""A count for each code. Only the parts that are used take up memory."""


def without_common(one: str, other: str) -> tuple[str, str]:
    """Return the characters that each text has more often than the other, as often as that."""
    rooms = array(ctypes.c_uint32, len(one)), array(ctypes.c_uint32, len(other))
    for text, room in zip((one, other), rooms, strict=True):
        room.memory[: 4 * len(text)] = text.encode("utf-32-le")
    first, second = native.Codes(rooms[0], len(one)), native.Codes(rooms[1], len(other))
    library.cancel_common(first, second, _TALLY)
    return (
        str(rooms[0].memory[: 4 * first.count], "utf-32-le"),
        str(rooms[1].memory[: 4 * second.count], "utf-32-le"),
    )
