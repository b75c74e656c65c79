"""Which short blocks are headings. Their levels are settled later, for the whole document."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from pdfmill.converter.layout.prose.paragraphs import OTHER_SIZE, Line
from pdfmill.converter.layout.wrapping import inline
from pdfmill.converter.page.spans import has_word
from pdfmill.converter.text.sentences import CAPTION
from pdfmill.model import Block

MOST_LINES = 5
"""What has more is a paragraph, even if it is set and tagged as a heading."""
_LONGEST, _LONGEST_PLAIN = 200, 90
"""Letters in a heading that is larger than the body, and in one that is only bold."""
_TITLE = 1.6
"""The size of a document's title against the body's, at least."""
_SCRAP = 25
"""Letters. A block with fewer is no section's text."""
_HANGS_OUT = 3
"""Ems by which a heading may stand out to the left of its text."""
_MOST_IN_A_ROW = 3
"""Headings of one size, with no text between."""

_NAME = re.compile(r"[\w.-]+(?:\(\))?(?: <\w+>)*")
"""What code in a heading is, unlike a statement in a bold listing."""
_ACRONYM = re.compile("[A-Z]&?[A-Z]")
_NO_TITLE = re.compile(r"[,;]$|[=∈∀→≤≥@]|://|\.{4}")


def level_by_look(lines: Sequence[Line], text: str, size: float, body: float) -> int:
    """A first guess at its level, or 0 if it does not look like a heading."""
    scale, bold = size / body, all(line.bold for line in lines)
    is_large = scale > 1 + OTHER_SIZE
    if not is_large and not (bold and (scale > 1 - OTHER_SIZE or lines[0].code)):
        return 0
    is_marked = bold and scale > 1 + OTHER_SIZE / 2
    if len(text) > (_LONGEST if is_large or is_marked else _LONGEST_PLAIN):
        return 0
    if len(lines) > MOST_LINES or (lines[0].code and not (is_large or _NAME.fullmatch(text))):
        return 0
    if (
        not (has_word(text) or _ACRONYM.fullmatch(text))
        or _NO_TITLE.search(text)
        or CAPTION.match(text)
    ):
        return 0
    reads_as_sentence = text.endswith(".") or (text[0].islower() and not lines[0].span.mono)
    if reads_as_sentence and not is_marked and (scale < _TITLE or text.endswith(".")):
        return 0
    return 1 if scale > _TITLE else 2 if is_large else 3


def with_coloured_code(blocks: list[Block], groups: Sequence[Sequence[Line]]) -> list[Block]:
    """A heading that is only code may be neither large nor bold, but keeps the headings' colour."""
    if not any(block.kind == "code" for block in blocks):
        return blocks
    colours = [[line.span.look and line.span.look.colour for line in lines] for lines in groups]
    kinds = [(block.kind, own[0]) for block, own in zip(blocks, colours, strict=True)]
    usual = {colour for kind, colour in kinds if kind in ("paragraph", "list_item")}
    headings = {colour for kind, colour in kinds if kind == "heading"} - usual
    return [
        replace(block, kind="heading", level=3).with_text(inline([lines[0].span]))
        if usual and kind == "code" and colour in headings and len(lines) == 1
        else block
        for block, lines, (kind, colour) in zip(blocks, groups, kinds, strict=True)
    ]


def without_false_headings(blocks: list[Block], body: float) -> list[Block]:
    """The lines of a slide and the labels of a diagram may be bold, but they head nothing."""
    if not any(block.kind == "heading" and not block.tagged for block in blocks):
        return blocks
    prose = [b.box for b in blocks if b.box and (len(b.text) > 2 * _SCRAP or b.rows)]
    lefts, centres = sorted(box[0] for box in prose), sorted((b[0] + b[2]) / 2 for b in prose)
    pairs = enumerate(pairwise(blocks)) if prose else ()
    false = {at for at, pair in pairs if _is_label(*pair, lefts, centres, body)}
    if any(block.tagged for block in blocks):
        # Where headings are tagged, a line that is not and is merely bold is none.
        false |= {at for at, b in enumerate(blocks) if b.kind == "heading" and b.font_size == body}
    for (kind, _), group in groupby(enumerate(blocks), lambda at: (at[1].kind, at[1].font_size)):
        run = [at for at, _ in group]
        if kind == "heading" and len(run) > _MOST_IN_A_ROW:
            false.update(run)
    return [
        replace(block, kind="paragraph", level=0) if at in false and not block.tagged else block
        for at, block in enumerate(blocks)
    ]


def _is_label(
    block: Block, following: Block, lefts: list[float], centres: list[float], em: float
) -> bool:
    """Whether only a scrap follows it, and it is neither flush with prose nor centred on it."""
    if block.kind != "heading" or block.level == 1 or not block.box:
        return False
    if len(following.text) >= _SCRAP or following.rows:
        return False
    left, _, right, _ = block.box
    centre = (left + right) / 2
    flush = bisect_left(lefts, left - _HANGS_OUT * em) < bisect_left(lefts, right)
    return not flush and bisect_left(centres, centre - em) == bisect_left(centres, centre + em)
