"""Blanks to be filled in, and the values and ticks that are typed on them."""

import re
from dataclasses import replace

from pdfmill.converter.page.visible.signs import sign
from pdfmill.converter.page.visible.ticks.cells import with_words_for
from pdfmill.converter.text.ticks import TICK_MARKS
from pdfmill.model.changes import Reason
from pdfmill.model.facts import Facts, Rule, Word
from pdfmill.model.geometry import holds

_BLANK = re.compile("_{2,}")
_RISE = 0.3
"""Ems by which a value may stand above its blank."""
_SHORTEST = 12
"""Points of a drawn blank."""
_LINE_HEIGHT = 10
"""Points above a drawn blank in which the middles of its line's words lie."""
_SPACE = 0.6
"""Ems from a drawn blank to the words on either side, at most."""
_SENTENCE_GOES_ON = re.compile(r"[a-zà-ÿ,.;)]")


def with_drawn_blanks(facts: Facts) -> Facts:
    """Write an empty line within a sentence as underscores, so that the gap still shows."""
    after = {rule: w for rule in facts.rules.horizontal if (w := _word_after_blank(rule, facts))}
    if not after:
        return facts
    blanks = [
        sign("____", (rule.start, word.box[1], rule.end, rule.at), word, Reason.BLANK)
        for rule, word in after.items()
    ]
    rules = facts.rules._replace(horizontal=[r for r in facts.rules.horizontal if r not in after])
    return replace(facts.with_words(facts.words + blanks), rules=rules)


def _word_after_blank(rule: Rule, facts: Facts) -> Word | None:
    at, start, end = rule
    if end - start < _SHORTEST:
        return None
    near = facts.places.meeting((start - _SHORTEST, at - _LINE_HEIGHT, end + _SHORTEST, at))
    if len(near) != 2:
        return None
    before, after = sorted(near, key=lambda word: word.left)
    reach = _SPACE * after.look.size
    fills_gap = abs(start - before.right) < reach and abs(after.left - end) < reach
    is_on_line = abs(at - after.baseline) < reach and before.baseline == after.baseline
    return after if fills_gap and is_on_line and _SENTENCE_GOES_ON.match(after.text) else None


def with_filled_blanks(facts: Facts) -> Facts:
    """Put what is typed on a blank of underscores in its place."""
    if "__" not in "".join([word.text for word in facts.words]):
        return facts
    facts = _with_ticked_blanks(facts)
    words = [
        part
        for word in facts.words
        for part in (facts.split(word) if "__" in word.text else [word])
    ]
    filled = set()
    for blank in (word for word in words if _BLANK.fullmatch(word.text)):
        left, top, right, bottom = blank.box
        above = facts.places.within((left, top - _RISE * blank.look.size, right, bottom))
        if values := [w for w in above if "_" not in w.text and w.look.font != blank.look.font]:
            filled.add(blank)
            blank.drop(Reason.LEADER)
            for value in values:
                value.baseline = blank.baseline
    return replace(facts, words=[w for w in words if w not in filled]) if filled else facts


def _with_ticked_blanks(facts: Facts) -> Facts:
    """A blank with a tick on it is a box, and so are the others of its length."""
    ticks = [word for word in facts.words if word.text in TICK_MARKS]
    if not any("_" in under.text for tick in ticks for under in facts.places.meeting(tick.box)):
        return facts
    words = [part for word in facts.words for part in facts.cut(word, _has_blank_and_more)]
    blanks: list[list[Word]] = []
    for at, word in enumerate(words):
        if not word.text.strip("_"):
            is_next = blanks and blanks[-1][-1] is words[at - 1] and words[at - 1].after == ""
            blanks[-1].append(word) if is_next else blanks.append([word])
    lengths = {(*own[0].box[:2], *own[-1].box[2:]): sum(len(w.text) for w in own) for own in blanks}
    ticked = {n for box, n in lengths.items() if any(holds(box, t.centre, t.middle) for t in ticks)}
    boxes = {box: False for box, n in lengths.items() if n in ticked}
    return with_words_for(boxes, facts.with_words(words))


def _has_blank_and_more(word: Word) -> bool:
    return bool(_BLANK.search(word.text) and word.text.strip("_"))
