"""Finding the boxes of a page's lines, and cutting them out.

A box is its four corners, clockwise from its top left.
"""

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    Lettering,
    Picture,
    dark_part,
    ink,
    level_rules,
    opened,
    patch,
    right_margin,
)
from pdfmill.converter.ocr.recognition.gutters import Gutter, gutters_between
from pdfmill.converter.ocr.recognition.letters import ink_of
from pdfmill.converter.ocr.recognition.models import GRID, find_lines
from pdfmill.converter.ocr.wiping import without_rules
from pdfmill.model import Box
from pdfmill.model.facts import Rule

_LETTER = 9
"""Finding lines costs by the pixel, and needs letters only this many pixels high."""
_SMALLEST_PAGE = 1440
"""Pixels on the long side. A page of large letters may have small print too."""
_LARGEST_PART = 2560
"""Pixels on the long side of the part that has ink."""
_MARGIN = 64
"""Pixels of paper that are kept around the ink."""
_WIDE_GAP, _POST = 1.1, 1.1
"""In a line's heights, at least: a gap between two cells, and the length of a rule between them."""
_GUTTER = 0.55
"""In a line's heights, at least: a gap at the place where other lines show a gutter."""
_SHARED = 0.4
"""Of a line's height. Two boxes that overlap by less share only their margins."""
_BETWEEN, _RULED = 0.3, 0.9
"""The ink between two lines against that of a usual row of pixels, and a rule's share of a row."""
_STACKED, _COVERED = (0.55, 1.5), 0.8
"""The height of stacked lines in letters, at least and at most, and their share of the ink."""


def find_boxes(picture: Picture, letters: Lettering) -> tuple[list[Picture], Picture]:
    """Return the box of each line of text, and the picture with no rules, to read them from."""
    x, y, width, height = cv2.boundingRect(inked := ink(picture))
    if not width:
        return [], picture
    corner = np.maximum(0, (x - _MARGIN, y - _MARGIN))
    written = picture[corner[1] : y + height + _MARGIN, corner[0] : x + width + _MARGIN]
    full = np.array(written.shape[::-1])
    needed = max(_LETTER / letters.height, _SMALLEST_PAGE / max(picture.shape))
    scale = min(needed, 1, _LARGEST_PART / full.max())
    size = np.maximum(1, np.round(full * scale / GRID).astype(int)) * GRID
    small = cv2.resize(written, size, interpolation=cv2.INTER_AREA)
    lines = [box * (full / size) + corner for box in find_lines(small)]
    _part_overlapping(lines, picture)
    posts = level_rules(cv2.transpose(inked), letters.height, 1) if lines else []
    boxes = list(map(level_box, lines))
    margin, gutters = right_margin(boxes), gutters_between(boxes)
    clean = without_rules(picture, inked, letters.height, boxes)
    lines = [_with_whole_ends(line, clean, letters.height) for line in lines]
    return [cell for line in lines for cell in _cells(line, clean, posts, margin, gutters)], clean


def _with_whole_ends(corners: Picture, picture: Picture, letter: float) -> Picture:
    """Lengthen a box that cuts through its first or last sign, which may be a minus."""
    left, top, right, bottom = level_box(corners)
    reach, margin = round(min(letter, (bottom - top) / 2)), (bottom - top) / 4
    core = patch(picture, (left - reach, top + margin, right + reach, bottom - margin))
    if right - left < bottom - top or not core.size or min(left, len(picture.T) - right) < reach:
        return corners
    is_written = np.asarray(ink_of(core).any(axis=0))
    # It is 0 where the end is clear, and also where the ink runs on, as the next word's does.
    before, after = is_written[reach::-1].argmin(), is_written[-reach - 1 :].argmin()
    start, end = (0 if not own else (own + 2) / (right - left) for own in (before, after))
    return part_of(corners, -start, 1 + end)


def _part_overlapping(lines: list[Picture], picture: Picture) -> None:
    """Where two boxes in a row share a letter, it would be read twice. End both at a space."""
    if not lines:
        return
    left, top, right, bottom = np.array(list(map(level_box, lines))).T
    height, shared = bottom - top, right[:, None] - left
    is_level = np.maximum(abs(top[:, None] - top), abs(bottom[:, None] - bottom)) < height / 3
    is_before = (left[:, None] + height < left) & (right[:, None] + height < right)
    for a, b in np.argwhere(is_level & is_before & (shared > _SHARED * height)):
        margin = height[b] / 5
        both = patch(picture, (left[b], top[b] + margin, right[a], bottom[b] - margin))
        if both.size:
            width = min(both.shape[1], int(margin) + 1)
            lightness = np.convolve(both.min(axis=0), np.ones(width), "valid")
            lines[a][1:3, 0] = lines[b][::3, 0] = left[b] + lightness.argmax() + width / 2


