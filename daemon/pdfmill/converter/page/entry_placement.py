"""Putting what was entered with a viewer among a page's printed words, where a reader sees it."""

from collections.abc import Sequence
from dataclasses import replace

from pdfmill.converter.pdf.entries import Entry
from pdfmill.model import Box
from pdfmill.model.changes import Change, Reason, record
from pdfmill.model.facts import Facts, Field, Word
from pdfmill.model.geometry import grown, meet

_REACH = 1.5
"""Ems from a typed note down to its blank, at most."""
_NEAR = 36
"""Points from a field to a label that is not on its line, at most."""
_TALLEST = 3
"""Ems. A taller field stands beside several lines."""
_LABEL_REACH = 12
"""Ems from a value back to its label, at most."""


def blanks_in(changes: Sequence[Change]) -> list[Box]:
    """Return where the page has rows of underscores or dots, which are no words."""
    return [change.box for change in changes if change.reason is Reason.LEADER]


def with_entries(
    facts: Facts, entries: list[Entry], blanks: list[Box], angle: int
) -> tuple[Facts, list[Entry]]:
    """Return the facts with the entries' words, and the entries that they hold.

    Typed notes count only if they fill in a form. A remark must not run into the text beside it.
    """
    notes = [e for e in entries if e.kind == "note" and e.words and not _covers_text(e, facts)]
    answers = sum(_is_answer(note.words[0], facts, blanks) for note in notes)
    fields = [e for e in entries if e.kind not in ("note", "stamp")]
    fields = [e for e in fields if not e.text or _may_have_label(e.box, facts)]
    placed = [e for e in fields if e.words or e.kind == "tick" or not e.text]
    placed += notes if 2 * answers >= len(notes) else []
    words = list(facts.words)
    for each in placed:
        order = _order_at(each.box, facts) if each.words else 0
        drop = _drop_to_label(each, facts)
        for word in each.words:
            word.order, word.baseline = order, word.baseline + drop
            record(Reason.ENTERED, "", word.text, word.box)
        words += each.words
    boxes = [Field(e.box, e.kind, bool(e.text), angle) for e in fields]
    return replace(facts, words=words, fields=boxes), placed


def _may_have_label(box: Box, facts: Facts) -> bool:
    """A field with nothing printed near it, and no scan under it, is better known by its name."""
    _, top, _, bottom = box
    left, above, right, below = around = grown(box, _NEAR, _NEAR)
    # A table's rules run on past the field, unlike those of its own frame.
    rules = (r for r in facts.rules.horizontal if r.end - r.start > right - left - _NEAR)
    return bool(
        facts.places.meeting((0, top, facts.width, bottom))
        or facts.places.meeting(around)
        or any(above < y < below and a < right and left < b for y, a, b in rules)
        or any(word.look.angle for word in facts.words)
        or any(shape.picture and meet(shape.box, box) for shape in facts.shapes)
    )


def _covers_text(note: Entry, facts: Facts) -> bool:
    return any(
        sum(map(str.isalpha, under.text)) > 1
        for word in note.words
        for under in facts.places.meeting(grown(word.box, -word.look.size, -word.look.size / 4))
    )


def _is_answer(word: Word, facts: Facts, blanks: list[Box]) -> bool:
    """Tell whether it stands on a blank, in a table's cell, or after a label."""
    (left, top, _, bottom), em = word.box, word.look.size
    lines = [*facts.rules.horizontal, *((box[3], box[0], box[2]) for box in blanks)]
    if any(top < y < bottom + _REACH * em and a < word.centre < b for y, a, b in lines):
        return True
    walls = {x < left for x, start, end in facts.rules.vertical if start < word.middle < end}
    before = facts.places.meeting((left - _LABEL_REACH * em, top, left, bottom))
    return len(walls) == 2 or any(label.text.endswith(":") for label in before)


def _drop_to_label(entry: Entry, facts: Facts) -> float:
    """Return how far a value of one line must move to be level with the one label before it."""
    if len({word.baseline for word in entry.words}) != 1 or entry.words[0].look.angle:
        return 0
    (left, top, _, bottom), first = entry.box, entry.words[0]
    em = first.look.size
    before = facts.places.meeting((left - _LABEL_REACH * em, top, left + em, bottom))
    last = max(before, key=lambda word: word.right, default=None)
    if not last or last.look.angle or bottom - top > _TALLEST * em:
        return 0
    is_walled = any(
        last.right < x < left + 1 and start < last.middle < end
        for x, start, end in facts.rules.vertical
    )
    return 0 if is_walled else last.baseline - first.baseline


def _order_at(box: Box, facts: Facts) -> int:
    """Return the place in the order of painting of the words before the box, or above it."""
    left, top, right, bottom = box
    near = facts.places.meeting((0, top, left, bottom)) or facts.places.meeting(
        (0, 2 * top - bottom, right, bottom)
    )
    return max(near, key=lambda word: word.left).order if near else 0
