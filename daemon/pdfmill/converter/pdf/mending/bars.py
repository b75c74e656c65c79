"""Drawn bars that change a number: over a root, over a repeating decimal, and under + < >."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile

from pdfmill.converter.pdf.mending.misnamed import Ink
from pdfmill.model import Box
from pdfmill.model.facts import TIGHT_GAP, TOUCH, Facts, Rule, Word, text_of
from pdfmill.model.geometry import holds

_JOIN = 0.25
"""Ems by which a bar may miss the sign of its root, or the end of what it covers."""
_BRACKET = 0.4
"""Ems that a closing bracket takes, so that it stands clear of a fraction under the root."""
_ABOVE = 0.65, 1.0
"""Ems from the baseline of digits up to a bar over them, at least and at most."""
_LONGEST_REPETEND = 48
"""Points."""
_WIDEST_SIGN = 16
"""Points."""
_SEAM = 0.5
"""Points between the pieces of one line, at most."""
_GREY = 60
"""Of 255, between the strongest and the weakest of its primaries, at most."""
_MOST = 200
"""Words under one root."""

_ROOTS = {"3": "∛", "4": "∜"}
_UNDERLINED = {"+": "±", "<": "≤", ">": "≥"}
_SINGLE = re.compile(r"\d+(?:[.,]\d+)?|\w")
_DECIMALS = re.compile(r"[.,]\d*\Z")
_OVERLINE = "\u0305"


def with_roots(facts: Facts, ink_of: Ink) -> Facts:
    """A root's sign may hang from its bar. It is put on its line, with brackets for the bar."""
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
    """It begins at the sign's upper right corner."""
    slack = _JOIN * sign.look.size
    level = _at_height(ink[1], slack, rules)
    return next((rule for rule in level if abs(rule.start - sign.right) < slack), None)


def _at_height(y: float, slack: float, rules: list[Rule]) -> list[Rule]:
    """`rules` are sorted."""
    return rules[bisect(rules, (y - slack,)) : bisect(rules, (y + slack,))]


def _root(
    sign: Word, bar: Rule, before: Word | None, after: list[Word], facts: Facts
) -> list[Word] | None:
    """The sign and the words after it, as they are to be read."""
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
        sign.respell(_ROOTS[text_of(index)])
        index = []
    elif index:
        sign.left = index[-1].right
    touches = bool(rest) and abs(rest[0].left - bar.end) < TOUCH * em
    runs_on = touches and rest[0].text[0].isalnum()
    if runs_on or lowest - highest > slack or not _SINGLE.fullmatch(text_of(under)):
        sign.respell(sign.text + "(")
        last, end = under[-1], bar.end + _BRACKET * em
        last.after, space = "", "" if touches else " "
        left = bar.end - TOUCH * em
        under.append(Word(")", left, end, sign.baseline, sign.look, last.order, space))
    return [*index, sign, *under, *rest]


def _baselines(words: list[Word]) -> tuple[float, float]:
    """The highest and the lowest of those in the largest type. They differ in a fraction."""
    size = max(word.look.size for word in words)
    baselines = [word.baseline for word in words if word.look.size == size]
    return min(baselines), max(baselines)


def with_short_bars(facts: Facts) -> Facts:
    """Repeating decimals get an overline, and an underlined + < or > is ± ≤ or ≥."""
    parts: dict[Word, list[Word]] = {}
    rules = _whole(facts.rules.horizontal)
    for bar in rules:
        if bar.end - bar.start < _LONGEST_REPETEND:
            _overline(bar, parts, facts)
        if bar.end - bar.start < _WIDEST_SIGN:
            _underline(bar, rules, parts, facts)
    if not parts:
        return facts
    return facts.with_words([part for word in facts.words for part in parts.get(word, [word])])


def _whole(rules: Sequence[Rule]) -> list[Rule]:
    """A line may be drawn cell by cell or run by run, and a piece of it must not pass for a bar."""
    whole: list[Rule] = []
    for rule in sorted(rules):
        if whole and rule.at == whole[-1].at and rule.start < whole[-1].end + _SEAM:
            at, start, end = whole[-1]
            whole[-1] = Rule(at, start, max(end, rule.end))
        else:
            whole.append(rule)
    return whole


def _overline(bar: Rule, parts: dict[Word, list[Word]], facts: Facts) -> None:
    """`parts` takes the words that it cuts."""
    at, start, end = bar
    reach = _LONGEST_REPETEND
    near = facts.places.meeting((start - reach, at, end, at + reach / 4))
    line = [w for w in near if _ABOVE[0] < (w.baseline - at) / w.look.size < _ABOVE[1]]
    if not any(w.left < start and ("." in w.text or "," in w.text) for w in line):
        return
    cut = {word: _cut_at(bar, word, facts) for word in sorted(line, key=lambda word: word.left)}
    pieces = [piece for own in cut.values() for piece in own]
    before = [piece for piece in pieces if piece.centre < start]
    digits = [piece for piece in pieces if start < piece.centre < end]
    if not (before and digits and all(digit.text.isdecimal() for digit in digits)):
        return
    last, slack = before[-1], TOUCH * digits[0].look.size
    fits = max(abs(last.right - start), abs(digits[-1].right - end)) < slack
    is_level = abs(last.baseline - digits[0].baseline) < slack
    if fits and is_level and _DECIMALS.search("".join([piece.text for piece in before])):
        for digit in digits:
            digit.respell("".join([letter + _OVERLINE for letter in digit.text]))
        for word, own in cut.items():
            parts.setdefault(word, own)


def _underline(bar: Rule, rules: list[Rule], parts: dict[Word, list[Word]], facts: Facts) -> None:
    """A bar that is just as wide as the sign is a part of it, unless it marks a link or an edit."""
    at, start, end = bar
    for word in facts.places.meeting((start, at - _WIDEST_SIGN, end, at)):
        em = word.look.size
        if not (abs(at - word.baseline) < _JOIN * em and _UNDERLINED.keys() & set(word.text)):
            continue
        if _is_marked(word, (start + end) / 2, facts):
            continue
        pieces = [p for part in parts.get(word, [word]) for p in _cut_at(bar, part, facts)]
        for sign in (piece for piece in pieces if piece.text in _UNDERLINED):
            fits = max(abs(sign.left - start), abs(sign.right - end)) < TOUCH * em
            if fits and not _follows_a_strike(sign, rules, facts):
                sign.respell(_UNDERLINED[sign.text])
                parts[word] = pieces


def _is_marked(word: Word, x: float, facts: Facts) -> bool:
    is_coloured = max(word.look.colour[:3]) - min(word.look.colour[:3]) > _GREY
    return is_coloured or any(holds(link.box, x, word.middle) for link in facts.links)


def _follows_a_strike(sign: Word, rules: list[Rule], facts: Facts) -> bool:
    """Then it is what an edit puts in the place of the struck text."""
    em = sign.look.size
    x = sign.left - TIGHT_GAP * em
    before = facts.places.meeting((x, sign.middle - TOUCH * em, sign.left, sign.baseline))
    through = _at_height(sign.middle, _JOIN * em, rules)
    return any(w.left < x for w in before) and any(x < rule.end < sign.centre for rule in through)


def _cut_at(bar: Rule, word: Word, facts: Facts) -> list[Word]:
    return facts.cut(word, lambda part: _is_crossed(bar.start, part) or _is_crossed(bar.end, part))


def _is_crossed(x: float, word: Word) -> bool:
    slack = TOUCH * word.look.size
    return word.left + slack < x < word.right - slack
