"""A piece of text with its place, and what can be told of one or of several."""

from collections.abc import Callable, Iterable
from math import inf

from msgspec import Struct

from pdfmill.converter.text.numerals import NUMERIC
from pdfmill.model import Block, Box
from pdfmill.model.facts import DESCENT, Look
from pdfmill.model.runs import Run

WORD_GAP = 0.13
"""Ems. A narrower gap between two spans lies within a word."""


class Span(Struct, eq=False, gc=False):
    """Text on one line, in one style. Distances are in points, and `size` is the font's em."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool = False
    mono: bool = False
    words: Callable[[], list["Span"]] | None = None
    """The same text word by word, fetched on demand. A space that was typed ends its word."""
    block: Block | None = None
    """A finished table or picture, which only waits for its place in the reading order."""
    runs: tuple[Run, ...] = ()
    """The text with its styles. Empty if it has none."""
    look: Look | None = None
    """Of its longest part. OCR gives none."""
    order: int = 0
    """Its place in the order of painting. OCR gives none."""

    @property
    def baseline(self) -> float:
        return self.bottom - DESCENT * self.size

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left


Row = list[Span]
"""Spans that share a line, from the left."""


def placed(block: Block, box: Box) -> Span:
    return Span("", *box, size=10, block=block)


def is_entered(span: Span) -> bool:
    return bool(span.look and span.look.entered)


def is_scanned(span: Span) -> bool:
    """Tell whether OCR read it, now or earlier, so that its place is only roughly right."""
    return not (span.block or (span.look and span.look.painted))


def is_numeric(span: Span) -> bool:
    return bool(NUMERIC.fullmatch(span.text.strip()))


def bounds(spans: Iterable[Span]) -> Box:
    left, top, right, bottom = inf, inf, -inf, -inf
    for span in spans:  # Three times as quick as `min` and `max`.
        if span.left < left:
            left = span.left
        if span.top < top:
            top = span.top
        if span.right > right:
            right = span.right
        if span.bottom > bottom:
            bottom = span.bottom
    return left, top, right, bottom


def usual_size(spans: Iterable[Span]) -> float:
    """The size that most of the characters have."""
    sizes: dict[float, int] = {}
    for span in spans:
        sizes[span.size] = sizes.get(span.size, 0) + len(span.text)
    return max(sizes, key=sizes.__getitem__) if sizes else 10.0
