"""Paper as it comes, read by OCR's real models."""

import pytest
from PIL import Image, ImageFilter

from tests.support.drawn import read_page, scanned, texts
from tests.support.paper import (
    LINES,
    curved,
    on_desk,
    punched,
    sheet,
    showing_through,
    stamped,
    written,
)

CORNERS = [(120, 60), (1000, 130), (1080, 860), (40, 800)]


def read(picture):
    page = read_page(scanned(picture, dpi=200))
    return texts(page), page.warnings


@pytest.mark.parametrize(
    "picture",
    [
        lambda: curved(written()),
        lambda: on_desk(written(), CORNERS, "sienna"),
        lambda: Image.blend(sheet(), written(), 0.3).filter(ImageFilter.GaussianBlur(0.8)),
    ],
    ids=["curved", "photographed", "a faint carbon copy"],
)
def test_the_text_comes_out_whole(picture):
    assert read(picture()) == ([" ".join(LINES)], ())


@pytest.mark.parametrize(("colour", "size"), [("red", 60), ("silver", 190)])
def test_a_stamp_or_a_watermark_stays_out_of_the_sentences(colour, size):
    page = stamped(written(), colour, size, framed=colour == "red")
    blocks, warnings = read(page)
    assert blocks == [" ".join(LINES), "PAID"]
    assert [warning.code for warning in warnings] == ["low_confidence"] * (colour == "red")


@pytest.mark.parametrize("words", [[], ["Signed for the trust on 4 July."]])
def test_the_other_side_is_not_read(words):
    front = sheet(*((150, 600, line) for line in words))
    assert read(punched(showing_through(front, 0.3))) == (words, ())
