"""The spaces that liteparse puts into a word, or leaves out between two cells."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from liteparse import TextItem, WordBox

from pdfmill.engines.builtin.proof.items import changed, flattened
from pdfmill.reading.layout.spans import Rule
from pdfmill.reading.pdf.glyphs import Glyphs

_CELL_GAP = 0.8
"""Points between two letters, beyond which they may belong to different cells."""


def rejoined(items: list[TextItem], glyphs: Glyphs) -> list[TextItem]:
    """Without the spaces between letters that touch.

    Chrome places each letter by itself. Where it prints a table, PDFium may take the page for
    vertical writing and end a line after each, which liteparse makes a space.
    """
    is_chopped = glyphs.text.count("\n") > len(glyphs.text) / 8
    return [_rejoined(item) for item in items] if is_chopped else items


def _rejoined(item: TextItem) -> TextItem:
    parts = item.words
    if item.rotation or "".join(part.text for part in parts) != "".join(item.text.split()):
        return item
    words: list[WordBox] = []
    for part in parts:
        last = words[-1] if words else None
        if last and -0.3 < (part.x - last.x - last.width) / (item.height or 1) < 0.08:
            last.text, last.width = last.text + part.text, part.x + part.width - last.x
        else:
            words.append(WordBox(part.text, part.x, part.y, part.width, part.height))
    return changed(item, words=words)


def parted(items: list[TextItem], posts: Sequence[Rule], glyphs: Glyphs) -> list[TextItem]:
    """With a space wherever a standing rule passes between two letters that do not touch."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for post in posts:
        tracks[round(post.at, 1)].append(post)
    xs = sorted(tracks)

    def crossing(box: TextItem | WordBox) -> list[float]:
        within = xs[bisect(xs, box.x + 2) : bisect(xs, box.x + box.width - 2)]
        y = box.y + box.height / 2
        return [x for x in within if any(post.start < y < post.end for post in tracks[x])]

    def part(item: TextItem) -> TextItem:
        words, texts = item.words, item.text.split()
        if len(words) != len(texts) or item.rotation:
            return item
        parts = [
            piece
            for word, text in zip(words, texts, strict=True)
            for piece in _pieces(word, text, crossing(word), glyphs)
        ]
        return changed(item, words=parts) if len(parts) > len(words) else item

    return [part(item) if crossing(item) else item for item in items] if xs else items


def _pieces(word: WordBox, text: str, walls: list[float], glyphs: Glyphs) -> list[WordBox]:
    """`text` is the word as it is now spelled."""
    start = glyphs.first_in(word.x, word.y, word.height) if walls else None
    if start is None or flattened(glyphs.text[start : start + len(text)]) != word.text:
        return [WordBox(text, word.x, word.y, word.width, word.height)]
    boxes = [glyphs.box(at, at + 1) for at in range(start, start + len(text))]
    cuts = [
        at
        for at, (a, b) in enumerate(pairwise(boxes), 1)
        if b[0] - a[2] > _CELL_GAP and any(a[2] - 0.3 < x < b[0] + 0.3 for x in walls)
    ]
    return [
        WordBox(text[a:b], boxes[a][0], word.y, boxes[b - 1][2] - boxes[a][0], word.height)
        for a, b in pairwise([0, *cuts, len(text)])
    ]
