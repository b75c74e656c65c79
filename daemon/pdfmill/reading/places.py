"""Finding what stands at a place, without looking at everything on a crowded page."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from pdfmill.model import Box
from pdfmill.reading.facts import Word


class Places:
    """Upright words by the height of their middles."""

    def __init__(self, words: Iterable[Word]) -> None:
        placed = sorted([(word.middle, at, word) for at, word in enumerate(words)])
        self._middles = [middle for middle, _, _ in placed]
        self._words = [word for _, _, word in placed]

    def meeting(self, box: Box) -> list[Word]:
        """The words whose middle line passes through the box."""
        left, top, right, bottom = box
        level = self._words[bisect_left(self._middles, top) : bisect_right(self._middles, bottom)]
        return [word for word in level if word.left < right and left < word.right]
