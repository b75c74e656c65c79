"""The files inside a PDF: attached to the whole, as in a portfolio, or pinned to a page."""

import contextlib
import ctypes
from collections.abc import Iterable, Iterator
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from pdfmill.converter.opening.parts import Place
from pdfmill.errors import DocumentError


def attached(viewer: pdfium.PdfDocument, pages: Iterable[int]) -> Iterator[tuple[str, Place]]:
    """Names and places. Each of `pages`, from 0, has to be loaded to be looked at."""
    for index in range(viewer.count_attachments()):
        yield _name(raw.FPDFDoc_GetAttachment(viewer, index)), Place(None, index)
    for number in pages:
        with contextlib.suppress(pdfium.PdfiumError), contextlib.closing(viewer[number]) as page:
            for index in range(raw.FPDFPage_GetAnnotCount(page)):
                with _annotation(page, index) as pin:
                    if raw.FPDFAnnot_GetSubtype(pin) == raw.FPDF_ANNOT_FILEATTACHMENT:
                        yield _name(raw.FPDFAnnot_GetFileAttachment(pin)), Place(number, index)


def take_out(path: Path, password: str | None, place: Place, target: Path) -> None:
    """A call of its own, so that a file which expands without end harms no other."""
    with contextlib.ExitStack() as stack:
        viewer = stack.enter_context(contextlib.closing(pdfium.PdfDocument(path, password)))
        if place.page is None:
            file = raw.FPDFDoc_GetAttachment(viewer, place.number)
        else:
            pin = stack.enter_context(_annotation(viewer[place.page], place.number))
            file = raw.FPDFAnnot_GetFileAttachment(pin)
        size = ctypes.c_ulong()
        if not raw.FPDFAttachment_GetFile(file, None, 0, size):
            raise DocumentError("damaged", "the PDF names it, but does not hold it")
        content = ctypes.create_string_buffer(size.value)
        raw.FPDFAttachment_GetFile(file, content, size.value, size)
        target.write_bytes(content)


@contextlib.contextmanager
def _annotation(page: pdfium.PdfPage, index: int) -> Iterator[object]:
    annotation = raw.FPDFPage_GetAnnot(page, index)
    try:
        yield annotation
    finally:
        raw.FPDFPage_CloseAnnot(annotation)


def _name(file: object) -> str:
    size = raw.FPDFAttachment_GetName(file, None, 0)
    units = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAttachment_GetName(file, units, size)
    return bytes(units)[:-2].decode("utf-16-le", "replace")
