"""What a page looks like, from PDFium. Runs in a child.

Most pages are never looked at, so PDFium is imported and the file opened only when one is.
"""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pdfmill.errors import AttemptError
from pdfmill.model import Box

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 16_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_FINE = 1_000_000


class View:
    """One page, turned and cropped as a viewer shows it."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.width, self.height = page.get_size()

    def render(self, scale: float) -> "Image":
        """In grey, at `scale` pixels to the point, or fewer if the page is huge."""
        most = math.sqrt(MOST_PIXELS / (self.width * self.height))
        scale = min(scale, most, _LONGEST_SIDE / max(self.width, self.height))
        image: Image = self.page.render(scale, grayscale=True).to_pil().copy()
        return image

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """A rectangle of the PDF's own space, as it is shown."""
        (x1, y1), (x2, y2) = self.point(left, top), self.point(right, bottom)
        return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)

    def point(self, x: float, y: float) -> tuple[float, float]:
        from pypdfium2.raw import FPDF_PageToDevice

        across, down = ctypes.c_int(), ctypes.c_int()
        FPDF_PageToDevice(self.page, 0, 0, _FINE, _FINE, 0, x, y, across, down)
        return across.value * self.width / _FINE, down.value * self.height / _FINE

    def text(self, box: Box) -> str:
        """PDFium's own reading of a part of the page."""
        from pypdfium2.raw import FPDF_DeviceToPage

        x, y = ctypes.c_double(), ctypes.c_double()
        corners = []
        for left, top in (box[:2], box[2:]):
            at = round(left / self.width * _FINE), round(top / self.height * _FINE)
            FPDF_DeviceToPage(self.page, 0, 0, _FINE, _FINE, 0, *at, x, y)
            corners.append((x.value, y.value))
        (left, right), (bottom, top) = (sorted(pair) for pair in zip(*corners, strict=True))
        return " ".join(self.page.get_textpage().get_text_bounded(left, bottom, right, top).split())

    def find(self, pattern: re.Pattern[str]) -> Iterator[tuple[str, Box]]:
        """Each match in PDFium's own reading of the page, and where it stands."""
        from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as char_index

        text = self.page.get_textpage()
        # PDFium counts in UTF-16, where a character outside the basic plane takes two places.
        for match in pattern.finditer(_ASTRAL.sub("??", text.get_text_range())):
            ends = [char_index(text, at) for at in (match.start(), match.end() - 1)]
            if min(ends) >= 0:
                a, b = (self.box(*text.get_charbox(at, loose=True)) for at in ends)
                yield match[0], (min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3]))

    def pictures(self) -> Iterator[tuple[Any, Box]]:
        """Each embedded image, and the part of the page that it covers."""
        from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

        for picture in self.page.get_objects([FPDF_PAGEOBJ_IMAGE]):
            rectangle, form = picture.get_bounds(), picture.container
            while form is not None:
                rectangle, form = form.get_matrix().on_rect(*rectangle), form.container
            left, top, right, bottom = self.box(*rectangle)
            box = max(left, 0), max(top, 0), min(right, self.width), min(bottom, self.height)
            if box[0] < box[2] and box[1] < box[3]:
                yield picture, box


class Viewer:
    def __init__(self, path: Path, password: str | None) -> None:
        self._path, self._password = path, password
        self._document: Any = None

    @contextmanager
    def view(self, number: int, turns: int = 0) -> Iterator[View]:
        import pypdfium2

        try:
            if self._document is None:
                self._document = pypdfium2.PdfDocument(self._path, self._password)
            page = self._document[number - 1]
            rotation = page.get_rotation()
            try:
                if turns:
                    page.set_rotation((rotation - 90 * turns) % 360)
                yield View(page)
            finally:
                page.set_rotation(rotation)
                page.close()
        except pypdfium2.PdfiumError as error:
            raise AttemptError("engine_error", f"page {number}: {error}") from error

    def close(self) -> None:
        if self._document is not None:
            self._document.close()
