"""Which short blocks are headings. Their levels are settled later, for the whole document."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from pdfmill.converter.layout.prose.lines import Line
from pdfmill.converter.layout.prose.paragraphs import OTHER_SIZE
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import ADDRESS, CAPTION, FIELD, ends_sentence
from pdfmill.model import Block
from pdfmill.model.changes import NOWHERE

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
_NO_TITLE = re.compile(
    r"""
      [,;]$ | [=∈∀→≤≥@] | :// | \.{4}                 # A part of a sentence, a formula, an entry.
    | ^\([^()]*\)$ | ^(?i:sources?|note)[ ]?:[ ]       # A remark on a table.
    | ^\W*[$€£][ ]?\d | \d[.,]\d\d[ ]?(?:€|[A-Z]{3})$   # An amount.
    | ^(?:\w+[ ]\d\d?,|\d\d?(?:\.|st|nd|rd|th)?[ ]\w+)[ ](?:19|20)\d\d$     # A date.
    | © | www\. | (?i:\bpage[ ]\d+(?:[ ]of[ ]\d+)?$)    # Margin text.
    | [¹²³⁴-⁹ᵃᵇᶜ†*],.*,                                # Authors, with the marks of their addresses.
    """,
    re.VERBOSE,
)
_TWO_SENTENCES = re.compile(r"(?: \S+){3} [a-zà-ÿ]{4,}\. [A-Z]")
_SENTENCE_END = re.compile(r" [a-zà-ÿ]+\.$")
_PART = re.compile(r"\S+ (?:[\d.]+|[A-Z]|[IVX]+):|Q:")
"""Such as `Step 2:`, which is no label of a value."""
_HAS_CODE = re.compile(r": (?!(?:19|20)\d\d\b)\S*\d\d\S*$")
_HAS_VALUE = re.compile(r": .*\d")


def level_by_look(lines: Sequence[Line], text: str, size: float, body: float) -> int:
    """A first guess at its level, or 0 if it does not look like a heading."""
    scale, bold = size / body, all(line.bold for line in lines)
    is_large = scale > 1 + OTHER_SIZE
    if not is_large and not (bold and (scale > 1 - OTHER_SIZE or lines[0].code)):
        return 0
    is_marked = bold and scale > 1 + OTHER_SIZE / 2
    is_numbered = lines[0].marker and len(lines) < 3 and not ends_sentence(text, or_colon=True)
    if len(text) > (_LONGEST if is_large or is_marked or is_numbered else _LONGEST_PLAIN):
        return 0
    if len(lines) > MOST_LINES or (lines[0].code and not (is_large or _NAME.fullmatch(text))):
        return 0
    if (
        not (has_word(text) or _ACRONYM.fullmatch(text))
        or _NO_TITLE.search(text)
        or CAPTION.match(text)
    ):
        return 0
    if any(line.in_address for line in lines) or _TWO_SENTENCES.search(text):
        return 0
    if len(text) > _LONGEST_PLAIN and _SENTENCE_END.search(text):
        return 0
    has_value = _HAS_CODE.search(text) or (
        not is_large and FIELD.match(text) and _HAS_VALUE.search(text)
    )
    if scale < _TITLE and has_value and not _PART.match(text):
        return 0
    reads_as_sentence = text.endswith(".") or (text[0].islower() and not lines[0].span.mono)
    if reads_as_sentence and not is_marked and (scale < _TITLE or text.endswith(".")):
        return 0
    return 1 if scale > _TITLE else 2 if is_large else 3


def without_false_headings(blocks: list[Block], body: float) -> list[Block]:
    """The lines of a slide and the labels of a diagram may be bold, but they head nothing."""
    if not any(block.kind == "heading" and not block.tagged for block in blocks):
        return blocks
    prose = [b.box for b in blocks if b.box and (len(b.text) > 2 * _SCRAP or b.rows)]
    lefts, centres = sorted(box[0] for box in prose), sorted((b[0] + b[2]) / 2 for b in prose)
    false = set()
    for at, (block, following) in enumerate(pairwise(blocks)):
        if block.kind != "heading":
            continue
        if _is_value_of(block, following):
            false.add(at + 1)
        under = _stacked_under(block, blocks[at + 1 : at + 5])
        is_addressee = not block.bold and any(map(_is_address_line, under[:3]))
        is_listed = following.rows or following.kind in ("list_item", "code")
        heads_text = is_listed or sum(len(b.text) for b in under or [following]) >= _SCRAP
        is_astray = prose and not _is_in_line(block, lefts, centres, body)
        is_label = not heads_text and (is_astray or block.text.endswith(":"))
        if block.level > 1 and (is_addressee or is_label):
            false.add(at)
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


def _stacked_under(heading: Block, following: list[Block]) -> list[Block]:
    def is_under(block: Block) -> bool:
        is_flush = heading.box and block.box and abs(block.box[0] - heading.box[0]) < 1
        return bool(is_flush) and (block.kind != "heading" or _is_value_of(heading, block))

    return list(takewhile(is_under, following))


def _is_address_line(block: Block) -> bool:
    return len(block.text) < 2 * _SCRAP and bool(ADDRESS.search(block.text))


def _is_in_line(block: Block, lefts: list[float], centres: list[float], em: float) -> bool:
    """Tell whether it is flush with some of the page's prose, or centred on it."""
    left, _, right, _ = block.box or NOWHERE
    centre = (left + right) / 2
    flush = bisect_left(lefts, left - _HANGS_OUT * em) < bisect_left(lefts, right)
    return flush or bisect_left(centres, centre - em) < bisect_left(centres, centre + em)


def _is_value_of(label: Block, block: Block) -> bool:
    """Tell whether it is only what a heading such as "Sold to:" announces, in the same type."""
    is_alike = label.kind == block.kind == "heading" and label.font_size == block.font_size
    return is_alike and label.text.endswith(":") and not block.text.endswith(":")
