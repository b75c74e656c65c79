"""A TIFF, JPEG, PNG or HEIC as a PDF that shows the same pixels, page by page. Runs in a child."""

import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from PIL import Image, ImageChops, ImageMath, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from pdfmill.converter.opening.packing import packed
from pdfmill.errors import DocumentError

_LARGEST_PAGE = 200_000_000
"""Pixels. An A0 sheet at 300 dpi has 139 million."""
Image.MAX_IMAGE_PIXELS = _LARGEST_PAGE

_OCR_DPI = 200
_LEAST_SCAN_DPI = 100
_NARROWEST_SCAN = 1.5
_A4_WIDTH = 8.27
"""Both in inches."""
_LIGHT, _CLEAR_EDGE = 190, 64
"""Of 255: the darkest tone that is lost on white, and the step in opacity at a stroke's edge."""
_COLOURS = {"1": "Gray", "L": "Gray", "I;16B": "Gray", "RGB": "RGB", "CMYK": "CMYK"}
_BITS = {"1": 1, "I;16B": 16}
_UPRIGHT = {
    2: "-1 0 0 1 1 0", 3: "-1 0 0 -1 1 1", 4: "1 0 0 -1 0 1", 5: "0 -1 -1 0 1 1",
    6: "0 -1 1 0 0 1", 7: "0 1 1 0 0 0", 8: "0 1 -1 0 1 0",
}  # fmt: skip
"""For each EXIF orientation, the matrix that turns the unit square."""
_SIDEWAYS = (5, 6, 7, 8)


class Wrapped(NamedTuple):
    format: str
    pages: int


class _Picture(NamedTuple):
    """The pixels of one page, as a PDF holds them."""

    entries: str
    data: bytes
    size: tuple[float, float]
    """Upright, in points. A fax's pixels are not square."""
    matrix: str = "1 0 0 1 0 0"


def as_pdf(
    source: Path,
    out: BinaryIO,
    only: int | None = None,
    *,
    max_pages: int = 2**31,
    compact: bool = False,
) -> Wrapped:
    """Write all its pages, or `only` the one of that number. A `compact` PDF takes longer."""
    writer = _Writer(out)
    for format, picture in _pictures(source, only, max_pages, compact):  # noqa: B007
        writer.add(picture)
    if not writer.pages:
        raise DocumentError("damaged", "no page can be found in it")
    writer.finish()
    return Wrapped(format, len(writer.pages))


def _pictures(
    source: Path, only: int | None, max_pages: int, compact: bool
) -> Iterator[tuple[str, _Picture]]:
    try:
        # Given a path, Pillow maps the file, and then turns some TIFFs wrongly.
        with source.open("rb") as file, Image.open(file, formats=_formats(file)) as image:
            is_jpeg = image.format in ("JPEG", "MPO")
            frames = _frames(image, max_pages) if image.format == "TIFF" else [image.tell()]
            for frame in frames[only - 1 : only] if only else frames:
                image.seek(frame)
                if image.width * image.height > _LARGEST_PAGE:
                    raise Image.DecompressionBombError
                picture = _jpeg(image, source) if is_jpeg else _deflated(image, source, compact)
                yield "jpeg" if is_jpeg else str(image.format).lower(), picture
    except Image.DecompressionBombError:
        raise DocumentError("over_limit", f"a page has over {_LARGEST_PAGE:,} pixels") from None
    except UnidentifiedImageError:
        raise DocumentError("damaged", "its header cannot be read") from None
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError) as error:
        code = "truncated" if "truncated" in str(error).lower() else "damaged"
        raise DocumentError(code, f"the picture cannot be decoded ({error})") from None


def _formats(file: BinaryIO) -> tuple[str, ...]:
    """HEIC's decoder is under the LGPL, so it is an extra."""
    if file.read(8)[4:] != b"ftyp":
        return "TIFF", "JPEG", "PNG"
    try:
        from pi_heif import register_heif_opener
    except ImportError:
        raise DocumentError("needs_heic") from None
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return ("HEIF",)


def _frames(tiff: Image.Image, max_pages: int) -> list[int]:
    """Those that are pages. A TIFF may hold a thumbnail of each as well."""
    frames: list[int] = []
    for frame in count():
        try:
            tiff.seek(frame)
        except EOFError:
            break
        if not tiff.getexif().get(Tag.NewSubfileType, 0) & 1:
            frames.append(frame)
        if len(frames) > max_pages:
            raise DocumentError("too_many_pages", f"the limit is {max_pages:,}")
    return frames or [0]


def _jpeg(image: Image.Image, source: Path) -> _Picture:
    """The file goes in as it is, and the page turns it."""
    orientation = image.getexif().get(Tag.Orientation, 1)
    entries, size = f"{_entries(image)} /Filter /DCTDecode", _page_size(image.size, _dpi(image))
    if image.mode == "CMYK" and "adobe" in image.info:
        entries += " /Decode [1 0 1 0 1 0 1 0]"
    image.draft(None, (1, 1))
    image.load()  # A PDF reader would show a broken picture without a word.
    picture = _Picture(entries, source.read_bytes(), size)
    if orientation in _SIDEWAYS:
        picture = picture._replace(size=(size[1], size[0]))
    return picture._replace(matrix=_UPRIGHT.get(orientation, picture.matrix))


