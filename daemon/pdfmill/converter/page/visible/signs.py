"""Shapes that are read as words: redaction bars, bullets, and a number's minus or point."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from msgspec import structs

from pdfmill.converter.text.numerals import NUMBER
from pdfmill.converter.text.scripts import UNNAMED
from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import (
    RECTANGLE,
    TIGHT_GAP,
    TOUCH,
    Facts,
    Look,
    Rule,
    Shape,
    Word,
    lightness,
)
from pdfmill.model.geometry import grown
from pdfmill.model.places import Places

REACH = 2.5
"""Ems from a box or a bullet to its words."""
_LARGEST = 30
"""Points across a box or a bullet."""
_OBLONG = 0.15
"""The share by which a square's height may differ from its width."""
_MOST_SHAPES = 400
"""On a page with more, a dot or a square is likelier a chart's."""

Greys = Callable[[Box], tuple[int, int]]
"""The darkest and the lightest grey that the page shows in a box."""

_REDACTED = " [redacted]"

_DARK = 0.13
"""The lightness, from 0 to 1, of the palest bar."""
_SMALLEST_BAR = 6, 4
"""Points across and down."""
_BAR_HEIGHT = 0.6, 2.2
"""Ems of the text beside it, at least and at most."""
_SHORTEST_BAR = 1.3
"""Its own heights. A shorter one that hides nothing is a chart's key."""
_BAR_REACH = 1.5
"""Its own heights, from a bar to the words beside it."""
_FEWEST_IN_CHART = 3
"""Bars that begin at one axis."""
_NUMBER = re.compile(r"[$€£]?\.?\d")
_VALUE = re.compile(rf"[-+$€£]?{NUMBER} ?(%)?")

_DOT_SIDE = 0.15, 0.55
"""Ems of its line, at least and at most."""
_MINUS_LENGTH, _MINUS_RISE = (0.25, 0.8), (0.15, 0.45)
"""Ems, at least and at most."""
_FLAT = 4
"""The width of a minus against its height, at least."""
_POINT_SIDE = 0.05, 0.22
"""Ems, at least and at most."""
_HANGING = 3.5
"""Ems from a typed bullet to its line, at most."""
_FEWEST_BULLETS = 3
_NO_BULLETS = "xvþýü" + "".join(map(chr, range(ord("α"), ord("ω") + 1)))
"""These may be ticks or variables."""
_NEAREST = 0.5
"""Ems from its left edge to its line."""
_CLEARING = 3, 8
"""Its own widths: before it, where no text may be, and after it, where its line begins."""


def sign(text: str, box: Box, beside: Word, reason: Reason) -> Word:
    """Return a word to stand in a shape's place, on the line of another."""
    record(reason, "", text, box)
    look = Look(beside.look.size, tag=beside.look.tag)
    return Word(text, box[0], box[2], beside.baseline, look, beside.order, " ")


def fits(length: float, word: Word, ems: tuple[float, float]) -> bool:
    return ems[0] < length / word.look.size < ems[1]


def inner(box: Box) -> Box:
    """Return the box without its frame."""
    margin = min(box[2] - box[0], box[3] - box[1]) / 4
    return grown(box, -margin, -margin)


def small_squares(facts: Facts) -> list[Shape]:
    """Return the small shapes that are as wide as they are tall, round ones too."""
    if len(facts.shapes) > _MOST_SHAPES:
        return []
    return [
        shape
        for shape in facts.shapes
        if shape.width < _LARGEST and not shape.picture
        if abs(shape.width - shape.height) < _OBLONG * shape.width
    ]


def redactions(facts: Facts, hidden: list[Word], greys_in: Greys) -> list[Word]:
    """Return a word for each bar that hides words, or stands in a line of them."""
    across, down = _SMALLEST_BAR
    large = [shape for shape in facts.shapes if shape.height > down and shape.width > across]
    boxes = [s.box for s in large if s.picture or (s.fill and lightness(s.fill) < _DARK)]
    if not boxes:
        return []
    return [
        sign(_REDACTED, box, line, Reason.REDACTION)
        for box, line in _in_lines(boxes, facts.places, Places(hidden))
        if line in hidden or not _is_swatch(box, large)
        if greys_in(inner(box))[1] < 255 * _DARK
    ]


