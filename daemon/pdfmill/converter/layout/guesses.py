"""Finding the places whose reading rests on too many guesses.

A cut that the page does not quite bear out, or a table with a ragged row, is usually right. Where
several such guesses touch, as on a payslip or a dense form, one of them is usually wrong.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from pdfmill.converter.layout.alignment import ROW_GAP, Flow, abreast, in_line, is_amount
from pdfmill.converter.layout.forms.dense import DenseForm, has_box
from pdfmill.converter.layout.judge import Verdict
from pdfmill.converter.layout.region import LIKELY, SURE, WEAK, Area, Region
from pdfmill.converter.layout.tables.table import Table
from pdfmill.converter.page.spans import Row, Span, bounds, is_scanned
from pdfmill.model import Box
from pdfmill.model.geometry import around, holds_centre, merged

TOO_MANY = 4.5
"""The weight from which a place is kept as printed. An unsure cut weighs 1."""
_TOO_ODD = 2
"""The same for one table on a scan, which has no fonts or order of painting to bear it out."""
_UNSURE = LIKELY + 0.06
_ON_FORM = 2
"""How many times as much a guess weighs on a dense form."""
_WIDEST_RECEIPT = 30
"""Ems."""
_LOOSE_ROW = 0.5
_PROSE_LINES = 4
"""Lines that run on. A cut with more beside it parts columns of prose, which is no guess."""
_UNLIKE = 1.4
"""The ratio of the largest type in a table to the smallest, from which it holds something else."""
_OFF_LINE = 0.1
"""The share of a table's cells that may be in line with none near them."""
_SHAPES = 2
"""Patterns of full and empty cells in a regular table, at most."""
_UNTIDY = 0.3
_NEIGHBOURS = 6
"""Cells above and below, among which to seek one that is in line."""
_SMALL = 4
"""Rows. So few may be in line by chance."""


class Guess(NamedTuple):
    box: Box
    weight: float


def tangles(
    area: Area, verdict: Verdict, faults: list[Box], loose: list[Row], form: DenseForm | None
) -> list[Box]:
    """Return the faults and the tangles, each with all the guesses that it touches.

    `loose` are the rows that have cells, and are about to be read as sentences.
    """
    guesses = [Guess(box, TOO_MANY) for box in faults]
    boxed = {span for r in verdict.chosen if form and r.is_form for span in r.spans}
    guesses += [Guess(bounds(row), _LOOSE_ROW) for row in loose if row[0] not in boxed]
    guesses += [Guess(r.box, weight) for r in verdict.chosen if (weight := _weight(r, area))]
    if form:
        guesses = [Guess(box, _ON_FORM * weight) for box, weight in guesses]
        choices = [row for row in form.choices if boxed.isdisjoint(row)]
        guesses += _on_form(form._replace(choices=choices), verdict, area.page.flow)
    if sum(guess.weight for guess in guesses) < TOO_MANY:
        return []
    columns = [bounds(part) for r in verdict.chosen if r.runs_on for part in r.parts]
    boxes = [
        box
        for own in _by_column(guesses, columns)
        for box, weight in merged(own, sum, ROW_GAP * area.page.em)
        if weight >= TOO_MANY
    ]
    if boxes and _is_receipt(area):  # Its items, totals and taxes read best in one piece.
        return [around([*boxes, *(bounds(row) for row in area.rows if len(row) > 1)])]
    return boxes


def _is_receipt(area: Area) -> bool:
    """Tell whether it is a scanned strip, too narrow to have columns of prose."""
    left, _, right, _ = bounds(area.spans)
    return right - left < _WIDEST_RECEIPT * area.page.em and all(map(is_scanned, area.spans))


def _on_form(form: DenseForm, verdict: Verdict, flow: Flow) -> Iterator[Guess]:
    """A form's lines and choices weigh nothing while whole, but go with what is next to them."""
    tables = [region for region in verdict.chosen if region.table]
    homes: dict[Span, object] = {span: id(column) for column in verdict.columns for span in column}
    homes |= {span: region for region in tables for span in region.spans}
    boxes = [bounds(chain(*line.rows)) for line in form.lines]
    if any(
        own.opening not in homes or homes[own.opening] != homes.get(own.repeated)
        for own in form.lines
    ):
        yield Guess(around(boxes), TOO_MANY)
    yield from (Guess(box, 0) for box in boxes)
    for row in form.choices:
        yield Guess(bounds(line for span in row for line in _sentence(span, flow)), 0)
    for region in tables:
        if region.table and any(map(_stacks_choices, region.table.grid)):
            yield Guess(region.box, TOO_MANY)
        elif region.table and not region.table.is_declared:
            yield Guess(region.box, _LOOSE_ROW)


