"""What is on a sheet without being written on it: holes, dust, and the other side showing through.

Show-through is as faint as pencil or a carbon copy. What tells it apart is that it is mirrored.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    Picture,
    blobs_in,
    closed,
    cut_level,
    opened,
    paper_tone,
    shrunk,
    spread,
)

_SCALE = 1.4
"""Pixels to the point at which marks are looked for. Distances below are in these pixels."""
_THICKEST_STROKE = 15
_SEEN, _GHOSTLY, _PALE, _DARK = 10, 26, 50, 105
"""Depths of ink, of 255: it can be seen, it can be read, it is plain to read, it is not faint."""
_LINE_HEIGHT = 5, 40
_SHORTEST_LINE = 2.5
"""In its own heights."""
_WORD_GAP = 5
_FEWEST_FAINT = 100
"""Pixels. One short word has more."""
_SAMPLES, _SAMPLE_LENGTH = 3, 10
"""How many faint lines are read, and how many times their height of each."""
_GUESSED, _LEGIBLE, _SURE = 0.6, 0.8, 0.95
"""OCR's confidence."""
_SAME_INK = 1.3
"""Lines whose depths differ by less than this factor are in the same ink."""
_MOST_KEPT = 20
"""So many faint lines in another ink are read, which bounds a page's time."""
_DUST, _STREAK = 5, 60
"""The side of a speck at most, and the length of a streak or a fold at least."""
_HOLE = 45
"""The side of a punched hole or a staple, at most."""
_BLACK = 128
_CELL, _DOTTED = 8, 0.03
"""In a halftone, such a share of a square of so many of the scan's pixels is lone black dots."""
_MARGIN, _EDGE = 0.12, 0.03
"""Shares of the page: where holes are punched, and where the paper's edge may show."""


class _Line(NamedTuple):
    outline: Picture
    length: float
    depth: float


def is_blank(picture: Picture, scale: float) -> bool:
    """Tell whether nothing is written on the page. `scale` is its pixels to a point.

    OCR's model is needed only if the page has faint writing and no other.
    """
    times = _times(scale)
    depth = _depth(small := shrunk(picture, times))
    if _has_marks(spread(depth > _DARK, 1)) or _has_marks(_broad_marks(small)):
        return False
    lines = _faint_lines(depth)
    if all(line.depth < _GHOSTLY for line in lines):
        return True
    level, _ = _show_through(lines, picture, times)
    return bool(level) and not _in_other_ink(lines, level, picture, times)


def without_show_through(picture: Picture, scale: float) -> Picture:
    times = _times(scale)
    depth = _depth(small := shrunk(picture, times))
    lines = _faint_lines(depth)
    level, is_mirrored = _show_through(lines, picture, times)
    if not level:
        return picture
    kept = (depth > np.clip(_SAME_INK**2 * level, _GHOSTLY, _SAME_INK * _DARK)).astype(np.uint8)
    if not is_mirrored:  # A mere blur is no evidence against the page's other faint marks.
        blurs = cv2.fillPoly(np.zeros_like(kept), [line.outline for line in lines], 1)
        kept |= 1 - spread(blurs, _WORD_GAP)
    for line in _in_other_ink(lines, level, picture, times):
        cv2.fillConvexPoly(kept, cv2.convexHull(line.outline), 1)
    seen = (depth > _SEEN).astype(np.uint8)
    # Pale rules stay.
    kept |= opened(seen, _STREAK, 1) & ~opened(seen, 1, _DUST) | opened(seen, 1, _STREAK)
    size = picture.shape[::-1]
    paper = cv2.resize(closed(small, _THICKEST_STROKE), size)
    return np.where(cv2.resize(spread(kept, 1), size), picture, paper)


def without_halftone(picture: Picture) -> Picture:
    """A scan in black and white turns shading and watermarks into dots. Make those grey again."""
    black = (picture < _BLACK).view(np.uint8)
    alone = black & (cv2.boxFilter(black, -1, (3, 3), normalize=False) == 1)
    is_dotted = opened((shrunk(alone * 255, _CELL) > 255 * _DOTTED).view(np.uint8), 3, 3)
    if not is_dotted.any():
        return picture
    dotted = cv2.resize(spread(is_dotted, 2), picture.shape[::-1])
    return np.where(dotted, cv2.GaussianBlur(picture, (7, 7), 1.2), picture)


def _times(scale: float) -> int:
    return max(1, round(scale / _SCALE))


