"""Stacks of paper with separator sheets between the documents."""

import functools
import io

import numpy as np
import zxingcpp
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.support.pdfs import page_text

SEPARATOR, BLANK = "|", ""


@functools.cache
def barcode(text="PATCHT", format="Code39", module=4):
    """A picture of it, with so many pixels to its narrowest bar."""
    code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, format))
    return Image.fromarray(np.array(code.to_image(scale=module)))


def make_batch(*pages, **canvas_options):
    """Each page is a `SEPARATOR`, `BLANK`, or the label of its one sentence."""
    canvas = Canvas(buffer := io.BytesIO(), (400, 300), invariant=True, **canvas_options)
    for page in pages:
        if page == SEPARATOR:
            canvas.drawImage(ImageReader(barcode()), 80, 100, 240, 80)
        elif page:
            canvas.drawString(40, 150, page_text(1, page))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
