"""What one reading finds on a page. Every later stage works from these facts alone.

Distances are in points from the top left corner of the page as a viewer shows it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pdfmill.model import Box

ASCENT, DESCENT = 0.8, 0.2
"""Ems above and below the baseline. Fonts' own figures vary too much to tell lines apart by."""

MIDDLE = (ASCENT - DESCENT) / 2
TIGHT_GAP = 0.4
"""Ems. Text with a narrower gap is always one phrase."""
PHRASE_GAP = 0.8
"""Ems. Text with a wider gap never is."""

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, from 0 to 255."""


@dataclass(frozen=True, slots=True, eq=False)
class Tag:
    """An element of the structure tree, such as `H1`, `LI` or `TD`."""

    name: str
    parent: "Tag | None" = None
    order: int = 0
    """Its place in the tree, which is the order of reading."""
    columns: int = 1
    rows: int = 1


@dataclass(frozen=True, slots=True, eq=False)
class Look:
    """All that the words of one run share."""

    size: float
    bold: bool = False
    italic: bool = False
    mono: bool = False
    colour: Colour = (0, 0, 0, 255)
    painted: bool = True
    """False for text that draws nothing, such as the layer that OCR leaves on a scan."""
    angle: int = 0
    """Degrees clockwise."""
    layer: str = ""
    """Set if it may be on a layer, which may be off."""
    clip: Box | None = None
    tag: Tag | None = None
    artifact: str = ""
    """Set if it is marked as no part of the content: to its kind, such as `Watermark`."""
    symbols: str = ""
    """The family of a font of signs: a key of `symbols.SPELLINGS`."""


@dataclass(slots=True, eq=False)
class Word:
    """A word, a part of one, or several that read on from one another with no wide gap.

    It is placed on the page turned so that it reads from the left.
    """

    text: str
    left: float
    right: float
    baseline: float
    look: Look
    order: int = 0
    """Its place in the order of painting."""
    after: str | None = None
    """A space if one was typed after it, nothing if its word goes on, None if the gap must tell."""
    start: int = 0
    end: int = 0
    """Its characters, by PDFium's count."""
    struck: bool = False
    link: str = ""

    @property
    def middle(self) -> float:
        return self.baseline - MIDDLE * self.look.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Rule(NamedTuple):
    """A drawn line. `at` is its y if it is horizontal and its x if it is vertical."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    horizontal: Sequence[Rule] = ()
    vertical: Sequence[Rule] = ()

    def turned(self, width: float) -> "Rules":
        """On their page turned anticlockwise by a quarter."""
        return Rules(
            [Rule(width - r.at, r.start, r.end) for r in self.vertical],
            [Rule(r.at, width - r.end, width - r.start) for r in self.horizontal],
        )


class Shape(NamedTuple):
    """A path that is more than a rule, a picture, or an annotation that is painted."""

    box: Box
    order: int
    fill: Colour | None = None
    stroked: bool = False
    segments: int = 0
    """Up to five make a rectangle."""
    picture: bool = False


class Link(NamedTuple):
    box: Box
    address: str


@dataclass(frozen=True, slots=True)
class Facts:
    width: float
    height: float
    words: list[Word]
    parts: Callable[[Word], list[Word]]
    """Several words one by one, or one letter by letter. Seldom needed, so fetched on demand."""
    rules: Rules = field(default_factory=Rules)
    shapes: Sequence[Shape] = ()
    links: Sequence[Link] = ()
    strikes: Sequence[Box] = ()
    """What annotations strike out."""
    fields: Sequence[Box] = ()
    """Where a form's fields lie."""

    def box_of(self, word: Word) -> Box:
        """Where the word stands on the page."""
        size, angle = word.look.size, word.look.angle
        top, bottom = word.baseline - ASCENT * size, word.baseline + DESCENT * size
        if not angle:
            return word.left, top, word.right, bottom
        back = inverse(frame(angle, self.width, self.height))
        return moved((word.left, top, word.right, bottom), back)

    def cut(self, word: Word, is_cut: Callable[[Word], bool]) -> list[Word]:
        """The word in parts, as fine as need be for none of them to be cut."""
        if not is_cut(word) or len(parts := self.parts(word)) == 1:
            return [word]
        return [piece for part in parts for piece in self.cut(part, is_cut)]

    def turned(self, turns: int) -> "Facts":
        """The page turned anticlockwise by quarters, with only the words that are then upright."""
        words = [word for word in self.words if word.look.angle == 90 * turns]
        if not turns:
            return replace(self, words=words)
        turn, rules = frame(90 * turns, self.width, self.height), self.rules
        width, height = self.width, self.height
        for _ in range(turns):
            rules, width, height = rules.turned(width), height, width
        return Facts(
            width,
            height,
            words,
            self.parts,
            rules,
            [shape._replace(box=moved(shape.box, turn)) for shape in self.shapes],
            [link._replace(box=moved(link.box, turn)) for link in self.links],
            [moved(box, turn) for box in self.strikes],
            [moved(box, turn) for box in self.fields],
        )


