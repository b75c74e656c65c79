"""The built-in engine with the system's Tesseract, which needs its data for English and French."""

import pytest

from pdfmill.engines.builtin import Builtin
from pdfmill.errors import ConfigError
from pdfmill.settings import Settings
from tests.support.drawn import ORCHARD, TIDES, drawn, photographed, read_page, scanned, texts


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, -4])
def test_columns_are_read_in_order_however_the_scan_is_turned(degrees):
    def draw(paper):
        paper.write(30, 40, TIDES, width=200)
        paper.write(270, 40, ORCHARD, width=200)

    scan = scanned(photographed(drawn(draw, size=(720, 140)), degrees, dpi=300), dpi=300)
    page = read_page(scan, ocr_engine="tesseract")
    assert texts(page) == [TIDES, ORCHARD]
    assert page.confidence > 0.9


def test_the_command_reads_the_language_that_it_is_given(box):
    text = "Le bateau est arrivé très tôt, et le garçon reçut sa pêche à côté du château."
    pdf = drawn(lambda paper: paper.write(72, 100, text, 12))
    scan = box.drop("scan.pdf", scanned(photographed(pdf, dpi=300), dpi=300))
    done = box.run("convert", str(scan), "--ocr-engine", "tesseract", "--ocr-lang", "fr")
    assert done.stdout.strip() == text


def test_a_language_without_data_is_refused_with_the_package_to_install():
    with pytest.raises(ConfigError, match="tesseract-ocr-khm"):
        Builtin(Settings(ocr_engine="tesseract", ocr_lang=("km",)))
