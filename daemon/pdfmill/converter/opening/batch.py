"""Writing each document of a batch as a PDF of its own. Runs in a child process."""

from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from pdfmill.converter.opening.cut import cut
from pdfmill.converter.parts import Part


def write_parts(batch: Part, parts: Sequence[tuple[Path, Sequence[int]]]) -> None:
    """Write each run of pages to its path, locked with the batch's password if it has one.

    Without one, the same pages always give the same bytes, so a second arrival is a duplicate.
    """
    source, password = batch.path, batch.info.password
    if not batch.info.cuttable:  # pypdf can read what PDFium has repaired.
        source = source.with_name(f"{source.stem}-repaired.pdf")
        if not source.exists():
            with pypdfium2.PdfDocument(batch.path, password) as damaged:
                damaged.save(source)
    for path, pages in parts:
        with path.open("wb") as file:
            cut(source, pages, password, file, to_keep=True)
