"""Which lines of a column belong together, as one paragraph, item, heading or listing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pdfmill.converter.layout.markers import is_marker, marker_of
from pdfmill.converter.layout.prose import listings
from pdfmill.converter.layout.prose.elements import PARAGRAPHS, element_of, heading_level, lineage
from pdfmill.converter.layout.prose.typeface import is_code
from pdfmill.converter.page.spans import Row, Span, is_figure, joined
from pdfmill.converter.text.numerals import NUMERALS
from pdfmill.model.facts import Tag

ALIGNED = 0.6
"""Ems. Edges that are closer are in line with each other."""
OTHER_SIZE = 0.12
"""The share by which a size must differ from another to be plainly another."""

_USUAL_STEP, _WIDEST_STEP = 1.3, 2.8
"""Ems from line to line within a paragraph: where a column does not show its own, and at most."""
_PARAGRAPH_GAP = 0.3
"""Ems beyond the column's usual step that part two paragraphs. Twice that parts a sentence."""
_RAG = 2.5
"""Ems that a full line may leave free, even with room for the next word."""
_PROSE_LINE = 18
"""Ems. A line this long that ends no sentence is taken to go on."""
_NARROWEST_COLUMN = 12
"""Ems."""
_LONGEST_FIELD = 70
"""Characters in a line that is a label and its value."""
_FAR_RIGHT = 4
"""Ems between a title and its page number, in a table of contents."""

_BROKEN_OFF = re.compile(r" \S*\w\w[-–—\xad]$")
_ENDED = re.compile(r"[.!?:。।][\"”’)]?[⁰¹²³⁴-⁹]*$")
_FIELD = re.compile(r"[^\W\d][\w./-]*(?: [\w./-]+){0,2} ?: ")
_MAIL_FIELD = re.compile(
    r"(?:From|Sent|Date|To|Reply-To|B?[Cc][Cc]|Subject|Attachments?|Importance"
    r"|Von|Gesendet|Datum|An|Betreff|De|Envoyé|À|Objet|Enviado|Para|Asunto) ?: "
)
_NOTE = re.compile(r"[⁰¹²³⁴-⁹]++(?!⁄)|[ⁱᵛˣ]+ |[†‡]")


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
    full: bool = False
    """Whether the next word would not have fitted on it."""

    @property
    def runs_on(self) -> bool:
        """Whether it fills a column of prose, and is not just the longest line of an address."""
        return self.full and self.span.width > _NARROWEST_COLUMN * self.span.size


def lines_of(rows: Sequence[Row], right: float) -> list[Line]:
    """`right` is where the column's lines may end."""
    lines = []
    for row in rows:
        span = joined(row)
        text = span.text.strip()
        entry = len(row) > 1 and _is_entry(row)
        code = is_code(span)
        bold = span.bold or (not code and _is_bold_but_for_code(span))
        lines.append(Line(span, text, marker_of(text), element_of(span), code, bold, entry))
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        room = right - line.span.right - _RAG * line.span.size
        line.full = room < 0 or room < (_first_word(below) if below else _RAG * line.span.size)
    for line, below in pairwise(lines):
        # The gaps of a justified line may be as wide, but its sentence runs through it.
        if line.entry != below.entry and line.full and below.text[:1].islower():
            line.entry = below.entry = False
    _drop_doubtful_markers(lines)
    return lines


def grouped(lines: Sequence[Line], body: float) -> list[list[Line]]:
    spacing = _spacing(lines)
    has_code = any(line.code for line in lines)
    height = listings.line_height([line.span for line in lines]) if has_code else 0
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


def _is_bold_but_for_code(span: Span) -> bool:
    if not (span.runs and span.runs[0][1].bold):
        return False
    words = [style.bold for text, style in span.runs if not (style.code or text.isspace())]
    return bool(words) and all(words)


def _first_word(line: Line) -> float:
    """About how wide it is."""
    letters = len(line.text.partition(" ")[0]) if line.text < "\u0e00" else 1
    return line.span.width * letters / max(1, len(line.text))


def _is_entry(row: Row) -> bool:
    if row[-1].mono or (len(row) == 2 and is_marker(row[0].text)):
        return False
    is_far = row[-1].left - row[-2].right > _FAR_RIGHT * row[-1].size
    return is_far or (len(row) > 2 and is_figure(row[-1]) and is_figure(row[-2]))


