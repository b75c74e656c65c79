"""Tying the notes at the end of a chapter or a document to the marks that cite them.

They stay where they are printed, so that each page keeps its own text.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from pdfmill.converter.document.notes.marks import (
    RAISED_NUMBER,
    as_printed,
    marks_in,
    new_name,
    with_citations,
)
from pdfmill.converter.text.numerals import ROMAN, value_of
from pdfmill.model import Block, Page
from pdfmill.model.runs import Styled, concatenated, sliced

_CITED = 0.7
"""The share of a list's notes whose marks must be found, for it to be one of endnotes."""

_HEADING = re.compile(
    r"(?i)(?:[\d.]+ )?(?:(?:end ?)?notes|notas|note|noten|endnoten|anmerkungen)(?: (?:to|for) .*)?"
)
_OPENING = re.compile(rf"(?P<raised>{RAISED_NUMBER}) *(?=\S)|(?P<level>\d{{1,3}}|{ROMAN}) +(?=\S)")
_NUMBER = re.compile(rf"(\d{{1,3}}|{ROMAN})[.)]?")
_PROSE_END = re.compile(r"""(?:[.,;:!?"'%]|[^\W\d_]{3}\)?)\)*$""")
"""What a mark follows when it can be no power."""

_Place = tuple[int, int]
"""A page's among the pages, and a block's on that page."""


class _Note(NamedTuple):
    place: _Place
    row: int
    """Where the notes were read as a table, its row."""
    mark: str
    text: Styled
    is_headed: bool
    """Whether it stands under a heading such as "Notes"."""
    is_raised: bool = False


_List = list[_Note]
"""Notes whose numbers count on from one another."""
_Citation = tuple[_Place, int]
"""A block, and a mark's turn among those in it."""


def with_endnotes(pages: Sequence[Page], used: Counter[str]) -> Sequence[Page]:
    """The footnotes are taken out already, and headings have their levels."""
    if not (groups := [group for group in _groups(pages) if _may_be_notes(group[0], len(pages))]):
        return pages
    marks = _Marks(pages)
    notes: dict[_Place, dict[int, Block]] = defaultdict(dict)
    names: dict[_Place, dict[int, str]] = defaultdict(dict)
    for group in groups:
        for note, (place, turn) in marks.citing(group):
            name = names[place][turn] = new_name(note.mark, used)
            notes[note.place][note.row] = Block(
                "footnote", note.text.text, note.text.runs, marker=name
            )
    pages = list(pages)
    for index in {index for index, _ in notes.keys() | names.keys()}:
        blocks: list[Block] = []
        for at, block in enumerate(pages[index].blocks):
            if (index, at) in notes:
                blocks += _as_notes(block, notes[index, at])
            else:
                blocks.append(_citing(block, names[index, at]) if (index, at) in names else block)
        pages[index] = replace(pages[index], blocks=tuple(blocks))
    return pages


def _groups(pages: Sequence[Page]) -> list[list[_List]]:
    """Each list is alone in its group, unless one heading has a list for each chapter."""
    groups: list[list[_List]] = []
    group: list[_List] = []
    level, due = 0, None  # Of the open heading of notes, and the open list's next number.
    for place, block in _blocks(pages):
        if block.kind == "heading":
            if not level or block.level <= level:
                level, group = block.level * bool(_HEADING.fullmatch(block.text)), []
            due = None
        for note in _notes_in(block, place, is_headed=bool(level)):
            if value_of(note.mark) != due:
                if not (level and group):
                    groups.append(group := [])
                group.append([])
            group[-1].append(note)
            due = value_of(note.mark) + 1
    return groups


def _blocks(pages: Sequence[Page]) -> Iterator[tuple[_Place, Block]]:
    return (
        ((i, at), block) for i, page in enumerate(pages) for at, block in enumerate(page.blocks)
    )


def _notes_in(block: Block, place: _Place, *, is_headed: bool) -> Iterator[_Note]:
    if block.kind == "paragraph" and (found := _OPENING.match(block.text)):
        mark, is_raised = as_printed(found["raised"] or found["level"]), bool(found["raised"])
        yield _Note(place, 0, mark, sliced(block, found.end()), is_headed, is_raised)
    elif block.kind == "list_item" and is_headed and not block.level:
        if found := _NUMBER.fullmatch(block.marker):
            yield _Note(place, 0, found[1], block, is_headed)
    elif not block.header_rows:
        for row, cells in enumerate(block.rows):
            if len(cells) == 2 and cells[1] and (found := _NUMBER.fullmatch(cells[0].text)):
                yield _Note(place, row, found[1], cells[1], is_headed)


def _may_be_notes(notes: _List, pages: int) -> bool:
    """With no heading and no raised numbers to show them, they must have the last pages."""
    first, last = notes[0], notes[-1]
    return first.is_headed or first.is_raised or (not first.place[1] and last.place[0] == pages - 1)


class _Marks:
    """The document's marks, which are used up in their order as the notes are read."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._sure: dict[str, list[_Citation]] = defaultdict(list)
        self._doubtful: dict[str, list[_Citation]] = defaultdict(list)
        self._start: _Citation = (0, 0), 0
        for place, block in _blocks(pages):
            for turn, mark in enumerate(marks_in(block)):
                if mark.start and not (mark.is_citation or mark.may_be_power):
                    kind = self._sure if _PROSE_END.search(mark.word) else self._doubtful
                    kind[mark.text].append((place, turn))

    def citing(self, group: list[_List]) -> list[tuple[_Note, _Citation]]:
        """None are tied unless the count starts afresh exactly once for each list."""
        first, end = group[0][0], (group[0][0].place, 0)
        starts = _between(self._sure[first.mark], self._start, end, len(group) + 1)
        found: list[tuple[_Note, _Citation]] = []
        if len(group) == 1 and len(starts) < 2:
            found = self._of_list(group[0], self._start, end)
        elif len(starts) == len(group):
            for notes, start, stop in zip(group, starts, [*starts[1:], end], strict=True):
                found += self._of_list(notes, start, stop)
        # The notes of a table, or the addresses of authors, are on the page of their marks.
        if not (first.is_headed or any(place[0] < first.place[0] for _, (place, _) in found)):
            return []
        index, at = group[-1][-1].place
        self._start = (index, at + 1), 0
        return found

    def _of_list(
        self, notes: _List, start: _Citation, end: _Citation
    ) -> list[tuple[_Note, _Citation]]:
        """A mark after a figure or a bracket may be a power, and counts if there is no other."""
        found, is_sure = [], False
        for note in notes:
            sure = _between(self._sure[note.mark], start, end, 1)
            if len(own := sure or _between(self._doubtful[note.mark], start, end, 2)) == 1:
                found.append((note, own[0]))
            if sure:
                start, is_sure = sure[0], True
        return found if is_sure and len(found) >= _CITED * len(notes) else []


def _between(
    marks: list[_Citation], start: _Citation, end: _Citation, most: int
) -> list[_Citation]:
    first = bisect_left(marks, start)
    return [mark for mark in marks[first : first + most] if mark < end]


def _citing(block: Block, names: dict[int, str]) -> Block:
    turns = count()
    return with_citations(block, lambda mark: names.get(next(turns), mark.text * mark.is_citation))


def _as_notes(block: Block, notes: dict[int, Block]) -> Iterator[Block]:
    if not block.rows:
        yield replace(block, kind="footnote", marker=notes[0].marker, within=0).with_text(notes[0])
    for row, cells in enumerate(block.rows):
        if any(cells):
            yield replace(notes.get(row) or Block("paragraph", *concatenated(cells)), box=block.box)
