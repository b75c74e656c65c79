"""Where a page's characters stand, in the PDF's own space."""

from collections.abc import Sequence
from math import dist

from pypdfium2 import raw

from pdfmill.converter.pdf.characters import Characters, Stretch
from pdfmill.converter.pdf.marked_content import MarkedContent
from pdfmill.converter.pdf.native import Handle
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.view import View
from pdfmill.model.geometry import centre, inverse, moved, then

Numbers = tuple[float, ...]


class Positions:
    """PDFium leaves a character in its form's space if a mark gives its text, as browsers do for
    ligatures and small capitals. It would then seem to lie off the page.
    """

    def __init__(
        self, view: View, characters: Characters, objects: Objects, marks: MarkedContent
    ) -> None:
        self._characters, self._objects = characters, objects
        self._unshown = inverse(view.matrix)
        runs = objects.of_kind(raw.FPDF_PAGEOBJ_TEXT) if objects.has_forms else []
        runs = [run for run in runs if objects.context(run).forms and marks.cluster(run)]
        inks = (centre(moved(box, self._unshown)) for box in objects.boxes(runs))
        self._inks = dict(zip(runs, inks, strict=True))

    def of(
        self, places: Sequence[Stretch], runs: Sequence[Handle]
    ) -> tuple[list[Numbers], list[Numbers]]:
        """The origin of each stretch's first character, and the box of its last."""
        origins = self._characters.origins([start for start, _ in places])
        boxes = self._characters.boxes([end - 1 for _, end in places])
        for at, run in enumerate(runs if self._inks else ()):
            if ink := self._inks.get(run):
                matrix = then(self._objects.context(run).matrix, self._unshown)
                origin = moved(origins[at] * 2, matrix)[:2]
                if dist(origin, ink) < dist(origins[at], ink):
                    left, bottom, right, top = moved(boxes[at], matrix)
                    origins[at], boxes[at] = origin, (left, top, right, bottom)
        return origins, boxes
