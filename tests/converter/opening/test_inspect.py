import io
import re
from pathlib import Path

import pypdf
import pytest
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.opening.inspect import inspect
from tests.support.pdfs import make_pdf


def filled_form():
    canvas = Canvas(out := io.BytesIO())
    canvas.acroForm.textfield(name="Sum", value="4,500", x=72, y=700)
    canvas.showPage()
    canvas.save()
    return out.getvalue()


def info_of(content, *, use_pypdf=True):
    Path("a.pdf").write_bytes(content)
    return inspect(Path("a.pdf"), [], 100, use_pypdf)[0]


@pytest.mark.parametrize("pointer", [b"startxref\n7", b"startxref\n99999999", b"startxref\nx", b""])
def test_a_form_with_a_broken_table_of_objects_keeps_its_values(pointer):
    info = info_of(re.sub(rb"startxref\s+\d+", pointer, filled_form()))
    assert [(value.label, value.value) for value in info.form] == [("Sum", "4,500")]


def test_a_form_that_could_not_be_read_is_warned_of_and_a_plain_pdf_is_not():
    assert [w.code for w in info_of(filled_form(), use_pypdf=False).warnings] == ["damaged_form"]
    assert info_of(make_pdf(), use_pypdf=False).warnings == ()


def test_a_dynamic_form_with_no_fields_is_warned_of():
    dynamic = make_pdf().replace(b"/PageMode /UseNone", b"/NeedsRendering true")
    assert [warning.code for warning in info_of(dynamic).warnings] == ["xfa_form"]


def test_a_plain_pdf_is_parsed_only_once(monkeypatch):
    opened = []
    monkeypatch.setattr(pypdf, "PdfReader", opened.append)
    info = info_of(make_pdf(3))
    assert (info.pages, info.cuttable, opened) == (3, True, [])


def test_a_pdf_that_pypdf_rejects_is_not_cut(monkeypatch):
    monkeypatch.setattr(pypdf, "PdfReader", lambda file: {}["/Pages"])
    info = info_of(make_pdf(3).replace(b"/Type /Page\n", b"/Tipe /Paje\n", 1))
    assert (info.pages, info.cuttable) == (3, False)


@pytest.mark.parametrize(
    ("stated", "iso"),
    [
        ("D:20260630101500+01'00'", "2026-06-30T10:15:00+01:00"),
        ("D:20260630101500Z00'00'", "2026-06-30T10:15:00+00:00"),
        ("D:20260630101500-05", "2026-06-30T10:15:00-05:00"),
        ("D:202606", "2026-06-01T00:00:00"),
        ("D:20261340", None),
    ],
)
def test_dates_are_given_the_iso_way(stated, iso):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf()))
    writer.add_metadata({"/CreationDate": stated})
    writer.write(out := io.BytesIO())
    assert info_of(out.getvalue()).metadata.get("created") == iso
