"""OCR by RapidOCR's models: find the lines, tell which way is up, and read each line."""

from collections.abc import Sequence
from statistics import fmean

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    ORNAMENT,
    Lettering,
    Phrase,
    Picture,
    dark_part,
    ink,
    level_rules,
    opened,
    patch,
    right_margin,
    turned,
)
from pdfmill.converter.ocr.recognition.foreign import is_foreign, is_mostly_foreign
from pdfmill.converter.ocr.recognition.gutters import Gutter, gutters_between
from pdfmill.converter.ocr.recognition.letters import ink_of
from pdfmill.converter.ocr.recognition.models import GRID, OcrLine, find_lines, read_line
from pdfmill.converter.ocr.recognition.second_reading import legibility, settle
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
_SAMPLES, _SAMPLE_LENGTH = 5, 10
"""How many lines are read to tell which end is up, and how many times their height of each."""
_SURE, _SURER = 0.97, 0.05
"""The confidence that settles it, and by how much the other way up must otherwise beat it."""
_RIGHT_WAY_UP = 0.93
"""A single line is turned over if it then reads so well."""
_LEGIBLE = 0.75
"""Lines that read less well either way up are no reason to turn a page of another script."""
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
_TALL = 1.5
"""A line that is so many times as tall as it is wide runs down the page."""


def read(
    picture: Picture, letters: Lettering, languages: Sequence[str] = ()
) -> tuple[int, list[Phrase]]:
    """The quarter turns anticlockwise that set the picture upright, and what it then says.

    `languages` are Tesseract's, for the lines in other scripts.
    """
    boxes = _find(picture, letters)
    sideways = _run_down(boxes)
    boxes.sort(key=lambda box: -np.ptp(box[:, int(sideways)]))
    # Most pages are upright, and show it by their longest lines, which have to be read anyway.
    lines, samples, turns = list[OcrLine](), list[Picture](), int(sideways)
    is_sure = not sideways
    for box in boxes:
        lines.append(line := read_line(crop := _crop(picture, box)))
        if not ORNAMENT.fullmatch(line.text):
            samples.append(crop)
            is_sure &= line.sureness >= _SURE
        if len(samples) == _SAMPLES:
            break
    if samples and not is_sure:
        turns += 2 * _are_upside_down(samples, languages)
    if turns:
        picture = turned(picture, turns)
        boxes, lines = _find(picture, letters), []
    stacks = [_unstacked(box, picture, letters.height) for box in boxes[len(lines) :]]
    boxes[len(lines) :] = [line for stack in stacks for line in stack]
    crops = [_crop(picture, box) for box in boxes]
    lines += map(read_line, crops[len(lines) :])
    lines = [OcrLine(line.text, 1) if ORNAMENT.fullmatch(line.text) else line for line in lines]
    # A line that runs up a margin is cut out upside down, and would pass for another script.
    for at in [at for at, line in enumerate(lines) if is_foreign(line) and line.text][:_SAMPLES]:
        other = read_line(turned(crops[at], 2))
        if other.sureness > _RIGHT_WAY_UP and not is_mostly_foreign(other):
            lines[at] = other
    phrases = [
        Phrase(read.text, _level_box(box), read.confidence, read.doubted, read.unknown, _slope(box))
        for box, read in zip(boxes, settle(lines, crops, languages), strict=True)
    ]
    return turns, sorted(phrases, key=lambda phrase: phrase.box[1])


def _find(picture: Picture, letters: Lettering) -> list[Picture]:
    """The four corners of each line of text, clockwise from its top left."""
    x, y, width, height = cv2.boundingRect(inked := ink(picture))
    if not width:
        return []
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
    boxes = list(map(_level_box, lines))
    margin, gutters = right_margin(boxes), gutters_between(boxes)
    return [cell for line in lines for cell in _cells(line, picture, posts, margin, gutters)]


def _part_overlapping(lines: list[Picture], picture: Picture) -> None:
    """Where two boxes in a row share a letter, it would be read twice. End both at a space."""
    if not lines:
        return
    left, top, right, bottom = np.array(list(map(_level_box, lines))).T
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
    left, top, right, bottom = _level_box(corners)
    height, (width, tall) = bottom - top, np.ptp(corners, axis=0)
    if width < tall or height < _LETTER:
        return [corners]
    crop = _crop(picture, corners)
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
        start = max(0, own[0] - height / 4, *(w + reach for w in walls if w < own[0]))
        end = min(len(is_written), own[-1] + height / 4, *(w - reach for w in walls if w > own[-1]))
        shares = np.array([[start], [end], [end], [start]]) / len(is_written)
        cells.append(corners[[0, 0, 3, 3]] * (1 - shares) + corners[[1, 1, 2, 2]] * shares)
    return cells


def _unstacked(corners: Picture, picture: Picture, letter: float) -> list[Picture]:
    """Part the lines that were found as one: a cell's close lines, or a column of digits."""
    left, top, right, bottom = _level_box(corners)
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


def _run_down(boxes: list[Picture]) -> bool:
    """Whether most lines do, by their length."""
    extents = [np.ptp(box, axis=0) for box in boxes]
    down = sum(height for width, height in extents if height > 2 * width)
    return bool(down > sum(width for width, height in extents if width > 2 * height))


def _are_upside_down(crops: list[Picture], languages: Sequence[str]) -> bool:
    upright = [crop[:, : _SAMPLE_LENGTH * len(crop)] for crop in crops]
    lines = list(map(read_line, upright))
    if (as_is := fmean(line.sureness for line in lines)) >= _SURE:
        return False
    over = [turned(sample, 2) for sample in upright]
    others = list(map(read_line, over))
    flipped = fmean(line.sureness for line in others)
    if max(as_is, flipped) < _LEGIBLE and any(map(is_foreign, lines + others)):
        as_is, flipped = legibility(lines, upright, languages), legibility(others, over, languages)
    return flipped > as_is + _SURER


def _crop(picture: Picture, corners: Picture) -> Picture:
    """The line set level. One that runs down the page is turned anticlockwise."""
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    width, height = int(max(top, bottom, 1)), int(max(left, right, 1))
    level = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    warp = cv2.getPerspectiveTransform(corners.astype(np.float32), level)
    crop = cv2.warpPerspective(
        picture, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return turned(crop, int(height >= _TALL * width))


def _slope(corners: Picture) -> float:
    across, down = (corners[1] - corners[0]).tolist()
    return float(down / max(1, across))


def _level_box(corners: Picture) -> Box:
    """A box of the line's own height, however it slopes."""
    xs, ys = corners.T.tolist()
    return min(xs), (ys[0] + ys[1]) / 2, max(xs), (ys[2] + ys[3]) / 2
