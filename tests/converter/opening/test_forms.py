import io

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.opening.forms import read_form
from tests.support.pdfs import make_pdf


@pytest.fixture
def writer():
    canvas = Canvas(buffer := io.BytesIO(), pagesize=(600, 800))
    canvas.showPage()
    form = canvas.acroForm
    form.textfield(name="form_2", value="Line one\nLine two", y=100)
    form.textfield(name="f1", tooltip="Name", value="Zoé", x=100, y=700, width=200, height=20)
    form.textfield(name="Empty", y=650)
    form.textfield(name="PIN", value="1234", fieldFlags="password", y=620)
    form.textfield(name="Unseen", value="x", annotationFlags="hidden", y=600)
    form.checkbox(name="Agreed", checked=True, y=500)
    form.checkbox(name="Newsletter", y=470)
    for at, size in enumerate(["Small", "Large"]):
        form.radio(name="Size", value=size, selected=size == "Large", x=50 * at, y=400)
    form.choice(name="Land", value="de", options=[("France", "fr"), ("Germany", "de")], y=300)
    canvas.showPage()
    canvas.save()
    return PdfWriter(buffer)


def read(writer):
    writer.write(buffer := io.BytesIO())
    return read_form(PdfReader(buffer))


def test_what_was_filled_in_comes_with_its_label_from_the_top_down(writer):
    values, notices = read(writer)
    assert [(value.page, value.label, value.value) for value in values] == [
        (2, "Name", "Zoé"),
        (2, "Agreed", "checked"),
        (2, "Size", "Large (selected)"),
        (2, "Land", "Germany"),
        (2, "form", "Line one\nLine two"),
    ]
    assert values[0].box == (100, 80, 300, 100)
    assert notices == ()


def test_a_box_turns_with_its_page(writer):
    writer.pages[1].rotate(90)
    assert {value.label: value.box for value in read(writer)[0]}["Name"] == (700, 100, 720, 300)


def test_fields_that_a_merge_has_parted_from_their_form_are_read(writer):
    del writer.root_object["/AcroForm"]
    assert len(read(writer)[0]) == 5


def test_a_damaged_field_is_named_and_costs_no_other(writer):
    writer.pages[1].annotations[0].get_object()[NameObject("/Ff")] = TextStringObject("junk")
    values, notices = read(writer)
    assert len(values) == 4
    assert [(notice.page, notice.code) for notice in notices] == [(2, "damaged_form")]


def test_xfa_gets_a_warning_only_if_there_are_no_ordinary_fields(writer):
    xfa = {NameObject("/XFA"): ArrayObject([TextStringObject("template")])}
    writer.root_object["/AcroForm"].update(xfa)
    assert read(writer)[1] == ()
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject(xfa)
    assert [notice.code for notice in read(writer)[1]] == ["xfa_form"]


def test_a_pdf_without_a_form_has_nothing_to_tell():
    assert read_form(PdfReader(io.BytesIO(make_pdf()))) == ((), ())


@pytest.mark.parametrize("count", [3, 200])
def test_a_long_value_that_many_fields_share_is_repeated_only_so_often(count):
    writer, long = PdfWriter(io.BytesIO(make_pdf())), "word " * 20_000 + "end"
    parent = DictionaryObject({NameObject("/FT"): NameObject("/Tx")})
    parent[NameObject("/V")] = TextStringObject(long)
    shared = writer.add_annotation(0, parent).indirect_reference
    for number in range(count):
        field = {"/Subtype": NameObject("/Widget"), "/T": TextStringObject(f"Note {number}")}
        writer.add_annotation(0, field)[NameObject("/Parent")] = shared
    values = [field.value for field in read(writer)[0]]
    assert values == [long] * 3 + ['(as in "Note 0" on page 1)'] * (count - 3)
