"""Footnotes: blocks that open with a mark which the page's text cites."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from pdfmill.converter.document.notes.marks import AFTER_TEXT, NOTE_MARK, NOTE_SIGNS, as_printed
from pdfmill.converter.page.spans import Row, Span, is_numeric, joined
from pdfmill.converter.page.spans.raised import is_raised_beside
from pdfmill.converter.text.raised import raised
from pdfmill.model import Block
from pdfmill.model.changes import NOWHERE, Reason, record
from pdfmill.model.runs import concatenated, sliced

_SMALLER = 0.05
"""The share by which small print is smaller than the body, at least."""
_FOOTER = 0.12
"""The share of the page's height in which a footer may stand below the notes."""
_NEAR = 2
"""Ems from a mark to its note, at most."""
_TAB = 5
"""The same for a raised mark, which no cell of a table would be."""

_MAYBE_CITED = re.compile(f"[{NOTE_SIGNS}]")
_CITED = re.compile(rf"{AFTER_TEXT} ?({NOTE_MARK})")
_OPENING = re.compile(rf"(?:(?P<raised>{NOTE_MARK})|(?P<level>\d{{1,3}})[.)]?(?= ))\s*")


def cited_marks(phrases: Sequence[Span]) -> set[str]:
    """The marks that stand after a word, as they would be printed on the line."""
    texts = [s.text for s in phrases if not s.text.isascii() or ("*" in s.text and not s.mono)]
    citing = filter(_MAYBE_CITED.search, texts)
    return {as_printed(mark) for text in citing for mark in _CITED.findall(text)}


def with_marks_joined(row: Row, cited: set[str]) -> Row:
    """A note's number as one phrase with its text, lest the two be taken for cells of a table."""
    if len(row) == 2 and as_printed(row[0].text.strip(" .")) in cited:
        mark, text = row
        is_raised = is_raised_beside(mark, text)
        reach = _TAB if is_raised else _NEAR
        if text.left - mark.right < reach * text.size and not is_numeric(text):
            if is_raised:
                mark = structs.replace(mark, text=raised(mark.text), runs=())
            return [structs.replace(joined([mark, text]), words=None)]
    return row


def with_footnotes(blocks: list[Block], cited: set[str], height: float, body: float) -> list[Block]:
    """Return the body, and after it the footnotes."""
    if not cited:
        return blocks
    texts: list[Block] = []
    notes: list[Block] = []
    upwards = sorted(blocks, key=lambda block: -block.box[1] if block.box else 0)
    last = None
    for block in blocks:
        mark, is_raised = _opening(block)
        is_small = (block.font_size or body) < (1 - _SMALLER) * body
        # It takes two of three signs: a raised mark, small print, and the page's foot.
        if mark in cited and is_raised + is_small + _is_at_foot(block, upwards, height) > 1:
            notes.append(last := _note(block, mark))
        elif last and not mark and _is_more_of(last, block):
            text = concatenated([notes[-1], block])
            notes[-1], last = replace(notes[-1], runs_on=block.runs_on).with_text(text), block
        else:
            texts.append(block)
            last = None
    return texts + notes


def _opening(block: Block) -> tuple[str, bool]:
    """The mark that it opens with, if any, and whether that is raised or a sign."""
    if block.kind not in ("paragraph", "list_item"):
        return "", False
    found = _OPENING.match(block.marker + " " if block.marker else block.text)
    width = block.box[2] - block.box[0] if block.box else 0
    # A page's number may stand far from a running foot, but a note's is close to its text.
    if not found or (found["level"] and width > (len(block.text) + 8) * (block.font_size or width)):
        return "", False
    return as_printed(found["raised"] or found["level"]), bool(found["raised"])


def _note(block: Block, mark: str) -> Block:
    opening = None if block.marker else _OPENING.match(block.text)
    text = sliced(block, opening.end()) if opening else block
    record(Reason.LIST_MARKER, opening[0] if opening else block.marker, mark, block.box or NOWHERE)
    return replace(block, kind="footnote", marker=mark, level=0, within=0).with_text(text)


def _is_at_foot(note: Block, upwards: Sequence[Block], height: float) -> bool:
    """Whether only other notes and a footer stand below it."""
    if not note.box:
        return False
    left, top, right, _ = note.box
    for block in upwards:
        if not (box := block.box) or box[1] <= top:
            break
        if box[1] < (1 - _FOOTER) * height and box[0] < right and left < box[2]:
            is_small = (block.font_size or height) <= (note.font_size or 0)
            if not (is_small or _opening(block)[0]):
                return False
    return True


def _is_more_of(note: Block, block: Block) -> bool:
    """Whether it is a further paragraph of the note: alike, and close below."""
    if block.kind != "paragraph" or block.font_size != note.font_size:
        return False
    if not (note.box and block.box and block.font_size) or block.box[1] < note.box[1]:
        return False
    return block.box[1] - note.box[3] < block.font_size / 2
