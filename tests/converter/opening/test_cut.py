import io
import random

import pypdf
import pytest
from PIL import Image
from pypdf.generic import DictionaryObject, NameObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.opening.cut import cut
from tests.support.docling_contract import rewritten
from tests.support.pdfs import make_pdf, page_text


@pytest.fixture
def cut_out(tmp_path):
    def cut_out(pdf, pages):
        source = tmp_path / f"{hash(pdf):x}.pdf"
        if not source.exists():
            source.write_bytes(pdf)
        with (tmp_path / "part.pdf").open("wb") as part:
            cut(source, pages, None, part)
        return pypdf.PdfReader(tmp_path / "part.pdf")

    return cut_out


def illustrated(caption=""):
    """Four pages, each with a picture of its own, a link to the next and one to the web."""
    canvas = Canvas(buffer := io.BytesIO(), invariant=True)
    for number in range(4):
        noise = Image.frombytes("L", (100, 100), random.Random(number).randbytes(10_000))
        canvas.drawImage(ImageReader(noise), 72, 72)
        canvas.drawString(72, 300, caption)
        canvas.bookmarkPage(f"page{number}")
        canvas.linkAbsolute("", f"page{(number + 1) % 4}", (0, 0, 9, 9))
        canvas.linkURL("https://example.org/", (9, 9, 20, 20))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def share_all_pictures(writer):
    everything = DictionaryObject()
    for page in writer.pages:
        everything.update(page["/Resources"]["/XObject"])
        page["/Resources"][NameObject("/XObject")] = everything


def test_each_chunk_of_a_file_holds_its_own_pages_in_order(cut_out):
    pdf = make_pdf(9)
    for pages in [(2, 7), (1, 2, 3), (9,)]:
        found = [page.extract_text().strip() for page in cut_out(pdf, pages).pages]
        assert found == [page_text(number) for number in pages]


def test_what_a_page_inherits_stays_with_it(cut_out):
    def turn_all(writer):
        del writer.pages[1]["/Rotate"]
        writer.root_object["/Pages"][NameObject("/Rotate")] = pypdf.generic.NumberObject(90)

    assert cut_out(rewritten(make_pdf(2), turn_all), [2]).pages[0].rotation == 90


@pytest.mark.parametrize("caption", ["", "Order/#12"])
def test_neither_links_nor_shared_pictures_drag_other_pages_along(cut_out, caption):
    pdf = rewritten(illustrated(caption), share_all_pictures)
    part = cut_out(pdf, [2])
    (page,) = part.pages
    assert len(part.stream.getvalue()) < len(pdf) / 3
    assert [image.image.tobytes() for image in page.images] == [random.Random(1).randbytes(10_000)]
    assert [link["/A"]["/URI"] for link in page["/Annots"]] == ["https://example.org/"]
