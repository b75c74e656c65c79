"""Text that is painted twice, to make it bold or give it a shadow.

Only the same text at the same place is a copy. How the text looks says nothing.
"""

from collections import defaultdict

from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import Word

_SHIFT = 0.2
"""Ems by which a copy may be shifted."""
_SHIFT_ALONG = 0.33
"""Of its own width. The second l of "all" is shifted by all of its width."""


def is_overprint(first: Word, second: Word) -> bool:
    shift = abs(first.left - second.left)
    return first.text == second.text and shift < _SHIFT_ALONG * (first.right - first.left)


def without_overprints(spans: list[Span]) -> list[Span]:
    by_text: dict[str, list[Span]] = defaultdict(list)
    for span in spans:
        by_text[span.text.strip()].append(span)
    copies = {copy for alike in by_text.values() if len(alike) > 1 for copy in _copies(alike)}
    return [span for span in spans if span not in copies] if copies else spans


def _copies(alike: list[Span]) -> list[Span]:
    copies: list[Span] = []
    level: list[Span] = []
    for span in sorted(alike, key=lambda span: span.top):
        reach = _SHIFT * span.size
        if level and span.top - level[-1].top >= reach:
            level = []
        for twin in level:
            shift = abs(span.left - twin.left)
            if shift < reach and shift < _SHIFT_ALONG * span.width and span.top - twin.top < reach:
                copies.append(span)
                break
        else:
            level.append(span)
    return copies
