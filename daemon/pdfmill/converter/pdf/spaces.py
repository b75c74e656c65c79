"""Whether a space follows a word. PDFium infers many, and passes over some that are there."""

import re

from pypdfium2 import raw

from pdfmill.converter.pdf.characters import BREAK, Characters
from pdfmill.converter.pdf.looks import Looks
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.text.scripts import RTL
from pdfmill.model.facts import TIGHT_GAP, Word

_CENTS = 0.85
"""Ems of the figures before them, at most."""
_LEVEL = 0.05
"""Ems. A lowered figure drops further."""
_DECIMALS = re.compile(r"(?<![^\W\d])[.,](?:\d\d?|\d{4,})\Z")
"""A smaller figure after these is one more, as in a rate of exchange. `Fr.12` has none."""
_LONGEST_DECIMALS = 16
"""Characters. They may begin in an earlier word, as a rate's pips are often enlarged."""


class Spaces:
    """Tells typed and painted spaces from those that PDFium only inferred."""

    def __init__(self, characters: Characters, objects: Objects, looks: Looks) -> None:
        self._characters, self._objects, self._looks = characters, objects, looks

    def after(self, word: Word, following: Word | None) -> str | None:
        """As `Word.after` has it."""
        if following and self._is_in_cents(word, following):
            return " "
        if following and following.start == word.end:
            if self._characters.text[word.end - 1] == BREAK:
                return None
            return " " if self._is_painted(word, following) else ""
        is_believed = following and self._is_believed(word, following)
        return " " if is_believed or self._characters.is_typed(word.end) else None

    def _is_in_cents(self, word: Word, following: Word) -> bool:
        """Smaller figures on the same line are a number of their own, lest $12 50 become $1250."""
        em, text = word.look.size, self._characters.text
        return (
            following.look.size < _CENTS * em
            and abs(following.baseline - word.baseline) < _LEVEL * em
            and (word.text[-1:] + text[following.start]).isdecimal()
            and not _DECIMALS.search(text, max(0, word.end - _LONGEST_DECIMALS), word.end)
        )

    def _is_believed(self, word: Word, following: Word) -> bool:
        """Whether to take a space that PDFium inferred, whatever the gap."""
        if following.order == word.order or self._is_under_slant(word, following):
            return word.text.isascii() or not RTL.search(word.text)
        return self._is_painted(word, following)

    def _is_under_slant(self, word: Word, following: Word) -> bool:
        """A slanted letter's box reaches over the space after it."""
        return (
            following.baseline == word.baseline
            and 0 < following.left - word.right < TIGHT_GAP * word.look.size
            and following.look is not word.look
            and self._characters.text[word.end] == " "
            and word.text[-1:].isalpha()
        )

    def _is_painted(self, word: Word, following: Word) -> bool:
        """A browser paints each space by itself, as a run with no ink between the two."""
        handles, between = self._objects.handles, following.order - 1
        return (
            between > 0
            and self._characters.text[word.end] not in "\r\n"
            and handles[between] not in self._looks
            and self._objects.kinds[between] == raw.FPDF_PAGEOBJ_TEXT
            and self._characters.runs([word.end - 1]) == [handles[between - 1]]
        )
