"""Charts, diagrams and pictures, with the words that label them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from pdfmill.converter.layout.alignment import LARGER, MOST, abreast, ends_in_colon, is_label_of
from pdfmill.converter.layout.drawing import FRAME_SEGMENTS, NEAR
from pdfmill.converter.layout.markers import marker_of
from pdfmill.converter.layout.propose.charts import axes, level_bars, upright_bars
from pdfmill.converter.layout.region import LIKELY, WEAK, Area, Evidence, Region
from pdfmill.converter.page.spans import Row, Span, bounds, is_numeric, rows_of
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import CAPTION
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, Shape
from pdfmill.model.geometry import area as area_of
from pdfmill.model.geometry import around, encloses, grown, holds, meet, merged

_CHART, _DIAGRAM, _PICTURE = 0.96, LIKELY + 0.06, WEAK + 0.05
"""The scores for an axis or bars, for curves and arrows, and for a picture with words on it."""
_APART = 12
"""Points of white space between two drawings, at least."""
_SMALLEST = 40
"""Points, each way. A smaller drawing is an icon."""
_BACKGROUND = 0.55
"""The share of the page from which on a shape is its background."""
_MANY_MARKS = 6
_FEWEST_LABELS = 3
_LONGEST_LABEL = 45
"""Characters."""
_LABEL_REACH = 1.6
"""Ems from a drawing, or from another of its labels, to a label."""


def propose(area: Area) -> Iterator[Region]:
    page = area.page
    seeds = [(box, _CHART) for box in (*axes(page), *upright_bars(page))]
    seeds += [*((box, _DIAGRAM) for box in level_bars(page)), *_drawings(page)]
    seeds = [
        (_with_axes_and_frame(box, page), score)
        for box, score in merged(seeds, max)
        if _may_have_labels(box, page)
    ]
    taken: set[Span] = set()
    for box, score in merged(seeds, max):
        frame = _frame_around(box, page)
        inside = page.places.within(frame or box)
        labels = [span for span in inside if _is_label(span, page)]
        if score < _CHART and not _are_labels(labels, inside, page):
            continue
        if score > _PICTURE and not frame:
            labels = _with_labels_around(box, labels, page)
        if len(labels := [span for span in labels if span not in taken]) >= _FEWEST_LABELS:
            taken.update(labels)
            yield Region("figure", "figures", score, labels)


def is_diagram(spans: list[Span], page: Evidence) -> bool:
    """Tell whether the words stand among arrows and curves, and are no form or table."""
    box = bounds(spans)
    shapes = [s for s in page.drawing.shapes if not s.picture and encloses(box, s.box)]
    if sum(_is_mark(shape, page) for shape in shapes) < max(_MANY_MARKS, len(spans) / 5):
        return False
    return _are_labels([span for span in spans if _is_label(span, page)], spans, page)


def _may_have_labels(box: Box, page: Evidence) -> bool:
    near = page.places.meeting(grown(box, 10 * page.em, 3 * page.em))
    return sum(_is_label(span, page) for span in near) >= _FEWEST_LABELS


def _are_labels(labels: list[Span], inside: list[Span], page: Evidence) -> bool:
    """Tell the words of a drawing from prose or a table that is printed over one."""
    if len(labels) < _FEWEST_LABELS or _length(labels) <= MOST * _length(inside):
        return False
    if any(span.look and not span.look.painted for span in labels):
        return False  # The picture is a scan, and these are its words.
    is_prose = sum(span in page.flow for span in labels) > len(labels) / 3
    rows = rows_of(labels)
    valued = [row for row in rows if len(row) > 1 and _has_value(row)]
    is_form = sum(map(ends_in_colon, labels)) > 1
    return not (is_prose or is_form) and len(valued) < max(2, len(rows) / 3)


def _has_value(row: Row) -> bool:
    pairs = pairwise(row)
    return has_word(row[0].text) and any(abreast(a, b) and is_label_of([a], [b]) for a, b in pairs)


def _frame_around(box: Box, page: Evidence) -> Box | None:
    """Return the largest frame that is drawn closely around the figure and its ticks."""
    inner, most = grown(box, -NEAR, -NEAR), 3 * area_of(box)
    frames = [
        shape.box
        for shape in page.drawing.shapes
        if shape.stroked and shape.segments <= FRAME_SEGMENTS
        if encloses(shape.box, inner) and area_of(shape.box) < most
    ]
    frame = max(frames, key=area_of, default=None)
    if not frame or not any(map(is_numeric, page.places.within(frame))):
        return None
    near = page.places.meeting(grown(frame, page.em / 2, page.em))
    outside = [span for span in near if not holds(frame, span.centre, span.middle)]
    return None if any(is_numeric(span) and span.size < page.em for span in outside) else frame


def _length(spans: list[Span]) -> int:
    return sum(len(span.text) for span in spans)


def _drawings(page: Evidence) -> Iterator[tuple[Box, float]]:
    """Find pictures, and clusters of curves and slanted lines, each with its score."""
    most = _BACKGROUND * page.drawing.width * page.drawing.height
    marks = []
    for shape in page.drawing.shapes:
        if shape.width <= NEAR or shape.height <= NEAR or shape.width * shape.height > most:
            continue
        if shape.picture:
            if shape.width > _SMALLEST and shape.height > _SMALLEST:
                yield shape.box, _PICTURE
        elif _is_mark(shape, page):
            marks.append(shape)
    for cluster in _clusters(marks):
        left, top, right, bottom = box = around([shape.box for shape in cluster])
        is_intricate = len(cluster) >= _MANY_MARKS or any(
            shape.stroked and shape.segments > FRAME_SEGMENTS for shape in cluster
        )
        if min(right - left, bottom - top) > _SMALLEST:
            yield box, _DIAGRAM if is_intricate else _PICTURE


def _is_mark(shape: Shape, page: Evidence) -> bool:
    """Tell a curve or a slanted line from the frames, rules and shading that text has too."""
    if shape.segments in (RECTANGLE, 2 * RECTANGLE) or not (shape.fill or shape.stroked):
        return False
    if max(shape.width, shape.height) < 2 * page.em or shape.segments < RECTANGLE - 1:
        return True
    inside = page.places.within(shape.box)
    return _length(inside) < (_LONGEST_LABEL if shape.segments <= 2 * FRAME_SEGMENTS else 200)


def _clusters(shapes: Sequence[Shape]) -> list[list[Shape]]:
    """Group the shapes by cutting wherever a band of white space runs between them."""
    clusters, todo = [], [(list(shapes), 0)] if shapes else []
    while todo:
        group, axis = todo.pop()
        for each in (axis, 1 - axis):
            if len(parts := _cut(group, each)) > 1:
                todo += [(part, 1 - each) for part in parts]
                break
        else:
            clusters.append(group)
    return clusters


def _cut(shapes: list[Shape], axis: int) -> list[list[Shape]]:
    parts: list[list[Shape]] = []
    end = -inf
    for shape in sorted(shapes, key=lambda shape: shape.box[axis]):
        if shape.box[axis] > end + _APART:
            parts.append([])
        parts[-1].append(shape)
        end = max(end, shape.box[axis + 2])
    return parts


def _with_axes_and_frame(box: Box, page: Evidence) -> Box:
    """Add the axes, grid lines and small boxes that touch the drawing, and its frame."""
    drawing, (left, top, right, bottom) = page.drawing, box
    limit = grown(box, max(right - left, 100), max(bottom - top, 60))
    near = grown(box, _APART, _APART)
    found = [(r.start, r.at - 1, r.end, r.at + 1) for r in drawing.across(near)]
    found += [(r.at - 1, r.start, r.at + 1, r.end) for r in drawing.verticals]
    found += [shape.box for shape in drawing.shapes if not shape.picture]
    outer = [b for b in found if b[0] < left or b[1] < top or b[2] > right or b[3] > bottom]
    touching = [b for b in outer if meet(b, near) and encloses(limit, b)]
    return around([box, *(b for b in touching if _has_only_labels(b, page))])


def _has_only_labels(box: Box, page: Evidence) -> bool:
    return all(_is_label(span, page) for span in page.places.within(box))


def _is_label(span: Span, page: Evidence) -> bool:
    text = span.text.strip()
    is_prose = span in page.flow or span in page.carried_on
    if span.block or CAPTION.match(text) or span.size > 2 * LARGER * page.em:
        return False
    return len(text) <= (
        _LONGEST_LABEL if is_prose and span.size >= page.em else 2 * _LONGEST_LABEL
    )


def _with_labels_around(box: Box, labels: list[Span], page: Evidence) -> list[Span]:
    """Add the ticks, the legend and the titles of the axes, which stand just outside."""
    largest = LARGER * max((span.size for span in labels), default=page.em)
    taken = dict.fromkeys(labels)
    for _ in range(3):
        box = around([box, bounds(taken)]) if taken else box
        reach = grown(box, _LABEL_REACH * largest, _LABEL_REACH * largest)
        limit = grown(box, 10 * page.em, 3 * page.em)
        taken |= dict.fromkeys(
            span
            for span in page.places.meeting(reach)
            if limit[0] < span.left and span.right < limit[2] and span.size < largest
            if len(span.text) < _LONGEST_LABEL and _stands_alone(span, page)
        )
    return list(taken)


def _stands_alone(span: Span, page: Evidence) -> bool:
    is_prose = span in page.flow or span in page.carried_on or span.text.rstrip().endswith(".")
    return _is_label(span, page) and not (is_prose or marker_of(span.text))
