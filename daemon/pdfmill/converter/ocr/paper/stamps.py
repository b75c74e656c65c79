"""Stamps and watermarks on a scan, which are lifted off the text by their colour or their tone.

Coloured or pale ink is taken for one only on two of three signs: it has a frame, it is askew or
large, and it lies across the text. It is read by itself, so that its words fall into no row.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import (
    Lettering,
    Picture,
    Read,
    blobs_in,
    closed,
    cut_level,
    ground,
    ink,
    large_blobs,
    letters_in,
    opened,
    paper_tone,
    shrunk,
    spread,
)
from pdfmill.model import Box
from pdfmill.model.geometry import meet

_TIMES = 2
"""They are looked for in a picture so many times smaller."""
_VIVID = 28
"""Levels, of 255, between the strongest and the weakest primary of coloured ink."""
_PALE = 102, 235
"""The lightness of pale ink on paper of 255, at least and at most."""
_LARGE, _SHORTEST, _BAND = 2.2, 5, 24
"""In letters' heights: a pale mark's sides, a stamp's length, and a shaded row's, at least."""
_LARGE_LETTER, _WATERMARK = 1.5, 2.8
"""The size of a stamp's letters and of a watermark's against the text's, at least."""
_WIDEST_SEAL = 30
"""In letters' heights. A seal is lifted even if its words, set in a ring, cannot be read."""
_SOLID = 0.55
"""The share of its outline that writing fills, at most. A picture or a shaded box fills more."""
_FRAMING = 0.8
"""The share of a stamp's outline that its frame runs along, at least."""
_FEWEST_CROSSED = 4
"""Letters of the text that lie under it."""
_ASKEW, _DIAGONAL = 4, 20
"""Degrees from the page's own lines."""
_FAINT = 0.65
"""Of the paper's lightness. A paler watermark is lifted even if it cannot be read."""
_EVEN = 30
"""Grey levels between the lighter and the darker quarter of one ink, at most."""
_LETTER = 40
"""Pixels. Larger letters are shrunk to this for OCR."""
_SURE = 0.85
_MOST = 6
"""So many are tried on a page, which bounds its time."""


class Stamp(NamedTuple):
    text: str
    """Empty if it cannot be read."""
    box: Box
    is_watermark: bool
    covers_text: bool
    """Whether strong ink lay across the text. A decimal point may have been lost under it."""


class _Patch(NamedTuple):
    """Marks in one ink that stand together."""

    window: tuple[slice, slice]
    mask: Picture
    is_coloured: bool


def without_stamps(
    colours: Picture, grey: Picture, letters: Lettering, read: Read
) -> tuple[Picture, list[Stamp]]:
    """Return the grey page without them."""
    letter, skew, _ = letters
    stamps: list[Stamp] = []
    for window, mask, is_coloured in list(_patches(colours, grey, letter))[:_MOST]:
        # In the primary that is most like its own colour, the stamp hides least of the text.
        primary = np.argmax(np.median(colours[window][mask > 0], axis=0))
        under = colours[window][..., primary] if is_coloured else grey[window]
        if np.ptp(np.percentile(under[mask > 0], (40, 75))) > _EVEN:
            continue
        lifted = _lifted(under, mask, paper := paper_tone(grey[window]))
        if not is_coloured:
            mask = _in_same_tone(under, lifted, mask, paper)
        is_framed, writing = _frame_and_writing(mask, letter)
        sizes = blobs_in(writing)[:, 2:4].min(axis=1)
        if len(sizes := sizes[sizes > letter / 3]) < 2:
            continue
        size, outline = float(np.percentile(sizes, 75)), _hull(writing)
        angle = cv2.minAreaRect(outline)[2] - skew
        is_across = _crossed(lifted, writing, letter) >= max(_FEWEST_CROSSED, len(sizes) / 2)
        is_watermark = not is_framed and size > _WATERMARK * letter
        if not (is_coloured or is_framed or is_watermark):
            continue  # It is the page's own print, where that has faded.
        is_odd = _is_askew(angle) or (is_across and size > _LARGE_LETTER * letter)
        is_diagonal = is_watermark and _is_askew(angle, _DIAGONAL)
        if is_framed + is_odd + is_across < 2 and not is_diagonal:
            continue
        text = _words(writing, outline, size, read)
        is_seal = is_framed and is_coloured and max(mask.shape) < _WIDEST_SEAL * letter
        is_harmless = is_watermark and np.median(grey[window][mask > 0]) > _FAINT * paper
        if text or ((is_seal or is_harmless) and is_across and mask.mean() < _SOLID / 2):
            grey = grey.copy()
            grey[window] = np.where(spread(mask, 3), lifted, grey[window])
            box = window[1].start, window[0].start, window[1].stop, window[0].stop
            stamps.append(Stamp(text, box, is_watermark, is_across and not is_watermark))
    return grey, stamps


