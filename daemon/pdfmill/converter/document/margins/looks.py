"""Margin text that shows itself by its place, type and words, with no other page to go by."""

import re

from pdfmill.converter.document.margins.page_numbers import NAMES_PAGE, NUMBER_AT_END
from pdfmill.converter.document.margins.strips import BODY_SHARE, LARGER, MARGIN, Strip

_OUTERMOST = 0.04
"""The share of the page's height, from its edge, in which body text is never set."""
_DEEPEST = 0.13
"""The same for the share in which a line may be margin text by its look alone."""
_LEAST_BODY = 50
"""Characters on a page, below which a lone number may be a part of what it says."""

NOTE = re.compile(r"[*†‡§¹²³]|\d{1,2}[.)]? ?[^\W\d].{15}|(?:Notes?|Sources?)\b")
_SENTENCE = re.compile(r"(?:\S+ ){6}.*[.:?]")
_NUMBER_THEN_TITLE = re.compile(r"\d{1,3} [^\W\d]")
_IMPRINT = re.compile(
    r"©|www\.|https?://| \| |\b(?:doi|issn|copyright|confidential|download\w*|rights reserved"
    r"|printed|published|digiti[sz]ed|vol\.|volume|rev\.|revision|version)(?!\w)",
    re.IGNORECASE,
)


def is_set_as_page_number(strip: Strip) -> bool:
    is_apart = strip.depth <= MARGIN or strip.gap > strip.line
    return is_apart and strip.depth < 2 * MARGIN and strip.rest > _LEAST_BODY


def is_marginal(strip: Strip) -> bool:
    text, is_header = strip.text, strip.kind == "header"
    if strip.depth > _DEEPEST or BODY_SHARE * len(text) > strip.rest or not strip.is_one_line:
        return False
    if NOTE.match(text) and not (is_header and text[0].isascii()):
        return False
    if is_header and strip.spread and not strip.heading and _NUMBER_THEN_TITLE.match(text):
        return True
    is_sentence = _SENTENCE.fullmatch(text)
    if strip.is_smaller and strip.depth <= MARGIN:
        return _reads_marginal(strip) or (strip.gap > strip.line and not is_sentence)
    if strip.is_larger or strip.heading:
        # A title may name a version or a volume too, but stands neither so high nor at the foot.
        may_be_title = is_header and strip.depth >= _OUTERMOST
        is_modest = strip.size < (1 + 2 * LARGER) * strip.body_size
        return not may_be_title and is_modest and _reads_marginal(strip)
    return _reads_marginal(strip) and not is_sentence


def _reads_marginal(strip: Strip) -> bool:
    if NAMES_PAGE.search(strip.text) or _IMPRINT.search(strip.text):
        return True
    styled = strip.is_smaller or len(strip.blocks) > 1 or strip.text.isupper()
    numbered = NUMBER_AT_END.search(strip.text) and not strip.is_numbered_label
    return strip.kind == "header" and bool(numbered) and (styled or strip.depth < _OUTERMOST)
