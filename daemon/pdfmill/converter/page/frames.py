"""The frames or clips that a handout's pages are printed in."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from math import dist

from pdfmill.converter.page.sheet import Sheet
from pdfmill.model import Box
from pdfmill.model.facts import Rule
from pdfmill.model.geometry import area, grown, overlap

_FEWEST = 4
"""Two may as well be panels of one page, and are read in the same order either way."""
_SMALLEST = 0.05
"""Of the sheet."""
_MISS = 2
"""Points by which the sides of a frame may miss each other."""


def frames_on(sheet: Sheet) -> list[Box]:
    """Row by row. Outlines that touch are a table's cells, but clips may touch."""
    clips = {span.look.clip for span in sheet.spans if span.look and span.look.clip}
    return _alike(_outlines(sheet), sheet, apart=1) or _alike(clips, sheet, apart=-1)


def _outlines(sheet: Sheet) -> Iterator[Box]:
    """Between two rules of one length, where a third joins their left ends."""
    shortest = _SMALLEST * sheet.height
    posts = [rule for rule in sheet.rules.vertical if rule.end - rule.start > shortest]
    by_length: dict[tuple[int, int], set[Rule]] = defaultdict(set)
    for rule in sheet.rules.horizontal if len(posts) >= _FEWEST else ():
        by_length[round(rule.start), round(rule.end)].add(rule)
    for rules in by_length.values():
        for top, bottom in pairwise(sorted(rules)):
            side = top.start, top.at, bottom.at
            if bottom.at - top.at > shortest and any(dist(post, side) < _MISS for post in posts):
                yield top.start, top.at, top.end, bottom.at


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
