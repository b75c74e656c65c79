"""The characters that liteparse flattens or runs together, put right from PDFium's reading."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from liteparse import TextItem, WordBox

from pdfmill.engines.builtin.layout.spans import RAISE, Rule
from pdfmill.pdf.glyphs import BREAK, Glyphs

_FLAT = {"'": "‘’‚′", '"': "“”„″", "-": f"‐‑‒–—―−{BREAK}"}
_DASH = re.compile("[–—―]")
_NUMBER = re.compile(r"[0-9][0-9.,%]*(?:\r\n)?[-−–]?[0-9]+")
"""PDFium may take a raised part for a line of its own."""
_CELL_GAP = 0.8
"""Points between two letters, beyond which they may belong to different cells."""


def flattened(text: str) -> str:
    """As liteparse writes it, with one kind of dash and plain quotes."""
    for plain, kinds in () if text.isascii() else _FLAT.items():
        for kind in kinds:
            text = text.replace(kind, plain)
    return text


def respelled(items: list[TextItem], glyphs: Glyphs) -> list[TextItem]:
    """With their dashes and raised digits, lest "plan—which" be a compound and 10³ be 103."""
    texts = [item.text for item in items]
    letters: dict[int, list[str]] = {}
    holders: dict[str, list[int]] = {}
    for start, end, true in _corrections(glyphs):
        plain = flattened(glyphs.text[start:end]).replace("\r\n", "")
        if plain not in holders:
            holders[plain] = [at for at, text in enumerate(texts) if plain in text]
        left, top, right, bottom = glyphs.box(start, end)
        x, y = (left + right) / 2, (top + bottom) / 2
        near = [at for at in holders[plain] if _holds(items[at], x, y)]
        if near:
            at = min(near, key=lambda at: abs(items[at].y - top))
            middle = (x - items[at].x) / items[at].width * len(texts[at]) - len(plain) / 2
            places = (match.start() for match in re.finditer(re.escape(plain), texts[at]))
            place = min(places, key=lambda place: abs(place - middle))
            spelling = letters.setdefault(at, list(texts[at]))
            for offset, letter in enumerate(true):
                if letter != plain[offset]:
                    spelling[place + offset] = letter
    return [
        _copy(item, "".join(letters[at]), item.words) if at in letters else item
        for at, item in enumerate(items)
    ]


def _holds(item: TextItem, x: float, y: float) -> bool:
    return bool(0 < y - item.y < item.height and 0 < x - item.x < item.width)


def _corrections(glyphs: Glyphs) -> Iterator[tuple[int, int, str]]:
    """Each stretch that is to be spelled otherwise, and how."""
    text = glyphs.text
    for dash in _DASH.finditer(text):
        # With the letters that touch it, to tell it from the hyphens on its line.
        at = dash.start()
        start, end = at - text[at - 1 : at].isalnum(), at + 1 + text[at + 1 : at + 2].isalnum()
        yield start, end, text[start:end]
    for number in _NUMBER.finditer(text):
        start, end = number.span()
        if not glyphs.in_line(start, end - 1) and glyphs.is_upright(start):
            size = glyphs.type(start).size
            line = glyphs.baseline(start) - 0.2 * size
            if glyphs.baseline(end - 1) < line and glyphs.type(end - 1).size < 0.95 * size:
                places = [at for at in range(start, end) if not text[at].isspace()]
                cut = next(at for at in places if glyphs.baseline(at) < line)
                yield (
                    start,
                    end,
                    flattened(text[start:cut].strip()) + text[cut:end].translate(RAISE),
                )


def parted(items: list[TextItem], posts: Sequence[Rule], glyphs: Glyphs) -> list[TextItem]:
    """With a space wherever a standing rule passes between two letters that do not touch."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for post in posts:
        tracks[round(post.at, 1)].append(post)
    xs = sorted(tracks)

    def crossing(box: TextItem | WordBox) -> list[float]:
        y, within = (
            box.y + box.height / 2,
            xs[bisect(xs, box.x + 2) : bisect(xs, box.x + box.width - 2)],
        )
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
        return _copy(item, " ".join(p.text for p in parts), parts) if parts[len(words) :] else item

    return [part(item) if crossing(item) else item for item in items] if xs else items


def _pieces(word: WordBox, text: str, walls: list[float], glyphs: Glyphs) -> list[WordBox]:
    whole = WordBox(text, word.x, word.y, word.width, word.height)
    if not walls or len(text) != len(word.text):
        return [whole]
    for match in re.finditer(re.escape(word.text), flattened(glyphs.text)):
        left, top, _, bottom = glyphs.box(*match.span())
        if abs(left - word.x) < 1 and 0 < (top + bottom) / 2 - word.y < word.height:
            boxes = [glyphs.box(at, at + 1) for at in range(*match.span())]
            cuts = [
                at
                for at, (a, b) in enumerate(pairwise(boxes), 1)
                if b[0] - a[2] > _CELL_GAP and any(a[2] - 0.3 < x < b[0] + 0.3 for x in walls)
            ]
            return [
                WordBox(text[a:b], boxes[a][0], word.y, boxes[b - 1][2] - boxes[a][0], word.height)
                for a, b in pairwise([0, *cuts, len(text)])
            ]
    return [whole]


def _copy(item: TextItem, text: str, words: list[WordBox]) -> TextItem:
    box = item.x, item.y, item.width, item.height
    return TextItem(text, *box, item.font_name, item.font_size, rotation=item.rotation, words=words)
