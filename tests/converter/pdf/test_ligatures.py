"""Ligatures that go by the wrong name, or by none."""

import io

import pytest
from PIL import Image, ImageDraw
from pypdf import PdfWriter
from pypdf.generic import NameObject
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from pdfmill.converter.pdf.ligatures import ligature_in
from tests.converter.pdf.test_unmapped_font import VERA
from tests.support.drawn import drawn, read_page, remapped, texts


def read(text, name, font="Calibri"):
    """The text in a font that gives the first glyph beyond ASCII this name."""
    pdfmetrics.registerFont(TTFont("Vera", VERA))
    pdf = drawn(lambda paper: paper.write(72, 100, text, font="Vera"))
    names = {letter: letter for letter in text if letter.isascii()} | {"\x01": name}
    writer = PdfWriter(io.BytesIO(remapped(pdf, names)))
    writer.pages[0]["/Resources"]["/Font"]["/F2+0"][NameObject("/BaseFont")] = NameObject(
        f"/{font}"
    )
    writer.write(buffer := io.BytesIO())
    return texts(read_page(buffer.getvalue(), ocr="off"))[0]


@pytest.mark.parametrize("name", ["1", "W", "a", "Ɵ", "\x03", "\ue005"])
def test_a_ligature_is_read_whatever_its_name(name):
    assert read("The ﬁrst proﬁt was 1 Watt", name) == "The first profit was 1 Watt"


def test_in_any_font_a_ligature_with_no_name_is_read():
    assert read("It was conﬂated", "\x03", "Vera") == "It was conflated"


def test_capitals_and_digits_within_a_word_stay():
    text = "iPhone GitHub k8s a#b x4y McAdam ﬁx"
    assert read(text, "fi") == text.replace("ﬁ", "fi")


@pytest.mark.parametrize("letters", ["ti", "tt", "ft", "tf", "ff", "tti", "ffi"])
def test_the_letters_of_a_ligature_are_told_by_their_stems(letters):
    picture = Image.new("L", (26 * len(letters), 56), 255)
    draw = ImageDraw.Draw(picture)
    for at, letter in enumerate(letters):
        left = 26 * at + 7
        draw.rectangle((left, {"f": 0, "t": 8, "i": 18}[letter], left + 6, 56), 0)
        draw.rectangle((left - 7, 18, left + (6 if letter == "i" else 18), 23), 0)
        if letter == "t":
            draw.rectangle((left, 50, left + 16, 56), 0)
    assert ligature_in(picture, 56) == letters


@pytest.mark.parametrize(("step", "word"), [(2.4, "Jeffries"), (0.2, "Jefries")])
def test_an_italic_f_that_overhangs_another_is_kept_unless_it_is_a_copy(step, word):
    def draw(paper):
        for x, letters in (72, "Je"), (80.9, "f"), (80.9 + step, "f"), (83.7 + step, "ries"):
            paper.write(x, 100, letters, font="Times-Italic")

    assert texts(read_page(drawn(draw), ocr="off")) == [word]
