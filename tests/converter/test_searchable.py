"""The searchable copy of a PDF, from words whose places are given."""

import io

import pymupdf
import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.pdf.view import View
from pdfmill.converter.searchable import write_searchable
from pdfmill.converter.text.scripts import leftmost_first
from pdfmill.model import Block, Page, PrintedLine, PrintedWord
from pdfmill.model.geometry import around, moved


def scan(*steps, **options):
    """A page on which the steps are taken in turn: a picture, or a text in one of some ways."""
    canvas = Canvas(buffer := io.BytesIO(), (400, 300), **options)
    for step in steps:
        if step == "picture":
            canvas.drawImage(ImageReader(Image.linear_gradient("L")), 0, 0, 400, 300)
            continue
        canvas.saveState()
        if step == "form":
            canvas.beginForm("layer")
        text = canvas.beginText(*((300, 20) if step == "stamp" else (50, 200)))
        text.setTextRenderMode(3 if step in ("invisible", "form") else 0)
        text.textOut("Received" if step == "stamp" else "Tota1 9,600")
        canvas.drawText(text)
        if step == "form":
            canvas.endForm()
            canvas.doForm("layer")
        canvas.restoreState()
    canvas.save()
    return buffer.getvalue()


def line(text, left=50, baseline=100):
    """Each word is 50 points long, with 10 after it."""
    starts = [(word, left + 60 * at) for at, word in enumerate(leftmost_first(text))]
    return PrintedLine(
        12, tuple(PrintedWord(w, (x, baseline), (x + 50, baseline)) for w, x in starts)
    )


def copy_of(tmp_path, pdf, *lines, password=None, page=None):
    (source := tmp_path / "scan.pdf").write_bytes(pdf)
    page = page or Page(1, ocr=True, engine="builtin", words=lines)
    write_searchable(source, password, [page], tmp_path / "copy.pdf")
    return (tmp_path / "copy.pdf").read_bytes()


def view_of(pdf, password=None):
    return View(pypdfium2.PdfDocument(pdf, password)[0])


def text_of(pdf, password=None):
    return view_of(pdf, password).page.get_textpage().get_text_range().split()


def box_of(pdf, word):
    view = view_of(pdf)
    layer = view.page.get_textpage()
    start = layer.get_text_range().index(word)
    return moved(around(map(layer.get_charbox, range(start, start + len(word)))), view.matrix)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_words_lie_where_they_are_printed_on_a_turned_and_cropped_page(tmp_path, rotation):
    writer = PdfWriter(clone_from=io.BytesIO(scan("picture")))
    writer.pages[0].rotate(rotation).cropbox.lower_left = 30, 20
    writer.write(original := io.BytesIO())
    copy = copy_of(tmp_path, original.getvalue(), line("Total 9,500"))
    assert box_of(copy, "9,500") == pytest.approx((110, 90.4, 160, 102.4), abs=1.5)
    assert view_of(copy).render(1) == view_of(original.getvalue()).render(1)


@pytest.mark.parametrize("text", ["Счёт (№) λόγος\\", "請求書 합계 𠮷田", "שלום עולם"])
def test_any_script_is_found(tmp_path, text):
    copy = copy_of(tmp_path, scan("picture"), line(text))
    assert sorted(text_of(copy)) == sorted(text.split())


def test_a_number_and_a_latin_name_keep_their_order_in_a_line_from_the_right():
    assert leftmost_first("שלום 12 עולם New York רב") == ["רב", "New", "York", "עולם", "12", "שלום"]


@pytest.mark.parametrize(
    "steps", ["picture invisible", "picture form", "painted picture", "painted picture form"]
)
@pytest.mark.parametrize("stamp", [[], ["stamp"]])
def test_an_old_layer_goes_and_what_is_typeset_stays_once(tmp_path, steps, stamp):
    original = scan(*steps.split(), *stamp, pageCompression=0)
    read = [line("Total 9,500"), *[line("Received", 300, 280)] * len(stamp)]
    copy = copy_of(tmp_path, original, *read)
    assert text_of(copy) == ["Total", "9,500", *["Received"] * len(stamp)]
    assert (b"9,600" in original, b"9,600" in copy) == (True, False)
    assert view_of(copy).render(1) == view_of(original).render(1)


def test_the_copy_of_a_locked_file_has_its_password(tmp_path):
    copy = copy_of(tmp_path, scan("picture", encrypt="sesame"), line("Total"), password="sesame")
    assert not PdfReader(io.BytesIO(copy)).decrypt("")
    assert text_of(copy, "sesame") == ["Total"]


def test_another_engines_words_lie_within_their_block(tmp_path):
    text = "The rent for the second floor rises in March, as was agreed last year."
    block = Block("paragraph", text, box=(50, 100, 250, 130))
    page = Page(1, (block,), 400, 300, ocr=True, engine="docling")
    copy = copy_of(tmp_path, scan("picture"), page=page)
    assert text_of(copy) == text.split()
    assert box_of(copy, "year.")[2:] == pytest.approx((250, 130), abs=3)


def test_words_on_a_skewed_line_are_level_so_that_poppler_keeps_them_whole(tmp_path):
    words = (
        PrintedWord("invoice", (50, 100), (100, 104)),
        PrintedWord("請求書合計", (110, 105), (260, 117)),
    )
    copy = copy_of(tmp_path, scan("picture"), PrintedLine(12, words))
    assert box_of(copy, "i")[3] == box_of(copy, "e")[3] == pytest.approx(104.4, abs=1)
    assert [box_of(copy, each)[3] for each in "請計"] == pytest.approx([108.6, 118.2], abs=2)


def test_a_file_whose_objects_are_packed_is_appended_to_and_stays_small(tmp_path):
    document = pymupdf.open(stream=scan("picture", "invisible"))
    document.set_toc([[1, f"Section {number}", 1] for number in range(200)])
    original = document.tobytes(use_objstms=True, deflate=True)
    copy = copy_of(tmp_path, original, line("Total"))
    assert (text_of(copy), len(copy) < len(original) + 4000) == (["Total"], True)
