"""Joining the spans of a row: into phrases, or into one."""

import re
from functools import partial
from itertools import pairwise

from pdfmill.converter.page.spans.raised import with_scripts
from pdfmill.converter.page.spans.rows import level
from pdfmill.converter.page.spans.span import WORD_GAP, Row, Span
from pdfmill.converter.text.numerals import CURRENCIES, NUMERIC, THOUSANDS
from pdfmill.model.facts import PHRASE_GAP, TIGHT_GAP
from pdfmill.model.runs import PLAIN, Run

_CURRENCY_GAP = 0.6
"""Ems. A currency sign further from the text before it begins the next cell."""
_CURRENCY_REACH = 8
"""Ems from a currency sign at the left of its cell to its amount at the right."""
_MONO_GAP = 1.0
"""Ems. In typewriter type, a wider gap is two spaces."""
_GROUPED = re.compile(r"(?:[A-Z]{2}\d\d|\+\d{1,3}) ")
"""The first group of an IBAN or of a telephone number."""


def phrases(row: Row) -> Row:
    """The row with only its wide gaps left: those between cells or columns."""
    if len(row) < 2:
        return row
    first, *rest = _untangled(row)
    groups = [[first]]
    for span in rest:
        if _belongs(groups[-1], span):
            groups[-1].append(span)
        elif len(groups) > 1 and _belongs(groups[-2], span):
            groups[-2].append(span)  # Beside larger type, one row may hold two lines.
        else:
            groups.append([span])
    return [joined(group) for group in groups]


def _untangled(row: Row) -> Row:
    """A span with another in its midst, such as a superscript, is taken word by word."""
    hosts = [a for a, b in pairwise(row) if b.right < a.right and a.words]
    if not hosts:
        return row
    parts = [word for s in row for word in (s.words() if s.words and s in hosts else [s])]
    return sorted(parts, key=lambda s: s.left)


def _belongs(group: Row, span: Span) -> bool:
    last = group[-1]
    gap = (span.left - last.right) / (last.size if last.size > span.size else span.size)
    if gap >= _MONO_GAP and last.text.strip() not in CURRENCIES:
        return False
    if not (level(last, span) or level(group[0], span)):
        return False
    if gap < TIGHT_GAP:
        return True
    before, after = last.text.strip(), span.text.strip()
    if after in CURRENCIES and gap > _CURRENCY_GAP:
        return False
    if len(group) == 1 and before in CURRENCIES:
        return gap < _CURRENCY_REACH and bool(NUMERIC.fullmatch(after))
    if min(len(before), len(after)) > 3:  # A title must not reach over a gutter by its own size.
        gap = (span.left - last.right) / min(last.size, span.size)
    if gap >= (_MONO_GAP if last.mono and span.mono else PHRASE_GAP):
        return False
    are_numbers = NUMERIC.fullmatch(before) and NUMERIC.fullmatch(after) and before[-1] != ","
    return not are_numbers or (last.mono and _are_one_number(group, span))


def _are_one_number(group: Row, span: Span) -> bool:
    """Thousands are parted by spaces, and so are the groups of an account or telephone number."""
    last, digits = group[-1], span.text.strip()
    if THOUSANDS.fullmatch(f"{last.text.strip()} {digits}"):
        return True
    is_typed = last.text.endswith(" ") and last.order == span.order
    return is_typed and digits.isdecimal() and any(_GROUPED.fullmatch(s.text) for s in group)


def joined(row: Row) -> Span:
    """One span for a row, with the size of its longest part."""
    if len(row) == 1:
        return row[0]
    main = first = row[0]
    is_styled, is_level = False, True
    for span in row:
        if span.runs:
            is_styled = True
        if span.bottom != first.bottom:
            is_level = False
        if len(span.text) > len(main.text):
            main = span
    runs: list[Run] = []
    text, right, em = "", first.left, main.size
    for span in row if is_level else with_scripts(row):
        gap = span.left - right
        is_apart = gap > WORD_GAP * em or (
            -gap > TIGHT_GAP * em and _lies_over(span, text, -gap / em)
        )
        if is_apart and text[-1:] != " ":
            runs.append((" ", PLAIN))
            text += " "
        if is_styled:
            runs += span.runs or [(span.text, PLAIN)]
        text += span.text
        if span.right > right:
            right = span.right
    lettered = [s for s in row if len(s.text) > 2] or row if main.bold or main.mono else ()
    bold = main.bold and all(s.bold for s in lettered)
    mono = main.mono and all(s.mono for s in lettered)
    styled = tuple(runs) if is_styled else ()
    return Span(
        text,
        first.left,
        main.top,
        right,
        main.bottom,
        em,
        bold,
        mono,
        partial(_words_of, row),
        None,
        styled,
        main.look,
        first.order,
    )


def _lies_over(span: Span, text: str, ems: float) -> bool:
    """Whether it overlaps the text as a stamp does, or one number of a stack the other."""
    return (ems > 1 and len(span.text) > 2) or (text[-1:].isdecimal() and span.text[0].isdecimal())


def _words_of(row: Row) -> Row:
    """Parts that touch, such as a number and its raised mark, are one word."""
    words: list[Row] = []
    for part in [word for span in row for word in (span.words() if span.words else [span])]:
        last = words[-1][-1] if words else None
        if last and not last.text.endswith(" ") and part.left - last.right < WORD_GAP * last.size:
            words[-1].append(part)
        else:
            words.append([part])
    whole = [joined(word) for word in words]
    for word in whole:
        word.words = None
    return whole
