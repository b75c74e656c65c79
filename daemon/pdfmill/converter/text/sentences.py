"""Where a sentence ends, and how a caption begins."""

import re

STOPS = ".!?…"
"""These end a sentence if a space follows them."""
FULL_WIDTH_STOPS = "。！？؟।"
"""These end one wherever they stand."""
CLOSERS = r""""'”’»)\]」』）"""
"""Quotes and brackets that may follow a stop, ready to go in a character class."""
CAPTION = re.compile(
    r"(?i)(tab(le|leau|elle|la)?|fig(ure|ura)?|abb(ildung)?|exhibit)\b\.? ?\w?\W?\d"
)

_END = re.compile(
    rf"(?P<stop>[{STOPS}{FULL_WIDTH_STOPS}:])[{CLOSERS}]*(?:(?<!\d\.) ?\d{{1,3}}|[⁰¹²³⁴-⁹⁽⁾*†‡]+)?$"
)
_LONGEST_END = 12
"""Characters. Only so many are searched, however long the text is."""


def ends_sentence(text: str, *, or_colon: bool = False) -> bool:
    """Tell whether the text ends in a stop, before any closing quotes and a footnote's mark."""
    found = _END.search(text, max(0, len(text) - _LONGEST_END))
    return found is not None and (or_colon or found["stop"] != ":")
