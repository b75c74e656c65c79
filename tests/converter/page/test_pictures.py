import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support.drawn import ORCHARD, TIDES, document_of


def picture_of(*lines, size=24):
    image = Image.new("L", (800, 60 * len(lines)), 255)
    for at, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 15 + 60 * at), line, 0, ImageFont.load_default(size))
    return image


@pytest.mark.parametrize(
    ("picture", "is_text"),
    [
        (picture_of("The dues for May came to 4,210 pounds", "and those for June to 3,980"), True),
        (picture_of("Quay Ltd", size=40), False),
        (Image.effect_mandelbrot((800, 120), (-2, -1, 1, 1), 60), False),
        (Image.effect_noise((800, 120), 60), False),
    ],
    ids=["text", "a logo", "a drawing", "a photograph"],
)
def test_only_a_picture_of_text_is_said_to_be_unread(picture, is_text):
    document = document_of(
        lambda paper: (
            paper.write(72, 300, f"{TIDES} {ORCHARD}", width=400),
            paper.picture(picture, 72, 400, 400, picture.height / 2),
        )
    )
    assert [warning.code for warning in document.warnings] == ["unread_picture"] * is_text
