import cmath
import math

import pypdfium2
import pytest

from pdfmill.converter.document.quality import doubt
from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.recognition import rapid
from pdfmill.converter.pdf.view import MOST_PIXELS, View
from pdfmill.engines.builtin import reader
from tests.support.drawn import (
    drawn,
    photographed,
    read_page,
    remapped,
    scanned,
    tables,
    texts,
)

NOTE = "The ferry leaves at noon, and the café closes when it has gone."
SMALL = (200, 90)


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def note():
    return drawn(lambda paper: paper.write(20, 35, NOTE, width=160), size=SMALL)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 5])
def test_a_scan_is_a_paragraph_however_it_is_turned(degrees):
    page = read_page(scanned(photographed(note(), degrees)))
    assert texts(page) == [NOTE]
    assert page.ocr
    assert page.width > page.height
    assert doubt(page) is None
    words = [word for line in page.words for word in line.words]
    assert [word.text for word in words] == NOTE.split()
    (x1, y1), (x2, y2) = words[0].start, words[5].end
    assert cmath.rect(1, math.atan2(y1 - y2, x2 - x1)) == pytest.approx(
        cmath.rect(1, math.radians(degrees)), abs=0.03
    )


def test_with_ocr_off_a_scan_is_left_empty_and_said_to_need_it():
    page = read_page(scanned(photographed(note())), ocr="off")
    assert (page.blocks, page.ocr, page.survey.needs_ocr) == ((), False, True)


def test_a_sound_page_gets_ocr_only_by_force():
    assert not read_page(note()).ocr
    forced = read_page(note(), ocr="force")
    assert (forced.ocr, texts(forced)) == (True, [NOTE])


def test_a_font_without_a_mapping_is_read_from_its_looks():
    pdf = remapped(note(), {letter: chr(0xE000 + ord(letter)) for letter in NOTE if letter != " "})
    assert texts(read_page(pdf)) == [NOTE]


def test_text_that_ocr_misses_is_kept_from_the_layer():
    def white(paper):
        paper.setFillGray(1)
        paper.write(20, 80, "ab")

    pdf = remapped(scanned(photographed(note()), white), {"a": "д", "b": "а"})
    assert texts(read_page(pdf)) == [NOTE, "да"]


def test_lines_of_which_only_the_punctuation_was_read_raise_a_doubt(monkeypatch):
    # This is what RapidOCR gives for Cyrillic, for which no font comes with the tests.
    found = [Phrase(". ,", (40, 40, 1500, 100), 0.95)]
    monkeypatch.setattr(rapid, "read", lambda *_: (0, found))
    assert doubt(read_page(scanned(photographed(note())))).code == "low_confidence"


def test_what_was_read_and_is_then_in_no_block_is_warned_of(monkeypatch):
    found = [Phrase("Total 500", (40, 40, 400, 100), 0.99)]
    monkeypatch.setattr(rapid, "read", lambda *_: (0, found))
    monkeypatch.setattr(reader, "laid_out", lambda sheet: [])
    assert [w.code for w in read_page(scanned(photographed(note()))).warnings] == ["missing_text"]


def test_a_scanned_table_is_a_table():
    rows = [["Boat", "Catch"], ["Petrel", "120"], ["Skua", "45"]]

    def draw(paper):
        paper.cells([20, 100], 15, rows, step=20)
        paper.rules([20, 100, 180], [15, 35, 55, 75])

    assert tables(read_page(scanned(photographed(drawn(draw, size=SMALL))))) == [rows]


def test_a_huge_page_is_rendered_under_the_pixel_cap():
    pdf = pypdfium2.PdfDocument(drawn(lambda paper: None, size=(14000, 14000)))
    width, height = View(pdf[0]).render(200 / 72).size
    assert 0.99 < width * height / MOST_PIXELS < 1.01
