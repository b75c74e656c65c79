"""Finding what stands at a place, without looking at everything on a crowded page."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter

from pdfmill.model import Box
from pdfmill.reading.facts import Word

_MIDDLE = attrgetter("middle")


class Places:
    """Upright words by the height of their middles."""

    def __init__(self, words: Iterable[Word]) -> None:
        self._words = sorted(words, key=_MIDDLE)
        self._middles = list(map(_MIDDLE, self._words))

    def meeting(self, box: Box) -> list[Word]:
        """The words whose middle line passes through the box."""
        left, top, right, bottom = box
        level = self._words[bisect_left(self._middles, top) : bisect_right(self._middles, bottom)]
        return [word for word in level if word.left < right and left < word.right]
