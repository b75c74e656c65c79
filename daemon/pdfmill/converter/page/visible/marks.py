"""What a page's drawing says of its words: which are struck or linked, and where a cell ends."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import TOUCH, Facts, Rule, Rules, Shape, Word
from pdfmill.model.geometry import centre
from pdfmill.model.places import Boxes, Places

_SLACK = 0.3
"""Ems by which a strike or a link may miss the end of its word."""
_CELL_GAP = 0.8
"""Points between two letters, beyond which a rule between them parts two cells."""

_THROUGH = 0.14, 0.5
"""Ems above the baseline, between which a line passes through a word."""
_UNDER = 0.3
"""Ems below the baseline, down to which a line underlines it."""
_OVERHANG = 0.8
"""Ems by which it may pass the words that it marks. A table's rule or a chart's goes further."""
_SHORTEST = 0.25
"""Ems of the words that it must cover."""
_REACH = 12
"""Points above and below a line, within which the middles of its words are looked for."""
_FEWEST_RULED = 3
"""Lines of one length that make ruled paper, a grid or a table."""
_SLANT_OVERHANG = 0.5
"""Ems by which a slanted line may miss an end of its figure."""
_SLANT_HEIGHT = 0.3, 1.6
"""Ems, at least and at most."""
_LETTER = 20
"""Segments. A box with round corners has fewer than the outline of such a character."""
_CANCELS = "xX-/="
_CANCELLED = 0.8
"""The share of a row of those that lies on the words that it cancels, at least."""
_MOST_SLANTED = 30
"""More slanted lines than this on one page are a chart's."""


def marked(facts: Facts) -> Facts:
    """Mark an upright page's struck and linked words, and cut them where a mark ends."""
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

    facts, typed = _without_typed_strikes(facts)
    drawn = _without_lookalikes(_drawn_strikes(facts.rules, facts.places), facts.shapes)
    for box in (*facts.strikes, *drawn, *_slanted_strikes(facts), *typed):
        for word in within(box):
            word.struck = not word.look.entered  # A field is painted over the page's lines.
    for box, address in facts.links:
        for word in within(box):
            word.link = address
    return facts.with_parts(parts)


def parted_at_rules(facts: Facts) -> Facts:
    """A word ends wherever a vertical rule passes between two letters that do not touch."""
    if not facts.rules.vertical:
        return facts
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for rule in facts.rules.vertical:
        tracks[rule.at].append(rule)
    xs = sorted(tracks)
    _, starts, ends = zip(*facts.rules.vertical, strict=True)
    top, bottom = min(starts), max(ends)

    def has_wall(left: float, right: float, y: float) -> bool:
        for x in xs[bisect(xs, left) : bisect(xs, right)]:
            for _, start, end in tracks[x]:
                if start < y < end:
                    return True
        return False

    def is_crossed(word: Word) -> bool:
        return has_wall(word.left + _CELL_GAP, word.right - _CELL_GAP, word.middle)

    near = facts.places.meeting((xs[0], top, xs[-1], bottom))
    crossed = {word: facts.cut(word, is_crossed) for word in filter(is_crossed, near)}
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


def _drawn_strikes(rules: Rules, places: Places[Word]) -> list[Box]:
    """Tell strikes from underlines and rulings, and return a box over each one's words."""
    by_length: dict[tuple[int, int], list[Rule]] = defaultdict(list)
    for line in rules.horizontal:
        by_length[round(line.start), round(line.end)].append(line)
    strikes = [
        (line, (line.start, min(middles), line.end, max(middles)))
        for lines in by_length.values()
        if not _is_ruling(lines, places)
        for line in lines
        if (middles := [word.middle for word in _struck(line, places)])
    ]
    posts = rules.vertical if strikes else ()
    corners = {(round(post.at), round(y)) for post in posts for y in post[1:]}
    return [box for line, box in strikes if not _has_corner(line, corners)]


def _without_typed_strikes(facts: Facts) -> tuple[Facts, list[Box]]:
    """Take out each row of x's, dashes or slashes that is typed over words, and give its box."""
    rows = [
        row
        for row in facts.words
        if row.text[0] in _CANCELS and len(row.text) > 2 and not row.text.strip(row.text[0])
        if any(_is_under(word, row) for word in facts.places.meeting(row.box))
    ]
    for row in rows:
        row.drop(Reason.TYPED_STRIKE)
    return facts.with_parts({row: [] for row in rows}), [row.box for row in rows]


