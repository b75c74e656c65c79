"""A picture's pixels in as few bytes as its own file took, for a PDF that is kept."""

import io
import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from PIL import Image, ImageChops, ImageStat, TiffImagePlugin
from PIL.ExifTags import Base as Tag

Packed = tuple[str, bytes]
"""An image's entries, and its data."""

_SPACES = {0: "/DeviceGray", 2: "/DeviceRGB"}
"""By a PNG's colour type."""
_SAME = 1
"""Levels by which two decoders of one JPEG may differ, on average."""
_SCAN, _FRAME = 0xDA, 0xC0
"""JPEG markers."""


def packed(shown: Image.Image, opened: Image.Image, source: Path) -> Packed | None:
    """Return the pixels that are `shown`, with no loss. They were `opened` from `source`."""
    if shown.mode not in ("1", "L", "RGB"):
        return None
    entries, data = _smallest(shown, opened, source)
    return (
        f"/Subtype /Image /Width {shown.width} /Height {shown.height} /ColorSpace {entries}",
        data,
    )


def _smallest(shown: Image.Image, opened: Image.Image, source: Path) -> Packed:
    """Here and below, the entries start with the colour space."""
    if isinstance(opened, TiffImagePlugin.TiffImageFile) and "jpeg" in opened.info["compression"]:
        with source.open("rb") as file:
            if jpeg := _strips_as_jpeg(opened, file, shown):
                return jpeg
    is_as_stored = not opened.has_transparency_data and not opened.getexif().get(Tag.Orientation)
    is_plain = opened.mode in ("1", "L", "P", "RGB") and not opened.info.get("interlace")
    if opened.format == "PNG" and is_as_stored and is_plain:
        return _from_png(source.read_bytes())
    (opened if opened.mode == "P" and is_as_stored else shown).save(png := io.BytesIO(), "PNG")
    ways = _from_png(png.getvalue()), *([_as_fax(shown)] if shown.mode == "1" else [])
    return min(ways, key=lambda way: len(way[1]))


def _from_png(png: bytes) -> Packed:
    """PDF has PNG's compression, so the data goes in as it is."""
    chunks: dict[bytes, list[bytes]] = {}
    at = 8
    while at + 8 <= len(png) and b"IEND" not in chunks:
        length, name = struct.unpack_from(">I4s", png, at)
        chunks.setdefault(name, []).append(png[at + 8 : at + 8 + length])
        at += length + 12
    width, _, bits, kind = struct.unpack_from(">IIBB", chunks[b"IHDR"][0])
    palette = b"".join(chunks.get(b"PLTE", ()))
    space = _SPACES.get(kind) or f"[/Indexed /DeviceRGB {len(palette) // 3 - 1} <{palette.hex()}>]"
    rows = (
        f"/Predictor 15 /Colors {3 if kind == 2 else 1} /BitsPerComponent {bits} /Columns {width}"
    )
    entries = f"{space} /BitsPerComponent {bits} /Filter /FlateDecode /DecodeParms <<{rows}>>"
    return entries, b"".join(chunks[b"IDAT"])


def _as_fax(image: Image.Image) -> Packed:
    # Pillow codes a set bit as black, and a page takes fewer bytes when its paper is coded white.
    ImageChops.invert(image).save(
        file := io.BytesIO(),
        "TIFF",
        compression="group4",
        tiffinfo={Tag.RowsPerStrip: image.height},
    )
    [strip] = _strips(TiffImagePlugin.TiffImageFile(io.BytesIO(file.getvalue())), file)
    rows = f"/K -1 /Columns {image.width} /Rows {image.height}"
    return f"/DeviceGray /BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms <<{rows}>>", strip


def _strips_as_jpeg(
    tiff: TiffImagePlugin.TiffImageFile, file: BinaryIO, shown: Image.Image
) -> Packed | None:
    """Return the file's own JPEG data, if it can be made one stream that shows the same."""
    try:
        if start := tiff.tag_v2.get(Tag.JpegIFOffset):  # The old way, with a whole JPEG file.
            file.seek(start)
            jpeg = file.read(tiff.tag_v2[Tag.JpegIFByteCount])
        else:
            jpeg = _joined(list(_strips(tiff, file)), tiff.tag_v2.get(Tag.JPEGTables), shown.height)
        decoded = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        errors = ImageStat.Stat(ImageChops.difference(decoded, shown)).mean
    except (OSError, ValueError, LookupError, struct.error):
        return None
    if decoded.size != shown.size or max(errors) > _SAME:
        return None
    is_rgb = tiff.tag_v2.get(Tag.PhotometricInterpretation) == 2
    space, colours = "/DeviceGray" if shown.mode == "L" else "/DeviceRGB", int(not is_rgb)
    how = f"/Filter /DCTDecode /DecodeParms <</ColorTransform {colours}>>"
    return f"{space} /BitsPerComponent 8 {how}", jpeg


def _joined(strips: list[bytes], tables: bytes | None, height: int) -> bytes:
    """Each strip is a JPEG that starts afresh, just as the data after a restart marker does."""
    first, start = bytearray(strips[0]), (tables or b"\xff\xd8\xff\xd9")[:-2]
    if len(strips) == 1:
        return start + first[2:]
    frame, scan = _segment(strips[0], _FRAME), _segment(strips[0], _SCAN)
    rows, width, components, sampling = struct.unpack_from(">HHBxB", first, frame + 5)
    across, down = divmod(sampling, 16) if components > 1 else (1, 1)
    blocks = math.ceil(width / (8 * across)) * (rows // (8 * down))
    struct.pack_into(">H", first, frame + 5, height)
    pieces = [
        start,
        bytes(first[2:scan]),
        struct.pack(">3H", 0xFFDD, 4, blocks),
        strips[0][scan:-2],
    ]
    for number, strip in enumerate(strips[1:]):
        scan = _segment(strip, _SCAN)
        data = strip[scan + 2 + int.from_bytes(strip[scan + 2 : scan + 4]) : -2]
        pieces += [bytes([0xFF, 0xD0 + number % 8]), data]
    return b"".join([*pieces, b"\xff\xd9"])


def _segment(jpeg: bytes, marker: int) -> int:
    at = 2
    while jpeg[at + 1] != marker:
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return at


def _strips(tiff: TiffImagePlugin.TiffImageFile, file: BinaryIO) -> Iterator[bytes]:
    tags = tiff.tag_v2
    for start, length in zip(tags[Tag.StripOffsets], tags[Tag.StripByteCounts], strict=True):
        file.seek(start)
        yield file.read(length)
