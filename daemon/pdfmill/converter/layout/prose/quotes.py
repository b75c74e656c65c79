"""Quotations, and the earlier messages of a mail: behind a bar, behind `>`, tagged or set in."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, product

from pdfmill.converter.layout.prose.paragraphs import ALIGNED
from pdfmill.converter.layout.wrapping import without_start
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Row, bounds, has_word, joined
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Block, Box
from pdfmill.model.changes import Reason, record

_BAR_REACH = 2.5
"""Ems from a bar to its text, or to the next bar, at most."""
_BAR_WIDTH = 6
"""Points, at most."""
_MOST_BARS = 100
"""A page with more holds a drawing."""
_SET_IN = 1.5, 8
"""Ems by which a quotation is indented, at least and at most."""

_PREFIX = re.compile(r"(?:> ?)+")


def by_prefix(rows: list[Row]) -> list[tuple[int, list[Row]]]:
    """The rows in runs, each with the count of `>` before its lines, and without those."""
    if not any(row[0].text[:1] == ">" for row in rows):
        return [(0, rows)]
    depths = [_depth(row) for row in rows]
    runs = []
    for is_quoted, group in groupby(enumerate(rows), lambda row: depths[row[0]] > 0):
        places, own = zip(*group, strict=True)
        is_reply = places[0] > 0 and rows[places[0] - 1][-1].text.rstrip().endswith(":")
        has_words = any(_PREFIX.sub("", joined(row).text)[:1].isalpha() for row in own)
        is_session = own[0][0].text.startswith(">>> ")
        if is_quoted and has_words and not is_session and (len(own) > 1 or is_reply):
            for depth, alike in groupby(own, _depth):
                if bare := [row for row in map(_without_prefix, alike) if row]:
                    runs.append((depth, bare))
        else:
            runs.append((0, list(own)))
    return runs


def _depth(row: Row) -> int:
    if not row[0].text.startswith(">"):
        return 0
    found = _PREFIX.match(joined(row).text)
    return found[0].count(">") if found else 0


def _without_prefix(row: Row) -> Row:
    line = joined(row)
    text = line.text.lstrip("> ")
    record(Reason.QUOTE_PREFIX, line.text.removesuffix(text), "", bounds([line]))
    rest = without_start(line.runs, len(line.text) - len(text))
    runs = tuple((part, style._replace(code=False)) for part, style in rest)
    return [replace(line, text=text, runs=runs, words=None)] if text else []


def with_quotes(blocks: list[Block], sheet: Sheet, em: float) -> list[Block]:
    bars = _bars(sheet, blocks, em)
    quoted = blocks[:]
    indent = None  # Of the quotation that is open, if only its indent shows it.
    for at, block in enumerate(blocks):
        if not block.box or block.quoted or block.kind in ("table", "footnote"):
            indent = None
            continue
        depth = _bars_before(block.box, bars, em) if bars else 0
        goes_on = indent and block.kind == "paragraph" and abs(block.box[0] - indent) < ALIGNED * em
        is_set_in = not depth and (goes_on or (at and _is_set_in(quoted[at - 1], block, em)))
        indent = block.box[0] if is_set_in else None
        if depth or is_set_in:
            quoted[at] = replace(block, quoted=depth or 1)
    return quoted


def _bars(sheet: Sheet, blocks: Sequence[Block], em: float) -> list[Box]:
    """The upright lines beside text. Those of a frame or a table have a corner or a twin."""
    bars = [(rule.at, rule.start, rule.at, rule.end) for rule in sheet.rules.vertical]
    bars += [s.box for s in sheet.shapes if s.fill and s.box[2] - s.box[0] <= _BAR_WIDTH]
    bars = [bar for bar in bars if bar[3] - bar[1] >= em]
    if not (bars and _are_beside_text(bars, blocks)):
        return []
    margin = min([span.left for span in sheet.spans]) - _BAR_WIDTH
    ends = {
        (x // _BAR_WIDTH, rule.at // _BAR_WIDTH)
        for rule in sheet.rules.horizontal
        for x in (rule.start, rule.end)
    }
    bars = sorted(bar for bar in set(bars) if bar[0] > margin and not _has_corner(bar, ends))
    sides = {(round(top), round(bottom)): right for _, top, right, bottom in bars}
    lone = [bar for bar in bars if sides[round(bar[1]), round(bar[3])] - bar[2] < _SET_IN[1] * em]
    return [bar for bar in lone if _marks_text(bar, blocks, em)] if len(lone) <= _MOST_BARS else []


def _are_beside_text(bars: Sequence[Box], blocks: Sequence[Block]) -> bool:
    """Whether any is. On most pages that have upright lines, all belong to tables."""
    middles = sorted([(b.box[1] + b.box[3]) / 2 for b in blocks if b.box and not b.rows])
    return any(bisect_left(middles, bar[1]) < bisect_left(middles, bar[3]) for bar in bars)


def _marks_text(bar: Box, blocks: Sequence[Block], em: float) -> bool:
    """Whether it is about as long as the words beside it, unlike a chart's axis or a page's rim."""
    _, top, right, bottom = bar
    beside = [
        (block.box, block.text)
        for block in blocks
        if block.box and top < block.box[3] and block.box[1] < bottom
        if 0 < block.box[0] - right < _SET_IN[1] * em
    ]
    if not any(has_word(text) for _, text in beside):
        return False
    above = min(box[1] for box, _ in beside) - top
    return max(above, bottom - max(box[3] for box, _ in beside)) < _BAR_REACH * em


def _has_corner(bar: Box, ends: set[tuple[float, float]]) -> bool:
    x, top, bottom = bar[0] // _BAR_WIDTH, bar[1] // _BAR_WIDTH, bar[3] // _BAR_WIDTH
    return not ends.isdisjoint(
        product((x - 1, x, x + 1), (top - 1, top, top + 1, bottom - 1, bottom, bottom + 1))
    )


def _bars_before(box: Box, bars: Sequence[Box], em: float) -> int:
    edge, count, middle = box[0], 0, (box[1] + box[3]) / 2
    for at in reversed(range(bisect_left(bars, (edge,)))):
        left, top, right, bottom = bars[at]
        if edge - right > _BAR_REACH * em:
            break
        if right < edge and top < middle < bottom:
            edge, count = left, count + 1
    return count


def _is_set_in(before: Block, block: Block, em: float) -> bool:
    """Whether it is indented on both sides, or under a sentence that announces it."""
    if not (before.kind == block.kind == "paragraph" and before.box and block.box) or block.within:
        return False
    left, right = (block.box[0] - before.box[0]) / em, (before.box[2] - block.box[2]) / em
    if before.quoted or not _SET_IN[0] < left < _SET_IN[1]:
        return False
    has_lines = block.box[3] - block.box[1] > 2 * (block.font_size or em)
    is_announced = before.text.endswith(":")
    is_inset = _SET_IN[0] < right < _SET_IN[1] and ends_sentence(before.text)
    return has_lines and (is_announced or is_inset)
