"""Finding the pages and blocks that a stretch of a result's Markdown lies in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from pdfmill.model import BlockSpan, PageSpan

_Span = TypeVar("_Span", PageSpan, BlockSpan)


class Spans(Generic[_Span]):
    """Pages or blocks, found by where they are in the Markdown."""

    def __init__(self, spans: Sequence[_Span]) -> None:
        self._spans: list[_Span] = sorted(
            (span for span in spans if span.start < span.end), key=lambda span: span.start
        )
        self._starts = [span.start for span in self._spans]

    def touching(self, ranges: Sequence[tuple[int, int]]) -> Iterator[_Span]:
        for start, end in ranges:
            first = max(0, bisect_right(self._starts, start) - 1)
            candidates = self._spans[first : bisect_left(self._starts, end)]
            yield from (span for span in candidates if span.end > start)
