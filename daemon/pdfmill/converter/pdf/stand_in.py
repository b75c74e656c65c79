"""Keeps the machine's fonts away from PDFium, so that a file reads the same on every machine.

For a font that a file does not embed, PDFium then uses its own Latin fonts. It has none for
Chinese, Japanese or Korean, and it leaves out of a page's text what it has no glyphs for. So those
get a stand-in that draws every character as a block.
"""

import ctypes
from typing import Any

from pypdfium2 import raw

from pdfmill.converter.pdf.truetype import box_font

_CJK = (
    raw.FXFONT_SHIFTJIS_CHARSET,
    raw.FXFONT_HANGEUL_CHARSET,
    raw.FXFONT_GB2312_CHARSET,
    raw.FXFONT_CHINESEBIG5_CHARSET,
)
FONT = box_font((50, 0, 450, 700), 1000, mapped=True)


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
