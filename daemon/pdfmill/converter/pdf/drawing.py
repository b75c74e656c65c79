"""A page's rules, fills and pictures."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, repeat

from pypdfium2 import raw

from pdfmill.converter.pdf.native import Handle, fetch, pdfium
from pdfmill.converter.pdf.objects import Objects
from pdfmill.model import Box
from pdfmill.model.facts import RECTANGLE, Rule, Rules, Shape
from pdfmill.model.geometry import FAR, Matrix, overlap, then

_THIN = 3.0
"""Points. A filled bar up to this thick is a rule, and a thicker one is shading."""
_SHORTEST = 1.5
"""Points. A line by itself may be as short as the small digit that it strikes."""
_ASKEW = 0.5
"""Points by which a line's ends may differ while it is still horizontal or vertical."""
_SMALLEST_FRAME = 12
"""Points. The outline of anything smaller is a letter, a marker or an icon, and has no rules."""
_MOST_SEGMENTS = 8000
"""Read on one page. More are a map or a chart."""

_Side = tuple[bool, Rule]
"""Whether it is vertical, and the line."""


def read_drawing(objects: Objects) -> tuple[Rules, list[Shape]]:
    paths = objects.of_kind(raw.FPDF_PAGEOBJ_PATH)
    sides: list[_Side] = []
    shapes: dict[Handle, Shape] = {}
    for path, box, (filled, stroked), colour, count in zip(
        paths,
        objects.boxes(paths),
        fetch("FPDFPath_GetDrawMode", len(paths), "i i", paths),
        fetch("FPDFPageObj_GetFillColor", len(paths), "I I I I", paths),
        map(pdfium.FPDFPath_CountSegments, paths),
        strict=True,
    ):
        if count <= RECTANGLE and not stroked and (bar := _as_bar(box)):
            sides.append(bar)
        else:
            fill = colour if filled and colour[3] else None
            shapes[path] = Shape(box, objects.order[path], fill, bool(stroked), count)
    for path, own in _straight_sides(_worth_tracing(shapes), objects):
        shape = shapes[path]
        sides += own if shape.stroked else _bars(own)
        if own and shape.segments == 2 and min(shape.width, shape.height) <= 2 * _THIN:
            del shapes[path]  # It is no more than its rule.
    rules = Rules(
        *([line for kind, line in sides if kind == vertical] for vertical in (False, True))
    )
    return rules, [*_pictures(objects), *shapes.values()]


def _as_bar(box: Box) -> _Side | None:
    left, top, right, bottom = box
    if _is_bar(right - left, bottom - top):
        return False, Rule((top + bottom) / 2, left, right)
    if _is_bar(bottom - top, right - left):
        return True, Rule((left + right) / 2, top, bottom)
    return None


def _is_bar(length: float, thickness: float) -> bool:
    return thickness <= _THIN < length or (thickness < _ASKEW and length > _SHORTEST)


def _worth_tracing(shapes: dict[Handle, Shape]) -> dict[Handle, int]:
    """The paths that may hold rules, each with its count of segments."""
    chosen, allowance = {}, _MOST_SEGMENTS
    for path, ((left, top, right, bottom), _, _, stroked, count, _) in shapes.items():
        is_large = right - left > _SMALLEST_FRAME or bottom - top > _SMALLEST_FRAME
        if stroked and count == 2:
            chosen[path] = count
        elif (stroked or count > RECTANGLE) and is_large and count <= allowance:
            chosen[path] = count
            allowance -= count
    return chosen


def _pictures(objects: Objects) -> Iterator[Shape]:
    """A gradient is a picture too, as far as text on it or under it goes."""
    for kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING):
        if not (handles := objects.of_kind(kind)):
            continue
        found = zip(handles, objects.boxes(handles), objects.clips(handles), strict=True)
        for handle, box, clip in found:
            yield Shape(overlap(box, clip or box), objects.order[handle], picture=True)


def _straight_sides(
    paths: dict[Handle, int], objects: Objects
) -> Iterator[tuple[Handle, list[_Side]]]:
    """Each path with its horizontal and vertical lines. They are all fetched at once."""
    owners = chain.from_iterable(map(repeat, paths, paths.values()))
    indexes = chain.from_iterable(map(range, paths.values()))
    segments = list(map(pdfium.FPDFPath_GetPathSegment, owners, indexes))
    points = fetch("FPDFPathSegment_GetPoint", len(segments), "f f", segments)
    steps = zip(points, map(pdfium.FPDFPathSegment_GetType, segments), strict=True)
    matrices = fetch("FPDFPageObj_GetMatrix", len(paths), "ffffff", paths)
    for (path, count), own in zip(paths.items(), matrices, strict=True):
        matrix = then(own, objects.context(path).matrix)
        yield path, list(_sides(islice(steps, count), matrix, _SHORTEST if count == 2 else _THIN))


def _sides(
    steps: Iterable[tuple[tuple[float, ...], int]], matrix: Matrix, shortest: float
) -> Iterator[_Side]:
    a, b, c, d, e, f = matrix
    for (start, _), (end, kind) in pairwise(steps):
        if kind != raw.FPDF_SEGMENT_LINETO:
            continue
        x1, y1 = a * start[0] + c * start[1] + e, b * start[0] + d * start[1] + f
        x2, y2 = a * end[0] + c * end[1] + e, b * end[0] + d * end[1] + f
        if not abs(x1) + abs(y1) + abs(x2) + abs(y2) < FAR:
            continue
        if abs(y2 - y1) < _ASKEW and abs(x2 - x1) > shortest:
            yield False, Rule(y1, min(x1, x2), max(x1, x2))
        elif abs(x2 - x1) < _ASKEW and abs(y2 - y1) > shortest:
            yield True, Rule(x1, min(y1, y2), max(y1, y2))


def _bars(sides: list[_Side]) -> Iterator[_Side]:
    """The thin parts of a filled shape: two of its sides that run close together."""
    for vertical in (False, True):
        tracks: dict[float, list[Rule]] = defaultdict(list)
        for side in (line for kind, line in sides if kind == vertical):
            tracks[round(side.at, 2)].append(side)
        for near, far in pairwise(sorted(tracks)):
            for a in tracks[near] if far - near <= _THIN else ():
                for b in tracks[far]:
                    if a.start < b.end and b.start < a.end:
                        start, end = max(a.start, b.start), min(a.end, b.end)
                        yield vertical, Rule((near + far) / 2, start, end)
