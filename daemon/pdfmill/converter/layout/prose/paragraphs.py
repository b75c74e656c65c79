"""Which lines of a column belong together, as one paragraph, item, heading or listing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfmill.converter.layout.markers import is_marker, marker_of
from pdfmill.converter.layout.prose import listings
from pdfmill.converter.layout.prose.elements import PARAGRAPHS, element_of, heading_level, lineage
from pdfmill.converter.layout.prose.typeface import is_code
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.text.hyphens import HYPHENS
from pdfmill.converter.text.numerals import NUMERALS
from pdfmill.converter.text.scripts import UNSPACED, is_caseless
from pdfmill.converter.text.sentences import ADDRESS, FIELD, ends_sentence
from pdfmill.model.facts import Tag

ALIGNED = 0.6
"""Ems. Edges that are closer are in line with each other."""
OTHER_SIZE = 0.12
"""The share by which a size must differ from another to be plainly another."""

_USUAL_STEP, _WIDEST_STEP = 1.3, 2.8
"""Ems from line to line within a paragraph: where a column does not show its own, and at most."""
_LOOSE_STEP = 2
"""The same on a slide or in an address, at most."""
_PARAGRAPH_GAP = 0.3
"""Ems beyond the column's usual step that part two paragraphs. Twice that parts a sentence."""
_RAG = 2.5
"""Ems that a full line may leave free, even with room for the next word."""
_NEARLY_FULL = 0.8
"""Of the column's width."""
_PROSE_LINE = 18
"""Ems. A line this long that ends no sentence is taken to go on."""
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
_SMALL_WORD = re.compile(r"(?<!\S)[a-zà-ÿа-яα-ω]{2,}\b(?![.@]\w)")
_DIGIT = re.compile(r"\d")
_HOUSE = re.compile(r"\d{2,}[A-Z]? [A-Z][a-z]+ ")
_CODED_ROW = re.compile(r"(?:[A-Z]+ )?\S*\d\d[^a-z]*$")
"""A line of a list that opens with a number or a code, and has no word in lower case."""
_CONTACT = re.compile(r"www\.|https?:|\S+@\w")
_NOTE = re.compile(r"[⁰¹²³⁴-⁹]++(?!⁄)|[ⁱᵛˣ]+ |[†‡]|[*∗]{1,4} ?[A-Z]")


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
        room = right - line.span.right - _RAG * line.span.size
        line.full = room < 0 or room < (_first_word(below) if below else _RAG * line.span.size)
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


def _typed_margin(rows: Sequence[Row]) -> float | None:
    """Return where typewritten lines end, if a few that were edited later run on far past it."""
    ends = sorted(row[-1].right for row in rows if row[-1].mono and not is_code(row[-1]))
    if len(ends) < max(_FEWEST_TYPED, len(rows) / 2):
        return None
    margin = ends[int(_WITHIN_MARGIN * len(ends))]
    reach = 2 * _RAG * rows[0][0].size
    full = [row for row in rows if margin - reach < row[-1].right <= margin]
    is_shared = sum(len(_SMALL_WORD.findall(joined(row).text)) > 2 for row in full) > len(ends) / 4
    return margin if is_shared and ends[-1] - margin > reach / 2 else None


def grouped(lines: Sequence[Line], body: float) -> list[list[Line]]:
    spacing = _spacing(lines)
    has_code = any(line.code for line in lines)
    height = listings.line_height([line.span for line in lines]) if has_code else 0
    _fill_short_lines(lines, spacing)
    groups = [[lines[0]]]
    for last, line in pairwise(lines):
        if line.code and last.code and groups[-1][0].code:
            is_alike = last.span.size == line.span.size
            goes_on = is_alike and listings.goes_on(last.span, line.span, height)
        else:
            goes_on = _carries_on(groups[-1], line, spacing, body)
        if goes_on:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _fill_short_lines(lines: Sequence[Line], spacing: float) -> None:
    """Where gaps or indents part the paragraphs, a line that is only a little short ends none."""
    ends = [(a, b) for a, b in pairwise(lines) if a.text[-1:] == "." and not (a.code or b.marker)]
    close = [
        above
        for above, below in ends
        if _step(above.span, below.span) < spacing + _PARAGRAPH_GAP / 2
        and abs(below.span.left - above.span.left) < ALIGNED * above.span.size
    ]
    short = [line for line in close if not line.full and _is_long(line)]
    if short and len(ends) - len(close) >= len(short):
        widest = max([line.span.width for line in lines])
        for line in short:
            line.full = line.span.width > _NEARLY_FULL * widest


