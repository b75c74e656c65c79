"""Signatures and other large handwriting, which would pass for headings."""

from msgspec import structs

from pdfmill.converter.ocr.picture import Phrase, Picture, patch
from pdfmill.converter.ocr.recognition.letters import ink_of
from pdfmill.converter.page.spans import Span, usual_size
from pdfmill.model.facts import ASCENT, DESCENT

_LARGE = 2.8
"""The height of a signature's box in the page's letters, at least."""
_PENNED = 0.17
"""The share of its box that a pen's strokes cover, at most. Type of that size covers more."""
_GIBBERISH, _PRINTED = 0.9, 0.98
"""OCR's confidence in a scrawl at most, and in a title in thin type at least."""
_WILD, _FEWEST_LETTERS = 0.6, 5
"""So many letters that are read with less confidence amid clear print are a scrawl of any size."""


def signatures_among(phrases: list[Phrase], page: Picture, letter: float) -> list[Phrase]:
    """Return none on a page that is mostly written by hand, where a guess is all there is."""
    printed = sum(len(p.text) for p in phrases if p.confidence >= _PRINTED)
    if 2 * printed < sum(len(p.text) for p in phrases):
        return []
    return [phrase for phrase in phrases if _is_signature(phrase, page, letter)]


def _is_signature(phrase: Phrase, page: Picture, letter: float) -> bool:
    """Tell whether it is a scrawl, of which OCR makes gibberish. A date or a sum is none."""
    is_guess = phrase.doubted and phrase.confidence < _GIBBERISH
    if not is_guess or sum(map(str.isdecimal, phrase.text)) >= 2:
        return False
    is_wordy = phrase.is_legible and sum(map(str.isalpha, phrase.text)) >= _FEWEST_LETTERS
    return (is_wordy and phrase.confidence < _WILD) or _is_penned(phrase, page, letter)


def with_handwriting_plain(
    found: dict[Phrase, Span], page: Picture, letter: float
) -> dict[Phrase, Span]:
    """Give the size of the text to the large handwriting that could be read."""
    plain, size = dict(found), usual_size(list(found.values()))
    for phrase, span in found.items():
        if phrase.confidence < _PRINTED and span.size > size and _is_penned(phrase, page, letter):
            top, bottom = span.baseline - ASCENT * size, span.baseline + DESCENT * size
            plain[phrase] = structs.replace(span, top=top, bottom=bottom, size=size, bold=False)
    return plain


def _is_penned(phrase: Phrase, page: Picture, letter: float) -> bool:
    own = patch(page, phrase.box)
    return min(own.shape) > _LARGE * letter and bool(ink_of(own).mean() < _PENNED)
