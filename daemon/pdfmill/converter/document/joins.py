"""Whether a paragraph, list, listing or table goes on over the page. When in doubt, it does not."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from textwrap import indent

from pdfmill.converter.document.lists import Margins, Outline
from pdfmill.converter.document.tables import further_rows, with_whole_rows
from pdfmill.converter.text.hyphens import Spelling, line_break
from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.converter.text.sentences import CAPTION, FIELD, ends_sentence
from pdfmill.model import Block, Page
from pdfmill.model.runs import PLAIN, concatenated, runs_of, sliced

_SAME_SIZE = 0.08
"""The share by which the sizes of two parts of one paragraph may differ."""
_FEWEST_WORDS, _SHORTEST_CJK = 5, 15
"""What is shorter, in words or in Chinese characters, is a label and no broken sentence."""

_MOST_ASIDES = 12
"""Blocks that may come between two parts of a sentence."""

_ASIDES = ("image", "caption", "description", "figure", "table")
_LINK = re.compile(r"www\.|https?:")
_ITEM = re.compile(r"(?:[a-z]|[ivx]+)[.)] ")


def joined(pages: Sequence[Page], spelling: Spelling) -> tuple[list[Page], dict[int, str]]:
    """The pages less their repeated header rows and breaking hyphens, and for each page whose
    first block continues the page before, what goes between the two."""
    pages = with_whole_rows(_past_figures(pages), spelling)
    blocks = [list(page.blocks) for page in pages]
    seams: dict[int, str] = {}
    table: Block | None = None  # The piece that holds the header of the table being joined.
    for at, (before, page) in enumerate(pairwise(pages), 1):
        if not before.blocks or not page.blocks:
            continue
        last, first = before.blocks[-1], page.blocks[0]
        if last.kind == first.kind == "table":
            if not (table and before.number in seams and len(before.blocks) == 1):
                table = last
            if rows := further_rows(table, before, page):
                blocks[at][0], seams[page.number] = replace(first, rows=rows, header_rows=0), "\n"
            continue
        is_listing, in_list = _is_one_listing(last, first), _ends_in_list(blocks[at - 1])
        is_joined = is_listing or goes_on(last, first)
        shift = _shift(before, page) if is_listing or in_list else 0
        if in_list:
            blocks[at] = _in_open_list(blocks[at - 1], blocks[at], shift, is_joined=is_joined)
        if is_listing:
            blocks[at - 1][-1], blocks[at][0] = _aligned(blocks[at - 1][-1], blocks[at][0], shift)
            seams[page.number] = "\n"
        elif is_joined:
            met = _met(blocks[at - 1][-1], blocks[at][0], spelling)
            blocks[at - 1][-1], seams[page.number], blocks[at][0] = met
    return [replace(p, blocks=tuple(own)) for p, own in zip(pages, blocks, strict=True)], seams


def _met(last: Block, first: Block, spelling: Spelling) -> tuple[Block, str, Block]:
    """Return two parts of a paragraph as they are to be written, and what goes between them."""
    gap = line_break(last.text, first.text)[1]
    if gap == " ":
        return last, gap, first
    is_broken = gap and not spelling.keeps_hyphen(last.text, first.text)
    start = sliced(last, 0, -1) if is_broken else last
    if runs_of(last)[-1][1] == PLAIN or runs_of(first)[0][1] == PLAIN:
        return last.with_text(start), "", first
    # Each page's styles are written by themselves, and must not end and begin within one word.
    word, _, rest = first.text.partition(" ")
    if not rest or UNSPACED.match(word):
        return last, " ", first
    whole = concatenated([start, sliced(first, 0, len(word))], "")
    return last.with_text(whole), " ", first.with_text(sliced(first, len(word)))


def _shift(before: Page, page: Page) -> float:
    """How much further to the right the page's first column begins than the last one before it.

    A column that holds only a list or a listing does not show its margin, so both pages are asked.
    """
    last, first = before.blocks[-1], page.blocks[0]
    both = Margins([*before.blocks, *page.blocks])
    # The first paragraph may be the rest of an item.
    if all(
        any(block.kind in ("heading", "paragraph") and not block.within for block in own.blocks[1:])
        for own in (before, page)
    ):
        return Margins(page.blocks).of(first) - Margins(before.blocks).of(last)
    return both.of(first) - both.of(last)


def _ends_in_list(blocks: Sequence[Block]) -> bool:
    last = blocks[-1]
    return bool(last.font_size and (last.kind == "list_item" or last.within))


def _in_open_list(
    before: Sequence[Block], blocks: list[Block], shift: float, *, is_joined: bool
) -> list[Block]:
    """The page's first blocks at their depths in the list that the page before left open."""
    outline = Outline()
    for block in before:
        outline.resume(block)
    outline.shift(shift)
    placed = blocks[:]
    for at, block in enumerate(blocks):
        if is_joined and not at:
            continue
        if not outline or (at and is_atop_next_column(blocks[at - 1], block)):
            break
        placed[at] = outline.placed(block)
    return placed


