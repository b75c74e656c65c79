"""The boxes of a form, each of which holds its own label and value. This serves `ruled`."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pdfmill.converter.layout.alignment import is_amount, mostly
from pdfmill.converter.layout.boxes import LARGER, is_typed, read_box
from pdfmill.converter.layout.drawing import NEAR
from pdfmill.converter.layout.region import LIKELY, SURE, Evidence, Region
from pdfmill.converter.layout.tables.lattice import Extent, Lattice
from pdfmill.converter.page.spans import Span, is_entered, rows_of, usual_size
from pdfmill.converter.text.scripts import has_word

_FRAME = 0.96
"""The score of a frame around a table, which is just above that of the table."""
_BARE_VALUES = 0.25
"""The share of a form's boxes that hold values and no label of their own, at most."""
_FEWEST_FILLED = 2
"""Boxes with both a label and a value, in a form."""
_MOST_BARE_IN_ROW = 2
"""More values side by side with no labels are a table's row."""

_Held = dict[Extent, list[Span]]


def without_tables(grid: Lattice, page: Evidence) -> Iterator[Lattice]:
    """Part a filled form from the tables that share its frame. Any other grid stays whole."""
    spans = page.places.within(grid.box)
    if not _may_be_filled(spans) or not (label := _label_of(boxes := _joined(grid, spans))):
        return iter([grid])
    bands = _bands(boxes)
    is_table = [sum(_is_bare(boxes[e], label) for e in band) > _MOST_BARE_IN_ROW for band in bands]
    for at in range(1, len(bands)):
        is_head = not any(_is_filled(boxes[extent]) for extent in bands[at - 1])
        is_table[at - 1] |= is_table[at] and is_head
    tops = [grid.ys[band[0][0]] for band in bands]
    cuts = [tops[at] for at in range(1, len(bands)) if is_table[at] != is_table[at - 1]]
    return grid.cut([grid.ys[0], *(y for y in cuts if grid.walls(y - 1) and grid.walls(y + 1))])


def _may_be_filled(spans: list[Span]) -> bool:
    sizes = {span.size for span in spans if span.look}
    return bool(sizes) and (max(sizes) > LARGER * min(sizes) or any(map(is_entered, spans)))


def _joined(grid: Lattice, spans: list[Span]) -> _Held:
    """Return what each box holds. Cells with no rule between them are one box, of any shape."""
    cells = grid.cells()
    ceilings = defaultdict(list)
    for rule in grid.horizontal:
        ceilings[rule.at].append(rule)
    first = {extent: extent for extent in cells.values()}

    def root(extent: Extent) -> Extent:
        while first[extent] != extent:
            extent = first[extent]
        return extent

    for (r, c), extent in cells.items():
        left, right = grid.xs[c : c + 2]
        if r and r == extent[0] and right - left > 2 * NEAR:
            if not any(rule.start < (left + right) / 2 < rule.end for rule in ceilings[grid.ys[r]]):
                upper, lower = sorted((root(cells[r - 1, c]), root(extent)))
                first[lower] = upper
    held: _Held = defaultdict(list)
    for span in spans:
        held[root(cells[grid.square(span)])].append(span)
    return dict(sorted(held.items()))


def _bands(boxes: _Held) -> list[list[Extent]]:
    """Group the boxes that stand side by side."""
    bands: list[list[Extent]] = []
    bottom = -1
    for extent in boxes:
        if extent[0] > bottom:
            bands.append([])
        bands[-1].append(extent)
        bottom = max(bottom, extent[2])
    return bands


def _first(box: list[Span]) -> Span:
    return rows_of(box)[0][0]


def _is_filled(box: list[Span]) -> bool:
    """Tell whether it has a label, and then a value in a type of its own."""
    if len(box) < 2:
        return False
    label = _first(box)
    is_label = (
        label.look
        and not is_entered(label)
        and any(has_word(s.text) for s in box if not is_typed(s, label))
    )
    return bool(is_label) and any(is_typed(s, label) and s.text.strip() != "$" for s in box)


