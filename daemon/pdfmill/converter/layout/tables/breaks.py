"""Where one table ends and the next thing begins, among rows that all have cells.

An invoice often has its addresses, its items, its totals and its foot close under one another.
"""

from itertools import pairwise

from pdfmill.converter.layout.alignment import (
    MOST,
    WRAP_GAP,
    ends_in_colon,
    gap_between,
    is_amount,
)
from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.tables.columns import YEAR
from pdfmill.converter.layout.tables.header import is_head
from pdfmill.converter.page.spans import Row, Span
from pdfmill.converter.text.scripts import has_word

_WIDER = 0.3
"""Ems by which the space above a new part is wider than that between the rows before it."""


def first_break(rows: list[Row], drawing: Drawing) -> int:
    """Return the first row that belongs to something else, or 0 if they are all of one kind."""
    if len(rows) < 4:
        return 0
    amounts: list[Span] = []
    widest, ruled = 0.0, 0
    for at, (above, row) in enumerate(pairwise(rows), 1):
        if len(own := _amounts(above)) >= max(2, len(amounts)):
            amounts = own
        gap, is_ruled = gap_between(above, row), bool(drawing.between(above, row))
        is_apart = gap > widest + _WIDER or (is_ruled and 2 * ruled < at - 1)
        if is_apart and at > 1 and amounts and _has_words_under(rows[at:], amounts):
            return _with_titles(rows, at)
        if _heads_amounts_anew(rows, at, drawing):
            return _with_titles(rows, at)
        widest, ruled = max(widest, gap) if amounts else 0, ruled + is_ruled
    return 0


def _is_plain_amount(span: Span) -> bool:
    return is_amount(span) and not (span.text[:1].isalpha() or YEAR.fullmatch(span.text))


def _has_words_under(rows: list[Row], amounts: list[Span]) -> bool:
    """Tell whether most of the rows have words where the rows before them had amounts."""

    def is_foreign(row: Row) -> bool:
        words = [span for span in row if has_word(span.text) and not is_amount(span)]
        return any(_over(amount, words) for amount in amounts)

    celled = [row for row in rows if len(row) > 1]
    if len(celled) < 2 or not is_foreign(celled[0]):
        return False
    return 2 * sum(map(is_foreign, celled)) > len(celled)


def _heads_amounts_anew(rows: list[Row], at: int, drawing: Drawing) -> bool:
    """Tell whether a row is set off as the head of amounts, under other amounts or fields."""
    row, above = rows[at], rows[at - 1]
    if len(row) < 2 or not _is_heading(row[-1]) or ends_in_colon(row[0]) or not is_head(row):
        return False
    before = (own for own in rows[max(0, at - 4) : at][::-1] if len(own) > 1)
    last = next((own for own in before if _amounts(own) or ends_in_colon(own[0])), None)
    first = next((below for below in rows[at + 1 : at + 4] if _amounts(below)), None)
    if not (first and last) or (len(above) > 2 and is_head(above) and above is not last):
        return False
    heads = [s.text.strip() for s in row if s.left > first[0].right and _is_heading(s)]
    if len(heads) < MOST * len(_amounts(first)) or row[-1].right < first[-1].left - 4 * row[0].size:
        return False
    if row[0].text.strip() == next(own for own in rows if len(own) > 1)[0].text.strip():
        return True
    is_titled = len(above) == 1 and not ends_in_colon(above[0])
    if len(set(heads)) < 2 and not is_titled:
        return False
    is_bold = all(span.bold for span in row) and not all(span.bold for span in first)
    start = _with_titles(rows, at)
    is_apart = gap_between(*rows[start - 1 : start + 1]) > gap_between(row, rows[at + 1]) + WRAP_GAP
    return (
        is_bold
        or (is_apart and len(set(heads)) > 1)
        or _looks(row, drawing).isdisjoint(_looks([*last, *first], drawing))
    )


def _is_heading(span: Span) -> bool:
    return has_word(span.text) or bool(YEAR.fullmatch(span.text))


def _amounts(row: Row) -> Row:
    return list(filter(_is_plain_amount, row[1:]))


def _over(amount: Span, row: Row) -> Span | None:
    return next((s for s in row if s.left < amount.right and amount.left < s.right), None)


def _looks(row: Row, drawing: Drawing) -> set[object]:
    return {(s.look and s.look.colour, s.bold, round(s.size), drawing.shade(s)) for s in row}


def _with_titles(rows: list[Row], head: int) -> int:
    """Return where a table begins: at the widest gap among the lone lines above its head."""
    first = head
    while first > 1 and len(rows[first - 1]) == 1:
        first -= 1
    return max(range(first, head + 1), key=lambda at: gap_between(rows[at - 1], rows[at]))