def stuck_stamps(inked: Picture, letter: float, lines: list[Box]) -> Iterator[Box]:
    """Find the frames that lie askew across a level page's text, and could not be lifted off it."""
    small = shrunk(inked, _TIMES)
    for outline in cv2.findContours(small, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = (_TIMES * at for at in cv2.boundingRect(outline))
        if min(width, height) > _SHORTEST * letter and width < len(inked.T) / 2:
            _, sides, angle = cv2.minAreaRect(outline)
            is_frame = cv2.contourArea(outline) > _FRAMING**2 * sides[0] * sides[1]
            if is_frame and _is_askew(angle) and max(sides) > 1.3 * min(sides):
                box = x, y, x + width, y + height
                if any(meet(box, line) for line in lines):
                    yield box


def _is_askew(degrees: float, least: float = _ASKEW) -> bool:
    return least < degrees % 90 < 90 - least


def _patches(colours: Picture, grey: Picture, letter: float) -> Iterator[_Patch]:
    pale = _pale(shrunk(grey, _TIMES), letter / _TIMES)
    inks = [(pale, False)]
    if colours.ndim > 2 and _coloured(np.ascontiguousarray(colours[::8, ::8])).any():
        coloured = _coloured(shrunk(colours, _TIMES))
        inks = [(coloured, True), (pale & (1 - spread(coloured, 2)), False)]
    for marks, is_coloured in inks:
        for group in _groups(marks, letter / _TIMES):
            own = cv2.fillConvexPoly(np.zeros_like(marks), group, 255) * marks
            inked = cv2.countNonZero(own)
            if inked > _SOLID * cv2.contourArea(_hull(own)) or _is_shading(own, inked, letter):
                continue
            x, y, width, height = cv2.boundingRect(group)
            mask = cv2.resize(own[y : y + height, x : x + width], None, fx=_TIMES, fy=_TIMES) // 128
            window = np.s_[y * _TIMES : (y + height) * _TIMES, x * _TIMES : (x + width) * _TIMES]
            if mask.any():
                yield _Patch(window, mask, is_coloured)


def _is_shading(marks: Picture, inked: int, letter: float) -> bool:
    """Tell whether much of it lies in bands, as the colours of a table do."""
    length, width = _BAND * letter / _TIMES, letter / _TIMES / 2
    bands = opened(marks, length, width) | opened(marks, width, length)
    return bool(cv2.countNonZero(bands) > inked / 10)


def _coloured(colours: Picture) -> Picture:
    """Return the ink whose colour is not the paper's."""
    paper = np.maximum(1, np.median(colours[::8, ::8], axis=(0, 1)))
    red, green, blue = cv2.split(cv2.transform(colours, np.diag(255 / paper)))
    vividness = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
    is_vivid = (vividness > _VIVID) & (vividness > spread(vividness, 2) // 2)
    return np.asarray(is_vivid.astype(np.uint8))


def _pale(grey: Picture, letter: float) -> Picture:
    """Return the large marks that are paler than the text, with the gaps where it crosses them."""
    lightness = cv2.divide(grey, ground(grey, 5 * letter), scale=255)
    tinted = (lightness < _PALE[1]).view(np.uint8)
    pale: Picture = tinted & (1 - spread(lightness < _PALE[0], 1))
    if cv2.countNonZero(opened(pale, 3, 3)) < _SHORTEST * letter**2:
        return np.zeros(grey.shape, np.uint8)
    pale = closed(cv2.morphologyEx(pale, cv2.MORPH_OPEN, np.ones((2, 2))), letter) & tinted
    return large_blobs(pale & ~opened(pale, _BAND * letter, 1), _LARGE * letter)


def _groups(marks: Picture, letter: float) -> list[Picture]:
    """Return the outline of each group of marks, largest first. Large marks stand further apart."""
    if not marks.any():
        return []
    reaches = np.zeros_like(marks)
    for outline in cv2.findContours(marks, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        side, length = sorted(cv2.minAreaRect(outline)[1])
        if length > letter / 2:
            reach = round(min(max(letter, 1.5 * side), 6 * letter))
            cv2.drawContours(reaches, [cv2.convexHull(outline)], 0, 1, reach)
    outlines = cv2.findContours(reaches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hulls = [
        cv2.convexHull(outline)
        for outline in outlines
        if max(sides := cv2.minAreaRect(outline)[1]) > _SHORTEST * letter
        if min(sides) > _LARGE * letter
    ]
    return sorted(hulls, key=cv2.contourArea, reverse=True)[:_MOST]


def _hull(mask: Picture) -> Picture:
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return np.asarray(cv2.convexHull(np.vstack(outlines)))


def _lifted(picture: Picture, mask: Picture, paper: int) -> Picture:
    """Make the mask's own ink as light as paper, and the text that shows through it black."""
    core = picture[mask > 0]
    darkest, own = np.percentile(core, (1, 35))
    own -= _EVEN / 4
    levels = np.interp(range(256), (min(darkest, own - 2 * _EVEN), own), (0, paper))
    return np.asarray(levels.astype(np.uint8)[picture])


def _frame_and_writing(mask: Picture, letter: float) -> tuple[bool, Picture]:
    """Return whether a line runs around the marks, and the marks without it."""
    hull = _hull(mask)
    rim = cv2.drawContours(np.zeros_like(mask), [hull], 0, 1)
    if np.mean(spread(mask, letter / 6)[rim > 0]) < _FRAMING:
        return False, mask
    return True, np.asarray(mask & (1 - spread(rim, letter / 2)))


def _crossed(text: Picture, mask: Picture, letter: float) -> int:
    """Count the letters that stick out from under the mask."""
    x, y, _, _ = letters_in(ink(text) * (1 - spread(mask, 1))).astype(int).T
    return int(np.count_nonzero(spread(mask, letter / 2)[y, x]))


def _in_same_tone(grey: Picture, text: Picture, mask: Picture, paper: int) -> Picture:
    """Add the thin strokes of the mask's ink, which were too like the text's edges to be found."""
    is_inked = grey < (np.median(grey[mask > 0]) + paper) / 2
    thin = opened((is_inked & (spread(text < paper / 2, 1) == 0)).astype(np.uint8), 3, 3)
    hull = cv2.fillConvexPoly(np.zeros_like(mask), _hull(mask), 1)
    return np.asarray(mask | closed(thin, 7) & hull & is_inked)


def _words(mask: Picture, outline: Picture, size: float, read: Read) -> str:
    alone = np.pad(255 - 255 * mask, 1, constant_values=255)
    level = cut_level(alone, outline, size)
    scale = min(1, _LETTER / size)
    small = cv2.resize(level, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, phrases = read(small, Lettering(size * scale, 0, sideways=False))
    sure = [p.text for p in phrases if p.confidence > _SURE and len(p.text) > 2]
    # The shadow of a crease takes in the page's own words, which are smaller than its marks.
    is_own = any(p.box[3] - p.box[1] > size * scale / 2 for p in phrases)
    return " ".join(sure) if is_own and 2 * len(sure) >= len(phrases) else ""
