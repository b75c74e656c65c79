"""The dashes, raised digits and sizes of type that liteparse flattens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from liteparse import TextItem

from pdfmill.engines.builtin.proof.items import Places, changed, flattened
from pdfmill.reading.layout.spans import RAISE
from pdfmill.reading.pdf.glyphs import Glyphs

_DASH = re.compile("[–—―]")
_NUMBER = re.compile(r"[0-9][0-9.,%]*(?:\r\n)?[-−–]?[0-9]+")
"""PDFium may take a raised part for a line of its own."""
_NUMBERED = re.compile(r"(?:\d{1,3}[.)]?|[a-z][.)]) [^\W\d]")


class _Correction(NamedTuple):
    """A stretch of PDFium's text, and how it is to be spelled."""

    start: int
    end: int
    true: str
    leads: bool = False
    """It applies only at the start of an item."""


def resized(items: list[TextItem], glyphs: Glyphs) -> list[TextItem]:
    """An item has its first letter's size, in which a list's number or a note's mark differs."""

    def resize(item: TextItem) -> TextItem:
        places = [glyphs.first_in(word.x, word.y, word.height) for word in item.words[:2]]
        sizes = [glyphs.type(at).size for at in places if at is not None]
        if len(sizes) < 2 or not item.font_size or not 0.5 * sizes[0] < sizes[1] < 2 * sizes[0]:
            return item
        return changed(item, size=item.font_size * sizes[1] / sizes[0])

    return [resize(i) if _NUMBERED.match(i.text) and not i.rotation else i for i in items]


def respelled(items: list[TextItem], glyphs: Glyphs) -> list[TextItem]:
    """With their dashes and raised digits, lest "plan—which" be a compound and 10³ be 103."""
    if not (corrections := list(_corrections(glyphs))):
        return items
    places = Places((i.x, i.y, i.x + i.width, i.y + i.height) for i in items)
    letters: dict[int, list[str]] = {}
    for start, end, true, leads in corrections:
        plain = flattened(glyphs.text[start:end]).replace("\r\n", "")
        left, top, right, _ = box = glyphs.box(start, end)
        holders = [at for at in places.under(box) if plain in items[at].text]
        holders = [at for at in holders if not leads or _begins(items[at], plain, left)]
        if holders:
            at = min(holders, key=lambda at: abs(items[at].y - top))
            place = 0 if leads else _place_of(plain, (left + right) / 2, items[at])
            spelling = letters.setdefault(at, list(items[at].text))
            for offset, letter in enumerate(true):
                if letter != plain[offset]:
                    spelling[place + offset] = letter
    return [
        changed(item, text="".join(letters[at])) if at in letters else item
        for at, item in enumerate(items)
    ]


def _begins(item: TextItem, part: str, left: float) -> bool:
    return bool(item.text.startswith(part) and item.text != part and abs(item.x - left) < 1)


def _place_of(part: str, x: float, item: TextItem) -> int:
    """Where in the item's text it is, going by its middle if it is there more than once."""
    likely = (x - item.x) / item.width * len(item.text) - len(part) / 2
    places = (match.start() for match in re.finditer(re.escape(part), item.text))
    return min(places, key=lambda place: abs(place - likely))


def _corrections(glyphs: Glyphs) -> Iterator[_Correction]:
    text = glyphs.text
    for dash in _DASH.finditer(text):
        # With the letters that touch it, to tell it from the hyphens on its line.
        at = dash.start()
        start, end = at - text[at - 1 : at].isalnum(), at + 1 + text[at + 1 : at + 2].isalnum()
        yield _Correction(start, end, text[start:end])
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        if not glyphs.in_line(start, end - 1) and glyphs.is_upright(start):
            size = glyphs.type(start).size
            line = glyphs.baseline(start) - 0.2 * size
            if glyphs.baseline(end - 1) < line and glyphs.type(end - 1).size < 0.95 * size:
                places = [at for at in range(start, end) if not text[at].isspace()]
                cut = next(at for at in places if glyphs.baseline(at) < line)
                raised = text[cut:end].translate(RAISE)
                yield _Correction(start, end, flattened(text[start:cut].strip()) + raised)
                yield _Correction(cut, end, raised, leads=True)
