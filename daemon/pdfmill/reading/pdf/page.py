"""The one reading of a page: its facts, and the means to look at it again."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from pypdfium2 import raw

from pdfmill.model import Box
from pdfmill.reading.facts import Facts, Word, text_of
from pdfmill.reading.geometry import centre, holds
from pdfmill.reading.pdf.annotations import read_annotations, stamps_alone
from pdfmill.reading.pdf.drawing import read_drawing
from pdfmill.reading.pdf.mending import mended
from pdfmill.reading.pdf.native import Handle, handle_of, pdfium, string
from pdfmill.reading.pdf.objects import Objects
from pdfmill.reading.pdf.text import Text
from pdfmill.reading.pdf.view import View


class Reading:
    """It holds for as long as its view is open."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._objects = objects = Objects(view)
        text = Text(view, objects)
        words = text.words()
        if sum(word.look.angle == 180 for word in words) > len(words) / 2:
            # PDFium orders the runs of a line from the left, which here is from its end.
            with view.upside_down():
                text = Text(view, objects)
            words = text.words()
        self._text = text
        rules, shapes = read_drawing(objects)
        self._notes = notes = read_annotations(view)
        facts = Facts(
            view.width,
            view.height,
            words,
            text.parts,
            rules,
            shapes + notes.shapes,
            notes.links,
            notes.strikes,
            notes.fields,
        )
        self.facts = mended(facts, text.characters.is_typed, text.ink)

    def label(self) -> str | None:
        document = handle_of(self.view.page.pdf.raw)
        return string(pdfium.FPDF_GetPageLabel, document, self.view.number - 1) or None

    def added_text(self) -> list[tuple[str, Box]]:
        """What was typed or stamped on the page with a viewer."""
        if not self._notes.stamps:
            return self._notes.typed
        alone = stamps_alone(self.view)
        with closing(alone.page.pdf):
            facts = Reading(alone).facts
        stamps = []
        for box in self._notes.stamps:
            words = [w for w in facts.words if holds(box, *centre(facts.box_of(w)))]
            if text := text_of(words):
                stamps.append((text, box))
        return self._notes.typed + stamps

    def without(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave the runs that hold these words out of the page's pictures for a while."""
        return _inactive(self._runs(words))

    def only(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave all else out of them."""
        forms = self._objects.of_kind(raw.FPDF_PAGEOBJ_FORM)
        return _inactive(self._objects.order.keys() - self._runs(words).union(forms))

    def _runs(self, words: Iterable[Word]) -> set[Handle]:
        return {run for word in words for run in self._text.runs_of(word)}


@contextmanager
def _inactive(handles: set[Handle]) -> Iterator[None]:
    for handle in handles:
        pdfium.FPDFPageObj_SetIsActive(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, True)