def _sentence(line: Span, flow: Flow) -> Iterator[Span]:
    yield line
    while line in flow:
        yield (line := flow[line])


def _stacks_choices(row: list[list[Span]]) -> bool:
    """Tell whether the answers to two questions have been read as one row."""
    answers = [[span.text.strip() for span in cell if has_box(span)] for cell in row]
    return sum(len(own) > len(set(own)) for own in answers) > 1


def _by_column(guesses: list[Guess], columns: list[Box]) -> Iterable[list[Guess]]:
    found: dict[tuple[bool, ...], list[Guess]] = {}
    for guess in guesses:
        found.setdefault(tuple(holds_centre(box, guess.box) for box in columns), []).append(guess)
    return found.values()


def _weight(region: Region, area: Area) -> float:
    if region.kind == "printed":
        return TOO_MANY
    if region.table and region.kind == "table":
        if is_scanned(region.spans[0]) and _has_fused_heads(region.table):
            return TOO_MANY
        if region.table.is_headed_list_of_amounts and region.table.untidiness < _UNTIDY / 2:
            return 0  # Line items have details of any shape, and are no worse for their neighbours.
        is_small = len(region.table.grid) <= _SMALL and not region.table.is_declared
        weight = sum(_oddities(region.table, region.spans)) + is_small / 2
        if region.table.is_declared or any(span.look for span in area.spans):
            return weight
        weight += _takes_a_sentence(region, area)
        return TOO_MANY if weight >= _TOO_ODD else weight
    if not region.parts or region.score >= SURE:
        return 0
    if sum(span in area.page.flow for span in region.spans) > _PROSE_LINES:
        return 0
    return 0.5 if region.score >= _UNSURE else 1 + (region.score <= WEAK) / 2


def _has_fused_heads(table: Table) -> bool:
    """Tell whether one line heads several columns, which have no heads of their own under it.

    OCR reads close heads as one line. A count and its percentage do share a head.
    """
    if table.is_declared or not table.header_rows:
        return False
    heads = [
        next((cell for cell in reversed(column) if cell), None)
        for column in zip(*table.grid[: table.header_rows], strict=True)
    ]
    return any(
        not any(row[c] and row[c][-1].text.rstrip().endswith("%") for row in table.body)
        for c, (before, head) in enumerate(pairwise(heads), 1)
        if head and head == before
    )


def _takes_a_sentence(table: Region, area: Area) -> bool:
    """Tell whether a line of the prose beside the table has become one of its cells."""
    return any((a in table.members) != (b in table.members) for a, b in area.page.flow.items())


def _oddities(table: Table, spans: list[Span]) -> Iterator[bool]:
    """Tell each way in which the table is unlike most that are read rightly."""
    columns = [[cell[0] for cell in column if cell] for column in zip(*table.body, strict=True)]
    cells = sum(map(len, columns))
    yield sum(map(_out_of_line, columns)) > _OFF_LINE * cells
    if table.is_declared:
        pairs = (pair for row in table.grid for cell in row for pair in pairwise(cell))
        yield any(a.right < b.left and abreast(a, b) for a, b in pairs)
        return
    sizes = [span.size for span in spans]
    yield max(sizes) > _UNLIKE * min(sizes)
    yield len({tuple(map(bool, row)) for row in table.body}) > _SHAPES
    yield table.untidiness > _UNTIDY
    rows = [list(chain(*row)) for row in table.body]
    yield any(len(row) > 1 and all(s.bold and not is_amount(s) for s in row) for row in rows)


def _out_of_line(column: list[Span]) -> int:
    def is_in_line(at: int) -> bool:
        near = column[max(0, at - _NEIGHBOURS) : at] + column[at + 1 : at + 1 + _NEIGHBOURS]
        return any(in_line(column[at], other) for other in near)

    return sum(not is_in_line(at) for at in range(len(column))) if len(column) > 1 else 0
