"""The rules that a grid leaves out, where its text shows that a drawn cell holds several."""

from itertools import pairwise

from pdfmill.converter.layout.alignment import abreast
from pdfmill.converter.layout.drawing import NEAR
from pdfmill.converter.layout.tables.lattice import Lattice, Lines
from pdfmill.converter.page.spans import Row, bounds
from pdfmill.converter.text.scripts import has_word
from pdfmill.model.facts import Rule


def with_undrawn_rules(grid: Lattice, lines: Lines) -> Lattice | None:
    """Return the grid with more columns, or else more rows, if it lacks any."""
    if verticals := _verticals(lines, grid):
        return Lattice(grid.horizontal, [*grid.vertical, *verticals])
    if horizontals := _horizontals(lines, grid):
        return Lattice([*grid.horizontal, *horizontals], grid.vertical)
    return None


def _verticals(lines: Lines, grid: Lattice) -> list[Rule]:
    """Find where white space runs down a drawn column, with text on both sides of it.

    Every row must have both sides, unless the head has two headings there.
    """
    verticals = []
    for c in range(len(grid.xs) - 1):
        cells = {a[0]: own for a, own in lines.items() if a[1] == a[3] == c}
        head = _gap_in(cells.pop(0)) if 0 in cells else None
        spans = [span for own in cells.values() for line in own for span in line]
        gaps = [_gap_in(own) for own in cells.values()]
        if head and spans:
            x = sum(head) / 2
            before, after = [s for s in spans if s.centre < x], [s for s in spans if s.centre >= x]
            if before and after and (left := bounds(before)[2]) < (right := bounds(after)[0]):
                x = (max(left, head[0]) + min(right, head[1])) / 2
                verticals.append(Rule(x, grid.ys[0], grid.ys[-1]))
        elif len(gaps) > 2 and all(gaps):
            left, right = max(gap[0] for gap in gaps if gap), min(gap[1] for gap in gaps if gap)
            if left < right:
                verticals.append(Rule((left + right) / 2, grid.ys[1], grid.ys[-1]))
    return [rule for rule in verticals if all(abs(rule.at - x) > NEAR for x in grid.xs)]


def _horizontals(lines: Lines, grid: Lattice) -> list[Rule]:
    """Find the drawn rows that hold several, each with a label of its own and level amounts."""
    rules = []
    for (top, column, bottom, _), labels in lines.items():
        if column or len(labels) < 2 or not all(line[0].text[:1].isupper() for line in labels):
            continue
        cells = [own for a, own in lines.items() if a[1] and a[0] <= bottom and top <= a[2]]
        if cells and all(_are_amounts_of(labels, cell) for cell in cells):
            ys = [(a[0].middle + b[0].middle) / 2 for a, b in pairwise(labels)]
            rules += [Rule(y, grid.xs[0], grid.xs[-1]) for y in ys]
    return [rule for rule in rules if rule.at not in grid.ys]


def _are_amounts_of(labels: list[Row], cell: list[Row]) -> bool:
    return len(cell) == len(labels) and all(
        abreast(label[0], line[0]) and not has_word(line[0].text) and line[0].text[-1:] != "-"
        for label, line in zip(labels, cell, strict=True)
    )


def _gap_in(cell: list[Row]) -> tuple[float, float] | None:
    first, *rest = sorted((span for line in cell for span in line), key=lambda span: span.left)
    edge = first.right
    for span in rest if has_word(first.text) else ():
        if span.left - edge > 0.8 * span.size:
            return edge, span.left
        edge = max(edge, span.right)
    return None
