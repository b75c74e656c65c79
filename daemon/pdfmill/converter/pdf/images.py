"""A page's embedded pictures, as PNG."""

import io
from collections.abc import Iterator
from typing import Any

from pdfmill.converter.pdf.view import MOST_PIXELS, View
from pdfmill.model import Block, Page
from pdfmill.model.geometry import Matrix, frame, moved
from pdfmill.model.places import among

_SMALLEST = 16
"""In points. Anything thinner is a bullet, a border or a spacer."""


def with_images(page: Page, view: View) -> tuple[Block, ...]:
    pictures = _images(view, frame(90 * page.turns, view.width, view.height))
    return tuple(among(page.blocks, list(pictures)))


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
