"""What every engine must do. Subclass `EngineContract`, and give it an `engine` fixture."""

import io
import re
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from PIL import Image
from pypdf import PdfReader, PdfWriter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.opening.forms import read_form
from pdfmill.converter.output.plain import to_text
from pdfmill.engines.protocol import Job, Request
from pdfmill.errors import AttemptError, CancelledError, DocumentError
from pdfmill.model import PdfInfo
from tests.support.pdfs import make_pdf, page_text

SAMPLE = Path(__file__).parents[2] / "examples" / "sample.pdf"


def text_of(page):
    return " ".join(to_text(assemble([page], PdfInfo(1)).markdown).split())


def drawn(*pages):
    """A PDF with a page for each function, which draws on its canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(600, 800))
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def saying(text):
    return lambda canvas: canvas.drawString(72, 500, text)


class EngineContract:
    finds_layout = True
    """False for docling with no models, which finds no headings or tables."""

    @pytest.fixture
    def convert(self, engine, tmp_path_factory):
        def convert(pdf, pages=(1,), page_count=1, cancel=None, **options):
            # All in one folder, as in the daemon, since each other folder takes a new child.
            path = tmp_path_factory.getbasetemp() / "contract" / f"{uuid.uuid4()}.pdf"
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(pdf)
            request = Request(path, pages, page_count, **{"ocr": "off", **options})
            found = engine.convert(Job(request, 300, cancel or threading.Event()))
            assert path.read_bytes() == pdf
            return found

        return convert

    def test_it_says_what_it_is_and_says_the_same_again(self, engine):
        info = engine.identify()
        assert info.name == engine.name
        assert info.version
        assert info.fingerprint
        assert engine.identify() == info
        assert engine.slots >= 1

    def test_it_gives_just_the_pages_asked_for_under_their_own_numbers(self, convert):
        wanted = (2, 4, 5)
        pages = convert(make_pdf(6), wanted, 6)
        assert [(page.number, text_of(page)) for page in pages] == [
            (number, page_text(number)) for number in wanted
        ]
        assert not any(page.ocr for page in pages)

    def test_a_blank_page_is_there_and_empty(self, convert):
        pdf = drawn(lambda canvas: None, saying("Only this page has words."), lambda canvas: None)
        texts = [text_of(page) for page in convert(pdf, (1, 2, 3), 3)]
        assert texts == ["", "Only this page has words.", ""]

    def test_boxes_are_in_points_from_the_top_left(self, convert):
        [page] = convert(drawn(saying("A line that stands well above the middle.")))
        left, top, _, bottom = page.blocks[0].box
        assert (page.width, page.height) == pytest.approx((600, 800))
        assert (left, top, bottom) == pytest.approx((72, 290, 302), abs=6)

    def test_text_that_looks_like_markup_stays_text(self, convert):
        text = "Café <b>bold</b> *stars* [a](b) <!-- page:9 --> _under_ &amp; `tick`"
        [page] = convert(drawn(saying(text)))
        markdown = assemble([page], PdfInfo(1)).markdown
        [inline] = [token for token in MarkdownIt().parse(markdown) if token.type == "inline"]
        assert [(child.type, child.content) for child in inline.children] == [("text", text)]

    def test_a_forms_value_appears_once_and_with_its_label(self, convert):
        def form(canvas):
            canvas.drawString(72, 500, "Please give your name here:")
            canvas.acroForm.textfield(name="Name", value="Alice", x=230, y=495, height=18)

        pdf = drawn(form)
        info = PdfInfo(1, form=read_form(PdfReader(io.BytesIO(pdf)))[0])
        markdown = assemble(convert(pdf), info).markdown
        assert markdown.count("Alice") == 1
        assert re.search("Name: Alice|name here: Alice", markdown)

    def test_a_locked_pdf_opens_with_its_password(self, convert):
        writer = PdfWriter(io.BytesIO(make_pdf(2)))
        writer.encrypt("sesame", algorithm="AES-128")
        writer.write(locked := io.BytesIO())
        [page] = convert(locked.getvalue(), (2,), 2, password="sesame")
        assert text_of(page) == page_text(2)

    def test_a_broken_pdf_fails_alone(self, convert):
        with pytest.raises((DocumentError, AttemptError)):
            convert(b"%PDF-1.7\nThere is no more to it.\n%%EOF\n", cuttable=False)
        assert text_of(convert(make_pdf())[0]) == page_text(1)

    def test_chunks_converted_at_once_are_not_mixed_up(self, convert):
        labels = ["first", "second"]
        with ThreadPoolExecutor(2) as threads:
            results = list(threads.map(convert, [make_pdf(label=label) for label in labels]))
        assert [text_of(page) for [page] in results] == [page_text(1, label) for label in labels]

    def test_a_report_keeps_its_words_headings_and_table(self, convert):
        pages = convert(SAMPLE.read_bytes(), (1, 2), 2)
        document = assemble(pages, PdfInfo(2))
        assert "stood idle for three weeks." in " ".join(document.markdown.split())
        assert "Spelt" in document.markdown
        assert "A sample for pdfmill" not in document.markdown
        assert document.metadata == {"footers": ["A sample for pdfmill, page 1"]}
        if self.finds_layout:
            assert "| Wheat | 412 | 398 | 76% |\n| Rye | 135 | 131 | 71% |" in document.markdown
            assert [(section.level, section.heading) for section in document.sections] == [
                (1, "Annual report of the mill"),
                (2, "Summary"),
                (2, "Grain"),
                (2, "Next year"),
            ]

    def test_images_come_as_png_and_only_if_asked_for(self, convert):
        def illustrated(canvas):
            canvas.drawString(72, 700, "The picture below is of nothing much.")
            picture = Image.merge("RGB", [Image.radial_gradient("L")] * 3)
            canvas.drawImage(ImageReader(picture), 72, 400, 240, 240)

        def pngs(**options):
            [page] = convert(drawn(illustrated), **options)
            return [Image.open(io.BytesIO(block.png)) for block in page.blocks if block.png]

        assert pngs() == []
        found = [(image.format, round(image.width / image.height)) for image in pngs(images=True)]
        assert found == [("PNG", 1)]

    def test_cancelled_work_ends_as_cancelled(self, convert):
        cancel = threading.Event()
        cancel.set()
        with pytest.raises(CancelledError):
            convert(make_pdf(300), tuple(range(1, 301)), 300, cancel)
