"""The underscores that TeX draws as rules, lest user_name become two words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from pdfmill.converter.page.visible.signs import fits
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import TOUCH, Facts, Rule, Word

_LONGEST = 10
"""Points."""
_LENGTH = 0.25, 0.45
"""Ems, at least and at most."""
_REACH = 0.15
"""Ems from an underscore to its word."""
_MOST_IN_ROW = 2
"""More are a dashed line."""


def with_underscores(facts: Facts) -> Facts:
    """Give an upright page a word for each of them, in place of its rule."""
    parts: dict[Word, list[Word]] = {}
    read: set[Rule] = set()
    for row in _rows(facts.rules.horizontal):
        if len(row) <= _MOST_IN_ROW and _read(row, facts, parts):
            read.update(row)
    if not read:
        return facts
    rules = facts.rules._replace(horizontal=[r for r in facts.rules.horizontal if r not in read])
    return replace(facts.with_parts(parts), rules=rules)


def _rows(rules: Sequence[Rule]) -> Iterator[list[Rule]]:
    """Yield the short rules, together if they are less than their length apart."""
    row: list[Rule] = []
    for rule in sorted(r for r in rules if r.end - r.start < _LONGEST):
        if row and (rule.at != row[-1].at or rule.start - row[-1].end > rule.end - rule.start):
            yield row
            row = []
        row.append(rule)
    if row:
        yield row


def _read(row: list[Rule], facts: Facts, parts: dict[Word, list[Word]]) -> bool:
    """Tell whether the rules are underscores. If so, `parts` takes them and the words they cut."""
    (at, start, end), right = row[0], row[-1].end
    length = end - start
    line = {
        word: [p for own in parts.get(word, [word]) for p in facts.split(own)]
        for word in facts.places.meeting((start - length, at - 2 * length, right + length, at))
        if fits(length, word, _LENGTH) and abs(word.baseline - at) < TOUCH * word.look.size
    }
    if not line:
        return False
    reach = _REACH * next(iter(line)).look.size
    pieces = [(piece, own) for own in line.values() for piece in own]
    before = [(p, own) for p, own in pieces if abs(start - p.right) < reach]
    after = [(p, own) for p, own in pieces if abs(p.left - right) < reach]
    if not (before or after) or any(p.left < (start + right) / 2 < p.right for p, _ in pieces):
        return False
    over = facts.places.meeting((start + length / 3, at - 2 * length, right - length / 3, at))
    if any(word not in line and word.baseline > at - 2 * length for word in over):
        return False  # It underlines a raised mark.
    word, own = (before or after)[0]
    mark = structs.replace(word, text="_" * len(row), left=start, right=right, end=word.start)
    mark.after = "" if after else " "
    if after:
        mark.right = after[0][0].left
    if before:
        word.after, mark.left = "", word.right
    record(Reason.UNDERSCORE, "", mark.text, mark.box)
    own.insert(own.index(word) + bool(before), mark)
    parts.update(line)
    return True
