"""Which pages are separators, on invented scans at 200 dpi."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from pdfmill.converter.opening.separators import find_separators
from tests.support.batches import barcode

SENTENCE = "Put a sheet marked PATCHT between the letters."


def separators(tmp_path, code, angle=0, lines=1):
    page = Image.new("L", (1100, 1100), 240)
    for line in range(lines):
        place = 200, 150 + 30 * line
        ImageDraw.Draw(page).text(place, SENTENCE, 20, ImageFont.load_default(26))
    if code:
        page.paste(code, (200, 650))
    page = page.rotate(angle, Image.BICUBIC, fillcolor=240).filter(ImageFilter.GaussianBlur(0.6))
    grain = np.random.default_rng(1).normal(0, 4, page.size)
    page = Image.fromarray((page + grain).clip(0, 255).astype(np.uint8))
    page.save(tmp_path / "scan.pdf", resolution=200)
    return find_separators(tmp_path / "scan.pdf", None, [1], "PATCHT")


@pytest.mark.parametrize("angle", [0, 4, -12, 40, 90, 97, 180])
def test_a_low_barcode_is_found_however_its_sheet_was_fed(tmp_path, angle):
    code = barcode(module=5)
    assert separators(tmp_path, code.resize((code.width, 70), Image.NEAREST), angle) == {1: False}


@pytest.mark.parametrize(("format", "module"), [("Code128", 2), ("QRCode", 7), ("DataMatrix", 9)])
def test_small_barcodes_and_square_ones_count_too(tmp_path, format, module):
    assert separators(tmp_path, barcode(format=format, module=module), 2) == {1: False}


@pytest.mark.parametrize("value", [None, "PATCHT2", "PATCH", "4711"])
def test_a_letter_that_mentions_it_or_has_another_barcode_is_no_separator(tmp_path, value):
    assert separators(tmp_path, value and barcode(value), lines=5) == {}


def test_a_separator_with_much_writing_is_told_apart(tmp_path):
    assert separators(tmp_path, barcode(), lines=15) == {1: True}
