"""Pieces of text with their places, and how they join into phrases and rows."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from pdfmill.model import Block, Box

BULLETS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤❖◆♦✓✔\ue000-\uf8ff"
MARKER = re.compile(
    rf"(?P<bullet>[{BULLETS}]|[-–—*](?=\s|$))"
    r"|(?P<number>\d{1,3}[.)]|\(?(?:[a-z]|[ivx]{2,4})\)|\(\d{1,2}\)|[a-z]\.)(?=\s|$)"
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789-−–", f"{_RAISED}⁻⁻⁻")
FIGURE = re.compile(
    rf"[-–—−+±<>≤≥~(\[$€£¥ ]*(?:\d|[.,]\d)[-–−\d\s.,:/%)\]*†‡§¶⁻{_RAISED}]*[a-zA-Z]?|[-–—]+"
)
"""What a cell of numbers holds."""
LEFTWARD = re.compile(r"[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
"""The letters of scripts that are written from right to left. Their digits are not."""
_THOUSANDS = re.compile(r"\d{1,3} \d{3}(,\d+)?")
_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff\uac00-\ud7af]{2}")
_HANGING = re.compile(r"(?:und|oder) |(?:and|or) \w+-")
"""What follows a hyphen that ends a word, as in "pre- and post-war"."""
_LEFT = attrgetter("left")
_BOX = attrgetter("left", "top", "right", "bottom")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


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
    """The same text word by word. Seldom needed, so it is fetched on demand."""
    block: Block | None = None
    """A finished table or picture, which only waits for its place in the reading order."""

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


class Rule(NamedTuple):
    """A drawn line. `at` is its y if it lies flat and its x if it stands."""

    at: float
    start: float
    end: float


class Rules(NamedTuple):
    flat: Sequence[Rule] = ()
    standing: Sequence[Rule] = ()


def placed(block: Block, box: Box) -> Span:
    return Span("", *box, size=10, block=block)


def reads_leftward(text: str) -> bool:
    letters = 0 if text.isascii() else len(LEFTWARD.findall(text))
    return letters > 0 and letters > 0.4 * sum(map(str.isalpha, text))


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
            if beside and (_belongs(group, span) or _is_marked_by(groups, group, span)):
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
    gap = (span.left - last.right) / max(last.size, span.size)
    if gap < 0.4:
        return True
    before, after = last.text.strip(), span.text.strip()
    if after in ("$", "€", "£") and gap > 0.6:
        return False
    if len(group) == 1 and before in ("$", "€", "£"):
        return gap < 8 and bool(FIGURE.fullmatch(after))
    if gap >= (1 if last.mono and span.mono else 0.8):
        return False
    figures = FIGURE.fullmatch(before) and FIGURE.fullmatch(after)
    return not figures or (last.mono and bool(_THOUSANDS.fullmatch(f"{before} {after}")))


def _is_marked_by(groups: list[Row], group: Row, span: Span) -> bool:
    """Whether `group` is the bullet or number of a list's item, and not a figure among others."""
    marker = group[0]
    if len(group) > 1 or span.left - marker.right >= 3 * max(marker.size, span.size):
        return False
    if not MARKER.fullmatch(marker.text.strip()) or is_figure(span) or span.text.strip() in "$€£":
        return False
    at = groups.index(group)
    return not (at and is_figure(marker) and is_figure(groups[at - 1][-1]))


def joined(row: Row) -> Span:
    """One span for a row, in the style of its longest part."""
    if len(row) == 1:
        return row[0]
    main = max(row, key=lambda s: len(s.text))
    text, right = row[0].text, row[0].right
    for last, span in pairwise(row):
        # What lies far over its neighbour, as a stamp does, is no part of the same word either.
        is_over = right - span.left > main.size and len(span.text) > 2
        apart = (is_over or span.left - right > 0.13 * main.size) and not text.endswith(" ")
        text += " " + span.text if apart else _set_after(last, span)
        right = max(right, span.right)
    lettered = [s for s in row if len(s.text) > 2] or row
    bold, mono = all(s.bold for s in lettered), all(s.mono for s in lettered)
    return Span(text, row[0].left, main.top, right, main.bottom, main.size, bold, mono)


def _set_after(last: Span, span: Span) -> str:
    """Raised digits stay raised after a number, lest 10³ become 103."""
    raised = span.size < 0.9 * last.size and span.bottom < last.bottom - 0.25 * last.size
    if raised and last.text[-1:].isdecimal():
        return re.sub(r"^-?[0-9]+", lambda digits: digits[0].translate(RAISE), span.text)
    return span.text


def unwrapped(lines: Iterable[str]) -> str:
    """Wrapped lines as one, with the words that were broken at a line's end made whole."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        if text.endswith("\xad"):
            text = text[:-1] + line
        elif text.endswith(("-", "‐")) and text[-2:-1].isalnum() and not _HANGING.match(line):
            word = text[text.rfind(" ") + 1 : -1]
            broken = word[-1].islower() and line[0].islower() and not re.search("[-/@]", word)
            text = (text[:-1] if broken else text) + line
        else:
            text += line if not text or _needs_no_space(text, line) else " " + line
    return text.replace("\xad", "")


def _needs_no_space(text: str, line: str) -> bool:
    if text[-1] in "–—":
        return bool(text[-2:-1].strip())
    return line > "\u0e00" and bool(_UNSPACED.match(line) and _UNSPACED.match(text[-1]))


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
