"""Blocks from lines of text, for libraries that know where text is but not what it is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pdfmill.converter.text.hyphens import unwrapped
from pdfmill.converter.text.lines import plain_line
from pdfmill.model import Block, BlockKind, Box
from pdfmill.model.geometry import around, centre, holds
from pdfmill.model.runs import Cell

_ITEM = re.compile(
    r"(?:[•●○◦▪■□‣∙·►➢\ue000-\uf8ff]\s*|[-–*]\s+|(?P<number>\d{1,2}[.)]|\(?[a-z]\))\s+)(?=\S)"
)
_SHARPEST = 150 / 72
_LONGEST_SIDE = 3000


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    size: float
    bold: bool


def blocks_of(
    lines: Sequence[Line], tables: Sequence[Block], images: Sequence[Block]
) -> list[Block]:
    """Keep the order of the lines. A table stands in for the lines within it."""
    body = main_size(lines)
    blocks: list[Block] = []
    for table, run in groupby(lines, lambda line: _table_at(line.box, tables)):
        if table is None:
            blocks += (_classified(group, body) for group in _paragraphs(run))
        elif table not in blocks:
            blocks.append(table)
    for image in images:
        below = (at for at, block in enumerate(blocks) if _top(block) >= _top(image))
        blocks.insert(next(below, len(blocks)), image)
    return blocks


def text_block(kind: BlockKind, lines: Sequence[Line], level: int = 0) -> Block:
    text, marker = unwrapped(line.text for line in lines), ""
    if kind == "list_item" and (item := _ITEM.match(text)):
        text, marker = text[item.end() :], item["number"] or ""
    return Block(
        kind,
        plain_line(text),
        level=level,
        marker=marker,
        box=around(line.box for line in lines),
        font_size=main_size(lines),
        bold=all(line.bold for line in lines),
    )


def table_block(rows: Iterable[Iterable[str | None]], box: Box) -> Block:
    cells = (
        tuple(Cell(plain_line(unwrapped((cell or "").splitlines()))) for cell in row)
        for row in rows
    )
    return Block("table", rows=tuple(cells), header_rows=1, box=box)


def is_grid(table: Block) -> bool:
    """Finders of ruled tables also find every frame around a paragraph, and every chart."""
    return sum(sum(map(bool, row)) > 1 for row in table.rows) > 1


def main_size(lines: Iterable[Line]) -> float:
    """The font size of most of the text."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def image_scale(box: Box) -> float:
    """Pixels to the point for a picture, or 0 for a mere rule or ornament."""
    width, height = box[2] - box[0], box[3] - box[1]
    return min(_SHARPEST, _LONGEST_SIDE / max(width, height)) if min(width, height) >= 16 else 0


def _top(block: Block) -> float:
    return block.box[1] if block.box else 0


def _table_at(box: Box, tables: Sequence[Block]) -> Block | None:
    return next((table for table in tables if table.box and holds(table.box, *centre(box))), None)


def _paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    group: list[Line] = []
    for line in lines:
        if group and not _continues(group[-1], line):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _continues(above: Line, line: Line) -> bool:
    drop = line.box[3] - above.box[3]
    if abs(drop) < line.size / 2:
        return -line.size < line.box[0] - above.box[2] < 3 * line.size
    return (
        0 < drop < 1.6 * line.size
        and abs(line.size - above.size) < 1
        and line.bold == above.bold
        and not _ITEM.match(line.text + " x")
    )


def _classified(lines: Sequence[Line], body_size: float) -> Block:
    block = text_block("paragraph", lines)
    larger = main_size(lines) >= 1.15 * body_size
    titled = len(lines) <= 3 and 2 < len(block.text) <= 120 and block.text[-1] not in ".,;:"
    if titled and (larger or (block.bold and main_size(lines) >= body_size)):
        return replace(block, kind="heading", level=1 if larger else 2)
    return text_block("list_item", lines) if _ITEM.match(lines[0].text + " x") else block
