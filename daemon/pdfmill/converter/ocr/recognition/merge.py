"""Making one line of two readings: the default model's, and Tesseract's in another script.

Tesseract's models for other scripts turn Latin words into nonsense, and are often sure of it. So
the first reading keeps each word that it has read soundly.
"""

from itertools import groupby
from typing import NamedTuple

from pdfmill.converter.ocr.recognition import foreign
from pdfmill.converter.ocr.recognition.letters import OcrWord
from pdfmill.converter.ocr.recognition.models import OcrLine
from pdfmill.converter.text.scripts import is_rtl

_LEGIBLE, _DOUBTED, _LIKELY, _SURE = 0.3, 0.6, 0.8, 0.93
"""Tesseract's confidence in a word."""
_SHORT = 2
"""A word of so many letters may look the same in two scripts by chance."""


class FinalLine(NamedTuple):
    text: str
    confidence: float
    doubted: bool = False
    unknown: str | None = None
    """The script of the words that are left out, or an empty string if it cannot be told."""


def merged(line: OcrLine, seen: list[OcrWord], script: str) -> FinalLine:
    """Its confidence is that of the words taken from `seen`, or 0 if they are not in the script."""
    if foreign.is_mostly_foreign(line):
        taken, kept = seen, []
    else:
        under = _paired(line, seen)
        taken = _replacements(under, script)
        kept = [word for word in line.words if not any(word in under[new] for new in taken)]
    written = "".join(word.text for word in taken)
    if not foreign.is_written_in(written, script):
        return FinalLine("", 0)
    runs = []
    for is_new, run in groupby(sorted(taken + kept, key=_middle), taken.__contains__):
        if is_new:  # Tesseract gives its words in reading order, which may be from the right.
            runs.append(" ".join(word.text for word in sorted(run, key=taken.index)))
        else:
            runs.append(foreign.with_omissions(list(run)))
    letters = list(filter(str.isalpha, "".join(runs)))
    # The default model takes some foreign letters for digits and signs.
    scraps = [word for word in kept if not word.text.isalpha()]
    return FinalLine(
        " ".join(reversed(runs) if 2 * sum(map(is_rtl, letters)) > len(letters) else runs),
        sum(word.confidence * len(word.text) for word in taken) / len(written),
        _has_unsure(taken, _DOUBTED) or _has_unsure(scraps, _LIKELY),
        "" if any(map(foreign.is_misread, kept)) else None,
    )


def _has_unsure(words: list[OcrWord], least: float) -> bool:
    return any(word.confidence < least and any(map(str.isalnum, word.text)) for word in words)


def _paired(line: OcrLine, seen: list[OcrWord]) -> dict[OcrWord, list[OcrWord]]:
    """Give each word of the second reading those of the first that lie most nearly under it."""
    under: dict[OcrWord, list[OcrWord]] = {new: [] for new in seen}
    for word in line.words:
        shared = {new: min(word.end, new.end) - max(word.start, new.start) for new in seen}
        if max([0, *shared.values()]):
            under[max(shared, key=shared.__getitem__)].append(word)
    return under


def _replacements(under: dict[OcrWord, list[OcrWord]], script: str) -> list[OcrWord]:
    """Choose the words of the second reading that stand in a line that has Latin script too."""

    def is_better(new: OcrWord) -> bool:
        if any(map(foreign.is_misread, under[new])):
            return new.confidence >= _LEGIBLE
        if script == "Vietnamese":  # Its model knows the Latin letters too.
            return new.confidence >= _LIKELY and not new.text.isascii()
        is_open = len(new.text) > _SHORT + 1 and not any(map(foreign.is_sound, under[new]))
        return is_open and new.confidence >= _SURE and foreign.is_written_in(new.text, script)

    def may_be_better(new: OcrWord) -> bool:
        """A word that could be of either script goes with its neighbours."""
        first = "".join(word.text for word in under[new])
        is_twin = len(new.text) > _SHORT and foreign.could_be_read_as(new.text, first)
        return is_better(new) or (new.confidence >= _LIKELY and (is_twin or not first))

    runs = [list(run) for is_open, run in groupby(under, may_be_better) if is_open]
    return [new for run in runs if any(map(is_better, run)) for new in run]


def _middle(word: OcrWord) -> float:
    return (word.start + word.end) / 2
