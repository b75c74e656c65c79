"""The words that a page shows and liteparse leaves out, found by a second reading with PDFium.

Of two runs of text whose boxes overlap, liteparse keeps only the later. That costs a line of TeX
with a tall sign in it, and the label of a form whose blank was typed over. It also takes a short
number near the middle of the page for a line number in the gutter.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from liteparse import TextItem, WordBox

from pdfmill.engines.builtin.proof.items import Places, flattened
from pdfmill.model import Box
from pdfmill.reading.pdf.glyphs import BREAK, Glyphs
from pdfmill.reading.pdf.pixels import View

_WORD = re.compile(rf"[^\s_{BREAK}]+{BREAK}?")
_LINE = re.compile(rf"[^\r\n{BREAK}]+{BREAK}?")
_ANY_WORD = re.compile(r"[^\W_]{2}|\d")
_NO_FORMULA = re.compile(r"[^\W\d_]{4}|^\d[\d.,%]*$")
"""liteparse spells formulas its own way, so their parts always seem to be missing."""
_SHORT_NUMBER = re.compile(r"\d\d? ")
_BLANK = re.compile(r"_{3}|\.{4}")
_INK = 40
"""The least difference between grey levels that is text, and not blank paper."""


class Omissions(NamedTuple):
    lines: list[TextItem]
    numbers: list[TextItem]
    """Those that stand alone in the middle, and may indeed count lines or pages."""


class _Word(NamedTuple):
    at: int
    text: str
    box: Box


def omissions(items: list[TextItem], glyphs: Glyphs, view: View) -> Omissions:
    found = Omissions([], [])
    suspects = _suspects(" ".join([item.text for item in items]), glyphs.text)
    for run in _runs(suspects, _Reading(items), glyphs) if suspects else ():
        item = _item(run, glyphs)
        in_gutter = -6 < item.x + item.width / 2 - view.width / 2 < 21
        is_number = in_gutter and _SHORT_NUMBER.fullmatch(item.text)
        (found.numbers if is_number else found.lines).append(item)
    return found._replace(lines=_shown(found.lines, view))


def _suspects(read: str, shown: str) -> set[str]:
    """The words that PDFium has more often. Only those are looked for on the page."""
    ours = Counter(read.split())
    theirs = Counter(flattened(shown.replace(BREAK, "- ")).split())
    plain = _NO_FORMULA if "_{" in read or "^{" in read else _ANY_WORD
    return {
        part
        for word, count in theirs.items() - ours.items()
        if count > ours[word]
        for part in word.split("_")
        if plain.search(part)
    }


class _Reading:
    """Where liteparse did read something, however it spelled that."""

    def __init__(self, items: list[TextItem]) -> None:
        self._items = items
        self._places = Places(map(_reach, items))

    def has(self, wanted: _Word, *, roughly: bool) -> bool:
        """`roughly` counts the gaps between words too, and all that a formula may take up."""
        box = wanted.box
        x = (box[0] + box[2]) / 2
        for item in map(self._items.__getitem__, self._places.under(box)):
            word = next((w for w in item.words if -1 < x - w.x < w.width + 1), None)
            if word and not item.rotation:
                if _is_level(box, word) and _stands_for(word, wanted):
                    return True
            elif roughly or (_is_level(box, item) and "$" in item.text):
                return True
        return False


def _reach(item: TextItem) -> Box:
    """The box of a formula is that of its main line alone, and has no boxes for its words."""
    more = 2 * (item.font_size or 0) if "$" in item.text else 0
    return item.x - 1, item.y - more, item.x + item.width + 1, item.y + item.height + more


def _stands_for(word: WordBox, wanted: _Word) -> bool:
    """A blank hides nothing, and nor does a stamp, or a tall sign of the next line."""
    is_tall = word.height > 1.5 * (wanted.box[3] - wanted.box[1])
    covers = not is_tall and (_BLANK.search(wanted.text) or not _BLANK.search(word.text))
    return bool(covers) or flattened(wanted.text) in word.text


def _is_level(box: Box, other: TextItem | WordBox) -> bool:
    shared = min(box[3], other.y + other.height) - max(box[1], other.y)
    return shared > min(0.6 * (box[3] - box[1]), 0.9 * other.height)


def _runs(suspects: set[str], reading: _Reading, glyphs: Glyphs) -> Iterator[list[_Word]]:
    """The missing words, in runs that follow one another on a line."""

    def word_of(match: re.Match[str]) -> _Word:
        return _Word(match.start(), match[0].replace(BREAK, "-"), glyphs.box(*match.span()))

    def is_lost(word: _Word) -> bool:
        left, top, right, bottom = word.box
        is_whole = 0 < right - left < 1.2 * len(word.text) * (bottom - top)
        return is_whole and not reading.has(word, roughly=True) and glyphs.is_upright(word.at)

    flat = flattened(glyphs.text)
    for line in _LINE.finditer(glyphs.text):
        if suspects.isdisjoint(flat[line.start() : line.end()].replace("_", " ").split()):
            continue
        matches = list(_WORD.finditer(glyphs.text, *line.span()))
        doubted = (word_of(m) for m in matches if flat[m.start() : m.end()] in suspects)
        if lost := set(filter(is_lost, doubted)):
            words = map(word_of, matches)
            for is_read, run in groupby(words, lambda w: reading.has(w, roughly=False)):
                yield from () if is_read else filter(lost.intersection, _phrases(list(run)))


def _phrases(run: list[_Word]) -> Iterator[list[_Word]]:
    start = 0
    for at in range(1, len(run) + 1):
        _, top, right, bottom = run[at - 1].box
        if at == len(run) or not -1 < run[at].box[0] - right < bottom - top:
            yield run[start:at]
            start = at


def _item(run: list[_Word], glyphs: Glyphs) -> TextItem:
    main = max(run, key=lambda word: len(word.text))
    (_, top, _, bottom), type = main.box, glyphs.type(main.at)
    words = [WordBox(w.text, w.box[0], top, w.box[2] - w.box[0], bottom - top) for w in run]
    text, left, right = "".join(f"{word.text} " for word in run), run[0].box[0], run[-1].box[2]
    return TextItem(
        text, left, top, right - left, bottom - top, type.font, type.stated, words=words
    )


def _shown(items: list[TextItem], view: View) -> list[TextItem]:
    """Without what is off the page, clipped away or painted over."""
    items = [i for i in items if 0 <= i.x < view.width - 1 and 0 <= i.y < view.height - 1]
    if not items:
        return items
    image = view.render(2)
    scale = image.width / view.width

    def has_ink(item: TextItem, half: int) -> bool:
        left, top = (item.x + half * item.width / 2) * scale, (item.y + 0.3 * item.height) * scale
        right, bottom = left + item.width / 2 * scale + 1, top + 0.4 * item.height * scale + 1
        box = int(left), int(top), min(int(right), image.width), min(int(bottom), image.height)
        if (width := box[2] - box[0]) <= 0 or box[3] <= box[1]:
            return False
        levels = image.crop(box).tobytes()
        rows = [levels[at : at + width] for at in range(0, len(levels), width)]
        # A rule that runs across the place marks few of its rows, and those evenly.
        return sum(max(row) - min(row) > _INK for row in rows) > len(rows) / 2

    # One end alone may show what was painted over it.
    return [item for item in items if has_ink(item, 0) and has_ink(item, 1)]