def _is_swatch(box: Box, shapes: list[Shape]) -> bool:
    """A key has patches of other colours above or below its black one, and all are of one size."""
    left, top, right, bottom = box
    colours = {
        shape.fill
        for shape in shapes
        if shape.fill and len(set(shape.fill[:3])) > 1
        if abs(shape.box[0] - left) + abs(shape.box[2] - right) + abs(shape.height - bottom + top)
        < 2
    }
    return len(colours) > 1


def _in_lines(
    boxes: list[Box], shown: Places[Word], hidden: Places[Word]
) -> Iterator[tuple[Box, Word]]:
    """Yield each bar that belongs to a line of text, with a word on that line."""
    lefts = Counter(round(box[0]) for box in boxes)
    last: tuple[Box, Word] | None = None
    for box in sorted(set(boxes), key=lambda box: box[1]):
        if shown.within(box):
            continue
        height = box[3] - box[1]
        beside = shown.meeting(grown(box, _BAR_REACH * height, 0))
        if under := hidden.meeting(box):
            yield (last := (box, under[0]))
        elif (
            beside
            and box[2] - box[0] > _SHORTEST_BAR * height
            and fits(height, beside[0], _BAR_HEIGHT)
        ):
            if not _is_in_chart(box, beside, lefts[round(box[0])]):
                yield (last := (box, beside[0]))
        elif last and _is_next_line(box, *last):
            yield (
                last := (
                    box,
                    structs.replace(last[1], baseline=last[1].baseline + box[1] - last[0][1]),
                )
            )


def _is_in_chart(bar: Box, beside: list[Word], on_axis: int) -> bool:
    """A chart's bars share an axis, and have values or labels. A field's label has a colon."""
    values = [found for w in beside if w.centre > bar[2] and (found := _VALUE.fullmatch(w.text))]
    if values and (on_axis > 1 or values[0][1]):
        return True
    has_label = any(word.centre < bar[0] for word in beside) and not beside[0].text.endswith(":")
    return has_label and on_axis >= _FEWEST_IN_CHART


def _is_next_line(bar: Box, above: Box, word: Word) -> bool:
    """Tell whether the bar is a whole line of a longer passage."""
    height = bar[3] - bar[1]
    return -height / 2 < bar[1] - above[3] < height and fits(height, word, _BAR_HEIGHT)


def with_bullets(facts: Facts) -> Facts:
    """Browsers draw their bullets, Word's second is an o, and some fonts give theirs no name."""
    for at in [at for at, word in enumerate(facts.words[:-1]) if word.text in ("o", UNNAMED)]:
        word, following = facts.words[at : at + 2]
        if _may_be_bullet(word, following) and _stands_before_line(word, facts.places):
            word.respell("•", Reason.BULLET)
            word.look = replace(word.look, mono=False)
    for word in (*_lone_letters(facts), *_repeated_numbers(facts.words)):
        word.respell("•", Reason.BULLET)
    # An arrowhead has fewer segments than a square, and a frame's corner fewer than a ring.
    closed = [s for s in small_squares(facts) if s.segments >= RECTANGLE * (1 if s.fill else 2)]
    dots = {_line_after(dot, facts.places): dot for dot in closed}
    bullets = [sign("•", dot.box, first, Reason.BULLET) for first, dot in dots.items() if first]
    return facts.with_words(facts.words + bullets)


def _lone_letters(facts: Facts) -> Iterator[Word]:
    """A font that has one small letter on the page, always before a line, is a font of signs."""
    lone = Counter([(word.look.font, word.text) for word in facts.words if len(word.text) == 1])
    for (font, letter), count in lone.items():
        if count >= _FEWEST_BULLETS and letter.islower() and letter not in _NO_BULLETS:
            own = [word for word in facts.words if word.look.font == font]
            if len(own) == count and all(_stands_before_line(word, facts.places) for word in own):
                yield from own


def _repeated_numbers(words: list[Word]) -> list[Word]:
    """Distiller gives Wingdings' square bullets the codes of its numbers in rings."""
    ringed = [w for w in words if w.look.symbols == "wingdings" and w.text.strip().isnumeric()]
    return ringed if len(ringed) > 1 and len({w.text.strip() for w in ringed}) == 1 else []


