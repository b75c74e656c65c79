import random

import pytest
from PIL import Image, ImageDraw

from pdfmill.converter.reader import survey
from tests.support.drawn import ORCHARD, TIDES, drawn, photographed, remapped, saved, scanned


def prose(paper):
    paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400)


def surveyed(pdf):
    return survey(saved(pdf), (1,), None)[0]


def scan(over=lambda paper: None):
    return scanned(photographed(drawn(prose), dpi=72), over, dpi=72)


def hidden(text):
    def draw(paper):
        paper._code.append("3 Tr")
        paper.write(72, 300, text, width=400)

    return draw


def outlines():
    image = photographed(drawn(lambda paper: paper.write(5, 20, "Outlines", 16), size=(80, 30)))

    def draw(paper):
        for x in range(image.width):
            for y in range(image.height):
                if image.getpixel((x, y)) < 128:
                    paper.rect(100 + x / 2, 500 - y / 2, 0.5, 0.5, stroke=0, fill=1)

    return drawn(draw)


def pasted_scan(paper):
    paper.write(72, 40, "Appendix B: the letter as it was received")
    paper.picture(photographed(drawn(prose), dpi=72), 72, 100, 400, 560)


def slide(paper):
    paper.picture(Image.linear_gradient("L"), 0, 0, 595, 842)
    paper.write(72, 700, "Welcome to the annual harbour meeting", 20)


def blank_scan():
    image = Image.effect_noise((595, 842), 3).point(lambda grey: grey + 110)
    pen, chance = ImageDraw.Draw(image), random.Random(1)
    pen.rectangle((0, 0, 6, 842), fill=30)
    for _ in range(8):
        pen.point((chance.randrange(595), chance.randrange(842)), fill=60)
    return scanned(image, dpi=72)


JUNK = "uoneUuOJuI ay} |[IM pUe s}eOq 3U} JO sI9UMO ;ey} Aq pa}ue|d SEM pJeUDJO " * 5
SHIFTED = {chr(code): chr(code - 29) for code in range(65, 123)}

NEEDING_OCR = {
    "a scan": scan,
    "a scan with a stamp": lambda: scan(
        lambda paper: paper.write(72, 40, "Received on 3 May, no. 120045")
    ),
    "a scan with a junk layer": lambda: scan(hidden(JUNK)),
    "a scan pasted under a heading": lambda: drawn(pasted_scan),
    "outlines": outlines,
    "a font with shifted letters": lambda: remapped(drawn(prose), SHIFTED),
}
SOUND = {
    "prose": lambda: drawn(prose),
    "a scan with a good layer": lambda: scan(hidden(f"{TIDES} {ORCHARD}")),
    "a title over a backdrop": lambda: drawn(slide),
    "a lone page number": lambda: drawn(lambda paper: paper.write(500, 800, "12")),
}


@pytest.mark.parametrize("kind", NEEDING_OCR)
def test_a_page_that_shows_more_than_its_layer_has_needs_ocr(kind):
    found = surveyed(NEEDING_OCR[kind]())
    assert (found.inked, found.needs_ocr) == (True, True)


@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_page_needs_none(kind):
    found = surveyed(SOUND[kind]())
    assert (found.inked, found.needs_ocr) == (True, False)


@pytest.mark.parametrize("pdf", [lambda: drawn(lambda paper: None), blank_scan])
def test_an_empty_page_and_the_scan_of_one_are_known_to_be_blank(pdf):
    found = surveyed(pdf())
    assert (found.inked, found.needs_ocr) == (False, False)


def test_each_page_asked_for_has_its_characters_counted():
    pages = [lambda paper, n=n: paper.write(72, 100, "word " * n) for n in (1, 2, 3)]
    assert [found.characters for found in survey(saved(drawn(*pages)), (1, 3), None)] == [4, 12]


def test_formulas_are_noticed():
    pdf = drawn(lambda paper: paper.write(72, 100, "x a A, y a B, A b B, z a C, C b B"))
    assert surveyed(remapped(pdf, {"a": "∈", "b": "⊂"})).formulas
    assert not surveyed(pdf).formulas
