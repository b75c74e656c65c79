"""PDFium's own reading of a page, and where each character of it stands. Runs in a child."""

import ctypes
import math
import re
from typing import NamedTuple

from pypdfium2 import raw

from pdfmill.model import Box
from pdfmill.reading.pdf.pixels import View

BREAK = "\ufffe"
"""What PDFium puts for a hyphen at the end of a line, and for the end of that line too."""
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Type(NamedTuple):
    font: str
    stated: float
    """The size that the font was set at, before any scaling."""
    size: float


class Glyphs:
    """Characters are named by their place in `text`."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._page = view.page.get_textpage()
        self._raw = self._page.raw
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        # PDFium counts in UTF-16, where a character outside the basic plane takes two places.
        self.text = _ASTRAL.sub("??", self._page.get_text_range(errors="replace"))

    def box(self, start: int, end: int) -> Box:
        """Of a run on one line, as tall as its fonts claim to be."""
        a, b = raw.FS_RECTF(), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._raw, self._index(start), a)
        raw.FPDFText_GetLooseCharBox(self._raw, self._index(end - 1), b)
        left, bottom = min(a.left, b.left), min(a.bottom, b.bottom)
        return self._view.box(left, bottom, max(a.right, b.right), max(a.top, b.top))

    def first_in(self, left: float, top: float, height: float) -> int | None:
        """The character that begins a word with this box."""
        x, y = self._view.source(left + 0.12 * height, top + 0.6 * height)
        reach = 0.6 * height / self._view.unit
        index = raw.FPDFText_GetCharIndexAtPos(self._raw, x, y, reach, reach)
        at: int = raw.FPDFText_GetTextIndexFromCharIndex(self._raw, index)
        at += self.text[at : at + 1].isspace()
        return at if index >= 0 and 0 <= at < len(self.text) else None

    def baseline(self, at: int) -> float:
        return self._view.point(*self._origin(at))[1]

    def in_line(self, a: int, b: int) -> bool:
        """Whether the two have one baseline. This is far quicker than asking for each."""
        (x1, y1), (x2, y2) = self._origin(a), self._origin(b)
        return abs(x1 - x2) < 0.01 or abs(y1 - y2) < 0.01

    def is_upright(self, at: int) -> bool:
        turned = math.radians(self._view.page.get_rotation())
        return math.cos(raw.FPDFText_GetCharAngle(self._raw, self._index(at)) + turned) > 0.99

    def type(self, at: int) -> Type:
        index, matrix, name = self._index(at), raw.FS_MATRIX(), ctypes.create_string_buffer(256)
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        raw.FPDFText_GetFontInfo(self._raw, index, name, len(name), None)
        stated = raw.FPDFText_GetFontSize(self._raw, index)
        size = abs(stated) * math.hypot(matrix.c, matrix.d) * self._view.unit
        return Type(name.value.decode(errors="replace"), stated, size)

    def _origin(self, at: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._raw, self._index(at), self._x, self._y)
        return self._x.value, self._y.value

    def _index(self, at: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._raw, at))