Matrix = tuple[float, float, float, float, float, float]
"""As in PDF: x becomes `a x + c y + e`, and y becomes `b x + d y + f`."""

IDENTITY: Matrix = (1, 0, 0, 1, 0, 0)


def frame(angle: int, width: float, height: float) -> Matrix:
    """What turns a page so that text at this angle is upright."""
    cos, sin = (round(f(math.radians(angle)), 9) for f in (math.cos, math.sin))
    left, top, _, _ = moved((0, 0, width, height), (cos, -sin, sin, cos, 0, 0))
    return cos, -sin, sin, cos, -left, -top


def then(first: Matrix, second: Matrix) -> Matrix:
    (a, b, c, d, e, f), (g, h, i, j, k, m) = first, second
    return (
        a * g + b * i,
        a * h + b * j,
        c * g + d * i,
        c * h + d * j,
        e * g + f * i + k,
        e * h + f * j + m,
    )


def inverse(turn: Matrix) -> Matrix:
    """Of a turn and a shift."""
    a, b, c, d, e, f = turn
    return a, c, b, d, -e * a - f * b, -e * c - f * d


def moved(box: Sequence[float], matrix: Matrix) -> Box:
    """The upright box around a box that has been moved."""
    (x1, y1, x2, y2), (a, b, c, d, e, f) = box, matrix
    if not (b or c):
        x1, y1, x2, y2 = a * x1 + e, d * y1 + f, a * x2 + e, d * y2 + f
    elif not (a or d):
        x1, y1, x2, y2 = c * y1 + e, b * x1 + f, c * y2 + e, b * x2 + f
    else:
        xs = [a * x + c * y + e for x in (x1, x2) for y in (y1, y2)]
        ys = [b * x + d * y + f for x in (x1, x2) for y in (y1, y2)]
        return min(xs), min(ys), max(xs), max(ys)
    if x1 > x2:
        x1, x2 = x2, x1
    return (x1, y1, x2, y2) if y1 < y2 else (x1, y2, x2, y1)


def overlap(a: Box, b: Box) -> Box:
    """It is inside out if they do not meet."""
    (left, top, right, bottom), (x1, y1, x2, y2) = a, b
    return (  # Four times as quick as `min` and `max`.
        left if left > x1 else x1,
        top if top > y1 else y1,
        right if right < x2 else x2,
        bottom if bottom < y2 else y2,
    )


def area(box: Box) -> float:
    left, top, right, bottom = box
    return (right - left) * (bottom - top) if right > left and bottom > top else 0


def holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def lightness(colour: Colour) -> float:
    """From 0 for black to 1 for white, as it looks on white paper."""
    red, green, blue, opacity = colour
    return 1 - opacity / 255 * (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255)
