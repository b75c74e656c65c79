"""Keeps the machine's fonts away from PDFium, so that a file reads the same on every machine.

For a font that a file does not embed, PDFium then uses its own Latin fonts. It has none for
Chinese, Japanese or Korean, and it leaves out of a page's text what it has no glyphs for. So those
get a stand-in that draws every character as a block.
"""

import ctypes
import struct
from typing import Any

from pypdfium2 import raw

_CJK = (
    raw.FXFONT_SHIFTJIS_CHARSET,
    raw.FXFONT_HANGEUL_CHARSET,
    raw.FXFONT_GB2312_CHARSET,
    raw.FXFONT_CHINESEBIG5_CHARSET,
)


def _block_font() -> bytes:
    """Build a TrueType font of 1000 units to the em, with an empty glyph and a block."""
    box, pack = (50, 0, 450, 700), struct.pack
    block = pack(">5h2H4B8h", 1, *box, 3, 0, 1, 1, 1, 1, 50, 0, 400, 0, 0, 700, 0, -700)
    tables = {
        # One range of format 13 maps all that follows the space to the block.
        b"cmap": pack(">4HI2H6I", 0, 1, 3, 10, 12, 13, 0, 28, 0, 1, 0x21, 0x10FFFF, 1),
        b"glyf": block,
        b"head": pack(">4I2H16x4h10x", 0x10000, 0, 0, 0x5F0F3CF5, 0, 1000, *box),
        b"hhea": pack(">I3hH22xH", 0x10000, 800, -200, 0, 1000, 2),
        b"hmtx": pack(">4H", 1000, 0, 1000, 50),
        b"loca": pack(">3H", 0, 0, len(block) // 2),
        b"maxp": pack(">I3H22x", 0x10000, 2, 4, 1),
    }
    directory, body = pack(">I4H", 0x10000, len(tables), 64, 2, 48), b""
    for tag, table in tables.items():
        directory += pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(table))
        body += table + bytes(-len(table) % 4)
    return directory + body


FONT = _block_font()


def _map_font(_: Any, weight: int, italic: int, charset: int, *others: Any) -> int | None:
    """Return a handle for the stand-in, or nothing to have PDFium use a font of its own."""
    return 1 if charset in _CJK else None


def _font_data(_: Any, font: int, table: int, buffer: Any, size: int) -> int:
    if table:  # Only the whole file is offered.
        return 0
    if buffer and size >= len(FONT):
        ctypes.memmove(buffer, FONT, len(FONT))
    return len(FONT)


_callbacks = dict(raw.FPDF_SYSFONTINFO._fields_)
_PROVIDER = raw.FPDF_SYSFONTINFO(
    version=1,
    MapFont=_callbacks["MapFont"](_map_font),
    GetFontData=_callbacks["GetFontData"](_font_data),
)


def keep_out_system_fonts() -> None:
    """This holds for the whole process, and must come before PDFium loads a page."""
    raw.FPDF_SetSystemFontInfo(_PROVIDER)
