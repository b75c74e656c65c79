"""What a page's drawing says of its words: which are struck or linked, and where a cell ends."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from pdfmill.model import Box
from pdfmill.reading.facts import Facts, Rule, Rules, Word
from pdfmill.reading.places import Places

_STRIKE_BAND = 0.14, 0.5
"""Ems above the baseline, between which a line strikes a word out and does not underline it."""
_STRIKE_OVERHANG = 0.8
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

    for box in (*facts.strikes, *_strikes(facts.rules, places)):
        for word in within(box):
            word.struck = True
    for box, address in facts.links:
        for word in within(box):
            word.link = address
    words = [part for word in facts.words for part in parts.get(word, [word])]
    return replace(facts, words=_parted_at_rules(words, facts) if facts.rules.vertical else words)


def _strikes(rules: Rules, places: Places) -> list[Box]:
    """Lines of one length are ruled paper, a grid or a table, unless each of them strikes words."""
    families: dict[tuple[int, int], list[Rule]] = defaultdict(list)
    for rule in rules.horizontal:
        families[round(rule.start), round(rule.end)].append(rule)
    corners = {(round(r.at), round(y)) for r in rules.vertical for y in (r.start, r.end)}
    strikes = []
    for family in families.values():
        own = (
            list(takewhile(bool, (_strike(rule, places) for rule in family)))
            if len(family) > 2
            else [_strike(rule, places) for rule in family]
        )
        for rule, box in zip(family, own, strict=False) if len(own) == len(family) else ():
            if box and corners.isdisjoint((round(x), round(rule.at)) for x in rule[1:]):
                strikes.append(box)
    return strikes


def _strike(rule: Rule, places: Places) -> Box | None:
    (at, start, end), (low, high) = rule, _STRIKE_BAND
    near = places.meeting((start, at - 12, end, at + 12))
    words = [w for w in near if w.look.painted and low < (w.baseline - at) / w.look.size < high]
    if not any(any(map(str.isalnum, word.text)) for word in words):
        return None
    size = max(word.look.size for word in words)
    left, right = min(word.left for word in words), max(word.right for word in words)
    begins, ends = (over < _STRIKE_OVERHANG * size for over in (left - start, end - right))
    # Through a whole row, it runs on past the text of the last cell.
    is_row = len(words) > 1 and right - left > (end - start) / 2
    if not (begins and (ends or is_row)) or min(end, right) - max(start, left) < 0.25 * size:
        return None
    middles = [word.middle for word in words]
    return start, min(middles), end, max(middles)


def _parted_at_rules(words: list[Word], facts: Facts) -> list[Word]:
    """A word ends wherever a vertical rule passes between two letters that do not touch."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for rule in facts.rules.vertical:
        tracks[round(rule.at, 1)].append(rule)
    xs = sorted(tracks)

    def has_wall(left: float, right: float, word: Word) -> bool:
        within = xs[bisect(xs, left) : bisect(xs, right)]
        return any(r.start < word.middle < r.end for x in within for r in tracks[x])

    def is_crossed(word: Word) -> bool:
        return has_wall(word.left + _CELL_GAP, word.right - _CELL_GAP, word)

    parts = [part for word in words for part in facts.cut(word, is_crossed)]
    for a, b in pairwise(parts):
        gap = b.left - a.right
        if not a.after and gap > _CELL_GAP and has_wall(a.right - gap / 2, b.left + gap / 2, a):
            a.after = " "
    return parts
