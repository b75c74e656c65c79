"""Counting a PDF's pages and reading what concerns the whole of it. Runs in a child process."""

import contextlib
import io
import re
import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, TypeVar

import pypdfium2 as pdfium

from pdfmill.converter.members import Place, check_pages
from pdfmill.converter.opening.attached import attached
from pdfmill.converter.opening.census import census
from pdfmill.converter.opening.envelope import pdf_extent
from pdfmill.errors import DocumentError
from pdfmill.model import Bookmark, FormValue, Notice, PdfInfo

if TYPE_CHECKING:
    from pypdf import PdfReader

T = TypeVar("T")
Form = tuple[tuple[FormValue, ...], tuple[Notice, ...]]

_METADATA = ("Title", "Author", "Subject", "Keywords", "Creator", "Producer")
_DATES = {"created": "CreationDate", "modified": "ModDate"}
_DATE = re.compile(r"(?:D:)?(?P<time>(?:\d\d){2,7})(?:(?P<utc>[Zz]).*|(?P<zone>[+-][\d']+))?")
_TRAILING_SLACK = 32
_NO_FORM = Notice(None, "damaged_form", "Its form is damaged, so filled-in values may be missing.")


def inspect(
    path: Path, passwords: Sequence[str], max_pages: int, use_pypdf: bool
) -> tuple[PdfInfo, list[tuple[str, Place]]]:
    """What is known of it, and the names and places of the files inside it.

    PDFium alone does for most. pypdf reads forms, and counts again where pages may be missing.
    `path` is a private copy, and is trimmed in place.
    """
    _trim(path)
    with path.open("rb") as file, contextlib.ExitStack() as stack:
        viewer, password = _open_pdfium(path, passwords)
        if viewer is not None:
            stack.callback(viewer.close)
        shown_pages = 0 if viewer is None else len(viewer)
        check_pages(shown_pages, max_pages)
        names = census(file)
        has_form = bool(names and (names[b"Widget"] or names[b"NeedsRendering"]))
        has_form |= bool(viewer and viewer.get_formtype())
        is_plain = bool(viewer and names and names[b"Page"] == shown_pages) and not has_form
        reader = None if is_plain or not use_pypdf else _open_pypdf(file, password)
        tree_pages = len(reader.pages) if reader else 0
        # Where they differ, pdfium's count holds, as that is what viewers and the engines see.
        if not (pages := shown_pages or tree_pages):
            raise DocumentError("corrupt", "no page can be found in it")
        check_pages(pages, max_pages)

        form, warnings = _form(reader, viewer, password, has_form, use_pypdf)
        if reader and tree_pages != pages:
            message = f"The PDF states {pages} pages, but holds {tree_pages}. Some may be missing."
            warnings += (Notice(None, "page_count", message),)
        if viewer is None:
            return PdfInfo(pages, form=form, warnings=warnings, password=password), []
        may_have_pins = b"FileAttachment" in names if names is not None else use_pypdf
        files = list(attached(viewer, _annotated(reader, pages) if may_have_pins else ()))
        info = PdfInfo(
            pages=pages,
            metadata=_metadata(viewer),
            bookmarks=_try(lambda: _bookmarks(viewer, pages), ()),
            form=form,
            warnings=warnings,
            password=password,
            cuttable=is_plain or tree_pages == pages,
            has_attachments=bool(files),
        )
        return info, files


def _annotated(reader: "PdfReader | None", pages: int) -> Sequence[int]:
    if not reader or len(reader.pages) != pages:
        return range(pages)
    return [index for index, page in enumerate(reader.pages) if "/Annots" in page]


def _try(read: Callable[[], T], otherwise: T) -> T:
    """Odd files raise every kind of exception, and none of these parts is worth a document."""
    try:
        return read()
    except (ImportError, SyntaxError):  # The installation's fault, and not the file's.
        raise
    except Exception:
        return otherwise


def _trim(path: Path) -> None:
    """Drop what print pipelines and scanners leave before the header and after the trailer."""
    with path.open("rb+") as file:
        start, end = pdf_extent(file)
        if path.stat().st_size - end > _TRAILING_SLACK:
            file.truncate(end)
        if start:
            with path.open("rb") as source:
                source.seek(start)
                shutil.copyfileobj(source, file)
            file.truncate()


def _open_pdfium(
    path: Path, passwords: Sequence[str]
) -> tuple[pdfium.PdfDocument | None, str | None]:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(path, password=password), password
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
                raise DocumentError(
                    "needs_password", "it is locked by a certificate or DRM"
                ) from None
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                return None, password
    raise DocumentError("needs_password", "none of those given fits" if passwords else "")


def _open_pypdf(file: BinaryIO, password: str | None) -> "PdfReader | None":
    from pypdf import PdfReader  # Loading it costs more than converting a short document.

    def opened() -> "PdfReader | None":
        reader = PdfReader(file)
        if reader.is_encrypted and not reader.decrypt(password or ""):
            return None
        return reader if len(reader.pages) else None

    return _try(opened, None)


def _form(
    reader: "PdfReader | None",
    viewer: pdfium.PdfDocument | None,
    password: str | None,
    has_form: bool,
    use_pypdf: bool,
) -> Form:
    """Where the table of objects is broken, pypdf reads the copy that PDFium has repaired."""
    if has_form and use_pypdf and viewer:
        is_sound = reader and pdfium.raw.FPDF_DocumentHasValidCrossReferenceTable(viewer)
        if not is_sound:
            repaired = io.BytesIO()
            _try(partial(viewer.save, repaired), None)
            reader = _open_pypdf(repaired, password) or reader
    if not reader:
        return (), (_NO_FORM,) * has_form
    from pdfmill.converter.opening.forms import read_form

    values, warnings = _try(partial(read_form, reader), None) or ((), (_NO_FORM,))
    if viewer and any(value.ticked for value in values):
        from pdfmill.converter.opening.captions import (
            captioned_form,  # It loads all of the reading.
        )

        values = _try(partial(captioned_form, values, viewer), values)
    return values, warnings


def _metadata(viewer: pdfium.PdfDocument) -> dict[str, str]:
    def text(key: str) -> str:
        return _clean(_try(partial(viewer.get_metadata_value, key), ""))

    found = {key.lower(): text(key) for key in _METADATA}
    found |= {name: _try(partial(_iso_date, text(key)), "") for name, key in _DATES.items()}
    return {key: value for key, value in found.items() if value}


def _iso_date(text: str) -> str:
    """From `D:20260630101500+01'00'`, of which all but the year may be missing."""
    if not (date := _DATE.fullmatch(text)):
        return ""
    time = date["time"] + "00000101000000"[len(date["time"]) :]
    zone = "Z" if date["utc"] else (date["zone"] or "").replace("'", "")
    return datetime.fromisoformat(f"{time[:8]}T{time[8:]}{zone}").isoformat()


def _bookmarks(viewer: pdfium.PdfDocument, pages: int) -> tuple[Bookmark, ...]:
    bookmarks = []
    for entry in viewer.get_toc():
        target = entry.get_dest()
        index = target.get_index() if target else None
        if index is not None and index < pages and (title := _clean(_try(entry.get_title, ""))):
            bookmarks.append(Bookmark(title, entry.level + 1, index + 1))
    return tuple(bookmarks)


def _clean(value: object) -> str:
    text = str(value).replace("\0", "").encode("utf-8", "replace").decode()
    return " ".join(text.split())
