"""Glyphs that only their places or their ink make sense of."""

from collections.abc import Callable

from pdfmill.converter.pdf.mending.accents import with_accents
from pdfmill.converter.pdf.mending.bars import with_roots, with_short_bars
from pdfmill.converter.pdf.mending.compounds import PARTS, with_compounds
from pdfmill.converter.pdf.mending.misnamed import Ink, with_signs_named
from pdfmill.converter.pdf.mending.operators import OPERATORS, with_operators
from pdfmill.converter.pdf.mending.tracking import close_up
from pdfmill.converter.pdf.mending.vertical import turn_columns
from pdfmill.converter.pdf.symbols import LARGE
from pdfmill.converter.text.scripts import ACCENT, UNSPACED, beyond_ascii
from pdfmill.model.facts import Facts, Word


def mended(facts: Facts, is_typed: Callable[[Word], bool], ink_of: Ink) -> Facts:
    """`is_typed` tells whether the file has a space at a word's end."""
    text = "".join([word.text for word in facts.words])
    foreign = beyond_ascii(text)
    facts = with_signs_named(facts, text, ink_of)
    if "`" in text or ACCENT.search(foreign):
        facts = facts.with_words(with_accents(facts))
    if PARTS.search(foreign):
        facts = facts.with_words(with_compounds(facts.words))
    if not OPERATORS.isdisjoint(foreign) or any(word.look.symbols == LARGE for word in facts.words):
        facts = facts.with_words(with_operators(facts.words))
    if "√" in foreign:
        facts = with_roots(facts, ink_of)
    facts = with_short_bars(facts)
    close_up(facts.words, is_typed)
    if UNSPACED.search(foreign):
        turn_columns(facts.words, facts.width)
    return facts
