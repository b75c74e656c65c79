"""From words to spans: stretches of one line that are set alike and have no wide gap."""

from functools import partial
from itertools import pairwise
from operator import attrgetter

from pdfmill.markdown.styles import Style
from pdfmill.reading.facts import ASCENT, DESCENT, TIGHT_GAP, Facts, Word
from pdfmill.reading.layout.spans import Span
from pdfmill.reading.rtl import rtl_spans
from pdfmill.reading.scripts import RTL, UNSPACED

_SPACE = 0.1
"""Ems. A narrower gap lies within a word."""
_TALL = 1.8
"""The size of a sign, against its line's, beyond which it would span two lines."""
_OVERPRINT = 0.2
"""Ems by which a second copy of some text may be shifted, to make it bold or give it a shadow."""
_COLUMN = 200
"""How many like spans, one under the other, to look back over."""
_LEFT = attrgetter("left")


def spans_of(facts: Facts) -> list[Span]:
    """The words all run one way."""
    words = facts.words
    text = "".join([word.text for word in words])
    spans: list[Span] = []
    if not text.isascii() and RTL.search(text):
        words, spans = rtl_spans(words)
    groups: list[list[Word]] = []
    last = None
    for word in words:
        if (
            last
            and last.look is word.look
            and abs(word.baseline - last.baseline) < 0.1 * word.look.size
        ):
            gap = (word.left - last.right) / word.look.size
            if gap < 0 and _is_overprint(last, word):
                last.after = word.after
                continue
            is_near = -TIGHT_GAP < gap < TIGHT_GAP
            if is_near and last.struck == word.struck and last.link == word.link:
                groups[-1].append(last := word)
                continue
        groups.append([last := word])
    own = [_span(group, facts) for group in groups]
    for before, span in pairwise(own):
        # One tall sign does not move its line, nor reach into the line above.
        is_tall = span.size > _TALL * before.size and len(span.text) < 3
        if is_tall and abs(span.baseline - before.baseline) < _SPACE * before.size:
            span.top, span.bottom, span.size = before.top, before.bottom, before.size
    return _without_overprints(own + spans)


def _is_overprint(first: Word, second: Word) -> bool:
    return (
        first.text == second.text and abs(first.left - second.left) < (first.right - first.left) / 3
    )


def _span(words: list[Word], facts: Facts | None) -> Span:
    first, last = words[0], words[-1]
    look, size = first.look, first.look.size
    text = first.text
    for before, word in pairwise(words) if last is not first else ():
        text += " " + word.text if _is_spaced(before, word) else word.text
    split = partial(_words, words, facts) if facts and " " in text else None
    text += last.after or ""
    mono = look.mono and not UNSPACED.search(text)  # Every font for Chinese has one pitch.
    is_styled = look.bold or look.italic or mono or first.struck or first.link
    runs = (
        ((text, Style(look.bold, look.italic, mono, first.struck, first.link)),)
        if is_styled
        else ()
    )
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
        return gap > _SPACE or before.order != word.order or not UNSPACED.match(word.text)
    if before.after == "" or (UNSPACED.match(word.text) and UNSPACED.match(before.text[-1])):
        return gap > 3 * _SPACE
    return gap > _SPACE


def _words(words: list[Word], facts: Facts) -> list[Span]:
    parts = [part for word in words for part in (facts.parts(word) if " " in word.text else [word])]
    groups = [[parts[0]]]
    for part in parts[1:]:
        if _is_spaced(groups[-1][-1], part):
            groups.append([])
        groups[-1].append(part)
    return [_span(group, None) for group in groups]


def _without_overprints(spans: list[Span]) -> list[Span]:
    """Only the same text at the same place is a copy. How the text looks says nothing."""
    texts = [span.text.strip() for span in spans]
    if len(set(texts)) == len(texts):
        return spans
    copies = set()
    ordered = sorted(zip(texts, map(_LEFT, spans), range(len(spans)), strict=True))
    near: list[Span] = []
    for (last, last_left, other), (text, left, at) in pairwise(ordered):
        span = spans[at]
        reach = _OVERPRINT * span.size
        if text != last or left - last_left >= reach:
            near = []
            continue
        near.append(spans[other])
        shift = min(reach, span.width / 3)
        if any(
            abs(twin.top - span.top) < reach and left - twin.left < shift
            for twin in near[-_COLUMN:]
        ):
            copies.add(at)
    return [span for at, span in enumerate(spans) if at not in copies]
