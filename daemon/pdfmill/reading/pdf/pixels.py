"""What a page looks like, from PDFium. Runs in a child."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from pdfmill.errors import AttemptError
from pdfmill.model import Box
from pdfmill.reading.pdf.textlayer import Layer

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 16_000
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class View:
    """One page, turned and cropped as a viewer shows it."""

    def __init__(self, page: Any, width: float | None = None) -> None:
        """`width` is the true one. PDFium ignores the UserUnit by which a page may be enlarged."""
        self.page = page
        across, down = page.get_size()
        self.unit: float = width / across if width and across else 1
        self.width, self.height = across * self.unit, down * self.unit
        self._crop: Box = page.get_bbox()
        self._rotation = page.get_rotation()

    def render(self, scale: float) -> "Image":
        """In grey, at `scale` pixels to the point, or fewer if the page is huge."""
        most = math.sqrt(MOST_PIXELS / (self.width * self.height))
        scale = min(scale, most, _LONGEST_SIDE / max(self.width, self.height))
        image: Image = self.page.render(scale * self.unit, grayscale=True).to_pil().copy()
        return image

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """A rectangle of the PDF's own space, as it is shown."""
        (x1, y1), (x2, y2) = self.point(left, top), self.point(right, bottom)
        return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self._crop
        if self._rotation in (90, 270):
            x, y = (y - bottom, x - left) if self._rotation == 90 else (top - y, right - x)
        else:
            x, y = (right - x, y - bottom) if self._rotation else (x - left, top - y)
        return x * self.unit, y * self.unit

    def source(self, x: float, y: float) -> tuple[float, float]:
        """The reverse of `point`."""
        (left, bottom, right, top), x, y = self._crop, x / self.unit, y / self.unit
        if self._rotation in (90, 270):
            return (left + y, bottom + x) if self._rotation == 90 else (right - y, top - x)
        return (right - x, bottom + y) if self._rotation else (left + x, top - y)

    def text(self, box: Box) -> str:
        """PDFium's own reading of a part of the page."""
        corners = self.source(*box[:2]), self.source(*box[2:])
        (left, right), (bottom, top) = (sorted(pair) for pair in zip(*corners, strict=True))
        return " ".join(self.page.get_textpage().get_text_bounded(left, bottom, right, top).split())

    def typed(self) -> Iterator[tuple[str, Box]]:
        """The text of each FreeText annotation that a viewer would show."""
        for index in range(raw.FPDFPage_GetAnnotCount(self.page)):
            note, at = raw.FPDFPage_GetAnnot(self.page, index), raw.FS_RECTF()
            try:
                is_text = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT
                if not is_text or raw.FPDFAnnot_GetFlags(note) & _UNSEEN:
                    continue
                size = raw.FPDFAnnot_GetStringValue(note, b"Contents", None, 0)
                units = (ctypes.c_ushort * (size // 2))()
                raw.FPDFAnnot_GetStringValue(note, b"Contents", units, size)
                raw.FPDFAnnot_GetRect(note, at)
            finally:
                raw.FPDFPage_CloseAnnot(note)
            text = bytes(units)[:-2].decode("utf-16-le", "replace").strip()
            left, top, right, bottom = box = self.box(at.left, at.bottom, at.right, at.top)
            if text and right > 0 and bottom > 0 and left < self.width and top < self.height:
                yield text, box

    def pictures(self) -> Iterator[tuple[Any, Box]]:
        """Each embedded image, and the part of the page that it covers."""
        for picture in self.page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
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
        self._last: tuple[int, Any] | None = None
        """Loading a page parses all of it, so it stays open until another is wanted."""

    @contextmanager
    def view(self, layer: Layer) -> Iterator[View]:
        number, turns = layer.number, layer.turns
        try:
            if self._document is None:
                self._document = pypdfium2.PdfDocument(self._path, self._password)
            if not self._last or self._last[0] != number:
                if self._last:
                    self._last[1].close()
                self._last = None
                self._last = number, self._document[number - 1]
            page = self._last[1]
            rotation = page.get_rotation()
            try:
                if turns:
                    page.set_rotation((rotation - 90 * turns) % 360)
                yield View(page, layer.width)
            finally:
                page.set_rotation(rotation)
        except pypdfium2.PdfiumError as error:
            raise AttemptError("engine_error", f"page {number}: {error}") from error

    def close(self) -> None:
        if self._document is not None:
            self._document.close()
