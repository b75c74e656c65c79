"""Making a file of any kind into a member that the scheduler can work on. Runs in a child."""

import os
from dataclasses import replace
from pathlib import Path

from pdfmill.converter.members import (
    PAGES,
    Enclosed,
    Member,
    Opened,
    Options,
    Read,
    check_pages,
    save_pages,
)
from pdfmill.model import Notice, PdfInfo
from pdfmill.system.names import Kind, kind_of

_SUFFIXES = {
    "heif": (".heic", ".heif"),
    "jpeg": (".jpg", ".jpeg"),
    "tiff": (".tif", ".tiff"),
    "docx": (".docx", ".docm"),
    "xlsx": (".xlsx", ".xlsm"),
    "pptx": (".pptx", ".pptm", ".ppsx"),
    "ppt": (".ppt", ".pps"),
    "rtf": (".rtf", ".doc"),
}
"""For the formats that go by more than their own name."""


def open_file(path: Path, name: str, kind: Kind, options: Options) -> Opened:
    """`path` is a private copy. Whatever is made from it has a name that starts with its stem."""
    opener = {"pdf": _pdf, "images": _picture, "office": _office, "mail": _mail}[kind]
    format, (member, enclosed) = opener(path, options)
    suffix = os.path.splitext(name)[1].lower()
    if kind_of(name) and suffix not in _SUFFIXES.get(format, (f".{format}",)):
        message = f"Its name ends in {suffix}, but it is {format.upper()}, and was read as that."
        warnings = (Notice(None, "wrong_extension", message), *member.info.warnings)
        member = replace(member, info=replace(member.info, warnings=warnings))
    return Opened(member, enclosed)


# Each imports its own reader, so that a child which sees only PDFs loads no other.


def _pdf(path: Path, options: Options) -> tuple[str, Opened]:
    from pdfmill.converter.opening.inspect import inspect

    info, attached = inspect(path, options.passwords, options.max_pages, options.use_pypdf)
    enclosed = [Enclosed(name, path, place) for name, place in attached]
    return "pdf", Opened(Member(path, info), enclosed)


def _picture(path: Path, options: Options) -> tuple[str, Opened]:
    from pdfmill.converter.opening.picture_pdf import as_pdf

    target = path.with_name(f"{path.stem}-wrapped.pdf")
    with target.open("wb") as out:
        wrapped = as_pdf(path, out, max_pages=options.max_pages)
    return wrapped.format, Opened(Member(target, PdfInfo(wrapped.pages)), [])


def _office(path: Path, options: Options) -> tuple[str, Opened]:
    from pdfmill.converter.office import read_office

    return _saved(read_office(path, options.keep_hidden), path, options)


def _mail(path: Path, options: Options) -> tuple[str, Opened]:
    from pdfmill.converter.office.mail import read_mail

    return _saved(read_mail(path, options.keep_hidden), path, options)


def _saved(read: Read, path: Path, options: Options) -> tuple[str, Opened]:
    check_pages(len(read.pages), options.max_pages)
    target = path.with_suffix(PAGES)
    save_pages(target, read.pages, "mail" if read.format in ("eml", "msg") else "office")
    info = PdfInfo(len(read.pages), read.metadata, warnings=tuple(read.warnings), structured=True)
    enclosed = []
    for number, (name, content) in enumerate(read.files):
        enclosed.append(Enclosed(name, path.with_name(f"{path.stem}-{number}.pdf")))
        enclosed[-1].path.write_bytes(content)
    return read.format, Opened(Member(target, info), enclosed)
