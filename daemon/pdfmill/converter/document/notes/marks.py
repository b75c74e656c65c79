"""The marks that cite notes, as they are printed and as Markdown names them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from pdfmill.converter.output.inline import inline_texts, rewritten
from pdfmill.model import Block

CITATION = re.compile(r"(?<!\\)\[\^([^\s\[\]]+)\]")

RAISED_NUMBER = r"⁽[⁰¹²³⁴-⁹]+⁾|(?<![⁻⁽⁺⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]++(?!⁄)⁾?|[ⁱᵛˣ]+"
_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰʲᵏ"
NOTE_MARK = rf"{RAISED_NUMBER}|[{_LETTERS}]|[*†‡§¶]+"
"""In plain text."""
NOTE_SIGNS = f"⁽⁰¹²³⁴-⁹ⁱᵛˣ{_LETTERS}*†‡§¶"
"""What a mark begins with. It is far quicker to look for these than for a mark."""

_MAYBE_MARK = re.compile(rf"[\[{NOTE_SIGNS}]")
_MARK = re.compile(
    rf"""(?=[`\[\\{NOTE_SIGNS}]) (?:
      (?P<code>`[^`]*`)
    | {CITATION.pattern} | {RAISED_NUMBER} | [{_LETTERS}] | (?<=\S)(?:\\\*|[†‡§¶])+
    )""",
    re.VERBOSE,
)
_POWER_BASE = re.compile(r"(?<![\w.,])(?:10|[a-zA-Z]|[cdkm]m|ft|in|yd|mi)$")
"""What a raised figure follows when it is a power, as in 10⁶ or km²."""


class Mark(NamedTuple):
    """What may cite a note, in a block's Markdown."""

    text: str
    """As it would be printed on the line."""
    found: re.Match[str]

    @property
    def is_citation(self) -> bool:
        """Whether it is written as `[^1]` already."""
        return bool(self.found[2])

    @property
    def word(self) -> str:
        """What it is attached to."""
        text, start = self.found.string, self.found.start()
        return text[text.rfind(" ", 0, start) + 1 : start]

    @property
    def may_be_power(self) -> bool:
        return not self.is_citation and self.text.isdigit() and bool(_POWER_BASE.search(self.word))

    def citing(self, name: str) -> str:
        # A bracket straight after it would make a link of it.
        return f"[^{name}]" + " " * self.found.string.startswith("(", self.found.end())


def as_printed(mark: str) -> str:
    """A raised mark as it would be on the line, without its brackets."""
    return unicodedata.normalize("NFKC", mark).strip("()")


def marks_in(block: Block) -> list[Mark]:
    return [
        _mark(found)
        for text in filter(_MAYBE_MARK.search, inline_texts(block))
        for found in _MARK.finditer(text)
        if not found["code"]
    ]


def with_marks(block: Block, write: Callable[[Mark], str | None]) -> Block:
    """`write` is given each of `marks_in(block)` in turn. None leaves the mark as it is."""

    def written(found: re.Match[str]) -> str:
        return found[0] if found["code"] else write(_mark(found)) or found[0]

    return rewritten(block, lambda text: _MARK.sub(written, text))


def new_name(mark: str, used: Counter[str]) -> str:
    """`used` counts the names that the document has given so far, and is added to."""
    stem = mark if mark.isalnum() else "note"
    used[stem] += 1
    return stem if used[stem] == 1 else f"{stem}-{used[stem]}"


def _mark(found: re.Match[str]) -> Mark:
    return Mark(found[2] or as_printed(found[0]).replace("\\", ""), found)
