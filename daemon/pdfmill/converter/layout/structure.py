"""Checking a reading against the printed rows of its page, whichever regions were chosen.

The words of a misread page are nearly always all there. What goes wrong is that a row of numbers
is torn apart or loses its head, or that a sentence takes in the words which stand beside it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from pdfmill.converter.layout.alignment import (
    FLUSH,
    LARGER,
    ROW_GAP,
    WRAP_GAP,
    abreast,
    gap_between,
    is_amount,
    is_label_of,
)
from pdfmill.converter.layout.forms.dense import dense_form
from pdfmill.converter.layout.guesses import tangles
from pdfmill.converter.layout.judge import Verdict
from pdfmill.converter.layout.lost_heads import lost_heads
from pdfmill.converter.layout.markers import is_marker
from pdfmill.converter.layout.propose.figures import is_diagram
from pdfmill.converter.layout.region import Area, Region
from pdfmill.converter.layout.tables.cells import is_contents
from pdfmill.converter.layout.tables.columns import MATHS
from pdfmill.converter.page.spans import Row, Span, bounds, is_scanned, level, rows_of
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Box
from pdfmill.model.geometry import around, grown, meet, merged

_WIDE_GAP = 1.5
"""Ems. No sentence has a wider space."""
_WIDEST_VALUE = 10
"""Ems. Two longer phrases are the lines of two columns."""
_NEAR_ROWS = 2
"""Lines that may stand between two rows of one table."""
_FEWEST_BREAKS = 2
"""Lines of one paragraph that are parted from the next, at least."""


def misread(area: Area, verdict: Verdict) -> list[Region]:
    """Return the regions that must be kept as printed, or as a figure if they label a drawing."""
    if len(area.rows) == len(area.spans):
        return []
    columns = [rows_of(column) for column in verdict.columns]
    faults = [box for rows in columns for box in _unread_rows(rows)]
    faults += _torn_rows(area, verdict)
    faults += lost_heads(verdict.chosen, area.page)
    faults += _broken_sentences(area, columns)
    loose = [row for rows in columns for row in rows if len(row) > 1 and _is_loose(row)]
    form = dense_form(area)
    faults = tangles(area, verdict, faults, loose, form)
    solid = [region for region in verdict.chosen if not region.parts or (form and region.is_form)]
    return [
        Region("figure" if is_figure else "printed", "structure", 1.0, spans)
        for box in _whole(faults, solid, area)
        if (spans := area.page.places.meeting(box))
        for is_figure in [not form and _label_a_drawing(spans, area)]
    ]


def _label_a_drawing(spans: list[Span], area: Area) -> bool:
    return _is_axis(spans) or is_diagram(spans, area.page)


def _is_axis(spans: list[Span]) -> bool:
    """Tell whether they are bare numbers at even steps along one line."""
    ticks = sorted(spans, key=lambda span: span.left)
    steps = [b.centre - a.centre for a, b in pairwise(ticks)]
    is_even = len(steps) > 1 and max(steps) - min(steps) < ticks[0].size
    return is_even and all(is_amount(tick) and abreast(tick, ticks[0]) for tick in ticks)


def _unread_rows(rows: list[Row]) -> Iterator[Box]:
    """Find rows with cells among the lines that are about to be read as sentences."""
    open_rows = [at for at, row in enumerate(rows) if len(row) > 1 and _has_cells(row)]
    groups: list[list[int]] = []
    for at in open_rows:
        if groups and _are_near(rows, groups[-1][-1], at):
            groups[-1].append(at)
        else:
            groups.append([at])
    for group in groups:
        own = [rows[at] for at in group]
        if len(own) == 1:
            after = rows[group[0] + 1 : group[0] + 2]
            is_wrapped = any(gap_between(own[0], row) < WRAP_GAP / 2 for row in after)
            is_item = is_wrapped and len(own[0]) > 3 and sum(map(is_amount, own[0])) > 1
            is_unread = is_item or _is_row_of_sums(own[0])
        elif is_contents([[span.text.strip() for span in row] for row in own]):
            is_unread = False
        else:
            is_unread = any(map(_has_amounts, own)) or any(_are_mixed(rows, at) for at in group)
        if is_unread:
            yield bounds(span for row in rows[group[0] : group[-1] + 1] for span in row)


def _has_cells(row: Row) -> bool:
    if any(span.block or MATHS.search(span.text) for span in row):
        return False
    row = row[is_marker(row[0].text) :]
    if not any(map(is_amount, row)) and all(" " not in span.text.strip() for span in row[1:]):
        return False  # These are the words of a loosely justified line.
    return any(b.left - a.right > _WIDE_GAP * min(a.size, b.size) for a, b in pairwise(row))


def _is_loose(row: Row) -> bool:
    """A title with its page, or a label with its value, reads as well on one line."""
    gaps = sum(b.left - a.right > _WIDE_GAP * a.size for a, b in pairwise(row[len(row) > 2 :]))
    return _has_cells(row) and not (gaps < 2 and is_label_of(row[:-1], row[-1:]))


def _are_near(rows: list[Row], above: int, below: int) -> bool:
    between = rows[above : below + 1]
    return (
        below - above <= _NEAR_ROWS + 1
        and not any(row[0].block for row in between)
        and all(gap_between(*pair) < ROW_GAP for pair in pairwise(between))
    )


def _has_amounts(row: Row) -> bool:
    """Tell whether it has amounts side by side, which only their columns can tell apart."""
    return any(is_amount(a) and is_amount(b) for a, b in pairwise(row[len(row) > 2 :]))


def _is_row_of_sums(row: Row) -> bool:
    """Numbers that only count upwards are pages or steps. Dates and times explain themselves."""
    texts = [s.text.strip() for s in row if is_amount(s) and not {"/", ":"} & set(s.text)]
    counts = [str(n) for n in range(1, len(texts) + 1)]
    return len(texts) > 2 and texts != counts and _has_amounts(row)


def _are_mixed(rows: list[Row], at: int) -> bool:
    """Tell whether two stacks of lines stand side by side here, and would be read in turns."""
    if at + 1 == len(rows) or not _has_cells(below := rows[at + 1]):
        return False
    row = rows[at]
    if gap_between(row, below) > 1 or (len(row) == 2 and is_label_of(row[:1], row[1:])):
        return False
    return any(
        has_word(a.text) and has_word(b.text) and abs(a.left - b.left) < FLUSH * a.size
        for a in row[1:]
        for b in below[1:]
    )


def _broken_sentences(area: Area, columns: list[list[Row]]) -> Iterator[Box]:
    """Find paragraphs whose lines would be read in turns with the text that stands beside them."""
    lines = [row for rows in columns for row in rows]
    places = {span: at for at, row in enumerate(lines) for span in row}
    breaks = []
    for line, rest in area.page.flow.items():
        if line in places and rest in places and abs(line.size - rest.size) < FLUSH * line.size:
            rows = lines[places[line] : places[rest] + 1]
            if len(rows) > 1 and (strangers := _strangers(line, rest, rows)):
                breaks.append((bounds([line, rest, *strangers]), 1.0))
    return (box for box, count in merged(breaks, sum, area.page.em) if count >= _FEWEST_BREAKS)


def _strangers(line: Span, rest: Span, rows: list[Row]) -> list[Span]:
    """Return the phrases that are read between two lines of a sentence, but stand beside both."""
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) == 1:
        return []
    if ends_sentence(line.text.strip()):
        return []  # The space before the next sentence may be as wide as a gutter.
    read = [span for row in rows for span in row]
    left, top, right, bottom = bounds([line, rest])
    return [
        span
        for span in read[read.index(line) + 1 : read.index(rest)]
        if (span.left > right + line.size / 2 or span.right < left - line.size / 2)
        if top < span.middle < bottom and (has_word(span.text) or is_amount(span))
        if not is_marker(span.text)
    ]


def _torn_rows(area: Area, verdict: Verdict) -> Iterator[Box]:
    """Find values that were parted from the labels at their left, and have no others."""
    homes: dict[Span, object] = {span: id(column) for column in verdict.columns for span in column}
    homes |= {span: region for region in verdict.chosen if region.table for span in region.spans}
    torn: dict[object, list[Row]] = defaultdict(list)
    for row in area.rows:
        groups = [list(group) for _, group in groupby(row, homes.get)] if len(row) > 1 else []
        for before, after in pairwise(groups):
            if before[-1] in homes and after[0] in homes and _is_torn(before, after, area):
                torn[homes[before[-1]], homes[after[0]]].append([before[-1], after[-1]])
    for same in torn.values():
        for above, below in pairwise(same):
            if gap_between(above, below) < ROW_GAP:
                yield bounds(above + below)


def _is_torn(before: Row, after: Row, area: Area) -> bool:
    label, value = before[-1], after[0]
    is_level = abreast(label, value) or (is_scanned(label) and level(label, value))
    if not (is_level and is_label_of(before, after)):
        return False
    if label in area.page.flow or min(label.width, value.width) > _WIDEST_VALUE * value.size:
        return False
    if label.size > LARGER * value.size and label in area.page.body_text:
        return False  # A paragraph ends beside a chart's number.
    walls = [rule for rule in area.page.drawing.verticals if label.right < rule.at < value.left]
    is_walled = any(rule.start < value.middle < rule.end for rule in walls)
    return not is_walled and (len(after) == 1 or all(map(is_amount, after)))


def _whole(faults: list[Box], solid: list[Region], area: Area) -> list[Box]:
    """Grow the faults until no table, figure, phrase or other fault lies half within one."""
    whole: list[Box] = []
    em = area.page.em
    for box in faults:
        last = None
        while box != last:
            last, near = box, grown(box, 0, em)
            met = [other for other in whole if meet(near, other)]
            whole = [other for other in whole if other not in met]
            met += [region.box for region in solid if meet(grown(box, 0, -em / 2), region.box)]
            box = around([box, *met, bounds(area.page.places.meeting(box))])
        whole.append(box)
    return whole
