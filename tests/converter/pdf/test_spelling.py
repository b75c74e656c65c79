"""Glyphs whose names or spaces are not what the page shows."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import NameObject

from pdfmill.converter.pdf.view import views
from pdfmill.converter.reader import page_of, read_layer
from tests.support.drawn import (
    TIDES,
    document_of,
    drawn,
    photographed,
    read_page,
    remapped,
    saved,
    tables,
    texts,
)


def read(draw, names):
    return texts(read_page(remapped(drawn(draw), names), ocr="off"))


def test_letters_that_each_have_a_shadow_make_words():
    def draw(paper):
        x = 72
        for letter in "CHICAGO 2019":
            for grey, shift in ((0.75, 0.8), (0, 0)):
                paper.setFillGray(grey)
                paper.write(x + shift, 100 + shift, letter, 20, "Times-Bold")
            x += paper.stringWidth(letter, "Times-Bold", 20)

    assert document_of(draw).markdown.strip("#* ") == "CHICAGO 2019"


@pytest.mark.parametrize(("gap", "text"), [(-0.5, "different"), (2.8, "diff erent")])
def test_a_space_after_ff_must_take_some_room(gap, text):
    def draw(paper):
        paper.write(72, 100, "diff ")
        paper.write(72 + paper.stringWidth("diff", "Helvetica", 10) + gap, 100, "erent")

    assert document_of(draw).markdown == text


@pytest.mark.parametrize(("font", "text"), [("SymbolMT", "βγ"), ("Symbola", "bg")])
def test_symbol_has_no_latin_letters(font, text):
    pdf = remapped(drawn(lambda paper: paper.write(72, 100, "bg")), {"b": "b", "g": "g"})
    writer = PdfWriter(io.BytesIO(pdf))
    writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/BaseFont")] = NameObject(f"/{font}")
    writer.write(buffer := io.BytesIO())
    assert texts(read_page(buffer.getvalue(), ocr="off")) == [text]


def test_a_character_is_not_named_as_its_radical():
    names = {"a": "\u2f92", "b": "\u2ed1", "c": "崎"}
    assert read(lambda paper: paper.write(72, 100, "abc"), names) == ["見長崎"]


def test_a_stroke_that_is_marked_as_no_text_does_not_part_an_arabic_word():
    def draw(paper):
        paper.addLiteral(
            "BT /F1 10 Tf 72 700 Td (a) Tj /Span <</ActualText <FEFFFFFD>>> BDC (__) Tj EMC"
            " (bc) Tj ET"
        )

    assert read(draw, {"a": "م", "b": "س", "c": "ر"}) == ["رسم"]


@pytest.mark.parametrize(("text", "words"), [("1 241,03 €", 1), ("12 24 36", 3)])
def test_an_amount_is_one_word_though_spaces_group_its_thousands(text, words):
    for view in views(saved(drawn(lambda paper: paper.write(72, 100, text))), (1,), None):
        [span] = read_layer(view, keep_hidden=False).sheet.spans
        assert len(span.words()) == words


def test_words_that_are_small_pictures_are_read_in_their_rows():
    rows = {"Building": "$1,950,300", "Contents": "$11,000", "Earthquake": "NOT PROVIDED"}

    def draw(paper):
        paper.write(72, 60, TIDES, width=400)
        for at, (label, value) in enumerate(rows.items()):
            size = paper.stringWidth(value, "Helvetica", 10), 9
            word = photographed(drawn(lambda p, v=value: p.write(0, 7.5, v), size=size), dpi=300)
            paper.write(72, 120 + 14 * at, label)
            paper.picture(word, 300, 112.5 + 14 * at, *size)

    for view in views(saved(drawn(draw)), (1,), None):
        values = iter(rows.values())
        layer = read_layer(view, keep_hidden=False, read_box=lambda *_, v=values: next(v))
        assert tables(page_of(layer)) == [[["", ""], *map(list, rows.items())]]
