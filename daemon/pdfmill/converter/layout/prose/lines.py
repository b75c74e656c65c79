"""What is known of each line of a column: its marker, its type, and whether it was wrapped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfmill.converter.layout.alignment import FLUSH
from pdfmill.converter.layout.markers import is_marker, marker_of
from pdfmill.converter.layout.prose.elements import element_of, lineage
from pdfmill.converter.layout.prose.typeface import is_code
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.text.hyphens import HYPHENS
from pdfmill.converter.text.numerals import NUMERALS
from pdfmill.converter.text.scripts import UNSPACED, is_caseless
from pdfmill.converter.text.sentences import ADDRESS, ends_sentence
from pdfmill.model.facts import Tag

LOOSE_STEP = 2
"""Ems from line to line on a slide or in an address, at most."""
RAG = 2.5
"""Ems that a full line may leave free, even with room for the next word."""
_NARROWEST_COLUMN = 12
"""Ems."""
_WIDE_COLUMN = 30
"""Ems. A line that fills a wider column was wrapped, whatever its words."""
_ADDRESS_WORDS = 8
"""In one line of an address, at most."""
_FEWEST_TYPED, _WITHIN_MARGIN = 12, 0.85
"""Typewritten lines that show their margin, and the share of them that keep within it."""
_FAR_RIGHT = 4
"""Ems between a title and its page number, in a table of contents."""

_DANGLING = re.compile(rf"(?:[,;&/]|\w[{HYPHENS}–—]| (?:[a-zà-ÿа-я]{{1,3}}|with|from|that))$")
"""The end of a line at which nobody would stop: a comma, a hyphen, or a word such as `the`."""
SMALL_WORD = re.compile(r"(?<!\S)[a-zà-ÿа-яα-ω]{2,}\b(?![.@]\w)")
DIGIT = re.compile(r"\d")
_HOUSE = re.compile(r"\d{2,}[A-Z]? [A-Z][a-z]+ ")
_CODED_ROW = re.compile(r"(?:[A-Z]+ )?\S*\d\d[^a-z]*$")
"""A line of a list that opens with a number or a code, and has no word in lower case."""
_CONTACT = re.compile(r"www\.|https?:|\S+@\w")


@dataclass(slots=True, eq=False)
class Line:
    """A printed line of one column, with what is known of it before it is grouped."""

    span: Span
    text: str
    marker: re.Match[str] | None
    element: Tag | None
    code: bool
    bold: bool
    """Whether its words are. Code within it may have no bold face."""
    entry: bool
    """Whether it ends in something set far to the right, as in a table of contents."""
    opens_lower: bool
    """Whether it begins with a word in lower case, as the rest of a sentence does."""
    full: bool = False
    """Whether the next word would not have fitted on it."""
    in_address: bool = False

    @property
    def has_ended(self) -> bool:
        return ends_sentence(self.text, or_colon=True)

    @property
    def dangles(self) -> bool:
        return bool(_DANGLING.search(self.text, max(0, len(self.text) - 5)))

    @property
    def runs_on(self) -> bool:
        """Whether it fills a column of prose, and is not just the longest line of an address."""
        return self.full and self.span.width > _NARROWEST_COLUMN * self.span.size


def lines_of(rows: Sequence[Row], right: float) -> list[Line]:
    """`right` is where the column's lines may end."""
    lines = []
    right = _typed_margin(rows) or right
    for row in rows:
        span = joined(row)
        text = span.text.strip()
        entry = len(row) > 1 and _is_entry(row)
        code = is_code(span)
        bold = span.bold or (not code and _is_bold_but_for_code(span))
        marker = marker_of(text)
        lower = text[:1].islower() and not (marker or _CONTACT.match(text))
        lines.append(Line(span, text, marker, element_of(span), code, bold, entry, lower))
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        room = right - line.span.right - RAG * line.span.size
        line.full = room < 0 or room < (_first_word(below) if below else RAG * line.span.size)
    for line, below in pairwise(lines):
        # The gaps of a justified line may be as wide, but its sentence runs through it.
        if line.entry != below.entry and line.full and below.opens_lower and not line.has_ended:
            line.entry = below.entry = False
    _drop_doubtful_markers(lines)
    _mark_addresses(lines)
    wrapped = sum(line.full and below.opens_lower for line, below in pairwise(lines))
    if 4 * wrapped < len(lines):
        # The longest of a few stacked lines ends at their column's edge, but was not wrapped there.
        for line, below in pairwise(lines):
            line.full = line.full and _may_be_wrapped(line, below)
    return lines


def line_step(above: Span, below: Span) -> float:
    """Return the ems from one line to the next."""
    return (below.middle - above.middle) / (above.size if above.size > below.size else below.size)


