"""Where to cut a stretch that is too long: at the best kind of place that lets it fit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pdfmill.converter.output.parsing import Unit
from pdfmill.converter.output.passages.flow import Flow
from pdfmill.converter.text.sentences import CLOSERS, FULL_WIDTH_STOPS, STOPS

Length = Callable[[str], int]

_CLOSERS = rf"""(?:[{CLOSERS}*_]|~~|\[\^[^\]\s]+\])*+"""
_LINE = re.compile(r"(?<=\n)(?=[^\n])")
_SENTENCE = re.compile(
    rf"[{STOPS}]{_CLOSERS}(?=\s+[^\sa-z\d])|[{FULL_WIDTH_STOPS}]{_CLOSERS}|(?<= )\|(?= )"
)
_FULL_STOP = re.compile(rf"[{STOPS}]{_CLOSERS}(?=\s)")
_WORD = re.compile(r"\S(?=\s)(?!(?<=\d)\s\d)|[，、；](?!\d)")
"""Not between two figures, which may be one number: 12 500."""
_LETTER = re.compile(r"[^\x00-\x7f](?!\d|\[\^|~~)")
"""For scripts without spaces. A number, a Latin word or a mark in their midst stays whole."""
_ANYWHERE = re.compile(r"\S")
_SPACE = re.compile(r"\s*")
_LOOKAHEAD = 80


class Piece(NamedTuple):
    """A stretch of the flow, and its text as a passage."""

    start: int
    end: int
    text: str
    notes: list[Unit]


@dataclass(frozen=True)
class Cutter:
    flow: Flow
    notes: Mapping[str, Unit]
    """The footnotes that are not in the flow, and go with whatever cites them."""
    limit: int
    length: Length

    def piece(self, start: int, end: int, *, bare: bool = False) -> Piece:
        text = self.flow.text[start:end].rstrip()
        if bare:
            return Piece(start, end, text, [])
        notes = [self.notes[name] for name in self.flow.cited(start, end) if name in self.notes]
        text = self.flow.reopening(start) + text + self.flow.closing(end)
        return Piece(start, end, "\n\n".join([text, *(note.text for note in notes)]), notes)

    def fits(self, piece: Piece) -> bool:
        return self.length(piece.text) <= self.limit

    def cut(self, start: int, end: int) -> Iterator[Piece]:
        while start < end:
            piece = self._first(start, end)
            yield piece
            start = self._after(piece.end)

    def _first(self, start: int, end: int) -> Piece:
        """With its header, fence and footnotes, unless they leave next to no room."""
        patterns = [None, _LINE]
        finer = [_SENTENCE, _FULL_STOP, _WORD, _LETTER, _ANYWHERE]
        has_room = 4 * self.length(self.flow.reopening(start)) <= 3 * self.limit
        for bare in (False, True):
            reach = self._reach(start, end, bare=bare)
            tries = patterns + finer * (bare or has_room)
            # A label is parted from its value only if a sentence would have to be cut instead.
            for pattern, parts_label in [(p, False) for p in tries[:3]] + [
                (p, True) for p in tries
            ]:
                for at in reversed(self._places(pattern, start, reach)):
                    is_whole = parts_label or not self._ends_label(at)
                    allowed = at == end or (is_whole and self._may_end(at, end))
                    if allowed and self.fits(piece := self.piece(start, at, bare=bare)):
                        return piece
        # Headings, or a table's header, fill the limit by themselves.
        for pattern in patterns + finer:
            for at in reversed(self._places(pattern, start, reach)):
                if self.fits(piece := self.piece(start, at, bare=True)):
                    return piece
        raise ValueError(f"Not even one character fits a limit of {self.limit}. Raise it.")

    def _reach(self, start: int, end: int, *, bare: bool) -> int:
        """About how far a piece can run. No text much longer than that is ever measured."""

        def overflows(at: int) -> bool:
            return not self.fits(self.piece(start, at, bare=bare))

        low, high = start, min(end, start + self.limit)
        while not overflows(high):
            if high == end:
                return end
            low, high = high, min(end, start + 2 * (high - start))
        fitting = low + bisect_left(range(low + 1, high), True, key=overflows)
        return min(end, fitting + _LOOKAHEAD)  # Half a word can count for more than all of it.

    def _places(self, pattern: re.Pattern[str] | None, start: int, reach: int) -> list[int]:
        """With no pattern, the ends of units."""
        if pattern is None:
            ends = self.flow.ends
            return ends[bisect_right(ends, start) : bisect_right(ends, reach)]
        found = pattern.finditer(self.flow.text, start, reach + _LOOKAHEAD)
        return [each.end() for each in found if start < each.end() <= reach]

    def _ends_label(self, at: int) -> bool:
        index = self.flow.index(at - 1)
        return at >= self.flow.ends[index] and self.flow.leads_on(index)

    def _may_end(self, at: int, end: int) -> bool:
        """Never so that a heading, a header, a bullet or a fence is parted from all its text."""
        flow = self.flow
        index, following = flow.index(at - 1), self._after(at)
        unit, start = flow.units[index], flow.starts[index]
        if unit.kind == "heading" or at <= start + len(unit.opening) + (unit.kind == "table"):
            return False
        if at < flow.ends[index]:
            rest = flow.text[at : min(at + _LOOKAHEAD, flow.ends[index])]
            return not (unit.kind in ("table", "code") and re.match(r"[ |]+(\n|$)|[\s>]*`+$", rest))
        later = range(flow.index(following), flow.index(end - 1) + 1)
        return any(flow.units[each].kind != "heading" for each in later)

    def _after(self, at: int) -> int:
        """Where the next piece starts. A row or a line of code keeps its indentation."""
        space = _SPACE.match(self.flow.text, at)
        assert space
        index = self.flow.index(at - 1)
        if self.flow.units[index].kind in ("code", "table") and at < self.flow.ends[index]:
            line = self.flow.text.rfind("\n", at - 1, space.end()) + 1
            if line and space.end() - line < self.limit // 4:
                return line
        return space.end()
