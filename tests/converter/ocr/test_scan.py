"""What becomes of the phrases that OCR gives, which are made up here."""

import pytest
from PIL import Image

from pdfmill.converter.ocr import scan
from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.recognition import rapid
from tests.support.typeset import at, limit

WORDS = "The ferry leaves at noon"


class BareView:
    """It has one mark, and a pixel to the point at any scale."""

    def __init__(self, side=800):
        self.width = self.height = side
        self.box = 0, 0, side, side

    def render(self, scale, part, grey):
        self.scale = scale
        picture = Image.new("RGB", (self.width, self.height), "white")
        picture.paste("black", (self.width // 2, 40, self.width // 2 + 12, 52))
        return picture


@pytest.fixture
def scanned(monkeypatch):
    def scanned(text, confidence=1, width=120, known=(), view=None):
        found = [Phrase(text, (100, 100, 100 + width, 110), confidence)]
        monkeypatch.setattr(rapid, "read", lambda *_: (0, found))
        return scan(view or BareView(), "rapidocr", (), list(known))

    return scanned


def test_a_small_page_gets_as_many_pixels_as_a_full_one(scanned):
    scanned(WORDS, view=(view := BareView(100)))
    assert view.scale * view.width == pytest.approx(2000)


@limit(holds=[0.6], fails=[0.4])
def test_a_wild_guess_is_left_out_and_lowers_the_confidence(scanned, value, expected):
    found = scanned(WORDS, value)
    assert (bool(found.sheet.spans), found.confidence) == (expected, value)


@limit(holds=[(WORDS, 150), ("1", 25)], fails=[(WORDS, 250), ("1", 40)])
def test_text_that_cannot_fill_a_long_box_is_doubted(scanned, value, expected):
    text, width = value
    assert (scanned(text, width=width).confidence == 1) == expected


@limit(
    holds=[("The ferry leaves at moon", 1, 110), ("The fairy loves a moon", 0.8, 110)],
    fails=[("The fairy loves a moon", 1, 110), ("The ferry leaves at moon", 1, 80)],
)
def test_the_layer_stands_unless_it_falls_short_or_ocr_is_sure_of_other_words(
    scanned, value, expected
):
    text, confidence, width = value
    [span] = scanned(text, confidence, known=[at(100, WORDS, width=width)]).sheet.spans
    assert span.text == (WORDS if expected else text)
