"""Putting a form's values into its pages, each with its label, where it was filled in."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfmill.markdown.inline import escape, words_of
from pdfmill.model import Block, BlockKind, Box, FormValue, Page

_MADE_UP_NAME = re.compile(
    r"(?:text|field|text ?field|text ?box|check ?box|cb|radio(?: ?button)?|group|dropdown"
    r"|combo ?box|untitled|undefined|fill|[a-z])?[\W\d_]*",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"\w*\d")
"""Such as `Choice2` or `c1`."""


def with_form(pages: Sequence[Page], form: Iterable[FormValue]) -> list[Page]:
    values: dict[int, list[FormValue]] = defaultdict(list)
    for value in form:
        values[value.page].append(value)
    for page in pages:
        for text, box in page.survey.typed if page.survey else ():
            values[page.number].append(FormValue(page.number, None, text, box))
    return [_filled(page, values[page.number]) if page.number in values else page for page in pages]


def _filled(page: Page, values: Sequence[FormValue]) -> Page:
    # Some engines read the values too, as loose words. The labelled ones take their place.
    fields = [value for value in values if value.label is not None]
    blocks = [block for block in page.blocks if not _holds_only(block, fields)]
    texts = [words_of(" ".join([block.text, *map(" ".join, block.rows)])) for block in blocks]
    after: dict[int, list[Block]] = defaultdict(list)
    for value in values:
        if any(_shows(block, text, value) for block, text in zip(blocks, texts, strict=True)):
            continue
        at = _nearest(blocks, value.box)
        nearby = texts[at] if value.box and at >= 0 and len(texts[at]) <= 80 else ""
        kind: BlockKind = "paragraph" if value.label is None else "list_item"
        after[at].append(Block(kind, escape(_entry(value, nearby))))
    filled = list(after[-1])
    for at, block in enumerate(blocks):
        filled += [block, *after[at]]
    return replace(page, blocks=tuple(filled))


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


def _holds_only(block: Block, values: Sequence[FormValue]) -> bool:
    if not block.box or block.rows or not block.text:
        return False
    typed = " ".join(value.value for value in values if _touches(block.box, value.box))
    return set(words_of(block.text).split()) <= set(typed.split())


def _shows(block: Block, text: str, value: FormValue) -> bool:
    """Whether the engine has read the value in place, among the form's printed words."""
    if block.box and value.box and not _touches(block.box, value.box):
        return False
    typed = " ".join(value.value.split())
    # "No" or "1" may just as well be printed on the form.
    sure = len(typed) > 3 and block.box and value.box
    if typed not in text or not (sure or value.label):
        return False
    labelled = re.escape(typed) if sure else rf"{re.escape(value.label or '')}\W+{re.escape(typed)}"
    return bool(re.search(rf"(?<!\w){labelled}(?!\w)", text))


def _touches(box: Box, field: Box | None) -> bool:
    return field is not None and _distance(box, field) == 0


def _nearest(blocks: Sequence[Block], field: Box | None) -> int:
    """The place of the closest block that does not come after the field, or else the last."""
    distances = [
        (_distance(block.box, field), at)
        for at, block in enumerate(blocks)
        if field and block.box and block.box[1] < field[3]
    ]
    return min(distances)[1] if distances else len(blocks) - 1


def _distance(box: Box, other: Box) -> float:
    across = max(box[0] - other[2], other[0] - box[2], 0)
    down = max(box[1] - other[3], other[1] - box[3], 0)
    return math.hypot(across / 4, down)  # A label is more often beside its field than above it.
