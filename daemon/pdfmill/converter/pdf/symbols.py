"""Fonts of signs, whose glyphs often come with codes that mean nothing.

Left as they are, 5 µg would read as 5 g, a ticked box as þ, x ⩽ 5 as x 6 5, and √2 as p2.
"""

LARGE = "cmex"
"""TeX's font of large signs. They hang from their origins, and are centred on the line's axis."""

_PRIVATE = 0xF000
"""What Windows adds to the codes of such a font."""
_BRACKET_PIECES = 0xF8EB
"""Where Adobe's private codes for them begin."""
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,-./0123456789:;<=>?",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
}
_WINGDINGS = {"☐": "o¨", "☑": "þ", "☒": "ýx", "✓": "ü", "✗": "û", "→": "àè", "•": "§Øqvnlwu\x9f"}


def _table(codes: str, signs: str) -> dict[int, str]:
    """A space stands for a glyph that says nothing by itself."""
    return {ord(code): sign.strip() for code, sign in zip(codes, signs, strict=True)}


SPELLINGS = {
    "symbol": {
        _PRIVATE + first + at: sign
        for first, signs in _SYMBOL.items()
        for at, sign in enumerate(signs)
    },
    "wingdings": {
        ord(code) + shift: sign
        for sign, codes in _WINGDINGS.items()
        for code in codes
        for shift in (0, _PRIVATE)
    },
    # These fonts of TeX's have none of these characters, so each is the bare code of a sign.
    "cmsy": _table("0123456789bcdehijkop\x0d\x1c\x1d", "′∞∈∋△▽\u0338 ∀∃⌊⌋⌈⌉⟨⟩|∥≀√◯≪≫"),
    "cmmi": _table("\x0f#$%&?`}", "ϵϑϖϱς⋆ℓ℘"),
    "msam": _table("\x03\x04&,.456<=>X]", "□■≳≜≲≼≦⩽≽≧⩾✓∡"),
    "txsyc": _table(",<", "≠∉"),
    LARGE: dict(enumerate("⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", _BRACKET_PIECES))
    | _table("0123456789PXQYRZpqrs", "()[][]||{}∑∑∏∏∫∫√√√√")
    | _table("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x10\x11", "()[]⌊⌋⌈⌉{()")
    | _table("\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b", "()[]⌊⌋⌈⌉{}")
    | _table('!"#@ADEHIhinoSTbcdefgz', ")[]()⟨⟩∮∮[]{}⋃⋂       "),
}
"""For `str.translate`, by the font's family."""

UNMAPPED = {LARGE: _table("()[\\{|}", "{}⋃⋂   ")}
"""Codes that mean themselves in a font that has a map."""
