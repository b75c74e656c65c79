"""A line's ink held against its reading, to find the letters that the model passed over.

The model is as sure of a line whose Cyrillic it has skipped as of any other, so its scores cannot
tell. Distances are in pixels of a line that is `LINE_HEIGHT` tall.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pdfmill.converter.ocr.picture import Picture, blobs_in, dark_part
from pdfmill.converter.text.scripts import UNSPACED

LINE_HEIGHT = 48
"""That of the lines that the model was trained on."""
_SHORTEST, _NARROWEST = 12, 7
"""A letter's height and width, at least. Anything less may be a stop, a speck or a rule."""
_FILLED = 0.15, 0.75
"""The share of its box that a letter fills. A tick or its box fills less, and a bullet more."""
_WIDE = 26
"""Letters that touch are counted by this width."""
_REACH, _REACH_WIDE, _REACH_TOUCHING, _REACH_IDEOGRAPH = 14, 4, 25, 24
"""How far the model may place a character: from a letter's middle, from a wide letter's side, from
the middle of one that touches others, and so much further for an ideograph of several parts."""
_WORD_GAP = 10
_WIDE_GAP, _WIDER, _WIDE_STEP = 18, 2.2, 1.7
"""A gap that is surely a space: its width, that against the line's usual gap, and the distance
between its two characters against the usual one."""
_MAY_BE_SPACED = re.compile(r"[A-Za-zÀ-ɏ\d:)•][A-Za-zÀ-ɏ\d(#]")
_NEW_WORD = re.compile(r"(?<=[A-Z\d:]{2})[A-Z][a-z]{2}")


class Character(NamedTuple):
    text: str
    at: float
    confidence: float


class OcrWord(NamedTuple):
    """What was read between two spaces, which may be nothing."""

    text: str
    start: float
    end: float
    confidence: float
    skipped: int = 0
    """How many of its letters have ink and no character."""
    letters: int = 0
    """How many its ink seems to have."""


class Letters(NamedTuple):
    """What a line's ink shows, whatever its script."""

    middles: Picture
    reaches: Picture
    """How far from each middle the letter's character may be placed."""
    gaps: Picture
    """Where there is room for a space."""
    wide_gaps: Picture
    """Those that are much wider than the gaps between its letters."""


def ink_of(line: Picture) -> Picture:
    """Return 1 where the letters are, be they darker or lighter than their ground."""
    inked = dark_part(line)
    return np.asarray(1 - inked if inked.mean() > 1 / 2 else inked)


def letters_of(line: Picture) -> Letters:
    blobs = blobs_in(inked := ink_of(line))
    _, top, width, height, area = blobs.T
    is_central = np.abs(2 * top + height - LINE_HEIGHT) < height + LINE_HEIGHT / 6
    is_letter = (height >= _SHORTEST) & (height < LINE_HEIGHT - 2) & (width >= _NARROWEST)
    is_stroked = (_FILLED[0] * width * height < area) & (area < _FILLED[1] * width * height)
    left, _, width, _, _ = blobs[is_central & is_letter & is_stroked].T
    counts = np.maximum(1, np.round(width / _WIDE)).astype(int)
    widths = np.repeat(width / counts, counts)
    places = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    [xs] = np.nonzero(inked[LINE_HEIGHT // 4 : -LINE_HEIGHT // 4].any(axis=0))
    clear, middles = np.diff(xs), (xs[1:] + xs[:-1]) / 2
    usual = np.median(clear[clear > 1]) if (clear > 1).any() else 0
    gaps = middles[clear > _WORD_GAP], middles[clear > max(_WIDE_GAP, _WIDER * usual)]
    reaches = np.maximum(widths / 2 + _REACH_WIDE, _REACH)
    reaches[np.repeat(counts > 1, counts)] = _REACH_TOUCHING
    return Letters(np.repeat(left, counts) + (places + 1 / 2) * widths, reaches, *gaps)


def with_lost_spaces(
    characters: Sequence[Character], gaps: Picture, wide_gaps: Picture
) -> Iterator[Character]:
    """The model may miss a space where the type changes, and a wide one in a fixed pitch."""
    text = "".join(c.text[0] for c in characters)
    steps = np.diff([c.at for c in characters])
    far = _WIDE_STEP * np.median(steps) if len(steps) > 1 else np.inf
    yield from characters[:1]
    for at, (before, character) in enumerate(pairwise(characters), 1):
        is_new = _NEW_WORD.match(text, at)
        if is_new or (steps[at - 1] >= far and _MAY_BE_SPACED.match(text, at - 1)):
            own = gaps if is_new else wide_gaps
            between = own[(before.at < own) & (own < character.at)]
            yield from (Character(" ", gap, 1) for gap in between[:1].tolist())
        yield character


def words_of(characters: Sequence[Character], letters: Letters, length: int) -> tuple[OcrWord, ...]:
    """Part a line at its spaces, and count what each word lacks."""
    written = [c for c in characters if c.text != " "]
    places = np.array([c.at for c in written])
    further = [_REACH_IDEOGRAPH * bool(UNSPACED.match(c.text)) for c in written]
    distances = np.abs(np.subtract.outer(letters.middles, places))
    skipped = letters.middles[~(distances < np.add.outer(letters.reaches, further)).any(axis=1)]
    cuts = [c.at for c in characters if c.text == " "]
    if len(skipped):
        # Beside a word that it skips, the model may skip the space too.
        beside = np.searchsorted(np.sort(letters.middles), letters.gaps)
        is_lost = np.pad(np.isin(np.sort(letters.middles), skipped), 1)
        cuts += letters.gaps[is_lost[beside] | is_lost[beside + 1]].tolist()
    edges, words = [0, *sorted(cuts), max([length, *places]) + 1], []
    for start, end in pairwise(edges):
        own = written[slice(*np.searchsorted(places, (start, end)))]
        lost = skipped[(start <= skipped) & (skipped < end)]
        if xs := [*(c.at for c in own), *lost]:
            text, least = "".join(c.text for c in own), min((c.confidence for c in own), default=0)
            extent = max(start, min(xs) - _WIDE / 2), min(end, max(xs) + _WIDE / 2)
            inked = np.count_nonzero((start <= letters.middles) & (letters.middles < end))
            words.append(OcrWord(text, *extent, least, len(lost), int(inked)))
    return tuple(words)
