"""What a font's name and flags say of its style, and what the codes of a font of signs mean.

Left as they are, 5 µg would read as 5 g, a ticked box as þ, x ⩽ 5 as x 6 5, and √2 as p2.
"""

import ctypes
import re
from functools import lru_cache
from string import ascii_letters
from typing import Any, NamedTuple

from pypdfium2 import raw

from pdfmill.converter.pdf import stand_in
from pdfmill.converter.pdf.native import string
from pdfmill.converter.text.signs import WINDOWS_FONTS, by_code, spelled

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
    r"(?i)(?P<greek>symbol(mt|ps|psmt|std)?\b)|(?P<symbol>symbol)"
    r"|(?P<wingdings>wingdings(?![ -]?[23]))|(?P<msam>msam)"
    r"|(?P<cmsy>cmb?sy|lmmathsymbols|[pt]xb?sy\b)|(?P<cmex>cmex|lmmathextension|[pt]xb?ex\b)"
    r"|(?P<cmmi>cmmi|lmmathitalic)|(?P<txsyc>[pt]xb?syc)"
    r"|(?P<wingdings2>wingdings[ -]?2)|(?P<wingdings3>wingdings[ -]?3)|(?P<webdings>webdings)"
    r"|(?P<icons>font ?awesome|material ?(icons|symbols)|glyphicons|icomoon|segoe ?mdl2)"
    r"|(?P<map>esri)|(?P<rupee>rupee)|(?P<mathpi>universal-greekwithmathpi|mathematicalpi-one)"
    r"|(?P<pi>universal(std)?-newswithcommpi|adobepistd)"
)
_RARE_LIGATURES = re.compile(r"(?i)calibri|carlito|aptos|bierstadt|lato|corbel|candara")
_FIXED_PITCH, _SLANTED, _FORCE_BOLD = 1, 1 << 6, 1 << 18
_BAKOMA = re.compile(r"(?:\w{6}\+)?Dc[a-z]+\d+")
_TEX_TEXT = re.compile(r"(?i)(?:\w{6}\+)?cm(?:r|b|bx|ti|sl|ss|ssi|ssbx|bxti|bxsl)\d+")

TEX_LIGATURES = {"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"}
TEX_LIGATURES |= {"↵": "ff", "\x00": "ffi", "✏": "ffl"}
"""Their bare codes in TeX's text fonts, and then the names that macOS gives them."""

BAKOMA = "bakoma"
"""TeX's text fonts as TrueType, which Scientific Word embeds with no encoding."""
GREEK = "greek"
"""Symbol itself, and none of the other fonts whose names begin so."""
LARGE = "cmex"
"""TeX's font of large signs. They hang from their origins, and are centred on the line's axis."""

_BRACKET_PIECES = 0xF8EB
"""Where Adobe's private codes for them begin."""


SPELLINGS = {
    **WINDOWS_FONTS,
    GREEK: WINDOWS_FONTS["symbol"],
    # Font Awesome's ticks, crosses and boxes, and then those of Material Icons.
    "icons": dict.fromkeys(range(0xE000, 0xF900), "•")
    | by_code("\uf00c\uf00d\uf096\uf046\uf14a\ue5ca\ue876\ue5cd\ue835\ue834", "✓✗☐☑☑✓✓✗☐☑"),
    "map": dict.fromkeys(range(0x21, 0x100), ""),  # A map's hatching and markers.
    # These fonts of TeX's have none of these characters, so each is the bare code of a sign.
    "cmsy": by_code("0123456789bcdehijkop\x0d\x1c\x1d", "′∞∈∋△▽\u0338 ∀∃⌊⌋⌈⌉⟨⟩|∥≀√◯≪≫")
    | by_code("¡¢£¤¸»¼", "-·×∗≥∼≈")  # As matplotlib writes them, and then as macOS does.
    | by_code("⇤⇥⇠⇡⌧", "∗×∼≈≪"),
    "cmmi": by_code("\x0f#$%&?`}", "ϵϑϖϱς⋆ℓ℘")
    | by_code("®¯°±²³´¶¸¹º»¼½¾¿ÁÂÃ", "αβγδϵζηιλμνξπρστϕχψ")
    | by_code("↵✏⇣⌘✓⌫⇠⇡⇢⌧", "αϵζηθνξπρτ"),
    "rupee": by_code("`", "₹"),
    "mathpi": {},
    "pi": {},
    "msam": by_code("\x03\x04&,.456<=>X]", "□■≳≜≲≼≦⩽≽≧⩾✓∡"),
    # PDFium takes their codes for the Macintosh's. They are those of Windows, with ligatures.
    BAKOMA: {
        ord(bytes([code]).decode("mac_roman")): sign
        for code, sign in {
            **{code: chr(code) for code in range(0xC0, 0x100)},
            **dict(zip(b"\x91\x92\x93\x94\x96\x97", "''\"\"–—", strict=True)),
            **dict(zip(b"\x85\x87\xa2\xa4\xad", ("fi", "fl", "ffi", "ff", "ffl"), strict=True)),
        }.items()
    },
    "txsyc": by_code(",<", "≠∉"),
    LARGE: dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", _BRACKET_PIECES))
    | by_code("0123456789PXQYRZpqrs", "()[][]||{}∑∑∏∏∫∫√√√√")
    | by_code("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x10\x11", "()[]⌊⌋⌈⌉{()")
    | by_code("\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b", "()[]⌊⌋⌈⌉{}")
    | by_code('!"#@ADEHIhinoSTbcdefgz', ")[]()⟨⟩∮∮[]{}⋃⋂       "),
}
"""What each code stands for, by the font's family."""

