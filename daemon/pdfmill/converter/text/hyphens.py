"""Joining wrapped lines, and telling a word's own hyphen from one that only broke it.

A page is too little to tell by. So wherever lines are joined, a soft hyphen is left at the break:
in place of the hyphen if that is likely the typesetter's, and after it if not. `Spelling` settles
each of these with the whole document in view.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise, takewhile

from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model.changes import NOWHERE, Reason, record
from pdfmill.model.runs import Edit, Styled, Text, concatenated, spliced

SOFT_HYPHEN = "\xad"
HYPHENS = f"-‐{SOFT_HYPHEN}"

_HANGING = re.compile(r"(?:und|oder|bzw\.|sowie) |(?:and|or|to) \w+-")
"""What follows a hyphen that ends a word, as in "pre- and post-war"."""
_WORD = re.compile(rf"[^\W\d_]+(?:[{HYPHENS}]+[^\W\d_]*)*")
_UNBROKEN = re.compile(r"[/@]|-(?:of|the|to|and|by|in|on)-$")
"""An address, or a phrase such as `state-of-the-art`, is broken only at a hyphen of its own."""
_WEB_ADDRESS = re.compile(r"www\.|://")
_BREAK = re.compile(SOFT_HYPHEN)
_LONGEST_WORD = 40
_COMPOUND = re.compile(
    r"(?:self|non|well|half|third|cross|anti)-\w{4,}"
    r"|\w{3,}-(?:based|related|specific|party|term|level|scale|free|only|owned|friendly|known)"
    r"|in-depth|\w{4,}-purpose"
)
_ENDING = re.compile(
    r"\w{0,3}(?:[ts]ions?|ings?|ments?|ity|ties|ous|ness|ance|ence|ally|ung(?:en)?|keit|lich\w*)"
    r"|\w?(?:ed|ly|ers?|al|ive|ble|ic|es|en)"
)
_SHORTEST_HALF = 4
"""Letters. Shorter words are syllables of many others, as in `for-mat` and `with-out`."""
_STEM = 3
"""Letters past the break that another word must share, to be a form of the same word."""


def line_break(line: str, following: str, *, justified: bool = False) -> tuple[int, str]:
    """Return how much of the line to keep, and what goes between that and the following one."""
    end, length = line[-1], len(line)
    if end == SOFT_HYPHEN:
        return length, ""
    if end in HYPHENS and line[-2:-1].isalnum() and not _HANGING.match(following):
        word = line[line.rfind(" ") + 1 :]
        if not (line[-2].islower() and following[0].islower()) or _UNBROKEN.search(word):
            return length, ""
        return length - justified, SOFT_HYPHEN
    if following[0] == "/" and _WEB_ADDRESS.search(line, line.rfind(" ") + 1):
        return length, ""
    if end in "–—":
        return length, "" if line[-2:-1].strip() else " "
    is_unspaced = following > "\u0e00" and UNSPACED.match(following) and UNSPACED.match(end)
    return length, "" if is_unspaced else " "


def unwrapped(lines: Iterable[str], *, justified: bool = False) -> str:
    """Join wrapped lines of plain text."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts:
            kept, gap = line_break(parts[-1], line, justified=justified)
            parts[-1] = parts[-1][:kept] + gap
        parts.append(line)
    return "".join(parts)


def continued(text: Styled, rest: Styled) -> Text:
    """Join text to its rest in another column or on another page."""
    if not (text.text and rest.text):
        return concatenated([text, rest])
    kept, gap = line_break(text.text, rest.text, justified=True)
    if kept < len(text.text):
        record(Reason.HYPHEN, text.text[kept:], gap, NOWHERE)
    return concatenated(
        [spliced(text, [(kept, len(text.text), gap.strip(), None)]), rest], " " * gap.isspace()
    )


class Spelling:
    """How one document spells its words. Nothing is worked out until a break is asked about."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    def settled(self, text: Styled) -> Styled:
        """Make each broken word whole, with a hyphen only if that is its own."""
        if SOFT_HYPHEN not in text.text:
            return text
        edits: list[Edit] = []
        for found in _BREAK.finditer(text.text):
            start = found.start() - (text.text.endswith(("-", "‐"), 0, found.start()))
            is_last = found.end() == len(text.text)  # Its word goes on in another block.
            is_kept = is_last or self._has_hyphen(text.text, start, found.end())
            edits.append((start, found.end(), "-" * is_kept, None))
        return spliced(text, edits)

    def keeps_hyphen(self, text: str, rest: str) -> bool:
        """Tell whether the hyphen that ends one page's text is its word's own."""
        return self._has_hyphen(text[:-1] + SOFT_HYPHEN + rest, len(text) - 1, len(text))

    def _has_hyphen(self, text: str, start: int, end: int) -> bool:
        """Tell whether the word that is broken at this stretch of the text has a hyphen there."""
        head = _letters(reversed(text[max(0, start - _LONGEST_WORD) : start]))[::-1].lower()
        tail = _letters(text[end : end + _LONGEST_WORD])
        if (known := self._known(head, tail)) is not None:
            return known
        if len(head) == 1 or not self._breaks_words(is_ragged=text[start] != SOFT_HYPHEN):
            return True
        # In `state-of-the-art`, a typesetter breaks at one of the hyphens that are there.
        if text.endswith("-", 0, start - len(head)) and head in self._words:
            return True
        if text.startswith("-", end + len(tail)) and tail in self._words:
            return True
        if head not in self._words or tail not in self._words:
            return False
        is_long = min(len(head), len(tail)) >= _SHORTEST_HALF
        return is_long or f"-{tail}" in self._parts

    def _known(self, head: str, tail: str) -> bool | None:
        """Go by the same word elsewhere, then by its other forms, then by the halves alone."""
        if not (head and tail) or head + tail in self._words:
            return False
        if f"{head}-{tail}" in self._parts or _COMPOUND.fullmatch(f"{head}-{tail}"):
            return True
        if _ENDING.fullmatch(tail) or self._begins_a_word(head + tail[:_STEM]):
            return False
        return None

    def _breaks_words(self, *, is_ragged: bool) -> bool:
        """Tell whether the typesetter hyphenates, by the breaks that leave no doubt."""
        broken, own = self._votes
        return broken > own or (not is_ragged and broken >= own / 3)

    def _begins_a_word(self, start: str) -> bool:
        at = bisect_left(self._sorted, start)
        return "".join(self._sorted[at : at + 1]).startswith(start)

    @cached_property
    def _spellings(self) -> list[str]:
        return _WORD.findall(" ".join(set(" ".join(self._texts).split())))

    @cached_property
    def _words(self) -> set[str]:
        return {word.lower() for word in self._spellings if word.isalpha()}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self._words)

    @cached_property
    def _parts(self) -> set[str]:
        """Each pair that a hyphen joins within a line, and its second half: `a-b` and `-b`."""
        compounds = (w for w in self._spellings if not w.isalpha() and SOFT_HYPHEN not in w)
        pairs = (pair for word in compounds for pair in pairwise(re.split("[-‐]", word)))
        return {p for a, b in pairs if b.islower() for p in (f"{a.lower()}-{b}", f"-{b}")}

    @cached_property
    def _votes(self) -> tuple[int, int]:
        breaks = (word.partition(SOFT_HYPHEN) for word in self._spellings if SOFT_HYPHEN in word)
        votes = [
            self._known(head.rstrip(HYPHENS).lower(), tail) for head, _, tail in breaks if tail
        ]
        return votes.count(False), votes.count(True)


def _letters(characters: Iterable[str]) -> str:
    return "".join(takewhile(str.isalpha, characters))
