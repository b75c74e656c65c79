"""What the page's type says before any layout: its body size, its code, its dropped capitals."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import pairwise
from operator import attrgetter

from msgspec import structs

from pdfmill.converter.page.spans import Row, Span, rows_of, usual_size
from pdfmill.model.facts import DESCENT

_LARGEST_BODY = 14
"""Points, on a page with no sentences to go by, such as a title page."""
_TITLE_PAGE = 6
"""Spans. A page with fewer has no body text."""
_BODY_SHARE = 0.3
"""The share of the page's lines of prose that are in the body's size, at least."""
_TYPEWRITTEN = 0.7
"""The share of a page's text that has a fixed pitch, and of its words that are plain ones, from
which on it was typed and is no listing."""
_FEW = 0.15
"""The share of a form's typed words that may look like a program's."""
_ASSIGNMENTS = 0.005
"""For each word, from which on it is a listing, however long its comments are."""
_SENTENCE = 40
"""Characters. A longer line that begins in lower case is a part of one."""
_INITIAL = 2
"""The size of a dropped capital against the body's, at least."""

_STOPS = (".", ",", ":", ";")
_MIDDLE = attrgetter("middle")
_LOWER = re.compile("[a-zà-ÿа-я]")
_PLAIN_WORD = re.compile(
    r"""[("“‘$£€]?(?:[^\W_]{1,20}+(?:[-'’./,:]|\b))++[%)"”]*[.,;:?!]?|[-=_*.|+]{3,}|[-|]"""
)
_VALUE = re.compile(r"\d[/.-]\d\d[/.-]\d\d|\d[.,]\d\d\b|\d,\d{3}\b|\d{3}-\d{4}")
_OF_A_PROGRAM = re.compile(r"[=<>{};\\#*\[]|\w[_(]\w|(?<!\S)[a-z]{2}")
_ASSIGNMENT = re.compile(r"[a-z]_[a-z]+ += ")
_IN_WORDS = re.compile(r"\w+(?: [^\W\dA-Z]+,?){6}")
_FIRST_WORD = re.compile(r"[^\W\d_]{1,11}")


def is_code(span: Span) -> bool:
    """Whether it begins in code type, and no part in another type ends as a sentence does.

    The text of a typewritten page has a fixed pitch too, but has lost the style of code.
    """
    if not (span.mono and span.runs and span.runs[0][1].code):
        return False
    return not any(text.rstrip().endswith(_STOPS) for text, style in span.runs if not style.code)


def body_size(spans: list[Span]) -> float:
    """The size of the page's prose, even where listings and small print outweigh it."""
    prose = [span for span in spans if not (span.mono and is_code(span))]
    size = usual_size(prose or spans)
    sentences = [span for span in prose if len(span.text) > _SENTENCE and _LOWER.match(span.text)]
    if len(sentences) > 1:
        sizes = Counter([span.size for span in sentences])
        return max(
            [size, *(own for own, n in sizes.items() if n > max(1, _BODY_SHARE * len(sentences)))]
        )
    if len(prose) < len(spans):  # What little else a page of code has may be a heading.
        size = max(usual_size(spans), usual_size(s for s in prose if not s.bold))
    return min(size, _LARGEST_BODY) if len(spans) < _TITLE_PAGE else size


def without_typewriting(spans: list[Span]) -> list[Span]:
    """A fixed pitch means code, unless a page of ordinary text or a form's values are set in it."""
    typed = " ".join([span.text for span in spans if span.mono])
    if typed and (_are_values(typed) or _is_typewritten(typed, spans)):
        return [_as_prose(span) if span.mono else span for span in spans]
    return spans


def _are_values(typed: str) -> bool:
    """Tell whether it is names, dates and amounts, with hardly a sign or a word of a program."""
    words = typed.count(" ") + 1
    return bool(_VALUE.search(typed)) and len(_OF_A_PROGRAM.findall(typed)) < _FEW * words


def _is_typewritten(typed: str, spans: list[Span]) -> bool:
    if len(typed) < _TYPEWRITTEN * sum([len(span.text) for span in spans]):
        return False
    size = usual_size(spans)
    if any(not span.mono and span.size >= size and _IN_WORDS.match(span.text) for span in spans):
        return False  # Its prose has a type of its own.
    words = typed.split()
    if len(_ASSIGNMENT.findall(typed)) > _ASSIGNMENTS * len(words):
        return False
    plain = sum(len(word) for word in words if _PLAIN_WORD.fullmatch(word))
    return plain > _TYPEWRITTEN * sum(map(len, words))


def _as_prose(span: Span) -> Span:
    words = span.words
    return structs.replace(
        span,
        runs=tuple((text, style._replace(code=False)) for text, style in span.runs),
        words=words and (lambda: [_as_prose(word) for word in words()]),
    )


def with_code_in_line(row: Row) -> Row:
    """Code within a sentence is set smaller than the words around it, but is of their line."""
    if len({span.mono for span in row}) == 1:
        return row
    sized = row[:]
    forwards = list(pairwise(range(len(row))))
    for known, at in (*forwards, *((b, a) for a, b in reversed(forwards))):
        word, span = sized[known], sized[at]
        is_prose = not word.mono or word is not row[known]
        if span.mono and is_prose and span.size < word.size:
            gap = max(word.left - span.right, span.left - word.right)
            if gap < word.size and abs(word.baseline - span.baseline) < DESCENT * span.size:
                sized[at] = structs.replace(span, size=word.size, top=word.top, bottom=word.bottom)
    return sized


def with_initials(spans: list[Span], body: float) -> list[Span]:
    """Bring each dropped capital up to the first of the lines beside it."""
    large = [s for s in spans if s.size > _INITIAL * body]
    downwards = sorted(spans, key=_MIDDLE) if large else []
    raised = {}
    for initial in large:
        letters = initial.text.strip()
        if not (_FIRST_WORD.fullmatch(letters) and letters[0].isupper()):
            continue
        start, end = (bisect_left(downwards, y, key=_MIDDLE) for y in (initial.top, initial.bottom))
        beside = [
            s
            for s in downwards[start:end]
            if initial.left + body < s.left < initial.right + body
            and s.size < initial.size / _INITIAL
        ]
        if len(rows := rows_of(beside)) > 1:
            first = rows[0][0]
            right = first.left if len(letters) == 1 else initial.right
            box = initial.left, first.top, right, first.bottom
            raised[initial] = Span(initial.text, *box, first.size, order=first.order)
    return [raised.get(span, span) for span in spans] if raised else spans
