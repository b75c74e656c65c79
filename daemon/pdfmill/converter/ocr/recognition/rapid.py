"""OCR by RapidOCR's models: find the lines, tell which way is up, and read each line."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pdfmill.converter.ocr.picture import (
    ORNAMENT,
    Lettering,
    Phrase,
    Picture,
    turned,
)
from pdfmill.converter.ocr.recognition.boxes import (
    cut_out,
    find_boxes,
    level_box,
    part_of,
    slope_of,
    unstacked,
)
from pdfmill.converter.ocr.recognition.foreign import is_foreign, is_mostly_foreign
from pdfmill.converter.ocr.recognition.models import OcrLine, at_line_height, read_line
from pdfmill.converter.ocr.recognition.numbers import gaps_between_numbers, is_row_of_numbers
from pdfmill.converter.ocr.recognition.rereading import reread
from pdfmill.converter.ocr.recognition.second_reading import legibility, settle

_SAMPLES, _SAMPLE_LENGTH = 5, 10
"""How many lines are read to tell which end is up, and how many times their height of each."""
_SURE, _SURER = 0.97, 0.05
"""The confidence that settles it, and by how much the other way up must otherwise beat it."""
_RIGHT_WAY_UP = 0.93
"""A single line is turned over if it then reads so well."""
_LEGIBLE = 0.75
"""Lines that read less well either way up are no reason to turn a page of another script."""
_TALL = 1.5
"""A box that is so many times as tall as it is wide may hold a line that runs down the page."""
_ONE_LETTER = 3
"""The height of a single letter's box, in the page's letters, at most."""


class _Found(NamedTuple):
    box: Picture
    crop: Picture
    """The line's picture, the way up that it was read."""
    line: OcrLine
    turns: int


def read(
    picture: Picture, letters: Lettering, languages: Sequence[str] = ()
) -> tuple[int, list[Phrase]]:
    """The quarter turns anticlockwise that set the picture upright, and what it then says.

    `languages` are Tesseract's, for the lines in other scripts.
    """
    boxes, clean = find_boxes(picture, letters)
    sideways = _run_down(boxes)
    boxes.sort(key=lambda box: -np.ptp(box[:, int(sideways)]))
    # Most pages are upright, and show it by their longest lines, which have to be read anyway.
    found = list(_longest(boxes, clean))
    samples = [each for each in found if not ORNAMENT.fullmatch(each.line.text)]
    turns = int(sideways)
    if samples and (sideways or any(each.line.sureness < _SURE for each in samples)):
        turns += 2 * _are_upside_down([each.crop for each in samples], languages)
    if turns:
        boxes, clean = find_boxes(turned(picture, turns), letters)
    found = [] if turns else list(takewhile(lambda each: not _is_tall(each.box), found))
    rest = [own for box in boxes[len(found) :] for own in unstacked(box, clean, letters.height)]
    found += [_read_upright(box, clean, letters.height) for box in rest]
    found = [cell for each in found for cell in _numbers_apart(each, clean)]
    return turns, sorted(_phrases(found, languages), key=lambda phrase: phrase.box[1])


def _longest(boxes: list[Picture], picture: Picture) -> Iterator[_Found]:
    """Read the first lines, until there are enough samples of text."""
    samples = 0
    for box in boxes:
        yield (found := _read(box, picture, int(_is_tall(box))))
        samples += not ORNAMENT.fullmatch(found.line.text)
        if samples == _SAMPLES:
            return


def _read(box: Picture, picture: Picture, turns: int = 0) -> _Found:
    crop = turned(cut_out(picture, box), turns)
    return _Found(box, crop, read_line(crop), turns)


def _is_tall(box: Picture) -> bool:
    return math.dist(box[0], box[3]) >= _TALL * math.dist(box[0], box[1])


def _read_upright(box: Picture, picture: Picture, letter: float) -> _Found:
    """A tall box holds a single digit, or else a line that runs down or up the page."""
    width, height = np.ptp(box, axis=0)
    level = None
    if not _is_tall(box) or height < _ONE_LETTER * letter:
        level = _read(box, picture)
        if width > height or level.line.sureness >= _RIGHT_WAY_UP:
            return level
    best = max((_read(box, picture, turns) for turns in (3, 1)), key=lambda own: own.line.sureness)
    # One letter proves nothing, since on its side a 2 is an N, and a 1 is a dash.
    is_sure = best.line.sureness >= _RIGHT_WAY_UP and len(best.line.text) > 1
    return best if is_sure or level is None else level


def _numbers_apart(found: _Found, picture: Picture) -> list[_Found]:
    """Read each by itself the numbers of neighbouring cells that were found as one line."""
    box, crop, line, _ = found
    if _is_tall(box) or not is_row_of_numbers(line.text):
        return [found]
    if not (cuts := gaps_between_numbers(line.characters, at_line_height(crop))):
        return [found]
    cells = [_read(part_of(box, *ends), picture) for ends in pairwise([0, *cuts, 1])]
    is_same = "".join(cell.line.text for cell in cells).replace(" ", "") == line.text.replace(
        " ", ""
    )
    return cells if is_same else [found]


def _phrases(found: list[_Found], languages: Sequence[str]) -> list[Phrase]:
    crops = [each.crop for each in found]
    lines = [each.line for each in found]
    lines = [OcrLine(line.text, 1) if ORNAMENT.fullmatch(line.text) else line for line in lines]
    # A line that is upside down would pass for another script.
    for at in [at for at, line in enumerate(lines) if is_foreign(line) and line.text][:_SAMPLES]:
        other = read_line(over := turned(crops[at], 2))
        if other.sureness > _RIGHT_WAY_UP and not is_mostly_foreign(other):
            lines[at], crops[at] = other, over
    settled = settle(reread(lines, crops), crops, languages)
    return [
        Phrase(text, level_box(own.box), confidence, doubted, unknown, slope_of(own.box), own.turns)
        for own, (text, confidence, doubted, unknown) in zip(found, settled, strict=True)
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
