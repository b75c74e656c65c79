"""The one reading of a page: its facts, and the means to draw it with some of them left out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from itertools import pairwise

from pypdfium2 import raw

from pdfmill.converter.pdf import signs
from pdfmill.converter.pdf.annotations import appearances_alone, read_annotations
from pdfmill.converter.pdf.entries import Entry, stored_entries, with_words
from pdfmill.converter.pdf.glyphs import Glyphs
from pdfmill.converter.pdf.native import string
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.roots import with_roots
from pdfmill.converter.pdf.spacing import close_up, mark_fixed_pitch, turn_columns, turn_stacks
from pdfmill.converter.pdf.view import View
from pdfmill.converter.pdf.words import Words
from pdfmill.converter.text.scripts import ACCENT, UNSPACED, beyond_ascii
from pdfmill.model.changes import recording
from pdfmill.model.facts import Facts, Word
from pdfmill.model.geometry import frame, moved
from pdfmill.model.places import Places

_MOST_STAGES = 7
"""Each costs a pass over the page. Stages of painting that lie so many apart share one."""


class Reading:
    """Everything that PDFium says of a page. Only drawing needs the view to be still open."""

    def __init__(self, view: View, cuts: Sequence[int] = ()) -> None:
        """`cuts` part the painting into stages that are read by themselves: see `cuts_over`."""
        self.view = view
        self._objects = objects = Objects(view)
        self.glyphs = Glyphs(view, objects, _stages(cuts, len(objects)))
        self.words = words = Words(view, objects, self.glyphs, cuts)
        for address, font in objects.fonts.items():
            if not font.named:
                mark_fixed_pitch([word for word in words.all if word.look.font == address])
        notes = read_annotations(view)
        facts = Facts(
            view.width,
            view.height,
            words.all,
            words.parts,
            objects.rules,
            objects.shapes + notes.shapes,
            notes.links,
            notes.strikes,
        )
        self.facts = _with_signs_read(facts, words)
        self.label = string(raw.FPDF_GetPageLabel, view.page.pdf, view.number - 1) or None
        self._notes = notes

    def entries(self, angle: int) -> list[Entry]:
        """Return what was entered with a viewer, on a page whose text runs at this angle."""
        entries = stored_entries(self.view, self._notes)
        written = {e.index for e in entries if e.kind == "stamp" or (e.text and e.kind != "tick")}
        if not written:
            return entries
        alone = appearances_alone(self.view, written)
        with closing(alone.page.pdf), recording():  # Its changes are not those of this page.
            return with_words(entries, Reading(alone).facts, angle)

    def without(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave the runs that hold these words out of the page's pictures for a while."""
        return self._objects.without(set().union(*map(self.words.runs_of, words)))

    def only(self, words: Iterable[Word]) -> AbstractContextManager[None]:
        """Leave all else out of them."""
        return self._objects.only(set().union(*map(self.words.runs_of, words)))

    def cuts_over(self, hidden: Sequence[Word]) -> list[int]:
        """Return places in the order of painting that part hidden words from the text over them.

        PDFium drops a glyph that stands where the same one was just painted, so 1,900 typed over a
        whited-out 1,200 would read as 9. Such a page must be read again, in stages.
        """
        cuts: list[int] = []
        for over, under in sorted(self._overwritten(hidden)):
            if not cuts or cuts[-1] <= under:
                # The best place is at the cover, if there is one, since no word is parted there.
                covers = (at for at in range(over, under, -1) if at not in self._objects.runs)
                cuts.append(next(covers, over))
        return cuts

    def _overwritten(self, hidden: Sequence[Word]) -> Iterator[tuple[int, int]]:
        """Yield the order of each run that lies over a hidden word in its font, and the word's."""
        objects = self._objects
        for angle in {word.look.angle for word in hidden if not word.look.angle % 90}:
            places = Places([word for word in hidden if word.look.angle == angle])
            turn = frame(angle, self.view.width, self.view.height)
            for run in objects.runs:
                for word in places.meeting(moved(objects.ink_of(run), turn)):
                    if word.order < run and word.look.font == objects.font_of(run):
                        yield run, word.order


def _stages(cuts: Sequence[int], count: int) -> list[list[int]]:
    stages = [range(start, end) for start, end in pairwise([0, *cuts, count])] if cuts else []
    firsts = range(min(len(stages), _MOST_STAGES))
    return [[at for stage in stages[first::_MOST_STAGES] for at in stage] for first in firsts]


def _with_signs_read(facts: Facts, words: Words) -> Facts:
    """Apply the rules that need glyphs' places or ink. Each runs only if its characters occur."""
    text = "".join([word.text for word in facts.words])
    foreign = beyond_ascii(text)
    facts = signs.with_signs_named(facts, text, words.ink)
    if "`" in text or ACCENT.search(foreign):
        facts = signs.with_accents(facts)
    if signs.COMPOUND_PARTS.search(foreign):
        facts = facts.with_words(signs.with_compounds(facts.words))
    if "√" in foreign:
        facts = with_roots(facts, words.ink)
    close_up(facts.words, words.ends_in_space)
    turn_stacks(facts.words, facts.width, facts.height)
    if UNSPACED.search(foreign):
        turn_columns(facts.words, facts.width, facts.height)
    return facts
