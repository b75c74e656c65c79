"""Fonts of signs, whose glyphs often come with codes that mean nothing.

Left as they are, 5 µg would read as 5 g, a ticked box as þ, and x ≠ y as x 6= y.
"""

_PRIVATE = 0xF000
"""What Windows adds to the codes of such a font."""
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,-./0123456789:;<=>?",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
}
_WINGDINGS = {"☐": "o¨", "☑": "þ", "☒": "ýx", "✓": "ü", "✗": "û", "→": "àè", "•": "§Øqvnlwu\x9f"}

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
    # TeX's fonts of signs have no figures, so each of these is the bare code of a sign.
    "cmsy": dict(zip(b"0123456789", [*"′∞∈∋△▽\u0338", "", *"∀∃"], strict=True)),
    "cmex": dict(zip(b"0123456789PXQYRZ", "()[][]||{}∑∑∏∏∫∫", strict=True)),
}
"""For `str.translate`, by the font's family."""