def _is_under(word: Word, row: Word) -> bool:
    shared = min(word.right, row.right) - max(word.left, row.left)
    is_level = abs(word.baseline - row.baseline) < TOUCH * row.look.size
    is_covered = shared > _CANCELLED * (row.right - row.left)
    return is_level and is_covered and word.order < row.order and word.text != row.text


def _without_lookalikes(strikes: list[Box], shapes: Sequence[Shape]) -> list[Box]:
    """Rule out a line so thick that it is the ground of its words.

    Rule out, too, a stroke of a Chinese character that is drawn again to make it bold.
    """
    if not strikes:
        return []
    bands = Boxes(s.box for s in shapes if s.stroked and s.segments == 2 and s.height > _REACH / 2)
    letters = Boxes(
        s.box for s in shapes if s.segments > _LETTER and s.width / 2 < s.height < 2 * _REACH
    )

    def is_lookalike(x: float, y: float) -> bool:
        is_band = any(math.dist(centre(box), (x, y)) < _REACH / 4 for box in bands.level_with(y, y))
        return is_band or letters.enclose((x, y, x, y))

    return [box for box in strikes if not is_lookalike(*centre(box))]


def _slanted_strikes(facts: Facts) -> list[Box]:
    """Find each slash or cross that runs from end to end of a number, as over an old price.

    It is painted after the number. A diagram paints its lines first, and then their labels.
    """
    lines = [s for s in facts.shapes if s.stroked and s.segments in (2, 4) and s.width > s.height]
    if len(lines) > _MOST_SLANTED:
        return []
    return [line.box for line in lines if _crosses_out(line, facts)]


def _crosses_out(line: Shape, facts: Facts) -> bool:
    left, top, right, bottom = line.box
    met = facts.places.meeting((left, top + line.height / 4, right, bottom - line.height / 4))
    parts = [part for word in met if word.order < line.order for part in facts.split(word)]
    words = [part for part in parts if left < part.centre < right]
    if not any(letter.isdecimal() for word in words for letter in word.text):
        return False
    start, end, em = _extent(words)
    is_as_long = max(abs(start - left), abs(end - right)) < _SLANT_OVERHANG * em
    return is_as_long and _SLANT_HEIGHT[0] < line.height / em < _SLANT_HEIGHT[1]


def _is_ruling(lines: list[Rule], places: Places[Word]) -> bool:
    """The lines of a changed passage are of one length too, but each of those marks words."""
    return len(lines) >= _FEWEST_RULED and not all(
        _struck(line, places) or _underlines(line, places) for line in lines
    )


def _struck(line: Rule, places: Places[Word]) -> list[Word]:
    if not (words := _beside(line, *_THROUGH, places)):
        return []
    left, right, em = _extent(words)
    # Through a whole row, it runs on past the text of the last cell.
    is_row = len(words) > 1 and right - left > (line.end - line.start) / 2
    begins = left - line.start < _OVERHANG * em
    ends = line.end - right < _OVERHANG * em or is_row
    covers = min(line.end, right) - max(line.start, left) >= _SHORTEST * em
    return words if begins and ends and covers else []


def _underlines(line: Rule, places: Places[Word]) -> bool:
    if not (words := _beside(line, -_UNDER, _THROUGH[0], places)):
        return False
    left, right, em = _extent(words)
    return max(left - line.start, line.end - right) < _OVERHANG * em


def _beside(line: Rule, low: float, high: float, places: Places[Word]) -> list[Word]:
    """Return the words whose baseline is so many ems below the line, unless all are signs."""
    at, start, end = line
    near = places.meeting((start, at - _REACH, end, at + _REACH))
    words = [w for w in near if w.look.painted and low < (w.baseline - at) / w.look.size < high]
    return words if words and any(any(map(str.isalnum, word.text)) for word in words) else []


def _extent(words: list[Word]) -> tuple[float, float, float]:
    """Return the words' left edge, their right edge and their largest em."""
    lefts, rights, sizes = zip(*((w.left, w.right, w.look.size) for w in words), strict=True)
    return min(lefts), max(rights), max(sizes)


def _has_corner(line: Rule, corners: set[tuple[int, int]]) -> bool:
    """A line that ends in a corner is the side of a frame."""
    return any((round(x), round(line.at)) in corners for x in (line.start, line.end))