def _may_be_wrapped(line: Line, below: Line) -> bool:
    width = line.span.width / line.span.size
    if _CODED_ROW.match(line.text) and _CODED_ROW.match(below.text):
        return False
    if width > _WIDE_COLUMN or below.opens_lower or line.dangles or line.marker or below.code:
        return True
    if (line.bold and below.bold) or is_caseless(line.text):
        return True
    # Prose has words in lower case, unlike a list of names or places.
    return width > _NARROWEST_COLUMN and len(_SMALL_WORD.findall(f"{line.text} {below.text}")) > 2


def _mark_addresses(lines: Sequence[Line]) -> None:
    """Find the short lines that are stacked, in one type, with a street, town or telephone."""
    stacks: list[list[Line]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if line.text.count(" ") >= _ADDRESS_WORDS or line.marker or line.span.block:
            continue
        is_next = above and stacks and stacks[-1][-1] is above and above.bold == line.bold
        is_alike = above and is_next and above.span.size == line.span.size
        if above and is_alike and _step(above.span, line.span) < _LOOSE_STEP:
            stacks[-1].append(line)
        else:
            stacks.append([line])
    for stack in stacks:
        has_house = any(_HOUSE.match(line.text) for line in stack[:-1]) and len(stack) > 2
        if has_house or any(_DIGIT.search(own.text) and ADDRESS.search(own.text) for own in stack):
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


def _spacing(lines: Sequence[Line]) -> float:
    """The usual step from line to line within a paragraph, in ems."""
    steps = sorted(
        step
        for above, below in pairwise(lines)
        if above.full and not (below.text[:1].isupper() or below.marker or below.code)
        if 1 / _USUAL_STEP < (step := _step(above.span, below.span)) < _WIDEST_STEP
    )
    return steps[(len(steps) - 1) // 2] if steps else _USUAL_STEP


def _step(above: Span, below: Span) -> float:
    return (below.middle - above.middle) / (above.size if above.size > below.size else below.size)


def _carries_on(group: list[Line], line: Line, spacing: float, body: float) -> bool:
    last = group[-1]
    above, span = last.span, line.span
    if above.block or span.block or last.entry or line.entry:
        return False
    if span.left > above.right or span.right < above.left:
        return False
    if last.in_address and line.in_address:
        return False
    in_sentence = last.full and line.opens_lower and not line.code
    step = _step(above, span)
    if last.element and line.element:
        if last.element is not line.element:
            # Some producers tag each printed line as a paragraph.
            if not (in_sentence or _is_one_title(last, line, body)) or last.has_ended or last.code:
                return False
        elif heading_level(line.element) is not None:
            return step < _WIDEST_STEP
        elif last.full and line.element.name in PARAGRAPHS:
            return step < _WIDEST_STEP and not _opens_block(group, line)
    if _opens_block(group, line):
        return False
    in_title = last.full and last.bold and line.bold and not last.has_ended
    gap = step - spacing
    if gap > _PARAGRAPH_GAP * (1 + (in_sentence or in_title)):
        return step < _LOOSE_STEP and _is_rest_of_item(group, line)
    if line.code or last.code:
        return last.full and _is_code_in_sentence(group, line)
    # A title is broken into lines wherever its writer liked.
    is_title = span.size > (1 + OTHER_SIZE) * body and gap < _PARAGRAPH_GAP / 2
    is_number_over_label = above.size > 2 * span.size
    return (in_sentence and not is_number_over_label) or _reads_on(group, line, is_title)


def _is_one_title(last: Line, line: Line, body: float) -> bool:
    """Tell whether its writer broke a centred title into lines by starting a new paragraph."""
    above, span = last.span, line.span
    is_plain = all(own.element and heading_level(own.element) is None for own in (last, line))
    is_alike = above.size == span.size > (1 + OTHER_SIZE) * body and last.bold == line.bold
    is_centred = abs(above.centre - span.centre) < ALIGNED * span.size < abs(above.left - span.left)
    is_close = _step(above, span) < _USUAL_STEP
    return is_plain and is_alike and is_centred and is_close and not _DIGIT.search(span.text)


def _is_rest_of_item(group: list[Line], line: Line) -> bool:
    """Tell whether it ends an item's sentence, on a slide whose lines are as far apart as items."""
    first, last = group[0], group[-1]
    hangs = first.marker and line.span.left > first.span.left and line.span.size == last.span.size
    return bool(hangs) and not (last.has_ended or line.code) and (line.opens_lower or last.dangles)


def _reads_on(group: list[Line], line: Line, is_title: bool) -> bool:
    last = group[-1]
    # Two levels of heading may be closer in size than two lines of one paragraph seem.
    alike = OTHER_SIZE / 2 if last.bold and line.bold else OTHER_SIZE
    # OCR may misjudge the size of one line amid a paragraph.
    if all(abs(own.span.size - line.span.size) > alike * line.span.size for own in group[-2:]):
        return False
    if line.opens_lower:
        return True
    if not _is_same_weight(last, line):
        return False
    if last.text[-1] in HYPHENS and last.dangles and " " in last.text and line.text[:1].isalnum():
        return True
    return _is_same_paragraph(group, line, last.full or (is_title and not line.text[:1].isdigit()))


def _ends(line: Line) -> bool:
    return line.has_ended or line.text.endswith(";")


def _opens_block(group: list[Line], line: Line) -> bool:
    """Whether it opens an item, a note or a field, and does not merely begin like one."""
    first, last = group[0], group[-1]
    if marker := line.marker:
        indent = (line.span.left - last.span.left) / line.span.size
        if not (marker["bullet"] or marker["tick"]) and _is_in_indented_clause(group, line):
            return False
        if first.marker and line.span.left - first.span.left < ALIGNED * line.span.size:
            return True
        if marker["bullet"]:
            is_dash = marker[0] in "-–—" and last.full and not _ends(last)
            return not (is_dash and abs(indent) < ALIGNED and _is_long(last))
        return bool(marker["tick"]) or not last.full or _ends(last) or bool(first.marker)
    if _NOTE.match(line.text) or _leaves_item(group, line):
        return True
    if not (":" in line.text and line.text[0].isupper() and (label := FIELD.match(line.text))):
        return False
    if label.end() == len(line.text) and line.span.left <= first.span.left and first.marker:
        return True
    return bool(FIELD.match(first.text) or FIELD.match(last.text)) and not (
        last.dangles and last.text[-1] in HYPHENS
    )


def _leaves_item(group: list[Line], line: Line) -> bool:
    """Tell whether it stands out to the left of a hanging indent, and opens something new."""
    first, last, slack = group[0].span, group[-1].span, ALIGNED * line.span.size
    if last.left - line.span.left <= slack or line.opens_lower:
        return False
    if group[0].marker:
        if len(group) == 1 and not line.bold and _is_in_indented_clause(group, line):
            return False
        return (line.bold or line.text[:1].isupper()) and not group[-1].dangles
    return last.left - first.left > slack > abs(line.span.left - first.left) and _opens_alike(
        group[0], line
    )


def _is_in_indented_clause(group: list[Line], line: Line) -> bool:
    """Tell whether it carries on a numbered clause of which only the first line is indented."""
    first, last, slack = group[0], group[-1], ALIGNED * line.span.size
    if not first.marker or first.marker["bullet"] or first.span.left - line.span.left <= slack:
        return False
    is_flush = (
        abs(last.span.left - line.span.left) < slack if last is not first else not line.marker
    )
    return is_flush and last.full and _is_long(last) and not _ends(last)


def _opens_alike(first: Line, line: Line) -> bool:
    """Tell whether both open with a number, as the entries of a list of references do."""
    return all(own.text.lstrip("[")[:1].isdigit() for own in (first, line))


def _is_long(line: Line) -> bool:
    return line.span.width > _PROSE_LINE * line.span.size


def _is_code_in_sentence(group: list[Line], line: Line) -> bool:
    """Whether a line that is all code is only where a sentence with code in it was wrapped."""
    last = group[-1]
    if line.code:
        in_item = group[0].marker and line.span.left > group[0].span.left
        return bool(in_item) or not last.text.endswith(":")
    return (len(group) > 1 and not group[0].code) or line.text[:1].islower()


def _is_same_weight(last: Line, line: Line) -> bool:
    """A bold phrase may fill a line of a paragraph, but only a full line comes before it."""
    if last.bold == line.bold:
        return True
    if last.bold:
        return last.full and _is_long(last)
    return last.full and ((_is_long(line) and line.full) or line.text.endswith("."))


def _is_same_paragraph(group: list[Line], line: Line, wrapped: bool) -> bool:
    last, span = group[-1].span, line.span
    ended = group[-1].has_ended
    indent = (span.left - last.left) / span.size
    if abs(indent) > ALIGNED:
        if abs(span.centre - last.centre) < ALIGNED * span.size and not group[0].marker:
            return not ended  # Centred lines.
        if len(group) > 1 and (ended or (indent < 0 and not wrapped)):
            return False  # A first line, indented or hanging.
        if indent < 0 and group[0].marker and ended:
            return False
    if ended and len(group) > 1 and not wrapped:
        return False
    if wrapped or ended:
        return wrapped
    is_as_long = _is_long(group[-1]) and last.right > span.right - _RAG * span.size
    is_worded = len(_SMALL_WORD.findall(group[-1].text)) > 1 or is_caseless(group[-1].text)
    return is_as_long and (is_worded or group[-1].dangles or bool(group[0].marker))
