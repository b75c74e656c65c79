"""Lines of one column as paragraphs, list items, code and headings."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from pdfmill.markdown.inline import printable, without_emphasis
from pdfmill.model import Block, Box
from pdfmill.reading.layout.spans import (
    MARKER,
    Row,
    Span,
    bounds,
    has_word,
    is_figure,
    joined,
    rows_of,
    usual_size,
)
from pdfmill.reading.layout.wrapping import inline, unwrapped

CAPTION = re.compile(
    r"(?i)(tab(le|leau|elle|la)?|fig(ure|ura)?|abb(ildung)?|exhibit)\b\.? ?\w?\W?\d"
)
_BROKEN_OFF = re.compile(r"(?:\S+ ){2}\w\w+[-–—]$")
_NEGATIVE = re.compile(r"[-–] [$€£¥]?[\d,. ]*\d[.,]\d\d ?(?:[$€£¥%]|[A-Z]{3})?")
"""An amount alone on its line, whose dash is its sign and no bullet."""
_NOT_A_TITLE = re.compile(r"[.,;]$|[=∈∀→≤≥@]|://|\.{4}")


def blocks(spans: list[Span], body: float, typewritten: bool) -> list[Block]:
    """`body` is the size of the page's ordinary text."""
    rows = rows_of([replace(s, mono=False) for s in spans] if typewritten else spans)
    lines = [joined(row) for row in rows]
    entries = {line for row, line in zip(rows, lines, strict=True) if _is_entry(row)}
    right = max(line.right for line in lines)
    spacing = _line_spacing(lines)
    groups = [[lines[0]]]
    for last, line in pairwise(lines):
        apart = last in entries or line in entries
        if not apart and _carries_on(groups[-1], line, right, spacing, body):
            groups[-1].append(line)
        else:
            groups.append([line])
    return _nested([_block(group, body, group[0] in entries) for group in groups], body)


