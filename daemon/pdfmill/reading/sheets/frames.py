"""The frames or clips that a handout's pages are printed in."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from pdfmill.model import Box
from pdfmill.reading.facts import RECTANGLE
from pdfmill.reading.geometry import area, grown, overlap
from pdfmill.reading.layout.sheet import Sheet

_FEWEST = 4
"""Two may as well be panels of one page, and are read in the same order either way."""
_SMALLEST = 0.05
"""Of the sheet."""


def frames_on(sheet: Sheet) -> list[Box]:
    """Row by row. Outlines that touch are a table's cells, but clips may touch."""
    outlines = {s.box for s in sheet.shapes if s.stroked and s.segments == RECTANGLE}
    clips = {span.look.clip for span in sheet.spans if span.look and span.look.clip}
    return _alike(outlines, sheet, apart=1) or _alike(clips, sheet, apart=-1)


def _alike(boxes: Iterable[Box], sheet: Sheet, apart: float) -> list[Box]:
    by_size: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for box in boxes:
        if area(box) > _SMALLEST * sheet.width * sheet.height:
            by_size[round(box[2] - box[0]), round(box[3] - box[1])].append(box)
    alike = max(by_size.values(), key=len, default=[])
    meet = (area(overlap(grown(a, apart, apart), b)) for a, b in combinations(alike, 2))
    if len(alike) < _FEWEST or any(meet):
        return []
    return sorted(alike, key=lambda box: (round(box[1]), box[0]))
