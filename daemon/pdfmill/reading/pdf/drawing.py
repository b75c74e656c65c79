"""A page's rules, fills and pictures."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, repeat

from pypdfium2 import raw

from pdfmill.reading.facts import Rule, Rules, Shape
from pdfmill.reading.geometry import Matrix, overlap, then
from pdfmill.reading.pdf.native import Handle, fetch, pdfium
from pdfmill.reading.pdf.objects import Objects

_THIN = 3.0
"""Points. A filled bar up to this thick is a rule, and a thicker one is shading."""
_ASKEW = 0.5
"""Points by which a line's ends may differ while it is still horizontal or vertical."""
_SMALLEST_FRAME = 12
"""Points. The outline of anything smaller is a letter, a marker or an icon, and has no rules."""
_MOST_SEGMENTS = 8000
"""Read on one page. More are a map or a chart."""

_Side = tuple[bool, Rule]
"""Whether it is vertical, and the line."""


def read_drawing(objects: Objects) -> tuple[Rules, list[Shape]]:
    rules: tuple[list[Rule], list[Rule]] = [], []
    shapes = list(_pictures(objects))
    paths = objects.of_kind(raw.FPDF_PAGEOBJ_PATH)
    allowance = _MOST_SEGMENTS
    for path, box, (filled, stroked), colour, count in zip(
        paths,
        objects.boxes(paths),
        fetch("FPDFPath_GetDrawMode", len(paths), "i i", paths),
        fetch("FPDFPageObj_GetFillColor", len(paths), "I I I I", paths),
        map(pdfium.FPDFPath_CountSegments, paths),
        strict=True,
    ):
        left, top, right, bottom = box
        thickness, length = sorted((right - left, bottom - top))
        if count <= 5 and not stroked and thickness <= _THIN < length:
            vertical = length == bottom - top
            middle = (left + right if vertical else top + bottom) / 2
            rules[vertical].append(Rule(middle, *((top, bottom) if vertical else (left, right))))
            continue
        if stroked and count == 2:
            lines = _sides(path, count, objects.context(path).matrix)
            for vertical, line in lines:
                rules[vertical].append(line)
            if lines and thickness <= 2 * _THIN:
                continue
        elif (stroked or count > 5) and length > _SMALLEST_FRAME and count <= allowance:
            allowance -= count
            lines = _sides(path, count, objects.context(path).matrix)
            for vertical, line in lines if stroked else _bars(lines):
                rules[vertical].append(line)
        fill = colour if filled and colour[3] else None
        shapes.append(Shape(box, objects.order[path], fill, bool(stroked), count))
    return Rules(*rules), shapes


def _pictures(objects: Objects) -> Iterator[Shape]:
    """A gradient is a picture too, as far as text on it or under it goes."""
    for kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING):
        handles = objects.of_kind(kind)
        found = zip(handles, objects.boxes(handles), objects.clips(handles), strict=True)
        for handle, box, clip in found:
            yield Shape(overlap(box, clip or box), objects.order[handle], picture=True)


def _sides(path: Handle, count: int, outer: Matrix) -> list[_Side]:
    """The path's horizontal and vertical straight lines."""
    segments = list(map(pdfium.FPDFPath_GetPathSegment, repeat(path), range(count)))
    kinds = list(map(pdfium.FPDFPathSegment_GetType, segments))
    if raw.FPDF_SEGMENT_LINETO not in kinds:
        return []
    [own] = fetch("FPDFPageObj_GetMatrix", 1, "ffffff", [path])
    a, b, c, d, e, f = then(own, outer)
    points = fetch("FPDFPathSegment_GetPoint", count, "f f", segments)
    shown = [(a * x + c * y + e, b * x + d * y + f) for x, y in points]
    sides = []
    for ((x1, y1), (x2, y2)), kind in zip(pairwise(shown), kinds[1:], strict=True):
        if kind == raw.FPDF_SEGMENT_LINETO:
            if abs(y2 - y1) < _ASKEW and abs(x2 - x1) > _THIN:
                sides.append((False, Rule(y1, min(x1, x2), max(x1, x2))))
            elif abs(x2 - x1) < _ASKEW and abs(y2 - y1) > _THIN:
                sides.append((True, Rule(x1, min(y1, y2), max(y1, y2))))
    return sides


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
