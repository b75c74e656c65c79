"""What a scan shows besides the lines that OCR found: pictures, and writing that it missed.

Distances are in pixels.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    Picture,
    blobs_in,
    closed,
    opened,
    patch,
    plain_share,
    shrunk,
    spread,
)
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, Rules, Shape
from pdfmill.model.geometry import area, grown, meet, overlap, scaled

_TINT = 6
"""Grey levels by which a picture's ground differs from the paper, at least."""
_SMALLEST_PICTURE = 50
"""Points, each way."""
_LARGEST_PICTURE = 0.4
"""The share of the page. What is larger is the page's own ground."""
_SOLID = 0.6
"""The share of its box that a picture fills, at least."""
_SHADED = 0.9
"""The share of a shaded box or table that is of one tone, at least."""
_EDGED = 0.01
"""The share of a picture that lies on sharp edges, at least."""
_FRAMED = 0.88
"""The share of its box that a frame encloses, at least."""
_LETTER = 0.5, 3
"""The height of a letter against the page's usual one, at least and at most."""
_FEWEST_LETTERS = 4
"""In a line that was missed."""
_DIGIT = 0.35, 0.9
"""The height of a digit against that of a line's box, at least and at most."""
_MOST_MARKS = 2000
"""So many are looked at, which bounds the time for a speckled page."""
_FILLED = 0.8
"""The share of its box that a letter fills, at most. A dash or a bar of a barcode fills more."""
_FILLED_BY_ONE = 0.9
"""The same for a narrow 1."""
_BLACK, _DARK = 128, 190
"""Grey levels, at most: of a dot, and of a dark shade on average."""
_TILE, _GRAINY = 12, 0.1
"""In a shade of dots, such a share of each square of so many pixels lies on an edge, at least."""
_SMALLEST_SHADE = 7, 3
"""Such squares, across and down."""
_PAPER, _GRAIN = 0.6, 12
"""The share of paper that varies by no more than so many grey levels, at least."""


