"""Telling a batch's separator sheets and blank pages from the rest. Runs in a child process."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import zxingcpp

from pdfmill.converter.ocr.paper.blank import is_blank
from pdfmill.converter.ocr.picture import Picture, ink, straightened
from pdfmill.converter.pdf.view import View, views
from pdfmill.errors import AttemptError
from pdfmill.model import Box

_SCALE, _CLOSE_SCALE = 150 / 72, 400 / 72
"""Pixels to the point: for a whole page, and for bars that could not be read at that size."""
_BLANK_SCALE = 200 / 72
"""As OCR draws a page, so that both take the same pages for blank."""
_CELL = 10
"""Pixels on a side of the squares in which bars are looked for."""
_STRONG, _PARALLEL = 8000, 0.8
"""In a square of bars: the mean squared gradient, and how well its directions agree, at least."""
_FEWEST_CELLS = 12
_MOST_TRIES = 4
_QUIET_ZONE = 3
"""Cells around the bars that are drawn with them."""
_LETTER = 8, 60
"""Pixels that a letter is tall, at least and at most."""
_MUCH_WRITING = 400
"""Letters. A separator's own legend is shorter."""

cv2.setNumThreads(1)


def find_separators(
    path: Path, password: str | None, pages: Sequence[int], text: str
) -> dict[int, bool]:
    """Return the pages with a barcode of this value, and whether each has much writing too."""
    found = {}
    for number in pages:
        # A page that cannot be loaded is left for the engine to report.
        with contextlib.suppress(AttemptError):
            for view in views(path, [number], password):
                picture = np.asarray(view.render(_SCALE))
                if text in _barcodes(view, picture):
                    found[number] = _letters(picture) > _MUCH_WRITING
    return found


def are_blank(path: Path, password: str | None, pages: Sequence[int]) -> bool:
    pictures = (np.asarray(view.render(_BLANK_SCALE)) for view in views(path, pages, password))
    return all(is_blank(picture, _BLANK_SCALE) for picture in pictures)


def _barcodes(view: View, picture: Picture) -> Iterator[str]:
    """zxing reads bars along rows and columns only, so those that lean are set straight for it."""
    yield from _read(picture)
    for box, angle in _bars(picture, picture.shape[1] / view.width):
        yield from _read(straightened(np.asarray(view.render(_CLOSE_SCALE, box)), angle)[0])


def _read(picture: Picture) -> list[str]:
    return [code.text.strip() for code in zxingcpp.read_barcodes(picture, try_invert=False)]


def _bars(picture: Picture, scale: float) -> Iterator[tuple[Box, float]]:
    """Yield the largest patches of parallel edges, in points, with their degrees clockwise."""
    rows, columns = (side // _CELL for side in picture.shape)
    if not rows or not columns:
        return
    whole = picture[: rows * _CELL, : columns * _CELL]
    dx, dy = (each.astype(np.float32) for each in cv2.spatialGradient(whole))
    xx, yy, xy = (
        cv2.blur(cv2.resize(a * b, (columns, rows), interpolation=cv2.INTER_AREA), (2, 2))
        for a, b in ((dx, dx), (dy, dy), (dx, dy))
    )
    is_barred = (xx + yy > _STRONG) & (np.hypot(xx - yy, 2 * xy) > _PARALLEL * (xx + yy))
    # A rule has parallel edges too, but is thin. A wide bar has none inside.
    solid = cv2.morphologyEx(is_barred.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels, patches, _ = cv2.connectedComponentsWithStats(cv2.dilate(solid, np.ones((3, 3))))
    for label in np.argsort(-patches[1:, 4])[:_MOST_TRIES] + 1:
        x, y, width, height, _ = patches[label].tolist()
        if (own := (labels == label) & (solid > 0)).sum() >= _FEWEST_CELLS:
            angle = math.degrees(math.atan2(2 * xy[own].sum(), (xx - yy)[own].sum())) / 2
            edges = (
                x - _QUIET_ZONE,
                y - _QUIET_ZONE,
                x + width + _QUIET_ZONE,
                y + height + _QUIET_ZONE,
            )
            left, top, right, bottom = (edge * _CELL / scale for edge in edges)
            yield (left, top, right, bottom), angle


def _letters(picture: Picture) -> int:
    _, _, wide, tall, _ = cv2.connectedComponentsWithStats(ink(picture))[2][1:].T
    return int(np.sum((_LETTER[0] <= tall) & (tall <= _LETTER[1]) & (wide <= _LETTER[1])))
