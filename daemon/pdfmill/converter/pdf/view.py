"""A PDF's pages as a viewer shows them, and their pictures. This runs in a child process."""

import math
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from pdfmill.converter.pdf.form_filler import FormFiller
from pdfmill.converter.pdf.stand_in import keep_out_system_fonts
from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import Box
from pdfmill.model.geometry import Matrix, area, moved, overlap

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_PIXELS = 20_000_000
_LONGEST_SIDE = 16_000

keep_out_system_fonts()


class View:
    """One open page, turned and cropped as a viewer shows it."""

    def __init__(
        self, page: Any, number: int = 1, path: Path | None = None, form: FormFiller | None = None
    ) -> None:
        self.page, self.number, self.path, self.form = page, number, path, form
        self.width: float = page.get_width()
        self.height: float = page.get_height()
        self.box: Box = 0, 0, self.width, self.height
        left, bottom, right, top = page.get_bbox()
        self.matrix: Matrix = {
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[page.get_rotation()]
        """From the PDF's own space to the page as it is shown."""

    def render(
        self, scale: float, part: Box | None = None, *, grey: bool = True, annotated: bool = True
    ) -> "Image":
        """Draw the page, or a part, at `scale` pixels to the point. A huge one gets fewer."""
        left, top, right, bottom = overlap(part or self.box, self.box)
        across, down = max(right - left, 1), max(bottom - top, 1)
        most = min(math.sqrt(MOST_PIXELS / (across * down)), _LONGEST_SIDE / max(across, down))
        scale = min(scale, most)
        size = max(1, int(across * scale)), max(1, int(down * scale))
        kind = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
        bitmap = pypdfium2.PdfBitmap.new_native(*size, kind)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        whole = (round(at * scale) for at in (-left, -top, self.width, self.height))
        flags = raw.FPDF_ANNOT * annotated | raw.FPDF_GRAYSCALE * grey
        raw.FPDF_RenderPageBitmap(bitmap, self.page, *whole, 0, flags)
        image: Image = bitmap.to_pil()
        return image

    @contextmanager
    def upside_down(self) -> Iterator[None]:
        """Turn the page over for PDFium alone. The view's own measures stay as they are."""
        rotation = self.page.get_rotation()
        self.page.set_rotation((rotation + 180) % 360)
        try:
            yield
        finally:
            self.page.set_rotation(rotation)

    def pictures(self) -> Iterator[tuple[Any, Box]]:
        """Yield each embedded image, with the part of the page that it covers."""
        for picture in self.page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
            rectangle, form = picture.get_bounds(), picture.container
            while form is not None:
                rectangle, form = form.get_matrix().on_rect(*rectangle), form.container
            if area(box := overlap(moved(rectangle, self.matrix), self.box)):
                yield picture, box


def views(path: Path, pages: Iterable[int], password: str | None) -> Iterator[View]:
    """Yield the pages. Each stays open until the next is loaded, so PDFium keeps shared fonts."""
    with closing(_open(path, password)) as document, closing(FormFiller(document)) as form:
        last = None
        for number in pages:
            try:
                page = document[number - 1]
            except pypdfium2.PdfiumError as error:
                raise AttemptError("engine_error", f"page {number} cannot be loaded") from error
            if last is not None:
                last.close()
            yield View(last := page, number, path, form)


def _open(path: Path, password: str | None) -> Any:
    try:
        return pypdfium2.PdfDocument(path, password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise DocumentError("needs_password") from error
        raise DocumentError("corrupt", "its structure cannot be read") from error
