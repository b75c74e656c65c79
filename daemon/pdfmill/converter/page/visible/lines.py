"""From words to spans: stretches of one line that are set alike and have no wide gap."""

from functools import partial
from itertools import pairwise

from pdfmill.converter.page.spans import Span
from pdfmill.converter.page.visible.overprints import is_overprint, without_overprints
from pdfmill.converter.page.visible.rtl import rtl_spans
from pdfmill.converter.text.scripts import RTL, UNSPACED, beyond_ascii
from pdfmill.model.facts import ASCENT, DESCENT, TIGHT_GAP, TOUCH, Facts, Word
from pdfmill.model.runs import Run, Style

_LOOSE = 0.3
"""Ems. A narrower gap lies within a word, where there is no space or the script has none."""
_TALL = 1.8
"""The size of a sign, against its line's, beyond which it would span two lines."""


def spans_of(facts: Facts) -> list[Span]:
    """The words all run one way."""
    words = facts.words
    rtl: list[Span] = []
    if RTL.search(beyond_ascii("".join([word.text for word in words]))):
        words, rtl = rtl_spans(words)
    spans = [_span(group, facts) for group in _groups(words)]
    for before, span in pairwise(spans):
        # One tall sign does not move its line, nor reach into the line above.
        is_tall = span.size > _TALL * before.size and len(span.text) < 3
        if is_tall and abs(span.baseline - before.baseline) < TOUCH * before.size:
            span.top, span.bottom, span.size = before.top, before.bottom, before.size
    return without_overprints(spans + rtl)


def _groups(words: list[Word]) -> list[list[Word]]:
    groups: list[list[Word]] = []
    last = None
    for word in words:
        em = word.look.size
        if last and last.look is word.look and abs(word.baseline - last.baseline) < TOUCH * em:
            gap = (word.left - last.right) / em
            if gap < 0 and is_overprint(last, word):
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
        runs = ((text, Style(look.bold, look.italic, mono, first.struck, first.link)),)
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
    parts = [part for word in words for part in (facts.parts(word) if " " in word.text else [word])]
    groups = [[parts[0]]]
    for part in parts[1:]:
        if _is_spaced(groups[-1][-1], part):
            groups.append([])
        groups[-1].append(part)
    return [_span(group, None) for group in groups]
