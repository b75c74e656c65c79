"""A page's text layer, as spans and rules to lay out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from liteparse import TextItem

from pdfmill.reading.layout.spans import Rule, Rules, Span, has_word
from pdfmill.reading.pdf.pixels import Viewer
from pdfmill.reading.pdf.textlayer import Layer
from pdfmill.reading.tex import is_squashed, with_accents, without_latex

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(ital)?$|[-.,]b[di]?$|(cm|sf|ec)(ss)?bx?\d")
_MONO = re.compile(
    r"(?i)mono(?!type)|lettergothic|courier|consol|menlo|typewriter|(cm|sf|ec|tx)s?l?tt|monl"
)
_TWO_FIGURES = re.compile(r"[\d%)] [-–−($]?\.?\d")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
)
_TEX = re.compile(r"\bCM[A-Z]+\d")
_LEADER = re.compile(r"\.{5}|\. \. \. \. \. \.|^_{20,}$")
_SKIA_FONT = re.compile(r"[A-Z]{2}AAAA\+")
WATERMARK = -1
"""In place of a turn, for large text that runs diagonally."""
_THIN = 3.0
"""A filled bar up to this many points thick is a rule, and a thicker one is shading."""
_MOST_SHAPES = 200
"""On a page with more, a dot is likelier a chart's than a list's."""


def main_turn(layer: Layer) -> int:
    """How many quarter turns clockwise most of the page's text is written at."""
    lengths = [0, 0, 0, 0]
    for item in layer.items:
        lengths[round(item.rotation / 90) % 4] += len(item.text)
    return lengths.index(max(lengths))


def spans_by_turn(layer: Layer, viewer: Viewer) -> dict[int, list[Span]]:
    """The page's text, by how many quarter turns clockwise it is written at."""
    found: dict[int, list[Span]] = defaultdict(list)
    unit = _font_unit(layer)
    for item in layer.items:
        text = item.text
        if not text or text.isspace():
            continue
        rotation = item.rotation
        if rotation or "$" in text or not text.isascii():
            text = _mended(text, item, layer, viewer)
        turn = round(rotation / 90) % 4
        span = _span(item, text or " ", turn, unit)
        if text[:1] == text[1:2] and _is_struck_twice(span):
            span.text, span.words = " ".join(word[::2] for word in text.split()), None
        # liteparse runs close cells together. Where it may have, the words are taken singly.
        loose = span.mono or span.right - span.left > 0.62 * span.size * len(text)
        if 20 < rotation % 90 < 70 and span.size >= 30:
            found[WATERMARK].append(span)
        elif _LEADER.search(text):
            found[turn] += _without_leaders(span)
        elif span.words and (loose or _TWO_FIGURES.search(text)):
            found[turn] += span.words()
        else:
            found[turn].append(span)
    return found


