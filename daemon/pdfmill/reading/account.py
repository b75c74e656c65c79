"""The last stage: whatever the layout did with a page's words, none of their letters is gone."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from pdfmill.model import Block, Notice


def unaccounted(number: int, shown: Iterable[str], blocks: Iterable[Block]) -> tuple[Notice, ...]:
    """Letters are counted, not words, since layout joins the words that a line's end broke."""
    written = [block.marker + block.text + "".join(map("".join, block.rows)) for block in blocks]
    lost = _letters("".join(shown)) - _letters("".join(written))
    if not (count := sum(n for letter, n in lost.items() if letter.isalnum())):
        return ()
    message = f"{count:,} of the letters and digits that the page shows are not in its text."
    return (Notice(number, "missing_text", message),)


def _letters(text: str) -> Counter[str]:
    return Counter(unicodedata.normalize("NFKD", text.replace(" ", "")))
