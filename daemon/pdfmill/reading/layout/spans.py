"""Pieces of text with their places, and how they join into phrases and rows."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from operator import attrgetter

from pdfmill.markdown.styles import PLAIN, Run, lowered, raised
from pdfmill.model import Block, Box
from pdfmill.reading.facts import DESCENT, PHRASE_GAP, TIGHT_GAP, Look

_SPACE = 0.13
"""Ems. A narrower gap between two spans lies within a word."""
_SMALL = 0.9
"""The size of a raised or lowered figure, at most, against the text that it is set to."""
_LONGEST_SCRIPT = 16
_RAISED_BY, _LOWERED_BY = 0.15, 0.07
"""Ems off the line, at least."""

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
FIGURE = re.compile(
    rf"[-–—−+±<>≤≥~(\[$€£¥ ]*(?:\d|[.,]\d)[-–−\d\s.,:/%)\]*†‡§¶⁻{_RAISED}]*[a-zA-Z]?|[-–—]+"
)
"""What a cell of numbers holds."""
_STACKED = re.compile(f"([{_RAISED}]+)([₀-₉]+)|([₀-₉]+)([{_RAISED}]+)")
_THOUSANDS = re.compile(r"\d{1,3} \d{3}(,\d+)?")
_WORD = re.compile(r"[^\W\d_]{3}|[\u0900-\u0eff\u3040-\u9fff\uac00-\ud7af]{2}")
_LEFT = attrgetter("left")
_RUNS = attrgetter("runs")
_BOTTOM = attrgetter("bottom")
_BOX = attrgetter("left", "top", "right", "bottom")


@dataclass(slots=True, eq=False)
class Span:
    """Text on one line, in one style. Distances are in points, and `size` is the font's em."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool = False
    mono: bool = False
    words: Callable[[], list["Span"]] | None = None
    """The same text word by word, fetched on demand. A space that was typed ends its word."""
    block: Block | None = None
    """A finished table or picture, which only waits for its place in the reading order."""
    runs: tuple[Run, ...] = ()
    """The text with its styles. Empty if it has none."""
    look: Look | None = None
    """Of its longest part. OCR gives none."""
    order: int = 0
    """Its place in the order of painting. OCR gives none."""

    @property
    def baseline(self) -> float:
        return self.bottom - DESCENT * self.size

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def width(self) -> float:
        return self.right - self.left


Row = list[Span]
"""Spans that share a line, from the left."""


def placed(block: Block, box: Box) -> Span:
    return Span("", *box, size=10, block=block)


def is_figure(span: Span) -> bool:
    return bool(FIGURE.fullmatch(span.text.strip()))


def has_word(text: str) -> bool:
    return bool(_WORD.search(text))


