"""Boxes that are characters of the text, such as ☐."""

import re
from collections import defaultdict
from dataclasses import replace

from pdfmill.converter.page.visible.signs import (
    fits,
)
from pdfmill.converter.text.ticks import TICKED, UNTICKED
from pdfmill.model.changes import Reason
from pdfmill.model.facts import RECTANGLE, Facts, Word, text_of
from pdfmill.model.geometry import holds
from pdfmill.model.places import Places

_EMPTY, _FULL = "☐□", "☑☒🗹🗷⊠■"
_BOX = re.compile(f"([{_EMPTY}{_FULL}]) ?")
_SURE = re.compile("([☐☑☒🗹🗷]) ?")
"""The other three are also bullets, operators, and the ends of proofs."""
_ANSWER = re.compile(rf"[{_EMPTY}{_FULL}] ?[^\W\d_]{{2}}|[^\W\d_]{{2}} [{_EMPTY}{_FULL}]")
_SHADED = "pqr\uf070\uf071\uf072"
"""The codes of Wingdings's boxes with a shadow, which are more often bullets."""
_LARGEST_TICK = 30
"""Points."""
_TICK_SIDE = 0.5, 2.5
"""Ems of a tick that is painted over a typed box, at least and at most."""


def with_typed_boxes_ticked(facts: Facts, codes: str) -> Facts:
    """Tick the typed boxes that have a mark painted over them. `codes` are the raw glyphs."""

    def is_box(word: Word) -> bool:
        is_shaded = word.look.symbols == "wingdings" and codes[word.start] in _SHADED
        return word.text in "☐□❏❐❑❒" or (is_shaded and word.text == "•")

    marks = [
        s
        for s in facts.shapes
        if s.picture or (s.segments > 2 and s.segments != RECTANGLE)
        if s.width < _LARGEST_TICK and s.height < _LARGEST_TICK
    ]
    boxes = [w for w in facts.words if len(w.text) == 1 and is_box(w)] if marks else []
    places = Places(boxes)
    ticks = {
        mark: box
        for mark in (marks if boxes else ())
        for box in places.meeting(mark.box)
        if box.order < mark.order and holds(mark.box, box.centre, box.middle)
        if fits(mark.width, box, _TICK_SIDE) and fits(mark.height, box, _TICK_SIDE)
        if not any(holds(each.box, box.centre, box.middle) for each in facts.fields)
    }
    ticked = set(ticks.values())
    if not ticked:
        return facts
    kinds = {codes[box.start] for box in ticked}
    for box in boxes:
        if codes[box.start] in kinds:
            box.respell("☑" if box in ticked else "☐", Reason.TICK_BOX)
    return replace(facts, shapes=[shape for shape in facts.shapes if shape not in ticks])


def spell_boxes(words: list[Word]) -> None:
    """Write the boxes that are characters of the text in the same way as drawn ones."""
    boxes = [at for at, w in enumerate(words) if not w.text.isascii() and _BOX.search(w.text)]
    choices = _choices([words[at] for at in boxes if _has_label(at, words)])
    for word in (words[at] for at in boxes):
        text = (_BOX if word in choices else _SURE).sub(_spelled, word.text)
        if text != word.text:
            word.respell(text.strip(), Reason.TICK_BOX)
            word.after = " "


def _spelled(box: re.Match[str]) -> str:
    return f"{UNTICKED if box[1] in _EMPTY else TICKED} "


def _has_label(at: int, words: list[Word]) -> bool:
    near = words[max(0, at - 1) : at + 2]
    return bool(_ANSWER.search(text_of(w for w in near if _is_level(w, words[at]))))


def _is_level(a: Word, b: Word) -> bool:
    return abs(a.baseline - b.baseline) < a.look.size / 2


def _choices(boxes: list[Word]) -> set[Word]:
    """Return the boxes in a row with an empty one, or in a column of empty and full ones."""
    rows: dict[int, list[Word]] = defaultdict(list)
    columns: dict[int, list[Word]] = defaultdict(list)
    for box in boxes:
        rows[round(box.baseline)].append(box)
        columns[round(box.left)].append(box)
    groups = [row for row in rows.values() if len(signs := _signs(row)) > 1 and UNTICKED in signs]
    groups += [column for column in columns.values() if len(set(_signs(column))) > 1]
    return {box for group in groups for box in group}


def _signs(boxes: list[Word]) -> list[str]:
    return [_spelled(found).strip() for box in boxes for found in _BOX.finditer(box.text)]
