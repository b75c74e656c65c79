"""Pictures in Office files are not read, so one that may hold text gets a warning."""

import io
import re

from PIL import Image

from pdfmill.converter.members import Read

_LEAST_PIXELS = 100_000
_SHORTEST_LINE, _LOWEST_LINE = 400, 20
"""In pixels. A picture with less area and no room for a line of text is a logo or an icon."""
_RASTER = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff")
_LONGEST_HEADER = 2048


def may_hold_text(picture: bytes) -> bool:
    """A drawing may, whatever its size: a pasted table or an equation is one."""
    try:
        with Image.open(io.BytesIO(picture)) as image:
            (low, long), is_drawing = sorted(image.size), image.format == "WMF"
    except (OSError, ValueError, ArithmeticError, Image.DecompressionBombError):
        return True
    has_room = long >= _SHORTEST_LINE and low >= _LOWEST_LINE
    return is_drawing or has_room or low * long >= _LEAST_PIXELS


def note_picture(read: Read, picture: bytes = b"") -> None:
    """`picture` may follow a header of the older formats. An empty one is of unknown size."""
    start = _RASTER.search(picture, 0, _LONGEST_HEADER)
    if may_hold_text(picture) and (not start or may_hold_text(picture[start.start() :])):
        read.warn("unread_picture", "It has a picture, and any text in that was not read.")
