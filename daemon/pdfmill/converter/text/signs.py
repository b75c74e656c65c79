"""What the codes of Windows's fonts of signs stand for."""

import re
from functools import lru_cache

_PRIVATE = 0xF000
"""What Windows adds to the codes of such a font."""
_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,-./0123456789:;<=>?",
    0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xC4: "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
}
_FAMILY = re.compile(r"(?i)\W*(symbol|wingdings(?: [23])?|webdings)(?: ?mt)?\d?\W*")
_CODE = re.compile("[!-\x9f\xa1-\xff\uf020-\uf0ff]")


def by_code(codes: str, signs: str) -> dict[int, str]:
    """A space stands for a glyph that says nothing by itself."""
    return {ord(code): sign.strip() for code, sign in zip(codes, signs, strict=True)}


def _icons(codes: str, signs: str, ones: dict[int, str] | None = None) -> dict[int, str]:
    """Any other icon becomes a bullet. Each of the `ones` begins ten numbers in rings."""
    table = dict.fromkeys(range(0x21, 0x100), "•") | by_code(codes, signs)
    table |= {at + n: chr(ord(one) + n) for at, one in (ones or {}).items() for n in range(10)}
    return table | {_PRIVATE + code: sign for code, sign in table.items()}


WINDOWS_FONTS = {
    "symbol": {
        _PRIVATE + first + at: sign
        for first, signs in _SYMBOL.items()
        for at, sign in enumerate(signs)
    },
    "wingdings": _icons("o¨þýxüûàè", "☐☐☑☒☒✓✗→→", {0x81: "①", 0x8C: "❶"}),
    "wingdings2": _icons("£RSTQPO", "☐☑☒☒☒✓✗", {0x6A: "①", 0x75: "❶"}),
    "wingdings3": _icons("pq", "▲▼"),
    "webdings": _icons("arc56", "✓✗☐▲▼"),
}
_TYPED = {
    "symbol": by_code("òñÀ¿", "∫⟩ℵ↵"),
    "wingdings": by_code("JKL(ßçïáéâêðópqr", "☺😐☹☎←←←↑↑↓↓→↔☐☐☐"),
}
"""Further signs that people type, or that a word processor puts for `:)` and `<--`."""


@lru_cache(maxsize=256)
def _family(font: str) -> str:
    found = _FAMILY.fullmatch(font)
    return found[1].lower().replace(" ", "") if found else ""


def is_font_of_signs(font: str) -> bool:
    return bool(_family(font))


def spelled(text: str, font: str) -> str:
    """Return the signs that the font shows for `text`, with U+FFFD for one that is not known."""
    if not (family := _family(font)):
        return text

    def sign(found: re.Match[str]) -> str:
        code = ord(found[0]) % 256
        usual = " " if code == 0x20 else WINDOWS_FONTS[family].get(_PRIVATE + code, "\ufffd")
        return _TYPED.get(family, {}).get(code, usual)

    return _CODE.sub(sign, text)
