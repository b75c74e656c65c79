"""A stretch of our own Markdown as the blocks that passages are cut from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from pdfmill.converter.output.parsing import NOTE_MARK, Unit
from pdfmill.converter.output.tables import captions_of
from pdfmill.converter.text.sentences import ends_sentence

_MARKED = re.compile(r"\\.|(~~)(?:\\.|[^\\\n])+?(~~)|(<ins>).*?(</ins>)")
_COLON = re.compile(r"[:：][*_]*$")


class Flow:
    """Units as one text. A stretch of it can be made to read as it did within the whole."""

    def __init__(self, units: Iterable[Unit]) -> None:
        self.units = list(units)
        self.starts: list[int] = []
        self.ends: list[int] = []
        parts: list[str] = []
        for at, unit in enumerate(self.units):
            adjoins = at and unit.origin - self.units[at - 1].span[1] == 1
            gap = "" if not at else "\n" if adjoins else "\n\n"
            self.starts.append((self.ends[-1] if at else 0) + len(gap))
            self.ends.append(self.starts[-1] + len(unit.text))
            parts += gap, unit.text
        self.text = "".join(parts)
        self._marked = [
            (*m.span(), m[1] or m[3], m[2] or m[4])
            for m in self._outside_code(_MARKED)
            if m.lastindex
        ]
        self._citations = [(m.start(), m[1]) for m in self._outside_code(NOTE_MARK)]
        self.captions = captions_of(self.units)
        self.lead_ins = dict(self._lead_ins())
        """For each item of a list, the paragraph that brings the list in."""

    def index(self, at: int) -> int:
        """The unit that holds this character, or the last one before it."""
        return bisect_right(self.starts, at) - 1

    def leads_on(self, index: int) -> bool:
        """Tell whether a unit is the label of the next one, or brings in its list."""
        if index + 1 == len(self.units):
            return False
        unit, following = self.units[index : index + 2]
        is_value = following.kind != "heading" and not _is_label(following)
        return self.lead_ins.get(index + 1) is unit or (_is_label(unit) and is_value)

    def cited(self, start: int, end: int) -> list[str]:
        first, last = (bisect_left(self._citations, (at,)) for at in (start, end))
        return list(dict.fromkeys(name for _, name in self._citations[first:last]))

    def origins(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Where a stretch lies in the whole Markdown, unit by unit."""
        for index in range(self.index(start), self.index(end - 1) + 1):
            shift = self.units[index].origin - self.starts[index]
            yield max(start, self.starts[index]) + shift, min(end, self.ends[index]) + shift

    def reopening(self, start: int) -> str:
        """What must come before a stretch that starts within a unit."""
        index = self.index(start)
        unit, strike = self.units[index], self._marks(start)[0]
        if start < self.starts[index] + len(unit.opening) or unit.kind not in ("table", "code"):
            return strike
        if unit.kind == "code":
            return unit.opening
        # The rest of a row that was cut stays under its own columns.
        row = self.text[self.text.rfind("\n", 0, start) + 1 : start]
        return unit.opening + "| " * (row.count("|") - row.count("\\|")) + strike

    def closing(self, end: int) -> str:
        index = self.index(end - 1)
        unit = self.units[index]
        if unit.kind == "code" and end < self.ends[index]:
            return "\n" + unit.text[unit.text.rindex("\n") + 1 :]
        return self._marks(end)[1]

    def _lead_ins(self) -> Iterator[tuple[int, Unit]]:
        paragraph = None
        for index, unit in enumerate(self.units):
            is_in_list = unit.opening.strip("> ") or unit.opening.endswith("  ")
            if unit.kind != "text" or not is_in_list:
                paragraph = unit if unit.kind == "text" and _is_lead_in(unit) else None
            elif paragraph:
                yield index, paragraph

    def _marks(self, at: int) -> tuple[str, str]:
        """Return what opens and closes the struck or proposed text that `at` lies within."""
        before = bisect_left(self._marked, (at,))
        is_within = before > 0 and at < self._marked[before - 1][1]
        return self._marked[before - 1][2:] if is_within else ("", "")

    def _outside_code(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        for unit, start, end in zip(self.units, self.starts, self.ends, strict=True):
            if unit.kind != "code" and any(sign in unit.text for sign in ("~~", "[^", "<ins>")):
                skip = len(unit.opening) if unit.kind == "note" else 0
                yield from pattern.finditer(self.text, start + skip, end)


def _is_label(unit: Unit) -> bool:
    return unit.kind == "text" and bool(_COLON.search(unit.content[-8:]))


def _is_lead_in(unit: Unit) -> bool:
    """A paragraph that ends in a full stop may be followed by a list that is none of its own."""
    return not ends_sentence(unit.content.rstrip("*_"))
