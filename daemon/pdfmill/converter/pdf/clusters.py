"""Words in scripts whose glyphs stack and change places, as those of India and Thailand do."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace

from pypdfium2 import raw

from pdfmill.converter.pdf.marked_content import MarkedContent
from pdfmill.converter.pdf.native import Handle
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.scripts import CLUSTERED
from pdfmill.model import Box
from pdfmill.model.facts import TOUCH, Word
from pdfmill.model.geometry import frame, moved

_GAP = 0.2
"""Ems between the ink of two clusters, beyond which a space stands between them."""
_STACK = 0.6
"""Ems above or below the line, within which a glyph is stacked on it."""


def as_painted(
    glyphs: list[Word], view: View, objects: Objects, marks: MarkedContent
) -> Iterator[Word]:
    """Only the order of painting is the order of reading.

    A cluster has its text in a mark, which PDFium may repeat for each of its glyphs.
    """
    runs = objects.of_kind(raw.FPDF_PAGEOBJ_TEXT)
    clusters = {objects.order[run]: marks.cluster(run) for run in runs}
    inks: dict[Handle | None, list[Box]] = defaultdict(list)
    for cluster, box in zip(clusters.values(), objects.boxes(runs), strict=True):
        inks[cluster].append(box)
    first_runs: dict[Handle, int] = {}
    for glyph in sorted(glyphs, key=lambda glyph: glyph.order):
        if not (cluster := clusters[glyph.order]):
            yield glyph
        elif first_runs.setdefault(cluster, glyph.order) == glyph.order:
            turn = frame(glyph.look.angle, view.width, view.height)
            glyph.right = max(glyph.right, *(moved(box, turn)[2] for box in inks[cluster]))
            yield glyph


def in_words(
    glyphs: Iterable[Word], loose: Container[int], is_typed: Callable[[int], bool]
) -> dict[Word, list[Word]]:
    """Each word with its glyphs. Those that start at a `loose` place stay by themselves."""
    words: dict[Word, list[Word]] = {}
    word = None
    for glyph in glyphs:
        if word and glyph.start not in loose and _goes_on(word, words[word][-1], glyph):
            word.text, word.right = word.text + glyph.text, max(word.right, glyph.right)
            words[word].append(glyph)
        else:
            words[word := replace(glyph)] = [glyph]
        word.after = " " if is_typed(glyph.end) else None
    return words


def _goes_on(word: Word, last: Word, glyph: Word) -> bool:
    em, stacks = glyph.look.size, bool(CLUSTERED.match(glyph.text))
    is_alike = last.look is glyph.look or (stacks and last.look.size == em)
    is_level = abs(glyph.baseline - word.baseline) < (_STACK if stacks else TOUCH) * em
    is_near = last.left - em < glyph.left < word.right + _GAP * em
    return not word.after and is_alike and is_level and is_near
