"""`--formats pdf`: when a searchable copy is written, and where it goes."""

import stat
from dataclasses import replace

import pytest
from pypdf import PdfReader

from pdfmill.errors import AttemptError
from pdfmill.model import PrintedLine, PrintedWord
from pdfmill.scheduler import searchable_copy
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve

SCAN = make_pdf(1, "scanned")
WORDS = (PrintedLine(12, (PrintedWord("Rechnung", (72, 100), (130, 100)),)),)


@pytest.fixture(autouse=True)
def _read_by_ocr(mill):
    mill.engine.on_convert = lambda job, pages: [
        replace(page, ocr=True, words=WORDS) if "scanned" in page.blocks[0].text else page
        for page in pages
    ]


def is_searchable(pdf):
    return "Rechnung" in PdfReader(pdf).pages[0].extract_text()


def test_only_what_ocr_read_gets_a_copy_which_is_as_closed_as_its_original(mill):
    mill.drop("scan.pdf", SCAN).chmod(0o600)
    mill.drop("typed.pdf", make_pdf())
    mill.once(formats="pdf")
    assert mill.files("outputs") == ["scan.json", "scan.pdf", "typed.json"]
    assert is_searchable(mill.outputs / "scan.pdf")
    assert stat.S_IMODE((mill.outputs / "scan.pdf").stat().st_mode) == 0o600
    assert (mill.completed / "scan.pdf").read_bytes() == SCAN
    assert mill.files(".pdfmill/copies") == []


def test_cached_pages_give_a_copy_and_forget_finds_it_wherever_it_is(mill):
    mill.drop("scan.pdf", SCAN)
    mill.once()
    assert pdfmill("redo", "--engine=stub", "--formats=pdf").returncode == 0
    assert mill.result("scan")["cached"]
    assert is_searchable((mill.outputs / "scan.pdf").rename(mill.outputs / "filed.pdf"))
    assert pdfmill("forget", "scan.pdf", "--yes").returncode == 0
    assert mill.files("outputs") == []


def test_a_copy_goes_with_the_result_that_is_overwritten(mill):
    for content in (SCAN, make_pdf()):
        mill.drop("scan.pdf", content)
        mill.once(formats="pdf", on_collision="overwrite")
    assert mill.files("outputs") == ["scan.json"]


def test_a_users_own_pdf_of_that_name_is_neither_replaced_nor_erased(mill):
    mill.outputs.mkdir()
    (own := mill.outputs / "scan.pdf").write_bytes(make_pdf(2))
    mill.drop("scan.pdf", SCAN)
    mill.once(formats="pdf")
    assert [each["code"] for each in mill.result("scan")["warnings"]] == ["no_searchable_copy"]
    assert "outputs/scan.pdf: it may be" in pdfmill("forget", "completed/scan.pdf", "--yes").stdout
    assert own.read_bytes() == make_pdf(2)


def test_an_original_is_never_replaced_by_its_copy(mill):
    mill.drop("scan.pdf", SCAN)
    mill.once(formats="pdf", completed=mill.outputs, on_collision="overwrite")
    flags = "--engine=stub", "--formats=pdf"
    assert pdfmill("convert", "outputs/scan.pdf", "-o", "outputs", *flags).returncode == 0
    assert (mill.outputs / "scan.pdf").read_bytes() == SCAN
    assert is_searchable(mill.outputs / "scan-2.pdf")


def test_a_copy_that_cannot_be_made_costs_no_result(mill, monkeypatch):
    def crash(*_):
        raise AttemptError("crashed")

    monkeypatch.setattr(searchable_copy, "write_copy", crash)
    mill.drop("scan.pdf", SCAN)
    mill.once(formats="pdf")
    assert mill.files("outputs") == ["scan.json"]
    assert [each["code"] for each in mill.result("scan")["warnings"]] == ["no_searchable_copy"]


def test_a_copy_can_be_downloaded_until_it_is_gone(mill):
    site = serve(mill, formats="pdf")
    scan, typed = site.convert(SCAN), site.convert(make_pdf())
    assert [site.get(each).json()["searchable"] for each in (scan, typed)] == [True, False]
    assert site.get(f"{scan}/searchable").content == (mill.outputs / "a.pdf").read_bytes()
    assert refusal(site.get(f"{typed}/searchable")) == (404, "not_found")
    (mill.outputs / "a.pdf").write_bytes(make_pdf())
    assert refusal(site.get(f"{scan}/searchable")) == (410, "gone")
