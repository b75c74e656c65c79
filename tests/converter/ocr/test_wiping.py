"""Wiping rules off a picture, and leaving the writing."""

import numpy as np
import pytest
from PIL import ImageDraw

from pdfmill.converter.ocr.picture import ink
from pdfmill.converter.ocr.wiping import without_rules
from tests.support.paper import grey, sheet


def wiped(page, *lines):
    return without_rules(grey(page), ink(grey(page)), 20, lines)


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_a_grid_goes_and_the_digits_that_touch_it_stay(rows):
    bare, page = sheet((250, 102, "710")), sheet((250, 102, "710"))
    end = np.flatnonzero((grey(bare) < 128).any(axis=0))[-1]
    pen = ImageDraw.Draw(page)
    for top in range(100, 100 + 38 * rows, 38):
        pen.rectangle((100, top, end + 3, top + 40), outline="black", width=3)
        pen.rectangle((end + 1, top, 500, top + 40), outline="black", width=3)
    differs = (wiped(page, (245, 100, 310, 142)) < 128) != (grey(bare) < 128)
    assert differs.sum() < 20


def test_the_long_strokes_of_a_title_are_no_rules():
    page = sheet((100, 100, "TILE", "black", 130))
    assert np.array_equal(wiped(page, (90, 110, 420, 250)), grey(page))


def test_light_letters_keep_their_dark_ground():
    page = sheet()
    ImageDraw.Draw(page).rectangle((100, 100, 600, 134), "black")
    ImageDraw.Draw(page).text((200, 100), "Hill Mill", "white", font_size=30)
    line = np.s_[102:132, 195:320]
    assert np.array_equal(wiped(page, (195, 102, 320, 132))[line], grey(page)[line])
