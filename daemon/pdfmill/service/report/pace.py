"""How fast documents have been going, and so how long the rest will take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pdfmill.store.overview import Conversion


@dataclass(frozen=True, slots=True)
class Pace:
    secs_per_page: float
    pages_per_document: float

    def secs_for(self, pages: int, uncounted_documents: int) -> float:
        pages_in_all = pages + uncounted_documents * self.pages_per_document
        return round(pages_in_all * self.secs_per_page, 1)


def pace_of(conversions: Sequence[Conversion]) -> Pace | None:
    """Time in which several ran counts once, and time in which none ran does not count."""
    busy, reached = 0.0, -math.inf
    for started_at, finished_at, _ in sorted(conversions):
        busy += max(0, finished_at - max(started_at, reached))
        reached = max(reached, finished_at)
    pages = sum(conversion.pages for conversion in conversions)
    return Pace(busy / pages, pages / len(conversions)) if busy else None
