"""The last stage: whatever the layout did with a page's words, none of their letters is gone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from pdfmill.model import Block, Notice

_UNNAMED_SIGN = re.compile(r"\ufffd\s?\.?\d|\d\s?\ufffd")


def unaccounted(number: int, shown: Iterable[str], blocks: Iterable[Block]) -> tuple[Notice, ...]:
    """Letters are counted, not words, since layout joins the words that a line's end broke."""
    written = "".join([b.marker + b.text + "".join(map("".join, b.rows)) for b in blocks])
    lost = _letters("".join(shown)) - _letters(written)
    messages = []
    if count := sum(n for letter, n in lost.items() if letter.isalnum()):
        messages.append(
            f"{count:,} of the letters and digits that the page shows are not in its text."
        )
    if "\ufffd" in written and _UNNAMED_SIGN.search(written):
        messages.append(
            "A sign beside a number has no name in its font, and is written as \ufffd. "
            "Convert the document with --ocr force to read it."
        )
    return tuple(Notice(number, "missing_text", message) for message in messages)


def _letters(text: str) -> Counter[str]:
    return Counter(unicodedata.normalize("NFKD", text.replace(" ", "")))
