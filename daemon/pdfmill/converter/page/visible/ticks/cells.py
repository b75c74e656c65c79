"""Boxes that are no shapes of their own: a form's fields, and small cells among its rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median

from pdfmill.converter.page.visible.signs import inner
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_MARKS, TICKED, UNTICKED
from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import MIDDLE, Facts, Look, Rule, Rules, Shape, Word, lightness
from pdfmill.model.geometry import centre, grown, holds, holds_centre
from pdfmill.model.places import Boxes

_WIDTH, _HEIGHT = (6, 36), (6, 19)
"""Points across and down a box among rules, at least and at most."""
_NEAR = 2
"""Points. Rules that are closer touch."""
_REACH = 1.6
"""Ems from a box to the label after it."""
_SPACE = 0.3
"""Ems."""
_DARK, _PAPER = 0.5, 0.95
"""The lightness, from 0 to 1, of the palest blot and of the darkest empty box."""
_FEWEST_SURE = 3
_MOST_BOXES = 400
_OBLONG = 1.4
"""The ratio of its sides from which a cell is no box to tick, unless the page has others."""
_TICKS = TICK_MARKS + "☑☒"
_SURE_TICKS = _TICKS.replace("•", "")
"""A symbol font's empty box is read as a bullet, so a bullet does not overrule a field."""
_FILLING = re.compile(f"[{TICK_MARKS}☐□❏❐❑❒☑☒○◯_ ]+|\\[[x ]\\]")


class _Tracks:
    """Rules of one direction, to be asked for by place."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._rules: dict[int, list[Rule]] = defaultdict(list)
        for rule in rules:
            self._rules[round(rule.at)].append(rule)

    def passes(self, at: float, along: float) -> bool:
        near = (self._rules.get(round(at) + off, ()) for off in (0, -1, 1))
        return any(start <= along <= end for rules in near for _, start, end in rules)

    def next(self, at: float, along: float, way: int, reach: float) -> float | None:
        """Return the place of the first rule that lies in the way from this point."""
        for track in range(round(at) + way, round(at + way * reach) + way, way):
            for rule in self._rules.get(track, ()):
                if rule.start <= along <= rule.end:
                    return rule.at
        return None


class _Cells:
    """The small cells between a page's rules."""

    def __init__(self, rules: Rules) -> None:
        self._horizontal, self._vertical = map(_Tracks, rules)

    def ending_with(self, short: list[Rule]) -> Iterator[Box]:
        """Yield those whose top or bottom is one of these and ends there, as no table's does."""
        for y, left, right in short:
            if not self._horizontal.passes(y, right + 2 * _NEAR):
                for off in (-_HEIGHT[0] / 2, _HEIGHT[0] / 2):
                    if box := self.around((left + right) / 2, y + off, right - left):
                        yield box

    def around(self, x: float, y: float, width: float) -> Box | None:
        """Return the cell at this point, if it has about this width."""
        across, down = self._vertical, self._horizontal
        if (right := across.next(x, y, 1, width)) is None:
            return None
        left = across.next(x, y, -1, width)
        if left is None or abs(right - left - width) > _NEAR:
            return None
        top, bottom = (down.next(y, (left + right) / 2, way, _HEIGHT[1]) for way in (-1, 1))
        if top is None or bottom is None or not _HEIGHT[0] < bottom - top < _HEIGHT[1]:
            return None
        return left, top, right, bottom


def with_field_boxes(facts: Facts) -> Facts:
    """Give an upright page a word for each field to tick, in place of what is drawn for it."""
    if not facts.fields:
        return facts
    boxes = {each.box: each.is_filled for each in facts.fields if each.kind == "tick"}
    combs = [each.box for each in facts.fields if each.kind == "comb"]
    return with_words_for(boxes, replace(facts, rules=_without(combs, facts.rules)), _SURE_TICKS)


def with_ruled_boxes(facts: Facts) -> Facts:
    """Give it a word for each small cell before a label that is empty, or has only a tick."""
    if not facts.rules.vertical:
        return facts
    short = sorted({r for r in facts.rules.horizontal if _WIDTH[0] < r.end - r.start < _WIDTH[1]})
    if not short:
        return facts
    rules = _Cells(facts.rules)
    cells = [box for box in _distinct(rules.ending_with(short)) if _is_choice(box, facts)]
    keys = [box[2] - box[0] for box in cells if _is_coloured(box, facts)]
    cells = [box for box in cells if all(abs(box[2] - box[0] - key) > _NEAR for key in keys)]
    if len(cells) >= _FEWEST_SURE:  # Any other cell of their width is then one too.
        width = median(box[2] - box[0] for box in cells)
        places = ((word.left - word.look.size / 2 - width / 2, word.middle) for word in facts.words)
        alike = _distinct([*cells, *filter(None, (rules.around(*at, width) for at in places))])
        cells += [
            box
            for box in alike[len(cells) :]
            if _is_choice(box, facts) and not _ends_row(box, rules, facts)
        ]
    marks = {box: _mark_in(box, facts) for box in cells}
    boxes = {box: bool(mark) for box, mark in marks.items()}
    if kinds := {_kind(mark) for mark in marks.values() if mark}:  # The same mark may have no box.
        others = (s.box for s in facts.shapes if _kind(s) in kinds)
        boxes |= dict.fromkeys(_distinct([*cells, *others])[len(cells) :], True)
    if len(boxes) == 1 and not any(boxes.values()) and _is_oblong(*boxes):
        return facts
    return with_words_for(boxes, facts)


