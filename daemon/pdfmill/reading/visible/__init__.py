"""From a page's facts to the text that a reader sees there.

`hidden` first drops what cannot be seen. `sheet_of` does the rest, for each direction of text.
"""

from dataclasses import replace

from pdfmill.model import Box
from pdfmill.reading.geometry import frame, inverse, moved
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.pdf.view import View
from pdfmill.reading.visible.bars import redactions
from pdfmill.reading.visible.boxes import with_boxes
from pdfmill.reading.visible.bullets import with_bullets
from pdfmill.reading.visible.hidden import Sight
from pdfmill.reading.visible.lines import spans_of
from pdfmill.reading.visible.marks import marked, parted_at_rules
from pdfmill.reading.visible.pixels import greys_in
from pdfmill.reading.visible.typed_boxes import spell_boxes


def sheet_of(sight: Sight, angle: int, view: View) -> Sheet:
    """The text that runs at this angle, on the page turned to suit it."""
    facts = sight.facts
    if angle % 90:
        words = [word for word in facts.words if word.look.angle == angle]
        return Sheet(facts.width, facts.height, spans_of(replace(facts, words=words)))

    def greys(box: Box) -> tuple[int, int]:
        return greys_in(moved(box, inverse(frame(angle, view.width, view.height))), view)

    facts = parted_at_rules(marked(facts.turned(angle // 90)))
    spell_boxes(facts.words)
    bars = redactions(facts, [word for word in sight.hidden if word.look.angle == angle], greys)
    facts = with_bullets(with_boxes(facts, greys))
    spans = spans_of(replace(facts, words=facts.words + bars) if bars else facts)
    return Sheet(facts.width, facts.height, spans, facts.rules, facts.shapes)
