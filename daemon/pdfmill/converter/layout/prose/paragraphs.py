"""Which lines of a column belong together, as one paragraph, item, heading or listing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pdfmill.converter.layout.prose import listings
from pdfmill.converter.layout.prose.elements import PARAGRAPHS, heading_level
from pdfmill.converter.layout.prose.lines import (
    DIGIT,
    LOOSE_STEP,
    RAG,
    SMALL_WORD,
    Line,
    is_under_bullet,
    line_step,
)
from pdfmill.converter.text.hyphens import HYPHENS
from pdfmill.converter.text.scripts import is_caseless
from pdfmill.converter.text.sentences import FIELD

ALIGNED = 0.6
"""Ems. Edges that are closer are in line with each other."""
OTHER_SIZE = 0.12
"""The share by which a size must differ from another to be plainly another."""

_USUAL_STEP, _WIDEST_STEP = 1.3, 2.8
"""Ems from line to line within a paragraph: where a column does not show its own, and at most."""
_PARAGRAPH_GAP = 0.3
"""Ems beyond the column's usual step that part two paragraphs. Twice that parts a sentence."""
_NEARLY_FULL = 0.8
"""Of the column's width."""
_PROSE_LINE = 18
"""Ems. A line this long that ends no sentence is taken to go on."""

_NOTE = re.compile(r"[⁰¹²³⁴-⁹]++(?!⁄)|[ⁱᵛˣ]+ |[†‡]|[*∗]{1,4} ?[A-Z]")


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
        if line_step(above.span, below.span) < spacing + _PARAGRAPH_GAP / 2
        and abs(below.span.left - above.span.left) < ALIGNED * above.span.size
    ]
    short = [line for line in close if not line.full and _is_long(line)]
    if short and len(ends) - len(close) >= len(short):
        widest = max([line.span.width for line in lines])
        for line in short:
            line.full = line.span.width > _NEARLY_FULL * widest


def _spacing(lines: Sequence[Line]) -> float:
    """The usual step from line to line within a paragraph, in ems."""
    steps = sorted(
        step
        for above, below in pairwise(lines)
        if above.full and not (below.text[:1].isupper() or below.marker or below.code)
        if 1 / _USUAL_STEP < (step := line_step(above.span, below.span)) < _WIDEST_STEP
    )
    return steps[(len(steps) - 1) // 2] if steps else _USUAL_STEP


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
    step = line_step(above, span)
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
        return step < LOOSE_STEP and _is_rest_of_item(group, line)
    if line.code or last.code:
        return last.full and _is_code_in_sentence(group, line)
    # A title is broken into lines wherever its writer liked.
    is_large = span.size > (1 + OTHER_SIZE) * body
    is_title = is_large and gap < _PARAGRAPH_GAP / 2 and not is_under_bullet(group[0], line)
    is_number_over_label = above.size > 2 * span.size
    return (in_sentence and not is_number_over_label) or _reads_on(group, line, is_title)


def _is_one_title(last: Line, line: Line, body: float) -> bool:
    """Tell whether its writer broke a centred title into lines by starting a new paragraph."""
    above, span = last.span, line.span
    is_plain = all(own.element and heading_level(own.element) is None for own in (last, line))
    is_alike = above.size == span.size > (1 + OTHER_SIZE) * body and last.bold == line.bold
    is_centred = abs(above.centre - span.centre) < ALIGNED * span.size < abs(above.left - span.left)
    is_close = line_step(above, span) < _USUAL_STEP
    return is_plain and is_alike and is_centred and is_close and not DIGIT.search(span.text)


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
    is_as_long = _is_long(group[-1]) and last.right > span.right - RAG * span.size
    is_worded = len(SMALL_WORD.findall(group[-1].text)) > 1 or is_caseless(group[-1].text)
    return is_as_long and (is_worded or group[-1].dangles or bool(group[0].marker))
