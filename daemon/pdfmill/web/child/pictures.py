"""Drawing one page of an original. The picture is sent to the client, and saved nowhere."""

import contextlib
import io
import os
import shutil
from collections.abc import Sequence
from typing import BinaryIO

import pypdfium2 as pdfium
from PIL import Image

from pdfmill.converter.opening.envelope import pdf_extent
from pdfmill.converter.opening.kinds import kind_to_read
from pdfmill.converter.opening.picture_pdf import as_pdf
from pdfmill.errors import DocumentError
from pdfmill.system.disk.files import pinned
from pdfmill.system.names import SUFFIXES
from pdfmill.web.child.errors import NoSuchPageError, check_page

_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 16_000
_SMALL_SIDE = 1400


def draw(original: BinaryIO, name: str, number: int, width: int, passwords: Sequence[str]) -> bytes:
    """A PNG of the page as a viewer shows it, with its form fields and annotations."""
    match kind_to_read(original, name, SUFFIXES):
        case "pdf":
            return _png(_open(_trimmed(original), passwords), number, width)
        case "images":  # As the engines saw it, so that their boxes fit.
            return _png(_open(_wrapped(original, number), ()), 1, width)
    raise NoSuchPageError("Only PDFs and pictures have pages that can be drawn.")


def draw_small(original: BinaryIO, name: str, number: int, passwords: Sequence[str]) -> bytes:
    """The same as a JPEG that is small enough to send to a model."""
    picture = Image.open(io.BytesIO(draw(original, name, number, _SMALL_SIDE, passwords)))
    picture.thumbnail((_SMALL_SIDE, _SMALL_SIDE))
    picture.convert("RGB").save(jpeg := io.BytesIO(), "JPEG")
    return jpeg.getvalue()


def _wrapped(picture: BinaryIO, number: int) -> BinaryIO:
    """By way of a file in memory, since the child may not open the original's own path."""
    with open(os.memfd_create("picture"), "wb") as copy:
        picture.seek(0)
        shutil.copyfileobj(picture, copy)
        copy.flush()
        as_pdf(pinned(copy.fileno()), pdf := io.BytesIO(), number)
    return pdf


def _png(pdf: pdfium.PdfDocument, number: int, width: int) -> bytes:
    with contextlib.closing(pdf):
        check_page(number, len(pdf))
        pdf.init_forms()
        page = pdf[number - 1]
        across, down = page.get_size()
        scale = min(width / across, _LONGEST_SIDE / down, (_MOST_PIXELS / across / down) ** 0.5)
        # pypdfium2 rounds the size up, so an exact scale could give a pixel too many.
        page.render(scale * (1 - 1e-9)).to_pil().save(png := io.BytesIO(), "PNG", compress_level=2)
        return png.getvalue()


def _trimmed(file: BinaryIO) -> BinaryIO:
    """Without what a print pipeline put before the header, which PDFium does not look past."""
    start, _ = pdf_extent(file)
    file.seek(start)
    return io.BytesIO(file.read()) if start else file


def _open(file: BinaryIO, passwords: Sequence[str]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(file, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise DocumentError("corrupt", "the PDF is damaged") from None
    raise DocumentError("needs_password", "the PDF is locked. Add its password to --password-file")
