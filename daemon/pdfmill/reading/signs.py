"""Shapes that are read as words: redaction bars, boxes to tick, and bullets."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pdfmill.model import Box
from pdfmill.reading.facts import (
    TIGHT_GAP,
    Facts,
    Look,
    Shape,
    Word,
    area,
    holds,
    lightness,
    overlap,
)
from pdfmill.reading.places import Places

REDACTED, TICKED, UNTICKED = "[redacted]", "[x]", "[ ]"

_TYPED_BOXES = {"☐": UNTICKED, "☑": TICKED, "☒": TICKED, "🗹": TICKED, "🗷": TICKED}
_TYPED_BOX = re.compile(f"([{''.join(_TYPED_BOXES)}]) ?")
_LABEL = re.compile(r"[^\W\d_]{2}")
_TICKS = "✓✔✗✘×✕✖xX√•●"
_BLACK = 0.13
"""The lightness, from 0 to 1, of the palest bar."""
_PAPER = 0.9
"""The lightness of the darkest fill that is still an empty box."""
_BAR_HEIGHT = 0.6, 2.2
_BOX_SIDE = 0.6, 2.0
_BULLET_SIDE = 0.15, 0.55
"""Ems of the text beside it, at least and at most."""
_REACH = 2.5
"""Ems from a box or a bullet to its words."""
_MOST_SHAPES = 400
"""On a page with more, a dot or a square is likelier a chart's."""
_CONTRAST = 80
"""Grey levels, of 255, between a tick and its box."""

Greys = Callable[[Box], tuple[int, int]]
"""The darkest and the lightest grey that the page shows in a box."""


def with_signs(facts: Facts, hidden: Sequence[Word], greys_in: Greys) -> Facts:
    """The facts of an upright page, with a word for each such shape."""
    words = facts.words
    for word in words:
        if not word.text.isascii() and _TYPED_BOX.search(word.text):
            word.text = _TYPED_BOX.sub(lambda box: f"{_TYPED_BOXES[box[1]]} ", word.text).strip()
            word.after, word.end = " ", word.start
    for word, following in pairwise(words):
        if (
            word.text == "o"
            and word.look.mono
            and not following.look.mono
            and _is_first(word, words)
        ):
            word.text, word.look = "•", replace(word.look, mono=False)  # Word's second bullet.
    dark = [s for s in facts.shapes if _may_be_bar(s)]
    small = [s for s in facts.shapes if _is_small_square(s.box) and not s.picture]
    if not (dark or small) or not (words or hidden):
        return facts
    places = Places(words)
    bars = [
        bar
        for bar, box in _bars(dark, places, Places(hidden))
        if greys_in(_inner(box))[1] < 255 * _BLACK
    ]
    if len(facts.shapes) > _MOST_SHAPES:
        return replace(facts, words=words + bars)
    boxes, ticks = _boxes(small, facts, places, greys_in)
    bullets = _bullets([s for s in small if not any(_is_in(s.box, b) for b in boxes)], places)
    kept = [word for word in words if word not in ticks]
    return replace(facts, words=[*kept, *bars, *boxes, *bullets])


def _is_first(word: Word, words: list[Word]) -> bool:
    reach = _REACH * word.look.size
    level = [
        w for w in words if abs(w.baseline - word.baseline) < word.look.size / 2 and w is not word
    ]
    gaps = [w.left - word.right for w in level if w.right > word.left - reach]
    return TIGHT_GAP * word.look.size < min(gaps, default=0) < reach


def _inner(box: Box) -> Box:
    """Without its frame."""
    left, top, right, bottom = box
    margin = min(right - left, bottom - top) / 4
    return left + margin, top + margin, right - margin, bottom - margin


def _sign(text: str, box: Box, beside: Word) -> Word:
    look = Look(beside.look.size, tag=beside.look.tag)
    return Word(text, box[0], box[2], beside.baseline, look, after=" ")


def _may_be_bar(shape: Shape) -> bool:
    left, top, right, bottom = shape.box
    is_dark = shape.picture or (shape.fill is not None and lightness(shape.fill) < _BLACK)
    return is_dark and right - left > 6 and bottom - top > 4


