"""Whether a paragraph or table goes on over the page. When in doubt, it does not."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pdfmill.markdown.inline import words_of
from pdfmill.markdown.table_joins import further_rows
from pdfmill.model import Block, Page

_FIGURE_KINDS = ("image", "caption", "description")
_CJK = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff，、]")
_ENDS_SENTENCE = re.compile(r"[.!?:…。！？][\"'”’)\]]*(?: ?\d{1,3})?$")
_BROKEN_WORD = re.compile(r"[^\W\d_]{2}[-\xad]")
_ITEM = re.compile(r"(?:[a-z]|[ivx]+)[.)] ")


def joined(pages: Sequence[Page]) -> tuple[list[Page], dict[int, str]]:
    """The pages less their repeated header rows and breaking hyphens, and for each page whose
    first block continues the page before, what goes between the two."""
    pages = _past_figures(pages)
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
                blocks[at][0], seams[page.number] = replace(first, rows=rows), "\n"
        elif (between := seam(last, first)) is not None:
            seams[page.number] = between
            if not between:
                blocks[at - 1][-1] = replace(last, text=last.text.rstrip().rstrip("-\xad"))
    return [replace(p, blocks=tuple(own)) for p, own in zip(pages, blocks, strict=True)], seams


def _past_figures(pages: Sequence[Page]) -> list[Page]:
    """A figure at a page's end or start steps aside for the sentence that it interrupts."""
    pages = list(pages)
    for at in range(1, len(pages)):
        before, after = list(pages[at - 1].blocks), list(pages[at].blocks)
        last = max((i for i, b in enumerate(before) if b.kind not in _FIGURE_KINDS), default=None)
        first = next((i for i, b in enumerate(after) if b.kind not in _FIGURE_KINDS), None)
        if not last or first is None or seam(before[last], after[first]) is None:
            continue
        before.append(before.pop(last))
        after.insert(0, after.pop(first))
        pages[at - 1] = replace(pages[at - 1], blocks=tuple(before))
        pages[at] = replace(pages[at], blocks=tuple(after))
    return pages


def seam(last: Block, first: Block) -> str | None:
    """What goes between the two if the second carries on the first's sentence."""
    if last.kind not in ("paragraph", "list_item") or first.kind != "paragraph":
        return None
    if last.font_size and first.font_size and abs(last.font_size / first.font_size - 1) > 0.08:
        return None  # A footnote or a caption.
    end, start = words_of(last.text), words_of(first.text)
    if not end or not start or _ENDS_SENTENCE.search(end[-12:]) or _ITEM.match(start):
        return None
    if len(end) >= 15 and _CJK.match(end[-1]) and _CJK.match(start):
        return ""
    is_lower = start[0].isalpha() and not start[0].isupper()  # Many scripts have no capitals.
    if end.count(" ") < 4 or not (is_lower or end[-1] == ","):
        return None
    broken = _BROKEN_WORD.fullmatch(last.text.rstrip()[-3:]) and first.text[0].islower()
    return "" if broken else " "