def _is_one_listing(last: Block, first: Block) -> bool:
    """A part that holds a fence needs a longer one around it, so it keeps its own."""
    is_alike = last.kind == first.kind == "code" and last.font_size == first.font_size
    return is_alike and "```" not in last.text + first.text


def _aligned(last: Block, first: Block, shift: float) -> tuple[Block, Block]:
    """Two parts of a listing, each indented from its own leftmost line, on one margin."""
    if not (last.box and first.box and first.font_size):
        return last, first
    pitch = (first.box[2] - first.box[0]) / max(map(len, first.text.splitlines()))
    own = min(len(line) - len(line.lstrip()) for line in last.text.splitlines() if line.strip())
    letters = own + round((first.box[0] - shift - last.box[0]) / max(pitch, 1))
    return (
        replace(last, text=indent(last.text, " " * -letters)),
        replace(first, text=indent(first.text, " " * letters)),
    )


def is_atop_next_column(before: Block, block: Block) -> bool:
    if not (before.box and block.box):
        return False
    return block.box[1] < before.box[3] and block.box[0] > before.box[2]


def _past_figures(pages: Sequence[Page]) -> list[Page]:
    """Move a figure or table at a page's end or start aside for the sentence that it interrupts."""
    pages = list(pages)
    for at in range(1, len(pages)):
        before, after = list(pages[at - 1].blocks), list(pages[at].blocks)
        for first, block in enumerate(after[:_MOST_ASIDES]):
            last = interrupted([*before[-_MOST_ASIDES:], *after[:first]], block)
            if last is not None and last + first < 0:
                before.append(before.pop(last + first))
                after.insert(0, after.pop(first))
                pages[at - 1] = replace(pages[at - 1], blocks=tuple(before))
                pages[at] = replace(pages[at], blocks=tuple(after))
                break
    return pages


def interrupted(blocks: Sequence[Block], rest: Block) -> int | None:
    """Find the paragraph that `rest` ends, if only figures and tables have come between the two.

    Its place is counted from the end of the blocks, and so is negative.
    """
    if rest.kind != "paragraph" or not rest.text[:1].islower() or _LINK.match(rest.text):
        return None
    passed: set[str] = set()
    for at, block in enumerate(reversed(blocks[-_MOST_ASIDES:]), 1):
        if block.kind in _ASIDES or CAPTION.match(block.text):
            passed.add(block.kind)
        elif block.kind == "heading" or not _is_other_size(block, rest):
            # A sentence may well lead up to a table and go on under it, but then its line is short.
            is_cut = block.runs_on or ("table" not in passed and _ends_in_lower_case(block))
            return -at if passed and is_cut and goes_on(block, rest) else None
    return None


def _ends_in_lower_case(block: Block) -> bool:
    """A picture's labels seldom do."""
    return block.text.rpartition(" ")[2].islower() and not block.text.endswith(")")


def _is_other_size(a: Block, b: Block) -> bool:
    return bool(a.font_size and b.font_size and abs(a.font_size / b.font_size - 1) > _SAME_SIZE)


def goes_on(last: Block, first: Block) -> bool:
    """Tell whether the second block carries on the sentence that the first breaks off."""
    if last.kind not in ("paragraph", "list_item", "footnote") or first.kind != "paragraph":
        return False
    if _is_other_size(last, first):
        return False  # A footnote or a caption.
    end, start = last.text, first.text
    if not end or not start or ends_sentence(end, or_colon=True) or _ITEM.match(start):
        return False
    if len(end) >= _SHORTEST_CJK and UNSPACED.match(end[-1]) and UNSPACED.match(start):
        return True
    is_lower = start[0].isalpha() and not start[0].isupper()  # Many scripts have no capitals.
    is_cut_off = end[-1] == "," or (last.runs_on and last.bold == first.bold)
    is_cut_off = is_cut_off and not (FIELD.match(start) or CAPTION.match(start))
    return end.count(" ") >= _FEWEST_WORDS - 1 and (is_lower or is_cut_off)