def _is_oblong(box: Box) -> bool:
    return box[2] - box[0] > _OBLONG * (box[3] - box[1])


def _distinct(boxes: Iterable[Box]) -> list[Box]:
    """Return one box for each place. Rules are often drawn twice."""
    found: list[Box] = []
    for box in boxes:
        if len(found) < _MOST_BOXES and not any(holds_centre(other, box) for other in found):
            found.append(box)
    return found


def _is_coloured(box: Box, facts: Facts) -> bool:
    """Tell whether it is a chart's key. The others of its size are then keys too."""
    return any(
        shape.fill and lightness(shape.fill) < _PAPER
        for shape in facts.shapes
        if all(abs(a - b) < _NEAR for a, b in zip(shape.box, box, strict=True))
    )


def _ends_row(box: Box, rules: _Cells, facts: Facts) -> bool:
    """Tell whether it is the last of several to choose among, whose labels stand over them."""
    (x, y), width = centre(box), box[2] - box[0]
    before = rules.around(x - width, y, width)
    return bool(before and not any(has_word(word.text) for word in facts.places.within(before)))


def _kind(mark: Shape) -> tuple[int, int, int]:
    return round(mark.width), round(mark.height), mark.segments


def _is_choice(box: Box, facts: Facts) -> bool:
    inside = facts.places.meeting(grown(box, -_NEAR, 0))
    if any(word.text[0] == "[" or not _FILLING.fullmatch(word.text) for word in inside):
        return False
    is_field = any(holds_centre(each.box, box) for each in facts.fields if not each.is_filled)
    label = _label_after(box, facts)
    return (
        bool(label and (has_word(label.text) or (label.text.isalpha() and label.after == "")))
        and not is_field
    )


def _mark_in(box: Box, facts: Facts) -> Shape | None:
    """Return the stroke or the blot that lies in its midst."""
    least, around, midst = (box[3] - box[1]) / 4, grown(box, _NEAR, _NEAR), inner(box)
    marks = (
        shape
        for shape in facts.shapes
        if least < shape.height and least < shape.width < box[2] - box[0] - _NEAR / 2
        if holds_centre(midst, shape.box) and holds(around, *shape.box[:2])
        if shape.stroked or shape.picture or (shape.fill and lightness(shape.fill) < _DARK)
    )
    return next(marks, None)


def _label_after(box: Box, facts: Facts) -> Word | None:
    _, top, right, bottom = box
    after = facts.places.meeting((right, top, right + _REACH * (bottom - top), bottom))
    near = [
        word
        for word in after
        if -_NEAR < word.left - right < _REACH * word.look.size
        and not _FILLING.fullmatch(word.text)
    ]
    return min(near, key=lambda word: (round(word.left), word.baseline), default=None)


def with_words_for(boxes: dict[Box, bool], facts: Facts, ticks: str = _TICKS) -> Facts:
    """Put a word in place of each box, which is ticked if `boxes` say so or a tick is typed in."""
    if not boxes:
        return facts
    words, replaced = [], set()
    for box, is_ticked in boxes.items():
        inside = [word for word in facts.places.within(box) if _FILLING.fullmatch(word.text)]
        is_ticked |= any(sign in ticks for word in inside for sign in word.text)
        replaced.update(inside)
        words.append(_word(TICKED if is_ticked else UNTICKED, box, facts))
    for word in replaced:
        word.drop(Reason.TICK_BOX)
    around = Boxes(grown(box, _NEAR, _NEAR) for box in boxes)
    return replace(
        facts,
        words=[word for word in facts.words if word not in replaced] + words,
        rules=_without(list(boxes), facts.rules),
        shapes=[s for s in facts.shapes if s.width > _WIDTH[1] or not around.enclose(s.box)],
    )


def _word(text: str, box: Box, facts: Facts) -> Word:
    """Return the box's word, on the line of its label and close enough to be read with it."""
    left, top, right, bottom = box
    record(Reason.TICK_BOX, "", text, box)
    if label := _label_after(box, facts):
        size = label.look.size
        look = Look(size, angle=label.look.angle, tag=label.look.tag)
        return Word(text, left, label.left - _SPACE * size, label.baseline, look, label.order, " ")
    before = facts.places.meeting((0, top, left, bottom))
    if label := max(before, key=lambda word: word.right, default=None):
        return Word(text, left, right, label.baseline, Look(label.look.size), label.order, " ")
    size = min(bottom - top, _HEIGHT[1] / 2)
    return Word(text, left, right, (top + bottom) / 2 + MIDDLE * size, Look(size), after=" ")


def _without(boxes: list[Box], rules: Rules) -> Rules:
    """Return the rules less those that only draw these boxes, or part the letters in them."""
    if not boxes:
        return rules
    around = Boxes(grown(box, _NEAR, _NEAR) for box in boxes)
    horizontal = [r for r in rules.horizontal if not around.enclose((r.start, r.at, r.end, r.at))]
    vertical = []
    for x, start, end in rules.vertical:
        # A box's left side may be the wall before it, but its right side parts it from its label.
        for left, top, right, bottom in around.level_with(start - _NEAR, end):
            is_its_own = top <= start and end <= bottom and left < x
            if (is_its_own or left + 2 * _NEAR < x) and x < right and top < end and start < bottom:
                vertical += [Rule(x, start, top + _NEAR)] * (start < top)
                start = bottom - _NEAR
        vertical += [Rule(x, start, end)] * (start + 2 * _NEAR < end)
    return Rules(horizontal, vertical)
