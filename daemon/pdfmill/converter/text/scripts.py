"""The kinds of writing that need care of their own."""

import re

RTL = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""The letters of scripts that are written from right to left. Their digits are not."""
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\ufe10-\ufe4f\uff00-\uffef]")
"""Scripts with no spaces between their words."""
CLUSTERED = re.compile(r"[\u0900-\u0e3e\u0e40-\u109f\u1780-\u17ff]")
"""Scripts whose letters stack and change places: those of India and South-East Asia."""
ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
"""Each accent that stands by itself, and the one that sits on a letter."""
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_WORD = re.compile(r"[^\W\d_]{3}|[\u0900-\u0eff\u3040-\u9fff\uac00-\ud7af]{2}")

UNNAMED = "\ufffd"
"""What stands in the text for a glyph that has ink but no name."""
KASHIDA = "\u0640"
"""The stroke that lengthens an Arabic word to fill its line."""
KEYBOARD_FORMS = (
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("‘’‚′", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys("−‐‑\ufffe", "-")
)
"""Typographic forms as people type them. PDFium gives U+FFFE for a hyphen at a line's end."""

_ASCII = bytes(range(128))


def beyond_ascii(text: str) -> str:
    """Its other characters. Most pages have few, so they are far quicker to search."""
    if text.isascii():
        return ""
    return text.encode(errors="replace").translate(None, _ASCII).decode()


def is_rtl(text: str) -> bool:
    letters = len(RTL.findall(beyond_ascii(text)))
    return letters > 0 and letters > 0.4 * sum(map(str.isalpha, text))


def leftmost_first(line: str) -> list[str]:
    """Return a line's words in the order in which they stand on the page."""
    if not RTL.search(line):
        return line.split()
    runs: list[tuple[bool, list[str]]] = []
    for word in line.split():
        # A number or a sign runs the way of the word before it.
        rtl = bool(RTL.search(word)) or (
            not any(map(str.isalpha, word)) and (not runs or runs[-1][0])
        )
        if not runs or runs[-1][0] != rtl:
            runs.append((rtl, []))
        runs[-1][1].insert(0 if rtl else len(runs[-1][1]), word)
    return [word for _, words in (runs[::-1] if is_rtl(line) else runs) for word in words]


def is_caseless(text: str) -> bool:
    """Tell whether it is in a script that has no capitals to show where a sentence begins."""
    letters = [] if text.isascii() else list(filter(str.isalpha, text))
    return 2 * sum(not (c.islower() or c.isupper()) for c in letters) > len(letters)


def has_word(text: str) -> bool:
    return bool(_WORD.search(text))


def paired(units: str) -> str:
    """Make one character of each pair of UTF-16 surrogates, and U+FFFD of a half by itself."""
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
