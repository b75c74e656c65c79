"""PDFs that the user keeps: a batch's parts, and a searchable copy's pages. Runs in a child."""

from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from pdfmill.converter.members import Member
from pdfmill.converter.opening.cut import cut
from pdfmill.converter.opening.picture_pdf import as_pdf


def pdf_to_keep(original: Path, own: Member) -> Path:
    """Return a PDF that pypdf can read, and that is no larger than it has to be."""
    target = own.path.with_name(f"{own.path.stem}-to-keep.pdf")
    if own.path != original:
        with target.open("wb") as file:
            as_pdf(original, file, compact=True)
    elif not own.info.cuttable:
        with pypdfium2.PdfDocument(own.path, own.info.password) as damaged:
            damaged.save(target)
    else:
        return original
    return target


def write_parts(batch: Path, password: str | None, parts: Sequence[tuple[Path, list[int]]]) -> None:
    """Write each run of pages to its path, locked with the batch's password if it has one.

    Without one, the same pages always give the same bytes, so a second arrival is a duplicate.
    """
    for path, pages in parts:
        with path.open("wb") as file:
            cut(batch, pages, password, file, to_keep=True)
