"""Roots, whose drawn bar says how much of a formula they cover: √x + 1 is not √(x + 1)."""

import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from pdfmill.converter.text.numerals import NUMBER
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import TOUCH, Facts, Rule, Word, text_of

_JOIN = 0.25
"""Ems by which a bar may miss the sign of its root, or the end of what it covers."""
_BRACKET = 0.4
"""Ems that a closing bracket takes, so that it stands clear of a fraction under the root."""
_MOST = 200
"""Words under one root."""
_ROOTS = {"3": "∛", "4": "∜"}
_SINGLE = re.compile(rf"{NUMBER}|\w")


def with_roots(facts: Facts, ink_of: Callable[[Word], Box]) -> Facts:
    """Put each root's sign on its line, with brackets that say how far its bar reaches."""
    words = [part for word in facts.words for part in facts.cut(word, _ends_in_root)]
    rules, bars = sorted(facts.rules.horizontal), set()
    for at in reversed(range(len(words))):  # The inner one of two is painted later.
        sign = words[at]
        bar = sign.text == "√" and not sign.look.angle and _bar_of(sign, ink_of(sign), rules)
        before = words[at - 1] if at else None
        if bar and (spelled := _root(sign, bar, before, words[at + 1 : at + _MOST], facts)):
            words[at : at + _MOST] = spelled
            bars.add(bar)
    horizontal = [rule for rule in facts.rules.horizontal if rule not in bars]
    return replace(facts, words=words, rules=facts.rules._replace(horizontal=horizontal))


def _ends_in_root(word: Word) -> bool:
    return word.text.endswith("√") and word.text != "√"


def _bar_of(sign: Word, ink: Box, rules: list[Rule]) -> Rule | None:
    """Find the bar that begins at the sign's upper right corner. `rules` are sorted."""
    slack = _JOIN * sign.look.size
    level = rules[bisect(rules, (ink[1] - slack,)) : bisect(rules, (ink[1] + slack,))]
    return next((rule for rule in level if abs(rule.start - sign.right) < slack), None)


def _root(
    sign: Word, bar: Rule, before: Word | None, after: list[Word], facts: Facts
) -> list[Word] | None:
    """Return the sign and the words after it, as they are to be read."""
    em, slack = sign.look.size, _JOIN * sign.look.size
    index = list(takewhile(lambda w: w.look.size < em and sign.left < w.right < bar.start, after))

    def is_under(word: Word) -> bool:
        return bar.start - slack < word.left < bar.end - slack / 2 and word.baseline > bar.at

    if not (under := list(takewhile(is_under, islice(after, len(index), None)))):
        return None
    rest = after[len(index) + len(under) :]
    parts = facts.cut(under.pop(), partial(_is_crossed, bar.end))
    under += [part for part in parts if part.centre < bar.end]
    rest[:0] = [part for part in parts if part.centre >= bar.end]
    if not under:
        return None
    highest, lowest = _baselines(under)
    is_on_line = before and highest - slack < before.baseline < lowest + slack
    sign.baseline = before.baseline if before and is_on_line else (highest + lowest) / 2
    sign.after = ""
    if text_of(index) in _ROOTS:
        sign.respell(_ROOTS[text_of(index)], Reason.ROOT)
        index[0].drop(Reason.ROOT)
        index = []
    elif index:
        sign.left = index[-1].right
    touches = bool(rest) and abs(rest[0].left - bar.end) < TOUCH * em
    runs_on = touches and rest[0].text[0].isalnum()
    if runs_on or lowest - highest > slack or not _SINGLE.fullmatch(text_of(under)):
        sign.respell(sign.text + "(", Reason.ROOT)
        last, end = under[-1], bar.end + _BRACKET * em
        last.after, space = "", "" if touches else " "
        left = bar.end - TOUCH * em
        under.append(Word(")", left, end, sign.baseline, sign.look, last.order, space))
    return [*index, sign, *under, *rest]


def _baselines(words: list[Word]) -> tuple[float, float]:
    """Return the highest and the lowest in the largest type. They differ in a fraction."""
    size = max(word.look.size for word in words)
    baselines = [word.baseline for word in words if word.look.size == size]
    return min(baselines), max(baselines)


def _is_crossed(x: float, word: Word) -> bool:
    slack = TOUCH * word.look.size
    return word.left + slack < x < word.right - slack
