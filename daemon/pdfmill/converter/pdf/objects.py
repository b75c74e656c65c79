"""The things that a page paints: the looks of its text, its rules, its shapes and its pictures."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pypdfium2 import raw

from pdfmill.converter.pdf import native
from pdfmill.converter.pdf.fonts import Font, read_font
from pdfmill.converter.pdf.native import array, library, rows
from pdfmill.converter.pdf.tags import read_tags
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import BLACK, Colour, Look, Rule, Rules, Shape, Tag
from pdfmill.model.geometry import FAR

_COUNTS = 7
"""The figures that `count_objects` gives."""
_MOST_SEGMENTS = 8000
"""So many are searched for rules on one page. More are a map or a chart."""
_THIN = 3.0
"""Points. A filled bar up to this thick is a rule, and a thicker one is shading."""
_SKEW = 6
"""Degrees. Text that leans less is upright, as on a scan that was fed askew."""
_SHEAR = 0.12
"""A font that is sheared by more than this is made italic."""
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_FILLED = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_CLIP)
_LAYERED_FORM = re.compile(rb"/OC[\s<]")


class Objects:
    """The objects of one open page. Each is known by its place in the order of painting."""

    def __init__(self, view: View) -> None:
        tags = read_tags(view)
        counts = array(ctypes.c_int64, _COUNTS)
        library.count_objects(view.page.raw, 0, counts)
        others, runs, paths, images, gradients, forms, segments = counts[:_COUNTS]
        segments = min(segments, _MOST_SEGMENTS)
        self.page = page = native.Page(
            view=view.matrix,
            objects=array(native.Object, others + runs + paths + images + gradients + forms),
            styles=(styles := array(native.Style, runs)),
            shapes=(shapes := array(native.Shape, paths + images + gradients)),
            lines=(lines := array(native.Line, paths + segments)),
            slots=(slots := 2 * runs + 1),
            by_handle=array(ctypes.c_int32, slots),
            by_style=array(ctypes.c_int32, slots),
            tagged=bool(tags),
            has_layered_forms=bool(forms and view.path and names_layer(view.path)),
            segments_left=segments,
        )
        library.read_objects(view.page.raw, page)
        used = list(rows(styles, page.style_count))
        self.fonts = {address: read_font(address) for address in {style[4] for style in used}}
        self.looks = _looks(used, self.fonts, tags)
        """By the index of their style. Runs that are set alike share one."""
        self.rules = _rules(rows(lines, page.line_count))
        self.shapes = [
            Shape((x1, y1, x2, y2), order, _fill(fill), stroked > 0, count * (count > 0), count < 0)
            for x1, y1, x2, y2, order, fill, stroked, count in rows(shapes, page.shape_count)
        ]

    def __len__(self) -> int:
        return int(self.page.object_count)

    @cached_property
    def runs(self) -> dict[int, native.Object]:
        """The runs of text, by their order. Few pages need them one by one."""
        objects = map(self.page.objects.__getitem__, range(len(self)))
        return {at: own for at, own in enumerate(objects) if own.kind == raw.FPDF_PAGEOBJ_TEXT}

    def ink_of(self, run: int) -> Box:
        left, top, right, bottom = self.runs[run].box
        return left, top, right, bottom

    def font_of(self, run: int) -> int:
        return int(self.page.styles[self.runs[run].style].font or 0)

    def without(self, orders: Iterable[int]) -> AbstractContextManager[None]:
        """Leave these objects out of the page's pictures and its text for a while."""
        return self._leaving_out(orders, others=False)

    def only(self, orders: Iterable[int]) -> AbstractContextManager[None]:
        """Leave out all other objects, but for the forms that may hold these."""
        return self._leaving_out(orders, others=True)

    @contextmanager
    def _leaving_out(self, orders: Iterable[int], *, others: bool) -> Iterator[None]:
        chosen = bytearray([others]) * len(self)
        for at in orders:
            chosen[at] = not others
        library.set_active(self.page, bytes(chosen), False)
        try:
            yield
        finally:
            library.set_active(self.page, bytes(chosen), True)


