"""Words as invisible text, each stretched over its printed one."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence

from pdfmill.converter.searchable.font import Font, width_of
from pdfmill.converter.text.scripts import RTL, leftmost_first
from pdfmill.model import Page, PrintedLine, PrintedWord
from pdfmill.model.geometry import Matrix, frame, inverse, moved_point

_UNITS = 10
"""To an em. Whole numbers of them are exact enough, and keep the layer small."""
_STRETCH_STEP = 4
"""Per cent."""
_SPECIAL = re.compile(rb"[\\()\r]")
_UNTURNED = re.compile(r"[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*|.")
"""What keeps its order within a word that runs from right to left."""
_LEADING = 1.25
"""Ems from one line to the next."""


def layer(lines: Sequence[PrintedLine], shown: Matrix, font: Font) -> bytes:
    """`shown` leads from the PDF's own space to the page as a viewer shows it."""
    commands = (command for line in lines for command in _line(line, inverse(shown), font))
    return b"\n".join([f"q BT 3 Tr {font.name} {_UNITS} Tf".encode(), *commands, b"ET Q\n"])


def _line(line: PrintedLine, back: Matrix, font: Font) -> Iterator[bytes]:
    ends = [(moved_point(w.start, back), moved_point(w.end, back)) for w in line.words]
    start, end = complex(*ends[0][0]), complex(*ends[-1][1])
    unit = (end - start) / abs(end - start) * line.size / _UNITS if end != start else 0
    if not unit:
        return
    matrix = unit.real, unit.imag, -unit.imag, unit.real
    yield f"{' '.join(f'{n:.3f}' for n in matrix)} {start.real:.1f} {start.imag:.1f} Tm".encode()
    pen = 0j
    for word, (left, right) in zip(line.words, ends, strict=True):
        place = (complex(*left) - start) / unit - pen
        pen += (step := complex(round(place.real), round(place.imag)))
        stretch = 100 * math.dist(left, right) / line.size / width_of(word.text)
        stretch = _STRETCH_STEP * max(1, round(stretch / _STRETCH_STEP))
        codes = _SPECIAL.sub(_escaped, font.encode(f"{_as_painted(word.text)} "))
        yield b"%d %d Td %d Tz(%b)Tj" % (step.real, step.imag, stretch, codes)


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"\\r" if found[0] == b"\r" else b"\\" + found[0]


def _as_painted(word: str) -> str:
    """A PDF holds letters from left to right, and its readers put them back in order."""
    return "".join(_UNTURNED.findall(word)[::-1]) if RTL.search(word) else word


def lines_in(page: Page) -> list[PrintedLine]:
    """Spread each block's text over its box, for an engine that does not place single words."""
    turned = (page.height, page.width) if page.turns % 2 else (page.width, page.height)
    back, lines = inverse(frame(90 * page.turns, *turned)), []
    for block in page.blocks:
        rows = [" ".join(cell.text for cell in row) for row in block.rows]
        if not block.box or not (text := block.all_text.strip()):
            continue
        left, top, right, bottom = block.box
        count = round(math.sqrt(width_of(text) * max(0, bottom - top) / max(1, right - left)))
        rows = rows or textwrap.wrap(text, math.ceil(1.1 * len(text) / max(1, count)))
        pitch = (bottom - top) / len(rows)
        for number, row in enumerate(map(leftmost_first, rows)):
            x, y, words = left, top + (number + 1 / _LEADING) * pitch, []
            scale = (right - left) / (width_of(" ".join(row)) or 1)
            for word in row:
                ends = (x, y), (x + scale * width_of(word), y)
                words.append(PrintedWord(word, *(moved_point(end, back) for end in ends)))
                x += scale * width_of(f"{word} ")
            lines.append(PrintedLine(pitch / _LEADING, tuple(words)))
    return lines
