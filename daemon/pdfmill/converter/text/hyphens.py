"""Whether a hyphen at a line's end is the word's own, by the words around it."""

import re

_LONGEST = 50_000
"""Characters that are searched for each hyphen. Two pages of print have far fewer."""

_LETTERS = re.compile(r"[^\W\d_]+")
_COMPOUND = re.compile(
    r"(?:self|non|well|half|third|cross|anti)-\w{4,}"
    r"|\w{3,}-(?:based|related|specific|party|term|level|scale|free|only|owned|friendly|known)"
)
_ENDING = re.compile(
    r"\w{0,3}(?:[ts]ions?|ings?|ments?|ity|ties|ous|ness|ance|ence|ally|ung(?:en)?|keit|lich\w*)"
    r"|\w?(?:ed|ly|ers?|al|ive|ble|ic|es|en)"
)
_TWO_WORDS = re.compile(r"\w{3,}-\w{3,}")


class Vocabulary:
    """The words of a page or two, with the broken ones still in halves."""

    def __init__(self, text: str) -> None:
        self.text = text[:_LONGEST].lower()

    def has_hyphen(self, before: str, after: str) -> bool | None:
        """Whether the word that ends one text and begins the other does. None if nothing tells."""
        heads, tail = _LETTERS.findall(before.rpartition(" ")[2].lower()), _LETTERS.match(after)
        if not (heads and tail):
            return None
        halves = heads[-1], tail[0].lower()
        compound = "-".join(halves)
        if self._has("".join(halves)):
            return False
        if compound in self.text or _COMPOUND.fullmatch(compound):
            return True
        if _ENDING.fullmatch(halves[1]):
            return False
        # Each half is counted once for this very break.
        are_words = _TWO_WORDS.match(compound) and all(self._has(half, 2) for half in halves)
        return True if are_words else None

    def _has(self, word: str, times: int = 1) -> bool:
        """Whether it stands by itself so often. Few words are asked for, so none is indexed."""
        end = 0
        while times and (start := self.text.find(word, end)) >= 0:
            end = start + len(word)
            beside = self.text[max(0, start - 1) : start] + self.text[end : end + 1]
            times -= not _LETTERS.search(beside)
        return not times
