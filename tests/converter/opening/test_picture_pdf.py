import io
import sys
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, ImageChops, ImageOps
from PIL.ExifTags import Base as Tag

from pdfmill.converter.opening.kinds import looks_unfinished
from pdfmill.converter.opening.picture_pdf import as_pdf
from pdfmill.errors import DocumentError
from tests.support.kinds import picture

CORNER = Image.new("L", (64, 32), 255)
CORNER.paste(0, (0, 0, 16, 16))


def pages(content, only=None):
    Path("file").write_bytes(content)
    as_pdf(Path("file"), out := io.BytesIO(), only)
    return list(pypdfium2.PdfDocument(out.getvalue()))


def difference(page, image):
    drawn = page.render(image.width / page.get_width()).to_pil().convert("L")
    return ImageChops.difference(drawn.resize(image.size), image).reduce(8).getextrema()[1]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_upright(format, orientation):
    (exif := Image.Exif())[Tag.Orientation] = orientation
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(picture("PNG", CORNER, exif=exif))))
    [page] = pages(picture(format, CORNER, exif=exif))
    assert page.get_width() / page.get_height() == pytest.approx(upright.width / upright.height)
    assert difference(page, upright) < 50


@pytest.mark.parametrize(
    ("format", "image"),
    [
        ("JPEG", CORNER.convert("CMYK")),
        ("TIFF", CORNER.convert("CMYK")),
        ("PNG", CORNER.convert("P")),
        ("PNG", CORNER.convert("I").point(lambda value: value * 250).convert("I;16")),
        ("PNG", Image.merge("LA", [Image.new("L", CORNER.size), ImageOps.invert(CORNER)])),
    ],
    ids=["CMYK JPEG", "CMYK TIFF", "palette", "16 bits", "black on nothing"],
)
def test_every_sort_of_pixel_looks_as_it_should(format, image):
    assert difference(pages(picture(format, image))[0], CORNER) < 60


def test_no_pixel_changes():
    noise = Image.effect_noise((40, 30), 80).convert("RGB")
    for content in (picture("PNG", noise), picture("JPEG", noise)):
        [held] = pages(content)[0].get_objects()
        assert bytes(held.get_data(decode_simple=True)) in (noise.tobytes(), content)


def test_each_page_of_a_fax_has_its_true_shape():
    sheets = [Image.new("1", (1728, 1078), 1), Image.new("1", (1728, 539), 1)]
    fax = picture("TIFF", sheets[0], compression="group4", dpi=(204, 98), append_images=sheets[1:])
    assert [tuple(map(round, page.get_size())) for page in pages(fax)] == [(610, 792), (610, 396)]
    assert [round(page.get_height()) for page in pages(fax, only=2)] == [396]


def test_a_cameras_made_up_resolution_is_not_believed():
    [page] = pages(picture("JPEG", Image.new("L", (2000, 3000)), dpi=(72, 72)))
    assert round(page.get_width()) == 595


def sixteen_bits(white):
    return CORNER.convert("I").point(lambda value: value * (white // 255)).convert("I;16")


@pytest.mark.parametrize(
    "content",
    [
        picture("PNG", sixteen_bits(4095)),
        picture("PNG", sixteen_bits(60000), transparency=7),
        picture("TIFF", CORNER.convert("F").point(lambda value: value / 255)),
    ],
    ids=["12 bits of 16", "16 bits with a clear tone", "fractions"],
)
def test_deep_grey_does_not_pass_for_blank(content):
    assert difference(pages(content)[0], CORNER) < 60


def test_white_writing_on_nothing_is_laid_on_black():
    white = Image.merge("LA", [Image.new("L", CORNER.size, 255), ImageOps.invert(CORNER)])
    assert difference(pages(picture("PNG", white))[0], ImageOps.invert(CORNER)) < 60


HEIC = Path(__file__).with_name("turned.heic").read_bytes()
"""It is stored 64 pixels wide with a black left half, and says to turn it clockwise."""


def test_a_heic_picture_is_upright():
    upright = Image.new("L", (32, 64), 255)
    upright.paste(0, (0, 0, 32, 32))
    assert difference(pages(HEIC)[0], upright) < 50


def test_without_its_extra_a_heic_picture_fails_and_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(DocumentError, match=r"pip install '\.\[heic\]'"):
        pages(HEIC)


@pytest.mark.parametrize("length", [20, 100, len(HEIC) - 1, len(HEIC)])
def test_a_heic_picture_is_waited_for_until_it_is_whole(length):
    Path("file").write_bytes(HEIC[:length])
    with Path("file").open("rb") as file:
        assert looks_unfinished(file) == (length < len(HEIC))
