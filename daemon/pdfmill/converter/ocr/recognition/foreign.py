"""Telling the lines that are in a script that the default model lacks, by how it misreads them.

It skips most such letters. It takes some for the Latin letters that they look like. It has Greek
letters for formulas but none with an accent, and only some of the Vietnamese ones.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from pdfmill.converter.ocr.recognition.letters import OcrWord
from pdfmill.converter.ocr.recognition.models import OcrLine

OMITTED = "[…]"
"""What stands in a line for the words that were not read."""
_FEWEST_SKIPPED = 3
"""Fewer may be an icon, a tick box or a blot."""
_POOR, _SURE = 0.75, 0.9
"""Confidences: of a line that is mostly misread, and of a word that is right."""
_FEWEST_LETTERS = 5
_GREEK = re.compile("[Α-ω]")
_GREEK_WORD = re.compile(r"(?=(?:[^\W\d]*?[Α-ω]){3})[^\W\d]{5}")
_VIETNAMESE = re.compile("[ươƯƠ\u1ea0-\u1ef9]")
_LATIN = re.compile("[A-Za-zÀ-ɏ\u1ea0-\u1ef9]")
_ALIKE = str.maketrans(
    "АВЕЗКМНОРСТУХІавгезикмнопрстухьіΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορτυχ0",
    "ABE3KMHOPCTYXIabre3ukmhonpctyxbiABEZHIKMNOPTYXaikvoptuxO",
)
"""Each letter of another script, and the Latin one that the model may take it for."""
_TWINS = frozenset("ABCEHIKMNOPTXYZaceiopvxyАВСЕНІКМОРТХасеіорхуΑΒΕΖΗΙΚΜΝΟΡΤΥΧνο")
"""Letters that have the very same shape in another script."""
_UNLIKE = frozenset("DFGJLQRSWdfgjlqsw")
"""Latin letters that seldom stand for those of another script."""
_SMALL = re.compile("[a-z]")
_LONG_WORD = re.compile("[A-Za-z]{4}")
_ODD_CASE = re.compile(r"\b(?=\w*[a-z][BHKMT]\w*[a-z])[ABCEHKMOPTXaceopxy]{5,}\b")
"""Cyrillic has small letters that look like Latin capitals, so Москва is read as MocKBa."""


def is_foreign(line: OcrLine) -> bool:
    """Tell whether the line plainly has words that the model cannot read."""
    return line.skipped >= _FEWEST_SKIPPED or _holes(line) > 1 or script_of(line) is not None


def _holes(line: OcrLine) -> int:
    """Count the words that lack a letter. A tick or a box beside a word is likelier alone."""
    return sum(bool(word.skipped and _SMALL.search(word.text)) for word in line.words)


def may_be_foreign(line: OcrLine) -> bool:
    """Tell whether the line is worth a second reading, with no other sign on its page."""
    is_poor = line.confidence < _POOR and line.letters >= _FEWEST_LETTERS
    return is_foreign(line) or is_poor or bool(_holes(line) or _ODD_CASE.search(line.text))


def is_suspect(line: OcrLine) -> bool:
    """Tell whether the line is worth a second reading, on a page that has another script."""
    return may_be_foreign(line) or not all(map(is_sound, line.words))


def script_of(line: OcrLine) -> str | None:
    """Name the script, if the misreading gives it away."""
    if _GREEK_WORD.search(line.text):
        return "Greek"
    return "Vietnamese" if _VIETNAMESE.search(line.text) else None


def has_greek(line: OcrLine) -> bool:
    return bool(_GREEK.search(line.text))


def could_be_in(line: OcrLine, script: str) -> bool:
    """Rule out the models that would read the line confidently and wrongly."""
    if script == "Vietnamese":
        return line.confidence > _POOR and 2 * line.skipped < line.letters
    return script_of(line) in (None, script)


def is_written_in(text: str, script: str) -> bool:
    """Tell whether a second reading has letters that the first could not have given."""
    if script == "Vietnamese":
        return bool(_VIETNAMESE.search(text))
    letters = [c for c in text if c.isalpha() and not _LATIN.match(c)]
    return len(letters) > 1 and not _TWINS.issuperset(letters)


def is_plainly_latin(text: str) -> bool:
    """Tell whether the word has Latin letters that no other script's look like."""
    return len(text) > 2 and not _TWINS.issuperset(_LATIN.findall(text))


def is_misread(word: OcrWord) -> bool:
    return word.skipped > 0 or bool(_GREEK_WORD.search(word.text))


def is_sound(word: OcrWord) -> bool:
    return not is_misread(word) and word.confidence >= _SURE


def is_mostly_foreign(line: OcrLine) -> bool:
    """Tell whether the model has read too little of the line for its other words to be trusted."""
    whole = [word for word in line.words if not is_misread(word) and word.confidence > _POOR]
    sound = [word for word in whole if is_sound(word) and len(_LATIN.findall(word.text)) > 1]
    # Latin words this long do not come about by chance.
    return 4 * _length(sound) <= _length(line.words) and not any(
        _LONG_WORD.search(word.text) and set(word.text) & _UNLIKE for word in whole
    )


def _length(words: Sequence[OcrWord]) -> float:
    return sum(word.end - word.start for word in words)


def could_be_read_as(text: str, misread: str) -> bool:
    """Tell whether skipping some letters, and taking the rest by their shapes, gives the other."""
    shapes, others = (word.translate(_ALIKE).lower() for word in (text, misread))
    remaining = iter(shapes)
    return not text.isascii() and all(c in remaining for c in others if c.isalnum())


def with_omissions(words: Sequence[OcrWord]) -> str:
    """Write one sign in place of each run of misread words, and of the unsure ones beside them."""
    runs = [list(run) for _, run in groupby(words, is_sound)]
    return " ".join(
        OMITTED if any(map(is_misread, run)) else " ".join(word.text for word in run)
        for run in runs
    )
