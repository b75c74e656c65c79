"""What OCR does not read, measured from the ink: a line's size, weight, pitch and bullet."""

import re
import unicodedata
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from pdfmill.converter.ocr.picture import Phrase, Picture, blobs_in, dark_part
from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import ASCENT, DESCENT
from pdfmill.model.runs import Style

_TALL, _SHORT, _IDEOGRAPH = 0.73, 0.52, 0.9
"""Ems: the height of a capital or an ascender, of an x, and of a Chinese character."""
_BOX = 1.25
"""Ems: the height of the box that OCR puts around a line."""
_PITCH = 0.6
"""Ems: the width of a letter in a fixed pitch."""
_SAME_SIZE = 0.1
"""The share by which the measures of letters or lines of one size may differ."""
_FEWEST_WIDE, _NARROWEST = 6, 1.6
"""A line of so many characters is at most so many times as large as its width suggests."""
_CONTRAST = 64
"""Grey levels between ink and paper, at least."""
_BOLD = 1.16
"""The width of a bold stroke against the body's, at least."""
_IN_STEP = 0.8
"""How well the letters of a fixed pitch keep to it, from 0 for not at all to 1."""
_FEWEST_LETTERS = 12
"""Fewer may keep to a pitch by chance."""
_LONG_LINE = 30
"""Letters."""
_NEXT_LINE = 3
"""Ems from one line of a listing to the next, with a blank one between, at most."""
_BULLET = 0.15, 0.69
"""Ems across, at least and at most."""
_BULLET_REACH = 2.5
"""Ems from a bullet to its text, at most."""

_TALL_LETTER = re.compile(r"[A-ZÀ-ÞЀ-ЯΆ-ίβδζθλξό-ώбйфёіїbdfhkl\dל\u0600-\u10ff]")
_RINGS = frozenset("oO0。°·•●○")
"""What OCR may make of a bullet."""
_LETTERED = re.compile(r"(?i)[a-np-z][.)]")
"""An item's letter, which may be as small and round as a bullet."""
_READ_BULLET = re.compile(r"(?:(?P<letter>[oO0])|[。°·]) ?(?=[^\W\d])")


class _Measure(NamedTuple):
    """In pixels."""

    left: float
    right: float
    baseline: float
    size: float
    stroke: float = 0
    letters: tuple[tuple[int, int, int], ...] = ()
    """The left, width and height of each, from the left."""


def spans_of(phrases: list[Phrase], picture: Picture, scale: float) -> dict[Phrase, Span]:
    """`scale` is the picture's pixels to a point."""
    if not phrases:
        return {}
    measures = {phrase: _measure(phrase, picture) for phrase in phrases}
    body = median(m.size for phrase, m in measures.items() for _ in phrase.text)
    stroke = median(m.stroke for phrase, m in measures.items() for _ in phrase.text)
    typed = _in_fixed_pitch(measures)
    bold = {p for p, m in measures.items() if m.stroke > _BOLD * stroke and p not in typed}
    sizes = _sizes(measures, bold, body) | typed
    spans, bullets = {}, []
    markers = [phrase for phrase in phrases if _LETTERED.fullmatch(phrase.text.strip())]
    for phrase, line in measures.items():
        size = sizes[phrase]
        text, left = _with_bullet_read(phrase.text.strip(), line, size), line.left
        bullet = _bullet_before(text, line, size, picture)
        if bullet and not any(_covers(marker, bullet, line) for marker in markers):
            size = body if typed.pop(phrase, None) else size  # An item that is mostly code.
            text, left = f"• {text}", bullet
            bullets.append((bullet, line))
        box = left, line.baseline - ASCENT * size, line.right, line.baseline + DESCENT * size
        left, top, right, bottom = (at / scale for at in box)
        runs = ((text, Style(code=True)),) if phrase in typed else ()
        is_bold = phrase in bold and size >= body
        spans[phrase] = Span(
            text, left, top, right, bottom, round(size / scale, 1), is_bold, bool(runs), runs=runs
        )
    for phrase in [phrase for phrase, span in spans.items() if span.text in _RINGS]:
        if any(_covers(phrase, *bullet) for bullet in bullets):
            del spans[phrase]  # The line beside it has it already.
    return spans


