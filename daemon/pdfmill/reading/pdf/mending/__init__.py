"""Glyphs that only their places make sense of: loose accents, spaced letters, vertical writing."""

from collections.abc import Callable

from pdfmill.reading.facts import Facts
from pdfmill.reading.pdf.mending.accents import NOT, with_accents, with_negations
from pdfmill.reading.pdf.mending.tracking import close_up
from pdfmill.reading.pdf.mending.vertical import turn_columns
from pdfmill.reading.scripts import ACCENT, UNSPACED, beyond_ascii


def mended(facts: Facts, is_typed: Callable[[int], bool]) -> Facts:
    """`is_typed` tells whether the file has a space at a word's end."""
    text = "".join([word.text for word in facts.words])
    foreign = beyond_ascii(text)
    if "`" in text or ACCENT.search(foreign):
        facts = facts.with_words(with_accents(facts))
    if NOT in foreign:
        facts = facts.with_words(with_negations(facts.words))
    close_up(facts.words, is_typed)
    if UNSPACED.search(foreign):
        turn_columns(facts.words, facts.width)
    return facts
