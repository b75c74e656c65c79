"""From a page's facts to the text that a reader sees there.

`hidden` first drops what cannot be seen. `sheet_of` does the rest, for each direction of text.
"""

from functools import partial

from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.visible.blanks import with_drawn_blanks, with_filled_blanks
from pdfmill.converter.page.visible.hidden import Visibility
from pdfmill.converter.page.visible.lines import spans_of
from pdfmill.converter.page.visible.marks import marked, parted_at_rules
from pdfmill.converter.page.visible.pixels import greys_in
from pdfmill.converter.page.visible.signs import redactions, with_bullets, with_drawn_signs
from pdfmill.converter.page.visible.ticks.cells import with_field_boxes, with_ruled_boxes
from pdfmill.converter.page.visible.ticks.drawn import with_drawn_boxes
from pdfmill.converter.page.visible.ticks.typed import spell_boxes, with_typed_boxes_ticked
from pdfmill.converter.page.visible.underscores import with_underscores
from pdfmill.converter.pdf.page import Reading
from pdfmill.model import Box
from pdfmill.model.facts import Word
from pdfmill.model.geometry import frame, inverse, moved

_FEW = 0.15
"""Of the page's characters. So few in one direction are side labels, which have no boxes."""


def sheet_of(seen: Visibility, angle: int, reading: Reading) -> Sheet:
    """Return the text that runs at this angle, on the page turned to suit it."""
    facts = seen.facts
    if angle % 90:
        words = [word for word in facts.words if word.look.angle == angle]
        return Sheet(facts.width, facts.height, spans_of(facts.with_words(words)))

    def greys(box: Box, *, with_text: bool) -> tuple[int, int]:
        shown = moved(box, inverse(frame(angle, reading.view.width, reading.view.height)))
        return greys_in(shown, reading, with_text=with_text)

    facts = parted_at_rules(marked(facts.turned(angle // 90)))
    facts = with_typed_boxes_ticked(with_field_boxes(facts), reading.glyphs.raw)
    spell_boxes(facts.words)
    hidden = [word for word in seen.hidden if word.look.angle == angle]
    bars = redactions(facts, hidden, partial(greys, with_text=True))
    facts = with_underscores(with_drawn_signs(facts))
    if not _are_side_labels(facts.words, seen.facts.words):
        facts = with_ruled_boxes(with_drawn_boxes(facts, partial(greys, with_text=False)))
    facts = with_bullets(with_filled_blanks(facts))
    facts = with_drawn_blanks(facts.with_words(facts.words + bars))
    return Sheet(facts.width, facts.height, spans_of(facts), facts.rules, facts.shapes)


def _are_side_labels(own: list[Word], every: list[Word]) -> bool:
    if not any(word.look.angle for word in every):
        return False
    return sum(len(word.text) for word in own) < _FEW * sum(len(word.text) for word in every)