# TeX's TrueType and older Type 1 fonts repeat their control codes from ¡ on, less two places.
SPELLINGS[LARGE] |= by_code(
    "¡¢£¤¥¦§¨©ª\xad®¯°±²³´µ¶·¸¹º»¼½¾¿ÀÃ", "()[]⌊⌋⌈⌉{}⟨⟩|∥/\\()()[]⌊⌋⌈⌉{}⟨⟩("
)

UNMAPPED_SPELLINGS = {
    LARGE: by_code("()[\\{|}", "{}⋃⋂   "),
    "mathpi": by_code("1235689,.#$abgm", "+-×=±°′<>≤≥αβγμ")
    | by_code("cdefhjklnprstuvxzCDFGLPQSV", "ψδεφηξκλνπρστθωχζΨΔΦΓΛΠΘΣΩ"),
    "pi": dict.fromkeys(range(0x21, 0x100), "•"),
}
"""Codes that mean themselves in a font that has a map."""

MAPPED_SPELLINGS = {GREEK: {ord(letter): spelled(letter, "Symbol") for letter in ascii_letters}}
"""Names that a font cannot mean, since it has no such glyphs."""


class Font(NamedTuple):
    bold: bool
    italic: bool
    mono: bool
    symbols: str
    """Its key in `SPELLINGS`, if its codes need spelling out."""
    embedded: bool = True
    stand_in: bool = False
    ligatures: bool = False
    named: bool = True
    """PDFium gives neither name nor flags for a Type 3 font, as which browsers print web fonts."""


def read_font(address: int) -> Font:
    handle = ctypes.cast(address, raw.FPDF_FONT)
    name = string(raw.FPDFFont_GetBaseFontName, handle, encoding="latin-1")
    font = _font_named(name, raw.FPDFFont_GetFlags(handle))
    if not raw.FPDFFont_GetIsEmbedded(handle):
        size = ctypes.c_size_t()
        raw.FPDFFont_GetFontData(handle, None, 0, size)
        return font._replace(embedded=False, stand_in=size.value == len(stand_in.FONT))
    # Where the encoding is mistaken, Ö is the ligature fi, which is narrower than an O.
    if _BAKOMA.fullmatch(name) and 0 < _width(handle, "Ö") < _width(handle, "O"):
        return font._replace(symbols=BAKOMA)
    return font


def is_tex_text(address: int) -> bool:
    handle = ctypes.cast(address, raw.FPDF_FONT)
    return bool(
        _TEX_TEXT.fullmatch(string(raw.FPDFFont_GetBaseFontName, handle, encoding="latin-1"))
    )


def _width(font: Any, letter: str) -> float:
    width = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(font, ord(letter), 1, width)
    return width.value


@lru_cache(maxsize=256)
def _font_named(name: str, flags: int) -> Font:
    name, flags = name.rpartition("+")[2], max(flags, 0)
    symbols = str(found.lastgroup) if (found := _SYMBOLS.match(name)) else ""
    if symbols or _MATHS.search(name):  # A variable's slant is no emphasis.
        return Font(bold=False, italic=False, mono=False, symbols=symbols)
    return Font(
        bool(_BOLD.search(name) or flags & _FORCE_BOLD),
        bool(_ITALIC.search(name) or flags & _SLANTED),
        bool(_MONO.search(name) or flags & _FIXED_PITCH),
        symbols,
        ligatures=bool(_RARE_LIGATURES.match(name)),
        named=bool(name),
    )
