"""The files inside a PDF: attached to the whole, as in a portfolio, or pinned to a page."""

import contextlib
import ctypes
import errno
import mmap
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from pdfmill.converter.members import Place
from pdfmill.converter.opening.kinds import is_invoice_data, kind_to_read, naming_unread_kinds
from pdfmill.errors import DocumentError
from pdfmill.system.names import Kind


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


def take_out(
    path: Path,
    password: str | None,
    place: Place,
    target: Path,
    name: str,
    accept: Collection[Kind],
) -> None:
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
        # It stays in memory until it is known to be of a kind that is read, and to fit on the disk.
        content = stack.enter_context(open(os.memfd_create("attachment"), "rb+"))
        if content.truncate(size.value):
            with mmap.mmap(content.fileno(), 0) as memory:
                start = ctypes.addressof(ctypes.c_char.from_buffer(memory))
                raw.FPDFAttachment_GetFile(file, start, size.value, size)
        if not is_invoice_data(name):
            with naming_unread_kinds(name):
                kind_to_read(content, name, accept)
        _require_room(target.parent, size.value)
        content.seek(0)
        with target.open("wb") as copy:
            shutil.copyfileobj(content, copy)


def _require_room(folder: Path, size: int) -> None:
    disk = shutil.disk_usage(folder)
    if size > disk.total:
        raise DocumentError("over_limit", "an attachment larger than the state folder's disk")
    if size > disk.free:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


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
