"""Reading again, with Tesseract, the lines that are in a script that the default model lacks.

Nothing says which language a line is in, so a few lines are tried in each installed script, and
then in each language of the script that suits them.
"""

from collections.abc import Iterable, Sequence
from statistics import fmean

from pdfmill.converter.ocr.picture import Picture
from pdfmill.converter.ocr.recognition import foreign, tesseract
from pdfmill.converter.ocr.recognition.merge import FinalLine, merged
from pdfmill.converter.ocr.recognition.models import OcrLine
from pdfmill.converter.text.languages import SCRIPTS

_SAMPLES, _ROUNDS = 3, 4
"""So many lines are tried in every script, at most so many times on a page."""
_PROMISING, _RIGHT, _WELL, _FLAWLESS = 0.5, 0.8, 0.9, 0.94
"""Tesseract's confidence in a line. A neighbouring language or poor print gives the first."""
_WILD = 0.5
_POOR = 0.9
"""On a page that is mostly in another script, a line with less confidence is in that script too."""


def settle(
    lines: Sequence[OcrLine], crops: Sequence[Picture], languages: Sequence[str]
) -> list[FinalLine]:
    """Return the last word on each of a page's lines, given its first reading and its picture."""
    plain = [line for line in lines if foreign.is_foreign(line)]
    is_asked = foreign.is_suspect if plain else foreign.may_be_foreign
    trials = _Trials(lines, crops, languages)
    trials.search([at for at, line in enumerate(lines) if is_asked(line)])
    found = trials.winners(range(len(lines)), _RIGHT)
    for language in found:
        # A line of Vietnamese may lack only an accent, which leaves no sign.
        is_any = SCRIPTS[language] == "Vietnamese"
        due = [at for at, line in enumerate(lines) if is_any or foreign.is_suspect(line)]
        trials.read(trials.below(_FLAWLESS, due), language)
    for language in found:
        # Among so many foreign words the default model skips a Latin one too.
        due = [at for at, line in enumerate(lines) if foreign.is_mostly_foreign(line)]
        trials.read([at for at in due if trials.is_nearly(at, language)], language, "eng")
    share = sum(line.letters for line in plain) / max(1, sum(line.letters for line in lines))
    return [trials.best(at, found) or _unaided(line, share) for at, line in enumerate(lines)]


def _unaided(line: OcrLine, share: float) -> FinalLine:
    """Leave out what is misread. A `share` of the page's letters are in foreign lines."""
    script = foreign.script_of(line) or ""
    if share > 1 / 2 and line.confidence < _POOR and line.letters > 1:
        return FinalLine("", 0, unknown=script)
    if share < 1 / 4:
        # A barcode or a smear is read as a long run of wild guesses.
        is_foreign = foreign.is_foreign(line) and (line.confidence > _WILD or not line.text[3:])
    else:
        is_foreign = foreign.is_foreign(line) or line.skipped > 0
    if not is_foreign:
        return FinalLine(line.text, line.confidence, line.doubted)
    if foreign.is_mostly_foreign(line):
        return FinalLine("", 0, unknown=script)
    return FinalLine(foreign.with_omissions(line.words), line.confidence, unknown=script)


def legibility(
    lines: Sequence[OcrLine], crops: Sequence[Picture], languages: Sequence[str]
) -> float:
    """Return how well a few lines read in the script that suits them best, from 0 to 1."""
    trials = _Trials(lines, crops, languages)
    trials.try_scripts(range(len(lines)))
    return fmean(map(trials.score, range(len(lines))))


class _Trials:
    """What each language made of each of a page's lines, which are known by their places."""

    def __init__(
        self, lines: Sequence[OcrLine], crops: Sequence[Picture], languages: Sequence[str]
    ) -> None:
        self._lines, self._crops = lines, crops
        self._by_script: dict[str, list[str]] = {}
        for language in languages:
            self._by_script.setdefault(SCRIPTS[language], []).append(language)
        self._readings: list[dict[tuple[str, ...], FinalLine]] = [{} for _ in lines]

    def search(self, suspects: list[int]) -> None:
        """Find the languages of a few lines, read the rest in those, and go on with the others."""
        lines = self._lines
        suspects.sort(key=lambda at: (not foreign.is_foreign(lines[at]), -lines[at].skipped))
        for _ in range(_ROUNDS):
            samples, suspects = suspects[:_SAMPLES], suspects[_SAMPLES:]
            self.try_scripts(samples)
            for winner in self.winners(samples, _PROMISING):
                for language in self._by_script[SCRIPTS[winner]]:
                    self.read([at for at in samples if (winner,) in self._readings[at]], language)
                # A Latin word may be all that keeps a line from reading well.
                self.read(
                    [at for at in self.below(_RIGHT, samples) if self.is_nearly(at, winner)],
                    winner,
                    "eng",
                )
            for language in self.winners(samples, _RIGHT):
                self.read(suspects, language)
            suspects = [at for at in self.below(_WELL, suspects) if foreign.is_foreign(lines[at])]

    def try_scripts(self, places: Sequence[int]) -> None:
        for language, *_ in self._by_script.values():
            # Some Greek letters always show, and its model would read Cyrillic capitals too.
            is_greek = SCRIPTS[language] == "Greek"
            due = [at for at in places if not is_greek or foreign.has_greek(self._lines[at])]
            self.read(due, language)

    def read(self, places: Sequence[int], *languages: str) -> None:
        """Read the lines in the first language, with the help of any others."""
        script = SCRIPTS[languages[0]]
        due = [at for at in places if languages not in self._readings[at]]
        if due := [at for at in due if foreign.could_be_in(self._lines[at], script)]:
            seen = tesseract.read_lines([self._crops[at] for at in due], "+".join(languages))
            for at, words in zip(due, seen, strict=True):
                # With no sure Latin word, English only adds lookalikes and guesses.
                latin = [word for word in words if foreign.is_plainly_latin(word.text)]
                is_idle = languages[1:] and not any(word.confidence > _RIGHT for word in latin)
                reading = merged(self._lines[at], [] if is_idle else words, script)
                self._readings[at][languages] = reading

    def score(self, at: int) -> float:
        return max((reading.confidence for reading in self._readings[at].values()), default=0)

    def is_nearly(self, at: int, language: str) -> bool:
        """Tell whether the line reads best in the language, but not without a flaw."""
        reading = self._readings[at].get((language,))
        return reading is not None and 0 < reading.confidence == self.score(at) < _FLAWLESS

    def below(self, score: float, places: Iterable[int]) -> list[int]:
        return [at for at in places if self.score(at) < score]

    def winners(self, places: Iterable[int], least: float) -> list[str]:
        """Return the languages in which one of the lines reads best, and at least so well."""
        best = [
            languages[0]
            for at in places
            for languages, reading in self._readings[at].items()
            if reading.confidence == self.score(at) >= least
        ]
        return list(dict.fromkeys(best))

    def best(self, at: int, found: Sequence[str]) -> FinalLine | None:
        """A line that reads poorly is believed only in a language that the page has elsewhere."""
        least = _PROMISING if foreign.may_be_foreign(self._lines[at]) else _RIGHT
        own = [
            r for key, r in self._readings[at].items() if key[0] in found and r.confidence >= least
        ]
        return max(own, key=lambda reading: reading.confidence, default=None)
