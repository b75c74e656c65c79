"""Pairing the labels in one box of a form with their values."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from pdfmill.converter.layout.alignment import is_amount
from pdfmill.converter.layout.printed import as_printed
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import Row, Span, bounds, joined, placed, rows_of
from pdfmill.converter.text.lines import styled_line
from pdfmill.converter.text.numerals import CURRENCIES
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_BOXES
from pdfmill.model import Block, Box
from pdfmill.model.runs import PLAIN, Run, runs_of

VALUE_SIZE = 1.12
"""The size of a typed value against its label's, at least."""
_MUCH_LARGER = 1.3
_NUMBER = re.compile(r"\(?(?:\d\d?[a-z]?|[a-z])[.)]?")
"""That of a box."""
_LINE_GAP = 0.6
"""Ems between the lines of one label, at most."""
_BESIDE = 3
"""Ems from a label to a value that is surely its own, at most."""
_LONGEST_LINE = 90
"""Characters. Longer lines are prose."""
_MOST_SPANS = 16
"""A box with more is a whole part of the form, whose inner rules are left out."""


@dataclass(slots=True, eq=False)
class _Item:
    label: list[Span]
    value: list[Span] = field(default_factory=list)
    choices: list["_Item"] = field(default_factory=list)
    is_bare: bool = False
    """Whether it begins with a value, for want of a label."""

    @property
    def is_choice(self) -> bool:
        return self.label[0].text.startswith(TICK_BOXES)

    @property
    def box(self) -> Box:
        return bounds(self.label + self.value)


@dataclass(frozen=True, slots=True)
class FormType:
    """The sizes and fonts that tell a form's values from its labels."""

    label: Span
    """One in the usual type of the labels."""
    fonts: Container[int] | None = None
    """Those of the values, if they are known."""

    def is_typed(self, span: Span) -> bool:
        """Tell whether it begins in the type of a value."""
        if not self._differs(span) or span.text.startswith(TICK_BOXES):
            return False
        words = (w for w in span.words() if w.text.strip() not in CURRENCIES) if span.words else ()
        return self._differs(next(iter(words), span))

    def is_value(self, span: Span) -> bool:
        text = span.text.strip()
        is_sum = is_amount(span) and not (_NUMBER.fullmatch(text) or has_word(text))
        return self.is_typed(span) or is_sum or text in TICK_BOXES + CURRENCIES

    def values_in(self, box: list[Span]) -> list[Span]:
        """Under a box's label, much larger type is a value in any font."""
        first = min(box, key=lambda span: span.top)
        least = _MUCH_LARGER * max(first.size, self.label.size)
        return [
            span
            for span in box
            if self.is_value(span) or (span.size > least and FormType(first).is_typed(span))
        ]

    def _differs(self, span: Span) -> bool:
        if not span.look or span.look.entered:
            return bool(span.look)
        is_other_face = span.mono > self.label.mono and span.size >= self.label.size
        is_known = self.fonts is None or span.look.font in self.fonts
        return is_known and (span.size > VALUE_SIZE * self.label.size or is_other_face)


def read_box(spans: list[Span], form_type: FormType) -> list[Span] | None:
    """Return a finished line for each label, or None if the box holds prose.

    A box that holds more than labels and their values is kept as printed.
    """
    if sum(len(span.text) > _LONGEST_LINE for span in spans) > 1:
        return None
    spans = [span for row in rows_of(spans) for span in _numbered(row, form_type)]
    values = form_type.values_in(spans)
    if len(spans) > _MOST_SPANS:
        return [placed(as_printed(spans), bounds(spans))]
    items = _labels([span for span in spans if span not in values])
    has_choices = any(item.is_choice for item in items)
    for span in values:
        if not (has_choices and span.text.strip() in TICK_BOXES) and (owner := _owner(span, items)):
            owner.value.append(span)
        else:
            items.append(_Item([span], is_bare=True))
    if any(_is_table(item.value) for item in items):
        return [placed(as_printed(spans), bounds(spans))]
    questions = [item for item in items if not (item.is_choice or item.value or item.is_bare)]
    for choice in [item for item in items if item.is_choice]:
        if question := _owner(choice.label[0], questions):
            question.choices.append(choice)
            items.remove(choice)
    return [_line(item) for item in sorted(items, key=lambda item: spans.index(item.label[0]))]


def _numbered(row: Row, form_type: FormType) -> Row:
    """Join the number of a box to its label."""
    if len(row) > 1 and _NUMBER.fullmatch(row[0].text.strip()) and has_word(row[1].text):
        is_near = row[1].left - row[0].right < _BESIDE * row[1].size
        if is_near and not form_type.is_typed(row[0]):
            return [joined(row[:2]), *row[2:]]
    return row


def _labels(lines: list[Span]) -> list[_Item]:
    items: list[_Item] = []
    for line in lines:
        if item := next((item for item in items if _carries_on(line, item)), None):
            item.label.append(line)
        else:
            items.append(_Item([line]))
    return items


def _carries_on(line: Span, item: _Item) -> bool:
    last = item.label[-1]
    is_under = _shared(bounds([last]), line) > 0 and last.middle < line.top
    is_near = line.top - last.bottom < _LINE_GAP * min(line.size, last.size)
    is_new = line.text.startswith(TICK_BOXES) or ":" in (line if item.is_choice else last).text
    return is_under and is_near and not is_new


def _owner(span: Span, items: list[_Item]) -> _Item | None:
    """Return the item just before it on its line, or else the nearest above it, or to its left."""
    level = [item for item in items if any(_is_before(s, span) for s in item.label + item.value)]
    before = max(level, key=lambda item: item.box[2], default=None)
    higher = [item for item in items if item.label[-1].middle < span.top + span.size / 4]
    above = max(
        (item for item in higher if _shared(item.box, span) > 0),
        key=lambda item: (round(item.label[-1].middle / span.size), _shared(item.box, span)),
        default=None,
    )
    if before and above:
        is_near = span.left - before.box[2] < _BESIDE * span.size
        is_its_turn = before.value and not above.value
        is_lower = before.label[-1].top > above.label[-1].middle
        return before if is_lower or (is_near and not is_its_turn) else above
    leftwards = [item for item in higher if item.box[0] < span.right]
    nearest = max(leftwards, key=lambda i: (round(i.label[-1].middle), i.box[0]), default=None)
    return before or above or nearest


def _is_before(own: Span, span: Span) -> bool:
    return own.left < span.left and own.top < span.bottom and span.top < own.middle


def _shared(box: Box, span: Span) -> float:
    return min(box[2], span.right) - max(box[0], span.left)


def _is_table(values: list[Span]) -> bool:
    rows = rows_of(span for span in values if span.text.strip() not in CURRENCIES)
    return sum(len(row) > 1 for row in rows) > 1 or any(sum(map(is_amount, r)) > 2 for r in rows)


def _line(item: _Item) -> Span:
    text, size = styled_line(_runs(item)), item.label[0].size
    return placed(Block("paragraph", *text, box=item.box, font_size=size), item.box)


def _runs(item: _Item) -> Iterator[Run]:
    label = inline(item.label)
    yield from runs_of(label)
    is_label = has_word(label.text) and not (item.is_bare or ("[" in label.text and item.choices))
    if (item.value or item.choices) and is_label and label.text[-1] not in ":?$▶":
        yield ":", PLAIN
    if item.value:
        yield " ", PLAIN
        for text, style in runs_of(inline(item.value)):
            yield text, style._replace(code=False, bold=False)
    for choice in item.choices:
        yield " ", PLAIN
        yield from _runs(choice)