def _font_unit(layer: Layer) -> float:
    """The points in one unit of font size. Chrome and Google Docs give sizes in CSS pixels.

    They are known by how they name fonts, and by lines less tall than their type. liteparse can
    tell the true size, but then takes a quarter longer over every page.
    """
    sample = layer.items[:: len(layer.items) // 9 + 1]
    in_pixels = sum(
        item.height < 0.99 * (item.font_size or 0) and bool(_SKIA_FONT.match(item.font_name or ""))
        for item in sample
    )
    return 0.75 if in_pixels > len(sample) / 2 else 1


def _is_struck_twice(span: Span) -> bool:
    """Whether each letter has a shadow. A true "1100" is twice as wide as a shadowed "10"."""
    text = span.text.replace(" ", "")
    room = (0.35 if text.isdigit() else 0.42) * span.size * len(span.text)
    return text[::2] == text[1::2] and len(set(text)) > 1 and span.width < room


def _mended(text: str, item: TextItem, layer: Layer, viewer: Viewer) -> str:
    if "$" in text and not any("$" in word.text for word in item.words):
        # The page has no such sign, so the LaTeX is liteparse's.
        if is_squashed(text):
            with viewer.view(layer) as view:
                top, bottom = (item.y + share * item.height for share in (0.3, 0.85))
                text = view.text((item.x, top, item.x + item.width, bottom)) or text
        text = without_latex(text)
    elif 5 < item.rotation < 20 and item.words:
        text = " ".join(word.text for word in item.words)  # Slanted letters hide their spaces.
    if _TEX.search(item.font_name or ""):
        text = with_accents(text)
    return text.translate(_LIGATURES)


def _without_leaders(span: Span) -> Iterator[Span]:
    """Dots that lead the eye along a line are a gap, and a row of underscores is a rule."""
    pitch = span.width / len(span.text)
    for part in re.finditer(r"\.(?: ?\.){3,}|_{20,}|(.+?)(?=\.(?: ?\.){3}|$)", span.text):
        if part[1] and not part[1].isspace():
            # A dot is about half as wide as a letter.
            width = min(span.width, 0.5 * span.size * len(part[1]))
            left = min(span.left + pitch * part.start(), span.right - width)
            yield replace(span, text=part[1], left=left, right=left + width, words=None)


def _span(item: TextItem, text: str, turn: int, unit: float) -> Span:
    left, top, width, height = item.x, item.y, item.width, item.height
    size = unit * (item.font_size or 0)
    if not item.rotation and height > 1.5 * size > 1.5:
        # One tall sign does not move its line.
        plain = [w for w in item.words if size < 1.2 * w.height < 1.8 * size and has_word(w.text)]
        top, height = (plain[0].y, plain[0].height) if len(plain) > 1 else (top, height)
    thickness = width if turn % 2 else height
    if 20 < item.rotation % 90 < 70:
        thickness = size if size > 1 else min(width, height) / 3
    elif not 0.6 * size < thickness < 2.2 * size:
        size = thickness  # The font was set at one size and then scaled to another.
    size = max(round(size if size > 1 else thickness, 1), 0.5)
    if not turn:
        height = min(max(height, 0.5 * size), 1.25 * size)  # Maths fonts claim two lines.
    span = Span(text, left, top, left + width, top + height, size, *_style(item.font_name or ""))
    if not turn and " " in text:
        # A line has the font of its first word, and the rest may be narrower type.
        span.mono = span.mono and width > 0.48 * size * len(text)
        span.words = partial(_words, item, span)
    return span


def _words(item: TextItem, whole: Span) -> list[Span]:
    top, bottom, style = whole.top, whole.bottom, (whole.size, whole.bold, whole.mono)
    boxes, texts = item.words, whole.text.split()
    if len(boxes) != len(texts):
        texts = [box.text for box in boxes]
        if "".join(texts) != "".join(whole.text.split()):
            return [whole]
    words = [
        Span(text + " ", box.x, top, box.x + box.width, bottom, *style)
        for text, box in zip(texts, boxes, strict=True)
    ]
    words[-1].text = texts[-1]
    return words


@lru_cache(maxsize=256)
def _style(font: str) -> tuple[bool, bool]:
    return bool(_BOLD.search(font)), bool(_MONO.search(font))


def drawn_bullets(layer: Layer, spans: list[Span]) -> list[Span]:
    """The dots and squares that stand just before a line. Browsers draw their bullets."""
    shapes = layer.drawing.shapes
    bullets = {}
    for shape in shapes if len(shapes) < _MOST_SHAPES else ():
        box = shape.bbox
        if not (2 < box.width < 12 and abs(box.width - box.height) < 0.3):
            continue
        x, y = box.x + box.width / 2, box.y + box.height / 2
        beside = [s for s in spans if s.top < y < s.bottom and s.right > x - 2 * s.size]
        line = min(beside, key=lambda s: s.left, default=None)
        if line and box.width < 0.55 * line.size < line.left - x < 2 * line.size:
            bullets[line] = Span("•", x - 1, line.top, x + 1, line.bottom, line.size)
    return [bullet for line, bullet in bullets.items() if has_word(line.text)]


def drawn_rules(layer: Layer) -> Rules:
    rules: tuple[list[Rule], list[Rule]] = [], []
    edges: dict[tuple[bool, str | None], list[Rule]] = defaultdict(list)
    for line in layer.drawing.lines:
        x1, y1, x2, y2 = line.x1, line.y1, line.x2, line.y2
        standing = abs(x2 - x1) < abs(y2 - y1)
        at, start, end = (x1, y1, y2) if standing else (y1, x1, x2)
        if start > end:
            start, end = end, start
        if end - start < _THIN:
            continue
        if line.stroke:
            rules[standing].append(Rule(at, start, end))
        else:
            edges[standing, line.fill_color].append(Rule(at, start, end))
    for (standing, _), sides in edges.items():
        rules[standing].extend(_bars(sides))
    return Rules(*rules)


def _bars(sides: list[Rule]) -> list[Rule]:
    """The thin bars among the sides of one colour's filled shapes: two sides close together."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for side in sides:
        tracks[round(side.at, 1)].append(side)
    return [
        Rule(near, max(a.start, b.start), min(a.end, b.end))
        for near, far in pairwise(sorted(tracks))
        if far - near <= _THIN
        for a in tracks[near]
        for b in tracks[far]
        if a.start < b.end and b.start < a.end
    ]
