"""The last stage: whatever the layout did with a page's words, none of their letters is gone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from pdfmill.model import Block, Notice

_UNNAMED_SIGN = re.compile(r"\ufffd\s?\.?\d|\d\s?\ufffd")
_UNNAMED_WORD = re.compile(r"[\x01-\x08\x0e-\x1f]{2}")
"""Glyphs that come by number, as the digits of a font with no map do. One may be a bullet."""
_CURE = "Convert the document with --ocr force to read it."


def unaccounted(number: int, shown: Iterable[str], blocks: Iterable[Block]) -> tuple[Notice, ...]:
    """Letters are counted, not words, since layout joins the words that a line's end broke."""
    written = "".join([b.marker + b.all_text for b in blocks])
    text = " ".join(shown)
    lost = _letters(text) - _letters(written)
    messages = []
    if count := sum(n for letter, n in lost.items() if letter.isalnum()):
        messages.append(
            f"{count:,} of the letters and digits that the page shows are not in its text."
        )
    if "\ufffd" in written and _UNNAMED_SIGN.search(written):
        messages.append(
            f"A sign beside a number has no name in its font, and is written as \ufffd. {_CURE}"
        )
    if _UNNAMED_WORD.search(text):
        messages.append(f"A word or a figure is left out, since its font names no letters. {_CURE}")
    return tuple(Notice(number, "missing_text", message) for message in messages)


def _letters(text: str) -> Counter[str]:
    return Counter(unicodedata.normalize("NFKD", text.replace(" ", "")))
