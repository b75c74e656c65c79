"""Holding a line's numbers against its ink: the model confuses points and commas, and loses gaps.

Distances are in pixels of a line that is `LINE_HEIGHT` tall.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pdfmill.converter.ocr.picture import Picture, blobs_in
from pdfmill.converter.ocr.recognition.letters import LINE_HEIGHT, Character, ink_of

_POINT_OR_THOUSANDS = re.compile(r"(?<=\d)\.(?=\d{3}(?!\d))")
_TAIL = 0.13
"""How far a comma hangs below the digits beside it, at least, as a share of their height."""
_NUMBERS = re.compile(r"[-+$€£\d.,% ]{3,}")
_WHOLE = re.compile(r"[-+$€£]?\d+(?:(?:[.,]\d+)+%?|%)")
"""A number that has a point, a comma or a percent sign."""
_GROUP = re.compile(r"\d{3}(?!\d)")
"""It may be the thousands of the number before it."""
_SPACE, _WIDE_GAP = 8, 26
"""Between two numbers at least, and within one at most."""


def with_commas(characters: Sequence[Character], line: Picture) -> list[Character]:
    """A point before three digits is a comma if it has a tail."""
    checked = list(characters)
    for point in _POINT_OR_THOUSANDS.finditer("".join(c.text[0] for c in characters)):
        before, mark, after = characters[point.start() - 1 : point.end() + 1]
        if _has_tail(line, before.at, after.at):
            checked[point.start()] = mark._replace(text=",")
    return checked


def _has_tail(line: Picture, start: float, end: float) -> bool:
    """Tell whether the small mark between the digits at these two places hangs below them."""
    left, top, width, height, _ = blobs_in(ink_of(line)).T
    middle, foot = left + width / 2, top + height
    is_near = (start - LINE_HEIGHT / 2 < middle) & (middle < end + LINE_HEIGHT)
    is_digit = is_near & (top < LINE_HEIGHT / 2.5) & (foot > LINE_HEIGHT / 2)
    if not is_digit.any():
        return False
    baseline, tall = np.median(foot[is_digit]), np.median(height[is_digit])
    is_mark = (start < middle) & (middle < end) & (baseline - tall / 2 < top) & (top < baseline)
    return bool((is_mark & (height > width) & (foot > baseline + _TAIL * tall)).any())


def is_row_of_numbers(text: str) -> bool:
    return bool(_NUMBERS.fullmatch(text))


def gaps_between_numbers(characters: Sequence[Character], line: Picture) -> list[float]:
    """Return where one cell's number ends and the next begins, as shares of the line's length."""
    text = "".join(c.text[0] for c in characters)
    [xs] = np.nonzero(ink_of(line)[LINE_HEIGHT // 4 : -LINE_HEIGHT // 4].any(axis=0))
    widths, middles = np.diff(xs), (xs[1:] + xs[:-1]) / 2
    cuts = []
    for a, b in pairwise(at for at, letter in enumerate(text) if letter != " "):
        own = widths * ((characters[a].at < middles) & (middles < characters[b].at))
        if not (own.any() and text[a] in "0123456789%" and text[b] not in ".,%"):
            continue
        before, after = text[: a + 1].split()[-1], text[b:].split()[0]
        is_whole = _WHOLE.fullmatch(before) or (_WHOLE.fullmatch(after) and not _is_group(after))
        is_wide = own.max() > _WIDE_GAP and (b > a + 1 or np.sum(widths > own.max() / 2) == 1)
        if is_wide or (is_whole and b > a + 1 and own.max() > _SPACE):
            cuts.append(float(middles[own.argmax()]) / line.shape[1])
    return cuts


def _is_group(number: str) -> bool:
    return bool(_GROUP.match(number)) and not number.endswith("%")
