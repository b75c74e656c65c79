"""Roman numerals, as far as lists, notes and front matter count in them."""

from itertools import product

ROMAN = "(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
"""A pattern for those of `NUMERALS`."""

_UNITS = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"
NUMERALS = ["x" * tens + units for tens, units in product(range(4), _UNITS)][1:]
"""From 1 to 39."""


def value_of(number: str) -> int:
    """Of one in figures or in small Roman letters. 0 if it is neither."""
    if number.isdecimal() and len(number) < 10:
        return int(number)
    return NUMERALS.index(number) + 1 if number in NUMERALS else 0
