"""Scans in scripts that RapidOCR lacks, through the real daemon and its confined children."""

import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.real.rig import CACHE
from tests.support.drawn import scanned

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
ENGLISH = "The committee met on the fourth of March to review the lease."
LINES = {
    "rus": "The lease was signed by Ирина Жукова on behalf of the tenant.",
    "ell": "Το συνολικό ποσό είναι 1.240,00 ευρώ με τον φόρο.",
    "vie": "Tổng số tiền cần thanh toán là 2.500.000 đồng.",
    "heb": "נא לאשר את קבלת הסחורה תוך שלושה ימים",
}
RUSSIAN = (
    "Сообщаем, что ваш заказ 4817 отправлен 12 марта.",
    "Просим подтвердить получение товара в течение недели.",
)


def scan(*lines, degrees=0):
    picture = Image.new("L", (1400, 120 * len(lines) + 100), 255)
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((80, 80 + 120 * at), line, 0, ImageFont.truetype(FONT, 32))
    return scanned(picture.rotate(degrees, expand=True), dpi=200)


@pytest.fixture
def install(monkeypatch, tmp_path_factory):
    """Tesseract has only the languages that a test gives it."""
    folder = tmp_path_factory.mktemp("tessdata")
    monkeypatch.setenv("TESSDATA_PREFIX", str(folder))

    def install(*languages):
        for language in languages:
            shutil.copy(CACHE / "tessdata" / f"{language}.traineddata", folder)

    install("eng")
    return install


def converted(box, name, content):
    box.drop(f"{name}.pdf", content)
    box.run("run", "--once", "--settle", "0")
    return box.result(name)


def test_lines_are_left_out_with_a_warning_until_their_languages_are_installed(box, install):
    page = scan(ENGLISH, *LINES.values())
    before = converted(box, "before", page)
    assert ENGLISH in before["markdown"]
    assert "The lease was signed by […] on behalf of the tenant." in before["markdown"]
    assert any("apt install tesseract-ocr" in each["message"] for each in before["warnings"])

    install(*LINES)
    after = converted(box, "after", page)  # The same bytes, so the cache has to miss.
    assert after["markdown"].split() == " ".join([ENGLISH, *LINES.values()]).split()
    assert not after["warnings"]


@pytest.mark.parametrize("degrees", [90, 180])
def test_a_turned_page_of_another_script_is_set_upright(box, install, degrees):
    install("rus", "ell")
    result = converted(box, "turned", scan(*RUSSIAN, degrees=degrees))
    assert result["markdown"].split() == " ".join(RUSSIAN).split()


def test_the_doctor_lists_the_installed_scripts(box, install):
    install("rus")
    assert "rus (Cyrillic)" in " ".join(box.run("doctor").stdout.split())
