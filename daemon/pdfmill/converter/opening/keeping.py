"""PDFs that the user keeps: a batch's parts, and a searchable copy's pages. Runs in a child."""

from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from pdfmill.converter.opening.cut import cut
from pdfmill.converter.opening.picture_pdf import as_pdf
from pdfmill.converter.parts import Part


def write_parts(original: Path, batch: Part, parts: Sequence[tuple[Path, Sequence[int]]]) -> None:
    """Write each run of pages to its path, locked with the batch's password if it has one.

    Without one, the same pages always give the same bytes, so a second arrival is a duplicate.
    """
    source = pdf_to_keep(original, batch)
    for path, pages in parts:
        with path.open("wb") as file:
            cut(source, pages, batch.info.password, file, to_keep=True)


def pdf_to_keep(original: Path, own: Part) -> Path:
    """Return a PDF that pypdf can read, and that is no larger than it has to be."""
    is_picture = own.path != original
    if own.info.cuttable and not is_picture:
        return own.path
    if not (target := own.path.with_name(f"{own.path.stem}-to-keep.pdf")).exists():
        with (draft := target.with_suffix(".tmp")).open("wb") as file:
            if is_picture:
                as_pdf(original, file, compact=True)
            else:
                with pypdfium2.PdfDocument(own.path, own.info.password) as damaged:
                    damaged.save(file)
        draft.rename(target)
    return target
