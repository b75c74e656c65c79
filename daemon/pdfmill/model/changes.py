"""The record of every place where a page's text differs from its glyphs.

A stage that drops or respells something calls `record`. The check then holds the finished blocks
against the raw glyphs, and warns of any loss that has no record.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import NamedTuple

from pdfmill.model.page import Box


class Reason(Enum):
    """Each rule that may change a page's text, with the evidence that it needs."""

    # Reading the glyphs
    FONT_OF_SIGNS = "The font's family is known, and has this sign under this code."
    FONT_ENCODING = "The font's widths show that it has another encoding than PDFium took."
    EXPERT_FORM = "Adobe gives this private code to a digit or a small capital."
    RAISED_GLYPH = "The digit's ink lies well above its line."
    SHOWN_HYPHEN = "Its font calls it a soft hyphen, but it has ink in the midst of a line."
    LEADER = "A long row of dots or underscores leads the eye, or waits to be filled in."
    LIGATURE = "The font does not name the glyph, and the page has the same word spelled out."
    LIGATURE_STROKES = "The glyph's picture is the stems and the crossbar of a ligature."
    RADICAL = "The font names a Chinese character by the radical that has the same glyph."
    TEX_LIGATURE = "The font is one of TeX's for text, which have a ligature under this code."
    MINUS = "The glyph before a number has a minus sign's ink, whatever its font calls it."
    OPERATOR = "Its font calls a flat sign ¼, as the maths fonts of some journals do."
    UNNAMED = "The glyph has ink, and its font gives it no name or an impossible one."
    NO_INK = "The glyph has neither a name nor any ink."
    ACCENT = "The accent is painted over the letter."
    COMPOUND_SIGN = "Two glyphs overlap to make one sign."
    DEGREE = "A raised ring touches the number."
    ROOT = "A bar runs from the root's sign over what it covers."
    DRAWN_SIGN = "A dash or a dot is drawn where a number has a gap for its minus or its point."
    UNDERSCORE = "A rule of a letter's width lies on the line, and touches a word."
    BLANK = "A rule fills the gap between two words of a sentence, and nothing stands on it."
    DOUBLE_F = "An italic f is painted again one letter further on, and PDFium left that out."
    # What a reader sees
    CLIPPED = "It lies outside the page or its clip, or is smaller than a point."
    UNSEEN = "The page's picture shows nothing of it."
    OVERPRINT = "The same text is painted at the same place."
    RTL_FORM = "In right-to-left text, a bracket faces the wrong way or a stroke pads a word."
    TYPED_STRIKE = "A row of x's, dashes or slashes is typed over words, which are then struck."
    REDACTION = "A black bar hides words, or takes their place in a sentence."
    TICK_BOX = "A box stands beside a label, and is empty or has a mark in it."
    ENTERED = "A form's field or a note that is typed on a blank shows it."
    BULLET = "A dot or a lone sign stands before a line."
    READ_BY_OCR = "The page shows words here that its text layer lacks."
    WATERMARK = "Large, pale or tiled words lie across the page, and are kept as its header."
    LINE_NUMBER = "Numbers rise evenly down a margin, beside sentences that run on past them."
    # The layout
    HYPHEN = "A word is broken at the end of a line."
    LIST_MARKER = "It opens a list's item or a note, and Markdown has a marker of its own."
    QUOTE_PREFIX = "It opens each line of a quoted message."
    FRACTION = "A bar stands between two terms."
    # Office files and mail
    HIDDEN = "The file hides it, or gives it the colour of what is behind it."
    SHIFTED = "It is set as a superscript or a subscript."
    FIELD_CODE = "It is a field's code or its choices, and the field shows only its value."
    FORMULA = "An equation is written as LaTeX."
    NUMBER_FORMAT = "A stored value is shown in its format."
    RUNNING_TEXT = "It is a header or a footer, and is kept in the metadata."
    COMMENT = "It is a reviewer's comment, which a warning counts."
    UNCITED = "It is a note or a tracked deletion that has no mark in the text."
    REPEATED = "The file stores it more often than it is shown, or less."
    ALTERNATIVE = "It is another form of a mail's body."
    ATTACHED = "The part is an attachment, a signature, an invitation or a report."
    EMBEDDED = "It lay inside a signature or another file, and is checked from there on."


class Change(NamedTuple):
    reason: Reason
    before: str
    after: str
    box: Box
    """Where it is, on the page turned so that this text is upright."""


NOWHERE: Box = 0, 0, 0, 0
"""The place of a change in a block that has no box."""

_changes: ContextVar[list[Change]] = ContextVar("changes")


@contextmanager
def recording() -> Iterator[list[Change]]:
    """Collect the changes that are recorded within the block."""
    changes: list[Change] = []
    token = _changes.set(changes)
    try:
        yield changes
    finally:
        _changes.reset(token)


def record(reason: Reason, before: str, after: str, box: Box = NOWHERE) -> None:
    """Note that `before` was replaced by `after`. Either may be empty."""
    if before != after:
        _changes.get([]).append(Change(reason, before, after, box))