def pictures_on(page: Picture, scale: float, lines: Sequence[Box]) -> Iterator[Box]:
    """Find photographs and screenshots: patches of several tones, whose edges no line crosses."""
    if min(page.shape) < _SMALLEST_PICTURE * scale:
        return
    small = cv2.resize(page, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
    ground = closed(small, 5)
    is_tinted = np.abs(ground - np.median(ground)) >= _TINT
    patches = blobs_in(is_tinted.astype(np.uint8))
    found: list[Box] = []
    for x, y, width, height, tinted in sorted(patches.tolist(), key=lambda own: -own[4]):
        box = scaled((x, y, x + width, y + height), scale)
        if (
            min(width, height) > _SMALLEST_PICTURE
            and tinted / _SOLID > width * height
            and width * height < _LARGEST_PICTURE * ground.size
            and _is_pictorial(ground[y + 2 : y + height - 2, x + 2 : x + width - 2])
            and not any(_is_crossed(box, line) for line in lines)
            and not any(meet(box, other) for other in found)
        ):
            found.append(box)
            yield box


def _is_pictorial(ground: Picture) -> bool:
    """A shaded box has one tone, and a shadow on the paper has no sharp edges."""
    steps = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return plain_share(ground) < _SHADED and bool(np.mean(steps > 2 * _GRAIN) > _EDGED)


def _is_crossed(box: Box, line: Box) -> bool:
    """Tell whether the line lies half in the box, or fills it as a heavy title does."""
    shared = area(overlap(box, line))
    return area(line) / 4 < shared < area(line) * 3 / 4 or shared > area(box) / 2


def frames_on(inked: Picture, scale: float) -> Iterator[Shape]:
    """Find the boxes that are drawn around text, with round corners or not. They are in points."""
    outlines, links = cv2.findContours(shrunk(inked, 2), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, (x, y, width, height) in enumerate(map(cv2.boundingRect, outlines)):
        is_large = links[0, at, 3] < 0 and 2 * width > _SMALLEST_PICTURE * scale
        if is_large and cv2.contourArea(outlines[at]) > _FRAMED * width * height:
            box = scaled((x, y, x + width, y + height), 2 / scale)
            yield Shape(box, 0, stroked=True, segments=RECTANGLE)


def other_ink(inked: Picture, lines: Sequence[Box], rules: Rules, scale: float) -> Picture:
    """Return the ink that is neither in these lines nor in a rule. `rules` are in points."""
    rest = inked.copy()
    across = [(r.start, r.at - 1, r.end, r.at + 1) for r in rules.horizontal]
    down = [(r.at - 1, r.start, r.at + 1, r.end) for r in rules.vertical]
    for box in (*lines, *(scaled(rule, scale) for rule in across + down)):
        patch(rest, box)[:] = 0
    return rest


def dark_grain(page: Picture, lines: Sequence[Box]) -> Iterator[Box]:
    """Find where a scan in black and white has made coarse dots of a dark shade and its words."""
    black = page < _BLACK
    edges = (black[:, 1:] != black[:, :-1]).view(np.uint8) * np.uint8(255)
    for box in lines:
        patch(edges, box)[:] = 0
    is_dark = shrunk(page[:, 1:], _TILE) < _DARK
    is_grain = is_dark & (shrunk(edges, _TILE) > 255 * _GRAINY)
    for x, y, width, height, _ in blobs_in(
        opened(is_grain.view(np.uint8), *_SMALLEST_SHADE)
    ).tolist():
        yield scaled((x, y, x + width, y + height), _TILE)


def missed_lines(page: Picture, rest: Picture, letter: float) -> Iterator[Box]:
    """Find rows of marks that are like letters in the `rest` of the ink, on plain paper."""
    if not _is_paper(page[::4, ::4]):
        return
    blobs = blobs_in(rest)
    letters = blobs[(_LETTER[0] * letter < blobs[:, 3]) & (blobs[:, 3] < _LETTER[1] * letter)]
    _, _, wide, tall, inked = letters.T
    is_shapely = (wide > tall / 4) & (inked < _FILLED * wide * tall)
    if is_shapely.sum() < _FEWEST_LETTERS:
        return
    cores = np.zeros_like(rest)
    for x, y, width, height, _ in letters.tolist():
        patch(cores, (x - letter, y + height / 3, x + width + letter, y + height * 2 / 3))[:] = 1
    rows = cv2.connectedComponents(cores)[1][letters[:, 1] + letters[:, 3] // 2, letters[:, 0]]
    for row in np.flatnonzero(np.bincount(rows[is_shapely]) >= _FEWEST_LETTERS):
        x, y, wide, tall, _ = letters[rows == row].T
        box = int(x.min()), int(y.min()), int((x + wide).max()), int((y + tall).max())
        height, written = box[3] - box[1], patch(page, box)
        is_dark_on_light = np.median(written) > written.mean()
        if height < 2 * np.median(tall) and is_dark_on_light and is_on_paper(box, page):
            yield grown(box, height / 4, height / 4)


def lone_marks(page: Picture, inked: Picture, rest: Picture, lines: Sequence[Box]) -> Iterator[Box]:
    """Find the marks like one or two digits that stand by themselves, level with one of the lines.

    OCR often overlooks such a quantity in a table.
    """
    if not lines:
        return
    yield from (found := list(_marks_apart(page, inked, rest, lines)))
    # The specks of a grainy shade join a digit to one another, so it is looked for without them.
    is_black = page < _BLACK
    _, labels, blobs, _ = cv2.connectedComponentsWithStats(rest * is_black)
    is_speck = blobs[:, 3] < _DIGIT[0] * np.median([box[3] - box[1] for box in lines])
    solid = rest * (is_black & ~is_speck[labels])
    yield from _marks_apart(page, inked * is_black, solid, [*lines, *found])


def _marks_apart(
    page: Picture, inked: Picture, rest: Picture, lines: Sequence[Box]
) -> Iterator[Box]:
    left, top, right, bottom = np.array(lines).T
    height = bottom - top
    reach = max(1, round(float(np.median(height)) / 6))
    outlines = cv2.findContours(spread(rest, reach, 0), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    for x, y, wide, tall in map(cv2.boundingRect, outlines[0][:_MOST_MARKS]):
        if not tall / 6 < wide - 2 * reach < 2 * tall or tall < 2 * reach:
            continue
        box = x + reach, y, x + wide - reach, y + tall
        is_level = np.abs((top + bottom) / 2 - y - tall / 2) < height / 4
        is_as_tall = (_DIGIT[0] * height < tall) & (tall < _DIGIT[1] * height)
        # The boxes of close rows reach a little into the rows above and below them.
        is_over = (top + height / 8 < y + tall) & (y < bottom - height / 8)
        is_touching = (left < x + wide) & (x < right) & is_over
        if (is_level & is_as_tall).any() and not is_touching.any():
            is_narrow = box[2] - box[0] < tall / 2
            is_shapely = np.mean(patch(rest, box) > 0) < (_FILLED_BY_ONE if is_narrow else _FILLED)
            if is_shapely and not _runs_on(box, inked) and is_on_paper(box, page):
                yield grown(box, tall / 3, tall / 3)


def _runs_on(box: Box, inked: Picture) -> bool:
    """A piece of a rule or of a drawing goes on above or below, and would be read as a 1."""
    left, top, right, bottom = box
    ends = (left, top - 1, right, top), (left, bottom, right, bottom + 1)
    return any(patch(inked, end).any() for end in ends)


def is_on_paper(box: Box, page: Picture) -> bool:
    """Tell writing from the grain of a photograph, which has no plain ground around it."""
    reach = 2 * (box[3] - box[1])
    around = patch(page, grown(box, reach, reach))
    return bool(around.size) and _is_paper(around)


def _is_paper(picture: Picture) -> bool:
    """Much of it is of one tone or, where it is shaded, as light as anything close by."""
    lightest = spread(picture, 2)
    return plain_share(picture) > _PAPER / 2 or bool(np.mean(lightest - picture < _GRAIN) > _PAPER)
