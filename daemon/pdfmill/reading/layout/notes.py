"""Footnotes: blocks that open with a mark which the page's text cites."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pdfmill.markdown.footnotes import NOTE_MARK, as_printed
from pdfmill.markdown.inline import words_of
from pdfmill.model import Block, Box
from pdfmill.reading.facts import Rule
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import Row, Span, joined

_SMALL = 0.95
"""The size of a note against the body's, at most."""
_FOOTER = 0.12
"""The share of the page's height in which a footer may stand below the notes."""
_NEAR = 2
"""Ems from a mark to its note, and from the rule above the notes to the first, at most."""

_CITED = re.compile(rf"(?<=\S) ?({NOTE_MARK})")
_OPENING = re.compile(rf"(?:(?P<raised>{NOTE_MARK})|(?P<level>\d{{1,3}})[.)]?(?= ))\s*")
_WRITTEN_OPENING = re.compile(rf"(\**)(?:(?:\\\*)+|{NOTE_MARK}|\d{{1,3}}[.)]?)\1\s*|\* ")


def cited_marks(phrases: Sequence[Span]) -> set[str]:
    """The marks that stand after a word, as they would be printed on the line."""
    texts = (s.text for s in phrases if not s.mono and (not s.text.isascii() or "*" in s.text))
    return {as_printed(mark) for text in texts for mark in _CITED.findall(text)}


def with_marks_joined(row: Row, cited: set[str]) -> Row:
    """A note's number as one phrase with its text, lest the two be taken for cells of a table."""
    if len(row) == 2 and as_printed(row[0].text.strip(" .")) in cited:
        mark, text = row
        if text.left - mark.right < _NEAR * text.size and text.text.count(" ") > 1:
            return [joined(row)]
    return row


def with_footnotes(blocks: list[Block], cited: set[str], sheet: Sheet, body: float) -> list[Block]:
    """The body, and after it the footnotes."""
    texts: list[Block] = []
    notes: list[Block] = []
    last = None
    for block in blocks:
        if note := _as_note(block, blocks, cited, sheet, body):
            notes.append(last := note)
        elif last and _is_more_of(last, block):
            notes[-1] = replace(notes[-1], text=f"{notes[-1].text} {block.text}")
            last = block
        else:
            texts.append(block)
            last = None
    return texts + notes


def _as_note(
    block: Block, blocks: Sequence[Block], cited: set[str], sheet: Sheet, body: float
) -> Block | None:
    """It takes two of three signs: a raised mark, small print or a rule above, the page's foot."""
    if block.kind not in ("paragraph", "list_item") or not block.box or not block.font_size:
        return None
    found = _OPENING.match(f"{block.marker} {words_of(block.text[:40])}".lstrip())
    mark = as_printed(found["raised"] or found["level"]) if found else ""
    if not found or mark not in cited:
        return None
    is_small = block.font_size < _SMALL * body
    is_set_off = is_small or _is_under_rule(block.box, blocks, sheet.rules.horizontal, body)
    if bool(found["raised"]) + is_set_off + _is_at_foot(block, blocks, sheet.height) < 2:
        return None
    opening = None if block.marker else _WRITTEN_OPENING.match(block.text)
    text = block.text[opening.end() :] if opening else block.text
    return replace(block, kind="footnote", text=text, marker=mark, level=0, within=0)


def _is_at_foot(note: Block, blocks: Sequence[Block], height: float) -> bool:
    """Whether only other notes and a footer stand below it."""
    left, top, right, _ = note.box or (0, 0, 0, 0)
    for block in blocks:
        if (box := block.box) and top < box[1] < (1 - _FOOTER) * height:
            is_note = _OPENING.match(f"{block.marker} {block.text}".lstrip())
            is_small = (block.font_size or height) <= (note.font_size or 0)
            if box[0] < right and left < box[2] and not (is_note or is_small):
                return False
    return True


def _is_under_rule(box: Box, blocks: Sequence[Block], rules: Sequence[Rule], em: float) -> bool:
    """Whether a short rule stands above it, with nothing but notes between."""
    above = [r for r in rules if r.at < box[1] and abs(r.start - box[0]) < _NEAR * em]
    if not above:
        return False
    rule = max(above)
    between = [b for b in blocks if b.box and rule.at < b.box[1] <= box[1]]
    first = min(b.box[1] for b in between if b.box)
    are_notes = all(_OPENING.match(f"{b.marker} {b.text}".lstrip()) for b in between)
    return are_notes and first - rule.at < _NEAR * em


def _is_more_of(note: Block, block: Block) -> bool:
    """Whether it is a further paragraph of the note: alike, close below, and with no mark."""
    if block.kind != "paragraph" or block.font_size != note.font_size or _OPENING.match(block.text):
        return False
    if not (note.box and block.box and block.font_size):
        return False
    return 0 <= block.box[1] - note.box[3] + 1 < block.font_size
