"""Finding boxes and words on a page without a pass over all of it for each question."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from pdfmill.model import Box

_WORD = re.compile(r"\w+")
_MOST_PLACES = 50


class BoxTree:
    """Numbered boxes, halved again and again by position."""

    def __init__(self, boxes: Sequence[tuple[int, Box]]) -> None:
        self._first = min((number for number, _ in boxes), default=-1)
        self._halves: tuple[BoxTree, ...] = ()
        self._bounds: Box | None = None
        if boxes:
            lefts, tops, rights, bottoms = zip(*(box for _, box in boxes), strict=True)
            self._bounds = min(lefts), min(tops), max(rights), max(bottoms)
        if len(boxes) > 1:
            axis = max(tops) - min(tops) >= (max(lefts) - min(lefts)) / 4
            ordered, middle = sorted(boxes, key=lambda each: each[1][axis]), len(boxes) // 2
            self._halves = BoxTree(ordered[:middle]), BoxTree(ordered[middle:])

    def around(self, box: Box, *, above: float = math.inf) -> Iterator[tuple[float, int]]:
        """The distance and number of each box that starts `above`: nearest, then lowest, first."""
        heap: list[tuple[float, int, BoxTree]] = []
        found: tuple[BoxTree, ...] = (self,)
        while True:
            for tree in found:
                if tree._bounds and tree._bounds[1] < above:
                    heapq.heappush(heap, (_distance(tree._bounds, box), tree._first, tree))
            if not heap:
                return
            distance, number, tree = heapq.heappop(heap)
            if not (found := tree._halves):
                yield distance, number

    def touching(self, box: Box) -> Iterator[int]:
        """The first few, where very many lie on top of each other."""
        for _, (distance, number) in zip(range(_MOST_PLACES), self.around(box), strict=False):
            if distance:
                return
            yield number


def _distance(box: Box, other: Box) -> float:
    across = max(box[0] - other[2], other[0] - box[2], 0)
    down = max(box[1] - other[3], other[1] - box[3], 0)
    return math.hypot(across / 4, down)  # A label is more often beside its field than above it.


class IndexedText:
    """A text that is searched many times, and may be as long as a table of thousands of cells."""

    def __init__(self, text: str) -> None:
        self.text = text

    def excerpts(self, phrase: str, reach: int) -> Iterator[str]:
        """The text within `reach` of the first few places of the phrase's rarest word.

        A word that an excerpt cuts through is continued by an underscore.
        """
        places = (self._places.get(word, ()) for word in _WORD.findall(phrase))
        for place in min(places, key=len, default=(0,))[:_MOST_PLACES]:
            start, end = max(0, place - reach), place + reach
            yield "_" * (start > 0) + self.text[start:end] + "_" * (end < len(self.text))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for word in _WORD.finditer(self.text):
            places[word[0]].append(word.start())
        return places
