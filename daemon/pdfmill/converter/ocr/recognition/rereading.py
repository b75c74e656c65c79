"""Reading an unsure word again, from other pictures of it.

The model loses letters where the type is narrow for the height of its box, and is misled by dot
leaders and by the edges of the next line. Distances are in pixels of a line `LINE_HEIGHT` tall.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.picture import Picture, blobs_in
from pdfmill.converter.ocr.recognition.letters import (
    LINE_HEIGHT,
    Character,
    Letters,
    OcrWord,
    ink_of,
    letters_of,
    words_of,
)
from pdfmill.converter.ocr.recognition.models import OcrLine, at_line_height, characters_in, judged
from pdfmill.converter.text.scripts import UNSPACED

_SURE = 0.85
"""A word with a letter that scores less is read again."""
_BETTER, _LIKELY = 0.9, 0.7
"""The weight with which another reading replaces the first, and if that has only half as much."""
_GUESS = 0.3
"""A number with less weight gives way if the other readings agree on its digits."""
_HOPELESS = 0.6
"""A line with less sureness is a scrawl or in another script, and will read no better."""
_MOST_WORDS = 60
"""So many are read again on a page, which bounds its time."""
_WIDER = 1.35
"""How much a word is stretched."""
_MARGIN = 0.2
"""What a close cut leaves above and below the letters, as a share of their height."""
_LEEWAY = 16
"""How far apart two readings may place one letter."""
_SKIPPED = 0.5
"""What each letter that a reading skips leaves of its weight."""


class _Reading(NamedTuple):
    characters: list[Character]
    weight: float

    @property
    def text(self) -> str:
        return "".join(c.text for c in self.characters)


def reread(lines: Sequence[OcrLine], crops: Sequence[Picture]) -> list[OcrLine]:
    """Return a page's lines with the best reading of each unsure word. Numbers go first."""
    due = [
        (at, word)
        for at, line in enumerate(lines)
        for word in line.words
        if line.sureness > _HOPELESS and (word.confidence < _SURE or _lost(word))
    ]
    due.sort(key=lambda each: not _digits(each[1].text))
    settled = list(lines)
    for at, word in due[:_MOST_WORDS]:
        settled[at] = _with_word_reread(settled[at], word, crops[at])
    return settled


def _with_word_reread(line: OcrLine, word: OcrWord, crop: Picture) -> OcrLine:
    picture = at_line_height(crop)
    letters, length = letters_of(picture), picture.shape[1]
    spaces = [0, *(c.at for c in line.characters if c.text == " "), np.inf]
    after = int(np.searchsorted(spaces, (word.start + word.end) / 2))
    start, end = spaces[after - 1 : after + 1]
    readings = [_between(line.characters, start, end, letters)]
    # The words on both sides show the model how tall a capital is.
    first = max(0, min(spaces[max(0, after - 2)], start - LINE_HEIGHT))
    last = min(length, max(spaces[: after + 2][-1], end + LINE_HEIGHT))
    for characters in _other_readings(crop, first, last):
        readings.append(_between(characters, start, end, letters))
        if readings[1].text == readings[0].text and readings[1].weight > _SURE:
            break
    best = _best(readings)
    before = [c for c in line.characters if c.at <= start]
    new = judged([*before, *best.characters, *(c for c in line.characters if c.at >= end)], picture)
    rivals = [each for each in readings if _digits(each.text) != _digits(best.text)]
    is_disputed = best.weight < _SURE and any(each.weight > best.weight for each in rivals)
    is_disputed |= line.disputed or (best is not readings[0] and best.weight <= _LIKELY)
    return new._replace(doubted=new.doubted or is_disputed, disputed=is_disputed)


def _best(readings: list[_Reading]) -> _Reading:
    """The first stands unless the others make a good case, since all may be guesses."""
    votes = {a.text: sum(b.weight for b in readings if b.text == a.text) for a in readings}
    best = max(readings, key=lambda reading: (votes[reading.text], reading.weight))
    is_good = best.weight > min(_BETTER, max(_LIKELY, 2 * readings[0].weight))
    return best if is_good or _is_outvoted(*readings) else readings[0]


def _is_outvoted(first: _Reading, *others: _Reading) -> bool:
    """Tell whether it is a guess at a number, for which both the others have the same digits."""
    if len(others) < 2 or others[0].text != others[1].text:
        return False
    is_as_long = 0 < len(_digits(first.text)) == len(_digits(others[0].text))
    return is_as_long and first.weight < min(_GUESS, max(other.weight for other in others))


def _other_readings(crop: Picture, start: float, end: float) -> Iterator[list[Character]]:
    """Read a part of the line cut close, and then stretched. The places are the whole line's."""
    scale = len(crop) / LINE_HEIGHT
    part = crop[:, int(start * scale) : int(end * scale) + 1]
    if not part.size:
        return
    part = cv2.normalize(part, np.empty_like(part), 0, 255, cv2.NORM_MINMAX)
    wide = cv2.resize(part, None, fx=_WIDER, fy=1, interpolation=cv2.INTER_CUBIC)
    for picture in map(at_line_height, (_cut_close(part), wide)):
        ratio = (end - start) / picture.shape[1]
        yield [c._replace(at=start + c.at * ratio) for c in characters_in(picture)]


def _cut_close(part: Picture) -> Picture:
    _, top, _, height, _ = blobs_in(ink_of(part)).T
    is_own = (top < len(part) / 2) & (top + height > len(part) / 2) & (height < len(part))
    if not is_own.any():
        return part
    first, last = top[is_own].min(), (top + height)[is_own].max()
    margin = _MARGIN * (last - first)
    return part[max(0, round(first - margin)) : round(last + margin)]


def _between(line: Sequence[Character], start: float, end: float, letters: Letters) -> _Reading:
    """Take the words between two spaces of the first reading. One across a space spoils it all."""
    words = [list(own) for is_space, own in groupby(line, lambda c: c.text == " ") if not is_space]
    words = [w for w in words if start < (w[0].at + w[-1].at) / 2 < end]
    if words and (words[0][0].at < start - _LEEWAY or words[-1][-1].at > end + _LEEWAY):
        return _Reading([], 0)
    own = [c for c in line if words and words[0][0].at <= c.at <= words[-1][-1].at]
    own = [c._replace(at=min(max(c.at, start + 1), end - 1)) for c in own]
    is_own = (start < letters.middles) & (letters.middles < end)
    letters = letters._replace(middles=letters.middles[is_own], reaches=letters.reaches[is_own])
    lost = sum(map(_lost, words_of(own, letters, int(max([0, *letters.middles])))))
    least = min((c.confidence for word in words for c in word), default=_SKIPPED)
    # By itself, a boxy digit is easily taken for a Chinese character.
    lost += len(line) == 1 and bool(UNSPACED.match(line[0].text))
    return _Reading(own, least * _SKIPPED**lost)


def _lost(word: OcrWord) -> int:
    """Count the letters that it lacks. One of two like digits is lost with no hole to show it."""
    return max(word.skipped, word.letters - len(word.text) if word.text.isdecimal() else 0)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
