"""Joining an amount to its signs and its note's mark, which a statement sets in cells apart."""

import re

from pdfmill.converter.layout.alignment import LARGER, abreast
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.text.numerals import CURRENCIES

_REACH = 20.0
"""Ems from a currency sign at the left of its column to the amount at the right."""
_CLOSE = 1.0
"""Ems from an amount to the sign that ends it."""
_MARK_REACH = 2.0
"""Ems from an amount to the small mark of its note."""
_ENDINGS = frozenset({"%", ")", ")%", "%)"})
_NOTE_MARK = re.compile(r"\(\w\) ?")
_BETWEEN_SIGNS = re.compile(r"([$€£])[^$€£a-zA-Z]+ \1 ?")


def with_signs_joined(row: Row) -> Row:
    if any(_BETWEEN_SIGNS.fullmatch(span.text) for span in row):
        row = [part for span in row[:-1] for part in _without_next_sign(span)] + row[-1:]
    whole = row[:1]
    for span in row[1:]:
        if _are_one_amount(whole[-1], span):
            whole[-1] = joined([whole[-1], span])
        else:
            whole.append(span)
    return whole


def _without_next_sign(span: Span) -> Row:
    """In narrow columns, a sign stands nearer to the amount before it than to its own."""
    if not (span.words and span.text.rstrip().endswith(CURRENCIES)):
        return [span]
    *amount, sign = span.words()
    return [joined(amount), sign] if amount and sign.text.strip() in CURRENCIES else [span]


def _are_one_amount(before: Span, span: Span) -> bool:
    if LARGER * span.size < before.size and _NOTE_MARK.fullmatch(span.text):
        return is_numeric(before) and span.left - before.right < _MARK_REACH * before.size
    if before.text.strip() in CURRENCIES and not span.text.startswith(CURRENCIES):
        number, reach = span, _REACH
    elif span.text.strip() in _ENDINGS:
        number, reach = before, _CLOSE
    else:
        return False
    is_near = span.left - before.right < reach * span.size
    return is_near and is_numeric(number) and abreast(before, span)
