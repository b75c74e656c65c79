import io

import pymupdf
import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support.drawn import ORCHARD, TIDES, document_of, drawn, read_page


def picture_of(*lines, size=24):
    image = Image.new("L", (800, 60 * len(lines)), 255)
    for at, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 15 + 60 * at), line, 0, ImageFont.load_default(size))
    return image


def on_shades(*lines):
    image = Image.new("L", (800, 60 * len(lines)))
    pen = ImageDraw.Draw(image)
    for at, line in enumerate(lines):
        pen.rectangle((0, 60 * at, 800, 60 * at + 60), 150 + 80 * at)
        pen.text((20, 60 * at + 15), line, 0, ImageFont.load_default(24))
    return image


@pytest.mark.parametrize(
    ("picture", "is_text"),
    [
        (picture_of("The dues for May came to 4,210 pounds", "and those for June to 3,980"), True),
        (on_shades("The dues for May came to 4,210 pounds", "and those for June to 3,980"), True),
        (on_shades("", ""), False),
        (picture_of("Quay Ltd", size=40), False),
        (Image.effect_mandelbrot((800, 120), (-2, -1, 1, 1), 60), False),
        (Image.effect_noise((800, 120), 60), False),
    ],
    ids=["text", "shaded cells", "bare shades", "a logo", "a drawing", "a photograph"],
)
def test_only_a_picture_of_text_is_said_to_be_unread(picture, is_text):
    document = document_of(
        lambda paper: (
            paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400),
            paper.picture(picture, 72, 400, 400, picture.height / 2),
        )
    )
    assert [warning.code for warning in document.warnings] == ["unread_picture"] * is_text


@pytest.mark.parametrize(("size", "pictures"), [((842, 595), 1), ((595, 842), 0)])
def test_a_picture_of_words_atop_a_later_page_is_read_once_if_it_titles_a_slide(size, pictures):
    def draw(paper):
        for shift in 2, 0:
            title = picture_of("Harbour dues and landings from May to July", size=30)
            paper.picture(title, 72 + shift, 20 + shift, 400, 30)
        paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400)

    page = read_page(drawn(draw, draw, size=size), pages=(2,), ocr="off")
    assert len(page.survey.pictures) == pictures


def signing_block(*printed):
    image = Image.new("L", (600, 200), 255)
    pen = ImageDraw.Draw(image)
    pen.text((20, 10), "Ann Reed", 0, ImageFont.load_default(70))
    for words in printed:
        pen.text((20, 140), words, 0, ImageFont.load_default(30))
    return image


@pytest.mark.parametrize("printed", [["Harbour Master"], []])
def test_a_signature_under_the_text_is_unread_only_if_it_has_print(printed):
    def draw(paper):
        paper.write(72, 700, f"{TIDES} {ORCHARD}", width=400)
        paper.write(72, 750, "Signed for the harbour")
        paper.picture(signing_block(*printed), 72, 756, 120, 40)

    assert [w.code for w in document_of(draw).warnings] == ["unread_picture"] * len(printed)


@pytest.mark.parametrize("printed", [["Harbour Master"], []])
def test_a_digital_signature_that_is_a_picture_of_print_is_warned_of(printed):
    def draw(paper):
        paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400)

    pdf = pymupdf.open(stream=drawn(draw))
    stamp = pdf[0].add_stamp_annot((72, 400, 192, 440), png(signing_block(*printed)))
    pdf.xref_set_key(stamp.xref, "Subtype", "/Widget")
    pdf.xref_set_key(stamp.xref, "FT", "/Sig")
    page = read_page(pdf.tobytes(), ocr="off")
    assert [w.code for w in page.warnings] == ["missing_text"] * len(printed)


def png(image):
    image.save(buffer := io.BytesIO(), "png")
    return buffer.getvalue()


@pytest.mark.parametrize(("label", "warnings"), [("Name:", ["missing_text"]), ("Signature:", [])])
def test_ink_that_fills_a_field_is_not_left_out_in_silence(label, warnings):
    def draw(paper):
        paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400)
        paper.write(72, 412, label)
        path, y = paper.beginPath(), paper.height - 415
        path.moveTo(125, y)
        for step in range(100):
            path.lineTo(125 + step / 2, y + step * 7 % 18)
        paper.drawPath(path, stroke=0, fill=1)

    assert [warning.code for warning in document_of(draw).warnings] == warnings
