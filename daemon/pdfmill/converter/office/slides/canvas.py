"""What all kinds of slide share: what is behind a text, and in which order shapes are read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from pdfmill.converter.members import Read
from pdfmill.converter.office.flow import leave_out
from pdfmill.converter.office.look import Colour, alike
from pdfmill.model import Block, Box
from pdfmill.model.changes import recording
from pdfmill.model.geometry import around, encloses

_MOST_PAINTED = 500
_MARGIN = 0.1
"""Of a box's size. Text seldom fills its box, and boxes often overlap a little."""
_UNLIKE = 1.3  # The ratio of two heights.
_DEEPEST_CUT = 30


class Shape(NamedTuple):
    box: Box | None
    blocks: Sequence[Block]


class Canvas:
    """Is told of each filled shape and picture, from the back to the front."""

    def __init__(self, background: Colour, size: tuple[float, float] | None = None) -> None:
        self._background, self._size = background, size
        self._painted: list[tuple[Box | None, Colour]] = []

    def paint(self, box: Box | None, colour: Colour) -> None:
        self._painted.append((box, colour))

    def ground(self, box: Box | None) -> Colour:
        """Return the one colour that lies behind all of a box."""
        ground = self._background
        if len(self._painted) > _MOST_PAINTED:
            return None
        for other, colour in self._painted:
            if box and other and encloses(other, box):
                ground = colour
            elif not (box and other) or _touch(box, other):
                ground = ground if alike(ground, colour) else None
        return ground

    def is_off(self, box: Box | None) -> bool:
        """Text overflows its box, so this allows it a twentieth of the slide."""
        if not (box and self._size):
            return False
        width, height = self._size
        return not _touch(box, (-width / 20, -height / 20, width * 1.05, height * 1.05))


@contextmanager
def masters_text(read: Read) -> Iterator[list[Block]]:
    """Keep what is added to the list as running text. A master is no part of what is checked."""
    blocks: list[Block] = []
    with recording(), read.quietly():
        yield blocks
    for block in blocks:
        read.add_margin("footers", block.all_text)


def add_slide(read: Read, blocks_of: Callable[[], list[Block]], *, hidden: bool) -> None:
    """Add the slide as a page. A hidden slide's page is empty."""
    if hidden and read.hides("A hidden slide"):
        with read.quietly():
            leave_out(blocks_of())
        read.pages.append(())
    else:
        read.pages.append(blocks_of())


def group(shapes: Iterable[Shape]) -> Shape:
    """Return the shapes as one, in reading order. A file lists them as they were added."""
    filled = [shape for shape in shapes if shape.blocks]
    placed = [shape for shape in filled if shape.box]
    ordered = [*_in_order(placed), *(shape for shape in filled if not shape.box)]
    blocks = [block for shape in ordered for block in shape.blocks]
    return Shape(_extent(placed) if placed else None, blocks)


def slide_blocks(shapes: Iterable[Shape]) -> list[Block]:
    every = [shape for shape in shapes if shape.blocks]
    titles = [block for s in every if s.blocks[0].kind == "heading" for block in s.blocks]
    return [*titles, *group(s for s in every if s.blocks[0].kind != "heading").blocks]


def _in_order(shapes: list[Shape], depth: int = 0) -> list[Shape]:
    """Cut into bands, or else into columns, for as long as a straight cut parts them."""
    parts: list[list[Shape]] = []
    for band in _cut(shapes, 1):
        if parts and _continues(parts[-1], band):
            parts[-1] += band
        else:
            parts.append(band)
    if len(parts) == 1:
        parts = _cut(shapes, 0)
    if len(parts) < 2 or depth > _DEEPEST_CUT:
        return shapes
    return [shape for part in parts for shape in _in_order(part, depth + 1)]


def _continues(upper: list[Shape], lower: list[Shape]) -> bool:
    """Whether `lower` has the bodies of the heads in `upper`, and is no further row of a table."""
    columns = _cut(upper, 0)
    if len(columns) < 2 or not len(columns) == len(_cut(lower, 0)) == len(_cut(upper + lower, 0)):
        return False
    low, high = sorted(box[3] - box[1] for box in map(_extent, (upper, lower)))
    return len(upper) == len(columns) and high > _UNLIKE * low


def _cut(shapes: list[Shape], axis: int) -> list[list[Shape]]:
    spans = []
    for number, shape in enumerate(shapes):
        start, end = (shape.box or (0, 0, 0, 0))[axis::2]
        spans.append((start + _MARGIN * (end - start), end - _MARGIN * (end - start), number))
    parts: list[list[int]] = []
    reach = float("-inf")
    for start, end, number in sorted(spans):
        parts += [[]] * (start > reach)
        parts[-1].append(number)
        reach = max(reach, end)
    return [[shapes[number] for number in sorted(part)] for part in parts]


def _extent(shapes: list[Shape]) -> Box:
    return around(shape.box for shape in shapes if shape.box)


def _touch(a: Box, b: Box) -> bool:
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]
