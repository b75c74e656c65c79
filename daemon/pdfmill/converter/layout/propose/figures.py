"""Charts, diagrams and pictures, with the words that label them."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

from pdfmill.converter.layout.alignment import (
    mostly,
)
from pdfmill.converter.layout.drawing import FRAME_SEGMENTS, NEAR
from pdfmill.converter.layout.propose.charts import (
    axes,
    level_bars,
    measured_bars,
    series,
    upright_bars,
)
from pdfmill.converter.layout.propose.figure_labels import (
    FEWEST_LABELS,
    LONGEST_LABEL,
    are_figure_labels,
    has_only_labels,
    is_label,
    length_of,
    with_labels_around,
)
from pdfmill.converter.layout.region import LIKELY, WEAK, Area, Evidence, Region
from pdfmill.converter.page.spans import Span, bounds, is_numeric
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, WHITE, Shape
from pdfmill.model.geometry import area as area_of
from pdfmill.model.geometry import around, encloses, grown, holds, holds_centre, meet, merged

_CHART, _DIAGRAM, _PICTURE = 0.96, LIKELY + 0.06, WEAK + 0.05
"""The scores for an axis or bars, for curves and arrows, and for a picture with words on it."""
_APART = 12
"""Points of white space between two drawings, at least."""
_SMALLEST = 40
"""Points, each way. A smaller drawing is an icon."""
_BACKGROUND = 0.55
"""The share of the page from which on a shape is its background."""
_MOST_GROUNDS = 40
"""White rectangles that are tried. More are the cells of a table."""
_MANY_MARKS = 6


def propose(area: Area) -> Iterator[Region]:
    page = area.page
    taken: set[Span] = set()
    drawings = merged(_seeds(page), max)
    for box, score in drawings:
        frame = _frame_around(box, page)
        inside = page.places.within(frame or box)
        labels = [span for span in inside if is_label(span, page)]
        if score < _CHART and not are_figure_labels(labels, inside, page):
            continue
        if score > _PICTURE and not frame:
            others = [other for other, own in drawings if other != box and own == _CHART]
            labels = [
                span
                for span in with_labels_around(box, labels, page)
                if not any(holds(other, span.centre, span.middle) for other in others)
            ]
        if len(labels := [span for span in labels if span not in taken]) >= FEWEST_LABELS:
            taken.update(labels)
            yield Region("figure", "figures", score, labels)


def _seeds(page: Evidence) -> list[tuple[Box, float]]:
    """Return the place of each drawing that may have labels, with its score."""
    charts = [*axes(page), *upright_bars(page), *measured_bars(page), *series(page)]
    canvases = list(_canvases(charts, page))
    seeds = [(chart, _CHART) for chart in charts]
    seeds += [*((box, _DIAGRAM) for box in level_bars(page)), *_drawings(page)]
    is_own = partial(_is_no_backdrop, charts + canvases, page)
    found = [(canvas, _CHART) for canvas in canvases]
    for box, score in merged(filter(is_own, seeds), max):
        if any(holds_centre(canvas, box) for canvas in canvases):
            found.append((box, score))
        elif _may_have_labels(box, page):
            found.append((_with_axes_and_frame(box, page), score))
    return list(filter(is_own, found))


def _is_no_backdrop(charts: list[Box], page: Evidence, seed: tuple[Box, float]) -> bool:
    """A drawing that lies behind both a chart and some prose must not make one chart of them."""
    box, score = seed
    is_apart = score == _CHART or not any(meet(box, chart) for chart in charts)
    return is_apart or has_only_labels(box, page)


def is_diagram(spans: list[Span], page: Evidence) -> bool:
    """Tell whether the words stand among arrows and curves, and are no form or table."""
    box = bounds(spans)
    shapes = [s for s in page.drawing.shapes if not s.picture and encloses(box, s.box)]
    if sum(_is_mark(shape, page) for shape in shapes) < max(_MANY_MARKS, len(spans) / 5):
        return False
    return are_figure_labels([span for span in spans if is_label(span, page)], spans, page)


def _may_have_labels(box: Box, page: Evidence) -> bool:
    near = page.places.meeting(grown(box, 10 * page.em, 3 * page.em))
    return sum(is_label(span, page) for span in near) >= FEWEST_LABELS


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


def _canvases(charts: list[Box], page: Evidence) -> Iterator[Box]:
    """Find the white grounds on which office programs draw a chart with its legend."""
    most = _BACKGROUND * page.drawing.width * page.drawing.height
    large = [s for s in page.drawing.shapes if max(s.width, s.height) > _SMALLEST and not s.picture]
    white = [s for s in large if s.fill == WHITE and s.segments <= RECTANGLE]
    grounds = [s.box for s in white if min(s.width, s.height) > _SMALLEST][:_MOST_GROUNDS]
    for ground in grounds:
        inside = page.places.meeting(ground)
        if area_of(ground) > most or sum(map(is_numeric, inside)) < 2:
            continue
        if all(is_label(span, page) for span in inside):
            near, limit = grown(ground, _APART, _APART), grown(ground, _SMALLEST, _SMALLEST)
            has_curves = any(encloses(near, s.box) and _is_curve(s, page) for s in large)
            if any(holds_centre(ground, chart) for chart in charts) or (
                has_curves and are_figure_labels(inside, inside, page)
            ):
                legends = [s.box for s in white if meet(s.box, near) and encloses(limit, s.box)]
                legends = [b for b in legends if not any(holds_centre(g, b) for g in grounds)]
                yield around([ground, *(box for box in legends if has_only_labels(box, page))])


def _is_curve(shape: Shape, page: Evidence) -> bool:
    """Tell a chart's line or slice from a rule, and from a frame around its text."""
    if min(shape.width, shape.height) < page.em:
        return False
    is_line = shape.stroked and not shape.fill and shape.segments > RECTANGLE
    return _is_mark(shape, page) or (
        is_line and mostly(map(is_numeric, page.places.within(shape.box)))
    )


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
            yield box, _DIAGRAM if is_intricate or _is_pie(cluster, page) else _PICTURE


def _is_pie(shapes: list[Shape], page: Evidence) -> bool:
    """Tell whether they are slices of several colours, with percentages on or around them."""
    near = page.places.meeting(grown(around([shape.box for shape in shapes]), page.em, page.em))
    colours = {shape.fill for shape in shapes if shape.fill}
    return len(colours) > 1 and sum(span.text.rstrip().endswith("%") for span in near) > 1


def _is_mark(shape: Shape, page: Evidence) -> bool:
    """Tell a curve or a slanted line from the frames, rules and shading that text has too."""
    if shape.segments in (RECTANGLE, 2 * RECTANGLE) or not (shape.fill or shape.stroked):
        return False
    if max(shape.width, shape.height) < 2 * page.em or shape.segments < RECTANGLE - 1:
        return True
    inside = page.places.within(shape.box)
    return length_of(inside) < (LONGEST_LABEL if shape.segments <= 2 * FRAME_SEGMENTS else 200)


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
    return around([box, *(b for b in touching if has_only_labels(b, page))])
