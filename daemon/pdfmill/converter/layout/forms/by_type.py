"""A filled form of ruled boxes, known by values in a type of their own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from typing import Self

from pdfmill.converter.layout.alignment import is_amount
from pdfmill.converter.layout.drawing import NEAR
from pdfmill.converter.layout.forms.pairing import VALUE_SIZE, FormType, read_box
from pdfmill.converter.layout.region import SURE, Evidence, Region
from pdfmill.converter.layout.tables.lattice import Extent, Held, Lattice
from pdfmill.converter.page.spans import Span, is_entered, rows_of
from pdfmill.converter.text.numerals import CURRENCIES
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_BOXES, UNTICKED

_SCORE = SURE + 0.06
_FEWEST_FILLED = 3
"""Boxes with both a label and a value, on a form's page."""
_MOST_BARE = 0.25
"""The share of a form's boxes that hold a value and no label."""
_MOST_BARE_IN_ROW = 2
"""More such boxes side by side are a table's row."""
_MOST_MERGED = 0.3
"""The share of a table's cells that span columns."""
_TITLE_LINES = 2


class FilledForm:
    def __init__(self, page: Evidence, form_type: FormType) -> None:
        self._page, self._form_type = page, form_type

    @classmethod
    def on(cls, page: Evidence, grids: list[Lattice]) -> Self | None:
        pairs = [
            pair
            for grid in grids
            if _has_two_types(spans := page.places.within(grid.box))
            for box in _boxes(grid, spans).values()
            if (pair := _label_and_value(box))
        ]
        uses = Counter(value.look.font for _, value in pairs if value.look)
        if max(uses.values(), default=0) < _FEWEST_FILLED:
            return None
        fonts = {font for font, count in uses.items() if count >= _FEWEST_FILLED}
        labels = sorted((label for label, _ in pairs), key=attrgetter("size"))
        return cls(page, FormType(labels[len(labels) // 2], fonts))

    def parted(self, grid: Lattice) -> Iterator[Lattice]:
        """Part the form's boxes from the tables that share their frame."""
        boxes = _boxes(grid, self._page.places.within(grid.box))
        bands = _bands(boxes)
        is_table = [
            sum(self._is_bare(boxes[e]) for e in band) > _MOST_BARE_IN_ROW for band in bands
        ]
        for at in range(1, len(bands)):
            is_head = not any(_label_and_value(boxes[extent]) for extent in bands[at - 1])
            is_table[at - 1] |= is_table[at] and is_head
        changes = (at for at in range(1, len(bands)) if is_table[at] != is_table[at - 1])
        cuts = [grid.ys[bands[at][0][0]] for at in changes]
        return grid.cut([grid.ys[0], *(y for y in cuts if grid.walls(y - 1) and grid.walls(y + 1))])

    def region(self, grid: Lattice, spans: list[Span]) -> Region | None:
        """Return the grid as boxes, or as printed if a value has no label. A table is neither."""
        boxes = _boxes(grid, spans)
        is_irregular = sum(e[1] != e[3] for e in boxes) > _MOST_MERGED * len(boxes)
        has_choices = any(span.text.startswith(TICK_BOXES) for span in spans)
        is_form = is_irregular or has_choices or any(map(_label_and_value, boxes.values()))
        if len(boxes) < 2 or not is_form:
            return None
        bare = [extent for extent, box in boxes.items() if self._is_bare(box)]
        empty = {e: box for e, box in boxes.items() if self._lacks_value(box)}
        homes = [_home_of(extent, empty) for extent in bare]
        is_homeless = len({*homes} - {None}) < len(bare) or any(map(_is_column, boxes.values()))
        if is_homeless or len(bare) > _MOST_BARE * len(boxes):
            return Region("printed", "form", _SCORE, spans) if is_irregular else None
        for extent, home in zip(bare, filter(None, homes), strict=True):
            boxes[home] += boxes.pop(extent)
        region = Region.of_parts("form", _SCORE, list(boxes.values()))
        region.read = self._read
        return region

    def _is_bare(self, box: list[Span]) -> bool:
        """Tell whether it has a value and no label."""
        spans = [span for span in box if span.text.strip() not in (*CURRENCIES, UNTICKED)]
        return bool(spans) and all(map(self._form_type.is_value, spans))

    def _lacks_value(self, box: list[Span]) -> bool:
        words = [span for span in box if span.text.strip() not in CURRENCIES]
        return any(has_word(s.text) for s in words) and not self._form_type.values_in(words)

    def _read(self, box: list[Span]) -> list[Span] | None:
        """A title is left to be read as any other."""
        is_large = all(map(FormType(self._form_type.label).is_typed, box))
        is_title = is_large and len(box) <= _TITLE_LINES and self._lacks_value(box)
        return None if is_title else read_box(box, self._form_type)


def _is_column(box: list[Span]) -> bool:
    """Tell whether it has amounts one under another, whose labels must lie outside it."""
    rows = [[s for s in row if s.text.strip() not in CURRENCIES] for row in rows_of(box)]
    alone = [len(row) == 1 and is_amount(row[0]) and not has_word(row[0].text) for row in rows]
    return any(a and b for a, b in pairwise(alone))


def _has_two_types(spans: list[Span]) -> bool:
    sizes = {span.size for span in spans if span.look}
    return bool(sizes) and (max(sizes) > VALUE_SIZE * min(sizes) or any(map(is_entered, spans)))


def _label_and_value(box: list[Span]) -> tuple[Span, Span] | None:
    """Return the box's first line and a later one, if that is in the type of a value."""
    if len(box) < 2:
        return None
    row = rows_of(box)[0]
    label = next((span for span in row if has_word(span.text)), None)
    if not label or is_entered(label):
        return None
    values = (span for span in box if span.text.strip() not in CURRENCIES)
    return next(((label, span) for span in values if FormType(label).is_typed(span)), None)


def _boxes(grid: Lattice, spans: list[Span]) -> Held:
    """Return what each box holds. Cells with no rule between them are one box, of any shape."""
    cells, ceilings = grid.cells(), defaultdict(list)
    for rule in grid.horizontal:
        ceilings[rule.at].append(rule)
    joined: dict[Extent, Extent] = {}

    def first(extent: Extent) -> Extent:
        while extent in joined:
            extent = joined[extent]
        return extent

    for (r, c), extent in cells.items():
        left, right = grid.xs[c : c + 2]
        if r and r == extent[0] and right - left > 2 * NEAR:
            is_open = not any(a < (left + right) / 2 < b for _, a, b in ceilings[grid.ys[r]])
            if is_open and len(both := sorted({first(cells[r - 1, c]), first(extent)})) == 2:
                joined[both[1]] = both[0]
    held: Held = defaultdict(list)
    for span in spans:
        held[first(cells[grid.square(span)])].append(span)
    return dict(sorted(held.items()))


def _bands(boxes: Held) -> list[list[Extent]]:
    """Group the boxes that stand side by side."""
    bands: list[list[Extent]] = []
    bottom = -1
    for extent in boxes:
        if extent[0] > bottom:
            bands.append([])
        bands[-1].append(extent)
        bottom = max(bottom, extent[2])
    return bands


def _home_of(bare: Extent, labels: Held) -> Extent | None:
    """Return the box with the label of a bare value, just above it or before it, if it is sure."""
    top, first, bottom, last = bare
    above = [e for e in labels if e[2] + 1 == top and e[1] <= first and last <= e[3]]
    before = [e for e in labels if e[3] + 1 == first and e[0] <= top and bottom <= e[2]]
    asking = [e for e in before if labels[e][-1].text.rstrip().endswith((":", "?"))]
    homes = asking or [e for e in above if e[1::2] == (first, last)] or above + before
    return homes[0] if len(homes) == 1 else None
