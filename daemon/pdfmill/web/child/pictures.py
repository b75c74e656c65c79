"""Drawing one page of an original. The picture is sent to the client, and saved nowhere."""

import contextlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import pypdfium2 as pdfium

from pdfmill.converter.opening.envelope import pdf_extent
from pdfmill.converter.opening.kinds import kind_to_read
from pdfmill.converter.opening.picture_pdf import as_pdf
from pdfmill.errors import DocumentError
from pdfmill.system.names import SUFFIXES
from pdfmill.web.child.checked_file import CheckedFile, NoSuchPageError, check_page

_MOST_PIXELS = 16_000_000
_LONGEST_SIDE = 16_000


def draw(original: CheckedFile, number: int, width: int, passwords: Sequence[str]) -> bytes:
    """A PNG of the page as a viewer shows it, with its form fields and annotations."""
    with original.reopen() as file:
        match kind_to_read(file, original.path, SUFFIXES):
            case "pdf":
                return _png(_open(_trimmed(file), passwords), number, width)
            case "images":  # As the engines saw it, so that their boxes fit.
                as_pdf(Path(original.path), wrapped := io.BytesIO(), number)
                return _png(_open(wrapped, ()), 1, width)
    raise NoSuchPageError("Only PDFs and pictures have pages that can be drawn.")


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
