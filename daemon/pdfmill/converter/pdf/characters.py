"""PDFium's characters for one page, as a string in which each place names one of them."""

import ctypes
import math
import re
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from string import ascii_lowercase, digits

from pdfmill.converter.pdf.native import Handle, fetch, pdfium, text_page_of
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.raised import RAISE

BREAK = "\ufffe"
"""What PDFium puts for a hyphen at the end of a line, and for the end of that line too."""
SPACES = " \t\r\n\xa0\u2000-\u200b\u202f\u3000\ufeff"

Stretch = tuple[int, int]
"""Of the page's characters: its first place, and the one after its last."""

_SPACE = re.compile(f"[{SPACES}]")
_MAYBE_BREAK = re.compile(f"[\x02{BREAK}]")
_LEADERS = re.compile(r"\.(?:\.{4,}(?= \.\d)|(?: ?\.){4,})"), re.compile("__{19,}")
"""Dots that lead the eye along a line are a gap, and a row of underscores is a blank.

A dot that stands apart from a solid leader, before a digit, is a decimal point.
"""
_UNNAMED = re.compile(r"([A-Za-z]*)([\x01-\x08\x0b\x0c\x0e-\x1f])([a-z]{2,})")
_CONTROL = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f][a-z]{2}")
_LAST_DIGIT = re.compile("[0-9](?![0-9])")
_LIGATURES = "fi", "fl", "ff", "ffi", "ffl"
_EXPERT = {0xF700 + ord(c): c for c in f"${digits}{ascii_lowercase}"} | {0xF6DC: "1"}
"""Adobe's private codes for old-style figures and small capitals."""
_EXPERT_PAIR = re.compile(f"[{''.join(map(chr, _EXPERT))}]{{2}}")
"""Fonts of icons have those codes too, but an icon stands alone."""
_LIFT = 0.45
"""How far above the line a raised figure begins, in its own heights."""
_SPELLINGS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("‘’‚′", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys(f"−‐‑{BREAK}", "-")
)


class Characters:
    """`text` has one character for each of PDFium's, so a place in it can be asked about."""

    def __init__(self, view: View) -> None:
        self._open = view.page.get_textpage()
        self.page = text_page_of(self._open.raw)
        text = self._read()
        if not text.isascii() and _EXPERT_PAIR.search(text):
            text = text.translate(_EXPERT)
        text = self._with_raised_forms(text)
        self._spellings = _SPELLINGS | _unnamed_ligatures(text)
        for leader in _LEADERS:
            text = leader.sub(lambda found: " " * len(found[0]), text)
        self.text = text

    def spelled(self, start: int, end: int) -> str:
        """With ligatures as their letters, and quotes and the minus sign as a keyboard has them."""
        text = self.text[start:end]
        if text.isascii() and text.isprintable():
            return text
        if not text.isprintable():  # It has odd spaces, or the halves of a character.
            text = (
                _SPACE.sub(" ", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
        return text.translate(self._spellings)

    def runs(self, places: Iterable[int]) -> list[Handle]:
        """The text object of each. One that PDFium only inferred may have none."""
        return list(map(pdfium.FPDFText_GetTextObject, repeat(self.page), places))

    def origins(self, places: Sequence[int]) -> list[tuple[float, ...]]:
        return fetch("FPDFText_GetCharOrigin", len(places), "d d", repeat(self.page), places)

    def boxes(self, places: Sequence[int]) -> list[tuple[float, ...]]:
        """Left, top, right and bottom of the room that each takes, in the PDF's own space."""
        return fetch("FPDFText_GetLooseCharBox", len(places), "ffff", repeat(self.page), places)

    def inks(self, places: Sequence[int]) -> list[tuple[float, ...]]:
        """Left, right, bottom and top, in the PDF's own space."""
        return fetch("FPDFText_GetCharBox", len(places), "d d d d", repeat(self.page), places)

    def is_unmapped(self, at: int) -> bool:
        """Whether its font does not name it, so that PDFium gives its bare code."""
        return bool(pdfium.FPDFText_HasUnicodeMapError(self.page, at) == 1)

    def is_typed(self, at: int) -> bool:
        """Whether this is a space of the file's own, and not one that PDFium inferred."""
        return self.text[at : at + 1].isspace() and not pdfium.FPDFText_IsGenerated(self.page, at)

    def _read(self) -> str:
        count = max(0, pdfium.FPDFText_CountChars(self.page))
        units = ctypes.create_string_buffer(2 * count + 2)
        written = pdfium.FPDFText_GetText(self.page, 0, count, units)
        text = units.raw[: 2 * count].decode("utf-16-le", "surrogatepass")
        if not written - 1 == len(text) == count:  # It left some out, or some take two units.
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self.page), range(count))
            text = "".join([chr(min(code, 0x10FFFF)) for code in codes])

        def mark(found: re.Match[str]) -> str:
            return BREAK if pdfium.FPDFText_IsHyphen(self.page, found.start()) else "\x02"

        return _MAYBE_BREAK.sub(mark, text) if BREAK in text or "\x02" in text else text

    def _with_raised_forms(self, text: str) -> str:
        """A font may have figures that are drawn raised, though they are set on the line."""
        if not (lifted := self._lifted([found.start() for found in _LAST_DIGIT.finditer(text)])):
            return text
        letters = list(text)
        while lifted:
            for at in lifted:
                letters[at] = letters[at].translate(RAISE)
            lifted = self._lifted([at - 1 for at in lifted if at and text[at - 1].isdecimal()])
        return "".join(letters)

    def _lifted(self, places: list[int]) -> list[int]:
        inks, origins = self.inks(places), self.origins(places)
        angles = map(pdfium.FPDFText_GetCharAngle, repeat(self.page), places)
        return list(compress(places, map(_is_lifted, inks, origins, angles)))


def _is_lifted(ink: tuple[float, ...], origin: tuple[float, ...], angle: float) -> bool:
    """`angle` is in radians, clockwise."""
    (left, right, bottom, top), (x, y) = ink, origin
    if not angle:
        return bottom - y > _LIFT * (top - bottom) > 0
    up_x, up_y = math.sin(angle), math.cos(angle)
    heights = [(a - x) * up_x + (b - y) * up_y for a in (left, right) for b in (bottom, top)]
    return min(heights) > _LIFT * (max(heights) - min(heights)) > 0


def _unnamed_ligatures(text: str) -> dict[int, str]:
    """A ligature that its font does not name comes as a control code, in the midst of a word.

    The same word elsewhere on the page tells which it is. Failing that, its loss must show.
    """
    found: dict[int, str] = {}
    if not _CONTROL.search(text):
        return found
    lower = text.lower()
    for before, code, after in _UNNAMED.findall(text):
        is_telling = len(before + after) > 3
        known = [x for x in _LIGATURES if is_telling and f"{before}{x}{after}".lower() in lower]
        if len(known) == 1:
            found[ord(code)] = known[0]
        elif before:
            found.setdefault(ord(code), "\ufffd")
    return found