def names_layer(path: Path) -> bool:
    """PDFium does not tell which forms are on a layer, but the file shows whether any is."""
    status = path.stat()
    return _search_for_layer(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=4)
def _search_for_layer(path: Path, version: object) -> bool:
    """A form is a stream, and a stream's dictionary is never compressed or encrypted."""
    with path.open("rb") as file:
        end = b""
        while block := file.read(2**20):
            if _LAYERED_FORM.search(end + block):
                return True
            end = block[-3:]
    return False


def _looks(
    styles: list[tuple[Any, ...]], fonts: Mapping[int, Font], tags: Mapping[int, Tag]
) -> list[Look]:
    looks = []
    for x1, y1, x2, y2, address, a, b, c, d, fill, layer, mode, content, artifact in styles:
        font, (em, angle, is_sheared) = fonts[address], _setting(a, b, c, d)
        colour = BLACK if mode in _OUTLINED else _colour(fill)
        painted = mode not in _UNPAINTED and (colour[3] > 0 or mode not in _FILLED)
        look = Look(
            em,
            bold=painted and (font.bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE),
            italic=painted and (font.italic or is_sheared),
            mono=painted and font.mono,
            colour=colour,
            painted=painted,
            angle=angle,
            layer=layer,
            clip=None if x1 == -FAR and x2 == FAR else (x1, y1, x2, y2),
            tag=tags.get(content),
            artifact=artifact.rstrip(b"\0").decode("latin-1"),
            symbols=font.symbols,
            embedded=font.embedded,
            stand_in=font.stand_in,
            ligatures=font.ligatures,
            font=address,
        )
        looks.append(look)
    return looks


@lru_cache(maxsize=1024)
def _setting(a: float, b: float, c: float, d: float) -> tuple[float, int, bool]:
    """Return the em and the angle of text with this matrix, and whether it is sheared."""
    along = math.hypot(a, b)
    em = abs(a * d - b * c) / along if along else 0
    if not 0 < em < FAR:  # It paints nothing legible, and is taken for a speck.
        return 0.1, 0, False
    angle = round(math.degrees(math.atan2(b, a)))
    square = 90 * round(angle / 90)
    angle = square if abs(angle - square) < _SKEW else angle
    return max(0.1, round(em, 1)), angle % 360, abs(a * c + b * d) / along > _SHEAR * em


@lru_cache(maxsize=1024)
def _colour(packed: int) -> Colour:
    red, green, blue, opacity = packed.to_bytes(4)
    return red, green, blue, opacity


@lru_cache(maxsize=1024)
def _fill(packed: int) -> Colour | None:
    return _colour(packed) if packed & 0xFF else None


def _rules(lines: Iterable[tuple[Any, ...]]) -> Rules:
    rules: tuple[list[Rule], list[Rule]] = [], []
    outlines: dict[tuple[int, int], list[Rule]] = defaultdict(list)
    for at, start, end, vertical, shape in lines:
        (rules[vertical] if shape < 0 else outlines[shape, vertical]).append(Rule(at, start, end))
    for (_, vertical), sides in outlines.items():
        rules[vertical].extend(_thin_parts(sides))
    return Rules(*rules)


def _thin_parts(sides: list[Rule]) -> Iterator[Rule]:
    """Yield a rule wherever two parallel sides of a filled shape run close together."""
    tracks: dict[float, list[Rule]] = defaultdict(list)
    for side in sides:
        tracks[round(side.at, 2)].append(side)
    for near, far in pairwise(sorted(tracks)):
        for a in tracks[near] if far - near <= _THIN else ():
            for b in tracks[far]:
                if a.start < b.end and b.start < a.end:
                    yield Rule((near + far) / 2, max(a.start, b.start), min(a.end, b.end))
