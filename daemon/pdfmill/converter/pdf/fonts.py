"""What a font's name and flags say of its style."""

import re
from functools import lru_cache
from typing import NamedTuple

_BOLD = re.compile(
    r"(?i)bold|black|heavy|demi(?!light)|-medi(ital)?$|[-.,]bd?i?t?$|(cm|sf|ec)(ss|s)?bx?(ti|sl)?\d"
)
_ITALIC = re.compile(
    r"(?i)ital|obli|kursiv|slant|[-.,](bd?|bold)?it?$|(cm|sf|ec)(bx)?(ti|sl|bi|si)\d"
)
_MONO = re.compile(
    r"(?i)mono(?!type)|lettergothic|courier|consol|menlo|monaco|typewriter|code(pro|\b)|monl"
    r"|(cm|sf|ec|tx)s?l?tt"
)
_MATHS = re.compile(r"(?i)math|symbol|cm(mi|sy|ex)|ms[ab]m|(tx|px|mt)(mi|sy)")
_SYMBOLS = re.compile(
    r"(?i)(?P<symbol>symbol)|(?P<wingdings>wingdings(?![ -]?[23]))|(?P<msam>msam)"
    r"|(?P<cmsy>cmb?sy|lmmathsymbols|[pt]xb?sy\b)|(?P<cmex>cmex|lmmathextension|[pt]xb?ex\b)"
    r"|(?P<cmmi>cmmi|lmmathitalic)|(?P<txsyc>[pt]xb?syc)"
)
_FIXED_PITCH, _SLANTED, _FORCE_BOLD = 1, 1 << 6, 1 << 18


class Font(NamedTuple):
    bold: bool
    italic: bool
    mono: bool
    symbols: str


@lru_cache(maxsize=256)
def font_named(name: str, flags: int) -> Font:
    name, flags = name.rpartition("+")[2], max(flags, 0)
    symbols = str(found.lastgroup) if (found := _SYMBOLS.match(name)) else ""
    if symbols or _MATHS.search(name):  # A variable's slant is no emphasis.
        return Font(bold=False, italic=False, mono=False, symbols=symbols)
    return Font(
        bool(_BOLD.search(name) or flags & _FORCE_BOLD),
        bool(_ITALIC.search(name) or flags & _SLANTED),
        bool(_MONO.search(name) or flags & _FIXED_PITCH),
        symbols,
    )