def _may_be_bullet(word: Word, following: Word) -> bool:
    if word.text == "o":
        own, text = word.look, following.look
        is_small_sign = own.font != text.font and own.size < text.size
        return is_small_sign or (own.mono and not text.mono)
    return following.look is not word.look and UNNAMED not in following.text


def _stands_before_line(word: Word, places: Places[Word]) -> bool:
    em, reach = word.look.size, _HANGING * word.look.size
    top, bottom = word.baseline - em, word.box[3]  # A subscript's middle lies below the baseline.
    near = places.meeting((word.left - reach, top, word.right + reach, bottom))
    gaps = [other.left - word.right for other in near if other is not word]
    return min(gaps, default=0) > (TOUCH if word.text == UNNAMED else TIGHT_GAP) * em


def _line_after(dot: Shape, places: Places[Word]) -> Word | None:
    """Return the first word of the line that the dot is the bullet of."""
    (left, top, right, bottom), side = dot.box, dot.width
    before, after = left - _CLEARING[0] * side, right + _CLEARING[1] * side
    near = places.meeting((before, top - side / 2, after, bottom + side / 2))
    first = min(near, key=lambda word: word.left, default=None)
    if first and fits(side, first, _DOT_SIDE) and fits(first.left - left, first, (_NEAREST, REACH)):
        return first
    return None


def with_drawn_signs(facts: Facts) -> Facts:
    """Read a minus or a decimal point that is drawn, lest -1.5 become 1 5."""
    flat = [s.box for s in facts.shapes if s.fill and s.height < s.width / _FLAT]
    dashes = [*facts.rules.horizontal, *(Rule((b[1] + b[3]) / 2, b[0], b[2]) for b in flat)]
    parts: dict[Word, list[Word]] = {}
    for dot in (shape for shape in small_squares(facts) if shape.fill):
        if digits := _digits_around(dot, facts, parts):
            before, after = digits
            before.respell(f"{before.text}.", Reason.DRAWN_SIGN)
            before.right, before.after = after.left, ""
    facts = facts.with_parts(parts)
    for dash in dashes:
        if dash.end - dash.start < _LARGEST / 2 and (number := _number_after(dash, facts)):
            number.respell(f"-{number.text}", Reason.DRAWN_SIGN)
            number.left = dash.start
    return facts


def _number_after(dash: Rule, facts: Facts) -> Word | None:
    """Return the number that the dash is the minus of. An axis's tick touches another rule."""
    at, start, end = dash
    length = end - start
    near = facts.places.meeting((start, at - length, end + length, at + length))
    if len(near) != 1 or not _NUMBER.match((number := near[0]).text):
        return None
    em = number.look.size
    is_placed = (
        fits(number.baseline - at, number, _MINUS_RISE)
        and -TOUCH < (number.left - end) / em < TIGHT_GAP / 2
    )
    if not (is_placed and fits(length, number, _MINUS_LENGTH)):
        return None
    posts = (
        r for r in facts.rules.vertical if start - em < r.at < end and r.start - 1 < at < r.end + 1
    )
    dashes = (r for r in facts.rules.horizontal if abs(r.at - at) < 1 and start - em < r.end < end)
    shapes = (
        s
        for s in facts.shapes
        if s.height > em / 4 and start - em / 2 < s.box[2] < end and s.box[1] < at < s.box[3]
    )
    return None if any(posts) or any(dashes) or any(shapes) else number


def _digits_around(
    dot: Shape, facts: Facts, parts: dict[Word, list[Word]]
) -> tuple[Word, Word] | None:
    """Return the digits on either side of a dot on their line. `parts` takes the words it cuts."""
    left, top, right, bottom = dot.box
    reach = dot.width / _POINT_SIDE[0] / 4
    line = [
        word
        for word in facts.places.meeting((left - reach, top - 2 * reach, right + reach, bottom))
        if fits(dot.width, word, _POINT_SIDE)
        and abs(word.baseline - bottom) < TOUCH * word.look.size
    ]
    cut = {word: parts.get(word) or facts.split(word) for word in line}
    pieces = sorted((piece for own in cut.values() for piece in own), key=lambda word: word.left)
    for before, after in pairwise(pieces):
        is_between = before.right <= (left + right) / 2 <= after.left
        is_close = after.left - before.right < TIGHT_GAP * after.look.size
        if is_between and is_close and (before.text[-1] + after.text[0]).isdecimal():
            parts.update(cut)
            return before, after
    return None