def _covers(phrase: Phrase, x: float, line: _Measure) -> bool:
    """Tell whether the phrase was read at this place on the line."""
    left, top, right, bottom = phrase.box
    return left <= x + 1 <= right and top < line.baseline < bottom + line.size / 2


@cache
def ems(character: str) -> float:
    """About how wide it is."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.28 if character in " .,:;'!|()-Iijlft" else 0.68 if character.isupper() else 0.52


def _measure(phrase: Phrase, picture: Picture) -> _Measure:
    left, top, right, bottom = (max(0, round(at)) for at in phrase.box)
    patch, height = picture[top:bottom, left:right], bottom - top
    is_sideways = height > 2 * (right - left) and len(phrase.text) > 2
    size = max(1, right - left if is_sideways else min(height, 2 * (right - left))) / _BOX
    by_box = _Measure(left, right, (top + bottom + size) / 2 - DESCENT * size, size)
    if is_sideways or not patch.size or not any(map(str.isalnum, phrase.text)):
        return by_box
    blobs = blobs_in(inked := dark_part(patch))
    # What does not cross the middle is a dot, a rule or a part of the next line.
    crossing = (blobs[:, 1] < height / 2) & (blobs[:, 1] + blobs[:, 3] > height / 2)
    x, y, wide, tall, _ = blobs[crossing].T
    if not len(x):
        return by_box
    # Tails hang below the line, so it is at the foot of the higher half of the letters.
    baseline = float(np.median(np.sort(y + tall)[: len(x) // 2 + 1]))
    rises = baseline - y
    size = float(np.mean(rises[rises >= (1 - _SAME_SIZE) * rises.max()]))
    if median(map(ems, filter(str.isalnum, phrase.text))) == 1:
        size = float((y + tall).max() - y.min()) / _IDEOGRAPH
    else:
        size /= _TALL if _TALL_LETTER.search(phrase.text) else _SHORT
    is_cut = y.min() == 0 and right - left > height and len(phrase.text) >= _FEWEST_WIDE
    if is_cut and size > _NARROWEST * (fitting := _size_by_width(phrase)):
        # Its letters touch those of the line above, so only its box can be trusted.
        size, baseline = fitting, (height + fitting) / 2 - DESCENT * fitting
    outline = (inked[1:] != inked[:-1]).sum() + (inked[:, 1:] != inked[:, :-1]).sum()
    stroke = float(2 * inked.sum() / max(outline, 1))
    first, last = left + int(blobs[:, 0].min()), left + int((blobs[:, 0] + blobs[:, 2]).max())
    letters = sorted(zip((left + x).tolist(), wide.tolist(), tall.tolist(), strict=True))
    return _Measure(first, last, top + baseline, max(size, 1), stroke, tuple(letters))


def _size_by_width(phrase: Phrase) -> float:
    return (phrase.box[2] - phrase.box[0]) / sum(map(ems, phrase.text))


def _sizes(measures: dict[Phrase, _Measure], bold: set[Phrase], body: float) -> dict[Phrase, float]:
    """Each line's size, as the middle one of those that it cannot be told from."""
    sizes: dict[Phrase, float] = {}
    for is_bold in (False, True):
        lines = [p for p in measures if (p in bold) == is_bold and p.text[3:]]
        if not is_bold:
            sizes |= {p: body for p in lines if abs(measures[p].size / body - 1) < _SAME_SIZE}
        rest = sorted((p for p in lines if p not in sizes), key=lambda p: measures[p].size)
        while rest:
            largest = measures[rest[0]].size * (1 + _SAME_SIZE)
            alike = [p for p in rest if measures[p].size < largest]
            size = median(measures[p].size for p in alike)
            # A bold heading may be only a little larger than the body.
            sizes |= dict.fromkeys(alike, body if abs(size / body - 1) < _SAME_SIZE / 2 else size)
            del rest[: len(alike)]
    known = {body, *sizes.values()}
    for phrase in measures.keys() - sizes.keys():  # Too short to be measured well.
        _, sizes[phrase] = min((abs(size - measures[phrase].size), size) for size in known)
    return sizes