def _drop_doubtful_markers(lines: Sequence[Line]) -> None:
    """`A. Smith` and `2.5 GHz` open no item. A list has neighbouring numbers, or hangs."""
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
    in_sentence = last.full and line.text[:1].islower() and not (line.marker or line.code)
    in_title = last.full and last.bold and line.bold and not _ENDED.search(last.text)
    gap = _step(above, span) - spacing
    if last.element and line.element:
        if last.element is not line.element:
            # Some producers tag each printed line as a paragraph.
            if not in_sentence or _ENDED.search(last.text) or last.code:
                return False
        elif _is_wrapped_element(last, line):
            return _step(above, span) < _WIDEST_STEP
    if gap > _PARAGRAPH_GAP * (1 + (in_sentence or in_title)) or _opens_block(group, line):
        return False
    if line.code or last.code:
        return last.full and _is_code_in_sentence(group, line)
    # A title is broken into lines wherever its writer liked.
    is_title = span.size > (1 + OTHER_SIZE) * body and gap < _PARAGRAPH_GAP / 2
    is_figure_over_label = above.size > 2 * span.size
    return (in_sentence and not is_figure_over_label) or _reads_on(group, line, is_title)


def _reads_on(group: list[Line], line: Line, is_title: bool) -> bool:
    last = group[-1]
    # Two levels of heading may be closer in size than two lines of one paragraph seem.
    alike = OTHER_SIZE / 2 if last.bold and line.bold else OTHER_SIZE
    if abs(last.span.size - line.span.size) > alike * line.span.size:
        return False
    if line.text[:1].islower() and not line.marker:
        return True
    if not _is_same_weight(last, line):
        return False
    if _BROKEN_OFF.search(last.text) and line.text[:1].isalnum():
        return True
    return _is_same_paragraph(group, line, last.full or (is_title and not line.text[:1].isdigit()))


def _is_wrapped_element(last: Line, line: Line) -> bool:
    """Within one element, only a break that the writer made parts two lines."""
    if heading_level(line.element) is not None:
        return True
    is_paragraph = line.element is not None and line.element.name in PARAGRAPHS
    is_opener = (line.marker and line.marker["bullet"]) or _MAIL_FIELD.match(line.text)
    return is_paragraph and last.full and not is_opener and not (line.marker and _ends(last))


def _ends(line: Line) -> bool:
    return line.text.endswith((".", ":", ";"))


def _opens_block(group: list[Line], line: Line) -> bool:
    """Whether it opens an item, a note or a field, and does not merely begin like one."""
    first, last = group[0], group[-1]
    if marker := line.marker:
        indent = (line.span.left - last.span.left) / line.span.size
        if first.marker and line.span.left - first.span.left < ALIGNED * line.span.size:
            return True
        if marker["bullet"]:
            is_dash = marker[0] in "-–—" and last.full and not _ends(last)
            return not (is_dash and abs(indent) < ALIGNED and _is_long(last))
        return bool(marker["tick"]) or not last.full or _ends(last) or bool(first.marker)
    if _NOTE.match(line.text) or _leaves_item(first, line):
        return True
    if not (": " in line.text and _FIELD.match(line.text) and _FIELD.match(first.text)):
        return False
    is_brief = len(group) == 1 and line.text[:1].isupper() and len(last.text) < _LONGEST_FIELD
    return (
        is_brief or bool(_MAIL_FIELD.match(line.text)) or (_opens_bold(first) and _opens_bold(line))
    )


def _leaves_item(first: Line, line: Line) -> bool:
    """Whether it stands out to the left of the marker, and does not read as the item's rest."""
    is_outside = first.span.left - line.span.left > ALIGNED * line.span.size
    return bool(first.marker) and is_outside and (line.bold or line.text[:1].isupper())


def _opens_bold(line: Line) -> bool:
    return bool(line.span.runs) and line.span.runs[0][1].bold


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
    ended = _ENDED.search(group[-1].text)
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
    return wrapped or (
        not ended and _is_long(group[-1]) and last.right > span.right - _RAG * span.size
    )
