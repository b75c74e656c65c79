"""A font that gives its glyphs by number, and has no map from them to letters."""

import io
from pathlib import Path

import pymupdf
import pytest
import reportlab
from pypdf import PdfWriter
from pypdf.generic import NameObject, NumberObject
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from pdfmill.converter.document.checking import checked
from tests.support.drawn import TIDES, drawn, read_page, texts

VERA = Path(reportlab.__file__).parent / "fonts" / "Vera.ttf"


def numbered(text="1,250", *, embedded=False, mapped=False, **style):
    page = (document := pymupdf.open()).new_page()
    page.insert_textbox((72, 72, 400, 200), TIDES)
    page.insert_text((72, 220), text, fontname="vera", fontfile=str(VERA), **style)
    writer = PdfWriter(io.BytesIO(document.tobytes()))
    font = writer.pages[0]["/Resources"]["/Font"]["/vera"]
    if not mapped:
        del font["/ToUnicode"]
    if not embedded:
        del font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"]
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def warnings(pdf):
    return [notice.code for notice in checked(read_page(pdf, ocr="off")).warnings]


@pytest.mark.parametrize("text", ["1,250", "Paid in full"])
def test_text_is_garbled_if_the_file_lacks_that_font(text):
    assert "garbled" in warnings(numbered(text))


def test_a_figure_is_missing_if_the_file_has_that_font():
    assert warnings(numbered(embedded=True)) == ["missing_text"]


def test_a_font_with_a_map_needs_no_glyphs():
    assert not warnings(numbered(mapped=True))


def test_one_glyph_by_itself_may_be_a_bullet():
    assert not warnings(numbered("*"))


@pytest.mark.parametrize(("width", "text"), [(500, "The findings"), (787, "The Öndings")])
def test_a_ligature_of_scientific_word_is_known_by_its_width(width, text):
    pdfmetrics.registerFont(TTFont("Vera", VERA))
    writer = PdfWriter(io.BytesIO(drawn(lambda p: p.write(72, 100, "The Öndings", font="Vera"))))
    font = writer.pages[0]["/Resources"]["/Font"]["/F2+0"]
    font[NameObject("/BaseFont")] = NameObject("/Dcr10")
    font["/Widths"][1] = NumberObject(width)  # The first code that ASCII leaves free.
    writer.write(buffer := io.BytesIO())
    assert texts(read_page(buffer.getvalue(), ocr="off")) == [text]


def test_a_letter_under_the_code_of_a_space_is_not_lost_in_silence():
    assert "\ufffd" in texts(read_page(numbered("a=b", embedded=True), ocr="off"))[-1]


def test_the_code_of_a_space_stays_one_if_the_file_lacks_the_font():
    assert texts(read_page(numbered("a=b"), ocr="off"))[-1] == "D E"


def under_code(code, text, after=""):
    """One sign, as often as the text has it, under a code that the font gives no name."""
    glyph = ord(text[0]) - 29
    page = (document := pymupdf.open()).new_page()
    page.insert_textbox((72, 72, 400, 200), TIDES)
    page.insert_text((72, 220), text, fontname="vera", fontfile=str(VERA))
    page.insert_text((100, 220), after)
    font = next(xref for xref, *_, name, _ in page.get_fonts() if name == "vera")
    glyphs = document.get_new_xref()
    document.update_object(glyphs, "<<>>")
    document.update_stream(glyphs, bytes(2 * code) + glyph.to_bytes(2))
    cid_font = int(document.xref_get_key(font, "DescendantFonts")[1].strip("[]").split()[0])
    document.xref_set_key(cid_font, "CIDToGIDMap", f"{glyphs} 0 R")
    document.xref_set_key(cid_font, "W", f"[{code} [636]]")
    document.xref_set_key(font, "ToUnicode", "null")
    for xref in page.get_contents():
        old, new = (b"<%s>" % (b"%04x" % number * len(text)) for number in (glyph, code))
        document.update_stream(xref, document.xref_stream(xref).replace(old, new))
    return document.tobytes()


@pytest.mark.parametrize(("after", "is_amount"), [("24,977", True), ("Oak planks", False)])
def test_a_currency_under_a_bare_code_is_read_or_warned_of(after, is_amount, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    pdf = under_code(ord("!"), "$", after)
    assert warnings(pdf) == ["missing_text"] * is_amount
    assert ("$" in read_page(pdf).blocks[-1].all_text) == is_amount


def test_digits_under_the_numbers_that_calibri_gives_them_are_not_taken_for_greek(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert read_page(under_code(1009, "555")).blocks[-1].all_text == "555"