def _in_fixed_pitch(measures: dict[Phrase, _Measure]) -> dict[Phrase, float]:
    """The lines that are, with their size. A short one must be next to a long one to tell."""
    pitches = {}
    for phrase, line in measures.items():
        # Figures and Chinese have one pitch in any font.
        letters = sum(c.isalpha() and c.isascii() for c in phrase.text)
        if min(2 * letters, len(line.letters)) >= _FEWEST_LETTERS and phrase.text.isascii():
            tried = _PITCH * line.size * np.geomspace(0.75, 1.33, 10 * len(phrase.text))
            steps = _in_step(line, tried)
            if steps.max() > _IN_STEP:
                pitches[phrase] = float(tried[steps.argmax()])
    if not any(_is_surely_typed(phrase, measures[phrase]) for phrase in pitches):
        return {}
    usual = median(pitches.values())
    sizes = {
        phrase: (usual if abs(pitch / usual - 1) < _SAME_SIZE else pitch) / _PITCH
        for phrase, pitch in pitches.items()
    }
    downwards = sorted(measures, key=lambda phrase: measures[phrase].baseline)
    for known, phrase in (*pairwise(downwards), *pairwise(reversed(downwards))):
        line = measures[phrase]
        if known in sizes and phrase not in sizes and len(line.letters) < _FEWEST_LETTERS:
            is_near = abs(line.baseline - measures[known].baseline) < _NEXT_LINE * sizes[known]
            pitch = np.array([_PITCH * sizes[known]])
            if is_near and (not line.letters or _in_step(line, pitch)[0] > _IN_STEP):
                sizes[phrase] = sizes[known]
    return sizes


def _is_surely_typed(phrase: Phrase, line: _Measure) -> bool:
    """Capitals and digits are of about one width in any font, so they keep to a pitch by chance."""
    return sum(map(str.islower, phrase.text)) >= _FEWEST_LETTERS or len(line.letters) > _LONG_LINE


def _in_step(line: _Measure, pitches: Picture) -> Picture:
    """For each pitch, how nearly the letters' centres are whole numbers of it apart."""
    centres = np.array([left + width / 2 for left, width, _ in line.letters])
    phases = (2 * np.pi * centres / pitches[:, None]).astype(np.float32)
    return np.asarray(np.hypot(np.cos(phases).mean(axis=1), np.sin(phases).mean(axis=1)))


def _is_dot(width: float, height: float, em: float) -> bool:
    """A nought is taller, and narrower than it is tall."""
    return max(width, height) < min(_BULLET[1] * em, (1 + 3 * _SAME_SIZE) * min(width, height))


def _with_bullet_read(text: str, line: _Measure, em: float) -> str:
    """A ring that was read as a letter or a sign is small, and stands apart from its line."""
    if not (found := _READ_BULLET.match(text)):
        return text
    if found["letter"]:
        if len(line.letters) < 2:
            return text
        (left, width, height), (following, _, _), *_ = line.letters
        if not _is_dot(width, height, em) or following - left - width < em * _BULLET[1]:
            return text
    return f"• {text[found.end() :]}"


def _bullet_before(text: str, line: _Measure, em: float, picture: Picture) -> float | None:
    """Where the dot, ring or square begins that stands alone before the line."""
    if len(text) < 2 or not (text[0].isalpha() or text[0] in '(["“'):
        return None
    left = max(0, round(line.left - (_BULLET_REACH + 1) * em))
    top = max(0, round(line.baseline - em))
    patch = picture[top : round(line.baseline + DESCENT * em), left : round(line.left)]
    if not patch.size or int(patch.max()) - int(patch.min()) < _CONTRAST:
        return None
    blobs = [b for b in blobs_in(dark_part(patch)).tolist() if max(b[2:4]) > _BULLET[0] * em]
    if not blobs:
        return None
    *others, (x, y, width, height, _) = sorted(blobs)
    is_level = _BULLET[0] < (line.baseline - top - y - height / 2) / em < _BULLET[1]
    is_alone = x > em and all(x - other[0] - other[2] > em for other in others)
    # What touches the line is a piece of its first letter.
    is_alone &= x + width < patch.shape[1]
    return left + x if _is_dot(width, height, em) and is_level and is_alone else None
