"""The last stage: each of a page's glyphs is in its blocks, or a recorded change says why not.

Characters are counted, signs among them, since the layout moves and joins words. Forms of one
character, such as a ligature and its letters or a digit and its raised form, count as the same.
A soft hyphen counts as nothing.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from pdfmill.converter.page.spans import Span, bounds
from pdfmill.converter.page.unread import at_places
from pdfmill.converter.pdf.characters import without_common
from pdfmill.converter.text.garbled import is_misnamed_indic, is_shattered_arabic
from pdfmill.converter.text.scripts import (
    CLUSTERED,
    KEYBOARD_FORMS,
    RTL,
    UNNAMED,
    beyond_ascii,
    paired,
)
from pdfmill.model import Block, Notice
from pdfmill.model.changes import Change

_SAME = str.maketrans(KEYBOARD_FORMS | {"–": "-"} | dict.fromkeys("\xad\u200b\ufeff", ""))
_BEYOND_ASCII = re.compile("[^\x00-\x7f]+")
_SHATTERED = (
    "The font misnames its Arabic letters. OCR by Tesseract with --ocr force can read them."
)
_MISNAMED = (
    "The font misnames the letters of an Indian script. "
    "OCR by Tesseract with --ocr force can read them."
)
_FIX = "Convert the document with --ocr force to read it."


def missing_text(
    number: int,
    glyphs: str,
    changes: Iterable[Change],
    spans: Sequence[Span],
    blocks: Iterable[Block],
) -> tuple[Notice, ...]:
    """Warn of what the blocks lack of the raw `glyphs`. The `spans` help to name the place."""
    written = " ".join([f"{block.marker} {block.all_text}" for block in blocks])
    messages = []
    if lost := unrecorded(glyphs, changes, written):
        whole = _plain(written)
        suspects = [s for s in spans if not lost.keys().isdisjoint(_plain(s.text))]
        missing = [s for s in suspects if _plain(s.text) not in whole]
        messages.append(
            f"{lost.total():,} of the letters, digits and signs that the page shows are not in "
            f"its text{at_places([bounds([span]) for span in missing or suspects])}."
        )
    if UNNAMED in written:
        where = at_places([bounds([span]) for span in spans if UNNAMED in span.text])
        messages.append(f"Text that its font does not name is written as {UNNAMED}{where}. {_FIX}")
    notices = tuple(Notice(number, "missing_text", message) for message in messages)
    foreign = beyond_ascii(written)
    if RTL.search(foreign) and is_shattered_arabic(written):
        return *notices, Notice(number, "garbled", _SHATTERED)
    if CLUSTERED.search(foreign) and is_misnamed_indic(written):
        return *notices, Notice(number, "garbled", _MISNAMED)
    return notices


def unrecorded(glyphs: str, changes: Iterable[Change], written: str) -> Counter[str]:
    """Count the characters that are in the glyphs, and in neither the text nor a change."""
    due, found = [glyphs], [written]
    for change in changes:
        due.append(change.after)
        found.append(change.before)
    # Most characters come through as they are, and need not be reduced to their plain forms.
    lacking, extra = without_common(paired(" ".join(due)), paired(" ".join(found)))
    return Counter(_plain(lacking)) - Counter(_plain(extra))


def _plain(text: str) -> str:
    """Reduce the text to one form of each character, with no white space."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda found: _plain_form(found[0]), text)
    return "".join(text.split())


@lru_cache(maxsize=4096)
def _plain_form(text: str) -> str:
    return unicodedata.normalize("NFKD", text.translate(_SAME)).translate(_SAME)
