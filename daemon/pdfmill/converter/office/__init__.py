"""Word, Excel and PowerPoint files, and their ODF and older forms, as pages. Runs in a child.

anydoc reads the structure of text and slides. It reads 10⁶ as 106 and keeps hidden text and, in
older files, deleted text. So each reader corrects the file before anydoc sees it.
Sheets and old slides are read here: anydoc refuses long sheets, and runs old slides together.
"""

import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile

import anydoc
import olefile
from lxml import etree

from pdfmill.converter.office.doc import read_doc
from pdfmill.converter.office.docx import read_docx
from pdfmill.converter.office.odf import read_odp, read_odt
from pdfmill.converter.office.package import Package
from pdfmill.converter.office.ppt import read_ppt
from pdfmill.converter.office.pptx import read_pptx
from pdfmill.converter.office.rtf import read_rtf
from pdfmill.converter.office.sheets.ods import read_ods
from pdfmill.converter.office.sheets.xls import read_xls
from pdfmill.converter.office.sheets.xlsx import read_xlsx
from pdfmill.converter.parts import Read
from pdfmill.errors import DocumentError

_ZIPPED: dict[str, Callable[[Package, Read], None]] = {
    "docx": read_docx, "xlsx": read_xlsx, "pptx": read_pptx,
    "odt": read_odt, "ods": read_ods, "odp": read_odp,
}  # fmt: skip
_OLDER: dict[str, tuple[str, Callable[[Path, Read], None]]] = {
    "WordDocument": ("doc", read_doc),
    "Workbook": ("xls", read_xls),
    "Book": ("xls", read_xls),
    "PowerPoint Document": ("ppt", read_ppt),
}
"""By the stream that such a file has."""
_MALFORMED = (
    anydoc.ConvertError, BadZipFile, etree.LxmlError, zlib.error, struct.error,
    ArithmeticError, EOFError, LookupError, NotImplementedError, OSError, StopIteration,
    ValueError,
)  # fmt: skip


def read_office(path: Path, keep_hidden: bool) -> Read:
    read = Read("", keep_hidden)
    with path.open("rb") as file:
        start = file.read(2)
    try:
        {b"PK": _zipped, b"{\\": read_rtf}.get(start, _older)(path, read)
    except _MALFORMED as error:
        raise DocumentError("damaged", str(error)[:200]) from None
    read.pages = read.pages or [()]
    return read


def _zipped(path: Path, read: Read) -> None:
    with Package(path) as package:
        if (format := package.format()) not in _ZIPPED:
            raise DocumentError("wrong_kind", "it is a ZIP archive, and no Office document")
        read.format, read.metadata = format, package.metadata()
        _ZIPPED[format](package, read)


def _older(path: Path, read: Read) -> None:
    with olefile.OleFileIO(str(path)) as file:
        if file.exists("EncryptedPackage"):
            raise DocumentError("encrypted", "it needs a password")
        if not (stream := next(filter(file.exists, _OLDER), None)):
            raise DocumentError("wrong_kind", "it is no Word, Excel or PowerPoint document")
        if len(file.openstream(stream).read()) < file.get_size(stream):
            raise DocumentError("truncated", "it is only the start of an Office document")
    read.format, reader = _OLDER[stream]
    reader(path, read)