def _depth(picture: Picture) -> Picture:
    """Return how much darker each pixel is than the paper around it, from 0 to 255."""
    return np.asarray(255 - cv2.divide(picture, closed(picture, _THICKEST_STROKE), scale=255))


def _broad_marks(picture: Picture) -> Picture:
    """Return what is too broad to have a depth, such as a sign's letters, but for dark borders."""
    differs = np.abs(picture.astype(np.int16) - paper_tone(picture)) > _PALE
    broad = np.pad(opened(differs.view(np.uint8), _DUST + 2, _DUST + 2), 1, constant_values=1)
    return np.asarray(cv2.floodFill(broad, None, (0, 0), 0)[1][1:-1, 1:-1])


def _has_marks(dark: Picture) -> bool:
    """Tell whether it has dark ink besides dust, streaks, holes, staples and the paper's edge."""
    height, width = dark.shape
    for x, y, wide, tall, inked in blobs_in(dark).tolist():
        side = max(wide, tall)
        across = min(x + wide, width - x) / width
        down = min(y + tall, height - y) / height
        is_streak = side > _STREAK and inked / side < _DUST
        is_hole = side < _HOLE and across < _MARGIN and wide < 2 * tall
        if not (side <= _DUST + 2 or is_streak or is_hole or min(across, down) < _EDGE):
            return True
    return False


def _faint_lines(depth: Picture) -> list[_Line]:
    """Find the rows of faint marks that keep clear of dark ink, longest first."""
    faint = depth * (1 - spread(depth > _DARK, 3))
    if np.count_nonzero(faint > _SEEN) < _FEWEST_FAINT:
        return []
    marks = ((faint > _SEEN) & (faint > spread(faint, _WORD_GAP) // 2)).view(np.uint8)
    ways = []
    for rows in (spread(marks, _WORD_GAP, 0), spread(marks, 0, _WORD_GAP)):
        lines = []
        for outline in cv2.findContours(rows, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            height, length = sorted(cv2.minAreaRect(outline)[1])
            is_long = length - 2 * _WORD_GAP > _SHORTEST_LINE * height
            if _LINE_HEIGHT[0] <= height < _LINE_HEIGHT[1] and is_long:
                written = cut_level(marks, outline)
                # A rule or a fold has no strokes across it.
                if np.count_nonzero(np.diff(written[len(written) // 2])) > length / height:
                    own = cut_level(faint, outline)[written > 0]
                    lines.append(_Line(outline, length, float(np.percentile(own, 90))))
        ways.append(lines)
    lines = max(ways, key=lambda lines: sum(line.length for line in lines))
    return sorted(lines, key=lambda line: -line.length)


def _show_through(lines: list[_Line], picture: Picture, times: int) -> tuple[float, bool]:
    """Return the depth of the other side's ink, or 0, and whether it can be read in a mirror."""
    depths, is_mirrored = [], False
    for line in lines[:_SAMPLES]:
        crop = _crop(line, picture, times)
        if (plain := _legibility(crop)) > _SURE:
            break
        mirrored = _legibility(crop[:, ::-1])
        is_mirrored |= mirrored > max(_LEGIBLE, plain)
        is_blur = line.depth < _PALE and plain < max(_GUESSED, mirrored)
        if is_blur or mirrored > max(_LEGIBLE, plain):
            depths.append(line.depth)
    return max(depths) if 2 * len(depths) > len(lines[:_SAMPLES]) else 0, is_mirrored


def _in_other_ink(lines: list[_Line], level: float, picture: Picture, times: int) -> list[_Line]:
    """Return the faint lines that are this side's own, on a page with show-through."""
    others = [line for line in lines if line.depth > _SAME_INK * level][:_MOST_KEPT]
    crops = (_crop(line, picture, times) for line in others)
    return [
        line
        for line, crop in zip(others, crops, strict=True)
        if _legibility(crop) > _legibility(crop[:, ::-1])
    ]


def _crop(line: _Line, picture: Picture, times: int) -> Picture:
    crop = cut_level(picture, line.outline * times, 3 * times)
    start = crop[:, : _SAMPLE_LENGTH * len(crop)]
    return np.asarray(cv2.normalize(start, start.copy(), 0, 255, cv2.NORM_MINMAX))


def _legibility(crop: Picture) -> float:
    """Return how surely it reads, either way up."""
    from pdfmill.converter.ocr.recognition.models import read_line

    upright = read_line(np.ascontiguousarray(crop)).confidence
    if upright > _SURE:
        return upright
    return max(upright, read_line(np.ascontiguousarray(crop[::-1, ::-1])).confidence)
