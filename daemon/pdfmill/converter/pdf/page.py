"""The one reading of a page: its facts, and the means to look at it again."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, closing
from functools import partial

from pdfmill.converter.pdf.annotations import read_annotations, stamps_alone
from pdfmill.converter.pdf.drawing import read_drawing
from pdfmill.converter.pdf.mending import mended
from pdfmill.converter.pdf.native import Handle, handle_of, pdfium, string
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.overwritten import TextInStages
from pdfmill.converter.pdf.text import Text
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import Facts, Word, text_of
from pdfmill.model.geometry import centre, holds


class Reading:
    """It holds for as long as its view is open."""

    def __init__(self, view: View, cuts: Sequence[int] = ()) -> None:
        """`cuts` part the painting into stages, where text was written over."""
        self.view = view
        self.objects = objects = Objects(view)
        read = partial(_text, view, objects)
        self._text = text = TextInStages(read, objects, cuts) if cuts else read()
        rules, shapes = read_drawing(objects)
        self._notes = notes = read_annotations(view)
        facts = Facts(
            view.width,
            view.height,
            text.words,
            text.parts,
            rules,
            shapes + notes.shapes,
            notes.links,
            notes.strikes,
            notes.fields,
        )
        self.facts = mended(facts, text.is_typed, text.ink)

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

    def lacks_font(self, words: Iterable[Word]) -> bool:
        """Whether the file has neither the glyphs of some word nor their names.

        Its picture is then as wrong as its text, and OCR is sure of the wrong letters.
        """
        return any(
            self._text.is_unmapped(word)
            for word in words
            # A space or a digit then comes as a control code. Without one, the codes may be right.
            if not (word.look.embedded or word.text.isprintable())
            and word.look.painted
            and not word.look.symbols
            and len(word.text) > 1  # One by itself may be a bullet.
        )

    def without(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave the runs that hold these words out of the page's pictures for a while."""
        return self.objects.without(self._runs(words))

    def only(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave all else out of them."""
        return self.objects.only(self._runs(words))

    def _runs(self, words: Iterable[Word]) -> set[Handle]:
        return {run for word in words for run in self._text.runs_of(word)}


def _text(view: View, objects: Objects) -> Text:
    text = Text(view, objects)
    if sum(word.look.angle == 180 for word in text.words) > len(text.words) / 2:
        # PDFium orders the runs of a line from the left, which here is from its end.
        return Text(view, objects, upside_down=True)
    return text
