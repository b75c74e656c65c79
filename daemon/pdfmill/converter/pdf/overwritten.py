"""Text that was painted over hidden text, as when a figure is whited out and typed again.

PDFium drops a glyph that stands where the same one was just painted. So 1,900 over a covered
1,200 would be read as 9. Such a page is read in stages of its painting, each by itself.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from pypdfium2 import raw

from pdfmill.converter.pdf.native import Handle, pdfium
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.text import Text
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import Word
from pdfmill.model.geometry import frame, moved
from pdfmill.model.places import Places

_MOST_READINGS = 7
"""Each costs a pass over the page. Stages that lie so many apart share one."""


def cuts_between(hidden: Sequence[Word], view: View, objects: Objects) -> list[int]:
    """Places in the order of painting that part each hidden word from the text over it."""
    cuts: list[int] = []
    for over, under in sorted(_overwritten(hidden, view, objects)):
        if not cuts or cuts[-1] <= under:
            # At the cover, if there is one, since no word is parted there.
            covers = (at for at in range(over, under, -1) if not _is_text(at, objects))
            cuts.append(next(covers, over))
    return cuts


def _overwritten(hidden: Sequence[Word], view: View, objects: Objects) -> Iterator[tuple[int, int]]:
    """Each run that lies over a hidden word in the same font, and that word, by their orders."""
    font = pdfium.FPDFTextObj_GetFont
    runs = objects.of_kind(raw.FPDF_PAGEOBJ_TEXT)
    boxes = objects.boxes(runs)
    for angle in {word.look.angle for word in hidden if not word.look.angle % 90}:
        places = Places([word for word in hidden if word.look.angle == angle])
        turn = frame(angle, view.width, view.height)
        for run, box in zip(runs, boxes, strict=True):
            for word in places.meeting(moved(box, turn)):
                over = objects.order[run]
                if word.order < over and font(objects.handles[word.order]) == font(run):
                    yield over, word.order


def _is_text(order: int, objects: Objects) -> bool:
    return bool(objects.kinds[order] == raw.FPDF_PAGEOBJ_TEXT)


class TextInStages:
    """A page's text, read from one cut to the next. It answers as a `Text` does."""

    def __init__(self, read: Callable[[], Text], objects: Objects, cuts: Sequence[int]) -> None:
        self._cuts = cuts
        stages = [objects.handles[a:b] for a, b in pairwise([0, *cuts, len(objects.handles)])]
        self._texts: list[Text] = []
        for first in range(min(len(stages), _MOST_READINGS)):
            with objects.only(set().union(*stages[first::_MOST_READINGS])):
                self._texts.append(read())
        words = [word for text in self._texts for word in text.words]
        self.words = sorted(words, key=lambda word: bisect(cuts, word.order))

    def parts(self, word: Word) -> list[Word]:
        return self._text_of(word).parts(word)

    def is_typed(self, word: Word) -> bool:
        return self._text_of(word).is_typed(word)

    def is_unmapped(self, word: Word) -> bool:
        return self._text_of(word).is_unmapped(word)

    def ink(self, word: Word) -> Box:
        return self._text_of(word).ink(word)

    def runs_of(self, word: Word) -> set[Handle]:
        return self._text_of(word).runs_of(word)

    def _text_of(self, word: Word) -> Text:
        return self._texts[bisect(self._cuts, word.order) % _MOST_READINGS]
