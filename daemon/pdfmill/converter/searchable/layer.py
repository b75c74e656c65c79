"""Words as invisible text, each stretched over its printed one."""

import cmath
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfmill.converter.searchable.font import Font, width_of
from pdfmill.converter.text.scripts import RTL, UNSPACED, leftmost_first
from pdfmill.model import Page, PrintedLine, PrintedWord
from pdfmill.model.geometry import Matrix, frame, inverse, moved_point

_UNITS = 10
"""To an em. Whole numbers of them are exact enough, and keep the layer small."""
_STRETCH_STEP, _LONG_WORD = 4, 12
"""A word is stretched in steps of so many per cent, if it has fewer than so many letters."""
_STEEP = math.radians(20)
"""A line that leans more cannot be followed with level words."""
_DRIFT = 3
"""Units by which a level piece of text may miss its baseline, at both ends together."""
_SPECIAL = re.compile(rb"[\\()\r]")
_UNTURNED = re.compile(r"[A-Za-z\d]+(?:[.,:/-][A-Za-z\d]+)*|.")
"""What keeps its order within a word that runs from right to left."""
_LEADING = 1.25
"""Ems from one line to the next."""


class _Word(NamedTuple):
    """The ends of its baseline are complex numbers, so that dividing turns and scales them."""

    text: str
    start: complex
    end: complex


def layer(lines: Sequence[PrintedLine], shown: Matrix, font: Font) -> bytes:
    """`shown` leads from the PDF's own space to the page as a viewer shows it."""
    commands = (command for line in lines for command in _line(line, inverse(shown), font))
    return b"\n".join([f"q BT 3 Tr {font.name} {_UNITS} Tf".encode(), *commands, b"ET Q\n"])


def _line(line: PrintedLine, back: Matrix, font: Font) -> Iterator[bytes]:
    """Each word is set level, even on a skewed line: Poppler tears one that leans into pieces."""
    words = [
        _Word(w.text, complex(*moved_point(w.start, back)), complex(*moved_point(w.end, back)))
        for w in line.words
    ]
    start, angle = words[0].start, cmath.phase(words[-1].end - words[0].start)
    square = round(angle / (math.pi / 2)) * math.pi / 2
    unit = cmath.rect(line.size / _UNITS, square if abs(angle - square) < _STEEP else angle)
    if not unit:
        return
    numbers = unit.real, unit.imag, -unit.imag, unit.real, start.real, start.imag
    yield " ".join([*(f"{round(number, 2) + 0:g}" for number in numbers), "Tm"]).encode()
    pen = 0j
    for word in words:
        word = _Word(_as_painted(word.text), (word.start - start) / unit, (word.end - start) / unit)
        for text, left, right in _pieces(word):
            place = complex(left.real, (left.imag + right.imag) / 2) - pen
            pen += (step := complex(round(place.real), round(place.imag)))
            stretch = 100 * (right - left).real / _UNITS / width_of(text.rstrip())
            coarseness = _STRETCH_STEP if len(text) < _LONG_WORD else 1
            stretch = coarseness * max(1, round(stretch / coarseness))
            codes = _SPECIAL.sub(_escaped, font.encode(text))
            yield b"%d %d Td %d Tz(%b)Tj" % (step.real, step.imag, stretch, codes)


def _pieces(word: _Word) -> Iterator[_Word]:
    """Yield it with a space after it. A skewed line of Chinese is one word, so it is cut up."""
    text, start, end = word
    steps = math.ceil(abs((end - start).imag) / _DRIFT) if UNSPACED.search(text) else 1
    length, along = math.ceil(len(text) / max(1, steps)), (end - start) / width_of(text)
    for at in range(0, len(text), length):
        piece, left = text[at : at + length], start + along * width_of(text[:at])
        yield _Word(piece + " " * (at + length >= len(text)), left, left + along * width_of(piece))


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
