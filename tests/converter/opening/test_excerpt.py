import io
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText, Link
from pypdf.generic import (
    ArrayObject,
    BooleanObject,
    DecodedStreamObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    NumberObject,
    TextStringObject,
)
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.opening.excerpt import excerpt
from pdfmill.converter.pdf.objects import names_layer
from pdfmill.converter.pdf.tags import read_tags
from pdfmill.converter.pdf.view import views
from pdfmill.engines.builtin.reader import read
from pdfmill.engines.protocol import Request
from pdfmill.errors import AttemptError
from tests.support.pdfs import make_pdf

PEOPLE = ("Alder", "Birch", "Cedar")


def entries(**values):
    def plain(value):
        if type(value) is list:
            return ArrayObject(map(plain, value))
        if type(value) is str:
            return NameObject(value) if value[0] == "/" else TextStringObject(value)
        return {int: NumberObject, bool: BooleanObject}.get(type(value), lambda it: it)(value)

    return DictionaryObject({NameObject(f"/{key}"): plain(each) for key, each in values.items()})


def payslips():
    """Each page is one person's: its text, picture, field, note, label and tag all name them."""
    canvas = Canvas(buffer := io.BytesIO(), pageCompression=0)
    for number, person in enumerate(PEOPLE):
        canvas.addLiteral("/P <</MCID 0>> BDC")
        canvas.drawString(72, 700, f"The payslip of {person}.")
        canvas.addLiteral("EMC")
        canvas.drawImage(ImageReader(Image.new("L", (20 + number, 20), 99)), 72, 400)
        canvas.acroForm.textfield(name=f"field{number}", value=f"Paid to {person}", x=72, y=600)
        canvas.showPage()
    canvas.save()
    writer = PdfWriter(clone_from=buffer)
    tree = writer._add_object(entries(Type="/StructTreeRoot"))
    elements, images = [], DictionaryObject()
    for number, (page, person) in enumerate(zip(writer.pages, PEOPLE, strict=True)):
        writer.add_annotation(number, FreeText(text=f"Ask {person}", rect=(72, 500, 200, 520)))
        writer.add_annotation(number, Link(rect=(0, 0, 9, 9), target_page_index=(number + 1) % 3))
        writer.set_page_label(number, number, prefix=person)
        element = entries(S="/H1", P=tree, Pg=page.indirect_reference, K=0, ActualText=person)
        elements.append(writer._add_object(element))
        images.update(page["/Resources"]["/XObject"])
        page.update(entries(StructParents=number))
    for page in writer.pages:
        page["/Resources"].update(entries(XObject=images))
    numbers = [each for key, it in enumerate(elements) for each in (key, ArrayObject([it]))]
    tree.get_object().update(entries(K=elements, ParentTree=entries(Nums=numbers)))
    writer.root_object.update(entries(StructTreeRoot=tree, MarkInfo=entries(Marked=True)))
    writer.add_attachment("all.txt", " ".join(PEOPLE).encode())
    writer.add_metadata({"/Title": " ".join(PEOPLE)})
    return writer


def saved(writer, name="whole.pdf"):
    writer.write(name)
    return Path(name)


def cut(source, pages, password=None):
    Path("cut.pdf").write_bytes(excerpt(source, pages, password, 2**20))
    return Path("cut.pdf")


def pages_of(path, pages, password=None):
    return read(Request(path, pages, max(pages), "off", password=password))


def test_a_page_reads_as_in_the_whole_file_with_its_number_label_notes_and_tags():
    whole = saved(payslips())
    (page,) = pages_of(part := cut(whole, (2,)), (2,))
    assert [page] == pages_of(whole, (2,))
    assert (page.number, page.survey.label, page.survey.typed[0][0]) == (2, "Birch", "Ask Birch")
    assert [read_tags(view)[0].name for view in views(part, (2,), None)] == ["H1"]
    drawn = [view.render(1).tobytes() for path in (whole, part) for view in views(path, (2,), None)]
    assert drawn[0] == drawn[1]


def test_nothing_of_the_other_pages_is_in_it():
    reader = PdfReader(cut(saved(payslips()), (2,)))
    objects = [IndirectObject(number, 0, reader).get_object() for number in reader.xref[0]]
    streams = [each for each in objects if hasattr(each, "get_data")]
    everything = repr(objects) + repr([each.get_data() for each in streams])
    assert [person for person in PEOPLE if person in everything] == ["Birch"]
    assert [each["/Width"] for each in streams if "/Width" in each] == [21]


def test_pages_far_into_a_locked_file_need_no_password():
    writer = PdfWriter(clone_from=io.BytesIO(make_pdf(230)))
    writer.encrypt("open sesame", algorithm="AES-128")
    whole, pages = saved(writer), (1, 102, 229)
    assert pages_of(cut(whole, pages, "open sesame"), pages) == pages_of(
        whole, pages, "open sesame"
    )


def test_a_name_that_is_not_utf8_keeps_its_bytes():
    canvas = Canvas(buffer := io.BytesIO(), pageCompression=0)
    canvas.drawString(72, 700, "Total")
    canvas.save()
    Path("whole.pdf").write_bytes(buffer.getvalue().replace(b"/F1", b"/\xcb\xce"))
    assert b"/#CB#CE" in cut(Path("whole.pdf"), (1,)).read_bytes()


def test_it_tells_whether_the_whole_file_has_forms_on_layers():
    writer = payslips()
    assert not names_layer(cut(saved(writer), (2,)))
    form = DecodedStreamObject()
    form.update(entries(Subtype="/Form", OC=entries(Type="/OCG")))
    writer._add_object(form)
    assert names_layer(cut(saved(writer), (2,)))


def test_a_file_that_needs_repair_or_a_page_that_is_too_large_is_not_cut():
    Path("whole.pdf").write_bytes(make_pdf(2).replace(b"startxref", b"startxxxx"))
    with pytest.raises(AttemptError, match="repair"):
        cut(Path("whole.pdf"), (2,))
    with pytest.raises(AttemptError, match="too large"):
        excerpt(saved(payslips()), (2,), None, 100)
