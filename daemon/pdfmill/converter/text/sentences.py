"""Where a sentence ends, and what stands on a line of its own and is no sentence."""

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
FIELD = re.compile(r"[^\W\d][\w./#-]*(?: [\w./#-]+){0,2} ?:(?: |$)")
"""The label of a value, at the start of a line."""
ADDRESS = re.compile(
    r"""
      ^(?:[A-Z]{1,2}-)?\d{5}[ ][A-ZÀ-Ý] | ^\d{4}[ ]?[A-Z]{2}[ ][A-Z] | ^[A-Z]{1,2}-\d{4}[ ][A-Z]
    | [A-Z],?[ ]\d{5}(?:-\d{4})?$ | \b[A-Z]{1,2}\d\w?[ ]\d[A-Z]{2}\b
    | (?i: \b\d+\w?,?[ ](?:[\w.]+[ ]){1,3}(?:street|st|road|rd|avenue|ave|lane|drive|blvd)\b
         | ^\d+,?[ ](?:rue|avenue|chemin|boulevard)[ ] | \bp\.?[ ]?o\.?[ ]box
         | (?:stra(?:ß|ss)e|str\.|weg|gasse|platz|allee|straat|laan)[ ]\d{1,3}\b
         | ^(?:attn|tel|phone|fax)\b\.?:?[ ] )
    """,
    re.VERBOSE,
)
"""A postcode with its town, a street with its number, or a telephone."""

_END = re.compile(
    rf"(?P<stop>[{STOPS}{FULL_WIDTH_STOPS}:])[{CLOSERS}]*(?:(?<!\d\.) ?\d{{1,3}}|[⁰¹²³⁴-⁹⁽⁾*†‡]+)?$"
)
_LONGEST_END = 12
"""Characters. Only so many are searched, however long the text is."""


def ends_sentence(text: str, *, or_colon: bool = False) -> bool:
    """Tell whether the text ends in a stop, before any closing quotes and a footnote's mark."""
    found = _END.search(text, max(0, len(text) - _LONGEST_END))
    return found is not None and (or_colon or found["stop"] != ":")