def _label_of(boxes: _Held) -> Span | None:
    """Return a label of the usual size, if enough of the boxes are filled for it to be a form."""
    labels = sorted(
        (_first(box) for box in boxes.values() if _is_filled(box)), key=lambda s: s.size
    )
    return labels[len(labels) // 2] if len(labels) >= _FEWEST_FILLED else None


def _is_bare(box: list[Span], label: Span) -> bool:
    """Tell whether it has a value and no label."""
    values = [span for span in box if span.text.strip() not in ("$", "[ ]")]
    return bool(values) and all(
        is_entered(s)
        or is_amount(s)
        or s.text.strip() == "[x]"
        or (is_typed(s, label) and not s.bold)
        for s in values
    )


def _filled_form(grid: Lattice, spans: list[Span]) -> Region | None:
    """Read boxes whose values are in a type of their own. A bare value joins the box beside it."""
    if not _may_be_filled(spans) or not (label := _label_of(boxes := _joined(grid, spans))):
        return None
    bare = [extent for extent, box in boxes.items() if _is_bare(box, label)]
    if len(bare) > _BARE_VALUES * len(boxes):
        return None
    for top, first, bottom, last in bare:
        above = [e for e in boxes if e[2] + 1 == top and e[1] <= first and last <= e[3]]
        before = [e for e in boxes if e[3] + 1 == first and e[0] <= top and bottom <= e[2]]
        if homes := [e for e in above if e[1::2] == (first, last)] or before or above:
            boxes[homes[0]] += boxes.pop((top, first, bottom, last))
    return _form(list(boxes.values()), _FRAME) if len(boxes) > 1 else None


def _form(boxes: list[list[Span]], score: float) -> Region:
    region = Region.of_parts("form", score, boxes)
    size = usual_size(region.spans)

    def read(box: list[Span]) -> list[Span] | None:
        is_title = all(s.size > LARGER * size and not is_entered(s) for s in box)
        return None if is_title else read_box(box)

    region.read = read
    return region


def boxes_of(grid: Lattice, spans: list[Span], *, is_frame: bool) -> Region | None:
    """Read a form, or a single row of boxes, box by box. Each holds its own label and value."""
    if not is_frame and (form := _filled_form(grid, spans)):
        return form
    cells = grid.cells()
    held: _Held = defaultdict(list)
    for span in spans:
        held[cells[grid.square(span)]].append(span)
    parts = [held[extent] for extent in sorted(held)]
    if len(parts) < 2:
        return None
    if is_frame and len(grid.xs) < 5:
        return Region.of_parts("frame", _FRAME, parts)
    if len(grid.ys) == 2:
        lines = [rows_of(part) for part in parts]
        if max(map(len, lines)) == 1 or any(mostly(map(is_amount, part)) for part in parts):
            return None
        has_values = mostly(own[0][0].size < own[-1][0].size for own in lines)
        return Region.of_parts("boxes", SURE if has_values else LIKELY - 0.1, parts)
    merged = sum(extent[:2] != extent[2:] for extent in held)
    bare = sum(not _is_field(part) for part in parts)
    is_form = 2 * merged > len(parts) > 5 and bare < _BARE_VALUES * len(parts)
    if is_form and not _has_row_of_heads(held):
        return _form(parts, SURE + 0.02)
    return None


def _has_row_of_heads(held: _Held) -> bool:
    """Tell whether four boxes in a row have words alone, and boxes under them of their width."""
    under = {(top, first, last) for top, first, _, last in held}
    heads = Counter(
        top
        for (top, first, bottom, last), spans in held.items()
        if (bottom + 1, first, last) in under
        and not any(c.isdigit() for s in spans for c in s.text)
    )
    return max(heads.values(), default=0) > 3


def _is_field(box: list[Span]) -> bool:
    """Tell whether it has a label, and is no row of a table whose inner rules are left out."""
    is_row = any(sum(map(is_amount, row[1:])) > 1 for row in rows_of(box))
    return not is_row and any(has_word(span.text) for span in box)