def is_under_bullet(item: Line, below: Line) -> bool:
    """Tell whether a line begins under an item's bullet, and does not hang under its text."""
    hangs = below.span.left - item.span.left > FLUSH * item.span.size
    return bool(item.marker and item.marker["bullet"]) and not hangs


def _typed_margin(rows: Sequence[Row]) -> float | None:
    """Return where typewritten lines end, if a few that were edited later run on far past it."""
    ends = sorted(row[-1].right for row in rows if row[-1].mono and not is_code(row[-1]))
    if len(ends) < max(_FEWEST_TYPED, len(rows) / 2):
        return None
    margin = ends[int(_WITHIN_MARGIN * len(ends))]
    reach = 2 * RAG * rows[0][0].size
    full = [row for row in rows if margin - reach < row[-1].right <= margin]
    is_shared = sum(len(SMALL_WORD.findall(joined(row).text)) > 2 for row in full) > len(ends) / 4
    return margin if is_shared and ends[-1] - margin > reach / 2 else None


def _may_be_wrapped(line: Line, below: Line) -> bool:
    width = line.span.width / line.span.size
    if _CODED_ROW.match(line.text) and _CODED_ROW.match(below.text):
        return False
    if width > _WIDE_COLUMN or below.opens_lower or line.dangles or below.code:
        return True
    if line.marker and (below.marker or not is_under_bullet(line, below)):
        return True
    if (line.bold and below.bold) or is_caseless(line.text):
        return True
    # Prose has words in lower case, unlike a list of names or places.
    return width > _NARROWEST_COLUMN and len(SMALL_WORD.findall(f"{line.text} {below.text}")) > 2


def _mark_addresses(lines: Sequence[Line]) -> None:
    """Find the short lines that are stacked, in one type, with a street, town or telephone."""
    stacks: list[list[Line]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if line.text.count(" ") >= _ADDRESS_WORDS or line.marker or line.span.block:
            continue
        is_next = above and stacks and stacks[-1][-1] is above and above.bold == line.bold
        is_alike = above and is_next and above.span.size == line.span.size
        if above and is_alike and line_step(above.span, line.span) < LOOSE_STEP:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    for stack in stacks:
        has_house = any(_HOUSE.match(line.text) for line in stack[:-1]) and len(stack) > 2
        if has_house or any(DIGIT.search(own.text) and ADDRESS.search(own.text) for own in stack):
            is_prose = sum(line.opens_lower or line.dangles for line in stack) > len(stack) / 2
            for line in stack:
                line.in_address = not is_prose


def _is_bold_but_for_code(span: Span) -> bool:
    if not (span.runs and span.runs[0][1].bold):
        return False
    words = [style.bold for text, style in span.runs if not (style.code or text.isspace())]
    return bool(words) and all(words)


def _first_word(line: Line) -> float:
    """About how wide it is."""
    letters = 1 if UNSPACED.match(line.text) else len(line.text.partition(" ")[0])
    return line.span.width * letters / max(1, len(line.text))


def _is_entry(row: Row) -> bool:
    if row[-1].mono or (len(row) == 2 and is_marker(row[0].text)):
        return False
    is_far = row[-1].left - row[-2].right > _FAR_RIGHT * row[-1].size
    return is_far or (len(row) > 2 and is_numeric(row[-1]) and is_numeric(row[-2]))


def _drop_doubtful_markers(lines: Sequence[Line]) -> None:
    """`A. Smith` and `2.5 GHz` open no item. A list has neighbouring numbers, or hangs."""
    starred = [line for line in lines if line.marker and line.marker[0] in "*∗"]
    if len(starred) == 1 and "LI" not in lineage(starred[0].element):
        starred[0].marker = None  # The star of a note.
    labels = {line.marker[0].rstrip(".") for line in lines if line.marker}
    for line, below in zip(lines, [*lines[1:], None], strict=True) if labels else ():
        if line.marker and (line.marker["initial"] or line.marker["clause"]):
            hangs = below and line.full and below.span.left - line.span.left > line.span.size
            is_tagged = "LI" in lineage(line.element)
            if not (hangs or is_tagged) and labels.isdisjoint(
                _neighbours(line.marker[0].rstrip("."))
            ):
                line.marker = None


def _neighbours(label: str) -> list[str]:
    """The labels that may come just before it, after it, or under it."""
    stem, dot, last = label.rpartition(".")
    if dot:
        return [stem, f"{label}.1", *(f"{stem}.{int(last) + step}" for step in (-1, 1))]
    letters = [chr(ord(label) + step) for step in (-1, 1)] if len(label) == 1 else []
    numerals = pairwise(map(str.upper, NUMERALS))
    return letters + [b if a == label else a for a, b in numerals if label in (a, b)]