def _bars(shapes: list[Shape], shown: Places, hidden: Places) -> Iterator[tuple[Word, Box]]:
    """A bar hides words, or stands in a line of them. Those of a chart all begin at its axis."""
    lefts = Counter(round(shape.box[0]) for shape in shapes)
    last: tuple[Word, Box] | None = None
    for box in sorted({shape.box for shape in shapes}, key=lambda box: box[1]):
        left, top, right, bottom = box
        height = bottom - top
        if any(left < word.centre < right for word in shown.meeting(box)):
            continue
        under = hidden.meeting(box)
        beside = under or shown.meeting((left - 1.5 * height, top, right + 1.5 * height, bottom))
        if under:
            last = _sign(REDACTED, (left + 1, top, right - 1, bottom), under[0]), box
        elif beside and right - left > 1.3 * height and _fits(height, beside[0], _BAR_HEIGHT):
            is_labelled = any(word.right < left + 1 for word in beside)
            if lefts[round(left)] > 2 and is_labelled and not beside[0].text.endswith(":"):
                continue
            last = _sign(REDACTED, (left + 1, top, right - 1, bottom), beside[0]), box
        elif (
            last and -height / 2 < top - last[1][3] < height and _fits(height, last[0], _BAR_HEIGHT)
        ):
            below = replace(last[0], baseline=last[0].baseline + top - last[1][1])
            last = _sign(REDACTED, box, below), box  # A whole line of a longer passage.
        else:
            continue
        last[0].text = f" {REDACTED}"
        yield last


def _fits(length: float, word: Word, ems: tuple[float, float]) -> bool:
    return ems[0] < length / word.look.size < ems[1]


def _is_small_square(box: Box) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    return 1.5 < width < 30 and abs(width - height) < 0.15 * width


def _is_in(box: Box, word: Word) -> bool:
    return (
        word.left <= (box[0] + box[2]) / 2 <= word.right
        and abs(box[3] - word.baseline) < word.look.size
    )


def _boxes(
    squares: list[Shape], facts: Facts, places: Places, greys_in: Greys
) -> tuple[list[Word], set[Word]]:
    """A word for each box, and the typed ticks that lie in them."""
    boxes: list[Word] = []
    ticks: set[Word] = set()
    for square in sorted(squares, key=lambda square: -area(square.box)):
        left, top, right, bottom = box = square.box
        side = right - left
        inside = [word for word in places.meeting(box) if left < word.centre < right]
        near = places.meeting((left - _REACH * side, top, right + _REACH * side, bottom))
        label = next((w for w in near if w not in inside and _LABEL.search(w.text)), None)
        if not label or not _fits(side, label, _BOX_SIDE) or any(_is_in(box, b) for b in boxes):
            continue
        # A form's own field says whether it is ticked, and a row of squares is there for letters.
        wider = left - 1, top + 1, right + 1, bottom - 1
        others = [*facts.fields, *(s.box for s in squares if not holds(box, *_centre(s.box)))]
        if any(area(overlap(wider, other)) for other in others):
            continue
        if not all(word.text in _TICKS for word in inside):
            continue
        if sign := _ticked(square, squares, facts.shapes, greys_in):
            boxes.append(_sign(sign, box, label))
            ticks.update(inside)
    return boxes, ticks


def _ticked(square: Shape, squares: list[Shape], shapes: Sequence[Shape], greys_in: Greys) -> str:
    """A tick may be drawn in any way, so a picture tells. Empty if this is no box to tick."""
    if square.segments < 4:
        return ""
    darkest, lightest = greys_in(_inner(square.box))
    alike = [s for s in squares if area(overlap(s.box, square.box)) > area(square.box) / 2]
    is_hollow = any(s.fill is None or lightness(s.fill) > _PAPER for s in alike)
    has_outline = any(s.stroked or (s.fill and lightness(s.fill) < _PAPER) for s in alike)
    if darkest > 255 * _PAPER:
        return UNTICKED if has_outline else ""
    if is_hollow and has_outline:
        return TICKED if darkest < 255 - _CONTRAST else ""
    # A browser fills a ticked box with colour, and draws its tick on that. A chart's key has none.
    has_mark = any(s.order > square.order and overlap(s.box, square.box) == s.box for s in shapes)
    return TICKED if has_mark and lightest - darkest > _CONTRAST else ""


def _centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _bullets(dots: list[Shape], places: Places) -> list[Word]:
    """The dots and squares that stand just before a line. Browsers draw their bullets."""
    bullets = {}
    for left, top, right, bottom in (dot.box for dot in dots):
        side = right - left
        near = places.meeting(
            (left - 3 * side, top - side / 2, right + 8 * side, bottom + side / 2)
        )
        first = min(near, key=lambda word: word.left, default=None)
        if (
            first
            and _fits(side, first, _BULLET_SIDE)
            and _fits(first.left - left, first, (0.5, _REACH))
        ):
            bullets[first] = _sign("•", (left, top, right, bottom), first)
    return list(bullets.values())
