"""Whole documents against the Markdown that is stored beside them.

`invented/` has one kind of trouble in each file. `printed/` has our own Markdown as real producers
print it. After a change that is meant, `make golden` writes the files anew: read their diff.
"""

import os
from pathlib import Path

import pypdfium2
import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.engines.builtin.reader import read
from pdfmill.engines.protocol import Request
from pdfmill.model import PdfInfo

HERE = Path(__file__).parent


@pytest.mark.parametrize("pdf", sorted(HERE.rglob("*.pdf")), ids=lambda pdf: pdf.stem)
def test_a_document_reads_as_it_is_stored(pdf):
    count = len(pypdfium2.PdfDocument(pdf))
    document = assemble(
        read(Request(pdf, tuple(range(1, count + 1)), count, "off")), PdfInfo(count)
    )
    warnings = [
        f"\n<!-- page {warning.page}: {warning.code} -->\n" for warning in document.warnings
    ]
    text, stored = "".join([document.markdown, "\n", *warnings]), pdf.with_suffix(".md")
    if os.environ.get("WRITE_GOLDEN"):
        stored.write_text(text)
    assert text == stored.read_text()
