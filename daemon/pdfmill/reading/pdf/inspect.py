"""Counting a PDF's pages and reading what concerns the whole of it. Runs in a child process."""

import contextlib
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, TypeVar

import pypdfium2 as pdfium
from pypdf import PdfReader

from pdfmill.errors import DocumentError
from pdfmill.model import Bookmark, FormValue, Notice, PdfInfo
from pdfmill.reading.pdf.captions import with_captions
from pdfmill.reading.pdf.envelope import pdf_extent
from pdfmill.reading.pdf.forms import read_form
from pdfmill.reading.pdf.pixels import View

T = TypeVar("T")

_METADATA = ("Title", "Author", "Subject", "Keywords", "Creator", "Producer")
_DATES = {"created": "creation_date", "modified": "modification_date"}
_TRAILING_SLACK = 32


def inspect(path: Path, passwords: Sequence[str], max_pages: int, use_pypdf: bool) -> PdfInfo:
    """Two parsers look, since each rejects or miscounts files that the other reads.

    `path` is a private copy, and is trimmed in place. `use_pypdf` is turned off for a second try
    when the first hung or crashed.
    """
    _trim(path)
    with path.open("rb") as file, contextlib.ExitStack() as stack:
        viewer, password = _open_pdfium(path, passwords)
        if viewer is not None:
            stack.callback(viewer.close)
        shown_pages = 0 if viewer is None else len(viewer)
        _check_count(shown_pages, max_pages)
        reader = _try(lambda: _open_pypdf(file, password), None) if use_pypdf else None
        tree_pages = len(reader.pages) if reader else 0
        # Where they differ, pdfium's count holds, as that is what viewers and the engines see.
        pages = shown_pages or tree_pages
        if not pages:
            raise DocumentError("corrupt", "no page can be found in it")
        _check_count(pages, max_pages)

        form, warnings = (
            _try(lambda: read_form(reader), None) or ((), (_NO_FORM,)) if reader else ((), ())
        )
        if reader and tree_pages != pages:
            message = f"The PDF states {pages} pages, but holds {tree_pages}. Some may be missing."
            warnings += (Notice(None, "page_count", message),)
        return PdfInfo(
            pages=pages,
            metadata=_metadata(viewer, reader),
            bookmarks=() if viewer is None else _try(lambda: _bookmarks(viewer, pages), ()),
            form=form if viewer is None else _try(lambda: _captioned(form, viewer), form),
            warnings=warnings,
            password=password,
            cuttable=tree_pages == pages,
        )


_NO_FORM = Notice(None, "damaged_form", "Its form is damaged, so filled-in values may be missing.")


def _try(read: Callable[[], T], otherwise: T) -> T:
    """Odd files raise every kind of exception, and none of these parts is worth a document."""
    try:
        return read()
    except Exception:
        return otherwise


def _check_count(pages: int, limit: int) -> None:
    if pages > limit:
        raise DocumentError("too_many_pages", f"{pages:,}, where the limit is {limit:,}")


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


def _open_pypdf(file: BinaryIO, password: str | None) -> PdfReader | None:
    reader = PdfReader(file)
    if reader.is_encrypted and not reader.decrypt(password or ""):
        return None
    return reader if len(reader.pages) else None


def _captioned(form: Sequence[FormValue], viewer: pdfium.PdfDocument) -> tuple[FormValue, ...]:
    captioned: list[FormValue] = []
    for number, group in groupby(form, lambda value: value.page):
        values = list(group)
        if any(value.ticked for value in values):
            with contextlib.closing(viewer[number - 1]) as page:
                values = with_captions(values, View(page))
        captioned += values
    return tuple(captioned)


def _metadata(viewer: pdfium.PdfDocument | None, reader: PdfReader | None) -> dict[str, str]:
    def text(key: str) -> str:
        return "" if viewer is None else str(viewer.get_metadata_value(key))

    def date(attribute: str) -> str:
        return str(getattr(reader.metadata, attribute).isoformat()) if reader else ""

    found = {key.lower(): _try(partial(text, key), "") for key in _METADATA}
    found |= {key: _try(partial(date, attribute), "") for key, attribute in _DATES.items()}
    return {key: value for key, raw in found.items() if (value := _clean(raw))}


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
