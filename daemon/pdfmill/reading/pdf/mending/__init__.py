"""Glyphs that only their places make sense of: loose accents, spaced letters, vertical writing."""

from collections.abc import Callable
from dataclasses import replace

from pdfmill.reading.facts import Facts
from pdfmill.reading.pdf.mending.accents import with_accents, with_negations
from pdfmill.reading.pdf.mending.tracking import close_up
from pdfmill.reading.pdf.mending.vertical import turn_columns
from pdfmill.reading.scripts import UNSPACED


def mended(facts: Facts, is_typed: Callable[[int], bool]) -> Facts:
    """`is_typed` tells whether the file has a space at a word's end."""
    text = "".join([word.text for word in facts.words])
    if not text.isascii() or "`" in text:
        facts = replace(facts, words=with_negations(with_accents(facts)))
    close_up(facts.words, is_typed)
    if not text.isascii() and UNSPACED.search(text):
        turn_columns(facts.words, facts.width)
    return facts
