"""Adding the values of a form that an engine has not read in place, each with its field's label."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfmill.converter.document.lookup import BoxTree, IndexedText
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, BlockKind, Box, FormValue, Page

_MADE_UP_NAME = re.compile(
    r"(?:text|field|text ?field|text ?box|check ?box|cb|radio(?: ?button)?|group|dropdown"
    r"|combo ?box|untitled|undefined|fill|[a-z])?[\W\d_]*",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"\w*\d")
"""Such as `Choice2` or `c1`."""
_LONGEST_LABEL = 80
_LONGEST_LEADER = 300
"""The dots or dashes between a printed label and its value, in characters."""
_BETWEEN_BLOCKS = " _ "
"""Counts as a word, so that no label runs on into the next block's value."""


def with_form(pages: Sequence[Page], form: Iterable[FormValue]) -> list[Page]:
    values: dict[int, list[FormValue]] = defaultdict(list)
    entered = {(page.number, index) for page in pages for index in page.entered}
    for value in form:
        if (value.page, value.index) not in entered:
            values[value.page].append(value)
    for page in pages:
        for text, box in page.survey.typed if page.survey else ():
            values[page.number].append(FormValue(page.number, None, text, box))
    return [_filled(page, values[page.number]) if page.number in values else page for page in pages]


def _filled(page: Page, values: Sequence[FormValue]) -> Page:
    # Some engines read the values too, as loose words. The labelled ones take their place.
    fields = BoxTree([(at, v.box) for at, v in enumerate(values) if v.box and v.label is not None])
    typed = [set(value.value.split()) for value in values]
    printed = _Printed([block for block in page.blocks if not _holds_only(block, fields, typed)])
    after: dict[int, list[Block]] = defaultdict(list)
    for value in values:
        if printed.shows(value):
            continue
        at = printed.nearest(value.box)
        nearby = printed.texts[at].text if value.box and at >= 0 else ""
        kind: BlockKind = "paragraph" if value.label is None else "list_item"
        entry = _entry(value, nearby if len(nearby) <= _LONGEST_LABEL else "")
        after[at].append(Block(kind, plain_line(entry)))
    filled = list(after[-1])
    for at, block in enumerate(printed.blocks):
        filled += [block, *after[at]]
    return replace(page, blocks=tuple(filled))


class _Printed:
    """A page's blocks, as the engine read them."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        words = [block.all_text for block in blocks]
        self.texts = list(map(IndexedText, words))
        self._boxes = BoxTree([(at, block.box) for at, block in enumerate(blocks) if block.box])
        unplaced = (text for text, block in zip(words, blocks, strict=True) if not block.box)
        self._unplaced = IndexedText(_BETWEEN_BLOCKS.join(unplaced))
        self._whole = IndexedText(_BETWEEN_BLOCKS.join(words))

    def shows(self, value: FormValue) -> bool:
        """Whether the engine has read the value in place, among the form's printed words."""
        typed, label = " ".join(value.value.split()), value.label or ""
        if not value.box:
            return bool(label) and _has(self._whole, label, typed)
        is_distinct = len(typed) > 3  # "No" or "1" may just as well be printed on the form.
        if not label and not is_distinct:
            return False
        touching = (self.texts[at] for at in self._boxes.touching(value.box))
        return any(_has(text, "" if is_distinct else label, typed) for text in touching) or (
            bool(label) and _has(self._unplaced, label, typed)
        )

    def nearest(self, field: Box | None) -> int:
        """The place of the closest block that does not come after the field, or else the last."""
        found = self._boxes.around(field, above=field[3]) if field else ()
        return next((at for _, at in found), len(self.blocks) - 1)


def _has(text: IndexedText, label: str, typed: str) -> bool:
    """Whether the text has the value in whole words, right after its label if one is given."""
    for excerpt in text.excerpts(f"{label} {typed}", len(label) + _LONGEST_LEADER + len(typed)):
        if typed in excerpt and label in excerpt:
            before = rf"{re.escape(label)}\W+" if label else ""
            if re.search(rf"(?<!\w){before}{re.escape(typed)}(?!\w)", excerpt):
                return True
    return False


def _entry(value: FormValue, nearby: str) -> str:
    """A name that some tool made up gives way to the words that the page shows."""
    if value.label is None:
        return value.value
    label, text = value.label, value.value
    state = text.removesuffix(" (selected)")
    is_made_up = _MADE_UP_NAME.fullmatch(label)
    if value.caption and text == "checked":
        label = value.caption if is_made_up or _COUNTED.fullmatch(label) else label
    elif value.caption and (is_made_up or _COUNTED.fullmatch(state)) and state != value.caption:
        # The caption may be the answer's words, or else the question, so the value stays too.
        label, text = "" if is_made_up else label, f'{state} (selected, beside "{value.caption}")'
    elif is_made_up:
        label = nearby or label
    return f"{label.rstrip(': ')}: {text}" if label else text


def _holds_only(block: Block, fields: BoxTree, typed: Sequence[set[str]]) -> bool:
    if not block.box or block.rows or not block.text:
        return False
    touching = [typed[at] for at in fields.touching(block.box)]
    return all(any(word in words for words in touching) for word in block.text.split())
