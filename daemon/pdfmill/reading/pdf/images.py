"""A page's embedded pictures, as PNG."""

import io
from collections.abc import Iterator
from typing import Any

from pdfmill.model import Block, Page
from pdfmill.reading.facts import Matrix, frame, moved
from pdfmill.reading.pdf.view import MOST_PIXELS, View

_SMALLEST = 16
"""In points. Anything thinner is a bullet, a border or a spacer."""


def with_images(page: Page, view: View) -> tuple[Block, ...]:
    """Each picture goes before the first block that lies below its top, in its column."""
    blocks = list(page.blocks)
    for image in _images(view, frame(90 * page.turns, view.width, view.height)):
        assert image.box
        left, top, right, _ = image.box
        below = (
            at
            for at, block in enumerate(blocks)
            if block.box and block.box[1] > top and block.box[0] < right and block.box[2] > left
        )
        blocks.insert(next(below, len(blocks)), image)
    return tuple(blocks)


def _images(view: View, upright: Matrix) -> Iterator[Block]:
    for picture, box in view.pictures():
        if min(box[2] - box[0], box[3] - box[1]) >= _SMALLEST:
            yield Block("image", box=moved(box, upright), png=_png(picture))


def _png(picture: Any) -> bytes:
    width, height = picture.get_px_size()
    # Rendering applies the picture's mask and its turn. A huge one is kept at its size on the page.
    whole = width * height <= MOST_PIXELS
    image = picture.get_bitmap(render=True, scale_to_original=whole).to_pil()
    if image.mode == "RGBA" and image.getchannel("A").getextrema()[0] == 255:
        image = image.convert("RGB")
    png = io.BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
