"""What one reading finds on a page. Every later stage works from these facts alone.

Distances are in points from the top left corner of the page as a viewer shows it. Words and
shapes come by the thousand, so they are msgspec's structs, which are made far sooner than
dataclasses. `msgspec.structs.replace` copies one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.geometry import frame, inverse, moved
from pdfmill.model.places import Places

ASCENT, DESCENT = 0.8, 0.2
"""Ems above and below the baseline. Fonts' own figures vary too much to tell lines apart by."""

MIDDLE = (ASCENT - DESCENT) / 2
TOUCH = 0.1
"""Ems. A narrower gap lies within a word, and a smaller step stays on its line."""
TIGHT_GAP = 0.4
"""Ems. Text with a narrower gap is always one phrase."""
PHRASE_GAP = 0.8
"""Ems. Text with a wider gap never is."""

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, from 0 to 255."""
BLACK, WHITE = (0, 0, 0, 255), (255, 255, 255, 255)

ENTERED = -1
"""Stands for the font of what was entered with a viewer, which is in no text layer."""

RECTANGLE = 5
"""The segments of its path: a move and four lines."""
SCAN = 0.3
"""A picture that covers this share of the page may be a scan."""


@dataclass(slots=True, eq=False)
class Tag:
    """An element of the structure tree, such as `H1`, `LI` or `TD`."""

    name: str
    parent: "Tag | None" = None
    order: int = 0
    """Its place in the tree, which is the order of reading."""
    columns: int = 1


@dataclass(slots=True, eq=False)
class Look:
    """All that the words of one run share."""

    size: float
    bold: bool = False
    italic: bool = False
    mono: bool = False
    colour: Colour = BLACK
    painted: bool = True
    """False for text that draws nothing, such as the layer that OCR leaves on a scan."""
    angle: int = 0
    """Degrees clockwise."""
    layer: int = 0
    """Stands for the layers that it may be on, which may be off. It is 0 if there are none."""
    clip: Box | None = None
    tag: Tag | None = None
    artifact: str = ""
    """Set if it is marked as no part of the content: to its kind, such as `Watermark`."""
    symbols: str = ""
    """The family of a font of signs: a key of `fonts.SPELLINGS`."""
    embedded: bool = True
    """False if the file lacks the font, so that a viewer draws it with another."""
    stand_in: bool = False
    """True if our own pictures of the page show blocks for its letters, for want of the font."""
    ligatures: bool = False
    """True if its font is known to join letters, such as ti, for which Unicode has no code."""
    font: int = 0
    """Stands for its font."""

    @property
    def entered(self) -> bool:
        return self.font == ENTERED


class Word(Struct, eq=False, gc=False):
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
    """The indexes of its first glyph, and of the one after its last."""
    struck: bool = False
    link: str = ""

    @property
    def middle(self) -> float:
        return self.baseline - MIDDLE * self.look.size

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def box(self) -> Box:
        size = self.look.size
        return self.left, self.baseline - ASCENT * size, self.right, self.baseline + DESCENT * size

    def respell(self, text: str, reason: Reason) -> None:
        """Change the text and record why. The word can then no longer be cut into its glyphs."""
        record(reason, self.text, text, self.box)
        self.text, self.end = text, self.start

    def drop(self, reason: Reason) -> None:
        """Record why the caller leaves this word out."""
        record(reason, self.text, "", self.box)


def text_of(words: Iterable[Word]) -> str:
    """Join the words in the order given, with no regard to where they stand."""
    return "".join([w.text + (" " if w.after is None else w.after) for w in words]).strip()


class Rule(NamedTuple):
    """A drawn line. `at` is its y if it is horizontal and its x if it is vertical."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    horizontal: Sequence[Rule] = ()
    vertical: Sequence[Rule] = ()

    def turned(self, width: float) -> "Rules":
        """Return the rules on their page turned anticlockwise by a quarter."""
        return Rules(
            [Rule(width - r.at, r.start, r.end) for r in self.vertical],
            [Rule(r.at, width - r.end, width - r.start) for r in self.horizontal],
        )


class Shape(Struct, eq=False, gc=False):
    """A path that is more than a rule, a picture, or an annotation that is painted."""

    box: Box
    order: int
    fill: Colour | None = None
    stroked: bool = False
    segments: int = 0
    picture: bool = False
    width: float = 0
    height: float = 0
    """These two follow from the box."""

    def __post_init__(self) -> None:
        left, top, right, bottom = self.box
        self.width, self.height = right - left, bottom - top

    def at(self, box: Box) -> "Shape":
        return Shape(box, self.order, self.fill, self.stroked, self.segments, self.picture)


class Link(NamedTuple):
    box: Box
    address: str


class Field(NamedTuple):
    """A place in a form that is filled in with a viewer."""

    box: Box
    kind: str
    is_filled: bool
    angle: int
    """That of the page's text."""


@dataclass(frozen=True)
class Facts:
    """A page's words and drawing. Each stage hands on a copy with what it changed."""

    width: float
    height: float
    words: list[Word]
    parts: Callable[[Word], list[Word]]
    """Gives several words one by one, or one word letter by letter, which few pages need."""
    rules: Rules = field(default_factory=Rules)
    shapes: Sequence[Shape] = ()
    """In the order of painting."""
    links: Sequence[Link] = ()
    strikes: Sequence[Box] = ()
    """What annotations strike out."""
    fields: Sequence[Field] = ()

    @cached_property
    def places(self) -> Places[Word]:
        return Places(self.words)

    def with_words(self, words: list[Word]) -> "Facts":
        """Return a copy with these words. If none differ, the sorted places are kept too."""
        return self if words == self.words else replace(self, words=words)

    def with_parts(self, parts: Mapping[Word, list[Word]]) -> "Facts":
        """Return a copy in which some words give way to their parts."""
        if not parts:
            return self
        return self.with_words([part for word in self.words for part in parts.get(word, [word])])

    def box_of(self, word: Word) -> Box:
        """Return where the word stands on the page, whichever way it runs."""
        if not (angle := word.look.angle):
            return word.box
        return moved(word.box, inverse(frame(angle, self.width, self.height)))

    def cut(self, word: Word, is_cut: Callable[[Word], bool]) -> list[Word]:
        """Return the word in parts, as fine as need be for `is_cut` to hold of none."""
        if not is_cut(word) or len(parts := self.parts(word)) == 1:
            return [word]
        return [piece for part in parts for piece in self.cut(part, is_cut)]

    def split(self, word: Word) -> list[Word]:
        """Return the word cut at its spaces."""
        return self.cut(word, lambda part: " " in part.text)

    def turned(self, turns: int) -> "Facts":
        """Turn the page anticlockwise by quarters, with only the words that are then upright."""
        words = [word for word in self.words if word.look.angle == 90 * turns]
        fields = [each for each in self.fields if each.angle == 90 * turns]
        if not turns and len(fields) == len(self.fields):
            return self.with_words(words)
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
            [shape.at(moved(shape.box, turn)) for shape in self.shapes],
            [link._replace(box=moved(link.box, turn)) for link in self.links],
            [moved(box, turn) for box in self.strikes],
            [each._replace(box=moved(each.box, turn)) for each in fields],
        )


def lightness(colour: Colour) -> float:
    """Return how light it looks on white paper, from 0 for black to 1 for white."""
    red, green, blue, opacity = colour
    return 1 - opacity / 255 * (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255)
