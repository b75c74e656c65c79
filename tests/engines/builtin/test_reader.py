import io
import subprocess
import sys

import pytest
from PIL import Image

from pdfmill.converter.text.languages import tesseract_languages
from pdfmill.engines.builtin import Builtin
from pdfmill.errors import AttemptError, ConfigError, DocumentError
from pdfmill.settings import Settings
from tests.support.drawn import ORCHARD, TIDES, drawn, read_page, read_pages, saved, texts
from tests.support.pdfs import make_pdf, page_text


def test_a_page_reads_the_same_whichever_pages_are_read_with_it():
    def page(size):
        def draw(paper):
            paper.write(72, 80, "A title", size + 4)
            paper.write(72, 130, TIDES, size, width=400)

        return draw

    pdf = drawn(page(8), page(12), page(16))
    assert read_pages(pdf, (1, 2, 3)) == [read_pages(pdf, (number,))[0] for number in (1, 2, 3)]


def test_scattered_pages_are_read_even_past_the_thousandth():
    wanted = (2, *range(940, 1003))
    pages = read_pages(make_pdf(1002), wanted)
    assert [(page.number, texts(page)) for page in pages] == [(n, [page_text(n)]) for n in wanted]


def test_a_locked_file_opens_only_with_its_password():
    pdf = make_pdf(encrypt="sesame")
    assert texts(read_page(pdf, password="sesame")) == [page_text(1)]
    with pytest.raises(DocumentError) as failure:
        read_page(pdf, password="barley")
    assert failure.value.code == "needs_password"


def test_a_file_that_cannot_be_opened_is_the_documents_fault():
    with pytest.raises(DocumentError) as failure:
        read_page(b"%PDF-1.4\nnothing more")
    assert failure.value.code == "corrupt"


@pytest.mark.parametrize("pages", [(1, 2), (2,)])
def test_a_page_that_cannot_be_loaded_fails_the_attempt(pages):
    pdf = make_pdf(2).replace(b"/Kids [ 3 0 R 4 0 R ]", b"/Kids [ 3 0 R 0 0 R ]")
    with pytest.raises(AttemptError, match="page 2"):
        read_pages(pdf, pages)


def test_pictures_come_as_png_in_their_place_only_when_asked_for():
    def draw(paper):
        paper.write(72, 80, TIDES, width=400)
        paper.picture(Image.new("RGB", (60, 40), "red"), 72, 150, 120, 80)
        paper.picture(Image.new("RGB", (4, 4), "blue"), 60, 75, 4, 4)
        paper.write(72, 260, ORCHARD, width=400)

    first, picture, last = read_page(drawn(draw), images=True).blocks
    image = Image.open(io.BytesIO(picture.png))
    assert (image.format, image.size, image.getpixel((30, 20))) == ("PNG", (60, 40), (255, 0, 0))
    assert picture.box == pytest.approx((72, 150, 192, 230), abs=0.1)
    assert read_page(drawn(draw)).blocks == (first, last)


def test_a_page_of_prose_is_read_without_loading_anything_for_ocr():
    path = saved(drawn(lambda paper: paper.write(72, 80, f"{TIDES} {ORCHARD}", width=400)))
    script = f"""
import sys, pathlib
from pdfmill.engines.builtin.reader import Request, read
assert read(Request(pathlib.Path({str(path)!r}), (1,), 1))[0].blocks
print(*{{"numpy", "cv2", "onnxruntime", "PIL", "pydantic"}} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_languages_go_by_two_letters_or_three():
    codes = ["en-GB", "FRA", "de+eng", "zh-TW", "script/Latin"]
    assert tesseract_languages(codes) == ["eng", "fra", "deu", "chi_tra", "script/Latin"]


@pytest.mark.parametrize(
    ("language", "cure"), [("ru", "tesseract-ocr-rus"), ("klingon", "such as en or eng")]
)
def test_a_language_that_cannot_be_read_is_refused_with_the_cure(monkeypatch, language, cure):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ConfigError, match=cure):
        Builtin(Settings(ocr_lang=("en", "fra", language)))


def test_installed_scripts_shape_the_output_and_a_named_language_stands_for_its_script(
    monkeypatch, tmp_path
):
    monkeypatch.setenv("PATH", str(tmp_path))

    def options(*installed, named=()):
        (tesseract := tmp_path / "tesseract").write_text(
            f"#!/bin/sh\nprintf '%s\\n' Languages: {' '.join(installed)}\n"
        )
        tesseract.chmod(0o755)
        return Builtin(Settings(ocr_lang=named)).options()

    assert options("eng", "fra", "osd") == options()
    assert options("ell", "eng", "rus", "ukr")["scripts"] == ["rus", "ukr", "ell"]
    assert options("ell", "eng", "rus", "ukr", named=("en", "uk"))["scripts"] == ["ukr", "ell"]


def test_a_missing_tesseract_is_refused_with_the_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ConfigError, match="apt install tesseract-ocr"):
        Builtin(Settings(ocr_engine="tesseract"))
