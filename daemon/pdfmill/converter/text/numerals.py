"""Numbers, and Roman numerals as far as lists, notes and front matter count in them."""

import re
from itertools import product

NUMBER = r"\d+(?:[.,]\d+)*"
"""A pattern for the digits of one number, with its separators."""
_WHOLE_NUMBER = re.compile(r"\W*+\d[\d\W]*+\w{0,3}")
NUMERIC = re.compile(
    r"[-–—−+±<>≤≥~(\[$€£¥ ]*(?:\d|[.,]\d)[-–−\d\s.,:/%)\]*†‡§¶⁻⁰¹²³⁴-⁹]*"
    r"(?:[a-zA-Z]|[$€£¥]\)?)?|[-–—]+"
)
"""What a cell of numbers holds, where a unit in words would make it text."""
AMOUNT = re.compile(
    r"(?:[A-Z]{2,3}\$? ?)?[-–−+±<>≤≥~(#$€£¥₹ ]*[.,]?\d[-–−\d\s.,:/%)']*"
    r"(?:[$€£¥*]|[^\W\d]{1,3}[.²³]?)?"
)
"""A number, alone or with its currency or a short unit. Unlike `NUMERIC`, a dash is none."""
CURRENCIES = ("$", "€", "£")
"""The signs that may stand apart from their amount, as a word of their own."""
THOUSANDS = re.compile(r"\d{1,3} \d{3}(?:[,.]\d+)?")
"""One number, with a space between its thousands."""

ROMAN = "(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
"""A pattern for those of `NUMERALS`."""

_UNITS = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"
NUMERALS = ["x" * tens + units for tens, units in product(range(4), _UNITS)][1:]
"""From 1 to 39."""


def is_number(text: str) -> bool:
    """Tell whether the text is an amount, a date or the like, with at most a sign and a unit."""
    return bool(_WHOLE_NUMBER.fullmatch(text))


def value_of(number: str) -> int:
    """Return the value of digits or of small Roman letters, and 0 for anything else."""
    if number.isdecimal() and len(number) < 10:
        return int(number)
    return NUMERALS.index(number) + 1 if number in NUMERALS else 0
