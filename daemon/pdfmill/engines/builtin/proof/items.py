"""liteparse's items: how it spells them, finding one by its place, and changing one."""

from collections import defaultdict
from collections.abc import Iterable

from liteparse import TextItem, WordBox

from pdfmill.model import Box
from pdfmill.reading.pdf.glyphs import BREAK

_FLAT = {"'": "‘’‚′", '"': "“”„″", "-": f"‐‑‒–—―−{BREAK}"}
_BAND = 16
_FARTHEST = 20_000
"""No page is as large, in points, but a broken font may claim to be."""


def flattened(text: str) -> str:
    """As liteparse writes it, with one kind of dash and plain quotes."""
    for plain, kinds in () if text.isascii() else _FLAT.items():
        for kind in kinds:
            text = text.replace(kind, plain)
    return text


class Places:
    """Boxes by height, so that a page of many cells is not searched whole for each."""

    def __init__(self, boxes: Iterable[Box]) -> None:
        self._bands: dict[int, list[tuple[int, Box]]] = defaultdict(list)
        for entry in enumerate(boxes):
            _, top, _, bottom = entry[1]
            for band in range(int(max(0, top) / _BAND), int(min(_FARTHEST, bottom) / _BAND) + 1):
                self._bands[band].append(entry)

    def under(self, box: Box) -> list[int]:
        """The numbers of those that hold the middle of `box`."""
        x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        band = self._bands.get(int(y / _BAND), ()) if 0 <= y < _FARTHEST else ()
        return [at for at, (left, top, right, end) in band if left < x < right and top < y < end]


def changed(
    item: TextItem,
    *,
    text: str | None = None,
    words: list[WordBox] | None = None,
    size: float | None = None,
) -> TextItem:
    """A copy, since those that liteparse returns cannot be written to."""
    text, words = text or " ".join(word.text for word in words or ()), words or item.words
    box, font = (item.x, item.y, item.width, item.height), (item.font_name, size or item.font_size)
    return TextItem(text or item.text, *box, *font, rotation=item.rotation, words=words)
