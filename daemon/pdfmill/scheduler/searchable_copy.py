"""From a document's stored pages and its working files to its searchable copy. Runs in a child."""

import os
from pathlib import Path

from pdfmill.converter.members import Member
from pdfmill.scheduler.assembly import Bodies, StoredPages, final_pages
from pdfmill.system.disk.copy_mark import mark_of

_TAIL = 64
"""Bytes at a PDF's end, which hold the place of its table of objects."""


def write_copy(
    stored: StoredPages, bodies: Bodies, original: Path, own: Member, sha256: str, target: Path
) -> bool:
    """Return whether there is one. Only a document that OCR read needs it."""
    pages, _ = final_pages(stored, {step: dict(each) for step, each in bodies.items()})
    pages = [p for p in pages if p.ocr and p.number <= own.info.pages]
    if not pages:
        return False
    # These are loaded only now, since most documents have no use for them.
    from pdfmill.converter.opening.keeping import pdf_to_keep
    from pdfmill.converter.searchable import write_searchable

    write_searchable(pdf_to_keep(original, own), own.info.password, pages, target)
    with target.open("rb+") as file:
        start = file.seek(-_TAIL, os.SEEK_END)
        before, keyword, after = file.read().rpartition(b"startxref")
        file.seek(start)
        file.write(before + mark_of(sha256) + keyword + after)
    return True
