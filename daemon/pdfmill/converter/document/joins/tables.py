"""Whether a table goes on over the page. When in doubt, it does not."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdfmill.converter.output.inline import words_of
from pdfmill.model import Block, Page

_FIGURE = re.compile(r"(?!\W*(?:19|20)\d\d\W*$)\W*\d[\d\W]*\w{0,3}")
_ENDED = re.compile(r"[.!?。]\W*$")

_EDGE = 0.25
"""Of the page's height. A table that the page's end cut reaches this near to it."""
_WIDTH_CHANGE = 0.1
"""The share by which the width of a table's text may change from page to page."""
_LONGEST_HEADING = 40
"""Characters."""

Rows = tuple[tuple[str, ...], ...]


def with_whole_rows(pages: Sequence[Page]) -> list[Page]:
    """A row that the page's end cut in two is put together on the page where it begins."""
    pages = list(pages)
    for at in range(1, len(pages)):
        before, page = pages[at - 1], pages[at]
        if not (before.blocks and page.blocks and before.blocks[-1].rows and is_cut(before, page)):
            continue
        last, first = before.blocks[-1], page.blocks[0]
        rest, kept = _rest_in_table(last, first) if first.rows else _rest_in_text(last, first)
        if rest:
            row = tuple(map(_rejoined, last.rows[-1], rest))
            whole = replace(last, rows=(*last.rows[:-1], row))
            pages[at - 1] = replace(before, blocks=(*before.blocks[:-1], whole))
            pages[at] = replace(page, blocks=(*kept, *page.blocks[1:]))
    return pages


def is_cut(before: Page, page: Page) -> bool:
    """Whether the one's last block reaches its foot, and the other's first begins at its head."""
    last, first = before.blocks[-1].box, page.blocks[0].box
    if not last or not first:
        return False
    return last[3] > (1 - _EDGE) * before.height and first[1] < _EDGE * page.height


def _rest_in_table(last: Block, piece: Block) -> tuple[Sequence[str], list[Block]]:
    """The rest of the last row if the piece opens with it, and the piece without it."""
    head = sum(1 for _ in _repeated_header(last, piece)) or int(not any(piece.rows[0]))
    if head == len(piece.rows) or len(piece.rows[head]) != len(last.rows[-1]):
        return (), []
    rest, further = piece.rows[head], piece.rows[head + 1 :]
    pairs = [
        (begun, words_of(cell)) for begun, cell in zip(last.rows[-1], rest, strict=True) if cell
    ]
    runs_on = any(_runs_on(begun, cell) for begun, cell in pairs)
    labels = [words_of(row[0]) for row in last.rows[1:]]
    if rest[0]:
        is_rest = _runs_on(*pairs[0]) and not any(label[:1].islower() for label in labels)
    else:
        is_rest = runs_on or (all(labels) and len(labels) > 1)
    if not is_rest or figures_in(rest) & figures_in(last.rows[-1]) or not all(b for b, _ in pairs):
        return (), []
    header = piece.rows[:head] or (("",) * len(rest),)
    return rest, [replace(piece, rows=(*header, *further))] if further else []


def _rest_in_text(last: Block, text: Block) -> tuple[Sequence[str], list[Block]]:
    """With no rules around it, the rest of a single cell reads as a paragraph that is set in."""
    row = last.rows[-1]
    longest = max(range(len(row)), key=lambda c: len(row[c]))
    is_inside = text.box and last.box and last.box[0] + (text.font_size or 0) < text.box[0]
    if text.kind == "paragraph" and is_inside and _runs_on(row[longest], words_of(text.text)):
        return [text.text if c == longest else "" for c in range(len(row))], []
    return (), []


def _runs_on(begun: str, rest: str) -> bool:
    return rest[:1].islower() and " " in begun and not _ENDED.search(begun)


def _rejoined(begun: str, rest: str) -> str:
    if re.search(r"[^\W\d_]-$", begun) and rest[:1].islower():
        return begun[:-1] + rest
    return f"{begun} {rest}".strip()


def further_rows(table: Block, before: Page, page: Page) -> Rows:
    """The rows that the first table of `page` adds to `table`. None do, if it is another table."""
    last, first = before.blocks[-1], page.blocks[0]
    if max(map(len, table.rows)) != max(map(len, first.rows)):
        return ()
    if repeated := sum(1 for _ in _repeated_header(table, first)):
        return first.rows[repeated:]
    if not (last.box and first.box and is_cut(before, page)):
        return ()
    narrow, wide = sorted(box[2] - box[0] for box in (last.box, first.box))
    is_matched = table.columns and first.columns == table.columns
    if narrow < (1 - _WIDTH_CHANGE) * wide and not is_matched:
        return ()
    if not any(first.rows[0]):
        return first.rows[1:]
    return first.rows if _is_data(first.rows[0], last) else ()


def _repeated_header(table: Block, piece: Block) -> Iterator[Sequence[str]]:
    for at, (row, again) in enumerate(zip(table.rows, piece.rows, strict=False)):
        same = any(row) and _letters(row) == _letters(again)
        # A further row is a header's only if the first has spans. Data may well repeat.
        if not same or (at and (all(table.rows[at - 1]) or figures_in(row))):
            return
        yield row


def _is_data(row: Sequence[str], last: Block) -> bool:
    """Whether it has figures where the rows before it do, or more text than a header would."""
    figures = figures_in(row)
    alike = any(figures == figures_in(above) for above in last.rows[1:])
    return alike and (bool(figures) or max(map(len, row)) > _LONGEST_HEADING)


def figures_in(row: Sequence[str]) -> set[int]:
    """The columns that hold a number. A year does not count: it may well head a column."""
    return {at for at, cell in enumerate(row) if _FIGURE.fullmatch(cell[:_LONGEST_HEADING])}


def _letters(row: Sequence[str]) -> list[str]:
    return [words_of(cell).replace(" ", "").casefold() for cell in row]