def _deflated(image: Image.Image, source: Path, compact: bool) -> _Picture:
    opened, (across, down) = image, _dpi(image)
    if image.getexif().get(Tag.Orientation) in _SIDEWAYS:
        across, down = down, across
    image.load()
    image = ImageOps.exif_transpose(image)
    if image.mode[0] in "IF":
        image = _visible(image)
    if image.has_transparency_data:
        image = _on_paper(image.convert("RGBA"))
    if image.mode.startswith("I;16"):
        image = Image.frombytes("I;16B", image.size, image.tobytes("raw", "I;16B"))
    elif image.mode not in _COLOURS:
        image = image.convert("RGB")
    size = _page_size(image.size, (across, down))
    if compact and (small := packed(image, opened, source)):
        return _Picture(*small, size)
    data = zlib.compress(image.tobytes(), 1)
    return _Picture(f"{_entries(image)} /Filter /FlateDecode", data, size)


def _visible(deep: Image.Image) -> Image.Image:
    """Grey of over 8 bits may use any part of its range, as a 12-bit scanner's does."""
    grey = deep.convert("F")
    darkest, lightest = cast("tuple[float, float]", grey.getextrema())
    clear = deep.info.get("transparency")
    if deep.mode.startswith("I;16") and lightest > 2**15 and clear is None:
        return deep
    black = min(0, darkest)
    shown = grey.point(lambda level: (level - black) * (255 / (lightest - black or 1))).convert("L")
    shown.info.clear()
    if clear is not None:
        opaque = ImageMath.lambda_eval(lambda own: (own["grey"] != clear) * 255, grey=grey)
        shown.putalpha(opaque.convert("L"))
    return shown


def _on_paper(image: Image.Image) -> Image.Image:
    """Lay it on a ground against which the strokes show that border on its clear parts."""
    alpha = image.getchannel("A")
    strokes = ImageChops.subtract(alpha, ImageChops.offset(alpha, 1, 1))
    tones = image.convert("L").histogram(strokes.point(lambda step: step > _CLEAR_EDGE))
    light, dark = sum(tones[_LIGHT:]), sum(tones[:_LIGHT])
    ground = "white" if light <= dark / 10 else "black" if dark < light / 10 else "grey"
    return Image.alpha_composite(Image.new("RGBA", image.size, ground), image)


def _entries(image: Image.Image) -> str:
    return (
        f"/Subtype /Image /Width {image.width} /Height {image.height} "
        f"/ColorSpace /Device{_COLOURS[image.mode]} /BitsPerComponent {_BITS.get(image.mode, 8)}"
    )


def _dpi(image: Image.Image) -> tuple[float, float]:
    across, down = map(float, image.info.get("dpi") or image.info.get("resolution") or (1, 1))
    return (across, down) if 0 < across < 4 * down < 16 * across else (1, 1)


def _page_size(pixels: tuple[int, int], dpi: tuple[float, float]) -> tuple[float, float]:
    """A scanner says how large its page was. A camera or a screen makes a figure up, so such a
    picture is given the size at which OCR sees its own pixels, up to A4's width."""
    width, height = pixels[0] / dpi[0], pixels[1] / dpi[1]
    if max(dpi) < _LEAST_SCAN_DPI or max(width, height) < _NARROWEST_SCAN:
        scale = min(dpi[0] / _OCR_DPI, _A4_WIDTH / min(width, height))
        width, height = width * scale, height * scale
    return 72 * width, 72 * height


class _Writer:
    """Holds no page once it is written, as the PDF libraries would."""

    def __init__(self, out: BinaryIO) -> None:
        self.pages: list[int] = []
        self._out = out
        self._offsets: dict[int, int] = {}
        self._numbers = count(3)  # The catalogue and the list of pages come last.
        out.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def add(self, picture: _Picture) -> None:
        width, height = (f"{side:.3f}" for side in picture.size)
        image = self._object(picture.entries, picture.data)
        contents = self._object(
            "", f"{width} 0 0 {height} 0 0 cm {picture.matrix} cm /I Do".encode()
        )
        page = (
            f"/Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}] "
            f"/Resources <</XObject <</I {image} 0 R>> >> /Contents {contents} 0 R"
        )
        self.pages.append(self._object(page))

    def finish(self) -> None:
        kids = " ".join(f"{number} 0 R" for number in self.pages)
        self._object("/Type /Catalog /Pages 2 0 R", number=1)
        self._object(f"/Type /Pages /Kids [{kids}] /Count {len(self.pages)}", number=2)
        size, start = len(self._offsets) + 1, self._out.tell()
        table = "".join(f"{self._offsets[number]:010} 00000 n \n" for number in range(1, size))
        self._out.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{table}"
            f"trailer\n<</Size {size} /Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n".encode()
        )

    def _object(self, entries: str, stream: bytes | None = None, number: int = 0) -> int:
        number = number or next(self._numbers)
        self._offsets[number] = self._out.tell()
        if stream is None:
            self._out.write(f"{number} 0 obj\n<<{entries}>>\nendobj\n".encode())
        else:
            head = f"{number} 0 obj\n<<{entries} /Length {len(stream)}>>\nstream\n".encode()
            self._out.writelines([head, stream, b"\nendstream\nendobj\n"])
        return number