def bounds(spans: Iterable[Span]) -> Box:
    lefts, tops, rights, bottoms = zip(*map(_BOX, spans), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def usual_size(spans: Iterable[Span]) -> float:
    """The size that most of the characters have."""
    sizes: dict[float, int] = {}
    for span in spans:
        sizes[span.size] = sizes.get(span.size, 0) + len(span.text)
    return max(sizes, key=sizes.__getitem__) if sizes else 10.0


def rows_of(spans: Iterable[Span]) -> list[Row]:
    rows: list[Row] = []
    widest = None
    for span in sorted(spans, key=lambda s: s.top + s.bottom):
        if widest and span.top < widest.bottom and level(span, widest):
            rows[-1].append(span)
            # The row is known by its widest span, but never by a giant that is lines tall.
            wider = span.right - span.left > widest.right - widest.left
            if widest.size > 2.5 * span.size or (wider and span.size < 2.5 * widest.size):
                widest = span
        else:
            rows.append([span])
            widest = span
    for row in rows:
        if len(row) > 1:
            row.sort(key=_LEFT)
    return rows


def level(a: Span, b: Span) -> bool:
    """Whether the two stand on the same line: the middle of one is within the other's height."""
    return (
        a.top < (b.top + b.bottom) / 2 < a.bottom or b.top < (a.top + a.bottom) / 2 < b.bottom
    ) and not (a.block or b.block)


def phrases(row: Row) -> Row:
    """The row with only its wide gaps left: those between cells or columns."""
    if len(row) == 1:
        return row
    groups: list[Row] = []
    for span in _untangled(row):
        # Beside larger type, one row may hold two lines.
        for group in groups[:-3:-1]:
            beside = level(group[-1], span) or level(group[0], span)
            if beside and _belongs(group, span):
                group.append(span)
                break
        else:
            groups.append([span])
    return [joined(group) for group in groups]


def _untangled(row: Row) -> Row:
    """A span with another in its midst, such as a superscript, is taken word by word."""
    hosts = [a for a, b in pairwise(row) if a.words and b.right < a.right]
    if not hosts:
        return row
    parts = [word for s in row for word in (s.words() if s.words and s in hosts else [s])]
    return sorted(parts, key=lambda s: s.left)


def _belongs(group: Row, span: Span) -> bool:
    last = group[-1]
    gap = (span.left - last.right) / (last.size if last.size > span.size else span.size)
    if gap < TIGHT_GAP:
        return True
    before, after = last.text.strip(), span.text.strip()
    if after in ("$", "€", "£") and gap > 0.6:
        return False
    if len(group) == 1 and before in ("$", "€", "£"):
        return gap < 8 and bool(FIGURE.fullmatch(after))
    if gap >= (1 if last.mono and span.mono else PHRASE_GAP):
        return False
    figures = FIGURE.fullmatch(before) and FIGURE.fullmatch(after)
    return not figures or (last.mono and bool(_THOUSANDS.fullmatch(f"{before} {after}")))


def joined(row: Row) -> Span:
    """One span for a row, with the size of its longest part."""
    if len(row) == 1:
        return row[0]
    main = row[0]
    for span in row:
        if len(span.text) > len(main.text):
            main = span
    runs: list[Run] = []
    text, right = "", row[0].left
    for span in _with_scripts(row):
        # What lies far over its neighbour, as a stamp does, is no part of the same word either.
        is_over = right - span.left > main.size and len(span.text) > 2
        if (is_over or span.left - right > _SPACE * main.size) and not text.endswith(" "):
            runs.append((" ", PLAIN))
            text += " "
        runs += span.runs or [(span.text, PLAIN)]
        text += span.text
        if span.right > right:
            right = span.right
    lettered = [s for s in row if len(s.text) > 2] or row if main.bold or main.mono else ()
    bold = main.bold and all(s.bold for s in lettered)
    mono = main.mono and all(s.mono for s in lettered)
    box = row[0].left, main.top, right, main.bottom
    styled = tuple(runs) if any(map(_RUNS, row)) else ()
    return Span(
        text,
        *box,
        main.size,
        bold,
        mono,
        partial(_words_of, row),
        None,
        styled,
        main.look,
        row[0].order,
    )


def _words_of(row: Row) -> Row:
    """Parts that touch, such as a number and its raised mark, are one word."""
    words: list[Row] = []
    for part in (word for span in row for word in (span.words() if span.words else [span])):
        last = words[-1][-1] if words else None
        if last and not last.text.endswith(" ") and part.left - last.right < _SPACE * last.size:
            words[-1].append(part)
        else:
            words.append([part])
    whole = [joined(word) for word in words]
    for word in whole:
        word.words = None
    return whole


def _with_scripts(row: Row) -> Row:
    """Raised and lowered figures as such, lest 10³ become 103."""
    if len(set(map(_BOTTOM, row))) == 1:
        return row
    parts: Row = []
    line = None
    for span, following in zip(row, [*row[1:], row[-1]], strict=True):
        is_set_to_last = line is not None and span.left - parts[-1].right < PHRASE_GAP * line.size
        host = line if line and is_set_to_last else following
        if span.bottom == host.bottom and span.size == host.size:
            parts.append(line := span)
            continue
        rise = (host.baseline - span.baseline) / host.size
        is_small = 0.4 * host.size < span.size < _SMALL * host.size
        is_lifted = is_small or (
            rise > 2 * _RAISED_BY and host is line and span.left < host.right + 1
        )
        is_near = host is line or host.left - span.right < PHRASE_GAP * host.size
        may_move = is_near and len(span.text) < _LONGEST_SCRIPT and span.look and span.look.painted
        if may_move and is_lifted and _RAISED_BY < rise < 1:
            parts.append(respelled(span, raised))
        elif may_move and is_small and rise < -_LOWERED_BY:
            parts.append(respelled(span, lowered))
        else:
            parts.append(line := span)
    return _with_fractions(parts)


def _with_fractions(parts: Row) -> Row:
    """A raised figure right over a lowered one is a fraction, unless both are set to a letter."""
    for at, (a, b) in enumerate(pairwise(parts)):
        if b.left < a.centre and (pair := _STACKED.fullmatch(a.text.strip() + b.text.strip())):
            before = parts[at - 1] if at else None
            if not (
                before and before.text[-1].isalpha() and a.left - before.right < _SPACE * a.size
            ):
                fraction = f"{pair[1] or pair[4]}⁄{pair[2] or pair[3]}"
                whole = replace(a, text=fraction, right=max(a.right, b.right), runs=())
                return [*parts[:at], whole, *_with_fractions(parts[at + 2 :])]
    return parts


def respelled(span: Span, spell: Callable[[str], str]) -> Span:
    runs = tuple((spell(text), style) for text, style in span.runs)
    text = "".join(text for text, _ in runs) if runs else spell(span.text)
    if text == span.text:
        return span
    box = span.left, span.top, span.right, span.bottom
    return Span(
        text, *box, span.size, span.bold, span.mono, None, None, runs, span.look, span.order
    )


def slabs(spans: Iterable[Span], gap: float) -> list[list[Span]]:
    """The spans, parted wherever white space of this height runs right across them."""
    parts: list[list[Span]] = []
    bottom = float("-inf")
    for span in sorted(spans, key=lambda s: s.top):
        if span.top - bottom >= gap:
            parts.append([])
        parts[-1].append(span)
        bottom = max(bottom, span.bottom)
    return parts