def _cells(
    corners: Picture, picture: Picture, posts: list[Rule], margin: float, gutters: list[Gutter]
) -> list[Picture]:
    """Cut a line at vertical rules, wide gaps and gutters, and before a note in the margin."""
    left, top, right, bottom = level_box(corners)
    height, (width, tall) = bottom - top, np.ptp(corners, axis=0)
    if width < tall or height < _LETTER:
        return [corners]
    crop = cut_out(picture, corners)
    core = crop[len(crop) // 5 : -len(crop) // 5]
    inked = dark_part(core)
    if inked.mean() > 1 / 2:  # The dark ground between light letters passes for rules.
        return [corners]
    is_written = np.asarray(inked.any(axis=0))
    walls = [
        round(at - left)
        for at, start, end in posts
        if left < at < right
        and start < top + height / 4
        and end > bottom - height / 4
        and end - start > _POST * height
    ]
    reach = max(2, round(height / 12))
    for wall in walls:
        # Just beyond a rule at the line's end there is only the edge of the next cell's text.
        start = wall - reach if wall > height / 2 else 0
        is_written[start : wall + reach + 1 if wall < width - height / 2 else None] = False
    [xs] = np.nonzero(is_written)
    is_cut = (np.diff(xs) > _WIDE_GAP * height) | (np.diff(np.searchsorted(sorted(walls), xs)) > 0)
    if right > margin + height:
        is_cut |= (np.diff(xs) > height / 4) & (np.abs(left + xs[:-1] - margin) < height / 2)
    for x in (gutter.x - left for gutter in gutters if gutter.top < top < gutter.bottom):
        is_cut |= (np.diff(xs) > _GUTTER * height) & (xs[:-1] < x) & (x < xs[1:])
    if not (len(xs) and (walls or is_cut.any())):
        return [corners]
    cells = []
    for own in np.split(xs, np.flatnonzero(is_cut) + 1):
        start = max(0, own[0] - height / 4, *(w for w in walls if w < own[0]))
        end = min(len(is_written), own[-1] + height / 4, *(w for w in walls if w > own[-1]))
        cells.append(part_of(corners, start / len(is_written), end / len(is_written)))
    return cells


def part_of(corners: Picture, start: float, end: float) -> Picture:
    """Return the box between two shares of a line's length."""
    shares = np.array([[start], [end], [end], [start]])
    return np.asarray(corners[[0, 0, 3, 3]] * (1 - shares) + corners[[1, 1, 2, 2]] * shares)


def unstacked(corners: Picture, picture: Picture, letter: float) -> list[Picture]:
    """Part the lines that were found as one: a cell's close lines, or a column of digits."""
    left, top, right, bottom = level_box(corners)
    crop = patch(picture, (left, top, right, bottom))
    if len(crop) < 2 * letter or not crop.size:
        return [corners]
    shares = ink_of(crop).mean(axis=1)
    is_written = (shares > _BETWEEN * np.median(shares)) & (shares < _RULED)
    if bottom - top > right - left:  # The letters of a word that runs down the page are closer.
        is_written = opened((~is_written)[:, None].astype(np.uint8), 1, letter / 4).ravel() == 0
    bands = np.flatnonzero(np.diff(is_written, prepend=False, append=False)).reshape(-1, 2)
    bands = bands[np.ptp(bands, axis=1) > _STACKED[0] * letter]
    heights = np.ptp(bands, axis=1)
    if len(bands) < 2 or heights.max() > _STACKED[1] * min(letter, heights.min()):
        return [corners]
    if heights.sum() < _COVERED * is_written.sum():
        return [corners]
    return [
        np.array([(left, start), (right, start), (right, end), (left, end)])
        for start, end in top + bands + np.outer(heights, (-0.2, 0.2))
    ]


def cut_out(picture: Picture, corners: Picture) -> Picture:
    """Return the line set level."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = int(max(top, bottom, 1)), int(max(left, right, 1))
    level = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), level)
    crop = cv2.warpPerspective(
        picture, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(crop)


def slope_of(corners: Picture) -> float:
    across, down = (corners[1] - corners[0]).tolist()
    return float(down / max(1, across))


def level_box(corners: Picture) -> Box:
    """A box of the line's own height, however it slopes."""
    xs, ys = corners.T.tolist()
    return min(xs), (ys[0] + ys[1]) / 2, max(xs), (ys[2] + ys[3]) / 2
