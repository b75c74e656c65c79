"""Notes and terms in the left margin, each of which is read before the text beside it."""

from bisect import bisect
from itertools import pairwise
from statistics import median_low

from pdfmill.converter.layout.alignment import (
    Flow,
    abreast,
    mostly,
)
from pdfmill.converter.layout.region import Evidence
from pdfmill.converter.page.spans import Span, bounds, is_numeric, slabs, usual_size
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import ends_sentence

PARAGRAPH_GAP = 0.45
"""Ems of white space at which a paragraph may have ended."""
_UNLIKE = 0.07
"""The share by which the size of a note in the margin differs from that of the prose, at least."""
LIST_LINES = 8
"""In each of two columns of short entries, at least."""
_MARGIN_LINES = 4
"""Lines that may run on in a margin, however few do beside it."""


def is_sidebar(side: list[Span], main: list[Span], flow: Flow) -> bool:
    """Whether a narrow margin holds headings or notes, set unlike the prose."""
    (left, _, right, _), (main_left, _, main_right, _) = bounds(side), bounds(main)
    running = [s for s in main if s in flow]
    if not running or right - left > (main_right - main_left) / 2:
        return False
    if sum(s in flow for s in side) > max(len(running), _MARGIN_LINES):
        return False  # The narrow side is the prose, and the other a chart with its notes.
    size = usual_size(running)
    return mostly(
        (s.bold or abs(s.size - size) > _UNLIKE * size) and has_word(s.text) for s in side
    ) and mostly(not is_numeric(s) for s in main)


def is_menu(side: list[Span], main: list[Span], page: Evidence) -> bool:
    """Tell whether the margin is a list of its own, whose entries head no paragraph."""
    gap = PARAGRAPH_GAP * page.em
    entries, starts = ([slab[0] for slab in slabs(own, gap)] for own in (side, main))
    heads = sum(any(abs(entry.top - start.top) < page.em for start in starts) for entry in entries)
    return len(entries) >= LIST_LINES and 2 * heads < len(entries)


def are_terms(notes: list[list[Span]], main: list[Span], em: float) -> bool:
    """Whether these are terms or headings, flush with each other, and one to a paragraph."""
    if len(notes) < 3 or any(len(note) > 1 or not _is_term(note[0].text) for note in notes):
        return False
    lefts = {round(note[0].left / em) for note in notes}
    tops = [paragraph[0].top for paragraph in slabs(main, PARAGRAPH_GAP * em)]
    return len(lefts) <= 2 and len({bisect(tops, note[0].middle) for note in notes}) == len(notes)


def _is_term(text: str) -> bool:
    return has_word(text) and len(text.split()) <= 3 and not text[0].islower()


def interleaved(margin: list[Span], main: list[Span], page: Evidence) -> list[list[Span]]:
    """Each note in the margin comes before the paragraph that it stands beside."""
    leading = [page.flow[line].top - line.bottom for line in main if line in page.flow]
    gap = max(PARAGRAPH_GAP * page.em, median_low(leading or [0]) + PARAGRAPH_GAP * page.em / 2)
    notes = slabs(margin, gap)
    paragraphs = [part for slab in slabs(main, gap) for part in _items_beside(slab, notes)]
    parts: list[list[Span]] = [[]]
    for note in notes:
        while paragraphs and bounds(paragraphs[0])[3] < note[0].middle:
            parts[-1] += paragraphs.pop(0)
        parts += [note, []]
    parts[-1] += [span for paragraph in paragraphs for span in paragraph]
    return parts


def _items_beside(lines: list[Span], notes: list[list[Span]]) -> list[list[Span]]:
    """Part the lines at each one that has a note beside it, and follows the end of a sentence."""
    items = [lines[:1]]
    for above, line in pairwise(lines):
        if ends_sentence(above.text.strip()) and any(abreast(note[0], line) for note in notes):
            items.append([])
        items[-1].append(line)
    return items
