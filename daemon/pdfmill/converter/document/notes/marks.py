"""The marks that cite notes, as they are printed and as the document names them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pdfmill.model import Block
from pdfmill.model.page import VERBATIM
from pdfmill.model.runs import Edit, Style, Styled, placed_runs, spliced

RAISED_NUMBER = r"⁽[⁰¹²³⁴-⁹]+⁾|(?<![⁻⁽⁺⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]++(?!⁄)⁾?|[ⁱᵛˣ]+"
_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰʲᵏ"
NOTE_MARK = rf"{RAISED_NUMBER}|[{_LETTERS}]|[*∗†‡§¶]+"
"""In plain text."""
NOTE_SIGNS = f"⁽⁰¹²³⁴-⁹ⁱᵛˣ{_LETTERS}*∗†‡§¶"
"""What a mark begins with. It is far quicker to look for these than for a mark."""
AFTER_TEXT = r"(?<=[^\s*∗\[])"
"""Where a mark may stand. Stars in square brackets stand for words that were withheld."""

_MAYBE_MARK = re.compile(f"[{NOTE_SIGNS}]")
_MARK = re.compile(rf"(?=[{NOTE_SIGNS}])(?:{RAISED_NUMBER}|[{_LETTERS}]|{AFTER_TEXT}[*∗†‡§¶]+)")
_POWER_BASE = re.compile(r"(?<![\w.,])(?:10|[a-zA-Z]|[cdkm]m|ft|in|yd|mi)$")
"""What a raised figure follows when it is a power, as in 10⁶ or km²."""


class Mark(NamedTuple):
    """A stretch of a text that may cite a note."""

    text: str
    """As it would be printed on the line."""
    start: int
    end: int
    word: str
    """What it is attached to."""
    is_citation: bool
    """Whether the engine has said that it cites a note."""

    @property
    def may_be_power(self) -> bool:
        return not self.is_citation and self.text.isdigit() and bool(_POWER_BASE.search(self.word))


def as_printed(mark: str) -> str:
    """A raised mark as it would be on the line, without its brackets."""
    return unicodedata.normalize("NFKC", mark).strip("()")


def marks_in(block: Block) -> list[Mark]:
    return [] if block.kind in VERBATIM else [m for text in block.texts for m in _marks(text)]


def with_citations(block: Block, name_of: Callable[[Mark], str]) -> Block:
    """Give each of `marks_in(block)`, in turn, the name of the note that it cites, or none."""

    def cited(text: Styled) -> Styled:
        edits: list[Edit] = [
            (mark.start, mark.end, text.text[mark.start : mark.end], Style(note=name))
            for mark in _marks(text)
            if (name := name_of(mark)) or mark.is_citation
        ]
        return spliced(text, edits) if edits else text

    return block.rewritten(cited)


def new_name(mark: str, used: Counter[str]) -> str:
    """`used` counts the names that the document has given so far, and is added to."""
    stem = mark if mark.isalnum() else "note"
    used[stem] += 1
    return stem if used[stem] == 1 else f"{stem}-{used[stem]}"


def _marks(text: Styled) -> Iterator[Mark]:
    line = text.text
    if not (text.runs or _MAYBE_MARK.search(line)):
        return
    for start, end, style in placed_runs(text):
        if style.note:
            yield Mark(style.note, start, start + len(line[start:end].rstrip()), "", True)
        elif not (style.code or style.math):
            for found in _MARK.finditer(line, start, end):
                word = line[line.rfind(" ", 0, found.start()) + 1 : found.start()]
                yield Mark(as_printed(found[0]), *found.span(), word, False)
