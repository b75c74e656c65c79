"""Word, Excel and PowerPoint files, and their ODF and older forms, as pages. Runs in a child.

Each format has one reader, which gives runs and cells, and one source, which gives all of the
file's text for the check.
"""

import io
import tempfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import olefile

from pdfmill.converter.members import Read
from pdfmill.converter.office.check import Piece, checked
from pdfmill.converter.office.mail import embedded_blocks
from pdfmill.converter.office.odf import read_odt
from pdfmill.converter.office.package import Package
from pdfmill.converter.office.sheets.ods import read_ods
from pdfmill.converter.office.sheets.xls import read_xls, xls_pieces
from pdfmill.converter.office.sheets.xlsx import read_xlsx
from pdfmill.converter.office.slides.odp import read_odp
from pdfmill.converter.office.slides.ppt import ppt_pieces, read_ppt
from pdfmill.converter.office.slides.pptx import read_pptx
from pdfmill.converter.office.sources import odf_pieces, ooxml_pieces
from pdfmill.converter.office.word.doc import doc_pieces, read_doc
from pdfmill.converter.office.word.docx import read_docx
from pdfmill.converter.office.word.rtf import read_rtf
from pdfmill.converter.office.word.rtf_tokens import rtf_pieces
from pdfmill.errors import DocumentError

_ZIPPED: dict[str, Callable[[Package, Read], None]] = {
    "docx": partial(read_docx, embedded=embedded_blocks), "xlsx": read_xlsx, "pptx": read_pptx,
    "odt": read_odt, "ods": read_ods, "odp": read_odp,
}  # fmt: skip
_OLDER: dict[str, tuple[str, Callable[[Path, Read], None], Callable[[Path], Iterable[Piece]]]] = {
    "WordDocument": ("doc", read_doc, doc_pieces),
    "Workbook": ("xls", read_xls, xls_pieces),
    "Book": ("xls", read_xls, xls_pieces),
    "PowerPoint Document": ("ppt", read_ppt, ppt_pieces),
}
"""By the stream that such a file has."""


_EXCELS_PASSWORD = "VelvetSweatshop"
"""Excel encrypts a protected workbook with this, and opens it without asking."""


def read_office(path: Path, keep_hidden: bool) -> Read:
    try:
        return _read(path, keep_hidden)
    except DocumentError as error:
        if error.code != "encrypted" or not (plain := _decrypted(path)):
            raise
    return _read(plain, keep_hidden)


def _decrypted(path: Path) -> Path | None:
    import msoffcrypto  # Only now, since few files need it.

    # The library makes a temporary file, and a confined child can write only beside the copy.
    usual, tempfile.tempdir = tempfile.tempdir, str(path.parent)
    try:
        with path.open("rb") as file:
            locked = msoffcrypto.OfficeFile(file)
            locked.load_key(password=_EXCELS_PASSWORD)
            locked.decrypt(content := io.BytesIO())
    except Exception:  # Another password, or another kind of lock, raises many kinds.
        return None
    finally:
        tempfile.tempdir = usual
    (target := path.with_name(f"{path.stem}-decrypted")).write_bytes(content.getvalue())
    return target


def _read(path: Path, keep_hidden: bool) -> Read:
    with path.open("rb") as file, checked(read := Read("", keep_hidden)) as sources:
        start = file.read(2)
        if start == b"PK":
            package = Package(file)
            if (format := package.format()) not in _ZIPPED:
                raise DocumentError("wrong_kind", "it is a ZIP archive, and no Office document")
            read.format, read.metadata = format, package.metadata()
            _ZIPPED[format](package, read)
            sources.append(lambda: (odf_pieces if format[0] == "o" else ooxml_pieces)(package))
        elif start == b"{\\":
            read.format, content = "rtf", start + file.read()
            read.pages.append([*read_rtf(content, read), *read.notes])
            sources.append(lambda: rtf_pieces(content))
        else:
            read.format, reader, pieces = _OLDER[_main_stream(path)]
            reader(path, read)
            sources.append(lambda: pieces(path))
    read.pages = read.pages or [()]
    return read


def _main_stream(path: Path) -> str:
    with olefile.OleFileIO(str(path)) as file:
        if file.exists("EncryptedPackage"):
            raise DocumentError("encrypted", "it needs a password")
        if not (stream := next(filter(file.exists, _OLDER), None)):
            raise DocumentError("wrong_kind", "it is no Word, Excel or PowerPoint document")
        if len(file.openstream(stream).read()) < file.get_size(stream):
            raise DocumentError("truncated", "it is only the start of an Office document")
    return stream
