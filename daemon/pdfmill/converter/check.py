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
from pdfmill.converter.pdf.characters import without_common
from pdfmill.converter.text.garbled import is_misnamed_indic, is_shattered_arabic
from pdfmill.converter.text.languages import how_to_install
from pdfmill.converter.text.scripts import (
    CLUSTERED,
    KEYBOARD_FORMS,
    RTL,
    UNNAMED,
    beyond_ascii,
    paired,
)
from pdfmill.model import Block, Box, Notice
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
_MOST_PLACES = 3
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
            f"its text{_places([bounds([span]) for span in missing or suspects])}."
        )
    if UNNAMED in written:
        where = _places([bounds([span]) for span in spans if UNNAMED in span.text])
        messages.append(f"Text that its font does not name is written as {UNNAMED}{where}. {_FIX}")
    notices = tuple(Notice(number, "missing_text", message) for message in messages)
    foreign = beyond_ascii(written)
    if RTL.search(foreign) and is_shattered_arabic(written):
        return *notices, Notice(number, "garbled", _SHATTERED)
    if CLUSTERED.search(foreign) and is_misnamed_indic(written):
        return *notices, Notice(number, "garbled", _MISNAMED)
    return notices


def unread_words(number: int, boxes: Sequence[Box]) -> tuple[Notice, ...]:
    message = f"The page shows writing that could not be read{_places(boxes)}."
    return (Notice(number, "missing_text", message),) if boxes else ()


def foreign_lines(number: int, lines: Sequence[tuple[Box, str]]) -> tuple[Notice, ...]:
    """Say which lines no installed model reads. Each comes with its script, if that is known."""
    if not lines:
        return ()
    scripts = Counter(script for _, script in lines if script)
    where = _places([box for box, _ in lines])
    count = f"{len(lines)} lines" if lines[1:] else "one line"
    if 4 * scripts.total() >= len(lines):
        [(script, _)] = scripts.most_common(1)
        what, fix = f"They seem to be {script}.", f"Install its data ({how_to_install(script)})"
    else:
        what = "They are in another script, or handwritten."
        fix = f"Install the language's data (for Russian, {how_to_install('rus')})"
    message = (
        f"OCR could not read words in {count}{where}, and left them out. {what} "
        f"{fix}, restart pdfmill, and redo the document."
    )
    return (Notice(number, "missing_text", message),)


def unsure_lines(number: int, boxes: Sequence[Box]) -> tuple[Notice, ...]:
    message = f"OCR may have misread handwriting or poor print{_places(boxes)}."
    return (Notice(number, "low_confidence", message),) if boxes else ()


def unrecorded(glyphs: str, changes: Iterable[Change], written: str) -> Counter[str]:
    """Count the characters that are in the glyphs, and in neither the text nor a change."""
    due, found = [glyphs], [written]
    for change in changes:
        due.append(change.after)
        found.append(change.before)
    # Most characters come through as they are, and need not be reduced to their plain forms.
    lacking, extra = without_common(paired(" ".join(due)), paired(" ".join(found)))
    return Counter(_plain(lacking)) - Counter(_plain(extra))


def _places(boxes: Sequence[Box]) -> str:
    """Name where the first few stand, as the end of a sentence. A warning quotes no text."""
    corners = " and ".join(f"({box[0]:.0f}, {box[1]:.0f})" for box in boxes[:_MOST_PLACES])
    more = ", and elsewhere" * (len(boxes) > _MOST_PLACES)
    return f", at {corners} points from the top left{more}" if boxes else ""


def _plain(text: str) -> str:
    """Reduce the text to one form of each character, with no white space."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda found: _plain_form(found[0]), text)
    return "".join(text.split())


@lru_cache(maxsize=4096)
def _plain_form(text: str) -> str:
    return unicodedata.normalize("NFKD", text.translate(_SAME)).translate(_SAME)
