"""What a page's drawing says of its words: which are struck or linked, and where a cell ends."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pdfmill.converter.page.visible.strikes import drawn_strikes, slanted_strikes
from pdfmill.model import Box
from pdfmill.model.facts import Facts, Rule, Word

_SLACK = 0.3
"""Ems by which a strike or a link may miss the end of its word."""
_CELL_GAP = 0.8
"""Points between two letters, beyond which a rule between them parts two cells."""


def marked(facts: Facts) -> Facts:
    """The facts of an upright page, with words cut where a strike or a link ends."""
    parts: dict[Word, list[Word]] = {}

    def within(box: Box) -> Iterator[Word]:
        def is_cut(word: Word) -> bool:
            slack = _SLACK * word.look.size
            return any(word.left + slack < edge < word.right - slack for edge in box[::2])

        for word in facts.places.meeting(box):
            parts[word] = [
                piece for part in parts.get(word, [word]) for piece in facts.cut(part, is_cut)
            ]
            yield from (part for part in parts[word] if box[0] < part.centre < box[2])

    for box in (*facts.strikes, *drawn_strikes(facts.rules, facts.places), *slanted_strikes(facts)):
        for word in within(box):
            word.struck = True
    for box, address in facts.links:
        for word in within(box):
            word.link = address
    if not parts:
        return facts
    return facts.with_words([part for word in facts.words for part in parts.get(word, [word])])


def parted_at_rules(facts: Facts) -> Facts:
    """A word ends wherever a vertical rule passes between two letters that do not touch."""
    if not facts.rules.vertical:
        return facts
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for rule in facts.rules.vertical:
        tracks[rule.at].append(rule)
    xs = sorted(tracks)

    def has_wall(left: float, right: float, y: float) -> bool:
        for x in xs[bisect(xs, left) : bisect(xs, right)]:
            for _, start, end in tracks[x]:
                if start < y < end:
                    return True
        return False

    def is_crossed(word: Word) -> bool:
        return has_wall(word.left + _CELL_GAP, word.right - _CELL_GAP, word.middle)

    crossed = {word: facts.cut(word, is_crossed) for word in filter(is_crossed, facts.words)}
    parts = [part for word in facts.words for part in crossed.get(word) or (word,)]
    for a, b in pairwise(parts):
        gap = b.left - a.right
        if (
            not a.after
            and gap > _CELL_GAP
            and has_wall(a.right - gap / 2, b.left + gap / 2, a.middle)
        ):
            a.after = " "
    return facts.with_words(parts)
