"""Reading one box of a form, as labels that each have their value."""

from dataclasses import dataclass, field

from pdfmill.converter.layout.alignment import is_amount
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import Span, bounds, is_entered, placed, rows_of
from pdfmill.converter.text.lines import styled_line
from pdfmill.converter.text.scripts import has_word
from pdfmill.model import Block
from pdfmill.model.runs import PLAIN, runs_of

LARGER = 1.12
"""The size of a typed value against its label's, at least."""
_TICKS = ("[x]", "[ ]")
_LINE_GAP = 0.6
"""Ems between the lines of one label, at most."""
_BESIDE = 3
"""Ems from a label to a value that is surely its own, at most."""
_MOST_LINES = 5
"""Of a label. More are a notice."""
_MOST_SPANS = 60
_ENDS = (":", "?", "$", "#", "▶")


@dataclass(slots=True)
class _Item:
    label: list[Span]
    value: list[Span] = field(default_factory=list)

    @property
    def is_choice(self) -> bool:
        return self.label[0].text.startswith(_TICKS)


def is_typed(span: Span, label: Span) -> bool:
    """Tell whether it is in the type of a value, where that is the type of the form's labels."""
    if span.text.startswith(_TICKS):
        return False
    is_other_face = span.mono > label.mono and span.size >= label.size
    return is_entered(span) or span.size > LARGER * label.size or is_other_face


def read_box(spans: list[Span]) -> list[Span] | None:
    """Return a finished line for each label, or None if the box holds more than such pairs."""
    if len(spans) > _MOST_SPANS:
        return None
    items: list[_Item] = []
    for row in rows_of(spans):
        for span in row:
            owner = _owner(span, items)
            if owner and _is_value(span, owner):
                if _is_second_column(span, owner):
                    return None
                owner.value.append(span)
            elif owner and _carries_on(span, owner):
                owner.label.append(span)
            else:
                items.append(_Item([span]))
    if any(len(item.label) > _MOST_LINES for item in items):
        return None
    return [_line(item) for item in items]


def _owner(span: Span, items: list[_Item]) -> _Item | None:
    """Return the item just before it on its line, or else the nearest above it, or before it."""
    level = [i for i in items if any(_is_before(own, span) for own in i.label + i.value)]
    before = max(level, key=lambda item: bounds(item.label + item.value)[2], default=None)
    higher = [i for i in items if i.label[-1].middle < span.top + span.size / 4]
    over = [i for i in higher if _shared(bounds(i.label + i.value)[::2], span) > 0]
    above = max(
        over,
        key=lambda i: (round(i.label[-1].middle / span.size), _shared(bounds(i.label)[::2], span)),
        default=None,
    )
    if before and _is_value(span, before):
        gap = span.left - bounds(before.label + before.value)[2]
        if not above or (gap < _BESIDE * span.size and not (before.value and not above.value)):
            return before
    leftwards = [item for item in higher if item.label[0].left < span.right]
    return above or max(
        leftwards, key=lambda i: (round(i.label[-1].middle), i.label[0].left), default=None
    )


def _is_before(own: Span, span: Span) -> bool:
    return own.left < span.left and own.top < span.bottom and span.top < own.middle


def _shared(across: tuple[float, ...], span: Span) -> float:
    return min(across[1], span.right) - max(across[0], span.left)


def _is_value(span: Span, item: _Item) -> bool:
    text, label = span.text.strip(), item.label[0]
    if text in _TICKS:
        return not (item.is_choice or item.value)
    return is_typed(span, label) or is_amount(span) or text in ("$", "€", "£")


def _is_second_column(span: Span, item: _Item) -> bool:
    """Tell whether the values stand in rows and columns, as those of a table do."""
    rows = rows_of([*item.value, span])
    return sum(sum(s.text.strip() != "$" for s in row) > 1 for row in rows) > 1


def _carries_on(span: Span, item: _Item) -> bool:
    last = item.label[-1]
    is_under = _shared((last.left, last.right), span) > 0 and last.middle < span.top
    is_near = span.top - last.bottom < _LINE_GAP * span.size
    is_open = not item.value and not last.text.rstrip().endswith(":")
    return is_under and is_near and is_open and not span.text.startswith(_TICKS)


def _line(item: _Item) -> Span:
    label, box = inline(item.label), bounds(item.label + item.value)
    runs = list(runs_of(label))
    if item.value:
        has_colon = has_word(label.text) and not label.text.endswith(_ENDS)
        runs += [(": " if has_colon else " ", PLAIN), *runs_of(inline(item.value))]
    is_listed = item.is_choice and label.text not in _TICKS
    kind = Block(
        "list_item" if is_listed else "paragraph",
        *styled_line(runs),
        box=box,
        font_size=item.label[0].size,
    )
    return placed(kind, box)
