"""What a page's drawing says of its words: which are struck or linked, and where a cell ends."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from pdfmill.model import Box
from pdfmill.reading.facts import Facts, Rule, Word
from pdfmill.reading.places import Places

_STRIKE_BAND = 0.14, 0.5
"""Ems above the baseline, between which a line strikes a word out and does not underline it."""
_STRIKE_OVERHANG = 1.5
"""Ems by which it may pass the words that it strikes. A table's rule or a chart's goes further."""
_SLACK = 0.3
"""Ems by which a strike or a link may miss the end of its word."""
_CELL_GAP = 0.8
"""Points between two letters, beyond which a rule between them parts two cells."""


def marked(facts: Facts) -> Facts:
    """The facts of an upright page, with words cut where a strike, a link or a cell ends."""
    if not (facts.rules.horizontal or facts.rules.vertical or facts.links or facts.strikes):
        return facts
    places = Places(facts.words)
    parts: dict[Word, list[Word]] = {}

    def within(box: Box) -> Iterator[Word]:
        def is_cut(word: Word) -> bool:
            slack = _SLACK * word.look.size
            return any(word.left + slack < edge < word.right - slack for edge in box[::2])

        for word in places.meeting(box):
            parts[word] = [
                piece for part in parts.get(word, [word]) for piece in facts.cut(part, is_cut)
            ]
            yield from (part for part in parts[word] if box[0] < part.centre < box[2])

    for box in (*facts.strikes, *_strikes(facts.rules.horizontal, places)):
        for word in within(box):
            word.struck = True
    for box, address in facts.links:
        for word in within(box):
            word.link = address
    for word, walls in _crossed(facts):
        if word not in parts:
            parts[word] = _parted(word, walls, facts)
    if not parts:
        return facts
    return replace(facts, words=[p for word in facts.words for p in parts.get(word, [word])])


def _strikes(rules: Iterable[Rule], places: Places) -> Iterator[Box]:
    low, high = _STRIKE_BAND
    for at, start, end in rules:
        near = places.meeting((start, at - 12, end, at + 12))
        words = [w for w in near if w.look.painted and low < (w.baseline - at) / w.look.size < high]
        if not any(any(map(str.isalnum, word.text)) for word in words):
            continue
        size = max(word.look.size for word in words)
        left, right = min(word.left for word in words), max(word.right for word in words)
        fits = left - start < _STRIKE_OVERHANG * size > end - right
        if fits and min(end, right) - max(start, left) > 0.25 * size:
            middles = [word.middle for word in words]
            yield start, min(middles), end, max(middles)


def _crossed(facts: Facts) -> Iterator[tuple[Word, list[float]]]:
    """The words that vertical rules pass through."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for rule in facts.rules.vertical:
        tracks[round(rule.at, 1)].append(rule)
    xs = sorted(tracks)
    for word in facts.words if xs else ():
        if within := xs[bisect(xs, word.left + 2) : bisect(xs, word.right - 2)]:
            y = word.middle
            if walls := [x for x in within if any(r.start < y < r.end for r in tracks[x])]:
                yield word, walls


def _parted(word: Word, walls: list[float], facts: Facts) -> list[Word]:
    """A word ends wherever a rule passes between two letters that do not touch."""
    parts = facts.cut(word, lambda part: any(part.left + 1 < x < part.right - 1 for x in walls))
    ends = [
        a
        for a, b in pairwise(parts)
        if a.after == ""
        and b.left - a.right > _CELL_GAP
        and any(a.right - 0.3 < x < b.left + 0.3 for x in walls)
    ]
    for part in ends:
        part.after = " "
    return parts if ends else [word]
