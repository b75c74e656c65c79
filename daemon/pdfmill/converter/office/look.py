"""What the formatting of some text changes about its meaning."""

import io
from typing import NamedTuple

from PIL import Image

from pdfmill.converter.parts import Read
from pdfmill.converter.text.raised import LOWER, RAISE

SHIFTS: dict[str | int, int] = {"superscript": 1, "subscript": -1, 1: 1, 2: -1}
"""A `Look.shift` by its name in OOXML, or its code in the older Word and Excel files."""
DEEPEST_STYLE = 20
"""Styles that inherit from one another may form a loop."""
_LEAST_PIXELS = 150_000
"""A smaller picture is taken for a logo or an icon."""


class Look(NamedTuple):
    hidden: bool = False
    struck: bool = False
    shift: float = 0
    """Above 0 if it is raised, and below if it is lowered."""

    def applied(self, text: str, read: Read, page: int) -> str:
        """What is left of `text`, with raised and lowered figures as characters of their own."""
        if self.hidden and text.strip() and read.hides(page):
            return ""
        if self.shift and any(map(str.isdigit, text)):
            return text.translate(RAISE if self.shift > 0 else LOWER)
        return text


def may_hold_text(picture: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(picture)) as image:
            return image.width * image.height >= _LEAST_PIXELS
    except (OSError, ValueError, Image.DecompressionBombError):
        return True


def warn_of_picture(read: Read, page: int) -> None:
    read.warn(page, "unread_picture", "It has a picture, and any text in that was not read.")
