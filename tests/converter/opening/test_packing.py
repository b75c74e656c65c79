"""A picture that is kept as a PDF shows the same, and grows little."""

import io

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont

from pdfmill.converter.opening.picture_pdf import as_pdf


def letter(mode):
    page = Image.new("RGB", (603, 410), "ivory")
    for row in range(12):
        text = f"Line {row**7} of a letter, with {row * 37} words in ink."
        ImageDraw.Draw(page).text((20 + row, 30 * row), text, "navy", ImageFont.load_default(24))
    return page.convert(mode, dither=Image.Dither.NONE)


@pytest.mark.parametrize(
    ("mode", "format", "options"),
    [
        ("1", "TIFF", {"compression": "group4"}),
        ("L", "TIFF", {"compression": "tiff_lzw"}),
        ("L", "TIFF", {"compression": "jpeg"}),
        ("RGB", "TIFF", {"compression": "jpeg"}),
        ("YCbCr", "TIFF", {"compression": "jpeg"}),
        ("RGB", "TIFF", {"compression": "jpeg", "strip_size": 2**30}),
        ("P", "PNG", {"optimize": True}),
        ("RGB", "PNG", {"optimize": True}),
        ("RGBA", "PNG", {}),
    ],
)
def test_a_compact_pdf_has_the_same_pixels_in_as_few_bytes(tmp_path, mode, format, options):
    letter(mode).save(source := tmp_path / "picture", format, **options)
    as_pdf(source, compact := io.BytesIO(), compact=True)
    as_pdf(source, quick := io.BytesIO())
    pages = [pypdfium2.PdfDocument(each.getvalue())[0] for each in (compact, quick)]
    ours, theirs = (np.array(page.render(2).to_pil(), int) for page in pages)
    assert np.abs(ours - theirs).max() <= 2
    assert len(compact.getvalue()) < 1.02 * source.stat().st_size + 1500
