"""From words to spans: stretches of one line that are set alike and have no wide gap."""

import re
from collections import defaultdict
from functools import lru_cache, partial
from itertools import chain, pairwise
from math import floor
from operator import attrgetter

from pdfmill.converter.page.spans import Span, bounds
from pdfmill.converter.page.visible.rtl import rtl_spans
from pdfmill.converter.text.scripts import RTL, UNSPACED, beyond_ascii
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import ASCENT, DESCENT, TIGHT_GAP, TOUCH, Facts, Word, text_of
from pdfmill.model.runs import Run, Style

_LOOSE = 0.3
"""Ems. A narrower gap lies within a word, where there is no space or the script has none."""
_TALL = 1.8
"""The size of a sign, against its line's, beyond which it would span two lines."""

_SHIFT = 0.2
"""Ems by which a copy may be shifted."""
_SHIFT_ALONG = 0.33
"""Of its own width. The second l of "all" is shifted by all of its width."""

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d\d)?(?: ?[€$£]| [A-Z]{3})?")

_TOP = attrgetter("top")
_style = lru_cache(maxsize=256)(Style)


def spans_of(facts: Facts) -> list[Span]:
    """Join the words, which must all run one way, into spans."""
    words = facts.words
    rtl: list[Span] = []
    if RTL.search(beyond_ascii("".join([word.text for word in words]))):
        words, rtl = rtl_spans(words)
    groups = _groups(words)
    if shared := _lines_painted_twice(groups):
        groups = _groups(_without_copied_letters(groups, shared, facts))
    spans = [_span(group, facts) for group in groups]
    for before, span in pairwise(spans):
        # One tall sign does not move its line, nor reach into the line above.
        is_tall = span.size > _TALL * before.size and len(span.text) < 3
        if is_tall and abs(span.baseline - before.baseline) < TOUCH * before.size:
            span.top, span.bottom, span.size = before.top, before.bottom, before.size
    return _without_overprints(spans + rtl)


def _groups(words: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    last = None
    for word in words:
        em = word.look.size
        if last and last.look is word.look and abs(word.baseline - last.baseline) < TOUCH * em:
            gap = (word.left - last.right) / em
            if gap < 0 and _is_overprint(last, word):
                word.drop(Reason.OVERPRINT)
                last.after = word.after
                continue
            if abs(gap) < TIGHT_GAP and last.struck == word.struck and last.link == word.link:
                groups[-1].append(last := word)
                continue
        groups.append([last := word])
    return groups


def _span(words: list[Word], facts: Facts | None) -> Span:
    first, last = words[0], words[-1]
    look, size = first.look, first.look.size
    text = first.text
    if last is not first:
        for before, word in pairwise(words):
            text += " " + word.text if _is_spaced(before, word) else word.text
    split = partial(_words, words, facts) if facts and " " in text else None
    text += last.after or ""
    mono = look.mono and not UNSPACED.search(text)  # Every font for Chinese has one pitch.
    runs: tuple[Run, ...] = ()
    if look.bold or look.italic or mono or first.struck or first.link:
        runs = ((text, _style(look.bold, look.italic, mono, first.struck, first.link)),)
    top, bottom = first.baseline - ASCENT * size, first.baseline + DESCENT * size
    return Span(
        text,
        first.left,
        top,
        last.right,
        bottom,
        size,
        look.bold,
        mono,
        split,
        None,
        runs,
        look,
        first.order,
    )


def _is_spaced(before: Word, word: Word) -> bool:
    gap = (word.left - before.right) / word.look.size
    if before.after == " ":
        return gap > TOUCH or before.order != word.order or not UNSPACED.match(word.text)
    if before.after == "" or (UNSPACED.match(word.text) and UNSPACED.match(before.text[-1])):
        return gap > _LOOSE
    return gap > TOUCH


def _words(words: list[Word], facts: Facts) -> list[Span]:
    parts = [part for word in words for part in _single_words(word, facts)]
    groups = [[parts[0]]]
    for part in parts[1:]:
        if _is_spaced(groups[-1][-1], part):
            groups.append([])
        groups[-1].append(part)
    return [_span(group, None) for group in groups]


def _single_words(word: Word, facts: Facts) -> list[Word]:
    """Part the word at its spaces, but for those that group the thousands of an amount."""
    if " " not in word.text:
        return [word]
    parts = facts.parts(word)
    if not _GROUPED.fullmatch(word.text):
        return parts
    is_close = all(b.left - a.right < _LOOSE * word.look.size for a, b in pairwise(parts))
    return [word] if is_close else parts


def _is_overprint(first: Word, second: Word) -> bool:
    shift = abs(first.left - second.left)
    return first.text == second.text and shift < _SHIFT_ALONG * (first.right - first.left)


def _lines_painted_twice(groups: list[list[Word]]) -> set[float]:
    """Return the baselines on which a copy begins with its twin, but is cut at another place."""
    firsts: dict[tuple[int, int], list[Word]] = {}
    lines = set()
    for group in groups:
        twin = firsts.setdefault((floor(group[0].left), floor(group[0].baseline)), group)
        if twin is not group:
            short, long = sorted((text_of(twin), text_of(group)), key=len)
            if short != long and long.startswith(short):
                lines.add(group[0].baseline)
    return lines


def _without_copied_letters(
    groups: list[list[Word]], lines: set[float], facts: Facts
) -> list[Word]:
    """Drop each letter on those lines that has been painted in its place already."""
    words: list[Word] = []
    painted: dict[tuple[float, str], list[Word]] = defaultdict(list)
    for word in chain.from_iterable(groups):
        line = next((y for y in lines if abs(y - word.baseline) < TOUCH * word.look.size), None)
        if line is None:
            words.append(word)
            continue
        letters = facts.cut(word, lambda part: len(part.text) > 1)
        new = [a for a in letters if not any(_is_overprint(a, b) for b in painted[line, a.text])]
        for letter in letters:
            if letter in new:
                painted[line, letter.text].append(letter)
            else:
                letter.drop(Reason.OVERPRINT)
        words += [word] if new == letters else new
    return words


def _without_overprints(spans: list[Span]) -> list[Span]:
    """Drop text that is painted again at the same place, to make it bold or give it a shadow."""
    by_text: dict[str, list[Span]] = defaultdict(list)
    for span in spans:
        by_text[span.text.strip()].append(span)
    copies = {copy for alike in by_text.values() if len(alike) > 1 for copy in _copies(alike)}
    for copy in copies:
        record(Reason.OVERPRINT, copy.text, "", bounds([copy]))
    return [span for span in spans if span not in copies] if copies else spans


def _copies(alike: list[Span]) -> list[Span]:
    copies: list[Span] = []
    level: list[Span] = []
    for span in sorted(alike, key=_TOP):
        reach = _SHIFT * span.size
        if level and span.top - level[-1].top >= reach:
            level = []
        for twin in level:
            shift = abs(span.left - twin.left)
            if shift < reach and shift < _SHIFT_ALONG * span.width and span.top - twin.top < reach:
                copies.append(span)
                break
        else:
            level.append(span)
    return copies