def _line_spacing(lines: list[Span]) -> float:
    """The usual step from line to line within a paragraph, in ems."""
    steps = sorted(
        step
        for above, below in pairwise(lines)
        if above.width > 12 * above.size
        and not below.text[:1].isupper()
        and 0.8 < (step := (below.middle - above.middle) / above.size) < 2.8
    )
    return steps[len(steps) // 2] if steps else 1.3


def _is_entry(row: Row) -> bool:
    """Whether the row ends in something set far to the right, as in a table of contents."""
    if len(row) < 2 or row[-1].mono:
        return False
    gap = (row[-1].left - row[-2].right) / row[-1].size
    return gap > 4 or (gap > 0.8 and len(row) > 2 and is_figure(row[-1]) and is_figure(row[-2]))


def _carries_on(group: list[Span], line: Span, right: float, spacing: float, body: float) -> bool:
    last = group[-1]
    if last.block or line.block:
        return False
    em = max(last.size, line.size)
    step = (line.middle - last.middle) / em
    if line.mono and all(s.mono for s in group):
        return step < 2.9
    text = line.text.strip()
    wrapped = last.right + (len(text.partition(" ")[0][:15]) + 4) * 0.6 * em > right
    slack = 0.6 if wrapped and text[:1].islower() else 0.3
    if step > spacing + slack or line.left > last.right or line.right < last.left:
        return False
    if wrapped and last.text.endswith("-") and text[:1].islower():
        return True
    marker = MARKER.match(text)
    in_prose = text[:1] in "–—" and len(last.text) > 40 and abs(line.left - last.left) < 1
    if marker and ((marker["bullet"] and not in_prose) or not wrapped or _ends_item(group)):
        return False
    if _BROKEN_OFF.search(last.text) and text[:1].isalnum() and not marker:
        return _same_style(group, line)
    if text[:1].islower() and (wrapped or abs(last.size - line.size) < 0.1 * em) and not line.mono:
        return True
    # A title is broken into lines wherever its writer liked.
    title = line.size > 1.15 * body and step < 1.45 and not text[:1].isdigit()
    return _same_style(group, line) and _same_paragraph(group, line, wrapped or title)


def _ends_item(group: list[Span]) -> bool:
    return bool(MARKER.match(group[0].text)) or group[-1].text.rstrip().endswith((".", ":", ";"))


def _same_style(group: list[Span], line: Span) -> bool:
    last = group[-1]
    if abs(last.size - line.size) > 0.12 * line.size or last.mono != line.mono:
        return False
    # A line takes its weight from its first word, so a long bold line may be only a lead-in.
    return last.bold == line.bold or (
        last.bold and last.width > max(line.width * 0.9, 20 * last.size)
    )


def _same_paragraph(group: list[Span], line: Span, wrapped: bool) -> bool:
    last, em = group[-1], line.size
    ended = last.text.rstrip().endswith((".", "!", "?", ":", "。", ".”", '."'))
    indent = line.left - last.left
    if abs(indent) > 0.6 * em and abs(line.centre - last.centre) < 0.5 * em:
        return not ended  # Centred lines.
    if len(group) > 1 and abs(indent) > 0.6 * em and (ended or (indent < 0 and not wrapped)):
        return False  # A first line, indented or hanging.
    if ended and len(group) > 1 and last.right < group[-2].right - 3 * em - 0.1 * last.width:
        return False
    return wrapped or (not ended and last.width > max(18 * em, 0.8 * line.width))


def _block(lines: list[Span], body: float, entry: bool) -> Block:
    if lines[0].block:
        return lines[0].block
    size, bold = usual_size(lines), all(line.bold for line in lines)
    box = bounds(lines)
    if len(lines) > 1 and all(line.mono for line in lines):
        return Block("code", _listing(lines), box=box, font_size=size)
    text = unwrapped(line.text for line in lines)
    marker = None if _NEGATIVE.fullmatch(text) else MARKER.match(text)
    listed = entry or (marker and marker["bullet"])
    if len(lines) <= 3 and not listed and _is_title(text, size / body, bold):
        level = 1 if size > 1.6 * body else 2 if size > 1.12 * body else 3
        return Block(
            "heading", without_emphasis(inline(lines)), level, box=box, font_size=size, bold=bold
        )
    if marker and (rest := inline(lines, marker.end())):
        number = marker["number"] or ""
        return Block("list_item", rest, marker=number, box=box, font_size=size, bold=bold)
    return Block("paragraph", inline(lines), box=box, font_size=size, bold=bold)


def _is_title(text: str, scale: float, bold: bool) -> bool:
    stands_out = (scale > 1.15 and len(text) < 160) or (bold and scale > 0.95 and len(text) < 90)
    return (
        stands_out
        and (scale > 1.5 or not text[:1].islower())
        and has_word(text)
        and not (_NOT_A_TITLE.search(text) or CAPTION.match(text))
    )


def _listing(lines: list[Span]) -> str:
    left = min(line.left for line in lines)
    return "\n".join(
        " " * round((line.left - left) / (0.6 * line.size)) + printable(line.text).strip()
        for line in lines
    )


def across_columns(blocks: list[Block]) -> list[Block]:
    """A paragraph that breaks off at the foot of a column is joined to its rest atop the next."""
    whole = blocks[:1]
    for before, block in pairwise(blocks):
        if (
            before.kind in ("paragraph", "list_item")
            and block.kind == "paragraph"
            and before.box
            and block.box
            and block.box[1] < before.box[3]
            and block.box[0] > before.box[2]
            and len(before.text) > 40
            and (before.text[-1].isalnum() or before.text[-1] in ",;-")
            and block.text[:1].islower()
            and abs((before.font_size or 0) - (block.font_size or 0)) < 0.6
        ):
            whole[-1] = replace(whole[-1], text=unwrapped([whole[-1].text, block.text]))
        else:
            whole.append(block)
    return whole


def without_false_headings(blocks: list[Block], body: float) -> list[Block]:
    """The lines of a slide and the labels of a diagram may be bold, but they head nothing."""
    prose = [b.box for b in blocks if b.box and (len(b.text) > 60 or b.rows)]
    false = {at for at, pair in enumerate(pairwise(blocks)) if _is_label(*pair, prose, body)}
    for (kind, _), group in groupby(enumerate(blocks), lambda at: (at[1].kind, at[1].font_size)):
        run = [at for at, _ in group]
        if kind == "heading" and len(run) > 3:
            false.update(run)
    return [
        replace(block, kind="paragraph", level=0) if at in false else block
        for at, block in enumerate(blocks)
    ]


def _is_label(block: Block, following: Block, prose: list[Box], em: float) -> bool:
    """Whether only a scrap follows it, and it is neither flush with prose nor centred on it."""
    if block.kind != "heading" or block.level == 1 or not block.box or not prose:
        return False
    left, _, right, _ = block.box
    flush = any(left - 3 * em < box[0] < right for box in prose)
    centred = any(abs(left + right - box[0] - box[2]) < 2 * em for box in prose)
    return len(following.text) < 25 and not (following.rows or flush or centred)


def _nested(blocks: list[Block], em: float) -> list[Block]:
    """List items get their depth from how far each is set in."""
    indents: list[float] = []
    for at, block in enumerate(blocks):
        if block.kind != "list_item" or not block.box:
            indents.clear()
            continue
        left = block.box[0]
        indents = [*(indent for indent in indents if indent < left - 0.8 * em), left]
        if len(indents) > 1:
            blocks[at] = replace(block, level=len(indents) - 1)
    return blocks
